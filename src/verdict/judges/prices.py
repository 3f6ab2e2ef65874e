"""What tokens cost, from the price list that ships with genai-prices."""

import time
from contextlib import suppress
from functools import cache

import msgspec

from verdict.core.files import user_folder, write_text
from verdict.core.ids import digest
from verdict.judges.base import Price

REMEMBERED_SECONDS = 7 * 24 * 3600


@cache
def look_up(price_list: str, model: str) -> Price | None:
    """Importing the list takes a quarter of a second, so each result is remembered on disk for a week."""
    memo = user_folder("cache") / "prices" / f"{digest([price_list, model])}.json"
    with suppress(OSError, ValueError):
        if time.time() - memo.stat().st_mtime < REMEMBERED_SECONDS:
            remembered: Price | None = msgspec.json.decode(memo.read_bytes(), type=Price | None)
            return remembered
    price = _listed(price_list, model)
    with suppress(OSError):
        write_text(memo, msgspec.json.encode(price).decode())
    return price


def _listed(price_list: str, model: str) -> Price | None:
    from genai_prices import Usage, calc_price

    def per_million(**tokens: int) -> float:
        usage = Usage(**{"input_tokens": 0, "output_tokens": 0} | tokens)
        return float(calc_price(usage, model, provider_id=price_list).total_price * 1000)

    try:
        cached = per_million(input_tokens=1000, cache_read_tokens=1000)
        return Price(per_million(input_tokens=1000), per_million(output_tokens=1000), cached)
    except LookupError:
        return None

"""Ids may be cut to any prefix that only one of them has."""

from verdict.core.errors import InputError
from verdict.core.text import is_prefix, quoted
from verdict.runs.database import Database


def complete_id(database: Database, table: str, prefix: str) -> str | None:
    query = f"SELECT id FROM {table} WHERE id >= ?1 AND id < ?1 || '~' LIMIT 3"
    matches: list[str] = [
        found
        for (found,) in database.execute(query, (prefix.rstrip("…"),))
        if is_prefix(prefix.rstrip("…"), found)
    ]
    if len(matches) > 1:
        raise InputError(f"{quoted(prefix)} could be {' or '.join(matches)}", hint="Give more of the id.")
    return matches[0] if matches else None

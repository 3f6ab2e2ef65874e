"""Where calls may go, and with which key. A rubric may come from a stranger, so it decides neither alone."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from verdict.core.errors import InputError, Unavailable
from verdict.core.text import quoted

if TYPE_CHECKING:
    from verdict.judges.transport import Transport


class Service(NamedTuple):
    base_url: str | None
    base_url_variable: str
    key_variables: tuple[str, ...]
    needs_key: bool = True


SERVICES = {
    "typesafe": Service("https://api.typesafe.ai", "TYPESAFE_BASE_URL", ("TYPESAFE_API_KEY",)),
    "systemone": Service(None, "SYSTEMONE_BASE_URL", ("SYSTEMONE_API_KEY",), needs_key=False),
    "cloudflare": Service(
        "https://api.cloudflare.com/client/v4", "CLOUDFLARE_BASE_URL", ("CLOUDFLARE_API_TOKEN",)
    ),
    "openrouter": Service("https://openrouter.ai", "OPENROUTER_BASE_URL", ("OPENROUTER_API_KEY",)),
    "openai": Service("https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "gemini": Service(
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
    "anthropic": Service("https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY",)),
    "http": Service(None, "", (), needs_key=False),
}
NO_KEY_HINT = "Set it. A decision judge can also run on this machine with no key: --model local."
_NEVER_JUDGE_KEYS = ("GITHUB_", "GH_", "ACTIONS_", "AWS_", "VERDICT_", "VERSALIST_")
_NOT_OPTIONS = (
    "system",
    "instructions",
    "tools",
    "mcp_servers",
    "plugins",
    "web_search_options",
    "container",
    "stream",
)


@dataclass
class Access:
    """What the user, rather than the rubric, has decided about calls. It owns the connections."""

    allowed_hosts: tuple[str, ...] = ()
    concurrency: int | None = None
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ)
    transports: "dict[str, Transport]" = field(default_factory=dict)
    is_halted: bool = False

    def transport(self, url: str) -> "Transport":
        from yarl import URL

        from verdict.judges.transport import Transport

        if url not in self.transports:
            self.transports[url] = Transport(URL(url), self.concurrency, self.seconds("VERDICT_TIMEOUT", 120))
        return self.transports[url]

    def seconds(self, variable: str, default: int) -> float:
        given = self.environment.get(variable) or str(default)
        if not given.replace(".", "", 1).isdecimal() or not float(given):
            raise InputError(f"{variable} is {quoted(given)}", hint="Give a number of seconds, above 0.")
        return float(given)

    def require_allowed(self, url: str) -> None:
        host, port = _host_and_port(url, "The rubric's address")
        listed = self.environment.get("VERDICT_ALLOWED_HOSTS", "").replace(",", " ").split()
        allowed = {
            entry.casefold().replace("[", "").replace("]", "") for entry in (*listed, *self.allowed_hosts)
        }
        if host not in allowed and f"{host}:{port}" not in allowed:
            raise InputError(
                f"The rubric would send cases to {quoted(host)}, which you have not allowed",
                hint="If you trust that host, list it in VERDICT_ALLOWED_HOSTS or under `allowedHosts` in verdict.yaml.",
            )

    def halt(self) -> None:
        self.is_halted = True
        for transport in self.transports.values():
            transport.halt()

    async def close(self) -> None:
        for transport in self.transports.values():
            await transport.close()


class Endpoint:
    """One provider's address and key. Neither is needed until a call is made."""

    def __init__(self, access: Access, provider: str, base_url: str | None, key_variable: str | None) -> None:
        self._access, self._provider = access, provider
        self._service = service = SERVICES[provider]
        own = access.environment.get(service.base_url_variable, "").strip()
        if base_url:
            access.require_allowed(base_url)
        elif own:
            _host_and_port(own, service.base_url_variable)
        self.is_default = not (base_url or own)
        self.base_url = (base_url or own or service.base_url or "").rstrip("/") or None
        self._key_variables = (key_variable,) if key_variable else service.key_variables
        self.needs_key = service.needs_key or key_variable is not None
        if key_variable:
            self._require_own_key(key_variable)

    def key(self) -> str | None:
        if self.base_url is None:
            raise Unavailable(
                f"The {self._provider} judge needs {self._service.base_url_variable}", hint=NO_KEY_HINT
            )
        environment = self._access.environment
        for variable in self._key_variables:
            if key := environment.get(variable, "").strip():
                if not (key.isascii() and key.isprintable()):
                    raise Unavailable(
                        f"{variable} holds characters that no key has", hint="Copy the key again."
                    )
                return key
        if self.needs_key:
            raise Unavailable(
                f"The {self._provider} judge needs a key in {' or '.join(self._key_variables)}",
                hint=NO_KEY_HINT,
            )
        return None

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json"}
        if key := self.key():
            headers |= (
                {"x-goog-api-key": key} if self._provider == "gemini" else {"Authorization": f"Bearer {key}"}
            )
        return headers

    def _require_own_key(self, variable: str) -> None:
        """A host that the user chose may get any key but the platform's; a vendor only one that bears its name."""
        stems = {name.partition("_")[0] for name in self._service.key_variables}
        is_foreign = self.is_default and not any(stem in variable.upper() for stem in stems)
        if is_foreign or variable.upper().startswith(_NEVER_JUDGE_KEYS):
            raise InputError(
                f"The rubric would send {variable} to {self._provider}, and it may be another service's key",
                hint=f"Remove `apiKeyEnv`, or copy the key to a variable such as MY_{self._provider.upper()}_KEY.",
            )


def request_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """A judge's `options` as extra fields of its requests. They tune a call, and may not redirect or reword it."""
    if reserved := [key for key in options if key in _NOT_OPTIONS or "://" in str(options[key])]:
        raise InputError(
            f"`options` may not set {quoted(reserved[0])}: it could send cases elsewhere, or replace the question"
        )
    return {key: value for key, value in options.items() if key != "independent"}


def _host_and_port(url: str, what: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        # Parsers disagree about where the host is in the others.
        is_plain = (
            url.isascii() and url.isprintable() and "@" not in parts.netloc and not set(url) & set("\\ ")
        )
        if is_plain and parts.scheme in ("http", "https") and parts.hostname:
            return parts.hostname, port
    except ValueError:
        pass
    raise InputError(f"{what} is not a plain http(s) URL", hint="Write it as https://host[:port][/path].")

"""Noticing a secret in a document before it is shared."""

import re

from verdict.core.errors import InputError

_PATTERNS = {
    "a private key": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY",
    "an API key": r"(?<![A-Za-z0-9])(?:sk-[\w-]{20}|[sr]k_live_\w{16}|AIza[\w-]{35}|(?:AKIA|ASIA)[0-9A-Z]{16}|vk_[\w-]{32})",
    "an access token": r"(?<![A-Za-z0-9])(?:gh[pousr]_\w{30}|github_pat_\w{30}|xox[abprs]-[\w-]{10}|hf_[A-Za-z0-9]{30})",
    "a bearer token": r"(?i:bearer) (?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16}",
    "a password in a URL": r"://[^/\s:@\"]{1,100}:(?![$<{]|pass|xxx)[^/\s@\"]{3,200}@",
    "a secret in a header or option": (
        r'"(?i:(?:proxy-)?authorization|cookie|(?:x-)?(?:goog-)?(?:api|auth|access)[-_]?(?:key|token))":'
        r'"(?:(?i:bearer|basic|token) )?[^\s"]{6,}"'
    ),
    "an assigned secret": (
        r"(?i:api[-_]?key|secret|token|password)\w{0,20}(?:\\?\")? ?[=:] ?(?:\\?[\"'])?"
        r"(?=[\w+/-]{0,99}\d)[A-Za-z0-9][\w+/-]{23}"
    ),
}


def require_no_credential(document: str, name: str) -> None:
    # In JSON a line starts after `\n`, whose `n` would pass for the end of a word.
    text = document.replace("\\n", " ").replace("\\t", " ")
    for what, pattern in _PATTERNS.items():
        if found := re.search(pattern, text):
            raise InputError(
                f"{name} holds what looks like {what}, starting {found[0][:7]!r}",
                hint="Take it out, and revoke it if it is real. A rubric names a key's variable with `apiKeyEnv`.",
            )

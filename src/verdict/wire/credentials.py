"""Noticing a secret before it is shared. A placeholder, or a name that only mentions one, must pass."""

import re

from verdict.core.errors import InputError
from verdict.skills.bundle import Skill, holds_secrets
from verdict.skills.versions import Version

# In each, the group is the would-be secret. The first few are known by their shape alone.
_SHAPES = {
    "a private key": r"PRIVATE KEY-----(?:\s|\\n)+([A-Za-z0-9+/]{20,})",
    "an API key": r"(?<![\w/-])(?:sk-(?:[a-z]{2,5}-)?|[sr]k_live_|AIza|vk_)([\w-]{16,})",
    "an access token": r"(?<![\w/-])(?:gh[pousr]_|github_pat_|xox[abprs]-|hf_|AKIA|ASIA)([\w-]{16,})",
    "a secret header or option": (
        r'"(?i:(?:proxy-)?authorization|cookie|(?:x-)?(?:goog-)?(?:api|auth|access)[-_]?(?:key|token))": ?'
        r'"(?:(?i:bearer|basic|token) )?([^\s"]{6,})"'
    ),
    "a password in a URL": r"://(?P<user>[^/\s:@\"]{1,100}):(?!(?P=user)@)([^/\s@\"]{6,200})@",
}
# These need a value that looks random.
_CONTEXTS = {
    "a bearer token": r"(?i:bearer) ([\w.~+/=-]{16,})",
    "an assigned secret": r"(?i:api[-_]?key|secret|token|password)\w{0,20}\"? ?[=:] ?[\"']?([\w+/=-]{20,})",
}
_PLACEHOLDER = re.compile(
    r"(?i)your|example|xxxx|here|pass|changeme|placeholder|\.\.\.|[$<{*]|^[a-z]+([-_][a-z]+){3,}$"
)
_RANDOM_RUN = re.compile(r"(?=[A-Za-z]{0,40}\d)(?=\d{0,40}[A-Za-z])[A-Za-z0-9]{16}")


def require_shareable(version: Version, name: str) -> None:
    if not isinstance(version, Skill):
        require_no_credential(version.document, name)
        return
    for path, content in version.files.items():
        if holds_secrets(path):
            hint = "Freeze the skill's folder again, which leaves that file out."
            raise InputError(f"{name} was frozen with {path}, which may hold secrets", hint=hint)
        # Without its NULs, text in UTF-16 reads as ASCII.
        text = content if isinstance(content, str) else content.replace(b"\0", b"").decode("latin-1")
        require_no_credential(text, f"{name}/{path}", has_lines=True)


def require_no_credential(text: str, name: str, *, has_lines: bool = False) -> None:
    # In JSON a line starts after `\n`, whose `n` would pass for the end of a word.
    text = text if has_lines else text.replace("\\n", " ").replace("\\t", " ")
    for what, pattern in (_SHAPES | _CONTEXTS).items():
        for found in re.finditer(pattern, text):
            value = found.groups()[-1]
            is_random = _RANDOM_RUN.search(value[:400])
            if is_random or (what in _SHAPES and not _PLACEHOLDER.search(value[:400])):
                line = f":{text.count(chr(10), 0, found.start()) + 1}" if has_lines else ""
                raise InputError(
                    f"{name}{line} holds what looks like {what}, starting {found[0][:7]!r}",
                    hint="Take it out, and revoke it if it is real. A rubric names a key's variable with `apiKeyEnv`.",
                )

import pytest

from verdict.core.errors import InputError
from verdict.skills.bundle import freeze_skill
from verdict.wire.credentials import require_shareable

RANDOM = "q7Zt3" * 8


def check(content):
    files = [
        ("SKILL.md", b"---\nname: a\ndescription: b\n---\n"),
        ("notes", content if isinstance(content, bytes) else content.encode()),
    ]
    return require_shareable(freeze_skill(files, "s"), "s")


@pytest.mark.parametrize(
    "text",
    [
        "tokenizer: sentence-transformers/all-MiniLM-L6-v2",
        "token = generate_oauth2_access_token(user)",
        "secretName: my-app-tls-certificate-2024",
        "export OPENAI_API_KEY=sk-your-api-key-goes-here",
        f"sk-{'x' * 24} or xoxb-your-bot-token-value",
        "https://user:PASSWORD@host and postgres://postgres:postgres@localhost/db",
        "Use a Bearer authentication/OAuth2 flow",
        "https://example.com/blog/sk-hynix-reports-record-profit",
        "Flag files that contain -----BEGIN RSA PRIVATE KEY-----",
        '{"Authorization": "Bearer $TOKEN"}',
    ],
)
def test_ordinary_text_passes(text):
    assert check(text) is None


@pytest.mark.parametrize(
    "content",
    [
        f"\nKEY=sk-proj-{RANDOM}",
        f"# cl\xe9\nKEY=ghp_{RANDOM}".encode("latin-1"),
        f"\npassword: {RANDOM}".encode("utf-16"),
        '\n{"Authorization": "Basic YWRtaW46eg=="}',
        f"\n-----BEGIN PRIVATE KEY-----\n{RANDOM}",
        "\npostgres://app:hunter22@db/prod",
    ],
    ids=range(6),
)
def test_a_secret_is_refused_with_its_place(content):
    with pytest.raises(InputError, match="s/notes:2 holds"):
        check(content)

"""Rules that hold for every route, checked against the server's own OpenAPI document."""

import json
import socket

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.servers import Api
from tests.support import fetch
from verdict.wire.base import SCOPES

PUBLIC = {"sign_in_options", "sign_in", "search", "read_card", "list_signing_keys"}


def operations(api):
    for path, methods in api("GET /openapi.json")["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path.removeprefix("/api/v1"), operation


def test_every_route_needs_a_key_and_its_scope(api):
    keys = {}
    for method, path, operation in operations(api):
        address, body = path.replace("{", "").replace("}", ""), {} if method == "POST" else None
        if operation["operationId"] in PUBLIC:
            continue
        assert Api(api.url, "").request(method, address, body)[0] == 401, path
        if needed := operation["security"][0]["bearer"]:
            others = tuple(scope for scope in SCOPES if scope not in (*needed, "admin"))
            keys[others] = keys.get(others) or api.with_scopes(*others)
            assert keys[others].request(method, address, body)[0] == 403, path
        else:
            assert path.startswith("/me")


def test_no_route_crosses_workspaces(api, server, populated):
    outsider = server.operator.with_scopes("admin", workspace="outsider")
    for method, path, operation in operations(api):
        if operation["operationId"] in PUBLIC or path.startswith("/me/"):
            continue
        address, body = path.format(**populated.ids), populated.bodies.get(operation["operationId"])
        if "{" in path or body:
            status, reply = outsider.request(
                method, address, body or ({} if "requestBody" in operation else None)
            )
            assert status == 404, (method, path, reply)
        if method == "GET":
            api(f"GET {address}")
            if "{" not in path:
                assert not any(
                    each in json.dumps(outsider(f"GET {path}"))
                    for each in populated.ids.values()
                    if len(each) > 12
                ), path


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b'{"name": "a", "extra": 1}', "extra"),
        (b'{"name": "a b"}', "name"),
        (b'{"name": "a\\n"}', "name"),
        (b'{"name": "a\\u0000"}', "NUL"),
        (b"{", ""),
        (b"\xff", ""),
        (b"", "needs a JSON body"),
        (b"[" * 100_000, "nested"),
    ],
    ids=range(8),
)
def test_a_malformed_body_gets_a_clear_400(api, body, message):
    assert message in api("POST /projects", body, 400)["error"]["message"]


def test_an_oversized_body_is_refused_before_it_is_read(api, server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            f"POST /api/v1/projects HTTP/1.1\r\nHost: x\r\nx-api-key: {api.key}\r\nContent-Length: 9999999\r\n\r\n".encode()
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert fetch(f"{api.url}/healthz")[0] == 200
    assert api("GET /nope", status=404)["error"]["code"] == "not_found"


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(folder, api, populated):
    parameters = "".join(
        f'"path.{name}" = "{value}"\n'
        for name, value in populated.ids.items()
        if name not in ("key_id", "login", "version")
    )
    folder.write("schemathesis.toml", f"[parameters]\n{parameters}")
    checks = (
        "--checks",
        "not_a_server_error",
        "--phases",
        "fuzzing",
        "--max-examples",
        12,
        "--seed",
        0,
        "--suppress-health-check",
        "all",
    )
    report = folder.run(
        "run",
        f"{api.url}/api/v1/openapi.json",
        "-H",
        f"x-api-key: {api.key}",
        *checks,
        program="schemathesis",
    ).stdout
    assert "passed" in report


def test_the_migrations_build_the_tables_that_the_code_declares(server):
    import verdict.server.app  # noqa: F401 (declares every table)
    from verdict.server.database import Database, metadata

    database = Database(server.database or f"sqlite:///{server.folder / '.verdict/server.sqlite3'}")
    with database.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    database.engine.dispose()
    # On SQLite, the job engine's own tables are in the same file.
    assert [
        each for each in differences if not str(each[0]).startswith("remove_") or each[0] == "remove_column"
    ] == []

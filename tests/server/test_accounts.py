import json
import re
import uuid

from tests.servers import Api
from tests.support import fetch


def test_the_first_start_prints_an_admin_key_once(own_server):
    own_server.folder.environment |= {"VERDICT_ADMIN_KEY": None, "VERDICT_SIGN_IN_RATE": "3"}
    key = re.search(r"vk_\S+", own_server.start().printed)[0]
    assert Api(own_server.url, key)("GET /me")["scopes"] == ["admin"]
    assert [fetch(f"{own_server.url}/api/v1/auth/github", {"access_token": "x"})[0] for _ in range(4)] == [
        401,
        401,
        401,
        429,
    ]
    own_server.kill()
    assert "vk_" not in own_server.start().printed
    assert not any(
        key.encode() in path.read_bytes() for path in (own_server.folder / ".verdict").glob("server.*")
    )


def test_a_saved_key_is_private_and_goes_to_no_other_server(folder, api, tmp_path):
    folder.run("login", "--with-key", "--hub", api.url, stdin="wrong", code=3)
    folder.run("login", "--with-key", "--hub", f"{api.url}/", stdin=f"{api.key}\r\n")
    assert (tmp_path / "config/logins.json").stat().st_mode & 0o077 == 0
    assert [each["name"] for each in folder.json("project", "list")["projects"]] == ["bot"]
    assert (
        "missing, wrong or revoked"
        in folder.run("project", "list", "--hub", api.url.replace("127.0.0.1", "localhost"), code=3).stderr
    )
    assert "plain http" in folder.run("project", "list", "--hub", "http://verdict.invalid", code=2).stderr
    made = folder.json("keys", "create", "--name", "ci", "--scope", "report", "read:rubrics")
    assert Api(api.url, made["key"])("GET /me")["scopes"] == ["read:rubrics", "report"]
    folder.run("keys", "create", "--name", "x", "--scope", "admin", "--workspace", "default", code=3)
    folder.run("keys", "revoke", "ci")
    for own in ("", "scoped"):
        folder.run("keys", "revoke", own, code=2)
    Api(api.url, made["key"])("GET /me", status=401)
    assert made["key"] not in folder.run("keys", "list").stdout
    folder.run("logout")
    folder.run("project", "list", code=3)


def test_github_sign_in_and_joining_a_team(folder, api, server_github, tmp_path):
    def identity():
        return Api(
            api.url, json.loads((tmp_path / "config/logins.json").read_text())["servers"][api.url]["key"]
        )

    login, team = f"user-{uuid.uuid4().hex[:6]}", api("GET /me")["workspace"]
    server_github.user, server_github.polls = (
        {"id": uuid.uuid4().int % 10**9, "login": login},
        ["authorization_pending", "slow_down"],
    )
    assert "ABCD-1234" in folder.run("hub", "login", "--hub", api.url).stderr
    assert (identity()("GET /me")["workspace"], identity()("GET /projects")["items"]) == (login, [])
    assert "verdict member add" in folder.run("login", "--workspace", team, code=2).stderr
    folder.run("member", "add", login, env={"VERDICT_HUB_KEY": api.key})

    server_github.user = server_github.user | {"login": f"{login}-renamed"}
    folder.run("login", "--workspace", team)
    member = identity()
    assert (member("GET /me")["owner"], len(member("GET /projects")["items"])) == (login, 1)
    server_github.user = {"id": server_github.user["id"] + 1, "login": login}
    folder.run("login")
    assert identity()("GET /me")["owner"] == f"{login}-{server_github.user['id']}"

    folder.run("member", "remove", f"{login}-renamed", env={"VERDICT_HUB_KEY": api.key})
    member("GET /me", status=401)
    api("POST /auth/github", {"access_token": "another app's"}, 401)
    server_github.polls = ["access_denied"]
    assert "access_denied" in folder.run("login", code=2).stderr


def test_one_bad_gateway_does_not_end_a_sign_in(server, server_github, folder):
    server_github.lost_replies = 1
    assert "Signed in" in folder.run("login", "--hub", server.url).stdout
    assert server_github.lost_replies == 0

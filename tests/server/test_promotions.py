import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException

from tests.servers import Api, Server, numbered_rubric
from tests.support import fetch, wait_until

PROD = "/projects/bot/environments/prod"


def pointers(api):
    return api(f"GET {PROD}/pointers")["pointers"]


def roll_back(api, status=None):
    preview = api(f"GET {PROD}/rollback-previews/intent", status=status)
    if status:
        return preview["error"]["code"]
    body = {
        "request_id": str(random.random()),
        "name": "intent",
        "expected": preview["from"],
        "undoes": preview["undoes"],
    }
    applied = api(f"POST {PROD}/rollbacks", body)
    assert api(f"POST {PROD}/rollbacks", body) == applied
    return applied[0]["to"]


def test_rollback_walks_back_and_never_forward(api):
    a, b, c, d = (api.push(number) for number in range(4))
    for to, expected in ((a, None), (b, a), (c, b)):
        api.promote(to, expected)
    assert roll_back(api) == b
    api.promote(d, b)
    assert [roll_back(api), roll_back(api), roll_back(api, 409)] == [b, a, "nothing_to_roll_back"]
    api.promote(b, a)
    api(f"DELETE /projects/bot/names/intent/versions/{a}")
    assert roll_back(api, 409) == "version_deleted"


def test_all_pointers_move_or_none_and_a_retry_applies_once(api):
    a, b = api.push(1), api.push(2, "tone")
    both = api.promotion(a, None)
    both["moves"].append({"name": "tone", "to": b, "expected": a})
    assert api(f"POST {PROD}/promotions", both, 409)["error"]["pointers"] == {"intent": None, "tone": None}
    both["moves"][1] = {"name": "tone", "to": a, "expected": None}
    api(f"POST {PROD}/promotions", both, 404)
    assert pointers(api) == {}
    both["moves"][1]["to"] = b
    assert api(f"POST {PROD}/promotions", both) == api(f"POST {PROD}/promotions", both)
    assert len(api("GET /projects/bot/history")["items"]) == 2


def test_the_poll_has_an_etag_and_follows_a_promotion_at_once(api):
    api.promote(first := api.push(1), None)
    _, _, headers = fetch(f"{api.url}/api/v1{PROD}", Authorization=f"Bearer {api.key}")
    again = {"Authorization": f"Bearer {api.key}", "If_None_Match": headers["ETag"]}
    assert fetch(f"{api.url}/api/v1{PROD}", **again)[0] == 304
    api.promote(second := api.push(2), first)
    assert fetch(f"{api.url}/api/v1{PROD}", **again)[0] == 200
    assert api(f"GET {PROD}") == {
        "pointers": {"intent": second},
        "documents": {second: numbered_rubric(2).document},
    }
    assert api.with_scopes("read:skills")(f"GET {PROD}") == {"pointers": {}, "documents": {}}


def test_lists_are_paged(api):
    pushed = [api.push(number) for number in range(102)]
    first = api("GET /projects/bot/names/intent/versions")
    rest = api(f"GET /projects/bot/names/intent/versions?cursor={first['next']}")
    assert ([each["version_id"] for each in first["items"] + rest["items"]], rest["next"]) == (
        pushed[::-1],
        None,
    )


def test_two_replicas_that_start_together_agree(own_server, server_environment):
    twin = Server(own_server.folder.path, server_environment, own_server.database)
    own_server.launch()
    with twin.launch().ready():
        one = own_server.ready().team()
        replicas = [one, Api(twin.url, one.key)]
        with ThreadPoolExecutor(50) as pool:
            (current,) = set(pool.map(lambda i: replicas[i % 2].push(0), range(10)))
            assert len(one("GET /projects/bot/names/intent/versions")["items"]) == 1
            one.promote(current, None)
            bodies = [one.promotion(one.push(number + 1), current) for number in range(50)]
            statuses = list(
                pool.map(
                    lambda i: replicas[i % 2].request("POST", f"{PROD}/promotions", bodies[i])[0], range(50)
                )
            )
        assert Counter(statuses) == {200: 1, 409: 49}
        assert pointers(one) == {"intent": bodies[statuses.index(200)]["moves"][0]["to"]}

        key = one("POST /keys", {"name": "brief", "scopes": ["read:rubrics"]})
        elsewhere = Api(twin.url, key["key"])
        elsewhere(f"GET {PROD}")
        one(f"DELETE /keys/{key['id']}")
        time.sleep(0.6)
        elsewhere(f"GET {PROD}", status=401)


def test_killing_the_server_mid_promotion_leaves_pointers_and_history_in_step(own_server):
    api = own_server.start().team()
    names = [f"name-{i}" for i in range(20)]
    versions = list({api.push(number, name) for name in names for number in range(2)})
    applied = []

    def keep_promoting():
        with suppress(OSError, HTTPException):
            while True:
                current = pointers(api).get(names[0])
                moves = [
                    {"name": name, "to": versions[current == versions[0]], "expected": current}
                    for name in names
                ]
                applied.append(
                    api(f"POST {PROD}/promotions", {"request_id": str(random.random()), "moves": moves})
                )

    for delay in (0.01, 0.04):
        applied.clear()
        with ThreadPoolExecutor(1) as pool:
            promoting = pool.submit(keep_promoting)
            wait_until(lambda: applied)
            time.sleep(delay)
            own_server.kill()
            promoting.result()
        own_server.start()
        latest = api("GET /projects/bot/history")["items"][: len(names)]
        assert pointers(api) == {change["name"]: change["to"] for change in latest}
        assert len(set(pointers(api).values())) == 1

"""A real `verdict serve` for tests and benchmarks, on SQLite or on a PostgreSQL database of its own."""

import json
import os
import re
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support import Folder, fetch
from verdict.rubrics.versions import freeze, parse_rubric

POSTGRES = os.environ.get("TEST_POSTGRES_URL")
NO_POSTGRES = "need PostgreSQL in TEST_POSTGRES_URL"
OPERATOR = "vk_operator"


@contextmanager
def new_database(kind):
    if kind == "sqlite":
        yield None
        return
    import psycopg

    name = f"verdict_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(POSTGRES)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(POSTGRES, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Api:
    """Plain HTTP with one key."""

    def __init__(self, url, key):
        self.url, self.key = url, key

    def request(self, method, path, body=None):
        status, text, _ = fetch(
            f"{self.url}/api/v1{path}", body, method, x_api_key=self.key, Content_Type="application/json"
        )
        return status, json.loads(text or "null")

    def __call__(self, route, body=None, status=None):
        found, reply = self.request(*route.split(), body)
        assert found == status if status else found < 300, (found, reply)
        return reply

    def with_scopes(self, *scopes, **more):
        return Api(self.url, self("POST /keys", {"name": "scoped", "scopes": scopes, **more})["key"])

    def push(self, number, name="intent"):
        version = numbered_rubric(number)
        self(
            "POST /projects/bot/versions",
            {"name": name, "version_id": version.id, "document": version.document},
        )
        return version.id

    def promotion(self, to, expected, name="intent"):
        return {"request_id": uuid.uuid4().hex, "moves": [{"name": name, "to": to, "expected": expected}]}

    def promote(self, to, expected, name="intent"):
        return self("POST /projects/bot/environments/prod/promotions", self.promotion(to, expected, name))


def numbered_rubric(number):
    return freeze(
        parse_rubric(f"name: Number {number}\ncriteria: [{{id: urgent, scale: {{type: binary}}}}]", "r")
    )


class Server:
    def __init__(self, path, environment, database=None):
        limits = {"VERDICT_PUBLIC_RATE": "100000", "VERDICT_SIGN_IN_RATE": "100000"}
        self.folder = Folder(
            path, {"VERDICT_ADMIN_KEY": OPERATOR, "VERDICT_DATABASE": database} | limits | environment
        )
        self.database = database
        self.port, self.process = 0, None

    def launch(self, *flags):
        with (self.folder / "log").open("a") as log:
            self.process = self.folder.start("serve", "--port", self.port, *flags, stderr=log)
        return self

    def ready(self):
        self.printed = ""
        while not (found := re.search(r"Serving at (http://[\d.]+:(\d+))", self.printed)):
            line = self.process.stdout.readline()
            assert line, self.log
            self.printed += line
        self.url, self.port = found.groups()
        self.operator = Api(self.url, OPERATOR)
        return self

    def start(self, *flags):
        return self.launch(*flags).ready()

    def kill(self):
        with self.process:
            self.process.kill()

    def __enter__(self):
        return self if self.process else self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def team(self):
        """An admin of a new workspace, which has the project `bot` and its environment `prod`."""
        api = self.operator.with_scopes("admin", workspace=f"team-{uuid.uuid4().hex[:8]}")
        api("POST /projects", {"name": "bot"})
        api("POST /projects/bot/environments", {"name": "prod"})
        return api


def sign_in(page, api):
    page.goto(api.url)
    page.get_by_label("Key", exact=True).fill(api.key)
    page.get_by_role("button", name="Sign in with a key").click()

"""A loopback GitHub: pull-request comments, and the device flow of one OAuth app."""

import base64
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

BOT = {"login": "github-actions[bot]", "type": "Bot"}
CLIENT_ID, CLIENT_SECRET = "app-id", "app-secret"


class GitHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments = []
        self.read_only = False
        self.user = {"id": 1, "login": "first"}
        self.polls = []
        """Errors to answer the next polls with."""
        self.lost_replies = 0
        """How many of the next POSTs take effect, and get a 502 all the same."""

    def add_comment(self, body, user=BOT):
        self.comments.append({"id": len(self.comments) + 1, "body": body, "user": user})
        return self.comments[-1]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body, **headers):
        if self.command == "POST" and self.server.lost_replies:
            self.server.lost_replies -= 1
            status, body = 502, {"message": "Bad gateway"}
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != "/repos/team/repo/issues/7/comments":
            return self.reply(403, {"message": "Resource not accessible by integration"})
        query = dict(parse_qsl(url.query))
        size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
        following = f'<{self.server.url}{url.path}?per_page={size}&page={page + 1}>; rel="next"'
        headers = {"Link": following} if page * size < len(self.server.comments) else {}
        return self.reply(200, self.server.comments[(page - 1) * size : page * size], **headers)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.startswith("/repos/"):
            return self.sign_in(body)
        if self.server.read_only or self.headers["Authorization"] != "Bearer job-token":
            return self.reply(403, {"message": "Resource not accessible by integration"})
        if len(body["body"]) > 65_536:
            return self.reply(422, {"message": "Body is too long"})
        if self.command == "POST":
            return self.reply(201, self.server.add_comment(body["body"]))
        comment = self.server.comments[int(self.path.removeprefix("/repos/team/repo/issues/comments/")) - 1]
        comment.update(body)
        return self.reply(200, comment)

    do_PATCH = do_POST

    def sign_in(self, body):
        github = self.server
        if self.path == "/login/device/code" and body["client_id"] == CLIENT_ID:
            codes = {"device_code": "device", "user_code": "ABCD-1234", "expires_in": 900, "interval": 0}
            return self.reply(200, codes | {"verification_uri": f"{github.url}/login/device"})
        if self.path == "/login/oauth/access_token" and body["grant_type"].endswith(":device_code"):
            return self.reply(
                200,
                {"error": github.polls.pop(0), "interval": 0}
                if github.polls
                else {"access_token": "gho_ours"},
            )
        secret = "Basic " + base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if (self.path, self.headers["Authorization"], body) == (
            f"/applications/{CLIENT_ID}/token",
            secret,
            {"access_token": "gho_ours"},
        ):
            return self.reply(200, {"app": {"client_id": CLIENT_ID}, "user": github.user})
        return self.reply(404, {"message": "Not Found"})


@contextmanager
def stand_in_github():
    with GitHub() as github:
        threading.Thread(target=github.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield github
        github.shutdown()

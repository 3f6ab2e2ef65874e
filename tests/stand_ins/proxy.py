"""A loopback proxy in front of a server: it records the traffic, and can alter replies."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import fetch


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def relay(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        passed = {
            name: self.headers[name]
            for name in ("Authorization", "Content-Type", "If-None-Match")
            if name in self.headers
        }
        status, text, headers = fetch(proxy.target + self.path, body or None, self.command, **passed)
        proxy.traffic.append(f"{self.requestline}\n{self.headers}\n{body.decode()}\n{status} {text}")
        status, text = proxy.alter(status, text)
        self.send_response(status)
        self.send_header("Content-Length", len(text.encode()))
        self.send_header("ETag", headers.get("ETag", ""))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_DELETE = relay


@contextmanager
def proxy_to(target):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.target, proxy.traffic, proxy.alter = target, [], lambda status, text: (status, text)
        proxy.url = f"http://127.0.0.1:{proxy.server_port}"
        threading.Thread(target=proxy.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield proxy
        proxy.shutdown()

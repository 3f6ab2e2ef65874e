"""A Verdict server's API, by subject."""

from verdict.client.accounts import Accounts
from verdict.client.connection import Connection
from verdict.client.governance import Governance
from verdict.client.hub import Hub
from verdict.client.projects import Projects, ServerProject
from verdict.client.skills import Challenges, Skills


class Server:
    def __init__(self, url: str, key: str | None = None, *, allow_http: bool = False) -> None:
        self._http = http = Connection(url, key, allow_http=allow_http)
        self.url, self.key = http.url, http.key
        self.accounts = Accounts(http)
        self.projects = Projects(http)
        self.hub = Hub(http)
        self.skills = Skills(http)
        self.challenges = Challenges(http)
        self.governance = Governance(http)

    def project(self, name: str) -> ServerProject:
        return ServerProject(self._http, name)

"""The workspace's catalog of skills, and the challenges that they are tested on."""

from collections.abc import Iterator

from verdict.client.connection import Endpoints, path
from verdict.wire.environments import VersionInfo
from verdict.wire.sweeps import ChallengeInfo, NewChallenge, NewSkillVersion, SkillInfo


class Skills(Endpoints):
    """A skill is named by its name or its id."""

    def publish(self, version: NewSkillVersion) -> SkillInfo:
        return self._http.post("/skills", version, SkillInfo, repeatable=True)

    def search(self, words: str) -> Iterator[SkillInfo]:
        return self._http.pages("/skills", SkillInfo, q=words)

    def info(self, skill: str) -> SkillInfo:
        return self._http.get(path("skills", skill), SkillInfo)

    def version(self, skill: str, version: str) -> VersionInfo:
        return self._http.get(path("skills", skill, "versions", version), VersionInfo)


class Challenges(Endpoints):
    def push(self, challenge: NewChallenge) -> ChallengeInfo:
        return self._http.post("/challenges", challenge, ChallengeInfo, repeatable=True)

    def all(self) -> Iterator[ChallengeInfo]:
        return self._http.pages("/challenges", ChallengeInfo)

    def info(self, name: str) -> ChallengeInfo:
        return self._http.get(path("challenges", name), ChallengeInfo)

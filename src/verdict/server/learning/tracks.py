"""The two tracks, their page, and their certificates."""

from litestar import Response
from msgspec import Struct
from msgspec.structs import replace

from verdict.server.browsing import Pages, Visit, download
from verdict.server.calls import Call, conflict, not_found
from verdict.server.learning.progress import completed
from verdict.server.routing import Routes
from verdict.wire.lineage import FORMAT
from verdict.wire.signing import Package, sign


class Step(Struct):
    activity: str
    lesson: str
    how: str
    completed_at: str | None = None


class Track(Struct):
    id: str
    title: str
    steps: list[Step]


TRACKS = [
    Track(
        "rubrics",
        "Change a rubric safely",
        [
            Step(
                "push",
                "A version is a rubric's content, frozen under a digest. Upload one.",
                "verdict push rubrics/support.yaml",
            ),
            Step(
                "promotion",
                "An environment points at a version, and services follow the pointer. Move it; a rollback undoes that.",
                "verdict promote rubrics/support.yaml --env staging",
            ),
        ],
    ),
    Track(
        "skills",
        "Test a skill before you release it",
        [
            Step(
                "finding",
                "A wrong answer becomes a test case that every later fix must face.",
                "Runs → a run → a task → Review failure as an evaluation case",
            ),
            Step(
                "release",
                "A comparison is registered before it runs, and its decision is what a release signs.",
                "verdict skill test DIR --challenge NAME --finding ID\nverdict release create DECISION",
            ),
        ],
    ),
]

api, page = Routes("Learning"), Pages()


@api("GET /me/tracks")
def list_tracks(call: Call) -> list[Track]:
    done = completed(call)
    return [
        replace(track, steps=[replace(step, completed_at=done.get(step.activity)) for step in track.steps])
        for track in TRACKS
    ]


@api("GET /me/tracks/{track_id}/certificate")
def read_certificate(call: Call, track_id: str) -> Package:
    """Signed, and checked by `verdict release verify`, like a release."""
    if (track := next((each for each in list_tracks(call) if each.id == track_id), None)) is None:
        raise not_found("track", track_id)
    times = {step.activity: step.completed_at or "" for step in track.steps}
    if not all(times.values()):
        raise conflict(
            "track_unfinished", f"Still to do: {', '.join(name for name, at in times.items() if not at)}"
        )
    manifest = {
        "format": FORMAT,
        "action": "certificate",
        "track": track.id,
        "title": track.title,
        "activities": times,
    }
    return sign(
        manifest | {"actor": call.caller.actor, "workspace": call.workspace, "at": max(times.values())},
        call.site.signing_key,
    )


@page("GET /learn")
def learn(visit: Visit) -> Response[str]:
    return visit.page("learn", tracks=list_tracks(visit.call))


@page("GET /learn/{track_id}/certificate.json")
def certificate(visit: Visit) -> Response[str]:
    return download(read_certificate(visit.call, visit.path["track_id"]), "certificate.json")

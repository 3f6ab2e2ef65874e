"""Signing a browser in and out."""

import time

from litestar import Response

from verdict.core import loop
from verdict.server.accounts.authentication import hashed, key_caller
from verdict.server.accounts.members import github_app, required_app, sign_in
from verdict.server.accounts.tables import sessions
from verdict.server.browsing import Pages, Visit, new_session, redirect
from verdict.server.routing import public_limit, sign_in_limit
from verdict.wire.accounts import GitHubSignIn
from verdict.wire.base import ApiError
from verdict.wire.device_flow import DeviceCode, poll_token, request_code

SESSION_SECONDS = 14 * 24 * 3600

page = Pages()


@page("GET /signin", public=public_limit)
def sign_in_form(visit: Visit) -> Response[str]:
    visit.session = visit.session or new_session()
    return visit.page("signin", has_github=github_app() is not None, code=None)


@page("POST /signin", public=sign_in_limit, writes=False)
def sign_in_with_key(visit: Visit) -> Response[str]:
    return _start_session(visit, visit.form.get("key", "").strip())


@page("POST /signin/github", public=sign_in_limit, writes=False)
def sign_in_with_github(visit: Visit) -> Response[str]:
    app, workspace = required_app(), visit.form.get("workspace") or None
    if "device_code" not in visit.form:
        code = loop.wait(request_code(app))
    else:
        code = DeviceCode(
            visit.form["device_code"], visit.form.get("user_code", ""), f"{app.url}/login/device"
        )
        if token := loop.wait(poll_token(app, code)):
            key = sign_in(visit.call, visit.request(GitHubSignIn, access_token=token, workspace=workspace))
            return _start_session(visit, key.key or "")
    return visit.page("signin", has_github=True, code=code, workspace=workspace or "")


@page("POST /signout")
def sign_out(visit: Visit) -> Response[str]:
    visit.call.db.execute(sessions.delete().where(sessions.c.hash == hashed(visit.session)))
    return redirect("/signin")


def _start_session(visit: Visit, key: str) -> Response[str]:
    site, now = visit.call.site, int(time.time())
    if (caller := key_caller(site, key)) is None:
        raise ApiError(401, "unauthorized", "That key is wrong or revoked")
    visit.session = new_session()
    with site.call(caller, writes=True) as call:
        call.db.execute(sessions.delete().where(sessions.c.expires < now))
        call.insert(sessions, hash=hashed(visit.session), key=caller.key, expires=now + SESSION_SECONDS)
    return redirect("/")

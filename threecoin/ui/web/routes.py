"""What the browser fetches past Streamlit: scripts, and frames. Nothing here changes a scene."""

import json
from collections.abc import Callable
from copy import copy
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from threecoin.model.engine.runs import Run, glimpse_of
from threecoin.model.engine.stopping import Stop
from threecoin.model.errors import InputError
from threecoin.report.stage.reel import Show
from threecoin.ui.sidebar import start_panel
from threecoin.ui.state import memory, results
from threecoin.ui.state.visit import VISITS, Visit
from threecoin.ui.web.assets import PREFIX, script, script_names
from threecoin.ui.web.staging import reel_key

Reply = dict[str, Any]
_LONGEST_QUESTION = 2_000
# Many threads would only take Python's lock from each other, and all answer late.
_GLIMPSING = CapacityLimiter(2)


def _on_the_run(answer: Callable[[Visit, Run, Reply], Reply]) -> Callable[[Visit, Reply], Reply]:
    """Answer from the scene's run or, until there is one, with a notice."""

    def reply(visit: Visit, asked: Reply) -> Reply:
        if visit.staged is None:
            return {}
        key, job = {"key": reel_key(visit)}, results.run_job(visit)
        if job.result is None:
            return key | {"notice": results.notice(visit, "run", job), "busy": job.busy}
        return key | answer(visit, job.result, asked)

    return reply


def _show(visit: Visit, run: Run) -> Show:
    assert visit.staged is not None
    return visit.staged.show(visit, run)


@_on_the_run
def _reel(visit: Visit, run: Run, asked: Reply) -> Reply:
    show = _show(visit, run)
    return show.reel(int(asked["iteration"])) | {"more": True, "seen": show.version}


@_on_the_run
def _frames(visit: Visit, run: Run, asked: Reply) -> Reply:
    show = _show(visit, run)
    return {"frames": show.frames(show.nearby(int(asked["iteration"])))}


@_on_the_run
def _more(visit: Visit, run: Run, asked: Reply) -> Reply:
    assert visit.staged is not None
    return visit.staged.more(visit, run, asked.get("seen"))


def _glimpse(visit: Visit, asked: Reply) -> Reply:
    try:
        visit.setup = start_panel.edited(visit, asked["edit"])
    except InputError:
        return {}
    reply = {"controls": start_panel.controls(visit)}
    if visit.staged is None or visit.staged.remote:
        return reply
    try:
        run = glimpse_of(*visit.setup.problem())
    except InputError:  # said in full when the drag ends there
        return reply
    return reply | visit.staged.glimpse(
        visit, run, run.stop == Stop.ITERATION_LIMIT, int(asked.get("last", 1))
    )


_ANSWERS: dict[str, Callable[[Visit, Reply], Reply]] = {
    "reel": _reel,
    "frames": _frames,
    "more": _more,
    "glimpse": _glimpse,
    "own": lambda visit, asked: {"file": memory.own_file(visit, asked["name"])},
}


def answer(visit: Visit, asked: Reply) -> Reply:
    # A copy, so that the scene cannot change halfway through the answer.
    return _ANSWERS[asked["what"]](copy(visit), asked)


async def _ask(request: Request) -> Response:
    try:
        if int(request.headers["content-length"]) > _LONGEST_QUESTION:
            return Response(status_code=413)
        asked = json.loads(await request.body())
        visit, _ = VISITS[asked["visit"]], _ANSWERS[asked["what"]]
    except (KeyError, TypeError, ValueError, ClientDisconnect):
        return Response(status_code=404)

    def respond() -> Response:
        return JSONResponse(answer(visit, asked), headers={"Cache-Control": "no-store"})

    return await to_thread.run_sync(respond, limiter=_GLIMPSING if asked["what"] == "glimpse" else None)


async def _download(request: Request) -> Response:
    try:
        asked = await request.json()
        make = VISITS[asked["visit"]].downloads[asked["name"]]
    except (KeyError, TypeError, ValueError, ClientDisconnect):
        return Response(status_code=404)
    return Response(await to_thread.run_sync(make), headers={"Cache-Control": "no-store"})


def _script(request: Request) -> Response:
    which = next((key for key, name in script_names().items() if name == request.path_params["name"]), None)
    if which is None:
        return Response(status_code=404)
    packed = "gzip" in request.headers.get("accept-encoding", "")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    return Response(
        script(which, packed),
        200,
        headers | {"Content-Encoding": "gzip"} if packed else headers,
        "text/javascript",
    )


# `base` is whatever path the dashboard is served under.
ROUTES = [
    Route(f"/{{base:path}}{PREFIX}/download", _download, methods=["POST"]),
    Route(f"/{{base:path}}{PREFIX}/ask", _ask, methods=["POST"]),
    Route(f"/{{base:path}}{PREFIX}/scripts/{{name}}", _script),
]

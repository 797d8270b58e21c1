"""What the browser sends and fetches past the script. All but the page's files need a session's token."""

import asyncio
import gzip
import io
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from threecoin.data.limits import MAX_FILE_MB, MB, ROOM_PER_BYTE
from threecoin.hosts.streamlit.sessions import SESSIONS, Session
from threecoin.model.errors import InputError
from threecoin.report.charts.plotly_js import PLOTLY_JS
from threecoin.scenes import dataset_cache
from threecoin.ui import wire
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.assets import page_script, page_styles, versioned

PREFIX = "_threecoin"
_PRIVATE = {"Cache-Control": "no-store"}
# Many threads would only take Python's lock from each other, and all answer late.
_ANSWERING = asyncio.Semaphore(2)
_QUICK_SECONDS = 0.03
_GIVING = CapacityLimiter(2)


class _TooLarge(Exception):
    pass


async def _chunks(request: Request, megabytes: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > megabytes * MB:
            raise _TooLarge
        yield chunk


async def _body(request: Request, megabytes: int) -> bytes:
    body = io.BytesIO()  # which hands over what it holds without a copy
    async for chunk in _chunks(request, megabytes):
        body.write(chunk)
    return body.getvalue()


class _Arriving:
    """A file on its way, for which room is claimed."""


async def _file_in(request: Request, megabytes: int) -> bytes | InputError:
    """One for which there is no room is heard out, so that the browser gets its answer, but never held."""
    arriving, length = _Arriving(), request.headers.get("content-length", "")
    try:
        size = min(int(length), megabytes * MB) if length.isdecimal() else megabytes * MB
        dataset_cache.claim(arriving, ROOM_PER_BYTE * size)
    except InputError as refusal:
        async for _ in _chunks(request, megabytes):
            pass
        return refusal.with_traceback(None)
    return await _body(request, megabytes)


def _of_a_visit(respond: Callable[[Request, Session, Visit], Awaitable[Response]]) -> Any:
    async def endpoint(request: Request) -> Response:
        session = SESSIONS.get(request.headers.get("x-threecoin-session", ""))
        if session is None or session.visit is None:
            return Response(status_code=410)
        try:
            return await respond(request, session, session.visit)
        except _TooLarge:
            return Response(status_code=413)
        except (json.JSONDecodeError, ClientDisconnect):
            return Response(status_code=400)

    return endpoint


async def _in_turn(respond: Callable[[], Response]) -> Response:
    """First come, first served. An answer that is slow, or waits for a job, lets the next ones begin."""
    async with _ANSWERING:
        response = asyncio.ensure_future(to_thread.run_sync(respond))
        await asyncio.wait([response], timeout=_QUICK_SECONDS)
    return await response


@_of_a_visit
async def _ask(request: Request, session: Session, visit: Visit) -> Response:
    asked = json.loads(await _body(request, MAX_FILE_MB))

    def respond() -> Response:
        return JSONResponse(wire.answer(visit, asked), headers=_PRIVATE)

    if asked["what"] != "say":
        return await _in_turn(respond)
    async with session.turn:
        return await _in_turn(respond)


@_of_a_visit
async def _upload(request: Request, session: Session, visit: Visit) -> Response:
    about = request.query_params
    content = None if "too_large" in about else await _file_in(request, visit.host.file_limit)
    async with session.turn:
        await to_thread.run_sync(wire.take_file, visit, about["box"], about["name"], content)
    return Response(status_code=204)


@_of_a_visit
async def _download(request: Request, session: Session, visit: Visit) -> Response:
    make = await to_thread.run_sync(wire.give_file, visit, json.loads(await _body(request, 1)))
    content = await to_thread.run_sync(make, limiter=_GIVING)
    return Response(content, headers=_PRIVATE, media_type="application/octet-stream")


@cache
def _contents() -> dict[str, bytes]:
    styles = page_styles() + Path(__file__).with_name("frame.css").read_text("utf-8")
    return {
        "page.js": page_script().encode(),
        "page.css": styles.encode(),
        "plotly.js": PLOTLY_JS.read_bytes(),
    }


@cache
def file_paths() -> dict[str, str]:
    """Of the page's files, from the dashboard's own address."""
    return {name: f"{PREFIX}/files/{versioned(name, content)}" for name, content in _contents().items()}


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_contents()[name], 6)


def _file(request: Request) -> Response:
    name = next((name for name, path in file_paths().items() if request.url.path.endswith(path)), None)
    if name is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_compressed(name), 200, headers | {"Content-Encoding": "gzip"}, kind)
    return Response(_contents()[name], 200, headers, kind)


# `base` is whatever path the dashboard is served under.
ROUTES = [
    Route(f"/{{base:path}}{PREFIX}/ask", _ask, methods=["POST"]),
    Route(f"/{{base:path}}{PREFIX}/upload", _upload, methods=["POST"]),
    Route(f"/{{base:path}}{PREFIX}/download", _download, methods=["POST"]),
    Route(f"/{{base:path}}{PREFIX}/files/{{name}}", _file),
]

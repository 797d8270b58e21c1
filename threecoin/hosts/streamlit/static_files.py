"""Getting Streamlit's own files to a whole hall at once."""

import asyncio
import gzip
from collections import defaultdict

from anyio import to_thread
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


async def whole_answer(app: ASGIApp, scope: Scope, receive: Receive) -> tuple[Message, bytes]:
    """Its start, with the status and headers, and its body."""
    messages: list[Message] = []

    async def keep(message: Message) -> None:
        messages.append(message)

    await app(scope, receive, keep)
    return messages[0], b"".join(message.get("body", b"") for message in messages[1:])


class StaticFiles:
    """Serves each file that never changes from memory, compressed once."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._kept: dict[str, tuple[Message, Message]] = {}
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            return await self.app(scope, receive, send)
        path, headers = scope["path"], Headers(scope=scope)
        if "/static/" not in path or "gzip" not in headers.get("accept-encoding", "") or "range" in headers:
            return await self.app(scope, receive, send)
        if path not in self._kept:
            async with self._reading[path]:
                answer = self._kept.get(path) or await self._read(scope, receive)
            self._reading.pop(path, None)
        for message in self._kept.get(path) or answer:
            await send(message)
        return None

    async def _read(self, scope: Scope, receive: Receive) -> tuple[Message, Message]:
        start, body = await whole_answer(self.app, scope, receive)
        headers = MutableHeaders(scope=start)
        lasting = start["status"] == 200 and "immutable" in headers.get("cache-control", "")
        if lasting and "content-encoding" not in headers:
            body = await to_thread.run_sync(gzip.compress, body, 5)
            headers.update(
                {"content-encoding": "gzip", "content-length": str(len(body)), "vary": "Accept-Encoding"}
            )
        answer = start, {"type": "http.response.body", "body": body}
        # One copy of each file, by whatever odd paths it may be asked for.
        if lasting and "set-cookie" not in headers and _name(scope["path"]) not in map(_name, self._kept):
            self._kept[scope["path"]] = answer
        return answer


def _name(path: str) -> str:
    return path.rpartition("/")[2]

"""Visitors to our own server on loopback who speak the browser's protocol, and paint nothing."""

import asyncio
import gzip
import json
import re
import time
from contextlib import asynccontextmanager

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 120  # seconds, for anything at all
_CHUNK = 2**18


def _pause(html):
    """Seconds until the page asks again."""
    waits = re.search(r'data-waits="(\d+)"', html)
    return int(waits[1]) / 1000 if waits else 0.2


class Line:
    """One kept-alive HTTP connection."""

    def __init__(self, port):
        self.port, self.ends = port, None

    async def fetch(self, path, body=None, token=""):
        """The answer as it travels, which may be compressed. A `body` is bytes, or else is sent as JSON."""
        if not self.ends or self.ends[0].at_eof():  # the server closes a connection that lies idle
            self.ends = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
        reader, writer = self.ends
        payload = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"{'POST' if payload else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
        head += f"X-Threecoin-Session: {token}\r\nAccept-Encoding: gzip\r\n"
        writer.write(f"{head}Content-Length: {len(payload)}\r\n\r\n".encode())
        async with asyncio.timeout(PATIENCE):
            for start in range(0, len(payload), _CHUNK):
                writer.write(payload[start : start + _CHUNK])
                await writer.drain()
            status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
            headers = dict(line.split(": ", 1) for line in lines)
            assert " 200 " in status or " 204 " in status, (path, status)
            return await reader.readexactly(int(headers.get("content-length", 0)))

    def close(self):
        if self.ends:
            self.ends[1].close()
        self.ends = None


class Visitor:
    """It speaks as ui/web/wire.js does."""

    def __init__(self, socket, port, query):
        self.socket, self.line, self.query = socket, Line(port), query
        self.token, self.data, self.count = None, None, 0

    @property
    def html(self):
        return self.data["page"]

    async def open(self):
        """The script gives the session's token, and the page then says hello."""
        message = BackMsg()
        message.rerun_script.query_string = self.query
        await self.socket.send(message.SerializeToString())
        while not self.token:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), PATIENCE))
            element = answer.delta.new_element
            assert not element.HasField("exception"), element.exception
            self.token = element.bidi_component.json and json.loads(element.bidi_component.json)["token"]
        hello = {"query": self.query, "language": "en", "address": "http://localhost/", "memory": {}}
        self.data = await self.ask("say", messages=[], hello=hello)

    async def say(self, act, value=None):
        self.count += 1
        stamp = {"basis": self.data["basis"], "cue": self.data["cue"], "i": self.data["iteration"]}
        self.data = await self.ask("say", messages=[{"n": self.count, "act": act, "value": value, **stamp}])

    async def pages(self):
        """The page on show, and each that follows while it waits for something."""
        deadline = time.monotonic() + PATIENCE
        yield self.html
        while "data-waits" in self.html:
            if time.monotonic() > deadline:
                raise TimeoutError
            await asyncio.sleep(_pause(self.html))
            await self.say("rest")
            yield self.html

    async def until_done(self):
        async for _ in self.pages():
            pass

    async def upload(self, name, content):
        await self.line.fetch(f"/_threecoin/upload?box=table&name={name}", content, self.token)
        await self.say("rest")

    async def ask(self, what, **details):
        raw = await self.line.fetch("/_threecoin/ask", {"what": what, **details}, self.token)
        return json.loads(gzip.decompress(raw) if raw.startswith(b"\x1f\x8b") else raw)

    async def reel(self):
        for _ in range(PATIENCE * 5):
            if not (reel := await self.ask("reel", iteration=self.data["iteration"])).get("busy"):
                return reel
            await asyncio.sleep(_pause(reel["notice"]))
        raise TimeoutError

    async def reels(self):
        """Each reel that stage.js would be given, until nothing more follows."""
        deadline, reply = time.monotonic() + 2 * PATIENCE, {"stale": True}
        while reply.get("stale") or reply.get("more"):
            if time.monotonic() > deadline:
                raise TimeoutError
            if reply.get("stale"):
                yield (reel := await self.reel())
            else:
                await asyncio.sleep(_pause(reply.get("slots", {}).get("progress", "")) - 0.1)
            reply = await self.ask("more", seen=reel["seen"])


@asynccontextmanager
async def arrive(server, query):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options = {
        "max_size": None,
        "proxy": None,
        "origin": server.url,
        "open_timeout": PATIENCE,
        "ping_timeout": None,
    }
    async with websockets.connect(address, **options) as socket:
        visitor = Visitor(socket, server.port, query)
        await visitor.open()
        try:
            yield visitor
        finally:
            visitor.line.close()


async def timed(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began

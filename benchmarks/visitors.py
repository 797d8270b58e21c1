"""Visitors to our own server on loopback who speak the browser's protocol, and paint nothing."""

import asyncio
import gzip
import json
import time
from contextlib import asynccontextmanager

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 120  # seconds, for anything at all


class Line:
    """One kept-alive HTTP connection."""

    def __init__(self, port):
        self.port, self.ends = port, None

    async def fetch(self, path, body=None):
        """The answer as it travels, which may be compressed."""
        self.ends = self.ends or await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)
        (reader, writer), payload = self.ends, b"" if body is None else json.dumps(body).encode()
        head = f"{'POST' if payload else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
        writer.write(
            f"{head}Accept-Encoding: gzip\r\nContent-Length: {len(payload)}\r\n\r\n".encode() + payload
        )
        async with asyncio.timeout(PATIENCE):
            status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
            headers = dict(line.split(": ", 1) for line in lines)
            assert " 200 " in status, (path, status)
            return await reader.readexactly(int(headers["content-length"]))

    def close(self):
        if self.ends:
            self.ends[1].close()
        self.ends = None


class Visitor:
    def __init__(self, socket, port, query):
        self.socket, self.line, self.query = socket, Line(port), query
        self.html, self.token, self.waiting = "", None, False

    async def rerun(self):
        message = BackMsg()
        message.rerun_script.query_string = self.query
        self.html, self.waiting = "", False
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), PATIENCE))
            element = answer.delta.new_element
            assert not element.HasField("exception"), element.exception
            self.html += element.html.body
            self.waiting |= element.HasField("progress")
            if element.bidi_component.json:
                self.token = json.loads(element.bidi_component.json).get("visit", self.token)
            if (
                answer.HasField("script_finished")
                and answer.script_finished != answer.FINISHED_EARLY_FOR_RERUN
            ):
                return

    async def until_done(self):
        for _ in range(PATIENCE * 4):
            if not self.waiting:
                return
            await asyncio.sleep(0.25)
            await self.rerun()

    async def ask(self, what, **details):
        raw = await self.line.fetch("/_threecoin/ask", {"visit": self.token, "what": what, **details})
        return json.loads(gzip.decompress(raw) if raw.startswith(b"\x1f\x8b") else raw)

    async def reel(self):
        for _ in range(PATIENCE * 5):
            if not (reel := await self.ask("reel", iteration=0)).get("busy"):
                return reel
            await asyncio.sleep(0.2)
        raise TimeoutError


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
        await visitor.rerun()
        try:
            yield visitor
        finally:
            visitor.line.close()


async def timed(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began

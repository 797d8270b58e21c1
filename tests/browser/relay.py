"""A connection to one of our own servers on loopback that can be slow, cut, or led to another server."""

import asyncio
import threading
from contextlib import contextmanager, suppress

from tests.server import free_port


class Relay:
    def __init__(self, target, delay, bits_a_second):
        self.rate, self.free_at = bits_a_second, 0.0
        self.target, self.delay, self.port = target, delay, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.loop, self._writers = asyncio.new_event_loop(), set()

    def lead_to(self, target):
        """Cut every connection. New ones go to the port `target`, or nowhere if that is None."""
        self.target = target
        for writer in list(self._writers):
            self.loop.call_soon_threadsafe(writer.transport.abort)

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while chunk := await reader.read(1 << 14 if self.rate else 1 << 20):
                if self.rate:  # all connections share the line
                    self.free_at = max(self.free_at, self.loop.time() - 0.02) + 8 * len(chunk) / self.rate
                    await asyncio.sleep(self.free_at - self.loop.time())
                self.loop.call_later(self.delay, self._deliver, writer, chunk)
        self.loop.call_later(self.delay + 0.01, writer.close)

    @staticmethod
    def _deliver(writer, chunk):
        if not writer.is_closing():
            writer.write(chunk)

    async def connect(self, from_browser, to_browser):
        if self.target is None:
            return to_browser.transport.abort()
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target)
        self._writers |= {to_browser, to_server}
        await asyncio.gather(self._copy(from_browser, to_server), self._copy(from_server, to_browser))
        self._writers -= {to_browser, to_server}
        return None


@contextmanager
def relayed(server, delay=0.0, bits_a_second=None):
    relay = Relay(server.port, delay, bits_a_second)
    threading.Thread(target=relay.loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay.connect, "127.0.0.1", relay.port)
    listening = asyncio.run_coroutine_threadsafe(starting, relay.loop).result()
    try:
        yield relay
    finally:
        relay.lead_to(None)
        relay.loop.call_soon_threadsafe(listening.close)

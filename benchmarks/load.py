"""A class of visitors against one server on loopback, speaking the protocol that the browser speaks."""

import asyncio
import random
import time
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import parse_qsl

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import threecoin as tc
from benchmarks.timing import heading
from tests.server import serve
from threecoin.report.style import number
from threecoin.scenes.links import from_query

VISITORS, STEPS = 30, 12
TEN = ",".join(map(str, [*[0.1] * 10, *range(0, 20, 2), *[1] * 10]))
HEAVY = {
    "nobody busy": None,
    "one finding groups in 5 million values": f"model=gaussians&truth={TEN}&size=5000000&view=fit",
    "one mapping 10 components on 5 million values": f"model=gaussians&truth={TEN}&size=5000000&view=map",
    "one mapping single-coin data": "text=0/2+1/2+1/2+2/2+0/3+1/3+1/3+1/3+2/3+2/3+2/3+3/3&view=map",
}


@contextmanager
def watched():
    with serve() as server:
        try:
            yield server
        finally:
            assert "Traceback" not in server.log.read_text(), server.log.read_text()


class Visitor:
    def __init__(self, socket, query):
        self.socket, self.query = socket, query
        self.step = self.fragment = None
        self.html = ""

    async def ask(self, step=False):
        message = BackMsg()
        message.rerun_script.query_string = self.query
        if step:
            message.rerun_script.fragment_id = self.fragment
            message.rerun_script.widget_states.widgets.add(id=self.step, trigger_value=True)
        began, self.html = time.perf_counter(), ""
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))
            element = answer.delta.new_element
            assert not element.HasField("exception"), element.exception
            self.html += element.html.body
            if element.button.label == "Step":
                self.step, self.fragment = element.button.id, answer.delta.fragment_id
            if (
                answer.HasField("script_finished")
                and answer.script_finished != answer.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - began


@asynccontextmanager
async def arrive(server, query, wait_for_step=True):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with websockets.connect(address, max_size=None, proxy=None, origin=server.url) as socket:
        visitor = Visitor(socket, query)
        for _ in range(100):
            await visitor.ask()
            if visitor.step or not wait_for_step:
                break
            await asyncio.sleep(0.25)
        yield visitor


def own_data(seed, size=200):
    if seed % 3 == 0:
        return f"model=gaussians&truth=0.4,0.6,0,5,1,2&size={size}&seed={seed}&start=0.5,0.5,1,2,4,4"
    return f"truth=0.4,0.8,0.3&size={size}&tosses=6&seed={seed}"


def expected(query):
    scene = from_query(dict(parse_qsl(query)))
    return tc.fit(scene.source.load(scene.model).data, scene.model.parameters(scene.start)).log_likelihood


async def student(server, query, heights, rng):
    times = []
    async with arrive(server, query) as visitor:
        for step in range(1, STEPS + 1):
            await asyncio.sleep(rng.uniform(1, 3))
            times.append(await visitor.ask(step=True))
            assert number(heights[min(step, len(heights) - 1)]) in visitor.html, "somebody else's data"
    return times


async def busy(server, query):
    """Keeps one heavy job going, starting again whenever it ends."""
    for _ in range(100):
        async with arrive(server, query, wait_for_step=False) as visitor:
            for _ in range(60):
                await asyncio.sleep(0.5)
                await visitor.ask()
                if "tc-strong" in visitor.html or "101 × 101" in visitor.html:
                    break


async def classroom(server, heavy):
    queries = [own_data(seed) for seed in range(VISITORS)]
    students = [student(server, query, expected(query), random.Random(query)) for query in queries]
    background = asyncio.create_task(busy(server, heavy)) if heavy else None
    times = np.concatenate(await asyncio.gather(*students))
    if background:
        assert not background.done(), background.exception()
        background.cancel()
    return times


async def coming_and_going(server):
    """200 visitors of 10 interactions each, three times over. One in 25 has a million rows."""
    views = ["watch", "map", "fit", "bound", "share"]

    async def short_visit(seed):
        query = own_data(seed, 10**6 if seed % 25 == 1 else 200)
        async with arrive(server, query) as visitor:
            for _ in range(8):
                await visitor.ask(step=True)
        async with arrive(server, f"{own_data(seed)}&view={views[seed % 5]}", wait_for_step=False):
            pass

    for first in range(0, 600, 10):
        await asyncio.gather(*map(short_visit, range(first, first + 10)))
        if (first + 10) % 100 == 0:
            used = psutil.Process(server.pid).memory_info().rss / 1e6
            print(f"after {(first + 10) * 10:,} interactions: {used:,.0f} MB (limit 1,000)", flush=True)


def main():
    heading(f"{VISITORS} visitors, each stepping {STEPS} times, about every two seconds")
    calm = None
    for name, heavy in HEAVY.items():
        with watched() as server:
            times = asyncio.run(classroom(server, heavy)) * 1e3
        slow = np.quantile(times, 0.95)
        calm = calm or slow
        print(
            f"{name:<48} median {np.median(times):4.0f} ms, "
            f"95% within {slow:4.0f} ms ({slow / calm:.1f}×; limit 500)"
        )
    heading("Memory")
    with watched() as server:
        asyncio.run(coming_and_going(server))

"""A class that does the same thing at once, on one server on loopback. Every loop is bounded."""

import asyncio
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager

import numpy as np

from benchmarks.hall import megabytes, together, warm_server
from benchmarks.timing import heading
from benchmarks.visitors import PATIENCE, arrive, timed
from threecoin.text import Words

QUEUED = Words()("busy.queued", n=1).partition("1")[0]


@asynccontextmanager
async def seated(server, query, count):
    """Visitors who have each opened the link, and have all that it shows."""
    async with AsyncExitStack() as stack:
        visitors = [await stack.enter_async_context(arrive(server, query)) for _ in range(count)]
        for visitor in visitors:
            await visitor.until_done()
            if visitor.data["stage"]:
                async for _ in visitor.reels():
                    pass
        for visitor in visitors:
            visitor.line.close()  # before the server does, for having been idle
        yield visitors


async def random_starts(server, count=60):
    """A random start has other weights and variances, and so a map of its own."""

    async def press(visitor, first, finer):
        await visitor.say("start-by", "random")
        async for reel in visitor.reels():
            if maps := reel["seen"][0]:
                first.setdefault(visitor, time.perf_counter() - began)
            if maps > 1:
                return finer.append(time.perf_counter() - began)
        return None

    async with seated(server, "model=gaussians&example=lesser-maximum&view=map", count) as visitors:
        first, finer, began = {}, [], time.perf_counter()
        pressing = [asyncio.ensure_future(press(visitor, first, finer)) for visitor in visitors]
        while (len(first) < count or not finer) and time.perf_counter() - began < PATIENCE:
            await asyncio.sleep(0.05)
        for task in pressing:
            task.result() if task.done() else task.cancel()
    times = list(first.values())
    assert len(times) == count
    print(
        f"{count} ask for random initial values: 95% have a map within {np.quantile(times, 0.95):.1f} s "
        f"(target 10) and the last in {max(times):.1f} s; the first finer one comes at {min(finer):.1f} s"
    )


def _own_values(seed):
    random = np.random.default_rng(seed)
    values = random.normal(random.choice([160, 178], 1000), 5)
    return "\n".join(["height", *map("{:.2f}".format, values)]).encode()


async def own_groups(server, count=40):
    async def find(visitor):
        """Seconds until the groups are on show, and their intervals; and whether a place was told."""
        began, groups, told = time.perf_counter(), None, False
        await visitor.say("tab", "answer")
        async for html in visitor.pages():
            told |= QUEUED in html
            if groups is None and "groups-table" in html:
                groups = time.perf_counter() - began
        assert groups, visitor.html
        return groups, time.perf_counter() - began, told

    async with seated(server, "model=gaussians", count) as visitors:
        for seed, visitor in enumerate(visitors):
            await visitor.upload("heights.csv", _own_values(seed))
            await visitor.until_done()
            assert visitor.data["kept"]["own"], visitor.html
            await visitor.reel()
            visitor.line.close()
        groups, intervals, told = (await together(map(find, visitors))).T
    untold = groups[told == 0].max(initial=0)
    print(
        f"{count} find groups in their own 1,000 rows: median {np.median(groups):.1f} s, "
        f"last {groups.max():.1f} s (target: half); with intervals {np.median(intervals):.1f} s and "
        f"{intervals.max():.1f} s; {told.sum():.0f} are told their place, others wait {untold:.1f} s at most"
    )


async def _all_press(server, name, query, count, messages):
    """Each press counts until the page has come, with the player's frames if those have changed."""

    async def press(visitor, message):
        before = visitor.data
        await visitor.say(*message)
        await visitor.until_done()
        assert visitor.data["query"] != before["query"]
        if visitor.data["stage"] not in (False, None, before["stage"]):
            assert "frames" in await visitor.reel()

    async with seated(server, query, count) as visitors:
        times = [await together(timed(press(one, message)) for one in visitors) for message in messages]
    print(f"{count} {name}: 95% have it within {np.quantile(times, 0.95):.2f} s (target 0.5)")


async def lesson_pages(server, count=100):
    turns = [("lesson-turn", [["book", step], 1]) for step in (1, 2, 3, 4)]
    await _all_press(server, "turn a lesson's page", "lesson=book:1", count, turns)


async def working_steps(server, count=100):
    query = "example=five-rounds&view=e-step"
    await _all_press(server, "Step in the working", query, count, [("half-step", 1)] * 6)


WORKS = {work.__name__: work for work in (lesson_pages, working_steps, random_starts, own_groups)}


def main(names=(*WORKS, "memory")):
    heading("A class at work")
    with warm_server() as server:
        idle = megabytes(server)
        for name in names:
            if name == "memory":
                time.sleep(180)
                print(
                    f"3 minutes after all have left: {megabytes(server):.0f} MB (target 300), {idle:.0f} idle"
                )
            else:
                asyncio.run(WORKS[name](server))
            sys.stdout.flush()


if __name__ == "__main__":
    main(*filter(None, [sys.argv[1:]]))

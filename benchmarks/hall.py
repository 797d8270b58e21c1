"""A lecture hall against one server on loopback. Every loop is bounded in count and in time."""

import asyncio
import sys
import time
from contextlib import AsyncExitStack, contextmanager
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.timing import heading
from benchmarks.visitors import Line, arrive, timed
from tests.browser.dashboard import Dashboard
from tests.chromium import launch
from tests.server import serve
from threecoin.text import Words

HALL = 300
HUGE = "truth=0.4,0.3,0.8&size=5000000&tosses=10&seed={}"


@contextmanager
def warm_server():
    with serve() as server:
        asyncio.run(_played(server, "truth=0.5,0.2,0.7&size=40&tosses=9"))
        asyncio.run(_finished(server, "truth=0.5,0.2,0.7&size=40&tosses=9&view=fit"))
        yield server
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


def megabytes(server):
    return psutil.Process(server.pid).memory_info().rss / 1e6


async def _finished(server, query):
    async with arrive(server, query) as visitor:
        await visitor.until_done()


async def _played(server, query, after=0.0, stay=0.0):
    """Seconds until the player has its frames. Play itself then asks nothing of the server."""
    await asyncio.sleep(after)
    began = time.perf_counter()
    async with arrive(server, query) as visitor:
        reel = await visitor.reel()
        seconds = time.perf_counter() - began
        assert len(reel["frames"]) == reel["last"] + 1
        await visitor.ask("more")
        await asyncio.sleep(stay)
    return seconds


async def together(works):
    return np.array(await asyncio.gather(*works))


def heavy_link():
    times = []
    for visitors in (1, 30):
        with warm_server() as server:
            opening = (timed(_finished(server, "example=saxony&view=fit")) for _ in range(visitors))
            times.append(asyncio.run(together(opening)).max())
    print(f"30 open one heavy link: {times[1]:.1f} s, {times[1] / times[0]:.1f}× the time alone (target 2×)")


def playing():
    with warm_server() as server:
        times = asyncio.run(
            together(_played(server, "", 10 * n / HALL, 10 - 10 * n / HALL) for n in range(HALL))
        )
        print(f"{HALL} open the puzzle within 10 s: 95% can play after {np.quantile(times, 0.95):.2f} s")


def files():
    with warm_server() as server:
        with sync_playwright() as playwright:
            browser, loaded = (
                launch(playwright),
                "performance.getEntries().filter((e) => 'transferSize' in e)",
            )
            page = Dashboard(browser, server.url)
            paths = [urlsplit(url).path for url in page.page.evaluate(f"{loaded}.map((e) => e.name)")]
            paths = [path for path in dict.fromkeys(paths) if not path.endswith("/ask")]
            sizes = []
            for _ in range(2):
                sizes.append(
                    page.page.evaluate(f"{loaded}.reduce((sum, e) => sum + e.transferSize, 0)") / 1e3
                )
                page.open("")
        print(f"first load {sizes[0]:,.0f} kB in {len(paths)} files, second {sizes[1]:,.0f} kB (target 100)")

        async def connection(share):
            line = Line(server.port)
            for path in share:
                await line.fetch(path)
            line.close()

        async def cold(after):
            await asyncio.sleep(after)
            return await timed(together(connection(paths[n::3]) for n in range(3)))

        times = asyncio.run(together(cold(10 * n / HALL) for n in range(HALL)))
        print(f"{HALL} arrive cold in 10 s: 95% are served in {np.quantile(times, 0.95):.1f} s (target 8)")


async def _dragging(server, query, edit):
    async def drag(visitor, seed):
        times, random = [], np.random.default_rng(seed)
        await asyncio.sleep(random.random() / 4)
        for x, y in random.uniform(0.05, 0.95, (25, 2)).tolist():
            times.append(await timed(visitor.ask("glimpse", edit=edit(x, y), staged=True)))
            await asyncio.sleep(max(1 / 15 - times[-1], 0))
        return times

    async with AsyncExitStack() as stack:
        visitors = [await stack.enter_async_context(arrive(server, query)) for _ in range(60)]
        for visitor in visitors:
            await visitor.reel()
            visitor.line.close()  # before the server does, for having been idle
        return await together(drag(visitor, seed) for seed, visitor in enumerate(visitors))


def drags():
    for name, query, edit in [
        ("a slider on the puzzle", "", lambda x, _: {"place": 1, "value": round(x, 2), "slid": True}),
        (
            "the start on Two maxima",
            "example=two-maxima&view=map",
            lambda x, y: {"grip": "start", "x": x, "y": y, "i": 0},
        ),
    ]:
        with warm_server() as server:
            slow = np.quantile(asyncio.run(_dragging(server, query, edit)), 0.95) * 1e3
        print(f"60 drag {name}: 95% of updates within {slow:.0f} ms (target 250)")


async def _crowding(server, seeds):
    async def stay(stack, seed):
        visitor = await stack.enter_async_context(arrive(server, HUGE.format(seed)))
        visitor.line.close()
        assert "frames" in await visitor.reel()
        return Words()("error.no_room") in visitor.html

    async with AsyncExitStack() as stack:
        staying, peak = asyncio.ensure_future(together(stay(stack, seed) for seed in seeds)), 0.0
        while not staying.done():
            peak = max(peak, megabytes(server))
            await asyncio.sleep(0.02)
        return peak, int(staying.result().sum())


def memory():
    with warm_server() as server:
        idle = megabytes(server)
        for name, seeds in (("one simulation", [1] * 30), ("a simulation each", range(2, 32))):
            peak, refused = asyncio.run(_crowding(server, seeds))
            print(
                f"30 open {name} of 5 million observations: {peak:,.0f} MB (target 1,000), {refused} refused"
            )
        time.sleep(150)
        print(f"150 s after all have left: {megabytes(server):,.0f} MB, against {idle:,.0f} MB idle")


PARTS = {part.__name__: part for part in (heavy_link, playing, files, drags, memory)}


def main(names=PARTS):
    heading("A lecture hall")
    for name in names:
        PARTS[name]()
        sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)

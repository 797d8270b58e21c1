"""A class that uploads at once, to one server on loopback. Every loop is bounded in count and in time."""

import asyncio
import sys
import time
from contextlib import AsyncExitStack

import numpy as np

from benchmarks.hall import megabytes, together, warm_server
from benchmarks.timing import heading
from benchmarks.visitors import PATIENCE, arrive, timed
from threecoin.text import Words

QUESTIONS = 100


def questionnaire(size):
    """A file of about `size` bytes, with two kinds of respondent."""
    random, rows = np.random.default_rng(0), size // (2 * QUESTIONS)
    chances = np.where(random.random((rows, 1)) < 0.4, 0.3, 0.7)
    cells = np.full((rows, 2 * QUESTIONS), ord(","), np.uint8)
    cells[:, ::2], cells[:, -1] = ord("0") + (random.random((rows, QUESTIONS)) < chances), ord("\n")
    return ",".join(f"q{n + 1}" for n in range(QUESTIONS)).encode() + b"\n" + cells.tobytes()


async def _upload(visitor, content):
    """Whether the file was read. The visitor then asks for all that a browser would."""
    await visitor.upload("answers.csv", content)
    await visitor.until_done()
    if Words()("error.no_room") in visitor.html:
        return False
    assert visitor.data["basis"][0] == "answers", visitor.html
    for name in visitor.data["kept"]["own"]:
        await visitor.ask("own", name=name)
    await visitor.ask("more", seen=(await visitor.reel())["seen"])
    return True


async def _wave(stack, server, visitors, content, meanwhile):
    """How many files were read, and what `meanwhile` gave each time that it was awaited."""
    arrived = [await stack.enter_async_context(arrive(server, "")) for _ in range(visitors)]
    uploads, found = asyncio.ensure_future(together(_upload(one, content) for one in arrived)), []
    deadline = time.monotonic() + 2 * PATIENCE
    while not uploads.done() and time.monotonic() < deadline:
        found.append(await meanwhile())
    return int(uploads.result().sum()), np.array(found)


def large_files(visitors=10, size=48_000_000):
    async def two_waves(server, content):
        async def memory():
            await asyncio.sleep(0.02)
            return megabytes(server)

        async with AsyncExitStack() as stack:
            for wave in ("at once", "while the first stay"):
                read, sizes = await _wave(stack, server, visitors, content, memory)
                print(
                    f"{visitors} upload {size / 1e6:g} MB {wave}: at most {sizes.max():,.0f} MB "
                    f"(target 2,000), then {sizes[-1]:,.0f} MB; {read} read, {visitors - read} refused"
                )

    with warm_server() as server:
        asyncio.run(two_waves(server, questionnaire(size)))


def bystander(visitors=40, size=4_800_000):
    async def clicking(server, content):
        async with AsyncExitStack() as stack:
            other = await stack.enter_async_context(arrive(server, ""))

            async def click():
                """Another example, until its frames have come."""
                await other.say("example", "book" if other.count % 2 else "two-maxima")
                await other.reel()

            async def now_and_then():
                await asyncio.sleep(0.25)
                return await timed(click())

            alone = np.median([await now_and_then() for _ in range(6)])
            began = time.perf_counter()
            read, times = await _wave(stack, server, visitors, content, now_and_then)
            print(
                f"{visitors} upload {size / 1e6:g} MB: a bystander's click takes {np.median(times):.2f} s, "
                f"at worst {times.max():.2f} s (target 0.5), against {alone:.2f} s alone; "
                f"{read} files read in {time.perf_counter() - began:.0f} s"
            )

    with warm_server() as server:
        asyncio.run(clicking(server, questionnaire(size)))


PARTS = {part.__name__: part for part in (large_files, bystander)}


def main(names=PARTS):
    heading("A class uploads")
    for name in names:
        PARTS[name]()
        sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)

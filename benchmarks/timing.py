"""Timing and reporting shared by the benchmarks."""

import time
from collections.abc import Callable


def seconds(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The quickest of a few goes, which is the one least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def heading(title: str) -> None:
    print(f"\n## {title}", flush=True)


def report(name: str, ours: float, theirs: float | None = None, target: float | None = None) -> None:
    line = f"{name:<62} {ours * 1e3:>9,.1f} ms"
    if theirs is not None:
        line += f"  against {theirs * 1e3:>10,.1f} ms  {theirs / ours:>7,.2f}× as fast"
        if target is not None:
            line += f"  (target {target:.3g}×{'' if theirs / ours >= target else ', MISSED'})"
    print(line, flush=True)

"""Timing and reporting shared by the benchmarks."""

import time
from collections.abc import Callable

_MOST_GOES, _ENOUGH_SECONDS = 9, 1.0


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


def side_by_side(
    ours: Callable[[], object], theirs: Callable[[], object], clock: Callable[[], float] = time.process_time
) -> tuple[float, float]:
    """The quickest go of each. They take turns, so they have as many goes and meet the same disturbances."""
    goes: list[tuple[float, float]] = []
    while len(goes) < _MOST_GOES and sum(map(sum, goes)) < _ENOUGH_SECONDS:
        goes.append((seconds(ours, 1, clock), seconds(theirs, 1, clock)))
    return min(go[0] for go in goes), min(go[1] for go in goes)


def heading(title: str) -> None:
    print(f"\n## {title}", flush=True)


def report(name: str, ours: float, theirs: float | None = None, target: float | None = None) -> None:
    line = f"{name:<62} {ours * 1e3:>9,.1f} ms"
    if theirs is not None:
        line += f"  against {theirs * 1e3:>10,.1f} ms  {theirs / ours:>7,.2f}× as fast"
        if target is not None:
            line += f"  (target {target:.3g}×{'' if theirs / ours >= target else ', MISSED'})"
    print(line, flush=True)

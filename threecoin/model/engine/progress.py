"""How long work reports on itself, and can be interrupted."""

from collections.abc import Callable

# Told the share of the work done. It may raise, to interrupt.
Progress = Callable[[float], None]


def unwatched(_: float) -> None:
    """The Progress of work that nobody is waiting on."""


def part_of(progress: Progress, begin: float, end: float) -> Progress:
    return lambda share: progress(begin + share * (end - begin))

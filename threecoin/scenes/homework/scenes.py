"""A student's problems as scenes, in which to watch EM go on from where the exercise stops."""

from collections.abc import Iterable

from threecoin.scenes.homework.problems import Problems


def _listed(numbers: Iterable[float]) -> str:
    return ",".join(map(str, numbers))


def scene_fields(problems: Problems, name: str) -> dict[str, str]:
    coins, (first, second), gaussians = problems
    if name == "gaussians":
        text = " ".join(map(str, gaussians.values))
        return {"model": "gaussians", "text": text, "start": _listed(gaussians.start)}
    if name == "tie":
        heads, tails = first.frequencies
        starts = {"start": _listed(first.start), "pins": _listed(second.start)}
        return {"text": _listed([1] * heads + [0] * tails), "view": "map", **starts}
    text = " ".join(f"{h}/{m}" for h, m in zip(coins.heads, coins.tosses, strict=True))
    return {"text": text, "start": _listed(coins.start)}

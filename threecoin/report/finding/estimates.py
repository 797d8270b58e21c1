"""A finding's numbers in the reader's terms. They follow from the roles of a family's parameters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import floor, log10

import numpy as np

from threecoin.model.families.parameters import WEIGHT, Entry, Role
from threecoin.model.inference.result import Finding
from threecoin.model.observations import YES, YES_NO, Counts, Floats, Responses
from threecoin.report.style import number, percent
from threecoin.text import Words

_RARE = 1e-3
_MOST_PLACES = 9
_HALVES_UP = 1 + 1e-12


@dataclass(frozen=True)
class Estimate:
    """One number of every group."""

    kind: str  # the sentences under `finding.heading` and `finding.clause` that tell it
    name: str  # what it is a number of, in the user's words
    slot: int
    write: Callable[[float], str]
    power: float = 1.0  # 0.5 turns a variance into a standard deviation

    def of(self, theta: Floats, group: int) -> str:
        return self.write(float(theta[self.slot, group]) ** self.power)


def estimates(found: Finding, say: Words, names: Sequence[str]) -> list[Estimate]:
    """`names` are the user's for the columns of the data, if there are any."""
    entries = found.model.family.forms[0].entries(1, found.data.width)
    each = [
        estimate for entry in entries for estimate in _TOLD[entry.parameter.role](found, say, names, entry)
    ]
    order = {name: place for place, name in enumerate(dict.fromkeys(estimate.name for estimate in each))}
    return sorted(each, key=lambda estimate: order[estimate.name])


def rate_writer(say: Words, rates: Floats, error: float = 1.0) -> Callable[[float], str]:
    """Percent, or so many per 100,000 where they are rare: one way for all `rates`, and fine enough to
    tell them apart and to show their `error`."""
    seen = rates[rates > 1e-13]
    per = 100
    if len(seen) and seen.min() < _RARE and seen.max() < 10 * _RARE:
        per = 10 ** max(5, -floor(log10(seen.min())))
    gaps = np.diff(np.sort(rates))
    finest = min(float(gaps[gaps > 1e-13].min(initial=1)), float(1 - rates[rates < 1 - 1e-13].max(initial=0)))
    places = max(1, -floor(log10(min(finest, error) * per)))

    def write(rate: float) -> str:
        if per == 100 and 1e-13 < rate < _RARE:
            return rate_writer(say, np.array([rate]))(rate)
        own = places if not 1e-13 < rate * per < 1 else max(places, 1 - floor(log10(rate * per)))
        if 1e-13 < 1 - rate < _RARE:
            own = max(own, -floor(log10((1 - rate) * per)))
        text = f"{rate * per * _HALVES_UP:,.{min(own, _MOST_PLACES)}f}"
        return f"{text}%" if per == 100 else say("finding.per", rate=text, per=per)

    return write


def _error(found: Finding, slot: int, power: float = 1.0) -> float:
    """The least that a slot is uncertain by. On long data it calls for more digits than are usual."""
    low, high = np.array(found.model.least_interval(1))[:, slot] ** power
    return max(float((high - low).min()) / 2, 1e-300)


def _to_a_hundredth_of(scale: float, error: float) -> Callable[[float], str]:
    return partial(
        number, scale=scale, places=max(0, 2 - floor(log10(scale * 1.05)), -floor(log10(2 * error)))
    )


def _in_percent(error: float, least: int = 0) -> Callable[[float], str]:
    return partial(percent, places=min(max(least, -floor(log10(400 * error))), _MOST_PLACES))


def _name(found: Finding, say: Words, names: Sequence[str], entry: Entry, plain: str) -> str:
    column = entry.columns[0] if entry.columns else 0
    return names[column] if names else say(f"finding.unnamed.{plain}", n=column + 1)


def _weights(found: Finding, say: Words, names: Sequence[str], entry: Entry) -> Iterator[Estimate]:
    if found.components > 1:
        small = int(found.model.theta[WEIGHT].min() < 0.05)
        yield Estimate("share", "", WEIGHT, _in_percent(_error(found, WEIGHT), small))


def _chances(found: Finding, say: Words, names: Sequence[str], entry: Entry) -> Iterator[Estimate]:
    if entry.columns:
        assert isinstance(found.data, Responses)
        kind, name = "yes", _name(found, say, names, entry, "question")
        if (answers := found.data.answers[entry.columns[0]]) != YES_NO:
            answer = answers[YES if entry.answer is None else entry.answer]
            kind, name = "answer", say("finding.answer_to", question=name, answer=answer)
        error = max(_error(found, entry.slot), 0.5 / found.data.size**0.5)
        yield Estimate(kind, name, entry.slot, _in_percent(error))
        return
    outcome, total = (*names, "", "")[:2]
    name = outcome or say("term.heads")
    name = say("finding.out_of", outcome=name, total=total) if total else name
    yield Estimate(
        "rate",
        name,
        entry.slot,
        rate_writer(say, found.model.theta[entry.slot], 2 * _error(found, entry.slot)),
    )


def _rates(found: Finding, say: Words, names: Sequence[str], entry: Entry) -> Iterator[Estimate]:
    assert isinstance(found.data, Counts)
    means = found.model.theta[entry.slot] * found.data.mean_exposure
    least = float(means[means > 1e-9].min(initial=1))
    write = _to_a_hundredth_of(min(least, least**0.5) / found.data.mean_exposure, _error(found, entry.slot))
    if found.data.exposure is None:
        yield Estimate("mean", _name(found, say, names, entry, "count"), entry.slot, write)
        return
    events, exposure = (*names, "", "")[:2]
    name = say(
        "finding.per_unit",
        events=events or say("finding.unnamed.events"),
        exposure=exposure or say("finding.unnamed.exposure"),
    )
    rates = found.model.theta[entry.slot]
    if 0 < rates.max() < _RARE:  # so many per 100,000
        yield Estimate("rate", name, entry.slot, rate_writer(say, rates, 2 * _error(found, entry.slot)))
    else:
        yield Estimate("exposed", name, entry.slot, write)


def _measured(found: Finding, say: Words, names: Sequence[str], entry: Entry) -> Iterator[Estimate]:
    """A mean or a standard deviation, to a hundredth of the narrowest group's."""
    if len(set(entry.columns)) > 1:  # a tilt is seen in the picture, and means little as a number
        return
    mean = entry.parameter.role is Role.MEAN
    power = 1 if mean else 0.5
    unit = found.model.family.units(found.model.theta[..., None])[entry.slot].min()
    name = _name(found, say, names, entry, "column" if entry.columns else "value")
    write = _to_a_hundredth_of(float(unit**power), _error(found, entry.slot, power))
    yield Estimate("mean" if mean else "sd", name, entry.slot, write, power)


_TOLD = {
    Role.WEIGHT: _weights,
    Role.CHANCE: _chances,
    Role.RATE: _rates,
    Role.MEAN: _measured,
    Role.VARIANCE: _measured,
}

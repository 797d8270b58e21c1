"""What a theta says about the data, as a clause in round numbers."""

from collections.abc import Callable, Sequence
from math import floor, log10
from typing import NamedTuple

import numpy as np

from threecoin.model.families.ellipsoids import correlation
from threecoin.model.families.parameters import WEIGHT, Role
from threecoin.model.families.two_coins import TWO_COINS
from threecoin.model.observations import YES, Counts, Floats, Responses
from threecoin.model.observations.responses import YES_NO
from threecoin.model.starts.redundant import unused
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import number
from threecoin.text import Words

_MOST_LISTED = 4  # more components are told by their range
_ABOUT_HALF = 0.025


class _Estimates(NamedTuple):
    story: Story
    theta: Floats
    used: list[int]  # the values of a component that has no observations mean nothing

    def in_slot(self, slot: int) -> list[Quantity]:
        return [quantity for quantity in self.story.in_slot(slot) if quantity.component in self.used]

    def listed(self, values: Sequence[float] | Floats, write: Callable[[float], str]) -> str:
        if len(values) > _MOST_LISTED:
            low, high = write(min(values)), write(max(values))
            return low if low == high else self.story.say("found.range", low=low, high=high)
        return enumerated(self.story.say, [write(value) for value in values])

    def percentages(self, slot: int) -> str:
        """Whole ones, unless the chances are rare."""
        places = 0 if slot == WEIGHT else max(round(-log10(10 * self.scale(slot))), 0)
        return self.listed(self.theta[slot, self.used], lambda share: f"{share:.{places}%}")

    def scale(self, slot: int) -> float:
        scales = [self.story.scale(quantity, self.theta) for quantity in self.in_slot(slot)]
        return max(min(scales), max(scales) / 100) or 1.0

    def writer(self, slot: int) -> Callable[[float], str]:
        """To two digits of the size of difference that matters in a slot."""
        scale = self.scale(slot)
        return lambda value: number(value, scale, max(1 - floor(log10(scale)), 0))

    def clause(self, key: str, **values: str) -> str:
        say, alone = self.story.say, len(self.used) == 1
        name = say("found.only") if self.story.family.components == 1 else self.story.name(self.used[0])
        if alone:
            return say(f"found.{key}_one", name=name[0].lower() + name[1:], **values)
        return self.with_weights(say(f"found.{key}", **values), "picked" if key == "coins" else "weights")

    def with_weights(self, clause: str, key: str) -> str:
        """Fixed weights are no finding, and need not be the shares that the components get."""
        if self.story.family.held[WEIGHT].any():
            return clause
        return self.story.say(f"found.{key}", clause=clause, shares=self.percentages(WEIGHT))


def enumerated(say: Words, items: list[str]) -> str:
    """Such as "a, b and c"."""
    return say("found.and", others=items[:-1], last=items[-1]) if len(items) > 1 else "".join(items)


def in_words(story: Story, theta: Floats) -> str:
    """It begins in lower case and has no full stop, so that it can follow "So far:"."""
    used = np.flatnonzero(~unused(story.family, theta[..., None])[:, 0]).tolist()
    parameter = story.family.forms[0].parameters[1]
    return _CLAUSES[parameter.role, parameter.rank > 0](_Estimates(story, theta, used))


def so_far(story: Story, theta: Floats) -> str:
    return story.say("found.so_far", estimates=in_words(story, theta))


def _coins(estimates: _Estimates) -> str:
    story, theta, used = estimates
    if story.family.form is not TWO_COINS or len(used) == 1:
        return estimates.clause("coins", chances=estimates.percentages(1))
    first, second = (estimates._replace(used=[k]) for k in used)
    clause = story.say("found.two", p=first.percentages(1), q=second.percentages(1))
    return first.with_weights(clause, "even" if abs(theta[WEIGHT, 0] - 0.5) < _ABOUT_HALF else "uneven")


def _answers(estimates: _Estimates) -> str:
    """There are too many chances to list, so it tells of the one in which the components differ most."""
    chances = estimates.theta[1:, estimates.used]
    slot = 1 + int((np.ptp(chances, axis=1) if len(estimates.used) > 1 else chances).round(6).argmax())
    story = estimates.story
    entry, data = next(entry for entry in story.family.entries if entry.slot == slot), story.family.data
    assert isinstance(data, Responses)
    question, answers = story.column_names[entry.columns[0]], data.answers[entry.columns[0]]
    word = answers[YES if entry.answer is None else entry.answer]
    answer = story.say("found.yes") if answers == YES_NO else story.say("found.answer", word=word)
    return estimates.clause("answers", question=question, answer=answer, chances=estimates.percentages(slot))


def _counts(estimates: _Estimates) -> str:
    rates = estimates.listed(estimates.theta[1, estimates.used], estimates.writer(1))
    data = estimates.story.family.data
    assert isinstance(data, Counts)
    return estimates.clause("counts" if data.exposure is None else "rates", rates=rates)


def _values(estimates: _Estimates) -> str:
    (_, means, variances), write = estimates.theta[:, estimates.used], estimates.writer(1)
    return estimates.clause(
        "values", means=estimates.listed(means, write), widths=estimates.listed(np.sqrt(variances), write)
    )


def _points(estimates: _Estimates) -> str:
    story, theta, used = estimates
    written = (map(estimates.writer(1 + d), theta[1 + d, used].tolist()) for d in story.axes)
    centres = [f"({across}, {up})" for across, up in zip(*written, strict=True)]
    if len(used) > _MOST_LISTED:
        ranges = (estimates.listed(theta[1 + d, used], estimates.writer(1 + d)) for d in story.axes)
        centres = ["({}, {})".format(*ranges)]
    across, up = (story.column_names[d] for d in story.axes)
    if story.family.components == 1:
        rho = number(correlation(theta, *story.axes)[0], places=2)
        return story.say("blanks.found", across=across, up=up, centre=centres[0], correlation=rho)
    return estimates.clause("points", across=across, up=up, centres=enumerated(story.say, centres))


# By what a component's first parameter measures, and whether it has one for each column.
_CLAUSES = {
    (Role.CHANCE, False): _coins,
    (Role.CHANCE, True): _answers,
    (Role.RATE, False): _counts,
    (Role.MEAN, False): _values,
    (Role.MEAN, True): _points,
}

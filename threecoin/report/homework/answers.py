"""One student's answers, marked: right, right given the earlier ones, or wrong by some slip."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from threecoin.data.typed_number import read_number
from threecoin.report.working.marking import agrees, miss
from threecoin.scenes.homework.by_hand import Step
from threecoin.scenes.homework.exercises import QUESTIONS
from threecoin.scenes.homework.problems import Problems

_CARRIED = ("no_weight", "swapped", "by_n")  # slips that still show where their own step was left blank


class Outcome(StrEnum):
    RIGHT = "right"
    FOLLOWS = "follows"  # from the student's own earlier numbers
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"


class Answer(NamedTuple):
    typed: str
    outcome: Outcome
    right: float
    slip: str = ""  # a key under `slip`, where one explains a wrong number
    miss: str = ""  # for any wrong number, a key under `attempt`

    @property
    def earns(self) -> bool:
        return self.outcome in (Outcome.RIGHT, Outcome.FOLLOWS)


def mark_answers(problems: Problems, typed: Mapping[str, str]) -> dict[str, Answer]:
    """`typed` holds a text for each question that is to be marked, by its label."""
    right = {label: step.value for label, step in problems.steps().items()}
    own = {
        label: read.value for label, text in typed.items() if (read := read_number(text, near=right[label]))
    }
    steps = problems.steps(own)
    outcomes = {label: _outcome(label, text, own, right, steps) for label, text in typed.items()}
    wrong = {label: own[label] for label, outcome in outcomes.items() if outcome == Outcome.WRONG}
    slips = _likeliest_slips(problems, own, wrong)
    return {
        label: Answer(
            text,
            outcomes[label],
            right[label],
            slips.get(label, ""),
            miss(own[label], right[label], QUESTIONS[label].scale) if label in wrong else "",
        )
        for label, text in typed.items()
    }


def _outcome(
    label: str, text: str, own: Mapping[str, float], right: Mapping[str, float], steps: Mapping[str, Step]
) -> Outcome:
    if label not in own:
        return Outcome.UNREADABLE if text.strip() else Outcome.BLANK
    if agrees(own[label], right[label], QUESTIONS[label].scale):
        return Outcome.RIGHT
    return (
        Outcome.FOLLOWS if agrees(own[label], steps[label].value, QUESTIONS[label].scale) else Outcome.WRONG
    )


def _likeliest_slips(
    problems: Problems, own: Mapping[str, float], wrong: Mapping[str, float]
) -> dict[str, str]:
    """Where several slips give a number, the one that explains most of that exercise's wrong numbers."""
    if not wrong:
        return {}
    workings = problems.steps(own), problems.steps()
    carried = {slip: problems.steps(own, slip) for slip in _CARRIED}
    fitting = {}
    for label, value in wrong.items():
        ways = [
            (slip, way) for steps in workings for slip, each in steps[label].slips.items() for way in each
        ]
        ways += [(slip, steps[label].value) for slip, steps in carried.items()]
        fitting[label] = dict.fromkeys(
            slip for slip, way in ways if agrees(value, way, QUESTIONS[label].scale)
        )
    times = Counter((label[0], slip) for label, slips in fitting.items() for slip in slips)
    return {
        label: max(slips, key=lambda slip: times[label[0], slip]) for label, slips in fitting.items() if slips
    }

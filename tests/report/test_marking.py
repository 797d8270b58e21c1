"""The one rule for what counts as right."""

import random

import pytest

from threecoin.report.working.marking import mark, rule, tolerance
from threecoin.text import Words


@pytest.mark.parametrize(
    ("outcome", "answers"),
    {
        "right": ["0.3636", "4/11", "0.24 / 0.66", "36.4%", "0,364", "０．３６４", "0。3637", "3.636e-1"],
        "coarse": [".36", "36/100", "0.37", "0.3650"],
        "other": ["0.6364", "7/11"],
        "high": ["0.4", "1", "2/5"],
        "low": ["0", "0.24", "-0.3636"],
        "unreadable": ["nan", "1/0", "0.3.6", "1e999", "half"],
    }.items(),
)
def test_an_answer_is_marked(outcome, answers):
    assert [mark(typed, 4 / 11, 1, [7 / 11]) for typed in answers] == [outcome] * len(answers)


def test_exercise_9_1():
    assert [mark(typed, 0.461863, 1) for typed in ("0.46", "46/100", "0.462")] == [
        "coarse",
        "coarse",
        "right",
    ]
    assert [mark(typed, 0.411516, 1) for typed in ("0.41", "0.411")] == ["coarse", "right"]


def test_thousands_are_read():
    assert mark("1,521.08", 1521.08, 1521.08) == mark("1,521", 1521.08, 1521.08) == "right"
    assert mark("1,521", 1.5211, 1) == "right"


@pytest.mark.parametrize(
    ("scale", "stated"), [(1, "0.001"), (0.1, "0.001"), (0.005, "0.00001"), (10, "0.01"), (1521, "10")]
)
def test_the_rule_that_is_stated_is_the_one_applied(scale, stated):
    assert f"within {stated} of" in rule(Words(), scale)
    assert mark(str(0.5 + float(stated)), 0.5, scale) == "right"
    assert mark(str(0.5 + 1.01 * float(stated)), 0.5, scale) == "coarse"


def test_a_closer_answer_is_never_worse():
    draw = random.Random(0)
    for _ in range(200):
        scale = 10 ** draw.uniform(-9, 9)
        right = draw.uniform(-5, 5) * scale
        texts = [f"{right + draw.uniform(-2, 2) * tolerance(scale):.{digits}e}" for digits in range(8)]
        texts.sort(key=lambda text: abs(float(text) - right))
        outcomes = [mark(text, right, scale) == "right" for text in texts]
        assert outcomes == sorted(outcomes, reverse=True)

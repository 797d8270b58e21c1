"""Ratings and exposures, typed and in files."""

import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import threecoin as tc
from threecoin.data.files import Question
from threecoin.data.typed_answers import as_typed

INPUTS, DATA = Path(__file__).parent / "inputs", Path(__file__).parents[1] / "model" / "data"
YES_NO, FIVE = ("0", "1"), tuple("12345")
SCALES = [
    "Strongly disagree|Disagree|Neutral|Agree|Strongly agree",
    "Strongly Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Strongly Agree|Don't know",
    "Very dissatisfied|Dissatisfied|Satisfied|Very satisfied",
    "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
    "Not at all|Slightly|Moderately|Very|Extremely",
    "Very unclear|Unclear|Clear|Very clear",
    "Never|Rarely|Sometimes|Often|Always",
    "Very poor|Poor|Fair|Good|Very good|Excellent",
    "No|Maybe|Yes",
    "非常不同意|不同意|一般|同意|非常同意",
    "很不满意|不太满意|一般|比较满意|非常满意|不清楚",
    "完全不符合|比较不符合|不确定|比较符合|完全符合",
    "从不|很少|偶尔|有时|经常|总是",
    "差|中|良|优",
    "很差|较差|一般|较好|很好",
    "1 - low|2|3|4|5 - high",
    "A. 没用过|B. 每月|C. 每天",
    "Under 18|18-29|30-49|50+",
    "-2|-1|0|1|2",
    "1|2|3|4|5|6|7|8|9|10",
]


def table(header, rows):
    return "\n".join(",".join(map(str, row)) for row in [header, *rows])


def read(text, **choices):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return tc.read_responses(text.encode(), **choices), " ".join(str(w.message) for w in caught)


@pytest.mark.parametrize("scale", SCALES)
def test_ordered_answers_stand_in_their_order_under_their_own_words(scale):
    words = scale.split("|")
    codes = np.random.default_rng(0).integers(len(words), size=(80, 3))
    text = table(["Food", "Room", "Staff"], np.array(words)[codes])
    for data in (read(text)[0], tc.parse_responses(text)):
        assert data.answers == (tuple(words),) * 3
        assert (data.names, data.y.tolist()) == (("Food", "Room", "Staff"), codes.tolist())


def test_the_survey_is_read_whole_and_says_what_it_left():
    with pytest.warns(UserWarning, match="not read as questions.*“Made from”"):
        data = tc.read_responses(DATA / "survey.csv")
    assert data.answers == (FIVE,) * 4 + (YES_NO,) * 3
    assert data.y[0].tolist() == [3, 3, 3, 3, 0, 0, 0]
    assert tc.fit(data, components=3).log_likelihood[-1] == approx(-3375.639, abs=1e-3)


def test_words_of_the_files_own_are_answers():
    data = tc.read_responses(DATA / "gss82.csv")
    assert (data.names[0], data.sizes) == ("PURPOSE", (3, 2, 2, 3))
    assert tc.fit(data).log_likelihood[-1] == approx(-2783.2680, abs=1e-3)


def test_row_numbers_are_no_question():
    data = tc.read_responses(INPUTS / "row-numbers.csv")
    assert (data.y.shape, data.answers) == ((12, 3), (("disagree", "neutral", "agree"),) * 3)


RATINGS = np.random.default_rng(1).integers(1, 6, (40, 3))


@pytest.mark.parametrize(
    ("name", "cells", "told"),
    [
        ("Overall", RATINGS.sum(axis=1), ""),
        ("Overall", RATINGS.mean(axis=1).round(2), ""),
        ("Age", 20 + np.arange(40) % 30, ""),
        ("Time", RATINGS[::-1, 0], "not read as questions"),
        ("Recommend", np.arange(40) % 11, "at most ten different answers: “Recommend”"),
        ("Region", np.array(["North", "South"] * 20), "not read as questions"),
    ],
)
def test_a_column_that_is_no_question(name, cells, told):
    data, notes = read(
        table(["a", "b", "c", name], [[*row, cell] for row, cell in zip(RATINGS, cells, strict=True)])
    )
    assert (data.names, data.y.tolist()) == (("a", "b", "c"), (RATINGS - 1).tolist())
    assert told in notes if told else not notes


@pytest.mark.parametrize(
    ("words", "slip"),
    [
        ("12345", "55"),
        ("12345", "3.5"),
        ("12345", "four"),
        (["agree", "neutral", "disagree"], "agre"),
        (["strongly agree", "neutral", "disagree"], "strongly agre"),
        (["非常同意", "一般", "不同意"], "不同义"),
        ("01", "2"),
    ],
)
def test_a_slip_is_no_further_answer(words, slip):
    rows = np.array(list(words), object)[RATINGS % len(words)]
    rows[7, 1] = slip
    with pytest.raises(tc.InputError, match=f"Row 9, column “b”: “{slip}”"):
        read(table("abc", rows))
    with pytest.raises(tc.InputError, match=f"“{slip}” at line 9"):
        tc.parse_responses(table("abc", rows))


def test_the_caller_may_put_the_answers_in_order():
    data, _ = read(
        "way,late\nbus,yes\nwalk,no\nBus,no\n",
        columns=["way", "late"],
        answers={"way": ["walk", "bike", "bus"]},
    )
    assert (data.answers, data.y.tolist()) == ((("walk", "bike", "bus"), YES_NO), [[2, 1], [0, 0], [2, 0]])


def test_case_spaces_and_decimals_make_no_new_answer():
    data, notes = read("q1,q2\nAgree,4.0\nagree ,4.00E+00\nDISAGREE,2\nNeutral,\n" + "Agree,5\n" * 3)
    assert data.answers == (("DISAGREE", "Neutral", "Agree"), ("2", "4", "5"))
    assert np.array_equal(data.y[:4], [[2, 1], [2, 1], [0, 0], [1, np.nan]], equal_nan=True)
    assert "row 5" in notes


@pytest.mark.parametrize(
    "text", ["131\n2?0\n311", "131 2?0 311", "1 3 1\n2 ? 0\n3 1 1", "1, 3, yes\n2, , no\n3, 1, yes"]
)
def test_typed_ratings(text):
    assert np.array_equal(tc.parse_responses(text).y, [[0, 1, 1], [1, np.nan, 0], [2, 0, 1]], equal_nan=True)


def test_a_first_line_may_list_the_answers():
    data = tc.parse_responses("Way: walk|bike|bus, 口味：淡｜咸, Happy\nbus, 淡, yes\nWalk, ?, no")
    assert (data.names, data.answers) == (
        ("Way", "口味", "Happy"),
        (("walk", "bike", "bus"), ("淡", "咸"), YES_NO),
    )
    assert np.array_equal(data.y, [[2, 0, 1], [0, np.nan, 0]], equal_nan=True)


@given(
    st.lists(st.sampled_from(["0|1", "0|1|2", "1|2", *SCALES]), min_size=2, max_size=4), st.integers(0, 99)
)
def test_answers_come_back_from_their_text(questions, seed):
    answers, random = [scale.split("|") for scale in questions], np.random.default_rng(seed)
    y = random.integers(list(map(len, answers)), size=(4, len(answers))).astype(float)
    y[random.random(y.shape) < 0.2] = np.nan
    data = tc.Responses(y, answers=answers)
    again = tc.parse_responses(
        as_typed(data, data.codes().T, [f"Q{d}" for d in range(data.width)] * (not data.yes_no))
    )
    assert again.answers == data.answers
    assert np.array_equal(again.y, y, equal_nan=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10" * 51, "102 answers, and the limit is 100 questions"),
        ("1,0," * 50 + "1\n" + "0,1," * 50 + "1", "101 answers, and the limit is 100 questions"),
        (table(["a", "b"], [[n % 11, 1] for n in range(44)]), "Question “a” has 11 different answers"),
        ("a: x|x, b\nx, 1", "must list from 2 to 10 different answers"),
        ("a: 1|2|3, b\n4, 1", "“4” at line 2"),
    ],
)
def test_limits_of_typed_answers_are_named(text, message):
    with pytest.raises(tc.InputError, match=message):
        tc.parse_responses(text)


@pytest.mark.parametrize("line", ["1010101010\n", "1010101010", "1010101010 ", "✓✗✓✗✓✗✓✗✓✗\n"])
def test_too_many_typed_answers_are_refused_before_they_take_memory(line):
    text = line * 600_000
    tracemalloc.start()
    with pytest.raises(tc.InputError, match="more than 2,000,000 entries"):
        tc.parse_responses(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


def test_a_column_that_may_be_an_exposure_is_asked_about():
    with pytest.raises(Question, match="Does “days” say over how many") as asked:
        tc.read_counts(INPUTS / "exposure.csv")
    assert (asked.value.keyword, asked.value.options) == ("exposure", ["days", ""])
    data = tc.read_counts(INPUTS / "exposure.csv", exposure="days")
    assert (data.x.tolist(), data.exposure.tolist()) == ([2, 15, 1, 13, 9, 70, 11, 58], [1, 7] * 4)
    with pytest.warns(UserWarning, match="“days” was not used as an exposure"):
        assert tc.read_counts(INPUTS / "exposure.csv", column="events").exposure is None


@pytest.mark.parametrize("name", ["Length (m)", "观察天数", "person-years", "Time"])
def test_other_names_of_exposures(name):
    with pytest.raises(Question) as asked:
        tc.read_counts(f"faults,{name}\n3,1.5\n0,2\n9,7.25\n".encode())
    assert (asked.value.keyword, asked.value.options) == ("exposure", [name, ""])


def test_an_exposure_of_zero():
    with pytest.warns(UserWarning, match="exposure is 0: row 3"):
        data = tc.read_counts(b"claims,exposure,count\n3,1.5,2\n0,0,9\n1,2,4\n", count="count")
    assert (data.x.tolist(), data.exposure.tolist(), data.count.tolist()) == ([3, 1], [1.5, 2], [2, 4])
    with pytest.raises(tc.InputError, match="Row 3, column “exposure”: the exposure “0”"):
        tc.read_counts(b"claims,exposure\n3,1.5\n2,0\n")

"""A file gets the model that suits it, whichever was on show, and is asked about where none plainly does."""

import pytest

from threecoin.data.files import Book
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.pick_model import suited_attempt
from threecoin.scenes.registry import ANSWERS, COINS, COUNTS, GAUSSIANS, MODELS, POINTS
from threecoin.scenes.suitability import alternative


def column(name, values):
    return "\n".join([name, *map(str, values)])


QUIZ = "pupil,Q1,Q2,Q3\nAsh,1,0,1\nBirch,0,1,\nCedar,1,1,0"
CALLS = column("calls", [0, 3, 1, 9, 2, 12, 0, 8])
HEIGHTS = column("height", [170, 165, 181, 176, 168, 172])
FISH = "fish,length,mass\na,11.2,34\nb,20.1,95\nc,12.5,41\nd,19.4,88\ne,15.1,70"


@pytest.mark.parametrize("on_show", MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize(
    ("text", "model"),
    [
        (QUIZ, ANSWERS),
        (CALLS, COUNTS),
        (HEIGHTS, GAUSSIANS),
        (column("length", [1.5, 2.25, 7, 3]), GAUSSIANS),
        (FISH, POINTS),
        ("heads,tosses\n3,10\n8,12\n2,9\n9,11", COINS),
    ],
)
def test_a_plain_table_picks_its_model(text, model, on_show):
    attempt = suited_attempt(on_show, Book(text), {})
    assert (attempt.model, attempt.problem) == (model, None)


@pytest.mark.parametrize("text", ["toss 1,toss 2,toss 3\n1,0,1\n0,0,1", "a1,a2,a3\nH,T,H\nT,T,H"])
def test_columns_that_say_they_are_tosses_are_added_up(text):
    assert suited_attempt(COINS, Book(text), {}).reading.data.heads.tolist() == [2, 1]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n3,7\n9,12\n4,8\n1,11",  # heads and tosses, or two measurements
        "length,fish\n10.5,3\n11.5,17\n12.5,9\n13.5,12",  # values and how often
        column("correct", [0, 3, 1, 9, 2, 10]),  # out of how many?
    ],
    ids=range(3),
)
def test_an_unclear_table_is_asked_about(text):
    assert suited_attempt(COINS, Book(text), {}).problem.code.startswith("which_")


@pytest.mark.parametrize("rows", [2, 3000])
def test_too_many_questions_are_refused_as_that(rows):
    text = ",".join(f"q{n}" for n in range(101)) + ("\n" + "1,0," * 50 + "1") * rows
    attempt = suited_attempt(COINS, Book(text), {})
    assert "101 questions, and the limit is 100" in str(attempt.problem)
    assert attempt.columns.height < 1000


def test_a_mistake_in_a_table_is_not_a_reason_for_another_model():
    attempt = suited_attempt(COINS, Book("heads,tosses\n3,10\n8.5,12\n2,9\n9,11"), {})
    assert (attempt.model, attempt.problem.code) == (COINS, "cell_not_whole")


@pytest.mark.parametrize(
    ("text", "model", "size"),
    [
        (QUIZ, COINS, 3),
        (CALLS, GAUSSIANS, 8),
        (HEIGHTS, COUNTS, 6),
        ("x,count\n0,5\n1,2\n6,4", GAUSSIANS, 11),
    ],
)
def test_the_other_model_is_one_answer_away_and_keeps_every_row(text, model, size):
    first = suited_attempt(COINS, Book(text), {})
    other = alternative(first)
    second = Attempt.make(other.model, first.book, first.after(["layout", other.model.name, other.layout]))
    assert (second.model, second.reading.data.size) == (model, size)

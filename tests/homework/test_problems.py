"""Each student's numbers."""

import json
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests import textbook
from tests.homework.students import CLASS, SEED, four_digits, worked
from threecoin.report.homework.key import worked as key
from threecoin.report.working.marking import agrees
from threecoin.scenes.homework.exercises import EXERCISES, QUESTIONS
from threecoin.scenes.homework.problems import problems_of

STORED = json.loads(Path(__file__).with_name("numbers.json").read_text("utf-8"))


def test_the_numbers_are_those_of_the_first_release():
    # Printed sheets depend on these. If this fails, mend the code and leave the stored sample alone.
    for seed, student, numbers in STORED["sample"]:
        assert json.loads(json.dumps(problems_of(seed, student))) == numbers
    everyone = json.dumps([problems_of(SEED, student) for student in CLASS])
    assert sha256(everyone.encode()).hexdigest() == STORED["sha256 of the class"]


@pytest.mark.parametrize(
    "spellings",
    [
        ["123", "00123", "'00123", "１２３", " 123.0", "1 23\u200b"],
        ["Ann O'Neil", "ann  o’neil", "AnnONeil"],
        ["Jos\u00e9", "Jose\u0301"],
    ],
)
def test_an_id_gives_the_same_numbers_however_it_is_typed(spellings):
    assert len({problems_of(1, student) for student in spellings}) == 1


def test_another_seed_or_id_gives_other_numbers():
    assert (
        len({problems_of(*pair) for pair in [(1, "12"), (11, "2"), (2, "12"), (1, "1-2"), (1, "120")]}) == 5
    )


def by_the_book(problems):
    def coins(problem):
        rows = [np.repeat(column, problem.frequencies) for column in (problem.heads, problem.tosses)]
        b, c = textbook.coin_terms(problem.heads, problem.tosses, *problem.start)
        improved = textbook.coin_step(*rows, *problem.start)
        logs = [textbook.coin_log_likelihood(*rows, *at) for at in (problem.start, improved)]
        return [*b / (b + c), *improved], logs

    values, logs = coins(problems.coins)
    values += logs
    for step, logs in map(coins, problems.tie):
        values += [*step, logs[1]]
    y, start = problems.gaussians.values, np.reshape(problems.gaussians.start, (3, 2))
    terms = textbook.gaussian_terms(y, *start)
    return [*values, *terms[:, 0] / terms.sum(axis=1), *np.ravel(textbook.gaussian_step(y, *start))]


def test_the_answers_and_worked_keys_of_500_students_are_the_textbooks():
    for student in CLASS:
        problems = problems_of(SEED, student)
        expected = by_the_book(problems)
        latex = " ".join(
            formula
            for exercise in EXERCISES.values()
            for part in range(len(exercise.parts))
            for block in key(problems, exercise, part)
            for line in block.lines
            for formula in line
        )
        bold = [float(piece.partition("}")[0]) for piece in latex.split(r"\mathbf{")[1:]]
        assert bold == approx(expected, abs=5.001e-5)
        del expected[-5]  # the second weight is worked, but not asked for
        assert [step.value for step in problems.steps().values()] == approx(expected, abs=1e-12)


def test_no_two_of_500_students_share_the_answers_to_an_exercise():
    answers = [worked(student) for student in CLASS]
    for exercise in EXERCISES.values():
        assert len({tuple(round(each[q.label], 4) for q in exercise.questions) for each in answers}) == 500


def test_no_exercise_is_degenerate():
    for student in CLASS:
        answers, start = worked(student), problems_of(SEED, student).coins.start
        assert all(0.029 < answers[q.label] < 0.971 for q in QUESTIONS.values() if q.scale == 1)
        assert all(abs(answers[f"M{n}"] - old) > 0.002 for n, old in enumerate(start, 1))
        assert answers["L2"] > answers["L1"] + 0.04
        assert answers["T6"] == approx(answers["T12"])
        assert abs(answers["T3"] - answers["T9"]) > 0.04
        assert min(answers["G9"], answers["G10"]) > 0.49


def test_four_significant_digits_are_enough_as_the_sheet_says():
    for student in CLASS[:150]:
        exact, rounded = worked(student), worked(student, keep=four_digits)
        assert [q for q in QUESTIONS if not agrees(rounded[q], exact[q], QUESTIONS[q].scale)] == []

"""Yes/no answers, against poLCA's published fits and textbook EM."""

from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests.known import CARCINOMA
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.inference.diagnosis import diagnose
from threecoin.model.starts.labels import ordered
from threecoin.model.starts.seeding import usual_start
from threecoin.model.starts.single import best_single


def every_pattern(questions):
    return np.array(list(product([0, 1], repeat=questions)), dtype=float)


@pytest.mark.parametrize(("k", "published"), [(2, -317.2568), (3, -293.7050), (4, -289.2858)])
def test_the_carcinoma_ratings(k, published):
    run = tc.fit(CARCINOMA, components=k)
    assert (run.log_likelihood[-1], run.stop) == (approx(published, abs=1e-4), "converged")
    assert run.family.free_parameters == 8 * k - 1


@pytest.mark.parametrize("questions", [1, 5, 60])
def test_one_iteration_skips_blanks_as_the_textbook_does(questions):
    rng = np.random.default_rng(questions)
    y = rng.choice([0, 1, np.nan], (3000, questions), p=[0.5, 0.3, 0.2])
    y[1000:, :30] = y[0, :30]  # rows that differ only in their last questions
    start = tc.LatentClasses([0.2, 0.5, 0.3], rng.uniform(0.2, 0.8, (3, questions)))
    joint = start.weights * np.nanprod(np.abs(1 - y[:, None] - start.chances), axis=2)
    gamma = joint / joint.sum(axis=1, keepdims=True)
    run = tc.fit(tc.Responses(y), start, max_iter=1)
    assert run.log_likelihood[0] == approx(np.log(joint.sum(axis=1)).sum())
    assert run.responsibilities(0) == approx(gamma)
    assert run.final.weights == approx(gamma.mean(axis=0))
    assert run.final.chances == approx(gamma.T @ (y == 1) / (gamma.T @ ~np.isnan(y)))
    assert best_single(run.family)[0] == approx(np.nansum(np.log(np.abs(1 - y - np.nanmean(y, axis=0)))))


def test_the_usual_start_parts_two_opposite_kinds_of_pupil():
    truth = np.repeat([[0.1] * 3 + [0.9] * 3, [0.9] * 3 + [0.1] * 3], 20, axis=0)
    family = LatentClassFamily(tc.Responses(np.random.default_rng(0).random(truth.shape) < truth))
    run = tc.fit(family.data, family.form.unpack(usual_start(family)))
    assert run.final.chances.round().tolist() == [[0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0]]
    assert diagnose(run).bic_gain > 50


def test_a_class_keeps_its_chance_for_a_question_that_none_of_it_answered():
    data = tc.Responses([[1, 1, np.nan], [1, 1, np.nan], [0, 0, 1], [0, 0, 0]])
    run = tc.fit(data, tc.LatentClasses([0.5, 0.5], [[1, 1, 0.3], [0, 0, 0.3]]))
    assert run.final.chances.tolist() == [[1, 1, 0.3], [0, 0, 0.5]]


# Goodman (1974) found that three classes on four questions are not identified, though the count allows it.
@pytest.mark.parametrize(
    ("questions", "most"), [(1, 1), (2, 1), (3, 2), (4, 2), (5, 5), (6, 9), (7, 10), (8, 10)]
)
def test_how_many_classes_the_questions_can_fix(questions, most):
    data = tc.Responses(every_pattern(questions))
    assert [k for k in range(1, 11) if not LatentClassFamily(data, k).underdetermined] == [
        *range(1, most + 1)
    ]


def test_blanks_and_holds_change_what_is_determined():
    pairs = np.full((15, 6), np.nan)
    for row, pair in zip(pairs, combinations(range(6), 2), strict=True):
        row[list(pair)] = 1
    assert LatentClassFamily(tc.Responses(pairs)).underdetermined
    assert not LatentClassFamily(tc.Responses([*pairs, [1, 0, 1, np.nan, np.nan, np.nan]])).underdetermined
    assert LatentClassFamily(tc.Responses([[1, 0, 1, np.nan], [np.nan] * 3 + [1]])).underdetermined
    assert not LatentClassFamily(tc.Responses(every_pattern(2)), 3, hold="chances").underdetermined
    assert diagnose(tc.fit(tc.Responses(every_pattern(2), [30, 10, 10, 30]))).ridge


def test_classes_that_tie_on_the_first_question_are_ordered_by_the_next():
    one, other = (
        np.array([[0.5, 0.5], [1e-9, 1e-30], [0.2, 0.8]]),
        np.array([[0.5, 0.5], [1e-30, 1e-9], [0.2, 0.8]]),
    )
    theta = ordered(LatentClassFamily(tc.Responses(every_pattern(2))), np.stack([one, other[:, ::-1]], -1))
    assert theta[2].T.tolist() == [[0.2, 0.8]] * 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: tc.Responses([[1, 0], [1, 12]], names=["a", "b"], rows=[4, 7]),
            "Row 7, column “b” holds 12",
        ),
        (lambda: tc.Responses([[1, 0], [1]]), "must be a table"),
        (lambda: tc.Responses([1, 0]), "must be a table"),
        (lambda: tc.Responses([]), "no observations"),
        (lambda: tc.Responses(np.ones((2, 101))), "1 to 100 columns, not 101"),
        (lambda: tc.Responses([[1, 0]], names=["a"]), "one name for each column: 2, not 1"),
        (lambda: tc.fit(tc.Responses([[1, None], [0, None]])), "Nobody answered question “2”"),
        (lambda: tc.fit(CARCINOMA, tc.LatentClasses([0.5, 0.5], np.full((2, 6), 0.5))), "the data have 7"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()

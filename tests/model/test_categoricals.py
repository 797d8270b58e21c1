"""Questions with several answers, against textbook EM and values computed apart from the engine."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special

import threecoin as tc
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.inference.checks import ability
from threecoin.model.inference.checks.responses import ResponsesCheck
from threecoin.model.starts.maps import plane
from threecoin.model.starts.seeding import START_METHODS, start_by, tidied


def coded(name, columns):
    table = pd.read_csv(Path(__file__).parent / "data" / name).iloc[:, columns]
    codes = np.array([pd.factorize(table[column], sort=True)[0] for column in table]).T
    return tc.Responses(np.where(codes < 0, np.nan, codes))


SURVEY, GSS = coded("survey.csv", slice(1, 8)), coded("gss82.csv", slice(1, 5))


def drawn(seed, sizes=(5, 2, 3, 10, 2), rows=300, k=3):
    """Answers with blanks, and a start for them."""
    random = np.random.default_rng(seed)
    y = random.integers(sizes, size=(rows, len(sizes))).astype(float)
    y[random.random(y.shape) < 0.15] = np.nan
    chances = random.random((k, len(sizes), max(sizes))) * (np.arange(max(sizes)) < np.c_[[*sizes]])
    return y, tc.Categoricals(random.dirichlet([3] * k), chances / chances.sum(axis=2, keepdims=True))


def textbook_step(y, start):
    given = y[..., None] == np.arange(start.chances.shape[2])
    joint = start.weights * np.where(given[:, None], start.chances, 1).prod(axis=(2, 3))
    gamma = joint / joint.sum(axis=1, keepdims=True)
    counts = np.einsum("jk,jda->kda", gamma, given)
    return np.log(joint.sum(axis=1)).sum(), gamma, counts / counts.sum(axis=2, keepdims=True)


@pytest.mark.parametrize("sizes", [(5, 2, 3, 10, 2), (2, 2, 2), (4,), (10,) * 30, (2, 3) * 20])
def test_one_iteration_is_the_textbooks(sizes):
    y, start = drawn(len(sizes), sizes)
    log_likelihood, gamma, chances = textbook_step(y, start)
    run = tc.fit(tc.Responses(y), start, max_iter=1)
    assert run.log_likelihood[0] == approx(log_likelihood)
    assert run.responsibilities(0) == approx(gamma)
    assert run.final.weights == approx(gamma.mean(axis=0))
    assert run.final.chances == approx(chances)


def test_a_start_may_give_a_chance_to_an_answer_that_nobody_gave():
    y, start = drawn(1, (4, 4, 4))
    y[:, 1] = y[:, 1].clip(max=1)
    run = tc.fit(tc.Responses(y), start, max_iter=1)
    assert run.log_likelihood[0] == approx(textbook_step(y, start)[0])
    assert run.final.chances == approx(textbook_step(y, start)[2])
    assert run.family.free_parameters == 2 + 3 * (3 + 1 + 3)


@pytest.mark.parametrize(
    ("data", "k", "log_likelihood", "free"),
    [
        (GSS, 2, -2783.2680, 13),
        (GSS, 3, -2754.5454, 20),
        (SURVEY, 1, -3969.755, 19),
        (SURVEY, 2, -3483.323, 39),
        (SURVEY, 3, -3375.639, 59),
    ],
)
def test_the_best_fits(data, k, log_likelihood, free):
    run = tc.fit(data, components=k)
    assert (run.log_likelihood[-1], run.family.free_parameters) == (approx(log_likelihood, abs=1e-3), free)


def test_many_starts_end_as_each_does_alone():
    y, starts = drawn(0)[0], [drawn(seed)[1] for seed in range(4)]
    ends = tc.fit_many(
        tc.Responses(y), tc.Categoricals(*map(np.array, zip(*starts, strict=True))), max_iter=9
    )
    assert ends.final.chances[2] == approx(tc.fit(tc.Responses(y), starts[2], max_iter=9).final.chances)


def test_the_survey_holds_three_groups():
    found = tc.find_groups(SURVEY)
    assert (found.components, list(found.doubts)) == (3, [])
    assert found.final.chances.sum(axis=2) == approx(1)


@pytest.mark.parametrize("seed", range(4))
def test_every_start_that_is_offered_adds_up_and_survives_as_numbers(seed):
    random, family = np.random.default_rng(seed), LatentClassFamily(tc.Responses(drawn(seed)[0]), 3)
    starts = [start_by(method, family, random) for method in START_METHODS]
    starts.append(tidied(family, tc.fit(family.data, drawn(seed)[1], max_iter=3).theta[..., -1]))
    starts += list(np.moveaxis(plane(family.along(seed), starts[0], (0, 2), 5)[2], -1, 0))
    for start in starts:
        numbers = family.form.numbers(start)
        assert numbers == tuple(start[entry.slot, entry.component] for entry in family.entries)
        assert family.form.from_numbers(numbers).chances.sum(axis=2) == approx(1, abs=1e-12)
        assert (family.edges(start) > 0).all()


# Two questions never fix a mixture. Three of three answers fix three classes but, by Strassen, not four.
@pytest.mark.parametrize(
    ("sizes", "most"),
    [((10, 10), 1), ((3, 3, 3), 3), ((2, 2, 5), 2), ((2, 5, 5), 5), ((4, 4, 4), 6), ((5,) * 4, 10)],
)
def test_how_many_classes_the_questions_can_fix(sizes, most):
    data = tc.Responses(list(product(*map(range, sizes))))
    assert [k for k in range(1, 11) if not LatentClassFamily(data, k).underdetermined] == [
        *range(1, most + 1)
    ]


def attitudes(seed, rows, slopes, answers=4):
    """Ratings from one population, by the graded response model, which is not quite the rival."""
    random = np.random.default_rng(seed)
    felt = random.normal(size=(rows, 1)) * slopes + random.logistic(size=(rows, len(slopes)))
    return np.digitize(felt, np.linspace(-1.8, 1.8, answers - 1))


def test_the_rival_reaches_its_maximum_however_the_answers_are_ordered(monkeypatch):
    monkeypatch.setattr(ability, "_SHAPES", ())
    y, abilities = attitudes(0, 200, [1.5, -1.2, 1.8], 3), np.linspace(-4, 4, 33)

    def misfit(free):
        slope, level = free[:3, None, None], np.c_[np.zeros(3), free[3:].reshape(3, 2)][..., None]
        chances = special.softmax(level + slope * np.arange(3)[:, None] * abilities, axis=1)
        return -np.log(chances[np.arange(3), y].prod(axis=1) @ special.softmax(-(abilities**2) / 2)).sum()

    best = optimize.minimize(misfit, [1, -1, 1, *[0] * 6])
    for codes in (y, np.c_[y[:, :2], (y[:, 2] + 1) % 3]):
        assert ResponsesCheck(tc.Responses(codes)).rival()[:2] == (approx(-best.fun, abs=0.05), 10)


def test_ordinal_classes_reach_their_maximum():
    y = attitudes(0, 200, [1.5, -1.2, 1.8], 3)

    def misfit(free):
        level, shift = np.c_[np.zeros(3), free[:6].reshape(3, 2)], np.c_[np.zeros(3), free[6:9]]
        chances = special.softmax(level[..., None] + np.arange(3)[:, None] * shift[:, None], axis=1)
        return -np.log(chances[np.arange(3), y].prod(axis=1) @ special.softmax([0, free[9]])).sum()

    best, data = optimize.minimize(misfit, [*[0] * 6, 1, -1, 1, 0]), tc.Responses(y)
    assert ResponsesCheck(data).restricted(tc.fit(data).theta[..., -1]) == (approx(-best.fun, abs=0.2), 10)


def test_a_smooth_spread_of_attitudes_is_not_passed_as_groups():
    found = tc.find_groups(tc.Responses(attitudes(1, 400, [1.5, 2, -1.5, 1, 2])))
    assert found.components == 1 or tc.Doubt.ONE_POPULATION in found.doubts


def test_new_rows_are_recoded_by_their_words():
    fitted = tc.Responses([[0, 0], [1, 1], [2, 1]], answers=[["Bad", "Fair", "Good"], None])
    new = tc.Responses([[1, 0], [0, None]], answers=[["fair", "good"], None]).recoded_as(fitted)
    assert np.array_equal(new.y, [[2, 0], [1, np.nan]], equal_nan=True)
    assert tc.Responses([[2, 1]]).recoded_as(fitted).y.tolist() == [[2, 1]]
    with pytest.raises(tc.InputError, match="Row 1 answers “great” to “1”"):
        tc.Responses([[1, 0]], answers=[["fair", "great"], None]).recoded_as(fitted)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: tc.Responses([[0, 10]]),
            "column “2” holds 10. An answer must be a whole number from 0 to 9",
        ),
        (lambda: tc.Responses([[0, 1.5]]), "holds 1.5"),
        (lambda: tc.Responses([[-1, 1]]), "holds -1"),
        (lambda: tc.Responses([[np.inf, 1]]), "holds inf"),
        (lambda: tc.Responses([[2]], answers=[["a", "b"]]), "from 0 to 1"),
        (lambda: tc.Responses([[1]], answers=[["a", "a"]]), "2 to 10 different names"),
        (lambda: tc.Responses([[1, 0]], answers=["ab", "cd"]), "a list of 2 to 10"),
        (lambda: tc.Responses([[1, 0]], answers=[None]), "one entry for each question"),
        (lambda: tc.fit(GSS, tc.LatentClasses([1], [[0.5] * 4])), "of the type Categoricals"),
        (lambda: tc.fit(GSS, tc.Categoricals([1], np.full((1, 4, 2), 0.5))), "a question with 3 answers"),
        (lambda: tc.fit(GSS, tc.Categoricals([1], np.full((1, 3, 3), 1 / 3))), "the data have 4"),
        (lambda: tc.fit(GSS, tc.Categoricals([1], np.full((1, 4, 3), 0.3))), "question 1 add up to 0.9"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()

"""`classify`: new rows against a finding."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import threecoin as tc
from tests import known


@pytest.fixture(scope="module")
def penguins():
    return tc.find_groups(tc.Points(known.PENGUINS.x, names=["Bill", "Flipper"]))


def test_probabilities_are_bayes_rule_on_the_cells_that_a_row_has(penguins):
    weights, means, covariances = penguins.final
    whole = weights * [
        stats.multivariate_normal.pdf([44, 196], *one) for one in zip(means, covariances, strict=True)
    ]
    flipper = weights * stats.norm.pdf(206, means[:, 1], covariances[:, 1, 1] ** 0.5)
    groups, probabilities = penguins.classify(tc.Points([[44, 196], [np.nan, 206]]))
    assert groups.tolist() == [whole.argmax(), flipper.argmax()]
    assert probabilities == approx([whole.max() / whole.sum(), flipper.max() / flipper.sum()])


def test_columns_are_matched_by_name_and_one_row_will_do(penguins):
    swapped = tc.Points([[3, 220, 47]], names=["age", " flipper", "BILL"])
    assert np.array_equal(penguins.classify(swapped), penguins.classify(tc.Points([[47, 220]])))
    assert np.array_equal(penguins.classify(tc.Points([[220, 47]])), [[-1], [0]])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (tc.Points([[47, 220]], names=["Bill", "Wing"]), "lack these columns: “Flipper”"),
        (tc.Points([[47, 220, 1]]), "found in 2 columns, but the new rows have 3"),
        (tc.Values([47]), "must be Points too, not Values"),
        ([[47, 220]], "not list"),
    ],
)
def test_rows_of_another_shape_are_refused(penguins, rows, message):
    with pytest.raises(tc.InputError, match=message):
        penguins.classify(rows)


def test_each_kind_flags_a_row_that_is_unlike_every_group():
    random, kind = np.random.default_rng(0), np.arange(120) % 2
    days = random.integers(1, 8, 120)
    answers = (random.random((120, 30)) < 0.05) ^ kind[:, None].astype(bool)
    for data, new in [
        (tc.Tosses(random.binomial(100, 0.1 + 0.7 * kind), 100), tc.Tosses([1, 160, 45], [12, 200, 100])),
        (tc.Values([*random.normal(10 * kind + 10), *[0] * 20]), tc.Values([9, 21, 0])),
        (
            tc.Counts(random.poisson((2 + 28 * kind) * days), None, days),
            tc.Counts([30, 30, 300], None, [14, 1, 1]),
        ),
        (tc.Responses(answers), tc.Responses([[0] * 30, [1] * 3 + [np.nan] * 27, [0, 1] * 15])),
    ]:
        groups, probabilities = tc.find_groups(data).classify(new)
        assert groups.tolist() == [0, 1, -1]
        assert probabilities == approx([1, 1, 0], abs=0.01)


def test_rates_need_their_exposure():
    found = tc.find_groups(tc.Counts([2, 15, 1, 13] * 4, None, [1, 7, 1, 7] * 4))
    with pytest.raises(tc.InputError, match="need an exposure"):
        found.classify(tc.Counts([3]))


def test_answers_are_matched_by_their_words_in_any_order_of_columns():
    random, scale = np.random.default_rng(0), ["low", "mid", "high"]
    y = (2 * (np.arange(100) % 2)[:, None] + random.choice([-1, 0, 0, 0, 0, 1], (100, 5))).clip(0, 2)
    y[:, 0] = 2 - y[:, 0]
    found = tc.find_groups(tc.Responses(y, names=list("abcde"), answers=[scale] * 5))
    new = tc.Responses([[0, 0, 0, 0, 1]], names=list("edcba"), answers=[["high", "low"]] * 5)
    assert found.classify(new)[0].tolist() == [found.groups[1]]

"""Hard EM, against sorting and counting done row by row with SciPy's densities."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.cluster import KMeans

import threecoin as tc
from tests.known import BOOK, FIVE_ROUNDS, OLD_FAITHFUL
from tests.model.test_contract import counts, points, points_with_any_blanks, responses, tosses, values
from threecoin.model.engine.batches import climb
from threecoin.model.engine.merged_runs import run_merging
from threecoin.model.engine.runs import run_from
from threecoin.model.engine.squarem import squarem
from threecoin.model.engine.sweep import log_likelihoods
from threecoin.model.starts.seeding import search_starts


def test_five_rounds_end_after_one_iteration():
    run = tc.fit(FIVE_ROUNDS, tc.Coins(0.5, 0.6, 0.5), hard=True)
    assert (run.final, run.iterations, run.stop) == (approx((0.6, 0.8, 0.45)), 1, "converged")
    assert run.log_likelihood[-1] == approx(-32.139907, abs=1e-6)
    assert log_likelihoods(run.family.hardened(False), run.theta)[-1] == approx(-31.669044, abs=1e-6)
    assert run.responsibilities()[:, 0].tolist() == [0, 1, 1, 0, 1]
    assert tc.fit(FIVE_ROUNDS, tc.Coins(0.5, 0.9, 0.6), hard=True).final == approx((0.4, 0.85, 16 / 30))


def test_a_coin_that_gets_nothing_keeps_its_value():
    assert tc.fit(BOOK, tc.Coins(0.4, 0.6, 0.7), hard=True).final == approx((0, 0.6, 0.6))


@pytest.mark.parametrize("p", np.arange(1, 100) / 100)
def test_a_tie_goes_to_the_first_coin_whatever_the_rounding(p):
    run = tc.fit(tc.Tosses([5, 0, 10], 10), tc.Coins(0.5, p, round(1 - p, 2)), hard=True)
    assert run.responsibilities(0)[0].tolist() == [1, 0]


def test_the_ordinary_log_likelihood_may_fall():
    run = tc.fit(FIVE_ROUNDS, tc.fit(FIVE_ROUNDS).final, hard=True)
    ordinary = log_likelihoods(run.family.hardened(False), run.theta)
    assert ordinary[-1] < ordinary[0] - 0.05
    assert run.log_likelihood[-1] > run.log_likelihood[0]


def test_it_is_biased_on_unlimited_data_where_em_is_not():
    heads, truth = np.arange(11), tc.Coins(0.5, 0.4, 0.65)
    expected = (stats.binom.pmf(heads, 10, 0.4) + stats.binom.pmf(heads, 10, 0.65)) / 2
    data = tc.Tosses(heads, 10, (expected * 1e8).round())
    assert tc.fit(data, truth).final == approx(truth, abs=1e-5)
    assert tc.fit(data, truth, hard=True).final == approx((0.5411, 0.3742, 0.7028), abs=5e-5)


def test_with_round_equal_components_it_is_k_means():
    centres = np.array([[2.2, 82], [4.7, 60]])
    start = tc.MultivariateGaussians([0.5, 0.5], centres, [np.eye(2)] * 2)
    run = tc.fit(OLD_FAITHFUL, start, hold=("weights", "covariances"), hard=True)
    theirs = KMeans(2, init=centres, n_init=1, tol=0).fit(OLD_FAITHFUL.x)
    assert run.final.means == approx(theirs.cluster_centers_, abs=1e-9)
    assert run.responsibilities().argmax(axis=1).tolist() == theirs.labels_.tolist()


def test_the_best_of_many_starts_is_the_best_way_to_sort_the_observations():
    heads = np.array([5, 9, 8, 4, 7])

    def score(first):
        piles = [pile for pile in (heads[first], heads[~first]) if len(pile)]
        return sum(
            (
                np.log(len(pile) / 5) + stats.bernoulli.logpmf([1, 0], pile.mean() / 10) @ [pile, 10 - pile]
            ).sum()
            for pile in piles
        )

    best = max(score((n >> np.arange(5) & 1) > 0) for n in range(32))
    assert tc.fit(FIVE_ROUNDS, hard=True).log_likelihood[-1] == approx(best)


def test_a_map_gives_what_fit_gives_in_every_cell():
    found = tc.map_starts(FIVE_ROUNDS, tc.Coins(0.5, 0.6, 0.5), hard=True)
    p, q = (axis.ravel() for axis in np.meshgrid(found.x, found.y))
    ends = tc.fit_many(FIVE_ROUNDS, tc.Coins(0.5, p, q), hard=True)
    assert np.reshape(found.final, (3, -1)) == approx(np.array(ends.final), abs=1e-12)
    assert found.iterations.ravel().tolist() == ends.iterations.tolist()


def _answers(y, chances):
    return np.where(np.isnan(y), 0, stats.bernoulli.logpmf(np.nan_to_num(y), chances)).sum(axis=1)


# For each kind of data: its rows, a component's log density of them, and its plain estimates from a pile.
BY_HAND = {
    tosses: (
        lambda data: np.column_stack([data.heads, data.tosses]),
        lambda y, p: stats.binom.logpmf(*y.T, p) - stats.binom.logpmf(*y.T, 0.5) - y[:, 1] * np.log(2),
        lambda pile: [pile[:, 0].sum() / pile[:, 1].sum()],
    ),
    values: (
        lambda data: data.x,
        lambda y, mean, variance: stats.norm.logpdf(y, mean, variance**0.5),
        lambda pile: [pile.mean(), pile.var()],
    ),
    counts: (lambda data: data.x, stats.poisson.logpmf, lambda pile: [pile.mean()]),
    responses: (lambda data: data.y, _answers, lambda pile: [np.ma.masked_invalid(pile).mean(axis=0)]),
    points: (
        lambda data: data.x,
        stats.multivariate_normal.logpdf,
        lambda pile: [pile.mean(axis=0), np.cov(pile.T, bias=True)],
    ),
}


def random_case(maker, seed, size, k, hold=(), shared=False):
    data = maker(np.random.default_rng(seed), size)
    kind = type(tc.fit(data, components=1, max_iter=0).family)
    family = kind(data, k, hold, shared and kind.forms[0].shareable, kind.forms[0]).hardened()
    return family, search_starts(family, None, 12, seed)


cases = given(seed=st.integers(0, 10**6), size=st.sampled_from([14, 30, 200]), k=st.integers(1, 4))


@pytest.mark.parametrize("maker", BY_HAND)
@settings(max_examples=12)
@cases
def test_each_iteration_sorts_and_counts_until_nothing_moves(maker, seed, size, k):
    family, starts = random_case(maker, seed, size, k)
    (rows, density, estimates), run = BY_HAND[maker], run_from(family, starts[..., -1])
    y, sortings = rows(family.data), []
    for i, (weights, *shapes) in enumerate(run.path[: -1 if run.stop == "collapsed" else None]):
        with np.errstate(divide="ignore"):
            terms = np.array(
                [np.log(w) + density(y, *shape) for w, *shape in zip(weights, *shapes, strict=True)]
            )
        assert run.log_likelihood[i] == approx(terms.max(axis=0).sum())
        sortings.append((terms >= terms.max(axis=0) - 1e-10).argmax(axis=0))
        weights, *shapes = run.path[min(i + 1, run.iterations)]
        assert weights == approx(np.bincount(sortings[-1], minlength=k) / len(y))
        for j in np.unique(sortings[-1]):
            for ours, counted in zip(shapes, estimates(y[sortings[-1] == j]), strict=True):
                assert np.ma.allclose(ours[j], counted, atol=1e-6)
    moved = [(before != after).any() for before, after in pairwise(sortings)]
    assert moved == [True] * (run.iterations - 1) + [False] * (run.stop == "converged")


@pytest.mark.parametrize("maker", BY_HAND)
@settings(max_examples=6)
@cases
def test_it_climbs_whatever_is_fixed_or_shared(maker, seed, size, k):
    free, starts = random_case(maker, seed, size, k, shared=seed % 2 == 0)
    for hold in [(), *zip(free.form.names)]:
        run = run_from(free.like(hold=hold), starts[..., -1])
        climbed = run.log_likelihood[: -1 if run.stop == "collapsed" else None]
        assert run.family.hard
        assert run.iterations < 100
        assert np.isfinite(run.theta).all()
        assert (np.diff(climbed) >= -1e-9 * np.abs(climbed[1:]) - 1e-9).all()


@pytest.mark.parametrize("maker", BY_HAND)
@settings(max_examples=4)
@cases
def test_no_short_cut_changes_where_it_ends(maker, seed, size, k):
    family, starts = random_case(maker, seed, size, k)
    plain = climb(family, starts)
    sound = plain.stop == "converged"
    for ends in (squarem(family, starts, 100, 1e-9), run_merging(family, starts).ends):
        assert ends.stop.tolist() == plain.stop.tolist()
        assert ends.theta[..., sound] == approx(plain.theta[..., sound])


@settings(max_examples=6)
@cases
def test_a_point_with_blanks_is_sorted_by_the_cells_that_it_has(seed, size, k):
    family, starts = random_case(points_with_any_blanks, seed, 40, k)
    run, x = run_from(family, starts[..., -1], 30), family.data.x
    climbed = run.log_likelihood[: -1 if run.stop == "collapsed" else None]
    assert (np.diff(climbed) >= -1e-7 * np.abs(climbed[1:])).all()
    i = min(len(climbed) - 1, 2)
    terms = [
        max(
            np.log(w) + stats.multivariate_normal.logpdf(row[has], mean[has], covariance[np.ix_(has, has)])
            for w, mean, covariance in zip(*run.path[i], strict=True)
            if w
        )
        if has.any()
        else np.log(run.path[i].weights.max())
        for row, has in zip(x, ~np.isnan(x), strict=True)
    ]
    assert climbed[i] == approx(sum(terms))


def test_it_counts_events_per_exposure_and_answers_of_several_kinds():
    events = tc.Counts([2, 30, 5, 9], exposure=[1, 3, 2, 1])
    assert tc.fit(events, tc.Poissons([0.5, 0.5], [1, 8]), hard=True).final.rates == approx([7 / 3, 39 / 4])
    answers = tc.Responses([[0, 0], [0, 1], [2, 2], [2, np.nan], [1, 2]])
    start = tc.Categoricals([0.5, 0.5], [[[0.6, 0.2, 0.2]] * 2, [[0.2, 0.2, 0.6]] * 2])
    counted = [[[1, 0, 0], [1 / 2, 1 / 2, 0]], [[0, 1 / 3, 2 / 3], [0, 0, 1]]]
    assert tc.fit(answers, start, hard=True).final.chances == approx(np.array(counted))

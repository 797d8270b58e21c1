import tracemalloc
import warnings

import numpy as np
import pytest
from pytest import approx
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

import threecoin as tc
from tests.known import EXERCISE_9_3
from threecoin.model.condense.values import condense_values
from threecoin.model.inference.diagnosis import diagnose
from threecoin.model.starts.optima import survey


def even(means, variances):
    return tc.Gaussians(np.full(len(means), 1 / len(means)), means, variances)


def three_groups(size, seed=0):
    rng = np.random.default_rng(seed)
    group = rng.choice(3, size, p=[0.3, 0.5, 0.2])
    return rng.normal(np.array([-4.0, 0, 5])[group], np.array([1, 0.7, 1.5])[group])


def test_li_hang_exercise_9_3():
    run = tc.fit(EXERCISE_9_3, even([-50, 30], [1300, 1300]))
    assert run.final.weights == approx([0.13317, 0.86683], abs=5e-6)
    assert run.final.means == approx([-57.511, 32.985], abs=5e-4)
    assert run.final.variances == approx([90.250, 429.46], abs=5e-3)
    assert run.log_likelihood[-1] == approx(-71.06336, abs=5e-6)
    assert diagnose(run).thin == (0,)
    assert tc.fit(EXERCISE_9_3, components=2).log_likelihood[-1] == approx(-71.06336, abs=5e-6)


def test_random_starts_on_exercise_9_3_find_many_maxima_and_collapses():
    rng = np.random.default_rng(0)
    starts = tc.Gaussians([0.5, 0.5], rng.uniform(-70, 80, (2000, 2)), 10 ** rng.uniform(0, 3.2, (2000, 2)))
    found = survey(tc.fit_many(EXERCISE_9_3, starts))
    assert len(found.maxima) >= 7
    assert [s.log_likelihood for s in found.solutions if s.best] == approx([-71.06336], abs=5e-6)
    assert found.solutions[-1].kind == "collapsed"
    assert found.solutions[-1].share > 0.25


def test_far_groups_and_tiny_units():
    run = tc.fit(tc.Values([1000, 1100, 1200, 5000, 5100, 5200]), even([1000, 5000], [1, 1]))
    assert [*run.final.means, *run.final.variances] == approx([1100, 5100, 20000 / 3, 20000 / 3])
    run = tc.fit(tc.Values(np.array([1, 2, 3, 7, 8, 9]) * 1e-4), even([2e-4, 8e-4], [1e-8, 1e-8]))
    assert run.final.means == approx([2e-4, 8e-4])
    assert run.log_likelihood[-1] == approx(43.806, abs=5e-4)


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1, -20), (1e-9, 0), (1, 1.7e9), (0.1, 1e-3)])
@pytest.mark.parametrize("weight", [0.5, 1e-30])
def test_a_collapse_stops_the_run_whatever_the_unit_or_weight(unit, origin, weight):
    data = tc.Values(np.array([1, 2, 3, 4, 20]) * unit + origin)
    run = tc.fit(data, tc.Gaussians([1 - weight, weight], data.x[[1, 4]], [unit**2] * 2))
    assert run.stop == "collapsed"
    assert run.final.means[diagnose(run).collapsed] == approx(data.x[4], abs=1e-9 * unit)
    assert np.isfinite(run.log_likelihood).all()


def test_a_collapse_onto_many_copies_of_one_value():
    x = np.concatenate([np.full(25_000, 0.1), three_groups(9_000)])
    assert (
        tc.fit(tc.Values(np.random.default_rng(0).permutation(x)), even([0.1, 1], [0.01, 9])).stop
        == "collapsed"
    )


@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e12, 0), (1, 1.7e9), (2.0**-8, -1.7e9)])
def test_results_do_not_depend_on_unit_or_origin(unit, origin):
    x = np.round(three_groups(200) * 1024) / 1024
    plain = tc.fit(tc.Values(x), even([-1, 0, 1], [4, 4, 4]))
    moved = tc.fit(
        tc.Values(x * unit + origin), even(np.array([-1, 0, 1]) * unit + origin, [4 * unit**2] * 3)
    )
    assert (moved.stop, moved.iterations) == ("converged", approx(plain.iterations, abs=1))
    assert moved.final.weights == approx(plain.final.weights, abs=1e-8)
    assert moved.final.variances / unit**2 == approx(plain.final.variances, rel=1e-7)
    assert (moved.final.means - origin) / unit == approx(plain.final.means, abs=1e-4)


@pytest.mark.parametrize("size", [60, 30_000])
def test_tight_groups_far_apart(size):
    rng = np.random.default_rng(2)
    near, far = rng.normal(0, 1e-6, size), rng.normal(1e9, 1e-3, 20)
    run = tc.fit(tc.Values(np.concatenate([near, far])), components=2)
    assert run.stop == "converged"
    assert np.sort(run.final.variances) == approx([near.var(), (far - 1e9).var()], rel=1e-6, abs=0)


@pytest.mark.parametrize("size", [40, 500, 25_000])
@pytest.mark.parametrize("shared", [False, True])
def test_each_step_agrees_with_scikit_learn(size, shared):
    x, start = three_groups(size), even([-2, 1, 3], [2, 2, 2])
    run = tc.fit(tc.Values(x), start, shared_variance=shared, max_iter=8)
    theirs = GaussianMixture(
        3,
        covariance_type="tied" if shared else "spherical",
        weights_init=start.weights,
        means_init=np.c_[start.means],
        precisions_init=[[0.5]] if shared else [0.5] * 3,
        reg_covar=0,
        max_iter=1,
        warm_start=True,
    )
    for i in range(1, 9):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            theirs.fit(x[:, None])
        expected = [theirs.weights_, theirs.means_[:, 0], np.broadcast_to(theirs.covariances_.ravel(), 3)]
        assert np.array(run.path[i]) == approx(np.array(expected), abs=1e-9)
        assert run.log_likelihood[i] == approx(theirs.score(x[:, None]) * size)
    assert run.responsibilities(8) == approx(theirs.predict_proba(x[:, None]), abs=1e-9)


def test_a_fit_needs_no_memory_for_long_data():
    def peak(size):
        data = tc.Values(three_groups(size) + 1.7e9)
        tracemalloc.start()
        tc.fit(data, even(np.array([-2, 1, 3]) + 1.7e9, [2, 2, 2]), max_iter=2)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(1_000_000) < 1.2 * peak(50_000)


def test_condensing_keeps_count_mean_and_variance():
    x = three_groups(50_000)
    short = condense_values(tc.Values(x))
    assert len(short) < 600
    spelled_out = np.repeat(short.x, short.count)
    assert (len(spelled_out), spelled_out.mean(), spelled_out.var()) == approx((50_000, x.mean(), x.var()))


@pytest.mark.parametrize("size", [300, 20_000])
def test_bic_finds_three_groups(size):
    x = three_groups(size)
    candidates = tc.find_groups(tc.Values(x)).candidates
    assert min(candidates, key=lambda candidate: candidate.bic).components == 3
    theirs = GaussianMixture(3, tol=1e-9, reg_covar=0, random_state=0, max_iter=1000).fit(x[:, None])
    assert (candidates[2].bic, candidates[2].aic) == approx((theirs.bic(x[:, None]), theirs.aic(x[:, None])))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tc.Values([1, np.nan]), "Row 2 holds nan"),
        (lambda: tc.Values([1, 2, -np.inf]), "Row 3 holds -inf"),
        (lambda: tc.fit(tc.Values([5, 5, 5]), components=1), "Every value is 5"),
        (lambda: tc.fit(tc.Values([1, 2, 1, 2]), components=2), "only 2 different values"),
        (lambda: tc.fit(EXERCISE_9_3, components=11), "1 to 10"),
        (lambda: tc.fit(EXERCISE_9_3, tc.Gaussians([0.5, 0.6], [0, 1], [1, 1])), "add up to 1.1"),
        (lambda: tc.fit(EXERCISE_9_3, even([0, 1], [1, 0])), "Component 2 has the variance 0"),
        (lambda: tc.fit(EXERCISE_9_3, even([0, 1], [1, 2, 3])), "same length"),
        (lambda: tc.fit(EXERCISE_9_3, even([0, 1], [1, 2]), shared_variance=True), "same variance"),
        (lambda: tc.fit(tc.Values([1, 1, 1, 2, 2, 2, 90]), components=2), "every start collapsed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()

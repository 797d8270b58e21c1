"""The best of many starts is a solution: never identical components, and never all but a collapse."""

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests.known import EXERCISE_9_3
from tests.model.small_data import points, small_family, up_to_four, values
from threecoin.model.engine.batches import climb
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.starts.optima import survey
from threecoin.model.starts.search import best_run
from threecoin.model.starts.seeding import random_starts
from threecoin.model.starts.spikes import has_spike

WITH_AN_OUTLIER = tc.Values([1, 2, 3, 4, 5, 20, 21, 22, 23, 24, 60])


def test_an_outlier_does_not_make_a_real_group_a_spike():
    run = tc.fit(WITH_AN_OUTLIER)
    assert run.log_likelihood[-1] == approx(-40.5958, abs=1e-4)
    assert sorted(run.final.means) == approx([2.9824, 27.1908], abs=1e-4)
    assert not has_spike(run.family, run.theta[..., -1])


@pytest.mark.parametrize(
    "x", [[10, 11, 12, 13, 30, 31, 32, 90], [1, 2, 3, 10, 11, 40], [2, 3, 3, 4, 5, 11, 12, 12, 13, 50]]
)
def test_small_data_with_an_outlier_end_well_above_one_component(x):
    run = tc.fit(tc.Values(x))
    assert run.stop == "converged"
    assert run.log_likelihood[-1] > -len(x) / 2 * (np.log(2 * np.pi * np.var(x)) + 1) + 3


def test_a_spike_wins_on_short_data_where_every_maximum_has_one():
    three, four = (tc.fit(EXERCISE_9_3, components=k) for k in (3, 4))
    assert has_spike(four.family, four.theta[..., -1])
    assert four.log_likelihood[-1] > three.log_likelihood[-1] + 1


@pytest.mark.parametrize(("seed", "components"), [(0, 4), (18, 5)])
def test_three_close_values_among_thirty_are_no_component(seed, components):
    data = tc.Values(np.random.default_rng(seed).normal(size=45)[15:])
    weights, _, variances = tc.fit(data, components=components).final
    assert not ((30 * weights < 5) & (variances < variances.max() / 100)).any()


@pytest.mark.parametrize("maker", [values, points])
@up_to_four
@pytest.mark.parametrize("seed", range(3))
def test_the_best_fit_has_distinct_components_with_values_enough(maker, components, seed):
    family = small_family(maker, components, seed)
    listed = [
        s.theta for s in survey(climb(family, random_starts(family, None, 60), 300)).solutions if s.best
    ]
    try:
        listed.append(best_run(family).theta[..., -1])
    except tc.InputError as error:
        assert "collapsed" in str(error)  # noqa: PT017 - the other outcome that is right
    for theta in listed:
        assert family.separations(theta[..., None]).min() > 1e-5
        # Only a wide component can live on the scraps of others' values.
        few = theta[0] * family.data.size < family.data.width + 0.5
        assert (family.widths(theta[..., None])[few] > 1e-3 * family.widths(theta[..., None]).max()).all()


def test_identical_components_are_not_the_best_fit_where_all_else_collapses():
    starts = np.array([[[0.5, 0.5], [0.5, 0.5]], [[3, 2], [3, 20]], [[25, 1], [25, 1]]], dtype=float)
    found = survey(climb(GaussianFamily(tc.Values([1, 2, 3, 4, 20])), starts))
    assert [(s.kind, s.best) for s in found.solutions] == [("equal", False), ("collapsed", False)]
    assert found.success == 0

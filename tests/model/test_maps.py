"""A map saves work by merging and striding. Running its cells out one by one is the yardstick."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import threecoin as tc
from tests.known import EXERCISE_9_3, FIVE_ROUNDS, SAXONY, TWO_MAXIMA
from tests.model.small_data import every_model, small_family, up_to_four
from tests.report.told import told
from threecoin.model.engine.batches import climb
from threecoin.model.engine.runs import run_from
from threecoin.model.fitting import prepare
from threecoin.model.starts.maps import start_map
from threecoin.model.starts.overview import overviews, random_runs
from threecoin.model.starts.seeding import usual_start

START = tc.Coins(0.5, 0.4, 0.6)


def test_the_axes_and_two_known_cells():
    starts = tc.map_starts(TWO_MAXIMA, START)
    assert (starts.x[[10, 40]].tolist(), starts.y[[60, 90]].tolist()) == ([0.1, 0.4], [0.6, 0.9])
    assert starts.log_likelihood[[60, 90], [10, 40]] == approx([-43.262559, -41.018514], abs=1e-6)
    assert (starts.final.q[90, 40], starts.stop[90, 40]) == (approx(0.966682, abs=1e-6), "converged")
    held = tc.map_starts(TWO_MAXIMA, START, hold=("p",))
    assert (held.x.tolist(), held.log_likelihood.shape) == ([0.4], (101, 1))


def agreement(data, start, every):
    starts = tc.map_starts(data, start)
    places = np.reshape(np.meshgrid(starts.x, starts.y), (2, -1))[:, ::every]
    each = (
        start._replace(p=places[0], q=places[1])
        if isinstance(start, tc.Coins)
        else start._replace(means=places.T)
    )
    ends = tc.fit_many(data, each)
    same = np.abs(ends.log_likelihood - starts.log_likelihood.ravel()[::every]) < 1e-4
    same |= (ends.stop == "collapsed") & (starts.stop.ravel()[::every] == "collapsed")
    return same.mean(), np.median(starts.iterations.ravel()[::every] / ends.iterations)


@pytest.mark.parametrize(
    ("data", "start", "every"),
    [
        (FIVE_ROUNDS, START, 1),
        (SAXONY, START, 97),
        (EXERCISE_9_3, tc.Gaussians([0.5, 0.5], [0, 1], [300, 300]), 1),
    ],
)
def test_cells_end_where_their_own_runs_do_after_about_as_long(data, start, every):
    same, length = agreement(data, start, every)
    assert same >= 0.999
    assert length == approx(1, abs=0.1)


@settings(max_examples=6)
@given(st.lists(st.integers(0, 12), min_size=4, max_size=20), st.floats(0.1, 0.9))
def test_so_too_on_any_tosses(heads, pi):
    assert agreement(tc.Tosses([0, 12, *heads], 12), START._replace(pi=pi), 5)[0] >= 0.999


@pytest.mark.parametrize("kind", ["values", "tosses"])
def test_long_data_end_at_their_own_log_likelihood(kind):
    rng = np.random.default_rng(0)
    group, lengths = rng.integers(2, size=4000), rng.integers(20, 3000, 4000)
    data = (
        tc.Values(rng.normal(9 * group))
        if kind == "values"
        else tc.Tosses(rng.binomial(lengths, 0.3 + 0.3 * group), lengths)
    )
    start = tc.Gaussians([0.5, 0.5], [0, 9], [1, 1]) if kind == "values" else START
    assert tc.map_starts(data, start).log_likelihood[70, 30] == approx(
        tc.fit(data, start).log_likelihood[-1], abs=1e-5
    )


def test_runs_that_merge_or_end_at_a_known_maximum_keep_their_own_names():
    x = np.random.default_rng(0).normal(np.repeat([0, 3, 9], 120))
    start = tc.Gaussians([0.3, 0.3, 0.4], [0, 1, 4], [4, 4, 4])
    family, theta = prepare(tc.Values(x), start)
    cells = start_map(family, theta[..., 0], size=11)
    ends = climb(family, cells.starts)
    distinct = family.separations(cells.starts).min(axis=0) > 0
    assert cells.ends.theta[..., distinct] == approx(ends.theta[..., distinct], abs=1e-4)
    assert np.median(cells.ends.iterations / ends.iterations) == approx(1, abs=0.15)


def test_a_short_cut_never_leads_over_an_edge():
    _, run = told("model=answers&text=0?110 00011 00011 00001 1001? 10000 11101 01011")
    chances = start_map(run.family, run.theta[..., 0], size=21).final.chances
    assert (chances.min(), chances.max()) == (approx(0, abs=1e-9), 1)


@every_model
@up_to_four
def test_maps_of_small_data_stay_in_the_parameter_space(maker, components):
    family = small_family(maker, components)
    ends = start_map(family, usual_start(family), size=11, max_iter=300).ends
    assert (family.edges(ends.theta[..., ends.stop != "collapsed"]) >= 0).all()


def finished(query):
    story, run = told(query)
    return story, next(
        overview for overview in overviews(run.family, run.theta[..., 0], (0, 1)) if overview.checked
    )


@pytest.mark.parametrize(
    "query",
    ["example=two-maxima", "example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8", "example=exercise-9-3"],
)
def test_the_way_to_a_solution_ends_at_its_listed_values(query):
    overview = finished(query)[1]
    for solution in overview.survey.maxima:
        assert run_from(overview.ends.family, overview.way_to(solution)).theta[..., -1] == approx(
            solution.theta, rel=1e-4, abs=1e-5
        )


def test_random_starts_have_random_weights_too():
    _, run = told("example=lesser-maximum")
    overview = next(
        overview for overview in overviews(run.family, run.theta[..., 0], (0, 1)) if overview.checked
    )
    drawn = np.stack(
        [sketch.theta[..., 0] for sketch in random_runs(run.family, run.theta[..., 0], 1)], axis=-1
    )
    assert (overview.starts[0, :, : overview.random].std(axis=-1) > 0.1).all()
    assert (drawn[0].std(axis=-1) > 0.1).all()

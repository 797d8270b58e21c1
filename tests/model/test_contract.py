"""What every family must do, on seeded random data of both memory layouts."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import threecoin as tc
from threecoin.model.engine.batches import climb
from threecoin.model.engine.runs import run_from
from threecoin.model.engine.sweep import next_theta
from threecoin.model.explain.bound import lower_bound
from threecoin.model.explain.counting import count_visible, credited
from threecoin.model.explain.enumeration import enumerate_hidden
from threecoin.model.inference.diagnosis import diagnose
from threecoin.model.registry import FAMILIES, least_interval
from threecoin.model.starts.labels import matched, ordered
from threecoin.model.starts.optima import survey
from threecoin.model.starts.seeding import START_METHODS, search_starts, start_by


def tosses(rng, size):
    lengths = rng.integers(1, 25, size)
    return tc.Tosses(rng.binomial(lengths, rng.choice(rng.random(3), size)), lengths)


def values(rng, size):
    return tc.Values(rng.normal(rng.choice(rng.normal(0, 3, 3), size)))


def counts(rng, size):
    return tc.Counts(rng.poisson(rng.choice(rng.exponential(rng.choice([2, 300]), 3), size)))


def responses(rng, size):
    chances = rng.random((3, rng.choice([1, 4, 9, 40])))[rng.integers(3, size=size)]
    answers = rng.random(chances.shape) < chances
    return tc.Responses(np.where(rng.random(chances.shape) < rng.choice([0, 0.15]), np.nan, answers))


def points(rng, size):
    width = min(rng.choice([2, 3, 6]), size // 7)
    x = rng.normal(rng.normal(0, 3, (3, width))[rng.integers(3, size=size)])
    return tc.Points(x @ (np.eye(width) + np.triu(rng.normal(0, 0.4, (width, width)), 1)))


def points_with_any_blanks(rng, size):
    x = points(rng, size).x
    return tc.Points(np.where(rng.random(x.shape) < rng.choice([0, 0.1]), np.nan, x))


MAKERS = {
    tc.Tosses: tosses,
    tc.Values: values,
    tc.Counts: counts,
    tc.Responses: responses,
    tc.Points: points_with_any_blanks,
}
VARIANTS = [
    pytest.param((kind, k, shared), id=f"{kind.__name__}-{k}" + "-shared" * shared)
    for kind in FAMILIES
    for k in (1, 2, 3, 5)
    for shared in (False, True)[: 1 + kind.forms[0].shareable]
]
pytestmark = pytest.mark.parametrize("variant", VARIANTS)


def cases(test):
    drawn = given(seed=st.integers(0, 10**6), size=st.sampled_from([14, 30, 200]), held=st.integers(0, 5))
    return settings(max_examples=8)(drawn(test))


def case(variant, seed, size, held, starts=3):
    """A family that holds its parameter number `held`, if it has so many, and some starts."""
    (kind, k, shared), rng = variant, np.random.default_rng(seed)
    hold = kind.form_for(k).names[held : held + 1]
    family = kind(MAKERS[kind.observations](rng, size), k, hold, shared)
    return family, search_starts(family, None, starts, seed)


def rows_of(data, index, count=None):
    return type(data)(*(getattr(data, name)[index] for name in data.column_names), count)


def fitted(family, start, data=None, hold=None):
    hold = family.hold if hold is None else hold
    options = {"hold": hold, "shared_variance": family.shared_variance, "max_iter": 2}
    return tc.fit(data or family.data, family.form.unpack(start), **options)


@cases
def test_the_log_likelihood_never_falls_whatever_is_held(variant, seed, size, held):
    free, starts = case(variant, seed, size, held)
    for hold in [(), *zip(free.form.names)]:
        family = free.like(hold=hold)
        run = run_from(family, starts[..., -1], 25)
        heights = run.log_likelihood[: -1 if run.stop == "collapsed" else None]
        assert (np.diff(heights) >= -1e-11 * np.abs(heights[1:]) - 1e-12).all()
        assert (run.theta[family.held] == starts[..., -1:][family.held]).all()
        assert (run.theta[family.shared] == run.theta[family.shared, :1]).all()
        assert run.responsibilities(0).sum(axis=1) == approx(1)


@cases
def test_order_and_labels_change_nothing(variant, seed, size, held):
    family, starts = case(variant, seed, size, held)
    start, order = starts[..., 0], np.random.default_rng(seed).permutation(size)
    run, shuffled = fitted(family, start), fitted(family, start, rows_of(family.data, order))
    assert shuffled.theta[..., -1] == approx(run.theta[..., -1])
    assert shuffled.responsibilities(1) == approx(run.responsibilities(1)[order], abs=1e-9)
    free, swapped = (fitted(family, labels, hold=()) for labels in (start, start[:, ::-1]))
    assert swapped.theta[:, ::-1, -1] == approx(free.theta[..., -1])


@cases
def test_a_count_is_the_same_as_repeating_the_row(variant, seed, size, held):
    family, starts = case(variant, seed, size, held)
    count = np.arange(size) % 3
    counted = fitted(family, starts[..., 0], rows_of(family.data, slice(None), count))
    repeated = fitted(family, starts[..., 0], rows_of(family.data, np.repeat(range(size), count)))
    assert counted.theta[..., -1] == approx(repeated.theta[..., -1])
    assert counted.log_likelihood[0] == approx(repeated.log_likelihood[0])


@cases
def test_a_start_goes_the_same_way_alone_or_in_a_batch(variant, seed, size, held):
    family, starts = case(variant, seed, size, held, starts=37)
    ends = climb(family, starts, 12)
    for i in (0, 17, 36):
        run = run_from(family, starts[..., i], 12)
        assert (run.stop == "collapsed") == (ends.stop[i] == "collapsed")
        if run.stop != "collapsed":
            assert run.theta[..., -1] == approx(ends.theta[..., i], rel=1e-7, abs=1e-7)
            assert run.log_likelihood[-1] == approx(ends.log_likelihood[i], rel=1e-9)


@cases
def test_identical_components_stay_identical(variant, seed, size, held):
    family, starts = case(variant, seed, size, held, starts=37)
    starts[1:, -1] = starts[1:, 0]
    ends = climb(family if (family.held == family.held[:, :1]).all() else family.like(), starts, 12)
    alive = (ends.theta[0, [0, -1]] > 0).all(axis=0)
    assert (ends.theta[1:, -1] == ends.theta[1:, 0])[:, alive].all()


@cases
def test_the_bound_touches_stays_below_and_peaks_at_the_next_theta(variant, seed, size, held):
    family, starts = case(variant, seed, size, held)
    run = run_from(family, starts[..., 0], 1)
    assert next_theta(family, starts[..., 0]) == approx(run.theta[..., 1])
    bound = lower_bound(family, run.theta[..., 0], run.theta[..., 1])
    assert bound.lower[bound.at(0)] == approx(run.log_likelihood[0])
    assert bound.log_likelihood[bound.at(1)] == approx(run.log_likelihood[1])
    assert (bound.lower <= bound.log_likelihood + 1e-9).all()
    assert bound.lower[bound.at(1)] == approx(bound.lower.max())


@cases
def test_listing_every_hidden_sequence_gives_q(variant, seed, size, held):
    family, starts = case(variant, seed, size, held)
    listed = enumerate_hidden(family, starts[..., 0], next_theta(family, starts[..., 0]), 3)
    assert listed.sequences.tolist() == [list(z) for z in product(range(family.components), repeat=3)]
    shares = fitted(family, starts[..., 0]).responsibilities(0)
    assert listed.probability == approx(shares[np.arange(3), listed.sequences].prod(axis=1), abs=1e-12)
    assert listed.q == approx(listed.closed_form)


@cases
def test_every_way_to_start_gives_a_start_that_survives_as_numbers(variant, seed, size, held):
    family = case(variant, seed, size, held)[0]
    for method in START_METHODS:
        start = start_by(method, family, np.random.default_rng(seed))
        numbers = family.form.numbers(start)
        assert numbers == tuple(start[entry.slot, entry.component] for entry in family.entries)
        again = family.form.pack(family.form.from_numbers(numbers, family.data.width))
        assert again[..., 0] == approx(start)
        family.check(again)
        assert (family.separations(again) > 0).all()


def simulated(variant, size=400):
    """A family on rows drawn from its own `spaced` components; those; and which one drew each row."""
    (kind, k, shared), random = variant, np.random.RandomState(1)
    truth, hidden = kind.spaced(k), np.arange(size) % k
    return kind(kind.draw(truth, hidden, 200, random), k, (), shared), truth, hidden


def test_counting_a_simulation_recovers_its_truth_within_the_least_interval(variant):
    family, truth, hidden = simulated(variant)
    counted = count_visible(family, hidden, truth)
    low, high = least_interval(family, counted, 4.0)
    assert ((low <= truth + 1e-12) & (truth <= high + 1e-12)).all()
    assert ((high - low) / family.units(truth) < 2).all()
    assert credited(family, truth)[0] == approx(next_theta(family, truth)[0] * family.data.size)


def test_mirror_images_of_a_clear_fit_are_one_maximum(variant):
    family, truth, _ = simulated(variant)
    ends = climb(family, np.stack([truth, truth[:, ::-1]], axis=-1))
    (solution,) = survey(ends).solutions
    assert solution.kind == "maximum"
    assert (np.diff(ordered(family, ends.theta)[1], axis=0) > -1e-5).all()
    assert matched(family, ends.theta, truth)[..., 1] == approx(ends.theta[..., 0], abs=1e-5)
    assert diagnose(run_from(family, solution.theta)).determined


def test_every_location_along_any_column_is_a_valid_start(variant):
    whole, truth, _ = simulated(variant)
    family = whole.along(whole.data.width - 1)
    starts = np.repeat(truth[..., None], 101, axis=-1)
    family.locations(starts)[0] = family.location_grid()
    assert (np.diff(starts[whole.data.width, 0]) > 0).all()
    assert np.isfinite(tc.fit_many(family.data, family.form.unpack(starts), max_iter=1).log_likelihood).all()
    assert (whole.location_slot, family.like().location_slot) == (1, family.location_slot)


def test_the_stand_in_for_long_data_steps_as_they_do(variant):
    family, truth, _ = simulated(variant, 30_000)
    short = family.condensed()
    assert short.rows < 5_000
    assert short.data.size == 30_000
    assert (np.abs(next_theta(short, truth) - next_theta(family, truth)) / family.units(truth)).max() < 0.25


def test_whatever_is_inside_the_edges_is_a_valid_start(variant):
    family, truth, _ = simulated(variant)
    for other in np.moveaxis(search_starts(family, None, 5), -1, 0):
        for t in (-30, -3, -0.3, 0.5, 1.2, 4):
            theta = (truth + t * (other - truth))[..., None]
            with np.errstate(invalid="ignore"):
                inside = (family.edges(theta) > 0).all() and (family.units(theta) > 0).all()
            assert inside or t != 0.5
            if inside:
                family.form.pack(family.form.unpack(theta))

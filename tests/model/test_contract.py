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
from threecoin.model.explain.iteration import enumerate_hidden, lower_bound, next_theta
from threecoin.model.families.base import LOCATION
from threecoin.model.fitting import FAMILIES
from threecoin.model.starts.maps import landscape, over_plane


def tosses(rng, size):
    lengths = rng.integers(1, 25, size)
    return tc.Tosses(rng.binomial(lengths, rng.choice(rng.random(2), size)), lengths)


def values(rng, size):
    return tc.Values(rng.normal(rng.choice(rng.normal(0, 3, 3), size)))


MAKERS = {tc.Tosses: tosses, tc.Values: values}
pytestmark = pytest.mark.parametrize("kind", FAMILIES)
cases = given(seed=st.integers(0, 10**6), size=st.sampled_from([9, 30, 200]))
few = settings(max_examples=20)


def case(kind, seed, size, hold=(), starts=4):
    rng = np.random.default_rng(seed)
    family = FAMILIES[kind](MAKERS[kind](rng, size), 2, hold, False)
    return family, family.random_starts(rng, starts)


def rows_of(data, index, count=None):
    return type(data)(*(getattr(data, name)[index] for name in data.column_names), count)


@few
@cases
def test_the_log_likelihood_never_falls_whatever_is_held(kind, seed, size):
    for hold in [(), *zip(FAMILIES[kind].holdable)]:
        family, starts = case(kind, seed, size, hold)
        run = run_from(family, starts[..., -1], 60)
        assert (np.diff(run.log_likelihood) >= -1e-11 * np.abs(run.log_likelihood[1:]) - 1e-12).all()
        assert (run.theta[family.held] == starts[..., -1:][family.held]).all()
        assert run.responsibilities(0).sum(axis=1) == approx(1)


@few
@cases
def test_order_and_labels_change_nothing(kind, seed, size):
    family, starts = case(kind, seed, size)
    start = starts[..., -1]
    run = tc.fit(family.data, family.unpack(start), max_iter=3)
    order = np.random.default_rng(seed).permutation(size)
    shuffled = tc.fit(rows_of(family.data, order), family.unpack(start), max_iter=3)
    swapped = tc.fit(family.data, family.unpack(start[:, ::-1]), max_iter=3)
    assert shuffled.theta[..., -1] == approx(run.theta[..., -1])
    assert shuffled.responsibilities(1) == approx(run.responsibilities(1)[order], abs=1e-9)
    assert swapped.theta[:, ::-1, -1] == approx(run.theta[..., -1])


@few
@cases
def test_a_count_is_the_same_as_repeating_the_row(kind, seed, size):
    family, starts = case(kind, seed, size)
    count = np.arange(size) % 3
    counted, repeated = (
        tc.fit(data, family.unpack(starts[..., 0]), max_iter=3)
        for data in (
            rows_of(family.data, slice(None), count),
            rows_of(family.data, np.repeat(range(size), count)),
        )
    )
    assert counted.theta[..., -1] == approx(repeated.theta[..., -1])
    assert counted.log_likelihood[0] == approx(repeated.log_likelihood[0])


@few
@cases
def test_a_start_ends_the_same_to_the_last_bit_alone_or_in_a_batch(kind, seed, size):
    family, starts = case(kind, seed, size, starts=37)
    ends = climb(family, starts, 80)
    for i in (0, 17, 36):
        run = run_from(family, starts[..., i], 80)
        assert (run.theta[..., -1] == ends.theta[..., i]).all()
        assert (run.log_likelihood[-1], run.iterations, run.stop) == (
            ends.log_likelihood[i],
            ends.iterations[i],
            ends.stop[i],
        )


@few
@cases
def test_the_bound_touches_stays_below_and_peaks_at_the_next_theta(kind, seed, size):
    family, starts = case(kind, seed, size)
    run = run_from(family, starts[..., 0], 1)
    assert next_theta(family, starts[..., 0]) == approx(run.theta[..., 1])
    bound = lower_bound(family, run.theta[..., 0], run.theta[..., 1])
    assert bound.lower[bound.at(0)] == approx(run.log_likelihood[0])
    assert bound.log_likelihood[bound.at(1)] == approx(run.log_likelihood[1])
    assert (bound.lower <= bound.log_likelihood + 1e-9).all()
    assert bound.lower[bound.at(1)] == approx(bound.lower.max())


@few
@cases
def test_listing_every_hidden_sequence_gives_q(kind, seed, size):
    family, starts = case(kind, seed, size)
    theta, improved = starts[..., 0], next_theta(family, starts[..., 0])
    listed = enumerate_hidden(family, theta, improved, 4)
    assert listed.sequences.tolist() == [list(z) for z in product([0, 1], repeat=4)]
    first_four = FAMILIES[kind](rows_of(family.data, slice(4)), 2, (), False)
    bound = lower_bound(first_four, theta, improved)
    assert [listed.q, listed.closed_form] == approx([bound.q[bound.at(1)]] * 2)


@settings(max_examples=8)
@cases
def test_the_path_drawn_on_a_landscape_only_climbs(kind, seed, size):
    family, starts = case(kind, seed, size)
    run = run_from(family, starts[..., -1], 20)
    for i in (0, run.iterations // 2):
        ground = landscape(run, i, (0, 1), np.arange(run.iterations + 1))
        assert {i, i + 1} <= set(ground.uphill)
        drawn = over_plane(run.theta[..., i], (0, 1), *run.theta[LOCATION][:, ground.uphill])
        assert (np.diff(climb(family, drawn, 0).log_likelihood) > -1e-8).all()

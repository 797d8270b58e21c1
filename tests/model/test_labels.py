import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linear_sum_assignment

import threecoin as tc
from tests.known import TWO_MAXIMA
from tests.report.told import told
from threecoin.model.engine.squarem import squarem
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.inference import intervals
from threecoin.model.starts.labels import best_assignments, matched, ordered, pairings
from threecoin.model.starts.overview import overviews


def test_label_swaps_that_a_hold_allows_are_one_solution():
    _, run = told("example=lesser-maximum&hold=weights")
    maxima = next(overviews(run.family, run.theta[..., 0], (0, 1))).survey.maxima
    assert len(maxima) > 3
    assert all(s.theta[0].tolist() == [0.3, 0.3, 0.4] for s in maxima)
    assert (-np.diff([s.log_likelihood for s in maxima]) > 1e-6).all()


def test_a_held_coin_keeps_its_name():
    run = tc.fit(TWO_MAXIMA, tc.Coins(0.5, 0.9, 0.2), hold=("p",))
    assert (ordered(run.family, run.theta) == run.theta).all()
    assert (matched(run.family, run.theta[:, ::-1, -1:], run.theta[..., -1]) == run.theta[:, ::-1, -1:]).all()


def test_components_with_one_mean_are_matched_by_their_widths():
    x = np.random.default_rng(0).normal(0, np.repeat([1, 5], 100))
    reference = np.array([[0.5, 0.5], [-0.1, 0.1], [1, 25]])
    others = np.stack([[[0.5, 0.5], [0.3, -0.2], [1.2, 22]], [[0.5, 0.5], [-0.3, 0.2], [22, 1.2]]], axis=-1)
    assert pairings(GaussianFamily(tc.Values(x)), others, reference).T.tolist() == [[0, 1], [1, 0]]


def test_intervals_do_not_depend_on_the_names_that_resamples_end_with(monkeypatch):
    data = tc.Tosses(np.random.default_rng(0).binomial(20, np.repeat([0.8, 0.3], 40)), 20)
    plain = tc.find_groups(data)

    def swapping(*arguments, **keywords):
        ends = squarem(*arguments, **keywords)
        ends.theta[..., 1::2] = ends.theta[:, ::-1, 1::2].copy()
        return ends

    monkeypatch.setattr(intervals, "squarem", swapping)
    assert np.array(tc.find_groups(data).bounds) == approx(np.array(plain.bounds))


@pytest.mark.parametrize("k", [1, 2, 3, 6, 10])
def test_assignments_agree_with_scipy(k):
    scores = np.random.default_rng(k).normal(size=(k, k, 20))
    expected = [linear_sum_assignment(scores[..., n], maximize=True)[1].tolist() for n in range(20)]
    assert best_assignments(scores).T.tolist() == expected

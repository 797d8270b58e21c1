"""Many starts: maps, solutions, the ridge, the best of many, and intervals."""

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests.known import BOOK, FIVE_ROUNDS, SAXONY, TRIPLES, TWO_MAXIMA, TWO_TOSSES
from threecoin.model.explain.counting import count_visible
from threecoin.model.explain.ridge import third_parameter
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.two_coins import TWO_COINS
from threecoin.model.inference.diagnosis import diagnose, shortfall
from threecoin.model.starts.maps import start_map
from threecoin.model.starts.optima import survey


def theta(*values):
    return TWO_COINS.pack(tc.Coins(*values))[..., 0]


def map_of(data, start=(0.5, 0.4, 0.6), hold=(), size=101):
    return start_map(CoinFamily(data, hold=hold), theta(*start), size=size)


def surveyed(*arguments, **keywords):
    return survey(map_of(*arguments, **keywords).ends)


def test_two_maxima_and_the_stuck_diagonal():
    found = surveyed(TWO_MAXIMA)
    assert [(s.kind, s.best) for s in found.solutions] == [
        ("maximum", True),
        ("maximum", False),
        ("equal", False),
    ]
    assert [s.log_likelihood for s in found.maxima] == approx([-41.018514, -43.262559], abs=1e-6)
    assert ((found.reached == 2).reshape(101, 101) == np.eye(101)).all()


@pytest.mark.parametrize(
    ("data", "kinds"), [(BOOK, ["unidentifiable"]), (TWO_TOSSES, ["unidentifiable", "equal"])]
)
def test_too_few_tosses_give_a_ridge_not_thousands_of_optima(data, kinds):
    assert [s.kind for s in surveyed(data).solutions] == kinds


def test_holding_a_parameter_can_remove_the_ridge():
    assert [s.kind for s in surveyed(TWO_TOSSES, hold=["pi"], size=21).solutions] == ["maximum", "equal"]
    held = map_of(TWO_MAXIMA, hold=["p"], size=21)
    assert (held.ends.final.p == 0.4).all()


def test_a_symmetric_saddle_is_no_maximum():
    found = surveyed(tc.Tosses([0, 5, 5, 5, 10], 10), size=21)
    assert all(s.log_likelihood == approx(found.maxima[0].log_likelihood) for s in found.maxima)


@pytest.mark.parametrize(
    ("data", "log_likelihood"),
    [(TWO_MAXIMA, -41.018514), (FIVE_ROUNDS, -31.568695), (SAXONY, -50767.1744), (BOOK, -6.730117)],
)
def test_no_start_means_the_best_of_many(data, log_likelihood):
    run = tc.fit(data)
    assert run.log_likelihood[-1] == approx(log_likelihood, rel=1e-9, abs=1e-6)
    assert run.final == tc.fit(data).final


def test_the_best_of_many_finds_close_coins_in_very_long_trials():
    end = tc.fit(tc.Tosses([500_000_000, 500_010_000, 501_000_000, 501_010_000], 10**9)).final
    assert sorted([end.p, end.q]) == approx([0.500005, 0.501005], abs=1e-9)


def test_diagnosis():
    def of(data, *start):
        return diagnose(tc.fit(data, tc.Coins(*start)))

    assert of(BOOK, 0.4, 0.6, 0.7).ridge
    assert of(TWO_TOSSES, 0.5, 0.2, 0.7).ridge
    assert not of(tc.Tosses([0, 0, 2, 2], 2), 0.5, 0.2, 0.7).ridge  # only (.5, 0, 1) gives no mixed pair
    assert of(TRIPLES, 0.3, 0.7, 0.7).twins
    assert of(TRIPLES, 1, 0.7, 0.2).unused == (1,)
    one_coin = 33 * np.log(0.66) + 17 * np.log(0.34)
    assert of(FIVE_ROUNDS, 0.5, 0.6, 0.5).bic_gain == approx(
        2 * (-31.568695 - one_coin) - 2 * np.log(5), abs=1e-5
    )
    lesser = tc.fit(TWO_MAXIMA, tc.Coins(0.5, 0.1, 0.6))
    assert shortfall(lesser, tc.fit(TWO_MAXIMA)) == approx(43.262559 - 41.018514, abs=1e-5)


def test_two_parameters_fix_the_third_on_the_ridge():
    assert third_parameter(0.6, p=51 / 95, q=119 / 185) == approx(76 / 187)
    assert third_parameter(0.6, pi=0.5, p=0.4) == approx(0.8)
    assert third_parameter(0.6, pi=0.2, q=0.1) == approx(2.6)
    assert third_parameter(0.6, p=0.6, q=0.6) is None
    assert third_parameter(0.6, pi=1, p=0.5) == np.inf


def test_counting_with_the_hidden_coin_visible():
    # Do and Batzoglou's figure 1a: 24 heads in 30 tosses, and 9 in 20.
    counted = count_visible(CoinFamily(FIVE_ROUNDS), np.array([1, 0, 0, 1, 0]), theta(0.5, 0.5, 0.5))
    assert TWO_COINS.unpack(counted) == approx((0.6, 0.8, 0.45))

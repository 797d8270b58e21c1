import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests import textbook
from tests.known import BETA_BLOCKER, BOOK, TWO_MAXIMA
from threecoin.model.condense.tosses import condense_tosses
from threecoin.model.families.coins import CoinFamily
from threecoin.model.inference.diagnosis import diagnose


def rising(run):
    order = np.argsort(run.final.chances)
    return run.final.weights[order], run.final.chances[order]


def test_three_coins_on_three_clusters():
    run = tc.fit(TWO_MAXIMA, components=3)
    weights, chances = rising(run)
    assert weights == approx([0.243712, 0.386621, 0.369667], abs=1e-6)
    assert chances == approx([0.048930, 0.498975, 0.967522], abs=1e-6)
    assert run.log_likelihood[-1] == approx(-37.713628, abs=1e-6)


def test_bic_picks_four_groups_of_beta_blocker_trials():
    found = tc.find_groups(BETA_BLOCKER)
    assert [c.log_likelihood for c in found.candidates[1:4]] == approx(
        [-6021.6267, -6002.6866, -5996.5591], abs=1e-4
    )
    assert found.components == 4


def test_two_binomials_are_the_two_coins_under_other_names():
    run = tc.fit(BOOK, tc.Binomials([0.4, 0.6], [0.6, 0.7]))
    assert [*run.final.weights, *run.final.chances] == approx([76 / 187, 111 / 187, 51 / 95, 119 / 185])
    assert isinstance(tc.fit(TWO_MAXIMA, components=2).final, tc.Coins)


def test_one_coin_is_plain_counting():
    assert tc.fit(TWO_MAXIMA, components=1).final.chances == approx([45 / 80])


@pytest.mark.parametrize("k", [3, 10])
def test_each_step_agrees_with_the_textbook(k):
    rng = np.random.default_rng(k)
    tosses = rng.integers(1, 40, 300)
    heads = rng.binomial(tosses, rng.random(300))
    run = tc.fit(tc.Tosses(heads, tosses), tc.Binomials(rng.dirichlet([5] * k), rng.random(k)), max_iter=5)
    for i in range(5):
        assert np.array(run.path[i + 1]) == approx(np.array(textbook.coins_step(heads, tosses, *run.path[i])))


@pytest.mark.parametrize(
    ("heads", "tosses", "rates"),
    [
        ([3, 4, 5, 4, 38, 42, 40, 41, 155, 160, 165, 162], 200_000, [16 / 8e5, 161 / 8e5, 642 / 8e5]),
        ([19, 20, 22, 18, 88, 92, 90, 91], 10**8, [79 / 4e8, 361 / 4e8]),
        ([10**8 - h for h in (88, 92, 90, 91, 19, 20, 22, 18)], 10**8, [1 - 361 / 4e8, 1 - 79 / 4e8]),
    ],
)
def test_rare_events_are_found_and_told_apart(heads, tosses, rates):
    run = tc.fit(tc.Tosses(heads, tosses), components=len(rates))
    assert np.sort(run.theta[1, :, -1]) == approx(rates, rel=1e-5, abs=0)
    assert run.stop == "converged"
    assert diagnose(run).determined


def test_k_coins_need_2k_minus_1_tosses():
    assert [CoinFamily(tc.Tosses([0, 2, 4], m), 3).underdetermined for m in (4, 5)] == [True, False]


def test_condensed_trials_of_many_lengths_are_as_spread_as_the_trials_themselves():
    rng = np.random.default_rng(0)
    lengths = rng.integers(200, 5000, 60_000)
    data = tc.Tosses(rng.binomial(lengths, 0.5), lengths)
    short = condense_tosses(data)

    def dispersion(trials):
        return np.average((trials.heads - trials.tosses / 2) ** 2 / (trials.tosses / 4), weights=trials.count)

    assert (len(short) <= 3500, short.size) == (True, 60_000)
    assert dispersion(short) == approx(dispersion(data), rel=0.005)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import threecoin as tc
from tests import textbook
from tests.known import BOOK, FIVE_ROUNDS, SADDLE, SAXONY, TRIPLES, TWO_MAXIMA, TWO_TOSSES

chances = st.floats(0.02, 0.98)
starts = st.builds(tc.Coins, chances, chances, chances)
trial = st.integers(1, 20).flatmap(lambda m: st.tuples(st.integers(0, m), st.just(m)))
trials = st.lists(trial, min_size=1, max_size=90).map(np.array)


@pytest.mark.parametrize(
    ("data", "start", "end", "digits", "log_likelihood"),
    [
        (BOOK, (0.4, 0.6, 0.7), (76 / 187, 51 / 95, 119 / 185), 14, -6.730117),
        (BOOK, (0.5, 0.5, 0.5), (0.5, 0.6, 0.6), 14, -6.730117),
        (BOOK, (0.46, 0.55, 0.67), (0.4619, 0.5346, 0.6561), 4, -6.730117),
        (tc.Tosses([1] * 6 + [0] * 4, 1), (0.4, 0.6, 0.7), (76 / 187, 51 / 95, 119 / 185), 14, None),
        (tc.Tosses([1, 1, 1, 0], 1), (0.2, 0.9, 0.3), (0.330049, 0.973881, 0.639706), 6, -2.249341),
        (FIVE_ROUNDS, (0.5, 0.6, 0.5), (0.522751, 0.793368, 0.513917), 6, -31.568695),
        (TRIPLES, (0.3, 0.3, 0.6), (0.5, 0, 1), 6, None),
        (TRIPLES, (0.3, 0.7, 0.7), (0.3, 0.5, 0.5), 12, None),
        (TRIPLES, (0.3, 0.7001, 0.7), (0.5, 1, 0), 6, None),
        (SADDLE, (0.5, 0.5, 0.5001), (0.5, 0.150009, 0.849991), 6, None),
        (TWO_MAXIMA, (0.5, 0.1, 0.6), (0.250047, 0.050182, 0.733316), 6, -43.262559),
        (TWO_MAXIMA, (0.5, 0.4, 0.9), (0.625195, 0.320192, 0.966682), 6, -41.018514),
        (tc.Tosses([1000, 1040, 1600, 1640], 2000), (0.5, 0.4, 0.9), (0.5, 0.51, 0.81), 9, None),
        (tc.Tosses([1, 0, 1], 1), (1, 0.5, 0.5), (1, 2 / 3, 0.5), 14, None),
        (SAXONY, (0.5, 0.4, 0.6), (0.720047, 0.481430, 0.616400), 6, -50767.1744),
    ],
)
def test_known_answers(data, start, end, digits, log_likelihood):
    run = tc.fit(data, tc.Coins(*start))
    assert run.stop == "converged"
    assert run.path[0] == start
    assert run.final == approx(end, abs=0.61 * 10.0**-digits)
    if log_likelihood is not None:
        assert run.log_likelihood[-1] == approx(log_likelihood, rel=1e-9, abs=1e-6)


def test_each_iteration_carries_its_own_log_likelihood_and_responsibilities():
    assert tc.fit(tc.Tosses([1, 1, 1, 0], 1), tc.Coins(0.2, 0.9, 0.3)).log_likelihood == approx(
        [-3.147229, -2.249341], abs=1e-6
    )
    responsibilities = tc.fit(BOOK, tc.Coins(0.4, 0.6, 0.7)).responsibilities(0)
    assert responsibilities[:, 0] == approx(np.where(BOOK.heads, 4 / 11, 8 / 17))
    assert tc.fit(TRIPLES, tc.Coins(0.3, 0.3, 0.6)).path[1] == approx(
        (0.373765, 0.068021, 0.757825), abs=1e-6
    )


def test_do_and_batzoglou_with_pi_held():
    path = tc.fit(FIVE_ROUNDS, tc.Coins(0.5, 0.6, 0.5), hold=("pi",)).path
    assert path[1] == approx((0.5, 0.71, 0.58), abs=0.005)
    assert path[10] == approx((0.5, 0.80, 0.52), abs=0.005)


def test_two_tosses_leave_many_equally_good_ends():
    first, second = (tc.fit(TWO_TOSSES, tc.Coins(pi, 0.2, 0.7)) for pi in (0.5, 0.2))
    assert [first.log_likelihood[-1], second.log_likelihood[-1]] == approx([-10.043859] * 2, abs=1e-6)
    assert abs(first.final.pi - second.final.pi) > 0.05


def test_an_impossible_start_names_the_trial():
    with pytest.raises(tc.InputError, match="observation 2 impossible"):
        tc.fit(tc.Tosses([1, 0, 1], 1), tc.Coins(0.5, 1, 1))


@pytest.mark.parametrize("offset", [1e-4, 1e-8, 1e-12])
@pytest.mark.parametrize(("data", "spread"), [(SADDLE, 0.699982), (FIVE_ROUNDS, 0.279451)])
def test_a_start_beside_a_saddle_is_not_taken_for_converged(data, spread, offset):
    end = tc.fit(data, tc.Coins(0.5, 0.5, 0.5 + offset)).final
    assert end.q - end.p == approx(spread, abs=2e-6)


@pytest.mark.parametrize("start", [(1e-14, 0.9, 0.5), (0.5, 1e-14, 0.6), (1 - 1e-13, 0.4, 0.9)])
def test_a_start_beside_an_edge_is_not_taken_for_converged(start):
    end = start
    for _ in range(3000):
        end = textbook.coin_step(TWO_MAXIMA.heads, TWO_MAXIMA.tosses, *end)
    assert tc.fit(TWO_MAXIMA, tc.Coins(*start)).final == approx(end, abs=1e-6)


def test_equal_coins_never_part():
    rng = np.random.default_rng(0)
    chance = rng.random(200)
    ends = tc.fit_many(TWO_MAXIMA, tc.Coins(rng.random(200), chance, chance))
    assert (ends.final.p == ends.final.q).all()


def test_converged_means_within_a_millionth_of_the_end():
    rng = np.random.default_rng(1)
    heads = rng.binomial(6, rng.choice([0.4, 0.62], (80, 30)))
    runs = [tc.fit(tc.Tosses(row, 6), tc.Coins(*rng.uniform(0.05, 0.95, 3)), max_iter=3000) for row in heads]
    done = [run.stop == "converged" for run in runs]
    assert sum(done) > 50
    claimed = np.array([run.final for run in runs])[done]
    pi, p, q = claimed.T[..., None]
    for _ in range(8000):
        from_b, from_c = textbook.coin_terms(heads[done], 6, pi, p, q)
        mu, nu = from_b / (from_b + from_c), from_c / (from_b + from_c)
        pi = mu.mean(1, keepdims=True)
        p, q = ((w * heads[done]).sum(1, keepdims=True) / (6 * w.sum(1, keepdims=True)) for w in (mu, nu))
    assert np.hstack([pi, p, q]) == approx(claimed, abs=1e-6)


def test_the_limit_counts_whole_iterations():
    run = tc.fit(SAXONY, tc.Coins(0.5, 0.4, 0.6), max_iter=25)
    assert (run.stop, len(run.path), len(run.log_likelihood)) == ("iteration_limit", 26, 26)
    assert tc.fit(BOOK, tc.Coins(0.4, 0.6, 0.7), max_iter=1).stop == "converged"


@given(trials, starts)
def test_every_step_agrees_with_the_textbook(rows, start):
    heads, tosses = rows.T
    run = tc.fit(tc.Tosses(heads, tosses), start, max_iter=6)
    for i in range(run.iterations):
        if 1e-6 < run.path[i + 1].pi < 1 - 1e-6:
            assert run.path[i + 1] == approx(textbook.coin_step(heads, tosses, *run.path[i]), abs=1e-9)
        assert run.log_likelihood[i] == approx(textbook.coin_log_likelihood(heads, tosses, *run.path[i]))


@given(st.lists(st.integers(0, 1), min_size=1, max_size=50), starts)
def test_one_toss_lands_on_the_ridge_in_one_step(heads, start):
    run = tc.fit(tc.Tosses(heads, 1), start)
    pi, p, q = run.path[1]
    assert pi * p + (1 - pi) * q == approx(np.mean(heads), abs=1e-12)
    assert (run.iterations, run.stop) == (1, "converged")


extreme = st.sampled_from([0, 1, 1e-300, 0.5, 1 - 1e-16, 0.3])
long_trial = st.sampled_from([1, 7, 10**9]).flatmap(
    lambda m: st.tuples(st.sampled_from([0, m // 3, m]), st.just(m))
)


@given(st.lists(long_trial, min_size=1, max_size=5), extreme, extreme, extreme)
def test_extremes_give_a_finite_answer_or_a_refusal(rows, pi, p, q):
    try:
        run = tc.fit(tc.Tosses(*zip(*rows, strict=True)), tc.Coins(pi, p, q), max_iter=200)
    except tc.InputError as error:
        refusal = error.code
    else:
        assert ((run.theta >= 0) & (run.theta <= 1)).all()
        assert (run.log_likelihood > -1e15).all()
        assert run.responsibilities(-1).sum(axis=1) == approx(1)
        return
    assert refusal == "impossible_start"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tc.Tosses([1, 11], 10), "Row 2 has more heads"),
        (lambda: tc.Tosses([1, 2.5], 10), "Row 2.*whole number"),
        (lambda: tc.Tosses([1, np.nan], 10), "Row 2"),
        (lambda: tc.Tosses([], 10), "no observations"),
        (lambda: tc.Tosses([1], 10**9 + 1), "1,000,000,000"),
        (lambda: tc.Tosses([1, 2], [3, 3, 3]), "3 entries"),
        (lambda: tc.fit(BOOK, tc.Coins(0.5, 1.2, 0.5)), "p is 1.2"),
        (lambda: tc.fit(BOOK, tc.Coins(np.nan, 0.2, 0.5)), "π is nan"),
        (lambda: tc.fit(BOOK, tc.Coins(0.5, 0.2, 0.5), hold=("r",)), "pi, p, q"),
        (lambda: tc.fit(BOOK, hold=("pi",)), "give initial values"),
        (lambda: tc.fit(BOOK, (0.5, 0.2, 0.5)), "need initial values of the type Coins"),
        (lambda: tc.fit(BOOK, components=11), "1 to 10"),
        (lambda: tc.fit(BOOK, shared_variance=True), "no variance to share"),
        (lambda: tc.fit(BOOK, tc.Binomials([0.5, 0.5], [0.2, 7])), "2 has the chance 7"),
        (lambda: tc.fit([1, 0]), "Tosses, Values"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(tc.InputError, match=message):
        call()

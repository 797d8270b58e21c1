"""`find_groups` on awkward data, and on data whose answers are published."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import threecoin as tc
from tests import known
from tests.report.told import told
from threecoin import Doubt
from threecoin.model.inference.diagnosis import equally_good
from threecoin.report.verdict import judge


def quantiles(n, mean=0, sd=1):
    return stats.norm.ppf((np.arange(n) + 0.5) / n, mean, sd)


TWO = np.concatenate([quantiles(30, 10), quantiles(30, 20)]).round(2)
RARE = tc.Tosses([3, 4, 5, 4, 38, 42, 40, 41, 155, 160, 165, 162], 200_000)


def with_two(*extra):
    return tc.Values([*TWO, *extra])


@pytest.mark.parametrize(
    "extra", [[], [60], [999], [200, 210], [0] * 15, [27], [60, -99, 1e5, 999, *[0] * 9]]
)
def test_strays_and_piles_bend_no_group(extra):
    found = tc.find_groups(with_two(*extra))
    assert (found.components, found.doubts) == (2, ())
    assert found.final.means == approx([10, 20])
    assert found.final.variances == approx([TWO[:30].var()] * 2)
    assert found.groups.tolist() == [0] * 30 + [1] * 30 + [-1] * len(extra)


def test_what_is_set_aside_is_named_by_its_row_in_the_file():
    text = str(tc.find_groups(tc.Values([*TWO, 999, *[0] * 15], rows=np.arange(76) + 2)))
    assert "row 62 (999)" in text
    assert "15 values of exactly 0, in rows 63–77" in text


def test_strays_can_be_put_back_and_nothing_collapses():
    found = tc.find_groups(with_two(999), set_aside=False)
    assert found.final.means == approx([10, 20, 999])
    assert found.doubts == (Doubt.SMALL_GROUP,)


@pytest.mark.parametrize(
    ("data", "groups"),
    [
        (tc.Tosses([9, 11, 10, 12, 8] * 4 + [95], 100), 1),
        (tc.Counts([1, 2, 3, 2, 0, 4] * 6 + [20, 22, 18, 25, 17] * 4 + [900]), 2),
        (tc.Points([*known.OLD_FAITHFUL.x, [3.6, 790]]), 2),
        (tc.Values([1, 2, 3, 4, 5, 99], [10, 40, 90, 45, 15, 30]), 1),
    ],
)
def test_a_mistyped_row_of_any_kind(data, groups):
    found = tc.find_groups(data)
    assert found.components == groups
    assert np.flatnonzero(found.groups < 0).tolist() == [len(data) - 1]


@pytest.mark.parametrize("spelled_out", [False, True])
def test_ratings_are_one_group(spelled_out):
    ratings = [1, 2, 3, 4, 5], [10, 40, 90, 45, 15]
    found = tc.find_groups(tc.Values(np.repeat(*ratings)) if spelled_out else tc.Values(*ratings))
    assert (found.components, found.doubts, found.aside.tolist()) == (1, (), [])
    assert found.low.means < found.final.means == approx([3.075])


def test_no_group_is_narrower_than_the_resolution():
    found = tc.find_groups(tc.Values([1, 2, 3, 4, 5], [10, 40, 90, 45, 15]), components=3)
    assert found.final.variances.min() >= 0.5**2
    assert found.doubts[0] == Doubt.TOO_MANY


def test_rare_rates_are_told_apart_and_read_as_rates():
    found = tc.find_groups(RARE)
    assert (type(found.final), found.doubts) == (tc.Binomials, ())
    assert found.final.chances == approx([16 / 8e5, 161 / 8e5, 642 / 8e5])
    assert all(f" {rate} per 100,000" in str(found) for rate in ("2.0", "20.1", "80.3"))
    assert "<0.1%" not in str(found)
    low, high = tc.find_groups(tc.Tosses([19, 20, 22, 18, 88, 92, 90, 91], 10**8)).final.chances
    assert high / low == approx(361 / 79)


def test_groups_with_one_mean_keep_their_own_intervals():
    found = tc.find_groups(tc.Values([*quantiles(120), *quantiles(80, sd=5)]), components=2)
    bounds = np.sort(np.sqrt([found.low.variances, found.high.variances]))
    assert approx(np.array([[0.82, 1.21], [4.24, 5.73]]), rel=0.12) == bounds.T


@pytest.mark.parametrize("seed", range(5))
def test_intervals_span_a_ridge(seed):
    random, tosses = np.random.default_rng(seed), [2] * 200 + [3]
    found = tc.find_groups(tc.Tosses(random.binomial(tosses, random.choice([0.85, 0.15], 201)), tosses), 2)
    assert found.doubts
    assert (found.low.chances < [0.15, 0.85]).all()
    assert (found.high.chances > [0.15, 0.85]).all()


@pytest.mark.parametrize("data", [known.BOOK, known.TWO_TOSSES, tc.Responses([[0, 1], [1, 1], [1, 0]] * 9)])
def test_too_few_outcomes_reveal_no_groups(data):
    assert tc.find_groups(data).doubts[0] == Doubt.UNDETERMINED
    two = tc.find_groups(data, components=2)
    assert (two.doubts, two.low, two.high) == ((Doubt.UNDETERMINED,), None, None)
    assert "%" not in str(two)


@pytest.mark.parametrize(
    "draw",
    [
        lambda r: tc.Tosses(r.binomial(20, r.beta(8, 8, 150)), 20),
        lambda r: tc.Values(r.lognormal(0, 0.6, 200)),
        lambda r: tc.Values(-r.exponential(5, 200).round()),
        lambda r: tc.Counts(r.negative_binomial(3, 0.3, 300)),
        lambda r: tc.Responses(r.logistic(size=(300, 8)) < r.normal(0, 1.5, (300, 1))),
        lambda r: tc.Points(r.lognormal(0, 0.5, (150, 2))),
    ],
)
def test_one_smooth_population_is_not_green(draw):
    found = tc.find_groups(draw(np.random.default_rng(1)))
    assert Doubt.ONE_POPULATION in found.doubts
    assert found.aside.tolist() == []


def test_the_rivals_are_the_published_distributions():
    saxony, notices = (tc.find_groups(d).contest for d in (known.SAXONY, known.DEATH_NOTICES))
    heads, count = known.SAXONY.heads, known.SAXONY.count
    ways = stats.binom.logpmf(heads, 12, 0.5) + 12 * np.log(2)
    assert saxony.log_likelihood == approx(
        count @ (stats.betabinom.logpmf(heads, 12, 34.1, 31.58) - ways), abs=0.01
    )
    x, count = known.DEATH_NOTICES.tally
    shapes = np.linspace(5, 20, 300)[:, None]
    heights = stats.nbinom.logpmf(x, shapes, shapes / (shapes + count @ x / count.sum())) @ count
    assert notices.log_likelihood == approx(heights.max(), abs=1e-3)


@pytest.mark.parametrize("digits", [0, 6])
def test_capped_scores_are_one_group_and_a_pile(digits):
    scores = np.minimum(quantiles(400, 88, 12), 100).round(digits)
    found = tc.find_groups(tc.Values(scores))
    assert (found.components, found.doubts) == (1, ())
    assert ((found.groups == -1) == (scores == 100)).all()
    assert [*found.final.means, *found.final.variances**0.5] == approx([88, 12], abs=0.2)


def test_a_quiz_with_equal_scores_has_two_classes():
    slips = np.random.default_rng(0).random((40, 6)) < 0.05
    found = tc.find_groups(
        tc.Responses(np.repeat([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]], 20, axis=0) ^ slips)
    )
    assert (found.components, found.doubts) == (2, ())
    assert found.candidates[0].bic - found.fit.bic == approx(200, abs=50)
    assert (found.groups == np.repeat([1, 0], 20)).sum() >= 39  # one pupil slipped three times


def test_a_hold_can_leave_two_answers_that_tie():
    data = tc.Tosses([0, 1, 2], 2, [300, 400, 300])
    run = tc.fit(data, tc.Coins(0.3, 0.7, 0.4), hold=("pi",))
    assert [run.final.p, run.final.q, *equally_good(run)[1]] == approx([0.84, 0.35, 0.16, 0.65], abs=0.005)
    assert equally_good(tc.fit(data, tc.Coins(0.5, 0.7, 0.4), hold=("pi",))) is None  # only the names differ
    verdict = judge(*told("start=0.3,0.7,0.4&hold=pi", data), run)
    assert (verdict.finding, "0.1584" in verdict.sentences[1]) == ("tie", True)


def test_a_shared_variance_gets_at_least_the_classical_interval():
    found = tc.find_groups(tc.Values(np.add.outer([0, 20, 40], range(4)).ravel()), 3, shared_variance=True)
    assert 5.56 <= found.high.variances.min() < 6.5


def test_one_group_gets_the_classical_intervals():
    x = np.random.default_rng(0).normal(size=20)
    found = tc.find_groups(tc.Values(x))
    assert found.high.variances == approx([20 * x.var() / 8.907], rel=0.01)  # χ² with 19 degrees of freedom
    assert found.high.means - x.mean() == approx([2.093 * x.std(ddof=1) / 20**0.5], rel=1e-3)  # Student's t
    assert (found.low.weights, found.high.weights) == (1, 1)
    none = tc.find_groups(tc.Tosses([0] * 10, 2))
    assert none.high.chances == approx([0.161], abs=1e-3)  # Wilson's bound for 0 heads in 20


def test_intervals_match_theory_when_the_groups_are_obvious():
    random = np.random.default_rng(0)
    found = tc.find_groups(tc.Tosses(random.binomial(50, np.repeat([0.1, 0.9], [700, 300])), 50))
    errors = np.sqrt([[0.21 / 1000] * 2, [0.09 / 35_000, 0.09 / 15_000]])
    assert np.subtract(found.high, found.low) == approx(2 * 1.96 * errors, rel=0.15)
    found = tc.find_groups(tc.Values(random.normal(np.repeat([0, 20], 20_000))))
    assert found.high.means - found.low.means == approx([2 * 1.96 / np.sqrt(20_000)] * 2, rel=0.15)


@pytest.mark.parametrize(
    ("data", "options", "k", "log_likelihood"),
    [
        (known.EXERCISE_9_3, {}, 2, -71.06336),
        (known.BETA_BLOCKER, {}, 4, -5996.5591),
        (known.SAXONY, {}, 2, -50767.1744),
        (known.DEATH_NOTICES, {}, 2, -1989.9459),
        (known.CARCINOMA, {}, 3, -293.7050),
        (known.OLD_FAITHFUL, {}, 2, -1126.3159),  # three components with one covariance
        (known.PENGUINS, {}, 3, -2187.6318),
    ],
)
def test_published_fits_and_their_choice_of_k(data, options, k, log_likelihood):
    found = tc.find_groups(data, **options)
    assert (found.components, found.log_likelihood) == (k, approx(log_likelihood, abs=1e-4))
    assert found.aside.tolist() == []
    for low, estimate, high in zip(found.low, found.final, found.high, strict=True):
        assert ((low <= estimate + 1e-9) & (estimate - 1e-9 <= high)).all()


def test_one_long_row_among_single_tosses_does_not_vouch_for_one_group():
    assert tc.find_groups(tc.Tosses([0, 1, 2], [1, 1, 3], [200, 300, 1])).doubts[0] == Doubt.UNDETERMINED


def test_many_coarsely_rounded_values_are_still_one_group():
    found = tc.find_groups(tc.Values(quantiles(20_000, 3, 0.7).round()))
    assert (found.components, found.doubts) == (1, ())


def test_a_pile_that_is_put_back_is_doubted():
    assert tc.find_groups(with_two(*[0] * 15), set_aside=False).doubts == (Doubt.NARROW_GROUP,)


def test_far_rows_are_a_group_if_they_lie_together_and_strays_if_not():
    together = tc.find_groups(tc.Values([*quantiles(200), *quantiles(6, 10)]))
    assert (together.components, len(together.aside)) == (2, 0)
    scattered = tc.find_groups(tc.Values([*quantiles(200), *quantiles(8, 0, 400)]))
    assert (scattered.components, len(scattered.aside)) == (1, 8)


def test_a_cap_that_cuts_one_of_several_groups_is_a_doubt():
    assert Doubt.CUT_OFF in tc.find_groups(tc.Values(np.minimum(TWO, 20.5))).doubts


def test_too_few_groups_still_get_estimates_and_rows():
    found = tc.find_groups(tc.Values([*TWO, *(TWO[:30] + 20)]), components=2)
    assert {Doubt.TOO_FEW, Doubt.MISFIT} <= set(found.doubts)
    assert (found.low.means < found.final.means).all()
    assert set(found.groups) == {0, 1}
    assert "With 3 groups the fit is clearly better" in str(found)


def test_data_more_even_than_any_coins_fail_the_fit_check():
    assert tc.find_groups(tc.Tosses([49, 50, 51] * 20, 100)).doubts == (Doubt.MISFIT,)


def test_a_close_call_names_the_other_number():
    found = tc.find_groups(known.EXERCISE_9_3)  # BIC is 155.87 for one group and 155.67 for two
    assert Doubt.CLOSE_CALL in found.doubts
    assert "close call with 1 group." in str(found)


@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e12, 0), (1, 1.7e9), (-1, 0)])
def test_the_finding_does_not_depend_on_unit_origin_or_order(unit, origin):
    x = np.random.default_rng(0).permutation([*TWO, 60, *[0] * 15])
    found = tc.find_groups(tc.Values(x * unit + origin))
    assert (found.components, found.doubts) == (2, ())
    assert np.sort((found.final.means - origin) / unit) == approx([10, 20])
    assert ((found.groups < 0) == np.isin(x, [0, 60])).all()


@pytest.mark.parametrize("seed", range(8))
def test_any_small_data_give_a_whole_finding_or_a_reason(seed):
    random = np.random.default_rng(seed)
    n, top = random.integers(2, 25), random.choice([1, 3, 10, 10**6])
    x = (random.random((n, 3)) ** random.choice([1, 8]) * top).round()
    count = random.integers(0, 4, n) + (np.arange(n) == 0) if seed % 2 else None
    for data in (
        tc.Tosses(x[:, 0], top, count),
        tc.Values(x[:, 0], count),
        tc.Counts(x[:, 0], count),
        tc.Responses(np.where(random.random((n, 3)) < 0.1, np.nan, x % 2), count),
        tc.Points(x[:, :2], count),
    ):
        try:
            found = tc.find_groups(data, [None, None, 1, 3][seed % 4])
        except tc.InputError:
            continue
        assert all(np.isfinite(field).all() for field in (*found.final, *(found.low or ())))
        assert -1 <= found.groups.min() <= found.groups.max() < found.components
        assert "nan" not in str(found)


def test_a_seed_repeats_and_bad_arguments_are_refused():
    assert str(tc.find_groups(RARE, seed=3)) == str(tc.find_groups(RARE, seed=3))
    for options, message in [
        ({"components": 0}, "1 to 10"),
        ({"seed": -1}, "seed"),
        ({"components": 2.5}, "1 to 10"),
    ]:
        with pytest.raises(tc.InputError, match=message):
            tc.find_groups(RARE, **options)


@pytest.mark.parametrize("seed", range(4))
def test_no_spike_wins_a_fit(seed):
    x = np.random.default_rng(seed).normal(size=60)
    for k in (2, 4):
        weights, _, variances = tc.fit(tc.Values([*x, 0.5, 0.5001]), components=k).final
        assert not ((weights * 62 < 4) & (variances < variances.max() / 25)).any()


def test_a_fit_that_can_only_collapse_names_the_row():
    with pytest.raises(tc.InputError, match="row 61"):
        tc.fit(with_two(999))

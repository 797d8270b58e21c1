"""Components that no valley parts are one group, on data that come from no mixture that is fitted."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import threecoin as tc
from tests import known
from threecoin import Doubt
from threecoin.model.fitting import family_of
from threecoin.model.inference.finding import find
from threecoin.model.inference.valleys import Line, Normals, chance_of_valley, saddles


def found_in(data, components=None, **options):
    """Without the intervals."""
    return find(family_of(data)(data, 1), components, **options)


def verdict(found):
    return found.components, found.doubts


def two_clouds(random, n, offset):
    return random.normal(size=(n, len(offset))) + np.outer(np.arange(n) % 2, offset)


def with_copy(random, chances, n=500):
    y = random.random((n, 6)) < random.choice(chances, n)[:, None]
    y[:, 1] = np.where(random.random(n) < 0.8, y[:, 0], y[:, 1])
    return tc.Responses(y, names=[f"q{i}" for i in range(1, 7)])


@pytest.fixture
def random():
    return np.random.default_rng(5)


def test_a_bent_cloud_is_one_group(random):
    x = random.normal(0, 1.5, 200)
    found = found_in(tc.Points(np.column_stack([x, x**2 / 2 + random.normal(0, 0.7, 200)])))
    assert found.fit.components > 1
    assert verdict(found) == (1, (Doubt.ONE_POPULATION,))


def test_skewed_groups_are_given_by_their_own_moments(random):
    low, high = random.lognormal(0, 0.5, 200), 12 + random.lognormal(0.5, 0.5, 100)
    found = tc.find_groups(tc.Values([*low, *high]), set_aside=False)
    assert found.fit.components > 2
    assert verdict(found) == (2, ())
    assert np.array(found.final) == approx(
        np.array([[2 / 3, 1 / 3], [low.mean(), high.mean()], [low.var(), high.var()]]), rel=1e-3
    )
    errors = np.sqrt([low.var() / 200, high.var() / 100])
    assert found.high.means - found.low.means == approx(2 * 2.05 * errors, rel=0.15)
    assert found.groups.tolist() == [0] * 200 + [1] * 100


@pytest.mark.parametrize(("chances", "groups"), [([0.5], 1), ([0.2, 0.8], 2)])
def test_a_copied_question_makes_no_group_and_is_named(random, chances, groups):
    found = tc.find_groups(with_copy(random, chances))
    assert verdict(found) == (groups, ())
    assert "“q1” and “q2”" in str(found)


def test_a_reversed_question_makes_no_group(random):
    odds = random.normal(0, 1.5, (300, 1)) + np.linspace(-1.5, 1.5, 8)
    found = found_in(tc.Responses((random.logistic(size=odds.shape) < odds) ^ (np.arange(8) == 2)))
    assert Doubt.ONE_POPULATION in found.doubts


@pytest.mark.parametrize(("n", "offset"), [(24, [3] * 4), (100, [0] * 9 + [6]), (120, [3] * 6 + [0] * 24)])
def test_few_rows_in_many_columns_show_their_groups(random, n, offset):
    found = found_in(tc.Points(two_clouds(random, n, offset)))
    assert verdict(found) == (2, ())
    assert abs(np.corrcoef(found.groups, np.arange(n) % 2)[0, 1]) > 0.9


def test_one_group_in_few_rows_is_too_few_to_tell(random):
    assert str(tc.find_groups(tc.Points(random.normal(size=(24, 4))))).startswith("There are too few rows")
    assert verdict(found_in(tc.Points(random.normal(size=(200, 4))))) == (1, ())


def test_long_thin_parallel_groups_are_found_however_they_are_tilted(random):
    """As crabs are: their size hides their kind in every column."""
    kind = np.arange(200) % 4
    shape = np.column_stack([np.zeros(200), kind % 2, kind // 2, np.zeros(200)]) * 6
    x = (shape + random.normal(size=(200, 4)) * [40, 1, 1, 1]) @ stats.ortho_group.rvs(4, random_state=1)
    found = found_in(tc.Points(x))
    assert verdict(found) == (4, ())
    assert len(set(zip(found.groups, kind, strict=True))) == 4


def test_old_faithful_has_two_groups_and_the_penguins_three_kinds():
    assert verdict(found_in(known.OLD_FAITHFUL)) == (2, ())
    assert verdict(found_in(known.OLD_FAITHFUL, 3)) == (3, (Doubt.OVERLAP,))
    penguins = tc.find_groups(known.PENGUINS)
    assert verdict(penguins) == (3, ())
    assert "Some of them overlap" in str(penguins)


def test_the_laboratory_sheet_has_three_groups_despite_a_skewed_column_and_blanks():
    path = Path(__file__).parents[1] / "data/inputs/lab-sheet.csv"
    x = np.genfromtxt(path, delimiter=",", skip_header=1, usecols=range(1, 5))
    made_from = [line.strip()[-1] for line in path.read_text().splitlines()[1:]]
    found = found_in(tc.Points(x))
    assert verdict(found) == (3, ())
    assert found.better_as_logarithms == (3,)
    assert stats.contingency.crosstab(made_from, found.groups).count.max(axis=1).sum() > 0.95 * len(x)


def test_blanks_that_fall_on_one_group_leave_its_share(random):
    x = two_clouds(random, 300, [4, 4, 4, 4])
    x[random.random(x.shape) < np.where(np.arange(300) % 2, 0.25, 0.03)[:, None]] = np.nan
    found = tc.find_groups(tc.Points(x))
    assert verdict(found) == (2, ())
    assert found.final.weights == approx([0.5, 0.5], abs=0.02)
    assert (found.low.means < [[0], [4]]).mean() + (found.high.means > [[0], [4]]).mean() >= 1.85


def test_a_rounded_total_is_named_and_hides_no_group(random):
    x = two_clouds(random, 200, [5, 3])
    found = tc.find_groups(tc.Points(np.column_stack([x, x.sum(axis=1)]).round(1), names=["a", "b", "sum"]))
    assert verdict(found) == (2, ())
    assert "“sum” can be worked out" in str(found)
    assert "logarithms" not in str(found)


def test_a_capped_column_is_a_doubt(random):
    x = two_clouds(random, 300, [6, 6]) * 5 + [0, 66]
    assert Doubt.CUT_OFF in found_in(tc.Points(np.minimum(x, 100).round(1))).doubts


def test_a_misfit_names_its_column(random):
    x = np.column_stack([random.normal(size=(120, 2)), random.random(120), random.normal(size=120)])
    x[:, 0] += 8 * (np.arange(120) % 2)
    x[:, 2] **= 3
    found = tc.find_groups(tc.Points(x, names=["a", "b", "skewed", "d"]), 2)
    assert "The fit is worst in “skewed”." in str(found)


def test_counts_without_their_zeros_are_doubted(random):
    x = random.poisson(random.choice([1.5, 12], 200))
    found = tc.find_groups(tc.Counts(x[x > 0]))
    weights, rates = found.final
    assert Doubt.NO_ZEROS in found.doubts
    assert f"about {(x > 0).sum() * weights @ stats.poisson.pmf(0, rates):.0f} counts of 0" in str(found)
    assert verdict(found_in(tc.Counts(x))) == (2, ())


def test_logarithms_part_the_groups_and_the_estimates_keep_their_units():
    truth = stats.lognorm(0.45, scale=np.exp([1, 3.2]))
    x = truth.ppf(np.linspace(0.0025, 0.9975, 200)[:, None]).ravel().round(1)
    plain = found_in(tc.Values(x))
    found = tc.find_groups(tc.Values(x), logarithms=True)
    assert plain.better_as_logarithms == (0,)
    assert (*verdict(found), found.better_as_logarithms) == (2, (), ())
    assert found.final.means == approx(truth.mean(), rel=0.06)
    assert found.final.variances**0.5 == approx(truth.std(), rel=0.15)
    assert ((found.low.means < found.final.means) & (found.final.means < found.high.means)).all()


def test_the_logarithms_of_small_whole_numbers_have_no_valleys(random):
    x = random.lognormal(0.9, 0.6, 1_000).round().clip(1)
    for data in (tc.Values(x), tc.Values(*np.unique(x, return_counts=True))):
        assert found_in(data, logarithms=(0,)).components == 1


@pytest.mark.parametrize(
    ("data", "wanted", "message"),
    [
        (tc.Values([3, 1, -2, 5, 8], rows=[2, 3, 4, 5, 6]), True, "Row 4 holds -2"),
        (known.OLD_FAITHFUL, ["height"], "lack: height"),
        (known.OLD_FAITHFUL, [2], "from 0 to 1"),
        (known.DEATH_NOTICES, True, "only of measurements"),
    ],
)
def test_logarithms_that_cannot_be_taken_are_refused(data, wanted, message):
    with pytest.raises(tc.InputError, match=message):
        tc.find_groups(data, logarithms=wanted)


@pytest.mark.parametrize(
    "data", [known.BETA_BLOCKER, known.EXERCISE_9_3, known.DEATH_NOTICES, known.CARCINOMA, known.OLD_FAITHFUL]
)
def test_a_finding_can_be_pickled(data):
    found = tc.find_groups(data)
    copy = pickle.loads(pickle.dumps(found))
    assert str(copy) == str(found)
    assert np.array_equal(copy.classify(data), (found.groups, found.probabilities))


@pytest.mark.parametrize("seed", range(4))
def test_the_saddle_is_the_highest_pass_between_two_components(seed):
    """A saddle has no slope, and the way over it is no lower than the straight one."""
    random = np.random.default_rng(seed)
    means, covariances = np.array([[0, 0], [7, 2.0]]), stats.wishart.rvs(5, np.eye(2) / 5, 2, random)
    normals = Normals(np.array([0.3, 0.7]), means, covariances)

    def density(x):
        return sum(w * stats.multivariate_normal.pdf(x, m, c) for w, m, c in zip(*normals, strict=True))

    (saddle,) = saddles(normals)
    assert np.exp(saddle.log_density) / (2 * np.pi) == approx(density(saddle.x))
    assert density(saddle.x) >= 0.9 * density(np.linspace(*means, 500)).min()
    along_the_valley = np.outer([-0.05, 0.05], [saddle.direction[1], -saddle.direction[0]])
    assert (density(saddle.x + along_the_valley) < density(saddle.x)).all()


def test_a_valley_is_judged_by_the_rows_and_not_by_the_fit():
    fit = Normals(np.array([0.5, 0.5]), np.array([[0.0], [6]]), np.ones((2, 1, 1)))

    def chance(x):
        return chance_of_valley(Line(np.asarray(x, float), np.zeros(1), np.ones(len(x))), fit, 0, 6)

    assert chance(np.linspace(-2, 8, 400)) > 0.3
    assert chance([0] * 3 + [6] * 50) > 0.02
    assert chance([0] * 20 + [6] * 20) < 1e-4


def test_a_great_many_normal_points_are_one_group():
    assert verdict(found_in(tc.Points(np.random.default_rng(0).normal(size=(60_000, 2))))) == (1, ())


def test_a_long_tail_of_rates_is_no_green_group():
    random = np.random.default_rng(4)
    assert found_in(tc.Counts(random.poisson(3 * (1 + random.pareto(2.5, 300))))).doubts == (Doubt.OVERLAP,)

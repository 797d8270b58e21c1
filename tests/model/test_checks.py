"""Every distribution behind a finding, against SciPy's or scikit-learn's."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats
from sklearn.mixture import GaussianMixture

import threecoin as tc
from tests import known
from threecoin.model.families.ellipsoids import joined
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.inference.candidates import Candidate, polished
from threecoin.model.inference.checks import counts, skewed, tosses
from threecoin.model.inference.checks.points import PointsCheck
from threecoin.model.inference.checks.responses import ResponsesCheck
from threecoin.model.inference.checks.values import ValuesCheck
from threecoin.model.inference.covariances import Covariance
from threecoin.model.inference.logarithms import in_own_units


def quantiles(distribution, n=400):
    return distribution.ppf((np.arange(n) + 0.5) / n)


def test_each_row_gets_the_chance_of_less_and_of_no_more():
    x, rates, chances = np.array([0, 1, 4, 9]), np.array([[0.7], [5]]), np.array([0.1, 0.6])
    both = np.array([x - 1, x])[:, None]
    assert counts._cumulative(x, rates) == approx(stats.poisson.cdf(both, rates))
    assert tosses._cumulative(x, np.full(4, 9), chances) == approx(stats.binom.cdf(both, 9, chances[:, None]))


def test_the_tails_are_those_of_the_nearest_component():
    halves = [0.5, 0.5]
    check = counts.CountsCheck(tc.Counts([0, 70], [10**8, 10**8]))
    assert check.tails(np.array([halves, [15, 30]])) == approx(
        [2 * stats.poisson.cdf(0, 15), 2 * stats.poisson.sf(69, 30)], rel=1e-3
    )
    check = tosses.TossesCheck(tc.Tosses([2, 95], 100, [10**8, 10**8]))
    assert check.tails(np.array([halves, [0.3, 0.7]])) == approx(
        [2 * stats.binom.cdf(2, 100, 0.3), 2 * stats.binom.sf(94, 100, 0.7)], rel=1e-3
    )
    check = ValuesCheck(tc.Values([-8, 30], [10, 10]))
    scores = np.array([8 / 2, 10 / 1]) * np.sqrt(9 / 11)  # a new value, against ten others
    assert check.tails(np.array([halves, [0, 20], [4, 1]])) == approx(2 * stats.t.sf(scores, 9))


def test_the_tail_of_a_point_is_hotellings_on_the_cells_that_it_has():
    covariance, x = np.array([[4, 1.0], [1, 1]]), np.array([[9, -3], [np.nan, 5]])
    check = PointsCheck(tc.Points(np.random.default_rng(0).normal(size=(30, 2)))).on(tc.Points(x))
    tails = check.tails(joined(np.ones(1), np.zeros((2, 1)), covariance[..., None]))
    distance = x[0] @ np.linalg.solve(covariance, x[0])
    assert tails == approx([stats.f.sf(distance * 28 / (2 * 31), 2, 28), stats.f.sf(25 * 29 / 31, 1, 29)])


def test_the_bound_on_a_pattern_of_answers_is_above_its_exact_tail_and_near_it():
    y = np.arange(20) < np.array([[8], [12], [20]])
    tails = ResponsesCheck(tc.Responses(y, [10**8] * 3)).tails(np.array([1, *[0.1] * 20])[:, None])
    exact = stats.binom.sf([7, 11, 19], 20, 0.1)
    assert (exact <= tails).all()
    assert (tails[:2] < 15 * exact[:2]).all()


@pytest.mark.parametrize(
    "distribution",
    [stats.lognorm(0.6, 5, 2), stats.gamma(2.5, -3), stats.t(3, 10, 2), stats.norm(7, 3)],
    ids=lambda distribution: distribution.dist.name,
)
@pytest.mark.parametrize("side", [1, -1])
def test_the_best_shape_is_the_one_that_made_the_values(distribution, side):
    x = quantiles(distribution)
    shape = skewed.best_shape(np.sort(side * x), np.ones(len(x)), 1e-6)
    assert shape.log_likelihood == approx(distribution.logpdf(x).sum(), abs=1.5)
    levels = np.sort(shape.cumulative(side * x))
    assert levels == approx(distribution.cdf(x), abs=0.012)


@pytest.mark.parametrize("shape", [skewed._plateau, skewed._sinh_arcsinh, skewed._student])
def test_a_shapes_likelihood_is_that_of_its_own_distribution(shape):
    x = quantiles(stats.trapezoid(0.1, 0.6, 3, 10))
    fitted = shape(x, np.ones(len(x)), 0.0)
    density = (fitted.cumulative(x + 1e-5) - fitted.cumulative(x - 1e-5)) / 2e-5
    handicap = skewed._HANDICAP * (shape is skewed._plateau)
    assert fitted.log_likelihood + handicap == approx(np.log(density).sum(), abs=1e-3)
    assert fitted.cumulative(np.array([-1e3, 1e3])) == approx([0, 1], abs=1e-6)


def test_the_rival_of_points_is_a_normal_copula():
    z = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 500)
    truth = (
        stats.multivariate_normal.logpdf(z, None, [[1, 0.8], [0.8, 1]])
        - 0.5 * z.sum(axis=1)
        - 2 * np.log(0.5)
    )
    rival = PointsCheck(tc.Points(np.exp(0.5 * z))).rival()
    assert 0 < rival.log_likelihood - truth.sum() < 10  # half of χ² on seven parameters
    assert rival.free_parameters == 7


def test_the_flat_rivals_are_integrals_of_their_families():
    random = np.random.default_rng(0)
    x, days = random.poisson(2 * random.uniform(2, 20, 60)), 2
    heads = random.binomial(30, random.uniform(0.2, 0.8, 60))
    ways = stats.binom.logpmf(heads, 30, 0.5).sum() + 60 * 30 * np.log(2)

    def best(chance, start):
        def negative(bounds):
            grid = np.linspace(*bounds, 201)[:, None]
            return -np.log(integrate.simpson(chance(grid), axis=0) / 200).sum()

        return -optimize.minimize(negative, start, method="Nelder-Mead").fun

    rival = counts.CountsCheck(tc.Counts(x, None, np.full(60, days)))._flat()
    assert rival.log_likelihood == approx(best(lambda r: stats.poisson.pmf(x, days * r), [2, 20]), abs=0.1)
    rival = tosses.TossesCheck(tc.Tosses(heads, 30))._flat()
    assert rival.log_likelihood + ways == approx(
        best(lambda p: stats.binom.pmf(heads, 30, p), [0.2, 0.8]), abs=0.1
    )


@pytest.mark.parametrize(
    ("kind", "covariance"),
    [("full", Covariance()), ("tied", Covariance(shared=True)), ("diag", Covariance(diagonal=True))],
)
def test_each_covariance_has_scikit_learns_fit_and_criteria(kind, covariance):
    data = known.OLD_FAITHFUL
    theirs = GaussianMixture(2, covariance_type=kind, tol=1e-9, reg_covar=0, random_state=0).fit(data.x)
    start = joined(theirs.weights_, theirs.means_.T, np.diag([0.1, 30.0])[..., None].repeat(2, axis=-1))
    blank = Candidate(MultivariateFamily(data, 2), start, 0).under(covariance)
    ours = polished(blank, PointsCheck(data))
    assert [ours.bic, ours.aic] == approx([theirs.bic(data.x), theirs.aic(data.x)], abs=1e-3)


def test_components_of_logarithms_have_the_moments_of_a_lognormal():
    mean, covariance = np.array([1, 5, 0.5]), np.array([[0.2, 0.3, -0.1], [0.3, 2, 0], [-0.1, 0, 0.3]])
    x = stats.qmc.MultivariateNormalQMC(mean, covariance, rng=0).random(2**16)
    x[:, [0, 2]] = np.exp(x[:, [0, 2]])
    theta = in_own_units(joined(np.ones(1), mean[:, None], covariance[..., None]), (0, 2))
    assert theta[:, 0] == approx([1, *x.mean(axis=0), *np.cov(x.T).ravel()], rel=0.01, abs=0.005)

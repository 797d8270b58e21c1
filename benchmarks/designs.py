"""Simulated data for `benchmarks.finding`, each with the number of groups that made it.

The thresholds of Find groups were tried on TUNING alone. A FRESH design that leads to a change of the
method moves to TUNING, and a new one takes its place. "Outside" designs come from no mixture and no
rival that the code fits.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import threecoin as tc


class Design(NamedTuple):
    name: str
    draw: Callable
    groups: int
    truth: Any = None  # the parameters, if the design lies inside a family
    options: dict = {}  # noqa: RUF012 - never changed
    outside: bool = False


def coins(weights, chances, n, m):
    def draw(random):
        tosses = random.integers(*m, n) if isinstance(m, tuple) else m
        return tc.Tosses(random.binomial(tosses, random.choice(chances, n, p=weights)), tosses)

    name = f"{n} observations of {m if np.size(m) in (1, 2) else 'mostly 2'}, chances {chances}"
    return Design(name, draw, len(weights), tc.Binomials(weights, chances))


def bells(weights, means, sds, n, step=0, **options):
    def draw(random):
        group = random.choice(len(weights), n, p=weights)
        x = random.normal(np.take(means, group), np.take(sds, group))
        return tc.Values((x / step).round() * step if step else x)

    name = f"{n} values, means {means}, SDs {sds}" + ", rounded" * bool(step) + ", shared" * bool(options)
    truth = tc.Gaussians(weights, means, np.square(sds) + step**2 / 12)
    return Design(name, draw, len(weights), truth, options)


def counts(weights, rates, n):
    def draw(random):
        return tc.Counts(random.poisson(random.choice(rates, n, p=weights)))

    return Design(f"{n} counts, rates {rates}", draw, len(weights), tc.Poissons(weights, rates))


def _chances(keys, slip):
    return np.array([[1 - slip if answer == "1" else slip for answer in key] for key in keys])


def classes(weights, keys, slip, n):
    chances = _chances(keys, slip)

    def draw(random):
        return tc.Responses(random.random((n, len(keys[0]))) < random.choice(chances, n, p=weights))

    name = f"{n} responses near {', '.join(keys)}"
    return Design(name, draw, len(weights), tc.LatentClasses(weights, chances))


def clouds(weights, means, tilt, n):
    d = len(means[0])
    covariance = tilt + (1 - tilt) * np.eye(d)

    def draw(random):
        noise = random.multivariate_normal(np.zeros(d), covariance, n)
        return tc.Points(random.choice(means, n, p=weights) + noise)

    name = f"{n} points about {means}" if d == 2 else f"{n} points in {d} columns, {len(means)} groups"
    return Design(name, draw, len(weights), tc.MultivariateGaussians(weights, means, covariance))


def smooth(name, draw):
    """One population that is, or is close to, a rival."""
    return Design(name, draw, 1)


def outside(name, groups, draw):
    return Design(name, draw, groups, outside=True)


def graded(random, n, questions, reversed_=0):
    odds = random.normal(0, 1.5, (n, 1)) + np.linspace(-1.5, 1.5, questions)
    return tc.Responses((random.logistic(size=odds.shape) < odds) ^ (np.arange(questions) < reversed_))


def copied(random, keys, slip, n, how_often):
    """The second question copies the first."""
    y = random.random((n, len(keys[0]))) < random.choice(_chances(keys, slip), n)
    y[:, 1] = np.where(random.random(n) < how_often, y[:, 0], y[:, 1])
    return tc.Responses(y)


def traits(random, n, each, number, spread):
    """Several abilities, each with questions of its own."""
    odds = np.repeat(random.normal(0, spread, (n, number)), each, axis=1)
    return tc.Responses(random.normal(size=odds.shape) < odds + np.resize([-0.5, 0, 0.5], each * number))


def loose_classes(random, keys, odds, spread, n):
    """Within a class, some rows say yes more readily."""
    level = odds * (2 * random.choice(_chances(keys, 0), n) - 1) + random.normal(0, spread, (n, 1))
    return tc.Responses(random.logistic(size=level.shape) < level)


def around(random, centres, noise):
    return random.choice(centres, len(noise)) + noise


def bent(random, along, curve, sd):
    return tc.Points(np.column_stack(curve(along)) + random.normal(0, sd, (len(along), 2)))


def with_total(x):
    return tc.Points(np.column_stack([x, x.sum(axis=1)]).round(1))


def with_blanks(random, x, share):
    blank = random.random(x.shape) < share
    return tc.Points(np.where(blank & ~blank.all(axis=1, keepdims=True), np.nan, x))


def _expit(x):
    return 1 / (1 + np.exp(-x))


TUNING = [
    coins((0.4, 0.6), (0.8, 0.3), 100, 10),
    coins((0.3, 0.4, 0.3), (0.15, 0.5, 0.85), 200, 30),
    bells((0.4, 0.6), (0, 5), (1, 1.4), 60),
    bells((0.5, 0.5), (0, 4), (1, 1), 200),
    bells((0.3, 0.4, 0.3), (0, 5, 11), (1, 1, 1.5), 300, 1),
    counts((0.5, 0.5), (2, 10), 150),
    classes((0.5, 0.5), ("111111", "000000"), 0.2, 200),
    classes((0.4, 0.3, 0.3), ("1111110", "1110001", "0000000"), 0.15, 300),
    clouds((0.5, 0.5), ((0, 0), (4, 2)), 0.3, 150),
    clouds((0.5, 0.5), ((0,) * 4, (3,) * 4), 0, 24),
    clouds((0.5, 0.5), ((0,) * 10, (0,) * 9 + (6,)), 0, 100),
    clouds((0.3, 0.3, 0.4), ((0, 0), (1.6, 0), (3.2, 0)), 0.95, 300),
    outside(
        "two lognormal groups", 2, lambda r: tc.Values(np.exp(around(r, [0, 2.2], r.normal(0, 0.4, 300))))
    ),
    outside(
        "two wide lognormal groups", 2, lambda r: tc.Values(np.exp(around(r, [0, 3], r.normal(0, 0.5, 400))))
    ),
    outside(
        "two shifted lognormal groups", 2, lambda r: tc.Values(around(r, [0, 8], r.lognormal(0, 0.6, 300)))
    ),
    outside("two exponential groups", 2, lambda r: tc.Values(around(r, [0, 7], r.exponential(1, 400)))),
    outside("two flat groups", 2, lambda r: tc.Values(around(r, [0, 1.5], r.random(300)))),
    outside(
        "two lognormal clouds",
        2,
        lambda r: tc.Points(around(r, [[0, 0], [4, 3]], r.lognormal(0, 0.6, (300, 2)))),
    ),
    outside(
        "two clouds and their total",
        2,
        lambda r: with_total(around(r, [[0, 0], [5, 3]], r.normal(size=(200, 2)))),
    ),
    outside(
        "two spreads of chances",
        2,
        lambda r: tc.Tosses(r.binomial(60, _expit(around(r, [-1.5, 1], r.normal(0, 0.4, 250)))), 60),
    ),
    outside(
        "two spreads of rates",
        2,
        lambda r: tc.Counts(r.poisson(r.choice([4, 40], 300) * r.gamma(12, 1 / 12, 300))),
    ),
    outside("two classes, one question copied", 2, lambda r: copied(r, ("111111", "000000"), 0.2, 500, 0.8)),
    outside("two loose classes", 2, lambda r: loose_classes(r, ("11110000", "00001111"), 1.8, 1, 400)),
    smooth("Beta(8, 8)", lambda r: tc.Tosses(r.binomial(20, r.beta(8, 8, 150)), 20)),
    smooth("lognormal", lambda r: tc.Values(r.lognormal(0, 0.9, 200))),
    smooth("exponential", lambda r: tc.Values(r.exponential(1, 100))),
    smooth("uniform", lambda r: tc.Values(r.random(80))),
    smooth("negative binomial", lambda r: tc.Counts(r.negative_binomial(3, 0.3, 300))),
    smooth("one ability, a question reversed", lambda r: graded(r, 300, 8, 1)),
    smooth("lognormal points", lambda r: tc.Points(r.lognormal(0, 0.5, (200, 2)))),
    smooth("30 normal points in 4 columns", lambda r: tc.Points(r.normal(size=(30, 4)))),
    outside("a parabola", 1, lambda r: bent(r, r.normal(0, 1.5, 200), lambda x: (x, x**2 / 2), [0, 0.7])),
    outside(
        "a flat parabola", 1, lambda r: bent(r, r.uniform(-3, 3, 200), lambda x: (x, x**2 / 2), [0, 0.7])
    ),
    outside("a ring", 1, lambda r: bent(r, r.uniform(0, 6.283, 300), lambda t: (np.cos(t), np.sin(t)), 0.15)),
    outside(
        "a heavy-tailed cloud",
        1,
        lambda r: tc.Points(r.normal(size=(300, 3)) / r.gamma(1.5, size=(300, 1)) ** 0.5),
    ),
    outside("a plateau with a tail", 1, lambda r: tc.Values(8 * r.random(800) + r.exponential(1, 800))),
    outside(
        "a triangle of chances", 1, lambda r: tc.Tosses(r.binomial(40, r.triangular(0, 0.2, 1, 300)), 40)
    ),
    outside("a flat spread of rates", 1, lambda r: tc.Counts(r.poisson(r.uniform(1, 30, 300)))),
    outside("one class, one question copied", 1, lambda r: copied(r, ("101101",), 0.4, 500, 0.8)),
    outside("an S curve", 1, lambda r: bent(r, r.uniform(-3, 3, 300), lambda x: (x, 2 * np.sin(x)), 0.4)),
    outside("Pareto rates", 1, lambda r: tc.Counts(r.poisson(3 * (1 + r.pareto(2.5, 300))))),
    outside("two abilities", 1, lambda r: traits(r, 400, 4, 2, 1.0)),
    outside("two strong abilities", 1, lambda r: traits(r, 250, 3, 2, 1.4)),
    outside("one strong ability", 1, lambda r: traits(r, 150, 5, 1, 1.2)),
]

# The designs that the figures of earlier versions came from. No threshold was tried on them either.
EARLIER = [
    coins((0.25, 0.75), (0.7, 0.2), 80, 16),
    coins((0.7, 0.3), (0.02, 0.12), 60, (80, 200)),
    coins((0.2, 0.5, 0.3), (0.1, 0.45, 0.8), 250, 40),
    bells((0.65, 0.35), (50, 72), (4, 6), 120),
    bells((0.85, 0.15), (0, 6), (1, 1), 400),
    bells((0.5, 0.5), (160, 185), (5, 6), 500, 2),
    bells((0.2, 0.3, 0.25, 0.25), (0, 6, 12, 19), (1, 1.2, 1, 1.5), 400),
    bells((0.45, 0.55), (0, 5), (1, 1), 50, shared_variance=True),
    counts((0.6, 0.3, 0.1), (1, 9, 30), 250),
    classes((0.3, 0.3, 0.4), ("11110000", "00111100", "00000011"), 0.12, 250),
    clouds((0.3, 0.3, 0.4), ((0, 0), (5, 0), (2, 6)), -0.4, 240),
    smooth(
        "300 observations of 30, chances from Beta(2, 5)",
        lambda r: tc.Tosses(r.binomial(30, r.beta(2, 5, 300)), 30),
    ),
    smooth(
        "500 observations of 25, logit-normal chances",
        lambda r: tc.Tosses(r.binomial(25, _expit(-r.normal(0.8, 0.8, 500))), 25),
    ),
    smooth("400 lognormal values", lambda r: tc.Values(r.lognormal(3, 0.8, 400))),
    smooth("1,000 gamma values, rounded", lambda r: tc.Values(r.gamma(3, 4, 1000).round())),
    smooth("80 Weibull values", lambda r: tc.Values(r.weibull(1.4, 80))),
    smooth(
        "600 skew-normal values", lambda r: tc.Values(3 * np.abs(r.normal(size=600)) + r.normal(size=600))
    ),
    smooth("300 values from Beta(6, 2)", lambda r: tc.Values(r.beta(6, 2, 300))),
    smooth("400 counts with lognormal rates", lambda r: tc.Counts(r.poisson(r.lognormal(1.5, 0.6, 400)))),
    smooth("500 responses from one ability", lambda r: graded(r, 500, 12)),
    smooth("300 gamma points", lambda r: tc.Points(r.gamma(2, size=(300, 2)) + r.gamma(1, size=(300, 1)))),
]

# With the number of groups given, for the coverage of the intervals.
HARD = [
    coins((0.4, 0.6), (0.9, 0.25), 305, [2] * 300 + [3] * 5),
    coins((0.35, 0.65), (0.8, 0.2), 400, 3),
    coins((0.5, 0.5), (0.75, 0.3), 25, 12),
    coins((1.0,), (0.04,), 30, 25),
    bells((0.3, 0.4, 0.3), (0, 8, 16), (1.5, 1.5, 1.5), 24, shared_variance=True),
    bells((0.35, 0.65), (0, 2.8), (1, 1), 300, shared_variance=True),
    bells((0.55, 0.45), (0, 0), (1, 4), 300),
    bells((1.0,), (10,), (2,), 20),
]

FRESH = [
    coins((0.6, 0.4), (0.1, 0.4), 120, (30, 60)),
    counts((0.3, 0.7), (3, 16), 90),
    clouds((0.4, 0.6), ((0,) * 6, (4, 0, -3, 0, 2, 0)), 0.4, 80),
    clouds((0.3, 0.3, 0.4), ((0,) * 20, (3,) * 5 + (0,) * 15, (0,) * 15 + (3,) * 5), 0.2, 300),
    outside("three gamma groups", 3, lambda r: tc.Values(around(r, [0, 10, 22], r.gamma(2, 1, 450)))),
    outside("two groups with t tails", 2, lambda r: tc.Values(around(r, [0, 8], r.standard_t(4, 250)))),
    outside(
        "two Gumbel groups, rounded",
        2,
        lambda r: tc.Values(around(r, [20, 20, 41], r.gumbel(0, 3, 300)).round()),
    ),
    outside("two Laplace groups", 2, lambda r: tc.Values(around(r, [0, 7], r.laplace(size=150)))),
    outside(
        "three boxes",
        3,
        lambda r: tc.Points(around(r, [[0, 0, 0], [2, 0, 1], [0, 2, 1]], r.random((240, 3)))),
    ),
    outside(
        "two exponential clouds",
        2,
        lambda r: tc.Points(around(r, [[0, 0, 0], [5, 5, 0]], r.exponential(1, (250, 3)))),
    ),
    outside(
        "two bent clouds",
        2,
        lambda r: bent(r, r.normal(size=300), lambda x: (x, x**2 / 2 + r.choice([0, 6], len(x))), 0.5),
    ),
    outside(
        "two clouds with t tails, a tenth of the cells blank",
        2,
        lambda r: with_blanks(r, around(r, [[0, 0, 0], [5, 4, 4]], r.standard_t(5, (250, 3))), 0.1),
    ),
    outside(
        "two flat spreads of chances",
        2,
        lambda r: tc.Tosses(r.binomial(100, around(r, [0.05, 0.5], r.uniform(0, 0.25, 200))), 100),
    ),
    outside(
        "two lognormal spreads of rates",
        2,
        lambda r: tc.Counts(r.poisson(np.exp(around(r, [1.5, 3.8], r.normal(0, 0.3, 250))))),
    ),
    outside(
        "three loose classes",
        3,
        lambda r: loose_classes(r, ("111100000000", "000011110000", "000000001111"), 2, 0.7, 450),
    ),
    outside(
        "two classes of ten questions, one copied",
        2,
        lambda r: copied(r, ("1111100011", "0000011100"), 0.2, 300, 0.7),
    ),
    smooth("60 normal points in 6 columns", lambda r: tc.Points(r.normal(size=(60, 6)))),
    smooth("one ability, three of ten questions reversed", lambda r: graded(r, 400, 10, 3)),
    outside("a wave", 1, lambda r: bent(r, r.normal(0, 2, 300), lambda x: (x, np.cos(x) + x / 2), 0.3)),
    outside("an arc", 1, lambda r: bent(r, r.normal(0, 0.8, 250), lambda t: (np.sin(t), np.cos(t)), 0.1)),
    outside(
        "a saturating curve", 1, lambda r: bent(r, r.gamma(2, 1, 200), lambda x: (x, 5 * x / (1 + x)), 0.2)
    ),
    outside(
        "a funnel", 1, lambda r: bent(r, r.uniform(0, 4, 300), lambda x: (x, x * r.normal(size=len(x))), 0.1)
    ),
    outside("shares of a whole", 1, lambda r: tc.Points(r.dirichlet([1.5, 2, 1, 3], 250)[:, :3])),
    outside("Pareto values", 1, lambda r: tc.Values(r.pareto(2.5, 300))),
    outside("a trapezoid", 1, lambda r: tc.Values(4 * r.random(500) + r.random(500))),
    outside("log-uniform values", 1, lambda r: tc.Values(10 ** r.uniform(0, 2, 200))),
    outside(
        "log-uniform chances", 1, lambda r: tc.Tosses(r.binomial(200, 10 ** r.uniform(-2, -0.5, 200)), 200)
    ),
    outside("log-logistic rates", 1, lambda r: tc.Counts(r.poisson(np.exp(r.logistic(1.5, 0.3, 400))))),
    outside(
        "chances with a long tail", 1, lambda r: tc.Tosses(r.binomial(80, _expit(r.gumbel(-3, 0.4, 250))), 80)
    ),
    outside("three abilities", 1, lambda r: traits(r, 400, 4, 3, 0.9)),
    outside("one class of nine questions, one copied", 1, lambda r: copied(r, ("110100110",), 0.3, 300, 0.9)),
]

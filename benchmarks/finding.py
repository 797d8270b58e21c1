"""How often `find_groups` is right, and how long it takes.

`python -m benchmarks.finding [data sets] [tuning]` runs fewer or more data sets, or the designs that the
thresholds were tried on. The published figures come from the others.
"""

import sys
from functools import partial

import numpy as np

import threecoin as tc
from benchmarks.timing import heading, report, seconds
from threecoin.model.fitting import family_of
from threecoin.model.inference.finding import find
from threecoin.model.starts.labels import matched

DATA_SETS = 100


def coins(weights, chances, n, m):
    def draw(random):
        tosses = random.integers(*m, n) if isinstance(m, tuple) else m
        return tc.Tosses(random.binomial(tosses, random.choice(chances, n, p=weights)), tosses)

    name = f"{n} trials of {m if np.size(m) in (1, 2) else 'mostly 2'}, chances {chances}"
    return name, draw, tc.Binomials(weights, chances), {}


def bells(weights, means, sds, n, step=0, **options):
    def draw(random):
        group = random.choice(len(weights), n, p=weights)
        x = random.normal(np.take(means, group), np.take(sds, group))
        return tc.Values((x / step).round() * step if step else x)

    name = f"{n} values, means {means}, SDs {sds}" + ", rounded" * bool(step) + ", shared" * bool(options)
    return name, draw, tc.Gaussians(weights, means, np.square(sds) + step**2 / 12), options


def counts(weights, rates, n):
    def draw(random):
        return tc.Counts(random.poisson(random.choice(rates, n, p=weights)))

    return f"{n} counts, rates {rates}", draw, tc.Poissons(weights, rates), {}


def classes(weights, keys, slip, n):
    chances = np.array([[1 - slip if answer == "1" else slip for answer in key] for key in keys])

    def draw(random):
        return tc.Responses(random.random((n, len(keys[0]))) < random.choice(chances, n, p=weights))

    return f"{n} responses near {', '.join(keys)}", draw, tc.LatentClasses(weights, chances), {}


def clouds(weights, means, tilt, n):
    covariance = np.array([[1, tilt], [tilt, 1]])

    def draw(random):
        noise = random.multivariate_normal([0, 0], covariance, n)
        return tc.Points(random.choice(means, n, p=weights) + noise)

    return f"{n} points about {means}", draw, tc.MultivariateGaussians(weights, means, covariance), {}


def graded(random, n, questions):
    odds = random.normal(0, 1.5, (n, 1)) + np.linspace(-1.5, 1.5, questions)
    return tc.Responses(random.logistic(size=odds.shape) < odds)


TUNING = {
    "separate": [
        coins((0.4, 0.6), (0.8, 0.3), 100, 10),
        coins((0.3, 0.4, 0.3), (0.15, 0.5, 0.85), 200, 30),
        bells((0.4, 0.6), (0, 5), (1, 1.4), 60),
        bells((0.5, 0.5), (0, 4), (1, 1), 200),
        bells((0.3, 0.4, 0.3), (0, 5, 11), (1, 1, 1.5), 300, 1),
        counts((0.5, 0.5), (2, 10), 150),
        classes((0.5, 0.5), ("111111", "000000"), 0.2, 200),
        clouds((0.5, 0.5), ((0, 0), (4, 2)), 0.3, 150),
    ],
    "smooth": {
        "Beta(8, 8)": lambda r: tc.Tosses(r.binomial(20, r.beta(8, 8, 150)), 20),
        "lognormal": lambda r: tc.Values(r.lognormal(0, 0.5, 200)),
        "exponential": lambda r: tc.Values(r.exponential(1, 100)),
        "uniform": lambda r: tc.Values(r.random(200)),
        "negative binomial": lambda r: tc.Counts(r.negative_binomial(3, 0.3, 300)),
        "ability": lambda r: graded(r, 300, 8),
        "lognormal points": lambda r: tc.Points(r.lognormal(0, 0.5, (200, 2))),
    },
    "hard": [
        coins((0.3, 0.7), (0.85, 0.35), 500, 4),
        coins((0.5, 0.5), (0.85, 0.15), 201, [2] * 200 + [3]),
        bells((0.3, 0.3, 0.4), (0, 6, 12), (1, 1, 1), 30, shared_variance=True),
        bells((0.4, 0.6), (0, 3), (1, 1.4), 300),
    ],
}
HELD_OUT = {
    "separate": [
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
    ],
    "smooth": {
        "300 trials of 30, chances from Beta(2, 5)": lambda r: tc.Tosses(
            r.binomial(30, r.beta(2, 5, 300)), 30
        ),
        "500 trials of 25, logit-normal chances": lambda r: tc.Tosses(
            r.binomial(25, 1 / (1 + np.exp(r.normal(0.8, 0.8, 500)))), 25
        ),
        "400 lognormal values": lambda r: tc.Values(r.lognormal(3, 0.8, 400)),
        "1,000 gamma values, rounded": lambda r: tc.Values(r.gamma(3, 4, 1000).round()),
        "80 Weibull values": lambda r: tc.Values(r.weibull(1.4, 80)),
        "600 skew-normal values": lambda r: tc.Values(3 * np.abs(r.normal(size=600)) + r.normal(size=600)),
        "300 values from Beta(6, 2)": lambda r: tc.Values(r.beta(6, 2, 300)),
        "400 counts with lognormal rates": lambda r: tc.Counts(r.poisson(r.lognormal(1.5, 0.6, 400))),
        "500 responses from one ability": lambda r: graded(r, 500, 12),
        "300 gamma points": lambda r: tc.Points(r.gamma(2, size=(300, 2)) + r.gamma(1, size=(300, 1))),
    },
    "hard": [
        coins((0.4, 0.6), (0.9, 0.25), 305, [2] * 300 + [3] * 5),
        coins((0.35, 0.65), (0.8, 0.2), 400, 3),
        coins((0.5, 0.5), (0.75, 0.3), 25, 12),
        coins((1.0,), (0.04,), 30, 25),
        bells((0.3, 0.4, 0.3), (0, 8, 16), (1.5, 1.5, 1.5), 24, shared_variance=True),
        bells((0.35, 0.65), (0, 2.8), (1, 1), 300, shared_variance=True),
        bells((0.55, 0.45), (0, 0), (1, 4), 300),
        bells((1.0,), (10,), (2,), 20),
    ],
}


def covered(found, truth):
    """Whether each interval holds the truth, in the order of the truth's groups."""
    family = found.fit.family
    true = family.forms[0].pack(truth)
    ours = matched(family, true, found.fit.theta)[..., 0]
    order = [int(np.abs(ours - column[:, None]).sum(axis=0).argmin()) for column in true[..., 0].T]
    inside = (found.bounds.low <= ours) & (ours <= found.bounds.high)
    return inside[int(found.components == 1) :, order]


def accuracy(designs, sets):
    def findings(draw, **options):
        return [tc.find_groups(draw(np.random.default_rng(seed)), **options) for seed in range(sets)]

    heading(f"Groups, {sets} data sets each: green with the right K (target 85%), and coverage (93%, 90%)")
    averages = []
    for kind in ("separate", "hard"):
        for name, draw, truth, options in designs[kind]:
            k = len(truth.weights)
            each = findings(draw, components=None if kind == "separate" else k, **options)
            green = np.mean([found.components == k and not found.doubts for found in each])
            inside = [covered(found, truth) for found in each if found.bounds and found.components == k]
            rates = np.mean(inside, axis=0) if inside else np.array([np.nan])
            averages.append(rates.mean())
            print(
                f"{name:<75} green {f'{green:.0%}' if kind == 'separate' else '–':>4}  covers "
                f"{rates.mean():.1%}, at least {rates.min():.1%} ({len(inside)} with intervals)",
                flush=True,
            )
    print(f"Average coverage {np.nanmean(averages):.1%}")
    heading(f"One population, {sets} data sets each: green with K > 1 (target 10% at most)")
    for name, draw in designs["smooth"].items():
        each = (draw(np.random.default_rng(seed)) for seed in range(sets))
        found = (find(family_of(data)(data, 1)) for data in each)
        print(f"{name:<75} {np.mean([f.components > 1 and not f.doubts for f in found]):.1%}", flush=True)


def spikes(sets):
    heading(f"fit with K = 2 to 5 on {sets} samples of 30 to 300 values from one or two groups")
    won = []
    for seed in range(sets):
        random, n = np.random.default_rng(seed), (30, 100, 300)[seed % 3]
        data = tc.Values(random.normal(4 * (seed % 2) * random.integers(2, size=n)))
        for weights, _, variances in (tc.fit(data, components=k).final for k in range(2, 6)):
            won.append(((weights * n < 5) & (variances < variances.max() / 100)).any())
    print(f"A component on under 5 values, a tenth as wide as the widest, won {sum(won)} of {len(won)}")


def speed():
    heading("A finding on 1,000 rows, the slowest of 5 data sets (target 2 s)")
    for name, draw in [
        coins((0.2, 0.5, 0.3), (0.1, 0.45, 0.8), 1000, (20, 400))[:2],
        bells((0.2, 0.3, 0.25, 0.25), (0, 4, 8, 13), (1, 1.2, 1, 1.5), 1000)[:2],
        ("1000 lognormal values", lambda r: tc.Values(r.lognormal(0, 1, 1000))),
        counts((0.6, 0.3, 0.1), (1, 9, 30), 1000)[:2],
        ("1000 responses from one ability", lambda r: graded(r, 1000, 20)),
        clouds((0.3, 0.3, 0.4), ((0, 0), (5, 0), (2, 6)), -0.4, 1000)[:2],
        ("1000 lognormal points", lambda r: tc.Points(r.lognormal(0, 0.7, (1000, 2)))),
    ]:
        each = (draw(np.random.default_rng(seed)) for seed in range(5))
        report(name, max(seconds(partial(tc.find_groups, data), 1) for data in each))
    heading("fit on 300,000 values from one normal, the slowest of 5 (target 3 s)")
    each = (tc.Values(np.random.default_rng(seed).normal(size=300_000)) for seed in range(5))
    report("K = 2", max(seconds(partial(tc.fit, data), 1) for data in each))


def main(sets=DATA_SETS, designs=HELD_OUT):
    accuracy(designs, sets)
    spikes(sets // 2)
    speed()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else DATA_SETS, TUNING if "tuning" in sys.argv else HELD_OUT)

"""The engine beside textbook NumPy EM and scikit-learn, from the same starts for the same iterations."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture

import threecoin as tc
from benchmarks.timing import heading, report, seconds
from tests.known import FIVE_ROUNDS, SAXONY, TWO_MAXIMA
from tests.textbook import coin_step
from threecoin.model.families.coins import CoinFamily
from threecoin.model.families.two_coins import TWO_COINS
from threecoin.model.starts.maps import start_map

BASE = TWO_COINS.pack(tc.Coins(0.5, 0.4, 0.6))[..., 0]


def textbook(heads, tosses, start, iterations):
    for _ in range(iterations):
        start = coin_step(heads, tosses, *start)


def coin_trials(random, tosses, size, chances=(0.3, 0.7)):
    return random.binomial(tosses, random.choice(chances, size, p=[0.4, 0.6]))


def mixture(random, size, k, apart=2.5):
    return random.normal(random.integers(k, size=size) * apart)


def million_trials(random):
    heading("A million trials, tallying included, against textbook EM")
    start = tc.Coins(0.5, 0.4, 0.6)
    for name, tosses in [("10 tosses each", 10), ("5 to 30 tosses each", random.integers(5, 31, 10**6))]:
        heads = coin_trials(random, tosses, 10**6)

        def ours(heads=heads, tosses=tosses):
            return tc.fit(tc.Tosses(heads, tosses), start)

        iterations = ours().iterations
        theirs = seconds(partial(textbook, heads, tosses, start, iterations), 1)
        report(f"{name}, {iterations} iterations", seconds(ours, 5), theirs, 100)


def maps(random):
    heading("The 101×101 map, against looping textbook EM (timed on every 53rd start)")
    lengths = np.arange(1, 1001)
    for name, data, target in [
        ("five rounds", FIVE_ROUNDS, 100),
        ("two maxima", TWO_MAXIMA, 100),
        ("200 trials of 12 tosses", tc.Tosses(coin_trials(random, 12, 200), 12), 100),
        ("hard: Saxony", SAXONY, None),
        ("hard: a single coin", tc.Tosses(range(5), 4, [10, 40, 60, 40, 10]), None),
        ("hard: 1,000 different lengths", tc.Tosses(coin_trials(random, lengths, 1000), lengths), None),
    ]:
        family = CoinFamily(data)
        if target is None:
            report(f"{name}, the 21×21 preview", seconds(partial(start_map, family, BASE, size=21), 1))
            report(f"{name}, in full", seconds(partial(start_map, family, BASE), 1))
            continue
        cells = start_map(family, BASE)
        sample = np.arange(0, 101**2, 53)
        starts = [(family.form.unpack(cells.starts[..., i]), cells.ends.iterations[i]) for i in sample]
        looped = seconds(lambda d=data, s=starts: [textbook(d.heads, d.tosses, *one) for one in s], 2)
        theirs = looped * cells.ends.iterations.sum() / cells.ends.iterations[sample].sum()
        report(name, seconds(partial(start_map, family, BASE)), theirs, target)
    tracemalloc.start()
    start_map(family, BASE)
    print(f"peak memory of the last map: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB (limit 200)")
    tracemalloc.stop()


def scikit_learn(x, means, iterations):
    """Seconds at the fastest covariance type that gives each component its own variance."""
    k = len(means[0])

    def fit_all(kind, shape):
        for start, limit in zip(means, iterations, strict=True):
            GaussianMixture(
                k,
                covariance_type=kind,
                weights_init=np.full(k, 1 / k),
                means_init=start[:, None],
                precisions_init=np.ones(shape),
                init_params="random_from_data",
                tol=0,
                max_iter=int(limit),
            ).fit(x[:, None])

    kinds = {"spherical": k, "diag": (k, 1), "full": (k, 1, 1)}
    with warnings.catch_warnings(action="ignore"):
        return min(
            seconds(partial(fit_all, *kind), 3 if len(x) * len(means) < 2e4 else 1) for kind in kinds.items()
        )


def gaussians(random):
    heading("Gaussians, against scikit-learn")
    for size, k, starts, target in [
        (300, 2, 1, 2),
        (10_000, 2, 1, 10),
        (10_000, 5, 1, 10),
        (100_000, 3, 1, 10),
        (100_000, 10, 1, 10),
        (1_000_000, 2, 1, 10),
        (300, 3, 100, 15),
    ]:
        x, means = mixture(random, size, k), random.uniform(0, 2.5 * (k - 1), (starts, k))

        def ours(x=x, means=means, k=k):
            fit = tc.fit_many if len(means) > 1 else tc.fit
            return fit(tc.Values(x), tc.Gaussians(np.full(k, 1 / k), means, np.ones(k)), max_iter=30)

        theirs = scikit_learn(x, means, np.atleast_1d(ours().iterations))
        report(f"{size:,} values, K = {k}, {starts} start(s)", seconds(ours), theirs, target)


def searches(random):
    heading("Searches and intervals")
    for name, data in [
        ("200 trials", tc.Tosses(coin_trials(random, 8, 200), 8)),
        ("a million trials", tc.Tosses(coin_trials(random, 8, 10**6), 8)),
        ("Saxony", SAXONY),
        ("300 values", tc.Values(mixture(random, 300, 2, 3.5))),
        ("a million values", tc.Values(mixture(random, 10**6, 2, 3.5))),
    ]:
        report(f"best of many, {name}", seconds(partial(tc.fit, data), 1))
        report(f"finding groups, {name}", seconds(partial(tc.find_groups, data), 1))


def main(seed=0):
    for part in (million_trials, maps, gaussians, searches):
        part(np.random.default_rng(seed))


if __name__ == "__main__":
    main()

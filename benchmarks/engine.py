"""The coins beside textbook NumPy EM, from the same starts for the same iterations; maps; and searches."""

import time
import tracemalloc
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import threecoin as tc
from benchmarks.timing import heading, report, seconds, side_by_side
from tests.known import FIVE_ROUNDS, SAXONY, TWO_MAXIMA
from tests.textbook import coin_step

START = tc.Coins(0.5, 0.4, 0.6)


def textbook(heads, tosses, start, iterations):
    for _ in range(iterations):
        start = coin_step(heads, tosses, *start)


def coin_trials(random, tosses, size, chances=(0.3, 0.7)):
    return random.binomial(tosses, random.choice(chances, size, p=[0.4, 0.6]))


def mixture(random, size, k, apart=2.5):
    return random.normal(random.integers(k, size=size) * apart)


def million_trials(random):
    heading(
        "fit on a million observations, tallying included, against textbook EM with a row per observation"
    )
    start = tc.Coins(0.5, 0.4, 0.6)
    for name, tosses in [("10 tosses each", 10), ("5 to 30 tosses each", random.integers(5, 31, 10**6))]:
        heads = coin_trials(random, tosses, 10**6)

        def ours(heads=heads, tosses=tosses):
            return tc.fit(tc.Tosses(heads, tosses), start)

        iterations = ours().iterations
        times = side_by_side(ours, partial(textbook, heads, tosses, start, iterations))
        report(f"{name}, {iterations} iterations", *times, 100)


def _cells(starts):
    return tc.Coins(START.pi, *np.reshape(np.meshgrid(starts.x, starts.y), (2, -1)))


def maps(random):
    heading("map_starts, 101×101, against a loop of textbook EM (timed on every 53rd start, and scaled)")
    for name, data in [
        ("five rounds", FIVE_ROUNDS),
        ("two maxima", TWO_MAXIMA),
        ("200 observations of 12 tosses", tc.Tosses(coin_trials(random, 12, 200), 12)),
    ]:
        cells = _cells(tc.map_starts(data, START))
        iterations, sample = tc.fit_many(data, cells).iterations, np.arange(0, 101**2, 53)
        starts = [((cells.pi, cells.p[i], cells.q[i]), iterations[i]) for i in sample]
        ours, looped = side_by_side(
            partial(tc.map_starts, data, START),
            lambda d=data, s=starts: [textbook(d.heads, d.tosses, *one) for one in s],
        )
        report(name, ours, looped * iterations.sum() / iterations[sample].sum(), 100)


def savings(random):
    heading("map_starts, against our own fit_many running every cell to its end")
    lengths = np.arange(1, 1001)
    for name, data, target in [
        ("easy: two maxima", TWO_MAXIMA, 1),
        ("easy: 1,000 different lengths", tc.Tosses(coin_trials(random, lengths, 1000), lengths), 1),
        ("slow: Saxony", SAXONY, 20),
        ("slow: a single coin", tc.Tosses(range(5), 4, [10, 40, 60, 40, 10]), 20),
        ("slow: coins of .55 and .42", tc.Tosses(coin_trials(random, 9, 20_000, (0.55, 0.42)), 9), 20),
    ]:
        ours = partial(tc.map_starts, data, START)
        report(name, *side_by_side(ours, partial(tc.fit_many, data, _cells(ours()))), target)
    tracemalloc.start()
    tc.map_starts(tc.Tosses(coin_trials(random, lengths, 1000), lengths), START)
    print(f"peak memory on 1,000 lengths: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB (limit 200)")
    tracemalloc.stop()


def agreement(_):
    """On data that the savings were not tuned on."""
    heading("Cells that end within 0.0001 of their own run's log-likelihood (target 99.9%)")
    random = np.random.default_rng(2027)
    for kind in ("tosses", "values"):
        shares = []
        for _ in range(30):
            k, size, m = random.integers(2, 5), random.choice([10, 20, 40]), random.integers(5, 15)
            if kind == "tosses":
                data = tc.Tosses(random.binomial(m, random.choice(random.random(k), 3 * size)), m)
                cells = _cells(starts := tc.map_starts(data, START))
            else:
                data = tc.Values(random.normal(random.choice(random.normal(0, 3, k), size)))
                start = tc.Gaussians([0.5, 0.5], [0, 1], [data.x.var()] * 2)
                cells = start._replace(means=np.transpose(_cells(starts := tc.map_starts(data, start))[1:]))
            ends = tc.fit_many(data, cells)
            same = np.abs(ends.log_likelihood - starts.log_likelihood.ravel()) <= 1e-4
            shares.append((same | (ends.stop == "collapsed") & (starts.stop.ravel() == "collapsed")).mean())
        missed = np.sum(np.array(shares) < 0.999)
        print(f"30 maps of {kind}: {np.mean(shares):.3%} in all, {min(shares):.2%} at worst, {missed} below")


def searches(random):
    heading("Searches and intervals")
    for name, data in [
        ("200 observations", tc.Tosses(coin_trials(random, 8, 200), 8)),
        ("a million observations", tc.Tosses(coin_trials(random, 8, 10**6), 8)),
        ("Saxony", SAXONY),
        ("300 values", tc.Values(mixture(random, 300, 2, 3.5))),
        ("a million values", tc.Values(mixture(random, 10**6, 2, 3.5))),
    ]:
        report(f"best of many, {name}", seconds(partial(tc.fit, data), 1, time.process_time))
        report(f"finding groups, {name}", seconds(partial(tc.find_groups, data), 1, time.process_time))


def main(seed=0):
    with threadpool_limits(1):
        for part in (million_trials, maps, savings):
            part(np.random.default_rng(seed))


def many_starts(seed=0):
    """What has no rival to compare with, and takes longer."""
    with threadpool_limits(1):
        for part in (agreement, searches):
            part(np.random.default_rng(seed))


if __name__ == "__main__":
    main()

"""Maps of starts: how their time grows with K, and how soon the page has its pictures."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

import threecoin as tc
from benchmarks.timing import heading
from threecoin.model.fitting import family_of
from threecoin.model.observations.points import MAX_COLUMNS
from threecoin.model.starts.overview import overviews
from threecoin.model.starts.seeding import usual_start
from threecoin.scenes.links import from_query
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import EXAMPLES


def _separated(components, groups, variance):
    """1,000 values in `groups` that lie 8 standard deviations apart, and a start at their quantiles."""
    random = np.random.default_rng(0)
    x = random.normal(8 * random.integers(groups, size=1000))
    means = np.quantile(x, (np.arange(components) + 0.5) / components)
    even = np.full(components, 1 / components)
    return tc.Values(x), tc.Gaussians(even, means, np.full(components, variance or x.var()))


def _agreement(data, start, drawn, cells=300):
    chosen = np.random.default_rng(0).choice(drawn.starts.shape[-1], cells, replace=False)
    ends = tc.fit_many(data, start._replace(means=drawn.starts[1][:, chosen].T))
    same = np.abs(ends.log_likelihood - drawn.log_likelihood.ravel()[chosen]) <= 1e-4
    return (same | (ends.stop == "collapsed") & (drawn.stop.ravel()[chosen] == "collapsed")).mean()


def growth():
    heading("map_starts on 1,000 values in five separated groups: K = 5 against K = 2 (target 8 times)")
    for name, variance in (("wide", None), ("narrow", 1)):
        times = []
        for components in (2, 5):
            data, start = _separated(components, 5, variance)
            began, drawn = time.process_time(), tc.map_starts(data, start)
            times.append(time.process_time() - began)
        two, five = times
        print(
            f"{name} initial variances: {two:.1f} s and {five:.1f} s, {five / two:.1f} times;",
            f"{_agreement(data, start, drawn):.1%} of sampled cells end where their own runs do",
            flush=True,
        )


def _timed_pictures(name, family, start):
    began, times = time.perf_counter(), []
    for overview in overviews(family, start, (0, 1)):
        unfinished = (overview.cells.stop == "iteration_limit").mean()
        times.append(f"{len(overview.cells.x):3}² at {time.perf_counter() - began:.2f} s ({unfinished:4.0%})")
    print(f"{name:<38}", ", ".join(times), f"; done at {time.perf_counter() - began:.2f} s", flush=True)


def examples():
    heading("Each picture of Starting points, with its unfinished runs (targets: first 0.5 s, done 5 s)")
    for name in (name for some in EXAMPLES.values() for name in some):
        family, start = Setup.of(from_query({"example": name})).problem()
        if family.components > 1:
            _timed_pictures(name, family, start)


def _data_of(rows, random):
    group = random.integers(4, size=rows)
    lengths = random.integers(5, 3000, rows)
    yield "tosses", tc.Tosses(random.binomial(lengths, 0.1 + 0.2 * group), lengths)
    yield "values", tc.Values(random.normal(8 * group))
    yield "counts", tc.Counts(random.poisson(10 ** (1 + group)))
    for width in (8, 100):
        some = group[: 25_000_000 // width]  # a file of 50 MB
        chances = random.random((4, width), dtype=np.float32)[some]
        yield f"{width} questions", tc.Responses(random.random(chances.shape, dtype=np.float32) < chances)
    for width in (2, MAX_COLUMNS):
        if rows > 10 * width:
            x = random.normal(random.normal(0, 4, (4, width))[group[: 10_000_000 // width]])
            yield f"{width} columns", tc.Points(x)


def limits(sizes=(40, 3_000, 5_000_000)):
    heading("The same up to the limits of the data, on four groups")
    for rows in sizes:
        for name, data in _data_of(rows, np.random.default_rng(0)):
            for k in (2, 10):
                family = family_of(data)(data, k)
                # The usual start condenses long data, as the page has before it asks for a map.
                _timed_pictures(f"{len(data):,} rows of {name}, K = {k}", family, usual_start(family))


def main():
    with threadpool_limits(1):
        examples()
        limits()
        growth()

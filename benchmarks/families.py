"""Values and points beside scikit-learn, and answers beside StepMix: same starts, same iterations."""

import time
import tracemalloc
import warnings
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture
from stepmix.stepmix import StepMix
from threadpoolctl import threadpool_limits

import threecoin as tc
from benchmarks.timing import heading, report, seconds, side_by_side

ITERATIONS = 30
KINDS = ("spherical", "diag", "full")  # of covariance, which are all one model in one column


def cloud(random, size, width, k):
    """Overlapping groups, so that EM has work for all its iterations, and a start among them."""
    x = random.normal(random.normal(0, 2 / np.sqrt(width), (k, width))[random.integers(k, size=size)])
    return x, tc.MultivariateGaussians(np.full(k, 1 / k), x[:k].copy(), np.tile(np.eye(width), (k, 1, 1)))


def quiz(random, size, questions, k):
    chances = random.uniform(0.2, 0.8, (k, questions))[random.integers(k, size=size)]
    y = (random.random(chances.shape) < chances).astype(float)
    return y, tc.LatentClasses(np.full(k, 1 / k), random.uniform(0.3, 0.7, (10, k, questions)))


def fit_answers(y, starts, iterations=ITERATIONS):
    return tc.fit_many(tc.Responses(y), starts, max_iter=iterations)


def scikit_learn(x, means, iterations, kind="full"):
    """The means from each start, with equal weights and unit variances."""
    k, width = means.shape[1:]
    precisions = {"full": np.tile(np.eye(width), (k, 1, 1)), "diag": np.ones((k, 1)), "spherical": np.ones(k)}
    start = {"weights_init": np.full(k, 1 / k), "precisions_init": precisions[kind]}
    options = {"covariance_type": kind, "init_params": "random_from_data", "reg_covar": 0, "tol": 0}
    return [
        GaussianMixture(k, means_init=one, max_iter=int(limit), **start, **options).fit(x).means_
        for one, limit in zip(means, iterations, strict=True)
    ]


def values(random):
    heading("fit on values, against scikit-learn at its fastest covariance type; one thread, processor time")
    for size, k, starts, target in [
        (300, 2, 1, 4),
        (10_000, 2, 1, 20),
        (10_000, 5, 1, 20),
        (100_000, 3, 1, 20),
        (100_000, 10, 1, 20),
        (1_000_000, 2, 1, 20),
        (300, 3, 100, 15),
    ]:
        x, means = random.normal(random.integers(k, size=size) * 2.5), random.uniform(0, 2.5 * k, (starts, k))
        fit, start = tc.fit_many if starts > 1 else tc.fit, tc.Gaussians(np.full(k, 1 / k), means, np.ones(k))
        ours = partial(lambda fit, x, start: fit(tc.Values(x), start, max_iter=ITERATIONS), fit, x, start)
        rival, run = partial(scikit_learn, x[:, None], means[..., None]), ours()
        kind = min(KINDS, key=lambda kind, fit=rival, n=starts: seconds(partial(fit, [2] * n, kind), 1))
        theirs, ends = partial(rival, np.atleast_1d(run.iterations), kind), []
        times = side_by_side(ours, lambda theirs=theirs, ends=ends: ends.append(theirs()))
        np.testing.assert_allclose(np.ravel(run.final.means), np.ravel(ends[0]), atol=1e-6)
        report(f"{size:,} values, K = {k}, {starts} start(s), {kind}", *times, target)


def _against_scikit_learn(random, size, width, k, target, clock=time.process_time):
    (x, start), ends = cloud(random, size, width, k), []

    def ours():
        return tc.fit(tc.Points(x), start, max_iter=ITERATIONS)

    run = ours()
    times = side_by_side(
        ours, lambda: ends.extend(scikit_learn(x, start.means[None], [run.iterations])), clock
    )
    np.testing.assert_allclose(run.final.means, ends[0], atol=1e-7)
    report(f"{size:,} points of {width} columns, K = {k}", *times, target)


def points(random):
    heading("fit on points, against scikit-learn with full covariances; one thread, processor time")
    for case in [
        (300, 2, 2, 4),
        (300, 10, 3, 4),
        (10_000, 2, 2, None),
        (10_000, 5, 3, 15),
        (10_000, 10, 5, 15),
        (10_000, 30, 3, None),
        (40_000, 8, 3, 15),
        (100_000, 2, 3, None),
        (100_000, 10, 3, 15),
        (1_000_000, 5, 3, 15),
    ]:
        _against_scikit_learn(random, *case)


def points_as_installed(random):
    heading("fit on points, against scikit-learn as installed: default threads, time on the clock")
    _against_scikit_learn(random, 40_000, 8, 3, 20, time.perf_counter)


def blanks(random):
    heading("fit on points with a tenth of the cells blank, against our own fit with none blank")
    for size, width in [(300, 2), (10_000, 5), (10_000, 30), (100_000, 10)]:
        x, start = cloud(random, size, width, 3)
        tables = np.where(random.random(x.shape) < 0.1, np.nan, x), x
        fits = (partial(lambda x, start: tc.fit(tc.Points(x), start, max_iter=10), x, start) for x in tables)
        report(f"{size:,} points of {width} columns, K = 3, 10 iterations", *side_by_side(*fits))


class StartedStepMix(StepMix):
    """StepMix has no argument for a start. Its own is drawn first, and then replaced."""

    def _initialize_parameters(self, x, random_state):
        super()._initialize_parameters(x, random_state)
        self._mm.parameters["pis"] = self.chances.copy()


def step_mix(y, starts, iterations):
    ends = []
    for chances, limit in zip(starts.chances, iterations, strict=True):
        other = StartedStepMix(len(chances), max_iter=int(limit), abs_tol=0, progress_bar=0)
        other.chances = chances
        ends.append(other.fit(y).weights_)
    return ends


def answers(random):
    heading(
        "fit_many on answers from ten starts, tallying included, against StepMix; one thread, processor time"
    )
    for size, questions, k, target in [
        (1_000, 6, 2, 30),
        (1_000, 12, 3, 30),
        (10_000, 12, 3, 30),
        (100_000, 12, 3, 30),
        (1_000, 30, 3, 5),
        (10_000, 30, 3, 5),
        (100_000, 30, 3, 5),
    ]:
        y, starts = quiz(random, size, questions, k)
        ends, weights = fit_answers(y, starts), []
        times = side_by_side(
            partial(fit_answers, y, starts),
            lambda y=y, s=starts, e=ends, w=weights: w.append(step_mix(y, s, e.iterations)),
        )
        np.testing.assert_allclose(ends.final.weights, weights[0], atol=1e-7)
        report(f"{size:,} rows of {questions} questions, K = {k}", *times, target)


def memory(random):
    heading("A million rows of ten columns, K = 10, with the caller's array and the responsibilities")
    for name, make, kind in [("points", cloud, tc.Points), ("answers", quiz, tc.Responses)]:
        table = make(random, 10**6, 10, 10)[0]
        tracemalloc.start()
        tc.fit(kind(table), components=10, max_iter=5).responsibilities()
        print(f"{name}: {(table.nbytes + tracemalloc.get_traced_memory()[1]) / 1e6:.0f} MB (limit 1,000)")
        tracemalloc.stop()


def main(seed=0):
    with warnings.catch_warnings(action="ignore"):
        points_as_installed(np.random.default_rng(seed))
        # Threads that wait for a busy core would flatter us, so from here both sides get one.
        with threadpool_limits(1):
            for part in (points, values, blanks, answers, memory):
                part(np.random.default_rng(seed))


if __name__ == "__main__":
    main()

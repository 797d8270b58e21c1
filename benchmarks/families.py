"""Points beside scikit-learn, and answers beside StepMix, from the same starts for the same iterations."""

import time
import tracemalloc
import warnings
from functools import partial

import numpy as np
from sklearn.mixture import GaussianMixture
from stepmix.stepmix import StepMix
from threadpoolctl import threadpool_limits

import threecoin as tc
from benchmarks import timing
from benchmarks.timing import heading, report

ITERATIONS = 30
# Threads that wait for a busy core would flatter us, so both sides get one and pay in processor time.
seconds = partial(timing.seconds, clock=time.process_time)


def cloud(random, size, width, k):
    """Overlapping groups, so that EM has work for all its iterations, and a start among them."""
    x = random.normal(random.normal(0, 2 / np.sqrt(width), (k, width))[random.integers(k, size=size)])
    return x, tc.MultivariateGaussians(np.full(k, 1 / k), x[:k].copy(), np.tile(np.eye(width), (k, 1, 1)))


def quiz(random, size, questions, k):
    chances = random.uniform(0.2, 0.8, (k, questions))[random.integers(k, size=size)]
    y = (random.random(chances.shape) < chances).astype(float)
    return y, tc.LatentClasses(np.full(k, 1 / k), random.uniform(0.3, 0.7, (10, k, questions)))


def fit_points(x, start, iterations=ITERATIONS):
    return tc.fit(tc.Points(x), start, max_iter=iterations)


def fit_answers(y, starts, iterations=ITERATIONS):
    return tc.fit_many(tc.Responses(y), starts, max_iter=iterations)


def points(random):
    heading("Points, against scikit-learn")
    for size, width, k, target in [
        (300, 2, 2, 3),
        (300, 10, 3, 3),
        (10_000, 2, 2, 15),
        (10_000, 5, 3, 15),
        (10_000, 10, 5, 15),
        (100_000, 2, 3, 15),
        (100_000, 10, 3, 15),
        (1_000_000, 2, 3, 15),
        (1_000_000, 10, 3, 15),
    ]:
        x, start = cloud(random, size, width, k)
        run = fit_points(x, start)
        other = GaussianMixture(
            k,
            weights_init=start.weights,
            means_init=start.means,
            precisions_init=start.covariances,
            init_params="random_from_data",
            reg_covar=0,
            tol=0,
            max_iter=run.iterations,
        )
        theirs = seconds(partial(other.fit, x), 5 if size <= 10_000 else 1)
        np.testing.assert_allclose(run.final.means, other.means_, atol=1e-7)
        ours = seconds(partial(fit_points, x, start), 9 if size <= 10_000 else 2)
        report(f"{size:,} points of {width} columns, K = {k}", ours, theirs, target)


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
    heading("Answers from ten starts, tallying included, against StepMix")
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
        theirs = seconds(lambda y=y, s=starts, e=ends, w=weights: w.extend(step_mix(y, s, e.iterations)), 1)
        np.testing.assert_allclose(ends.final.weights, weights, atol=1e-7)
        ours = seconds(partial(fit_answers, y, starts), 5)
        report(f"{size:,} rows of {questions} questions, K = {k}", ours, theirs, target)


def memory(random):
    heading("A million rows of ten columns, K = 10, with the caller's array and the responsibilities")
    for name, make, kind in [("points", cloud, tc.Points), ("answers", quiz, tc.Responses)]:
        table = make(random, 10**6, 10, 10)[0]
        tracemalloc.start()
        tc.fit(kind(table), components=10, max_iter=5).responsibilities()
        print(f"{name}: {(table.nbytes + tracemalloc.get_traced_memory()[1]) / 1e6:.0f} MB (limit 1,000)")
        tracemalloc.stop()


def main(seed=0):
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        for part in (points, answers, memory):
            part(np.random.default_rng(seed))


if __name__ == "__main__":
    main()

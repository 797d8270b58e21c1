"""How often `find_groups` is right, and how long it takes.

`python -m benchmarks.finding [data sets] [part …]` runs fewer or more data sets, or only some of the parts
fresh, earlier, coverage, spikes and speed. The part tuning has the designs that thresholds were tried on.
"""

import sys
import warnings
from functools import partial
from time import process_time

import numpy as np
from sklearn.mixture import GaussianMixture

import threecoin as tc
from benchmarks import designs
from benchmarks.timing import heading, report, seconds
from threecoin.model.fitting import family_of
from threecoin.model.inference.finding import find
from threecoin.model.starts.labels import matched

DATA_SETS = 100


def findings(design, sets, components=None):
    """Without intervals."""
    for seed in range(sets):
        data = design.draw(np.random.default_rng(seed))
        yield find(family_of(data)(data, 1, (), bool(design.options)), components)


def verdicts(title, each, sets):
    heading(f"{title}, {sets} data sets each: green and right (target 85%), green with too many (10%)")
    right, too_many = [], []
    for design in each:
        green = np.array([found.components * (not found.doubts) for found in findings(design, sets)])
        too_many.append(np.mean(green > design.groups))
        right += [np.mean(green == design.groups)] * (design.groups > 1)
        rate = f"{right[-1]:.0%}" if design.groups > 1 else "–"
        print(f"{design.name:<70} {'outside' * design.outside:<8} {rate:>4} {too_many[-1]:>6.1%}", flush=True)
    print(f"Right on average {np.mean(right):.1%}; too many on average {np.mean(too_many):.1%} (target 5%)")


def covered(found, truth):
    """Whether each interval holds the truth, in the order of the truth's groups."""
    family = found.model.family
    true = family.forms[0].pack(truth)
    ours = matched(family, true, found.model.theta)[..., 0]
    order = [int(np.abs(ours - column[:, None]).sum(axis=0).argmin()) for column in true[..., 0].T]
    inside = (found.bounds.low <= ours) & (ours <= found.bounds.high)
    return inside[int(found.components == 1) :, order]


def coverage(sets):
    heading(f"Coverage of the intervals, {sets} data sets each (target 93% on average, and 90% in each)")
    averages = []
    for design in [*(design for design in designs.EARLIER if design.truth), *designs.HARD]:
        asked = design.groups if any(design is hard for hard in designs.HARD) else None
        each = (f.with_intervals() for f in findings(design, sets, asked) if f.components == design.groups)
        inside = [covered(found, design.truth) for found in each if found.bounds]
        rates = np.mean(inside, axis=0)
        averages.append(rates.mean())
        print(
            f"{design.name:<75} {rates.mean():.1%}, at least {rates.min():.1%}, of {len(inside)}", flush=True
        )
    print(f"Average coverage {np.mean(averages):.1%}")


def spikes(sets):
    heading(f"fit with K = 2 to 5 on {sets} samples of 30 to 300 values from one or two groups")
    won = []
    for seed in range(sets):
        random, n = np.random.default_rng(seed), (30, 100, 300)[seed % 3]
        data = tc.Values(random.normal(4 * (seed % 2) * random.integers(2, size=n)))
        for weights, _, variances in (tc.fit(data, components=k).final for k in range(2, 6)):
            won.append(((weights * n < 5) & (variances < variances.max() / 100)).any())
    print(f"A component on under 5 values, a tenth as wide as the widest, won {sum(won)} of {len(won)}")


def usual_search(x):
    """scikit-learn's: K from 1 to 5, three kinds of covariance, ten starts each, and the lowest BIC."""
    with warnings.catch_warnings(action="ignore"):
        each = (
            GaussianMixture(k, covariance_type=kind, n_init=10, random_state=0).fit(x)
            for k in range(1, 6)
            for kind in ("full", "tied", "diag")
        )
        return min(each, key=lambda mixture: mixture.bic(x))


def speed():
    heading("A finding with its intervals, over scikit-learn's usual search, on 3 data sets (target 0.5)")
    for name, draw, *_ in [
        designs.bells((0.2, 0.3, 0.25, 0.25), (0, 4, 8, 13), (1, 1.2, 1, 1.5), 1000),
        ("1000 lognormal values", lambda r: tc.Values(r.lognormal(0, 1, 1000))),
        designs.clouds((0.3, 0.3, 0.4), ((0, 0), (5, 0), (2, 6)), -0.4, 1000),
        designs.clouds((0.5, 0.5), ((0,) * 5, (3, 0, 3, 0, 3)), 0.3, 300),
        designs.clouds((0.3, 0.3, 0.4), ((0,) * 10, (4, 0) * 5, (0, 4) * 5), 0.3, 2000),
        ("1000 lognormal points", lambda r: tc.Points(r.lognormal(0, 0.7, (1000, 2)))),
    ]:
        each = [draw(np.random.default_rng(seed)) for seed in range(3)]
        ours = np.mean([seconds(partial(tc.find_groups, data), 1, process_time) for data in each])
        theirs = np.mean(
            [seconds(partial(usual_search, d.x.reshape(len(d), -1)), 1, process_time) for d in each]
        )
        print(f"{name:<75} {ours:.2f} s / {theirs:.2f} s = {ours / theirs:.2f}", flush=True)
    heading("A finding on 1,000 rows of other kinds, the slowest of 3 data sets (target 2 s)")
    for name, draw, *_ in [
        designs.coins((0.2, 0.5, 0.3), (0.1, 0.45, 0.8), 1000, (20, 400)),
        designs.counts((0.6, 0.3, 0.1), (1, 9, 30), 1000),
        ("1000 responses from one ability", lambda r: designs.graded(r, 1000, 20)),
    ]:
        each = (draw(np.random.default_rng(seed)) for seed in range(3))
        report(name, max(seconds(partial(tc.find_groups, data), 1, process_time) for data in each))
    heading("fit on 300,000 values from one normal, the slowest of 5 (target 3 s)")
    each = (tc.Values(np.random.default_rng(seed).normal(size=300_000)) for seed in range(5))
    report("K = 2", max(seconds(partial(tc.fit, data), 1, process_time) for data in each))


def main(sets=DATA_SETS, parts=("fresh", "earlier", "coverage", "spikes", "speed")):
    known = {
        "tuning": partial(verdicts, "Designs for tuning", designs.TUNING, sets),
        "fresh": partial(verdicts, "Fresh designs", designs.FRESH, sets),
        "earlier": partial(verdicts, "Earlier designs", designs.EARLIER, sets),
        "coverage": partial(coverage, sets),
        "spikes": partial(spikes, sets // 2),
        "speed": speed,
    }
    for part in parts:
        known[part]()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else DATA_SETS, *[sys.argv[2:]] * bool(sys.argv[2:]))

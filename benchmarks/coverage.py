"""How often the 95% intervals contain the truth, over simulated data sets."""

import numpy as np

import threecoin as tc
from benchmarks.timing import heading
from threecoin.model.inference.bootstrap import intervals
from threecoin.model.starts.labels import matched
from threecoin.scenes.registry import COINS, GAUSSIANS
from threecoin.scenes.sources import Simulated

DATA_SETS = 300
DESIGNS = [
    (COINS, (0.4, 0.8, 0.3), 30, 10),
    (COINS, (0.4, 0.8, 0.3), 200, 10),
    (COINS, (0.3, 0.85, 0.35), 500, 4),
    (COINS, (0.1, 0.6, 0.05), 100, 10),
    (GAUSSIANS, (0.4, 0.6, 0, 5, 1, 2), 60, 1),
    (GAUSSIANS, (0.4, 0.6, 0, 4, 1, 2), 300, 1),
]


def main():
    heading(f"Coverage of the 95% intervals, {DATA_SETS} data sets each")
    for model, truth, size, tosses in DESIGNS:
        covered = []
        for seed in range(DATA_SETS):
            dataset = Simulated(truth, size, tosses, seed).load(model)
            run = tc.fit(dataset.data)
            if bounds := intervals(run):
                true = matched(run.family, dataset.truth, run.theta[..., -1])
                inside = (bounds.low <= true) & (true <= bounds.high)
                covered.append(inside[:, np.argsort(true[1])])
        rates = np.mean(covered, axis=0)
        print(
            f"{model.name} {truth}, {size} × {tosses}: {rates.min():.1%} to {rates.max():.1%} by parameter "
            f"(intervals given for {len(covered)})",
            flush=True,
        )

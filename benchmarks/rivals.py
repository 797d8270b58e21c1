"""Gaussians beside pomegranate and R's mclust, each where it is installed: same start, same iterations."""

import shutil
import subprocess
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import threecoin as tc
from benchmarks.timing import heading, report, seconds

GOES = 3  # for each side, of which the quickest counts
_MCLUST = """
suppressMessages(library(mclust))
given <- commandArgs(TRUE)
x <- readBin(given[1], "double", file.size(given[1]) / 8)
steps <- as.integer(given[2])
means <- as.numeric(given[-(1:2)])
k <- length(means)
start <- list(pro = rep(1 / k, k), mean = means,
              variance = list(modelName = "V", d = 1, G = k, sigmasq = rep(1, k)))
control <- emControl(tol = c(0, 0), itmax = c(steps, steps))
timed <- function() {
  began <- Sys.time()
  fit <<- suppressWarnings(meV(x, estepV(x, start)$z, control = control))
  as.numeric(Sys.time() - began, units = "secs")
}
cat(min(replicate(GOES, timed())), format(fit$parameters$mean, digits = 15))
"""


def mclust(x, means, iterations):
    with tempfile.TemporaryDirectory() as folder:
        values, program = Path(folder, "values"), Path(folder, "fit.R")
        x.tofile(values)
        program.write_text(f"GOES <- {GOES}{_MCLUST}")
        command = ["Rscript", program, values, str(iterations), *map(str, means)]
        took, *ends = map(float, subprocess.check_output(command).split())
    return took, ends


def has_mclust():
    probe = ["Rscript", "-e", "library(mclust)"]
    return shutil.which("Rscript") and not subprocess.run(probe, capture_output=True, check=False).returncode


def pomegranate(x, means, iterations):
    import torch
    from pomegranate.distributions import Normal
    from pomegranate.gmm import GeneralMixtureModel

    rows, bells = torch.tensor(x[:, None], dtype=torch.float32), []  # its default, and its fastest

    def fit():
        bells[:] = [Normal([float(mean)], [1.0], covariance_type="diag") for mean in means]
        weights = [1 / len(means)] * len(means)
        GeneralMixtureModel(bells, weights, max_iter=iterations, tol=0).fit(rows)

    return seconds(fit, GOES), [float(bell.means) for bell in bells]


def main():
    for rival, installed in [(mclust, has_mclust()), (pomegranate, find_spec("pomegranate"))]:
        heading(
            f"fit on values, against {rival.__name__} as installed; time on the clock"
            + " (not installed)" * (not installed)
        )
        random = np.random.default_rng(0)
        for size, k in [(400, 2), (10_000, 2), (10_000, 5), (100_000, 3), (10**6, 2)] * bool(installed):
            x, means = random.normal(random.integers(k, size=size) * 2.5), random.uniform(0, 2.5 * (k - 1), k)
            start = tc.Gaussians(np.full(k, 1 / k), means, np.ones(k))
            ours = partial(lambda x, start: tc.fit(tc.Values(x), start, max_iter=30), x, start)
            theirs, ends = rival(x, means, ours().iterations)
            apart = np.abs(ours().final.means - ends).max()
            report(f"{size:,} values, K = {k} (means {apart:.0e} apart)", seconds(ours, GOES), theirs)

"""EM for Gaussians with blank cells, a row at a time and from the covariance's blocks."""

import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def given_the_rest(row, mean, covariance):
    """The log density of a row's cells, the row with its blanks at their means, and their covariance."""
    blank = np.isnan(row)
    seen, filled, spread = ~blank, np.where(blank, mean, row), covariance * np.outer(blank, blank)
    if not seen.any():
        return 0.0, filled, spread
    slope = np.linalg.solve(covariance[np.ix_(seen, seen)], covariance[np.ix_(seen, blank)]).T
    filled[blank] += slope @ (row - mean)[seen]
    spread[np.ix_(blank, blank)] -= slope @ covariance[np.ix_(seen, blank)]
    return multivariate_normal.logpdf(row[seen], mean[seen], covariance[np.ix_(seen, seen)]), filled, spread


def expectations(x, weights, means, covariances):
    """The log-likelihood, and for each component and row: γ, the filled row and its covariance."""
    each = [[given_the_rest(row, *one) for row in x] for one in zip(means, covariances, strict=True)]
    logs, filled, spreads = (np.array([[row[i] for row in rows] for rows in each]) for i in range(3))
    joint = np.log(weights)[:, None] + logs
    return logsumexp(joint, axis=0).sum(), np.exp(joint - logsumexp(joint, axis=0)), filled, spreads


def step(x, *theta):
    """The log-likelihood, and the next parameters."""
    log_likelihood, gamma, filled, spreads = expectations(x, *theta)
    means = [np.average(points, 0, share) for points, share in zip(filled, gamma, strict=True)]
    covariances = [
        np.cov(points.T, aweights=share, bias=True) + np.average(spread, 0, share)
        for points, spread, share in zip(filled, spreads, gamma, strict=True)
    ]
    return log_likelihood, (gamma.mean(axis=1), np.array(means), np.array(covariances))

"""EM as the books write it, a row per observation. It shares no code with the product."""

import numpy as np


def coin_terms(heads, tosses, pi, p, q):
    heads, tails = np.asarray(heads), np.asarray(tosses) - np.asarray(heads)
    return pi * p**heads * (1 - p) ** tails, (1 - pi) * q**heads * (1 - q) ** tails


def coin_step(heads, tosses, pi, p, q):
    from_b, from_c = coin_terms(heads, tosses, pi, p, q)
    mu = from_b / (from_b + from_c)
    return (
        mu.mean(),
        (mu * heads).sum() / (mu * tosses).sum(),
        ((1 - mu) * heads).sum() / ((1 - mu) * tosses).sum(),
    )


def coins_step(heads, tosses, weights, chances):
    heads, tosses = np.asarray(heads)[:, None], np.asarray(tosses)[:, None]
    terms = weights * chances**heads * (1 - chances) ** (tosses - heads)
    gamma = terms / terms.sum(axis=1, keepdims=True)
    return gamma.mean(axis=0), (gamma * heads).sum(axis=0) / (gamma * tosses).sum(axis=0)


def coin_log_likelihood(heads, tosses, pi, p, q):
    return np.log(sum(coin_terms(heads, tosses, pi, p, q))).sum()


def gaussian_terms(x, weights, means, variances):
    weights, means, variances = map(np.asarray, (weights, means, variances))
    return (
        weights
        * np.exp(-((np.asarray(x)[:, None] - means) ** 2) / (2 * variances))
        / np.sqrt(2 * np.pi * variances)
    )


def gaussian_step(x, weights, means, variances):
    terms, x = gaussian_terms(x, weights, means, variances), np.asarray(x)[:, None]
    gamma = terms / terms.sum(axis=1, keepdims=True)
    size = gamma.sum(axis=0)
    means = (gamma * x).sum(axis=0) / size
    return size / len(x), means, (gamma * (x - means) ** 2).sum(axis=0) / size


def gaussian_log_likelihood(x, weights, means, variances):
    return np.log(gaussian_terms(x, weights, means, variances).sum(axis=1)).sum()

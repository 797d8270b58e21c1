"""EM's rate as the largest eigenvalue of the Jacobian of the textbook's step."""

from functools import cache

import numpy as np
from scipy.optimize import fsolve
from scipy.stats import binom

from tests.known import SAXONY
from threecoin.report.lessons import slow

PUZZLE = np.array([9, 3, 8, 2, 7, 3, 2, 3, 6, 7, 1, 7]), 10, np.ones(12)
NEAR = 1e-4
FAMILIES = np.arange(13), 12, SAXONY.count


def step(theta, heads, tosses, count):
    pi, p, q = theta
    b, c = pi * p**heads * (1 - p) ** (tosses - heads), (1 - pi) * q**heads * (1 - q) ** (tosses - heads)
    b, c = count * b / (b + c), count * c / (b + c)
    return np.array([b.sum() / count.sum(), b @ heads / b.sum() / tosses, c @ heads / c.sum() / tosses])


def maximum(data, near):
    return fsolve(lambda theta: step(theta, *data) - theta, near, xtol=1e-11)


def rate(data, near):
    at = maximum(data, near)
    jacobian = [(step(at + d, *data) - step(at - d, *data)) / 2e-6 for d in 1e-6 * np.eye(3)]
    return np.abs(np.linalg.eigvals(jacobian)).max()


def rate_at(p, q):
    heads = np.arange(11)
    return rate((heads, 10, binom.pmf(heads, 10, p) + binom.pmf(heads, 10, q)), (0.5, p, q))


@cache
def facts(query):
    end, theta, iterations = maximum(FAMILIES, (0.72, 0.48, 0.62)), (0.5, 0.4, 0.6), 0
    while np.linalg.norm(theta - end) >= NEAR:
        theta, iterations = step(theta, *FAMILIES), iterations + 1
    return {
        "near": NEAR,
        "puzzle_rate": rate(PUZZLE, (0.5, 0.24, 0.73)),
        "saxony_rate": rate(FAMILIES, end),
        "saxony_iterations": round(iterations, -2),
    }


def right_choices(place, query):
    if place == 1:
        change = np.sign(rate_at(0.35, 0.65) - rate_at(0.25, 0.75))
        return {"Smaller": change < 0, "The same": change == 0, "Larger": change > 0}
    share = slow.saxony_approaches()[1].arrival / facts(query)["saxony_iterations"]
    return {
        "About as many": share > 0.75,
        "About half as many": 0.25 <= share <= 0.75,
        "Under a quarter as many": share < 0.25,
    }

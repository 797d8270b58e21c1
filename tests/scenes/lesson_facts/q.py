"""Q by its definition, as a sum over every hidden sequence."""

from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar

from tests import textbook

BOOK = [1, 1, 0, 1, 0, 0, 1, 0, 1, 1]


def joints(heads, p):
    """P(Y, Z) for each Z."""
    terms = np.transpose(textbook.coin_terms(heads, 1, 0.4, p, 0.7))
    return np.prod(list(product(*terms)), axis=1)


def weights(heads, current):
    return joints(heads, current) / joints(heads, current).sum()


def q(heads, p, current=0.6):
    return weights(heads, current) @ np.log(joints(heads, p))


def facts(query):
    return {
        "both_from_b": weights([1, 1], 0.6)[0],
        "ways": len(joints(BOOK, 0.6)),
        "top_of_q": minimize_scalar(lambda p: -q(BOOK, p), bounds=(0, 1)).x,
    }


def right_choices(place, query):
    off = round(facts(query)["top_of_q"] - 0.6, 3)
    return {"Below 0.6": off < 0, "At 0.6": off == 0, "Above 0.6": off > 0}

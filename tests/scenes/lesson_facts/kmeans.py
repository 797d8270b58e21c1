"""scikit-learn's k-means, and hard EM written out for two coins."""

from functools import cache
from itertools import permutations

import numpy as np
from scipy.stats import binom
from sklearn.cluster import KMeans

import threecoin as tc
from tests import textbook
from tests.known import OLD_FAITHFUL

FIVE_ROUNDS = np.array([5, 9, 8, 4, 7])
CENTRES = np.array([[2.2, 82], [4.7, 60]])
STARTS = list(permutations(np.arange(1, 20) / 20, 2))


def hard_end(heads, count, pi, p, q):
    for _ in range(20):
        from_b, from_c = textbook.coin_terms(heads, 10, pi, p, q)
        b = from_b >= from_c - 1e-15
        pi = count[b].sum() / count.sum()
        p, q = (
            np.average(heads[pile], weights=count[pile]) / 10 if pile.any() else old
            for pile, old in ((b, p), (~b, q))
        )
    return pi, p, q


def biased(p, q):
    heads = np.arange(11)
    return hard_end(heads, binom.pmf(heads, 10, p) + binom.pmf(heads, 10, q), 0.5, p, q)


def k_means():
    return KMeans(2, init=CENTRES, n_init=1, tol=0).fit(OLD_FAITHFUL.x).cluster_centers_


@cache
def hard_ends():
    """Each as the chances of the coins that are used."""
    ends = (hard_end(FIVE_ROUNDS, np.ones(5), 0.5, *start) for start in STARTS)
    return {frozenset(round(x, 9) for x, weight in ((p, pi), (q, 1 - pi)) if weight) for pi, p, q in ends}


@cache
def facts(query):
    (long, late), (short, soon), (_, p, q) = *k_means(), biased(0.4, 0.65)
    ends = {
        "hard_ends": len(hard_ends()),
        "hard_ends_with_both_coins": sum(len(end) == 2 for end in hard_ends()),
    }
    return {"long": long, "late": late, "short": short, "soon": soon, "biased_p": p, "biased_q": q} | ends


def right_choices(place, query):
    if place == 1:
        start = tc.MultivariateGaussians([0.5, 0.5], CENTRES, [np.eye(2)] * 2)
        same = np.allclose(
            tc.fit(OLD_FAITHFUL, start, hold=("weights", "covariances"), hard=True).final.means, k_means()
        )
        return {"At the centres of k-means": same, "Somewhere else": not same}
    if place == 3:
        n = len(hard_ends())
        return {"One": n == 1, "Two": n == 2, "More than two": n > 2}
    _, p, q = biased(0.4, 0.65)
    wider = round(q - p - 0.25, 4)
    return {
        "Leave them at the truth": wider == 0,
        "Push them apart": wider > 0,
        "Pull them together": wider < 0,
    }

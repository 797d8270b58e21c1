from scipy.optimize import minimize_scalar

from tests import textbook


def best_p(q):
    def lost(p):
        return -textbook.coin_log_likelihood([1, 0], 1, 0.4, p, q)

    return minimize_scalar(lost, bounds=(0, 1)).x


def facts(query):
    return {"best": best_p(0.7)}


def right_choices(place, query):
    off = round(best_p(0.7) - 0.5, 3)
    return {"Less than a half": off < 0, "Exactly a half": off == 0, "More than a half": off > 0}

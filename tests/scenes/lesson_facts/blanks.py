"""Murray's points, by the textbook's EM."""

from functools import cache
from urllib.parse import parse_qsl

import numpy as np

from tests import textbook_blanks
from threecoin.scenes.links import from_fields


def correlation(covariance):
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])


@cache
def _facts():
    scene = from_fields({"example": "murray"})
    x, start = scene.source.load(scene.model).data.x, scene.model.parameters(scene.start, 2)
    found = {"points": len(x), "incomplete": np.isnan(x).any(axis=1).sum()}
    for sign, names in ((1, ("initial", "end", "L")), (-1, ("opposite", "opposite_end", "opposite_L"))):
        theta = first = (*start[:2], start.covariances * [[1, sign], [sign, 1]])
        for _ in range(150):
            log_likelihood, theta = textbook_blanks.step(x, *theta)
        found |= zip(names, (correlation(first[2][0]), correlation(theta[2][0]), log_likelihood), strict=True)
    return found


def facts(query):
    assert dict(parse_qsl(query))["example"] == "murray"
    return _facts()


def right_choices(place, query):
    known = facts(query)
    same, gap = abs(known["end"] - known["opposite_end"]) < 0.01, known["L"] - known["opposite_L"]
    return {
        "At no correlation": abs(known["end"]) < 0.01,
        "At a stronger correlation": known["end"] > known["initial"],
        "It ends at the same answer": same,
        "It ends elsewhere, just as high": abs(gap) < 1e-6 and not same,
        "It ends lower": gap > 1e-6,
    }

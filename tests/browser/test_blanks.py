"""Murray's points: the rings follow what the Gaussian expects."""

import numpy as np
from pytest import approx


def rings(page):
    """Their centres, in the data's units. The picture runs from −4 to 4."""
    plot = page.page.locator(".tc-plot").bounding_box()
    boxes = [ring.bounding_box() for ring in page.page.locator(".tc-plot .tc-expected").all()]
    centres = np.array([[box["x"] + box["width"] / 2, box["y"] + box["height"] / 2] for box in boxes])
    return ((centres - [plot["x"], plot["y"]]) / [plot["width"], plot["height"]] - 0.5) * [8, -8]


def test_incomplete_points_move_to_their_expected_places(visit):
    page = visit("example=murray", reduced_motion="reduce")
    page.shows("2, ≈0.20")
    assert rings(page)[::2] == approx(np.array([[2, 0.2], [-2, -0.2], [0.2, 2], [-0.2, -2]]), abs=0.04)
    page.click("Run to the end")
    page.shows("2, ≈1.00", "Two answers fit equally well", "correlation of about 0.50")
    assert rings(page)[::2] == approx(np.array([[2, 1], [-2, -1], [1, 2], [-1, -2]]), abs=0.04)

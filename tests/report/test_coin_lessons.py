"""The numbers in the pictures of the three lessons on coins, against the textbook code."""

import re

import numpy as np
import pytest
from pytest import approx

from tests import textbook
from tests.scenes.boards import board
from tests.scenes.lesson_facts import climb, hidden, q
from threecoin.report.lessons.coins import PS, along_p


def text(lesson, place, **options):
    return " ".join(re.sub("<.*?>", " ", str(board(lesson, place, **options).markup())).split())


def written(value):
    return f"{value:z.4f}".replace("-", "−")


def test_the_tosses_are_the_books_and_counting_needs_the_covers_lifted():
    assert board("hidden", 1).story.family.data.heads.tolist() == q.BOOK
    assert "Coin A picked C, and C landed tails" in text("hidden", 1, made=3)
    assert "p = ?" in text("hidden", 2)
    assert "B H T H T p = 2 / 4 = 0.50 C H T H T H H q = 4 / 6 = 0.67" in text("hidden", 2, uncovered=10)


@pytest.mark.parametrize("p", [0.01, 0.2, 0.6, 0.99])
def test_the_likelihood_is_a_product_and_its_logarithm_a_sum(p):
    expected = textbook.coin_log_likelihood([1, 0], 1, 0.4, p, 0.7)
    assert f"H 0.4 × {p:.2f} + 0.6 × 0.70 = {0.4 * p + 0.42:.3f}" in text("hidden", 3, p=p)
    assert f"product {written(np.exp(expected))} sum {written(expected)}" in text("hidden", 4, p=p)


@pytest.mark.parametrize("chance", [0.3, 0.46, 0.7])
def test_the_best_p_follows_q_only_when_the_picks_are_hidden(chance):
    best = re.findall(r"best p = ([\d.]+)", text("hidden", 5, q=chance))
    assert best == ["0.50", f"{hidden.best_p(chance):.2f}"]


@pytest.mark.parametrize("p", [0.25, 0.6, 0.99])
def test_q_is_each_ways_weight_times_its_score(p):
    assert re.findall(r"= ([\d.]+)", text("q", 1, p=p))[2:] == list(map(written, q.weights([1, 1], p)))
    scores = np.log(q.joints([1, 1], p))
    assert re.findall(r"= (−[\d.]+)", text("q", 2, p=p)) == list(map(written, scores))
    averaged = text("q", 3, p=p)
    for weight, score in zip(q.weights([1, 1], 0.6), scores, strict=True):
        assert f"{written(weight)} × {written(score)} = {written(weight * score)}" in averaged
    assert f"weighted average {written(q.q([1, 1], p))}" in averaged


def test_the_top_of_q_is_the_m_step():
    assert "0.4 × 0.60 ÷ 0.4 × 0.60 + 0.6 × 0.70 = 0.3636" in text("q", 1)
    assert "0.3636 × 0.3636 = 0.1322" in text("q", 1)
    assert written(q.q(q.BOOK, 0.3)) in text("q", 4, p=0.3)
    assert "higher to the right" in text("q", 4, p=0.3)
    assert "found the top" in text("q", 4, p=board("q", 4).step.knobs["p"].goal)
    assert "2.1818 / (2.1818 + 1.8824) = 0.5368" in text("q", 5)


@pytest.mark.parametrize(("lesson", "place"), [("hidden", 3), ("q", 4), ("climb", 2)])
def test_no_curve_gives_a_prediction_away(lesson, place):
    asking, told = (board(lesson, place, asking=asking).markup() for asking in (True, False))
    assert asking.count("<polyline") < told.count("<polyline")
    assert "higher to" not in asking


@pytest.mark.parametrize("p", [0.25, 0.45, 0.95])
def test_the_bound_touches_and_never_crosses(p):
    curve = along_p(board("climb", 1))
    mu = curve.responsibilities(p)
    assert (curve.bound(PS, mu) <= np.array(list(map(climb.log_likelihood, PS))) + 1e-12).all()
    assert curve.bound(p, mu) == approx(climb.log_likelihood(p))
    assert curve.top(mu) == approx(climb.step(p))


def test_the_gap_opens_in_the_m_step_and_closes_in_the_e_step():
    gains, p = climb.facts(""), climb.step(0.9)
    gap = written(gains["gain"] - gains["bound_gain"])
    assert f"{written(gains['bound_gain'])} + Gap 0.0000 {gap} {gap}" in text("climb", 2, p=p)
    assert f"Gap 0.0000 {gap}" in text("climb", 3, done=0)
    assert "Gap 0.0000 0.0000" in text("climb", 3, done=1)
    assert f"p = {climb.step(p):.4f}" in text("climb", 4, iteration=2)
    assert written(climb.log_likelihood(climb.step(p))) in text("climb", 4, iteration=2)

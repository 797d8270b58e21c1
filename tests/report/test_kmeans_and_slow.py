"""What the pictures of the two lessons show. Their sentences are tested with the other lessons'."""

import re

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests.known import FIVE_ROUNDS, SAXONY
from tests.report.told import told
from tests.scenes.boards import board
from tests.scenes.lesson_facts import kmeans, slow
from threecoin.model.explain.missing_information import missing_fraction
from threecoin.report.lessons.slow import saxony_approaches
from threecoin.report.sorting import Sorting


def cells(markup):
    return [re.findall("<td>(.*?)</td>", row) for row in markup.split("<tr")[2:]]


@pytest.mark.parametrize(
    ("data", "fraction"),
    [(tc.Tosses(slow.PUZZLE[0], 10), 0.2229), (FIVE_ROUNDS, 0.8224), (SAXONY, 0.9976)],
)
def test_the_fraction_of_missing_information(data, fraction):
    run = tc.fit(data)
    assert missing_fraction(run.family, run.theta[..., -1]) == approx(fraction, abs=5e-5)


def test_the_predicted_and_the_observed_rate_agree_and_rise_as_the_coins_meet():
    needed = []
    for gap in np.arange(80, 15, -2) / 100:
        predicted, observed, iterations = re.findall("<b>([\\d.,]+)</b>", board("slow", 2, gap=gap).markup())
        assert predicted == observed == f"{slow.rate_at(0.5 - gap / 2, 0.5 + gap / 2):.4f}"
        needed.append(int(iterations.replace(",", "")))
    assert needed == sorted(needed)
    assert needed[-1] > 200 * needed[0]


def test_the_fraction_left_on_the_puzzle_settles():
    assert [float(row[1]) for row in cells(board("slow", 1).markup())[-4:]] == approx([0.2229] * 4, abs=1e-3)


def test_both_paths_reach_the_published_maximum_and_a_question_shows_only_the_plain_one():
    for approach in saxony_approaches():
        assert approach.path[..., approach.arrival].ravel()[[0, 2, 3]] == approx(
            [0.720047, 0.481430, 0.616400], abs=1e-4
        )
    assert ["accelerated" in board("slow", 3, asking=asking).markup() for asking in (True, False)] == [
        False,
        True,
    ]
    assert saxony_approaches()[1].arrival <= board("slow", 4).step.knobs["steps"].high


def test_k_means_by_hand_ends_with_scikit_learns_clusters():
    last = board("kmeans", 1).step.knobs["moves"].high
    assert ["has finished" in board("kmeans", 1, moves=n).markup() for n in (last - 1, last)] == [False, True]
    shown = np.array(cells(board("kmeans", 1, moves=last).markup()), float)
    assert shown == approx(np.column_stack([kmeans.k_means(), [172, 100]]), abs=5e-5)


def test_em_finds_one_answer_on_five_rounds_from_any_unequal_coins():
    ends = tc.fit_many(FIVE_ROUNDS, tc.Coins(0.5, *np.transpose(kmeans.STARTS)))
    assert ends.log_likelihood == approx(-31.568695, abs=1e-6)


def test_the_bias_is_shown_once_predicted_and_fades_with_the_overlap():
    assert cells(board("kmeans", 5, asking=True).markup())[2] == ["?"] * 3
    widened = []
    for q in np.arange(50, 91) / 100:
        truth, soft, hard = np.array(cells(board("kmeans", 6, q=q).markup()), float)
        assert soft.tolist() == truth.tolist() == [0.5, 0.4, q]
        assert hard == approx(kmeans.biased(0.4, q), abs=5.1e-5)
        widened.append(hard[2] - hard[1] - (q - 0.4))
    assert 0 < widened[-1] < widened[15] / 4 < widened[0] / 8


@pytest.mark.parametrize("piles", ["101010001101", "111010001100", "100000000000", "010101110011"])
def test_sorting_by_eye_and_then_by_the_counts_is_hard_em(piles):
    story, _ = told("example=puzzle")
    sorting = Sorting.of(story, "count", piles)
    run = tc.fit(story.family.data, story.family.form.unpack(sorting.counted), hard=True)
    for theta in np.moveaxis(run.theta[..., 1:], -1, 0):
        sorting = Sorting(story, "again", Sorting(story, "again", sorting.piles).helped())
        assert sorting.counted == approx(theta)
    assert "hard EM" in sorting.markup()

"""What is drawn, said and exported where points have blank cells."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import threecoin as tc
from tests import textbook_blanks
from tests.model.test_blanks import faithful_with_blanks
from tests.report.told import told
from tests.scenes.boards import board
from tests.ui.headless import Page
from threecoin.data.files import Book
from threecoin.model.explain.updates import update_of
from threecoin.model.starts.search import best_run
from threecoin.report.lessons.blanks import best_at
from threecoin.report.verdict import judge
from threecoin.scenes import stored_uploads
from threecoin.scenes.attempts import reader_of
from threecoin.scenes.registry import POINTS
from threecoin.scenes.sources import Uploaded

TWO = "model=points&start=0.5,0.5,2,55,4,80,0.3,1,1,40,0.3,1,1,40"


def test_an_incomplete_point_is_drawn_where_the_mixture_expects_it():
    x = faithful_with_blanks()[:60]
    story, run = told(TWO, tc.Points(x))
    _, gamma, filled, _ = textbook_blanks.expectations(x, *run.path[1])
    expected = (gamma[..., None] * filled).sum(axis=0)[np.isnan(x).any(axis=1)]
    picture, theta = story.picture, run.theta[..., 1]
    rings, slots = picture.figure(theta)["data"][1], picture.slots(theta)
    assert approx(expected) == np.array([rings["x"], rings["y"]]).T
    shares = np.array([slots["expected_x"], slots["expected_y"]]).T
    assert shares == approx((expected - picture.low) / picture.size, abs=1e-4)
    assert (picture.markup(theta).count("--x:expected_x"), len(slots["tint"])) == (24, 60)
    assert story.summary().endswith("24 with blank cells")


@pytest.mark.parametrize("shared", ["", "&shared=1"])
def test_the_workings_sums_give_the_next_parameters(shared):
    story, run = told(TWO + shared, tc.Points(faithful_with_blanks()))
    for q in story.quantities:
        above, below = update_of(run.family, run.theta[..., 1], q.slot, q.component).sums(run.theta[..., 0])
        assert above / below == approx(q.of(run.theta[..., 1]))


def test_the_e_step_of_an_incomplete_point_shows_its_blank():
    story, run = told("example=murray")
    worked = " ".join(formula.worked for formula in story.e_formulas(run.theta[..., 0], 4, 0))
    # The point is (2, blank), at variances of 1 and a correlation of 0.1.
    for part in ("= 4.0000", "0.053991", r"\hat x_{2} = 0.2000", "C_{2,2} = 0.9900"):
        assert part in worked


@pytest.mark.parametrize(
    ("covariance", "finding", "words"),
    [
        (0.1, "tie", "correlation of about 0.50"),
        (-0.1, "tie", "correlation of about −0.50"),
        (0, "saddle", "higher by 0.0591"),
    ],
)
def test_the_verdict_on_murrays_points(covariance, finding, words):
    story, run = told(f"example=murray&start=1,0,0,1,{covariance},{covariance},1")
    verdict = judge(story, run, best_run(run.family))
    assert verdict.finding == finding
    assert words in " ".join(verdict.sentences)


def test_columns_that_never_meet_are_named():
    x = np.random.default_rng(0).normal(size=(40, 3))
    x[:20, 0] = x[20:, 2] = np.nan
    story, run = told("model=points&start=1,0,0,0,1,0,0,0,1,0,0,0,1", tc.Points(x, names="abc"))
    assert "No point has both “a” and “c”" in " ".join(judge(story, run, None).sentences)


def test_the_lessons_curve_passes_through_the_maxima_and_the_saddle():
    drawn = board("blanks", 3, correlation=0.0)
    assert best_at(drawn.story.family, np.array([-0.5, 0, 0.5]))[3, 0] == approx([8 / 3, 2.5, 8 / 3])
    assert re.findall(r">(maximum|saddle point)<", drawn.markup()) == ["maximum", "saddle point", "maximum"]
    assert "of 0.00, with a log-likelihood of −30.0333" in drawn.markup()
    assert "of 0.50, with a log-likelihood of −29.9743" in board("blanks", 3, correlation=0.05).markup()


def test_a_click_adds_a_point_and_keeps_the_blanks():
    story, _ = told("example=murray")
    x = story.picture.added(0.5, 0.5).load(POINTS).data.x
    np.testing.assert_array_equal(x, [*story.family.data.x, [0, 0]])


@pytest.mark.parametrize("only_the_table", [False, True])
@pytest.mark.parametrize("left_out", [[], [3]])
def test_a_stored_upload_opens_with_the_rows_that_it_had(left_out, only_the_table):
    """Row 3 is incomplete, and older scene files left such rows out."""
    reading = reader_of(POINTS)(Book("a,b\n1.5,2.1\n2.5,\n3.5,1.2\n0.5,7.3\n"), skip=left_out)
    reading = replace(reading, choices={k: v for k, v in reading.choices.items() if k != "skip"})
    fields = stored_uploads.store(Uploaded(reading.data, "points.csv", reading=reading), True)
    if only_the_table:
        del fields["rows"]
    data = stored_uploads.restore(fields, POINTS).data
    assert len(data) == 4 - len(left_out)
    np.testing.assert_array_equal(data.x, reading.data.x)


def test_the_page_shows_the_correlation_and_a_blank_as_a_question_mark():
    page = Page("example=murray")
    assert "Correlation" in page.text(".tc-figures")
    assert "2, ?" in page.text(".tc-rows")
    story, run = told("example=murray")
    filled = story.token_slots(run.theta[..., -1], run.family.input_columns(slice(3, 9)))
    assert filled == {"blank": ["≈1.00", "≈1.00", "≈−1.00", "≈−1.00", "≈1.00"]}

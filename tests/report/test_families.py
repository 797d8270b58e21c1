"""The pictures and working of counts, answers and points, against independent calculations."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import threecoin as tc
from tests.report.told import told
from threecoin.model.families.ellipsoids import split
from threecoin.report.stories.choose import tell
from threecoin.report.verdict import judge
from threecoin.scenes.links import from_fields, has_link, to_fields, to_query
from threecoin.scenes.setup import Setup

THREE_COLUMNS = "model=points&truth=1,0,0,0,1,0,0,0,1,0,0,0,1&columns=3&size=40"


def test_the_expected_bars_are_the_poisson_probabilities():
    story, run = told("example=death-notices")
    expected = 1096 * np.array([0.3, 0.7]) @ stats.poisson.pmf(np.arange(11), [[1], [2.5]])
    assert story.picture.total(run.theta[..., 0])[1][::2] == approx(expected)
    assert story.picture.bars.heights.tolist() == [162, 267, 271, 185, 111, 61, 27, 8, 3, 1, 0]


def test_the_drawn_ellipse_lies_two_standard_deviations_out():
    story, run = told("example=faithful")
    for trace, mean, covariance in zip(
        story.picture.figure(run.theta[..., -1])["data"][1:], *run.final[1:], strict=True
    ):
        gaps = np.array([trace["x"], trace["y"]]).T - mean
        assert np.vecdot(gaps @ np.linalg.inv(covariance), gaps) == approx(4)


@pytest.mark.parametrize(
    "query", ["example=faithful", "example=faithful&shared=1", f"{THREE_COLUMNS}&axes=3,1"]
)
def test_any_drags_of_an_ellipse_leave_a_valid_start(query):
    story, run = told(query)
    story = tell(story.say, story.dataset, story.family, (2, 0) if "axes" in query else (0, 1))
    theta, random = run.theta[..., 0], np.random.default_rng(1)
    for _ in range(150):
        theta = story.picture.dragged(theta, random.choice(["0", "0w", "0t"]), *random.uniform(-0.2, 1.2, 2))
        story.family.check(story.family.form.pack(story.family.form.unpack(theta)))
    assert (split(theta)[2] == split(theta)[2].transpose(1, 0, 2)).all()


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("model=counts&text=3 0 9&start=0.4,0.6,2,7", 0.4 * stats.poisson.pmf(3, 2)),
        ("model=answers&text=1?0 011&start=0.4,0.6,0.9,0.5,0.3,0.2,0.2,0.2", 0.4 * 0.9 * 0.7),
        (
            "model=points&text=1,2 0,0 3,1 2,5&start=1,0,1,2,0.5,0.5,1",
            stats.multivariate_normal.pdf([1, 2], [0, 1], [[2, 0.5], [0.5, 1]]),
        ),
    ],
)
def test_the_worked_term_of_the_first_row(query, term):
    story, run = told(query)
    worked = story.e_formulas(run.theta[..., 0], 0, 0)[-2].worked
    assert float(re.search(r"= ([\d.]+)$", worked)[1]) == approx(term, rel=1e-3)


def test_a_collapse_names_the_place_in_both_columns():
    story, run = told(
        "model=points&text=0,0 1,2 2,1 3,3 1,1 50,9 52,11&start=0.5,0.5,1,1,50,9,1,0,0,1,1,0,0,1"
    )
    assert "Component 2 became flat on a few points around (51, 10)" in judge(story, run, None).sentences[0]


def test_a_link_carries_the_width_and_refuses_a_start_of_another():
    scene = Setup.of(from_fields({"model": "answers", "truth": "1,0.2,0.4,0.9", "columns": "3"})).scene
    assert (len(scene.start), from_fields(to_fields(scene))) == (8, scene)
    with pytest.raises(tc.InputError, match="the data have 2"):
        Setup.of(from_fields({"example": "faithful", "start": "1,0,0,0,1,0,0,0,1,0,0,0,1"}))


def test_a_start_too_long_for_a_link_stays_out_of_it():
    truth = ",".join(["1", *["0.123456789"] * 100])
    setup = Setup.of(from_fields({"model": "answers", "truth": truth, "columns": "100"}))
    assert has_link(setup.scene)
    crowded = setup.changed(start=(0.1,) * 10 + (0.123456789,) * 1000).scene
    assert to_query(crowded) == "v=3&model=answers&view=watch&lang=en&own=1"


def test_a_handle_beyond_the_pictures_edge_moves_on_from_where_it_is():
    story, run = told("model=points&text=0+0%0A1+2%0A2+1%0A3+3&start=1,1.5,1.5,400,0,0,400")
    theta, picture = run.theta[..., 0], story.picture
    (handle,) = (grip for grip in picture._grips(theta) if grip.name == "0w")
    outwards = np.sign(handle.x - 0.5) * 0.015
    assert not 0 <= handle.x <= 1
    moved = picture.dragged(theta, "0w", handle.x + outwards, handle.y)
    assert run.family.form.unpack(moved).covariances[0, 0, 0] == approx(400, rel=0.02)

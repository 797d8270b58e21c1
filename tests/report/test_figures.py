import json

import numpy as np
import plotly.graph_objects as go
import pytest
from pytest import approx

from tests.report.told import told
from threecoin.model.explain.bound import lower_bound
from threecoin.model.starts.overview import overviews, random_runs
from threecoin.report.stage.plane import Plane, Surroundings
from threecoin.report.stage.watch import Watch
from threecoin.report.tables.by_hand import bound_figure


@pytest.mark.parametrize(
    "query", ["", "truth=0.4,0.8,0.3&tosses=5", "example=collapse", "example=lesser-maximum"]
)
def test_figures_are_valid_plotly_and_finite(query):
    story, run = told(query)
    family, start = run.family, run.theta[..., 0]
    around = Surroundings(
        (0, 1), overview=next(overviews(family, start, (0, 1))), random_runs=random_runs(family, start, 1)
    )
    figures = [
        story.picture.figure(run.theta[..., -1]),
        *Watch(story, run).figures(),
        *Plane(story, run, around).figures(),
        bound_figure(story, lower_bound(family, start, run.theta[..., 1]), 0),
    ]
    for figure in figures:
        assert go.Figure(json.loads(json.dumps(figure, allow_nan=False))).layout.title.text


@pytest.mark.parametrize("query", ["example=saxony", "model=gaussians&truth=0.5,0.5,0,9,1,1&size=1000000"])
def test_long_runs_and_long_data_send_summaries(query):
    story, run = told(query)
    assert len(json.dumps(Watch(story, run).reel())) < 400_000


def test_the_truth_keeps_its_names_and_a_swap_is_told():
    story, run = told("truth=0.3,0.9,0.1&size=200&tosses=30&start=0.5,0.2,0.8")
    assert story.truth == approx(np.array([[0.3, 0.7], [0.9, 0.1]]))
    assert "its C is the true B, its B is the true C" in story.swapped(run.theta[..., -1])
    assert story.swapped(run.theta[:, ::-1, -1]) == ""


def test_a_bar_has_the_colour_of_the_values_in_it_however_narrow_their_component():
    story, run = told("model=gaussians&text=0 0.01 0.02 20 24 27 31 36 40&start=0.5,0.5,0.01,30,0.0001,400")
    picture = story.picture
    first_filled = int(np.argmax(picture.bars.heights > 0))
    assert picture.slots(run.theta[..., 0])["tint"][first_filled] == "#2f7fdb"

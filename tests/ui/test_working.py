"""Step and Back in the working, without a browser."""

import pytest

from tests.ui.headless import Page


@pytest.mark.parametrize(
    ("query", "presses"),
    [
        ("example=book", 2 * (10 + 3) - 1),  # ten rows and three parameters, at iterations 0 and 1
        ("text=" + "1" * 9 + "0" * 21 + "&line=12", 2 * (12 + 3) - 1),  # only the page of rows on show
        ("text=" + "1" * 5 + "0" * 9, 2 * (14 + 3) - 1),  # a little over a page is shown whole
        ("model=gaussians&text=1,2,3,4,20&start=0.5,0.5,2,20,1,0.01", 5 + 6),  # and then the collapse
    ],
)
def test_back_retraces_every_step(query, presses):
    page = Page(f"{query}&view=e-step")
    visit, way = page.visit, []
    while (here := (visit.scene.iteration, visit.scene.view, visit.scene.line)) not in way:
        way.append(here)
        page.say("half-step", 1)
    assert len(way) == presses + 1
    for earlier in way[-2::-1]:
        page.say("half-step", -1)
        assert (visit.scene.iteration, visit.scene.view, visit.scene.line) == earlier

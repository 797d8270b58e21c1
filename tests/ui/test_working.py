"""Step and Back in the working, without a browser."""

import pytest

from tests.ui.headless import opened
from threecoin.ui.state import lines


@pytest.mark.parametrize(
    ("query", "presses"),
    [
        ("example=book", 2 * (10 + 3) - 1),  # ten rows and three parameters, at iterations 0 and 1
        ("text=" + "1" * 9 + "0" * 21 + "&line=12", 2 * (12 + 3) - 1),  # only the page of rows on show
        ("text=" + "1" * 5 + "0" * 9, 2 * (14 + 3) - 1),  # a little over a page is shown whole
        ("model=gaussians&text=1,2,3,4,20&start=0.5,0.5,2,20,1,0.01", 5 + 6),  # and then the collapse
    ],
)
def test_back_retraces_every_step(query, presses, monkeypatch):
    app, visit = opened(f"{query}&view=e-step", monkeypatch)
    way = []
    while (here := (visit.scene.iteration, visit.scene.view, visit.scene.line)) not in way:
        way.append(here)
        lines.move(visit, 1)
    assert len(way) == presses + 1
    assert not app.run().exception
    for earlier in way[-2::-1]:
        lines.move(visit, -1)
        assert (visit.scene.iteration, visit.scene.view, visit.scene.line) == earlier

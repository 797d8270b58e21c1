"""A control used just before the model changed may be heard just after. It must then do no harm."""

from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from tests.server import ROOT
from threecoin.ui import waiting
from threecoin.ui.state.visit import Visit
from threecoin.ui.web import components


def opened(query, monkeypatch, **drafts):
    monkeypatch.setattr(waiting, "_PATIENCE", 120)
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
    app.query_params.update(parse_qsl(query))
    visit = app.run().session_state["visit"]
    visit.drafts.picks.update(drafts)
    return app.run(), visit


def labelled(elements, label):
    return next(element for element in elements if element.label == label)


@pytest.mark.parametrize(
    ("query", "source", "button"),
    [
        ("model=gaussians", "simulate", "Simulate these data"),
        ("model=gaussians", "example", "Quantiles"),
        ("model=gaussians&view=compare", "example", "Pin this start"),
        ("example=two-maxima", "example", "Random"),
        ("example=two-maxima", "type", "Use these"),
        ("example=two-maxima&view=many", "example", "Go there"),
    ],
)
def test_a_button_of_the_other_model_does_nothing(query, source, button, monkeypatch):
    app, visit = opened(query, monkeypatch, source=source)
    labelled(app.button, button).click()
    visit.retell("coins" if "gaussians" in query else "gaussians")
    scene = visit.scene
    assert not app.run().exception
    assert visit.scene == scene


def test_an_example_of_the_other_model_is_not_opened(monkeypatch):
    app, visit = opened("model=gaussians", monkeypatch)
    labelled(app.selectbox, "Example").set_value("overlapping")
    visit.retell("coins")
    assert not app.run().exception
    assert visit.scene.source.name == "puzzle"


def test_an_entry_for_another_k_is_not_put_in_the_wrong_place(monkeypatch):
    app, visit = opened("model=gaussians", monkeypatch)
    labelled(app.number_input, "Mean").set_value(7.0)
    visit.restart(start=(1.0, 0.0, 1.0))
    assert not app.run().exception
    assert visit.scene.start == (1, 0, 1)


def test_typed_tosses_wait_for_their_own_model(monkeypatch):
    app, visit = opened("", monkeypatch, source="type")
    app.text_area[0].set_value("1 0 0 1")
    visit.retell("gaussians")
    assert not app.run().exception
    assert visit.scene.is_example
    visit.retell("coins")
    visit.drafts.picks["source"] = "type"
    assert app.run().text_area[0].value == "1 0 0 1"


def test_a_tick_from_a_player_that_has_left_the_page_is_ignored(monkeypatch):
    ticks, state = [], {"player": {"tick": 0}}
    monkeypatch.setattr(components.st, "session_state", state)
    tick = components._callbacks(Visit("en"), "player", tick=ticks.append)["on_tick_change"]
    tick()
    state.clear()
    tick()
    assert ticks == [0]

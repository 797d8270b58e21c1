"""A control used just before the model changed may be heard just after. It must then do no harm."""

import pytest

from tests.ui.headless import opened
from threecoin.ui.web import wire


def labelled(elements, label):
    return next(element for element in elements if element.label == label)


@pytest.mark.parametrize(
    ("query", "source", "button"),
    [
        ("model=gaussians", "simulate", "Simulate these data"),
        ("model=gaussians", "example", "Start by k-means++"),
        ("example=two-maxima", "type", "Use these"),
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


def said(visit, *messages):
    stamped = (
        {"basis": visit.basis, "cue": visit.cue, "i": 0, "value": None, **message} for message in messages
    )
    return {
        "visit": visit.token,
        "memory": None,
        "messages": [{"n": n, **m} for n, m in enumerate(stamped, 1)],
    }


def test_an_entry_for_another_k_is_not_put_in_the_wrong_place(monkeypatch):
    _, visit = opened("model=gaussians", monkeypatch)
    entry = said(visit, {"act": "start", "value": {"place": 2, "value": 7, "slid": False}})
    visit.restart(start=(1.0, 0.0, 1.0))
    wire.hear(visit, entry)
    assert visit.scene.start == (1, 0, 1)


def test_a_message_is_acted_on_once_however_often_it_is_repeated(monkeypatch):
    _, visit = opened("text=HHT TTH", monkeypatch)
    flip = said(visit, {"act": "flip", "value": [0, 2]})
    for _ in range(2):
        wire.hear(visit, flip)
    assert visit.dataset.data.heads.tolist() == [3, 1]


def test_typed_tosses_wait_for_their_own_model(monkeypatch):
    app, visit = opened("", monkeypatch, source="type")
    app.text_area[0].set_value("1 0 0 1")
    visit.retell("gaussians")
    assert not app.run().exception
    assert visit.scene.is_example
    visit.retell("coins")
    visit.drafts.picks["source"] = "type"
    assert app.run().text_area[0].value == "1 0 0 1"

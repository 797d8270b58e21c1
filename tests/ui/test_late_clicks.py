"""A control used just before the model changed may be heard just after. It must then do no harm."""

import pytest

from tests.ui.headless import Page


@pytest.mark.parametrize(
    ("query", "act", "value"),
    [
        ("model=gaussians", "simulate", None),
        ("model=gaussians", "start-by", "kmeans"),
        ("model=gaussians", "example", "overlapping"),
        ("example=two-maxima", "use-typed", None),
        ("example=two-maxima", "hold", ["pi", True]),
    ],
)
def test_a_control_of_the_other_model_does_nothing(query, act, value):
    page, other = Page(query), "coins" if "gaussians" in query else "gaussians"
    page.send(page.message("story", other), page.message(act, value))
    assert page.scene == Page(query).say("story", other).scene


def test_an_entry_for_another_k_is_not_put_in_the_wrong_place():
    page = Page("model=gaussians")
    page.send(page.message("components", 1), page.message("start", {"place": 2, "value": "7", "slid": False}))
    assert len(page.scene.start) == 3
    assert 7 not in page.scene.start


def test_a_true_value_for_another_k_is_not_put_in_the_wrong_place():
    page = Page("model=gaussians").click("Simulate")
    page.send(page.message("true-components", 3), page.message("truth", [[2, 6], "7"]))
    assert 7 not in page.visit.drafts.simulations["gaussians"].truth


def test_a_message_is_acted_on_once_however_often_it_is_repeated():
    page = Page("text=HHT TTH")
    flip = page.message("flip", [0, 2])
    page.send(flip).send(flip)
    assert page.visit.dataset.data.heads.tolist() == [3, 1]


def test_typed_tosses_wait_for_their_own_model():
    page = Page()
    page.send(page.message("story", "gaussians"), page.message("type", ["coins", "1 0 0 1"]))
    assert page.scene.is_example
    assert page.say("story", "coins").click("Type").text("textarea") == "1 0 0 1"

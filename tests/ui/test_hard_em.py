"""Hard EM and the truth, through the page's own controls."""

import pytest

from tests.ui.headless import Page
from threecoin.scenes.registry import MODELS
from threecoin.scenes.scene import Pin
from threecoin.scenes.sources import usual_simulation

THREE_COINS = "truth=0.3,0.3,0.4,0.17,0.5,0.83&start=0.3,0.3,0.4,0.2,0.5,0.8&size=60&tosses=10&seed=2&i=99999"


def test_the_switch_is_kept_in_the_link_and_can_be_undone():
    page = Page("example=five-rounds&i=3").click("Hard EM")
    assert ("hard=1" in page.data["query"], page.scene.iteration, page.reloaded().scene.hard) == (
        True,
        0,
        True,
    )
    assert "Classification log-likelihood" in page.text(".tc-climb")
    assert "Classification" not in page.click("Undo").text(".tc-climb")


def test_one_click_keeps_the_other_algorithm_once():
    page = Page("example=five-rounds-held&hard=1").click("Compare with EM", "Compare with EM")
    assert (page.scene.hard, page.scene.pins) == (True, (Pin((0.5, 0.6, 0.5), ("pi",), False),))
    assert Page("example=five-rounds").click("Compare with hard EM").scene.pins == (
        Pin((0.5, 0.6, 0.5), (), True),
    )


def test_a_comparison_never_pushes_out_a_kept_run():
    page = Page("example=five-rounds&pins=" + "/".join(f"0.5,0.{n},0.9" for n in range(1, 7)))
    kept = page.scene.pins
    assert "Only 6 runs" in page.click("Compare with hard EM").text("[role=alert]")
    assert page.scene.pins == kept


def test_find_groups_is_the_same_under_the_switch():
    soft, hard = (Page(f"example=overlapping&view=fit&hard={n}").text("#tc-main") for n in (0, 1))
    assert soft == hard
    assert "2 groups" in soft


@pytest.mark.parametrize("view", ["e-step", "m-step", "derivation", "bound", "q", "counting"])
@pytest.mark.parametrize("example", ["five-rounds", "overlapping", "two-rates", "quiz", "faithful", "book"])
def test_the_working_of_a_hard_run_never_speaks_of_weighting(example, view):
    text = Page(f"example={example}&hard=1&view={view}&line=6").text("#tc-main")
    assert [
        words
        for words in (
            "Jensen",
            "weighted by",
            "weights each",
            "its log-likelihood",
            "the log-likelihood and",
            "from the log-likelihood",
            "divided by the sum",
            "nan",
        )
        if words in text
    ] == []


def test_more_data_bring_three_coins_near_the_truth():
    page = Page(THREE_COINS)
    assert "too few to come near the truth" in page.text(".tc-verdict")
    query = page.click("Simulate more data").data["query"]
    assert Page(query.replace("i=0", "i=99999")).find(".tc-verdict.tc-good")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize(("true", "fitted"), [(2, 2), (3, 3), (7, 7), (3, 2), (2, 3)])
def test_revealing_shows_the_true_values_for_any_k(model, true, fitted):
    plan, start = (
        usual_simulation(model).respaced(model, k, model.widths[0] + 5 * (model.name == "answers"))
        for k in (true, fitted)
    )
    truth, start = (",".join(map(str, each.truth)) for each in (plan, start))
    page = Page(f"model={model.name}&truth={truth}&start={start}&columns={plan.width}&tosses=10&size=60")
    assert f"{1 / true:.4g}" in page.text(".tc-truth")
    assert (f"has {true} " in page.text(".tc-headline")) >= (true != fitted or true == 7)


def test_a_scene_file_keeps_the_switch():
    page = Page("example=five-rounds&hard=1&view=share")
    (button,) = page.find("[data-download=scene]")
    assert Page("view=share").upload("a.json", page.download(button.get_text().strip()), "scene").scene.hard

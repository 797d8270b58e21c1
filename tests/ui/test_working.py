"""Step and Back in the working, without a browser."""

import re

import pytest

from tests.ui.headless import Page
from threecoin.scenes.registry import STORIES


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


def responsibilities(page):
    return [cell.get_text().strip() for cell in page.find(".tc-slate .tc-share:nth-child(2)")]


def test_the_working_goes_an_observation_at_a_time():
    page = Page("example=five-rounds&view=e-step")
    assert responsibilities(page) == ["0.4491", "?", "?", "?", "?"]  # the primer's 0.45 and 0.80
    assert "".join(face.get_text() for face in page.find(".tc-slate .tc-face")[:10]) == "HTTTHHTHTH"
    assert responsibilities(page.say("half-step", 1)) == ["0.4491", "0.8050", "?", "?", "?"]
    assert "π = 0.5974 p = ?" in page.click("Work out observation 5").say("half-step", 1).text(
        ".tc-chips > *"
    )
    page.say("half-step", 1).say("half-step", 1)
    assert "p = 0.7130 q = 0.5813" in Page(page.data["query"]).text(".tc-chips > *")
    assert "p = 0.7130" in page.say("half-step", 1).text(".tc-about")


def copied(page):
    return page.control("Copy as LaTeX")["data-copy"]


@pytest.mark.parametrize("hard", [0, 1])
@pytest.mark.parametrize("model", STORIES)
def test_every_formula_is_set_and_has_its_key_and_its_latex(model, hard):
    for view in ("e-step", "m-step", "derivation&line=999", "bound", "q"):
        page = Page(f"model={model}&hard={hard}&view={view}")
        assert page.find("math")
        assert not re.search(r"[\\{}]", page.text("math"))
        assert len(page.text(".tc-symbols p")) > 50
        assert copied(page).count("{") == copied(page).count("}") > 0


def test_the_latex_is_what_is_on_show_and_keeps_an_answer_back():
    page = Page("example=book&view=m-step&line=1")
    assert copied(page).splitlines() == [
        r"\begin{aligned}",
        r"& p = \frac{\sum_j \mu_j\,y_j}{\sum_j \mu_j\,} \\",
        r"& = \frac{2.1818}{4.0642} = \mathbf{0.5368}",
        r"\end{aligned}",
    ]
    assert "0.5368" not in copied(page.enter("Try it first", True))


@pytest.mark.parametrize("view", ["derivation&line=6", "bound"])
def test_b_and_h_mean_only_a_coin_and_heads(view):
    assert not {"B", "H"} & {letter.get_text() for letter in Page(f"example=book&view={view}").find("mi")}


def test_the_derivation_comes_a_line_at_a_time():
    page = Page("example=book&view=derivation&line=1")
    assert len(page.find(".tc-derivation li")) == 2
    assert len(page.say("half-step", 1).say("half-step", 1).find(".tc-derivation li")) == 4
    assert len(page.click("q").find(".tc-derivation li")) == 7
    assert "0.6432" in page.text("[data-in-sight]")

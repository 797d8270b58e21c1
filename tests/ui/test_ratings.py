"""Ratings and exposures through the page: every view, the link, the scene file and the downloads."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import threecoin as tc
from tests.report.told import told
from tests.ui.headless import Page
from threecoin.report.export import spreadsheets
from threecoin.report.export.csv_file import csv_of_columns

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
SCALE = ["很不满意", "不满意", "=1+1", "满意"]
WORDED = (
    "model=answers&text=服务: "
    + "|".join(SCALE)
    + ",Late,Stars%0A"
    + "满意,yes,1%0A=1%2B1,no,2%0A很不满意,?,3%0A" * 21
)
WORDED = WORDED.replace("=1+1", "=1%2B1")


@pytest.mark.parametrize("example", ["diners", "fabric"])
@pytest.mark.parametrize(
    "view", ["watch", "e-step", "m-step", "derivation", "bound", "q", "counting", "share"]
)
def test_every_view_is_drawn(example, view):
    page = Page(f"example={example}&view={view}&i=1&line=99&lang=zh")
    assert (page.scene.view, page.find("[role=alert]")) == (view, [])
    assert "Food" not in page.text()


def test_the_tables_hold_the_answers_in_their_words():
    assert Page(WORDED + "&tables=1").markup.count("很不满意") > 1
    report = (
        Page(WORDED.replace("很不满意", "<i>low") + "&view=share").download("Offline report (HTML)").decode()
    )
    assert ("&lt;i&gt;low" in report, "<i>low" in report) == (True, False)


def test_built_in_questions_are_typed_out_in_the_language_of_the_page():
    typed = Page("example=diners&lang=zh").click("输入").find("textarea")[0].get_text()
    assert tc.parse_responses(typed).names == ("菜品", "价格", "服务", "愿意再来", "投诉过")


def test_the_bars_are_the_chances_under_their_words():
    story, run = told(WORDED)
    theta = run.theta[..., 1]
    assert story.picture.slots(theta)["part"][:4] == [f"{x:.4f}" for x in run.path[1].chances[0, 0]]
    assert Page(WORDED).text(".tc-key span").split() == [
        "1很不满意",
        "2不满意",
        "3=1+1",
        "4满意",
        "✗No",
        "✓Yes",
        *"123",
    ]
    (trace, _) = story.picture.figure(theta)["data"]
    assert trace["base"][:4] == approx(np.cumsum([0, *run.path[1].chances[0, 0, :3]]), abs=1e-4)


def test_any_drags_and_numbers_leave_chances_that_add_up():
    story, run = told("example=diners")
    theta, random, form = run.theta[..., -1], np.random.default_rng(0), story.family.form
    for _ in range(60):
        d, x = random.integers(5), random.uniform(-0.2, 1.2)
        theta = story.picture.dragged(theta, f"1.{d}.{random.integers(form.sizes[d])}", x, 0)
        assert form.pack(form.unpack(theta))[..., 0] == approx(theta, abs=1e-12)
    moved = story.picture.dragged(run.theta[..., 0], "0.0.1", 0.74, 0)
    assert form.unpack(moved).chances[0, 0, :2] == approx([0.36, 0.38])
    page = Page("example=diners").enter("Initial μ₁[1,5]", "0.61")
    assert page.scene.start[3:8] == (0.09, 0.095, 0.1, 0.105, 0.61)
    assert Page(page.data["query"]).scene.start == page.scene.start


def test_the_expected_bars_allow_for_each_exposure():
    story, run = told("model=counts&text=2/1 15/7 1/1 70/7&start=0.4,0.6,2,9")
    edges = story.picture.bars.edges
    below = sum(
        w * stats.poisson.cdf(edges * t, rate * t) for t in (1, 1, 7, 7) for w, rate in ((0.4, 2), (0.6, 9))
    )
    assert story.picture.total(run.theta[..., 0])[1][::2] == approx(np.diff(below))
    assert story.picture.bars.heights.tolist() == np.histogram([2, 15 / 7, 1, 10], edges)[0].tolist()
    assert story.e_formulas(run.theta[..., 0], 1, 0)[0].worked.endswith(
        f"{0.4 * stats.poisson.pmf(15, 14):.6f}"
    )


@pytest.mark.parametrize(
    "query",
    [WORDED, "example=diners&lang=zh", "example=fabric", "model=counts&text=" + "2/1 15/7.5 9/1 " * 21],
)
@pytest.mark.filterwarnings("ignore:Some cells are missing")
def test_the_python_repeats_the_run(query, tmp_path, monkeypatch):
    story, run = told(query)
    monkeypatch.chdir(tmp_path)
    (tmp_path / spreadsheets.ROWS_FILE).write_bytes(csv_of_columns(spreadsheets.row_columns(story, run)))
    exec(spreadsheets.as_python(story, run), names := {})
    assert names["run"].theta == approx(run.theta)


def test_the_rows_are_saved_in_their_own_words_and_never_as_formulas():
    saved = csv_of_columns(spreadsheets.row_columns(*told(WORDED))).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(saved)))
    assert [row[1:4] for row in rows[1:4]] == [["满意", "1", "1"], ["'=1+1", "0", "2"], ["很不满意", "", "3"]]


def buttons(page):
    return {tuple(json.loads(b["data-value"])): b.get_text() for b in page.find("[data-act=flip]")}


@pytest.mark.parametrize(
    ("query", "answers"),
    [
        ("example=quiz", 2),
        ("example=diners&lang=zh", 5),
        ("text=" + " ".join(f"{n:b}" for n in range(4, 64)), 2),
    ],
)
def test_a_click_goes_to_the_next_answer_and_leaves_the_sample_of_rows(query, answers):
    page = Page(query)
    start, first, seen = page.scene.start, buttons(page), []
    where = next(iter(first))
    for _ in range(answers):
        now = buttons(page.say("flip", list(where)))
        assert [*(now | {where: ""}).items()] == [*(first | {where: ""}).items()]
        seen.append(now[where])
    assert (len(set(seen)), seen[-1], page.scene.start) == (answers, first[where], start)
    assert [*buttons(page.say("undo"))] == [*first]


def reopened(page):
    saved = page.click("Share").download("Save a scene file")
    return Page("view=share").upload("scene.json", saved, "scene")


def test_a_survey_is_opened_from_any_model_and_survives_as_a_scene_file():
    page = Page().upload("survey.csv", (INPUTS / "row-numbers.csv").read_bytes())
    again = reopened(page)
    assert again.visit.dataset.data.answers == (("disagree", "neutral", "agree"),) * 3
    assert again.scene.start == page.scene.start


def test_an_exposure_is_asked_about_and_survives_as_a_scene_file():
    page = Page("model=counts").upload("sites.csv", (INPUTS / "exposure.csv").read_bytes())
    assert "over more time, space or people" in page.text(".tc-question")
    page.click("Yes, “days”")
    assert reopened(page).visit.dataset.data.exposure.tolist() == [1, 7] * 4

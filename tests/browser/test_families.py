"""Counts, answers and points: their pictures, and each way of moving them."""

import re
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import threecoin as tc

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def start(page):
    return np.array(page.fields["start"].split(","), float)


def drag(page, label, to):
    page.hold_and_move(page.slider(label), to)
    page.page.mouse.up()
    page.settle()


def swipe(page, label, by):
    grip, touch = page.slider(label), page.page.context.new_cdp_session(page.page)
    grip.scroll_into_view_if_needed()
    box = grip.bounding_box()
    for kind, share in ("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None):
        x, y = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]) + np.multiply(
            by, share or 0
        )
        points = [] if share is None else [{"x": x, "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.settle()


def press(page, label, *keys):
    page.slider(label).focus()
    for key in keys:
        page.page.keyboard.press(key)
    page.settle()


def test_the_death_notices_reach_their_maximum_and_a_rate_can_be_moved(visit):
    page = visit("example=death-notices")
    expect(page.page.locator(".tc-column")).to_have_count(11)
    expected = page.page.locator(".tc-curve").first.get_attribute("d")
    page.click("Run to the end")
    page.has_values("0.3599", "1.2561", "2.6634", "−1989.9459")
    assert page.page.locator(".tc-curve").first.get_attribute("d") != expected
    drag(page, "Component 2: rate", page.point(".tc-plot", 6.5 / 11, 0))  # the axis runs from −0.5 to 10.5
    assert start(page) == pytest.approx([0.3599, 0.6401, 1.2561, 6], abs=0.05)
    press(page, "Component 1: rate", "Shift+ArrowRight")
    assert start(page)[2] == pytest.approx(1.2561 + 1.1, abs=0.02)


def test_a_quiz_parts_into_opposite_profiles(visit):
    page = visit("model=answers")
    page.click("Run to the end")
    chances = np.array(page.page.locator(".tc-chance b").all_inner_texts(), float).reshape(2, 2, 4)
    assert ((chances > 0.5) == np.eye(2, dtype=bool)[..., None]).all()
    page.page.wait_for_timeout(400)
    drawn = "bars => bars.map((b) => parseFloat(getComputedStyle(b, '::before').height) / b.offsetHeight)"
    assert page.page.locator(".tc-chance").evaluate_all(drawn) == pytest.approx(chances.ravel(), abs=0.03)


def test_a_chance_follows_the_mouse_the_keys_and_the_sidebar_and_an_answer_flips(visit):
    page = visit("model=answers&text=A B C%0A110%0A0?1%0A100&start=0.5,0.5,0.5,0.5,0.5,0.4,0.4,0.4")
    drag(page, "Component 1: probability of yes to B", page.point(".tc-chances", 0.5, 0.8))
    press(
        page,
        "Component 2: probability of yes to A",
        "ArrowRight",
        "ArrowRight",
        "ArrowDown",
        "Shift+ArrowDown",
    )
    page.page.get_by_label("Question", exact=True).select_option(label="C")
    page.fill("Initial μ₁[3]", 0.25)
    assert start(page)[2:] == pytest.approx([0.5, 0.8, 0.25, 0.4, 0.4, 0.29], abs=0.011)
    page.page.locator(".tc-face.tc-blank").click()
    assert page.fields["text"] == "A\tB\tC\n110\n011\n100"


def test_the_pixel_templates_emerge(visit):
    page = visit("example=pixels")
    page.click("Run to the end")
    page.page.wait_for_timeout(400)
    dark = (
        "tiles => tiles.map((tile) => getComputedStyle(tile, '::before').opacity > 0.5 ? '#' : '.').join('')"
    )
    assert re.findall(".{5}", page.page.locator(".tc-chance").evaluate_all(dark))[:10] == [
        *("#####", "#....", "####.", "#....", "#####"),
        *("#...#", "##.##", "#.#.#", "#...#", "#...#"),
    ]


def test_ellipses_settle_on_old_faithful_and_tint_its_points(visit):
    page = visit("example=faithful")
    page.click("Run to the end")
    page.has_values("0.3559", "2.0364", "54.4785", "4.2897", "79.9681", "−1130.2640")
    tints = page.page.locator(".tc-point").evaluate_all(
        "ps => ps.map((p) => p.style.getPropertyValue('--tint'))"
    )
    assert (len(tints), tints[:2]) == (272, ["#dd7600", "#2f7fdb"])


def test_an_ellipse_is_moved_tilted_and_thickened_and_only_a_click_adds_a_point(visit):
    page = visit("example=faithful")  # the axes run from 1 to 5.5, and from 35 to 105
    drag(page, "Component 1: centre", page.point(".tc-plot", 2 / 4.5, 0.5))
    assert start(page)[2:4] == pytest.approx([3, 70], rel=0.01)
    drag(page, "Component 1: width and tilt", page.point(".tc-plot", 3.2 / 4.5, 45 / 70))
    assert start(page)[6:10] == pytest.approx([0.6**2, 0.6 * 5, 0.6 * 5, 5**2 + 6**2], rel=0.08)
    before = start(page)
    press(page, "Component 1: thickness", "Shift+ArrowUp")
    press(page, "Component 2: centre", "Shift+ArrowDown", "ArrowLeft")
    assert start(page) - before == pytest.approx(
        [0] * 4 + [-0.07, -7, 0, 0, 0, 9.5**2 - 36] + [0] * 4, abs=0.5
    )
    assert page.fields["example"] == "faithful"
    for x in 0.1, 0.2:
        page.page.mouse.click(*page.point(".tc-plot", x, 0.9))
    expect(page.page.locator(".tc-point")).to_have_count(274)
    typed = tc.parse_points(page.page.locator("textarea").input_value())
    assert typed.names == ("eruptions", "waiting")
    assert typed.x[-2:].ravel() == pytest.approx([1.45, 98, 1.9, 98], rel=0.01)


def test_columns_are_chosen_and_a_covariance_keeps_its_mirror(visit):
    page = visit("model=points&truth=1,0,10,100,1,0,0,0,1,0,0,0,1&columns=3&size=40")
    page.page.locator(".tc-scatter").get_by_label("Up").select_option(label="x3")
    page.has_field("axes", "1,3")
    page.shows("100", within=".tc-levels")
    page.fill("Initial Σ₁[1,3]", 0.125)
    assert start(page)[8:17].reshape(3, 3)[[0, 2], [2, 0]].tolist() == [0.125, 0.125]
    expect(page.page.locator("[data-adds]")).to_have_count(0)
    page.click("Find groups")
    page.page.get_by_label("Across", exact=True).select_option(label="x3")
    page.settle()
    assert page.charts("[chart.layout.xaxis.title.text, chart.layout.yaxis.title.text]") == [["x3", "x1"]]


def test_a_start_too_long_for_a_link_outlives_a_reload(visit):
    page = visit("model=points")
    page.click("Simulate")
    page.fill("Columns", 10)
    page.choose("Number of components, K", "10 components")
    page.fill("Points", 600)
    page.click("Simulate these data", "Random initial values")
    assert page.page.locator(".tc-control").count() == 60
    page.fill("Initial μ₁[1]", 1.375)
    assert page.fields.keys() == {"v", "model", "view", "lang", "own"}
    page.page.reload()
    expect(page.box("Initial μ₁[1]")).to_have_value("1.375")
    expect(page.page.get_by_text("an example is shown")).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "label", "by", "place"),
    [
        ("model=counts", "Component 2: rate", (40, 0), 3),
        ("model=answers", "Component 1: probability of yes to Q2", (0, -25), 3),
        ("example=pixels", "Component 1: probability of yes to Q2", (0, -25), 4),
        ("model=points", "Component 2: centre", (0, -40), 5),
        ("model=points", "Component 1: width and tilt", (30, 0), 6),
    ],
)
def test_a_finger_drags_on_a_phone(visit, query, label, by, place):
    page = visit(query, **PHONE)
    before = start(page)
    swipe(page, label, by)
    assert np.flatnonzero(start(page) - before > 0.1).tolist() == [place]
    assert page.page.locator("#tc-main").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize("example", ["two-rates", "fabric", "quiz", "pixels", "faithful"])
def test_the_picture_fits_a_projector_and_axe_finds_nothing(visit, example):
    page = visit(f"example={example}&i=3")
    for part in "#tc-main", "#tc-sidebar":
        assert page.page.locator(part).evaluate("part => part.scrollHeight - part.clientHeight") <= 1
    found = Axe().run(page.page, context=".tc-stage").response["violations"]
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []


def test_many_solutions_leave_room_for_the_climbs(visit):
    page = visit("example=three-clouds&view=map")
    assert page.page.locator(".tc-solutions tbody tr").count() > 4
    assert page.page.locator(".tc-stage .tc-chart").last.bounding_box()["height"] > 90


def test_a_survey_parts_into_three_classes_whose_bars_can_be_moved(visit):
    page = visit("example=diners")
    page.click("Run to the end")
    page.page.wait_for_timeout(400)
    diners = tc.parse_responses((Path(tc.__file__).parent / "scenes/classics/diners.txt").read_text())
    best = tc.fit(diners, components=3).final.chances
    widths = "parts => parts.map((p) => p.getBoundingClientRect().width / p.parentElement.offsetWidth)"
    food = np.reshape(page.page.locator(".tc-parts > span").evaluate_all(widths)[:15], (3, 5))
    assert np.sort(food, axis=0) == pytest.approx(np.sort(best[:, 0], axis=0), abs=0.02)

    assert page.page.locator("#tc-main").evaluate("main => main.scrollHeight - main.clientHeight") <= 1
    assert Axe().run(page.page, context=".tc-stage").response["violations"] == []

    page.click("Reset")
    # The part is held by its middle, at 0.47, and its end, at 0.57, moves with it.
    drag(page, "Component 1: probability of the answer “3” to Food", page.point(".tc-parts", 0.7))
    assert (start(page)[3:6].sum(), start(page)[3:8].sum()) == (
        pytest.approx(0.8, abs=0.02),
        pytest.approx(1),
    )
    mark = page.page.locator("button.tc-rated").first
    before = int(mark.inner_text())
    mark.dblclick()
    expect(mark).to_have_text(str((before + 1) % 5 + 1))

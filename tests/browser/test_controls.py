"""Controls do what they look like. What needs no browser is in tests/ui/test_controls.py."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.relay import relayed
from tests.browser.test_families import PHONE, start
from tests.browser.test_nothing_lost import UPLOAD

# What Safari 16.4 or Chrome 110 lacks.
OLDER = """
const iterators = Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]()));
for (const name of Object.getOwnPropertyNames(iterators)) if (name != 'constructor') delete iterators[name];
for (const [owner, names] of [
    [window, 'Iterator'], [Promise, 'withResolvers try'], [AbortSignal, 'any'], [URL, 'canParse parse'],
    [Object, 'groupBy'], [Map, 'groupBy'], [Array, 'fromAsync'],
    [String.prototype, 'toWellFormed isWellFormed'],
    [Set.prototype, 'union intersection difference isSubsetOf'], [RegExp.prototype, 'unicodeSets'],
    [RegExp, 'escape'], [HTMLElement.prototype, 'popover showPopover hidePopover'],
    [window, 'requestIdleCallback'],
]) for (const name of names.split(' ')) delete owner[name];
const checked = (Native, given) => {
    if (given[1]?.includes('v')) throw new SyntaxError('Invalid flags supplied to RegExp constructor');
    return new Native(...given);
};
window.RegExp = new Proxy(RegExp, {construct: checked, apply: (Native, _, given) => checked(Native, given)});
"""


@pytest.mark.parametrize("host", ["Streamlit", "site"])
def test_the_page_works_without_the_newer_features_and_tells_a_still_older_browser(visit, server, site, host):
    page = visit("example=book", url=site if host == "site" else server.url)
    page.page.add_init_script(OLDER)
    page.open("example=book")
    page.click("Step", "The working")
    page.shows("0.4064")
    expect(page.page.locator("#tc-too-old")).to_be_hidden()
    page.page.add_init_script("CSS.supports = () => false")
    page.page.reload()
    expect(page.page.get_by_text("This browser is too old")).to_be_visible()


def test_back_steps_through_tabs_and_lessons_and_keeps_the_data(visit):
    page = visit("text=HHT+TTH")
    page.click("The working", "Lessons")
    page.page.locator("[data-act=lesson][data-value='\"trap\"']").first.click()
    page.click("Next")
    for lesson, view in ("trap:1", "watch"), (None, "lessons"), (None, "e-step"), (None, "watch"):
        page.page.go_back()
        assert (page.fields.get("lesson"), page.fields["view"]) == (lesson, view)
    assert page.fields["text"] == "HHT TTH"
    page.page.go_forward()
    expect(page.control("The working")).to_have_attribute("aria-selected", "true")


@pytest.mark.parametrize("query", ["", "example=five-rounds&start=0.5,0.5,0.5"], ids=["close", "equal"])
def test_each_of_two_grips_in_one_place_drags_its_own_coin(visit, query):
    page = visit(query, reduced_motion="reduce")
    before = start(page)
    for place, coin in (1, "B"), (2, "C"):
        box = page.slider(f"Coin {coin}: chance of heads").bounding_box()
        page.page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
        page.page.mouse.down()
        page.page.mouse.move(x + 60, y, steps=3)
        page.page.mouse.up()
        assert np.flatnonzero(start(page) - before).tolist() == [place]
        page.click("Undo")


def test_a_width_beyond_the_picture_grows_on_the_right_arrow(visit):
    page = visit("example=exercise-9-3&start=0.5,0.5,-50,85,1300,1300")
    page.page.locator("[data-grip='1w']").press("ArrowRight")
    assert 36.1 < start(page)[5] ** 0.5 < 41


def test_an_ellipse_is_dragged_by_its_body(visit):
    page = visit("example=faithful")  # the axes run from 1 to 5.5, and from 35 to 105
    page.page.mouse.move(*page.point(".tc-plot", 1.6 / 4.5, 43 / 70))
    page.page.mouse.down()
    page.page.mouse.move(*page.point(".tc-plot", 2.1 / 4.5, 33 / 70), steps=3)
    page.page.mouse.up()
    assert start(page)[2:6] == pytest.approx([2.7, 72, 4.7, 60], rel=0.01)
    assert page.fields["example"] == "faithful"


def test_ctrl_z_in_a_box_keeps_it_with_the_run_and_a_retyped_value_keeps_its_run(visit):
    page = visit("example=five-rounds")
    page.fill("Initial p", "0,9")
    box = page.box("Initial p")
    box.press_sequentially("5")
    for keys, value in ("Control+z", "0.9"), ("Control+z", "0.6"), ("Control+Shift+z", "0.9"):
        box.press(keys)
        expect(box).to_have_value(value)
        assert start(page)[1] == float(value)
    box.fill("0.9")
    page.click("Run to the end")
    assert page.fields["i"] == page.slider("Iteration").get_attribute("max")


def test_a_revealed_truth_outlasts_a_flip_and_not_other_data(visit):
    page = visit()
    page.click("Reveal the truth")
    page.page.locator(".tc-face").first.click()
    page.has_field("edited", "1")
    expect(page.page.locator(".tc-maker").first).to_be_visible()
    page.click("Simulate", "Simulate these data")
    expect(page.button("Reveal the truth")).to_be_visible()


def test_the_puzzles_paths_ahead_wait_for_the_first_step_and_the_tables_follow_the_player(visit):
    page = visit()
    assert page.drawn("secret") == [None] * 3
    page.click("Tables and charts", "Step", "Step", "Step")
    assert page.drawn("secret") == pytest.approx([0.5, 0.24, 0.73], abs=0.02)
    expect(page.page.locator(".tc-iterations tbody th").filter(visible=True)).to_have_text(list("0123"))
    page.shows("0.50760.26850.7048−75.7538", within=".tc-current")
    page.page.mouse.move(*page.point(".tc-paths .nsewdrag", 0.1, 0.9))
    page.page.mouse.down()
    page.page.mouse.move(*page.point(".tc-paths .nsewdrag", 0.5, 0.4), steps=4)
    page.page.mouse.up()
    page.click("Back")
    assert page.charts("chart._fullLayout.xaxis.range[1]")[0] < 10
    page.shows("p = 0.3521", within=".tc-paths")


def test_copy_needs_no_clipboard_object(visit):
    page = visit("example=book&view=share")
    page.page.evaluate("delete Navigator.prototype.clipboard")  # as over plain http
    for name, code in ("Copy the link", "#tc-link code"), ("Copy the Python", "#tc-view > .tc-copyable code"):
        page.click(name, "Type")
        page.shows("Copied", within=".tc-status")
        page.page.locator("#tc-typed").select_text()
        page.page.keyboard.press("Control+v")
        pasted = page.page.locator("#tc-typed").input_value()
        assert pasted.strip() == page.page.locator(code).first.text_content().strip()
        page.page.locator("#tc-typed").fill("")


def test_an_upload_or_download_that_fails_says_so(visit, server):
    with relayed(server) as relay:
        page = visit("example=book&view=share", url=relay.url)
        page.click("File")
        relay.lead_to(None)
        page.button("Iterations (CSV)").click()
        page.shows("could not be downloaded", within=".tc-status")
        page.page.locator("#tc-sidebar input[type=file]").set_input_files(UPLOAD)
        page.shows("could not be sent", within=".tc-status")


def test_a_phones_sidebar_closes_for_a_refusal_and_the_tap_that_closes_it_presses_nothing(visit, tmp_path):
    page, sidebar = visit("example=five-rounds", **PHONE), "#tc-sidebar"
    run = page.button("Run to the end").bounding_box()
    page.click("Show the data and initial values")
    page.page.touchscreen.tap(run["x"] + run["width"] - 5, run["y"] + 10)
    expect(page.page.locator(sidebar)).to_be_hidden()
    assert page.fields["i"] == "0"
    page.click("Show the data and initial values", "File")
    page.page.locator("#tc-main").evaluate("main => (main.scrollTop = 9999)")
    (tmp_path / "chart.png").write_bytes(b"\x89PNG")
    page.upload(tmp_path / "chart.png")
    expect(page.page.locator(sidebar)).to_be_hidden()
    expect(page.page.get_by_role("alert")).to_be_in_viewport(ratio=0.9)

"""The plane of starts."""

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx

COLOUR_AT = """([x, y]) => {
    const image = document.querySelector('.tc-ground img');
    const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const [column, row] = [x * (image.naturalWidth - 1), (1 - y) * (image.naturalHeight - 1)].map(Math.round);
    const [red, green] = canvas.getImageData(column, row, 1, 1).data;
    return green > red + 30 ? 'green' : red > green + 30 ? 'purple' : 'grey';
}"""


def points(page, selector):
    """Of SVG paths, as shares of the plane."""
    written = " ".join(path.get_attribute("d") for path in page.page.locator(selector).all())
    x, y = np.array(written.replace("h0", " ").replace("M", " ").split(), dtype=float).reshape(-1, 2).T / 1000
    return np.column_stack([x, 1 - y])


def test_the_path_follows_a_drag_and_the_background_stays_behind(visit):
    page = visit("example=two-maxima&view=map")
    page.shows("4 in 10 random initial values end at a lower local maximum", "Try 6 sets", "2.24 lower")
    assert [page.page.evaluate(COLOUR_AT, at) for at in ((0.1, 0.6), (0.4, 0.9), (0.5, 0.5))] == [
        "purple",
        "green",
        "grey",
    ]
    replies = []
    page.page.on("response", lambda response: replies.append(response))
    page.hold_and_move(page.slider("The initial values, on the plane"), page.point(".tc-plane", 0.4, 0.9))
    page.shows("0.3202", "0.9667", "I Global maximum", within=".tc-own-run")
    expect(page.box("Initial q")).to_have_value("0.9")
    assert points(page, ".tc-own:not(.tc-steps)")[[0, -1]] == approx(
        np.array([[0.4, 0.9], [0.32, 0.967]]), abs=0.003
    )
    assert [reply for reply in replies if "data:image" in reply.text()] == []
    page.page.mouse.up()
    page.has_field("start", "0.5,0.4,0.9")
    page.settle()
    page.slider("The initial values, on the plane").press("Shift+ArrowDown")
    page.has_field("start", "0.5,0.4,0.8")


def test_the_weights_slider_sweeps_the_map(visit):
    page = visit("example=two-maxima&view=map")
    assert page.page.evaluate(COLOUR_AT, (0.3, 0.7)) == "green"
    page.hold_and_move(page.slider("Slider for π"), page.point("[aria-label='Slider for π']", 0.1))
    page.page.wait_for_function(f"({COLOUR_AT})([0.3, 0.7]) == 'purple'")


def test_random_runs_flow_to_the_maxima_and_every_climb_is_on_the_chart(visit):
    page = visit("example=book&view=compare")
    page.choose("Example", "Two maxima")
    page.click("Try 70 random initial values")
    expect(page.page.get_by_role("button", name="Pause")).to_be_visible()
    page.click("Run to the end")
    ends = np.sort(points(page, ".tc-random-dots[d^=M]"), axis=1)
    assert len(ends) == 70
    assert {tuple(end) for end in ends.round(2)} == {(0.32, 0.97), (0.05, 0.73)}
    low, high = page.charts("chart.layout.yaxis.range")[0]
    assert low < -43.2626 < -41.0185 < high
    page.tick("More options")
    page.choose("Number of components, K", "3 coins")
    page.shows("−37.7136")
    page.choose("The pair along the axes", "2 and 3")
    page.shows("Drag the initial p₂ and p₃")
    expect(page.page.locator(".tc-plane .tc-numeral")).to_have_text(["I"])


def test_on_the_books_data_random_runs_jump_and_the_menu_holds_the_other_pictures(visit):
    page = visit("view=many")
    page.shows("the initial values decide the answer")
    page.click("Step")
    p, q = points(page, ".tc-random-dots[d^=M]").T
    assert ((np.minimum(p, q) <= 0.601) & (np.maximum(p, q) >= 0.599)).all()
    assert len(points(page, ".tc-hollow")) == 70
    page.choose("What to show", "All answers in 3-D")
    assert page.charts("chart.data[0].type")[0] == "surface"
    page.choose("What to show", "More tosses")
    assert page.charts("chart.layout.xaxis.ticktext")[0] == ["1", "2", "3", "10"]


def test_kept_runs_take_the_typed_start_outlive_a_double_click_and_are_on_every_chart(visit):
    page = visit("example=two-maxima&view=compare&pins=0.5,0.1,0.6/0.5,0.2,0.6")
    page.box("Initial p").fill("0.9")
    page.click("Keep this run for comparison")
    assert page.fields["pins"].endswith("/0.5,0.9,0.6")
    page.button("Remove run 1").dblclick()
    assert page.fields["pins"] == "0.5,0.2,0.6/0.5,0.9,0.6"
    page.click("Run to the end")
    assert points(page, ".tc-kept-trail")[0] == approx([0.2, 0.6], abs=0.003)
    paths, climbs = page.charts("chart.data.filter((t) => t.meta == 'past').map((t) => t.y.at(-2))")
    assert paths == approx([0.25, 0.3748, 0.3748, 0.0502, 0.9667, 0.9667, 0.7333, 0.3202, 0.3202], abs=1e-4)
    assert climbs == approx([-43.2626, -41.0185, -41.0185], abs=1e-4)


def test_a_swipe_over_the_plane_scrolls_and_a_tap_moves_the_start(visit):
    page = visit("example=two-maxima&view=map", width=390, height=600, has_touch=True, is_mobile=True)
    (x, y), top = page.point(".tc-plane", 0.7, 0.3), page.point(".tc-plane", 0, 1)[1]
    touch = page.page.context.new_cdp_session(page.page)
    for kind, up in [("touchStart", 0), *(("touchMove", up) for up in range(20, 140, 20))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up}]})
    page.page.wait_for_timeout(200)  # so that the page does not coast
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.fields.get("start", "0.5,0.1,0.6") == "0.5,0.1,0.6"
    assert page.point(".tc-plane", 0, 1)[1] < top - 50
    page.page.touchscreen.tap(*page.point(".tc-plane", 0.7, 0.3))
    page.has_field("start", "0.5,0.7,0.3")


MISFITS = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)]
        .map((part) => [part, part.getBoundingClientRect()]).filter(([, box]) => box.width && box.height);
    const parts = boxes('.tc-starts > :not(section, .tc-player), .tc-starts > section > *');
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const whole = document.querySelector('.tc-starts').getBoundingClientRect();
    return [
        ...parts.filter(([part, box]) => parts.some(([other, its]) => other != part && meet(box, its))),
        ...parts.filter(([, box]) => box.right > innerWidth + 1 || box.bottom > whole.bottom + 1),
        ...boxes('.tc-starts :is(h2, h3, p, button)').filter(([it]) => it.scrollWidth > it.clientWidth + 1),
        ...boxes('.tc-plane, .tc-starts .tc-chart').filter(([, box]) => Math.min(box.width, box.height) < 90),
    ].map(([part]) => part.className || part.textContent);
}"""


@pytest.mark.parametrize("query", ["lesson=answers:3&present=1", "example=exercise-9-3&view=map&lang=zh"])
def test_nothing_overlaps_or_is_cut_at_any_size(visit, query):
    page = visit(query)
    for width, height in [(340, 640), (844, 390), (1024, 600), (1920, 1080)]:
        page.page.set_viewport_size({"width": width, "height": height})
        page.settle()
        assert page.page.evaluate(MISFITS) == [], (width, height)


def test_a_press_means_its_place_while_the_map_sharpens_and_cancel_holds(visit):
    page = visit("model=gaussians&truth=0.3,0.4,0.3,-3,0,3,4,4,4&size=900&start=0.3,0.4,0.3,-3,1,3,4,4,4")
    page.page.get_by_role("tab", name="Starting points").click()
    page.button("Cancel").click()
    page.shows("Cancelled")
    expect(page.page.locator(".tc-starts h2")).not_to_contain_text("Trying")
    five = page.page.locator(".tc-ticks").get_by_text("5", exact=True).bounding_box()
    page.page.mouse.click(five["x"] + five["width"] / 2, page.point(".tc-plane", 0, 0.2)[1])
    page.settle()
    mean, other = map(float, page.fields["start"].split(",")[3:5])
    assert (mean, other < 0) == (approx(5, abs=0.15), True)  # both have changed their sign
    page.shows("Cancelled")


def test_the_verdict_offers_a_better_start(visit):
    page = visit("example=two-maxima&i=99")
    page.shows("2.2440")
    page.click("Use the better start", "Run to the end")
    page.has_values("−41.0185")


def test_a_map_on_which_the_start_hardly_matters_keeps_the_puzzles_secret_and_offers_a_contrast(visit):
    page = visit("example=puzzle&view=map")
    page.shows("Here the initial values hardly matter")
    expect(page.page.locator(".tc-true-place")).to_be_hidden()
    page.click("See data where they matter")
    page.shows("end at a lower local maximum")
    assert (page.fields["example"], page.fields["view"]) == ("two-maxima", "map")

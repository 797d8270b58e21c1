"""The plane of starts."""

import numpy as np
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
    page.shows("4 in 10 starts end on a lower hill", "6 random starts", "The best fit · 59%", "2.24 lower")
    assert [page.page.evaluate(COLOUR_AT, at) for at in ((0.1, 0.6), (0.4, 0.9), (0.5, 0.5))] == [
        "purple",
        "green",
        "grey",
    ]
    replies = []
    page.page.on("response", lambda response: replies.append(response))
    page.hold_and_move(page.slider("The first guess, on the plane"), page.point(".tc-plane", 0.4, 0.9))
    page.shows("p = 0.3202, q = 0.9667", within=".tc-own-end")
    expect(page.box("Initial q")).to_have_value("0.9")
    assert points(page, ".tc-own:not(.tc-steps)")[[0, -1]] == approx(
        np.array([[0.4, 0.9], [0.32, 0.967]]), abs=0.003
    )
    assert [reply for reply in replies if "data:image" in reply.text()] == []
    page.page.mouse.up()
    page.has_field("start", "0.5,0.4,0.9")
    page.settle()
    page.slider("The first guess, on the plane").press("Shift+ArrowDown")
    page.has_field("start", "0.5,0.4,0.8")


def test_the_weights_slider_sweeps_the_map(visit):
    page = visit("example=two-maxima&view=map")
    assert page.page.evaluate(COLOUR_AT, (0.3, 0.7)) == "green"
    page.hold_and_move(page.slider("Slider for π"), page.point("[aria-label='Slider for π']", 0.1))
    page.page.wait_for_function(f"({COLOUR_AT})([0.3, 0.7]) == 'purple'")


def test_go_there_ends_at_the_values_on_the_card(visit):
    page = visit("example=two-maxima&view=map&start=0.5,0.9,0.4")
    for place, values in enumerate(
        ("π = 0.6252, p = 0.3202, q = 0.9667", "π = 0.2500, p = 0.0502, q = 0.7333")
    ):
        card = page.page.locator(".tc-card").nth(place)
        expect(card).to_contain_text(values)
        card.get_by_role("button").click()
        page.shows(values, within=".tc-own-end")
    assert page.fields["i"] == page.slider("Iteration").get_attribute("max")


def test_a_swarm_flows_to_the_maxima_and_every_climb_is_on_the_chart(visit):
    page = visit("example=book&view=compare")
    page.choose("Example", "Two maxima")
    page.click("Release 70 starts")
    expect(page.page.get_by_role("button", name="Pause")).to_be_visible()
    page.click("Run to the end")
    ends = np.sort(points(page, ".tc-flock[d^=M]"), axis=1)
    assert len(ends) == 70
    assert {tuple(end) for end in ends.round(2)} == {(0.32, 0.97), (0.05, 0.73)}
    low, high = page.charts("chart.layout.yaxis.range")[0]
    assert low < -43.2626 < -41.0185 < high
    page.tick("More options")
    page.choose("Number of components, K", "3 coins")
    page.shows("random in everything", "−37.7136")
    page.page.get_by_label("The pair along the axes").select_option(label="Axes: 2 and 3")
    page.shows("first guess of p₃")
    expect(page.page.locator(".tc-plane .tc-summit").last).to_have_text("1")


def test_on_the_ridge_the_swarm_jumps_and_the_calculator_appears(visit):
    page = visit("view=many")
    page.shows("every start gives another answer", "q = 0.8000 fits")
    page.click("Step")
    p, q = points(page, ".tc-flock[d^=M]").T
    assert ((np.minimum(p, q) <= 0.601) & (np.maximum(p, q) >= 0.599)).all()
    assert len(points(page, ".tc-hollow")) == 70
    page.fill("p", 0.1)
    page.shows("None fits: q would have to be 1.1000")
    page.click("3-D")
    assert page.charts("chart.data[0].type")[0] == "surface"
    page.click("More tosses")
    assert page.charts("chart.layout.xaxis.ticktext")[0] == ["1", "2", "3", "10"]


def test_pins_take_the_typed_start_and_outlive_a_double_click_and_another_k(visit):
    page = visit("example=two-maxima&view=compare&pins=0.5,0.1,0.6/0.5,0.2,0.6")
    page.box("Initial p").fill("0.9")
    page.click("Pin to compare")
    assert page.fields["pins"].endswith("/0.5,0.9,0.6")
    page.button("Remove pin 1").dblclick()
    assert page.fields["pins"] == "0.5,0.2,0.6/0.5,0.9,0.6"
    page.tick("More options")
    page.choose("Number of components, K", "3 coins")
    page.shows("Pins kept for another K or variance: 2")
    page.choose("Number of components, K", "2 coins")
    page.shows("P1 −43.2626", "P2 −41.0185", within=".tc-pins")
    assert points(page, ".tc-pin-trail")[0] == approx([0.2, 0.6], abs=0.003)


def test_a_press_means_its_place_while_the_map_sharpens_and_cancel_holds(visit):
    page = visit("model=gaussians&truth=0.3,0.4,0.3,-3,0,3,4,4,4&size=900&start=0.3,0.4,0.3,-3,1,3,4,4,4")
    page.page.get_by_role("tab", name="Starting points").click()
    page.button("Cancel").click()
    page.shows("Cancelled")
    five = page.page.locator(".tc-ticks").get_by_text("5", exact=True).bounding_box()
    page.page.mouse.click(five["x"] + five["width"] / 2, page.point(".tc-plane", 0, 0.2)[1])
    page.settle()
    mean, other = map(float, page.fields["start"].split(",")[3:5])
    assert (mean, other < 0) == (approx(5, abs=0.15), True)  # both have changed their sign
    page.shows("Cancelled")


def test_a_collapsed_run_is_called_that_and_the_verdict_offers_a_better_start(visit):
    page = visit("example=collapse&view=time")
    page.shows("That is no solution", "counts are approximate")
    page.open("example=two-maxima&i=99")
    page.shows("another start does better", "higher by 2.2440")
    page.click("Use the better start", "Run to the end")
    page.has_values("−41.0185")


def test_a_map_on_which_the_start_hardly_matters_keeps_the_puzzles_secret_and_offers_a_contrast(visit):
    page = visit("example=puzzle&view=map")
    page.shows("Not here: nearly all reach the best fit.")
    expect(page.page.locator(".tc-true-place")).to_be_hidden()
    page.click("See data where it does")
    page.shows("Here it does")
    assert (page.fields["example"], page.fields["view"]) == ("two-maxima", "map")

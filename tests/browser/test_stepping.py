import psutil
import pytest
from playwright.sync_api import expect


def test_the_book_example_from_first_screen_to_verdict(visit):
    page = visit()
    page.has_values("0.4000", "0.6000", "0.7000")
    page.shows("10 trials of 1 toss, 6 heads", "0.3636", "0.4706")
    page.click("Step")
    page.has_values("0.4064", "0.5368", "0.6432", "−6.7301")
    page.shows("One of many equally good answers", "One step jumps")
    page.click("Try data with 10 tosses per trial", "Run")
    page.shows("100 trials of 10 tosses", "The best fit found", "dotted: the truth")
    page.tick("Reveal the hidden coin")
    page.shows("Hidden coin", within=".tc-table")


def test_controls_keys_and_scrubber_on_still_axes(visit):
    page = visit("example=five-rounds")
    ranges = "[chart.layout.xaxis.range, chart.layout.yaxis.range]"
    before = page.charts(ranges)
    page.click("Step", "Step", "Back")
    page.has_values("0.5974", "0.7130", "0.5813")
    page.page.keyboard.press("ArrowRight")
    page.shows("Iteration 2 of")
    page.page.get_by_role("slider", name="Iteration").fill("40")
    page.shows("Iteration 40 of")
    page.page.keyboard.press("End")
    page.has_values("0.5228", "0.7934", "0.5139", "−31.5687")
    page.shows("No better than one coin")
    assert page.charts(ranges) == before
    page.tick("Show the table of all iterations")
    expect(page.page.get_by_test_id("stDataFrame")).to_be_visible()
    page.click("Reset")
    page.has_values("0.5000", "0.6000")


def test_playback_never_blanks_a_chart_or_moves_the_layout_and_pauses(visit):
    page = visit("example=saxony")
    page.page.evaluate("""() => {
        window.seen = new Set();
        const look = () => {
            const parts = [...document.querySelectorAll('.tc-chart, .tc-table, .tc-scrubber input')];
            const drawn = document.querySelectorAll('.tc-chart .scatterlayer .trace').length;
            seen.add(JSON.stringify([drawn, parts.map((part) => part.getBoundingClientRect())]));
            requestAnimationFrame(look);
        };
        look();
    }""")
    page.button("Play").click()
    expect(page.page.get_by_role("slider", name="Iteration")).not_to_have_value("0")
    page.page.wait_for_timeout(1500)
    page.click("Pause")
    paused = page.fields["i"]
    page.page.wait_for_timeout(500)
    assert page.fields["i"] == paused != "0"
    assert page.page.evaluate("seen.size") == 1


def test_changing_the_start_resets_the_run_and_a_bad_one_is_explained(visit):
    page = visit("i=1")
    for name, value in (("π", 0.46), ("p", 0.55), ("q", 0.67)):
        page.fill(f"Start {name}", value)
    page.shows("Iteration 0 of")
    page.click("Run")
    page.has_values("0.4619", "0.5346", "0.6561")
    page.fill("Start p", 1)
    page.fill("Start q", 1)
    page.shows("This start makes trial 3 impossible")
    expect(page.page.locator(".tc-chart")).to_have_count(0)


def test_typed_data_errors_and_regrouping(visit):
    page = visit()
    page.click("Type")
    page.type_data("1,1,2,0")
    page.shows("▶2◀", "10 trials of 1 toss")
    expect(page.page.locator("textarea")).to_have_value("1,1,2,0")
    page.type_data("HHHTTTHHHTTT")
    page.fill("Tosses per trial", 3)
    page.shows("4 trials of 3 tosses, 6 heads")
    expect(page.page.locator(".tc-face")).to_have_count(12)


def test_a_million_simulated_trials_arrive_only_when_asked(visit):
    page = visit()
    page.click("Simulate")
    page.fill("Trials", 1_000_000)
    page.shows("10 trials of 1 toss")
    page.click("Simulate these data", "Run")
    page.fill("Page, of 83,334 (1,000,000 rows)", 83_334)
    page.shows("1,000,000", within=".tc-table")


def test_language_follows_the_browser_and_switching_keeps_the_scene(visit):
    page = visit("example=five-rounds", locale="zh-CN")
    page.click("单步")
    page.shows("三硬币模型", "对数似然", "响应度")
    page.click("EN", "Bags")
    page.shows("Iteration 1 of", "5 trials of 10 draws, 33 red balls", "Posteriors")
    page.has_values("0.7130")


@pytest.mark.parametrize(
    "query", ["", "example=five-rounds&lang=zh", "present=1", "example=overlapping", "lesson=book"]
)
def test_controls_values_and_charts_fit_a_720_pixel_screen(visit, query):
    page = visit(query)
    for part in page.page.locator(".st-key-step, .tc-readout, .tc-chart").all():
        expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    "query", ["i=1", "example=overlapping", "example=two-maxima&view=map", "view=e-step"]
)
def test_a_phone_needs_no_sideways_scrolling(visit, query):
    page = visit(query, width=375, height=700, color_scheme="dark")
    main = page.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth") <= 375
    expect(page.page.get_by_role("radio", name="Watch EM")).to_be_in_viewport()


def test_gaussians_step_refuse_bad_weights_and_collapse(visit):
    page = visit()
    page.click("Gaussians", "Run")
    page.has_values("0.1332", "−57.5111", "90.2499", "−71.0634")
    page.fill("Weight", 0.9)
    page.shows("The weights add up to 1.4")
    page.click("Rescale the weights to add up to 1")
    page.has_values("0.6429")
    page.choose("Example", "A collapse")
    page.click("Run")
    page.shows("Collapsed", "the single value 20")


def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}

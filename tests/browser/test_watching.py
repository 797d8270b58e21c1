"""The first screen: what it draws, and that all of it can be touched."""

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect
from pytest import approx

from tests import textbook

PUZZLE = np.array([9, 3, 8, 2, 7, 3, 2, 3, 6, 7, 1, 7])
MADE_BY = "CBCBCBBBCCBC"


def after(steps, start=(0.5, 0.48, 0.52), heads=PUZZLE):
    for _ in range(steps):
        start = textbook.coin_step(heads, 10, *start)
    return start


def written(values):
    return [f"{value:.4f}" for value in values]


def leans(page):
    """How far along its lane each row is drawn."""
    return page.page.locator(".tc-token").evaluate_all("""tokens => tokens.map((token) => {
        const [own, lane] = [token, token.parentElement].map((e) => e.getBoundingClientRect());
        return (own.left - lane.left) / (lane.width - own.width);
    })""")


def test_the_puzzle_parts_its_rows_and_the_truth_agrees(visit):
    page = visit(reduced_motion="reduce")
    page.shows("which coin made each observation?", "Expectation–Maximization", "Press Step")
    assert leans(page) == approx([0.5] * 12, abs=0.17)
    page.click("Step", "Step")
    from_b, from_c = textbook.coin_terms(PUZZLE, 10, *after(2))
    mu = from_b / (from_b + from_c)
    assert leans(page) == approx(1 - mu, abs=0.01)
    for row, share in zip(page.page.get_by_role("row").all()[1:], mu, strict=True):
        expect(row.get_by_role("cell")).to_have_text(written([share, 1 - share]))
    page.shows(
        f"{mu @ PUZZLE:.1f} heads in {10 * mu.sum():.1f} tosses→ p = {after(3)[1]:.4f}", within=".tc-credits"
    )
    page.shows(*written(after(2)), within=".tc-cast")
    assert page.drawn("past") == approx(after(2))
    assert page.drawn("past", 1) == approx([textbook.coin_log_likelihood(PUZZLE, 10, *after(2))])
    expect(page.page.locator(".tc-maker").first).to_be_hidden()
    page.click("Run to the end", "Reveal the truth")
    page.shows("the best fit found")
    assert "".join(page.page.locator(".tc-maker").filter(visible=True).all_inner_texts()) == MADE_BY
    assert "".join("BC"[round(lean)] for lean in leans(page)) == MADE_BY


def test_the_book_example_is_one_click_away(visit):
    page = visit()
    page.click("The textbook example (Li Hang 9.1)")
    page.has_values("0.4000", "0.6000", "0.7000", "0.3636", "0.4706")
    page.click("Step")
    page.shows("0.4064", "0.5368", "0.6432", within=".tc-cast")
    page.shows("−6.7301", "matches the published figures", "not identifiable")


def test_the_player_needs_no_server_and_keeps_its_axes(visit):
    page = visit("example=five-rounds")
    ranges = "[chart.layout.xaxis.range, chart.layout.yaxis.range]"
    before, heard = page.charts(ranges), []
    page.page.on("request", lambda request: heard.append(request.url))
    page.page.evaluate("() => { window.sent = 0; WebSocket.prototype.send = () => window.sent++; }")
    page.click("Step", "Step", "Back")
    page.shows("0.5974", "0.7130", "0.5813", within=".tc-cast")
    page.page.keyboard.press("ArrowRight")
    page.shows("Iteration 2 of")
    page.slider("Iteration").fill("40")
    page.has_field("i", "40")
    page.page.keyboard.press("End")
    page.has_values("0.5228", "0.7934", "0.5139", "−31.5687", "no better than one coin")
    assert (page.charts(ranges), heard, page.page.evaluate("sent")) == (before, [], 0)


def test_a_long_run_fetches_the_frames_between_its_landmarks(visit):
    page, start = visit("example=saxony"), (0.5, 0.4, 0.6)
    boys = np.repeat(range(13), [3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7])
    for _ in range(701):
        start = textbook.coin_step(boys, 12, *start)
    page.slider("Iteration").fill("700")
    page.click("Step")
    page.shows("Iteration 701 of", "×1,343", *written(start))


def test_play_moves_nothing_but_the_run_and_skips_the_tail(visit):
    page = visit("example=five-rounds")
    page.page.evaluate("""() => {
        Object.assign(window, {layouts: new Set(), shown: new Set()});
        const look = () => {
            const parts = [...document.querySelectorAll('.tc-chart, .tc-row, .tc-player > *, .tc-remark')];
            const drawn = document.querySelectorAll('.tc-chart .scatterlayer .trace').length;
            layouts.add(JSON.stringify([drawn, parts.map((part) => part.getBoundingClientRect())]));
            shown.add(Number(document.querySelector('.tc-scrubber').value));
            requestAnimationFrame(look);
        };
        look();
    }""")
    page.button("Play").click()
    page.shows("Iteration 2 of")
    page.click("Pause")
    paused = page.fields["i"]
    page.page.wait_for_timeout(1000)
    assert page.fields["i"] == paused
    page.button("Play").click()
    page.shows("no better than one coin")
    shown = page.page.evaluate("[...shown]")
    assert shown[:3] == [0, 1, 2]
    assert len(shown) < shown[-1] / 2
    assert page.page.evaluate("layouts.size") == 1


def test_a_slider_acts_while_it_moves(visit):
    page = visit("example=two-maxima&i=3")
    slider = page.slider("Slider for p")
    page.hold_and_move(slider, page.point("[aria-label='Slider for p']", 0.8))
    p = float(slider.input_value())
    page.shows(f"p = {p:.4f}", "Iteration 0 of")
    expect(page.box("Initial p")).to_have_value(f"{p:g}")
    page.page.wait_for_function(
        "document.querySelector('.tc-chart').data[3].y.at(-1) > 0.96"
    )  # the path ahead
    assert "start=0.5,0.1,0.6" in page.page.url
    page.page.mouse.up()
    page.has_field("start", f"0.5,{p:g},0.6")


def test_a_coin_is_dragged_by_mouse_key_and_finger(visit):
    page = visit("example=five-rounds", has_touch=True)
    page.hold_and_move(page.slider("Coin B: chance of heads"), page.point(".tc-plot", 9.5 / 11, 0))
    page.shows("p = 0.9000")
    page.page.mouse.up()
    page.has_field("start", "0.5,0.9,0.5")
    page.slider("Coin C: chance of heads").press("Shift+ArrowLeft")
    page.has_field("start", "0.5,0.9,0.39")
    page.settle()
    page.page.wait_for_timeout(300)
    touch = page.page.context.new_cdp_session(page.page)
    for kind, heads in (("touchStart", 9), ("touchMove", 8), ("touchMove", 7), ("touchEnd", None)):
        points = (
            []
            if heads is None
            else [dict(zip("xy", page.point(".tc-plot", (heads + 0.5) / 11, 0), strict=True))]
        )
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.has_field("start", "0.5,0.7,0.39")


def test_a_gaussian_is_dragged_by_its_mean_and_its_width(visit):
    page = visit("example=exercise-9-3", reduced_motion="reduce")
    zero, fifty = (
        page.page.locator(".tc-ticks").get_by_text(x, exact=True).bounding_box() for x in ("0", "50")
    )
    for grip, tick in (("mean", zero), ("standard deviation", fifty)):
        page.hold_and_move(
            page.slider(f"Component 1: {grip}"), (tick["x"] + tick["width"] / 2, tick["y"] - 30)
        )
        page.page.mouse.up()
        page.settle()
    start = [float(number) for number in page.fields["start"].split(",")]
    assert start == approx([0.5, 0.5, 0, 30, 2500, 1300], rel=0.03, abs=0.01 + 0.6)
    page.fill("Initial α₁", 0.9)
    page.shows("0.9000", "0.1000", within=".tc-figures")
    page.choose("Example", "A collapse")
    page.click("Run to the end")
    page.shows("has collapsed", "the single value 20")


def test_a_toss_is_flipped_by_a_click_or_a_key(visit):
    page, heads = visit("example=puzzle&i=2"), PUZZLE.copy()
    page.page.locator(".tc-face").first.click()
    heads[0] -= 1
    page.shows(*written(after(2, heads=heads)), within=".tc-cast")
    assert page.fields["text"].startswith("THHHHHHHHT\nTHHTHTTTTT")
    page.slider("Iteration").focus()
    for _ in range(6):  # past the switch and the terms
        page.page.keyboard.press("Tab")
        if page.page.locator("[data-rove]:focus").count():
            break
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.page.keyboard.press(key)
    heads[1] += 1
    page.shows(*written(after(2, heads=heads)), within=".tc-cast")


def test_three_coins_take_their_weights_in_the_order_typed(visit):
    page = visit("example=two-maxima")
    page.tick("More options")
    page.choose("Number of components, K", "3 coins")
    page.fill("Initial π₁", 0.2)
    page.fill("Initial π₂", 0.3)
    assert page.fields["start"].startswith("0.2,0.3,0.5,")
    page.click("Run to the end")
    page.shows("0.0489", "0.4990", "0.9675", within=".tc-heads-row")
    page.shows("−37.7136")


def test_a_million_rows_show_an_overview_and_any_page(visit):
    page = visit()
    page.click("Simulate")
    page.fill("Observations", 1_000_000)
    page.shows("Iteration 0 of 15")
    page.click("Simulate these data", "Run to the end")
    page.shows("All 1,000,000 observations", "the best fit found")
    expect(page.page.locator(".tc-verdict")).not_to_contain_text("names")
    page.fill("Page, of 83,334", 83_334)
    page.shows("Observations 999,997 to 1,000,000", "the best fit found")


def test_swapped_names_are_told_and_the_truth_is_left_alone(visit):
    page = visit("truth=0.3,0.8,0.25&size=100&tosses=10&i=99")
    page.click("Reveal the truth")
    page.shows("with their names swapped")
    expect(page.page.locator(".tc-cast .tc-truth")).to_have_text(["truth 0.8", "truth 0.3", "truth 0.25"])
    assert page.drawn("truth") == [0.3, 0.8, 0.25]


def test_a_hold_is_named_and_can_be_freed(visit):
    page = visit("text=1/10+2/10+8/10+9/10&start=0.9,0.2,0.8&hold=pi&i=99")
    page.shows("with π fixed", "higher by 2.04")
    page.click("Let π vary", "Run to the end")
    page.shows("the best fit found", "π = 0.5000")


def test_language_follows_the_browser_and_switching_keeps_the_iteration(visit):
    page = visit("example=five-rounds", locale="zh-CN")
    page.click("单步")
    page.shows("对数似然", "响应度", "EM 算法")
    page.click("English")
    page.choose("Model", "Two bags of balls")
    page.shows("Iteration 1 of", "w = 0.5974", "chance of red")


TEN = ",".join(map(str, [*[0.1] * 10, *range(0, 40, 4), *[1] * 10]))


@pytest.mark.parametrize(
    "query",
    [
        "",
        "example=book&i=1&lang=zh",
        "present=1&example=saxony",
        "lesson=trap:2",
        f"model=gaussians&truth={TEN}&start={TEN}",
    ],
    ids=["puzzle", "Chinese", "presenting", "lesson", "ten Gaussians"],
)
def test_everything_fits_a_720_pixel_screen(visit, query):
    page = visit(query)
    for part in page.page.locator(
        ".tc-step, .tc-row:not(.tc-unseen), .tc-credit, .tc-chart, .tc-remark"
    ).all():
        expect(part).to_be_in_viewport(ratio=0.98)
    assert (
        page.page.locator(".tc-remark .tc-note").evaluate("note => note.scrollHeight - note.clientHeight")
        == 0
    )


@pytest.mark.parametrize(
    "query", ["", "example=overlapping&lang=zh", "example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8"]
)
def test_a_phone_shows_the_picture_and_the_player_together(visit, query):
    page = visit(query, width=390, height=740, color_scheme="dark")
    assert page.page.locator("#tc-main").evaluate("main => main.scrollWidth") <= 390
    assert len({tab.bounding_box()["y"] for tab in page.page.get_by_role("tab").all()}) == 1
    picture = ".tc-plot" if "overlapping" in query else ".tc-share"
    for part in page.page.locator(f"[role=tab], .tc-step, {picture}").all():
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}

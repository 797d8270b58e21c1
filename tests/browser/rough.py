"""Seeded rough use: any control, in any order, without waiting for the page."""

import random
import re

from playwright.sync_api import Error, expect

import threecoin as tc
from threecoin.report.style import number
from threecoin.scenes.links import from_query
from threecoin.scenes.scene_files import open_scene
from threecoin.text import Words

NUMBERS = ["0", "1", "0.5", "0.31", "2", "3", "-1", "7", "1e-9", ""]
TEXTS = ["1,1,0", "HHHH", "3/10 9/10 0/4", "x", "", "1 2 3 4 50 51 53", "5 5 5", "HT TH HH TT"]
CLICKABLE = (
    ".stButton button, [role=radio], .stCheckbox label, summary, [data-act], [data-play], [data-grips]"
)


def act(dashboard, rng, restart):
    page = dashboard.page

    def any_of(selector):
        found = page.locator(selector).filter(visible=True)
        return found.nth(rng.randrange(max(found.count(), 1)))

    def enter(selector, options, key):
        field = any_of(selector)
        field.fill(rng.choice(options), timeout=300)
        field.press(key, timeout=300)

    def pick_option():
        any_of("[role=combobox]").click(timeout=300)
        page.wait_for_timeout(80)
        any_of("[role=option]").click(timeout=300)

    def drag():
        any_of("[data-grip], input[type=range]").hover(timeout=300)
        page.mouse.down()
        page.mouse.move(rng.randrange(1280), rng.randrange(720), steps=3)
        page.mouse.up()

    moves = {
        lambda: any_of(CLICKABLE).click(timeout=300): 16,
        lambda: any_of(CLICKABLE).dblclick(timeout=300): 3,
        lambda: page.locator(".tc-play").click(timeout=300): 3,
        lambda: page.keyboard.press(rng.choice(["ArrowRight", "ArrowLeft", "End", "Home", "Escape"])): 3,
        lambda: enter("input[type=number]", NUMBERS, "Enter"): 4,
        lambda: enter("textarea", TEXTS, "Control+Enter"): 2,
        lambda: any_of("input[type=range]").click(timeout=300): 2,
        pick_option: 3,
        drag: 2,
        lambda: page.keyboard.press("Control+z"): 1.5,
        restart: 0.4,
        lambda: (page.reload(), page.wait_for_selector(".tc-navigation")): 0.5,
    }
    try:
        rng.choices(list(moves), list(moves.values()))[0]()
    except Error:  # the control went away or was covered, as happens to a hasty user too
        page.keyboard.press("Escape")
    page.wait_for_timeout(rng.choice([0, 0, 30, 150]))


def shown_scene(dashboard):
    """From the address; or, as pasted cells stay out of that, from a scene file."""
    fields = dashboard.fields
    if "own" not in fields:
        return from_query(fields)
    say = Words(fields["lang"])
    dashboard.click(say("tab.share"))
    saved = dashboard.download(say("share.save_scene")).path().read_bytes()
    dashboard.click(say("tab.watch"))
    return open_scene(saved)


def check(dashboard):
    """What is on the page is what its scene gives."""
    page = dashboard.page
    page.wait_for_selector("[data-test-connection-state=CONNECTED]")
    dashboard.settle()
    page.keyboard.press("Escape")
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(200)
    page.get_by_role("tab").first.click()
    dashboard.settle()
    page.keyboard.press("End")
    dashboard.settle()
    expect(page.locator("[data-testid=stException]")).to_have_count(0)
    assert not re.search(r"\b(nan|NaN|inf|undefined)\b", page.locator("body").inner_text())
    scene = shown_scene(dashboard)
    data = scene.source.load(scene.model).data
    start = scene.model.parameters(scene.start, data.width)
    try:
        run = tc.fit(data, start, hold=scene.hold, shared_variance=scene.shared_variance)
    except tc.InputError:
        expect(page.locator(".tc-chart, .tc-verdict")).to_have_count(0)
        return
    assert scene.iteration == run.iterations, page.url
    dashboard.has_values(number(run.log_likelihood[-1]))
    expect(page.locator(".tc-verdict")).to_be_visible()
    dashboard.shows(number(run.responsibilities()[0, 0]) * (len(data) <= 9), within="#tc-main")
    assert dashboard.drawn("past", 1) == [run.log_likelihood[-1]]


def rough_up(dashboard, seed, rounds, restart, moves=15):
    rng = random.Random(seed)
    for _ in range(rounds):
        for _ in range(moves):
            act(dashboard, rng, restart)
        check(dashboard)

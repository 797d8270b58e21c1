"""Seeded rough use: any control, in any order and at any size, without waiting for the page."""

import random

from playwright.sync_api import Error, expect
from pytest import approx

import threecoin as tc
from tests.rough_entries import NUMBERS, STUDENTS, small_data
from tests.textbook_likelihood import log_likelihood
from tests.ui.rough import BROKEN, run_of
from threecoin.report.style import number
from threecoin.scenes.links import from_query
from threecoin.scenes.scene_files import open_scene
from threecoin.text import LANGUAGES, Words

CLICKABLE = "button[data-act], .tc-check, summary, [data-play], [data-grips], button[data-toggles-sidebar]"
KEYS = ["ArrowRight", "ArrowLeft", "End", "Home", "Escape", "PageDown", "Tab"]
USUAL_SIZE = {"width": 1280, "height": 720}
_MOMENT = 300  # milliseconds that a hasty user waits for a control


def act(dashboard, rng, restart):
    """Returns whether the move could be made."""
    page = dashboard.page

    def any_of(selector):
        found = page.locator(f".tc-page :is({selector}):not(:disabled)").filter(visible=True)
        if not (count := found.count()):
            raise Error("There is no such control")
        return found.nth(rng.randrange(count))

    def enter(selector, text, key):
        any_of(selector).fill(text, timeout=_MOMENT)
        page.keyboard.press(key)

    def pick_option(selector="select"):
        menu = any_of(selector)
        menu.select_option(index=rng.randrange(max(menu.locator("option").count(), 1)), timeout=_MOMENT)

    def type_data():
        any_of("""[data-value*='"type"']""").click(timeout=_MOMENT)
        model = page.locator("#tc-typed").get_attribute("data-value", timeout=3 * _MOMENT).strip('"')
        enter("#tc-typed", small_data(rng, model), "Control+Enter")

    def drag():
        any_of("[data-grip], input[type=range]").hover(timeout=_MOMENT)
        page.mouse.down()
        page.mouse.move(*map(rng.randrange, page.viewport_size.values()), steps=3)
        page.mouse.up()

    moves = {
        lambda: any_of(CLICKABLE).click(timeout=_MOMENT): 14,
        lambda: any_of(CLICKABLE).dblclick(timeout=_MOMENT): 3,
        lambda: any_of(".tc-play").click(timeout=_MOMENT): 3,
        lambda: page.keyboard.press(rng.choice(KEYS)): 3,
        lambda: enter("input[type=text], input[name=typed]", rng.choice(NUMBERS), "Enter"): 4,
        lambda: enter("#tc-main textarea", rng.choice(STUDENTS), "Tab"): 2,
        lambda: any_of("input[type=range]").click(timeout=_MOMENT): 2,
        type_data: 3,
        pick_option: 3,
        drag: 2,
        lambda: page.keyboard.press("Control+z"): 1.5,
        lambda: page.set_viewport_size(
            {"width": rng.randint(320, 2000), "height": rng.randint(330, 1200)}
        ): 3,
        restart: 0.4,
        lambda: (page.reload(), page.wait_for_selector(".tc-navigation")): 0.5,
    }
    try:
        rng.choices(list(moves), list(moves.values()))[0]()
    except Error:  # the control went away or was covered, as happens to a hasty user too
        page.keyboard.press("Escape")
        return False
    page.wait_for_timeout(rng.choice([0, 0, 30, 150]))
    return True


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


def assert_whole(dashboard):
    """Nothing waits for good, and no text is broken or tells of an internal error."""
    dashboard.settle()
    text = dashboard.page.locator(".tc-page").inner_text()
    assert not BROKEN.search(text), text
    assert not [language for language in LANGUAGES if Words(language)("error.page_failed") in text]


def check(dashboard):
    """What is on the page is what its scene gives."""
    page = dashboard.page
    assert_whole(dashboard)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth + 1"), page.viewport_size
    page.set_viewport_size(USUAL_SIZE)
    page.keyboard.press("Escape")
    page.get_by_role("tab").first.click()
    dashboard.settle()
    page.keyboard.press("End")
    assert_whole(dashboard)
    scene = shown_scene(dashboard)
    data = scene.source.load(scene.model).data
    try:
        run = run_of(scene, data)
    except tc.InputError:
        expect(page.locator(".tc-chart, .tc-verdict")).to_have_count(0)
        return
    end = run.log_likelihood[-1]
    # In the browser, rounding may move the end of a slow run by an iteration or two.
    assert scene.iteration == approx(run.iterations, abs=2 * dashboard.url.endswith("/em")), page.url
    assert end == approx(log_likelihood(data, run.final, scene.hard), rel=1e-5, abs=1e-5)
    dashboard.has_values(number(end))
    expect(page.locator(".tc-verdict")).to_be_visible()
    dashboard.shows(
        number(run.responsibilities()[0, 0]) * (len(data) <= 9 and scene.tables), within="#tc-main"
    )
    assert dashboard.drawn("past", 1) == [approx(end, rel=1e-6)]


def rough_up(dashboard, seed, rounds, restart, moves=15):
    rng, made = random.Random(seed), 0
    for _ in range(rounds):
        made += sum(act(dashboard, rng, restart) for _ in range(moves))
        check(dashboard)
    assert made >= rounds * moves / 5, "The controls are not being found"

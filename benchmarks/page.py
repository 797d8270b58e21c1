"""Every feature through the page in Chromium, from the click to the painted result."""

import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.timing import heading, report
from tests.browser.dashboard import IDLE, Dashboard
from tests.chromium import launch
from tests.server import ROOT, serve
from threecoin.scenes.scene import TABS
from threecoin.text import Words

# Default settings, but for the two that keep it on this computer.
PLAIN = [sys.executable, "-m", "streamlit", "run", str(ROOT / "benchmarks" / "plain_page.py")]
PLAIN += ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]

ANSWERS = "model=answers&columns=6&truth=0.4,0.6,0.9,0.7,0.8,0.2,0.3,0.4,0.2,0.3,0.1,0.8,0.9,0.6"
POINTS = "model=points&columns=2&truth=0.4,0.6,0,0,4,2,1,0.5,0.5,1,1,-0.3,-0.3,2"
INPUTS = {
    "12 observations": "truth=0.3,0.7,0.2&size=12&tosses=9&seed=11",
    "a million observations": "truth=0.3,0.7,0.2&size=1000000&tosses=9&seed=12",
    "slow observations": "truth=0.4,0.55,0.42&size=20000&tosses=9&seed=13",
    "250 values": "model=gaussians&truth=0.3,0.7,0,4,1,2&size=250&seed=14&start=0.5,0.5,1,2,4,4",
    "a million values": "model=gaussians&truth=0.3,0.7,0,6,1,2&size=1000000&seed=15&start=0.5,0.5,1,2,4,4",
    "200 counts": "model=counts&size=200&seed=16&truth=0.4,0.6,1.5,6",
    "a million counts": "model=counts&size=1000000&seed=17&truth=0.4,0.6,1.5,4",
    "200 rows of answers": f"{ANSWERS}&size=200&seed=18",
    "a million rows of answers": f"{ANSWERS}&size=1000000&seed=19",
    "300 points": f"{POINTS}&size=300&seed=20",
    "a million points": f"{POINTS}&size=1000000&seed=21",
}

# Acts, then waits until all that `selector` finds has changed, and a frame has been painted.
PAINTED = """async ([action, selector]) => {
    const state = () => [...document.querySelectorAll(selector)].map((part) =>
        !part.calcdata ? part.textContent : part.querySelector('.scatterlayer .trace')
        && JSON.stringify(part.calcdata.map((points) => points.map(({x, y}) => [x, y]))));
    const before = state();
    const changed = (now) => now.length === before.length && now.every((s, i) => s && s !== before[i]);
    let began;
    return new Promise((resolve) => {
        const seconds = () => (performance.now() - began) / 1000;
        const look = () => changed(state()) || seconds() > 60
            ? setTimeout(() => resolve(seconds())) : requestAnimationFrame(look);
        requestAnimationFrame(look);  // first, so that work put off until after the paint is not counted
        began = performance.now();
        eval(action);
    });
}"""
CHARTS, NUMBERS = ".js-plotly-plot", ".tc-position"
# Moves a slider on every frame for two seconds, and counts how often the path ahead is drawn anew.
DRAGGED = """async ([label, selector]) => {
    const [slider, seen] = [document.querySelector(`[aria-label="${label}"]`), []];
    const [low, high, began] = [Number(slider.min), Number(slider.max), performance.now()];
    for (let frame = 0; performance.now() - began < 2000; frame++) {
        slider.value = low + (high - low) * (0.05 + (frame % 40) / 100);
        slider.dispatchEvent(new Event('input', {bubbles: true}));
        await new Promise(requestAnimationFrame);
        const drawn = [...document.querySelectorAll(selector)].map((path) => path.getAttribute('d')).join();
        if (drawn !== seen.at(-1)) seen.push(drawn);
    }
    slider.dispatchEvent(new Event('change', {bubbles: true}));
    return (seen.length - 1) / (performance.now() - began) * 1000;
}"""
DRAWN = "document.querySelectorAll('.js-plotly-plot .main-svg .xtick').length > 3 && performance.now() / 1000"
FIRST_DRAWN = f"document.querySelector('.tc-curve[d]') ? performance.now() / 1000 : {DRAWN}"


def press(label):
    return f"[...document.querySelectorAll('button')].find((b) => b.textContent.trim() === '{label}').click()"


def scrub(iteration):
    return (
        "const range = document.querySelector('.tc-scrubber');"
        f"range.value = {iteration}; range.dispatchEvent(new Event('input', {{bubbles: true}}))"
    )


def painted(page, actions, selector=CHARTS):
    times = []
    for place, action in enumerate(actions):
        page.wait_for_timeout(250 + 7 * place % 17)  # out of step with the screen's refresh
        times.append(page.evaluate(PAINTED, [action, selector]))
    return statistics.median(times)


def first_load(browser, url):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.goto(url, wait_until="commit")
        return [page.wait_for_function(until).json_value() for until in (FIRST_DRAWN, DRAWN)]


def against_plain(browser, url, plain):
    heading("Against the plain page")
    loads = np.median([[first_load(browser, address) for address in (url, plain)] for _ in range(11)], axis=0)
    report("the first chart, empty cache", *loads[:, 0], 1)
    report("every chart, empty cache", *loads[:, 1])
    steps = [press("Step")] * 21
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.goto(plain)
        page.wait_for_function(DRAWN)
        theirs = painted(page, steps)
    page = Dashboard(browser, url, "example=five-rounds").page
    report("Step, to the painted numbers", painted(page, steps, NUMBERS), theirs, 1 / 0.15)
    step = painted(page, steps)
    report("Step, to the painted charts", step, theirs, 2)
    scrubbing = painted(page, map(scrub, range(40, 25, -1)))
    page.context.close()
    heading("Against the same on five observations")
    for name, query, near in [
        ("a million observations", INPUTS["a million observations"], 1),
        ("iteration 7,000", "example=saxony&start=0.1,0.4,0.41&i=7000", 7000),
        ("a million values", INPUTS["a million values"], 1),
    ]:
        page = Dashboard(browser, url, query).page
        target = None if "values" in name else 0.5
        report(f"Step, {name}", painted(page, steps[:11]), step, target)
        report(f"scrub, {name}", painted(page, map(scrub, range(near + 9, near, -1))), scrubbing, target)
        page.context.close()


def drags(browser, url):
    heading("Updates a second while a slider moves (target 15)")
    for name, query, label in [
        ("the puzzle", "", "Slider for p"),
        ("Saxony", "example=saxony", "Slider for p"),
        ("a million observations", INPUTS["a million observations"], "Slider for p"),
        ("250 values", INPUTS["250 values"], "Slider for μ₁"),
        ("a million values", INPUTS["a million values"], "Slider for μ₁"),
        ("the plane, Two maxima", "example=two-maxima&view=map&swarm=1", "Slider for p"),
        ("the plane swept by π", "example=two-maxima&view=map", "Slider for π"),
    ]:
        dashboard = Dashboard(browser, url, query)
        if not query:
            dashboard.click("Step")  # until then the puzzle hides its paths
        page, path = dashboard.page, ".tc-own" if "view" in query else ".tc-paths .js-line"
        print(f"{name:<40} {page.evaluate(DRAGGED, [label, path]):5.1f}", flush=True)
        page.context.close()


def until_idle(dashboard, act):
    """From the click until no progress bar is left and every chart is drawn."""
    page = dashboard.page
    page.evaluate("""() => {
        window.began = window.last = null;
        for (const type of ['click', 'change'])
            addEventListener(type, () => (window.began ??= performance.now()), true);
        window.watcher ??= new MutationObserver(() => (window.last = performance.now()));
        const changes = {subtree: true, childList: true, characterData: true};
        watcher.observe(document.querySelector('#tc-main'), changes);
    }""")
    act()
    page.wait_for_function(
        f"() => window.last && performance.now() - last > 450 && ({IDLE})()", timeout=600_000, polling=100
    )
    return page.evaluate("(last - began) / 1000")


def way_to(dashboard, tab, view):
    """What opens a view, or None if this model does not have it."""
    say, menu = Words(), dashboard.page.locator("select[data-act=background]")
    if view == TABS[tab][0]:
        return dashboard.control(say(f"tab.{tab}")).first.click
    if tab == "starts":
        offered = menu.locator(f"""option[value='"{view}"']""").count()
        return partial(menu.select_option, f'"{view}"') if offered else None
    button = dashboard.page.locator(f"""[data-act=view][data-value='"{view}"']""")
    return button.click if tab == "working" and button.count() else None


def features(browser, url):
    say = Words()
    for name, query in INPUTS.items():
        heading(f"The page on {name}")
        dashboard = Dashboard(browser, url, query)
        page = dashboard.page
        report("Run", painted(page, [press(say("player.run"))]))
        start = page.locator(".tc-control input:not([type=range])").first
        start.fill("0.45")
        report("changing the start", until_idle(dashboard, start.blur))
        for tab, views in TABS.items():
            for view in views if tab != "watch" else ():
                if act := way_to(dashboard, tab, view):
                    report(f"view: {view}", until_idle(dashboard, act))
        dashboard.click(say("share.of_run"))
        for key in ("handout", "rows", "iterations", "save_scene"):
            began = time.perf_counter()
            dashboard.download(say(f"share.{key}")).path()
            report(f"download: {key}", time.perf_counter() - began)
        page.context.close()


def uploads(browser, url):
    heading("Upload")
    random = np.random.default_rng(16)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100, 1_000_000):
            path = Path(folder) / "trials.csv"
            heads = random.binomial(10, random.choice([0.2, 0.7], rows))
            pd.DataFrame({"id": range(1, rows + 1), "heads": heads, "tosses": 10}).to_csv(path, index=False)
            dashboard = Dashboard(browser, url)
            dashboard.click("File")
            began = time.perf_counter()
            dashboard.page.locator("#tc-sidebar input[type=file]").set_input_files(path)
            dashboard.page.wait_for_function(
                f"document.body.textContent.includes('{rows:,} observations of 10')"
            )
            report(f"{rows:,} rows", time.perf_counter() - began)
            dashboard.page.context.close()


def main(everything=True):
    with (
        tempfile.TemporaryDirectory() as elsewhere,
        serve() as ours,
        serve(PLAIN, elsewhere) as plain,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        against_plain(browser, ours.url, plain.url)
        drags(browser, ours.url)
        if everything:
            features(browser, ours.url)
            uploads(browser, ours.url)


steps_only = partial(main, everything=False)

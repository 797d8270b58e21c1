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

INPUTS = {
    "12 trials": "truth=0.3,0.7,0.2&size=12&tosses=9&seed=11",
    "a million trials": "truth=0.3,0.7,0.2&size=1000000&tosses=9&seed=12",
    "slow trials": "truth=0.4,0.55,0.42&size=20000&tosses=9&seed=13",
    "250 values": "model=gaussians&truth=0.3,0.7,0,4,1,2&size=250&seed=14&start=0.5,0.5,1,2,4,4",
    "a million values": "model=gaussians&truth=0.3,0.7,0,6,1,2&size=1000000&seed=15&start=0.5,0.5,1,2,4,4",
}

# Acts, then waits until every chart holds other data and a frame has been painted.
PAINTED = """async (action) => {
    const state = () => [...document.querySelectorAll('.js-plotly-plot')].map((chart) =>
        chart.querySelector('.scatterlayer .trace')
        && JSON.stringify(chart.calcdata.map((points) => points.map(({x, y}) => [x, y]))));
    const before = state();
    const began = performance.now();
    eval(action);
    const changed = (now) => now.length === before.length && now.every((s, i) => s && s !== before[i]);
    do await new Promise(requestAnimationFrame);
    while (!changed(state()) && performance.now() - began < 60000);
    await new Promise((resolve) => setTimeout(resolve));
    return (performance.now() - began) / 1000;
}"""
PAUSED = """async (action) => {
    const began = performance.now();
    eval(action);
    do await new Promise(requestAnimationFrame);
    while (document.querySelector('.st-key-play').textContent.includes('Pause'));
    return (performance.now() - began) / 1000;
}"""
DRAWN = "document.querySelectorAll('.js-plotly-plot .main-svg .xtick').length > 3 && performance.now() / 1000"


def press(label):
    return f"[...document.querySelectorAll('button')].find((b) => b.textContent.trim() === '{label}').click()"


def scrub(iteration):
    return (
        "const range = document.querySelector('.tc-scrubber input');"
        f"range.value = {iteration}; range.dispatchEvent(new Event('input'))"
    )


def painted(page, actions):
    times = []
    for place, action in enumerate(actions):
        page.wait_for_timeout(250 + 7 * place % 17)  # out of step with the screen's refresh
        times.append(page.evaluate(PAINTED, action))
    return statistics.median(times)


def first_load(browser, url):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.goto(url, wait_until="commit")
        return page.wait_for_function(DRAWN).json_value()


def against_plain(browser, url, plain):
    heading("Against the plain page")
    loads = np.median([[first_load(browser, address) for address in (url, plain)] for _ in range(11)], axis=0)
    report("first load, empty cache", *loads, 1 / 1.2)
    steps = [press("Step")] * 21
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.goto(plain)
        page.wait_for_function(DRAWN)
        theirs = painted(page, steps)
    page = Dashboard(browser, url, "example=five-rounds").page
    step = painted(page, steps)
    report("Step on five rounds", step, theirs, 2)
    scrubbing = painted(page, map(scrub, range(40, 25, -1)))
    pauses = []
    for _ in range(5):
        page.evaluate(press("Reset"))
        page.get_by_role("button", name="Play").click()
        page.wait_for_timeout(900)
        pauses.append(page.evaluate(PAUSED, press("Pause")))
    report("Pause, until the button says Play", statistics.median(pauses))
    page.context.close()
    heading("Against the same on five trials")
    for name, query, near in [
        ("a million trials", INPUTS["a million trials"], 1),
        ("iteration 7,000", "example=saxony&start=0.1,0.4,0.41&i=7000", 7000),
        ("a million values", INPUTS["a million values"], 1),
    ]:
        page = Dashboard(browser, url, query).page
        target = None if "values" in name else 0.5
        report(f"Step, {name}", painted(page, steps[:11]), step, target)
        report(f"scrub, {name}", painted(page, map(scrub, range(near + 9, near, -1))), scrubbing, target)
        page.context.close()


def until_idle(dashboard, act):
    """From the click until no progress bar is left and every chart is drawn."""
    page = dashboard.page
    page.evaluate("""() => {
        window.began = window.last = null;
        for (const type of ['click', 'change'])
            addEventListener(type, () => (window.began ??= performance.now()), true);
        window.watcher ??= new MutationObserver(() => (window.last = performance.now()));
        watcher.observe(document.querySelector('[data-testid=stMain]'), {subtree: true, childList: true});
    }""")
    act()
    page.wait_for_function(
        f"() => window.last && performance.now() - last > 450 && ({IDLE})()", timeout=600_000, polling=100
    )
    return page.evaluate("(last - began) / 1000")


def features(browser, url):
    say = Words()
    for name, query in INPUTS.items():
        heading(f"The page on {name}")
        dashboard = Dashboard(browser, url, query)
        page = dashboard.page
        report("Run", painted(page, [press("Run")]))
        start = page.get_by_label("Mean" if "values" in name else "Start p", exact=True).last
        start.fill("0.55")
        report("changing the start", until_idle(dashboard, start.blur))
        for tab, views in TABS.items():
            for view in views if tab != "watch" else ():
                label = say(f"tab.{tab}" if view == views[0] else f"view.{view}")
                choice = page.get_by_role("radio", name=label, exact=True)
                if choice.count():  # not every model has every view
                    report(f"view: {view}", until_idle(dashboard, choice.click))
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
            dashboard.page.locator("input[type=file]").set_input_files(path)
            dashboard.page.wait_for_function(f"document.body.textContent.includes('{rows:,} trials of 10')")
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
        if everything:
            features(browser, ours.url)
            uploads(browser, ours.url)


steps_only = partial(main, everything=False)

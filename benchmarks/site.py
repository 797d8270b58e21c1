"""The static site from a plain file server, beside the plain Streamlit page. First loads are cold."""

import gzip
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.page import DRAGGED, DRAWN, PLAIN
from benchmarks.timing import heading
from tests.browser.dashboard import IDLE, Dashboard
from tests.browser.relay import relayed
from tests.chromium import launch
from tests.server import serve, serve_files
from threecoin.hosts.site.build import build
from threecoin.scenes.sources import EXAMPLES

GOES = 5
# Notes when the first screen is painted, and when Python has answered and the charts are drawn.
WATCH = f"""const look = () => {{
    const now = performance.now() / 1000;
    if (document.querySelector('.tc-step')) setTimeout(() => (window.painted ??= performance.now() / 1000));
    if (window.painted && ({IDLE})()) window.live = now;
    else requestAnimationFrame(look);
}};
requestAnimationFrame(look);"""
FETCHED = """(until) => performance.getEntries()
    .filter((e) => 'transferSize' in e && e.responseEnd < until * 1000)
    .map((e) => [e.name, e.transferSize])"""
FIRST_MAP = """async () => {
    const began = performance.now();
    document.querySelector(`[data-value='"starts"']`).click();
    while (!document.querySelector('.tc-ground [src^="data:image"], .tc-solutions tbody tr'))
        await new Promise(requestAnimationFrame);
    return (performance.now() - began) / 1000;
}"""


def load(page, url):
    page.goto(url, wait_until="commit")
    live = page.wait_for_function("window.live", timeout=120_000, polling=200).json_value()
    return page.evaluate("painted"), live


def loads(browser, url, plain, folder):
    heading("The static site: loading")
    cold, again, theirs = [], [], []
    for _ in range(GOES):
        with browser.new_context() as context:
            context.add_init_script(WATCH)
            page = context.new_page()
            cold.append(load(page, url))
            early = [
                name.removeprefix(url) or "index.html" for name, _ in page.evaluate(FETCHED, cold[-1][0])
            ]
            page.close()
            page = context.new_page()
            again.append(load(page, url)[1])
            second = sum(size for _, size in page.evaluate(FETCHED, again[-1]))
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(plain, wait_until="commit")
            theirs.append(page.wait_for_function(DRAWN).json_value())
    (painted, live), theirs = map(statistics.median, zip(*cold, strict=True)), statistics.median(theirs)
    print(f"first screen {painted:.2f} s, {painted / theirs:.2f} of the plain {theirs:.2f} s (target 0.25)")
    print(f"  in {gzipped(folder / name for name in early) / 1e3:.0f} kB gzipped (target 300)")
    print(f"live in {live:.1f} s (target 5), from {gzipped(folder.glob('files/*')) / 1e6:.1f} MB (target 13)")
    print(f"again: {second / 1e3:.0f} kB (target 100), live in {statistics.median(again):.1f} s (target 3)")


def gzipped(files):
    return sum(len(gzip.compress(file.read_bytes())) for file in files)


def slow_line(browser, server):
    with relayed(server, delay=0.01, bits_a_second=10e6) as relay, browser.new_context() as context:
        context.add_init_script(WATCH)
        painted, live = load(context.new_page(), f"{relay.url}/em/")
    print(f"at 10 Mbit/s: first screen {painted:.2f} s, live in {live:.1f} s (target 15)")


def in_use(browser, url):
    heading("The static site: in use")
    dashboard = Dashboard(browser, url)
    page = dashboard.page
    page.wait_for_timeout(5000)  # for the second worker
    for slowed, target in (1, 30), (4, 15):
        dashboard.slow_down(slowed)
        rate = page.evaluate(DRAGGED, ["Slider for p", ".tc-curve"])
        print(f"dragging, the page slowed {slowed}×: {rate:.0f} updates a second (target {target})")
    dashboard.slow_down(1)
    times = {}
    for model, names in EXAMPLES.items():
        for name in names:
            dashboard.click("Watch EM")
            for label, value in ("Model", model), ("Example", name):
                page.get_by_label(label, exact=True).select_option(f'"{value}"')
                dashboard.settle()
            if page.locator("[data-act=components]").input_value() != "1":
                times[name] = page.evaluate(FIRST_MAP)
    slowest = max(times, key=times.get)
    median = statistics.median(times.values())
    print(f"first map: median {median:.2f} s, slowest {times[slowest]:.2f} s on {slowest} (target 1)")
    page.context.close()


def main():
    with tempfile.TemporaryDirectory() as scratch:
        build(folder := Path(scratch) / "em")
        with serve_files(scratch) as files, serve(PLAIN, scratch) as plain, sync_playwright() as playwright:
            browser = launch(playwright)
            loads(browser, f"{files.url}/em/", plain.url, folder)
            slow_line(browser, files)
            in_use(browser, f"{files.url}/em")

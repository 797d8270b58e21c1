"""The static site: the same page and numbers as under Streamlit, with Python in the browser."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from tests import firefox
from tests.browser.dashboard import IDLE
from tests.browser.test_classroom import scanned, shared_link
from tests.server import ROOT
from threecoin.scenes.lessons import LESSONS
from threecoin.scenes.sources import EXAMPLES
from threecoin.text import Words

PYTHON = re.compile(r"packages-\w+\.pack")
say = Words()


def test_every_example_gives_the_same_page_as_under_streamlit(visit, site):
    pages = [visit("tables=1", url=site), visit("tables=1")]
    for model, names in EXAMPLES.items():
        for name in names:
            for page in pages:
                page.page.get_by_label("Model", exact=True).select_option(json.dumps(model))
                page.page.get_by_label("Example", exact=True).select_option(json.dumps(name))
                page.page.keyboard.press("Escape")
                page.button("Run to the end").click()
            here, there = (shown_at_the_end(page, name) for page in pages)
            assert here == there, name


def shown_at_the_end(page, name):
    """Rounding may move the end of a slow run by an iteration or two."""
    page.has_field("example", name)
    page.page.wait_for_function(IDLE)
    parts = ".tc-verdict strong, .tc-current td, .tc-responsibilities tbody tr, [data-past='1']"
    return page.page.locator(parts).all_text_contents()


@pytest.fixture
def held_back(browser, site):
    """A tab whose Python does not come until the test answers the request for it."""
    with browser.new_context() as context:
        page, requests = context.new_page(), []
        page.route(PYTHON, lambda route: requests.append(route))

        def open_at(query=""):
            page.goto(f"{site}/?{query}")
            while not requests:
                page.wait_for_timeout(50)
            return page, requests[0]

        yield open_at


def test_step_works_before_python_has_loaded_and_all_else_follows(held_back):
    page, python = held_back()
    page.get_by_role("button", name="Step", exact=True).click()
    expect(page.locator(".tc-cast")).to_contain_text("p = 0.4294")
    expect(page.locator(".tc-status")).to_contain_text(re.compile(r"Python is loading.*\d+%"))
    page.get_by_label("Initial q", exact=True).fill("0,9")
    page.get_by_role("button", name="Step", exact=True).click()
    python.continue_()
    expect(page).to_have_url(re.compile(r"start=0\.5,0\.48,0\.9&i=1&"), timeout=60_000)
    expect(page.locator(".tc-status")).to_be_empty()


def test_another_link_never_shows_the_puzzle_and_a_failure_says_why(held_back):
    page, python = held_back("example=book&lang=zh")
    expect(page.locator(".tc-status")).to_contain_text("正在加载")
    expect(page.locator(".tc-stage")).to_have_count(0)
    python.abort()
    expect(page.locator(".tc-status")).to_contain_text("请检查网络")


def test_a_student_takes_a_lesson_types_tosses_and_sends_the_link_on(visit, site):
    page = visit("lesson=counting:1", url=site, width=390, height=740, has_touch=True, is_mobile=True)
    page.click("6/10", "Next")
    page.shows("You predicted correctly", "p = 0.6000")
    page.click("Leave", say("sidebar.open"), "Type")
    page.type_data("HHH TTT HHH TTT")
    expect(page.page.locator("#tc-sidebar")).to_be_hidden()
    page.click("Run to the end")
    page.shows("p = 0.0000", "q = 1.0000", within=".tc-cast")
    page.page.reload()
    page.settle()
    page.page.get_by_label("More", exact=True).click()
    page.click("Share")
    assert re.match(rf"{site}/\?.*text=HHH%20TTT", shared_link(page.page))
    page.page.keyboard.press("Control+z")
    page.has_field("example", "puzzle")


def test_dragging_the_plane_the_working_and_the_files(visit, site, tmp_path):
    page = visit("example=two-maxima&view=map", url=site)
    page.shows("−41.0185", "−43.2626")
    page.hold_and_move(page.slider("Slider for p"), page.point("[aria-label='Slider for p']", 0.9))
    expect(page.box("Initial p")).to_have_value(re.compile(r"0\.9\d?"))
    page.page.mouse.up()
    page.click("The working", "M-step")
    expect(page.page.locator(".tc-formula math").first).to_be_visible()
    page.click("Share")
    rows = list(
        csv.reader(page.download("Responsibilities (CSV)").path().read_text("utf-8-sig").splitlines())
    )
    assert [row[1] for row in rows[1:]] == ["0", "1", "5", "5", "5", "9", "10", "10"]
    assert b"plotly.js v" in page.download("Offline report (HTML)").path().read_bytes()
    page.download("Save a scene file").save_as(tmp_path / "scene.json")
    start = page.fields["start"]
    page.choose("Model", say("model.gaussians"))
    page.upload(tmp_path / "scene.json", within="#tc-main")
    page.has_field("start", start)
    page.click("Share")
    page.upload(ROOT / "tests" / "data" / "scenes" / "version-2.json", within="#tc-main")
    page.shows("only the full dashboard can open")
    page.click("File")
    wheel = re.search(r"pip install (\S+\.whl)", page.page.locator("#tc-sidebar").inner_text())[1]
    assert page.page.request.get(wheel).ok


def test_every_lesson_opens_and_the_last_has_its_findings(visit, site):
    page, chinese = visit("view=lessons&lang=zh", url=site), Words("zh")
    for name, steps in LESSONS.items():
        page.page.locator(f"[aria-describedby=tc-about-{name}]").click()
        for place, step in enumerate(steps, 1):
            page.has_field("lesson", f"{name}:{place}")
            page.page.wait_for_function(IDLE, timeout=60_000)
            expect(page.page.locator(".tc-error")).to_have_count(0)
            expect(page.page.locator(".tc-finding")).to_have_count(int(step.fields.get("view") == "fit"))
            page.page.locator("[data-act=lesson-turn]").last.click()
    page.click(chinese("data.type"))
    page.page.locator("#tc-typed").fill("1 0 1")
    page.click(chinese("tab.answer"))
    page.shows("需要完整版")


def test_slow_work_shows_progress_lets_clicks_pass_and_can_be_cancelled(visit, site):
    page = visit("model=gaussians&truth=0.5,0.5,0,0.3,1,1&size=1000001", url=site)
    page.shows("too large to work on inside a browser")
    page.page.goto(f"{site}/?model=gaussians&truth=0.5,0.5,0,0.3,1,1&size=500000")
    page.page.wait_for_function("document.querySelector('progress')?.value > 0", timeout=60_000)
    page.button("Type").click()
    expect(page.page.locator("#tc-typed")).to_be_visible(timeout=5_000)
    page.click("Cancel")
    page.shows("Cancelled")
    page.click("Example")
    page.choose("Example", say("example.lesser-maximum.title"))
    page.click("Starting points")  # which the second worker is free for
    page.shows("local maximum")


def test_share_gives_the_link_its_code_and_a_frame_for_a_course_page(browser, site):
    with browser.new_context() as context:  # the file server, under a name that students could reach
        context.route("https://em.example.edu/**", lambda route: relay(route, site))
        page = context.new_page()
        page.goto("https://em.example.edu/?example=book&view=share")
        expect(page.locator(".tc-qr")).to_be_visible(timeout=60_000)
        link = shared_link(page)
        assert link.startswith("https://em.example.edu/?v=")
        assert scanned(page.locator(".tc-qr")) == link
        frame = page.locator("#tc-frame code").text_content()
        assert f'<iframe src="{link.replace("&", "&amp;")}&amp;embed=true"' in frame


def relay(route, site):
    route.fulfill(response=route.fetch(url=route.request.url.replace("https://em.example.edu", site)))


def test_the_folder_is_small_names_its_files_by_content_and_holds_the_licences(site):
    files = list((ROOT / "site" / "files").iterdir())
    assert sum(file.stat().st_size for file in files) < 13_000_000
    assert [file.name for file in files if not re.search(r"-[0-9a-f]{12}\.", file.name)] == []
    licences = (ROOT / "site" / "licences.txt").read_text("utf-8")
    works = (
        "Mozilla Public License",
        "PYTHON SOFTWARE FOUNDATION",
        "NumPy Developers",
        "Pallets",
        "Plotly",
        "SIL",
    )
    assert [work for work in works if work not in licences] == []


@pytest.mark.skipif(
    not firefox.on_path(), reason="Firefox is not installed; `make test` installs it on Debian"
)
def test_the_main_paths_in_firefox(site, tmp_path):
    with firefox.firefox(tmp_path) as browser:
        browser.open(f"{site}/?example=lesser-maximum&lang=en")
        browser.shows("Iteration 0 of")
        browser.drag(browser.point(".tc-run"))
        browser.shows("local maximum")
        for tab, text in ("starts", "Best fit"), ("working", "E-step"), ("answer", "3 groups"):
            browser.drag(browser.point(f"[data-value='\"{tab}\"']"))
            browser.shows(text)
        assert browser.errors == []

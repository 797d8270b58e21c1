import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.server import DASHBOARD, serve

INPUTS = Path(__file__).parent.parent / "data" / "inputs"
LOTS = "lot,bad,seen,oven\np,3,70,2\nq,9,120,1\nr,4,80,2\ns,1,50,1"


def upload(visit, name, query="example=book"):
    page = visit(query)
    page.click("File")
    page.upload(INPUTS / name)
    return page


def roles(page):
    """What the preview says that each column is."""
    return page.page.locator(".tc-sheet select").evaluate_all(
        "menus => menus.map((menu) => menu.selectedOptions[0].text)"
    )


def struck(page):
    return page.page.locator(".tc-struck td:first-of-type s").all_inner_texts()


def select(page, label, option):
    page.page.get_by_label(label, exact=True).select_option(label=option)
    page.settle()


def written(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def test_a_clear_file_is_read_and_stays_out_of_the_address(visit):
    page = upload(visit, "totals-row.csv")
    page.shows("Read as 5 observations of 10 tosses, 33 heads")
    assert (roles(page), struck(page)) == (["Label", "Heads", "Tosses"], ["Total"])
    assert page.fields.keys() == {"v", "model", "view", "lang", "own"}
    page.click("Find groups")
    page.shows("too few rows to tell", "66.0%", "only 5 observations", "row 7 (“Total”)")


def test_an_unclear_file_is_asked_about_one_thing_at_a_time(visit, tmp_path):
    page = upload(visit, written(tmp_path, "lots.csv", LOTS))
    page.shows("What is one row?")
    page.button("“bad” out of “seen”").dblclick()
    page.shows("Does a column say how often each row occurred?")
    page.click("No, each row counts once")
    page.shows("4 observations of 50 to 120 tosses, 17 heads", "Heads stand for “bad”.")
    assert roles(page) == ["Label", "Heads", "Tosses", "Ignored"]
    select(page, "Use of “oven”", "Ignored")
    select(page, "Use of “seen”", "Ignored")
    page.page.get_by_label("The same in every row:").fill("20")
    page.click("Use this number")
    page.shows("4 observations of 20 tosses, 17 heads")


def test_a_row_of_a_long_file_is_found_and_left_out(visit, tmp_path):
    rows = "name,x" + "".join(f"\np{i},{i / 8}" for i in range(400))
    page = upload(visit, written(tmp_path, "long.csv", rows), "model=gaussians")
    page.fill("Find a row by number or text", "p350")
    page.click("Leave out row 352")
    page.shows("Read as 399 observations")
    assert struck(page) == ["p350"]


def test_a_question_outlasts_a_tab_a_reload_and_its_server(visit, other_server, tmp_path):
    page = upload(visit, written(tmp_path, "lots.csv", LOTS), "example=book&i=1")
    page.click("“bad” out of “seen”", "Watch EM")
    page.has_values("0.4064")
    page.shows("“lots.csv” has not been loaded yet", "still shows the example")
    page.page.reload()
    page.click("Go back to the file")
    page.shows("Does a column say how often each row occurred?")
    kept = page.page.evaluate("() => { dispatchEvent(new Event('pagehide')); return { ...sessionStorage }; }")
    other = visit(url=other_server.url)
    other.page.add_init_script(f"Object.assign(sessionStorage, {json.dumps(kept)})")
    other.open(urlsplit(page.page.url).query)
    other.click("No, each row counts once")
    other.shows("Read as 4 observations")


def test_on_a_phone_a_refusal_and_a_question_come_into_sight(visit, tmp_path):
    page = visit("example=book&i=1", width=390, height=640)
    for file, part in (
        (INPUTS / "bad-cell.csv", "[role=alert]"),
        (written(tmp_path, "lots.csv", LOTS), "#tc-question"),
    ):
        page.page.locator("#tc-main").evaluate("main => main.scrollTo(0, 9999)")
        page.page.locator("#tc-navigation > .tc-icon").dispatch_event("click")
        page.click("File")
        page.upload(file)
        expect(page.page.locator("#tc-sidebar")).to_be_hidden()
        expect(page.page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.click("Cancel")
    page.has_values("0.4064")


def test_a_dropped_picture_is_refused_in_the_pages_words(visit):
    page = visit("lang=zh")
    page.click("文件")
    picture = "() => { const d = new DataTransfer(); d.items.add(new File(['x'], '图.png')); return d; }"
    zone = page.page.locator("#tc-sidebar .tc-drop")
    zone.dispatch_event("drop", {"dataTransfer": page.page.evaluate_handle(picture)})
    page.shows("“图.png”没有载入", ".xlsx")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_preview(visit, scheme):
    page = visit(color_scheme=scheme)
    page.click("File")
    for name in "lab-sheet.csv", "unknown-columns.csv", "bad-cell.csv":
        page.upload(INPUTS / name)
        found = Axe().run(page.page, context="#tc-file").response["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []


def test_a_second_paste_is_read(visit):
    page = visit()
    page.click("File")
    for heads in 3, 4:
        page.page.locator("textarea").fill(f"heads\ttosses\n{heads}\t9")
        page.click("Read the pasted cells")
        page.shows(f"Read as 1 observation of 9 tosses, {heads} heads")


def test_the_size_limit_is_the_servers_to_the_byte(visit, tmp_path):
    with serve((*DASHBOARD, "--server.maxUploadSize", "1")) as small:
        page = visit(url=small.url)
        page.click("File")
        page.shows("up to 1 MB", within=".tc-drop")
        page.upload(written(tmp_path, "over.csv", "1\n0\n" * 250_000 + "1"))
        page.shows("“over.csv” was not loaded", "larger than 1 MB")
        page.upload(written(tmp_path, "full.csv", "1\n0\n" * 250_000))
        page.shows("Read as 500,000 ")
        page.page.context.close()


def test_labels_stay_text_through_the_page_a_scene_file_and_the_offline_report(visit, browser, tmp_path):
    labels = ["=1+1", "![x](http://127.0.0.1:9/x.png)", "<b>bold</b> $x$"]
    page = upload(visit, "hostile-text.csv")
    page.click("Step")
    page.shows(*labels, within=".tc-rows")
    page.click("Share")
    assert "'=1+1" in page.download("Responsibilities (CSV)").path().read_text("utf-8-sig")
    page.download("Offline report (HTML)").save_as(tmp_path / "report.html")
    page.download("Save a scene file").save_as(tmp_path / "scene.json")

    other = visit("view=share")
    other.upload(tmp_path / "scene.json", within="#tc-main")
    other.shows("Iteration 1 of", *labels)

    with browser.new_context(offline=True) as offline:
        report, fetched = offline.new_page(), []
        report.on("request", lambda request: fetched.append(request.url))
        report.on("pageerror", lambda error: fetched.append(str(error)))
        report.goto((tmp_path / "report.html").as_uri())
        expect(report.locator(".tc-verdict")).to_contain_text(".")
        expect(report.locator(".tc-all-rows").first).to_contain_text(labels[2])
        expect(report.locator(".tc-position")).to_have_text(re.compile(r"Iteration (\d+) of \1$"))
        report.get_by_role("button", name="Reset").click()
        expect(report.locator(".tc-cast")).to_contain_text("0.4000")
        report.get_by_role("button", name="Play", exact=True).click()
        expect(report.locator(".tc-position")).not_to_contain_text(re.compile("Iteration [012] "))
        report.wait_for_function("[...document.querySelectorAll('.tc-chart')].every((c) => c.data[0].x[2])")
        assert fetched == [(tmp_path / "report.html").as_uri()]

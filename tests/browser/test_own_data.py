import re
from pathlib import Path

from playwright.sync_api import expect

INPUTS = Path(__file__).parent.parent / "data" / "inputs"


def upload(visit, name, query=""):
    page = visit(query)
    page.click("File")
    page.upload(INPUTS / name)
    return page


def test_a_clear_file_is_read_and_stays_out_of_the_address(visit):
    page = upload(visit, "totals-row.csv")
    page.shows("5 trials of 10 tosses, 33 heads", "totals", "not in the address")
    assert page.fields.keys() == {"v", "model", "view", "lang", "own"}
    page.click("Find the best fit")
    page.shows("One group explains these data", "66.0%", "same chance")
    page.page.reload()
    page.shows("the address does not hold them")


def test_an_unclear_file_is_asked_about(visit):
    page = upload(visit, "unknown-columns.csv")
    page.shows("The first rows")
    page.choose("Number of heads", "a")
    page.choose("Number of tosses", "c")
    page.click("Read it this way")
    page.shows("2 trials of 12 to 15 tosses, 7 heads", "Heads stand for “a”")


def test_a_question_gives_way_to_any_tab_and_to_other_data(visit):
    page = upload(visit, "unknown-columns.csv", "i=1")
    page.click("Watch EM")
    page.has_values("0.4064")
    page.click("Check how it was read", "Example")
    page.shows("The first rows")
    page.choose("Example", "Two maxima")
    page.shows("8 trials of 10 tosses")


def test_a_failed_upload_leaves_the_scene(visit):
    page = upload(visit, "bad-cell.csv", "i=1")
    page.shows("was not loaded", "about 9")
    page.has_values("0.4064")


def test_one_outcome_each_gets_no_groups(visit):
    page = upload(visit, "id-column-gbk.csv")
    page.click("Find the best fit")
    page.shows("no number of rows", "at least three outcomes", "share of “合格” is 66.7%")
    expect(page.page.get_by_text("95% interval")).to_have_count(0)


def test_pasted_measurements_get_intervals(visit):
    page = visit("model=gaussians")
    page.click("File")
    rows = (f"p{i}\t{160 + 20 * (i % 2) + i * 7 % 11 - 5},5" for i in range(60))
    page.page.locator("textarea").fill("\n".join(["name\theight", *rows]))
    page.click("Read the pasted cells", "Find the best fit")
    page.shows("The data look like 2 groups", "95% interval", "p11")


def test_measurements_given_to_the_coins_find_their_own_number_of_groups(visit):
    page = visit()
    page.click("File")
    page.page.locator("textarea").fill(
        "\n".join(["length", *(f"{10 + 20 * (i % 3) + i * 37 % 41 / 10}" for i in range(45))])
    )
    page.click("Read the pasted cells", "These are measurements, not tosses", "Find the best fit")
    page.shows("The data look like 3 groups")
    page.click("2 groups, as in your start")
    page.shows("2 groups are too few")


def test_labels_stay_text_through_the_page_a_scene_file_and_the_offline_report(visit, browser, tmp_path):
    labels = ["=1+1", "![x](http://127.0.0.1:9/x.png)", "<b>bold</b> $x$"]
    page = upload(visit, "hostile-text.csv")
    page.click("Step")
    page.shows(*labels, within=".tc-table")
    page.click("Share")
    assert "'=1+1" in page.download("Rows with responsibilities (CSV)").path().read_text("utf-8-sig")
    assert page.download("PNG").path().read_bytes().startswith(b"\x89PNG")
    page.download("Offline report (HTML)").save_as(tmp_path / "report.html")
    page.download("Save a scene file").save_as(tmp_path / "scene.json")

    other = visit("view=share")
    other.upload(tmp_path / "scene.json", within='[data-testid="stMain"]')
    other.shows("Iteration 1 of", *labels)

    with browser.new_context(offline=True) as offline:
        report, fetched = offline.new_page(), []
        report.on("request", lambda request: fetched.append(request.url))
        report.on("pageerror", lambda error: fetched.append(str(error)))
        report.goto((tmp_path / "report.html").as_uri())
        expect(report.locator(".tc-verdict")).to_contain_text("EM ")
        expect(report.locator("#table")).to_contain_text(labels[2])
        expect(report.locator("#position")).to_have_text(re.compile(r"Iteration (\d+) of \1$"))
        report.get_by_role("button", name="Reset").click()
        expect(report.locator("#readout")).to_contain_text("0.4000")
        report.get_by_role("button", name="Play").click()
        expect(report.locator("#position")).not_to_contain_text(re.compile("Iteration [012] "))
        assert (
            report.locator(".tc-chart").evaluate_all("charts => charts.map((c) => c.data[0].x.length > 2)")
            == [True] * 2
        )
        assert fetched == [(tmp_path / "report.html").as_uri()]

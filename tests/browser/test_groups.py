"""Find groups, and the same finding in the link, in Share and in each download."""

import csv

import numpy as np
from playwright.sync_api import expect
from scipy.special import ndtri

BELL = ndtri((np.arange(30) + 0.5) / 30)
TWO_AND_A_STRAY = "model=gaussians&view=fit&text=" + ",".join(
    f"{x:.2f}" for x in [*10 + BELL, *20 + BELL, 999]
)
CUT_OFF = "(box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1"


def batches(folder):
    """From three lines, the worst first."""
    random = np.random.default_rng(3)
    lines = [("<b>east</b>", 0.4), ("north", 0.157), ("south", 0.019)] * 15
    rows = (f"B{i},{line},{random.binomial(200, rate)},200\n" for i, (line, rate) in enumerate(lines))
    (folder / "March QC.csv").write_text("batch,line,defective,inspected\n" + "".join(rows))
    return folder / "March QC.csv"


def test_the_page_share_and_the_downloads_agree(visit, browser, tmp_path):
    page = visit("example=book")
    page.click("File")
    page.upload(batches(tmp_path))
    page.click("Find groups")
    page.shows("The data hold 3 groups", "defective of inspected", within=".tc-finding.tc-good")
    page.shows("<b>east</b>0015", within=".tc-cross")
    assert page.charts("chart.data.slice(-3).map((t) => t.name)") == [["Group 1", "Group 2", "Group 3"]]
    expect(page.box("Initial p")).to_have_count(0)
    verdict, estimates = (page.page.locator(part).text_content() for part in (".tc-finding", ".tc-estimates"))
    table = page.download("Your table with groups (CSV)")
    assert table.suggested_filename == "March-QC-groups.csv"
    rows = csv.DictReader(table.path().read_text("utf-8-sig").splitlines())
    assert {(row["line"], row["Group"]) for row in rows} == {
        ("south", "Group 1"),
        ("north", "Group 2"),
        ("<b>east</b>", "Group 3"),
    }

    page.click("Share")
    page.page.reload()
    page.shows(verdict, "pip install", "March QC.csv", "find_groups")
    assert page.download("Your table with groups (CSV)").path().read_bytes() == table.path().read_bytes()
    page.download("Offline report (HTML)").save_as(tmp_path / "report.html")
    with browser.new_context(offline=True) as offline:
        report, problems = offline.new_page(), []
        report.on("pageerror", lambda error: problems.append(str(error)))
        report.goto((tmp_path / "report.html").as_uri())
        expect(report.locator(".tc-finding")).to_have_text(verdict)
        expect(report.locator(".tc-estimates")).to_have_text(estimates)
        expect(report.locator(".legend")).to_contain_text("Group 3")
        report.emulate_media(media="print")
        report.set_viewport_size({"width": 700, "height": 900})
        assert report.locator(".tc-table").evaluate_all(f"tables => tables.filter({CUT_OFF}).length") == 0
        expect(report.locator(".tc-uncertain tbody tr")).to_have_count(45)
        assert problems == []
    page.click("The run from your initial values")
    page.shows("It starts at", "Iterations (CSV)")


def test_a_stray_is_named_and_one_click_puts_it_back(visit):
    page = visit(TWO_AND_A_STRAY)
    page.shows("The data hold 2 groups", "row 61 (999)", within=".tc-good")
    assert page.charts("chart.layout.xaxis.range[1]")[0] < 30
    page.click("Put them back")
    page.shows("Group 3 rests on only about 1 observation. Check row 61", within=".tc-finding.tc-warning")
    page.click("Share")
    other = visit(page.page.locator("code").first.text_content().partition("?")[2])
    other.shows("Group 3 rests on only about 1 observation. Check row 61")
    other.click("Set strays and piles aside")
    other.shows("row 61 (999)")


def test_a_wrong_number_of_groups_still_gets_estimates_and_new_data_start_afresh(visit):
    page = visit(TWO_AND_A_STRAY)
    page.choose("Number of groups", "Exactly 1 group")
    page.shows("The data need more than 1 group", "With 2 groups the fit is clearly better")
    page.has_field("k", "1")
    page.shows("15.0", within=".tc-estimates")
    assert page.download("Your table with groups (CSV)").path().read_text("utf-8-sig").count("Group 1") == 60
    page.type_data("1 2 3 4 5 6 41 42 43 44 45 46")
    page.shows("Group 2 is about 50%")
    assert "k" not in page.fields


def test_an_old_link_to_choosing_k_opens_the_finding_in_chinese(visit):
    page = visit("v=1&example=lesser-maximum&view=k&lang=zh")
    page.shows("第 3 组", within=".tc-finding")
    page.has_field("view", "fit")
    page.tick("方法说明")
    page.shows("BIC 选出 3", "AIC")


def test_long_names_cover_nothing_and_new_rows_are_classified(visit, tmp_path):
    names = [f"{letter} {'measured after fasting ' * 5}"[:110] for letter in "abc"]
    x = np.random.default_rng(0).normal(np.arange(60)[:, None] % 2 * 9, 1, (60, 3)).round(2)
    np.savetxt(tmp_path / "old.csv", x, "%s", ",", header=",".join(names), comments="")
    (tmp_path / "new.csv").write_text(",".join(names) + "\n9.5,9.5,9.5\n0.5,70.5,0.5\n")
    page = visit("model=points&view=fit")
    page.click("File")
    page.upload(tmp_path / "old.csv")
    page.shows("The data hold 2 groups", within=".tc-finding")
    verdict = page.page.locator(".tc-finding").bounding_box()
    menus = [menu.bounding_box() for menu in page.page.locator(".tc-picks select").all()]
    assert [verdict["x"] + verdict["width"] < m["x"] < 1280 - m["width"] for m in menus] == [True, True]
    page.tick("Classify new rows")
    page.upload(tmp_path / "new.csv", "#tc-new-rows")
    told = page.page.locator("#tc-classified .tc-note")
    expect(told).to_be_visible()
    expect(told).to_contain_text("0 in Group 1, 1 in Group 2. No group has anything like row 3.")
    expect(page.page.locator("#tc-classified tbody tr").first).to_contain_text("Unlike every group")
    page.shows("The data hold 2 groups", within=".tc-finding")

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.server import DASHBOARD, serve

INPUTS = Path(__file__).parent.parent / "data" / "inputs"


def upload(visit, name, query="example=book"):
    page = visit(query)
    page.click("File")
    page.upload(INPUTS / name)
    return page


def roles(page):
    """What the preview says that each column is."""
    return page.page.locator(".tc-sheet select").evaluate_all("menus => menus.map((menu) => menu.value)")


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
    page.shows("The data may hold 1 group", "66.0%", "only 5 rows", "row 7 (“Total”)")


def test_an_unclear_file_is_asked_about_one_thing_at_a_time(visit):
    page = upload(visit, "unknown-columns.csv")
    page.shows("What is one row?")
    page.button("Heads out of a total").dblclick()
    page.shows("Which column counts the heads?")
    page.click("a")
    page.shows("“a” out of how many?")
    page.click("c")
    page.shows("Does a column say how often each row occurred?")
    page.click("No, each row counts once")
    page.shows("2 observations of 12 to 15 tosses, 7 heads", "Heads stand for “a”.")
    assert roles(page) == ["Heads", "Ignored", "Tosses"]
    select(page, "Use of “c”", "Ignored")
    select(page, "Use of “b”", "Ignored")
    page.page.get_by_label("The same in every row:").fill("20")
    page.click("Use this number")
    page.shows("2 observations of 20 tosses, 7 heads")


def test_the_reading_is_corrected_on_the_table(visit):
    page = upload(visit, "absent-pupil.csv")
    page.click("The same trial repeated? Add them up")
    assert struck(page) == ["Birch"]
    select(page, "Use of “Q3”", "Ignored")
    page.shows("Read as 2 observations of 2 tosses, 3 heads")
    select(page, "Heads are", "0")
    page.click("Leave out row 4")
    page.shows("Read as 1 observation of 2 tosses, 1 head")
    assert struck(page) == ["Birch", "Cedar"]
    page.click("Put back row 4", "Looks right")
    expect(page.page.locator(".tc-preview")).to_have_count(0)
    page.shows("2 observations of 2 tosses, 1 head", "row 3 (“Birch”)")


def test_corrections_do_not_push_an_earlier_file_out_of_undo(visit):
    page = upload(visit, "wide.csv")
    page.upload(INPUTS / "counts.csv")
    page.click(*(f"Leave out row {row}" for row in (2, 3, 4, 5)))
    page.click("Undo")
    page.shows("2 observations of 10 tosses")
    page.click("Undo")
    page.shows("On show: wide.csv")


def test_the_preview_offers_the_encoding(visit, tmp_path):
    page = visit("model=gaussians")
    page.click("File")
    page.upload(written(tmp_path, "sizes.csv", "Größe\n170,2\n165,1\n181\n".encode("cp1252")))
    select(page, "Encoding", "Western European")
    page.shows("Größe", "Read as 3 values", within=".tc-preview")


def test_a_question_gives_way_to_any_tab_and_to_other_data(visit):
    page = upload(visit, "unknown-columns.csv", "example=book&i=1")
    page.click("Watch EM")
    page.has_values("0.4064")
    page.upload(INPUTS / "unknown-columns.csv")
    page.click("Example")
    page.shows("What is one row?")
    page.choose("Example", "Two maxima")
    page.shows("p = 0.1000")
    expect(page.page.locator(".tc-preview")).to_have_count(0)


def test_a_file_in_question_follows_to_another_model(visit):
    page = upload(visit, "unknown-columns.csv")
    page.shows("What is one row?")
    page.choose("Model", "Measurements (Gaussians)")
    page.has_field("model", "gaussians")
    page.click("One measurement")
    page.shows("Which column holds the values?", "unknown-columns.csv")


def test_the_data_pick_the_model_say_why_and_can_be_overruled(visit, tmp_path):
    page = upload(visit, "wide.csv")
    page.shows("a different question", "rows of 4 questions", within=".tc-preview")
    page.has_field("model", "answers")
    page.click("Undo")
    page.has_field("example", "book")
    page.click("File")
    page.upload(written(tmp_path, "calls.csv", "calls\n0\n3\n1\n9\n2\n12\n0\n8"))
    page.shows("small whole numbers", "Read as 8 counts", within=".tc-preview")
    page.click("Read as one measurement instead", "Leave out row 2")
    page.shows("Read as 7 values", "Try Poisson", within=".tc-preview")
    page.has_field("model", "gaussians")


def test_a_column_that_cannot_be_fitted_is_left_out_on_the_table(visit, tmp_path):
    rows = (
        f"{a + 0.5},{b},{a + 0.5 + b}"
        for a, b in zip(range(20, 0, -2), [3, 9, 4, 8, 1, 7, 2, 6, 5, 0], strict=True)
    )
    page = visit("model=points")
    page.click("File")
    page.upload(written(tmp_path, "sums.csv", "\n".join(["a,b,both", *rows])))
    page.shows("was not loaded", "follows exactly from the other columns", within=".tc-preview")
    select(page, "Use of “both”", "Ignored")
    page.shows("Read as 10 points in 2 columns")


def test_a_failed_upload_leaves_the_scene_and_points_at_the_cell(visit):
    page = upload(visit, "bad-cell.csv", "example=book&i=1")
    page.shows("was not loaded")
    page.shows("about 9", within=".tc-bad")
    page.has_values("0.4064")
    page.click("Leave out row 3")
    page.shows("Read as 1 observation of 10 tosses, 5 heads")


def test_the_check_belongs_to_the_data_on_show(visit, tmp_path):
    page = upload(visit, "absent-pupil.csv")
    page.click("Share")
    page.tick("Include the whole table, with the columns and rows that are not fitted")
    page.download("Save a scene file").save_as(tmp_path / "scene.json")
    page.upload(INPUTS / "counts.csv")
    page.upload(written(tmp_path, "chart.png", b"\x89PNG"))
    page.shows("“chart.png” was not loaded", ".csv, .tsv", ".ods")
    page.click("Check how it was read")
    page.shows("counts.csv", "5 observations", within=".tc-preview")
    page.upload(tmp_path / "scene.json", within="#tc-main")
    page.click("Check how it was read")
    page.shows("absent-pupil.csv", "Correct", within=".tc-preview")
    assert struck(page) == ["Birch"]
    select(page, "One row is", "Heads out of a total")
    page.shows("Left out: absent", "Read as 2 observations of 3 tosses, 5 heads")


def test_a_dropped_picture_is_refused_in_the_pages_words(visit):
    page = visit("lang=zh")
    page.click("文件")
    picture = "() => { const d = new DataTransfer(); d.items.add(new File(['x'], '图.png')); return d; }"
    zone = page.page.get_by_test_id("stFileUploaderDropzone")
    zone.dispatch_event("drop", {"dataTransfer": page.page.evaluate_handle(picture)})
    page.shows("“图.png”没有载入", ".xlsx")
    expect(page.page.get_by_test_id("stFileChip")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_preview(visit, scheme):
    page = visit(color_scheme=scheme)
    page.click("File")
    for name in "summary-block.csv", "absent-pupil.csv", "bad-cell.csv":
        page.upload(INPUTS / name)
        found = Axe().run(page.page, context=".tc-preview").response["violations"]
        assert [(rule["id"], rule["nodes"][0]["html"]) for rule in found] == []


def test_a_link_whose_text_is_now_refused_opens_with_it_in_the_box(visit):
    page = visit("v=1&model=bags&text=R%20Y%20R%20Y%20Y&start=0.3,0.2,0.9")
    expect(page.page.locator("textarea")).to_have_value("R Y R Y Y")
    page.shows("are both words for red balls", within="#tc-sidebar")
    page.shows("so an example is shown")
    page.type_data("R W R W W")
    page.has_field("text", "R%20W%20R%20W%20W")
    page.has_field("start", "0.3,0.2,0.9")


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
        stated = "box => getComputedStyle(box, '::after').content"
        assert "up to 1 MB" in page.page.get_by_test_id("stFileUploaderDropzoneInstructions").evaluate(stated)
        page.upload(written(tmp_path, "over.csv", "1\n0\n" * 250_000 + "1"))
        page.shows("“over.csv” was not loaded", "larger than 1 MB")
        page.upload(written(tmp_path, "full.csv", "1\n0\n" * 250_000))
        page.shows("Read as 500,000 ")
        page.page.context.close()


def test_one_outcome_each_gets_no_groups(visit):
    page = upload(visit, "id-column-gbk.csv")
    page.click("Find groups")
    page.shows("cannot reveal groups", "at least 3 outcomes", "66.7% (合格)")
    expect(page.page.get_by_text("Group 2")).to_have_count(0)


def test_pasted_measurements_get_intervals(visit):
    page = visit("model=gaussians")
    page.click("File")
    rows = (f"p{i}\t{160 + 20 * (i % 2) + i * 7 % 11 - 5},5" for i in range(60))
    page.page.locator("textarea").fill("\n".join(["name\theight", *rows]))
    page.click("Read the pasted cells", "Find groups")
    page.shows("2 groups", "height around", "95% interval", "p11")


def test_measurements_given_to_the_coins_find_their_own_number_of_groups(visit):
    page = visit()
    page.click("File")
    page.page.locator("textarea").fill(
        "\n".join(["length", *(f"{10 + 20 * (i % 3) + i * 37 % 41 / 10}" for i in range(45))])
    )
    page.click("Read the pasted cells", "Find groups")
    page.shows("3 groups", "length around")


def test_labels_stay_text_through_the_page_a_scene_file_and_the_offline_report(visit, browser, tmp_path):
    labels = ["=1+1", "![x](http://127.0.0.1:9/x.png)", "<b>bold</b> $x$"]
    page = upload(visit, "hostile-text.csv")
    page.click("Step")
    page.shows(*labels, within=".tc-rows")
    page.click("Share")
    assert "'=1+1" in page.download("Responsibilities (CSV)").path().read_text("utf-8-sig")
    assert page.download("PNG").path().read_bytes().startswith(b"\x89PNG")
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

"""A file on the page: its questions, its corrections, and what stays as it was meanwhile."""

import gc
import weakref

import pytest

from tests.data.cases import INPUTS
from tests.ui.headless import AtOnce, Page
from threecoin.scenes import dataset_cache
from threecoin.scenes.sources import Uploaded
from threecoin.ui import file_reading
from threecoin.ui.state import tried_file

LOTS = "lot,bad,seen,oven\np,3,70,2\nq,9,120,1\nr,4,80,2\ns,1,50,1"
TWO = "a,b\n3,7\n9,12\n4,8\n1,11"
VALUES = "One measurement: “a” or “b”"


def upload(page, name):
    return page.upload(name, (INPUTS / name).read_bytes())


def opened(name, query="example=book"):
    return upload(Page(query), name)


def roles(page):
    return [option.get_text() for option in page.find(".tc-sheet option[selected]")]


def struck(page):
    return [cell.get_text() for cell in page.find(".tc-struck td:first-of-type s")]


class Later(AtOnce):
    """A file is read only when the test says so."""

    def start(self, task):
        if getattr(task.work, "func", None) is file_reading._work:
            self.task = task
        else:
            super().start(task)

    def finish(self):
        super().start(self.task)


def test_an_unclear_file_is_asked_about_one_thing_at_a_time_and_each_answer_can_be_changed():
    page = Page().upload("lots.csv", LOTS)
    assert (len(page.find(".tc-layouts button")), page.text("#tc-view")) == (3, "")
    page.click("“bad” out of “seen”", "Yes, “oven”")
    assert (roles(page), page.visit.dataset.data.size) == (["Label", "Heads", "Tosses", "Frequency"], 6)
    page.enter("Use of “oven”", "Ignored").enter("Use of “seen”", "Ignored")
    assert "“bad” out of how many?" in page.text(".tc-question")
    page.enter("The same in every row:", "20").enter("Tosses in every row", "30")
    assert page.visit.dataset.data.totals == (17, 120)


def test_lost_zeros_can_be_reconsidered():
    page = Page().upload("runs.csv", "sequence\n0110\n11").click("No, the lengths differ")
    assert page.visit.dataset.data.totals == (4, 6)
    assert page.enter("Tosses in every row", "4").visit.dataset.data.totals == (4, 8)
    assert page.enter("Tosses in every row", "").visit.dataset.data.totals == (4, 6)


def test_nothing_changes_until_a_file_has_been_read():
    page = opened("counts.csv")
    before, history = page.scene, list(page.visit.history.scenes)
    page.upload("two.csv", TWO).click(VALUES)
    assert "Which column holds the values?" in page.text(".tc-question")
    page.click("Cancel")
    assert (page.scene, page.visit.history.scenes) == (before, history)
    page.upload("two.csv", TWO).click(VALUES, "b")
    assert (page.scene.story, page.visit.dataset.data.x.tolist()) == ("gaussians", [7, 12, 8, 11])
    assert not page.find(".tc-picked p")
    assert page.click("Undo").scene == before


def test_a_file_for_another_model_does_not_lose_that_models_own_data():
    page = (
        Page("model=gaussians&text=1.5,2.5,9,10").say("story", "coins").upload("h.csv", "x\n170.5\n165\n181")
    )
    assert page.click("Undo", "Undo").scene.source.text == "1.5,2.5,9,10"


def test_an_open_question_survives_a_change_of_tab():
    page = Page("example=book").upload("two.csv", TWO).click(VALUES).say("tab", "share")
    assert "“two.csv” has not been loaded yet" in page.text("#tc-file")
    assert "still shows the example" in page.text("#tc-file")
    assert page.text("#tc-view")
    assert page.click("Go back to the file", "a").visit.dataset.data.x.tolist() == [3, 9, 4, 1]


@pytest.mark.parametrize("is_restarted", [False, True])
def test_an_open_question_survives_a_reload(is_restarted, monkeypatch):
    page = Page().upload("two.csv", TWO).click(VALUES)
    if is_restarted:
        monkeypatch.setattr(tried_file, "_waiting", weakref.WeakValueDictionary())
    else:
        page.visit.drafts.file.content = None  # as for a file too large for the tab
    assert page.reloaded().click("b").visit.dataset.data.x.tolist() == [7, 12, 8, 11]


def test_a_file_that_neither_side_has_kept_is_asked_for_again(monkeypatch):
    page = Page().upload("two.csv", TWO)
    page.visit.drafts.file.content = None
    monkeypatch.setattr(tried_file, "_waiting", weakref.WeakValueDictionary())
    assert "Choose it again" in page.reloaded().text("[role=alert]")


def test_a_question_follows_to_another_model_and_gives_way_to_other_data():
    page = Page().upload("two.csv", TWO).say("story", "gaussians")
    assert "two.csv" in page.text(".tc-preview")
    assert not page.say("type", ["gaussians", "1.5 2 9 10"]).find(".tc-preview")


def test_any_row_of_a_long_file_can_be_found_and_left_out():
    page = Page("model=gaussians").upload(
        "long.csv", "who,x" + "".join(f"\np{i},{i / 8}" for i in range(4100))
    )
    page.enter("Find a row by number or text", "P3210").click("Leave out row 3212")
    page.enter("Find a row by number or text", "4000").click("Leave out row 4000")
    assert "Found 2 rows" in page.text("#tc-row-search")
    assert "No row matches" in page.enter("Find a row by number or text", "zebra").text("#tc-row-search")
    assert struck(page.enter("Find a row by number or text", "")) == ["p3210", "p3998"]
    page.click("Show more (3,207 rows hidden)", "Leave out row 104", "Put back row 4000")
    assert set(range(2, 4102)) - set(page.visit.dataset.data.rows) == {104, 3212}


def test_the_reading_is_corrected_on_the_table():
    page = opened("absent-pupil.csv").click("The same thing tried several times? Add them up")
    assert struck(page) == ["Birch"]
    page.enter("Use of “Q3”", "Ignored").enter("Heads are", "0").click("Leave out row 4")
    assert (page.visit.dataset.data.totals, struck(page)) == ((1, 2), ["Birch", "Cedar"])
    page.click("Put back row 4", "Looks right")
    assert not page.find(".tc-preview")
    assert "row 3 (“Birch”)" in page.text("#tc-file")


def test_corrections_do_not_push_an_earlier_file_out_of_undo():
    page = upload(opened("wide.csv"), "counts.csv").click(*(f"Leave out row {row}" for row in (2, 3, 4, 5)))
    assert len(page.click("Undo").visit.dataset.data) == 2
    assert page.click("Undo").scene.source.name == "wide.csv"


def test_the_pages_language_picks_the_encoding_and_the_preview_can_change_it():
    raw = "Länge\n170,2\n165,1\n181\n".encode("cp1252")
    assert "Länge" in Page().upload("sizes.csv", raw).text(".tc-sheet")
    page = Page("lang=zh").upload("sizes.csv", raw)
    assert "Länge" not in page.text(".tc-sheet")
    assert "Länge" in page.enter("编码", "西欧文字").text(".tc-sheet")


def test_the_data_pick_the_model_say_why_and_can_be_overruled():
    page = opened("wide.csv")
    assert (page.scene.story, "a different question" in page.text(".tc-picked")) == ("answers", True)
    assert page.click("Undo").scene.source.name == "book"
    page.upload("calls.csv", "calls\n0\n3\n1\n9\n2\n12\n0\n8")
    assert "look like counts of events" in page.text(".tc-picked")
    page.click("Read as one measurement instead", "Leave out row 2")
    assert (page.scene.story, len(page.visit.dataset.data)) == ("gaussians", 7)


def test_a_column_that_cannot_be_fitted_is_left_out_on_the_table():
    pairs = zip(range(20, 0, -2), [3, 9, 4, 8, 1, 7, 2, 6, 5, 0], strict=True)
    page = Page("model=points").upload(
        "sums.csv", "a,b,both" + "".join(f"\n{a}.5,{b},{a + b}.5" for a, b in pairs)
    )
    assert "follows exactly from the other columns" in page.text(".tc-preview [role=alert]")
    assert page.enter("Use of “both”", "Ignored").visit.dataset.data.x.shape == (10, 2)


def test_a_refusal_points_at_the_cell_and_says_whose_result_is_below():
    page = upload(opened("counts.csv"), "bad-cell.csv")
    assert (page.text(".tc-bad"), page.scene.source.name) == ("about 9", "counts.csv")
    assert "still shows the earlier file, “counts.csv”" in page.text("#tc-file")
    assert page.click("Leave out row 3").scene.source.name == "bad-cell.csv"
    assert "still shows" not in page.text("#tc-file")


def test_the_check_belongs_to_the_data_on_show():
    page = opened("absent-pupil.csv").say("tab", "share").say("choose", ["whole_table", True])
    scene = page.download("Save a scene file")
    upload(page, "counts.csv").upload("chart.png", b"\x89PNG")
    assert "“chart.png” was not loaded" in page.text("[role=alert]")
    assert "counts.csv" in page.click("Check how it was read").text(".tc-preview")
    page.upload("scene.json", scene, "scene").click("Check how it was read")
    page.enter("One row is", "“Correct” out of “Total”")
    assert (struck(page), page.visit.dataset.data.totals) == (["Birch"], (5, 6))


def test_progress_stands_in_place_of_the_old_result_and_quick_answers_add_up():
    page = upload(Page(runner=(runner := Later())), "counts.csv")
    assert ("Reading “counts.csv”" in page.text(".tc-progress"), page.text("#tc-view")) == (True, "")
    runner.finish()
    page.say("rest").click("Leave out row 2", "Leave out row 3")
    runner.finish()
    assert page.say("rest").visit.dataset.data.rows.tolist() == [4, 5, 6]


def test_a_cancelled_file_is_let_go_and_never_read():
    page = upload(Page(runner=(runner := Later())), "counts.csv")
    tried = page.visit.drafts.file
    page.click("Cancel")
    runner.finish()
    assert (tried.content, tried.book) == (None, None)
    assert not isinstance(page.say("rest").scene.source, Uploaded)


def test_room_is_checked_before_reading_and_given_back(monkeypatch):
    monkeypatch.setattr(dataset_cache, "_sizes", weakref.WeakKeyDictionary())
    for name in "ROOM", "ROOM_WITH_FILES":
        monkeypatch.setattr(dataset_cache, name, 2 * 2**20)
    text = "a,b" + "\n3,7\n9,12\n4,8" * 8000
    first, second = Page().upload("first.csv", text), Page().upload("second.csv", text)
    assert "no room" in second.text("[role=alert]")
    assert (second.visit.drafts.file.content, second.visit.drafts.file.book) == (None, None)
    gc.disable()
    try:
        first.click("Cancel")
        assert "What is one row?" in second.upload("second.csv", text).text(".tc-question")
    finally:
        gc.enable()


def test_a_link_whose_text_is_now_refused_opens_with_it_in_the_box():
    page = Page("v=1&model=bags&text=R%20Y%20R%20Y%20Y&start=0.3,0.2,0.9")
    assert page.text("#tc-typed") == "R Y R Y Y"
    assert "are both words for red balls" in page.text("#tc-sidebar")
    assert "so an example is shown" in page.text("#tc-notices")
    page.say("type", ["coins", "R W R W W"])
    assert (page.scene.source.text, page.scene.start) == ("R W R W W", (0.3, 0.2, 0.9))


def test_one_outcome_each_gets_no_groups():
    said = opened("id-column-gbk.csv").click("Find groups").text("#tc-view")
    assert all(part in said for part in ("cannot reveal groups", "at least 3 outcomes", "66.7% (合格)"))
    assert "Group 2" not in said


def test_pasted_measurements_get_intervals():
    rows = (f"p{i}\t{160 + 20 * (i % 2) + i * 7 % 11 - 5},5" for i in range(60))
    page = Page("model=gaussians").say("paste", "\n".join(["name\theight", *rows])).click("Find groups")
    assert all(part in page.text("#tc-view") for part in ("2 groups", "height around", "95% interval", "p11"))


def test_measurements_given_to_the_coins_find_their_own_number_of_groups():
    rows = (f"{10 + 20 * (i % 3) + i * 37 % 41 / 10}" for i in range(45))
    said = Page().say("paste", "\n".join(["length", *rows])).click("Find groups").text("#tc-view")
    assert all(part in said for part in ("3 groups", "length around"))

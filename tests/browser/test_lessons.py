import pytest
from playwright.sync_api import expect

from threecoin.scenes.lessons import COURSE
from threecoin.text import Words


def press(page, *keys):
    for key in keys:
        page.page.keyboard.press(key)
    page.settle()


def place(page):
    fields = page.fields
    return fields.get("lesson"), fields["view"], int(fields["i"]), int(fields.get("line", 0))


def chips(page):
    return " ".join(page.page.locator(".tc-chips b").all_inner_texts())


def test_sorting_counting_and_sorting_again_is_em(visit):
    page = visit("lesson=sort")
    # The rows hold 9, 3, 8, 2, 7, 3, 2, 3, 6, 7, 1 and 7 heads.
    page.click("Give observation 1 to Coin C", "Give observation 2 to Coin B")
    press(page, "PageDown", "PageDown")  # the rest by their first three tosses: 3, 5, 6, 10 and 12 go to C
    page.shows("p = 17/60", "q = 41/60", within=".tc-chips")
    page.click("Next")
    expect(page.page.locator(".tc-misplaced .tc-place")).to_have_text(["6", "9"])
    before = chips(page)
    press(page, "PageDown")
    assert chips(page) != before
    press(page, "PageUp")
    assert chips(page) == before
    page.click("Give observation 6 to Coin B", "Give observation 9 to Coin C")
    page.shows("p = 14/60", "q = 44/60", "nothing needs to move")


def test_a_clicker_alone_gives_the_first_chapter_in_chinese(visit):
    page, say = visit("view=lessons&lang=zh&present=1", width=1024, height=768), Words("zh")
    assert page.page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") >= 18
    for name, steps in ((name, own.steps) for name, own in COURSE.items() if own.chapter == "basics"):
        page.shows(say(f"lesson.{name}.title"), within=".tc-lessons [aria-current=true]")
        press(page, "PageDown")
        for number, step in enumerate(steps, 1):
            page.shows(say(f"lesson.{name}.{number}.text", **step.numbers))
            expect(page.page.locator(".tc-error")).to_have_count(0)
            if step.play:
                page.page.keyboard.press("PageDown")
                page.shows(say("player.pause"))
            # The second press during Play goes to its end.
            moves = step.sorting in ("by eye", "again") or any(
                k.goal is not None for k in step.knobs.values()
            )
            press(page, *["PageDown"] * (step.steps + step.play + moves))
            assert place(page)[0] == f"{name}:{number}"
            press(page, "PageDown")
    assert place(page)[:2] == (None, "lessons")


@pytest.mark.parametrize(("start", "presses"), [("counting:4", 8), ("trap:2", 7)])
def test_page_up_takes_back_each_press(visit, start, presses):
    page, way = visit(f"lesson={start}&present=1"), []
    for _ in range(presses):
        way.append(place(page))
        press(page, "PageDown")
    assert len({*way}) == presses
    for earlier in reversed(way):
        press(page, "PageUp")
        assert place(page) == earlier


def test_a_prediction_is_not_given_away_and_is_forgotten_next_time(visit):
    page = visit()
    page.click("Lessons", "Lesson 3")
    assert "0.6000" not in page.page.locator(".tc-page").inner_text()
    page.click("6/10")
    expect(page.page.get_by_text("p = 0.6000")).to_be_visible()
    page.click("Next")
    page.shows("You predicted correctly")
    page.click("Leave", "Lessons", "Lesson 3", "Next")
    page.shows("The answer is “6/10”")


def test_a_prediction_closes_when_the_run_is_stepped_and_reset(visit):
    page = visit("lesson=counting:1")
    page.click("Step", "Reset")
    expect(page.button("6/10")).to_be_disabled()


def test_a_picture_follows_its_slider_while_it_is_held(visit):
    page = visit("lesson=q:4")
    curve, dot = page.page.locator(".tc-graph .tc-thick"), page.page.locator(".tc-spot")
    expect(curve).to_have_count(0)
    page.click("Below 0.6")
    expect(curve).to_be_visible()
    before = dot.bounding_box()
    page.hold_and_move(page.slider("A new value of p to try"), page.point(".tc-knob input", 0.1))
    page.shows("Q is higher to the right", "p = 0.1")
    after = dot.bounding_box()
    assert after["x"] < before["x"]
    assert after["y"] > before["y"]


def test_a_toss_shows_its_pick_and_then_covers_it(visit):
    page = visit()
    page.click("New to EM? Start here")
    page.button("Toss the coins").click()
    cover = page.page.locator(".tc-covering .tc-cover")
    expect(cover).to_have_css("opacity", "0")
    page.shows("Coin A picked B")
    expect(cover).to_have_css("opacity", "1")


def test_ones_own_scene_comes_back_by_every_way_out(visit):
    page = visit("model=bags&text=RRW+WWW&start=0.3,0.2,0.9")
    own = page.fields

    def enter():
        page.click("Lessons", "Lesson 7")
        page.has_field("example", "book")

    enter()
    page.page.reload()
    page.settle()
    page.click("Leave")
    assert page.fields == own
    enter()
    page.choose("Example", "Two maxima")
    page.click("Back to my data")
    assert page.fields == own
    enter()
    page.click("Watch EM", "Run to the end", "Try 10 tosses per observation", "Back to my data")
    assert page.fields == own
    enter()
    page.choose("Model", Words()("model.gaussians"))
    page.choose("Model", Words()("model.bags"))
    assert page.fields | {"view": "watch"} == own
    enter()
    page.click("Next", "Undo")
    assert page.fields == own
    page.open("lesson=counting:1")
    page.click("Leave")
    assert page.fields == own


def test_leaving_a_lesson_that_a_link_opened_leaves_nothing_held(visit):
    page = visit("lesson=counting")
    page.has_field("hold", "pi")
    page.click("Leave")
    assert "hold" not in page.fields

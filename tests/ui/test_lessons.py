import pytest
from bs4 import BeautifulSoup

from tests.ui.headless import Page
from threecoin.report.glossary import WORKED_OUT
from threecoin.scenes.lessons import BEGINNERS_PATH, COURSE, LESSONS
from threecoin.text import Words


def open_choices(page):
    return [button.get_text() for button in page.find("[data-act=guess]:not([disabled])")]


def test_a_newcomer_is_led_along_the_short_path_and_back_to_the_first_screen():
    page, taken = Page().click("New to EM? Start here"), []
    for following in [*BEGINNERS_PATH[1:], None]:
        taken.append(page.scene.lesson[0])
        page.click(*["Next"] * (len(LESSONS[taken[-1]]) - 1))
        page.click("★ Next lesson: " + Words()(f"lesson.{following}.title") if following else "Finish")
    assert taken == ["hidden", "sort", "q", "answers", "hills"]
    assert (page.scene.lesson, page.scene.source.name) == (None, "puzzle")


def test_the_list_is_a_course_with_the_path_marked():
    page = Page("view=lessons")
    assert [int(number.get_text()) for number in page.find(".tc-lessons i")] == [*range(1, len(COURSE) + 1)]
    assert len(page.find(".tc-lessons .tc-beginner")) == len(BEGINNERS_PATH)
    assert len(page.find(".tc-glossary .tc-gloss")) == len(WORKED_OUT)


def test_a_prediction_stands_once_it_is_made():
    page = Page("lesson=counting:1")
    late = page.message("guess", [["counting", 1], 2])
    page.click("It stays at 0.3")
    assert open_choices(page) == []
    page.send(late | {"n": page.count + 1})
    page.count += 1
    assert "You predicted otherwise" in page.click("Next").text()
    assert open_choices(page.click("Previous")) == []
    assert "You predicted otherwise" in page.reloaded().click("Next").text()


@pytest.mark.parametrize(
    ("step", "see_the_answer"),
    [
        ("counting:1", lambda page: page.click("Next", "Previous")),
        ("counting:2", lambda page: page.click("Previous")),
        ("counting:1", lambda page: page.send(page.message("rest") | {"i": 1})),
        ("book:1", lambda page: page.click("Show me")),
        ("q:4", lambda page: page.enter("A new value of p to try", 0.5)),
    ],
)
def test_it_is_too_late_to_predict_once_the_answer_was_shown(step, see_the_answer):
    page = Page(f"lesson={step}")
    assert bool(open_choices(page)) == page.scene.is_predicting
    see_the_answer(page)
    assert open_choices(page) == []
    page.say("guess", [list(page.scene.lesson), 2])
    assert "The answer is" in page.click("Next").text()


def test_a_knob_redraws_its_picture_survives_a_reload_and_is_fresh_on_the_next_step():
    page = Page("lesson=hidden:3").enter("Coin B’s chance of heads", 0.2)
    assert "0.2500" in page.text(".tc-result") == page.reloaded().text(".tc-result")
    assert "p = 0.60" in page.click("Next").text(".tc-knob")
    assert "p = 0.99" in page.say("knob", ["p", 7]).text(".tc-knob")


def test_a_clicker_turns_the_knob_and_then_the_page_and_takes_both_back():
    page, way = Page("lesson=q:4"), []
    for by in (1, 1, -1, -1):
        way.append((page.say("clicker", by).scene.lesson[1], page.text(".tc-knob b")))
    assert way == [(4, "p = 0.537"), (5, "p = 0.537"), (4, "p = 0.537"), (4, "p = 0.600")]


def test_a_picture_is_of_its_own_data_whatever_the_link_says():
    assert "0.3636 × 0.3636" in Page("lesson=q:1&example=faithful&view=lessons").text(".tc-board")


@pytest.mark.parametrize("entry", WORKED_OUT)
def test_a_term_leads_to_where_it_is_worked_out_and_ones_own_data_come_back(entry):
    page = Page("text=HHT TTH")
    own = page.scene
    assert page.say("worked-out", entry).scene.lesson == WORKED_OUT[entry]
    assert page.click("Leave").scene == own


def test_the_first_screen_names_the_model_and_its_terms():
    page = Page()
    assert "three-coin model" in page.text(".tc-headline")
    assert "Coin A picks B or C" in page.text(".tc-headline")
    assert "Initial values" in page.text("#tc-sidebar")
    assert {"hidden", "em", "responsibility", "log-likelihood"} <= {
        t["data-entry"] for t in page.find(".tc-gloss")
    }


def test_the_whole_course_can_be_paged_through_in_chinese():
    page, say = Page("view=lessons&lang=zh"), Words("zh")
    for name, steps in LESSONS.items():
        assert say(f"lesson.{name}.title") in page.text(".tc-lessons [aria-current=true]")
        page.say("clicker", 1)
        for place, step in enumerate(steps, 1):
            shown = BeautifulSoup(page.data["page"], "html.parser")
            assert say(f"lesson.{name}.{place}.text", **step.numbers) in shown.get_text()
            assert len(shown.select("[data-act=guess]:not([disabled])")) == step.choices
            assert not shown.select(".tc-error")
            page.say("lesson-turn", [[name, place], 1])
    assert (page.scene.lesson, page.scene.view) == (None, "lessons")

"""Homework's main paths, and Try it first."""

import re

from playwright.sync_api import expect

from tests.homework.students import CLASS, SEED, table, typed
from threecoin.report.homework import files
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student

ANN, BO = CLASS[:2]


def test_a_lecturer_sets_and_marks_homework(visit):
    page = visit("view=lessons")
    page.click("Homework")
    page.fill("Seed", SEED)
    page.page.get_by_label("Class list").fill("\n".join(CLASS[:120]))
    page.shows("120 students")
    assert page.download("Sheets").path().read_text("utf-8").count("<article") == 120
    page.click("Mark")
    page.page.get_by_label("Collected answers").fill(table([(ANN, typed(ANN)), (BO, typed(BO, "base_10"))]))
    page.shows("mean of 29.0")
    page.settle()
    page.page.reload()
    page.shows("No answers from 118 students", "Logarithms to base 10")
    expect(page.page.locator("td[data-outcome=wrong]")).to_have_count(4)
    assert f"{BO},27,31" in page.download("Marks (CSV)").path().read_text("utf-8")
    assert ANN not in page.page.url


def test_a_student_practises_on_a_phone(visit):
    page, answers = visit(f"view=practice&homework={SEED}", width=390, height=800, has_touch=True), typed(ANN)
    page.box("Your id").fill(ANN)
    page.button("Get my exercises").tap()
    page.box("E1 μ₁").fill(answers["E1"])
    page.box("E2 μ₂").fill(typed(ANN, "no_weight")["E2"])
    page.box("E3 μ₃").fill("0.1")
    page.shows("✓ Right", "E2 Did you leave out the weights?")
    page.page.wait_for_function('sessionStorage.threecoin.includes(\'"E3":"0.1"\')')
    page.page.reload()
    expect(page.box("E3 μ₃")).to_have_value("0.1")
    page.shows("earned 1 of 31")
    assert answers["E2"] not in page.page.content()
    assert page.page.locator("#tc-main").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_step_marks_an_answer_that_was_typed(visit):
    page = visit("example=book&view=e-step&try=1")
    box = page.page.locator(".tc-attempt [name=typed]")
    box.fill("0.24")
    page.click("Step")
    page.shows("too low")
    expect(page.page.locator("#tc-main")).not_to_contain_text("0.3636")
    box.fill("4/11")
    page.click("Step")
    expect(page.page.locator(".tc-attempt .tc-good")).to_be_visible()
    page.shows("0.3636")
    page.click("Step")
    box.fill("0.9")
    page.click("Show me")
    page.shows("too high")


def test_a_sheet_takes_one_page_and_a_key_two(browser):
    students = [Student(ANN, "Ann Lee"), Student(BO, "Bo Wu " * 13)]
    with browser.new_context() as context:
        tab = context.new_page()
        for make, languages, paper, pages in [
            (files.sheets, ("en",), "Letter", 2),
            (files.sheets, ("en", "zh"), "Letter", 2),
            (files.sheets, ("en", "zh"), "A4", 2),
            (files.keys, ("en", "zh"), "Letter", 4),
        ]:
            tab.set_content(make(Assignment(SEED, languages=languages), students).decode())
            assert len(re.findall(rb"/Type /Page\b", tab.pdf(format=paper))) == pages


def test_the_static_site_gives_the_same_numbers(visit, site):
    page = visit(f"view=marking&homework={SEED}", site)
    page.page.get_by_label("Class list").fill(ANN)
    page.page.get_by_label("Collected answers").fill(table([(ANN, typed(ANN))]))
    page.shows("mean of 31.0")
    page.click("Set")
    assert typed(ANN)["G9"] in page.download("Worked keys").path().read_text("utf-8")

"""Setting, practising and marking homework, without a browser."""

import csv
import io
import re
from urllib.parse import urlsplit

import cloudpickle
import pytest
from pytest import approx

from tests.homework.students import CLASS, SEED, table, typed, worked
from tests.ui.headless import Page
from threecoin.scenes.homework.exercises import QUESTIONS
from threecoin.ui import wire
from threecoin.ui.state import results

ANN, BO = CLASS[:2]
LIST = f"{ANN}\tAnn Lee\n{BO}\t<b>Bo</b>"
PRACTICE = f"view=practice&homework={SEED}"


def answer(page, cells):
    for label, text in cells.items():
        page.say("homework-answer", [label, text])
    return page


def student(query=PRACTICE):
    return Page(query).enter("Your id", ANN)


def link(page):
    return urlsplit(page.text(".tc-copyable code")).query


def test_a_teacher_sets_homework_and_a_student_gets_the_same_numbers():
    page = Page("view=lessons").click("Homework").enter("Seed", str(SEED)).enter("Class list", LIST)
    page.enter("Two starts that tie", False).click("In Chinese")
    assert (
        link(page)
        == f"v=3&view=practice&homework={SEED}&exercises=e-step,m-step,likelihood,gaussians&lang=zh"
    )
    sheets = page.download("Sheets").decode()
    assert (sheets.count("<article"), "响应度" in sheets, ">T1<" in sheets) == (2, True, False)
    assert typed(BO)["M2"] in page.download("Worked keys").decode()
    rows = list(csv.DictReader(io.StringIO(page.download("Answers (CSV)").decode("utf-8-sig"))))
    assert float(rows[1]["G9 σ₁²"]) == float(typed(BO)["G9"])
    practice = Page(link(page)).enter("你的学号", ANN)
    assert practice.text(".tc-givens") == page.text(".tc-sample .tc-givens")


def test_names_and_answers_are_in_no_address_and_survive_a_reload():
    page = Page("view=homework").enter("Class list", LIST).click("Practise").enter("Your id", ANN)
    seed, queries = page.visit.homework.own.seed, [page.data["query"]]
    page = page.reloaded().click("Mark").enter("Collected answers", table([(ANN, typed(ANN, seed=seed))]))
    page = page.reloaded()
    assert "mean of 31.0 out of 31" in page.text()
    queries += [page.data["query"], page.click("Set").data["query"], link(page)]
    assert all(f"homework={seed}" in query and not re.search(f"Ann|{ANN}", query) for query in queries)


def test_the_assignment_outlasts_a_lesson_and_leaves_the_users_data_alone():
    page = Page(f"text=HHT,TTH&view=homework&homework={SEED}").enter("Class list", LIST)
    page = page.say("lesson", "book").reloaded().say("tab", "lessons").click("Homework")
    assert f"homework={SEED}" in link(page)
    assert "text" not in link(page)
    assert (page.scene.source.text, page.scene.lesson) == ("HHT,TTH", None)
    assert "2 students" in page.text()


def test_a_practice_link_shows_no_answer():
    page = answer(student(), dict.fromkeys(QUESTIONS, "0.01"))
    sent = str(page.data)
    assert not any(text.lstrip("-") in sent for text in typed(ANN).values())
    assert page.find("#tc-view :is(.tc-stage, [data-figures], [data-download], .tc-switch)") == []
    assert page.say("homework-watch", "coins").scene.view == "practice"
    assert f"homework={SEED}" not in link(page.say("tab", "lessons").click("Homework"))


def test_a_student_is_told_at_once_and_keeps_the_answers():
    cells = typed(ANN, "no_weight")
    page = answer(student(), {label: cells[label] for label in ("E1", "E2", "E3", "E4", "M1", "L1")})
    page = page.enter("G1 γ₁₁", "half").enter("G2 γ₂₁", "2").reloaded()
    for label, verdict in {"E1": "✗", "M1": "Follows", "L1": "Right", "G1": "Not a", "G2": "high"}.items():
        assert verdict in page.text(f"#tc-verdict-{label}")
    assert "E1 E2 E3 E4 Did you leave out the weights?" in page.text()
    assert "earned 2 of 31" in page.text()
    assert "earned 0 of 31" in page.enter("Your id", BO).text()
    assert "earned 2 of 31" in page.enter("Your id", f"0{ANN}").text()
    assert "earned 2 of 31" in page.say("tab", "lessons").reloaded().click("Back to my exercises").text()


def test_half_a_number_is_kept_but_not_marked():
    page = student().say("homework-typing", ["E1", "0."])
    assert page.text("#tc-verdict-E1") == ""
    assert page.reloaded().find("#tc-answer-E1")[0]["value"] == "0."


@pytest.mark.parametrize(
    ("exercises", "labels"),
    [("e-step,m-step", "M1 M2 M3"), ("tie", "T3 T4 T5"), ("gaussians", "G6 G7 G8 G9 G10")],
)
def test_a_solved_problem_can_be_watched(exercises, labels):
    page = answer(student(f"{PRACTICE}&exercises={exercises}"), typed(ANN)).click(
        "Watch EM run on these numbers"
    )
    improved = page.scene.model.numbers(results.current_run(page.visit).theta[..., 1])
    asked = [improved[0], *improved[1 + (exercises == "gaussians") :]]
    assert asked == approx([worked(ANN)[label] for label in labels.split()])


@pytest.mark.parametrize("fields", ["", "&homework=12x", "&homework=1&exercises=e-step,m-st"])
def test_a_damaged_practice_link_gives_no_other_numbers(fields):
    page = Page(f"view=practice{fields}")
    assert page.scene.view == "watch"
    assert page.find("#tc-notices [role=alert]")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_marking_names_what_needs_a_look(language):
    rows = [(ANN, typed(ANN, "base_10") | {"E1": "<i>x"}), ("=cmd", typed(BO))]
    page = Page(f"view=marking&homework={SEED}&lang={language}").say("homework-class", LIST)
    page.say("homework-collected", table(rows))
    assert all(text in page.text("#tc-queries") for text in ("<i>x", "=cmd", "<b>Bo</b>"))
    assert "L1 L2 T6 T12" in page.text("#tc-mistakes")
    assert [cell.text for cell in page.find(".tc-mark-table tbody tr > :nth-child(2)")] == ["", "26", "", ""]
    saved = csv.reader(io.StringIO(page.download(page.text("[data-download]")).decode()))
    assert [(row[0], row[2]) for row in saved][1:] == [(ANN, "26"), (BO, ""), ("'=cmd", "")]


@pytest.mark.parametrize(
    ("box", "text", "message"),
    [
        ("Seed", "-1", "from 0 to"),
        ("Seed", "soon", "soon"),
        ("Class list", "Ann\nann", "Line 2"),
        ("Collected answers", "1,2,3", "No row of headings"),
    ],
)
def test_what_is_refused_stays_in_its_box(box, text, message):
    page = Page("view=marking").enter(box, text)
    assert message in page.text("[role=alert]")
    control = page.control(box)
    assert control.get("value", control.text.strip()) == text


def test_the_last_exercise_stays_ticked():
    page = Page("view=homework&homework=1&exercises=tie").enter("Two starts that tie", False)
    assert "exercises=tie" in link(page)
    assert "at least one" in page.text("[role=alert]")


def test_the_files_and_marks_can_be_made_in_another_worker():
    page = Page(f"view=marking&homework={SEED}").enter("Class list", LIST)
    page.enter("Collected answers", table([(ANN, typed(ANN))]))
    for name, value in ("homework", "keys"), ("homework", "answers"), ("marks", None):
        sent = cloudpickle.dumps(wire.give_file(page.visit, {"name": name, "value": value}))
        assert b"Visit" not in sent
        assert ANN.encode() in cloudpickle.loads(sent)()
    marks = page.visit.jobs.peek("marking").result
    assert cloudpickle.loads(cloudpickle.dumps(marks)) == marks

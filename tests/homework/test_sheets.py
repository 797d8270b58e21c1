"""The pages to print."""

import pytest
from bs4 import BeautifulSoup

from tests.homework.students import CLASS, SEED, typed
from threecoin.report.homework import files
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student
from threecoin.scenes.homework.problems import problems_of

ANN = CLASS[0]


def pages(make, students=(ANN,), **choices):
    file = make(Assignment(SEED, **choices), [Student(each) for each in students])
    return BeautifulSoup(file, "html.parser").select("article")


def test_a_sheet_has_the_students_numbers_and_a_key_the_answers():
    (sheet,), (key,), problems = pages(files.sheets), pages(files.keys), problems_of(SEED, ANN)
    numbers = [*problems.coins.heads, *problems.coins.tosses, *problems.gaussians.values]
    assert [float(cell.text) for cell in sheet.select("td")] == numbers
    starts = [
        *problems.coins.start,
        *problems.tie[0].start,
        *problems.tie[1].start,
        *problems.gaussians.start,
    ]
    assert [float(each.text.split("=")[1]) for each in sheet.select(".tc-equations span")] == starts
    assert "{} are heads and {} are tails".format(*problems.tie[0].frequencies) in sheet.text
    answers = [answer.replace("-", "−") for answer in typed(ANN).values()]
    assert [box.text for box in key.select(".tc-answer-space > b")] == answers
    assert not any(answer in sheet.text for answer in answers)
    assert not set(key.text) & set("\\&{}")


@pytest.mark.parametrize(("name", "given"), [("m-step", "E1 E2 E3 E4"), ("likelihood", "M1 M2 M3")])
def test_an_exercise_on_its_own_gives_what_it_builds_on(name, given):
    (sheet,), answers = pages(files.sheets, names=(name,)), typed(ANN)
    assert [label for label, answer in answers.items() if answer in sheet.text] == given.split()


def test_both_languages_stand_on_one_sheet():
    (sheet,) = pages(files.sheets, languages=("en", "zh"))
    assert "responsibility" in sheet.text
    assert "响应度" in sheet.text


@pytest.mark.parametrize("make", [files.sheets, files.keys])
def test_a_name_stays_text(make):
    names = ["<script>alert(1)</script>", "{seed} $x$ [[a|b]]"]
    assert [page.select_one(".tc-student b").text for page in pages(make, names)] == names

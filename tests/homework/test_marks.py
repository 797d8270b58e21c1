"""Marking one student, and a class."""

import csv
import io
import random

import pytest

from tests.homework.students import CLASS, SEED, table, typed, worked
from threecoin.model.errors import InputError
from threecoin.report.homework import files
from threecoin.report.homework.answers import mark_answers
from threecoin.report.homework.marks import mark_class
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student
from threecoin.scenes.homework.exercises import QUESTIONS
from threecoin.scenes.homework.problems import problems_of
from threecoin.text import Words, catalogue

SET, (ANN, BO, CY, DI) = Assignment(SEED), CLASS[:4]


def marked(student, cells):
    return mark_answers(problems_of(SEED, student), cells)


def remarks(marks):
    return {result.student.id: [remark.kind for remark in result.remarks] for result in marks.results}


def rows(file):
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("slip", "made_in", "carried_into"),
    [
        ("no_weight", "E1 E2 E3 E4 T1 T2", "M1 M2 M3 L2 T3 T4 T5"),
        ("swapped", "E1 E2 E3 E4 T7 T8", "M1 M2 M3 T9 T10 T11"),
        ("mu_for_rest", "M3 T5", "L2"),
        ("by_n", "M2 M3 T4 T5", ""),
        ("rounded", "M1 M2 M3", "L2"),
        ("base_10", "L1 L2 T6", ""),
        ("old_mean", "G9 G10", ""),
    ],
)
def test_a_slip_is_named_where_it_is_made_and_costs_nothing_after(slip, made_in, carried_into):
    for student in CLASS[:60]:
        answers = marked(student, typed(student, slip))
        assert {(answers[label].outcome, answers[label].slip) for label in made_in.split()} == {
            ("wrong", slip)
        }
        assert all(answers[label].earns for label in carried_into.split())


def test_swapping_p_and_q_is_told_from_using_mu_twice():
    cells = typed(ANN)
    answers = marked(ANN, cells | {"M2": cells["M3"], "M3": cells["M2"]})
    assert [answers[label].slip for label in ("M2", "M3")] == ["swapped", "swapped"]


def test_a_slip_is_named_even_if_its_own_step_was_not_handed_in():
    cells = typed(ANN, "no_weight")
    assert {a.slip for a in marked(ANN, {label: cells[label] for label in ("M1", "M2", "M3")}).values()} == {
        "no_weight"
    }


def test_a_step_follows_from_a_number_that_no_slip_explains():
    cells = typed(ANN) | {"E1": "0.1", "E2": "0.2", "E3": "0.3", "E4": "0.35", "M1": "0.2375"}
    answers = marked(ANN, cells)
    assert [answers[label].outcome for label in ("E1", "M1", "M2")] == ["wrong", "follows", "right"]


def test_any_cells_are_marked_without_a_fault():
    draw, odd = random.Random(0), ["", "0", "1", "-1", "1e300", "-1e300", "1e-320", "0.5", "x", "999999"]
    for _ in range(200):
        few = draw.sample(odd, 2)
        cells = {label: draw.choice(few) for label in QUESTIONS}
        for label, answer in marked(ANN, cells).items():
            assert (answer.outcome == "blank", answer.outcome == "unreadable") == (
                cells[label] == "",
                cells[label] == "x",
            )


def test_every_slip_has_its_sentences():
    slips = {slip for step in problems_of(SEED, ANN).steps().values() for slip in step.slips}
    assert {f"slip.{slip}.{part}" for slip in slips for part in ("name", "hint")} == {
        key for key in catalogue("en") if key.startswith("slip.")
    }


def test_what_cannot_be_marked_is_named_and_is_no_zero():
    collected = table(
        [
            (ANN, typed(ANN, "base_10")),
            (BO, typed(BO) | {"E1": "3-Jan", "E2": ""}),
            ("2027030", typed(CY)),
            (ANN, typed(ANN)),
            ("", {"E1": "0.5"}),
            (DI, {}),
            ("late", typed("late")),
        ]
    )
    marks = mark_class(SET, list(map(Student, CLASS[:4])), collected)
    assert remarks(marks) == {
        ANN: ["repeated"],
        BO: ["unreadable"],
        CY: ["missing"],
        DI: ["missing"],
        "2027030": ["unknown", "fits"],
        "": ["no_id"],
        "late": ["unknown", "fits_own"],
    }
    saved = rows(files.marks(Words(), marks))
    assert [row["Mark"] for row in saved] == ["31", "29", "", "", "", "", ""]
    assert [saved[1][heading] for heading in ("E1 μ₁", "E2 μ₂", "E3 μ₃")] == ["", "0", "1"]
    assert "rows 2, 5" in saved[0]["Remarks"]
    assert "row 3, E1 is “3-Jan”" in saved[1]["Remarks"]
    assert CY in saved[4]["Remarks"]


def test_the_commonest_mistakes_count_students():
    slips = ["old_mean", "base_10", "base_10", None]
    marks = mark_class(
        SET, [], table((who, typed(who, slip)) for who, slip in zip(CLASS, slips, strict=False))
    )
    assert marks.commonest_mistakes() == [
        ("base_10", 2, ["L1", "L2", "T6", "T12"]),
        ("old_mean", 1, ["G9", "G10"]),
    ]
    assert (marks.totals, marks.share_earning("L1")) == ([29, 27, 27, 31], 0.5)
    assert [remark.kind for remark in marks.remarks] == ["no_list"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_answers_file_earns_full_marks_and_the_empty_one_none(language):
    students = [Student("202701010001", "张三"), Student("=1+1"), Student("007"), Student('A "B", C;-D')]
    say = Words(language)
    answers = files.answers(say, SET, students).decode()
    assert mark_class(SET, students, answers).totals == [31] * 4
    assert "'=1+1" in answers
    assert "'202701010001" in answers
    assert f",{round(worked('007')['L1'], 4)}," in answers
    empty = mark_class(SET, students, files.empty_table(say, SET, students).decode())
    assert list(remarks(empty).values()) == [["missing"]] * 4


def test_another_seed_is_noticed():
    with pytest.raises(InputError, match="made for the seed 4821"):
        mark_class(Assignment(7), [], files.answers(Words(), SET, [Student(ANN)]).decode())
    marks = mark_class(Assignment(7), [Student(ANN)], table([(ANN, typed(ANN))]))
    assert [remark.kind for remark in marks.remarks] == ["hardly_right"]
    assert remarks(marks) == {ANN: ["other_numbers"]}


def test_only_questions_that_were_set_and_collected_count():
    cells = typed(ANN)
    collected = f"id,E1,M1\n{ANN},{cells['E1']},{cells['M1']}"
    marks = mark_class(Assignment(SEED, ("m-step",)), [Student(ANN)], collected)
    assert (marks.totals, len(marks.questions)) == ([1], 1)
    assert marks.remarks == [("no_column", {"labels": ["M2", "M3"]}), ("not_set", {"labels": ["E1"]})]
    with pytest.raises(InputError, match="not ticked"):
        mark_class(Assignment(SEED, ("tie",)), [], collected)


def test_decimal_commas_are_read_unless_they_split_the_cells():
    cells = {label: text.replace(".", ",") for label, text in typed(ANN).items()}
    assert mark_class(SET, [], table([(ANN, cells)], ";")).totals == [31]
    assert remarks(mark_class(SET, [], table([(ANN, {"E1": "0,5"})], ","))) == {ANN: ["overflows"]}

"""What the teacher takes away: pages to print, and spreadsheets."""

import re
from collections.abc import Sequence

from threecoin.report.export.csv_file import csv_file
from threecoin.report.homework.answers import Outcome
from threecoin.report.homework.key import worked
from threecoin.report.homework.marks import Marks, Result
from threecoin.report.homework.paper import Paper
from threecoin.report.markup import asset, formula, joined, render
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student
from threecoin.scenes.homework.exercises import Question
from threecoin.text import Words

_LONG_NUMBER = re.compile("[0-9]{12,}")  # which a spreadsheet would show, and save, as 2.02301E+11


def sheets(assignment: Assignment, students: Sequence[Student]) -> bytes:
    """One HTML file, with a page for each student."""
    return _printed("sheet", assignment, students)


def keys(assignment: Assignment, students: Sequence[Student]) -> bytes:
    return _printed("key", assignment, students)


def _printed(kind: str, assignment: Assignment, students: Sequence[Student]) -> bytes:
    papers = (Paper(assignment, student, assignment.languages) for student in students)
    pages = (render(f"homework/{kind}", paper=paper, worked=worked, formula=formula) for paper in papers)
    return render(
        "homework/printed",
        say=Words(assignment.languages[0]),
        kind=kind,
        assignment=assignment,
        students=len(students),
        pages=joined(pages),
        style=asset("formula.css") + asset("exercise.css") + asset("print/homework.css"),
    ).encode("utf-8", "replace")


def _table(
    say: Words, students: Sequence[Student], headings: list[str], rows: Sequence[Sequence[str | float]]
) -> bytes:
    """A row for each student, led by the id and by the name if any has one."""
    named = any(student.name for student in students)
    return csv_file(
        [
            [say("homework.column.id"), *[say("homework.column.name")] * named, *headings],
            *(
                ["'" * bool(_LONG_NUMBER.fullmatch(student.id)) + student.id, *[student.name] * named, *row]
                for student, row in zip(students, rows, strict=True)
            ),
        ]
    )


def _headings(questions: Sequence[Question]) -> list[str]:
    return [f"{question.label} {question.symbol}" for question in questions]


def answers(say: Words, assignment: Assignment, students: Sequence[Student]) -> bytes:
    papers = (Paper(assignment, student, ()) for student in students)
    rows = [
        [assignment.seed, *(round(paper.answers[q.label], 4) for q in assignment.questions)]
        for paper in papers
    ]
    return _table(say, students, [say("homework.column.seed"), *_headings(assignment.questions)], rows)


def empty_table(say: Words, assignment: Assignment, students: Sequence[Student]) -> bytes:
    """For collecting the answers. It carries the seed, so that it cannot be marked against another."""
    row: list[str | float] = [assignment.seed, *[""] * len(assignment.questions)]
    headings = [say("homework.column.seed"), *_headings(assignment.questions)]
    return _table(say, students, headings, [row] * len(students))


def marks(say: Words, marked: Marks) -> bytes:
    """1 or 0 for each question. A cell that was not marked is empty, and the remarks say why."""
    own = [say(f"homework.column.{name}") for name in ("total", "out_of", "remarks", "follows", "slips")]
    students = [result.student for result in marked.results]
    rows = [_marks_row(say, marked.questions, result) for result in marked.results]
    return _table(say, students, [*own[:2], *_headings(marked.questions), *own[2:]], rows)


def _marks_row(say: Words, questions: Sequence[Question], result: Result) -> list[str | float]:
    answers, gap = result.answers, say("sentence_separator")
    marked = {label: int(a.earns) for label, a in answers.items() if a.outcome != Outcome.UNREADABLE}
    return [
        "" if result.total is None else result.total,
        len(questions),
        *("" if result.total is None else marked.get(question.label, "") for question in questions),
        gap.join(remark.sentence(say) for remark in result.remarks),
        " ".join(label for label, answer in answers.items() if answer.outcome == Outcome.FOLLOWS),
        say("list_separator").join(
            f"{label} {say(f'slip.{answer.slip}.name')}" for label, answer in answers.items() if answer.slip
        ),
    ]

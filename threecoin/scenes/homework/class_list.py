"""The list of students that a teacher pastes: names, numbers, or both."""

import csv
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from threecoin.data.symbols import INVISIBLE, PLAIN, shortened
from threecoin.model.errors import InputError
from threecoin.scenes.homework.problems import id_key

MAX_STUDENTS = 1_000
MAX_ID = 80
MAX_TEXT = 300_000
_TITLE_LINES = 5
# Headings of a column of ids, the surest last. A form's own "ID" column only numbers its responses.
_ID_HEADINGS = [
    re.compile(r"\b(names?|surname|students?)\b|姓名|名字|名单|学生"),
    re.compile(r"\b(ids?|numbers?|no|username)\b|编号|账号"),
    re.compile(r"\b(student|matric\w*|candidate|roll|your)[ _-]?(id|number|no)s?\b|\bsid\b|学号|學號|考号"),
]
_DIGIT = re.compile(r"\d")
_SCIENTIFIC = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_SPLITTERS: list[Callable[[str], list[str]]] = [
    lambda line: line.split("\t"),
    lambda line: next(csv.reader([re.sub("[;，；]", ",", line)], skipinitialspace=True)),
    lambda line: re.sub(r"^\s*(\d+)[.)、]", r"\1 ", line).split(),
]


class Student(NamedTuple):
    id: str  # from which the numbers follow
    name: str = ""  # where the list gives one beside the id

    def __str__(self) -> str:
        return f"{self.id} {self.name}".strip()


def id_heading_rank(heading: str) -> int:
    """How surely it heads the students' ids, or 0."""
    plain = heading.translate(PLAIN).lower()
    return max((rank for rank, words in enumerate(_ID_HEADINGS, 1) if words.search(plain)), default=0)


def tidy(text: str) -> str:
    """On one line, and without the apostrophe by which a spreadsheet keeps it as text."""
    return " ".join(text.translate(INVISIBLE).split()).strip('"').removeprefix("'")


def read_class_list(text: str) -> list[Student]:
    """One student to a line. Where lines hold a number and a name, the number is the id."""
    if len(text) > MAX_TEXT:
        raise InputError("class_too_large", limit=MAX_STUDENTS)
    lines = {n: line for n, line in enumerate(text.splitlines(), 1) if re.search(r"\w", line)}
    if wordy := next((n for n, line in lines.items() if len(line) > 1_000 and len(lines) > 1), 0):
        raise InputError("class_long_id", line=wordy, value=shortened(lines[wordy]), limit=MAX_ID)
    last_heading = max((n for n in list(lines)[:_TITLE_LINES] if _is_heading(lines[n])), default=0)
    heading, places = lines.get(last_heading, ""), [n for n in lines if n > last_heading]
    if len(places) == 1 and (listed := _in_one_line(lines[places[0]])):
        students, places = listed, places * len(listed)
    else:
        students = _students([lines[n] for n in places], heading)
    _check(students, places)
    return students


def _is_heading(line: str) -> bool:
    cells = re.split("[\t,;，；]", line)
    return not _DIGIT.search(line) and any(map(_is_only_a_heading, cells))


def _is_only_a_heading(cell: str) -> bool:
    """So that Kim No and Student A stay students."""
    rest = cell.translate(PLAIN | INVISIBLE).lower()
    for words in reversed(_ID_HEADINGS):
        rest = words.sub("", rest)
    return id_heading_rank(cell) > 0 and not re.sub(r"full|first|last|family|given|or|或|\W", "", rest)


def _in_one_line(line: str) -> list[Student]:
    """Several names, or several numbers. A number and a name are one student."""
    parts = re.split("[,;，；、\t]", line)
    if len(parts) == 1 and not re.search(r"(^|\s)[A-Za-z.'-]+(\s|$)", line):
        parts = line.split()
    ids = [tidy(part) for part in parts if id_key(part)]
    return list(map(Student, ids)) if len({bool(_DIGIT.search(each)) for each in ids}) == 1 else []


def _students(lines: list[str], heading: str) -> list[Student]:
    for split in _SPLITTERS:
        rows = [[tidy(cell) for cell in split(line)] for line in lines]
        if (column := _id_column(rows, split(heading) if heading else [])) is not None:
            students = [_student(row, column) for row in rows]
            if len({student.name for student in students}) > 1 or len(students) == 1:  # not "Student 7"
                return students
    return [Student(tidy(line.strip(" \t,;"))) for line in lines]


def _id_column(rows: list[list[str]], headings: Sequence[str]) -> int | None:
    """Of the columns with digits: the one headed as ids, or the first that is no line number."""

    def preference(column: int) -> tuple[int, bool, bool]:
        cells = [row[column] for row in rows if _has_digit(row, column)]
        rank = id_heading_rank(headings[column]) if 0 <= column < len(headings) else 0
        counts_lines = cells == [str(n) for n in range(1, len(cells) + 1)]
        return rank, 2 * len(set(cells)) > len(cells), not counts_lines

    columns = [*range(min(max(map(len, rows), default=0), 20)), -1]
    numbered = [
        column
        for column in columns
        if 2 * sum(len(row) > 1 and _has_digit(row, column) for row in rows) > len(rows)
    ]
    return max(numbered, key=preference, default=None)


def _has_digit(row: list[str], column: int) -> bool:
    return column < len(row) and bool(_DIGIT.search(row[column]))


def _student(row: list[str], column: int) -> Student:
    name = " ".join(cell for cell in row if cell and not _DIGIT.search(cell))
    if _has_digit(row, column):
        return Student(row[column], shortened(name, MAX_ID))
    return Student(name or " ".join(row).strip())


def _check(students: list[Student], lines: list[int]) -> None:
    if len(students) > MAX_STUDENTS:
        raise InputError("class_too_large", limit=MAX_STUDENTS)
    first_seen: dict[str, int] = {}
    for student, line in zip(students, lines, strict=True):
        value, key = shortened(student.id), id_key(student.id)
        if len(student.id) > MAX_ID:
            raise InputError("class_long_id", line=line, value=value, limit=MAX_ID)
        if _SCIENTIFIC.fullmatch(student.id):
            raise InputError("class_rounded_id", line=line, value=value)
        if key in first_seen:
            raise InputError("class_repeated_id", line=line, value=value, first=first_seen[key])
        first_seen[key] = line

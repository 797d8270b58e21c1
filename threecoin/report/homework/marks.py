"""A class's marks. Whatever could not be marked is named, and has no mark rather than a zero."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from threecoin.data.symbols import shortened
from threecoin.data.typed_number import read_number
from threecoin.model.engine.progress import Progress, unwatched
from threecoin.model.errors import InputError
from threecoin.report.homework.answers import Answer, Outcome, mark_answers
from threecoin.report.working.marking import agrees
from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.class_list import Student
from threecoin.scenes.homework.collected import Row, read_collected
from threecoin.scenes.homework.exercises import Question
from threecoin.scenes.homework.problems import id_key, problems_of
from threecoin.text import Words

_MOST_SEARCHED = 30  # rows with unknown ids, for each of which all missing students' numbers are tried
_HARDLY_ANY = 0.1  # of the numbers given: so few are right that they were probably worked on other data


class Remark(NamedTuple):
    kind: str  # a key under `remark`
    details: dict[str, object]

    def sentence(self, say: Words) -> str:
        return say(f"remark.{self.kind}", **self.details)


_MISSING = Remark("missing", {})


class Result(NamedTuple):
    student: Student
    answers: dict[str, Answer]  # empty where nothing was marked
    remarks: list[Remark]

    @property
    def total(self) -> int | None:
        """None also where no cell could be read."""
        is_read = any(answer.earns or answer.outcome == Outcome.WRONG for answer in self.answers.values())
        return sum(answer.earns for answer in self.answers.values()) if is_read else None


class Mistake(NamedTuple):
    slip: str
    students: int
    labels: list[str]  # of the questions in which it was made


@dataclass(frozen=True)
class Marks:
    questions: list[Question]  # those that were set, and have a column
    results: list[Result]  # the class in its order, and then the rows that are nobody's
    remarks: list[Remark]  # on the table as a whole
    id_heading: str

    @property
    def totals(self) -> list[int]:
        return [total for result in self.results if (total := result.total) is not None]

    @property
    def missing(self) -> list[Student]:
        return [result.student for result in self.results if result.remarks == [_MISSING]]

    @property
    def queried(self) -> list[Result]:
        """The other results that have remarks."""
        return [result for result in self.results if result.remarks not in ([], [_MISSING])]

    def share_earning(self, label: str) -> float:
        return sum(result.answers[label].earns for result in self.results if result.total is not None) / max(
            len(self.totals), 1
        )

    def commonest_mistakes(self) -> list[Mistake]:
        made = [
            {(answer.slip, label) for label, answer in result.answers.items() if answer.slip}
            for result in self.results
        ]
        students = Counter(slip for pairs in made for slip in sorted({slip for slip, _ in pairs}))
        anywhere = set().union(*made)
        return [
            Mistake(slip, n, [q.label for q in self.questions if (slip, q.label) in anywhere])
            for slip, n in students.most_common()
        ]


def mark_class(
    assignment: Assignment, students: Sequence[Student], table: str, progress: Progress = unwatched
) -> Marks:
    """Without a list of students, every id in the table is taken as it stands."""
    known = {id_key(student.id): student for student in students}
    collected = read_collected(table, known)
    if other := next(
        (seed for seed in sorted(collected.seeds) if id_key(seed) != str(assignment.seed)), None
    ):
        raise InputError("answers_other_seed", seed=assignment.seed, other=shortened(other))
    questions = [question for question in assignment.questions if question.label in collected.labels]
    if not questions:
        raise InputError("answers_other_exercises", labels=collected.labels)
    rows = defaultdict[str, list[Row]](list)
    for row in collected.rows:
        rows[id_key(row.id)].append(row)
    known = known or {key: Student(some[0].id) for key, some in rows.items() if key}
    marker = _Marker(assignment.seed, questions)
    results: list[Result] = []
    for key, student in known.items():
        progress(len(results) / len(known))
        results.append(marker.result(student, rows.pop(key, [])))
    missing = [result.student for result in results if not result.answers]
    strangers = sorted(row for some in rows.values() for row in some if marker.is_answered(row))
    results += [
        marker.stranger(row, missing if n < _MOST_SEARCHED else []) for n, row in enumerate(strangers)
    ]
    asked = [question.label for question in assignment.questions]
    remarks = [Remark("no_list", {})] * (not students)
    if absent := [label for label in asked if label not in collected.labels]:
        remarks.append(Remark("no_column", {"labels": absent}))
    if unasked := [label for label in collected.labels if label not in asked]:
        remarks.append(Remark("not_set", {"labels": unasked}))
    if _are_hardly_right([answer for result in results for answer in result.answers.values()]):
        remarks.append(Remark("hardly_right", {"seed": assignment.seed}))
    return Marks(questions, results, remarks, collected.id_heading)


def _are_hardly_right(answers: Sequence[Answer]) -> bool:
    times = Counter(answer.outcome for answer in answers if not answer.slip)
    return times[Outcome.RIGHT] < _HARDLY_ANY * (times[Outcome.RIGHT] + times[Outcome.WRONG] - 3)


@dataclass(frozen=True)
class _Marker:
    seed: int
    questions: list[Question]

    def is_answered(self, row: Row) -> bool:
        return any(row.cells[question.label] for question in self.questions)

    def answers(self, student: str, row: Row) -> dict[str, Answer]:
        typed = {question.label: row.cells[question.label] for question in self.questions}
        return mark_answers(problems_of(self.seed, student), typed)

    def result(self, student: Student, rows: list[Row]) -> Result:
        """Of several rows the last counts, as a form lists a correction after the first try."""
        if not (rows := list(filter(self.is_answered, rows))):
            return Result(student, {}, [_MISSING])
        last, remarks = rows[-1], []
        if len(rows) > 1:
            remarks.append(Remark("repeated", {"rows": [row.number for row in rows], "row": last.number}))
        if last.overflows:
            return Result(student, {}, [*remarks, Remark("overflows", {"row": last.number})])
        answers = self.answers(student.id, last)
        remarks += [
            Remark("unreadable", {"row": last.number, "label": label, "text": shortened(answer.typed)})
            for label, answer in answers.items()
            if answer.outcome == Outcome.UNREADABLE
        ]
        if _are_hardly_right(list(answers.values())):
            remarks.append(Remark("other_numbers", {"row": last.number}))
        return Result(student, answers, remarks)

    def stranger(self, row: Row, missing: Sequence[Student]) -> Result:
        """A row whose id is not in the list. Its numbers may tell whose it is."""
        student = Student(shortened(row.id, 40))
        remarks = [Remark("unknown" if id_key(row.id) else "no_id", {"row": row.number})]
        own = {q: read.value for q in self.questions if (read := read_number(row.cells[q.label], near=1))}

        def right(whose: Student) -> int:
            steps = problems_of(self.seed, whose.id).steps()
            return sum(agrees(value, steps[q.label].value, q.scale) for q, value in own.items())

        best = max([student, *missing], key=right)
        if right(best) >= max(2, len(own) / 4):
            remarks.append(
                Remark("fits_own", {}) if best is student else Remark("fits", {"student": str(best)})
            )
        return Result(student, {}, remarks)

"""Answers from a table with a column per question: yes or no, ratings, or words of the file's own."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from threecoin.data.files.book import File
from threecoin.data.files.column import Column
from threecoin.data.files.grid import Array, as_numpy
from threecoin.data.files.outcomes import each_outcome
from threecoin.data.files.questions import cast_questions
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.results import unknown
from threecoin.data.files.table import Table
from threecoin.data.files.ticks import read_ticks
from threecoin.data.files.vocabulary import MISSING, plain, single_toss
from threecoin.data.scales import Scale, as_written, scales_of, whole
from threecoin.data.symbols import SIDES, shortened
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_ANSWERS, MAX_QUESTIONS, YES_NO, Answers, Responses

_OUTCOMES = np.array([0, 1, np.nan, np.nan], np.float32)
_MOST_SPELLINGS = 1000
_SLIP = -1


class _Question:
    """A column's different cells, each looked at once."""

    def __init__(self, table: Table, column: Column, listed: Answers = ()) -> None:
        encoded = column.texts.dictionary_encode()
        self.column, self._spelling = column, np.minimum(as_numpy(encoded.indices), _MOST_SPELLINGS)
        cells = [" ".join(cell.split()) for cell in encoded.dictionary[:_MOST_SPELLINGS].to_pylist()]
        self._texts = list(map(_key, cells))
        self.spellings = dict(zip(reversed(self._texts), reversed(cells), strict=True))
        self.times = Counter[str]()
        for text, n in zip(self._texts, np.bincount(self._spelling, column.tally(table.used)), strict=False):
            self.times[text] += int(n)
        self.listed = {_key(word): code for code, word in enumerate(listed)}
        self.spellings |= dict(zip(self.listed, listed, strict=False))
        self.missing = _missing_among(+self.times) - self.listed.keys()
        self.times = Counter({text: n for text, n in self.times.items() if n and text not in self.missing})

    def codes(self, table: Table, scale: Scale) -> Array:
        if len(scale.answers) > MAX_ANSWERS:
            name = shortened(self.column.name)
            raise InputError("too_many_answers", column=name, n=len(scale.answers), limit=MAX_ANSWERS)
        known = dict.fromkeys(self.missing, np.nan) | scale.codes
        meaning = np.array([*(known.get(text, _SLIP) for text in self._texts), _SLIP], np.float32)
        codes = self.column.per_row(meaning[self._spelling])
        table.refuse("cell_not_answer", self.column, codes == _SLIP)
        return codes


def _key(cell: str) -> str:
    return whole(single_toss(plain(" ".join(cell.split()))))


def _listed_answers(table: Table) -> dict[str, Answers]:
    """Those that the caller has put in order, for each column that it names."""
    given, names = table.given.get("answers") or {}, [column.name for column in table.given_to("columns")]
    if not isinstance(given, Mapping):
        raise InputError("answers_by_column")
    for name, words in given.items():
        if name not in names:
            raise unknown("answers", name, names, "unknown_column")
        if isinstance(words, str) or not 2 <= len({_key(str(word)) for word in words}) == len(words):
            raise InputError("bad_answers", column=shortened(name), limit=MAX_ANSWERS)
    return {name: tuple(map(str, words)) for name, words in given.items()}


def _missing_among(times: Counter[str]) -> frozenset[str]:
    """Beside "mild" and "severe", "none" is an answer. So is a minus beside a plus."""
    graded = times.keys() & {"mild", "moderate", "severe", "some", "a little", "a lot", "low", "high"}
    return MISSING - ({"none"} if graded else set()) - ({"-"} if "+" in times else set())


def _read(table: Table) -> Numbers:
    listed = _listed_answers(table)
    questions = [
        _Question(table, column, listed.get(column.name, ())) for column in table.given_to("columns")
    ]
    scales = [
        Scale(tuple(question.listed), question.listed, True) if question.listed else scale
        for question, scale in zip(
            questions, scales_of([question.times for question in questions]), strict=True
        )
    ]
    if not listed and _have_two_answers(table, questions, scales):
        return tuple(_OUTCOMES[outcomes] for outcomes in each_outcome(table))
    ticks = read_ticks(table, [q.column for q in questions if q.column.kind == "toss" and not q.listed])
    inverted = SIDES.get(plain(str(table.given.get("heads_value", "")))) == "0"
    numbers, answers, answered = [], [], np.zeros(len(table.used), np.int16)
    for question, scale in zip(questions, scales, strict=True):
        ticked = question.column in ticks
        codes = _OUTCOMES[ticks[question.column]] if ticked else question.codes(table, scale)
        answers.append(YES_NO if ticked else as_written(scale, question.spellings))
        numbers.append(1 - codes if inverted and answers[-1] == YES_NO and not ticked else codes)
        answered += ~np.isnan(codes)
    table.note("gaps", (answered > 0) & (answered < len(questions)))
    table.leave_out("missing", answered == 0)
    table.build = partial(Responses, answers=answers)
    return tuple(numbers)


def _have_two_answers(table: Table, questions: list[_Question], scales: list[Scale]) -> bool:
    """Whether every question has the same two, so that one word can be named as yes for all."""
    if any(len(scale.answers) > 2 for scale in scales):
        return False
    pairs = [frozenset(scale.codes) for scale in scales if len(scale.codes) > 1]
    in_order = all(scale.familiar and scale.answers != YES_NO for scale in scales) and not all(
        question.column.numeric for question in questions
    )
    return len(set(pairs)) <= 1 and not (in_order and "heads_value" not in table.given)


def _derived(*answers: Any) -> Numbers:
    """A score: the yeses or the noes, out of all the questions or of those answered."""
    yes, answered, asked = np.nansum(answers, axis=0), np.isfinite(answers).sum(axis=0), len(answers)
    shares = 100 * yes / np.maximum(answered, 1), 100 * yes / asked
    return yes, answered, np.array(asked), answered - yes, asked - yes, *shares


_LAYOUT = Layout("questions", ("columns", "heads_value", "answers"), cast_questions, _read)
responses_from = Reader(
    Responses,
    (_LAYOUT,),
    is_frequency=any,
    derived=_derived,
    wide=True,
    too_wide=(MAX_QUESTIONS, "too_many_questions"),
)


def read_responses(file: File, **choices: Any) -> Responses:
    """Answers from a CSV, text or workbook file, given as a path, bytes or an open file.

    Name the questions as `columns` if they are not clear, and as `heads_value` the word that means yes.
    `answers` may list a column's answers in order, as in {"Support": ["bad", "fair", "good"]}.
    An empty cell is a blank answer. Rows left out give a warning. docs/data.md lists the keywords.
    """
    return responses_from.load(file, choices)

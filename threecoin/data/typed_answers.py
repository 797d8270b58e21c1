"""Typed or pasted answers, a line for each respondent. See docs/data.md."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from threecoin.data import scales, symbols
from threecoin.data.typed import Text
from threecoin.data.typed_rows import (
    BLANKS,
    MAX_CELLS,
    Cell,
    Row,
    check_widths,
    cut_rows,
    span_of,
    take_names,
)
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_ANSWERS, MAX_QUESTIONS, YES_NO, Answers, Responses

_LISTED = re.compile(r"([^|]*):([^|]*(?:\|[^|]*)+)")  # Support: bad|fair|good
_RUN = re.compile(r"[\d?_.-]+")
_OPENING = 2_000  # characters


def _is_answers(cell: str) -> bool:
    return cell.lower() in BLANKS or bool(symbols.tosses_in(re.sub("[?_.-]", "", cell.lower())))


def _is_run(cell: str) -> bool:
    """Whether each character is an answer, as in 1101?1, 4352 or YNY, perhaps with a slip among them."""
    word = cell.lower()
    if word in BLANKS or word in symbols.SIDES or re.fullmatch(r"-?\d\.\d*(e\+?00?)?|-\d", word):
        return False
    known = sum(symbol in symbols.SIDES or bool(_RUN.match(symbol)) for symbol in word[:200])
    return len(word) > 1 and (
        _is_answers(word[:200]) or (4 * known >= 3 * len(word[:200]) and not word.isalpha())
    )


def _check_length(text: str) -> None:
    """Count the answers in runs without taking them apart."""
    if isinstance(text, str) and len(text) > MAX_CELLS:
        parts = re.split(r"[\s,;]+", text[-_OPENING:].translate(symbols.PLAIN).strip())[1:] or [text[-200:]]
        if all(map(_is_run, parts)) and len(text) - sum(map(text.count, "\r\n\t ,;")) > MAX_CELLS + _OPENING:
            raise InputError("typed_too_many_cells", limit=MAX_CELLS)


def _names_and_answers(text: Text, rows: list[Row]) -> tuple[list[str] | None, list[Answers | None]]:
    """A name may list its question's answers in order, after a colon."""
    later = {cell.text.lower() for row in rows[1:50] for cell in row}

    def is_data(cell: str) -> bool:
        word = cell.lower()
        return "|" not in cell and (
            _is_answers(word) or _is_run(word) or word in later or scales.is_answer(word)
        )

    first = rows[0]
    names = take_names(text, rows, is_data, surely=any(_LISTED.fullmatch(cell.text) for cell in first))
    if names is None:
        return None, []
    listed: list[Answers | None] = []
    for d, cell in enumerate(first):
        found = _LISTED.fullmatch(names[d].replace("：", ":", 1).replace("｜", "|"))
        answers = tuple(word.strip() for word in found[2].split("|")) if found else None
        if found and answers:
            names[d] = found[1].strip() or str(d + 1)
            if not all(answers) or not len(set(map(_key, answers))) == len(answers) <= MAX_ANSWERS:
                raise text.error("typed_listed_answers", *cell.span, limit=MAX_ANSWERS)
        listed.append(answers)
    return names, listed


def _key(cell: str) -> str:
    word = cell.translate(symbols.PLAIN).lower()
    return word[0] if symbols.AS_FLOAT.fullmatch(word) else scales.whole(word)


def _runs(rows: list[Row], names: list[str] | None) -> list[bool]:
    """Which rows have an answer in each character. 10,10,10 has not, among other rows of three cells."""
    is_run = cache(_is_run)
    runs = [all(is_run(cell.text) for cell in row) for row in rows]
    widths = {len(row) for row, run in zip(rows, runs, strict=True) if not run} - {1} | {len(names or ())}
    return [run and len(row) not in widths for row, run in zip(rows, runs, strict=True)]


def _cell(row: Row, index: int, runs: bool) -> Cell:
    if not runs:
        return row[index]
    return [Cell(symbol, cell.start + at) for cell in row for at, symbol in enumerate(cell.text)][index]


def parse_responses(text: str) -> Responses:
    """Answers from a line for each respondent, such as `1101` or `4, agree, ?`. A first may name them."""
    _check_length(text)
    typed, rows, _ = cut_rows(text, lambda part: "," in part or _is_run(part))
    names, listed = _names_and_answers(typed, rows)
    runs = _runs(rows, names)
    table = [
        "".join(cell.text for cell in row) if run else [cell.text for cell in row]
        for row, run in zip(rows, runs, strict=True)
    ]
    if (width := len(names or table[0])) > MAX_QUESTIONS:
        raise typed.error("typed_too_many_questions", *span_of(rows[0]), width=width, limit=MAX_QUESTIONS)
    if len(table) * width > MAX_CELLS:
        raise InputError("typed_too_many_cells", limit=MAX_CELLS)

    def place(row: int, question: int) -> tuple[int, int]:
        return _cell(rows[row], question, runs[row]).span

    if any(len(row) != width for row in table):
        for j, row in enumerate(table):  # a slip such as 10 for 1,0 explains a short row
            if len(row) < width and (
                long := [d for d, cell in enumerate(row) if re.fullmatch("[01]{2,}", cell)]
            ):
                raise typed.error("typed_not_answer", *place(j, long[0]))
        check_widths(typed, rows, list(map(len, table)), names)
    columns = list(zip(*table, strict=True))
    y, answers = np.empty((len(table), width), np.float32), []
    for d, (column, scale) in enumerate(
        zip(columns, scales.scales_of(list(map(_tally, columns))), strict=True)
    ):
        own = listed[d] if listed else None
        if own is None and (n := len(scale.answers)) > MAX_ANSWERS:
            raise InputError("too_many_answers", column=names[d] if names else d + 1, n=n, limit=MAX_ANSWERS)
        known = scale.codes if own is None else {_key(word): code for code, word in enumerate(own)}
        codes, spellings = dict[str, float](), dict[str, str]()
        for cell in dict.fromkeys(column):
            key, span = _key(cell), place(column.index(cell), d)
            if key not in known and key not in BLANKS:
                raise typed.error("typed_not_answer", *span)
            codes[cell] = known.get(key, np.nan)
            spellings.setdefault(key, typed.typed[slice(*span)])
        y[:, d] = list(map(codes.__getitem__, column))
        answers.append(own or scales.as_written(scale, spellings))
    return Responses(y, names=names, answers=answers)


def _tally(column: Sequence[str]) -> Counter[str]:
    times = Counter[str]()
    for cell, n in Counter(column).items():
        if (key := _key(cell)) not in BLANKS:
            times[key] += n
    return times


def as_typed(data: Responses, codes: NDArray[np.int8], names: Sequence[str]) -> str:
    """Text that gives back these codes, (rows, questions), with every answer of `data` in its place."""
    words = [[*answers, *"?" * (MAX_ANSWERS + 1 - len(answers))] for answers in data.answers]
    rows = [[words[d][code] for d, code in enumerate(row)] for row in codes.tolist()]
    heads = [
        name if answers == YES_NO else f"{name}: {'|'.join(answers)}"
        for name, answers in zip(names, data.answers, strict=False)
    ]
    separator = (
        "" if all(len(word) == 1 and word.isdigit() for answers in data.answers for word in answers) else "\t"
    )
    return "\n".join(filter(None, ["\t".join(heads), *map(separator.join, rows)]))

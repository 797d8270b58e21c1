"""The user's table with the reading marked on it, and the one question that is open.

Each control carries an answer: a list that says what to change, such as ["role", "length", "label"].
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from threecoin.data.files import Question, Reading
from threecoin.data.files.results import LEFT_OUT, PUT_BACK
from threecoin.data.files.table import ROLES, as_list
from threecoin.data.files.vocabulary import MISSING, plain
from threecoin.data.symbols import shortened
from threecoin.report.markup import render
from threecoin.scenes.attempts import Attempt, reader_of
from threecoin.scenes.registry import MODELS
from threecoin.scenes.suitability import alternative
from threecoin.text import Words

_FIRST_ROWS, _MARKED_ROWS, _ALL_ROWS = 3, 5, 300
_MOST_COLUMNS = 120
_ENCODINGS = ("utf-8", "gb18030", "cp1252", "big5", "shift_jis", "cp1250", "cp1251", "utf-16le")


class Option(NamedTuple):
    label: str
    answer: list[Any]
    chosen: bool = False


class Menu(NamedTuple):
    name: str
    label: str
    options: list[Option]


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]
    reason: str  # the code of the note that lists it
    hidden_above: int

    @property
    def left_out(self) -> bool:
        return self.reason in LEFT_OUT

    @property
    def can_change(self) -> bool:
        return not self.left_out or self.reason in PUT_BACK


def preview(say: Words, name: str, attempt: Attempt, summary: str, all_rows: bool, serial: int) -> Markup:
    """An answer to the question comes back with the `serial`, so that it cannot pass for the next one's."""
    problem = attempt.problem
    question = problem if isinstance(problem, Question) else None
    place = problem.details if problem else {}
    roles = {
        column: role for role in ("label", *ROLES) for column in as_list(attempt.choices.get(role)) if column
    }
    names = list(attempt.columns)
    names = names[:_MOST_COLUMNS] + [n for n in names[_MOST_COLUMNS:] if shortened(n) == place.get("column")]
    rows, hidden_below = _rows(attempt, names, place.get("row"), all_rows)
    other = alternative(attempt)
    asks_layout = question is not None and question.code in ("which_layout", "two_layouts")
    return render(
        "preview",
        say=say,
        name=name,
        summary=summary,
        serial=serial,
        reason=say(f"picked.{attempt.model.name}") if attempt.picked else "",
        instead=other and Option(say(f"instead.{other.layout}"), ["layout", other.model.name, other.layout]),
        problem=problem,
        question=question and _wording(say, question, asks_layout),
        layouts=_layouts(say, attempt) if asks_layout else [],
        answers=_answers(say, attempt, question) if question and not asks_layout else [],
        asks_number=question is not None and question.code == "which_tosses",
        columns=[
            (n, roles.get(n, "ignore"), _role_menu(say, attempt, n, roles.get(n, "ignore"))) for n in names
        ],
        more_columns=len(attempt.columns) - len(names),
        rows=rows,
        hidden_below=hidden_below,
        all_rows=all_rows,
        bad=(place.get("row"), next((n for n in names if shortened(n) == place.get("column")), None)),
        notes=[note.message(say) for note in attempt.notes if not _is_shown(note, rows)],
        settings=[
            menu for menu in _settings(say, attempt) if not (question and menu.name == question.keyword)
        ],
    )


def _is_shown(note: Any, rows: list[Row]) -> bool:
    """Whether the struck-out rows say all that the note would."""
    struck = [row.number for row in rows if row.left_out]
    return 0 < len(note.rows) <= len(struck) and set(note.rows.tolist()) <= set(struck)


def _rows(attempt: Attempt, names: list[str], troubled: object, all_rows: bool) -> tuple[list[Row], int]:
    """The first rows, those that something is said about, and the last. Also how many follow unseen."""
    if not names:
        return [], 0
    first, length = attempt.first_row, attempt.columns.height
    leading, each = (_ALL_ROWS, _ALL_ROWS) if all_rows else (_FIRST_ROWS, _MARKED_ROWS)
    marked = sorted(int(row) for note in attempt.notes for row in note.rows[:each])[:each]
    wanted = {*range(first, first + leading), *marked, *[troubled] * isinstance(troubled, int)}
    if all_rows:
        wanted |= set(range(first + length - 10, first + length))
    numbers = sorted(number for number in wanted if isinstance(number, int) and 0 <= number - first < length)
    # It would take no less room to say that a row or two are hidden.
    numbers = [
        n
        for at, end in pairwise([*numbers, first + length])
        for n in range(at, end if end - at < 4 else at + 1)
    ]
    reasons = {n: note.code for note in attempt.notes for n in np.intersect1d(note.rows, numbers).tolist()}
    cells = zip(*(attempt.columns.at(name, [n - first for n in numbers]) for name in names), strict=True)
    rows = [
        Row(
            number,
            [shortened(cell.strip(), 40) for cell in row],
            reasons.get(number, ""),
            number - before - 1,
        )
        for number, before, row in zip(numbers, [first - 1, *numbers], cells, strict=False)
    ]
    return rows, first + length - 1 - numbers[-1]


def _wording(say: Words, question: Question, asks_layout: bool) -> str:
    if question.code.startswith("unknown"):
        return question.message(say)
    return say("ask.which_layout" if asks_layout else f"ask.{question.code}", **question.details)


def _layouts(say: Words, attempt: Attempt) -> list[tuple[Option, list[list[str]]]]:
    """Those of every model, this one's first, each with a small table that shows it."""
    found = []
    for model in sorted(MODELS, key=lambda model: model is not attempt.model):
        told = say if model is attempt.model else Words(say.language, model.name)
        for layout in reader_of(model).layouts:
            chosen = model is attempt.model and layout.name == attempt.choices.get("layout")
            option = Option(told(f"layout.{layout.name}.title"), ["layout", model.name, layout.name], chosen)
            picture = [line.split("|") for line in told(f"layout.{layout.name}.picture").split("/")]
            found.append((option, picture))
    return found


def _answers(say: Words, attempt: Attempt, question: Question) -> list[Option]:
    keyword, options = question.keyword, question.options
    match question.code:
        case "which_row":
            row = question.details["row"]
            return [
                Option(say(f"answer.row_{used}"), ["row", row, used == "data"])
                for used in ("summary", "data")
            ]
        case "which_totals":
            rows = list(map(int, options[0].split(",")))
            return [
                Option(say(f"answer.rows_{use}"), ["rows", rows, use == "data"])
                for use in ("summary", "data")
            ]
        case "survey_weights":
            return [Option(say("answer.without_weights"), ["role", options[0], "ignore"])]
        case "which_columns" | "which_measurements":
            marked = attempt.choices.get("columns")
            return [Option(say("answer.marked"), ["set", keyword, marked])] if marked else []
        case "which_header" | "which_decimal" | "which_comma" | "which_empty":
            return [
                Option(say(f"answer.{question.code}.{i}"), ["set", keyword, o]) for i, o in enumerate(options)
            ]
        case "which_frequency" | "which_exposure" | "which_group" | "zeros_lost":
            labels = [
                say(f"answer.{question.code}.{'yes' if o else 'no'}", name=shortened(o)) for o in options
            ]
            return [
                Option(label, ["set", keyword, option]) for label, option in zip(labels, options, strict=True)
            ]
        case "unknown_column":
            return []
    return [Option(shortened(option), ["set", keyword, option]) for option in options[:_MOST_COLUMNS]]


def _role_menu(say: Words, attempt: Attempt, name: str, current: str) -> list[Option]:
    """Empty until it is known what a row is."""
    layouts = [one for one in reader_of(attempt.model).layouts if one.name == attempt.choices.get("layout")]
    roles = [role for layout in layouts for role in (*layout.roles, "count") if role in ROLES]
    roles += ["label", "ignore"] * bool(roles)
    return [Option(say(f"role.{role}"), ["role", name, role], role == current) for role in roles]


def _settings(say: Words, attempt: Attempt) -> list[Menu]:
    choices, book, menus = attempt.choices, attempt.book, []

    def offer(keyword: str, labels: dict[Any, str], current: object) -> None:
        options = [
            Option(label, ["set", keyword, value], value == current) for value, label in labels.items()
        ]
        menus.append(Menu(keyword, say(f"setting.{keyword}"), options))

    if choices.get("layout"):
        menus.append(Menu("layout", say("setting.layout"), [option for option, _ in _layouts(say, attempt)]))
    if attempt.reading and len(outcomes := _outcomes(attempt.reading)) == 2:
        offer("heads_value", outcomes, plain(attempt.reading.heads_name or str(say("term.heads"))))
    if len(book.sheet_names) > 1:
        offer("sheet", {name: shortened(name) for name in book.sheet_names}, choices.get("sheet"))
    if attempt.columns:
        offer("header", {True: say("setting.names"), False: say("setting.data")}, choices.get("header"))
    if "decimal" in choices:
        offer("decimal", {".": "1,234.5", ",": "1.234,5"}, choices["decimal"])
    if "empty" in choices:
        offer("empty", {use: say(f"setting.empty_{use}") for use in ("no", "missing")}, choices["empty"])
    if any(note.code.startswith("hidden") for note in attempt.notes):
        offer(
            "hidden",
            {use: say(f"setting.hidden_{use}") for use in ("keep", "skip")},
            choices.get("hidden", "keep"),
        )
    if book.encoding:
        current = choices.get("encoding", book.encoding.replace("gb2312", "gb18030"))
        known = {name: say(f"encoding.{name}") for name in _ENCODINGS}
        offer("encoding", known | {current: known.get(current, current.upper())}, current)
    return menus


def _outcomes(reading: Reading[Any]) -> dict[str, str]:
    """How the first cells spell their outcomes."""
    names = [*as_list(reading.choices.get("outcome")), *as_list(reading.choices.get("columns"))]
    used = np.flatnonzero(reading.observation[:_ALL_ROWS] >= 0)
    cells = {
        cell for name in names[:10] if name in reading.columns for cell in reading.columns.at(name, used)
    }
    return {plain(cell): shortened(cell.strip()) for cell in sorted(cells) if plain(cell) not in MISSING}

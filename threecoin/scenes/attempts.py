"""The user's attempts at reading a file: what they have answered, and how far the reader got with it."""

from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from threecoin.data import files
from threecoin.data.files.grid import HEAD_ROWS, Columns, Grid, head_of, packed
from threecoin.data.files.reader import Reader
from threecoin.data.files.results import Choices
from threecoin.data.files.table import ROLES, as_list
from threecoin.model.errors import InputError
from threecoin.scenes.registry import Model

ASKS_LAYOUT = ("which_layout", "two_layouts")
# Each of these changes what the later ones and all other answers mean.
_IN_ORDER = ("encoding", "sheet", "header")
_OF_ANY_LAYOUT = (*_IN_ORDER, "decimal", "skip", "keep", "hidden", "ignore")
_LISTS = ("columns", "ignore")
_OPTIONAL = ("label", "count", "group", "exposure")


def reader_of(model: Model) -> Reader[Any]:
    return getattr(files, f"{model.reader}_from")


def roles_in(choices: Choices, columns: Columns) -> dict[str, list[str]]:
    """The columns that have each role, the main role first."""
    named = {role: [name for name in as_list(choices.get(role)) if name in columns] for role in ROLES}
    return {role: names for role, names in named.items() if names}


def book_of(columns: Columns, first_row: int, header: bool) -> files.Book:
    """A table that has been read before, with its rows where they were."""
    above = min(first_row - 1, HEAD_ROWS)
    tops = {name: ([""] * above + [name] * header)[header:] for name in columns}
    cells = [packed(pa.concat_arrays([pa.array(tops[name], own.type), own])) for name, own in columns.items()]
    return files.Book({"": Grid(cells, head_of(cells), "\t")})


@dataclass(frozen=True, eq=False)
class Attempt:
    """It ends in a `reading` or a `problem`. Either way the rest is what a preview shows."""

    model: Model
    book: files.Book
    answers: Choices = field(default_factory=dict)
    reading: files.Reading[Any] | None = None
    problem: InputError | None = None
    choices: Choices = field(default_factory=dict)  # the answers, and what the reader made of them
    columns: Columns = field(default_factory=lambda: Columns({}))
    first_row: int = 1
    notes: list[files.Note] = field(default_factory=list)
    picked: bool = False  # whether the table chose the model, in place of the one that was on show
    is_partial: bool = False  # whether `columns` hold only the first rows

    @classmethod
    def make(cls, model: Model, book: files.Book, answers: Choices) -> "Attempt":
        attempt, table = cls(model, book, answers, choices=answers), None
        try:
            table = book.table(answers)
            attempt = replace(attempt, reading=reader_of(model).read(table))
        except InputError as problem:
            attempt = replace(attempt, problem=problem.with_traceback(None))
        if table is None:
            return attempt
        return replace(
            attempt,
            choices=table.choices,
            columns=table.written,
            first_row=table.first_row,
            notes=table.notes,
        )

    @classmethod
    def behind(cls, model: Model, reading: files.Reading[Any], book: files.Book | None) -> "Attempt":
        """The attempt that gave a reading, without reading again."""
        choices, table = reading.choices, (reading.columns, reading.first_row)
        if book is None:  # a stored table no longer knows which rows were hidden
            hidden = [
                row for note in reading.notes if note.code == "hidden_skipped" for row in note.rows.tolist()
            ]
            choices = choices | ({"skip": [*as_list(choices.get("skip")), *hidden]} if hidden else {})
            book = book_of(*table, bool(choices.get("header")))
        return cls(model, book, choices, reading, None, choices, *table, reading.notes)

    def fitted(self) -> "Attempt":
        """Without its reading, if two components cannot be fitted to it."""
        try:
            if self.reading:
                self.model.family(self.reading.data, 2)
        except InputError as problem:
            return replace(self, reading=None, problem=problem.with_traceback(None))
        return self

    @property
    def about_the_sheet(self) -> Choices:
        """The answers that hold whatever a row is."""
        return {keyword: self.answers[keyword] for keyword in _OF_ANY_LAYOUT if keyword in self.answers}

    @property
    def roles(self) -> dict[str, list[str]]:
        return roles_in(self.choices, self.columns)

    def after(self, answer: list[Any]) -> Choices:
        """What to try next, given the answer that a control of the preview carries."""
        match answer:
            case ["layout", _, layout, *roles]:
                return self.about_the_sheet | {"layout": layout} | dict(*roles)
            case ["role", name, role]:
                return self._with_role(name, role)
            case ["rows", rows, used]:
                return self._with_rows(rows, used)
        return self._with(*answer[1:])

    def _with(self, keyword: str, value: Any) -> Choices:
        if keyword in _IN_ORDER:
            kept = _IN_ORDER[: _IN_ORDER.index(keyword)]
            return {name: self.answers[name] for name in kept if name in self.answers} | {keyword: value}
        return (self.answers if keyword in _OF_ANY_LAYOUT else self.choices) | {keyword: value}

    def _with_rows(self, changed: list[int], used: bool) -> Choices:
        rows = {key: sorted(set(as_list(self.answers.get(key))) - set(changed)) for key in ("skip", "keep")}
        rows["keep" if used else "skip"] += changed
        return self.answers | rows

    def _with_role(self, name: str, role: str) -> Choices:
        """The column gives up its old role. One that is needed is then open, and filled or asked about."""
        choices = dict(self.choices if "layout" in self.choices else self.answers)
        for old in (*ROLES, "label", "ignore"):
            if old in _LISTS and old in choices:
                choices[old] = [other for other in as_list(choices[old]) if other != name]
            elif choices.get(old) == name:
                choices[old] = "" if old in _OPTIONAL else None
        return choices | {role: [*choices.get(role, ()), name] if role in _LISTS else name}

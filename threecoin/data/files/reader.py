"""The rule: a reading is used unasked only if it is the only sensible one and accounts for every column."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic

import numpy as np

from threecoin.data.files.absences import leave_out_absent
from threecoin.data.files.book import Book, File, open_any
from threecoin.data.files.column import Column
from threecoin.data.files.grid import HEAD_ROWS, Array, as_numpy
from threecoin.data.files.groups import pool
from threecoin.data.files.numbers import read_frequencies
from threecoin.data.files.results import MOST_LISTED, Choices, Data, Note, Question, Reading, unknown
from threecoin.data.files.table import MAIN_ROLES, ROLES, Table, as_list
from threecoin.data.files.totals import leave_out_totals
from threecoin.data.files.vocabulary import FREQUENCIES, hint_of
from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError
from threecoin.text import Words

Numbers = tuple[Array, ...]  # each with an entry per row of the table
_KEYWORDS: tuple[str, ...] = ("layout", "sheet", "encoding", "header", "decimal", "empty", "hidden")
_KEYWORDS += ("count", "label", "ignore", "skip", "keep")


@dataclass(frozen=True)
class Layout:
    """One answer to "What is one row?"."""

    name: str
    roles: tuple[str, ...]  # the keywords that it takes, the main one first
    cast: Callable[[Table], None]  # gives the open roles to columns, or raises a Question
    read: Callable[[Table], Numbers]  # and leaves out the rows with missing cells
    unasked: bool = True  # whether it is tried when no layout is named


@dataclass(frozen=True)
class Reader(Generic[Data]):
    """A kind of data, and the layouts in which tables hold it."""

    observations: Callable[..., Data]  # takes a layout's numbers, then `count`, `labels` and `rows`
    layouts: tuple[Layout, ...]
    # Whether "count" can only be a frequency, given whether rows are unnamed, and whether they are a tally.
    is_frequency: Callable[[tuple[bool, bool]], bool] = all
    derived: Callable[..., Iterable[Any]] = lambda *numbers: ()  # what a sheet may compute beside the data
    wide: bool = False  # whether `observations` takes the `columns` as one table, with their `names`
    too_wide: tuple[int, str] | None = None  # the most `columns` that it takes, and the error beyond that

    def __call__(self, book: Book, **choices: Any) -> Reading[Data]:
        if strange := choices.keys() - {*_KEYWORDS, *(role for one in self.layouts for role in one.roles)}:
            raise TypeError(f"unexpected keyword argument {strange.pop()!r}")
        if self.too_wide and book.sample is not book:  # refuse before reading it all
            try:
                self.read(book.sample.table(choices))
            except InputError as error:
                if error.code == self.too_wide[1]:
                    raise
        return self.read(book.table(choices))

    def load(self, file: File, choices: Choices) -> Data:
        """For the API, which hands back only the data, and warns of the rest."""
        reading = self(open_any(file), **choices)
        for note in reading.notes:
            warnings.warn(note.message(Words()), stacklevel=3)
        return reading.data

    def read(self, table: Table) -> Reading[Data]:
        """Two readings that each account for every column agree, so the first such is the only one."""
        table.check()
        if (wanted := table.given.get("layout")) not in (None, *(layout.name for layout in self.layouts)):
            raise unknown("layout", wanted, (layout.name for layout in self.layouts))
        chosen = {role for role in ROLES if as_list(table.given.get(role))} - {"count"}
        layouts = [one for one in self.layouts if (one.name == wanted if wanted else one.unasked)]
        layouts = [layout for layout in layouts if chosen <= set(layout.roles)]
        stopped: list[tuple[bool, InputError, Choices, list[Note]]] = []
        for layout in layouts:
            table.restart()
            table.choices["layout"], is_cast = layout.name, False
            try:
                layout.cast(table)
                is_cast = True
                return self._read_as(table, layout)
            except InputError as error:
                if wanted or table.choices.get(layout.roles[0]) or error.code == "which_comma":
                    stopped.append((is_cast, error, table.choices, table.notes))
        cast = [entry for entry in stopped if entry[0]]
        if stopped:
            _, problem, table.choices, table.notes = (cast or stopped)[0]
            if problem.code != "which_layout" and (len(cast) < 2 or not isinstance(problem, Question)):
                raise problem
        table.restart()
        if not chosen:
            self._refuse_if_hopeless(table)
        raise Question("which_layout" if layouts else "two_layouts", "columns", [*table.columns])

    @property
    def _takes_words(self) -> bool:
        return any("heads_value" in layout.roles for layout in self.layouts)

    def _refuse_if_hopeless(self, table: Table) -> None:
        """Without numbers, or words that recur, no answer to any question would help."""
        columns = list(table.columns.values())
        numbering = [column for column in columns if column.kind == "id" and column.counting]
        takes_words = self._takes_words
        recurring = any(1 < len(column.times) < column.times.total() for column in columns)
        if any(c.kind in ("toss", "sequence") for c in columns) and takes_words:
            return
        if any(column.numeric for column in columns if column not in numbering) or (
            takes_words and recurring
        ):
            return
        if numbering:
            raise InputError("only_row_numbers", column=shortened(numbering[0].name))
        raise InputError("no_numbers" if recurring else "nothing_to_fit")

    def _read_as(self, table: Table, layout: Layout) -> Reading[Data]:
        table.choices.setdefault("label", "" if table.given_to("group") else _label(table))
        if self.too_wide and (width := len(table.given_to("columns"))) > self.too_wide[0]:
            raise InputError(self.too_wide[1], width=width, limit=self.too_wide[0])
        leave_out_absent(table, *table.given_to(*MAIN_ROLES))
        numbers = layout.read(table)
        if not {"columns", "outcome"} & set(layout.roles) or "heads_value" not in layout.roles:  # not answers
            leave_out_totals(table, numbers)
        self._account_for_the_rest(table, [n[:HEAD_ROWS][table.used[:HEAD_ROWS]] for n in numbers])
        numbers += tuple(read_frequencies(table, column) for column in table.given_to("count"))
        observation = np.full(len(table.used), -1, np.int32)
        if table.given_to("group"):
            numbers, rows, named, observation[table.used] = pool(table, numbers)
        else:
            rows = named = np.flatnonzero(table.used)
            observation[table.used] = np.arange(len(rows))
            numbers = tuple(n if len(n) == len(rows) else n[rows] for n in numbers)
        if not len(rows):
            raise InputError("nothing_left")
        label = next(iter(table.given_to("label", "group")), None)
        build = table.build or self.observations
        if self.wide:
            own = [column.name for column in table.given_to("columns")]
            build = partial(build, names=own if table.header.names else None)
            numbers = (np.array(numbers[: len(own)]).T, *numbers[len(own) :])
        data = build(*numbers, labels=label and as_numpy(label.cells(named)), rows=rows + table.first_row)
        for index, note in enumerate(table.notes):
            if label and 0 < len(note.rows) <= MOST_LISTED and note.code != "above_header":
                names = tuple(label.cells(note.rows - table.first_row).to_pylist())
                table.notes[index] = replace(note, names=names if all(names) else ())
        whole = table.written, table.first_row
        return Reading(data, table.choices, table.notes, *whole, observation, table.heads_name)

    def _account_for_the_rest(self, table: Table, first: list[Array]) -> None:
        """Any other column must be text, a trait, worked out from the data, or a frequency. Otherwise ask."""

        def cells(column: Column) -> Array:
            return column.first_numbers()[table.used[:HEAD_ROWS]]

        def is_spare(column: Column) -> bool:
            if column.kind == "number" and column.hint in ("trait", "outcome"):  # "toss" counts 1, 2, 3
                return False
            if column.numeric and column.hint not in ("count", "weight", "survey_weight"):
                return not any(np.allclose(cells(column), n, 0, 0.51) for n in self.derived(*first))
            return column.hint != "trait"

        spare = [column for column in table.free if column.kind not in ("id", "text") and is_spare(column)]
        named = [column for column in spare if column.numeric and column.hint in FREQUENCIES]
        others = [column for column in spare if column not in named and not table.told]
        if "layout" not in table.given and any(column.kind != "number" for column in others):
            raise Question("which_layout", "columns", [*table.columns])
        if "count" in table.choices:
            return
        for column in named:
            if column.hint == "weight" and self._takes_words:  # beside measurements it may be a mass
                table.refuse_weights(column)
        table.choices["count"] = ""
        likely = ("count", "size") if table.given_to("tosses") else ("count",)
        if len(spare) == len(named) == 1 and hint_of(named[0].name) in likely:
            steps = [np.sign(np.diff(numbers)) for numbers in (first[0], cells(named[0]))]
            in_order = any(not {-1, 1} <= set(signs) for signs in steps)
            tally = in_order and len(set(zip(*first, strict=True))) == len(first[0])
            if self.is_frequency((all(label.hint == "index" for label in table.given_to("label")), tally)):
                table.choices["count"] = named[0].name
                return
        doubts = [column for column in named if column.may_count or not table.told]
        if doubts := doubts + [column for column in others if column.whole and column.kind == "number"]:
            raise Question("which_frequency", "count", [*(column.name for column in doubts), ""])
        table.notes += [Note("not_frequency", np.array([], int), (column.name,)) for column in named]


def _label(table: Table) -> str:
    """The column that tells rows apart. Of several, names go before numbers."""
    enough = 0.9 * min(int(table.used.sum()), HEAD_ROWS)
    texts = [c for c in table.free if c.kind in ("id", "text") and len(c.times) >= min(2, enough)]
    merits = {c.name: (min(len(c.times), enough), c.hint == "label", not c.numeric) for c in texts}
    return max(merits, key=merits.__getitem__, default="")

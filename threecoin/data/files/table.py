"""A sheet as named columns, and the state of one reading of it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Columns, Grid, Mask, letters
from threecoin.data.files.header import find_header
from threecoin.data.files.results import Choices, Note, Question, unknown
from threecoin.data.files.summaries import summary_rows
from threecoin.data.files.vocabulary import hint_of, plain, what_is_meant
from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError

MAIN_ROLES = ("heads", "outcome", "sequence", "columns", "column")
ROLES = (*MAIN_ROLES, "tosses", "tails", "group", "exposure", "count")


def as_list(choice: Any) -> list[Any]:
    return [] if choice is None else [choice] * (choice != "") if np.isscalar(choice) else list(choice)


class Table:
    """As it is read, `choices` fill up, `used` narrows and `notes` grow. After an error they show how far."""

    def __init__(self, grid: Grid, given: Choices) -> None:
        self.grid, self.given, self.header = grid, given, find_header(grid, given.get("header"))
        self.first_row = self.header.first + 1  # as a spreadsheet numbers it
        written = dict(enumerate(" ".join(name.split()) for name in self.header.names))
        self.columns, self._beyond_header = dict[str, Column](), []
        for index, cells in enumerate(grid.columns):
            name = written.get(index) or letters(index)
            while name in self.columns or (not written.get(index) and name in written.values()):
                name = f"{name} ({letters(index)})"
            hint = "row_names" if index == 0 and written.get(0) == "" else hint_of(written.get(index, ""))
            column = Column(name, hint, cells[self.header.first :])
            if written.get(index) or not column.blank.all():
                self.columns[name] = column
                self._beyond_header += [column] * (index >= len(written) > 0)
        self.filled: Mask = np.zeros(len(grid.columns[0][self.header.first :]), bool)
        for column in self.columns.values():
            self.filled |= ~column.blank
        if not self.filled.any():
            raise InputError("empty_file")
        self.empty: Mask = ~self.filled
        if len(self.columns) == 1:  # here an empty row is a missing cell
            self.filled[self.filled.argmax() : len(self.filled) - self.filled[::-1].argmax()] = True
        self.summaries, self._suspects = summary_rows(list(self.columns.values()), self.filled)
        self.kept, self.skipped = self._rows("keep"), self._rows("skip")
        self.restart()
        for index, column in enumerate(self.columns.values()):
            column.examine(self.used, leading=index == 0 and len(self.columns) > 1)

    def _rows(self, keyword: str) -> Mask:
        rows, given = np.zeros_like(self.filled), self.given.get(keyword)
        if isinstance(given, str) and (keyword, given) == ("keep", "all"):
            return ~rows
        for row in given.replace(",", " ").split() if isinstance(given, str) else as_list(given):
            if not str(row).isdecimal() or not 0 <= int(row) - self.first_row < len(rows):
                raise InputError("unknown_row", given=shortened(str(row)), keyword=keyword)
            rows[int(row) - self.first_row] = True
        return rows

    def restart(self) -> None:
        self.choices: Choices = self.given | {"header": bool(self.header.names)}
        self.used = self.filled.copy()
        self.build: Callable[..., Any] | None = None  # makes the data, if they need more than their numbers
        self.heads_name = ""  # how the file spells heads, once its outcomes have been read
        self.notes = [Note("above_header", np.array(self.header.skipped) + 1)] if self.header.skipped else []
        self.leave_out("skipped", self.skipped)
        self.leave_out("header", self.mask(range(self.header.below)) & ~self.kept)
        self.leave_out("summary", self.summaries & ~self.kept)
        hidden = self.mask([row - self.header.first for row in self.grid.hidden if row >= self.header.first])
        if self.given.get("hidden") == "skip":
            self.leave_out("hidden_skipped", hidden & ~self.kept)
        self.note("hidden", hidden)

    def mask(self, rows: Any) -> Mask:
        """True at these positions."""
        mask = np.zeros_like(self.filled)
        mask[np.asarray(rows, np.intp)] = True
        return mask

    def undecided(self, rows: Mask) -> list[int]:
        """The numbers of those of `rows` that the user has neither kept nor left out."""
        if isinstance(self.given.get("skip"), str):  # text answers the question about them all
            return []
        return (np.flatnonzero(rows & self.used & ~self.kept) + self.first_row).tolist()

    def check(self) -> None:
        """Raise what would make any reading unsafe. A preview goes without, so as to show the trouble."""
        if self.header.doubtful:
            cells = [shortened(cell) for cell in self.header.names[:5] if cell]
            raise Question("which_header", "header", ["yes", "no"], row=self.header.first, cells=cells)
        if numbers := self.undecided(self._suspects):
            first = self.mask([numbers[0] - self.first_row])
            column = min(self.columns.values(), key=lambda c: (c.blank[first.argmax()], c.numeric))
            raise Question(
                "which_row", "skip", [",".join(map(str, numbers)), ""], **self.locate(column, first)
            )
        for role in (*ROLES, "label", "ignore"):
            given = self.given.get(role)
            if role == "tosses" and str(given).lstrip("-").isdecimal() and given not in self.columns:
                self.given[role] = int(str(given))
            elif names := [self._find(str(name)) for name in as_list(given)]:
                self.given[role] = names if role in ("columns", "ignore") else names[0]
        self.choices |= self.given
        taken = [column.name for column in self.given_to(*ROLES)]
        if twice := [name for name in taken if taken.count(name) > 1]:
            raise InputError("column_twice", column=shortened(twice[0]))
        for column in self._beyond_header:
            if column not in self.given_to("ignore"):
                self.refuse("extra_cell", column, column.matching(r"^[-+]?[\d.,]+$"))
        for column in self.free:
            if column.hint == "survey_weight" and column.numeric:
                self.refuse_weights(column)

    def refuse_weights(self, column: Column) -> None:
        """Whole numbers may be frequencies. Other weights can only be gone without."""
        if not column.whole and not self.told:
            raise Question("survey_weights", "ignore", [column.name], column=shortened(column.name))

    def _find(self, given: str) -> str:
        for name in [given] if given in self.columns else self.columns:
            if plain(name) == plain(given):
                return name
        raise unknown("columns", given, self.columns, "unknown_column")

    def given_to(self, *roles: str) -> list[Column]:
        names = (name for role in roles for name in as_list(self.choices.get(role)))
        return [self.columns[name] for name in names if name in self.columns]

    @property
    def written(self) -> Columns:
        return Columns({name: column.written for name, column in self.columns.items()})

    @property
    def free(self) -> list[Column]:
        """The columns that hold something and have no role yet."""
        taken = set(self.given_to(*ROLES, "label", "ignore"))
        return [column for column in self.columns.values() if column not in taken and column.kind != "empty"]

    @property
    def told(self) -> bool:
        """Whether the caller named the columns outright. Lesser doubts are then notes, not questions."""
        return "layout" not in self.given and any(as_list(self.given.get(role)) for role in MAIN_ROLES)

    def give(self, role: str, suited: list[Column]) -> None:
        """Give an open role to the one column that suits it, or ask."""
        if not as_list(self.choices.get(role)):
            free = [c for c in self.free if c.numeric or role in ("outcome", "sequence")] or self.free
            if not suited and "layout" in self.given:
                suited = [c for c in free if c.kind != "id" and (c.hint != "count" or role == "column")]
            if len(suited) != 1:
                heads = shortened(self.choices.get("heads", ""))
                raise Question(f"which_{role}", role, [column.name for column in free], heads_name=heads)
            self.choices[role] = suited[0].name

    def locate(self, column: Column, rows: Mask) -> dict[str, Any]:
        """The first of `rows` that is in use, for a message. Empty if there is none."""
        found = np.flatnonzero(rows & self.used)[:1]
        if not len(found):
            return {}
        cell = shortened(column.cells(found)[0].as_py())
        return {"row": int(found[0]) + self.first_row, "column": shortened(column.name), "cell": cell}

    def refuse(self, code: str, column: Column, rows: Mask, **details: object) -> None:
        if found := self.locate(column, rows):
            meant = code.startswith("cell_not") and what_is_meant(found["cell"])
            raise InputError(f"cell_{meant}" if meant else code, **found, **details)

    def note(self, code: str, rows: Mask) -> None:
        if len(numbers := np.flatnonzero(rows & self.used) + self.first_row):
            earlier = [note.rows for note in self.notes if note.code == code]
            self.notes = [note for note in self.notes if note.code != code]
            self.notes.append(Note(code, np.sort(np.concatenate([*earlier, numbers]))))

    def leave_out(self, code: str, rows: Mask) -> None:
        self.note(code, rows)
        self.used &= ~rows

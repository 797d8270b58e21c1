"""Which column is which. What the user chose stands; the rest is filled in only where it is clear."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from threecoin.data import symbols
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import kind_of, plain, spell_cell
from threecoin.model.errors import InputError

TOSS_ROLES = ("heads", "tosses", "tails", "outcome", "sequence", "columns", "group", "count", "label")
VALUE_ROLES = ("column", "count", "label")

Roles = dict[str, Any]  # a column's name by role; "" for none, and None where nothing is chosen

_LAYOUTS = ("heads", "outcome", "sequence", "columns")


class _Columns:
    """The columns that have no role yet."""

    def __init__(self, table: Table, chosen: Roles) -> None:
        self.table = table
        self.free = list(table.names)
        self.roles: Roles = dict.fromkeys(chosen)
        for role, name in chosen.items():
            if role == "columns" and name:
                names = [name] if isinstance(name, str) else name
                self.roles[role] = [self._take(table.column(each).name) for each in names]
            elif role == "tosses" and isinstance(name, int):
                self.roles[role] = name
            elif name == "":
                self.roles[role] = ""
            elif name is not None and role != "columns":
                found = table.column(name).name
                self.roles[role] = found if role == "label" else self._take(found)
        self.identifiers = [name for name in self.free if self._is_identifier(name)]

    def _take(self, name: str) -> str:
        if name not in self.free:
            raise InputError("column_twice", column=symbols.shortened(name))
        self.free.remove(name)
        return name

    def give(self, role: str, names: list[str]) -> None:
        """Give an open role to the one column that suits it. Ask if several do."""
        if self.roles[role] is None and names:
            if role != "columns" and len(names) > 1:
                raise self.question()
            taken = [self._take(name) for name in names]
            self.roles[role] = taken if role == "columns" else taken[0]

    def question(self, code: str = "", **details: object) -> Question:
        code = code or ("which_values" if "column" in self.roles else "which_columns")
        return Question(code, keyword="columns", options=self.table.names, **details)

    def named(self, *roles: str) -> list[str]:
        return [name for name in self.free if self.table.role(name) in roles]

    def _is_identifier(self, name: str) -> bool:
        role, cells = self.table.role(name), self.table.samples[name]
        if role in ("label", "index") or name == self.roles["label"]:
            return True
        if (
            role
            or len(self.table.names) == 1
            or not all(c.isascii() and c.isdigit() and len(c) < 19 for c in cells)
        ):
            return False
        steps = [int(after) - int(before) for before, after in pairwise(cells)]
        from_start = cells[:1] in (["0"], ["1"])
        least = 1 if from_start and self.table.start.is_header and name in self.table.unnamed else 2
        if len(steps) < (least if from_start else 4):
            return False
        return min(steps) > 0 and steps.count(1) >= 0.8 * len(steps)  # a few rows may have been deleted

    def candidates(self) -> list[str]:
        return [name for name in self.free if name not in self.identifiers and self.table.samples[name]]

    def is_numeric(self, name: str) -> bool:
        cells = self.table.samples[name]
        numbers = {
            c for c in set(cells) if kind_of(c) == "number" and not re.search(r"\d[-/:]\d|\.\d+\.\d{4}", c)
        }
        return 2 * sum(cell in numbers for cell in cells) >= len(cells) > 0

    def repeats(self, name: str) -> bool:
        cells = self.table.samples[name]
        if len(cells) < len(self.table.used) and 3 * len(set(cells)) > 2 * len(cells):
            # Sorted by toss, a person's second row comes far below the first.
            rows = self.table.used.nonzero()[0]
            return 3 * (int(self.table.column(name).groups(rows).max()) + 1) <= 2 * len(rows)
        return 3 * len(set(cells)) <= 2 * len(cells) > 0

    def finish(self) -> Roles:
        if self.roles["label"] is None and not self.roles.get("group"):
            texts = [name for name in self.candidates() if kind_of(self.table.samples[name][0]) == "text"]
            names = self.named("label") + texts + [name for name in self.identifiers if name in self.free]
            self.roles["label"] = next(iter(names), None)
        return self.roles


def _toss_lengths(cells: list[str]) -> list[int]:
    """How many tosses each cell holds: 0 if it holds something else, and 2 for any count."""
    words = symbols.outcome_words(set(cells))
    lengths = {c: 2 if symbols.FRACTION.fullmatch(c) else len(spell_cell(c, words) or "") for c in set(cells)}
    return [
        1
        if re.fullmatch(r"[01],0+", cell) and lengths.keys() <= {"0,0", "1,0", "0,00", "1,00"}
        else lengths[cell]
        for cell in cells
    ]


def _holds_tosses(cells: list[str]) -> bool:
    return 2 * sum(map(bool, _toss_lengths(cells))) > len(cells)


def _give_counts(columns: _Columns) -> None:
    """Heads, with the tosses or the tails."""
    roles = columns.roles
    if not roles["tosses"] and not roles["tails"]:
        columns.give("tails", columns.named("tails"))
        sizes = [] if roles["tails"] else [name for name in columns.named("size") if name.isascii()]
        columns.give("tosses", columns.named("tosses") or sizes)
    if not roles["tosses"] and not roles["tails"]:
        raise columns.question("which_total", column=symbols.shortened(roles["heads"]))


def _give_one_column(columns: _Columns, name: str) -> None:
    cells, role = columns.table.samples[name], columns.table.role(name)
    lengths = _toss_lengths(cells)
    several = 2 * sum(length > 1 for length in lengths) >= len(cells) > 0
    if role == "heads" and columns.is_numeric(name) and (several or not _holds_tosses(cells) or 0 in lengths):
        raise columns.question("which_total", column=symbols.shortened(name))
    if role == "tails":  # whether 1 under "failed" counts as heads is for the user to say
        raise columns.question()
    if not several and role != "sequence":
        return columns.give("outcome", [name])
    digits = all(cell.isdigit() for cell in cells) and len(set(lengths) - {0}) > 1
    if digits and not any(cell.startswith("0") and len(cell) > 1 for cell in cells):
        raise columns.question("zeros_lost", column=symbols.shortened(name))
    return columns.give("sequence", [name])


def _numbered_family(columns: _Columns, tosses: list[str]) -> list[str]:
    """The columns named alike, such as q1, q2 and q3, if they hold tosses."""
    stems = {name: re.sub(r"\d+|[一二三四五六七八九十]+", "#", plain(name)) for name in columns.free}
    families = Counter(stems[name] for name in tosses if "#" in stems[name])
    return [name for name in columns.free if [stems[name]] == list(families)]


def _guess_layout(columns: _Columns) -> None:
    samples = columns.table.samples
    heads = [
        name
        for name in columns.named("heads")
        if columns.is_numeric(name) or not _holds_tosses(samples[name])
    ]
    totals = columns.named("tosses", "tails") + [name for name in columns.named("size") if name.isascii()]
    if heads and (totals or columns.roles["tosses"] or columns.roles["tails"]):
        return columns.give("heads", heads)
    if columns.roles["tosses"] or columns.roles["tails"]:
        raise columns.question()

    others = [
        name for name in columns.candidates() if columns.table.role(name) not in ("count", "size", "trait")
    ]
    tosses = [name for name in others if _holds_tosses(samples[name])]
    named = [name for name in columns.named("outcome", "sequence", "heads") if name in others]
    two_valued = [name for name in others if len(set(samples[name])) <= 2]
    tosses = tosses or [
        name for name in two_valued if not columns.is_numeric(name) or name in named or len(others) == 1
    ]
    family = _numbered_family(columns, tosses)
    if len(family) > 1 and not set(named) & set(tosses):
        return columns.give("columns", family)
    named = [name for name in named if name in tosses] or named
    if (
        len(named) == 1
        and len(family) < 2
        and (named[0] in tosses or not tosses)
        and (len(tosses) < 2 or named != columns.named("heads"))
    ):
        return _give_one_column(columns, named[0])
    if len(others) == 1 and (tosses or not columns.is_numeric(others[0])):
        return _give_one_column(columns, others[0])
    unexplained = [
        name
        for name in others
        if name not in tosses
        and (
            columns.is_numeric(name) or (any(_toss_lengths(samples[name])) and name != columns.table.names[0])
        )
    ]
    if not tosses or unexplained or len(family) > 1:
        raise columns.question()
    if len(tosses) == 1:
        return _give_one_column(columns, tosses[0])
    if any(map(columns.table.role, tosses)) or any(max(_toss_lengths(samples[name])) > 1 for name in tosses):
        raise columns.question()
    return columns.give("columns", tosses)


def _guess_group(columns: _Columns) -> None:
    """With a row per toss, a column such as "student" whose cells repeat says whose toss it is."""
    repeating = [
        name for name in columns.free if columns.table.role(name) != "trait" and columns.repeats(name)
    ]
    repeating = [name for name in repeating if len(set(columns.table.samples[name])) > 1]
    owners = [name for name in columns.named("label") if name in repeating]
    one_row_each = [name for name in columns.named("label") if not columns.repeats(name)]
    if len(owners) == 1 and not one_row_each:
        columns.give("group", owners)
    elif owners or (repeating and not one_row_each):
        raise columns.question("which_group", column=symbols.shortened((owners or repeating)[0]))


def toss_roles(table: Table, chosen: Roles) -> Roles:
    columns = _Columns(table, chosen)
    roles = columns.roles
    layouts = [role for role in _LAYOUTS if roles[role]]
    if len(layouts) > 1 or (
        layouts not in ([], ["heads"]) and (roles["tails"] or (roles["tosses"] and not roles["sequence"]))
    ):
        raise columns.question("two_layouts")
    if not layouts:
        _guess_layout(columns)
    if roles["heads"]:
        _give_counts(columns)
    columns.give("count", columns.named("count"))
    if not layouts and roles["count"] is None:
        sizes = [name for name in columns.named("size") if columns.is_numeric(name)]
        if roles["outcome"] or (roles["heads"] and roles["tosses"]):
            columns.give("count", sizes)
        elif sizes:
            raise columns.question()
    if roles["outcome"] and not layouts and roles["group"] is None:
        _guess_group(columns)
    return columns.finish()


def value_roles(table: Table, chosen: Roles) -> Roles:
    columns = _Columns(table, chosen)
    if not columns.roles["column"]:
        columns.roles["column"] = None
        frequencies = columns.named("count") + [name for name in columns.named("size") if not name.isascii()]
        others = [name for name in columns.candidates() if name not in frequencies]
        numeric = [name for name in others if columns.is_numeric(name)]
        if not numeric and (frequencies or columns.roles["count"]):  # 1, 2, 3 beside frequencies are values
            numeric = [name for name in columns.identifiers if table.role(name) is None]
        named = [name for name in numeric if table.role(name) == "value"]
        found = named if len(named) == 1 and not {"y", "Y"} & set(numeric) else numeric or others
        if len(found) != 1:
            raise columns.question()
        columns.give("column", found)
        columns.give("count", frequencies)
    columns.give("count", columns.named("count"))
    return columns.finish()

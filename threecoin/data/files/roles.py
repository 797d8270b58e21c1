"""Which column is which. What the user chose stands; the rest is filled in only where it is clear."""

import re
from itertools import pairwise
from typing import Any

from threecoin.data import symbols
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import kind_of
from threecoin.model.errors import InputError

TOSS_ROLES = ("heads", "tosses", "tails", "outcome", "sequence", "columns", "group", "count", "label")
VALUE_ROLES = ("column", "count", "label")

Roles = dict[str, Any]  # a column's name by role; "" for none, and None where nothing is chosen


class Casting:
    """The roles given so far, and the columns that are still free."""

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
        counting = all(cell.isascii() and cell.isdigit() and len(cell) < 19 for cell in cells)
        if not counting or role not in (None, "size") or len(self.table.names) == 1:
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

    def finish(self) -> Roles:
        if self.roles["label"] is None and not self.roles.get("group"):
            texts = [name for name in self.candidates() if kind_of(self.table.samples[name][0]) == "text"]
            names = self.named("label") + texts + [name for name in self.identifiers if name in self.free]
            self.roles["label"] = next(iter(names), None)
        return self.roles


def value_roles(table: Table, chosen: Roles) -> Roles:
    cast = Casting(table, chosen)
    if not cast.roles["column"]:
        cast.roles["column"] = None
        frequencies = cast.named("count") + [name for name in cast.named("size") if not name.isascii()]
        others = [name for name in cast.candidates() if name not in frequencies]
        numeric = [name for name in others if cast.is_numeric(name)]
        if not numeric and (frequencies or cast.roles["count"]):  # 1, 2, 3 beside frequencies are values
            numeric = [name for name in cast.identifiers if table.role(name) is None]
        named = [name for name in numeric if table.role(name) == "value"]
        found = named if len(named) == 1 and not {"y", "Y"} & set(numeric) else numeric or others
        if len(found) != 1:
            raise cast.question()
        cast.give("column", found)
        cast.give("count", frequencies)
    cast.give("count", cast.named("count"))
    return cast.finish()

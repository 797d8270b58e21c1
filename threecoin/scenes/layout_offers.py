"""The layouts that a table can support, best first. Each is tried on the table's first rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from threecoin.data.files import Book, Question, Reading
from threecoin.data.files.column import Column
from threecoin.data.files.reader import Layout
from threecoin.data.files.results import Choices
from threecoin.data.files.table import ROLES, Table
from threecoin.data.files.vocabulary import hint_of
from threecoin.model.errors import InputError
from threecoin.model.observations import MAX_TOSSES
from threecoin.scenes.attempts import ASKS_LAYOUT, reader_of, roles_in
from threecoin.scenes.registry import MODELS, Model
from threecoin.scenes.suitability import Suits, suitability

_MOST_CANDIDATES = 4  # columns tried for one role
_MOST_READINGS = 12  # of one layout
_MOST_SLIPS = 3  # rows with an unreadable cell, which do not rule a layout out
_SHORTEST_TALLY = 3
_ONE_COLUMN = ("column", "outcome", "sequence")


@dataclass(frozen=True)
class Offer:
    model: Model
    layout: str
    columns: dict[str, list[str]]  # for each of its roles. Several for a role of one column are alternatives
    suits: Suits
    is_evident: bool  # whether the model's reader arrives at it unasked

    @property
    def roles(self) -> Choices:
        """As the reader takes them. What is left open is asked next."""
        settled = {
            role: names for role, names in self.columns.items() if role == "columns" or len(names) == 1
        }
        return {role: names if role == "columns" else names[0] for role, names in settled.items()}


_latest: WeakKeyDictionary[Book, tuple[Choices, list[Offer]]] = WeakKeyDictionary()


def _read(model: Model, table: Table, choices: Choices) -> Reading[Any]:
    table.given = dict(choices)
    table.restart()
    return reader_of(model).read(table)


def _evident_layout(model: Model, table: Table, answers: Choices) -> str | None:
    try:
        _read(model, table, answers)
    except InputError as problem:
        if problem.code in ASKS_LAYOUT:
            return None
    return table.choices.get("layout")


def _candidates(table: Table, question: Question) -> list[Any]:
    """The answers that are worth trying."""
    keyword, columns = question.keyword, [table.columns[o] for o in question.options if o in table.columns]
    columns = [column for column in columns if column.kind != "id" or not column.hint]
    if keyword == "columns":
        fitting = [c.name for c in columns if _suits_as_one_of_several(c, question)]
        names = table.choices.get("columns") or fitting
        return [names] * (len(names) > 1 and "columns" not in table.given)
    if keyword == "exposure":
        return [question.options[0], ""]
    if keyword not in ROLES or "" in question.options or question.code == "zeros_lost":
        return [""] if "" in question.options else question.options[:1]
    if keyword in ("outcome", "sequence"):
        return [c.name for c in columns if c.kind in ("toss", "sequence") or _recurs(c)][:_MOST_CANDIDATES]
    numbers = [c for c in columns if c.numeric and (c.kind != "toss" or c.hint)]
    numbers.sort(key=lambda column: (column.kind == "id", column.hint == "trait"))
    return [column.name for column in numbers[:_MOST_CANDIDATES]] + [MAX_TOSSES] * (keyword == "tosses")


def _recurs(column: Column) -> bool:
    return 1 < len(column.times) <= column.times.total() / 2


def _suits_as_one_of_several(column: Column, question: Question) -> bool:
    if column.kind == "id" or question.code == "which_measurements":
        return column.kind == "number"
    return column.kind == "toss" or _recurs(column)


def _readings(model: Model, table: Table, choices: Choices, slips: int = 0) -> Iterator[Reading[Any]]:
    """Every way of answering the reader's questions that ends in data."""
    try:
        yield _read(model, table, choices)
    except Question as question:
        if question.keyword not in choices:
            for answer in _candidates(table, question):
                yield from _readings(model, table, choices | {question.keyword: answer}, slips)
    except InputError as error:
        row = error.details.get("row")
        if slips and error.code.startswith("cell_") and isinstance(row, int):
            skipped = table.skipped
            table.skipped = skipped | table.mask([row - table.first_row])
            found = list(_readings(model, table, choices, slips - 1))
            table.skipped = skipped
            yield from found


def _suits(model: Model, reading: Reading[Any], is_evident: bool) -> Suits:
    """Where the columns' names do not say what they are, their numbers must."""
    data, choices, suits = reading.data, reading.choices, suitability(model, reading)
    if (
        choices["layout"] == "questions"
        and suits < Suits.PLAIN
        and data.size < 2 * max(map(len, data.answers))
    ):
        return Suits.POOR  # its numbers hardly recur
    if is_evident:
        return suits
    if choices["layout"] == "tails":
        return Suits.PLAIN if data.shortest == data.longest else Suits.POOR
    if choices["layout"] == "counts":
        if choices["tosses"] == MAX_TOSSES:  # it stands for a total that is yet to be given
            return Suits.POOR
        is_total = data.shortest == data.longest or hint_of(choices["tosses"]) in ("tosses", "size")
        return Suits.PLAIN if is_total else Suits.POSSIBLE
    if choices.get("count") and choices.get("column"):
        is_tally = set(np.sign(np.diff(data.x))) in ({1}, {-1}) and len(data) >= _SHORTEST_TALLY
        return Suits.POOR if not is_tally else Suits.PLAIN if suits else Suits.POSSIBLE
    return suits if data.width > 1 else min(suits, Suits.POSSIBLE)


def _offer(model: Model, layout: Layout, table: Table, answers: Choices, is_evident: bool) -> Offer | None:
    slips = min(_MOST_SLIPS, max(int(table.filled.sum()) // 5, is_evident))
    readings = _readings(model, table, answers | {"layout": layout.name}, slips)
    tried = [
        (
            _suits(model, one, is_evident),
            _without_exposure(roles_in(one.choices, one.columns)),
            _coherence(one),
        )
        for one in islice(readings, _MOST_READINGS)
    ]
    if not tried:
        return None
    suits, columns, _ = max(tried, key=lambda entry: (entry[0], len(entry[1]), entry[2]))
    if len(columns) == 1 and (role := next(iter(columns))) in _ONE_COLUMN:
        columns = {role: list(dict.fromkeys(own[role][0] for _, own, _ in tried if own.keys() == {role}))}
    return Offer(model, layout.name, columns, suits, is_evident)


def _without_exposure(roles: dict[str, list[str]]) -> dict[str, list[str]]:
    """An exposure is never assumed. It is asked about next."""
    return {role: names for role, names in roles.items() if role != "exposure"}


def _coherence(reading: Reading[Any]) -> float:
    """Heads rise with the tosses that they are out of."""
    if reading.choices["layout"] != "counts":
        return 0
    heads, tosses = reading.data.heads, reading.data.tosses
    return float(np.corrcoef(heads, tosses)[0, 1]) if np.ptp(heads) and np.ptp(tosses) else 0


def _all_offers(book: Book, answers: Choices) -> list[Offer]:
    try:
        table = book.sample.table(answers)
    except InputError:
        return []
    given, found = table.given | {"skip": ""}, list[Offer]()  # no row is asked about
    for model in MODELS:
        evident = _evident_layout(model, table, given)
        offers = (_offer(model, one, table, given, one.name == evident) for one in reader_of(model).layouts)
        found += filter(None, offers)
    return found


def layout_offers(book: Book, answers: Choices, on_show: Model) -> list[Offer]:
    """`answers` are those about the sheet, which hold for any layout."""
    sheet = {keyword: value for keyword, value in answers.items() if keyword not in ("skip", "keep")}
    known_for, found = _latest.get(book, (None, []))
    if known_for != sheet or not found:
        _latest[book] = sheet, (found := _all_offers(book, answers))

    def merit(offer: Offer) -> tuple[object, ...]:
        used = len(offer.columns) + len(offer.columns.get("columns", "_")) - 1
        return offer.suits, offer.is_evident, used, offer.model is on_show

    return sorted(found, key=merit, reverse=True)

"""What a reader hands back: data with the table that they came from, or a question."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from threecoin.data.files.grid import Array, Columns
from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError
from threecoin.model.observations import Observations
from threecoin.text import Words

MOST_LISTED = 20
# The notes on rows that are left out. The keyword `keep` overrules the first few.
PUT_BACK = ("summary", "subtotal", "absent", "skipped", "header", "footnote", "hidden_skipped")
LEFT_OUT = (*PUT_BACK, "missing", "unexposed", "above_header")  # the other notes are on rows kept

Choices = dict[str, Any]  # the readers' keywords. "" says that no column has a role
Data = TypeVar("Data", bound=Observations, covariant=True)


def _listing(items: Any, form: str = "“{}”") -> list[str]:
    listed = [form.format(shortened(str(item))) for item in items[:MOST_LISTED] if item]
    return listed + ["…"] * (len(items) > MOST_LISTED)


class Question(InputError):
    """The file can be read in several ways. Setting `keyword` to one of `options` settles it.

    The keyword "columns" stands for all those that name a column. The option "" stands for none.
    """

    def __init__(self, code: str, /, keyword: str, options: list[str], **details: object) -> None:
        self.keyword, self.options = keyword, options
        super().__init__(code, keyword=keyword, options=options, **details | {"listed": _listing(options)})


def unknown(keyword: str, given: object, options: Any, code: str = "unknown_choice") -> Question:
    return Question(code, keyword, list(options), given=shortened(str(given)))


@dataclass(frozen=True, eq=False)
class Note:
    """Something the user must be told. `code` names a sentence under `reading.`."""

    code: str
    rows: Array  # as a spreadsheet numbers them
    names: tuple[str, ...] = ()  # of those rows, if they are few; or of the columns meant, if there are none

    def message(self, words: Words) -> str:
        form = "row" if len(self.rows) == 1 else "rows" if len(self.rows) <= MOST_LISTED else "many_rows"
        rows = words(f"reading.{form}", rows=_listing(self.rows, "{}"), n=len(self.rows))
        rows = words("reading.named", rows=rows, names=_listing(self.names)) if self.names else rows
        return words(f"reading.{self.code}", rows=rows, names=_listing(self.names))


@dataclass(frozen=True, eq=False)
class Reading(Generic[Data]):
    data: Data
    choices: Choices  # they name the columns used, and give the same data with nothing left to ask
    notes: list[Note]
    columns: Columns  # the user's whole table
    first_row: int  # the number that a spreadsheet gives to the first cell of each column
    observation: Array  # for each row of the table, its index in `data`, or -1
    heads_name: str = ""  # the column or the outcome that was counted as heads

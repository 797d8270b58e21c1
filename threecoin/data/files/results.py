"""What a reader hands back: data with notes on what was left out, or a question."""

import warnings
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError
from threecoin.model.observations import Integers, Observations
from threecoin.text import Words

MOST_LISTED = 20

Data = TypeVar("Data", bound=Observations, covariant=True)


def listing(items: list[str] | Integers) -> list[str]:
    return [str(item) for item in items[:MOST_LISTED]] + ["…"] * (len(items) > MOST_LISTED)


class Question(InputError):
    """The file can be read in several ways. Setting `keyword` to one of `options` settles it.

    The keyword "columns" stands for all those that name a column.
    """

    def __init__(self, code: str, /, *, keyword: str, options: list[str], **details: object) -> None:
        self.keyword = keyword
        self.options = options
        details["listed"] = listing([f"“{shortened(option)}”" for option in options])
        super().__init__(code, keyword=keyword, options=options, **details)


@dataclass(frozen=True, eq=False)
class Note:
    """Something the user must be told about `rows`. `code` names a sentence under `reading.`."""

    code: str
    rows: Integers

    def message(self, words: Words) -> str:
        listed = listing(self.rows)
        rows = words("reading.rows" if len(self.rows) > 1 else "reading.row", rows=listed, n=len(self.rows))
        return words(f"reading.{self.code}", rows=rows)


@dataclass(frozen=True)
class Reading(Generic[Data]):
    data: Data
    choices: dict[str, Any]  # the keywords that give the same data with nothing left to ask
    notes: list[Note]
    heads_name: str = ""  # the column or the outcome that was counted as heads

    def warn(self) -> None:
        for note in self.notes:
            warnings.warn(note.message(Words()), stacklevel=3)

"""Finding rows in a long table."""

from dataclasses import dataclass

import numpy as np

from threecoin.scenes.attempts import Attempt

_MOST_FOUND = 100


@dataclass(frozen=True)
class RowSearch:
    """Rows go by the numbers that a spreadsheet shows."""

    text: str = ""
    found: tuple[int, ...] = ()  # the first matches
    matches: int = 0
    opened: int = 0  # without a search, the first of a run of rows that the user asked to see

    @classmethod
    def of(cls, attempt: Attempt, text: str) -> "RowSearch":
        """The row that has this number, or else the rows in which a cell holds this text."""
        if not (text := text.strip()[:100]):
            return cls()
        rows = np.flatnonzero(attempt.columns.holding(text)) + attempt.first_row
        number = int(digits) if (digits := text.replace(",", "")).isdecimal() else 0
        numbered = [number] * (0 <= number - attempt.first_row < attempt.columns.height)
        others = rows[rows != number] if numbered else rows
        return cls(text, (*numbered, *others[:_MOST_FOUND].tolist()), len(numbered) + len(others))

"""Rows as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# Where a spreadsheet might begin a cell, whichever separator its locale expects.
FORMULA = r"(^|[;\t\r\n])([ \"]*[=+\-@＝＋－＠])"


def csv_file(rows: Iterable[Iterable[str | float]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it. No text passes for a formula; numbers stay numbers."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [re.sub(FORMULA, r"\1'\2", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return file.getvalue().encode("utf-8-sig", "replace")

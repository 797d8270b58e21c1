"""Finding the row of column names among titles, notes and data."""

from collections import Counter
from dataclasses import dataclass

from threecoin.data.files.vocabulary import MISSING, Kind, kind_of, plain, role_of
from threecoin.data.symbols import outcome_words

_SEARCHED_ROWS = 40
_PREAMBLE_ROWS = 8


@dataclass(frozen=True)
class Start:
    """Where a table begins. Indices count from the top of the sheet."""

    row: int
    is_header: bool
    doubtful: bool = False
    skipped: tuple[int, ...] = ()  # rows above the header that could be taken for data


@dataclass(frozen=True)
class _Row:
    index: int
    cells: dict[int, str]  # the filled ones, by column
    kinds: dict[int, Kind]

    def holds(self, data: dict[int, Kind]) -> bool:
        return any(data.get(column) == kind for column, kind in self.kinds.items())

    @property
    def is_remark(self) -> bool:
        first = plain(next(iter(self.cells.values())))
        return first.endswith(":") or first.startswith(("# ", "//"))

    @property
    def known_names(self) -> int:
        return sum(role_of(cell) is not None for cell in self.cells.values())


def _data_columns(rows: list[_Row]) -> dict[int, Kind]:
    """The columns that hold numbers or words for tosses."""
    found: dict[int, Kind] = {}
    for column in {column for row in rows for column in row.cells}:
        kinds = Counter(row.kinds[column] for row in rows if column in row.kinds)
        kind: Kind = "number" if kinds["number"] >= kinds["word"] else "word"
        if kinds[kind] and 3 * kinds[kind] >= kinds["text"]:
            found[column] = kind
    return found


def _has_numbered_names(row: _Row, below: list[_Row]) -> bool:
    """Whether the row is like "student,2023,2024", or like "1,2,3" over ones and zeros."""
    texts = [cell for column, cell in row.cells.items() if row.kinds[column] == "text"]
    if any(len(cell) > 1 and role_of(cell) in ("label", "index") for cell in texts):
        return True
    numbers = {column: cell for column, cell in row.cells.items() if row.kinds[column] == "number"}
    counting = [[str(first + i) for i in range(len(numbers))] for first in (0, 1)]
    under = {other.cells[c] for other in below for c in numbers if other.kinds.get(c) == "number"}
    return len(numbers) > 2 and list(numbers.values()) in counting and bool(below) and under <= {"0", "1"}


def _spellings_below(column: int, below: list[_Row]) -> set[str]:
    return {plain(row.cells[column]) for row in below if column in row.cells} - (MISSING - {"-"})


def _is_odd_word(cell: str, below: set[str]) -> bool:
    """Whether the cell is like "Pass" above "yes" and "no": either a name or one more spelling."""
    word, words = plain(cell), outcome_words(below)
    return word in words and word not in below and not word.isdigit() and words[word] in map(words.get, below)


def _start_among_text(rows: list[_Row]) -> Start:
    """With no numbers to go by, as in a column of "good" and "bad": a name does not recur below itself."""
    width = max(len(row.cells) for row in rows)
    wide = [row for row in rows if len(row.cells) == width]
    first, *below = wide[next((i for i, row in enumerate(wide[:3]) if row.known_names), 0) :]
    spellings = {column: _spellings_below(column, below) for column in first.cells}
    if any(plain(cell) in spellings[column] for column, cell in first.cells.items()):
        return Start(first.index, False)
    return Start(first.index, True, not first.known_names and any(len(s) == 1 for s in spellings.values()))


def _filled_rows(head: list[list[str]]) -> list[_Row]:
    filled = [{column: cell.strip() for column, cell in enumerate(row) if cell.strip()} for row in head]
    kinds = {cell: kind_of(cell) for cell in {cell for cells in filled for cell in cells.values()}}
    return [
        _Row(index, cells, {column: kinds[cell] for column, cell in cells.items()})
        for index, cells in enumerate(filled)
        if cells
    ]


def _name_rows(rows: list[_Row], data: dict[int, Kind], width: int) -> list[_Row]:
    """The rows above the data that could name its columns."""
    found: list[_Row] = []
    widest_data = 0  # a header is wider than any row above it that holds a number, such as "Week,2"
    for position, row in enumerate(rows[:_SEARCHED_ROWS]):
        if row.is_remark and len(row.cells) <= 2:
            continue
        if not row.holds(data):
            named = any(row.kinds.get(column, "missing") != "missing" for column in data)
            spans = len(row.cells) > 1 or width == 1 or (width == 2 and 0 not in row.cells)
            # A row of mistakes may follow rows with gaps, so only known names may follow numbers.
            if named and spans and len(row.cells) > widest_data and (row.known_names or not widest_data):
                found.append(row)
        elif not found and not widest_data and _has_numbered_names(row, rows[position + 1 :]):
            found.append(row)
        elif found and len(found[-1].cells) >= width:
            break
        else:
            widest_data = max(widest_data, len(row.cells))
    return found


def _rank(row: _Row) -> tuple[int, ...]:
    wordy = not any(symbol.isdigit() for cell in row.cells.values() for symbol in cell[:100])
    return len(row.cells), row.known_names, wordy, row.index


def find_start(head: list[list[str]]) -> Start | None:
    """None if the rows are all empty."""
    rows = _filled_rows(head)
    if not rows:
        return None
    last, wide = rows[-1], sum(len(row.cells) > 1 for row in rows)
    if wide == 1 and last.known_names > 1 and set(last.kinds.values()) == {"word", "text"}:
        return Start(last.index, True)  # "heads,tosses" with nothing below it is not a toss
    data = _data_columns(rows)
    if not data:
        return _start_among_text(rows)
    width = Counter(len(row.cells) for row in reversed(rows) if row.holds(data)).most_common(1)[0][0]
    # Known names mark the header even below lines that are as wide as the table, such as "Class,3".
    certain = [row for row in rows[:_PREAMBLE_ROWS] if row.known_names > 1 and not row.holds(data)]
    if candidates := _name_rows(rows, data, width) + certain[:1]:
        header = max(candidates, key=_rank)
        above = [row for row in rows if row.index < header.index and len(row.cells) >= width]
        skipped = tuple(row.index for row in above if row.holds(data) and not row.is_remark)
        first_cell, *others = header.cells.values()
        # "170 cm" above plain numbers may as well be a mistyped value as a name.
        return Start(header.index, True, not others and first_cell[0].isdigit(), skipped)

    first = next(row for row in rows if len(row.cells) >= width or row.holds(data))
    below = [row for row in rows if row.index > first.index]
    odd = [_is_odd_word(cell, _spellings_below(c, below)) for c, cell in first.cells.items() if c in data]
    doubtful = bool(odd) and all(odd)
    return Start(first.index, doubtful, doubtful)

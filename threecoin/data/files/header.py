"""Finding the column names among titles, notes and data."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from threecoin.data import symbols
from threecoin.data.files.grid import Grid
from threecoin.data.files.vocabulary import MISSING, TICKS, hint_of, kind_of, plain
from threecoin.model.errors import InputError

_SEARCHED_ROWS = 40
_PREAMBLE_ROWS = 8
_OF_A_PIVOT = ("labels", "values")  # a pivot table's own words, above the user's


@dataclass(frozen=True)
class Header:
    """Indices count from the top of the sheet."""

    first: int  # the first row of data
    names: list[str] = field(default_factory=list)
    doubtful: bool = False  # the names could be data
    skipped: tuple[int, ...] = ()  # rows above that could be taken for data
    below: int = 0  # how many of the rows from `first` on say more about the columns


@dataclass(frozen=True)
class _Row:
    index: int
    cells: dict[int, str]  # the filled ones, by column
    kinds: dict[int, str]

    def holds(self, data: dict[int, str]) -> bool:
        """A word for a toss may also be a name, so numbers decide if there should be any."""
        pairs = {(data[c], kind) for c, kind in self.kinds.items() if c in data and kind != "missing"}
        return ("number", "number") in pairs or (("word", "word") in pairs and "number" not in dict(pairs))

    @property
    def is_remark(self) -> bool:
        first = plain(next(iter(self.cells.values())))
        return first.endswith(":") or first.startswith(("# ", "//"))

    @property
    def known_names(self) -> int:
        return sum(
            hint_of(cell) is not None and plain(cell) not in _OF_A_PIVOT for cell in self.cells.values()
        )

    @property
    def is_distinct(self) -> bool:
        return len(set(self.cells.values())) == len(self.cells)

    @property
    def is_for_programs(self) -> bool:
        """Survey tools put a row of JSON under the questions."""
        return all(cell.startswith('{"') and cell.endswith("}") for cell in self.cells.values())


def _data_columns(rows: list[_Row]) -> dict[int, str]:
    """The columns that hold numbers or words for tosses."""
    found = {}
    for column in {column for row in rows for column in row.cells}:
        kinds = Counter(row.kinds[column] for row in rows if column in row.kinds)
        kind = "number" if kinds["number"] >= kinds["word"] else "word"
        if kinds[kind] and 3 * kinds[kind] >= kinds["text"]:
            found[column] = kind
    return found


def _has_numbered_names(row: _Row, below: list[_Row]) -> bool:
    """Whether the row is like "student,2023,2024", or like "1,2,3" over ones and zeros."""
    texts = [cell for column, cell in row.cells.items() if row.kinds[column] == "text"]
    if any(len(cell) > 1 and hint_of(cell) in ("label", "index") and cell[-1].isalpha() for cell in texts):
        return True
    numbers = {column: cell for column, cell in row.cells.items() if row.kinds[column] == "number"}
    counting = [[str(first + i) for i in range(len(numbers))] for first in (0, 1)]
    if len(numbers) < 3 or list(numbers.values()) not in counting or not below:
        return False
    return all(row.cells[c] in "01" for row in below[:10] for c in numbers if row.kinds.get(c) == "number")


def _name_rows(rows: list[_Row], data: dict[int, str], width: int) -> list[_Row]:
    """The rows that could name the columns."""
    found: list[_Row] = []
    widest_data = 0  # a header is wider than any row above it that holds a number, such as "Week,2"
    for position, row in enumerate(rows[:_SEARCHED_ROWS]):
        if (row.is_remark and len(row.cells) <= 2) or row.is_for_programs:
            continue
        if any(row.cells == other.cells for other in found):
            continue
        if not row.holds(data):
            named = any(row.kinds.get(column, "missing") != "missing" for column in data)
            spans = len(row.cells) > 1 or width == 1 or (width == 2 and 0 not in row.cells)
            # A row of mistakes may follow rows with gaps, so only known names may follow numbers.
            follows = not widest_data or (row.known_names and len(row.cells) > widest_data)
            found += [row] * bool(named and spans and follows)
        elif not found and not widest_data and _has_numbered_names(row, rows[position + 1 :]):
            found.append(row)
        elif found and len(found[-1].cells) >= width:
            break
        elif not _has_numbered_names(row, rows[position + 1 :]):
            widest_data = max(widest_data, len(row.cells))
    # Known names mark the header even below lines that are as wide as the table, such as "Class,3".
    return found + [row for row in rows[:_PREAMBLE_ROWS] if row.known_names > 1 and not row.holds(data)][:1]


def _joined(upper: _Row, lower: _Row, data: dict[int, str]) -> list[str]:
    """The names in a header of two rows, such as "Toss" over 1, 2, 3. Empty if these are not one."""
    own = {column: cell for column, cell in lower.cells.items() if upper.cells.get(column) != cell}
    spans = any(column > min(upper.cells) and column not in upper.cells for column in own)
    numbered = spans and list(own.values())[:2] == ["1", "2"]
    named = not lower.holds(data) and any(lower.kinds[c] != "missing" for c in own.keys() & data)
    times = Counter(own.values())
    belongs = min(upper.cells) not in own or (spans and len(times) < len(own))
    if not (belongs and (named or numbered)) or len(upper.cells) < 2 or upper.is_remark:
        return []
    names, heading = [], ""
    for column in range(max(*upper.cells, *own) + 1):
        heading, cell = upper.cells.get(column, heading if column in own else ""), own.get(column, "")
        addition = cell if spans or not cell else f"({cell.strip('()')})"  # a unit
        names.append(cell if hint_of(cell) and times[cell] == 1 else f"{heading} {addition}")
    return names


def _above_row_numbers(rows: list[_Row], data: dict[int, str], width: int) -> _Row | None:
    """R and pandas give their row numbers no name, and these may be the only numbers there are."""
    above = list(takewhile(lambda row: not row.holds(data), rows))
    if len(data) != 1 or not above or min(data) >= min(above[-1].cells) or len(above[-1].cells) < width - 1:
        return None
    return above[-1]


def _more_about_columns(rows: list[_Row], data: dict[int, str]) -> list[_Row]:
    """The rows under the names that also describe each column: its question, its unit or its code."""

    def describes(row: _Row) -> bool:
        cells = [row.cells[c] for c in data if row.kinds.get(c) == "text"]
        worded = all(cell[-1] in "?？" or not any(map(str.isdigit, cell)) for cell in cells)
        return row.is_for_programs or (worded and len(set(cells)) == len(data) > 1)

    return list(takewhile(describes, rows[:3]))


def _guess(rows: list[_Row], data: dict[int, str]) -> tuple[_Row, bool | None]:
    """The table's first row, and whether it names the columns. None if that is in doubt."""
    widths = Counter(len(row.cells) for row in reversed(rows) if row.holds(data))
    width = widths.most_common(1)[0][0] if data else max(len(row.cells) for row in rows)
    if data and (found := _name_rows(rows, data, width)):
        wordy = {row.index: not any(map(str.isdigit, "".join(row.cells.values())[:1000])) for row in found}
        row = max(found, key=lambda row: (len(row.cells), row.known_names, wordy[row.index], row.index))
        # "170 cm" above plain numbers may as well be a mistyped value as a name.
        mistyped = len(data) == 1 and row.cells.get(min(data), " ")[0].isdigit() and not row.known_names
        return row, None if mistyped else True
    if corner := _above_row_numbers(rows, data, width):
        return corner, True
    wide = [row for row in rows if len(row.cells) >= width or row.holds(data)]
    first = wide[0] if data else next((r for r in wide[:3] if r.known_names and r.is_distinct), wide[0])
    strange = []  # a name does not recur below itself
    for column in first.cells.keys() & (data or first.cells):
        below = Counter(plain(row.cells.get(column, "")) for row in rows if row.index > first.index)
        word, words = plain(first.cells[column]), symbols.vocabulary_of(below)
        if not data and first.is_distinct and first.known_names and below.keys() == {word, ""}:
            continue  # some survey tools tick a box by repeating its name
        opposite = word in words and words[word] not in map(words.get, below)
        odd = word in symbols.SIDES and not word.isdigit() and not opposite and below.keys() & words
        strange.append(word not in below and bool(odd or not data))
        lone = len(written := below.keys() - (MISSING - {"-"})) == 1 and written.isdisjoint(TICKS)
        if not data and not first.known_names and lone and all(strange):
            return first, None  # "good" above nothing but "bad"
    return first, (None if data else True) if all(strange) else False


def find_header(grid: Grid, given: bool | None) -> Header:
    filled = [{column: cell.strip() for column, cell in enumerate(row) if cell.strip()} for row in grid.head]
    kinds = {cell: kind_of(cell) for cell in {cell for cells in filled for cell in cells.values()}}
    rows = [_Row(i, cells, {c: kinds[cells[c]] for c in cells}) for i, cells in enumerate(filled) if cells]
    # "heads,tosses" with nothing below it is not a toss.
    alone = sum(len(row.cells) > 1 for row in rows) == 1 and rows[-1].known_names > 1
    if not rows or (alone and set(rows[-1].kinds.values()) == {"word", "text"}):
        raise InputError("empty_file")
    data = _data_columns(rows)
    top, is_header = _guess(rows, data)
    above = [row for row in rows if row.index < top.index and len(row.cells) >= len(top.cells)]
    skipped = tuple(row.index for row in above if row.holds(data) and not row.is_remark)
    if given is False or (given is None and is_header is False):
        return Header(top.index, skipped=skipped)
    header = Header(top.index + 1, grid.head[top.index], given is None and is_header is None, skipped)
    at = rows.index(top)
    for upper, lower in pairwise(rows[max(at - 1, 0) : at + 2]):
        if lower.index == upper.index + 1 and (names := _joined(upper, lower, data)):
            return replace(header, first=lower.index + 1, names=names)
    numbers = [row[0] for row in grid.head[header.first :][:3] if len(row) == len(header.names) + 1]
    if grid.separator in (" ", "\t") and numbers in (["0", "1", "2"], ["1", "2", "3"]):
        return replace(header, names=["", *header.names])  # R gives its row numbers no place in the header
    more = _more_about_columns(rows[at + 1 : -1], data)
    return replace(header, below=more[-1].index - top.index) if more else header

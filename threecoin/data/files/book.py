"""An opened file, to be read in as many ways as the user tries."""

import csv
import locale
import os
from copy import copy
from functools import cached_property
from typing import IO

from threecoin.data.files import delimited, workbook
from threecoin.data.files.grid import Grid
from threecoin.data.files.results import Choices, Question, unknown
from threecoin.data.files.table import Table
from threecoin.data.limits import MAX_FILE_MB, MB
from threecoin.data.symbols import shortened
from threecoin.model.errors import InputError

MAX_BYTES = MAX_FILE_MB * MB
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 2_000, 100_000
# By the user's language, those to try in turn after any byte-order mark. English is read everywhere, so it
# gets GB2312: Müller in Windows-1252 is not valid in that, as it is in GB18030.
_ENCODINGS: dict[tuple[str, ...], list[str]] = {
    ("zh", "chinese"): ["utf-8", "gb18030", "cp1252"],
    ("de", "german", "fr", "es", "spanish", "it", "pt", "portuguese", "nl", "dutch"): ["utf-8", "cp1252"],
    ("",): ["utf-8", "gb2312", "cp1252", "gb18030"],
}
_OPTIONS: dict[str, list[object]] = {
    "header": ["yes", "no", True, False],
    "decimal": [".", ","],
    "empty": ["no", "missing"],
    "hidden": ["keep", "skip"],
}

File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]


def _system_language() -> str:
    return os.getenv("LC_ALL") or os.getenv("LANG") or locale.getlocale()[0] or ""


class Book:
    """The sheets of a workbook, or text, which is one sheet without a name."""

    def __init__(self, content: bytes | str | dict[str, Grid], language: str | None = None) -> None:
        """The user's `language`, by default the system's, says which encodings are likely."""
        language = (language or _system_language()).lower()
        self._encodings = next(found for names, found in _ENCODINGS.items() if language.startswith(names))
        if len(content) > MAX_BYTES:
            raise InputError("file_too_large", limit=MAX_FILE_MB)
        if isinstance(content, bytes) and content.startswith(workbook.SIGNATURES):
            content = workbook.read_sheets(content)
        self._content, self._parsed = content, dict[tuple[str | None, bool], Grid]()
        self._most_characters: int | None = None
        self.is_sample = False
        self.sheet_names = [name for name in content if name] if isinstance(content, dict) else []
        self.encoding = ""  # the one in which bytes were last read, unless they are plain ASCII

    def _text(self, content: bytes | str, encoding: str | None) -> str:
        from bs4.dammit import UnicodeDammit

        if isinstance(content, str) or not content:
            return str(content or "")
        decoded = UnicodeDammit(content, [encoding] if encoding else [], user_encodings=self._encodings)
        self.encoding = "" if content.isascii() and b"\0" not in content else decoded.original_encoding or ""
        if encoding and decoded.original_encoding != decoded.find_codec(encoding):
            raise InputError("not_this_encoding", given=shortened(encoding))
        return decoded.unicode_markup or ""

    def _grid(self, given: Choices) -> Grid:
        if isinstance(self._content, dict):
            sheet = given.get("sheet") if self.sheet_names else ""
            if sheet is None and len(self.sheet_names) > 1:
                raise Question("which_sheet", "sheet", self.sheet_names)
            if sheet is not None and sheet not in self._content:
                raise unknown("sheet", sheet, self.sheet_names)
            return self._content[sheet or next(iter(self._content))]
        key = given.get("encoding"), given.get("decimal") == ","
        if key not in self._parsed:
            try:
                text = self._text(self._content, key[0])
                if self._most_characters:
                    text = text[: max(text.rfind(end, 0, self._most_characters) for end in "\r\n")]
                self._parsed = {key: delimited.read_grid(text, key[1])}
            except (UnicodeEncodeError, csv.Error):
                raise InputError("not_a_table") from None
        return self._parsed[key]

    @property
    def separator(self) -> str | None:
        """Between the cells of text, as it was last read."""
        return next((grid.separator for grid in self._parsed.values()), None)

    @property
    def size(self) -> int:
        """The bytes that it takes up."""
        grids = self._content if isinstance(self._content, dict) else self._parsed
        cells = sum(column.nbytes for grid in grids.values() for column in grid.columns)
        return cells + len(self._content)

    @property
    def sample(self) -> "Book":
        """The first rows of a long file, on which readings can be tried quickly. A short file is its own."""
        return self._sample or self

    @cached_property
    def _sample(self) -> "Book | None":
        sample = copy(self)
        sample.is_sample, sample._parsed = True, {}
        if isinstance(self._content, dict):
            if all(len(grid.columns[0]) <= _SAMPLE_ROWS for grid in self._content.values()):
                return None
            sample._content = {name: grid.first(_SAMPLE_ROWS) for name, grid in self._content.items()}
        elif len(self._content) > 4 * _SAMPLE_CHARACTERS:  # in any encoding
            sample._most_characters = _SAMPLE_CHARACTERS
        else:
            return None
        return None if self.is_sample else sample

    def table(self, choices: Choices) -> Table:
        given = {keyword: value for keyword, value in choices.items() if value is not None}
        for keyword, options in _OPTIONS.items():
            if given.get(keyword, options[0]) not in options:
                raise unknown(keyword, given[keyword], options[:2])
        if self.is_sample:  # they may name rows beyond it
            given = {key: value for key, value in given.items() if key not in ("skip", "keep")} | {"skip": ""}
        if "header" in given:
            given["header"] = given["header"] in ("yes", True)
        return Table(self._grid(given), given)


def open_any(file: File) -> Book:
    if isinstance(file, str | os.PathLike):
        try:
            with open(file, "rb") as stream:
                content: str | bytes = stream.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError("cannot_open", path=os.fspath(file)[:200]) from error
    elif isinstance(file, bytes | bytearray | memoryview):
        content = bytes(file)
    elif hasattr(file, "read"):
        try:
            content = file.read(MAX_BYTES + 1)
        except UnicodeDecodeError:
            raise InputError("wrong_encoding") from None
    else:
        raise InputError("not_a_file", given=type(file).__name__)
    return Book(content)

"""A column's cells, and what it looks like, going by its name and the first of them."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threecoin.data import symbols
from threecoin.data.files.grid import HEAD_ROWS, Array, Mask, as_numpy, matching, packed, unpacked
from threecoin.data.files.vocabulary import DATE, MISSING, TICKS, plain, single_toss

_PADDING = " \t\r\n\u00a0\u202f\u3000" + "".join(map(chr, symbols.INVISIBLE))
_QUANTITY = re.compile(r"(?!\d\d?:\d)[-+(<>~$€£¥ ]*[.,]?\d|[-+]?inf$")  # 170 cm, but not 9:30
_RUN = re.compile("0[01]+")  # no number is written so
_ORDINAL = re.compile(r"[0-9]{1,18}(?:\.0*)?(?:e\+0\d)?")
_WHOLE = re.compile(r"\d+(?:[.,' ]\d{3})*(?:[.,]0+)?")


class Column:
    """Where cells repeat, each text is kept, and later interpreted, only once."""

    def __init__(self, name: str, hint: str | None, cells: pa.Array) -> None:
        self.name, self.hint, self.written = name, hint, (cells := packed(cells))
        self._codes: Array | None = None
        if isinstance(cells, pa.DictionaryArray):
            cells, self._codes = cells.dictionary, as_numpy(cells.indices)
        self.texts: pa.Array = pc.utf8_trim(cells, _PADDING)
        self.blank: Mask = self.per_row(as_numpy(pc.binary_length(self.texts)) == 0)

    def per_row(self, per_text: Array) -> Array:
        """From an entry per text to an entry per row."""
        if self._codes is None:
            return per_text
        return per_text.take(self._codes) if per_text.any() else np.zeros(len(self._codes), per_text.dtype)

    def cells(self, rows: Array) -> pa.Array:
        return self.texts.take(rows if self._codes is None else self._codes[rows])

    def tally(self, rows: Mask) -> Array:
        """How many of `rows` hold each text."""
        return rows if self._codes is None else np.bincount(self._codes[rows], minlength=len(self.texts))

    def matching(self, pattern: str) -> Mask:
        return self.per_row(matching(self.texts, pattern))

    def among(self, words: Collection[str]) -> Mask:
        return self.per_row(as_numpy(pc.is_in(pc.utf8_lower(self.texts), pa.array(words, self.texts.type))))

    @cached_property
    def keys(self) -> Array:
        """For each row a number that it shares with the cells that differ at most in case."""
        return self.per_row(as_numpy(pc.utf8_lower(self.texts).dictionary_encode().indices).astype(np.intp))

    def first_numbers(self) -> Array:
        """Roughly, to tell a sum from its parts: 1 and 0 for tosses, and NaN for other words."""
        return self._first_numbers

    @cached_property
    def _first_numbers(self) -> Array:
        cells = (plain(cell[:100]).replace(",", ".") for cell in unpacked(self.written[:HEAD_ROWS]).tolist())
        numbers = (symbols.SIDES.get(cell, cell.rstrip("%")) for cell in cells)
        return np.array([float(n) if re.fullmatch(r"-?[0-9]+\.?[0-9]*", n) else np.nan for n in numbers])

    def examine(self, used: Mask, leading: bool) -> None:
        """Set `kind` to "empty", "id", "toss", "sequence", "number" or "text". 1 and 0 are `numeric` too."""
        cells = self.cells(np.flatnonzero(used & ~self.blank)[:HEAD_ROWS]).to_pylist()
        spelt = {cell: plain(cell[:1000]) for cell in set(cells)}
        self.times = times = Counter(spelt[cell] for cell in cells if spelt[cell] not in MISSING)
        half, counts = times.total() / 2, set(filter(symbols.read_count, times))
        numbers = [t for t in times.keys() - counts if _QUANTITY.match(t) and not DATE.fullmatch(t)]
        runs = any(map(_RUN.fullmatch, times)) and not "".join(times).strip("01")
        self.numeric = sum(map(times.__getitem__, numbers)) >= half > 0 and not runs
        self.whole = self.numeric and all(map(_WHOLE.fullmatch, numbers))

        ordinals = [_ORDINAL.fullmatch(spelt[cell]) for cell in cells if self.numeric]
        steps = np.diff([float(found[0]) for found in ordinals if found])
        rising = self.numeric and len(steps) + 1 >= 0.7 * len(cells) and bool((steps > 0).all())
        self.counting = rising and len(steps) > 1 and (steps == 1).mean() >= 0.8  # a few may be deleted
        serial = self.counting or (leading and (rising or len(times) == len(cells) > 9))
        if self.hint == "row_names":  # R and pandas keep a row's number when they sort or sample
            self.hint, serial = "index", serial or (self.whole and len(times) == len(cells))
        if self.hint == "index" and self.numeric and not serial:
            self.hint = "size"  # "number" also says how many
        named = self.hint in ("label", "index") or (leading and self.counting and self.hint in (None, "size"))
        self.may_count = self.hint == "count" or (self.hint == "size" and self.whole)
        self.kind = "empty" if not times else "id" if named else "number" if self.numeric else "text"
        if self.kind == "text" and len(times) == 1 and times.keys() <= {*TICKS, plain(self.name)}:
            self.kind = "toss" if (self.blank & used).any() else "text"
        elif self.kind in ("number", "text"):
            lengths = {t: 2 if t in counts else len(symbols.tosses_in(single_toss(t))) for t in times}
            odd = [times[text] for text in lengths if not lengths[text]]
            if sum(odd) < half and not (self.numeric and len(odd) > (self.hint != "heads")):
                if sum(times[text] for text in lengths if lengths[text] <= 1) > half:
                    self.kind = "toss"
                elif not self.numeric or self.hint == "sequence" or max(lengths.values()) > 2:
                    self.kind = "sequence"

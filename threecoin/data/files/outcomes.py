"""Cells that hold tosses: one outcome each, a sequence, or a count such as 5/10."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threecoin.data import symbols
from threecoin.data.files.grid import Column, as_numpy
from threecoin.data.files.results import Question
from threecoin.data.files.table import Table
from threecoin.data.files.vocabulary import MISSING, plain, single_toss, spell_cell
from threecoin.model.observations import MAX_TOSSES, Integers

_UNREADABLE = (0, -1)
_MOST_SPELLINGS = 1000


def _meanings(seen: Counter[str], shown: dict[str, str], heads_value: str | None) -> dict[str, int]:
    """1 or 0 for each spelling that is understood."""
    words = symbols.outcome_words(seen)
    known = {text: int(words[text]) for text in seen if text in words}
    commonest = [text for text, _ in seen.most_common()]
    options = [shown[text] for text in seen]
    if heads_value is None:
        if len(known) < len(seen) <= 2:
            raise Question("which_heads", keyword="heads_value", options=options)
        return known or dict.fromkeys(commonest[:2], 0)  # so that a third spelling is the one refused
    heads = single_toss(plain(heads_value))
    if heads in words and (len(set(known.values())) == 2 or len(known) == len(seen) == 1):
        return {text: int(toss == int(words[heads])) for text, toss in known.items()}
    if heads not in seen:
        given = symbols.shortened(heads_value)
        raise Question("unknown_choice", keyword="heads_value", options=options, given=given)
    commonest.remove(heads)
    return {heads: 1} | dict.fromkeys(commonest[:1], 0)


def read_outcomes(table: Table, names: list[str], heads_value: str | None) -> tuple[Integers, Integers]:
    """Heads and tosses per row, over columns of one toss each. A missing cell adds to neither."""
    columns = [table.column(name) for name in names]
    seen: Counter[str] = Counter()
    shown: dict[str, str] = {}
    written: list[dict[str, str]] = []
    for column in columns:
        cells = column.tally(table.used, _MOST_SPELLINGS)
        written.append({cell: single_toss(plain(cell)) for cell in cells})
        for cell, text in written[-1].items():
            seen[text] += cells[cell]
            shown.setdefault(text, cell)
    missing = MISSING - {"-"} if "+" in seen else MISSING
    seen = Counter({text: times for text, times in seen.items() if text not in missing})
    meanings = dict.fromkeys(missing, 2) | _meanings(seen, shown, heads_value)

    table.heads_name = next((shown[text] for text in seen if meanings.get(text) == 1), "")

    heads, tosses = np.zeros((2, len(table.used)), np.int16)
    for column, texts in zip(columns, written, strict=True):
        found = pc.index_in(column.texts, pa.array(texts, column.texts.type)).fill_null(-1)
        meaning = np.array([*(meanings.get(text, 3) for text in texts.values()), 3], np.int8)
        per_row = column.spread(meaning[as_numpy(found)])
        table.refuse("cell_not_toss", column, per_row == 3)
        heads += per_row == 1
        tosses += per_row < 2
    table.note("gaps", (tosses > 0) & (tosses < len(columns)))
    return heads.astype(np.int64), tosses.astype(np.int64)


def _read_sequence(text: str, words: symbols.Spellings) -> tuple[int, int]:
    if text in MISSING:
        return 0, 0
    if fraction := symbols.FRACTION.fullmatch(text):
        heads, tosses = map(int, fraction.groups())
        return (heads, tosses) if heads <= tosses <= MAX_TOSSES else _UNREADABLE
    spelt = spell_cell(text, words)
    return (spelt.count("1"), len(spelt)) if spelt else _UNREADABLE


def _count_runs(column: Column, sample: list[str], words: symbols.Spellings) -> tuple[Integers, Integers]:
    """Heads and tosses of the texts written in the column's usual two symbols, and zeros for the rest."""
    usual = [symbol for symbol, _ in Counter("".join(sample)).most_common() if symbol in words][:2]
    heads, tosses = np.zeros((2, len(column.texts)), np.int64)
    letters = "".join(usual)
    if not any(set(letters) <= set(alphabet) for alphabet in symbols.ALPHABETS) or not letters:
        return heads, tosses
    texts = pc.ascii_lower(column.texts)
    pure = as_numpy(pc.binary_length(pc.utf8_trim(texts, letters + " ,"))) == 0
    for symbol in usual:
        times = as_numpy(pc.count_substring(texts, symbol)) * pure
        tosses += times
        heads += times * int(words[symbol])
    return heads, tosses


def read_sequences(table: Table, name: str, heads_value: str | None) -> tuple[Integers, Integers]:
    """Heads and tosses per row, from a column of whole trials. A missing cell has no tosses."""
    column, sample = table.column(name), table.samples[name]
    words = symbols.outcome_words({part for text in sample for part in re.findall(r"\w+", text)})
    heads, tosses = _count_runs(column, sample, words)
    rest = np.flatnonzero(tosses == 0)
    read: dict[str, tuple[int, int]] = {}
    unreadable = 0
    for index, cell in zip(rest, column.texts.take(rest).to_pylist(), strict=True):
        if cell not in read:
            read[cell] = _read_sequence(plain(cell), words)
            unreadable += read[cell] == _UNREADABLE
        heads[index], tosses[index] = read[cell]
        if unreadable == _MOST_SPELLINGS:  # more than a few totals rows: no need to see the rest
            table.refuse("cell_not_sequence", column, column.where(tosses < 0))
            unreadable = 0
    table.refuse("cell_not_sequence", column, column.where(tosses < 0))
    if heads_value is not None:
        if plain(heads_value) not in words:
            raise Question(
                "unknown_choice",
                keyword="heads_value",
                options=["1", "0"],
                given=symbols.shortened(heads_value),
            )
        if words[plain(heads_value)] == "0":
            heads = tosses - heads
    return column.spread(heads), column.spread(tosses)

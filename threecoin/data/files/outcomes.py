"""Cells that hold tosses: one outcome each, a sequence, or a count such as 5/10."""

from collections import Counter

import numpy as np
import pyarrow.compute as pc

from threecoin.data import symbols
from threecoin.data.files.grid import Array, as_numpy
from threecoin.data.files.numbers import read_total
from threecoin.data.files.results import Question, unknown
from threecoin.data.files.table import Table
from threecoin.data.files.ticks import GAP, read_ticks
from threecoin.data.files.vocabulary import DATE, MISSING, TICKS, plain, single_toss
from threecoin.model.observations import MAX_TOSSES

_MOST_SPELLINGS = 1000
_UNREADABLE = GAP + 1


def _meanings(table: Table, seen: Counter[str], shown: dict[str, str]) -> dict[str, int]:
    """1 or 0 for each spelling that is understood: opposites from one vocabulary, or as the user says."""
    words, given = symbols.vocabulary_of(seen), str(table.given.get("heads_value", ""))
    known = {text: int(words[text]) for text in seen if text in words}
    commonest, options = [text for text, _ in seen.most_common()], [shown[text] for text in seen]
    if not given:
        if len(seen) == 1 and seen.keys() <= set(TICKS):
            return dict.fromkeys(seen, 1)
        if len(known) < len(seen) <= 2 and not any(map(DATE.fullmatch, seen)):
            raise Question("which_heads_value", "heads_value", options)
        return known or dict.fromkeys(commonest[:2] if len(seen) > 2 else [], 0)  # the third is the odd one
    heads = single_toss(plain(given))
    if heads in words and (len(set(known.values())) == 2 or len(known) == len(seen)):
        return {text: int(toss == int(words[heads])) for text, toss in known.items()}
    if heads not in seen:
        raise unknown("heads_value", given, options)
    return dict.fromkeys([text for text in commonest if text != heads][:1], 0) | {heads: 1}


def each_outcome(table: Table) -> list[Array]:
    """For each column of one toss a row: 0, 1, or more for a missing cell. Rows with none are left out."""
    seen, shown, spelt = Counter[str](), dict[str, str](), {}
    columns = table.given_to("outcome", "columns")
    outcomes = read_ticks(table, columns)
    for column in (column for column in columns if column not in outcomes):
        encoded = column.texts.dictionary_encode()
        codes = np.minimum(as_numpy(encoded.indices), _MOST_SPELLINGS)
        cells = encoded.dictionary[:_MOST_SPELLINGS].to_pylist()
        spelt[column] = codes, [single_toss(plain(cell)) for cell in cells]
        tally = np.bincount(codes, column.tally(table.used))
        for cell, text, times in zip(cells, spelt[column][1], tally, strict=False):
            seen[text] += int(times)
            shown.setdefault(text, cell)
    missing = MISSING - {"-"} if "+" in seen else MISSING
    seen = Counter({text: times for text, times in seen.items() if times and text not in missing})
    meanings = dict.fromkeys(missing, GAP) | (_meanings(table, seen, shown) if spelt else {})
    table.heads_name = next((shown[text] for text in seen if meanings.get(text) == 1), "")

    for column, (codes, texts) in spelt.items():
        meaning = np.array([*(meanings.get(text, _UNREADABLE) for text in texts), _UNREADABLE], np.int8)
        outcomes[column] = column.per_row(meaning[codes])
        table.refuse("cell_not_toss", column, outcomes[column] == _UNREADABLE)
    tosses = np.zeros(len(table.used), np.int16)
    for outcome in outcomes.values():
        tosses += outcome < GAP
    table.note("gaps", (tosses > 0) & (tosses < len(columns)))
    table.leave_out("missing", tosses == 0)
    return [outcomes[column] for column in columns]


def read_outcomes(table: Table) -> tuple[Array, Array]:
    """Heads and tosses per row, over columns of one toss each. A missing cell adds to neither."""
    heads, tosses = np.zeros((2, len(table.used)), np.int16)
    for outcomes in each_outcome(table):
        heads += outcomes == 1
        tosses += outcomes < GAP
    return heads, tosses


def _read_cell(text: str, words: symbols.Vocabulary) -> tuple[int, int]:
    """No tosses for a missing cell, and -1 for an unreadable one."""
    spelt = symbols.spell(text, words)
    heads, tosses = symbols.read_count(text) or (spelt.count("1"), len(spelt))
    return (heads, tosses) if heads <= tosses <= MAX_TOSSES and (tosses or text in MISSING) else (0, -1)


def read_sequences(table: Table) -> tuple[Array, Array]:
    """Heads and tosses, from a column of whole observations. A total makes up for lost leading zeros."""
    (column,), given = table.given_to("sequence"), plain(str(table.given.get("heads_value", "")))
    words = symbols.vocabulary_of(column.times)
    if given and given not in words:
        raise unknown("heads_value", given, words)
    # Runs of two initials are counted in bulk, and any other cell by itself.
    usual = Counter("".join(column.times))
    up, down = (max((w for w in words if words[w] == side), key=usual.__getitem__) for side in "10")
    texts = pc.ascii_lower(column.texts)
    heads = as_numpy(pc.count_substring(texts, up)).astype(np.int64)
    is_spaced = usual[" "] + usual[","] > 0
    tosses = (
        heads + as_numpy(pc.count_substring(texts, down)) if is_spaced else as_numpy(pc.utf8_length(texts))
    )
    others = pc.utf8_trim(texts, (up + down + " ," * is_spaced) * (len(up + down) == 2))
    rest, tosses = np.flatnonzero(as_numpy(pc.binary_length(others))), tosses.astype(np.int64)
    read: dict[str, tuple[int, int]] = {}
    for index, cell in zip(rest, column.texts.take(rest).to_pylist(), strict=True):
        heads[index], tosses[index] = read[cell] = read.get(cell) or _read_cell(plain(cell), words)
    heads, tosses = column.per_row(heads), column.per_row(tosses)
    table.refuse("cell_not_sequence", column, tosses < 0)
    table.leave_out("missing", tosses == 0)
    longest = tosses.max(where=table.used, initial=0)
    if (total := read_total(table)) is not None:
        table.refuse("cell_too_long", column, tosses > total)
        tosses = np.nan_to_num(total).astype(np.int64)
    elif "tosses" not in table.given and (short := table.used & (tosses < longest)).any():
        if (lost := column.matching("^(0|1[01]*)$")[short].all()) and not table.told:
            raise Question("zeros_lost", "tosses", [str(longest), ""], **table.locate(column, short))
        table.note("zeros_lost", short & lost)
    return (tosses - heads if words.get(given) == "0" else heads), tosses

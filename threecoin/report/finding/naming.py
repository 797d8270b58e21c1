"""What a finding calls its groups, rows and columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from threecoin.data.symbols import shortened
from threecoin.model.inference.result import Finding
from threecoin.model.observations import Integers, Observations
from threecoin.report.style import brief
from threecoin.text import Words

MOST_LABELS = 12
GLANCE = 5_000  # rows, which rule most columns of labels out
_AGREEMENT, _FEWEST_LABELLED = 0.8, 2
_MOST_RUNS = 12


class Labels(NamedTuple):
    names: list[str]
    rows: Integers  # for each row of the data, its place in `names`


def own_labels(data: Observations) -> list[Labels]:
    """The labels that came with the data, if they sort the rows into a few kinds."""
    if data.labels is None or len(set(map(str, data.labels[:GLANCE]))) > MOST_LABELS:
        return []
    texts = ["" if label is None or label != label else str(label).strip() for label in data.labels]
    names, rows = np.unique(texts, return_inverse=True)
    return [Labels(names.tolist(), rows)]


def crossed(found: Finding, labels: Labels) -> Integers:
    """(labels, groups + 1): how many observations have each. The last column is of those set aside."""
    cells = labels.rows * (found.components + 1) + found.groups % (found.components + 1)
    counts = np.bincount(cells, found.data.count, len(labels.names) * (found.components + 1))
    return counts.reshape(len(labels.names), -1).astype(np.int64)


def group_names(found: Finding, columns: Sequence[Labels]) -> list[str]:
    """From the partly filled column that names the most groups; "" for a group that it does not name.

    A label names a group if most rows with that label are in it, and most of its labelled rows have it.
    """
    best = [""] * found.components
    for labels in columns:
        if "" in labels.names and len(labels.names) > 1 and found.components > 1:
            counts = crossed(found, labels)[:, :-1] * np.not_equal(labels.names, "")[:, None]
            most = np.maximum(counts.sum(axis=0), counts.sum(axis=1, keepdims=True))
            agrees = counts >= np.maximum(_AGREEMENT * most, _FEWEST_LABELLED)
            names = [shortened(labels.names[one.argmax()], 40) * bool(one.any()) for one in agrees.T]
            best = max(best, names, key=lambda names: sum(map(bool, names)))
    return best


def rows_named(say: Words, data: Observations, rows: Integers) -> str:
    """By their numbers in the user's file, with a dash for each unbroken run."""
    numbers = np.sort(rows + 1 if data.rows is None else data.rows[rows])
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1)[:_MOST_RUNS] + 1)[:_MOST_RUNS]
    named = [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
    more = len(rows) - sum(map(len, runs))
    key = "finding.row" if len(rows) == 1 else "finding.more_rows" if more else "finding.rows"
    return say(key, rows=named, n=more)


def row_with_cells(say: Words, data: Observations, row: int) -> str:
    cells = (np.ravel(getattr(data, name)[row]).tolist() for name in data.column_names)
    held = "/".join(", ".join(brief(value) or "–" for value in cell) for cell in cells)
    return say("finding.row_holding", row=data.row_number(row), value=held)

"""Yes/no answers from a table with a column per question."""

from typing import Any

import numpy as np

from threecoin.data.files.book import File
from threecoin.data.files.outcomes import each_outcome
from threecoin.data.files.reader import Layout, Numbers, Reader
from threecoin.data.files.table import Table
from threecoin.data.files.tosses import cast_columns
from threecoin.model.observations import MAX_QUESTIONS, Responses

_ANSWERS = np.array([0, 1, np.nan, np.nan], np.float32)


def _read(table: Table) -> Numbers:
    return tuple(_ANSWERS[outcomes] for outcomes in each_outcome(table))


def _derived(*answers: Any) -> Numbers:
    """A score: the yeses or the noes, out of all the questions or of those answered."""
    yes, answered, asked = np.nansum(answers, axis=0), np.isfinite(answers).sum(axis=0), len(answers)
    shares = 100 * yes / np.maximum(answered, 1), 100 * yes / asked
    return yes, answered, np.array(asked), answered - yes, asked - yes, *shares


_LAYOUT = Layout("questions", ("columns", "heads_value"), cast_columns, _read)
responses_from = Reader(
    Responses,
    (_LAYOUT,),
    is_frequency=any,
    derived=_derived,
    wide=True,
    too_wide=(MAX_QUESTIONS, "too_many_questions"),
)


def read_responses(file: File, **choices: Any) -> Responses:
    """Yes/no answers from a CSV, text or workbook file, given as a path, bytes or an open file.

    Name the questions as `columns` if they are not clear, and as `heads_value` the word that means yes.
    An empty cell is a blank answer. Rows left out give a warning. docs/data.md lists the keywords.
    """
    return responses_from.load(file, choices)

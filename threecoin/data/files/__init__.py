"""Observations from CSV, text and workbook files. See docs/data.md for the layouts and keywords.

Bytes become a `Book` of grids of text. A grid becomes a `Table` once its header is found. A `Reader` then
tries each of its layouts on the table, and hands back a `Reading` or raises a `Question`.
"""

from threecoin.data.files.book import Book
from threecoin.data.files.counts import counts_from, read_counts
from threecoin.data.files.points import points_from, read_points
from threecoin.data.files.responses import read_responses, responses_from
from threecoin.data.files.results import Note, Question, Reading
from threecoin.data.files.tosses import read_tosses, tosses_from
from threecoin.data.files.values import read_values, values_from

__all__ = [
    "Book",
    "Note",
    "Question",
    "Reading",
    "counts_from",
    "points_from",
    "read_counts",
    "read_points",
    "read_responses",
    "read_tosses",
    "read_values",
    "responses_from",
    "tosses_from",
    "values_from",
]

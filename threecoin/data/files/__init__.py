"""Observations from CSV, text and workbook files. See docs/data.md for the layouts and keywords.

Bytes become a `Book` of grids of text. A grid becomes a `Table` once its header is found. A `Reader` then
tries each of its layouts on the table, and hands back a `Reading` or raises a `Question`.
"""

from threecoin.data.files.book import Book
from threecoin.data.files.counts import counts_from, read_counts
from threecoin.data.files.results import Note, Question, Reading
from threecoin.data.files.tosses import read_tosses, tosses_from
from threecoin.data.files.values import read_values, values_from

__all__ = [
    "Book",
    "Note",
    "Question",
    "Reading",
    "counts_from",
    "read_counts",
    "read_tosses",
    "read_values",
    "tosses_from",
    "values_from",
]

"""Tosses and values from CSV, text and Excel files. See docs/data.md for the layouts and keywords.

Bytes become a `Book` of grids of text. A grid becomes a `Table` once its header is found. The table's
columns are then given roles, and only the cells of those columns are read.
"""

from threecoin.data.files.book import Book, Preview, open_file, open_text
from threecoin.data.files.results import Note, Question, Reading
from threecoin.data.files.roles import TOSS_ROLES, VALUE_ROLES
from threecoin.data.files.tosses import read_tosses, tosses_from
from threecoin.data.files.values import read_values, values_from

__all__ = [
    "TOSS_ROLES",
    "VALUE_ROLES",
    "Book",
    "Note",
    "Preview",
    "Question",
    "Reading",
    "open_file",
    "open_text",
    "read_tosses",
    "read_values",
    "tosses_from",
    "values_from",
]

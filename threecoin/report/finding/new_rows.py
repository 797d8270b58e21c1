"""Next month's rows: read as the fitted ones were, and given the finding's groups."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.data.files import Book, Question, Reading
from threecoin.data.files.results import Choices
from threecoin.data.files.table import ROLES, as_list
from threecoin.model.errors import InputError
from threecoin.model.inference.new_rows import as_fitted, indices_of, plain_name
from threecoin.model.inference.samples import on_rows
from threecoin.report.finding import own_table
from threecoin.report.finding.files import table_with_groups
from threecoin.report.finding.naming import rows_named
from threecoin.report.finding.panels import Panels
from threecoin.report.finding.rows import Rows
from threecoin.report.markup import note, tag
from threecoin.report.stories.choose import tell
from threecoin.scenes.attempts import reader_of
from threecoin.scenes.registry import Model
from threecoin.scenes.sources import Dataset, Uploaded

_MOST_ROWS = 200
_OF_THE_OLD_FILE = ("encoding", "sheet", "header", "decimal", "skip", "keep", "hidden", "ignore", "label")


class NewRows:
    def __init__(self, panels: Panels, model: Model, name: str, content: bytes | str) -> None:
        found, say = panels.found, panels.say
        self.summary, self.source = panels.summary, _read(panels, model, name, content)
        self.data = as_fitted(self.source.data, found.data)
        self.groups, self.probabilities = found.classify(self.data)
        story = tell(say, Dataset(self.data), on_rows(panels.story.family, self.data), panels.story.axes)
        self.rows = Rows(self.summary, story, self.source, self.groups, self.probabilities, new=True)

    def markup(self) -> Markup:
        summary, say, data = self.summary, self.summary.say, self.data
        sizes = np.bincount(self.groups + 1, data.count, summary.found.components + 1).astype(np.int64)
        each = [say("groups.new.count", n=n, name=summary.name(k)) for k, n in enumerate(sizes[1:].tolist())]
        unlike = np.flatnonzero((self.groups < 0) & (data.count > 0))
        sentences = summary.paragraph(
            say("groups.new.counts", name=self.source.name, counts=each),
            say("groups.new.flagged", rows=rows_named(say, data, unlike)) if len(unlike) else "",
            *(entry.message(say) for entry in self.source.notes),
        )
        return tag(
            "div",
            note(sentences, "warning" if len(unlike) else "plain"),
            self.rows.markup(_MOST_ROWS),
            css="stack",
        )

    def table(self) -> bytes:
        say, own = self.summary.say, {} if self.source.reading else self.rows.whole_table()
        reasons = [(np.flatnonzero(self.groups < 0), say("finding.reason.stray"))]
        return table_with_groups(
            self.summary, self.source, own, self.groups, self.probabilities, reasons, say("groups.new.unlike")
        )


def _read(panels: Panels, model: Model, name: str, content: bytes | str) -> Uploaded:
    """By the names of the fitted columns. Text with none of those names may be in the typed form."""
    book, reading = Book(content, panels.say.language), own_table.reading_of(panels.source)
    choices = {k: v for k, v in reading.choices.items() if k not in _OF_THE_OLD_FILE} if reading else {}
    if not reading and panels.summary.names and panels.found.data.width > 1:
        choices = {"columns": list(panels.summary.names)}
    wanted = [one for role in ROLES for one in as_list(choices.get(role)) if isinstance(one, str) and one]
    header = bool(reading.choices.get("header") if reading else wanted)
    if isinstance(content, str) and (header or not reading):
        first = re.split(r"[\t,;，；\"]", content.lstrip().partition("\n")[0])
        if not {*map(plain_name, first), *map(plain_name, first[0].split())} & {*map(plain_name, wanted)}:
            with suppress(InputError):
                return Uploaded(model.parse(content), name)
    if wanted:
        choices = _under_new_names(choices, wanted, list(book.table({"header": header}).written))
        choices["header"] = header
    new = _reading(model, book, choices)
    if wanted and not reading:  # built-in data have other names on the page than within
        new.data.names = panels.found.data.names
    return Uploaded(new.data, name, new.heads_name, tuple(new.notes), new, book)


def _under_new_names(choices: Choices, wanted: list[str], names: list[str]) -> Choices:
    """The new table may spell its columns otherwise, and have more. None of those is a frequency."""
    theirs = dict(zip(wanted, (names[index] for index in indices_of(names, wanted)), strict=True))
    return (
        {"count": ""}
        | {
            key: [theirs[one] for one in value] if isinstance(value, list) else theirs.get(value, value)
            for key, value in choices.items()
            if key in ROLES
        }
        | {key: value for key, value in choices.items() if key not in ROLES}
    )


def _reading(model: Model, book: Book, choices: Choices) -> Reading[Any]:
    """A row that may be a total can bend no fit here, so it is kept without asking."""
    try:
        return reader_of(model).read(book.table(choices))
    except Question as question:
        if question.keyword != "skip":
            raise
    return reader_of(model).read(book.table(choices | {"skip": ""}))

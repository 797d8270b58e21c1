"""A run as spreadsheets and as Python."""

import codecs
import io
import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from threecoin.model.engine.batches import MAX_ITER
from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.report.stories.base import Story
from threecoin.text import Words

ROWS_FILE = "threecoin-rows.csv"
_MOST_ROWS_IN_CODE = 60
# Where a spreadsheet might begin a cell, whichever separator its locale expects.
_FORMULA = r"(^|[;\t\r\n])([ \"]*[=+\-@＝＋－＠])"
_SIGNED_NUMBER = r" *[+-][0-9.,]+([eE][+-]?[0-9]+)?%? *"


def iterations_frame(story: Story, run: Run) -> pd.DataFrame:
    say = story.say
    columns: dict[str, Any] = {say("column.iteration"): np.arange(run.iterations + 1)}
    columns |= {f"{q.symbol} ({q.meaning})": q.of(run.theta) for q in story.quantities}
    return pd.DataFrame(columns | {say("column.log_likelihood"): run.log_likelihood})


def as_text(cells: Any, numbers: bool = False) -> Any:
    """Users' cells, which no spreadsheet may take for formulas. With `numbers`, a -5 stays a number."""
    texts = pd.Series(cells, dtype="str")
    safe = texts.str.replace(_FORMULA, r"\1'\2", regex=True)
    return texts.where(texts.str.fullmatch(_SIGNED_NUMBER), safe) if numbers else safe


def data_frame(story: Story) -> pd.DataFrame:
    """The user's rows, as they were read."""
    say, data = story.say, story.family.data
    columns: dict[str, Any] = {
        say("column.row"): np.arange(len(data)) + 1 if data.rows is None else data.rows
    }
    if data.labels is not None:
        columns[say("column.label")] = as_text(data.labels)
    for name, cells in story.data_columns(slice(None)).items():
        columns[name] = as_text(cells, numbers=True) if cells.dtype == object else cells
    if data.counted:
        columns[say("column.count")] = data.count
    return pd.DataFrame(columns)


def rows_frame(story: Story, run: Run) -> pd.DataFrame:
    """The same, with their responsibilities at the end of the run."""
    frame = data_frame(story)
    for k, shares in enumerate(run.responsibilities().T):
        # Excel reads numbers below 1e-308 as text.
        frame[story.say("export.responsibility", name=story.name(k), i=run.iterations)] = shares.round(12)
    return frame


def as_csv(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 with the mark by which Excel knows it."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    table = pa.Table.from_pandas(frame, preserve_index=False).rename_columns(as_text(frame.columns).tolist())
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(delimiter=separator))
    return file.getvalue()


def data_in_python(story: Story, download: str) -> str:
    """An expression for the data. Long ones are read from the file of rows, which is called `download`."""
    data, say = story.family.data, story.say
    if len(data) <= _MOST_ROWS_IN_CODE:
        names = (*data.column_names, "count") if data.counted else data.column_names
        arguments = "".join(f"    {name}={getattr(data, name).tolist()},\n" for name in names)
        arguments = arguments.replace("nan", "None")
        arguments += "".join(f"    {name}={value},\n" for name, value in data.description.items())
        return f"tc.{type(data).__name__}(\n{arguments})"
    # Each keyword names one column, unless it is the one that lists them all. The last may be optional.
    columns, keywords = list(story.data_columns(slice(0))), story.reader_keywords
    headings: dict[str, Any] = dict(
        zip(keywords, [columns] if "columns" in keywords else columns, strict=False)
    )
    headings |= {"count": say("column.count")} if data.counted else {}
    headings |= story.reader_choices
    arguments = ", ".join(
        f"{keyword}={json.dumps(heading, ensure_ascii=False)}" for keyword, heading in headings.items()
    )
    comment = say("export.rows_comment", name=download)
    return f'tc.read_{type(data).__name__.lower()}("{ROWS_FILE}", {arguments})  # {comment}'


def opening(say: Words) -> str:
    return f"# {say('export.install')}\nimport threecoin as tc\n\n"


def as_python(story: Story, run: Run) -> str:
    """A program that repeats the run."""
    family, start = run.family, run.path[0]
    values = ", ".join(f"{name}={np.asarray(value).tolist()}" for name, value in start._asdict().items())
    options = f", hold={family.hold}" * bool(family.hold) + ", shared_variance=True" * family.shared_variance
    options += ", hard=True" * family.hard
    if run.stop == Stop.ITERATION_LIMIT and run.iterations != MAX_ITER:
        options += f", max_iter={run.iterations}"
    return (
        f"{opening(story.say)}data = {data_in_python(story, story.say('share.rows'))}\n"
        f"start = tc.{type(start).__name__}({values})\n"
        f"run = tc.fit(data, start{options})\nprint(run.final, run.log_likelihood[-1], run.stop)\n"
    )

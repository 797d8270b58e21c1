"""A run as spreadsheets and as Python."""

import codecs
import io
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from threecoin.model.engine.batches import MAX_ITER
from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.report.stories.base import Story

ROWS_FILE = "threecoin-rows.csv"
_MOST_ROWS_IN_CODE = 60
# Where a spreadsheet might begin a cell, whichever separator its locale expects.
_FORMULA = r"(^|[;\t\r\n])([ \"]*[=+\-@＝＋－＠])"


def iterations_frame(story: Story, run: Run) -> pd.DataFrame:
    say = story.say
    columns: dict[str, Any] = {say("column.iteration"): np.arange(run.iterations + 1)}
    columns |= {f"{q.symbol} ({q.meaning})": q.of(run.theta) for q in story.quantities}
    return pd.DataFrame(columns | {say("column.log_likelihood"): run.log_likelihood})


def rows_frame(story: Story, run: Run) -> pd.DataFrame:
    """The user's rows, with their responsibilities at the end of the run."""
    say, data = story.say, run.family.data
    columns: dict[str, Any] = {
        say("column.row"): np.arange(len(data)) + 1 if data.rows is None else data.rows
    }
    if data.labels is not None:
        columns[say("column.label")] = pd.Series(data.labels, dtype="str").str.replace(
            _FORMULA, r"\1'\2", regex=True
        )
    columns |= story.data_columns(slice(None))
    if data.counted:
        columns[say("column.count")] = data.count
    for k, shares in enumerate(run.responsibilities().T):
        # Excel reads numbers below 1e-308 as text.
        columns[say("export.responsibility", name=story.name(k), i=run.iterations)] = shares.round(12)
    return pd.DataFrame(columns)


def as_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark by which Excel knows it."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), file)
    return file.getvalue()


def as_python(story: Story, run: Run) -> str:
    """A program that repeats the run. Long data are read from the file of rows."""
    family, data, say = run.family, run.family.data, story.say
    if len(data) <= _MOST_ROWS_IN_CODE:
        names = (*data.column_names, "count") if data.counted else data.column_names
        arguments = "".join(f"    {name}={getattr(data, name).tolist()},\n" for name in names)
        source = f"tc.{type(data).__name__}(\n{arguments})"
    else:
        headings = dict(zip(story.reader_keywords, story.data_columns(slice(0)), strict=True))
        headings |= {"count": say("column.count")} if data.counted else {}
        arguments = ", ".join(f'{keyword}="{heading}"' for keyword, heading in headings.items())
        reader = f"read_{type(data).__name__.lower()}"
        source = f'tc.{reader}("{ROWS_FILE}", {arguments})  # {say("export.rows_comment")}'
    start = run.path[0]
    values = ", ".join(f"{name}={np.asarray(value).tolist()}" for name, value in start._asdict().items())
    options = f", hold={family.hold}" * bool(family.hold) + ", shared_variance=True" * family.shared_variance
    if run.stop == Stop.ITERATION_LIMIT and run.iterations != MAX_ITER:
        options += f", max_iter={run.iterations}"
    return (
        f"import threecoin as tc\n\ndata = {source}\nstart = tc.{type(start).__name__}({values})\n"
        f"run = tc.fit(data, start{options})\nprint(run.final, run.log_likelihood[-1], run.stop)\n"
    )

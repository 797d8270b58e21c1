"""A run as spreadsheets and as Python."""

import json
from typing import Any

import numpy as np

from threecoin.model.engine.batches import MAX_ITER
from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.report.export.csv_file import Columns
from threecoin.report.stories.base import Story
from threecoin.text import Words

ROWS_FILE = "threecoin-rows.csv"
_MOST_ROWS_IN_CODE = 60


def iteration_columns(story: Story, run: Run) -> Columns:
    say = story.say
    return {
        say("column.iteration"): np.arange(run.iterations + 1),
        **{f"{q.symbol} ({q.meaning})": q.of(run.theta) for q in story.quantities},
        say("column.log_likelihood"): run.log_likelihood,
    }


def row_columns(story: Story, run: Run) -> Columns:
    """The user's rows as they were read, with their responsibilities at the end of the run."""
    say, data = story.say, story.family.data
    columns: Columns = {say("column.row"): np.arange(len(data)) + 1 if data.rows is None else data.rows}
    if data.labels is not None:
        columns[say("column.label")] = np.array(data.labels, dtype=object)
    columns |= story.data_columns(slice(None))
    if data.counted:
        columns[say("column.count")] = data.count
    for k, shares in enumerate(run.responsibilities().T):
        # Excel reads numbers below 1e-308 as text.
        columns[say("export.responsibility", name=story.name(k), i=run.iterations)] = shares.round(12)
    return columns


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
    headings |= story.reader_choices | {"keep": "all"}  # none of these rows is a total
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

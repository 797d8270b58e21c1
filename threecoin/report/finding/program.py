"""A program that finds the same groups again."""

import io
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from threecoin.model.inference.result import Finding
from threecoin.model.observations import Observations
from threecoin.report.export.spreadsheets import opening
from threecoin.report.finding.naming import own_labels
from threecoin.scenes.sources import Source, Uploaded
from threecoin.text import Words

DATA_FILE = "threecoin-data.csv"
_MOST_ROWS_IN_CODE = 60


def as_program(found: Finding, say: Words, source: Source) -> str:
    if isinstance(source, Uploaded) and source.reading and source.book and PurePosixPath(source.name).suffix:
        choices = "".join(f"    {keyword}={value!r},\n" for keyword, value in source.reading.choices.items())
        data = f"data = tc.read_{type(found.data).__name__.lower()}(\n    {source.name!r},\n{choices})"
    else:
        data = _data_in_python(found.data, say("export.rows_comment", name=say("groups.data_file")))
    options = f", components={found.asked}" * bool(found.asked)
    options += ", shared_variance=True" * found.model.shared_variance + ", set_aside=False" * found.keeps_all
    options += f", logarithms={list(found.model.logarithms)}" * bool(found.model.logarithms)
    return f"{opening(say)}{data}\nfound = tc.find_groups(data{options})\nprint(found)\n"


def _arrays(data: Observations) -> dict[str, Any]:
    """The keywords that have a number, or a row of numbers, for each row."""
    names = (*data.column_names, *["count"] * data.counted, *["rows"] * (data.rows is not None))
    return {name: getattr(data, name) for name in names}


def _data_in_python(data: Observations, comment: str) -> str:
    """Long data come from `data_file`, with no reader that might leave other rows out."""
    arguments, lines, first = dict[str, str](), "", 0
    for name, array in _arrays(data).items():
        width = array.size // len(array)
        index = f"{first}:{first + width}" if array.ndim > 1 else f"{first}"
        short = len(data) <= _MOST_ROWS_IN_CODE
        arguments[name] = str(array.tolist()).replace("nan", "None") if short else f"table[:, {index}]"
        first += width
    if len(data) > _MOST_ROWS_IN_CODE:
        lines = f"import numpy as np\n\n# {comment}\n"
        lines += f'table = np.genfromtxt("{DATA_FILE}", delimiter=",", ndmin=2)\n'
    elif own_labels(data) and data.labels is not None:
        arguments["labels"] = repr(list(map(str, data.labels)))
    arguments |= {name: repr(value) for name, value in data.description.items()}
    listed = "".join(f"    {name}={value},\n" for name, value in arguments.items())
    return f"{lines}data = tc.{type(data).__name__}(\n{listed})"


def data_file(data: Observations) -> bytes:
    """The numbers that a long program reads."""
    file = io.BytesIO()
    np.savetxt(file, np.column_stack(list(_arrays(data).values())), "%s", ",")
    return file.getvalue()

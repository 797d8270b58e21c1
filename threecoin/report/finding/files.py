"""A finding to take away: the user's table with its groups, and a program that finds them again."""

from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from threecoin.report.export.spreadsheets import as_csv, as_text, data_frame, data_in_python, opening
from threecoin.report.finding.own_table import reading_of
from threecoin.report.finding.panels import Panels
from threecoin.scenes.sources import Uploaded


def grouped_table(panels: Panels) -> bytes:
    """Every row and column of the user's table, and then each row's group and its probability."""
    found, say, reading = panels.found, panels.say, reading_of(panels.source)
    if reading is None:
        frame, observation = data_frame(panels.story), np.arange(len(found.data))
    else:
        frame = pd.DataFrame(
            {name: as_text(cells.to_pandas(), numbers=True) for name, cells in reading.columns.items()}
        )
        observation = reading.observation
    # A row that the reader left out is -2 here, and one that was set aside -1.
    groups = np.where(observation < 0, -2, found.groups[observation])
    names = ["", *map(panels.summary.name, range(-1, found.components))]
    chances = pd.Series(np.where(groups < 0, np.nan, found.probabilities[observation].round(4)))
    commas = reading is not None and reading.choices.get("decimal") == ","  # as that user's spreadsheet wants
    for heading, cells in (
        (say("groups.group"), pd.Series(names, dtype="str").take(groups + 2).reset_index(drop=True)),
        (say("groups.probability"), chances.astype("str").str.replace(".", ",") if commas else chances),
    ):
        while heading in frame:
            heading += " (threecoin)"
        frame[heading] = cells
    return as_csv(frame, ";" if commas else ",")


def as_program(panels: Panels) -> str:
    found, source, say = panels.found, panels.source, panels.say
    if isinstance(source, Uploaded) and source.reading and source.book and PurePosixPath(source.name).suffix:
        choices = "".join(f"    {keyword}={value!r},\n" for keyword, value in source.reading.choices.items())
        data = f"tc.read_{type(found.data).__name__.lower()}(\n    {source.name!r},\n{choices})"
    else:
        data = data_in_python(panels.story, say("groups.data_file"))
    options = f", components={found.asked}" * bool(found.asked)
    options += (
        ", shared_variance=True" * found.fit.family.shared_variance + ", set_aside=False" * found.keeps_all
    )
    return f"{opening(say)}data = {data}\nfound = tc.find_groups(data{options})\nprint(found)\n"

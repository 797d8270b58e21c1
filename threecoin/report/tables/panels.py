"""The current values and the responsibility table, as HTML."""

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import posterior
from threecoin.report.markup import bar, marked, table, tag
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import GREY, MARKS, brief, number


def _card(name: str, value: str, meaning: str, colour: str) -> Markup:
    line = tag("div", tag("span", name), " ", tag("b", value))
    return tag("div", line, tag("small", meaning), css="card", style=f"--mark:{colour}")


def value_card(story: Story, quantity: Quantity, run: Run, iteration: int) -> Markup:
    meaning = story.say("value.held", name=quantity.meaning) if story.is_held(quantity) else quantity.meaning
    value = story.written(quantity, run.theta[..., iteration])
    return _card(marked(quantity.mark, quantity.symbol), value, meaning, quantity.mark.colour)


def climb_card(story: Story, run: Run, iteration: int) -> Markup:
    height = run.log_likelihood[iteration]
    meaning = story.say("value.log_likelihood")
    if iteration:
        gain = max(height - run.log_likelihood[iteration - 1], 0)
        meaning += f" (+{number(gain)})"
    return _card("L", number(height), meaning, GREY)


def row_cells(story: Story, rows: slice) -> tuple[list[str], list[list[str]]]:
    """Headings and cells that say which rows these are and what they hold."""
    data, say = story.family.data, story.say
    indices = range(len(data))[rows]
    first = say("column.observation" if data.rows is None else "column.row")
    columns = [(first, [f"{data.row_number(i):,}" for i in indices])]
    if data.labels is not None:
        columns.append(
            (say("column.label"), [tag("span", str(data.labels[i]), css="label") for i in indices])
        )
    columns += [(name, list(map(brief, values))) for name, values in story.data_columns(rows).items()]
    if data.counted:
        columns.append((say("column.count"), [f"{n:,}" for n in data.count[rows]]))
    headings, cells = zip(*columns, strict=True)
    return list(headings), [list(row) for row in zip(*cells, strict=True)]


def responsibility_table(story: Story, run: Run, iteration: int, rows: slice, reveal: bool = False) -> Markup:
    theta = run.theta[..., iteration]
    headings, cells = row_cells(story, rows)
    names = [marked(MARKS[k], story.name(k)) for k in range(story.family.components)]
    headings += names
    for row, shares in zip(cells, posterior(story.family, theta, rows)[0], strict=True):
        row += map(bar, shares, MARKS)
    hidden = story.dataset.hidden
    if reveal and story.truth is not None and hidden is not None:
        headings.append(story.say("column.hidden"))
        for row, component in zip(cells, hidden[rows], strict=True):
            row.append(names[component])
    return table(
        story.say("responsibility.caption", i=iteration, theta=story.equation(theta)), headings, cells
    )

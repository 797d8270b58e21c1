"""One iteration laid out for checking by hand."""

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.logs import IMPOSSIBLE
from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.bound import Bound
from threecoin.model.explain.counting import count_visible
from threecoin.model.explain.enumeration import Enumeration
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.charts.figures import Figure, axis, figure, padded, scatter
from threecoin.report.markup import joined, marked, table
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, MARKS, OTHER_COLOURS, number
from threecoin.report.tables.panels import row_cells


def split_table(story: Story, theta: Floats, rows: slice, chosen: int, sums: Floats) -> Markup:
    """Each row shared out between the components, and the totals over all rows."""
    family, say = story.family, story.say
    headings, cells = row_cells(story, rows)
    width = len(headings)
    shares = posterior(family, theta, rows)[0] * family.data.count[rows, None]
    factors = np.array([np.ones(len(shares)), *family.input_columns(rows)])
    sizes = np.minimum(np.abs(factors).max(axis=1), 1)
    total = [say("split.total", n=len(family.data)), *[""] * (width - 1)]
    for k in range(family.components):
        for heading, factor, size, summed in zip(
            story.credit_headings(), factors, sizes, sums[:, k], strict=True
        ):
            headings.append(marked(MARKS[k], say("split.heading", what=heading, name=story.short_name(k))))
            total.append(number(summed, size))
            for row, credit in zip(cells, shares[:, k] * factor, strict=True):
                row.append(number(credit, size))
    return table(say("split.caption"), headings, [*cells, total], [chosen - rows.start, len(cells)])


def bound_figure(story: Story, bound: Bound, iteration: int) -> Figure:
    say, here, there = story.say, bound.at(0), bound.at(1)
    hover, colour = "%{y:.4f}", OTHER_COLOURS[1]
    heights = [bound.log_likelihood[here], bound.lower[there], bound.log_likelihood[there]]
    traces = [
        scatter(
            bound.t,
            bound.log_likelihood,
            name=say("bound.log_likelihood"),
            line={"width": 2.5},
            hovertemplate=hover,
        ),
        scatter(
            bound.t,
            bound.lower,
            name=say("bound.lower"),
            line={"color": colour, "dash": "dash", "width": 2.5},
            hovertemplate=hover,
        ),
        scatter([1, 1], heights[1:], line={"color": GREY, "dash": "dot"}, showlegend=False),
        scatter(
            [0, 1, 1],
            heights,
            "markers+text",
            marker={"size": 10},
            showlegend=False,
            text=[say("bound.touches"), say("bound.peaks"), ""],
            textposition=["top left", "bottom center", "top center"],
        ),
    ]
    ticks = [f"θ<sub>{iteration}</sub>", f"θ<sub>{iteration + 1}</sub>"]
    xaxis = axis(say("bound.axis"), [-0.55, 2.05], tickvals=[0, 1], ticktext=ticks)
    span = padded(heights, 1e-9 * abs(heights[0]), 0.7)
    return figure(
        say("bound.chart"), traces, 360, xaxis=xaxis, yaxis=axis(span=span), showlegend=True, legend={"y": 0}
    )


def bound_table(story: Story, bound: Bound, iteration: int) -> Markup:
    say, both = story.say, [bound.at(0), bound.at(1)]
    lines = {
        "q": bound.q[both],
        "entropy": np.full(2, bound.entropy),
        "lower": bound.lower[both],
        "gap": (bound.log_likelihood - bound.lower)[both],
        "log_likelihood": bound.log_likelihood[both],
    }
    rows = [[say(f"bound.{key}"), *map(_logarithm, values)] for key, values in lines.items()]
    headings = [say("column.quantity"), say("bound.at", i=iteration), say("bound.at", i=iteration + 1)]
    return table(say("bound.caption"), headings, rows, [2, 4])


def enumeration_table(story: Story, listed: Enumeration) -> Markup:
    say = story.say
    rows: list[list[str]] = [
        [
            joined(marked(MARKS[k], story.short_name(k) + " ") for k in z),
            number(chance),
            _logarithm(log),
            _logarithm(chance * log),
        ]
        for z, chance, log in zip(listed.sequences, listed.probability, listed.complete, strict=True)
    ]
    rows.append([say("q.sum"), number(listed.probability.sum()), "", _logarithm(listed.q)])
    rows.append([say("q.closed_form"), "", "", _logarithm(listed.closed_form)])
    headings = [say("q.sequence"), "P(Z | Y, θᵢ)", "log P(Y, Z | θᵢ₊₁)", say("q.product")]
    return table(
        say("q.caption", n=listed.sequences.shape[1]), headings, rows, [len(rows) - 2, len(rows) - 1]
    )


def counting_table(story: Story, run: Run, counted: Floats, iteration: int) -> Markup:
    """What was simulated keeps its names. EM's components stand beside the ones that they found."""
    say, found, end = story.say, story.found_as(run.theta[..., -1]), run.theta[..., -1]
    columns = {
        say("chart.truth"): story.truth,
        say("counting.visible"): counted,
        say("counting.now", i=iteration): run.theta[:, found, iteration],
        say("counting.end"): end[:, found],
    }
    rows = [
        [
            marked(q.mark, q.symbol),
            *(story.written(q, theta) for theta in columns.values() if theta is not None),
        ]
        for q in story.quantities
    ]
    for row, quantity in zip(rows, story.quantities, strict=True):
        if quantity.slot != WEIGHT and not counted[WEIGHT, quantity.component]:
            row[2] = "–"  # nothing was drawn from this component, so there is nothing to count
    caption = say("sentence_separator").join(filter(None, [say("counting.caption"), story.swapped(end)]))
    return table(caption, [say("column.parameter"), *columns], rows)


def counted_visibly(story: Story, run: Run) -> Floats | None:
    hidden = story.dataset.hidden
    return None if hidden is None else count_visible(run.family, hidden, run.theta[..., -1])


def _logarithm(value: float) -> str:
    return "−∞" if value < IMPOSSIBLE / 1e100 else "∞" if value > -IMPOSSIBLE / 1e100 else number(value)

"""One iteration laid out for checking by hand."""

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.model.explain.bound import Bound
from threecoin.model.explain.counting import count_visible
from threecoin.model.explain.enumeration import Enumeration
from threecoin.model.explain.updates import Estimated, update_of
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats, Integers
from threecoin.model.starts.labels import pairings
from threecoin.report.charts.figures import Figure, axis, figure, padded, scatter
from threecoin.report.markup import joined, marked, table, tag
from threecoin.report.stories.base import Quantity, Story
from threecoin.report.style import GREY, MARKS, OTHER_COLOURS, number
from threecoin.report.working.derivation import logarithm

_COUNTS = (Estimated.WEIGHT, Estimated.CHANCE, Estimated.RATE, Estimated.ANSWER)
_MOST_COUNTED = 10_000
_UNSEEN = 5e-5  # a gain in the log-likelihood that four decimals do not show


def bound_figure(story: Story, bound: Bound, iteration: int) -> Figure:
    say, here, there = story.say, bound.at(0), bound.at(1)
    hover, colour = "%{y:.4f}", OTHER_COLOURS[1]
    marked_values = [bound.log_likelihood[here], bound.lower[there], bound.log_likelihood[there]]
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
        scatter([1, 1], marked_values[1:], line={"color": GREY, "dash": "dot"}, showlegend=False),
        scatter(
            [0, 1, 1],
            marked_values,
            "markers+text",
            marker={"size": 10},
            showlegend=False,
            text=[say("bound.touches"), say("bound.peaks"), ""],
            textposition=["top left", "bottom left", "top center"],
        ),
    ]
    ticks = [str(_theta(iteration)), str(_theta(iteration + 1))]
    xaxis = axis(say("bound.axis"), [-0.55, 2.05], tickvals=[0, 1], ticktext=ticks)
    span = padded(marked_values, 1e-9 * abs(marked_values[0]), 0.7)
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
    gain = np.diff(bound.log_likelihood[both])[0]
    scale = 100 * gain if 1e-11 * abs(bound.log_likelihood[both[0]]) < gain < _UNSEEN else 1.0
    rows = [[say(f"bound.{key}"), *(logarithm(v, scale) for v in values)] for key, values in lines.items()]
    headings = [say("column.quantity"), say("bound.at", i=iteration), say("bound.at", i=iteration + 1)]
    return table(say("bound.caption", i=iteration), headings, rows, [2, 4])


def bound_in_words(story: Story, run: Run, bound: Bound, iteration: int) -> str:
    say, there = story.say, bound.at(1)
    gain = bound.log_likelihood[there] - bound.log_likelihood[bound.at(0)]
    to_come = run.log_likelihood[-1] - run.log_likelihood[iteration]
    if run.stop == Stop.COLLAPSED and iteration + 1 >= run.iterations:
        return say("bound.collapse")
    if gain < _UNSEEN:
        if run.stop == Stop.COLLAPSED or to_come > 20 * _UNSEEN:
            return say("bound.slow")
        return say("bound.flat")
    if bound.log_likelihood[there] - bound.lower[there] < 0.01 * gain:
        return say("bound.one_curve")
    return say("bound.why")


def enumeration_table(story: Story, listed: Enumeration, iteration: int = 0) -> Markup:
    say, data = story.say, story.family.data
    rows: list[list[str]] = [
        [
            joined(marked(MARKS[k], story.short_name(k) + " ") for k in z),
            (" × ".join(map(number, factors)) + " = ") * (len(z) > 1) + number(weight),
            logarithm(score),
            logarithm(weight * score),
        ]
        for z, factors, weight, score in zip(
            listed.sequences, listed.factors, listed.probability, listed.complete, strict=True
        )
    ]
    rows.append([say("q.sum"), number(listed.probability.sum()), "", logarithm(listed.q)])
    rows.append([say("q.closed_form"), "", "", logarithm(listed.closed_form)])
    headings = [
        say("q.sequence"),
        Markup("{} P(Z | Y, {})").format(say("q.weight"), _theta(iteration)),
        Markup("{} log P(Y, Z | {})").format(say("q.score"), _theta(iteration + 1)),
        say("q.product"),
    ]
    seen = (story.token(story.family.input_columns(slice(row, row + 1))[:, 0]) for row in listed.rows)
    observations = tag(
        "p",
        say("q.seen"),
        *(tag("span", token) for token in seen),
        tag("small", say("q.counted") * bool(data.counted)),
        css=f"listed {say.story}",
    )
    return observations + table(say("q.caption"), headings, rows, [len(rows) - 2, len(rows) - 1])


def _theta(iteration: int) -> Markup:
    return Markup("θ<sup>({})</sup>").format(iteration)


def counting_table(
    story: Story, run: Run, counted: Floats, iteration: int, open_ended: bool = False
) -> Markup:
    """The hidden components keep their names. EM's stand beside the ones that they found."""
    say, end = story.say, run.theta[..., -1]
    known = counted if story.truth is None else story.truth
    found = pairings(story.family, end[..., None], known, free=True)[:, 0]
    columns = {
        say("counting.visible"): counted,
        say("chart.truth"): story.truth,
        say("counting.now", i=iteration): run.theta[:, found, iteration],
        say("counting.end"): None if open_ended else end[:, found],
    }
    columns = {heading: theta for heading, theta in columns.items() if theta is not None}
    rows = [
        [
            marked(q.mark, q.symbol),
            *(story.written(q, theta) for theta in columns.values() if theta is not None),
        ]
        for q in story.quantities
    ]
    for row, quantity in zip(rows, story.quantities, strict=True):
        if quantity.slot != WEIGHT and not counted[WEIGHT, quantity.component]:
            row[1] = "–"  # nothing was drawn from this component, so there is nothing to count
        else:
            row[1] = counted_as(story, quantity, counted, story.hidden) + row[1]
    caption = say("sentence_separator").join(filter(None, [say("counting.caption"), story.swapped(end)]))
    return table(caption, [say("column.parameter"), *columns], rows)


def counted_as(story: Story, quantity: Quantity, counted: Floats, hidden: Integers | None) -> str:
    """Such as "24/30 = ", where an estimate is one count over another."""
    family = story.family
    update = update_of(family.like(), counted, quantity.slot, quantity.component)
    if hidden is None or len(hidden) > _MOST_COUNTED or update.kind not in _COUNTS:
        return ""
    above, below = update.terms(slice(None), np.eye(family.components)[hidden]).sum(axis=1)
    return f"{above:.0f}/{below:.0f} = " if below else ""


def counted_visibly(story: Story, run: Run) -> Floats | None:
    hidden = story.hidden
    return None if hidden is None else count_visible(run.family, hidden, run.theta[..., -1])

"""The best fit, for a reader with no statistics."""

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.bootstrap import RESAMPLES, Intervals
from threecoin.model.inference.diagnosis import diagnose
from threecoin.model.inference.selection import Candidate
from threecoin.report.charts.figures import Figure, axis, figure, padded, scatter
from threecoin.report.markup import marked, table, tag
from threecoin.report.stories.base import Story
from threecoin.report.style import GREY, MARKS, number
from threecoin.report.verdict import thin_sentence
from threecoin.scenes.sources import Example, Source, Uploaded

_STRONG_EVIDENCE = 6  # Kass and Raftery's threshold for a difference in BIC


def shows_groups(run: Run) -> bool:
    facts = diagnose(run)
    return facts.determined and (facts.bic_gain > 0 or run.family.components == 1)


def describe_data(story: Story, source: Source) -> Markup:
    say = story.say
    match source:
        case Example(name):
            origin = say("answer.from_example", name=say(f"example.{name}.title"))
        case Uploaded(name=name):
            origin = say("answer.from_file", name=name)
        case _:
            origin = say("answer.from_typed" if story.dataset.truth is None else "answer.from_simulation")
    return tag("p", say("answer.data", source=origin, summary=story.summary()), css="hint")


def lead(story: Story, run: Run, gain_from_more: float = 0.0) -> Markup:
    """The groups, the comparison with a single group, and the assumption made.

    `gain_from_more` is how much lower BIC is with more groups than the run has.
    """
    say, facts, k = story.say, diagnose(run), run.family.components
    end, whole = run.theta[..., -1], story.describe_whole()
    groups: list[str] = []
    if facts.ridge or (run.family.underdetermined and not facts.determined):
        tone, headline = "warning", say("answer.cannot_tell")
        sentences = [story.explain_shortage(), whole, say("answer.collect")]
    elif k == 1:
        tone, headline, sentences = "plain", say("answer.asked_one"), [whole]
    elif facts.bic_gain <= 0:
        tone, headline = "plain", say("answer.one_group")
        sentences = [whole, say("answer.no_better", k=k, gain=-facts.bic_gain)]
    else:
        strong = facts.bic_gain >= _STRONG_EVIDENCE
        tone = "good" if strong and facts.determined and not facts.thin else "warning"
        headline = say("answer.groups" if tone == "good" else "answer.perhaps_groups", k=k)
        order = np.argsort(-end[WEIGHT]).tolist()
        groups = [
            tag(
                "li",
                marked(
                    MARKS[i],
                    say("answer.named", name=story.name(i), description=story.describe_group(end, i)),
                ),
            )
            for i in order
        ]
        sentences = [say("answer.strong" if strong else "answer.weak", gain=facts.bic_gain)]
        if not facts.determined:
            sentences.append(say("answer.too_many"))
        if facts.thin:
            sentences.append(thin_sentence(story, run, facts))
        if run.stop == Stop.ITERATION_LIMIT:
            sentences.append(say("stop.iteration_limit", n=run.iterations))
    if gain_from_more >= _STRONG_EVIDENCE:
        tone, headline = "warning", say("answer.more_groups", k=k)
        sentences = [*[whole] * (not groups), say("answer.more_groups_why")]
    parts = [tag("strong", headline), *([tag("ul", *groups)] if groups else [])]
    parts += [tag("p", say("sentence_separator").join(sentences)), tag("p", say("answer.assumption"))]
    return tag("div", *parts, css=f"note verdict answer {tone}", role="status")


def estimates(story: Story, run: Run, bounds: Intervals | None) -> Markup:
    say, end = story.say, run.theta[..., -1]
    rows = []
    for quantity in story.reported:
        interval = say("answer.no_interval")
        if bounds is not None:
            low, high = (
                number(quantity.of(b), story.scale(quantity, end)) for b in (bounds.low, bounds.high)
            )
            interval = say("answer.range", low=low, high=high)
        name = marked(quantity.mark, f"{quantity.symbol} · {quantity.meaning}")
        rows.append([name, story.written(quantity, end), interval])
    caption = say("answer.unstable") if bounds is None else say("answer.intervals", n=RESAMPLES)
    return table(caption, [say("column.parameter"), say("column.estimate"), say("column.interval")], rows)


def criteria_figure(story: Story, candidates: list[Candidate], best: Candidate) -> Figure:
    sizes = [candidate.components for candidate in candidates]
    traces = []
    for name, symbol, line in (("BIC", "circle", {}), ("AIC", "square", {"dash": "dash", "color": GREY})):
        scores = [getattr(candidate, name.lower()) for candidate in candidates]
        marker = {
            "symbol": [symbol + "-open" * candidate.spike for candidate in candidates],
            "size": [16 if candidate is best and name == "BIC" else 9 for candidate in candidates],
            "opacity": 1,
        }
        hover = f"K = %{{x}}<br>{name} = %{{y:.2f}}<extra></extra>"
        traces.append(
            scatter(sizes, scores, "lines+markers", name=name, line=line, marker=marker, hovertemplate=hover)
        )
    xaxis = axis(story.say("k.axis"), dtick=1)
    return figure(
        story.say("k.chart"),
        traces,
        340,
        xaxis=xaxis,
        yaxis=axis(span=padded([s for c in candidates for s in (c.bic, c.aic)])),
        showlegend=True,
    )


def criteria_table(story: Story, candidates: list[Candidate], best: Candidate) -> Markup:
    say = story.say
    rows = [
        [
            str(c.components),
            number(c.log_likelihood),
            *(number(x, places=2) for x in (c.bic, c.aic)),
            say("k.spike") if c.spike else say("k.thin") * c.thin,
        ]
        for c in candidates
    ]
    headings = ["K", say("column.log_likelihood"), "BIC", "AIC", say("column.note")]
    return table(say("k.caption"), headings, rows, [place for place, c in enumerate(candidates) if c is best])

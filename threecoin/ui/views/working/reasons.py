"""Why EM works: plain counting, the lower bound, and where Q comes from."""

from math import log

import numpy as np
from markupsafe import Markup

from threecoin.model.explain.enumeration import MAX_SEQUENCES, enumerate_hidden
from threecoin.report.glossary import glossed
from threecoin.report.markup import tag
from threecoin.report.tables import by_hand as laid_out
from threecoin.report.working.sheet import Sheet
from threecoin.ui.actions import Assumes, action
from threecoin.ui.markup import render
from threecoin.ui.offers import simulation_for
from threecoin.ui.state import results, working_position
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.working.iteration import Iteration

_BOUND = r"F(\theta,\theta^{(i)}) = Q(\theta,\theta^{(i)}) + S \le L(\theta)"
_Q = (
    r"Q(\theta,\theta^{(i)}) = \sum_Z P(Z \mid Y,\theta^{(i)})\log P(Y,Z \mid \theta)"
    r" = \sum_j\sum_k P(z_j = k \mid y_j,\theta^{(i)})\log P(y_j,z_j = k \mid \theta)"
)


def counting(now: Iteration) -> Markup:
    visit, story, run = now.visit, now.story, now.run
    if (hidden := story.hidden) is None:
        return render("needs_simulation", visit)
    counted = results.result(visit, "counting", run, lambda _: laid_out.counted_visibly(story, run))
    assert counted is not None
    sheet = Sheet(story, working_position.page(visit), numbers=False)
    sheet.shares = list(np.eye(run.family.components)[hidden[sheet.span]])
    counts = laid_out.counting_table(story, run, counted, now.i, visit.scene.is_predicting)
    return tag("div", sheet.markup(visit.say("sheet.visible")), counts, css="beside")


@action("simulate-to-count", Assumes.PARAMETERS)
def _simulate(visit: Visit, _: None) -> None:
    visit.use(simulation_for(visit))


def bound(now: Iteration) -> Markup:
    bound = now.bound()
    return render(
        "bound",
        now.visit,
        definition=_BOUND,
        latex=_BOUND,
        symbols=[glossed(now.story.say, "symbols.bound")],
        figure=laid_out.bound_figure(now.story, bound, now.i),
        table=laid_out.bound_table(now.story, bound, now.i),
        words=laid_out.bound_in_words(now.story, now.run, bound, now.i),
    )


def enumeration(now: Iteration) -> Markup:
    visit, story, family = now.visit, now.story, now.story.family
    most = min(family.data.size, 4, int(log(MAX_SEQUENCES + 1, max(family.components, 2))))
    sizes = {n: visit.say("q.rows", n=n) for n in range(min(2, most), most + 1)}
    rows = visit.choices.enumerated_rows if visit.choices.enumerated_rows in sizes else min(sizes)
    listed = enumerate_hidden(family, now.theta, now.improved, rows)
    return render(
        "enumeration",
        visit,
        definition=_Q,
        latex=_Q,
        symbols=[visit.say("symbols.q")],
        sizes=sizes,
        rows=rows,
        table=laid_out.enumeration_table(story, listed, now.i),
    )

"""The E-step, the M-step and its derivation, a line at a time."""

import numpy as np
import streamlit as st
from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import posterior
from threecoin.model.observations import Floats
from threecoin.report.export.spreadsheets import iterations_frame
from threecoin.report.markup import note, render, tag
from threecoin.report.stories.base import Formula, Story
from threecoin.report.style import number
from threecoin.report.working.derivation import COMMON_LINES, LINES_EACH, down_to_q, to_the_update
from threecoin.report.working.marking import mark
from threecoin.report.working.notation import Notation
from threecoin.report.working.sheet import Chip, Sheet
from threecoin.report.working.sums import result, updated
from threecoin.ui import widgets
from threecoin.ui.state import lines
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.working.iteration import Iteration
from threecoin.ui.web.components import panel
from threecoin.ui.web.wire import action

_MOST_CHIPS = 9


action("half-step")(lines.move)


@action("working-line")
def _line(visit: Visit, line: int) -> None:
    visit.look(line=max(int(line), 0))


@action("working-page")
def _page(visit: Visit, page: float) -> None:
    lines.turn_to(visit, int(page))


@action("working-component")
def _component(visit: Visit, component: int) -> None:
    visit.drafts.picks["working.component"] = component


@action("attempt")
def _attempt(visit: Visit, said: list[str]) -> None:
    visit.drafts.picks |= {"attempt.about": said[0], "attempt.typed": said[1][:60]}


def _formulas(formulas: list[Formula], worked: bool) -> None:
    for formula in formulas:
        widgets.hint(formula.about)
        shown = filter(None, [formula.general, formula.worked * worked])
        st.latex(r"\begin{aligned}&" + r" \\[0.2em] &".join(shown) + r"\end{aligned}", width="content")


def _ask(visit: Visit, question: str, right: float, scale: float, others: Floats) -> tuple[bool, Markup]:
    """Whether the answer is to be shown, and the box in which the student tries it first."""
    if not lines.is_trying(visit):
        return True, Markup()
    picks, about = visit.drafts.picks, lines.question(visit)
    typed = str(picks.get("attempt.typed", "")) if picks.get("attempt.about") == about else ""
    outcome = typed and mark(typed, right, scale, others.tolist())
    if outcome == "right":
        picks["attempt.shown"] = about
    shown = picks.get("attempt.shown") == about
    verdict = outcome and note(visit.say(f"attempt.{outcome}"), "good" if outcome == "right" else "warning")
    form = render(
        "page/attempt",
        say=visit.say,
        about=about,
        question=question,
        typed=typed,
        verdict=verdict,
        shown=shown,
    )
    return shown, form


def _beside(now: Iteration, sheet: Markup, formulas: list[Formula], shown: bool, form: Markup) -> None:
    left, right = st.columns([10, 9], gap="medium")
    with left:
        panel(f"sheet-{now.visit.scene.view}", sheet)
    with right, st.container(key="formulas"):
        if form:
            panel("attempt", form)
        _formulas(formulas, shown)
        st.html(tag("p", Notation(now.story).symbols(), css="hint symbols"))


def e_step(now: Iteration) -> None:
    visit, story, row = now.visit, now.story, lines.current(now.visit)
    k = visit.drafts.pick("working.component", range(story.family.components)) if story.grouped else 0
    sheet = Sheet(story, lines.page(visit), act="working-line", chosen=row)
    shares, place = posterior(story.family, now.theta, sheet.span)[0], row - sheet.first
    question = visit.say("attempt.share", name=story.name(k), row=row + 1)
    shown, form = _ask(visit, question, shares[place, k], 1.0, np.delete(shares[place], k))
    sheet.shares = [share if n < place + shown else None for n, share in enumerate(shares)]
    sheet.component = k if story.grouped else None
    _beside(now, sheet.markup(visit.say("sheet.shares")), story.e_formulas(now.theta, row, k), shown, form)
    if not lines.is_trying(visit) and (extras := story.extras(now.theta)):
        st.html(extras)


def _around(place: int, count: int) -> range:
    """The parameters that have a chip."""
    first = min(max(place - _MOST_CHIPS // 2, 0), max(count - _MOST_CHIPS, 0))
    return range(first, min(first + _MOST_CHIPS, count))


def m_step(now: Iteration) -> None:
    visit, story, place, quantities = now.visit, now.story, lines.current(now.visit), updated(now.story)
    if (fraction := now.fraction(place)) is None:
        return
    quantity, update, shown, form = fraction.quantity, fraction.update, True, Markup()
    if not fraction.aside:
        others = np.delete(now.improved[quantity.slot], quantity.component)
        question = visit.say("attempt.estimate", name=quantity.symbol)
        shown, form = _ask(visit, question, fraction.value, story.scale(quantity, now.improved), others)
    sheet = Sheet(story, lines.page(visit), component=None if update.pooled else quantity.component)
    shares = posterior(story.family, now.theta, sheet.span)[0]
    sheet.shares = list(shares)
    if not fraction.aside:
        above, below = update.terms(sheet.span, shares)
        size, whole = min(np.abs(above).max(), 1), fraction.written.below == "n"
        sheet.headings, sheet.round = fraction.written.headings, place
        sheet.terms = [
            (number(a, size) if a else "0", f"{b:.0f}" if whole else number(b))
            for a, b in zip(above, below, strict=True)
        ]
        # Nobody can be asked to add up rows that are on other pages.
        sheet.totals = fraction.totals if shown or sheet.rows.pages else ("?", "?")
    for n in _around(place, len(quantities)):
        known, value = n < place + shown, result(story, quantities[n], now.improved)
        sheet.chips.append(
            Chip(f"{quantities[n].symbol} = {value if known else '?'}", quantities[n].mark, n, n == place)
        )
    _beside(now, sheet.markup(visit.say("sheet.data")), [fraction.formula()], shown, form)
    if fraction.collapses and shown:
        st.html(note(visit.say("working.collapsing", name=story.name(quantity.component)), "warning"))


def derivation(now: Iteration) -> None:
    visit, story, line, quantities = now.visit, now.story, lines.current(now.visit), updated(now.story)
    place, within = divmod(line - COMMON_LINES, LINES_EACH)
    if (bound := now.bound()) is None:
        return
    formulas = down_to_q(story, now.theta, bound, now.i)[: line + 1]
    if place >= 0:
        if (fraction := now.fraction(place)) is None:
            return
        formulas += to_the_update(fraction)[: within + 1]
    with st.container(key="derivation"):
        for n, formula in enumerate(formulas, 1):
            with st.container(key=f"derived-{'newest' if n == len(formulas) else n}"):
                maths, reason = st.columns([69, 31], vertical_alignment="center")
                with (
                    maths,
                    st.container(
                        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
                    ),
                ):
                    for text in filter(None, [formula.general, formula.worked]):
                        st.latex(rf"\textstyle {text}", width="content")
                reason.html(tag("p", formula.about, css="hint"))
    if line >= COMMON_LINES - 1:
        chips = [
            Chip(
                quantities[n].symbol, quantities[n].mark, COMMON_LINES + (n + 1) * LINES_EACH - 1, n == place
            )
            for n in _around(place, len(quantities))
        ]
        panel("chips", render("chips", chips=chips))
    symbols = [
        Notation(story).symbols(),
        visit.say("symbols.derivation" if story.grouped else "symbols.two_as_k"),
    ]
    st.html(tag("p", visit.say("sentence_separator").join(symbols), css="hint symbols"))


def all_iterations(story: Story, run: Run) -> None:
    frame = iterations_frame(story, run)
    tiny = min(story.scale(quantity, run.theta[..., 0]) for quantity in story.quantities) < 0.01
    formats = dict.fromkeys(
        frame.columns[1:], st.column_config.NumberColumn(format="%.10g" if tiny else "%.4f")
    )
    st.dataframe(frame, hide_index=True, column_config=formats, alt=story.say("watch.all_iterations"))

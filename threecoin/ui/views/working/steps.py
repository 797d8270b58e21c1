"""The E-step, the M-step and its derivation, a line at a time."""

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.sweep import posterior
from threecoin.model.observations import Floats
from threecoin.report.glossary import glossed
from threecoin.report.markup import note
from threecoin.report.stories.base import Formula
from threecoin.report.style import number
from threecoin.report.working.copying import as_latex
from threecoin.report.working.derivation import COMMON_LINES, LINES_EACH, down_to_q, to_the_update
from threecoin.report.working.hard_step import e_step_formulas
from threecoin.report.working.marking import mark, rule
from threecoin.report.working.notation import Notation
from threecoin.report.working.sheet import Chip, Sheet
from threecoin.report.working.sums import result, updated
from threecoin.ui.actions import action
from threecoin.ui.markup import render
from threecoin.ui.state import working_position
from threecoin.ui.state.visit import Visit
from threecoin.ui.views.working.iteration import Iteration

_MOST_CHIPS = 9


action("half-step")(working_position.move)


@action("working-reset")
def _reset(visit: Visit, _: None) -> None:
    working_position.reset(visit)


@action("working-line")
def _line(visit: Visit, line: int) -> None:
    visit.look(line=max(int(line), 0))


@action("working-page")
def _page(visit: Visit, page: float) -> None:
    working_position.turn_to(visit, int(page))


@action("working-component")
def _component(visit: Visit, component: int) -> None:
    visit.choices.working_component = int(component)


@action("try")
def _try(visit: Visit, trying: bool) -> None:
    visit.look(trying=bool(trying))


@action("attempt")
def _attempt(visit: Visit, said: dict[str, str]) -> None:
    visit.choices.answered_question, visit.choices.typed_answer = said["about"], said["typed"][:60]


def _ask(visit: Visit, question: str, right: float, scale: float, others: Floats) -> tuple[bool, Markup]:
    """Whether the answer is to be shown, and the box in which the student tries it first."""
    if not working_position.is_trying(visit):
        return True, Markup()
    choices, about = visit.choices, working_position.question(visit)
    typed = choices.typed_answer if choices.answered_question == about else ""
    outcome = typed and mark(typed, right, scale, others.tolist())
    if outcome == "right":
        choices.shown_question = about
    shown = choices.shown_question == about
    verdict = outcome and note(visit.say(f"attempt.{outcome}"), "good" if outcome == "right" else "warning")
    form = render(
        "attempt",
        visit,
        about=about,
        question=question,
        typed=typed,
        verdict=verdict,
        shown=shown,
        rule=rule(visit.say, scale),
    )
    return shown, form


def _beside(
    now: Iteration, sheet: Markup, formulas: list[Formula], shown: bool, form: Markup, below: Markup
) -> Markup:
    return render(
        "working_step",
        now.visit,
        sheet=sheet,
        formulas=formulas,
        shown=shown,
        form=form,
        below=below,
        symbols=[Notation(now.story).symbols()],
        latex=as_latex(formulas, shown),
    )


def e_step(now: Iteration) -> Markup:
    visit, story, row = now.visit, now.story, working_position.current(now.visit)
    k = min(visit.choices.working_component, story.family.components - 1) if story.grouped else 0
    sheet = Sheet(story, working_position.page(visit), act="working-line", chosen=row)
    shares, place = posterior(story.family, now.theta, sheet.span)[0], row - sheet.first
    question = visit.say("attempt.share", name=story.name(k), row=row + 1)
    shown, form = _ask(visit, question, shares[place, k], 1.0, np.delete(shares[place], k))
    sheet.shares = [share if n < place + shown else None for n, share in enumerate(shares)]
    sheet.component = k if story.grouped else None
    formulas = e_step_formulas(story, now.theta, row, k)
    extras = Markup() if working_position.is_trying(visit) else story.extras(now.theta)
    return _beside(now, sheet.markup(visit.say("sheet.shares")), formulas, shown, form, extras)


def _around(place: int, count: int) -> range:
    """The parameters that have a chip."""
    first = min(max(place - _MOST_CHIPS // 2, 0), max(count - _MOST_CHIPS, 0))
    return range(first, min(first + _MOST_CHIPS, count))


def m_step(now: Iteration) -> Markup:
    visit, story = now.visit, now.story
    place, quantities = working_position.current(visit), updated(story)
    fraction = now.fraction(place)
    quantity, update, shown, form = fraction.quantity, fraction.update, True, Markup()
    if not fraction.aside:
        others = np.delete(now.improved[quantity.slot], quantity.component)
        question = visit.say("attempt.estimate", name=quantity.symbol)
        shown, form = _ask(visit, question, fraction.value, story.scale(quantity, now.improved), others)
    sheet = Sheet(
        story, working_position.page(visit), component=None if update.pooled else quantity.component
    )
    shares = posterior(story.family, now.theta, sheet.span)[0]
    sheet.shares = list(shares)
    if not fraction.aside:
        above, below = update.terms(sheet.span, shares, now.theta)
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
    warning = Markup()
    if fraction.collapses and shown:
        warning = note(visit.say("working.collapsing", name=story.name(quantity.component)), "warning")
    return _beside(now, sheet.markup(visit.say("sheet.data")), [fraction.formula()], shown, form, warning)


def derivation(now: Iteration) -> Markup:
    visit, story = now.visit, now.story
    line, quantities = working_position.current(visit), updated(story)
    place, within = divmod(line - COMMON_LINES, LINES_EACH)
    formulas = down_to_q(story, now.theta, now.bound(), now.i)[: line + 1]
    if place >= 0:
        formulas += to_the_update(now.fraction(place))[: within + 1]
    chips = [
        Chip(quantities[n].symbol, quantities[n].mark, COMMON_LINES + (n + 1) * LINES_EACH - 1, n == place)
        for n in _around(place, len(quantities))
        if line >= COMMON_LINES - 1
    ]
    keys = [*["two_as_k"] * (not story.grouped), "bound", "derivation"]
    symbols = [Notation(story).symbols(), *(glossed(visit.say, f"symbols.{key}") for key in keys)]
    return render(
        "derivation", visit, formulas=formulas, chips=chips, symbols=symbols, latex=as_latex(formulas)
    )

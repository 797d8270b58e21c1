"""The data pick the model: which reading of a file to show unasked, or else what to ask."""

from dataclasses import replace

from threecoin.data.files import Book, Question
from threecoin.data.files.results import Choices
from threecoin.model.errors import InputError
from threecoin.scenes.attempts import ASKS_LAYOUT, Attempt
from threecoin.scenes.layout_offers import layout_offers
from threecoin.scenes.registry import MODELS, Model
from threecoin.scenes.suitability import Suits, suitability

_ASKS_COLUMNS = ("which_exposure", "which_measurements", "which_columns")
_WITHOUT_DATA = ("no_numbers", "only_row_numbers", "nothing_to_fit")


def _suits(attempt: Attempt) -> Suits:
    return Suits.POOR if attempt.reading is None else suitability(attempt.model, attempt.reading)


def _is_stuck(attempt: Attempt) -> bool:
    """Whether the reader knows what a row is, and has met a mistake or a smaller doubt."""
    return attempt.problem is not None and attempt.problem.code not in (*ASKS_LAYOUT, *_WITHOUT_DATA)


def _pick(model: Model, book: Book, answers: Choices) -> Attempt:
    own = Attempt.make(model, book, answers)
    if _suits(own) >= Suits.POSSIBLE or (_is_stuck(own) and "layout" not in own.choices):
        return own
    attempts = [own]
    for other in (other for other in MODELS if other is not model):
        attempts.append(Attempt.make(other, book, answers))
        if _suits(attempts[-1]) == Suits.PLAIN and attempts[-1].fitted().reading:
            return attempts[-1]
    stuck = {attempt.model.name: attempt for attempt in attempts if _is_stuck(attempt)}
    if too_wide := [a for a in stuck.values() if a.problem and a.problem.code == "too_many_questions"]:
        return too_wide[0]
    unsettled = answers | {"header": own.choices.get("header")}
    offers = layout_offers(book, answers, model)
    if not offers:
        if stuck:
            return min(stuck.values(), key=lambda attempt: isinstance(attempt.problem, Question))
        is_bare = all(attempt.problem and attempt.problem.code in _WITHOUT_DATA for attempt in attempts)
        refusal = InputError("nothing_to_fit") if is_bare else InputError("no_layout")
        return replace(own, reading=None, problem=refusal, choices=unsettled)
    best, *others = offers
    if best.is_evident and (attempt := stuck.get(best.model.name)):
        is_rivalled = any(offer.suits == Suits.PLAIN and offer.model is not best.model for offer in others)
        if not (is_rivalled and attempt.problem and attempt.problem.code in _ASKS_COLUMNS):
            return attempt
    if not others:
        return Attempt.make(best.model, book, answers | {"layout": best.layout} | best.roles)
    question = Question("which_layout", "columns", [*own.columns])
    return replace(own, reading=None, problem=question, choices=unsettled)


def suited_attempt(model: Model, book: Book, answers: Choices) -> Attempt:
    """The reading for `model` if that will do, or else for another model that plainly suits the table."""
    if book.sample is not book:  # a table that is too wide is refused before it is all read
        first = _pick(model, book.sample, answers)
        if first.problem and first.problem.code == "too_many_questions":
            choices = {keyword: value for keyword, value in first.choices.items() if keyword != "skip"}
            return replace(first, book=book, choices=choices | answers, is_partial=True)
        if first.reading and first.model is not model:  # and a long one is read once, for the right model
            whole = Attempt.make(first.model, book, answers)
            if _suits(whole) == Suits.PLAIN or _is_stuck(whole):
                return whole
    return _pick(model, book, answers)

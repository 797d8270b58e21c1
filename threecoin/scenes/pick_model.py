"""The data pick the model: which reading of a file to show unasked."""

from dataclasses import replace

from threecoin.data.files import Book, Question
from threecoin.data.files.results import Choices
from threecoin.model.errors import InputError
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.registry import COINS, MODELS, Model
from threecoin.scenes.suitability import Suits, suitability


def _can_be_fitted(attempt: Attempt) -> bool:
    assert attempt.reading is not None
    try:
        attempt.model.family(attempt.reading.data, 2)
    except InputError:
        return False
    return True


def suited_attempt(model: Model, book: Book, answers: Choices) -> Attempt:
    """The reading for `model` if that will do, or else for another model that plainly suits the table."""
    own = Attempt.make(model, book, answers)
    if suitability(own) >= Suits.POSSIBLE or not own.columns:
        return own
    for other in MODELS:
        if other is not model:
            attempt = Attempt.make(other, book, answers)
            if suitability(attempt) == Suits.PLAIN and _can_be_fitted(attempt):
                return replace(attempt, picked=True)
    if own.reading and model is COINS:  # questions are never added up unasked
        question = Question("which_layout", "columns", [*own.columns])
        return replace(own, reading=None, problem=question, choices=answers)
    return own

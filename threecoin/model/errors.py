"""The one error that bad input raises."""

from functools import partial
from typing import Any

from threecoin.text import Words


class InputError(ValueError):
    """Says what is wrong, where, and how to fix it. `code` names a sentence under `error.`."""

    def __init__(self, code: str, /, **details: object) -> None:
        self.code = code
        self.details = details
        super().__init__(self.message(Words()))

    def message(self, words: Words) -> str:
        return words(f"error.{self.code}", **self.details)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.code, **self.details), ()

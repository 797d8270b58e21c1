"""The file whose preview is open."""

from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any

from threecoin.model.errors import InputError
from threecoin.scenes.registry import Model
from threecoin.scenes.sources import Dataset

if TYPE_CHECKING:
    from threecoin.scenes.attempts import Attempt

_serials = count()


@dataclass
class TriedFile:
    name: str
    model: Model
    beside: Dataset  # the data on show. Once other data replace them, the preview closes
    content: bytes | str | None = None  # until it has been opened
    pasted: str | None = None
    refusal: InputError | None = None  # if it could not even be opened
    attempt: "Attempt | None" = None
    answers: dict[str, Any] | None = None  # those yet to be tried
    picks_model: bool = False  # until it has been read, or the user has said what it holds
    all_rows: bool = False
    serial: int = field(default_factory=lambda: next(_serials))  # an answer to an older preview is ignored

    def try_with(self, answers: dict[str, Any]) -> None:
        self.answers, self.serial = answers, next(_serials)

    @property
    def is_asking(self) -> bool:
        return self.attempt is not None and hasattr(self.attempt.problem, "keyword")

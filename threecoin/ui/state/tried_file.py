"""The file whose preview is open, from its arrival until the user is done with it."""

import base64
import secrets
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from threecoin.data.limits import MB
from threecoin.model.errors import InputError
from threecoin.scenes import dataset_cache
from threecoin.scenes.registry import STORIES, Model
from threecoin.scenes.sources import Dataset

if TYPE_CHECKING:
    from threecoin.data.files import Book
    from threecoin.scenes.attempts import Attempt
    from threecoin.scenes.row_search import RowSearch

LARGEST_IN_THE_TAB = 2 * MB  # the browser keeps a copy of such a file, in case the server forgets it

_serials = count()
_waiting: "WeakValueDictionary[str, TriedFile]" = WeakValueDictionary()  # by token, for a tab that reloads


@dataclass(frozen=True, eq=False)
class Request:
    """A reading that is to be tried."""

    model: Model
    answers: dict[str, Any] = field(default_factory=dict)
    picks_model: bool = False  # whether the table may choose another


@dataclass(eq=False)
class TriedFile:
    name: str
    beside: Dataset  # the data on show. Once other data replace them, the preview closes
    model_on_show: Model
    content: bytes | str | None = None  # until it has been opened, or for as long as the tab may want it
    book: "Book | None" = None
    refusal: InputError | None = None  # if there is not even a table to show
    request: Request | None = None  # until it has been tried
    attempt: "Attempt | None" = None
    last_request: Request | None = None  # the one that gave the attempt
    is_model_chosen: bool = False  # by the user, who then needs no reason for it
    is_large: bool = False
    is_queued: bool = False  # behind other visitors' files
    is_set_aside: bool = False  # while the user looks at a tab
    search: "RowSearch | None" = None
    serial: int = field(default_factory=lambda: next(_serials))  # an answer to an older question is ignored
    token: str = field(default_factory=secrets.token_urlsafe)

    def try_with(self, request: Request) -> None:
        self.request, self.serial = request, next(_serials)

    def let_go(self) -> None:
        """Its memory and its room are free at once, whatever still refers to it."""
        self.content = self.book = self.request = self.attempt = None
        dataset_cache.claim(self, 0)

    def refuse(self, refusal: InputError) -> None:
        self.refusal = refusal.with_traceback(None)
        self.let_go()

    @property
    def is_unread(self) -> bool:
        """Whether it is being read, or waits for an answer or a correction."""
        return self.request is not None or (self.attempt is not None and self.attempt.problem is not None)

    @property
    def is_asking(self) -> bool:
        return self.attempt is not None and hasattr(self.attempt.problem, "keyword")

    def kept(self) -> dict[str, Any] | None:
        """What the tab needs to take an unread file up again."""
        if not (self.is_unread and (request := self.request or self.last_request)):
            return None
        _waiting[self.token] = self
        about = {"token": self.token, "name": self.name, "is_set_aside": self.is_set_aside}
        return about | {"model": request.model.name, "answers": request.answers, "picks": request.picks_model}

    def copy_for_the_tab(self) -> str | None:
        if self.content is None or len(self.content) > LARGEST_IN_THE_TAB:
            return None
        raw = self.content if isinstance(self.content, bytes) else self.content.encode(errors="replace")
        return base64.b64encode(raw).decode()

    @classmethod
    def resumed(cls, kept: dict[str, Any], copy: str | None, beside: Dataset, model: Model) -> "TriedFile":
        """From the visit that the tab had before, or else from the tab's own copy."""
        tried = cls(str(kept["name"]), beside, model, copy and base64.b64decode(copy), token=kept["token"])
        if earlier := _waiting.get(tried.token):
            tried = replace(tried, content=earlier.content, book=earlier.book)
        if tried.content or tried.book:
            tried.try_with(Request(STORIES[kept["model"]], dict(kept["answers"]), bool(kept["picks"])))
            tried.is_set_aside = bool(kept["is_set_aside"])
        else:
            tried.refuse(InputError("file_forgotten"))
        return tried

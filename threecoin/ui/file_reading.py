"""Trying a reading of a file, as a job. The scene changes only once the file has been read."""

import threading
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from threecoin.data.files import Book
from threecoin.data.limits import MB, ROOM_PER_BYTE, room_for
from threecoin.model.engine.progress import Progress
from threecoin.model.errors import InputError
from threecoin.scenes import dataset_cache
from threecoin.scenes.attempts import Attempt
from threecoin.scenes.layout_offers import layout_offers
from threecoin.scenes.pick_model import suited_attempt
from threecoin.scenes.scene import example_scene
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Uploaded
from threecoin.text import Words
from threecoin.ui.state.tried_file import LARGEST_IN_THE_TAB, Request, TriedFile
from threecoin.ui.state.visit import Visit

_PATIENCE = 0.6  # seconds, after which progress is shown
_SMALL = MB // 4  # such a file is read at once, however many others wait

# Reading takes several times the memory that the data keep, so large files take turns.
_turn = threading.Lock()


class _Outcome(NamedTuple):
    attempt: Attempt
    setup: Setup | None = None


def _is_large(tried: TriedFile) -> bool:
    return (tried.book.size if tried.book else room_for(tried.content or "") // ROOM_PER_BYTE) > _SMALL


def _read(tried: TriedFile, request: Request, now: Setup) -> _Outcome:
    if tried.book is None:
        tried.book = Book(tried.content or "", now.scene.language)
        dataset_cache.hand_over(tried, tried.book)
        tried.content = tried.content if len(tried.content or "") <= LARGEST_IN_THE_TAB else None
    book = tried.book
    attempt = (suited_attempt if request.picks_model else Attempt.make)(request.model, book, request.answers)
    layout_offers(book, attempt.about_the_sheet, attempt.model)  # so that drawing finds them ready
    if not (reading := attempt.reading):
        return _Outcome(attempt)
    try:
        setup = now if attempt.model is now.scene.model else Setup.of(example_scene(attempt.model.name))
        heads = Words(now.scene.language, setup.scene.story)("term.heads")
        heads_name = reading.heads_name * (reading.heads_name.casefold() != heads)
        source = Uploaded(reading.data, tried.name, heads_name, tuple(reading.notes), reading, book)
        return _Outcome(attempt, setup.with_data(source))
    except InputError as error:  # unfit for the model: the table stays, to be corrected
        if error.code == "no_room":
            raise
        return _Outcome(replace(attempt, reading=None, problem=error.with_traceback(None)))


def _work(tried: TriedFile, request: Request, now: Setup, _: Progress) -> Iterator[_Outcome]:
    with _turn if tried.is_large else nullcontext():
        if tried.request is not request:  # cancelled or changed while it waited
            return
        tried.is_queued = False
        try:
            outcome = _read(tried, request, now)
        finally:
            if tried.is_large:
                pa.default_memory_pool().release_unused()
    yield outcome


def catch_up(visit: Visit, tried: TriedFile) -> None:
    """Start on the file's request, and take up the outcome if there is one."""
    if (request := tried.request) is None:
        return
    job = visit.jobs.peek("reading")
    if job is None or job.key is not request:
        tried.is_large = _is_large(tried)
        tried.is_queued = tried.is_large and _turn.locked()
    work = partial(_work, tried, request, visit.setup)
    job = visit.jobs.ask("reading", request, work, 0 if tried.is_queued else _PATIENCE)
    if not job.finished.is_set():
        return
    visit.jobs.forget("reading")
    tried.request = None
    if job.error:
        tried.refuse(job.error if isinstance(job.error, InputError) else InputError("page_failed"))
        if not isinstance(job.error, InputError):
            visit.host.report_fault(job.error)
        return
    attempt, setup = job.result
    may_be_misdecoded = attempt.book.encoding and not tried.is_large
    if not (attempt.columns or request.answers or hasattr(attempt.problem, "keyword") or may_be_misdecoded):
        tried.refuse(attempt.problem)
        return
    picked = attempt.model is not visit.scene.model and not tried.is_model_chosen
    tried.attempt, tried.last_request = replace(attempt, picked=picked), request
    if setup:
        _show(visit, tried, setup)


def _show(visit: Visit, tried: TriedFile, setup: Setup) -> None:
    now, coming = visit.scene, setup.scene
    parked = visit.parked.get(coming.model.name)
    if coming.model is not now.model and parked and not parked.is_example:
        visit.history.add(parked)  # the file takes its place, and Undo brings it back
    view = now.view if coming.has_view(now.view) and now.view != "lessons" else "watch"
    visit.show(setup.changed(view=view, language=now.language, presenting=now.presenting, lesson=None))
    tried.beside, tried.model_on_show, tried.is_set_aside = visit.dataset, coming.model, False
    # Undo keeps few data sets, and corrections to one file must not push the others out.
    scenes = visit.history.scenes
    own = [s.source for s in scenes if isinstance(s.source, Uploaded) and s.source.book is tried.book]
    visit.history.scenes = [scene for scene in scenes if scene.source not in own or scene.source is own[-1]]

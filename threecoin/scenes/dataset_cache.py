"""All the data that this server holds: public data once however many look at them, and no more than fit."""

import threading
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from threecoin.model.errors import InputError
from threecoin.scenes.registry import Model
from threecoin.scenes.sources import Dataset, Example, Simulated, Source, Uploaded

ROOM = 500 * 2**20  # bytes
ROOM_WITH_FILES = 1000 * 2**20  # users' own files may go on where simulations must stop
_SMALL = 2**20  # there is always room for so little

_public: WeakValueDictionary[tuple[str, Source], Dataset] = WeakValueDictionary()
_sizes: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_simulating, _claiming = threading.Lock(), threading.Lock()


def is_public(source: Source) -> bool:
    """Whether anyone could make these data from a short link. Nothing else is ever shared."""
    return isinstance(source, Example | Simulated)


def load(source: Source, model: Model, replacing: Dataset | None = None) -> Dataset:
    if not is_public(source):
        if isinstance(source, Uploaded):
            return _admitted(source.load(model), replacing, ROOM_WITH_FILES, source.book)
        return _admitted(source.load(model), replacing)
    if dataset := _public.get((model.name, source)):
        return dataset
    if isinstance(source, Example) or (isinstance(source, Simulated) and source.size * 100 < _SMALL):
        return _public.setdefault((model.name, source), source.load(model))
    # One at a time, so that those who ask together get the same data and need the memory to make them once.
    with _simulating:
        dataset = _public.get((model.name, source)) or _admitted(source.load(model), replacing)
        return _public.setdefault((model.name, source), dataset)


def claim(owner: object, size: int, replacing: object = None, room: int | None = None) -> None:
    """Count `size` bytes for as long as `owner` lives. Any size fits while little else is held."""
    with _claiming:
        others = sum(n for held, n in list(_sizes.items()) if held is not owner and held is not replacing)
        is_full = others > ROOM / 10 and others + size > (room or ROOM_WITH_FILES)
        if is_full and size > _SMALL and owner not in _sizes:
            raise InputError("no_room")
        _sizes[owner] = size


def hand_over(owner: object, heir: object) -> None:
    with _claiming:
        _sizes[heir] = _sizes.pop(owner, 0)


def _admitted(
    dataset: Dataset, replacing: Dataset | None, room: int | None = None, book: Any = None
) -> Dataset:
    """Data take over the room that was claimed for their file, but for what the opened file itself needs."""
    data = dataset.data
    arrays = [value for value in (*vars(data).values(), dataset.hidden) if isinstance(value, np.ndarray)]
    size = 2 * sum(array.nbytes for array in arrays if all(array.strides))  # as much again for its tallies
    if book is not None:
        _sizes[book] = book.size
    claim(data, size, replacing and replacing.data, room or ROOM)
    return dataset

"""All the data that this server holds: public data once however many look at them, and no more than fit."""

import threading
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.observations import Observations
from threecoin.scenes.registry import Model
from threecoin.scenes.sources import Dataset, Example, Simulated, Source

ROOM = 500 * 2**20  # bytes
_SMALL = 2**20  # there is always room for so little

_public: WeakValueDictionary[tuple[str, Source], Dataset] = WeakValueDictionary()
_sizes: WeakKeyDictionary[Observations, int] = WeakKeyDictionary()
_simulating = threading.Lock()


def is_public(source: Source) -> bool:
    """Whether anyone could make these data from a short link. Nothing else is ever shared."""
    return isinstance(source, Example | Simulated)


def load(source: Source, model: Model, replacing: Dataset | None = None) -> Dataset:
    if not is_public(source):
        return _admitted(source.load(model), replacing)
    if dataset := _public.get((model.name, source)):
        return dataset
    if isinstance(source, Example) or (isinstance(source, Simulated) and source.size * 100 < _SMALL):
        return _public.setdefault((model.name, source), source.load(model))
    # One at a time, so that those who ask together get the same data and need the memory to make them once.
    with _simulating:
        dataset = _public.get((model.name, source)) or _admitted(source.load(model), replacing)
        return _public.setdefault((model.name, source), dataset)


def _admitted(dataset: Dataset, replacing: Dataset | None) -> Dataset:
    """Data of any size are admitted while the server holds next to nothing else."""
    data = dataset.data
    arrays = [value for value in (*vars(data).values(), dataset.hidden) if isinstance(value, np.ndarray)]
    size = 2 * sum(array.nbytes for array in arrays if all(array.strides))  # as much again for its tallies
    others = sum(
        n
        for held, n in list(_sizes.items())
        if held is not data and held is not (replacing and replacing.data)
    )
    if size > _SMALL and others > ROOM / 10 and others + size > ROOM and data not in _sizes:
        raise InputError("no_room")
    _sizes[data] = size
    return dataset

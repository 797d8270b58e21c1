"""How work and results pass between the two workers.

The models, their forms and their parameters are compared by identity, so each passes as a reference.
"""

import io
import pickle
from typing import Any

import cloudpickle

from threecoin.model.registry import FAMILIES
from threecoin.scenes.registry import MODELS

_FORMS = [form for family in FAMILIES for form in family.forms]
_CONSTANTS = [*MODELS, *_FORMS, *(parameter for form in _FORMS for parameter in form.parameters)]
_INDEX = {id(constant): index for index, constant in enumerate(_CONSTANTS)}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def persistent_id(self, value: object) -> int | None:
        return _INDEX.get(id(value))


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, index: int) -> object:
        return _CONSTANTS[index]


def dumps(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


def loads(pickled: bytes) -> Any:
    return _Unpickler(io.BytesIO(pickled)).load()

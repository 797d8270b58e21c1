"""New rows, with their columns as those of the data that were fitted."""

from collections.abc import Sequence
from typing import Any

from threecoin.model.errors import InputError
from threecoin.model.observations import Counts, Observations, Responses


def as_fitted(new: Any, fitted: Observations) -> Any:
    """Columns are matched by name if both have names, and otherwise by their order. Others are dropped."""
    kind: Any = type(fitted)
    if type(new) is not kind:
        raise InputError("new_kind", kind=kind.__name__, given=type(new).__name__)
    if isinstance(fitted, Counts) and (new.exposure is None) != (fitted.exposure is None):
        raise InputError("new_without_exposure" if new.exposure is None else "new_with_exposure")
    if new.names and fitted.names and new.names != fitted.names:
        new = _reordered(new, indices_of(new.names, fitted.names))
    if new.width != fitted.width:
        raise InputError("new_width", width=fitted.width, given=new.width)
    return new.recoded_as(fitted) if isinstance(fitted, Responses) else new


def plain_name(name: str) -> str:
    """Capitals and spaces change from one month's file to the next."""
    return "".join(name.casefold().split())


def indices_of(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    plain = list(map(plain_name, names))
    missing = [name for name in wanted if plain_name(name) not in plain]
    if missing:
        raise InputError("new_columns", names=[f"“{name}”" for name in missing])
    return [names.index(name) if name in names else plain.index(plain_name(name)) for name in wanted]


def _reordered(data: Any, indices: list[int]) -> Any:
    description = {key: each and [each[i] for i in indices] for key, each in data.description.items()}
    table = getattr(data, data.column_names[0])[:, indices]
    return type(data)(table, data.count, labels=data.labels, rows=data.rows, **description)

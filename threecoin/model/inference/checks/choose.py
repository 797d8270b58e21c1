"""The Check for some data. A new kind of data adds its file to the import."""

from threecoin.model.inference.checks import tosses, values  # noqa: F401 - each enters itself
from threecoin.model.inference.checks.base import CHECKS, Check
from threecoin.model.observations import Observations


def check_of(data: Observations) -> Check:
    return CHECKS[type(data)](data)

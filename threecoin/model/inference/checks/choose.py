"""The Check for some data. A new kind of data adds its file to the import, and so enters itself."""

from threecoin.model.inference.checks import counts, points, responses, tosses, values  # noqa: F401
from threecoin.model.inference.checks.base import CHECKS, Check
from threecoin.model.observations import Observations


def check_of(data: Observations) -> Check:
    return CHECKS[type(data)](data)

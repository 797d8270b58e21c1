"""All that the page knows of where it runs."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from threecoin.data.limits import MAX_FILE_MB
from threecoin.ui.state.jobs import Runner


def _log(error: Exception) -> None:
    logging.getLogger("threecoin").error("The page failed", exc_info=error)


@dataclass(frozen=True)
class Host:
    runner: Runner
    file_limit: int = MAX_FILE_MB  # in MB
    class_address: str = ""  # at which students on the local network reach the page, if they can
    report_fault: Callable[[Exception], None] = _log

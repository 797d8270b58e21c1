"""All that the page knows of where it runs."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from threecoin.data.limits import MAX_FILE_MB
from threecoin.model.errors import InputError
from threecoin.report.finding.view import FindingView
from threecoin.scenes.scene import Scene
from threecoin.scenes.sources import Simulated, Source, Typed
from threecoin.ui.state.jobs import Runner


def _log(error: Exception) -> None:
    logging.getLogger("threecoin").error("The page failed", exc_info=error)


@dataclass(frozen=True)
class Host:
    runner: Runner
    file_limit: int = MAX_FILE_MB  # in MB
    class_address: str = ""  # at which students on the local network reach the page, if they can
    most_cells: int | None = (
        None  # in typed or simulated data, where there is less room than the limits assume
    )
    # A host without the libraries for reading files and finding groups names the package that has them,
    # from the page's own address. It may have the findings for some scenes ready made.
    full_dashboard: str = ""
    stored_finding: Callable[[Scene], FindingView | None] = lambda scene: None
    report_fault: Callable[[Exception], None] = _log

    @property
    def is_complete(self) -> bool:
        """Whether it can read files and find groups."""
        return not self.full_dashboard

    def admit(self, source: Source) -> None:
        cells = 0
        if isinstance(source, Simulated):
            cells = source.size * source.width
        elif isinstance(source, Typed):
            cells = len(source.text)
        if self.most_cells is not None and cells > self.most_cells:
            raise InputError("too_large_here", limit=self.most_cells)

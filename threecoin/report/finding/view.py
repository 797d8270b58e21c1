"""All that the page shows of a finding. It is plain text and lists, so a static site can store it."""

from dataclasses import dataclass

from markupsafe import Markup

from threecoin.report.charts.figures import Figure


@dataclass(frozen=True)
class FindingView:
    origin: Markup
    verdict: Markup
    figure: Figure
    menus: Markup  # of the figure's axes
    estimates: Markup
    rows: Markup
    cross_tables: dict[str, Markup]  # by the column of labels
    methods: str
    sizes: Markup
    program: str
    data_file: str  # that the program reads, if the page must provide it
    file_stem: str  # of the downloads
    sets_aside: bool
    better_as_logarithms: tuple[int, ...]

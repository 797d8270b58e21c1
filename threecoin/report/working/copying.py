"""The formulas on show, as LaTeX to paste into notes or slides."""

from collections.abc import Iterable

from threecoin.report.stories.base import Formula


def as_latex(formulas: Iterable[Formula], worked: bool = True) -> str:
    """One `aligned` block, which needs amsmath. Unless `worked`, it leaves out the numbers."""
    lines = [line.strip() for _, general, numbers in formulas for line in (general, numbers * worked) if line]
    return "\\begin{aligned}\n& " + " \\\\\n& ".join(lines) + "\n\\end{aligned}" if lines else ""

"""The LaTeX that any mixture's E-step has in common, with γ for a responsibility."""

import numpy as np

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Story, latex_from_log

_MOST_TERMS = 3
GAMMA = r"\gamma_{jk}"


def e_step(story: Story, theta: Floats, row: int, k: int, general: str, *worked: str) -> list[Formula]:
    """`general` and `worked` are one component's weight times its probability of the row.

    A long product is worked in several lines.
    """
    rows = slice(row, row + 1)
    logs = log_joints(story.family, theta, rows)[0]
    gamma = posterior(story.family, theta, rows)[0][0, k]
    fraction = share(logs, k)
    term = r" \\ &\quad\times ".join(worked) + f" = {latex_from_log(logs[k])}"
    term = rf"\begin{{aligned}}&= {term}\end{{aligned}}" if len(worked) > 1 else f"= {term}"
    return [
        Formula(story.say("formula.term"), f"t_{{jk}} = {general}", term),
        Formula(
            story.say("formula.share", name=story.name(k)),
            rf"{GAMMA} = \frac{{t_{{jk}}}}{{\sum_l t_{{jl}}}}",
            rf"\gamma_{{{row + 1},{k + 1}}} = {fraction} = \mathbf{{{gamma:.4f}}}",
        ),
    ]


def share(log_terms: Floats, k: int) -> str:
    """One component's term over the sum of all, which is written out where there is room."""
    terms = list(map(latex_from_log, log_terms))
    total = " + ".join(terms) if len(terms) <= _MOST_TERMS else latex_from_log(np.logaddexp.reduce(log_terms))
    return rf"\frac{{{terms[k]}}}{{{total}}}"

"""The LaTeX that any mixture's E-step has in common, with γ for a responsibility."""

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Story, latex_from_log

GAMMA = r"\gamma_{jk}"


def e_step(story: Story, theta: Floats, row: int, k: int, general: str, *worked: str) -> list[Formula]:
    """`general` and `worked` are one component's weight times its probability of the row.

    A long product is worked in several lines.
    """
    rows = slice(row, row + 1)
    joints = list(map(latex_from_log, log_joints(story.family, theta, rows)[0]))
    gamma = posterior(story.family, theta, rows)[0][0, k]
    fraction = rf"\frac{{{joints[k]}}}{{{' + '.join(joints)}}}"
    term = r" \\ &\quad\times ".join(worked) + f" = {joints[k]}"
    term = rf"\begin{{aligned}}&= {term}\end{{aligned}}" if len(worked) > 1 else f"= {term}"
    return [
        Formula(story.say("formula.term"), f"t_{{jk}} = {general}", term),
        Formula(
            story.say("formula.share", name=story.name(k)),
            rf"{GAMMA} = \frac{{t_{{jk}}}}{{\sum_l t_{{jl}}}}",
            rf"\gamma_{{{row + 1},{k + 1}}} = {fraction} = \mathbf{{{gamma:.4f}}}",
        ),
    ]

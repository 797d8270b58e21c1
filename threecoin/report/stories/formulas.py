"""The LaTeX that any mixture's E-step and M-step have in common, with γ for a responsibility."""

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Quantity, Story, latex, latex_from_log
from threecoin.report.style import number

GAMMA = r"\gamma_{jk}"


def e_step(story: Story, theta: Floats, row: int, k: int, general: str, worked: str) -> list[Formula]:
    """`general` and `worked` are one component's weight times its probability of the row."""
    rows = slice(row, row + 1)
    joints = list(map(latex_from_log, log_joints(story.family, theta, rows)[0]))
    gamma = posterior(story.family, theta, rows)[0][0, k]
    fraction = rf"\frac{{{joints[k]}}}{{{' + '.join(joints)}}}"
    return [
        Formula(story.say("formula.term"), f"t_{{jk}} = {general}", f"= {worked} = {joints[k]}"),
        Formula(
            story.say("formula.share", name=story.name(k)),
            rf"{GAMMA} = \frac{{t_{{jk}}}}{{\sum_l t_{{jl}}}}",
            rf"\gamma_{{{row + 1},{k + 1}}} = {fraction} = \mathbf{{{gamma:.4f}}}",
        ),
    ]


def weighted_mean(of: str) -> str:
    return rf"\frac{{\sum_j {GAMMA}\,{of}}}{{\sum_j {GAMMA}}}"


def result(
    story: Story, quantity: Quantity, about: str, symbol: str, general: str, worked: str | None, value: str
) -> Formula:
    """One of the M-step's results. `worked` is None if nothing was credited to its component."""
    if story.is_held(quantity):
        return Formula(story.say("formula.held", name=quantity.symbol), "", f"{symbol} = {value}")
    if worked is None:
        return Formula(story.say("formula.unused"), f"{symbol} = {general}", f"= {value}")
    return Formula(about, f"{symbol} = {general}", f"= {worked} = {value}")


def ratio(
    story: Story,
    quantity: Quantity,
    improved: Floats,
    about: str,
    symbol: str,
    general: str,
    top: float,
    bottom: float,
) -> Formula:
    """A result that is one sum over another. `about` is a key under `formula`."""
    worked = rf"\frac{{{summed(top)}}}{{{summed(bottom)}}}" if bottom > 1e-300 else None
    value = rf"\mathbf{{{latex(story.written(quantity, improved))}}}"
    return result(
        story, quantity, story.say(f"formula.{about}", name=quantity.meaning), symbol, general, worked, value
    )


def weight(story: Story, size: float, improved: Floats, k: int) -> Formula:
    quantity, general = story.in_slot(WEIGHT)[k], rf"\frac{{\sum_j {GAMMA}}}{{N}}"
    return ratio(story, quantity, improved, "portion", r"\pi_k", general, size, story.family.data.size)


def summed(total: float) -> str:
    return str(total) if isinstance(total, int) else latex(number(total, min(abs(total), 1)))

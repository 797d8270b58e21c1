"""The E-step of one observation, which hard EM ends with a comparison in place of a division."""

import numpy as np

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Story, latex_from_log
from threecoin.report.working.notation import Notation


def e_step_formulas(story: Story, theta: Floats, row: int, k: int) -> list[Formula]:
    formulas = story.e_formulas(theta, row, k)
    if not story.family.hard or story.family.components == 1:
        return formulas
    rows, notation = slice(row, row + 1), Notation(story)
    terms, wins = log_joints(story.family, theta, rows)[0], int(posterior(story.family, theta, rows)[0][0, k])
    own, rival = terms[k], np.delete(terms, k).max()
    relation = "=" if np.isclose(own, rival, rtol=1e-12, atol=1e-12) else ">" if wins else "<"
    if story.grouped:
        term = r"\alpha_l\,\phi(y_j \mid \theta_l)" if notation.name == "gaussians" else "t_{jl}"
        general = rf"{notation.gamma}_{{jk}} = 1 \;\iff\; k = \operatorname{{argmax}}_l\, {term}"
        name = rf"{notation.gamma}_{{{row + 1},{k + 1}}}"
    else:
        general, name = r"\mu_j = 1 \;\iff\; t_{j1} \ge t_{j2}", rf"\mu_{{{row + 1}}}"
    worked = (
        rf"{latex_from_log(own)} {relation} {latex_from_log(rival)} \;\implies\; {name} = \mathbf{{{wins}}}"
    )
    about = "hard_step.tie" if relation == "=" else "hard_step.wins" if wins else "hard_step.loses"
    return [*formulas[:-1], Formula(story.say(about, name=story.name(k)), general, worked)]

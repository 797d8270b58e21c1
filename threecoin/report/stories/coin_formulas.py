"""The coins' E-step in LaTeX: as the book writes them, and with one iteration's numbers."""

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Story, latex, latex_from_log
from threecoin.report.stories.formulas import share
from threecoin.report.style import number
from threecoin.report.working.notation import Notation


def e_step(story: Story, theta: Floats, row: int, k: int) -> list[Formula]:
    rows, notation = slice(row, row + 1), Notation(story)
    pi = notation.weight
    heads, tails = story.family.input_columns(rows)[:, 0].astype(int)
    scale = story.scale(story.quantities[-1], theta)
    terms = []
    for weight, chance in theta.T:
        p, not_p = (latex(number(value, scale)) for value in (chance, 1 - chance))
        terms.append(rf"{weight:.4f} \cdot ({p})^{{{heads}}} \cdot ({not_p})^{{{tails}}}")
    logs = log_joints(story.family, theta, rows)[0]
    joints = list(map(latex_from_log, logs))
    mu = posterior(story.family, theta, rows)[0][0, k]
    result = rf"{share(logs, k)} = \mathbf{{{mu:.4f}}}"
    if story.grouped:
        term = rf"{pi}_k\,{notation.density}"
        return [
            Formula(story.say("formula.term"), f"t_{{jk}} = {term}", f"= {terms[k]} = {joints[k]}"),
            Formula(
                story.say("formula.share", name=story.name(k)),
                r"\mu_{jk} = t_{jk} \,/\, \textstyle\sum_l t_{jl}",
                rf"\mu_{{{row + 1},{k + 1}}} = {result}",
            ),
        ]
    each = [
        Formula(
            story.say("formula.term_of", name=story.name(coin)),
            rf"t_{{j{coin + 1}}} = {weight}\,{notation.tossed(x)}",
            f"= {terms[coin]} = {joints[coin]}",
        )
        for coin, (weight, x) in enumerate([(pi, "p"), (f"(1-{pi})", "q")])
    ]
    general = r"\mu_j = t_{j1} \,/\, (t_{j1} + t_{j2})"
    return [*each, Formula(story.say("formula.responsibility"), general, rf"\mu_{{{row + 1}}} = {result}")]

"""The coins' E-step and M-step in LaTeX: as the book writes them, and with one iteration's numbers."""

from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Story, latex, latex_from_log
from threecoin.report.style import number


def _notation(story: Story) -> tuple[str, str, str, str]:
    """π, heads, tails and tosses. The book has one toss y per trial; longer trials have h heads in m."""
    pi = story.say("term.pi").replace("π", r"\pi")
    one_toss = (story.family.columns(slice(None)).sum(axis=0) == 1).all()
    return (pi, "y_j", "1-y_j", "") if one_toss else (pi, "h_j", "m_j-h_j", "m_j")


def e_step(story: Story, theta: Floats, row: int, k: int) -> list[Formula]:
    rows, (pi, h, t, _) = slice(row, row + 1), _notation(story)
    heads, tails = story.family.input_columns(rows)[:, 0].astype(int)
    scale = story.scale(story.quantities[-1], theta)
    terms = []
    for weight, chance in theta.T:
        p, not_p = (latex(number(value, scale)) for value in (chance, 1 - chance))
        terms.append(rf"{weight:.4f} \times ({p})^{{{heads}}} \times ({not_p})^{{{tails}}}")
    joints = list(map(latex_from_log, log_joints(story.family, theta, rows)[0]))
    mu = posterior(story.family, theta, rows)[0][0, k]
    result = rf"\frac{{{joints[k]}}}{{{' + '.join(joints)}}} = \mathbf{{{mu:.4f}}}"
    if story.grouped:
        term = rf"{pi}_k\,p_k^{{{h}}}(1-p_k)^{{{t}}}"
        return [
            Formula(story.say("formula.term"), term, f"= {terms[k]} = {joints[k]}"),
            Formula(
                story.say("formula.share", name=story.name(k)),
                rf"\mu_{{jk}} = \frac{{{term}}}{{\sum_k {term}}}",
                rf"\mu_{{{row + 1},{k + 1}}} = {result}",
            ),
        ]
    weights = (f"{pi}^{{(i)}}", f"(1-{pi}^{{(i)}})")
    b, c = (f"{w}({x}^{{(i)}})^{{{h}}}(1-{x}^{{(i)}})^{{{t}}}" for w, x in zip(weights, "pq", strict=True))
    worked = (
        rf"\begin{{aligned}}\mu_{{{row + 1}}} &= \frac{{{terms[0]}}}{{{terms[0]} + {terms[1]}}} \\[1em]"
        rf"&= {result}\end{{aligned}}"
    )
    general = rf"\mu_j^{{(i+1)}} = \frac{{{b}}}{{{b} + {c}}}"
    return [Formula(story.say("formula.responsibility"), general, worked)]


def m_step(story: Story, sums: Floats, improved: Floats, k: int) -> list[Formula]:
    (pi, h, _, m), (trials, heads, tails), say = _notation(story), sums, story.say
    if story.grouped:
        quantities = [quantity for quantity in story.quantities if quantity.component == k]
        parts = [("pick", f"{pi}_k", r"\mu_{jk}"), ("chance", "p_k", r"\mu_{jk}")]
    else:
        quantities, mu = story.quantities, r"\mu_j^{(i+1)}"
        parts = [("pi", pi, mu), ("p", "p", mu), ("q", "q", f"(1-{mu})")]
    formulas = []
    for quantity, (key, symbol, share) in zip(quantities, parts, strict=True):
        coin, left = quantity.component, f"{symbol}^{{(i+1)}}"
        value = rf"= \mathbf{{{latex(story.written(quantity, improved))}}}"
        if quantity.slot == WEIGHT:
            general = rf"{left} = \frac{{1}}{{n}}\sum_j {share}"
            fraction = rf"\frac{{{trials[coin]:.4f}}}{{{story.family.data.size}}}"
        else:
            general = rf"{left} = \frac{{\sum_j {share} {h}}}{{\sum_j {share} {m}}}"
            fraction = rf"\frac{{{heads[coin]:.4f}}}{{{heads[coin]:.4f} + {tails[coin]:.4f}}}"
        if story.is_held(quantity):
            formulas.append(Formula(say("formula.held", name=quantity.symbol), "", f"{left} {value}"))
        elif quantity.slot != WEIGHT and not trials[coin]:
            formulas.append(Formula(say("formula.unused"), general, value))
        else:
            formulas.append(Formula(say(f"formula.{key}"), general, f"= {fraction} {value}"))
    return formulas

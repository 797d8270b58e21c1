"""Where the M-step comes from, a line at a time: as the book writes it, and with this run's numbers."""

from threecoin.model.engine.logs import IMPOSSIBLE
from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.bound import Bound
from threecoin.model.explain.updates import Estimated
from threecoin.model.observations import Floats
from threecoin.report.stories.base import Formula, Story, latex
from threecoin.report.style import number
from threecoin.report.working.notation import Notation
from threecoin.report.working.sums import Fraction, total

COMMON_LINES, LINES_EACH = 4, 3  # down to Q, and then for each parameter


def logarithm(value: float, scale: float = 1.0) -> str:
    return (
        "−∞" if value < IMPOSSIBLE / 1e100 else "∞" if value > -IMPOSSIBLE / 1e100 else number(value, scale)
    )


def down_to_q(story: Story, theta: Floats, bound: Bound, iteration: int) -> list[Formula]:
    say, notation, here = story.say, Notation(story), bound.at(0)
    rows, gamma, now = notation.each_row, rf"{notation.gamma}_{{jk}}", rf"\theta^{{({iteration})}}"
    log_likelihood, lower, q, entropy = (
        latex(logarithm(value))
        for value in (bound.log_likelihood[here], bound.lower[here], bound.q[here], bound.entropy)
    )
    first = posterior(story.family, theta, slice(1))[0][0]
    shares = r",\ ".join([*map(number, first[:3]), *[r"\dots"] * (len(first) > 3)])
    blanks = story.family.fills_blanks
    combined, rewritten = r"\sum_k", rf"= {rows}\log\sum_k {gamma}\,(t_{{jk}}/{gamma})"
    below = rf"\ge {rows}\sum_k {gamma}\log(t_{{jk}}/{gamma}) = F(\theta)"
    if story.family.hard:
        combined, rewritten = r"\max_k", rf"= {rows}\max_k\log t_{{jk}}"
        below = rf"\ge {rows}\sum_k {gamma}\log t_{{jk}} = F(\theta)"
    return [
        Formula(
            say("derive.log_of_sum"),
            rf"L(\theta) = {rows}\log{combined} t_{{jk}},\quad"
            rf" t_{{jk}} = {notation.weight}_k\,{notation.density}",
            rf"L({now}) = {log_likelihood}",
        ),
        Formula(
            say("derive.average", i=iteration),
            rewritten,
            rf"{notation.gamma}_{{1k}} = {shares}",
        ),
        Formula(
            say("derive.jensen"),
            below,
            rf"F({now}) = {lower}",
        ),
        Formula(
            say("sentence_separator").join([say("derive.q"), *[say("symbols.blanks_in_q")] * blanks]),
            rf"F = Q + S,\quad Q(\theta) = {rows}\sum_k {gamma}\log t_{{jk}}",
            rf"Q({now}) = {q},\ S = {entropy}",
        ),
    ]


def to_the_update(fraction: Fraction) -> list[Formula]:
    """The terms of Q that hold one parameter, their derivative set to zero, and its solution."""
    say, name, update = fraction.story.say, fraction.quantity.symbol, fraction.formula()
    kind = fraction.update.kind
    part, slope, part_worked, slope_worked = _calculus(fraction)
    reason = {Estimated.CENTRE: "vector", Estimated.COVARIANCE: "matrix"}.get(kind, "slope")
    if kind == Estimated.WEIGHT and fraction.story.grouped:
        reason = "lagrange"
    terms = Formula(say("derive.part", name=name), rf"Q = {part} + \dots", part_worked)
    if fraction.aside:
        return [terms, Formula(fraction.aside, "", ""), Formula(say("derive.kept"), update.worked, "")]
    return [
        terms,
        Formula(say(f"derive.{reason}", name=name), f"{slope} = 0", f"{slope_worked} = 0"),
        Formula(say("derive.collapse" if fraction.collapses else "derive.solve", name=name), *update[1:]),
    ]


def _calculus(fraction: Fraction) -> tuple[str, str, str, str]:
    """The part of Q and its derivative in symbols, then the same two with the sums filled in."""
    story, update, written = fraction.story, fraction.update, fraction.written
    notation, x, above, below = Notation(story), written.symbol, written.above, written.below
    top, bottom = fraction.sums
    a, b, rest = (
        f"({latex(total(v))})" if v < 0 else latex(total(v)) for v in (top, bottom, max(bottom - top, 0))
    )
    summed, k = notation.summed(update), "k" if update.pooled else update.component + 1
    own = "" if update.pooled or story.family.shared_variance else f"_{{{k}}}"
    slope, variance, matrix = rf"\partial Q/\partial {x} = ", rf"\sigma{own}^2", rf"\Sigma{own}"
    offset, unseen, trace = rf"(x_j-\mu_{{{k}}})", "", ""
    if story.family.fills_blanks:
        offset, unseen = rf"(\hat x_{{j{k}}}-\mu_{{{k}}})", f" - C_{{j{k}}}"
        trace = rf" + \mathrm{{tr}}({matrix}^{{-1}}C_{{j{k}}})"
    distance = rf"{offset}^\top {matrix}^{{-1}}{offset}"
    match update.kind:
        case Estimated.WEIGHT if story.grouped:
            return (
                rf"{above}\log {x}",
                rf"{above}/{x} - n",
                rf"{a}\log {x}",
                rf"{a}/{x} - {story.family.data.size}",
            )
        case Estimated.WEIGHT | Estimated.CHANCE | Estimated.ANSWER:
            if update.kind == Estimated.WEIGHT:
                others = notation.each_row + notation.share(1)
            else:
                seen, tried = (side.removeprefix(summed + r"\,") for side in (above, below))
                others = rf"{summed}\,({tried or 1}-{seen})"
            return (
                rf"{above}\log {x} + {others}\log(1-{x})",
                rf"{slope}\frac{{{above}}}{{{x}}} - \frac{{{others}}}{{1-{x}}}",
                rf"{a}\log {x} + {rest}\log(1-{x})",
                rf"\frac{{{a}}}{{{x}}} - \frac{{{rest}}}{{1-{x}}}",
            )
        case Estimated.RATE:
            return (
                rf"{summed}\,(x_j\log {x} - {x})",
                rf"{slope}{above}/{x} - {below}",
                rf"{a}\log {x} - {b}\,{x}",
                rf"{a}/{x} - {b}",
            )
        case Estimated.MEAN:
            return (
                rf"-{summed}\,(y_j-{x})^2/(2{variance})",
                rf"{slope}{summed}\,(y_j-{x})/{variance}",
                rf"(2 \times {a}\,{x} - {b}\,{x}^2)/(2{variance})",
                rf"{a} - {b}\,{x}",
            )
        case Estimated.VARIANCE:
            return (
                rf"-\tfrac12 {below}\log {x} - {above}/(2{x})",
                rf"{slope}-\frac{{{below}}}{{2{x}}} + \frac{{{above}}}{{2({x})^2}}",
                rf"-\tfrac12 \times {b}\log {x} - {a}/(2{x})",
                rf"-\frac{{{b}}}{{2{x}}} + \frac{{{a}}}{{2({x})^2}}",
            )
        case Estimated.CENTRE:
            return (
                rf"-\tfrac12{summed}\,{distance}",
                rf"\partial Q/\partial\mu_{{{k}}} = {matrix}^{{-1}}{summed}\,{offset}",
                f"{summed} = {b}",
                rf"{a} - {b}\,{x}",
            )
        case Estimated.COVARIANCE:
            return (
                rf"-\tfrac12{summed}\,[\log|{matrix}| + {distance}{trace}]",
                rf"\partial Q/\partial{matrix}^{{-1}} = \tfrac12{summed}"
                rf"\,[{matrix} - {offset}{offset}^\top{unseen}]",
                f"{summed} = {b}",
                rf"{b}\,{x} - {a}",
            )

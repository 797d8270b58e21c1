"""The E-step for one point in LaTeX. If it has blanks, b stands for those and o for its other cells."""

import numpy as np

from threecoin.model.families.blanks import completed_by
from threecoin.model.families.ellipsoids import split
from threecoin.model.observations import Floats
from threecoin.report.stories import formulas
from threecoin.report.stories.base import Formula, Story, latex, latex_from_log
from threecoin.report.style import number

_MOST_BLANKS = 4


def e_step(story: Story, theta: Floats, row: int, k: int) -> list[Formula]:
    x = story.family.input_columns(slice(row, row + 1))[:, 0]
    seen, (weight, mean, covariance) = ~np.isnan(x), (part[..., k] for part in split(theta))
    deviations = np.sqrt(covariance.diagonal())[seen]  # solving in these units is safe for any columns
    gap = (x - mean)[seen] / deviations
    correlation = covariance[np.ix_(seen, seen)] / np.outer(deviations, deviations)
    distance = latex(number(float(gap @ np.linalg.pinv(correlation) @ gap)))
    log_det = np.linalg.slogdet(correlation)[1] + 2 * np.log(deviations).sum()
    offset, sigma = r"(x_j-\mu_k)", r"\Sigma_k"
    if not seen.all():
        offset, sigma = r"(x_{jo}-\mu_{ko})", r"\Sigma_{k,oo}"
    root = rf"\sqrt{{(2\pi)^{{{'D' if seen.all() else 'D_j'}}}\,|{sigma}|}}"
    general = rf"\frac{{\pi_k}}{{{root}}}\,\exp\Big(-\frac{{\Delta_{{jk}}^2}}{{2}}\Big)"
    root = rf"\sqrt{{(2\pi)^{{{seen.sum()}}} \times {latex_from_log(log_det)}}}"
    worked = rf"\frac{{{weight:.4f}}}{{{root}}}\,\exp\Big(-\frac{{{distance}}}{{2}}\Big)"
    squared = rf"\Delta_{{jk}}^2 = {offset}^\top{sigma}^{{-1}}{offset}"
    about = story.say("formula.distance" if seen.all() else "formula.distance_seen")
    return [
        Formula(about, squared, f"= {distance}"),
        *formulas.e_step(story, theta, row, k, general, worked),
        *([] if seen.all() else _blanks(story, theta, x, k)),
    ]


def _blanks(story: Story, theta: Floats, x: Floats, k: int) -> list[Formula]:
    blank, completed = np.flatnonzero(np.isnan(x)).tolist(), completed_by(theta, x[:, None])
    means, variances = [], []
    for d in blank[:_MOST_BLANKS]:
        variance = float(completed.covariances(d, d)[k, 0])
        means.append(rf"\hat x_{{{d + 1}}} = {latex(number(completed.points[k, d, 0], variance**0.5))}")
        variances.append(rf"C_{{{d + 1},{d + 1}}} = {latex(number(variance, variance))}")
    rest, slope = [r"\dots"] * (len(blank) > _MOST_BLANKS), r"\Sigma_{k,bo}\Sigma_{k,oo}^{-1}"
    return [
        Formula(
            story.say("formula.blank_mean", name=story.name(k)),
            rf"\hat x_{{jb}} = \mu_{{kb}} + {slope}(x_{{jo}}-\mu_{{ko}})",
            r",\ ".join(means + rest),
        ),
        Formula(
            story.say("formula.blank_variance"),
            rf"C_j = \Sigma_{{k,bb}} - {slope}\Sigma_{{k,ob}}",
            r",\ ".join(variances + rest),
        ),
    ]

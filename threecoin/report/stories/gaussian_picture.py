"""The values against the bell curves, tinted by responsibility."""

from functools import cached_property

import numpy as np

from threecoin.model.engine.sweep import responsibilities
from threecoin.model.families.base import rounded
from threecoin.model.families.gaussians import MEAN, VARIANCE, GaussianFamily
from threecoin.model.observations import Floats
from threecoin.report.stage.histogram import Bars, Curve, Histogram
from threecoin.report.stage.picture import Grip
from threecoin.report.style import MARKS, number

_WITHIN_A_BAR = (np.arange(8) + 0.5) / 8
_MOST_DOTS = 60
_ALONG_A_BELL = np.linspace(-4, 4, 41)


def _density(theta: Floats, x: Floats) -> Floats:
    weight, mean, variance = theta[..., None]
    distance = np.minimum(np.abs(x - mean) / np.sqrt(variance), 30)
    return weight * np.exp(-0.5 * distance**2) / np.sqrt(2 * np.pi * variance)


class GaussianPicture(Histogram):
    family: GaussianFamily

    @cached_property
    def bars(self) -> Bars:
        data = self.family.data
        x, count = data.tally
        span, grain = data.high - data.low, np.diff(x).min()
        width = span / np.clip(2 * np.sqrt(data.size), 12, 48)
        # Rounded data fall evenly into bins only if these are a whole number of steps wide.
        width, margin = (
            (np.ceil(width / grain) * grain, grain / 2) if grain > span / 500 else (width, width / 2)
        )
        margin += width  # an empty bar at each side leaves room for the tails
        edges = data.low - margin + width * np.arange(int((span + margin) / width) + 3)
        below = np.append(0, count.cumsum())[np.searchsorted(x, edges)]
        heights = np.diff(below) / data.size / width
        ranks = below[:-1, None] + np.diff(below)[:, None] * _WITHIN_A_BAR
        members = x[np.searchsorted(count.cumsum(), ranks).clip(0, len(x) - 1)]
        if len(x) > _MOST_DOTS:
            x = np.unique(
                x[np.searchsorted(count.cumsum(), np.linspace(1, data.size, _MOST_DOTS)).clip(0, len(x) - 1)]
            )
        return Bars(edges, heights, "", dots=x, members=members)

    def curves(self, theta: Floats) -> list[Curve]:
        low, high = self.span
        margin = (high - low) / 4
        x = (theta[MEAN, :, None] + np.sqrt(theta[VARIANCE, :, None]) * _ALONG_A_BELL).clip(
            low - margin, high + margin
        )
        return list(zip(x, _density(theta, x), strict=True))

    def total(self, theta: Floats) -> Curve:
        x = np.sort(np.concatenate([np.linspace(*self.span, 100), theta[MEAN].clip(*self.span)]))
        return x, _density(theta, x).sum(axis=0)

    def shares(self, theta: Floats, x: Floats) -> Floats:
        return responsibilities(self.family, theta, x[None])

    def grips(self, theta: Floats) -> list[Grip]:
        say, means, widths = self.story.say, theta[MEAN], np.sqrt(theta[VARIANCE])
        shoulders = np.diag(_density(theta, means + widths)) / self.top
        grips = []
        for k, (mean, width) in enumerate(zip(means, widths, strict=True)):
            name, x, edge = self.story.name(k), self.across(mean), self.across(mean + width)
            grips += [
                Grip(
                    f"{k}",
                    say("grip.mean", name=name),
                    MARKS[k],
                    str(k + 1),
                    float(x),
                    0,
                    number(mean, width),
                ),
                Grip(
                    f"{k}w",
                    say("grip.width", name=name),
                    MARKS[k],
                    "",
                    float(edge),
                    min(max(shoulders[k], 0.1), 0.93),
                    number(width, width),
                ),
            ]
        return grips

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        family, moved, k = self.family, theta.copy(), int(grip.removesuffix("w"))
        if grip.endswith("w"):
            width = max((x - self.across(theta[MEAN, k])) * np.ptp(self.span), family.span / 200)
            moved[VARIANCE, slice(None) if family.shared_variance else k] = float(f"{width**2:.3g}")
        else:
            moved[MEAN, k] = rounded(np.array([self.value_at(x)]), family.span / 10)[0]
        return moved

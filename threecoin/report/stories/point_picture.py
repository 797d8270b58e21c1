"""The points on two chosen columns, tinted by responsibility, and each component's ellipses to drag.

An ellipse is the unit circle under the Cholesky factor of its covariance. The factor's two columns are its
handles: one at its side sets its width and tilt, and one straight above its centre sets its thickness.
Wherever they are put, they give a valid covariance.
"""

from collections.abc import Callable
from functools import cached_property
from html import escape

import numpy as np
from markupsafe import Markup

from threecoin.data.typed_rows import names_line
from threecoin.model.engine.sweep import responsibilities
from threecoin.model.families.base import Family, rounded
from threecoin.model.families.blanks import completed_by
from threecoin.model.families.ellipsoids import split
from threecoin.model.families.multivariate import MultivariateFamily
from threecoin.model.observations import Flags, Floats
from threecoin.model.starts.seeding import tidied
from threecoin.report.charts.figures import Figure, axis, figure, scatter
from threecoin.report.markup import joined, render, tag
from threecoin.report.stage.histogram import ticks_between
from threecoin.report.stage.picture import Grip, Picture, grip_slots
from threecoin.report.stage.reel import Slots, svg_path
from threecoin.report.stories.base import Story
from threecoin.report.style import MARKS, blended, brief
from threecoin.scenes.sources import Typed

_MOST_DOTS = 600
_MOST_WHISKERS = 30
_REACH = 2  # standard deviations, from the centre to the outer ellipse and its handles
_NARROWEST = 0.004  # of the picture
_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def expected_cells(family: Family, theta: Floats, columns: Floats, axes: list[int]) -> tuple[Floats, Floats]:
    """The means and standard deviations of some rows' cells, given their others: each (rows, axes)."""
    gamma, completed = responsibilities(family, theta, columns).T[:, None], completed_by(theta, columns)
    points, within = completed.points[:, axes], np.stack([completed.covariances(d, d) for d in axes], axis=1)
    mean = (gamma * points).sum(axis=0)
    return mean.T, np.sqrt((gamma * (within + (points - mean) ** 2)).sum(axis=0).clip(0)).T


class PointPicture(Picture):
    """A grip is named by its component, followed by "w" for the width's handle or "t" for the thickness's."""

    def __init__(self, story: Story, family: MultivariateFamily, written: Callable[[Floats], str]) -> None:
        """`written` puts a point into words."""
        self.story, self.family, self.written = story, family, written
        self.data, self.axes = family.data, list(story.axes)
        low, high = self.data.low[self.axes], self.data.high[self.axes]
        if self.data.incomplete:  # the blanks may be expected beyond the cells that were seen
            mean, reach = self.data.moments[0], _REACH * np.sqrt(self.data.moments[1].diagonal())
            low, high = (
                np.minimum(low, (mean - reach)[self.axes]),
                np.maximum(high, (mean + reach)[self.axes]),
            )
        # Round ends stay put while points are added between the others.
        grain = 10 ** np.floor(np.log10((high - low) / 3))
        margin = (high - low) / 12
        self.low = np.floor((low - margin) / grain * 2) * grain / 2
        self.size = np.ceil((high + margin) / grain * 2) * grain / 2 - self.low

    @cached_property
    def _dots(self) -> Floats:
        """(rows, columns): all the points, or a fair sample that is the same every time."""
        data = self.data
        if len(data) <= _MOST_DOTS:
            return data.x[data.count > 0]
        odds = data.count / data.size if data.counted else None
        return data.x[np.random.default_rng(0).choice(len(data), _MOST_DOTS, data.counted, odds)]

    @cached_property
    def _lacking(self) -> Flags:
        """Which of the dots have a blank in a column on show."""
        return np.isnan(self._dots[:, self.axes].sum(axis=1))

    def _expected(self, theta: Floats) -> tuple[Floats, Floats]:
        """Those dots' means and standard deviations over all components, each (dots, 2) of the picture."""
        means, deviations = expected_cells(self.family, theta, self._dots[self._lacking].T, self.axes)
        return ((means - self.low) / self.size).clip(0, 1), deviations / self.size

    def _blank_slots(self, theta: Floats) -> Slots:
        """Where there are few, a whisker shows how uncertain each blank is."""
        if not self._lacking.any():
            return {}
        means, deviations = self._expected(theta)
        lines = [
            svg_path(*np.clip([mean - arm, mean + arm], 0, 1).T)
            for mean, arms in zip(means, deviations, strict=True)
            if len(means) <= _MOST_WHISKERS
            for arm in np.diag(arms)[arms > 1e-3]
        ]
        x, y = means.T.round(4).tolist()
        return {"expected_x": x, "expected_y": y, "whiskers": "".join(lines)}

    def _shares(self, points: Floats) -> Floats:
        """From (…, columns) of the data to (…, 2) of the picture."""
        return (points[..., self.axes] - self.low) / self.size

    def _shape(self, theta: Floats, k: int) -> tuple[Floats, Floats]:
        """A component's centre and Cholesky factor, in shares of the picture."""
        _, means, covariances = split(theta)
        (xx, xy), (_, yy) = covariances[..., k][np.ix_(self.axes, self.axes)] / np.outer(self.size, self.size)
        width = np.sqrt(xx)
        tilt = xy / width
        return self._shares(means[:, k]), np.array(
            [[width, 0], [tilt, np.sqrt(max(yy - tilt**2, 1e-16 * yy))]]
        )

    def _ellipse(self, theta: Floats, k: int, reach: float) -> Floats:
        centre, factor = self._shape(theta, k)
        return centre[:, None] + reach * factor @ _CIRCLE

    def _paths(self, theta: Floats, reach: float) -> list[str]:
        return [svg_path(*self._ellipse(theta, k, reach)) for k in range(theta.shape[1])]

    def _grips(self, theta: Floats) -> list[Grip]:
        story, grips, (_, means, covariances) = self.story, [], split(theta)
        for k, mark in enumerate(MARKS[: theta.shape[1]]):
            (centre, factor), name = self._shape(theta, k), story.name(k)
            label, value = story.say("grip.centre", name=name), self.written(means[:, k])
            grips.append(Grip(str(k), label, mark, str(k + 1), centre[0], centre[1], value, plane=True))
            deviations = self.written(np.sqrt(covariances[..., k].diagonal()))
            for handle, arm in zip("wt", _REACH * factor.T, strict=True):
                # A handle that would leave the picture takes the opposite side.
                x, y = min(centre + arm, centre - arm, key=lambda end: max(np.abs(end - 0.5).max(), 0.5))
                label = story.say("grip.tilt" if handle == "w" else "grip.thickness", name=name)
                grips.append(Grip(f"{k}{handle}", label, mark, "", x, y, deviations, plane=True))
        return grips

    def _tints(self, theta: Floats) -> list[str]:
        shares = responsibilities(self.family, theta, self._dots.T)
        return blended(shares if self.groups is None else shares @ np.eye(self.groups.max() + 1)[self.groups])

    def _ticks(self, side: int) -> list[tuple[float, str]]:
        low, size = float(self.low[side]), float(self.size[side])
        return [((tick - low) / size, brief(tick)) for tick in ticks_between(low, low + size, 8).tolist()]

    @property
    def can_add(self) -> bool:
        """With more columns, a click would not say where the point lies."""
        data = self.data
        return self.story.dataset.editable and data.width == 2 and len(data) < _MOST_DOTS and not data.counted

    def markup(self, theta: Floats) -> Markup:
        story, truth = self.story, self.story.dataset.truth
        return render(
            "scatter",
            say=story.say,
            story=story,
            dots=zip(self._shares(self._dots).tolist(), self._lacking, strict=True),
            lacking=self._lacking.any(),
            across=self._ticks(0),
            up=self._ticks(1),
            marks=MARKS[: theta.shape[1]],
            truth=[] if truth is None else self._paths(truth, _REACH),
            grips=self._grips(theta),
            can_add=self.can_add,
            sample=story.say("rows.sample", shown=_MOST_DOTS, n=self.data.size)
            * (len(self.data) > _MOST_DOTS),
        )

    def slots(self, theta: Floats) -> Slots:
        ellipses = {"outer": self._paths(theta, _REACH), "inner": self._paths(theta, 1)}
        return {
            **ellipses,
            **grip_slots(self._grips(theta)),
            "tint": self._tints(theta),
            **self._blank_slots(theta),
        }

    def _at(self, x: float, y: float) -> Floats:
        """The two columns' values at a place in the picture, to about a pixel."""
        values = self.low + np.clip([x, y], 0, 1) * self.size
        return np.array([rounded(values[side : side + 1], self.size[side] / 3)[0] for side in (0, 1)])

    def dragged(self, theta: Floats, grip: str, x: float, y: float) -> Floats:
        family, moved, k = self.family, theta.copy(), int(grip.rstrip("wt"))
        _, means, covariances = split(moved)
        if grip.isdigit():
            means[self.axes, k] = self._at(x, y)
            return moved
        centre, factor = self._shape(theta, k)
        (across, up), wanted = (np.array([x, y]) - centre) / _REACH, factor.copy()
        if grip.endswith("w"):
            wanted[:, 0] = max(abs(across), _NARROWEST), up if across >= 0 else -up
        else:
            wanted[1, 1] = max(abs(up), _NARROWEST)
        # Stretching the whole ellipsoid keeps its ties to the columns that are not on show.
        stretch = np.eye(self.data.width)
        stretch[np.ix_(self.axes, self.axes)] = (
            wanted @ np.linalg.inv(factor) * self.size[:, None] / self.size
        )
        covariance = stretch @ covariances[..., k] @ stretch.T
        changed = slice(None) if family.shared_variance else slice(k, k + 1)
        covariances[..., changed] = (covariance + covariance.T)[..., None] / 2
        covariances[..., changed] = split(tidied(family, moved))[2][..., changed]
        return moved

    def added(self, x: float, y: float) -> Typed | None:
        if not self.can_add:
            return None
        rows = [*self.data.x.tolist(), self._at(x, y)[np.argsort(self.axes)].tolist()]
        lines = (
            " ".join(repr(value).removesuffix(".0").replace("nan", "?") for value in row) for row in rows
        )
        return Typed(names_line(self.data.names) + "\n".join(lines))

    def menus(self) -> Markup:
        each = (
            (self.story.say(f"axis.{name}"), self.story.chooser(side))
            for side, name in enumerate(self.story.axis_names)
        )
        return joined(tag("label", name, menu, css="pick") for name, menu in each if menu)

    def figure(self, theta: Floats) -> Figure:
        story, tints, lacking = self.story, np.array(self._tints(theta)), self._lacking
        x, y = self._dots[~lacking][:, self.axes].T
        marker = {"color": tints[~lacking].tolist(), "size": 6}
        traces = [scatter(x, y, "markers", marker=marker, showlegend=False)]
        if lacking.any():
            x, y = (self.low + self._expected(theta)[0] * self.size).T
            marker = {"color": tints[lacking].tolist(), "size": 8, "symbol": "circle-open"}
            traces.append(scatter(x, y, "markers", marker=marker, name=story.say("blanks.legend")))
        for k, mark in enumerate(MARKS[: theta.shape[1]]):
            x, y = self.low[:, None] + self._ellipse(theta, k, _REACH) * self.size[:, None]
            line = {"color": mark.colour, "dash": mark.dash, "width": 2.2}
            traces.append(scatter(x, y, name=story.name(k), line=line))
        xaxis, yaxis = (
            axis(escape(story.column_names[d], False), [low, low + size])
            for d, low, size in zip(self.axes, self.low, self.size, strict=True)
        )
        return figure(story.say("chart.fit"), traces, 380, True, xaxis=xaxis, yaxis=yaxis, showlegend=True)

"""What lies behind the runs on the plane: where each point ends, how long it takes, or the profile."""

import numpy as np

from threecoin.model.families.parameters import WEIGHT
from threecoin.model.observations import Floats
from threecoin.model.starts.maps import SIZES, StartMap
from threecoin.model.starts.overview import Overview
from threecoin.report import solutions
from threecoin.report.stage.backgrounds import Background, painted, shaded
from threecoin.report.stories.base import Story

_TIME_COLOUR, _PROFILE_COLOUR = "#cc6677", "#3b8ea5"
_CLEAR = "#00000000"


def ends_background(story: Story, overview: Overview, cells: StartMap | None = None) -> Background:
    """`cells` stand in for the overview's own while a slider changes the map."""
    if solutions.is_unidentifiable(overview) and story.ridge and (written := story.ridge.background()):
        return written
    reached = overview.reached_by_cells if cells is None else overview.solutions_of(cells.ends)
    cells = cells or overview.cells
    shares = np.bincount(reached % (len(colours := solutions.colours(overview))), minlength=len(colours))
    # A sliver, such as the diagonal, needs more colour than a field to be seen.
    tints = [
        colour + ("4a" if n > 0.03 * len(reached) else "70")
        for colour, n in zip(colours, shares, strict=True)
    ]
    side = max(len(cells.x), len(cells.y))
    key = "plane.ends" if side == SIZES[-1] else "plane.ends_coarse"
    if solutions.is_unidentifiable(overview):  # its ends are drawn as dots, which need a clear ground
        tints[0], key = _CLEAR, "plane.ridge_but" if reached.any() else "plane.ridge"
    return painted(reached.reshape(len(cells.y), -1), tints, story.say(key, n=side))


def time_background(story: Story, cells: StartMap) -> Background:
    steps = np.maximum(cells.iterations, 1)
    least, most = np.quantile(steps, [0.02, 0.98]).round().astype(int).tolist()
    key = "plane.time_cut" if cells.unfinished > 0.02 else "plane.time" if most > least else "plane.same_time"
    caption = story.say(key, least=least, most=most)
    return shaded(np.log(steps / least) / np.log(max(most / least, 2)), _TIME_COLOUR, caption)


def profile_background(story: Story, profile: Floats) -> Background:
    # Bands at equal steps of log-likelihood would all crowd the steep rim, so they go by rank.
    below_top = (profile - profile.max()).round(3)
    rank = np.searchsorted(np.sort(below_top, axis=None), below_top, "right") / profile.size
    key = "plane.landscape_fixed" if story.family.held[WEIGHT].any() else "plane.landscape"
    return shaded(rank**3, _PROFILE_COLOUR, story.say(key), contours=True)

"""Views that the browser plays. The page only marks their place; the player asks for their frames."""

from dataclasses import replace
from hashlib import sha256
from typing import Any, ClassVar

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.observations import Floats
from threecoin.report.markup import tag
from threecoin.report.stage.bar import Bar
from threecoin.report.stage.reel import Show
from threecoin.scenes.scene import Scene, tab_of
from threecoin.scenes.sources import Example
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit


class Staged:
    """Its methods are given a copy of the visit, and change nothing."""

    remote: ClassVar[bool] = False  # whether Python draws the view, and so must hear of every move

    def show(self, visit: Visit, run: Run) -> Show:
        raise NotImplementedError

    def meanwhile(self, visit: Visit, progress: Markup) -> Markup:
        """What stands in the picture's place while the run is being made."""
        return progress

    def glimpse(self, visit: Visit, run: Run, unfinished: bool, last: int) -> dict[str, Any]:
        """`visit` has the start that a drag has reached, and `run` is as much of its run as there is."""
        return self.show(visit, run).glimpse(unfinished, last)

    def more(self, visit: Visit, run: Run, seen: Any) -> dict[str, Any]:
        """What follows the reel, for `Player.add`. It is asked again for as long as it says "more".

        `seen` is the version of the reel. If this says "stale", the player fetches a new one.
        """
        return {}

    def dragged(self, visit: Visit, theta: Floats, grip: str, x: float, y: float) -> Floats:
        return visit.story().picture.dragged(theta, grip, x, y)

    def halves(self, scene: Scene) -> bool:
        """Whether Step and Back move a line at a time."""
        return False

    def depends_on(self, visit: Visit) -> object:
        """All that its frames may, besides the data."""
        scene = replace(visit.scene, source=Example(""), iteration=0, presenting=False)
        return scene, replace(visit.choices, way_in="", true_component=0)

    def key(self, visit: Visit) -> str:
        """Differs whenever the frames would."""
        basis = visit.identity, visit.edition, visit.jobs.retries, self.depends_on(visit)
        return sha256(repr(basis).encode()).hexdigest()[:16]


class Remote(Staged):
    """A view that Python draws, under the player's controls."""

    remote = True

    def show(self, visit: Visit, run: Run) -> Show:
        return Bar(visit.say, run.iterations, visit.scene.is_predicting)

    def depends_on(self, visit: Visit) -> object:
        return visit.scene.run_identity, visit.say, visit.scene.is_predicting


def stage(visit: Visit) -> Markup:
    """The player's place. Each tab has its own, so that nothing of one lingers in the next."""
    results.run_job(visit, patience=0)  # so that it is under way when the player asks
    return tag("div", css="stage", id=f"tc-stage-{tab_of(visit.scene.view)}", data_own="")

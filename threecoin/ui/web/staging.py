"""Views that the browser plays. The page only marks their place; the player asks for their frames."""

from hashlib import sha256
from typing import Any, ClassVar

from threecoin.model.engine.runs import Run
from threecoin.model.observations import Floats
from threecoin.report.stage.bar import Bar
from threecoin.report.stage.reel import Show
from threecoin.scenes.scene import Scene
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit
from threecoin.ui.web.components import mount


class Staged:
    """Its methods run outside Streamlit's script, and change nothing."""

    picks: ClassVar[tuple[str, ...]] = ()  # the view's choices that its frames depend on
    remote: ClassVar[bool] = False  # whether Python draws the view, and so must hear of every move

    def show(self, visit: Visit, run: Run) -> Show:
        raise NotImplementedError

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

    def depends_on(self, scene: Scene) -> object:
        return None

    def halves(self, scene: Scene) -> bool:
        """Whether Step and Back move by half an iteration."""
        return False


class Remote(Staged):
    """A view that Python draws, under the player's controls."""

    remote = True

    def show(self, visit: Visit, run: Run) -> Show:
        return Bar(visit.say, run.iterations, visit.scene.is_predicting)


def stage(visit: Visit, view: Staged) -> None:
    visit.next_staged = view
    results.run_job(visit, patience=0)  # so that it is under way when the player asks
    mount("stage", "stage")


def reel_key(visit: Visit) -> str:
    """Differs whenever the frames would."""
    scene, view = visit.scene, visit.staged
    assert view is not None
    chosen = [visit.drafts.picks.get(name) for name in ("attempt", *view.picks)]
    run = visit.token, visit.edition, scene.start, scene.hold, scene.shared_variance
    telling = (
        scene.story,
        scene.axes,
        scene.language,
        scene.is_predicting,
        type(view),
        chosen,
        view.depends_on(scene),
    )
    return sha256(repr((run, telling)).encode()).hexdigest()[:16]


def announcement(visit: Visit) -> dict[str, Any] | None:
    if (view := visit.staged) is None:
        return None
    return {"key": reel_key(visit), "remote": view.remote, "halves": view.halves(visit.scene)}

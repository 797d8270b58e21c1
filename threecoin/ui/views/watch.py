"""The first screen: the browser plays the run."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.starts.seeding import tidied_start
from threecoin.report.stage.tables import Tables
from threecoin.report.stage.watch import Watch, rows_to_watch
from threecoin.report.verdict import judge
from threecoin.scenes.sources import Typed, origin_of
from threecoin.ui.actions import Assumes, action
from threecoin.ui.offers import simulation_for
from threecoin.ui.stage import Staged, stage
from threecoin.ui.state import results
from threecoin.ui.state.visit import Visit


class Watching(Staged):
    def show(self, visit: Visit, run: Run) -> Watch:
        story = visit.story(visit.setup.family(hold=visit.scene.hold).hardened(visit.scene.hard))
        return (Tables if visit.scene.tables else Watch)(
            story, run, visit.choices.rows_page, open_ended=visit.scene.is_predicting
        )

    def more(self, visit: Visit, run: Run, seen: Any) -> dict[str, Any]:
        rivals = results.rivals(visit, run)
        if any(job.busy for job in rivals):
            return {"more": True}
        verdict = judge(visit.story(run.family), run, *(job.result for job in rivals))
        return {"ending": {"remark": verdict.html(visit.say("sentence_separator"), with_offer=True)}}


def show(visit: Visit) -> Markup:
    return stage(visit)


@action("tables")
def _tables(visit: Visit, tables: bool) -> None:
    visit.look(tables=bool(tables))
    visit.choices.rows_page = 0


@action("page")
def _turn(visit: Visit, page: float) -> None:
    visit.choices.rows_page = int(page)


@action("flip", Assumes.OBSERVATIONS)
def _flip(visit: Visit, where: list[int]) -> None:
    """The iteration, the start and the rows on show stay, so that the effect of this one change shows."""
    story = visit.story()
    if (typed := story.flipped(*where)) is not None:
        _change_data(visit, replace(typed, sample=rows_to_watch(story).sample))


@action("add", Assumes.PARAMETERS)
def _add(visit: Visit, where: list[float]) -> None:
    """Each click changes the observations, and the next may already be on its way."""
    _change_data(visit, visit.story().picture.added(*where))


def _change_data(visit: Visit, typed: Typed | None) -> None:
    if typed is not None:
        page = visit.choices.rows_page
        visit.open(replace(visit.scene, source=replace(typed, origin=origin_of(visit.scene.source))))
        visit.choices.rows_page = page


@action("better-start", Assumes.OBSERVATIONS)
def _better_start(visit: Visit, _: Any) -> None:
    run = results.run_job(visit).result
    if run is not None and (best := results.rivals(visit, run)[0].result) is not None:
        visit.start_from(tidied_start(run.family, best.theta[..., 0]))


@action("free", Assumes.OBSERVATIONS)
def _free(visit: Visit, _: Any) -> None:
    visit.restart(hold=())


@action("longer-rows", Assumes.OBSERVATIONS)
def _longer_rows(visit: Visit, _: Any) -> None:
    """The user's own coins and start, with more tosses."""
    plan = simulation_for(visit)
    visit.use(replace(plan, tosses=visit.story().enough_tosses))


@action("more-data", Assumes.OBSERVATIONS)
def _more_data(visit: Visit, _: Any) -> None:
    """The same truth and start, with four times the observations and at least the usual tosses."""
    plan = simulation_for(visit)
    visit.use(replace(plan, size=4 * plan.size, tosses=max(plan.tosses, visit.story().enough_tosses)))

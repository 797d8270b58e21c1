"""Starting points: one plane to drag the start on."""

import secrets
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.progress import Progress, part_of
from threecoin.model.engine.runs import Run, affordable_iterations, glimpse_of, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.model.starts.kept import compared
from threecoin.model.starts.maps import Pair
from threecoin.model.starts.overview import RANDOM_RUNS, Overview, overviews, random_runs, rough_map
from threecoin.model.starts.profile import has_profile, profile
from threecoin.report.markup import joined, note
from threecoin.report.solutions import is_unidentifiable
from threecoin.report.stage.comparison import KeptRun
from threecoin.report.stage.plane import Controls, Plane, Surroundings
from threecoin.report.stories.base import Story
from threecoin.scenes.more_tosses import ends_by_design
from threecoin.scenes.scene import MAX_PINS, Pin
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Example
from threecoin.ui.actions import Assumes, action
from threecoin.ui.markup import render
from threecoin.ui.notices import notice
from threecoin.ui.offers import simulation_for
from threecoin.ui.stage import Staged, stage
from threecoin.ui.state import results
from threecoin.ui.state.jobs import Job, is_crowded
from threecoin.ui.state.visit import Visit

_AT_THE_END = 10**9
_SLOW_RUN = 10_000  # array elements in an iteration
_WHERE_IT_MATTERS = {"coins": "two-maxima", "gaussians": "lesser-maximum"}


def _pairs(visit: Visit) -> list[Pair]:
    return list(combinations(range(visit.setup.components), 2))


def _pair(visit: Visit) -> Pair:
    pairs = _pairs(visit)
    return pairs[visit.choices.pair if visit.choices.pair in range(len(pairs)) else 0]


def _problem(visit: Visit) -> tuple[Family, Floats]:
    family, base = visit.setup.problem()
    return family.along(visit.story(family).axes[0]), base


def _plane_key(visit: Visit) -> Hashable:
    """The map is the same wherever on it the start lies, so a drag does not recompute it."""
    (family, base), pair = _problem(visit), list(_pair(visit))
    fixed = base.copy()
    family.locations(fixed)[pair] = np.where(
        family.locations(family.held)[pair], family.locations(base)[pair], 0
    )
    return results.problem_key(family, base), family.location_slot, tuple(pair), tuple(fixed.ravel().tolist())


def _kept_runs(setup: Setup, progress: Progress) -> list[KeptRun]:
    """A kept run is hidden while K or a shared variance does not suit it."""
    kept, pins = [], setup.scene.pins
    for index, pin in enumerate(pins):
        if len(pin.start) == len(setup.scene.start):
            with suppress(InputError):
                family, start = setup.problem(*pin)
                report = part_of(progress, index / len(pins), (index + 1) / len(pins))
                run = run_from(family, start, affordable_iterations(family), report)
                kept.append(KeptRun(index + 1, pin, compared(run)))
    return kept


def _map_job(visit: Visit, patience: float = results.PATIENCE) -> Job:
    work = partial(overviews, *_problem(visit), _pair(visit), hurried=is_crowded())
    return results.ask(visit, "map", _plane_key(visit), work, patience, first_will_do=True)


def _jobs(visit: Visit) -> dict[str, Job]:
    scene, (family, base), pair, key = visit.scene, _problem(visit), _pair(visit), _plane_key(visit)
    once = partial(results.ask_once, visit)
    jobs = [_map_job(visit)]
    if scene.view == "landscape" and has_profile(family):
        jobs.append(once("landscape", key, partial(profile, family, base, pair)))
    if scene.view == "tosses" and visit.story().ridge:
        jobs.append(once("spread", simulation_for(visit), partial(ends_by_design, simulation_for(visit))))
    if scene.swarm:
        jobs.append(once("swarm", (key, scene.swarm), partial(random_runs, family, base, scene.swarm)))
    if scene.pins:
        jobs.append(
            once(
                "pins",
                (scene.pins, len(scene.start), scene.shared_variance),
                partial(_kept_runs, visit.setup),
            )
        )
    return {job.name: job for job in jobs}


def _version(jobs: dict[str, Job]) -> list[int]:
    return [job.results for job in jobs.values()] + [int(jobs["map"].cancelled)]


class Starts(Staged):
    def show(self, visit: Visit, run: Run) -> Plane:
        jobs = _jobs(visit)
        version = _version(jobs)
        plane = _plane(visit, run, jobs)
        plane.version = version
        return plane

    def meanwhile(self, visit: Visit, progress: Markup) -> Markup:
        """A run on long data may take many seconds, and the map need not wait for it."""
        job = _map_job(visit, 0)
        if job.result is None:
            return progress
        return _plane(visit, glimpse_of(*visit.setup.problem()), {"map": job}).markup(progress, pending=True)

    def more(self, visit: Visit, run: Run, seen: Any) -> dict[str, Any]:
        jobs = _jobs(visit)
        busy = any(job.busy for job in jobs.values())
        if _version(jobs) != seen:
            return {"stale": True}
        waiting = (job for job in jobs.values() if job.busy or job.cancelled or job.error)
        return {
            "more": busy,
            "slots": {"progress": joined(notice(visit, job) for job in waiting)},
        }

    def glimpse(self, visit: Visit, run: Run, unfinished: bool, last: int) -> dict[str, Any]:
        """A drag starts no job. If it leaves the plane, as a weight's slider does, a rough map follows it."""
        scene = visit.scene
        wanted = {"map": True, "swarm": scene.swarm, "pins": scene.pins, "spread": scene.view == "tosses"}
        known = {name: job for name in wanted if wanted[name] and (job := visit.jobs.peek(name))}
        plane = _plane(visit, run, known)
        glimpse = plane.glimpse(unfinished, last)
        if plane.around.view in ("map", "time") and (overview := plane.around.overview):
            moved = known["map"].key != (visit.dataset, _plane_key(visit))
            if (
                moved
                and (cells := rough_map(*_problem(visit), _pair(visit)))
                and not is_unidentifiable(overview)
            ):
                background = plane.background(cells)
                glimpse["frames"][0]["slots"] |= {
                    "background": background.address,
                    "overhang": background.overhang,
                }
        return glimpse

    def dragged(self, visit: Visit, theta: Floats, grip: str, x: float, y: float) -> Floats:
        family, start = _problem(visit)
        if np.isfinite([x, y]).all():
            cells = (np.clip([x, y], 0, 1) * 100).round().astype(int)
            family.put(start, _pair(visit), family.location_grid()[cells])
        return family.holding(start[..., None], _problem(visit)[1])[..., 0]


def _offered(story: Story, asked: str) -> list[str]:
    """The menu's entries that say something true of these data. A link may ask for More tosses on any."""
    ridge = story.ridge if story.family.underdetermined and not story.family.hard else None
    offered = {
        "map": True,
        "time": True,
        "landscape": has_profile(story.family),
        "solid": ridge is not None,
        "tosses": story.ridge is not None and (ridge is not None or asked == "tosses"),
        "calculator": ridge is not None and ridge.calculator("q", {"pi": 0.5, "p": 0.5}) is not None,
    }
    return [name for name in offered if offered[name]]


def _plane(visit: Visit, run: Run, jobs: dict[str, Job]) -> Plane:
    scene, story = visit.scene, visit.story(_problem(visit)[0])
    found = {name: job.result for name, job in jobs.items()}
    overview, aside, offered = found.get("map"), None, _offered(story, scene.view)
    asked = "calculator" if visit.choices.calculating and scene.view == "map" else scene.view
    shown = asked if asked in offered else "map"
    if story.ridge and shown == "solid" and overview and is_unidentifiable(overview):
        aside = story.ridge.solid(overview.cells, run)
    if story.ridge and found.get("spread"):
        plan = simulation_for(visit)
        aside = story.ridge.more_tosses(found["spread"], scene.model.theta(plan.truth), plan == scene.source)
    around = Surroundings(
        _pair(visit),
        shown if shown in ("time", "landscape") else "map",
        overview,
        found.get("landscape"),
        found.get("swarm") or [],
        found.get("pins") or [],
        aside,
        isinstance(scene.source, Example) and scene.model.name in _WHERE_IT_MATTERS and not scene.lesson,
        "map" in jobs and jobs["map"].cancelled,
    )
    hidden = len(scene.pins) - len(around.kept) if found.get("pins") is not None else 0
    return Plane(story, run, around, _controls(visit, story, offered, shown, hidden), scene.is_predicting)


def _controls(visit: Visit, story: Story, offered: list[str], shown: str, hidden_runs: int) -> Controls:
    say, choices, calculator = story.say, visit.choices, Markup()
    part = partial(render, "plane_controls", visit)
    if shown == "calculator" and story.ridge:
        known = {"pi": choices.known_pi, "p": choices.known_p, "q": choices.known_q}
        calculator = part(part="calculator", calculator=story.ridge.calculator(choices.solve_for, known))
    menus = part(
        part="menus",
        views={name: say(f"plane.view.{name}") for name in offered},
        view=shown,
        pairs={
            n: say("plane.pair", a=story.short_name(a), b=story.short_name(b))
            for n, (a, b) in enumerate(_pairs(visit))
        },
        columns=story.chooser(0, say("plane.column_label")),
    )
    full = len(visit.scene.pins) >= MAX_PINS
    return Controls(
        menus, calculator, part(part="buttons", random_runs=RANDOM_RUNS, full=full, hidden_runs=hidden_runs)
    )


def show(visit: Visit) -> Markup:
    if visit.setup.components > 1:
        if visit.setup.family().cost > _SLOW_RUN:
            with suppress(InputError):  # which the stage reports
                _map_job(visit, 0)  # jobs take turns, and its first picture is quicker than the run
        return stage(visit)
    return note(visit.say("blanks.needs_two" if visit.setup.family().fills_blanks else "plane.needs_two"))


@action("background")
def _background(visit: Visit, view: str) -> None:
    visit.choices.calculating = view == "calculator"
    visit.look(view=view if view in visit.scene.views("starts") else "map")


@action("where-it-matters")
def _where_it_matters(visit: Visit, _: Any) -> None:
    if name := _WHERE_IT_MATTERS.get(visit.scene.model.name):
        visit.open_example(name)


@action("random-runs")
def _toggle_random_runs(visit: Visit, _: Any) -> None:
    visit.look(swarm=0 if visit.scene.swarm else 1 + secrets.randbelow(999), iteration=0)


@action("go-there", Assumes.OBSERVATIONS)
def _go_there(visit: Visit, identity: list[Any]) -> None:
    job = visit.jobs.peek("map")
    overview: Overview | None = job.result if job else None
    if overview and (solution := overview.solution_like(*identity)):
        visit.start_from(overview.way_to(solution), iteration=_AT_THE_END)


@action("keep-run")
def _keep_run(visit: Visit, _: Any) -> None:
    scene = visit.scene
    visit.look(pins=tuple(dict.fromkeys([*scene.pins, Pin(scene.start, scene.hold, scene.hard)]))[:MAX_PINS])


def _named(identity: list[Any]) -> Pin:
    return Pin(tuple(map(float, identity[0])), tuple(identity[1]), bool(identity[2]))


@action("remove-run")
def _remove_kept_run(visit: Visit, identity: list[Any]) -> None:
    visit.look(pins=tuple(pin for pin in visit.scene.pins if pin != _named(identity)))


@action("recall-run", Assumes.OBSERVATIONS)
def _recall_kept_run(visit: Visit, identity: list[Any]) -> None:
    if (pin := _named(identity)) in visit.scene.pins:
        visit.restart(start=pin.start, hold=pin.hold, hard=pin.hard)

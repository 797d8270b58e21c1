"""Starting points: one plane to drag the start on."""

import secrets
from collections.abc import Hashable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from markupsafe import Markup

from threecoin.model.engine.progress import Progress, part_of
from threecoin.model.engine.runs import Run, affordable_iterations, run_from
from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.observations import Floats
from threecoin.model.starts.atlas import SWARM, Atlas, atlases, swarm, sweep
from threecoin.model.starts.maps import Pair, landscape
from threecoin.report.markup import joined, note
from threecoin.report.solutions import is_ridge
from threecoin.report.stage.plane import Pinned, Plane, Surroundings
from threecoin.report.stories.base import Story
from threecoin.scenes.scene import MAX_PINS, Pin
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Example
from threecoin.scenes.spread import spreads
from threecoin.ui.actions import Assumes, action
from threecoin.ui.markup import render
from threecoin.ui.notices import notice
from threecoin.ui.offers import simulation_for
from threecoin.ui.stage import Staged, stage
from threecoin.ui.state import results
from threecoin.ui.state.jobs import Job
from threecoin.ui.state.visit import Visit

_AT_THE_END = 10**9
_BACKGROUNDS = ("map", "time", "landscape")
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
    family.places(fixed)[pair] = np.where(family.places(family.held)[pair], family.places(base)[pair], 0)
    return results.problem_key(family, base), family.place, tuple(pair), tuple(fixed.ravel().tolist())


def _pinned(setup: Setup, progress: Progress) -> list[Pinned]:
    """A pin waits, unseen, while K or a shared variance does not suit it."""
    pinned, pins = [], setup.scene.pins
    for place, pin in enumerate(pins):
        try:
            if len(pin.start) == len(setup.scene.start):
                family, start = setup.problem(*pin)
                report = part_of(progress, place / len(pins), (place + 1) / len(pins))
                pinned.append(
                    Pinned(
                        place + 1,
                        pin,
                        run_from(family, start, affordable_iterations(family), report).sketch(),
                    )
                )
        except InputError:
            continue
    return pinned


def _jobs(visit: Visit) -> dict[str, Job]:
    scene, (family, base), pair, key = visit.scene, _problem(visit), _pair(visit), _plane_key(visit)
    once = partial(results.ask_once, visit)
    jobs = [results.ask(visit, "map", key, partial(atlases, family, base, pair), first_will_do=True)]
    if scene.view == "landscape":
        jobs.append(once("landscape", key, partial(landscape, family, base, pair)))
    if scene.view == "tosses" and visit.story().ridge:
        jobs.append(once("spread", simulation_for(visit), partial(spreads, simulation_for(visit))))
    if scene.swarm:
        jobs.append(once("swarm", (key, scene.swarm), partial(swarm, family, base, scene.swarm)))
    if scene.pins:
        jobs.append(
            once("pins", (scene.pins, len(scene.start), scene.shared_variance), partial(_pinned, visit.setup))
        )
    return {job.name: job for job in jobs}


def _version(jobs: dict[str, Job]) -> list[int]:
    return [job.results for job in jobs.values()]


class Starts(Staged):
    def show(self, visit: Visit, run: Run) -> Plane:
        jobs = _jobs(visit)
        version = _version(jobs)
        plane = _plane(visit, run, {name: job.result for name, job in jobs.items()})
        plane.version = version
        return plane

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
        plane = _plane(visit, run, {name: job.result for name, job in known.items()})
        glimpse = plane.glimpse(unfinished, last)
        if scene.view in ("map", "time") and (atlas := plane.around.atlas):
            moved = known["map"].key != (visit.dataset, _plane_key(visit))
            if moved and (cells := sweep(*_problem(visit), _pair(visit))) and not is_ridge(atlas):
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
            family.put(start, _pair(visit), family.locations()[cells])
        return family.holding(start[..., None], _problem(visit)[1])[..., 0]


def _plane(visit: Visit, run: Run, found: dict[str, Any]) -> Plane:
    scene, story, atlas = visit.scene, visit.story(_problem(visit)[0]), found.get("map")
    on_ridge = story.ridge is not None and atlas is not None and is_ridge(atlas)
    aside, view = None, scene.view if scene.view in _BACKGROUNDS else "map"
    if story.ridge and scene.view == "solid" and on_ridge and atlas:
        aside = story.ridge.solid(atlas.cells, run)
    if story.ridge and found.get("spread"):
        plan = simulation_for(visit)
        aside = story.ridge.more_tosses(found["spread"], scene.model.theta(plan.truth), plan == scene.source)
    around = Surroundings(
        _pair(visit),
        view,
        atlas,
        found.get("landscape"),
        found.get("swarm") or [],
        found.get("pins") or [],
        aside,
        isinstance(scene.source, Example) and scene.model.name in _WHERE_IT_MATTERS and not scene.lesson,
    )
    waiting = len(scene.pins) - len(around.pins) if found.get("pins") is not None else 0
    controls = _controls(visit, story, scene.view if aside else view, on_ridge, waiting)
    return Plane(story, run, around, controls, scene.is_predicting)


def _controls(visit: Visit, story: Story, view: str, on_ridge: bool, waiting_pins: int) -> Markup:
    say, scene, choices, calculator = visit.say, visit.scene, visit.choices, None
    if on_ridge and story.ridge:
        known = {"pi": choices.known_pi, "p": choices.known_p, "q": choices.known_q}
        calculator = story.ridge.calculator(choices.solve_for, known)
    return render(
        "plane_controls",
        visit,
        views=scene.views("starts") if on_ridge else dict.fromkeys([*_BACKGROUNDS, view]),
        view=view,
        pairs={
            n: say("plane.pair", a=story.short_name(a), b=story.short_name(b))
            for n, (a, b) in enumerate(_pairs(visit))
        },
        pair=choices.pair,
        columns=story.chooser(0, say("plane.column_label")),
        calculator=calculator,
        swarm=scene.swarm,
        swarm_size=SWARM,
        full=len(scene.pins) >= MAX_PINS,
        waiting_pins=waiting_pins,
    )


def show(visit: Visit) -> Markup:
    return note(visit.say("plane.needs_two")) if visit.setup.components < 2 else stage(visit)


@action("background")
def _background(visit: Visit, view: str) -> None:
    if view in visit.scene.views("starts"):
        visit.look(view=view)


@action("where-it-matters")
def _where_it_matters(visit: Visit, _: Any) -> None:
    if name := _WHERE_IT_MATTERS.get(visit.scene.model.name):
        visit.open_example(name)


@action("swarm")
def _release(visit: Visit, _: Any) -> None:
    visit.look(swarm=0 if visit.scene.swarm else 1 + secrets.randbelow(999), iteration=0)


@action("go-there", Assumes.OBSERVATIONS)
def _go_there(visit: Visit, place: int) -> None:
    job = visit.jobs.peek("map")
    atlas: Atlas | None = job.result if job else None
    if atlas and 0 <= place < len(atlas.survey.solutions):
        visit.start_from(atlas.way_to(atlas.survey.solutions[place]), iteration=_AT_THE_END)


@action("pin")
def _pin(visit: Visit, _: Any) -> None:
    scene = visit.scene
    visit.look(pins=tuple(dict.fromkeys([*scene.pins, Pin(scene.start, scene.hold)]))[:MAX_PINS])


def _pin_named(identity: list[list[Any]]) -> Pin:
    return Pin(tuple(map(float, identity[0])), tuple(identity[1]))


@action("unpin")
def _unpin(visit: Visit, identity: list[list[Any]]) -> None:
    visit.look(pins=tuple(pin for pin in visit.scene.pins if pin != _pin_named(identity)))


@action("recall-pin", Assumes.OBSERVATIONS)
def _recall_pin(visit: Visit, identity: list[list[Any]]) -> None:
    if (pin := _pin_named(identity)) in visit.scene.pins:
        visit.restart(start=pin.start, hold=pin.hold)

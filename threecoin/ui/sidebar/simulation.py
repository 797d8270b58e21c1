"""Planning a simulation: boxes for its true parameters, laid out from their description, and its sizes."""

from dataclasses import replace
from typing import Any, NamedTuple

from markupsafe import Markup

from threecoin.model.families.parameters import MAX_COMPONENTS, WEIGHT, Entry
from threecoin.report.style import MARKS
from threecoin.scenes.sources import Simulated, usual_simulation
from threecoin.ui.actions import Assumes, action, number_in
from threecoin.ui.markup import error_at, render
from threecoin.ui.state.visit import Visit

_MOST_ABREAST = 3
_BOXES = "simulate."  # how the names of its boxes begin


class _Box(NamedTuple):
    position: int  # among the truth's numbers
    label: str
    component: int


def component_counts(visit: Visit) -> dict[int, str]:
    return {k: visit.say("start.components", k=k) for k in range(1, MAX_COMPONENTS + 1)}


def _plan(visit: Visit) -> Simulated:
    model, source = visit.scene.model, visit.scene.source
    first = source if isinstance(source, Simulated) else usual_simulation(model)
    return visit.drafts.simulations.get(model.name, first)


def _keep(visit: Visit, plan: Simulated) -> None:
    if len(plan.truth) != len(_plan(visit).truth):
        visit.drafts.unread.clear()
    visit.drafts.simulations[visit.scene.model.name] = plan


def _entries(visit: Visit) -> list[Entry]:
    model, plan = visit.scene.model, _plan(visit)
    return model.form(plan.truth, plan.width).entries(plan.components(model), plan.width)


def _boxes(visit: Visit, component: int) -> list[_Box]:
    """With several columns, one component's. A symmetric matrix needs only its upper half."""
    say, entries, wide, boxes = visit.say, _entries(visit), _plan(visit).width > 1, []
    for index, entry in enumerate(entries):
        k, columns = entry.component, ",".join(str(d + 1) for d in entry.columns) or 1
        label = say(f"field.{entry.parameter.name}", columns=columns)
        if len(entries) <= _MOST_ABREAST and not wide:
            boxes.append(_Box(index, say("chart.true", name=label), 0))
        elif not wide:
            boxes.append(_Box(index, label + f" {k + 1}" * bool(k), k))
        elif k == component and sorted(entry.columns) == [*entry.columns]:
            boxes.append(_Box(index, label, 0))
    return boxes


def _weights(visit: Visit) -> dict[int, float]:
    truth = _plan(visit).truth
    return {index: truth[index] for index, entry in enumerate(_entries(visit)) if entry.slot == WEIGHT}


def _can_rescale(visit: Visit) -> bool:
    model, plan, weights = visit.scene.model, _plan(visit), _weights(visit).values()
    every_weight = model.form(plan.truth, plan.width) is model.family.forms[0]
    return every_weight and abs(sum(weights) - 1) > 1e-5 and min(weights) >= 0 and sum(weights) > 0


def show(visit: Visit) -> Markup:
    model, plan = visit.scene.model, _plan(visit)
    components = plan.components(model)
    component = min(visit.choices.true_component, components - 1)
    return render(
        "simulation",
        visit,
        plan=plan,
        counts=component_counts(visit),
        components=components,
        names={k: visit.say("name.coin", k=k + 1) for k in range(components)} if plan.width > 1 else {},
        component=component,
        boxes=_boxes(visit, component),
        marks=MARKS,
        fields={field: getattr(plan, field) for field in model.simulation if field != "truth"},
        can_rescale=_can_rescale(visit),
        refusal=error_at(visit, "simulation"),
    )


@action("true-components", Assumes.MODEL)
def _respace(visit: Visit, components: int) -> None:
    if components in range(1, MAX_COMPONENTS + 1):
        _keep(visit, _plan(visit).respaced(visit.scene.model, components))


@action("truth", Assumes.MODEL)
def _set_truth(visit: Visit, said: list[Any]) -> None:
    """The box says how many numbers there were when it was drawn, as K or the columns may have changed."""
    ((index, length), text), plan, entries = said, _plan(visit), _entries(visit)
    if length == len(plan.truth):
        with visit.reporting("simulation"):
            value, mine = number_in(visit, f"{_BOXES}{index}", text, plan.truth[index]), entries[index]
            tied = (entry.is_alike(mine) and entry.component == mine.component for entry in entries)
            truth = tuple(value if same else old for same, old in zip(tied, plan.truth, strict=True))
            _keep(visit, replace(plan, truth=truth))


@action("simulation-size", Assumes.MODEL)
def _set_size(visit: Visit, said: list[str]) -> None:
    (field, text), model, plan = said, visit.scene.model, _plan(visit)
    with visit.reporting("simulation"):
        value: Any = int(number_in(visit, _BOXES + field, text, whole=True))
        if field == "width":  # the truth has numbers for each column
            _keep(visit, plan.respaced(model, plan.components(model), value))
        elif field in model.simulation:
            _keep(visit, replace(plan, **{field: value}))


@action("rescale", Assumes.MODEL)
def _rescale(visit: Visit, _: Any) -> None:
    if _can_rescale(visit):
        plan, weights = _plan(visit), _weights(visit)
        truth = (
            value / sum(weights.values()) if n in weights else value for n, value in enumerate(plan.truth)
        )
        _keep(visit, replace(plan, truth=tuple(truth)))


@action("simulate", Assumes.MODEL)
def _simulate(visit: Visit, _: Any) -> None:
    with visit.reporting("simulation"):
        for box, text in list(visit.drafts.unread.items()):
            if box.startswith(_BOXES):
                number_in(visit, box, text, whole=True)  # which refuses it again
        visit.use(_plan(visit), _plan(visit).components(visit.scene.model))

"""Choosing the model and the data. Looking at another way in changes nothing; only asking does."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from threecoin.data.colours import respelt
from threecoin.model.errors import InputError
from threecoin.scenes.registry import STORIES
from threecoin.scenes.scene import example_scene
from threecoin.scenes.sources import EXAMPLES, Example, Simulated, Typed, Uploaded
from threecoin.ui.actions import Assumes, action, number_in
from threecoin.ui.markup import error_at, render
from threecoin.ui.notices import needs_full_dashboard
from threecoin.ui.sidebar import simulation, upload
from threecoin.ui.state.visit import Visit

_WAYS = {Example: "example", Typed: "type", Simulated: "simulate", Uploaded: "file"}


def show(visit: Visit) -> Markup:
    say, current = visit.say, _WAYS[type(visit.scene.source)]
    if visit.scene.is_predicting:  # a simulation's truth or an example's name could give the answer away
        current = "example"
    panels = {"example": _examples, "type": _typed, "simulate": simulation.show, "file": upload.choose}
    if not visit.host.is_complete:
        panels["file"] = lambda visit: needs_full_dashboard(visit, "files")
    way = visit.choices.way_in if visit.choices.way_in in panels else current
    return render(
        "data",
        visit,
        stories={story: say(f"model.{story}") for story in STORIES},
        ways={way: say(f"data.{way}") for way in panels},
        way=way,
        panel=panels[way](visit),
        summary=_summary(visit) if way == current and way in ("simulate", "file") else "",
    )


def _summary(visit: Visit) -> str:
    try:
        return visit.say("data.read_as", summary=visit.story().summary())
    except InputError:  # the view says why these data do not suit this many components
        return ""


def _examples(visit: Visit) -> Markup:
    say, scene = visit.say, visit.scene
    names = {name: say(f"example.{name}.title") for name in EXAMPLES[scene.model.name]}
    shown = scene.source.name if isinstance(scene.source, Example) and not scene.is_predicting else ""
    # A menu says nothing when its own choice is picked again, so a changed example stands apart in it.
    changed = bool(shown) and scene.run_identity != example_scene(scene.story, shown).run_identity
    stand_in = say("data.changed", name=names[shown]) if changed else say("data.choose_example")
    return render(
        "examples", visit, names=names, shown=shown, chosen=None if changed else shown, stand_in=stand_in
    )


def _entry(visit: Visit, model: str) -> Typed:
    on_show = visit.dataset.text_in(visit.say) if visit.scene.model.name == model else ""
    return visit.drafts.typed.get(model) or Typed(on_show)


def _typed(visit: Visit) -> Markup:
    say, model = visit.say, visit.scene.model
    entry, refusal = _entry(visit, model.name), visit.drafts.refusals.get(model.name)
    return render(
        "typed",
        visit,
        entry=entry,
        text=entry.text if refusal else respelt(entry.text, visit.scene.story),
        refusal=refusal and refusal.message(say) + say("sentence_separator") + say("data.still_earlier"),
        summary=_summary(visit) if entry == visit.scene.source else "",
        unread=error_at(visit, "regroup"),
    )


def _use(visit: Visit, model: str, **changes: Any) -> None:
    """Text that is heard just after the model has changed waits for its own model."""
    entry = visit.drafts.typed[model] = replace(_entry(visit, model), origin=None, sample=(), **changes)
    visit.drafts.refusals.pop(model, None)
    try:
        if visit.scene.model.name == model and entry != visit.scene.source:
            visit.use(entry)
    except InputError as refusal:
        visit.drafts.refusals[model] = refusal.with_traceback(None)


@action("story")
def _retell(visit: Visit, story: str) -> None:
    if story in STORIES:
        visit.retell(story)


@action("example", Assumes.MODEL)
def _open_example(visit: Visit, name: str) -> None:
    if name in EXAMPLES[visit.scene.model.name]:
        visit.open_example(name)


@action("type")
def _type(visit: Visit, said: list[str]) -> None:
    if said[0] in EXAMPLES:
        _use(visit, said[0], text=said[1])


@action("use-typed", Assumes.MODEL)
def _use_typed(visit: Visit, _: Any) -> None:
    _use(visit, visit.scene.model.name)


@action("regroup", Assumes.MODEL)
def _regroup(visit: Visit, text: str) -> None:
    with visit.reporting("regroup"):
        tosses = number_in(visit, "regroup", text or "0", whole=True)
        _use(visit, visit.scene.model.name, group=max(int(tosses), 0))

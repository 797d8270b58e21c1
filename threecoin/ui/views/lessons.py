"""The list of lessons, and the card that guides one through the live page."""

from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl

import streamlit as st

from threecoin.report.markup import tag
from threecoin.scenes.lessons import LESSONS
from threecoin.scenes.links import from_fields
from threecoin.ui import widgets
from threecoin.ui.state.visit import Visit


def show(visit: Visit) -> None:
    say = visit.say
    widgets.hint(say("lessons.about"))
    for place, name in enumerate(LESSONS, 1):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            begin = partial(_go, visit, name, 1)
            widgets.button(visit, say("lessons.begin", n=place), begin, key=f"lesson-{name}", width=130)
            st.html(
                tag(
                    "div",
                    tag("b", say(f"lesson.{name}.title")),
                    tag("p", say(f"lesson.{name}.about")),
                    css="lesson",
                )
            )


def _go(visit: Visit, name: str, step: int) -> None:
    before = visit.scene
    if before.lesson is None:
        visit.parked["before lessons"] = before
    scene = from_fields(dict(parse_qsl(LESSONS[name][step - 1].scene)), before.language)
    visit.open(replace(scene, lesson=(name, step), presenting=before.presenting))


def _leave(visit: Visit, view: str | None = None) -> None:
    """Back to the visitor's own data, if the lesson displaced any; otherwise stay and play."""
    now, before = visit.scene, visit.parked.pop("before lessons", None)
    if before is not None and not before.is_example:
        visit.open(replace(before, language=now.language, presenting=now.presenting, view="watch"))
    visit.look(lesson=None, view=view or visit.scene.view)


def guide(visit: Visit) -> None:
    if visit.scene.lesson is None:
        return
    say, (name, place) = visit.say, visit.scene.lesson
    steps, key = LESSONS[name], f"lesson.{name}.{place}"
    step, guesses = steps[place - 1], visit.drafts.guesses
    text = say(f"{key}.text", **step.numbers)
    if (guess := guesses.get((name, place - 1))) is not None:
        right = guess == steps[place - 2].answer
        text = say("lessons.right" if right else "lessons.wrong") + say("sentence_separator") + text
    heading = say("lessons.place", title=say(f"lesson.{name}.title"), step=place, steps=len(steps))
    last = place == len(steps)
    with st.container(border=True, gap="xxsmall", key="lesson-card"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html(tag("div", tag("b", heading), css="lesson"))
            back, on = partial(_go, visit, name, place - 1), partial(_go, visit, name, place + 1)
            button = partial(widgets.button, visit, size="small")
            button(say("lessons.previous"), back, key="lesson-previous", disabled=place == 1)
            label = say("lessons.finish" if last else "lessons.next")
            button(
                label, partial(_leave, visit, "lessons") if last else on, key="lesson-next", type="primary"
            )
            button(say("lessons.leave"), partial(_leave, visit), type="tertiary")
        st.html(tag("div", tag("p", text), css="lesson", role="status"))
        if step.choices:
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                choices = {c: say(f"{key}.choice{c}", **step.numbers) for c in range(1, step.choices + 1)}
                guess, apply = guesses.get((name, place), 0), partial(guesses.__setitem__, (name, place))
                widgets.tabs(
                    visit, "guess", say("lessons.predict"), choices, guess, apply, size="small", wrap=True
                )
                widgets.hint(say(f"{key}.try") if guess else say("lessons.pick"))

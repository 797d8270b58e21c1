"""What a lesson's own picture is drawn from, and the controls that it can offer."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from markupsafe import Markup

from threecoin.model.observations import Floats
from threecoin.report.markup import render, tag
from threecoin.report.stories.base import Story
from threecoin.report.stories.choose import tell
from threecoin.report.style import GREY
from threecoin.scenes.lessons import LESSONS, Step
from threecoin.scenes.links import from_fields
from threecoin.scenes.setup import Setup
from threecoin.text import Words


@dataclass(frozen=True)
class Board:
    story: Story  # of the step's scene
    theta: Floats  # that scene's initial values, (slots, K)
    step: Step
    turned: Mapping[str, float | None]  # the knobs that the viewer has moved
    asking: bool = False  # whether a prediction is awaited, which the picture must not give away

    @classmethod
    def at(
        cls, lesson: str, place: int, language: str, turned: Mapping[str, float | None], asking: bool
    ) -> "Board":
        """From the step's own scene, which its text is about, whatever a link adds to it."""
        scene = from_fields({"lesson": f"{lesson}:{place}"})
        setup = Setup.of(scene)
        family, theta = setup.problem()
        story = tell(Words(language, scene.story), setup.dataset, family)
        return cls(story, theta, LESSONS[lesson][place - 1], turned, asking)

    @property
    def say(self) -> Words:
        return self.story.say

    def value(self, knob: str) -> float:
        turned, own = self.turned.get(knob), self.step.knobs[knob]
        return own.start if turned is None else own.clamped(turned)

    def slider(self, knob: str, label: str, reading: str, colour: str = GREY) -> Markup:
        """`reading` is its value in words or figures, such as "p = 0.60"."""
        return render("lessons/slider", board=self, knob=knob, label=label, reading=reading, colour=colour)

    def button(self, knob: str, value: float, label: str) -> Markup:
        """Sets a knob to `value`. It is disabled if the knob cannot go there."""
        return render("lessons/button", board=self, knob=knob, value=value, label=label)

    def markup(self) -> Markup:
        module, function = self.step.picture.split(".")
        return tag("div", getattr(import_module(f"{__package__}.{module}"), function)(self), css="board")

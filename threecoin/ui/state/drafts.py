"""What a visitor has entered or picked that is no part of the scene."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from threecoin.model.errors import InputError
from threecoin.scenes.scene import Scene
from threecoin.scenes.sources import Simulated, Typed
from threecoin.ui.state.tried_file import TriedFile

T = TypeVar("T")


@dataclass
class Drafts:
    # Each model keeps its own, under its name.
    typed: dict[str, Typed] = field(default_factory=dict)
    refusals: dict[str, InputError] = field(default_factory=dict)  # of the typed text, until it changes
    simulations: dict[str, Simulated] = field(default_factory=dict)

    pasted: str = ""
    file: TriedFile | None = None
    picks: dict[str, object] = field(default_factory=dict)  # the views' small choices, by widget

    def pick(self, name: str, options: Sequence[T], usual: T | None = None) -> T:
        """A remembered choice; or, if that is no longer on offer, `usual` or the first option."""
        chosen = self.picks.get(name, usual)
        return options[options.index(chosen)] if chosen in options else options[0]

    def whole(self, name: str, usual: int) -> int:
        value = self.picks.get(name)
        return value if isinstance(value, int) else usual

    def forget_picks(self, *but: str) -> None:
        """Those that change what a view shows, unless their names begin with one of `but`."""
        kept = (*but, "next lesson", "set-up")
        self.picks = {name: pick for name, pick in self.picks.items() if name.startswith(kept)}

    def follow(self, scene: Scene) -> None:
        """Drop what was about the data that the scene's have just replaced. Refused text is never dropped."""
        model = scene.model.name
        if isinstance(scene.source, Typed) and model not in self.refusals and not scene.lesson:
            self.typed[model] = scene.source
        if isinstance(scene.source, Simulated):
            self.simulations[model] = scene.source
        for name in ("row", "working.page", "source"):
            self.picks.pop(name, None)

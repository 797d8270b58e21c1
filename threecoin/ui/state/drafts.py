"""What a visitor has entered that is no part of the scene."""

from dataclasses import dataclass, field

from threecoin.model.errors import InputError
from threecoin.scenes.scene import Scene
from threecoin.scenes.sources import Simulated, Typed
from threecoin.ui.state.tried_file import TriedFile


@dataclass
class Drafts:
    # Each model keeps its own, under its name.
    typed: dict[str, Typed] = field(default_factory=dict)
    refusals: dict[str, InputError] = field(default_factory=dict)  # of the typed text, until it changes
    simulations: dict[str, Simulated] = field(default_factory=dict)

    unread: dict[str, str] = field(default_factory=dict)  # text that is no number, by its box
    pasted: str = ""
    new_file: tuple[str, bytes] | None = None  # of rows for Find groups to classify
    file: TriedFile | None = None

    def follow(self, scene: Scene) -> None:
        """Take up the scene's new data. Refused text is never dropped."""
        model = scene.model.name
        if isinstance(scene.source, Typed) and model not in self.refusals and not scene.lesson:
            self.typed[model] = scene.source
        if isinstance(scene.source, Simulated):
            self.simulations[model] = scene.source

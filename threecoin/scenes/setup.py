"""A scene together with its data: the model and start that it stands for, and the ways to change them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from threecoin.model.errors import InputError
from threecoin.model.families.base import Family
from threecoin.model.families.parameters import WEIGHT, Numbers
from threecoin.model.fitting import prepare
from threecoin.model.observations import Floats
from threecoin.model.starts.seeding import start_by, usual_start
from threecoin.scenes.dataset_cache import load
from threecoin.scenes.scene import Scene
from threecoin.scenes.sources import Dataset, Source, Typed

_COMPARED = 1_000  # observations


@dataclass(frozen=True)
class Setup:
    scene: Scene
    dataset: Dataset

    @classmethod
    def of(cls, scene: Scene, dataset: Dataset | None = None) -> "Setup":
        """Load a scene's data. One that names no start gets the usual one for them."""
        setup = cls(scene, dataset or load(scene.source, scene.model))
        width = setup.dataset.data.width
        for start in filter(None, (scene.start, *(pin.start for pin in scene.pins))):
            if not scene.model.components(start, setup.dataset.data.vector_size):
                raise InputError("start_width", width=width) if width > 1 else InputError("start_shapes")
        return (
            setup if scene.start else setup.changed(start=scene.model.numbers(usual_start(setup.family(2))))
        )

    @property
    def components(self) -> int:
        return self.scene.model.components(self.scene.start, self.dataset.data.vector_size)

    def family(self, components: int | None = None, hold: tuple[str, ...] = ()) -> Family:
        """The model on these data, whatever the start, and fitted by EM even if the runs are hard."""
        scene = self.scene
        return scene.model.family(
            self.dataset.data, components or self.components, hold, scene.shared_variance
        )

    def problem(
        self, start: Numbers | None = None, hold: tuple[str, ...] | None = None, hard: bool | None = None
    ) -> tuple[Family, Floats]:
        """The family and the checked start: the scene's own, or another on the same data."""
        scene, data = self.scene, self.dataset.data
        start = start or scene.start
        form = scene.model.family.form_for(scene.model.components(start, data.vector_size), data)
        parameters = form.from_numbers(start, data.width)
        hold, hard = scene.hold if hold is None else hold, scene.hard if hard is None else hard
        family, theta = prepare(data, parameters, hold, scene.shared_variance, hard)
        return family, theta[..., 0]

    def changed(self, **changes: Any) -> "Setup":
        return replace(self, scene=replace(self.scene, **changes))

    def with_data(self, source: Source, components: int | None = None) -> "Setup":
        """The start stays if it makes sense on the new data."""
        model, k = self.scene.model, components or self.components
        scene = replace(self.scene, source=source, pins=(), iteration=0, groups=0, keeps_strays=False)
        scene = replace(scene, logarithms=())
        fresh = Setup(scene, load(source, model, self.dataset))
        family = fresh.family(k)
        try:
            theta = model.theta(self.scene.start, self.dataset.data.vector_size)
            if k == self.components and (family.suits(theta) or self._is_corrected_to(fresh)):
                return fresh
        except InputError:  # a start that was no start at all
            pass
        return fresh.changed(start=model.numbers(usual_start(family)), hold=())

    def _is_corrected_to(self, fresh: "Setup") -> bool:
        """Whether the new data are mostly these, typed again, and these have initial values of their own."""
        old, new, scene = self.family(), fresh.family(), self.scene
        if not isinstance(fresh.scene.source, Typed) or old.data.vector_size != new.data.vector_size:
            return False
        before, after = (family.input_columns(slice(_COMPARED))[0] for family in (old, new))
        return np.isin(after, before).mean() > 0.5 and scene.start != scene.model.numbers(usual_start(old))

    def with_components(self, components: int) -> "Setup":
        family = self.family(components)
        hold = tuple(name for name in self.scene.hold if name in family.form.names)
        return self.changed(start=self.scene.model.numbers(usual_start(family)), hold=hold, iteration=0)

    def with_start_by(self, method: str, random: np.random.Generator) -> "Setup":
        """Held parameters keep their values."""
        family, scene = self.family(), self.scene
        drawn = zip(
            family.entries, scene.start, scene.model.numbers(start_by(method, family, random)), strict=True
        )
        start = tuple(old if entry.parameter.name in scene.hold else new for entry, old, new in drawn)
        return self.changed(start=start, iteration=0)

    def with_number(self, place: int, value: float) -> "Setup":
        """One of the start's numbers changed, with any that must follow it."""
        family, start = self.family(), np.array(self.scene.start)
        slots = np.array([entry.slot for entry in family.entries])
        start[family.tied_to(place)] = value
        if slots[place] == WEIGHT and 0 <= value <= 1:
            start[slots == WEIGHT] = (
                _rebalanced(start[slots == WEIGHT], place) if family.form is family.forms[0] else value
            )
        elif 0 <= value <= 1:
            theta, components = np.ones(family.held.shape), [entry.component for entry in family.entries]
            theta[slots, components] = start
            family.rebalance(theta, int(slots[place]))
            start = theta[slots, components]
        return self.changed(start=tuple(start.tolist()), iteration=0)

    def with_hold(self, name: str, held: bool) -> "Setup":
        wanted = set(self.scene.hold) | {name} if held else set(self.scene.hold) - {name}
        return self.changed(
            hold=tuple(name for name in self.family().form.names if name in wanted), iteration=0
        )

    def with_shared(self, shared: bool) -> "Setup":
        """Sharing a parameter starts it at the components' average."""
        slots, start = np.array([entry.slot for entry in self.family().entries]), np.array(self.scene.start)
        changed = self.changed(shared_variance=shared, iteration=0)
        for slot in np.flatnonzero(changed.family().shared):
            start[slots == slot] = start[slots == slot].mean()
        return changed.changed(start=tuple(start.tolist()))


def _rebalanced(weights: Floats, fixed: int) -> Floats:
    """The later weights make up the difference if they can, so that typing them in order gives just those."""
    weights, places = weights.clip(0, 1), np.arange(len(weights))
    fits = fixed < len(weights) - 1 and weights[: fixed + 1].sum() < 1
    giving = places > fixed if fits else places != fixed
    if not giving.any():
        return np.ones(1)
    shares = weights[giving] if weights[giving].any() else np.ones(giving.sum())
    weights[giving] = (shares / shares.sum() * (1 - weights[~giving].sum())).round(6)
    return weights

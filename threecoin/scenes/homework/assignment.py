"""What the teacher has set. It goes into links, so it holds no names."""

from collections.abc import Mapping
from typing import NamedTuple

from threecoin.scenes.homework.exercises import EXERCISES, Exercise, Question

MAX_SEED = 999_999_999


class Assignment(NamedTuple):
    seed: int
    names: tuple[str, ...] = tuple(EXERCISES)  # of the exercises that are ticked
    languages: tuple[str, ...] = ("en",)  # of the printed pages

    @property
    def exercises(self) -> list[Exercise]:
        return [exercise for name, exercise in EXERCISES.items() if name in self.names]

    @property
    def questions(self) -> list[Question]:
        return [question for exercise in self.exercises for question in exercise.questions]

    def given(self, exercise: Exercise) -> list[Question]:
        """Earlier results that an exercise needs, and which the student has not been asked for."""
        earlier = _BUILDS_ON.get(exercise.name)
        return EXERCISES[earlier].questions if earlier and earlier not in self.names else []


_BUILDS_ON: Mapping[str, str] = {"m-step": "e-step", "likelihood": "m-step"}

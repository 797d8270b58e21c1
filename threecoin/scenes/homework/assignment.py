"""What the teacher has set. It goes into links, so it holds no names."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from threecoin.model.errors import InputError
from threecoin.scenes.homework.exercises import EXERCISES, Exercise, Question
from threecoin.text import LANGUAGES

MAX_SEED = 999_999_999
_BUILDS_ON = {"m-step": "e-step", "likelihood": "m-step"}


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

    def to_fields(self) -> dict[str, str]:
        return {
            "homework": str(self.seed),
            "exercises": ",".join(self.names),
            "sheets": ",".join(self.languages),
        }

    @classmethod
    def from_fields(cls, fields: Mapping[str, str], language: str = "en") -> "Assignment":
        def damaged(name: str) -> InputError:
            return InputError("scene_damaged", field=name, value=fields.get(name, "")[:40])

        def listed(name: str, options: Collection[str], default: str) -> tuple[str, ...]:
            given = set(fields.get(name, default).split(","))
            if not given <= set(options):
                raise damaged(name)
            return tuple(option for option in options if option in given)

        if not re.fullmatch("[0-9]{1,9}", seed := fields.get("homework", "")):
            raise damaged("homework")
        return cls(
            int(seed),
            listed("exercises", EXERCISES, ",".join(EXERCISES)),
            listed("sheets", LANGUAGES, language),
        )

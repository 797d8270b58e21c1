"""A visitor's homework. It outlasts every change of scene. The tab keeps it, and links hold what was set."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from threecoin.scenes.homework.assignment import Assignment
from threecoin.scenes.homework.problems import id_key

VIEWS = ("homework", "practice", "marking")
_MOST_KEPT = 10  # sets of a student's answers, for other seeds and ids


@dataclass
class Homework:
    own: Assignment | None = None  # what this visitor is setting or marking
    class_list: str = ""
    collected: str = ""

    received: Assignment | None = None  # from somebody else's practice link
    student: str = ""
    attempts: dict[str, dict[str, str]] = field(default_factory=dict)  # by seed and id, the latest last
    typing: str = ""  # the label of an answer that is not finished, and so is not marked

    def assignment(self, view: str, language: str) -> Assignment:
        """A first one gets a seed by chance, so that two courses do not share their numbers."""
        if view == "practice" and self.received:
            return self.received
        self.own = self.own or Assignment(1000 + secrets.randbelow(9000), languages=(language,))
        return self.own

    def answers(self, seed: int) -> dict[str, str]:
        """The student's, by label."""
        key = f"{seed} {id_key(self.student)}"
        answers = self.attempts.pop(key, {})
        self.attempts = dict([*self.attempts.items(), (key, answers)][-_MOST_KEPT:])
        return answers

    def query(self, view: str, language: str) -> str:
        """What the address holds besides the scene."""
        return "&" + urlencode(self.assignment(view, language).to_fields(), safe=",") if view in VIEWS else ""

    def open(self, fields: Mapping[str, str], language: str) -> None:
        """A practice link with no seed is refused: any other would give the student the wrong numbers."""
        if fields.get("view") == "practice":
            linked = Assignment.from_fields(fields, language)
            self.received = None if self.own and self.own[:2] == linked[:2] else linked
        elif "homework" in fields:
            self.own = Assignment.from_fields(fields, language)

    def to_json(self) -> dict[str, Any]:
        assignments = {"own": self.own, "received": self.received}
        return vars(self) | {"typing": ""} | {name: it and it.to_fields() for name, it in assignments.items()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Homework":
        own, received = (
            stored[name] and Assignment.from_fields(stored[name]) for name in ("own", "received")
        )
        return replace(cls(**stored), own=own, received=received)

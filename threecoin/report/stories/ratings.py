"""Latent classes, told with a survey: each class has its own chance of each answer to each question."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import BLANK, YES_NO, Answers, Floats
from threecoin.report.markup import render
from threecoin.report.stage.picture import Picture
from threecoin.report.stories.answers import MOST_MARKS, AnswerStory
from threecoin.report.stories.base import Quantity, subscripted
from threecoin.report.stories.rating_picture import RatingPicture, faces_of
from threecoin.report.style import MARKS


class _Mark(NamedTuple):
    face: str
    title: str
    lateness: float | None  # from 0 for a question's first answer to 1 for its last; None for a blank


class RatingStory(AnswerStory):
    density = r"\prod_{d \in A_j} \prod_r \mu_{kdr}^{y_{jdr}}"
    path_titles = ("panel.last", "panel.some_last")

    @cached_property
    def answers(self) -> list[Answers]:
        yes_no = (self.say("answer.no"), self.say("answer.yes"))
        return [yes_no if words == YES_NO else words for words in self.family.data.answers]

    @cached_property
    def faces(self) -> list[Answers]:
        yes_no = (self.say("face.no"), self.say("face.yes"))
        return [yes_no if words == YES_NO else faces_of(words) for words in self.family.data.answers]

    def describe(self, entry: Entry) -> Quantity:
        if entry.slot == WEIGHT:
            return super().describe(entry)
        # Questions of two answers have only the chance of the second.
        k, (d,), answer = entry.component, entry.columns, 1 if entry.answer is None else entry.answer
        symbol = f"{subscripted('μ{}', k)}[{d + 1},{answer + 1}]"
        meaning = self.say(
            "meaning.answer", k=k + 1, question=self.column_names[d], answer=self.answers[d][answer]
        )
        return Quantity(symbol, meaning, entry.slot, k, MARKS[k], str(k + 1), columns=(d,))

    @cached_property
    def picture(self) -> Picture:
        return RatingPicture(self, self.answers, self.faces)

    @property
    def question(self) -> str:
        return self.say("watch.question")

    def token(self, row: Floats, index: int | None = None) -> Markup:
        form, made = self.family.answer_form, row > 0
        codes = dict(zip(form.question[made].tolist(), form.answer[made].tolist(), strict=True))
        given = [
            _Mark(self.faces[d][codes[d]], f"{name}: {words[codes[d]]}", codes[d] / (len(words) - 1))
            if d in codes
            else _Mark(self.say("face.blank"), name, None)
            for d, (name, words) in enumerate(zip(self.column_names, self.answers, strict=True))
        ]
        strip, index = len(given) > MOST_MARKS, index if self.flippable else None
        return render("rating_marks", say=self.say, given=given, strip=strip, row=index)

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        """In the user's own words, but yes and no as 1 and 0."""
        data, columns = self.family.data, super().data_columns(rows)
        for name, words, codes in zip(self.column_names, data.answers, data.codes(rows), strict=True):
            if words != YES_NO:
                columns[name] = np.array([*words, *[""] * BLANK], object)[codes]
        return columns

    @property
    def reader_choices(self) -> dict[str, Any]:
        own = zip(self.column_names, self.family.data.answers, strict=True)
        return super().reader_choices | {"answers": {name: words for name, words in own if words != YES_NO}}

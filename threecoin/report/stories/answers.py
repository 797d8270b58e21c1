"""Latent classes, told with a quiz: each class has its own chance of a yes to each question."""

from functools import cached_property
from math import ceil, isqrt
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.data.typed_answers import as_typed
from threecoin.model.families.base import along_main_axis
from threecoin.model.families.categoricals import answer_chances
from threecoin.model.families.latent_classes import LatentClassFamily
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.observations import BLANK, Floats
from threecoin.report.markup import render
from threecoin.report.stage.picture import Picture
from threecoin.report.stories import formulas
from threecoin.report.stories.answer_picture import AnswerPicture
from threecoin.report.stories.base import Formula, Panel, Quantity, Slider, Story, subscripted
from threecoin.report.style import MARKS
from threecoin.scenes.sources import Typed

MOST_MARKS = 12
_MOST_BARS = 40
_MOST_PATHS = 24
_MOST_FACTORS = 14
_ABREAST = 3
_MOST_FLIPPABLE = 2_000


class AnswerStory(Story):
    family: LatentClassFamily
    picture_leads = True
    reader_keywords = ("columns",)
    axis_names = ("question",)
    density = r"\prod_{d \in A_j} \mu_{kd}^{y_{jd}}(1-\mu_{kd})^{1-y_{jd}}"
    path_titles = ("panel.yes", "panel.some_yes")  # of the chart of every question's chances, and of some

    def describe(self, entry: Entry) -> Quantity:
        k, columns = entry.component, entry.columns
        if entry.slot == WEIGHT:
            symbol, meaning = subscripted("π{}", k), self.say("meaning.weight", k=k + 1)
        else:
            symbol = f"{subscripted('μ{}', k)}[{columns[0] + 1}]"
            meaning = self.say("meaning.yes", k=k + 1, question=self.column_names[columns[0]])
        return Quantity(symbol, meaning, entry.slot, k, MARKS[k], str(k + 1), columns=columns)

    @cached_property
    def tiles_across(self) -> int:
        """0 if each question has a bar. Very many are tiles, and so is an unnamed square: a small picture."""
        data = self.family.data
        square = data.names is None and data.width >= 25 and isqrt(data.width) ** 2 == data.width
        return ceil(data.width**0.5) if square or data.width > _MOST_BARS else 0

    @property
    def panels(self) -> list[Panel]:
        width, most = self.family.data.width, _MOST_PATHS // self.family.components
        questions = np.unique(np.linspace(1, width, min(width, most)).round().astype(int)) - 1
        slots = set(map(self.family.slot_along, questions))
        title = self.say(self.path_titles[len(slots) < width])
        return [
            Panel(self.say("heading.weight"), self.in_slot(WEIGHT), 0.2),
            Panel(title, [q for q in self.quantities if q.slot in slots], 1, (-0.06, 1.06)),
        ]

    def summary(self) -> str:
        data = self.family.data
        blanks = int(data.size * data.width - data.totals.sum())
        key = "summary.answers_with_blanks" if blanks else "summary.answers"
        return self.say(key, n=data.size, width=data.width, blanks=blanks)

    @cached_property
    def picture(self) -> Picture:
        return AnswerPicture(self, self.tiles_across)

    @property
    def question(self) -> str:
        return self.say("watch.question_tiles" if self.tiles_across else "watch.question")

    @cached_property
    def shown(self) -> list[Quantity]:
        """The picture prints the chances."""
        return self.in_slot(WEIGHT)

    @property
    def headings(self) -> list[str]:
        return [self.say("heading.weight")]

    @cached_property
    def flippable(self) -> bool:
        data = self.family.data
        return self.dataset.editable and not data.counted and data.y.size <= _MOST_FLIPPABLE

    def token(self, row: Floats, index: int | None = None) -> Markup:
        yes, no = row.reshape(2, -1)
        return render(
            "answers",
            say=self.say,
            answers=np.select([yes > 0, no > 0], ["yes", "no"], "blank").tolist(),
            names=self.column_names,
            across=self.tiles_across or (len(yes) if len(yes) > MOST_MARKS else 0),
            row=index if self.flippable else None,
        )

    def row_places(self, columns: Floats) -> Floats:
        """Along the way in which the rows differ most, since opposite rows can have the same score."""
        form, n = self.family.answer_form, columns.shape[1]
        sizes = np.array(form.sizes)[form.question]
        # From −1 for a question's first answer to 1 for its last.
        scores = (form.question == np.arange(len(form.sizes))[:, None]) * (2 * form.answer / (sizes - 1) - 1)
        order = along_main_axis((scores @ columns).T, np.full(n, 1 / n))
        return np.argsort(order).astype(float)

    def flipped(self, row: int, part: int) -> Typed | None:
        """To the question's next answer, and from its last to its first."""
        data = self.family.data
        if not self.flippable or row not in range(len(data)) or part not in range(data.width):
            return None
        codes = data.codes().T
        size = data.sizes[part]
        codes[row, part] = size - 1 if codes[row, part] == BLANK else (codes[row, part] + 1) % size
        return Typed(as_typed(data, codes, self.column_names if data.names or not data.yes_no else ()))

    def slider(self, quantity: Quantity) -> Slider:
        return Slider(0, 1, 0.01)

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        return dict(zip(self.column_names, self.family.data.y[rows].T, strict=True))

    @property
    def reader_choices(self) -> dict[str, Any]:
        """A column of 1s and blanks would look like one of ticks."""
        data = self.family.data
        return {"empty": "missing"} if data.totals.sum() < data.size * data.width else {}

    def explain_ridge(self) -> str:
        return self.say("verdict.ridge_questions", width=self.family.data.width, k=self.family.components)

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        codes = self.family.data.codes(slice(row, row + 1))[:, 0]
        chances = answer_chances(self.family.data, theta)[..., component]
        factors = [f"{chances[d, code]:.4f}" for d, code in enumerate(codes) if code != BLANK]
        if len(factors) > _MOST_FACTORS:
            factors[_MOST_FACTORS - 3 : -1] = [r"\cdots"]
        general = rf"\pi_k {self.density}"
        factors.insert(0, f"{theta[WEIGHT, component]:.4f}")
        lines = [r" \times ".join(factors[n : n + _ABREAST]) for n in range(0, len(factors), _ABREAST)]
        return formulas.e_step(self, theta, row, component, general, *lines)

"""The coin model, told with three coins or with two bags."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.data.typed import toss_sequences
from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.families.coins import CHANCE, CoinFamily
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.families.two_coins import TWO_COINS
from threecoin.model.observations import Floats, Tosses
from threecoin.report.markup import marked, render, table, tag
from threecoin.report.stage.picture import Picture
from threecoin.report.stories import coin_formulas
from threecoin.report.stories.base import Credit, Formula, Panel, Quantity, Story, subscripted
from threecoin.report.stories.coin_picture import CoinPicture
from threecoin.report.stories.coin_ridge import CoinRidge
from threecoin.report.style import CHOOSER, MARKS, amount, number
from threecoin.scenes.registry import COINS
from threecoin.scenes.sources import Typed, usual_sizes
from threecoin.text import Words

_MOST_IN_A_ROW = 14
_MOST_FLIPPABLE = 1_000


class CoinStory(Story):
    family: CoinFamily
    reader_keywords = ("heads", "tosses")

    @property
    def two(self) -> bool:
        """Whether these are the book's coins B and C, with π, p and q."""
        return self.family.form is TWO_COINS

    @property
    def grouped(self) -> bool:
        return not self.two

    def describe(self, entry: Entry) -> Quantity:
        name, slot, k, pi = entry.parameter.name, entry.slot, entry.component, self.say("term.pi")
        if self.two:
            symbol, mark = (pi, CHOOSER) if slot == WEIGHT else (name, MARKS[k])
            return Quantity(symbol, self.say(f"meaning.{name}"), slot, k, mark, symbol)
        symbol = subscripted((pi if slot == WEIGHT else "p") + "{}", k)
        return Quantity(symbol, self.say(f"meaning.coin_{name}", k=k + 1), slot, k, MARKS[k], str(k + 1))

    @property
    def panels(self) -> list[Panel]:
        span = 0.3 * self.family.highest_chance
        if self.two and self.family.highest_chance == 1:
            return [Panel(self.say("chart.paths"), self.quantities, span, (-0.04, 1.04))]
        return [
            Panel(self.say(f"heading.{key}"), [q for q in self.quantities if q.slot == slot], least)
            for key, slot, least in (("chance", CHANCE, span), ("pick", WEIGHT, 0.3))
        ]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        return self.family.highest_chance / 10 if quantity.slot == CHANCE else 1.0

    def name(self, component: int) -> str:
        if self.two:
            return self.say(("name.first", "name.second")[component])
        return super().name(component)

    def short_name(self, component: int) -> str:
        return self.say(("diagram.first", "diagram.second")[component]) if self.two else str(component + 1)

    def lines(self, theta: Floats) -> list[str]:
        return [self.equation(theta)] if self.two else super().lines(theta)

    def summary(self) -> str:
        data = self.family.data
        key = "summary.even" if data.shortest == data.longest else "summary.uneven"
        return self.say(key, n=data.size, least=data.shortest, m=data.longest, h=data.totals[0])

    @cached_property
    def picture(self) -> Picture:
        return CoinPicture(self)

    @property
    def question(self) -> str:
        return self.say("watch.puzzle" if self.two else "watch.question")

    def cast(self) -> Markup:
        return render("three_coins", say=self.say, story=self) if self.two else Markup()

    @cached_property
    def _tosses(self) -> list[list[int]] | None:
        """Each observation's tosses, in the typed order where there is one. None unless there are few."""
        data = self.family.data
        if data.counted or data.longest > _MOST_IN_A_ROW or data.totals[1] > _MOST_FLIPPABLE:
            return None
        typed = toss_sequences(self.dataset.text, _MOST_FLIPPABLE) if self.dataset.text else None
        if typed is None:
            return [
                _heads_first(h, m - h) for h, m in zip(data.heads.tolist(), data.tosses.tolist(), strict=True)
            ]
        in_order = np.array([toss for observation in typed for toss in observation])
        return [observation.tolist() for observation in np.split(in_order, data.tosses.cumsum()[:-1])]

    def token(self, row: Floats, index: int | None = None) -> Markup:
        heads, tails = map(int, row)
        share = min(heads / (heads + tails) / self.family.highest_chance, 1)
        tally = tag(
            "span",
            self.say("rows.heads_of", h=heads, m=heads + tails),
            css="tally",
            style=f"--share:{share:.3f}",
        )
        if self.family.data.longest > _MOST_IN_A_ROW:
            return tally
        tosses = _heads_first(heads, tails) if index is None or self._tosses is None else self._tosses[index]
        flippable = index is not None and self._tosses is not None and self.dataset.editable
        return _faces(self.say, tuple(tosses), index, flippable) + tally

    @property
    def headings(self) -> list[str]:
        return [self.say("heading.pick_symbol"), self.say("heading.chance_symbol")]

    def row_places(self, columns: Floats) -> Floats:
        return columns[0] / columns.sum(axis=0)

    def flipped(self, row: int, part: int) -> Typed | None:
        if (
            self._tosses is None
            or not self.dataset.editable
            or part >= sum(map(len, self._tosses[row : row + 1]))
        ):
            return None
        observations, faces = (
            [list(observation) for observation in self._tosses],
            [self.say("face.tails"), self.say("face.heads")],
        )
        observations[row][part] ^= 1
        text = "\n".join("".join(faces[toss] for toss in observation) for observation in observations)
        # A lone sequence would be read as an observation per toss.
        return Typed(text, len(observations[0]) if len(observations) == 1 else 0)

    def credits(self, sums: Floats, improved: Floats) -> list[Credit]:
        (observations, heads, tails), credits = sums, []
        roomy = self.family.data.totals[1] < 100_000
        for quantity in sorted(self.quantities, key=lambda quantity: -quantity.slot):
            k, value = quantity.component, self.written(quantity, improved)
            if quantity.slot == CHANCE:
                key = "credit.heads_in" if self.two and roomy else "credit.heads_over"
                counted = self.say(key, h=amount(heads[k]), m=amount(heads[k] + tails[k]))
            elif self.two:
                counted = self.say(
                    "credit.rows_of" if roomy else "credit.rows_over",
                    size=amount(observations[k]),
                    n=self.family.data.size,
                )
            else:
                continue
            credits.append(self.credit(quantity, counted, value))
        return credits

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        data: Tosses = self.family.data
        return {self.say("column.heads"): data.heads[rows], self.say("column.tosses"): data.tosses[rows]}

    def explain_ridge(self) -> str:
        if self.family.data.longest > 1 or not self.two:
            return self.say(
                "verdict.ridge_short", m=self.family.data.longest, free=self.family.free_parameters
            )
        heads, tosses = self.family.data.totals
        return self.say("verdict.ridge_one_toss", k=heads, n=tosses)

    @property
    def ridge(self) -> CoinRidge | None:
        return CoinRidge(self, self.family) if self.two else None

    @property
    def enough_tosses(self) -> int:
        return usual_sizes(COINS, self.family.components)["tosses"]

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        return coin_formulas.e_step(self, theta, row, component)


class BagStory(CoinStory):
    def extras(self, theta: Floats) -> Markup:
        """For one draw: the four joint probabilities, and the four posteriors."""
        if not self.two:
            return Markup()
        say, one_draw, both = self.say, CoinFamily(Tosses([1, 0], 1)), slice(None)
        joint = np.exp(log_joints(one_draw, theta, both)).T
        chances = posterior(one_draw, theta, both)[0].T
        names = [marked(MARKS[k], self.name(k)) for k in (0, 1)]
        colours = [say("joint.bag"), say("joint.red"), say("joint.white")]
        products = [["wp", "w(1−p)"], ["(1−w)q", "(1−w)(1−q)"]]
        rows: list[list[str]] = [
            [name, *(f"{product} = {number(value)}" for product, value in zip(written, values, strict=True))]
            for name, written, values in zip(names, products, joint, strict=True)
        ]
        totals = joint.sum(axis=0)
        rows.append([say("column.total"), *map(number, totals)])
        posteriors = [
            [name, *(number(value) if total else "–" for value, total in zip(values, totals, strict=True))]
            for name, values in zip(names, chances, strict=True)
        ]
        tables = (
            table(say("joint.caption"), colours, rows, [2]),
            table(say("joint.posteriors"), colours, posteriors),
        )
        return tag("div", *tables, css="pair")


@lru_cache(maxsize=1024)  # each step of the working draws the same observations again
def _faces(say: Words, tosses: tuple[int, ...], row: int | None, flippable: bool) -> Markup:
    return render("tosses", say=say, tosses=tosses, row=row, flippable=flippable)


def _heads_first(heads: int, tails: int) -> list[int]:
    return [1] * heads + [0] * tails

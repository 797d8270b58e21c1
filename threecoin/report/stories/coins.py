"""The coin model, told with three coins or with two bags."""

from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from threecoin.data.typed import toss_sequences
from threecoin.model.engine.runs import Run
from threecoin.model.engine.sweep import posterior
from threecoin.model.explain.counting import log_joints
from threecoin.model.families.base import Family
from threecoin.model.families.coins import CHANCE, CoinFamily
from threecoin.model.families.parameters import WEIGHT, Entry
from threecoin.model.families.two_coins import TWO_COINS
from threecoin.model.observations import Floats, Tosses
from threecoin.report.markup import joined, marked, table, tag
from threecoin.report.stories import coin_formulas
from threecoin.report.stories.base import Formula, Panel, Quantity, Story, subscripted
from threecoin.report.style import CHOOSER, MARKS, Mark, number, percent
from threecoin.report.tables.panels import climb_card, value_card
from threecoin.scenes.sources import Dataset
from threecoin.text import Words

_MOST_DRAWN = 80


class CoinStory(Story):
    family: CoinFamily
    cure_for_ridge = "verdict.more_tosses"
    reader_keywords = ("heads", "tosses")

    @property
    def two(self) -> bool:
        """Whether these are the book's coins B and C, with π, p and q."""
        return self.family.form is TWO_COINS

    @property
    def formulas_per_component(self) -> bool:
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
        span = 0.3 * self.family.reach
        if self.two and self.family.reach == 1:
            return [Panel(self.say("chart.paths"), self.quantities, span)]
        return [
            Panel(self.say(f"heading.{key}"), [q for q in self.quantities if q.slot == slot], least)
            for key, slot, least in (("chance", CHANCE, span), ("pick", WEIGHT, 0.3))
        ]

    def scale(self, quantity: Quantity, theta: Floats) -> float:
        return self.family.reach / 10 if quantity.slot == CHANCE else 1.0

    def name(self, component: int) -> str:
        if self.two:
            return self.say(("name.first", "name.second")[component])
        return self.say("name.coin", k=component + 1)

    def short_name(self, component: int) -> str:
        return self.say(("diagram.first", "diagram.second")[component]) if self.two else str(component + 1)

    def lines(self, theta: Floats) -> list[str]:
        return [self.equation(theta)] if self.two else super().lines(theta)

    def summary(self) -> str:
        data = self.family.data
        key = "summary.even" if data.shortest == data.longest else "summary.uneven"
        return self.say(key, n=data.size, least=data.shortest, m=data.longest, h=data.totals[0])

    def introduction(self) -> Markup:
        words = tag("div", tag("p", self.say("story" if self.two else "story_k")), self.data_strip())
        return tag("div", self._diagram() * self.two, words, css=f"intro {self.say.story}")

    def data_strip(self) -> Markup:
        name = self.dataset.heads_name
        meaning = tag("span", self.say("data.heads_means", name=name)) if name else Markup()
        return tag("div", tag("b", self.summary()), meaning, self._drawn(), css=f"data {self.say.story}")

    @property
    def _outcome(self) -> str:
        name = self.dataset.heads_name
        return self.say("answer.quoted", name=name) if name else self.say("term.heads")

    def _diagram(self) -> Markup:
        def token(key: str, mark: Mark, css: str = "") -> Markup:
            return tag("span", self.say(f"diagram.{key}"), css=f"token {css}", style=f"--mark:{mark.colour}")

        def branch(weight: str, key: str, mark: Mark, chance: str) -> Markup:
            outcome = tag("span", self.say("diagram.outcome"), " ", tag("i", chance))
            return tag("div", tag("i", weight, css="arrow"), token(key, mark), outcome, css="branch")

        pi = self.say("term.pi")
        branches = branch(pi, "first", MARKS[0], "p"), branch(f"1 − {pi}", "second", MARKS[1], "q")
        chooser = token("chooser", CHOOSER, "hidden")
        return tag(
            "div", chooser, tag("div", *branches), css="diagram", role="img", aria_label=self.say("story")
        )

    def _drawn(self) -> Markup:
        data = self.family.data
        if data.counted or data.totals[1] > _MOST_DRAWN:
            return Markup()
        typed = toss_sequences(self.dataset.text, _MOST_DRAWN) if self.dataset.text else None
        if typed:
            tosses = [toss for trial in typed for toss in trial]
        else:
            tosses = [int(i < h) for h, m in zip(data.heads, data.tosses, strict=True) for i in range(m)]
        faces = [tag("span", self.say(f"face.{side}"), css=f"face {side}") for side in ("tails", "heads")]
        trials = np.split(np.array(tosses), data.tosses.cumsum()[:-1])
        return joined(tag("span", *(faces[toss] for toss in trial), css="trial") for trial in trials)

    def readout(self, run: Run, iteration: int) -> Markup:
        cards = (value_card(self, quantity, run, iteration) for quantity in self.quantities)
        return tag("div", *cards, climb_card(self, run, iteration), css="readout")

    def data_columns(self, rows: slice) -> dict[str, NDArray[Any]]:
        data: Tosses = self.family.data
        return {self.say("column.heads"): data.heads[rows], self.say("column.tosses"): data.tosses[rows]}

    def credit_headings(self) -> list[str]:
        return [self.say(f"credit.{key}") for key in ("share", "heads", "tails")]

    def describe_group(self, theta: Floats, component: int) -> str:
        share, chance = theta[:, component]
        return self.say(
            "answer.group", share=percent(share), chance=percent(chance, 1), outcome=self._outcome
        )

    def describe_whole(self) -> str:
        heads, tosses = self.family.data.totals
        return self.say(
            "answer.whole", chance=percent(heads / tosses, 1), k=heads, n=tosses, outcome=self._outcome
        )

    def explain_ridge(self) -> str:
        if self.family.data.longest > 1 or not self.two:
            return self.say(
                "verdict.ridge_short", m=self.family.data.longest, free=self.family.free_parameters
            )
        heads, tosses = self.family.data.totals
        return self.say(
            "verdict.ridge_held" if self.family.hold else "verdict.ridge_one_toss", k=heads, n=tosses
        )

    def explain_shortage(self) -> str:
        return self.say("answer.one_outcome") if self.family.data.longest == 1 else super().explain_shortage()

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        return coin_formulas.e_step(self, theta, row, component)

    def m_formulas(self, sums: Floats, improved: Floats, component: int) -> list[Formula]:
        return coin_formulas.m_step(self, sums, improved, component)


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


def tell(say: Words, dataset: Dataset, family: Family) -> Story:
    return (BagStory if say.story == "bags" else CoinStory)(say, dataset, family)

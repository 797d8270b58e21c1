"""The coin model, told with three coins or with two bags."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threecoin.data.typed import toss_sequences
from threecoin.model.engine.batches import posterior
from threecoin.model.engine.runs import Run
from threecoin.model.explain.iteration import log_joints
from threecoin.model.families.base import LOCATION, WEIGHT
from threecoin.model.families.coins import CoinFamily
from threecoin.model.observations import Floats, Tosses
from threecoin.report.markup import Html, joined, marked, table, tag
from threecoin.report.stories.base import Formula, Panel, Quantity, Story, latex_from_log
from threecoin.report.style import CHOOSER, MARKS, Mark, number, percent
from threecoin.report.tables.panels import climb_card, value_card

_MOST_DRAWN = 80


class CoinStory(Story):
    family: CoinFamily
    reader_keywords = ("heads", "tosses")

    @cached_property
    def quantities(self) -> list[Quantity]:
        pi = self.say("term.pi")
        return [
            Quantity(pi, self.say("meaning.pi"), WEIGHT, 0, CHOOSER, pi),
            Quantity("p", self.say("meaning.p"), LOCATION, 0, MARKS[0], "p"),
            Quantity("q", self.say("meaning.q"), LOCATION, 1, MARKS[1], "q"),
        ]

    @property
    def panels(self) -> list[Panel]:
        return [Panel(self.say("chart.paths"), self.quantities, 0.3)]

    def name(self, component: int) -> str:
        return self.say(("name.first", "name.second")[component])

    def summary(self) -> str:
        data = self.family.data
        key = "summary.even" if data.shortest == data.longest else "summary.uneven"
        return self.say(key, n=data.size, least=data.shortest, m=data.longest, h=data.totals[0])

    def introduction(self) -> Html:
        words = tag("div", tag("p", self.say("story")), self.data_strip())
        return tag("div", self._diagram(), words, css=f"intro {self.say.story}")

    def data_strip(self) -> Html:
        name = self.dataset.heads_name
        meaning = tag("span", self.say("data.heads_means", name=name)) if name else Html()
        return tag("div", tag("b", self.summary()), meaning, self._drawn(), css=f"data {self.say.story}")

    @property
    def _outcome(self) -> str:
        name = self.dataset.heads_name
        return self.say("answer.quoted", name=name) if name else self.say("term.heads")

    def _diagram(self) -> Html:
        def token(key: str, mark: Mark, css: str = "") -> Html:
            return tag("span", self.say(f"diagram.{key}"), css=f"token {css}", style=f"--mark:{mark.colour}")

        def branch(weight: str, key: str, mark: Mark, chance: str) -> Html:
            outcome = tag("span", self.say("diagram.outcome"), " ", tag("i", chance))
            return tag("div", tag("i", weight, css="arrow"), token(key, mark), outcome, css="branch")

        pi = self.say("term.pi")
        branches = branch(pi, "first", MARKS[0], "p"), branch(f"1 − {pi}", "second", MARKS[1], "q")
        chooser = token("chooser", CHOOSER, "hidden")
        return tag(
            "div", chooser, tag("div", *branches), css="diagram", role="img", aria_label=self.say("story")
        )

    def _drawn(self) -> Html:
        data = self.family.data
        if data.counted or data.totals[1] > _MOST_DRAWN:
            return Html()
        typed = toss_sequences(self.dataset.text, _MOST_DRAWN) if self.dataset.text else None
        if typed:
            tosses = [toss for trial in typed for toss in trial]
        else:
            tosses = [int(i < h) for h, m in zip(data.heads, data.tosses, strict=True) for i in range(m)]
        faces = [tag("span", self.say(f"face.{side}"), css=f"face {side}") for side in ("tails", "heads")]
        trials = np.split(np.array(tosses), data.tosses.cumsum()[:-1])
        return joined(tag("span", *(faces[toss] for toss in trial), css="trial") for trial in trials)

    def readout(self, run: Run, iteration: int) -> Html:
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
        if self.family.data.longest > 1:
            return super().explain_ridge()
        heads, tosses = self.family.data.totals
        return self.say(
            "verdict.ridge_held" if self.family.hold else "verdict.ridge_one_toss", k=heads, n=tosses
        )

    def explain_shortage(self) -> str:
        return self.say("answer.one_outcome") if self.family.data.longest == 1 else super().explain_shortage()

    def short_name(self, component: int) -> str:
        return self.say(("diagram.first", "diagram.second")[component])

    @cached_property
    def _notation(self) -> dict[str, str]:
        """The book has one toss y per trial; longer trials have h heads in m tosses."""
        pi = self.say("term.pi").replace("π", r"\pi")
        if self.family.data.longest == 1:
            return {"pi": pi, "h": "y_j", "t": "1-y_j", "m": ""}
        return {"pi": pi, "h": "h_j", "t": "m_j-h_j", "m": "m_j"}

    def e_formulas(self, theta: Floats, row: int, component: int) -> list[Formula]:
        rows = slice(row, row + 1)
        heads, tails = (int(column[0]) for column in self.family.input_columns(rows))
        pi, h, t = (self._notation[key] for key in ("pi", "h", "t"))
        weights = (f"{pi}^{{(i)}}", f"(1-{pi}^{{(i)}})")
        b, c = (
            f"{w}({x}^{{(i)}})^{{{h}}}(1-{x}^{{(i)}})^{{{t}}}" for w, x in zip(weights, "pq", strict=True)
        )
        from_b, from_c = (
            rf"{w:.4f} \times {x:.4f}^{{{heads}}} \times {1 - x:.4f}^{{{tails}}}" for w, x in theta.T
        )
        joint_b, joint_c = map(latex_from_log, log_joints(self.family, theta, rows)[0])
        mu = posterior(self.family, theta, rows)[0][0, 0]
        worked = (
            rf"\begin{{aligned}}\mu_{{{row + 1}}} &= \frac{{{from_b}}}{{{from_b} + {from_c}}} \\[1em]"
            rf"&= \frac{{{joint_b}}}{{{joint_b} + {joint_c}}} = \mathbf{{{mu:.4f}}}\end{{aligned}}"
        )
        return [
            Formula(
                self.say("formula.responsibility"), rf"\mu_j^{{(i+1)}} = \frac{{{b}}}{{{b} + {c}}}", worked
            )
        ]

    def m_formulas(self, sums: Floats, improved: Floats, component: int) -> list[Formula]:
        pi, h, m = (self._notation[key] for key in ("pi", "h", "m"))
        trials, heads, tails = sums
        mu, nu = r"\mu_j^{(i+1)}", r"(1-\mu_j^{(i+1)})"
        general = [
            rf"{pi}^{{(i+1)}} = \frac{{1}}{{n}}\sum_j {mu}",
            rf"p^{{(i+1)}} = \frac{{\sum_j {mu} {h}}}{{\sum_j {mu} {m}}}",
            rf"q^{{(i+1)}} = \frac{{\sum_j {nu} {h}}}{{\sum_j {nu} {m}}}",
        ]
        fractions = [rf"\frac{{{trials[0]:.4f}}}{{{self.family.data.size}}}"]
        fractions += [rf"\frac{{{a:.4f}}}{{{a:.4f} + {b:.4f}}}" for a, b in zip(heads, tails, strict=True)]
        formulas = []
        for quantity, key, written, fraction in zip(
            self.quantities, ("pi", "p", "q"), general, fractions, strict=True
        ):
            value = rf"= \mathbf{{{quantity.of(improved):.4f}}}"
            if self.is_held(quantity):
                formulas.append(
                    Formula(
                        self.say("formula.held", name=quantity.symbol),
                        "",
                        written[: written.index("=")] + value,
                    )
                )
            elif quantity.field == LOCATION and not trials[quantity.component]:
                formulas.append(Formula(self.say("formula.unused"), written, value))
            else:
                formulas.append(Formula(self.say(f"formula.{key}"), written, f"= {fraction} {value}"))
        return formulas


class BagStory(CoinStory):
    def extras(self, theta: Floats) -> Html:
        """For one draw: the four joint probabilities, and the four posteriors."""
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

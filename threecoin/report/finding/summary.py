"""What a finding says, as plain sentences. The page, `print` and the offline report all show these."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from threecoin.model.inference.finding import Doubt, Finding
from threecoin.model.inference.fit_check import CHECKED
from threecoin.model.inference.intervals import RESAMPLES
from threecoin.model.inference.sizes import suggestion
from threecoin.model.observations import Integers
from threecoin.report.finding.estimates import Estimate, estimates
from threecoin.report.style import brief
from threecoin.text import Words

_MOST_CLAUSES = 3
_MOST_RUNS = 12


class Summary:
    def __init__(self, found: Finding, say: Words, names: Sequence[str] = ()) -> None:
        """`names` are the user's for the columns of the data."""
        self.found, self.say, self.names = found, say, names or found.data.names or ()

    def of_kind(self, key: str, /, **values: object) -> str:
        """A sentence from the catalogue's section for this kind of data."""
        kind = type(self.found.data).__name__.lower()
        return self.say(f"finding.{kind}.{key}", **values)

    def _sentences(self, sentences: Sequence[str]) -> str:
        return self.say("sentence_separator").join(filter(None, sentences))

    @cached_property
    def estimates(self) -> list[Estimate]:
        return [] if self.found.rejected else estimates(self.found, self.say, self.names)

    @property
    def tone(self) -> str:
        return "warning" if self.found.doubts else "good"

    @property
    def headline(self) -> str:
        found, k = self.found, self.found.components
        if not found.doubts:
            return self.say("finding.headline.groups" if k > 1 else "finding.headline.one", k=k)
        gravest = found.doubts[0]
        if gravest in (Doubt.MISFIT, Doubt.ONE_POPULATION) and Doubt.ONE_POPULATION in found.doubts:
            key = "one_population" if k > 1 else "one_spread"
            return self.say(f"finding.headline.{key}", k=k, rival=self.of_kind("rival"))
        if gravest == Doubt.UNDETERMINED and k == 1:
            return self.say("finding.headline.hidden")
        if gravest == Doubt.MISFIT and found.asked is None:
            return self.say("finding.headline.no_fit")
        if gravest in (Doubt.CUT_OFF, Doubt.CLOSE_CALL, Doubt.SMALL_GROUP, Doubt.NARROW_GROUP):
            return self.say("finding.headline.perhaps", k=k)
        return self.say(f"finding.headline.{gravest}", k=k)

    def name(self, group: int) -> str:
        return self.say("finding.aside_name") if group < 0 else self.say("finding.group_name", k=group + 1)

    def heading(self, estimate: Estimate) -> str:
        return self.say(f"finding.heading.{estimate.kind}", name=estimate.name)

    @property
    def groups(self) -> list[str]:
        """A sentence for each group, unless they were rejected."""
        return [self._group(k) for k in range(self.found.components)] if self.estimates else []

    def _group(self, group: int) -> str:
        theta, several = self.found.fit.theta, self.found.components > 1
        told = self.estimates[several:]
        if len(told) > _MOST_CLAUSES:  # those in which this group stands out most
            told = [estimate for estimate in told if estimate.power == 1]
            apart = (
                np.abs(theta[:, group] - theta @ theta[0])
                / self.found.fit.family.units(theta[..., None])[:, group, 0]
            )
            chosen = sorted(told, key=lambda estimate: -round(apart[estimate.slot], 6))[:_MOST_CLAUSES]
            told = [estimate for estimate in told if estimate in chosen]
        clauses = [self.say(f"finding.clause.{e.kind}", name=e.name, value=e.of(theta, group)) for e in told]
        about = self.say("finding.clause.separator").join(clauses)
        if not several:
            return self.say("finding.whole", about=about)
        return self.say(
            "finding.group", name=self.name(group), share=self.estimates[0].of(theta, group), about=about
        )

    def interval(self, estimate: Estimate, group: int) -> str:
        if self.found.bounds is None:
            return ""
        low, high = (estimate.of(bound, group) for bound in self.found.bounds)
        # "2.0 to 3.3 per 100,000" says its unit once.
        if low.partition(" ")[2] == high.partition(" ")[2]:
            low = low.partition(" ")[0]
        return self.say("finding.range", low=low, high=high)

    @property
    def doubts(self) -> list[str]:
        """Each doubt, with what to do about it. A wrong number of groups would be the cause of any others."""
        doubts = self.found.doubts
        return list(
            map(self._doubt, doubts[:1] if doubts[:1] in [(Doubt.TOO_MANY,), (Doubt.TOO_FEW,)] else doubts)
        )

    def _doubt(self, doubt: Doubt) -> str:
        found, say, k = self.found, self.say, self.found.components
        other = suggestion(found.candidates)
        match doubt:
            case Doubt.UNDETERMINED:
                return self.of_kind("undetermined", k=max(k, 2), needed=2 * max(k, 2) - 1)
            case Doubt.TOO_MANY | Doubt.TOO_FEW:
                return say(f"finding.doubt.{doubt}", k=other.components)
            case Doubt.MISFIT:
                return self._sentences([say("finding.doubt.misfit", k=k), self.of_kind("misfit")])
            case Doubt.ONE_POPULATION:
                return self.of_kind("one_population" if k > 1 else "one_spread")
            case Doubt.NARROW_GROUP:
                return say("finding.doubt.narrow_group", name=self.name(int(found.narrow[0])))
            case Doubt.CUT_OFF:
                return say("finding.doubt.cut_off")
            case Doubt.CLOSE_CALL:
                return say("finding.doubt.close_call", k=(found.runner_up or other).components)
        if k == 1:
            return say("finding.doubt.few_rows", n=found.fit.family.data.size)
        sizes = found.fit.sizes
        return say(
            "finding.doubt.small_group", name=self.name(int(sizes.argmin())), n=max(round(sizes.min()), 1)
        )

    @property
    def reassurance(self) -> str:
        """Why a finding with no doubts has none."""
        if self.found.doubts:
            return ""
        several = self.found.components > 1 and self.found.contest
        return self.say("finding.passed" if several else "finding.passed_one", rival=self.of_kind("rival"))

    @property
    def set_aside(self) -> list[str]:
        found, say, data = self.found, self.say, self.found.data
        sentences = []
        if len(found.strays):
            named = [
                say("finding.row_holding", row=data.row_number(row), value=self._held(row))
                for row in found.strays
            ]
            sentences.append(say("finding.strays", rows=named))
        for pile in found.piles:
            value = brief(pile.value)
            if data.width > 1:
                name = (
                    self.names[pile.column]
                    if self.names
                    else say("finding.unnamed.column", n=pile.column + 1)
                )
                value = say("finding.in_column", value=value, name=name)
            sentences.append(say("finding.pile", n=pile.size, value=value, rows=self._rows(pile.rows)))
        if found.capped:
            sentences[-1] = self._sentences([sentences[-1], say("finding.capped")])
        return sentences

    def _held(self, row: int) -> str:
        data = self.found.data
        cells = (np.ravel(getattr(data, name)[row]).tolist() for name in data.column_names)
        return "/".join(", ".join(map(brief, cell)) for cell in cells)

    def _rows(self, rows: Integers) -> str:
        """By their numbers in the user's file, with a dash for each unbroken run."""
        data = self.found.data
        numbers = rows + 1 if data.rows is None else data.rows[rows]
        runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1)[:_MOST_RUNS] + 1)[:_MOST_RUNS]
        named = [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
        more = len(rows) - sum(map(len, runs))
        key = "finding.row" if len(rows) == 1 else "finding.more_rows" if more else "finding.rows"
        return self.say(key, rows=named, n=more)

    @property
    def methods(self) -> str:
        """A paragraph to paste into a report."""
        found, say, family = self.found, self.say, self.found.fit.family
        aside = int(found.data.count[found.aside].sum())
        lead = 0.0 if found.contest is None else found.contest.lead
        return self._sentences(
            [
                say(
                    "finding.methods.fit",
                    model=self.of_kind("model"),
                    n=found.data.size,
                    most=len(found.candidates),
                ),
                say("finding.methods.shared") * family.shared_variance,
                say("finding.methods.aside", n=aside) * bool(aside),
                say("finding.methods.capped") * found.capped,
                say(
                    "finding.methods.bic" if found.asked is None else "finding.methods.asked",
                    k=found.components,
                ),
                say(
                    "finding.methods.rejected" if found.test.failed else "finding.methods.accepted",
                    as_bad=found.test.as_bad,
                    n=found.test.simulations,
                ),
                say("finding.methods.sample", n=CHECKED) * (family.data.size > CHECKED),
                say(
                    "finding.methods.rival_worse" if lead > 0 else "finding.methods.rival_better",
                    rival=self.of_kind("rival_model"),
                    gap=abs(lead),
                )
                * bool(found.contest),
                say("finding.methods.intervals", n=RESAMPLES) * bool(found.bounds),
            ]
        )

    def text(self) -> str:
        lines, theta = [self.headline], self.found.fit.theta
        for group, sentence in enumerate(self.groups):
            lines.append(sentence)
            lines += [
                "  "
                + self.say("finding.line", name=self.heading(e), value=e.of(theta, group), interval=interval)
                for e in self.estimates
                if (interval := self.interval(e, group))
            ]
        return "\n".join(filter(None, [*lines, *self.set_aside, *self.doubts, self.reassurance]))

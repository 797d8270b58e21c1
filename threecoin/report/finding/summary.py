"""What a finding says, as plain sentences. The page, `print` and the offline report all show these."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from threecoin.model.inference.checks.base import Pile
from threecoin.model.inference.doubts import Doubt, narrow_ones, sizes_of
from threecoin.model.inference.grouping import count_of
from threecoin.model.inference.result import Finding
from threecoin.report.finding.estimates import Estimate, estimates
from threecoin.report.finding.naming import Labels, group_names, own_labels, row_with_cells, rows_named
from threecoin.report.style import brief
from threecoin.text import Words

_MOST_CLAUSES, _LONG_NAME = 3, 40
_MOST_COLUMNS = 8


class Unread(NamedTuple):
    """What the user's table has, and the data do not."""

    sentences: Sequence[str] = ()  # on its rows
    rows: int = 0
    columns: Sequence[str] = ()


class Summary:
    def __init__(
        self,
        found: Finding,
        say: Words,
        names: Sequence[str] = (),
        labels: Sequence[Labels] | None = None,
        unread: Unread | None = None,
    ) -> None:
        """`names` are the user's for the columns of the data, and `labels` may name the groups."""
        self.found, self.say, self.names = found, say, names or found.data.names or ()
        self.labels = group_names(found, own_labels(found.data) if labels is None else labels)
        self.unread = unread or Unread()

    def of_kind(self, key: str, /, **values: object) -> str:
        """A sentence from the catalogue's section for this kind of data."""
        kind = type(self.found.data).__name__.lower()
        return self.say(f"finding.{kind}.{key}", **values)

    def paragraph(self, *sentences: str) -> str:
        return self.say("sentence_separator").join(filter(None, sentences))

    def column(self, index: int) -> str:
        if self.names and self.names[index]:
            return self.say("finding.quoted", name=self.names[index])
        measured, several = self.found.fit.family.unbounded, self.found.data.width > 1
        plain = "question" if not measured else "column" if several else "the_values"
        return self.say(f"finding.unnamed.{plain}", n=index + 1)

    def columns(self, indices: Sequence[int]) -> list[str]:
        return list(map(self.column, indices))

    def name(self, group: int) -> str:
        if group < 0:
            return self.say("finding.aside_name")
        key = "finding.labelled_group" if self.labels[group] else "finding.group_name"
        return self.say(key, k=group + 1, label=self.labels[group])

    # The verdict.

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
        if found.doubts == (Doubt.SMALL_GROUP,) and k == 1:
            return self.say("finding.headline.few_rows")
        grave = gravest in (Doubt.UNDETERMINED, Doubt.TOO_MANY, Doubt.TOO_FEW)
        return self.say(f"finding.headline.{gravest if grave else 'perhaps'}", k=k)

    @property
    def reassurance(self) -> str:
        """What green means here."""
        found, say = self.found, self.say
        if found.doubts:
            return ""
        if found.components == 1:
            return say("finding.passed.one")
        overlapping = count_of(found.evidence.grouping.apart) < found.components
        why = say(
            "finding.passed.finer" if overlapping else "finding.passed.valleys", rival=self.of_kind("rival")
        )
        return self.paragraph(say("finding.passed.at_least"), why)

    # The groups.

    @cached_property
    def estimates(self) -> list[Estimate]:
        """None where endlessly many others fit as well."""
        undetermined = self.found.fit.family.underdetermined
        return [] if undetermined else estimates(self.found, self.say, self.names)

    def heading(self, estimate: Estimate) -> str:
        if estimate.kind == "share" and self._fitted:
            return self.say("finding.heading.share_of_fitted", n=self._fitted)
        return self.say(f"finding.heading.{estimate.kind}", name=estimate.name)

    @property
    def _fitted(self) -> int:
        """How many observations the shares are of, unless that is all of them."""
        return self.found.kept.size * bool(len(self.found.aside) or self.unread.rows)

    @property
    def groups(self) -> list[str]:
        """A sentence for each group."""
        return [self._group(k) for k in range(self.found.components)] if self.estimates else []

    def _group(self, group: int) -> str:
        model, several = self.found.model, self.found.components > 1
        theta, told = model.theta, self.estimates[several:]
        wordy = len(told) > 2 and any(len(estimate.name) > _LONG_NAME for estimate in told)
        most = 1 if wordy else _MOST_CLAUSES
        if len(told) > most:  # those in which this group stands out most
            told = [estimate for estimate in told if estimate.power == 1]
            above = (theta[:, group] - theta @ theta[0]) / model.family.units(theta[..., None])[:, group, 0]
            # Of several answers, one that the group gives says more than one that it avoids.
            apart = {e.slot: above[e.slot] if e.kind == "answer" else abs(above[e.slot]) for e in told}
            chosen = sorted(told, key=lambda estimate: -round(apart[estimate.slot], 6))[:most]
            told = [estimate for estimate in told if estimate in chosen]
        clauses = [self.say(f"finding.clause.{e.kind}", name=e.name, value=e.of(theta, group)) for e in told]
        about = self.say("finding.clause.separator").join(clauses)
        if not several:
            return self.say("finding.whole", about=about)
        key, share = "finding.group" + "_of_fitted" * bool(self._fitted), self.estimates[0].of(theta, group)
        return self.say(key, name=self.name(group), share=share, about=about, n=self._fitted)

    def interval(self, estimate: Estimate, group: int) -> str:
        if self.found.bounds is None:
            return ""
        low, high = (estimate.of(bound, group) for bound in self.found.bounds)
        # "2.0 to 3.3 per 100,000" says its unit once.
        if low.partition(" ")[2] == high.partition(" ")[2]:
            low = low.partition(" ")[0]
        return self.say("finding.range", low=low, high=high)

    # Doubts and remarks.

    @property
    def doubts(self) -> list[str]:
        """Each doubt, with what to do about it. A wrong number of groups would be the cause of any others."""
        doubts = self.found.doubts
        wrong_number = doubts[:1] in [(Doubt.TOO_MANY,), (Doubt.TOO_FEW,)]
        return list(map(self._doubt, doubts[:1] if wrong_number else doubts))

    def _doubt(self, doubt: Doubt) -> str:
        found, say, k, evidence = self.found, self.say, self.found.components, self.found.evidence
        match doubt:
            case Doubt.UNDETERMINED:
                return self.of_kind("undetermined", k=max(k, 2), needed=2 * max(k, 2) - 1)
            case Doubt.TOO_MANY | Doubt.TOO_FEW:
                return say(f"finding.doubt.{doubt}", k=evidence.suggested)
            case Doubt.NO_ZEROS:
                return say(
                    "finding.doubt.no_zeros", n=round(found.model.check.missing_zeros(found.fit.theta))
                )
            case Doubt.MISFIT:
                return self.paragraph(say("finding.doubt.misfit"), self._fault or self.of_kind("misfit"))
            case Doubt.ONE_POPULATION:
                return self.of_kind("one_population" if k > 1 else "one_spread")
            case Doubt.OVERLAP:
                fewer = say("finding.doubt.fewer", k=evidence.suggested) * (evidence.suggested < k)
                return self.paragraph(say("finding.doubt.overlap"), fewer)
            case Doubt.CUT_OFF:
                return say("finding.doubt.cut_off")
            case Doubt.CLOSE_CALL:
                return say("finding.doubt.close_call", k=evidence.close_call(k))
            case Doubt.NARROW_GROUP:
                return say("finding.doubt.narrow_group", name=self.name(int(narrow_ones(found.model)[0])))
        return self._small_group() if k > 1 else say("finding.doubt.few_rows", n=found.fit.family.data.size)

    def _small_group(self) -> str:
        found, sizes = self.found, sizes_of(self.found.model)
        smallest = int(sizes.argmin())
        rows = np.flatnonzero((found.groups == smallest) & (found.data.count > 0))
        return self.paragraph(
            self.say("finding.doubt.small_group", name=self.name(smallest), n=max(round(sizes.min()), 1)),
            self.say("finding.doubt.check", rows=rows_named(self.say, found.data, rows)) if len(rows) else "",
        )

    @cached_property
    def _redundant(self) -> tuple[int, ...]:
        return self.found.model.check.redundant(self.found.fit.theta, self.found.model.labels)

    @property
    def _fault(self) -> str:
        """The column or the pair of questions that fits worst."""
        at_fault = self.found.evidence.test.at_fault
        if not at_fault or at_fault == self._redundant:
            return ""
        first, second = self.column(at_fault[0]), self.column(at_fault[-1])
        return self.say(
            f"finding.fault.{'pair' if len(at_fault) > 1 else 'column'}", first=first, second=second
        )

    @property
    def remarks(self) -> list[str]:
        """What is worth knowing, and in itself no doubt."""
        return list(self._remarks())

    def _remarks(self) -> Iterator[str]:
        found, say, labels = self.found, self.say, self.found.model.labels
        if self._redundant:
            first, second = self.column(self._redundant[0]), self.column(self._redundant[-1])
            key = "finding.remark.repeated" if len(self._redundant) > 1 else "finding.remark.derived"
            yield say(key, first=first, second=second)
        if found.evidence.test.failed and Doubt.MISFIT not in found.doubts and not self._redundant:
            yield self.paragraph(say("finding.remark.misfit"), self._fault)
        for group in range(found.components):
            if (kinds := len(set(found.evidence.grouping.finest[labels == group]))) > 1 < found.components:
                yield say("finding.remark.finer", name=self.name(group), n=kinds)
        if found.model.logarithms:
            yield say("finding.remark.logarithms", names=self.columns(found.model.logarithms))
        if found.better_as_logarithms:
            yield say("finding.remark.try_logarithms", names=self.columns(found.better_as_logarithms))

    # What was left out.

    def piled(self, pile: Pile) -> str:
        value = brief(pile.value)
        several = self.found.data.width > 1
        return self.say("finding.in_column", value=value, name=self.column(pile.column)) if several else value

    def is_censored(self, pile: Pile) -> int:
        """1 if the fit counts the pile as at least its value, -1 if as at most that, and otherwise 0."""
        return self.found.capped and self.found.model.check.on(self.found.kept).side_of_scale(pile)

    def pile_reason(self, pile: Pile) -> str:
        key = ("pile", "at_least", "at_most")[self.is_censored(pile)]
        return self.say(f"finding.reason.{key}", value=self.piled(pile))

    @property
    def set_aside(self) -> list[str]:
        found, say, data = self.found, self.say, self.found.data
        strays = [row_with_cells(say, data, row) for row in found.strays.tolist()]
        return [say("finding.strays", rows=strays)] * bool(strays) + [
            self.paragraph(
                say(
                    "finding.pile", n=pile.size, value=self.piled(pile), rows=rows_named(say, data, pile.rows)
                ),
                self.pile_reason(pile) * bool(self.is_censored(pile)),
            )
            for pile in found.piles
        ]

    @property
    def unused_columns(self) -> str:
        named = [self.say("finding.quoted", name=name) for name in self.unread.columns[:_MOST_COLUMNS]]
        more = len(self.unread.columns) - len(named)
        return self.say("finding.unused" + "_and_more" * bool(more), names=named, n=more) * bool(named)

    @property
    def left_out(self) -> str:
        """By the reader of the file."""
        return self.paragraph(*self.unread.sentences, self.unused_columns)

    def text(self) -> str:
        lines, theta = [self.headline], self.found.model.theta
        for group, sentence in enumerate(self.groups):
            lines.append(sentence)
            lines += [
                "  "
                + self.say("finding.line", name=self.heading(e), value=e.of(theta, group), interval=interval)
                for e in self.estimates
                if (interval := self.interval(e, group))
            ]
        rest = [*self.set_aside, self.left_out, *self.doubts, *self.remarks, self.reassurance]
        return "\n".join(filter(None, [*lines, *rest]))

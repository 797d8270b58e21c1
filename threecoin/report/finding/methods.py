"""A paragraph on how the groups were found, to paste into a report."""

from collections.abc import Iterator

from threecoin.model.inference.candidates import Candidate
from threecoin.model.inference.fit_check import CHECKED
from threecoin.model.inference.grouping import count_of
from threecoin.model.inference.intervals import RESAMPLES
from threecoin.report.finding.summary import Summary
from threecoin.text import Words


def methods(summary: Summary) -> str:
    return summary.paragraph(*_fit(summary), *_checks(summary), *_left_out(summary))


def covariance_name(say: Words, fit: Candidate) -> str:
    """Of measurements."""
    shared, diagonal = fit.covariance
    shape = "variance" if fit.family.data.width == 1 else "diagonal" if diagonal else "full"
    return say(f"finding.covariance.{'shared' if shared else 'own'}_{shape}")


def _left_out(summary: Summary) -> Iterator[str]:
    found, say = summary.found, summary.say
    if summary.unread.rows:
        yield say("finding.methods.unread", n=summary.unread.rows)
    yield summary.unused_columns
    if len(found.strays):
        yield say("finding.methods.strays", n=int(found.data.count[found.strays].sum()))
    for pile in found.piles:
        key = "finding.methods.censored" if summary.is_censored(pile) else "finding.methods.pile"
        yield say(key, n=pile.size, value=summary.piled(pile))


def _fit(summary: Summary) -> Iterator[str]:
    found, say, chosen = summary.found, summary.say, summary.found.evidence.chosen
    model, most = summary.of_kind("model"), len(found.candidates)
    yield say("finding.methods.fit", model=model, n=chosen.family.data.size, most=most)
    if found.model.logarithms:
        yield say("finding.remark.logarithms", names=summary.columns(found.model.logarithms))
    if chosen.family.fills_blanks:
        yield say("finding.methods.blanks")
    by_bic = found.asked in (None, found.evidence.suggested)
    yield say("finding.methods.bic" if by_bic else "finding.methods.asked", k=chosen.components)
    if chosen.family.unbounded and chosen.components > 1:
        yield say("finding.methods.covariance", covariance=covariance_name(say, chosen))
        if chosen.covariance != (found.model.shared_variance, False):
            yield say("finding.methods.freed")
    if chosen.components > found.components:
        yield say("finding.methods.joined", k=found.components)
    apart = count_of(found.evidence.grouping.apart)
    if found.components > 1:
        yield say(f"finding.methods.{'apart' if apart == found.components else 'not_apart'}")


def _checks(summary: Summary) -> Iterator[str]:
    found, say, test, contest = summary.found, summary.say, summary.found.evidence.test, summary.found.contest
    yield say("finding.methods.rejected" if test.failed else "finding.methods.accepted", n=test.simulations)
    if found.fit.family.data.size > CHECKED:
        yield say("finding.methods.sample", n=CHECKED)
    if contest:
        key = "finding.methods.rival_worse" if contest.lead > 0 else "finding.methods.rival_better"
        yield say(key, rival=summary.of_kind("rival_model"), gap=abs(contest.lead))
    if found.bounds:
        yield say("finding.methods.intervals", n=RESAMPLES)

"""What the end of a run means, in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.diagnosis import (
    Diagnosis,
    diagnose,
    equally_good,
    far_from_truth,
    is_saddle,
    ordinary_log_likelihood,
    shortfall,
)
from threecoin.model.observations import Floats
from threecoin.report.estimates_in_words import enumerated, in_words
from threecoin.report.glossary import glossed
from threecoin.report.markup import render
from threecoin.report.stories.base import Story
from threecoin.report.style import number

_MOST_SPELT_OUT = 4
_TONES = {"sound": "good", "published": "good", "unchecked": "plain", "held": "plain", "hard": "plain"}

Findings = dict[str, str]  # each one's sentence, the weightiest first


class Offer(NamedTuple):
    """A button, and the action on the page that it asks for."""

    action: str
    label: str


@dataclass(frozen=True)
class Verdict:
    finding: str  # the one that matters most; "sound" if there is nothing to warn of
    headline: str
    sentences: list[str]  # what was found comes first, unless the run is no solution
    offer: Offer | None

    def html(self, separator: str, with_offer: bool = False) -> Markup:
        tone, offer = _TONES.get(self.finding, "warning"), self.offer if with_offer else None
        text = Markup(separator).join(self.sentences)
        return render("verdict", tone=tone, headline=self.headline, text=text, offer=offer)


def judge(story: Story, run: Run, best: Run | None, freed: Run | None = None) -> Verdict:
    """`best` is the best of many starts, and `freed` the same with nothing fixed.

    Until `best` is known, no run is called sound. Nor is one of hard EM, which seeks no maximum likelihood.
    """
    say, facts, end = story.say, diagnose(run), run.theta[..., -1]
    findings = _findings(story, run, facts, best, freed)
    finding, sentences = next(iter(findings)), list(findings.values())
    if matches := _published(story, run):
        finding = f"published_{finding}" if finding in ("ridge", "thin") else "published"
        sentences.insert(0, matches)
    if facts.collapsed is None:
        key = "found.so_far" if run.stop == Stop.ITERATION_LIMIT else "found.at_end"
        sentences.insert(0, say(key, estimates=in_words(story, end)))
    if facts.determined and "lesser" not in findings:
        sentences.append(story.swapped(end))
    headline = glossed(say, f"headline.{finding}", names=_held_names(story))
    offer = Offer("more-data", say("verdict.more_data")) if "far" in findings else None
    offer = offer or _offer(story, run, facts, best, freed)
    return Verdict(finding, headline, list(filter(None, sentences)), offer)


def _findings(story: Story, run: Run, facts: Diagnosis, best: Run | None, freed: Run | None) -> Findings:
    say, family = story.say, run.family
    gap = 0.0 if best is None else shortfall(run, best)
    findings = _faults(story, run, facts, best, gap)
    other = equally_good(run) if facts.determined and not gap else None
    tie = {} if other is None else {"tie": _tie(story, run.theta[..., -1], other)}
    if not family.hold:
        findings |= tie
    else:
        held = {"held": _holding(story, best or run, freed)}
        findings |= held | tie if freed is not None and shortfall(run, freed) else tie | held
    # Only EM's best fit with nothing fixed speaks for the data.
    of_the_data = best is not None and not gap and not family.hold and not family.hard
    relevant = not (gap or family.hold) if family.hard else facts.determined or not gap
    if relevant and _no_better_than_one(run, facts):
        key = "verdict.one" if of_the_data else "verdict.one_here"
        findings["one"] = glossed(say, key, gain=number(-facts.bic_gain, places=2))
    if run.stop == Stop.ITERATION_LIMIT:
        findings["limit"] = say("stop.iteration_limit", n=run.iterations) + findings.get("limit", "")
    if facts.thin:
        findings["thin"] = _thin(story, run, facts)
    if of_the_data and not facts.ridge and facts.collapsed is None:
        findings |= _against_truth(story, run)
    if family.hard and family.components > 1 and facts.collapsed is None:
        climbed, ordinary = number(run.log_likelihood[-1]), number(ordinary_log_likelihood(run))
        findings["hard"] = glossed(say, "verdict.hard", climbed=climbed, ordinary=ordinary)
    return findings or ({"unchecked": ""} if best is None else {"sound": _sound(story, facts)})


def _faults(story: Story, run: Run, facts: Diagnosis, best: Run | None, gap: float) -> Findings:
    """What went wrong on the way, worst first."""
    say, findings = story.say, {}
    if facts.collapsed is not None:
        findings["collapsed"] = story.explain_collapse(run.theta[..., -1], facts.collapsed)
    if facts.ridge:
        findings["ridge"] = say("verdict.too_short") if run.family.hard else story.explain_ridge()
    if facts.twins:
        stuck = bool(gap) or facts.ridge or run.iterations == 1
        findings["stuck" if gap else "twins"] = say("verdict.stuck" if stuck else "verdict.twins")
    if facts.unused:
        key = "verdict.unused" if len(facts.unused) == 1 else "verdict.unused_several"
        findings["unused"] = say(key, names=enumerated(say, [story.name(k) for k in facts.unused]))
    if best is not None and facts.collapsed is not None:
        findings["lesser"] = say("verdict.avoidable")
    elif best is not None and gap:
        better = say("verdict.better", gap=number(gap), best=number(best.log_likelihood[-1]))
        if run.stop == Stop.ITERATION_LIMIT:
            findings["limit"] = say("sentence_separator") + better
        else:
            findings["saddle" if is_saddle(run) else "lesser"] = better
        if (theirs := diagnose(best)).thin or theirs.unused:
            findings["caveat"] = say(
                "verdict.better_but_thin" if theirs.thin else "verdict.better_but_unused"
            )
    return findings


def _offer(story: Story, run: Run, facts: Diagnosis, best: Run | None, freed: Run | None) -> Offer | None:
    say = story.say
    # For hard EM, leaving a component out often scores highest, but is nothing to recommend.
    if best is not None and (
        facts.collapsed is not None or (shortfall(run, best) and not diagnose(best).unused)
    ):
        return Offer("better-start", say("verdict.take_better"))
    if facts.ridge and story.enough_tosses:
        return Offer("longer-rows", say("verdict.more_tosses", m=story.enough_tosses))
    if freed is not None and shortfall(run, freed):
        return Offer("free", say("verdict.free", names=_held_names(story)))
    if run.family.hard and run.family.components > 1:
        return Offer("compare-algorithms", say("algorithm.compare_with_em"))
    return None


def _against_truth(story: Story, run: Run) -> Findings:
    """Where the best fit to simulated data lies far from what they were drawn from."""
    truth = story.truth
    if truth is None or (miss := far_from_truth(run, truth)) is None:
        return {}
    quantity = next((q for q in story.quantities if (q.slot, q.component) == miss.entry), None)
    quantity = quantity or story.in_slot(WEIGHT)[0]  # of two coins, π stands for both weights
    values = {
        "symbol": quantity.symbol,
        "found": story.written(quantity, run.theta[..., -1]),
        "true": f"{quantity.of(miss.truth):.4g}".replace("-", "−"),
    }
    if miss.fits_better:
        return {"far": story.say("verdict.far", **values)}
    return {"lesser": story.say("verdict.truth_is_better", **values)}


def _tie(story: Story, end: Floats, other: Floats) -> str:
    """Of the other answer, only what differs."""
    differing = [q for q in story.featured if story.written(q, other) != story.written(q, end)]
    return glossed(story.say, "verdict.tie", values=story.equation(other, differing))


def _held_names(story: Story) -> str:
    return enumerated(story.say, [story.say(f"hold.{name}") for name in story.family.hold])


def _holding(story: Story, held: Run, freed: Run | None) -> str:
    say, fixed, sentences = story.say, list(filter(story.is_held, story.quantities)), []
    if len(fixed) <= _MOST_SPELT_OUT:
        sentences.append(say("verdict.held", values=story.equation(held.theta[..., 0], fixed)))
    if freed is not None:
        gain = shortfall(held, freed)
        sentences.append(say("verdict.held_costs" if gain else "verdict.held_free", gain=number(gain)))
    return say("sentence_separator").join(sentences)


def _published(story: Story, run: Run) -> str:
    """A sentence, if the run gives the figures that its example's source prints."""
    published = story.dataset.published
    if published is None or run.family.hard or (published.iteration or 0) > run.iterations:
        return ""
    ours = run.family.form.numbers(run.theta[..., published.iteration or -1])
    places = (len(figure.partition(".")[2]) for figure in published.figures)
    if (
        len(ours) != len(published.figures)
        or [f"{x:.{n}f}" for x, n in zip(ours, places, strict=True)] != published.figures
    ):
        return ""
    free = (
        pair for pair in zip(story.quantities, published.figures, strict=True) if not story.is_held(pair[0])
    )
    values = [f"{quantity.symbol}\u00a0=\u00a0{figure.replace('-', '−')}" for quantity, figure in free]
    return story.say(f"published.{published.by}", values=values, i=published.iteration)


def _thin(story: Story, run: Run, facts: Diagnosis) -> str:
    sizes = run.theta[WEIGHT, :, -1] * run.family.data.size
    each = (story.say("verdict.thin", name=story.name(k), n=max(round(sizes[k]), 1)) for k in facts.thin)
    return story.say("sentence_separator").join(each)


def _sound(story: Story, facts: Diagnosis) -> str:
    if story.family.components == 1:
        return story.say("blanks.single" if story.family.fills_blanks else "verdict.single")
    return glossed(story.say, "verdict.sound", gain=number(facts.bic_gain, places=1))


def _no_better_than_one(run: Run, facts: Diagnosis) -> bool:
    # Where the model is not identifiable, the data cannot tell one component from two, so BIC would mislead.
    return run.family.components > 1 and facts.collapsed is None and not facts.ridge and facts.bic_gain <= 0

"""What the end of a run means, in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.diagnosis import Diagnosis, diagnose, equally_good, shortfall
from threecoin.report.markup import render
from threecoin.report.stories.base import Story
from threecoin.report.style import number

_TONES = {"sound": "good", "published": "good", "unchecked": "plain", "held": "plain"}


class Offer(NamedTuple):
    """A button, and the action on the page that it asks for."""

    action: str
    label: str


@dataclass(frozen=True)
class Verdict:
    finding: str  # the one that matters most; "sound" if there is nothing to warn of
    headline: str
    sentences: list[str]
    offer: Offer | None

    def html(self, separator: str, with_offer: bool = False) -> Markup:
        tone, offer = _TONES.get(self.finding, "warning"), self.offer if with_offer else None
        return render(
            "verdict", tone=tone, headline=self.headline, text=separator.join(self.sentences), offer=offer
        )


def judge(story: Story, run: Run, best: Run | None, freed: Run | None = None) -> Verdict:
    """`best` is the best of many starts, and `freed` the same with nothing held.

    Until `best` is known, no run is called sound.
    """
    say, facts = story.say, diagnose(run)
    gap = 0.0 if best is None else shortfall(run, best)
    findings = _faults(story, run, facts, best, gap)
    if run.family.hold:
        held = {"held": _holding(story, best or run, freed)}
        other = equally_good(run) if facts.determined and not gap else None
        tie = {} if other is None else {"tie": say("verdict.tie", values=story.equation(other))}
        findings |= held | tie if freed is not None and shortfall(run, freed) else tie | held
    if _no_better_than_one(run, facts) and (facts.determined or not gap):
        # Only the best fit with nothing held speaks for the data.
        of_the_data = best is not None and not gap and not run.family.hold
        findings["one"] = say(
            "verdict.one" if of_the_data else "verdict.one_here", gain=number(-facts.bic_gain, places=2)
        )
    if run.stop == Stop.ITERATION_LIMIT:
        findings["limit"] = say("stop.iteration_limit", n=run.iterations) + findings.get("limit", "")
    if facts.thin:
        findings["thin"] = thin_sentence(story, run, facts)
    if not findings:
        findings = {"unchecked": ""} if best is None else {"sound": _sound(story, facts)}
    finding, sentences = next(iter(findings)), list(findings.values())
    if matches := _published(story, run):
        finding = f"published_{finding}" if finding in ("ridge", "thin") else "published"
        sentences = [matches, *([findings.pop("one")] if "one" in findings else []), *findings.values()]
    if facts.determined:
        sentences.append(story.swapped(run.theta[..., -1]))

    offer = None
    if gap or (best is not None and facts.collapsed is not None):
        offer = Offer("better-start", say("verdict.take_better"))
    elif facts.ridge and story.enough_tosses:
        offer = Offer("longer-rows", say("verdict.more_tosses", m=story.enough_tosses))
    elif freed is not None and shortfall(run, freed):
        offer = Offer("free", say("verdict.free", names=_held_names(story)))
    headline = say(f"headline.{finding}", names=_held_names(story))
    return Verdict(finding, headline, list(filter(None, sentences)), offer)


def _faults(story: Story, run: Run, facts: Diagnosis, best: Run | None, gap: float) -> dict[str, str]:
    """What went wrong on the way, worst first."""
    say, findings = story.say, {}
    if facts.collapsed is not None:
        findings["collapsed"] = story.explain_collapse(run.theta[..., -1], facts.collapsed)
    if facts.ridge:
        findings["ridge"] = story.explain_ridge()
    if facts.twins:
        stuck = bool(gap) or facts.ridge or run.iterations == 1
        findings["stuck" if gap else "twins"] = say("verdict.stuck" if stuck else "verdict.twins")
    if facts.unused:
        findings["unused"] = say("verdict.unused", names=[story.name(k) for k in facts.unused])
    if best is not None and facts.collapsed is not None:
        findings["lesser"] = say("verdict.avoidable")
    elif best is not None and gap:
        better = say("verdict.better", gap=number(gap), best=number(best.log_likelihood[-1]))
        if run.stop == Stop.ITERATION_LIMIT:
            findings["limit"] = say("sentence_separator") + better
        else:
            findings["lesser"] = better
        if diagnose(best).thin:
            findings["caveat"] = say("verdict.better_but_thin")
    return findings


def _held_names(story: Story) -> list[str]:
    return [story.say(f"hold.{name}") for name in story.family.hold]


def _holding(story: Story, held: Run, freed: Run | None) -> str:
    values = story.equation(held.theta[..., 0], list(filter(story.is_held, story.quantities)))
    if freed is None:
        return story.say("verdict.held", values=values)
    gain = shortfall(held, freed)
    return story.say("verdict.held_costs" if gain else "verdict.held_free", values=values, gain=number(gain))


def _published(story: Story, run: Run) -> str:
    """A sentence, if the run gives the figures that its example's source prints."""
    published = story.dataset.published
    if published is None or (published.iteration or 0) > run.iterations:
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
    key = "verdict.published_at" if published.iteration else "verdict.published"
    return story.say(key, values=values, i=published.iteration)


def thin_sentence(story: Story, run: Run, facts: Diagnosis) -> str:
    sizes = run.theta[WEIGHT, :, -1] * run.family.data.size
    each = (story.say("verdict.thin", name=story.name(k), n=max(round(sizes[k]), 1)) for k in facts.thin)
    return story.say("sentence_separator").join(each)


def _sound(story: Story, facts: Diagnosis) -> str:
    if story.family.components == 1:
        return story.say("verdict.single")
    return story.say("verdict.sound", gain=number(facts.bic_gain, places=1))


def _no_better_than_one(run: Run, facts: Diagnosis) -> bool:
    # On a ridge the trials are too short to tell one component from two, so BIC would mislead.
    return run.family.components > 1 and facts.collapsed is None and not facts.ridge and facts.bic_gain <= 0

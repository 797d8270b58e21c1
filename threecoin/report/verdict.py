"""What the end of a run means, in plain words."""

from dataclasses import dataclass

from markupsafe import Markup

from threecoin.model.engine.runs import Run
from threecoin.model.engine.stopping import Stop
from threecoin.model.families.parameters import WEIGHT
from threecoin.model.inference.diagnosis import Diagnosis, diagnose, shortfall
from threecoin.report.markup import tag
from threecoin.report.stories.base import Story
from threecoin.report.style import number, shortest


@dataclass(frozen=True)
class Verdict:
    finding: str  # the one that matters most; "sound" if there is nothing to warn of
    headline: str
    sentences: list[str]
    better_start: bool
    ridge: bool

    def html(self, separator: str) -> Markup:
        tone = {"sound": "good", "unchecked": "plain"}.get(self.finding, "warning")
        body = tag("p", separator.join(self.sentences))
        return tag("div", tag("strong", self.headline), body, css=f"note verdict {tone}", role="status")


def judge(story: Story, run: Run, best: Run | None) -> Verdict:
    """`best` is the best of many starts. Until it is known, no run is called sound."""
    say, facts = story.say, diagnose(run)
    findings: dict[str, str] = {}
    gap = 0.0 if best is None else shortfall(run, best)
    better = bool(gap) or (best is not None and facts.collapsed is not None)
    if facts.collapsed is not None:
        findings["collapsed"] = _collapse(story, run, facts.collapsed)
    if facts.ridge:
        findings["ridge"] = story.explain_ridge()
    if facts.twins:
        stuck = bool(gap) or facts.ridge or run.iterations == 1
        findings["stuck" if gap else "twins"] = say("verdict.stuck" if stuck else "verdict.twins")
    if facts.unused:
        findings["unused"] = say("verdict.unused", names=[story.name(k) for k in facts.unused])
    if gap and best is not None and facts.collapsed is None:
        finding = "limit" if run.stop == Stop.ITERATION_LIMIT else "lesser"
        findings[finding] = say("verdict.better", gap=number(gap), best=number(best.log_likelihood[-1]))
        if diagnose(best).thin:
            findings["caveat"] = say("verdict.better_but_thin")
    elif better:
        findings["lesser"] = say("verdict.avoidable")
    if _no_better_than_one(run, facts) and (facts.determined or not gap):
        # Only the best fit with nothing held speaks for the data.
        of_the_data = best is not None and not gap and not run.family.hold
        findings["one"] = say(
            "verdict.one" if of_the_data else "verdict.one_here", gain=number(-facts.bic_gain)
        )
    if run.stop == Stop.ITERATION_LIMIT:
        findings.setdefault("limit", "")
    if facts.thin:
        findings["thin"] = thin_sentence(story, run, facts)
    if not findings:
        findings["unchecked" if best is None else "sound"] = (
            "" if best is None else sound_sentence(story, facts)
        )
    finding = next(iter(findings))
    sentences = [say(f"stop.{run.stop}", n=run.iterations), *filter(None, findings.values())]
    return Verdict(finding, say(f"headline.{finding}"), sentences, better, facts.ridge)


def thin_sentence(story: Story, run: Run, facts: Diagnosis) -> str:
    sizes = [run.theta[WEIGHT, k, -1] * run.family.data.size for k in facts.thin]
    return story.say("verdict.thin", names=[story.name(k) for k in facts.thin], sizes=sizes)


def sound_sentence(story: Story, facts: Diagnosis) -> str:
    if story.family.components == 1:
        return story.say("verdict.single")
    return story.say("verdict.sound", gain=number(facts.bic_gain))


def _no_better_than_one(run: Run, facts: Diagnosis) -> bool:
    # On a ridge the trials are too short to tell one component from two, so BIC would mislead.
    return run.family.components > 1 and facts.collapsed is None and not facts.ridge and facts.bic_gain <= 0


def _collapse(story: Story, run: Run, component: int) -> str:
    values = run.family.input_columns(slice(None))[0]
    nearest = values[abs(values - run.family.places(run.theta)[component, -1]).argmin()]
    value = shortest(float(nearest), float(values.max() - values.min()) / 100)
    return story.say("verdict.collapsed", name=story.name(component), value=value)

"""Every number that a lesson states, worked out again with the textbook code.

A lesson that needs facts of its own has a module in `lesson_facts/`, under its name. That may define
`facts(query)`, a dict for the facts that have no @, and `right_choices(place, query)`.
"""

import re
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import threecoin as tc
from tests import textbook
from tests.scenes.boards import board
from threecoin.scenes.lessons import LESSONS
from threecoin.scenes.links import from_fields
from threecoin.text import LANGUAGES, Words, catalogue

STEPS = [(name, place, step) for name, steps in LESSONS.items() for place, step in enumerate(steps, 1)]
each_step = pytest.mark.parametrize(("name", "place", "step"), STEPS, ids=[f"{n}-{p}" for n, p, _ in STEPS])


def coin_facts(scene, dataset, iterations):
    data = dataset.data
    heads, tosses, theta = np.repeat(data.heads, data.count), np.repeat(data.tosses, data.count), scene.start
    for _ in range(iterations):
        with np.errstate(invalid="ignore"):
            improved = np.nan_to_num(textbook.coin_step(heads, tosses, *theta))
        held = np.isin(["pi", "p", "q"], scene.hold)
        before, theta = theta, np.where(held, theta, improved)
        if np.abs(theta - before).max() < 1e-9:
            break
    pi, p, q = theta
    with np.errstate(invalid="ignore"):
        next_pi = textbook.coin_step(heads, tosses, *theta)[0]
    facts = {
        "pi": pi,
        "p": p,
        "q": q,
        "L": textbook.coin_log_likelihood(heads, tosses, *theta),
        "rate": pi * p + (1 - pi) * q,
        "pi_step": abs(next_pi - pi),
        "mu_head": pi * p / (pi * p + (1 - pi) * q),
        "mu_tail": pi * (1 - p) / (pi * (1 - p) + (1 - pi) * (1 - q)),
        "heads": heads.sum(),
        "tosses": tosses.sum(),
        "trials": len(heads),
        "longest": tosses.max(),
        "iteration": scene.iteration,
        "thousands_of_iterations": round(tc.fit(data, tc.Coins(*scene.start)).iterations, -3),
    }
    if dataset.hidden is not None:
        for coin, name in enumerate(["counted_p", "counted_q"]):
            facts[name] = heads[dataset.hidden == coin].sum() / tosses[dataset.hidden == coin].sum()
    if dataset.truth is not None:
        facts["true_p"], facts["true_q"] = dataset.truth[1]
    return facts


def point_facts(scene, dataset, iterations):
    x, start = dataset.data.x, scene.model.parameters(scene.start, 2)
    weights, means, covariances = map(np.array, start)
    for _ in range(min(iterations, 300)):
        terms = [
            w * multivariate_normal(m, c).pdf(x) for w, m, c in zip(weights, means, covariances, strict=True)
        ]
        gamma = terms / np.sum(terms, axis=0)
        weights, means = gamma.mean(axis=1), gamma @ x / gamma.sum(axis=1)[:, None]
        covariances = [np.cov(x.T, aweights=shares, bias=True) for shares in gamma]
    (short, soon), (long, late) = sorted(means.tolist())
    return {"points": len(x), "short": short, "soon": soon, "long": long, "late": late}


def gaussian_facts(scene, dataset, iterations):
    x, (weights, means, variances) = dataset.data.x, np.reshape(scene.start, (3, -1))
    for _ in range(min(iterations, 2000)):
        weights, means, variances = textbook.gaussian_step(x, weights, means, variances)
        if scene.shared_variance:
            variances = np.full(len(means), weights @ variances)
    return {
        "mean1": means[0],
        "mean2": means[1],
        "variance1": variances[0],
        "variance2": variances[1],
        "largest": x.max(),
        "values": len(x),
    }


def work_out(what, query):
    name, when, other = re.fullmatch(r"(\w+)@(\w+)\??(.*)", what).groups()
    scene = from_fields(dict(parse_qsl(other or query)))
    facts = {"coins": coin_facts, "gaussians": gaussian_facts, "points": point_facts}[scene.story]
    return facts(scene, scene.source.load(scene.model), 20_000 if when == "end" else int(when))[name]


def own(lesson, function):
    module = f"{__package__}.lesson_facts.{lesson}"
    return find_spec(module) and getattr(import_module(module), function, None)


@each_step
def test_each_number_is_right(name, place, step):
    assert from_fields(dict(parse_qsl(step.scene))).lesson is None
    for shown, what in step.facts.values():
        places = len(shown.partition(".")[2])
        value = work_out(what, step.scene) if "@" in what else own(name, "facts")(step.scene)[what]
        assert f"{value:,.{places}f}".replace("-", "−") == shown, what


@each_step
@pytest.mark.parametrize("language", LANGUAGES)
def test_sentences_state_no_number_but_the_checked_ones(name, place, step, language):
    parts = ["text", *(f"choice{c + 1}" for c in range(step.choices)), *["try"] * bool(step.choices)]
    for part in parts:
        key = f"lesson.{name}.{place}.{part}"
        assert Words(language)(key, **step.numbers)
        assert not re.search(r"\d", re.sub(r"{\w+}", "", catalogue(language)[key]))


@pytest.mark.parametrize("steps", LESSONS.values(), ids=LESSONS)
def test_each_lesson_asks_for_a_prediction_and_answers_it(steps):
    assert any(step.choices for step in steps)
    assert not steps[-1].choices
    assert all(1 <= step.answer <= step.choices for step in steps if step.choices)


def right_choices(name, place, query):
    """For each prediction on offer, in its English words, whether the textbook code bears it out."""

    def fact(what, other=""):
        return work_out(what, other or query)

    def near(a, b, within=1e-6):
        return abs(a - b) < within

    match name, place:
        case "sort", 4:
            found = all(near(fact(f"{x}@end"), fact(f"true_{x}@0"), 0.05) for x in "pq")
            return {"No, p and q are too alike": not found, "Yes, it will": found}
        case "points", 1:
            parted = fact("long@end") - fact("short@end") > 2  # minutes, as between the clusters
            return {"Stretch both across the two": not parted, "Give each one cluster": parted}
        case "real", 1:
            scene = from_fields(dict(parse_qsl(query)))
            two = scene.source.load(scene.model).truth.shape[1] == 2
            return {"Yes, it does": two, "No, it does not": not two}
        case "counting", 1:
            stays, counts = (
                near(fact("p@1"), fact("p@0")),
                near(fact("p@1"), fact("heads@0") / fact("tosses@0")),
            )
            return {"It stays at 0.3": stays, "6/10": counts, "Somewhere between": not stays and not counts}
        case "counting", 3:
            miss = max(abs(fact(f"{x}@end") - fact(f"counted_{x}@0")) for x in "pq")
            return {"Exactly there": miss < 5e-5, "Close": 5e-5 <= miss < 0.1, "Nowhere near": miss >= 0.1}
        case "book", 1:
            mu = fact("mu_head@0")
            return {"Coin B": mu > 0.5, "Coin C": mu < 0.5, "Both equally": mu == 0.5}
        case "book", 3:
            return {"Move them further": not (same := near(fact("p@2"), fact("p@1"))), "Change nothing": same}
        case "answers", 1:
            same, level = (near(fact(x), fact(x, "example=book")) for x in ("p@end", "L@end"))
            return {
                "The same place": same,
                "Somewhere worse": not level,
                "Elsewhere, just as good": level and not same,
            }
        case "three", 1:
            many = "truth=0.4,0.8,0.3&size=5000&tosses=2&start={},0.8,0.3"
            one = near(*(fact("pi@end", many.format(pi)) for pi in (0.3, 0.6)), 0.02)
            return {"Yes, in the end": one, "No, never": not one}
        case "trap", _:
            parted = not near(fact("p@end"), fact("q@end"), 0.1)
            return dict(
                zip(
                    ("Pull them apart", "Leave them equal") if place == 1 else ("Yes", "No"),
                    (parted, not parted),
                    strict=True,
                )
            )
        case "hills", 1:
            beaten = fact("L@end", "example=two-maxima&start=0.5,0.4,0.9") > fact("L@end") + 1
            return {"It must be": not beaten, "Not always": beaten}
        case "hills", 3:
            return {
                "Yes, nearly": (done := near(fact("pi@50"), fact("pi@1000"), 0.02)),
                "No, far from it": not done,
            }
        case "gaussians", 2:
            spike, joins = fact("variance2@5") < 0.1 * fact("variance2@0"), fact("mean2@5") < 5
            return {
                "Join the others": joins,
                "Stay wide": not spike and not joins,
                "Shrink to a spike": spike,
            }


@pytest.mark.parametrize(
    ("name", "place", "step"), [s for s in STEPS if s[2].choices], ids=lambda v: str(v)[:9]
)
def test_the_answer_is_the_one_choice_that_comes_true(name, place, step):
    judge = own(name, "right_choices")
    truths = judge(place, step.scene) if judge else right_choices(name, place, step.scene)
    offered = [Words()(f"lesson.{name}.{place}.choice{c + 1}", **step.numbers) for c in range(step.choices)]
    assert [c for c, words in enumerate(offered, 1) if truths[words]] == [step.answer]


@each_step
def test_a_link_with_only_the_lesson_opens_its_step(name, place, step):
    scene = from_fields({"lesson": f"{name}:{place}", "lang": "zh"})
    assert scene == replace(from_fields(step.fields), lesson=(name, place), language="zh")


def test_a_version_1_link_keeps_its_start_but_not_data_that_the_text_no_longer_fits():
    assert from_fields(dict(parse_qsl("v=1&example=book&start=0.1,0.2,0.3&lesson=book:2"))).start[0] == 0.1
    old = "v=1&model=coins&truth=0.5,0.8,0.3&size=12&tosses=10&seed=2&view=counting&lesson=counting:3"
    assert from_fields(dict(parse_qsl(old))).source.name == "five-rounds-held"


@each_step
def test_a_clicker_presses_what_the_text_says(name, place, step):
    key = f"lesson.{name}.{place}"
    text = " ".join(catalogue("en").get(f"{key}.{part}", "") for part in ("text", "try")).lower()
    assert ("press play" in text, "press step" in text) == (step.play, step.steps > 0)
    assert "step twice" not in text or step.steps == 2


def test_the_groups_are_as_real_as_the_last_lesson_says():
    scenes = [from_fields(step.fields) for step in LESSONS["real"][1:]]
    findings = [tc.find_groups(scene.source.load(scene.model).data) for scene in scenes]
    assert [(found.components, found.doubts) for found in findings] == [(1, ()), (2, ())]


@each_step
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_picture_can_be_drawn_wherever_its_knobs_stand(name, place, step, language):
    ends = [{knob: end} for knob, own in step.knobs.items() for end in (own.low, own.high, own.goal)]
    for turned in [{}, *ends] if step.picture else []:
        markup = board(name, place, language, **turned).markup()
        assert not re.search(r"\b(nan|inf)\b", markup)
        assert all(re.search(rf"""data-value='\[?"{knob}".""", markup) for knob in step.knobs)
    assert not step.picture or step.fields["view"] == "lessons"

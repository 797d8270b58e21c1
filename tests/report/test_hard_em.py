"""A hard run says the same thing in its link, its pictures and its downloads."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from pytest import approx

from tests.report.told import told
from tests.text.test_catalogues import placeholders
from threecoin.model.explain.bound import lower_bound
from threecoin.model.explain.enumeration import enumerate_hidden
from threecoin.model.explain.updates import update_of
from threecoin.report.export.spreadsheets import as_python
from threecoin.report.stage.watch import Watch
from threecoin.report.working.derivation import down_to_q
from threecoin.report.working.hard_step import e_step_formulas
from threecoin.report.working.sums import Fraction
from threecoin.scenes.links import from_query, to_query
from threecoin.scenes.scene import Pin, example_scene
from threecoin.scenes.setup import Setup
from threecoin.text import catalogue

EXAMPLES = ["five-rounds", "overlapping", "two-rates", "quiz", "faithful"]


def test_a_link_keeps_which_runs_are_hard():
    start = (0.5, 0.6, 0.5)
    scene = replace(
        example_scene(), hard=True, pins=(Pin(start, ()), Pin(start, (), True), Pin(start, ("pi",), True))
    )
    assert "hard=1" in to_query(scene)
    assert from_query(dict(parse_qsl(to_query(scene)))) == scene
    assert "hard" not in to_query(example_scene())


def test_the_family_that_finds_groups_is_never_hard():
    setup = Setup.of(replace(example_scene(), hard=True))
    assert [setup.problem()[0].hard, setup.problem(hard=False)[0].hard, setup.family(1).hard] == [
        True,
        False,
        False,
    ]


def test_each_hard_sentence_replaces_one_and_needs_no_more_values():
    texts = catalogue("en")
    for key in (key for key in texts if key.startswith("hard.")):
        assert placeholders(texts[key]) <= placeholders(texts[key.removeprefix("hard.")]), key


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_observations_snap_to_one_component_under_the_name_of_what_climbs(example):
    reel = Watch(*told(f"example={example}&hard=1")).reel()
    assert {share for frame in reel["frames"] for share in frame["slots"]["share"]} == {"0.0000", "1.0000"}
    assert "Classification log-likelihood" in reel["markup"]
    assert not re.search(">Log-likelihood", reel["markup"])


def test_the_python_repeats_a_hard_run(capsys):
    names = {}
    exec(as_python(*told("example=five-rounds&hard=1")), names)
    assert names["run"].final == approx((0.6, 0.8, 0.45))


def test_the_working_compares_two_terms_and_then_counts():
    story, run = told("example=five-rounds&hard=1")
    start, improved = run.theta[..., 0], run.theta[..., 1]
    lost, won = (e_step_formulas(story, start, row, 0)[-1].worked for row in (0, 1))
    assert lost == r"3.9813 \times 10^{-4} < 4.8828 \times 10^{-4} \;\implies\; \mu_{1} = \mathbf{0}"
    assert won == r"0.002016 > 4.8828 \times 10^{-4} \;\implies\; \mu_{2} = \mathbf{1}"
    counted = []
    for quantity in story.quantities:
        update = update_of(run.family, improved, quantity.slot, quantity.component)
        counted.append("/".join(Fraction(story, quantity, update, update.sums(start), improved).totals))
    assert counted == ["3/5", "24/30", "9/20"]


def test_the_working_says_who_wins_a_tie():
    story, run = told("text=5/10 1/10 9/10&start=0.5,0.3,0.7&hard=1")
    last = e_step_formulas(story, run.theta[..., 0], 0, 0)[-1]
    assert ("terms are equal" in last.about, last.worked.endswith(r"\mathbf{1}")) == (True, True)


@pytest.mark.parametrize("example", EXAMPLES)
def test_q_is_the_bound_and_the_score_of_one_sequence(example):
    story, run = told(f"example={example}&hard=1")
    start, improved = run.theta[..., 0], run.theta[..., 1]
    bound, listed = lower_bound(run.family, start, improved), enumerate_hidden(run.family, start, improved, 3)
    assert (bound.entropy, bound.q[bound.at(0)]) == (0, approx(run.log_likelihood[0]))
    assert (bound.q <= bound.log_likelihood + 1e-9).all()
    assert (sorted(listed.probability)[-2:], listed.q) == ([0, 1], approx(listed.closed_form))
    assert r"\log\max_k" in down_to_q(story, start, bound, 0)[0].general
    for k in range(2):
        assert e_step_formulas(story, start, 0, k)[-1].worked.endswith(
            rf"{{{run.responsibilities(0)[0, k]:.0f}}}"
        )

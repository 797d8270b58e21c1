"""A hard run says the same thing in its link, its pictures and its downloads."""

import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from pytest import approx

from tests.report.told import told
from tests.text.test_catalogues import placeholders
from threecoin.report.export.spreadsheets import as_python
from threecoin.report.stage.watch import Watch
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

"""Links and scene files. What version 1 stored must open in every later release."""

import base64
import json
import zlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threecoin as tc
from tests import known
from threecoin.scenes.links import from_query, to_fields, to_query
from threecoin.scenes.registry import COINS
from threecoin.scenes.scene import Pin, Scene, example_scene
from threecoin.scenes.scene_files import open_scene, save_scene
from threecoin.scenes.setup import Setup
from threecoin.scenes.sources import Example, Simulated, Typed, Uploaded

SAMPLE = Path(__file__).parent.parent / "data" / "scenes" / "version-1.json"


def opened(query):
    return from_query(dict(parse_qsl(query)))


def test_the_stored_version_1_file():
    scene = open_scene(SAMPLE.read_bytes())
    pins = (Pin((0.1, 0.2, 0.3), ("p",)),)
    assert scene == Scene("bags", scene.source, (0.5, 0.6, 0.25), ("pi",), False, pins, 3, "m-step", "zh")
    data = scene.source.data
    assert np.array([data.heads, data.tosses, data.count, data.rows]).T.tolist() == [
        [5, 10, 1, 2],
        [9, 12, 2, 3],
        [0, 3, 7, 6],
    ]
    assert (data.labels, scene.source.name) == (["甲", "=1+1", "007"], "成绩.csv")


def test_stored_version_1_links():
    assert opened("example=five-rounds&lang=zh") == Scene(
        "coins", Example("five-rounds"), (0.5, 0.6, 0.5), language="zh"
    )
    assert opened(
        "v=1&model=coins&text=HHTTHT&group=3&start=0.4,0.6,0.7&hold=p,q&lesson=book:2&present=1"
    ) == Scene("coins", Typed("HHTTHT", 3), (0.4, 0.6, 0.7), ("p", "q"), lesson=("book", 2), presenting=True)
    assert opened(
        "v=1&model=gaussians&truth=1,0,1&size=9&seed=4&start=1,-2,3e-9&shared=1&i=2&view=k"
    ) == Scene("gaussians", Simulated((1, 0, 1), 9, 1, 4), (1, -2, 3e-9), (), True, (), 2, "fit")


def test_only_an_address_that_names_no_field_opens_the_puzzle():
    assert [opened(query).source for query in ("", "embed=true")] == [Example("puzzle")] * 2
    assert {opened(query).source for query in ("i=1", "lang=zh", "model=bags", "view=map")} == {
        Example("book")
    }
    assert opened("text=HHT+TTH").start == (0.4, 0.6, 0.7)


def test_the_former_views_of_starts_open_states_of_the_plane():
    states = {
        view: (scene.view, scene.swarm)
        for view in ("many", "compare", "ridge", "landscape", "tosses")
        for scene in [opened(f"view={view}")]
    }
    assert states == {
        "many": ("map", 1),
        "compare": ("map", 0),
        "ridge": ("map", 0),
        "landscape": ("landscape", 0),
        "tosses": ("tosses", 0),
    }


def test_a_link_for_three_coins():
    scene = opened("example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8&hold=weights&pins=0.5,0.1,0.6:p")
    family, start = Setup.of(scene).problem()
    assert (start.tolist(), family.hold) == ([[0.2, 0.3, 0.5], [0.1, 0.4, 0.8]], ("weights",))
    assert opened(to_query(scene)) == scene


def test_a_link_and_a_file_without_a_start_get_the_same_one():
    fields = {"model": "gaussians", "text": "101 102 103 108 109 111"}
    stored = json.dumps({"format": "threecoin-scene", **fields}).encode()
    starts = {Setup.of(scene).scene.start for scene in (from_query(fields), open_scene(stored))}
    assert [start[2:4] for start in starts] == [(102, 109)]


def test_a_seed_always_gives_the_same_data():
    dataset = opened("v=1&truth=0.4,0.8,0.3&size=6&tosses=10&seed=7").source.load(COINS)
    assert dataset.data.heads.tolist() == [8, 1, 2, 3, 4, 4]
    assert dataset.hidden.tolist() == [0, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("book", known.BOOK),
        ("five-rounds", known.FIVE_ROUNDS),
        ("saddle", known.SADDLE),
        ("two-maxima", known.TWO_MAXIMA),
        ("two-tosses", known.TWO_TOSSES),
        ("saxony", known.SAXONY),
        ("exercise-9-3", known.EXERCISE_9_3),
    ],
)
def test_examples_hold_the_published_data(name, data):
    scene = opened(f"example={name}")
    assert repr(scene.source.load(scene.model).data) == repr(data)


numbers = st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3)
holds = st.sampled_from([(), ("pi",), ("p", "q")])
sources = st.one_of(
    st.just(Example("five-rounds-held")),
    st.builds(Typed, st.text(min_size=1, max_size=40), st.integers(0, 9)),
    st.builds(Simulated, numbers, *[st.integers(0, 10**9)] * 3),
)
pins = st.lists(st.builds(Pin, numbers, holds), max_size=6).map(tuple)
scenes = st.builds(
    Scene, st.just("bags"), sources, numbers, holds, st.just(False), pins, st.integers(0, 10**5)
)


@given(scenes)
def test_any_scene_survives_a_link_and_a_file(scene):
    assert opened(to_query(scene)) == scene
    assert open_scene(save_scene(scene)) == scene


FIELDS = [
    "example",
    "text",
    "group",
    "truth",
    "size",
    "seed",
    "hold",
    "pins",
    "lesson",
    *to_fields(example_scene()),
]
junk = st.one_of(
    st.text(max_size=8), st.sampled_from(["1", "gaussians", "0.5,0.5,0.5", "1,2,3,4,5,6", "nan,1,1"])
)


@given(st.dictionaries(st.sampled_from(FIELDS), junk, max_size=4))
def test_any_link_gives_data_or_an_input_error(fields):
    try:
        scene = from_query(fields)
        outcome = len(scene.source.load(scene.model).data)
    except tc.InputError as error:
        outcome = len(str(error))
    assert outcome > 0


@pytest.mark.parametrize("source", [Uploaded(tc.Values([12345.0, 2]), "secret.csv"), Typed("12345 " * 400)])
def test_uploaded_and_long_data_stay_out_of_links_but_go_into_files(source):
    scene = replace(example_scene("gaussians"), source=source, start=(1, 12345, 1))
    assert to_query(scene) == "v=3&model=gaussians&view=watch&lang=en&own=1"
    assert open_scene(save_scene(scene)).source.load(scene.model).data.x[0] == 12345


def changed(**fields):
    return json.dumps(json.loads(SAMPLE.read_bytes()) | fields).encode()


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (SAMPLE.read_bytes()[:90], "not a threecoin scene"),
        (b"\xff\xfe\x00", "not a threecoin scene"),
        (b"[" * 100_000, "not a threecoin scene"),
        (changed(v="99"), "newer"),
        (changed(start="0.5"), "“start” cannot be “0.5”"),
        (changed(rows="AAAA"), "“rows”"),
        (changed(rows=base64.b64encode(zlib.compress(b"[1]")).decode()), "“rows”"),
    ],
    ids=range(7),
)
def test_a_bad_scene_file_is_refused_with_its_cause(raw, message):
    with pytest.raises(tc.InputError, match=message):
        open_scene(raw)


def test_an_oversized_scene_file_names_the_limit():
    with pytest.raises(tc.InputError, match="50 MB"):
        open_scene(b" " * (50 * 2**20 + 1))

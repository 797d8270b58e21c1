"""What versions 2 and 3 added to links and scene files must open whole in every later release."""

from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

from tests.scenes.test_scenes import opened
from threecoin.scenes.scene import Pin, Scene
from threecoin.scenes.scene_files import open_scene
from threecoin.scenes.sources import Example, Simulated, Typed
from threecoin.ui.state.homework import Homework

SAMPLES = Path(__file__).parent.parent / "data" / "scenes"


def stored(name):
    return open_scene((SAMPLES / f"{name}.json").read_bytes())


def cells(scene):
    return {name: column.to_pylist() for name, column in scene.source.reading.columns.items()}


def test_the_version_3_file_of_ratings_under_hard_em():
    scene = stored("version-3")
    start = (0.25, 0.75, 0.5, 0.25, 0.25, 0.25, 0.125, 0.125, 0.75, 0.875)
    other = (0.5, 0.5, 0.25, 0.5, 0.25, 0.5, 0.25, 0.25, 0.5, 0.75)
    pins = (Pin(other, ("weights",), hard=True), Pin(start, ()))
    added = {"trying": True, "tables": True, "hard": True}
    assert scene == Scene(
        "answers", scene.source, start, ("weights",), False, pins, 1, "e-step", "zh", line=2, **added
    )
    data = scene.source.data
    assert_array_equal(data.y, [[2, 1], [0, 0], [1, np.nan]])
    assert (list(data.names), data.answers[0]) == (["Food", "Returns"], ("bad", "fair", "good"))
    assert (list(data.labels), data.rows.tolist()) == (["Alder", "Birch", "Cedar"], [2, 3, 4])
    assert cells(scene) == {
        "diner": ["Alder", "Birch", "Cedar", ""],
        "Food": ["good", "bad", "fair", ""],
        "Returns": ["yes", "no", "", ""],
    }
    assert scene.source.reading.observation.tolist() == [0, 1, 2, -1]


def test_the_version_3_file_of_exposures_with_its_whole_table():
    scene = stored("version-3-exposure")
    assert scene == Scene("counts", scene.source, (0.5, 0.5, 1, 3))
    assert (scene.source.data.x.tolist(), scene.source.data.exposure.tolist()) == ([2, 15, 1], [1, 7, 0.5])
    assert cells(scene)["county"] == ["X", "X", "Y"]


def test_the_version_3_file_of_points_with_blanks():
    scene = stored("version-3-blanks")
    assert scene == Scene(
        "points", scene.source, (1, 2, 3, 1, 0, 0, 1), view="fit", groups=1, logarithms=(1,)
    )
    assert_array_equal(
        scene.source.data.x, [[1.5, 2.5], [np.nan, 4.5], [3.5, 1.5], [2.5, np.nan], [4.5, 6.5]]
    )


def test_stored_version_2_links():
    assert opened(
        "v=2&model=answers&truth=1,0.2,0.5,0.8&size=50&tosses=1&seed=3&columns=3&start=1,0.5,0.5,0.5"
        "&swarm=2&k=3&strays=1&axes=1,3&i=0&view=share&found=1&lang=en"
    ) == Scene(
        "answers",
        Simulated((1, 0.2, 0.5, 0.8), 50, 1, 3, 3),
        (1, 0.5, 0.5, 0.5),
        view="share",
        swarm=2,
        groups=3,
        keeps_strays=True,
        shares_groups=True,
        axes=(0, 2),
    )
    assert opened("v=2&model=counts&text=0,3,,7").source == Typed("0,3,7")


def test_stored_version_3_links():
    assert opened(
        "v=3&model=coins&example=five-rounds&text=6/10%209/10&edited=1&start=0.5,0.6,0.5&hard=1"
        "&pins=0.5,0.1,0.6/0.5,0.4,0.9:pi:hard&i=1&view=m-step&tables=1&try=1&lang=zh"
    ) == Scene(
        "coins",
        Typed("6/10 9/10", 0, Example("five-rounds")),
        (0.5, 0.6, 0.5),
        pins=(Pin((0.5, 0.1, 0.6), ()), Pin((0.5, 0.4, 0.9), ("pi",), hard=True)),
        iteration=1,
        view="m-step",
        language="zh",
        trying=True,
        tables=True,
        hard=True,
    )
    assert opened("v=3&model=points&view=fit&logs=1,2").logarithms == (0, 1)


def test_a_stored_version_3_link_to_homework():
    homework = Homework()
    homework.open(
        {"v": "3", "view": "homework", "homework": "4821", "exercises": "e-step,tie", "sheets": "en,zh"}, "en"
    )
    assert homework.own == (4821, ("e-step", "tie"), ("en", "zh"))

"""Scene files of uploaded data. The stored samples must open whole in every later release."""

import base64
import json
import tracemalloc
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threecoin.data.files import Book
from threecoin.model.errors import InputError
from threecoin.scenes import stored_uploads
from threecoin.scenes.attempts import Attempt, reader_of
from threecoin.scenes.registry import COINS
from threecoin.scenes.scene import example_scene
from threecoin.scenes.scene_files import open_scene, save_scene
from threecoin.scenes.sources import Uploaded
from threecoin.text import Words

SAMPLE = Path(__file__).parent.parent / "data" / "scenes" / "version-2.json"
QUIZ = "Week 2\n\nclass,name,Q1,Q2,Total\n7A,Alder,1,0,1\n7A,Birch,,,0\n7B,Cedar,1,1,2\n,Mean,1,0.5,1.5\n"


def saved(text, whole_table=True):
    reading = Attempt.make(COINS, Book(text), {}).reading
    source = Uploaded(reading.data, "quiz.csv", reading.heads_name, tuple(reading.notes), reading)
    return save_scene(replace(example_scene(), source=source), whole_table)


def packed(raw):
    return base64.b64encode(zlib.compress(raw, 1)).decode()


def altered(**fields):
    return json.dumps(json.loads(SAMPLE.read_bytes()) | fields).encode()


def check_is_the_quiz(source):
    reading = source.reading
    assert (source.data.heads.tolist(), list(source.data.labels)) == ([1, 2], ["Alder", "Cedar"])
    assert list(reading.columns) == ["class", "name", "Q1", "Q2", "Total"]
    assert reading.columns["class"].to_pylist() == ["7A", "7A", "7B", ""]
    assert (reading.first_row, reading.observation.tolist()) == (4, [0, -1, 1, -1])
    assert (reading.choices["columns"], reading.choices["label"]) == (["Q1", "Q2"], "name")
    assert [note.message(Words()) for note in source.notes] == [
        "Left out as a total or other summary: row 7 (“Mean”).",
        "Left out because a cell is missing: row 5 (“Birch”).",
    ]


def test_the_stored_sample_and_a_new_file_keep_the_table():
    check_is_the_quiz(open_scene(SAMPLE.read_bytes()).source)
    check_is_the_quiz(open_scene(save_scene(open_scene(saved(QUIZ)), whole_table=True)).source)


def test_by_default_a_scene_file_holds_only_what_is_fitted_and_its_labels():
    raw = saved(QUIZ, whole_table=False)
    fields = json.loads(raw)
    unpacked = b"".join(
        zlib.decompress(base64.b64decode(fields[name])) for name in ("rows", "reading", "table")
    )
    assert [word for word in (b"class", b"7A", b"Total", b"Birch", b"Mean") if word in raw + unpacked] == []
    source = open_scene(raw).source
    assert (source.data.heads.tolist(), list(source.data.labels)) == ([1, 2], ["Alder", "Cedar"])
    assert source.reading.columns["Q2"].to_pylist() == ["0", "", "1", ""]
    assert source.notes[1].message(Words()).endswith("row 5.")


def test_an_opened_scene_can_be_read_another_way():
    attempt = Attempt.behind(COINS, open_scene(SAMPLE.read_bytes()).source.reading, None)
    data = Attempt.make(COINS, attempt.book, attempt.after(["role", "Q2", "ignore"])).reading.data
    assert (data.tosses.tolist(), data.rows.tolist()) == ([1, 1], [4, 6])


def test_a_table_that_is_read_again_keeps_the_rows_that_it_had():
    text = "lot,n,defective\na,50,2\nb,40,1\nMay,90,3\nc,50,9\nd,60,11\nJune,110,20"
    reading = Attempt.make(COINS, Book(text), {"keep": [4, 7]}).reading
    del reading.choices["keep"]  # as when the reader knew no subtotals
    fields = stored_uploads.store(Uploaded(reading.data, "lots.csv", reading=reading), True)
    del fields["rows"]
    assert stored_uploads.restore(fields, COINS).data.rows.tolist() == [2, 3, 4, 5, 6, 7]


def test_a_scene_too_large_for_both_keeps_the_table_and_reads_it_again(monkeypatch):
    fields = json.loads(saved(QUIZ))
    monkeypatch.setattr(stored_uploads, "_ROOM", len(fields["table"]) + len(fields["reading"]))
    raw = saved(QUIZ)
    assert "rows" not in json.loads(raw)
    check_is_the_quiz(open_scene(raw).source)


@given(st.lists(st.text('a1",\n\\]é ', max_size=6), min_size=1, max_size=5))
def test_any_cells_survive(cells):
    text = "heads,tosses,note\n" + "".join('1,2,"x{}"\n'.format(cell.replace('"', '""')) for cell in cells)
    reading = Attempt.make(COINS, Book(text), {}).reading
    if reading:
        assert open_scene(saved(text)).source.reading.columns == reading.columns


@pytest.mark.parametrize(
    "fields",
    [
        {"table": packed(b'"a"\n')},
        {"table": "!"},
        {"reading": packed(b"[]")},
        {"reading": packed(b'{"choices":{},"first_row":0,"observation_steps":[9],"notes":[],"names":[]}')},
        {"rows": packed(b'{"heads":[1],"tosses":[2]}')},
    ],
)
def test_parts_that_do_not_fit_are_refused(fields):
    with pytest.raises(InputError, match="damaged"):
        open_scene(altered(**fields))


@pytest.mark.parametrize(("field", "unit"), [("rows", b"1,"), ("rows", b'"a",'), ("reading", b"[],")])
def test_too_many_rows_are_refused_before_they_are_unpacked(field, unit):
    raw = altered(**{field: packed(b'{"heads":[' + unit * 6_000_000 + b"1]}")})
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="5,000,000 rows"):
            open_scene(raw)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("story", "table"),
    [
        ("answers", "pupil,Q1,Q2,Q3\nAsh,1,,1\nBirch,0,1,0"),
        ("points", "fish,length,体重\na,1700000000.25,3\nb,1700000003.5,9\nc,1700000001,4"),
        ("counts", "calls,count\n0,5\n1,2\n6,4"),
    ],
)
def test_every_kind_of_upload_keeps_its_numbers_blanks_and_names(story, table):
    scene = example_scene(story)
    reading = reader_of(scene.model)(Book(table))
    scene = replace(scene, source=Uploaded(reading.data, "own.csv", reading=reading), start=(), axes=(1, 0))
    opened = open_scene(save_scene(scene))
    data = opened.source.data
    assert (data.names, opened.axes, data.size) == (reading.data.names, (1, 0), reading.data.size)
    (name,) = data.column_names
    np.testing.assert_array_equal(getattr(data, name), getattr(reading.data, name))

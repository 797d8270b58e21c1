"""Counts, answers and points, typed and in files."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threecoin as tc
from threecoin.data.files import Question
from threecoin.text import Words

CLASSICS = Path(tc.__file__).parent / "scenes" / "classics"
ANSWERS = [[1, 0, 1], [0, np.nan, 1]]
POINTS = [[3.6, 79], [-1.8, 54]]


@pytest.mark.parametrize(
    "text",
    [
        "101\n0?1",
        "101 0?1",
        "101, 0-1",
        "1 0 1; 0 NA 1",
        "1,0,1\r\n0,,1\r\n",
        "1\t0\t1\n0\t\t1",
        "1.0 0.0 1.0\n0.0 nan 1.0",
        "np.array([[1, 0, 1],\n [0, nan, 1]])",
        "yes, no, Yes\nno, ?, yes",
        "YNY\nN?Y",
        "TFT\nF_T",
        "✓✗✓\n✗？✓",
        "对，错，对\n错、？、对",
    ],
)
def test_typed_answers(text):
    np.testing.assert_array_equal(tc.parse_responses(text).y, ANSWERS)


@pytest.mark.parametrize(
    "text",
    [
        "3.6 79\n-1.8 54",
        "3.6, 79\n−1.8, 54\n\n",
        "3.6,79 -1.8,54",
        "3.6 79; -1.8 54",
        "(3.6, 79), (-1.8, 54)",
        "x = [[3.6,79],[-1.8,54]]",
        "3,6\t79\n-1,8\t54",
        "3,6;79\n-1,8;54",
        "３.６，７９\n-1.8，5.4e1",
    ],
)
def test_typed_points(text):
    assert tc.parse_points(text).x.tolist() == POINTS


def test_a_first_line_names_the_columns():
    assert tc.parse_points('"length (cm)",体重\n3.6,79\n1,2').names == ("length (cm)", "体重")
    assert tc.parse_responses("Q1 Q2 Q3\n101\n0?1").names == ("Q1", "Q2", "Q3")
    assert tc.parse_responses("A B C\nY N Y").names == ("A", "B", "C")


def test_typed_counts_may_come_with_how_often():
    assert tc.parse_counts("0 3, 1\n12.0").x.tolist() == [0, 3, 1, 12]
    for text in ("0: 162, 1: 267", "0:162,1:267", "0：162\n1：267", "{0: 162, 1: 267}"):
        data = tc.parse_counts(text)
        assert (data.x.tolist(), data.count.tolist()) == ([0, 1], [162, 267])


@pytest.mark.parametrize(
    ("parse", "text", "code", "symbol"),
    [
        (tc.parse_counts, "1 2.5 3", "typed_not_count", "2.5"),
        (tc.parse_counts, "1 -2", "typed_not_count", "-2"),
        (tc.parse_counts, "0 162\n1 267\n2 271", "typed_count_table", "0"),
        (tc.parse_counts, "0: 162, 1, 2: 271", "typed_count_pair", "1"),
        (tc.parse_counts, "0: 1,162, 1: 7", "typed_count_pair", "162"),
        (tc.parse_responses, "1201\n1001", "typed_not_answer", "2"),
        (tc.parse_responses, "1,0,1\n10,1", "typed_not_answer", "10"),
        (tc.parse_responses, "yes no yse\nno no yes", "typed_not_answer", "yse"),
        (tc.parse_responses, "101\n01\n111", "typed_ragged", "01"),
        (tc.parse_responses, "a b a\n101", "typed_name", "a"),
        (tc.parse_points, "1 2\n3 4 5\n6 7", "typed_ragged", "3 4 5"),
        (tc.parse_points, "1\n2", "typed_width", "1"),
        (tc.parse_points, "1,2,\n3,4,", "typed_empty_cell", ""),
        (tc.parse_points, "1,2\n?,?\n3,4", "typed_empty_row", "?,?"),
        (tc.parse_points, "1 2\n3 4cm", "typed_not_number", "4cm"),
        (tc.parse_points, "1 1e200", "typed_too_large", "1e200"),
        (tc.parse_points, "1,234, 56\n2,345, 67", "typed_comma", "1,234"),
        (tc.parse_points, "1,234\t56\n2,345\t67", "typed_comma", "1,234"),
        (tc.parse_points, "3,6 79\n1,8 54", "typed_comma", "3,6"),
        (tc.parse_points, "1 5 6\n2 7 1\n3 2 2\n4 8 9", "typed_row_numbers", "1"),
    ],
)
def test_a_mistake_is_named_with_its_place(parse, text, code, symbol):
    with pytest.raises(tc.InputError) as refusal:
        parse(text)
    assert (refusal.value.code, refusal.value.details["symbol"]) == (code, symbol)
    assert f"▶{symbol}◀" in refusal.value.message(Words("zh"))


@given(st.text('01 25\n\t,;:.?-()[]"eyn是、', max_size=24))
def test_any_text_gives_data_or_a_message(text):
    for parse in (tc.parse_counts, tc.parse_responses, tc.parse_points):
        try:
            outcome = parse(text).size
        except tc.InputError as refusal:
            outcome = refusal.message(Words("zh"))
        assert outcome


@given(
    st.lists(st.tuples(*[st.floats(-1e99, 1e99)] * 2), min_size=1), st.sampled_from([" ", ", ", ",", "\t"])
)
def test_typed_points_keep_every_digit(points, separator):
    text = "\n".join(separator.join(map(repr, point)) for point in points)
    assert tc.parse_points(text).x.tolist() == list(map(list, points))


def test_the_classics_are_read():
    faithful = tc.read_points(CLASSICS / "old-faithful.csv")
    assert (faithful.names, faithful.x.shape) == (("eruptions", "waiting"), (272, 2))
    assert faithful.x[:2].tolist() == [[3.6, 79], [1.8, 54]]
    notices = tc.read_counts(CLASSICS / "death-notices.csv", column="notices", count="days")
    assert (notices.size, notices.x @ notices.count) == (1096, 2364)


def test_a_quiz_keeps_its_questions_blanks_and_names_and_ignores_its_score():
    with pytest.warns(UserWarning, match="row 3"):
        quiz = tc.read_responses("name,Q1,Q2,Q3,score\nAsh,对,错,对,2\nBirch,错,,对,1\n".encode("gbk"))
    np.testing.assert_array_equal(quiz.y, ANSWERS)
    assert (quiz.names, list(quiz.labels)) == (("Q1", "Q2", "Q3"), ["Ash", "Birch"])


def test_a_table_of_patterns_has_frequencies():
    assert tc.read_responses(b"a1,a2,a3,count\n0,0,0,34\n0,1,1,5\n1,1,1,16").count.tolist() == [34, 5, 16]


def test_points_ask_about_other_numbers():
    table = b"bird,bill,mass,year\na,39.1,3750,2007\nb,,,2007\nc,40.3,3250,2008\n"
    with pytest.raises(Question, match="Which columns are the measurements"):
        tc.read_points(table)
    with pytest.warns(UserWarning, match="row 3"):
        birds = tc.read_points(table, columns=["mass", "bill"])
    assert (birds.x.tolist(), birds.rows.tolist()) == ([[3750, 39.1], [3250, 40.3]], [2, 4])


def test_a_count_in_a_file_must_be_whole():
    with pytest.raises(tc.InputError, match=r"Row 3, column “calls”: “2\.5”"):
        tc.read_counts(b"calls\n4\n2.5\n0\n")


def test_a_count_with_an_exponent_has_no_thousands_to_ask_about():
    assert tc.read_counts(b"day,calls\nMon,3\nTue,1.200E+03\n").x.tolist() == [3, 1200]

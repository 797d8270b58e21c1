"""Points with blank cells, typed and in files."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import threecoin as tc

POINTS = [[1.5, np.nan], [np.nan, 4], [2.5, 6.5]]


@pytest.mark.parametrize(
    "text",
    [
        "1.5, ?\n?, 4\n2.5, 6.5",
        "1.5,\n,4\n2.5,6.5",
        "1.5 NA\nnan 4\n2.5 6.5",
        "1.5\t\n\t4\n2.5\t6.5",
        "a\tb\n1,5\t\n\t4\n2,5\t6,5",
        "1,5;\n;4\n2,5;6,5",
        "1,5;;\n;4;\n2,5;6,5;",
        "1,5;.\n.;4\n2,5;6,5",
        "1.5 -; - 4; 2.5 6.5",
        "[[1.5, None], [None, 4], [2.5, 6.5]]",
        "１.５，？\n？，4\n2.5，6.5",
    ],
)
def test_a_typed_blank_stays_in_its_column(text):
    assert_array_equal(tc.parse_points(text).x, POINTS)


@pytest.mark.parametrize(
    "table",
    [
        b"fish,length,mass\nA,1.5,\nB,NA,4\nC,,\nD,2.5,6.5\n",
        b"fish;length;mass\r\nA;1,5;\r\nB;n/a;4\r\nC;;\r\nD;2,5;6,5\r\n",
    ],
)
def test_a_file_keeps_every_row_that_has_a_measurement(table):
    with pytest.warns(UserWarning, match="row 4") as warned:
        fish = tc.read_points(table)
    assert_array_equal(fish.x, POINTS)
    assert (list(fish.labels), fish.rows.tolist(), len(warned)) == (["A", "B", "D"], [2, 3, 5], 1)


def test_thirty_columns_are_read_and_more_are_refused_by_name():
    def table(width):
        x = np.random.default_rng(0).normal(size=(40, width)).round(3)
        return "\n".join(",".join(map(str, row)) for row in [[f"m{d}x" for d in range(width)], *x.tolist()])

    assert tc.read_points(table(30).encode()).width == tc.parse_points(table(30)).width == 30
    for read in (tc.parse_points, lambda text: tc.read_points(text.encode())):
        with pytest.raises(tc.InputError, match="30"):
            read(table(31))

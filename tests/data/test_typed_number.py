import math
import random

import pytest

from threecoin.data.typed_number import read_number


@pytest.mark.parametrize(
    ("text", "value", "resolution"),
    [
        ("0.46", 0.46, 0.01),
        ("0.4600", 0.46, 1e-4),
        ("0,7", 0.7, 0.1),
        ("0,521", 0.521, 1e-3),
        (" .5 ", 0.5, 0.1),
        ("5.", 5, 1),
        ("1/3", 1 / 3, 0),
        ("46 / 100", 0.46, 0),
        ("-2,5/10", -0.25, 0),
        ("1,521.08", 1521.08, 0.01),
        ("1.521,08", 1521.08, 0.01),
        ("1\u202f521,08", 1521.08, 0.01),
        ("1’521.08", 1521.08, 0.01),
        ("1,521", 1521, 1),
        ("1.521", 1.521, 1e-3),
        ("1.000.000", 1e6, 1),
        ("1521,081", 1521.081, 1e-3),
        ("40%", 0.4, 0.01),
        ("46,19 %", 0.4619, 1e-4),
        ("−6.73", -6.73, 0.01),
        ("– 6.73", -6.73, 0.01),
        ("1e-3", 1e-3, 1e-3),
        ("1,521E+03", 1521, 1),
        ("2.5×10⁻³", 0.0025, 1e-4),
        ("2.5 * 10^-3", 0.0025, 1e-4),
        ("－０．４６", -0.46, 0.01),
        ("0。46", 0.46, 0.01),
        ("０，７", 0.7, 0.1),
        ("４０％", 0.4, 0.01),
        ("１／４", 0.25, 0),
        ("'-0.5\u200b", -0.5, 0.1),
        ("≈0.5", 0.5, 0.1),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value, resolution):
    assert read_number(text) == (value, resolution)


NOT_NUMBERS = "| |.|-|%|abc|nan|inf|1e999|1/0|1/|1/2/3|--1|1-2|0.4 0.5|1 2|1 1/2|0.4.6|1,2,3|1,52.08|10²|e5"


@pytest.mark.parametrize("text", [*NOT_NUMBERS.split("|"), "1_000", "0x10", "3-Jan", "9" * 400, "1\n2"])
def test_anything_else_is_not_a_number(text):
    assert read_number(text) is None


def test_a_comma_that_fits_both_ways_is_settled_by_the_size_expected():
    assert read_number("1,521", near=0) == read_number("1,521", near=3) == (1.521, 1e-3)
    assert read_number("-1,521", near=-900) == (-1521, 1)
    assert read_number("1.521", near=1500).value == 1.521


def test_what_python_writes_is_read_back():
    draw = random.Random(0)
    for _ in range(300):
        value = draw.uniform(-1, 1) * 10 ** draw.randint(-8, 9)
        assert read_number(repr(value)).value == value
        grouped = f"{value:,.2f}"
        for text in grouped, grouped.translate(str.maketrans(".,", ",.")):
            assert read_number(text) == (round(value, 2), 0.01)


def test_any_text_gives_a_finite_number_or_none():
    draw = random.Random(0)
    texts = ("".join(draw.choices("0019.,/%e-+ '×²", k=draw.randint(1, 8))) for _ in range(5000))
    numbers = [number for text in texts if (number := read_number(text, near=1))]
    assert len(numbers) > 200
    assert all(math.isfinite(number.value) and number.resolution >= 0 for number in numbers)

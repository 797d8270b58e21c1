import re

import pytest

from threecoin.report.mathml import lines_of


@pytest.mark.parametrize(
    ("latex", "spaced"),
    [(r"2\log p", "2 log p"), (r"a + \log(1)", "a+log(1)"), (r"k = \arg\max_l t", "k=arg maxlt")],
)
def test_a_functions_name_stands_apart(latex, spaced):
    (line,) = lines_of(latex)
    text = re.sub("<.*?>", "", re.sub("<mspace.*?>", " ", line))
    assert re.sub("&#x(\\w+);", lambda code: chr(int(code[1], 16)), text) == spaced


def test_a_sign_is_close_to_its_number_and_a_difference_is_not():
    assert ['lspace="0"' in line for line in lines_of(r"a = -1 \\ a - 1")] == [True, False]

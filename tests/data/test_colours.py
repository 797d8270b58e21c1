import pytest

from threecoin.data.colours import respelt
from threecoin.data.typed import parse_tosses
from threecoin.scenes.sources import EXAMPLES


def counts(text):
    data = parse_tosses(text)
    return list(zip(data.heads.tolist(), data.tosses.tolist(), strict=True))


@pytest.mark.parametrize("name", EXAMPLES["coins"])
def test_an_example_told_with_bags_has_the_same_numbers(name):
    text = EXAMPLES["coins"][name].get("text", "HT TT")
    drawn = respelt(text, "bags")
    assert not {"H", "T"} & set(drawn)
    assert counts(drawn) == counts(text) == counts(respelt(drawn, "coins"))


@pytest.mark.parametrize("more", ["RRWW", "rrww", "红红白白"])
def test_draws_can_be_added_to_what_the_box_holds(more):
    assert counts(f"{respelt('HHT TTT', 'bags')} {more}") == [(2, 3), (0, 3), (2, 4)]


@pytest.mark.parametrize(
    ("text", "story"),
    [("1/10 0/10", "bags"), ("pass, fail", "bags"), ("1, 0, 10", "counts"), ("1,0", "coins")],
)
def test_other_text_stays_as_typed(text, story):
    assert respelt(text, story) == text

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.cases import CASES
from threecoin.data.typed import parse_tosses, parse_values, regroup, toss_sequences
from threecoin.model.errors import InputError
from threecoin.text import Words

PARSERS = {"parse_tosses": parse_tosses, "parse_values": parse_values}


def trials(data):
    return list(zip(data.heads.tolist(), data.tosses.tolist(), strict=True))


def refusal(parse, *arguments):
    with pytest.raises(InputError) as caught:
        parse(*arguments)
    assert caught.value.message(Words("zh", "bags")) != str(caught.value)
    return caught.value


@pytest.mark.parametrize("case", [case for case in CASES if "text" in case], ids=lambda case: case["text"])
def test_expected_cases(case):
    parse = PARSERS[case["call"]]
    if "error" in case:
        assert case["error"] in str(refusal(parse, case["text"]))
        return
    data = parse(case["text"])
    assert {name: getattr(data, name).tolist() for name in data.column_names}.items() <= case.items()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff1, 0, 1,",
        "1、0、1。",
        "（１；０；１）",
        "【正，反，正】",
        "正面反面正面",
        "合格不合格合格",
        "['H', 'T', 'H']",
        "“Heads” “tails” “HEADS”",
        "y = np.array([1., 0., 1.])",
        "c(TRUE, FALSE, TRUE)",
        "[1, 0,\n 1]",
        "RWR",
        "TFT",
        "pass | fail | pass",
        "yes\rno\ryes",
        "1.0\u00a00.0\u00a01.0",
        "1,0 1",
        "> y\n [1]  TRUE FALSE\n [3]  TRUE",
        "[1] H T H\nLevels: H T",
        "[1]\n[0]\n[1]",
        "√×√",
    ],
)
def test_spellings_of_single_tosses(text):
    assert trials(parse_tosses(text)) == [(1, 1), (0, 1), (1, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "[[1, 0, 1], [0, 0]]",
        "[[1 0\n 1]\n [0 0]]",
        "(H,T,H),(T,T)",
        "1,0,1; 0,0",
        "1 0 1, 0 0",
        "1;0;1\n0;0\n",
        '["HTH", "TT"]',
        "红白红　白白",
        "2 / 3, 0 of 2",
        "２／３；０／２",
        "HTH 0/2",
        "1.0,0,1\n0.0,0",
        "1E+00,0,1\n0,0",
        "2正1反，0正2反",
        "1反2正 2反0正",
        "正2反1；正0反2",
        "2次正面1次反面\n0次正面2次反面",
        "2H1T 0H2T",
        "2 heads, 1 tail\n0 heads, 2 tails",
        "heads: 2 tails: 1; heads: 0 tails: 2",
        "[1] 1 0 1\n[1] 0 0",
        '[1] "HTH"\n[2] "TT"',
        "     [,1] [,2] [,3]\n[1,]    1    0    1\n[2,]    0    0",
    ],
)
def test_spellings_of_longer_trials(text):
    assert trials(parse_tosses(text)) == [(2, 3), (0, 2)]


@pytest.mark.parametrize(
    ("parse", "text", "code", "line", "position", "excerpt"),
    [
        (parse_tosses, "1,1,2,0", "typed_not_toss", 1, 5, "1,1,▶2◀,0"),
        (parse_tosses, "HHT\r\nHHXT", "typed_not_toss", 2, 3, "HH▶X◀T"),
        (parse_tosses, "１，２", "typed_not_toss", 1, 3, "１，▶２◀"),
        (parse_tosses, "H T F", "typed_odd", 1, 5, "H T ▶F◀"),
        (parse_tosses, "1 0 H 1", "typed_odd", 1, 5, "1 0 ▶H◀ 1"),
        (parse_tosses, "pass no pass", "typed_odd", 1, 6, "pass ▶no◀ pass"),
        (parse_tosses, "W N W", "typed_both_tails", 1, 3, "W ▶N◀ W"),
        (parse_tosses, "HHT RRW TTH", "typed_odd", 1, 5, "HHT ▶RRW◀ TTH"),
        (parse_tosses, "H T HT T H", "typed_odd", 1, 5, "H T ▶HT◀ T H"),
        (parse_tosses, "1\n0\n1\n10\n0\n1\n1", "typed_odd", 4, 1, "▶10◀"),
        (parse_tosses, "5/10 10 8/10", "typed_odd", 1, 6, "5/10 ▶10◀ 8/10"),
        (parse_tosses, "3正2正", "typed_not_toss", 1, 1, "▶3正2正◀"),
        (parse_tosses, "1 H\n2 T", "typed_odd", 1, 1, "▶1◀ H"),
        (parse_tosses, "[1] 1 1 0\n[4] 1 2", "typed_not_toss", 2, 7, "[4] 1 ▶2◀"),
        (parse_values, "1 234 567\n2 345 678", "typed_thousands", 1, 1, "▶1 234 567◀"),
        (parse_tosses, "1 -1", "typed_not_toss", 1, 3, "1 ▶-1◀"),
        (parse_tosses, "0.1 1", "typed_not_toss", 1, 1, "▶0.1◀ 1"),
        (parse_tosses, "11/10", "typed_excess", 1, 1, "▶11/10◀"),
        (parse_tosses, "0/0", "typed_trial_length", 1, 1, "▶0/0◀"),
        (parse_tosses, "1/1000000001", "typed_trial_length", 1, 1, "▶1/1000000001◀"),
        (parse_values, "1, inf, 3", "typed_not_number", 1, 4, "1, ▶inf◀, 3"),
        (parse_values, "1_0 2", "typed_not_number", 1, 1, "▶1_0◀ 2"),
        (parse_values, "10² 2", "typed_not_number", 1, 1, "▶10²◀ 2"),
        (parse_values, "2 1e999", "typed_too_large", 1, 3, "2 ▶1e999◀"),
        (parse_values, "181\n170,2\n165,15", "typed_comma", 2, 1, "▶170,2◀"),
        (parse_values, "1,234.5", "typed_comma", 1, 1, "▶1,234.5◀"),
        (parse_values, "9, 1,234.5", "typed_comma", 1, 4, "9, ▶1,234.5◀"),
        (parse_values, "1.234,5\n2.345,6", "typed_comma", 1, 1, "▶1.234,5◀"),
        (parse_values, "1,234; 2,345", "typed_comma", 1, 1, "▶1,234◀; 2,345"),
        (parse_values, "1,000,000", "typed_thousands", 1, 1, "▶1,000◀,000"),
        (parse_values, "987\n1 234.5", "typed_thousands", 2, 1, "▶1 234.5◀"),
        (parse_values, "1\t170\n2\t165\n3\t181", "typed_row_numbers", 1, 1, "▶1◀ 170"),
    ],
)
def test_refusals_point_at_the_symbol(parse, text, code, line, position, excerpt):
    error = refusal(parse, text)
    assert (error.code, error.details["line"], error.details["position"]) == (code, line, position)
    assert excerpt in str(error)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("−1.5，＋２、３．５。", [-1.5, 2, 3.5]),
        ("x = [1,2]", [1, 2]),
        ("170,165,180", [170, 165, 180]),
        ("98,102,105", [98, 102, 105]),
        ("98 102 105", [98, 102, 105]),
        ("98 102\n101 99", [98, 102, 101, 99]),
        ("1,2,3\n4,5", [1, 2, 3, 4, 5]),
        ("1.5,2.5\n.5,4.", [1.5, 2.5, 0.5, 4]),
        ("170,2; 165,15; 181", [170.2, 165.15, 181]),
        ("\ufeff'1e-3';\r\n'2';", [0.001, 2]),
    ],
)
def test_spellings_of_values(text, values):
    assert parse_values(text).x.tolist() == values


def test_regrouping_keeps_the_order():
    assert trials(regroup("HHT HTT", 2)) == [(2, 2), (1, 2), (0, 2)]


def test_regrouping_refusals():
    assert refusal(regroup, "1101001011", 4).details["left"] == 2
    assert refusal(regroup, "5/10", 2).code == "regroup_counts"
    assert refusal(regroup, "1101", 0).code == "regroup_size"


def test_sequences_for_drawing():
    assert toss_sequences("HHT, TH", 5) == [[1, 1, 0], [0, 1]]
    assert toss_sequences("HHT, TH", 4) is None
    assert toss_sequences("2/3", 5) is None


@pytest.mark.parametrize("unit", ["1", "1 ", "1,", " ", "1.", "a", "1/", "正"])
def test_long_text_does_not_stall_a_pattern(unit):
    for parse in PARSERS.values():
        assert len(str(refusal(parse, unit * 100_000 + "?"))) < 400


@pytest.mark.parametrize(
    ("parse", "unit"),
    [(parse_tosses, unit) for unit in ("1,0,", "1", "正，", "HT ", "1 0\n", "[1,0],", "5/9 ")]
    + [(parse_values, "1,0,"), (parse_values, "1.5\n")],
)
def test_too_many_rows_are_refused_before_the_text_is_cut_up(parse, unit):
    text = unit * 5_000_100
    tracemalloc.start()
    try:
        assert refusal(parse, text).code == "too_many_rows"
        assert tracemalloc.get_traced_memory()[1] < 2 * len(text)
    finally:
        tracemalloc.stop()


def test_a_long_text_of_few_rows_is_read():
    assert trials(parse_tosses(("HT" * 500 + " " * 9000 + "\n") * 600)) == [(500, 1000)] * 600


@given(st.text() | st.text("01HTFR25正反,.;/ \n[]-e'"), st.sampled_from(list(PARSERS.values())))
def test_any_text_gives_data_or_an_input_error(text, parse):
    try:
        outcome = len(parse(text))
    except InputError as error:
        outcome = len(error.message(Words("zh")))
    assert outcome > 0


@given(
    st.lists(st.lists(st.integers(0, 1), min_size=1, max_size=6), min_size=2, max_size=6),
    st.sampled_from(["01", "TH", "反正"]),
    st.sampled_from(["", " ", ","]),
)
def test_tosses_round_trip(sequences, alphabet, gap):
    text = "\n".join(gap.join(alphabet[toss] for toss in trial) for trial in sequences)
    assert toss_sequences(text, 100) == toss_sequences(str(sequences), 100) == sequences


@given(st.lists(st.floats(-1e100, 1e100), min_size=1), st.sampled_from([", ", "\n", "; ", "\t"]))
def test_values_round_trip(values, gap):
    assert parse_values(gap.join(map(repr, values))).x.tolist() == values

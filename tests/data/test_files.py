import io
import json
import pickle
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threecoin.data import files
from threecoin.data.files import Question, open_file, open_text, tosses_from, values_from
from threecoin.model.errors import InputError
from threecoin.text import Words

INPUTS = Path(__file__).parent / "inputs"
CASES = [case for case in json.loads((INPUTS / "expected.json").read_text("utf-8")) if "file" in case]
READERS = {"read_tosses": tosses_from, "read_values": values_from}
LEFT_OUT = {"totals-row.csv": [("totals", [7])], "missing-cell.csv": [("missing", [3, 5])]}


def book(text):
    """A slash with spaces around it stands for a line end."""
    return open_file(text.replace(" / ", "\n").encode())


def workbook(**sheets):
    made = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(stream := io.BytesIO())
    return stream.getvalue()


def shown(data):
    """Trials as 5/10 and values as numbers, with any frequency after an asterisk."""
    columns = zip(*(getattr(data, name) for name in data.column_names), strict=True)
    rows = ["/".join(f"{number:.12g}" for number in row) for row in columns]
    return " ".join(row + f"*{count}" * data.counted for row, count in zip(rows, data.count, strict=True))


def notes(reading):
    return [(note.code, note.rows.tolist()) for note in reading.notes]


def refusal(read, *arguments, **choices):
    with pytest.raises(InputError) as caught:
        read(*arguments, **choices)
    assert caught.value.message(Words("zh", "bags")) != str(caught.value)
    return caught.value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_expected_cases(case):
    read, opened = READERS[case["call"]], open_file((INPUTS / case["file"]).read_bytes())
    if "error" in case:
        named = {"bad-cell.csv": "Row 3, column “heads”: “about 9”", "unknown-columns.csv": "“a”, “b”, “c”"}
        assert named[case["file"]] in str(refusal(read, opened))
        return
    reading = read(opened, **case.get("options", {}))
    for name in reading.data.column_names:
        assert getattr(reading.data, name).tolist() == case[name]
    assert reading.data.count.tolist() == case.get("count", [1] * len(reading.data))
    assert notes(reading) == LEFT_OUT.get(case["file"], [])
    if not reading.notes:
        again = getattr(files, case["call"])(INPUTS / case["file"], **reading.choices)
        assert shown(again) == shown(reading.data)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("heads,tails / 5,5 / 9,1", "5/10 9/10"),
        ("Pass,Fail,Total / 5,5,10 / 9,1,10", "5/10 9/10"),
        ("h,t / 5,5", "5/10"),
        ("successes\tn / 5\t10 / 9\t10", "5/10 9/10"),
        ("No. of heads|Number of tosses / 5|10 / 9|10", "5/10 9/10"),
        ("heads   tosses /   5   10 /   9   10", "5/10 9/10"),
        ("轮次，正面次数，抛掷次数 / １，５，１０ / ２，９，１０", "5/10 9/10"),
        ("正面次数,抛掷次数,次数 / 0,2,7 / 1,2,3", "0/2*7 1/2*3"),
        ("Lab, week 2 / Date:,2024-01-05 / Room,12 /  / id,heads,tosses / 1,5.0,10 / 2,9,10", "5/10 9/10"),
        (",, / ,heads,tosses / ,5,10 / ,, / ,9,10", "5/10 9/10"),
        ('heads,tosses / "1,200","2,000" / 3,4', "1200/2000 3/4"),
        ("heads;tosses / 5,0;10,0 / 9,0;10,0", "5/10 9/10"),
        ('name,heads,tosses,note / "Li,\nHang",5,10 / B,9,10,again', "5/10 9/10"),
        ("heads / tails / heads", "1/1 0/1 1/1"),
        ("heads / 1 / 0", "1/1 0/1"),
        ("Coin lab / y / 1 / 0", "1/1 0/1"),
        ("✓ / ✗ / ✓", "1/1 0/1 1/1"),
        ("101", "1/1 0/1 1/1"),
        ("result / 1E+00 / 0.00E+00", "1/1 0/1"),
        ("| heads | tosses | / |---|--:| / | 5 | 10 |", "5/10"),
        ("1,0,1", "1/1 0/1 1/1"),
        ("1,H / 2,T / 3,H", "1/1 0/1 1/1"),
        (",result / 0,True / 1,False", "1/1 0/1"),
        ("done / T / F / F", "1/1 0/1 0/1"),
        ("name,sex,result / Ann,F,pass / Bea,F,fail / Cal,M,pass", "1/1 0/1 1/1"),
        ("结果,频数 / 正,6 / 反,4", "1/1*6 0/1*4"),
        ("HHT / TTH", "2/3 1/3"),
        ("score / 5/10 / 9 of 10", "5/10 9/10"),
        ('sequence,freq / ="0011",2 / \'0001,3', "2/4*2 1/4*3"),
        ('id,tosses / 1,"H, T, H" / 2,t t', "2/3 0/2"),
        ("1,0,1 / 0,0,0,1", "2/3 1/4"),
        ("student,1,2,3 / s1,1,0,1 / s2,0,0,1", "2/3 1/3"),
        ("1,2,3 / 1,0,1 / 0,0,1", "2/3 1/3"),
        ("学号,第1题,第2题,总分 / 1,对,错,1 / 2,对,对,2", "1/2 2/2"),
        ("id,male,q1,q2,count / 0,1,1,0,5 / 1,0,1,1,6", "1/2*5 2/2*6"),
        ("student,toss,result / a,1,H / b,1,T / A,2,H / b,2,H", "2/2 1/2"),
        ("batch,result,count / a,pass,3 / a,fail,1 / b,pass,0 / b,fail,2", "3/4 0/2"),
    ],
)
def test_clear_layouts_of_tosses(text, expected):
    reading = tosses_from(book(text))
    assert shown(reading.data) == expected
    assert shown(tosses_from(book(text), **reading.choices).data) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x / 1,5 / 2,7", "1.5 2.7"),
        ("170.2 / 165", "170.2 165"),
        ("170.2, 165, 181", "170.2 165 181"),
        ("Survey, May / Height (cm) / 170.2 / 165", "170.2 165"),
        ("Nr;Größe / 1;1.170,2 / 2;−3", "1170.2 -3"),
        ('id,pay / a,"1,234.5" / b,"2,000"', "1234.5 2000"),
        ("pay / 1,234.5 / 987", "1234.5 987"),
        ("id;pay / a;1\u00a0234,5 / b;+2E2", "1234.5 200"),
        ("学号,姓名,身高 / 20240107,张三,１７０．２ / 20240101,李四,165", "170.2 165"),
        ("Sample ID,date,mass / 1,2024-01-05,3.5 / 2,2024-01-06,4", "3.5 4"),
        ("1,70.2 / 2,165.1 / 3,181", "70.2 165.1 181"),
        ("age,frequency / 1,5 / 2,7 / 3,1", "1*5 2*7 3*1"),
        ("n,height / 1,170 / 2,165 / 3,181", "170 165 181"),
        ("Survey, May / # Exported: 2016-09-14 /  / Größe / 170,2 / 181", "170.2 181"),
        ("x / 1.234 / 2.345", "1.234 2.345"),
    ],
)
def test_clear_layouts_of_values(text, expected):
    reading = values_from(book(text))
    assert shown(reading.data) == expected
    assert shown(values_from(book(text), **reading.choices).data) == expected


@pytest.mark.parametrize(
    ("read", "text", "keyword", "answer", "expected"),
    [
        (tosses_from, "a,b,c / 3,7,12 / 4,9,15", "columns", {"heads": "A", "tails": "b"}, "3/10 4/13"),
        (tosses_from, "5,10 / 9,10", "columns", {"heads": "A", "tosses": "B"}, "5/10 9/10"),
        (tosses_from, "heads / 10 / 11 / 1", "columns", {"tosses": 12}, "10/12 11/12 1/12"),
        (tosses_from, "heads,count / 0,5 / 1,4 / 2,3", "columns", {"tosses": 2}, "0/2*5 1/2*4 2/2*3"),
        (
            tosses_from,
            "sequence / 11 / 1 / 1110",
            "columns",
            {"sequence": "sequence", "tosses": 4},
            "2/4 1/4 3/4",
        ),
        (tosses_from, "score / 10 / 11", "columns", {"heads": "score", "tosses": 12}, "10/12 11/12"),
        (tosses_from, "id,y / 1,1 / 1,0 / 2,1 / 3,0", "columns", {"group": "id"}, "1/2 1/1 0/1"),
        (tosses_from, "id / 1 / 0", "columns", {"outcome": "id"}, "1/1 0/1"),
        (tosses_from, "oven,result / a,1 / a,0 / b,1 / b,1", "columns", {"group": "oven"}, "1/2 2/2"),
        (tosses_from, "oven,result / a,1 / a,0 / b,1", "columns", {"outcome": "result"}, "1/1 0/1 1/1"),
        (tosses_from, "result / Good / bad / good", "heads_value", {"heads_value": "GOOD"}, "1/1 0/1 1/1"),
        (tosses_from, "good / bad / good", "heads_value", {"heads_value": "bad"}, "0/1 1/1 0/1"),
        (tosses_from, "result / 1 / 2 / 2", "heads_value", {"heads_value": 2}, "0/1 1/1 1/1"),
        (tosses_from, "test / + / - / +", "heads_value", {"heads_value": "+"}, "1/1 0/1 1/1"),
        (tosses_from, "id,q1,q2 / a,A,B / b,A,A", "heads_value", {"heads_value": "A"}, "1/2 2/2"),
        (tosses_from, "Pass / yes / no / no", "header", {"header": "yes"}, "1/1 0/1 0/1"),
        (values_from, "eruptions,waiting / 3.6,79 / 1.8,54", "columns", {"column": "waiting"}, "79 54"),
        (values_from, "x / 1,234 / 2,345", "decimal", {"decimal": "."}, "1234 2345"),
        (values_from, "id;x / a;1.234 / b;2.345", "decimal", {"decimal": ","}, "1234 2345"),
        (values_from, "170,2 / 165,15 / 181", "decimal", {"decimal": ","}, "170.2 165.15 181"),
        (values_from, "1,170 / 2,165 / 3,181", "decimal", {"decimal": "."}, "170 165 181"),
        (values_from, "170cm / 165 / 181", "header", {"header": True}, "165 181"),
    ],
)
def test_unclear_layouts_are_asked_about(read, text, keyword, answer, expected):
    question = refusal(read, book(text))
    assert isinstance(question, Question)
    assert question.keyword == keyword
    assert pickle.loads(pickle.dumps(question)).options == question.options
    assert shown(read(book(text), **answer).data) == expected


@pytest.mark.parametrize(
    ("read", "text", "code", "row"),
    [
        (tosses_from, "heads,tosses / 5,10 / 11,10", "cell_excess", 3),
        (tosses_from, "heads,tosses / 5.5,10", "cell_not_whole", 2),
        (tosses_from, "heads,tosses / 5,1000000001", "cell_not_whole", 2),
        (tosses_from, "heads,tails,total / 5,4,10", "cell_sum_differs", 2),
        (tosses_from, "heads,tails / 0,0", "cell_trial_length", 2),
        (tosses_from, "result / 1 / 0 / 11 / 1", "cell_not_toss", 4),
        (tosses_from, "result / pass / maybe / fail", "cell_not_toss", 3),
        (tosses_from, "result / good / bad / good / bad / bda", "cell_not_toss", 6),
        (tosses_from, "id,q1,q2,q3 / a,1,0,7 / b,0,1,8", "cell_not_toss", 2),
        (tosses_from, "sequence / HHT / HXT / TTT", "cell_not_sequence", 3),
        (tosses_from, 'heads,tosses / 5,10 / "9,10 / 8,10', "broken_quotes", 3),
        (values_from, "id,x / 1,170,2 / 2,165,1", "extra_cell", 2),
        (values_from, "x / 1 / inf", "cell_too_large", 3),
        (values_from, "height / about 9 / 1 / 2", "cell_not_number", 2),
        (values_from, "x / about 9 / 1 / 2", "cell_not_number", 2),
        (values_from, "id;x / a;1,5 / b;2,5 / c;3.5", "cell_not_number", 4),
        (values_from, "x,count / 1.5,0.25", "cell_not_whole", 2),
    ],
)
def test_unreadable_cells_are_refused_by_row(read, text, code, row):
    error = refusal(lambda: read(book(text)))
    assert (error.code, error.details["row"]) == (code, row)


@pytest.mark.parametrize(
    ("read", "text", "expected", "noted"),
    [
        (tosses_from, "result / 1 /  / NA / 0 / ", "1/1 0/1", [("missing", [3, 4])]),
        (tosses_from, "id,q1,q2 / a,1, / b,, / c,0,1", "1/1 1/2", [("gaps", [2]), ("missing", [3])]),
        (tosses_from, "组,正面,反面 / 甲,1,2 / 乙,2,1 / 合计：,3,3", "1/3 2/3", [("totals", [4])]),
        (tosses_from, "id,heads,n / a,1,2 / b,1,2 / c,0,2 / ,2,6", "1/2 1/2 0/2", [("totals", [5])]),
        (tosses_from, "heads,n / 1,2 / 1,2 / 0,2 / 2,6", "1/2 1/2 0/2 2/6", [("maybe_total", [5])]),
        (tosses_from, "Name,Li / Class,3 / heads,tosses / 5,10", "5/10", [("above_header", [2])]),
        (values_from, "name,x / Ann,1 / Max,3 / Mean,2 / Max,3", "1 3", [("totals", [4, 5])]),
        (values_from, "id,x / a,1.5 / b,NaN / c,2", "1.5 2", [("missing", [3])]),
    ],
)
def test_rows_left_out_are_listed(read, text, expected, noted):
    reading = read(book(text))
    assert (shown(reading.data), notes(reading)) == (expected, noted)
    assert all(str(note.rows[0]) in note.message(Words("zh")) for note in reading.notes)


def test_the_api_warns_of_rows_left_out():
    with pytest.warns(UserWarning, match="rows 3, 5") as caught:
        data = files.read_tosses(INPUTS / "missing-cell.csv")
    assert (list(data.labels), data.rows.tolist(), caught[0].filename) == (["A", "C"], [2, 4], __file__)


def test_a_long_list_of_rows_is_cut_short():
    (note,) = values_from(book("id,x / a,1" + " / b," * 500)).notes
    assert note.message(Words()).endswith("22, … (500 rows).")


def test_groups_keep_their_names_and_first_rows():
    data = files.read_tosses(INPUTS / "long.csv")
    assert (list(data.labels), data.rows.tolist()) == (["b1", "b2"], [2, 3])


def test_labels_stay_as_written():
    assert files.read_tosses(INPUTS / "hostile-text.csv").labels[0] == "=1+1"


def test_choices_override_names():
    assert shown(tosses_from(book("result / pass / FAIL"), heads_value="fail").data) == "0/1 1/1"
    assert shown(values_from(book("x,count / 1.5,3"), count="").data) == "1.5"
    assert refusal(tosses_from, book("a,b / 1,2"), heads="a", tosses="a").code == "column_twice"
    assert refusal(tosses_from, book("a,b / 1,1"), heads="a", outcome="b").code == "two_layouts"
    assert refusal(values_from, book("a,b / 1,2"), column="c").options == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    data = files.read_tosses(line_end.join(["姓名\t结果", "张三\t合格", "李四\t不合格"]).encode(encoding))
    assert (shown(data), list(data.labels)) == ("1/1 0/1", ["张三", "李四"])


@pytest.mark.parametrize("text", ["", "result", "id,heads,tosses", "Title / id,heads,tosses / "])
def test_a_header_alone_is_no_data(text):
    assert refusal(tosses_from, book(text)).code == "empty_file"


def test_paths_and_open_files(tmp_path):
    assert (
        shown(files.read_values(io.StringIO("x\n1\n2")))
        == shown(files.read_values(io.BytesIO(b"1\n2")))
        == "1 2"
    )
    assert refusal(files.read_values, tmp_path / "absent.csv").code == "cannot_open"


def test_preview_names_every_column_once():
    preview = open_text("Title\n\tx\tx\n" + "a\t1\t2\n" * 9).preview()
    assert (preview.columns, preview.rows) == (["A", "x", "x (C)"], [["a", "1", "2"]] * 6)


def test_workbook_sheets_and_cell_types():
    opened = open_file(
        workbook(
            marks=[[], [None, "done"], [None, True], [None, False]], sizes=[["x"], [1.234], ["2,5"], ["3,5"]]
        )
    )
    assert refusal(tosses_from, opened).options == opened.sheet_names == ["marks", "sizes"]
    assert tosses_from(opened, sheet="marks").data.rows.tolist() == [3, 4]
    assert shown(values_from(opened, sheet="sizes").data) == "1.234 2.5 3.5"
    assert refusal(files.read_values, workbook(one=[["x"], [1], ["#DIV/0!"]])).details["cell"] == "#DIV/0!"


def test_limits_are_named(monkeypatch):
    assert "50 MB" in str(refusal(open_file, bytes(50 * 2**20 + 1)))
    assert "5,000,000 rows" in str(refusal(open_text, "1\n" * 5_001_000))
    assert "2,000 columns" in str(refusal(open_text, ("1," * 2001 + "\n") * 2))
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["ALL1000000"] = 1
    far.save(stream := io.BytesIO())
    assert "10,000,000 cells" in str(refusal(open_file, stream.getvalue()))
    monkeypatch.setattr(files.workbook, "MAX_UNPACKED_MB", 0)
    assert refusal(open_file, workbook(one=[[1]])).code == "workbook_too_large"


WORDS = '0 1 2 10 0011 H T F 1,5 1.234 1e999 -1 NA x id heads tosses tails count batch q1 q2 合计 正 5/10 " #'
CELLS = st.sampled_from([*WORDS.split(), "", " "])
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)),
    st.lists(st.lists(CELLS, max_size=4), max_size=6),
    st.sampled_from(",;\t "),
)
SAMPLE = (INPUTS / "title-row.xlsx").read_bytes()
DAMAGED = st.builds(
    lambda at, junk: SAMPLE[:at] + junk + SAMPLE[at + 2 :], st.integers(0, len(SAMPLE)), st.binary(max_size=2)
)


@settings(max_examples=300)
@given(
    TABLES | st.text() | st.binary() | DAMAGED,
    st.sampled_from(list(READERS.values())),
    st.sampled_from([None, True, False]),
)
def test_anything_gives_data_or_an_input_error(content, read, header):
    try:
        opened = open_text(content) if isinstance(content, str) else open_file(content)
        reading = read(opened, header=header)
    except InputError as error:
        message = error.message(Words("zh"))
    else:
        message = shown(reading.data)
        assert message == shown(read(opened, **reading.choices).data)
    assert message


@given(st.lists(st.tuples(st.integers(0, 500), st.integers(1, 500)), min_size=1), st.sampled_from(",;\t|"))
def test_counts_round_trip(trials, separator):
    rows = [("id", "heads", "tosses"), *((f"s{i}", h, h + t) for i, (h, t) in enumerate(trials))]
    data = tosses_from(open_text("\n".join(separator.join(map(str, row)) for row in rows))).data
    assert list(zip(data.labels, data.heads, data.tosses, strict=True)) == rows[1:]


@given(st.lists(st.floats(-1e100, 1e100), min_size=1), st.sampled_from(".,"))
def test_values_round_trip(values, decimal):
    text = "\n".join(["x", *(repr(value).replace(".", decimal) for value in values)])
    assert values_from(open_text(text), decimal=decimal).data.x.tolist() == values

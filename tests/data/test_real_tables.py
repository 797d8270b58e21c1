"""Tables as people really keep them: subtotals, ticks, absent pupils, units, and what no model can take."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threecoin as tc
from tests.data.cases import INPUTS
from tests.data.test_files import book, notes, refusal, shown
from threecoin.data.files import Book, counts_from, points_from, responses_from, tosses_from, values_from
from threecoin.scenes.links import from_query
from threecoin.text import Words

BATCHES = "2/50 1/40 9/50 11/60"
TRAVEL = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 0], [0, 1, 1, 1], [1, 1, 0, 1]]


def opened(source, language="en"):
    return book(source) if " / " in source else Book((INPUTS / source).read_bytes(), language)


@pytest.mark.parametrize(
    ("read", "source", "expected", "noted"),
    [
        (tosses_from, "subtotals.csv", BATCHES, [("summary", [4, 7, 8])]),
        (tosses_from, "subtotals-unnamed.csv", BATCHES, [("subtotal", [4, 7])]),
        (tosses_from, "units-inspected.csv", BATCHES, []),
        (tosses_from, "sample-size.csv", BATCHES, []),
        (tosses_from, "inspection-zh.csv", BATCHES, []),
        (tosses_from, "computed-whole.xlsx", "7/100 2/100 29/100", []),
        (values_from, "percent.csv", "0.85 0.725 0.91", []),
        (counts_from, "two-row-counts.csv", "3 0 7 1", []),
        (tosses_from, "lot,Qty checked,Rejected parts / a,50,2 / b,40,1", "2/50 1/40", []),
        (tosses_from, "批号,抽检件数,废品件数 / a,50,2 / b,40,1", "2/50 1/40", []),
        (tosses_from, "heads,tosses / 7.000000000000001,100 / 28.999999999999996,100", "7/100 29/100", []),
        (
            tosses_from,
            "lot,n,defective / May,90,3 / a,50,2 / b,40,1 / June,110,20 / c,50,9 / d,60,11 / Year,200,23",
            BATCHES,
            [("subtotal", [2, 5, 8])],
        ),
        (
            tosses_from,
            "lot,n,defective / a,50,2 / b,40,1 / May,90,3 / c,50,9 / d,60,11 / June,110,20 / Year,200,23",
            BATCHES,
            [("subtotal", [4, 7, 8])],
        ),
        (
            tosses_from,
            "lot,n,defective / a,50,2 / b,40,1 / May,90,3 / c,9,1 / June,9,1 / d,50,9 / e,60, / July,110,9",
            "2/50 1/40 1/9 9/50",
            [("missing", [8]), ("subtotal", [4, 6, 9])],
        ),
        (
            values_from,
            "名称,x / a,1.5 / b,2.5 / 甲组平均,2 / c,4 / 乙 线 小计,4",
            "1.5 2.5 4",
            [("summary", [4, 6])],
        ),
        (
            values_from,
            "id,x / a,11.2 / b,20.1 / c,12.4 / d,19.7 / ,15.85 / ,4.7",
            "11.2 20.1 12.4 19.7",
            [("summary", [6, 7])],
        ),
        (
            values_from,
            "x / 11.2 / 20.1 / 12.4 / 19.7 /  / 4 / 15.85 / 4.7",
            "11.2 20.1 12.4 19.7",
            [("missing", [6]), ("summary", [7, 8, 9])],
        ),
        (
            values_from,
            "x / 11.2 / 20.1 / 12.4 / 19.7 /  / 14.1 / 18.25",
            "11.2 20.1 12.4 19.7 14.1 18.25",
            [("missing", [6])],
        ),
        (values_from, "id;x / a;85,5 % / b;7 % / c;", "0.855 0.07", [("missing", [4])]),
        (values_from, 'id,pay / a,"$1,200.50" / b,-$7', "1200.5 -7", []),
        (values_from, "name,height / Ann,170 cm / Bo,165.5cm", "170 165.5", []),
        (values_from, ",x / 7,1.5 / 2,2.5 / 5,9", "1.5 2.5 9", []),
        (values_from, "\tx / 0\t1.5 / 1\t2.5 / 2\t9", "1.5 2.5 9", []),
        (
            tosses_from,
            "name,q1,q2,note / Ann,yes,no, / Bo,no,no,Absent (ill) / Cy,no,no,",
            "1/2 0/2",
            [("absent", [3])],
        ),
        (tosses_from, "姓名,第1题,第2题 / 甲,1,0 / 乙（缺考）,0,0 / 丙,0,0", "1/2 0/2", [("absent", [3])]),
        (tosses_from, "name,q1,q2,q3 / Ann,1,0,1 / Bo,absent,0,0 / Cy,0,0,0", "2/3 0/3", [("absent", [3])]),
        (counts_from, "site,fish,otters / a,0,absent / b,4,absent / c,7,absent / d,2,present", "0 4 7 2", []),
    ],
)
def test_tables_are_read_as_they_are_meant(read, source, expected, noted):
    reading = read(opened(source))
    assert (shown(reading.data), notes(reading)) == (expected, noted)
    assert shown(read(opened(source), **reading.choices).data) == expected
    assert all(note.message(Words("zh")) for note in reading.notes)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("ticked-or-empty.csv", "An empty cell was read as a no"),
        ("x-or-empty.csv", "An empty cell was read as a no"),
        ("three-header-rows.csv", "part of the header: row 3"),
        ("absent-as-zeros.csv", "absent, so that no 0 is counted as a result: row 5 (“P9”)"),
        (
            "id,bike,car,bus,train / a,Bike,Car,, / b,,,Bus,Train / c,Bike,,, / d,,Car,Bus,Train"
            " / e,Bike,Car,,Train",
            "as a no",
        ),
        (
            "id,bike,car,bus,train / a,1,1,NA,NA / b,NA,NA,1,1 / c,1,NA,NA,NA / d,NA,1,1,1 / e,1,1,NA,1",
            "as a no",
        ),
        (
            "id,bike,car,bus,train / a,yes,x,,no / b,no,,x,yes / c,yes,,,no / d,no,x,x,yes / e,yes,x,,yes",
            "“car”, “bus”",
        ),
        ("姓名,甲,乙,丙,丁 / a,,,×,× / b,×,×,, / c,,×,×,× / d,×,,, / e,,,×,", "as a yes"),
    ],
)
def test_surveys_are_read_as_they_are_meant(source, told):
    reading = responses_from(opened(source))
    assert reading.data.y.tolist() == TRAVEL
    assert told in reading.notes[0].message(Words())


def test_empty_cells_can_be_called_missing():
    assert np.isnan(responses_from(opened("x-or-empty.csv"), empty="missing").data.y).sum() == 9


def test_a_blank_in_a_question_that_all_got_right_stays_a_blank():
    y = responses_from(book("id,q1,q2 / a,1,0 / b,,1 / c,1,1")).data.y
    np.testing.assert_array_equal(y, [[1, 0], [np.nan, 1], [1, 1]])


def test_a_row_without_a_tick_counts_even_without_a_name():
    reading = responses_from(book("bike,car / x, / , / ,x"))
    assert (reading.data.y.tolist(), notes(reading)[1]) == ([[1, 0], [0, 0], [0, 1]], ("nothing_ticked", [3]))


@pytest.mark.parametrize(
    ("read", "text", "code", "answers"),
    [
        (tosses_from, "id,result / a,x / b, / c,x", "which_empty", ["1/1 0/1 1/1", "1/1 1/1"]),
        (
            tosses_from,
            "id,q1,q2 / a,0,1 / b,1, / c,0, / d,1,",
            "which_empty",
            ["1/2 1/2 0/2 1/2", "1/2 1/1 0/1 1/1"],
        ),
        (
            counts_from,
            "day,calls / a,4 / b,9 / May,13 / c,7 / d,8 / June,15",
            "which_totals",
            ["4 9 7 8", "4 9 13 7 8 15"],
        ),
        (
            values_from,
            "x / 11.2 / 20.1 / 12.4 / 19.7 / 15.85 / 4.705",
            "which_totals",
            ["11.2 20.1 12.4 19.7", "11.2 20.1 12.4 19.7 15.85 4.705"],
        ),
        (tosses_from, "id,q1,q2,weight / a,1,0,0.82 / b,1,1,1.37", "survey_weights", ["1/2 2/2"]),
        (values_from, "income,Survey weight / 31.5,0.82 / 44.1,1.37", "survey_weights", ["31.5 44.1"]),
    ],
)
def test_each_answer_to_a_doubt_gives_its_reading(read, text, code, answers):
    question = refusal(read, book(text))
    assert question.code == code
    assert [shown(read(book(text), **{question.keyword: one}).data) for one in question.options] == answers


@pytest.mark.parametrize(
    "text", ["id,a,b / p,x, / q,,x /  / Source: a survey", "```csv / id,a,b / p,x, / q,,x / ```"]
)
def test_what_stands_below_a_table_of_ticks_is_no_respondent(text):
    assert responses_from(book(text)).data.y.tolist() == [[1, 0], [0, 1]]


def test_a_missing_cell_does_not_hide_a_subtotal():
    text = (INPUTS / "subtotals-unnamed.csv").read_text().replace("A1,50", "A1,n/a")
    assert shown(tosses_from(Book(text)).data) == "1/40 9/50 11/60"


def test_leaving_out_a_batch_does_not_bring_its_subtotal_back():
    assert shown(tosses_from(opened("subtotals-unnamed.csv"), skip=[2]).data) == "1/40 9/50 11/60"
    assert shown(tosses_from(opened("subtotals-unnamed.csv"), keep=[4]).data) == "2/50 1/40 3/90 9/50 11/60"


@pytest.mark.parametrize(
    ("read", "source", "said"),
    [
        (values_from, "row-numbers.csv", "no measurement to fit: column “A” only numbers the rows"),
        (points_from, "row-numbers.csv", "no measurement to fit"),
        (values_from, "only-text.csv", "holds nothing to fit"),
        (tosses_from, "only-text.csv", "holds nothing to fit"),
        (counts_from, "open-last-bin.csv", "“4+” is an open range"),
        (counts_from, "visits,count / 0,11 / 1,44 / 2,8 / 3 or more,3", "is an open range"),
        (counts_from, "就诊,频数 / 0,11 / 1,44 / 2,8 / 3次以上,3", "is an open range"),
        (values_from, "length,count / 10-12,11 / 12–14,44", "“10-12” is a range"),
        (counts_from, "percent.csv", "“85%” is a percentage"),
        (values_from, "id,x / a,85% / b,72% / c,91", "“91” is not a number, or not written like the others"),
        (values_from, "id,x / a,170 cm / b,165 cm / c,1.8 m", "“1.8 m” is not a number"),
    ],
)
def test_what_cannot_be_fitted_is_refused_as_that(read, source, said):
    assert said in str(refusal(read, opened(source)))


def test_a_sample_weight_among_measurements_is_a_mass():
    assert points_from(book("length,Sample weight (g) / 1.5,0.82 / 2.5,1.37")).data.width == 2


def test_row_numbers_keep_their_header():
    assert list(opened("row-numbers.csv").table({}).columns) == ["A", "q1", "q2", "q3"]


def test_the_language_picks_the_encodings(monkeypatch):
    assert list(tosses_from(opened("western-names.csv")).data.labels) == ["Müller", "Jürgen", "Björn", "Ann"]
    rare = "姓名,x\n朱镕基,1.5\n".encode("gbk")
    assert values_from(Book(rare, "zh")).data.labels[0] == "朱镕基"
    assert values_from(Book("Größe\n1.5\n2".encode("cp1252"), "de_DE")).choices["column"] == "Größe"
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert values_from(Book(rare)).data.labels[0] == "朱镕基"


@given(st.lists(st.lists(st.tuples(st.integers(0, 20), st.integers(20, 90)), min_size=2), min_size=2))
def test_subtotals_are_never_fitted(blocks):
    rows = [row for block in blocks for row in (*block, np.sum(block, axis=0))]
    text = "lot,defective,inspected" + "".join(f" / L{i},{h},{m}" for i, (h, m) in enumerate(rows))
    data = tosses_from(book(text)).data
    assert data.totals == tuple(np.sum(rows, axis=0) // 2)


@pytest.mark.parametrize(
    ("parse", "text", "excerpt"),
    [
        (tc.parse_tosses, "1,1,,0,1", "1,1,▶◀,0,1"),
        (tc.parse_tosses, "1,0,,\n1，，0", "1，▶◀，0"),
        (tc.parse_values, "1.5; 2; ; 3", "2; ▶◀; 3"),
        (tc.parse_counts, "1, 2, , 3", "2, ▶◀, 3"),
    ],
)
def test_an_empty_entry_is_pointed_at(parse, text, excerpt):
    assert excerpt in str(refusal(parse, text))


def test_an_older_link_with_an_empty_entry_keeps_its_rows():
    scene = from_query({"v": "2", "text": "1,1,,0,1"})
    assert scene.source.load(scene.model).data.heads.tolist() == [1, 1, 0, 1]

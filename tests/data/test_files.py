import io
import pickle
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.cases import CASES, INPUTS
from threecoin.data import files
from threecoin.data.files import Book, Question, tosses_from, values_from
from threecoin.model.errors import InputError
from threecoin.text import Words

READERS = {"read_tosses": tosses_from, "read_values": values_from}


def book(text):
    """A slash with spaces around it stands for a line end."""
    return Book(text.replace(" / ", "\n").encode())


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


@pytest.mark.parametrize("case", [case for case in CASES if "file" in case], ids=lambda case: case["file"])
def test_expected_cases(case):
    read, opened = READERS[case["call"]], Book((INPUTS / case["file"]).read_bytes())
    options = case.get("options", {})
    if "error" in case:
        assert case["error"] in str(refusal(read, opened))
        return
    if "answer" in case:
        question = refusal(read, opened, **options)
        assert [question.keyword] == list(case["answer"])
        options = options | case["answer"]
    reading = read(opened, **options)
    for name in reading.data.column_names:
        assert getattr(reading.data, name).tolist() == case[name]
    assert reading.data.count.tolist() == case.get("count", [1] * len(reading.data))
    assert [note.message(Words()) for note in reading.notes] == case.get("notes", [])
    if "labels" in case:
        assert list(reading.data.labels) == case["labels"]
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
        ("class,name,q1,q2,Correct,Total,% / 7B,Ann,1,0,1,2,50 / 7B,Bo,1,1,2,2,100", "1/2 2/2"),
        ("sequence,heads,tosses / HHT,2,3 / TTH,1,3", "2/3 1/3"),
        ("result,note / H, / T, / T, / H,late", "1/1 0/1 0/1 1/1"),
        ("tosses / 110 / 011 / 101", "2/3 2/3 2/3"),
        ("序列 / 正正反 / 反面 正面 / H", "2/3 1/2 1/1"),
        ("sequence / hit miss hit / miss miss", "2/3 0/2"),
        (",heads,tosses,count / 1.0,0,3,12 / 2.0,1,3,5 / 3.0,3,3,9", "0/3*12 1/3*5 3/3*9"),
        ("5H,5T / 9H,1T", "5/10 9/10"),
        ("name,q1,q2,score / a,1,0,1 / b,0,0,0 / c,1,1,2", "1/2 0/2 2/2"),
        ("id,passed / 7,yes / 3,no", "1/1 0/1"),
        ("heads,tosses / 1,1 / 0,1", "1/1 0/1"),
        ("heads,tosses / 1,100 / 0,110", "1/100 0/110"),
        ("heads,tosses,share,year / 1,4,0.25,2020 / 3,4,0.75,2023", "1/4 3/4"),
        ("组,结果 / 甲,3正2反 / 乙,正1反4", "3/5 1/5"),
        ("[1] 1 1 0 / [4] 1 0", "1/1 1/1 0/1 1/1 0/1"),
        ('"heads" "tosses" / "1" 5 10 / "2" 9 10 / "3" 8 10', "5/10 9/10 8/10"),
        ('"","x" / "1",TRUE / "2",FALSE', "1/1 0/1"),
        ("student,Toss,, / ,1,2,3 / Ann,1,0,1 / Bo,0,0,1", "2/3 1/3"),
        ("姓名,题号,, / ,1,2,3 / 甲,√,×,√ / 乙,×,×,√", "2/3 1/3"),
        ("group,Result, / ,heads,tails / a,3,1 / b,2,2", "3/4 2/4"),
        ("student,result / Ann,1 / ,1 / ,0 / Bo,0 / ,1", "2/3 1/2"),
        ('student,result / Ann,1 / ",1 / ",0 / Bo,0 / ",1', "2/3 1/2"),
        ("q1,q2 / Y,N / N,N / Y,Y / N,Y", "1/2 0/2 2/2 1/2"),
        ("q1,q2 / N,N / N,Y", "0/2 1/2"),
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
        ("length,count / 11,2 / 12,17 / 13,3", "11*2 12*17 13*3"),
        ("when,x / 5 Jan 2024,1.5 / 6 February 2024,2", "1.5 2"),
        ("id,size / a,11 / b,12", "11 12"),
        ("id,f / a,11.5 / b,12.5", "11.5 12.5"),
        ("fish,length" + "".join(f" / {i + 1},{i % 2 + 7}" for i in range(60)), " ".join("78" * 30)),
        ("count / 3 / 9 / 4", "3 9 4"),
        ("name,weight / Ann,61 / Bo,80", "61 80"),
        ("fish,length / 1,11.2 / 2,20.1 / 3,12.4", "11.2 20.1 12.4"),
        ("name,height / ,cm / Ann,170 / Bo,165", "170 165"),
        ("name,height,note / Ann,170,tall / Max,165, / Bo,181,", "170 165 181"),
        ("state,rate / SC,1.5 / SD,2.5 / TN,3.5", "1.5 2.5 3.5"),
        ("rating,x / average,1.5 / good,2.5 / average,3.5 / average,9", "1.5 2.5 3.5 9"),
        ('name,x,note / a,1.5,"big / b,2.5,ok / c,3.5,"small / d,9,ok', "1.5 2.5 3.5 9"),
        ('name,x,note / a,1.5,"two\nlines" / b,2.5," / c,3.5,ok', "1.5 2.5 3.5"),
        ('"Ann" ,1.5 / "Bo,2.5 / Cy",3.5', "1.5 2.5 3.5"),
        (" [1] 3.6 1.8 /  [3] 4.5", "3.6 1.8 4.5"),
        ("    x / 1 3.6 / 2 1.8 / 3 4.5", "3.6 1.8 4.5"),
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
        (tosses_from, "heads / 10 / 11 / 1", "tosses", {"tosses": 12}, "10/12 11/12 1/12"),
        (tosses_from, "heads,count / 0,5 / 1,4 / 2,3", "tosses", {"tosses": 2}, "0/2*5 1/2*4 2/2*3"),
        (
            tosses_from,
            "sequence / 11 / 1 / 1110",
            "tosses",
            {"sequence": "sequence", "tosses": 4},
            "2/4 1/4 3/4",
        ),
        (tosses_from, "score / 10 / 11", "columns", {"heads": "score", "tosses": 12}, "10/12 11/12"),
        (tosses_from, "id,y / 1,1 / 1,0 / 2,1 / 3,0", "group", {"group": "id"}, "1/2 1/1 0/1"),
        (tosses_from, "id / 1 / 0", "columns", {"outcome": "id"}, "1/1 0/1"),
        (tosses_from, "oven,result / a,1 / a,0 / b,1 / b,1", "group", {"group": "oven"}, "1/2 2/2"),
        (tosses_from, "oven,result / a,1 / a,0 / b,1", "group", {"outcome": "result"}, "1/1 0/1 1/1"),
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
        (values_from, "1,170 / 2,165 / 3,181", "decimal", {"column": "B"}, "170 165 181"),
        (values_from, "x / 987 / 1.250 / 2.500", "decimal", {"decimal": ","}, "987 1250 2500"),
        (values_from, "length,count / 12,3 / 20,9 / 11,4", "count", {"count": ""}, "12 20 11"),
        (values_from, "id,length,count / a,11,3 / b,12,9", "count", {"count": "count"}, "11*3 12*9"),
        (values_from, "length,number / 11,9 / 12,3", "count", {"count": "number"}, "11*9 12*3"),
        (values_from, "score,students / 5,9 / 6,3", "count", {"count": "students"}, "5*9 6*3"),
        (values_from, "成绩,次数 / 5,9 / 6,3", "count", {"count": "次数"}, "5*9 6*3"),
        (values_from, "site,count / a,9 / b,3", "columns", {"column": "count"}, "9 3"),
        (values_from, "x,weight / 1.5,9 / 2.5,3", "columns", {"layout": "frequencies"}, "1.5*9 2.5*3"),
        (values_from, "goals,games / 0,9 / 1,7 / 2,3", "columns", {"count": "games"}, "0*9 1*7 2*3"),
        (
            values_from,
            "name,height,age / Ann,170 cm,12 / Bo,165 cm,13",
            "columns",
            {"column": "age"},
            "12 13",
        ),
        (values_from, "id,x / a,1 / b,3 / Mean,2 / 95% CI,1 / Skew,0", "skip", {"skip": "5,6"}, "1 3"),
        (
            tosses_from,
            "dead,of,arm / 3,39,A / 4,50,B",
            "columns",
            {"heads": "dead", "tosses": "of"},
            "3/39 4/50",
        ),
        (
            values_from,
            "x,,, / 1.5,,Mean,2 / 2.5,,SD,1 / 3.5,,, / 2,,,",
            "columns",
            {"column": "x"},
            "1.5 2.5 3.5 2",
        ),
        (values_from, "name,x / Max,20 / Ann,12 / Bo,15", "skip", {"skip": "2"}, "12 15"),
        (values_from, "name,x / Ann,12 / Bo,15 / Max,20", "skip", {"skip": ""}, "12 15 20"),
        (tosses_from, "name,q1,q2 / Max,5,5 / Ann,1,0", "skip", {"skip": [2]}, "1/2"),
        (tosses_from, "heads,tosses,pupils / 1,4,9 / 3,4,2", "count", {"count": "pupils"}, "1/4*9 3/4*2"),
        (tosses_from, "heads,tosses,oven / 1,4,7 / 3,4,2", "count", {"ignore": ["oven"]}, "1/4 3/4"),
        (tosses_from, "q1,q2,total / 1,0,9 / 1,1,4", "count", {"count": "total"}, "1/2*9 2/2*4"),
        (
            tosses_from,
            "heads,n / 0,7 / 1,20 / 2,9",
            "tosses",
            {"tosses": "2", "count": "n"},
            "0/2*7 1/2*20 2/2*9",
        ),
        (tosses_from, "heads,tosses,late / 1,4,no / 3,4,yes", "columns", {"layout": "counts"}, "1/4 3/4"),
        (tosses_from, "sequence / 0110 / 11", "tosses", {"tosses": ""}, "2/4 2/2"),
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
        (tosses_from, 'heads,tosses / 5,10 / "9,10 / 8,10', "cell_not_whole", 3),
        (tosses_from, 'heads,tosses / 5,10 / "9 / 8,10', "broken_quotes", 3),
        (tosses_from, "q1,q2 / H,T / T,R / H,H", "cell_not_toss", 3),
        (tosses_from, "sequence / HHT / RRW / TTT", "cell_not_sequence", 3),
        (tosses_from, "id,score / a,10-May / b,10-Sep", "cell_date", 2),
        (tosses_from, "结果 / 5月10日 / 0/10 / 0/10", "cell_date", 2),
        (values_from, "id,x / a,ND / b,1.5", "cell_open_range", 2),
        (values_from, "a,<0.5 / b,1.5 / c,2.5", "cell_open_range", 1),
        (values_from, "id,x / 1,170,2 / 2,165,1", "extra_cell", 2),
        (values_from, "x / 1 / inf", "cell_too_large", 3),
        (values_from, "height / about 9 / 1 / 2", "cell_not_number", 2),
        (values_from, "x / about 9 / 1 / 2", "cell_not_number", 2),
        (values_from, "id;x / a;1,5 / b;2,5 / c;3.5", "cell_not_number", 4),
        (values_from, "x,count / 1.5,0.25", "cell_weight", 2),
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
        (tosses_from, "组,正面,反面 / 甲,1,2 / 乙,2,1 / 合计：,3,3", "1/3 2/3", [("summary", [4])]),
        (tosses_from, "id,heads,n / a,1,2 / b,1,2 / c,0,2 / ,2,6", "1/2 1/2 0/2", [("summary", [5])]),
        (tosses_from, "heads,n / 1,2 / 1,2 / 0,2 / 2,6", "1/2 1/2 0/2 2/6", [("maybe_total", [5])]),
        (tosses_from, "Name,Li / Class,3 / heads,tosses / 5,10", "5/10", [("above_header", [2])]),
        (values_from, "name,x / Max B,3 / Ann,1 / Mean,2 / Max,3", "3 1", [("summary", [4, 5])]),
        (values_from, "class,name,x / 7A,Ann,1 / 7A,Bo,3 / 7A,Mean,2", "1 3", [("summary", [4])]),
        (values_from, "x,id / 1,a / 3,b / , / 2,N / 2,Mean", "1 3", [("summary", [5, 6])]),
        (values_from, "id,x / a,3 / b,1 / Min,1 / Max,3", "3 1", [("summary", [4, 5])]),
        (values_from, "id,x / a,3 / b,1 / , / N,2", "3 1", [("summary", [5])]),
        (values_from, "id,x / a,3 / b,1 / , / N,2 / Mean,2 / S.E.M.,1", "3 1", [("summary", [5, 6, 7])]),
        (values_from, "g,x / a,3 / a,1 / Mean,2 / b,5 / Mean,5", "3 1 5", [("summary", [4, 6])]),
        (values_from, "姓名,成绩 / 满分,100 / 甲,80 / 乙,60 / 最高分,80", "80 60", [("summary", [2, 5])]),
        (tosses_from, "name,q1,q2 / Maximum marks,1,1 / Ann,1,0", "1/2", [("summary", [2])]),
        (values_from, "name,score,note / Ann,7, / Bo,0,absent / Cy,0,", "7 0", [("absent", [3])]),
        (values_from, "id,x / a,1.5 / b,NaN / c,2", "1.5 2", [("missing", [3])]),
    ],
)
def test_rows_left_out_are_listed(read, text, expected, noted):
    reading = read(book(text))
    assert (shown(reading.data), notes(reading)) == (expected, noted)
    assert all(str(note.rows[0]) in note.message(Words("zh")) for note in reading.notes)


def test_a_long_tally_is_not_taken_for_numbered_rows():
    tally = book("length,fish" + "".join(f" / {100 + i},{i % 13}" for i in range(80)))
    assert refusal(values_from, tally).code == "which_layout"


def test_a_computed_0_is_left_out_but_a_true_one_is_kept():
    quiz = book("name,q1,q2,Correct,Total / Ann,1,0,1,2 / Bo,,,0,2 / Cy,0,0,0,2")
    for reading in tosses_from(quiz, heads="Correct", tosses="Total"), values_from(quiz, column="Correct"):
        assert (list(reading.data.labels), notes(reading)) == (["Ann", "Cy"], [("absent", [3])])
    catch = book("site,fish,length,mass / a,3,11.5,40 / b,0,, / c,5,12.5,44")
    assert shown(values_from(catch, column="fish").data) == "3 0 5"


def test_rows_are_struck_out_and_put_back():
    reading = values_from(book("name,x / Ann,1 / Bo,4 / Mean,7"), skip=[2], keep=[4])
    assert (shown(reading.data), notes(reading)) == ("4 7", [("skipped", [2])])
    assert refusal(values_from, book("x / 1"), skip=[9]).code == "unknown_row"


def test_a_weight_beside_named_columns_is_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="“weight” was not used"):
        assert shown(files.read_values(b"height,weight\n170,61\n165,58", column="height")) == "170 165"


@pytest.mark.parametrize(
    ("header", "label"),
    [("class,name", "name"), ("room,who", "who"), ("team,", "B"), ("班级,姓名", "姓名")],
)
def test_the_label_tells_rows_apart(header, label):
    assert values_from(book(f"{header},x / a,Ann,1.5 / a,Bo,2.5 / b,Cy,9")).choices["label"] == label


def test_naming_the_layout_brings_one_question_at_a_time():
    choices, asked = {"layout": "tails"}, []
    while True:
        try:
            reading = tosses_from(book("a,b,c / 3,7,12 / 4,9,15"), **choices)
            break
        except Question as question:
            asked.append((question.keyword, question.options))
            choices[question.keyword] = question.options[0]
    assert asked == [("heads", ["a", "b", "c"]), ("tails", ["b", "c"]), ("count", ["c", ""])]
    assert shown(reading.data) == "3/10*12 4/13*15"


def test_a_reading_carries_the_whole_table():
    reading = tosses_from(book("Lab / batch,result,note / a,1,x / b,0,x / a,,x / a,0, x  / Total,1,"))
    assert {name: cells.to_pylist()[3] for name, cells in reading.columns.items()} == {
        "batch": "a",
        "result": "0",
        "note": "x ",
    }
    assert (reading.first_row, reading.observation.tolist()) == (3, [0, 1, -1, 0, -1])
    assert (reading.choices["outcome"], reading.choices["group"]) == ("result", "batch")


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


def test_paths_and_Books(tmp_path):
    assert (
        shown(files.read_values(io.StringIO("x\n1\n2")))
        == shown(files.read_values(io.BytesIO(b"1\n2")))
        == "1 2"
    )
    assert refusal(files.read_values, tmp_path / "absent.csv").code == "cannot_open"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Title / \tx\tx / a\t1\t2", ["A", "x", "x (C)"]),
        (",A,B / 1,5,6", ["A (A)", "A", "B"]),
        ("name,height / ,cm / Ann,170", ["name", "height (cm)"]),
        ("name,May,,June, / ,kg,cm,kg,cm / Ann,1,2,3,4", ["name", "May kg", "May cm", "June kg", "June cm"]),
        (",May,,June, / name,kg,cm,kg,cm / Ann,1,2,3,4", ["name", "May kg", "May cm", "June kg", "June cm"]),
        ("name,Marks,, / ,1,2,3 / Ann,7,9,4 / Bo,5,5,8", ["name", "Marks 1", "Marks 2", "Marks 3"]),
    ],
)
def test_every_column_has_a_name_of_its_own(text, names):
    assert list(book(text).table({}).columns) == names


@given(st.text(st.characters(categories=["L", "So"]), min_size=1, max_size=8))
def test_any_valid_utf8_keeps_its_labels(name):
    assert files.read_values(f"id,x\n{name}1,1.5\n".encode(), keep=[2]).labels[0] == f"{name}1"


def test_the_encoding_can_be_chosen():
    raw = "name,x\n陳大文,1.5\n".encode("big5")
    assert files.read_values(raw, encoding="big5").labels[0] == "陳大文"
    assert refusal(files.read_values, raw, encoding="utf-8").code == "not_this_encoding"
    assert refusal(files.read_values, raw, encoding="nonsense").code == "not_this_encoding"


NUMBER = 'office:value-type="float"'


def open_document(*rows):
    """Each row is XML. LibreOffice pads a sheet with repeated empty cells and rows, as here."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    empty = '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    body = "".join(
        f"<table:table-row{row}{empty}" for row in (*rows, ' table:number-rows-repeated="999999">')
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="a">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


def test_open_document_sheets():
    name = '><table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    rows = ' table:number-rows-repeated="{}"><table:table-cell {} office:value="1.5"/>'
    assert shown(files.read_values(open_document(name, rows.format(2, NUMBER)))) == "1.5 1.5"
    vast = rows.format(900_000, f'{NUMBER} table:number-columns-repeated="1000"')
    assert refusal(Book, open_document(name, vast)).code == "too_many_cells"


def test_a_merged_cell_speaks_for_each_of_its_rows():
    made = openpyxl.Workbook()
    for row in ["Lab"], ["heads", "tosses"], [5, 10], [9], [8]:
        made.active.append(row)
    made.active.merge_cells("A1:B1")
    made.active.merge_cells("B3:B5")
    made.save(stream := io.BytesIO())
    assert shown(files.read_tosses(stream.getvalue())) == "5/10 9/10 8/10"


def test_merged_cells_in_open_document_sheets():
    assert shown(files.read_tosses(INPUTS / "merged-groups.ods", group="batch")) == "1/2 2/2 0/1 1/1 0/1"


def test_hidden_rows_are_mentioned_and_can_be_left_out():
    made = openpyxl.Workbook()
    for row in [], [None, "x"], [None, 1.5], [None, 2.5], [None, 3.5]:
        made.active.append(row)
    made.active.row_dimensions[4].hidden = True
    made.save(stream := io.BytesIO())
    cell = "{}><table:table-cell " + NUMBER + ' office:value="{}"/>'
    rows = [
        ">",
        ">",
        cell.format("", 1.5),
        cell.format(' table:visibility="filter"', 2.5),
        cell.format("", 3.5),
    ]
    for opened in Book(stream.getvalue()), Book(open_document(*rows)):
        every, visible = values_from(opened), values_from(opened, hidden="skip")
        assert (shown(every.data), notes(every)) == ("1.5 2.5 3.5", [("hidden", [4])])
        assert (shown(visible.data), notes(visible)) == ("1.5 3.5", [("hidden_skipped", [4])])


def test_workbook_sheets_and_cell_types():
    opened = Book(
        workbook(
            marks=[[], [None, "done"], [None, True], [None, False]], sizes=[["x"], [1.234], ["2,5"], ["3,5"]]
        )
    )
    assert refusal(tosses_from, opened).options == opened.sheet_names == ["marks", "sizes"]
    assert tosses_from(opened, sheet="marks").data.rows.tolist() == [3, 4]
    assert shown(values_from(opened, sheet="sizes").data) == "1.234 2.5 3.5"
    assert refusal(files.read_values, workbook(one=[["x"], [1], ["#DIV/0!"]])).details["cell"] == "#DIV/0!"


def test_limits_are_named(monkeypatch):
    assert "50 MB" in str(refusal(Book, bytes(50_000_001)))
    assert "5,000,000 rows" in str(refusal(files.read_tosses, b"1\n" * 5_001_000))
    assert "2,000 columns" in str(refusal(files.read_tosses, (b"1," * 2001 + b"\n") * 2))
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["J999999"] = 1
    far.save(stream := io.BytesIO())
    assert "as far as the cell J999999" in str(refusal(Book, stream.getvalue()))
    questions = ",".join(f"q{n}" for n in range(101)) + ("\n" + "1,0," * 50 + "1") * 2
    assert "101 questions, and the limit is 100" in str(refusal(files.read_responses, questions.encode()))
    monkeypatch.setattr(files.packages, "MAX_UNPACKED_MB", 0)
    assert refusal(Book, workbook(one=[[1]])).code == "workbook_too_large"


WORDS = """0 1 2 10 0011 H T F 1,5 1.234 1e999 -1 NA x id heads tosses tails count batch q1 q2 合计 正 5/10
" # N Max n weight absent 3正2反 [1]"""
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
        opened = Book(content)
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
    data = tosses_from(Book("\n".join(separator.join(map(str, row)) for row in rows))).data
    assert list(zip(data.labels, data.heads, data.tosses, strict=True)) == rows[1:]


@given(st.lists(st.floats(-1e100, 1e100), min_size=1), st.sampled_from(".,"))
def test_values_round_trip(values, decimal):
    text = "\n".join(["x", *(repr(value).replace(".", decimal) for value in values)])
    assert values_from(Book(text), decimal=decimal).data.x.tolist() == values

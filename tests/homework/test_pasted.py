"""Class lists and collected answers, as people paste them."""

import random

import pytest

from threecoin.model.errors import InputError
from threecoin.scenes.homework.class_list import read_class_list
from threecoin.scenes.homework.collected import read_collected

BOTH = [("2027001", "Ann Lee"), ("2027002", "张三")]


@pytest.mark.parametrize(
    "text",
    [
        "2027001\tAnn Lee\r\n2027002\t张三\r\n",
        "\ufeffStudent ID,Name\n2027001,Ann Lee\n\n2027002，张三\n,\n",
        "Ann Lee;2027001\n张三;2027002",
        "2027001 Ann Lee\n2027002\u3000张三",
        "Ann Lee 2027001\n张三 2027002",
        "1. 2027001 Ann Lee\n2. 2027002 张三",
        "2027 级\n序号\t姓名\t电话\t学号\n1\tAnn Lee\t13800000001\t2027001\n2\t张三\t13800000002\t2027002",
        '"2027001","Ann Lee"\n"\'2027002","张三"',
    ],
)
def test_a_number_beside_a_name_is_the_id(text):
    assert read_class_list(text) == BOTH


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("", []),
        ("Name\nLee, Ann\nKim No", ["Lee, Ann", "Kim No"]),
        ("First name\tLast name\nAnn\tLee\nBo\tWu", ["Ann Lee", "Bo Wu"]),
        ("Student 1\nStudent 2", ["Student 1", "Student 2"]),
        ("Student A\nStudent B", ["Student A", "Student B"]),
        ("Ann Lee", ["Ann Lee"]),
        ("Ann, Bo, Cy", ["Ann", "Bo", "Cy"]),
        ("张三、李四", ["张三", "李四"]),
        ("张三 李四 王五", ["张三", "李四", "王五"]),
        ("101 102 103", ["101", "102", "103"]),
        ("s01 s02", ["s01", "s02"]),
        ("2027001, Ann", ["2027001"]),
        ("101\tAnn\n\tBo Wu\n103\tCy", ["101", "Bo Wu", "103"]),
    ],
)
def test_names_or_numbers_alone_are_ids(text, ids):
    assert [student.id for student in read_class_list(text)] == ids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("张伟\n李四\n\n张 伟", "Line 4 .* repeats the id in line 1"),
        ("007\n7", "Line 2 .* repeats"),
        ("2.02701E+11\tAnn\n2.02701E+11\tBo", "Line 1 .* rounded"),
        ("Ann\n" + "x" * 81, "Line 2 .* longer"),
        ("x" * 200_000 + " 1", "Line 1 .* longer"),
        ("\n".join(map(str, range(1001))), "1,000 students"),
    ],
    ids=range(6),
)
def test_a_list_that_cannot_be_used_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_class_list(text)


@pytest.mark.parametrize(
    "text",
    [
        "Student id\tE1 μ₁\tM2 p⁽¹⁾\n2\t0.25\t1/3\n1\t\t0,5",
        'Timestamp,Your ID,"E1: μ, of row 1",E1 [Score],m2\n1/2/2027,2,0.25,1,1/3\n1/2/2027,1,,0,"0,5"\n',
        "ID;Name;Student number;E1;Points - E1;M2\r\n1;Bo;2;0.25;;1/3\r\n2;Ann;1;;;0,5\r\n;;;;;",
        "序号\t提交答卷时间\t1、您的学号：\t2、Ｅ１\t3、M2（新的p）\n1\t今天\t2\t0.25\t1/3\n2\t今天\t1\t\t0,5",
        "Homework for G1\n\nwho\tE1\tM2\n2\t0.25\t1/3\nwho\tE1\tM2\n1\t\t0,5",
    ],
)
@pytest.mark.parametrize("known", [(), ("1", "2")])
def test_a_table_is_read_as_forms_and_spreadsheets_give_it(text, known):
    assert [(row.id, row.cells, row.overflows) for row in read_collected(text, known).rows] == [
        ("2", {"E1": "0.25", "M2": "1/3"}, False),
        ("1", {"E1": "", "M2": "0,5"}, False),
    ]


def test_the_class_list_decides_between_names_and_numbers():
    assert read_collected("Student id,Name,E1\n1,Ann,0.5", ["ann"]).id_heading == "Name"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t0.5\t0.4", "No row of headings"),
        ("id,E1,E1 again\n1,2,3", "Two columns are headed E1"),
        ("a,b,E1\n1,2,3", "column of ids"),
        ("E1,E2\n1,2", "column of ids"),
        ('id,E1,E2\n1,"0.5,1\n2,0.5,1\n3,0.5,1', "Row 2 has a quotation mark"),
        ("id,E1\n" + "1,2\n" * 2001, "2,000 rows"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_used_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_collected(text)


@pytest.mark.parametrize("read", [read_class_list, read_collected])
def test_any_text_is_read_or_refused(read):
    draw, pieces, outcomes = random.Random(0), [*'\t\t,;"\n\n\r 1\0', "E1", "id", "Ann", "27"], set()
    for _ in range(1500):
        try:
            outcomes.add(bool(read("".join(draw.choices(pieces, k=draw.randint(0, 14))))))
        except InputError:
            outcomes.add(None)
    assert {True, None} <= outcomes

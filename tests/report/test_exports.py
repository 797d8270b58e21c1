import base64
import csv
import gzip
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from markupsafe import Markup
from pytest import approx

import threecoin as tc
from tests.report.told import told
from threecoin.report.export import spreadsheets
from threecoin.report.export.csv_file import csv_of_columns
from threecoin.report.export.handout import Telling, handout
from threecoin.report.stories.choose import tell


def cells(frame, delimiter=","):
    raw = csv_of_columns(frame)
    assert raw.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(raw.decode("utf-8-sig")), delimiter=delimiter))


def test_the_iterations_in_the_words_of_the_story():
    header, _, first = cells(spreadsheets.iteration_columns(*told("model=bags&lang=zh")))
    assert (header[0], header[1][0], header[-1]) == ("迭代次数", "w", "对数似然")
    assert list(map(float, first)) == approx([1, 76 / 187, 51 / 95, 119 / 185, -6.730117])


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_label_becomes_a_formula(delimiter):
    labels = ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1", "a;=1+1", 'b;"=1', "张三"]
    story, run = told("example=book", tc.Tosses([1] * 5 + [0] * 5, 1, labels=labels))
    rows = cells(spreadsheets.row_columns(story, run), delimiter)
    assert not any(cell.lstrip(' \t"').startswith(tuple("=+-@＝")) for row in rows for cell in row)
    assert "张三" in "".join(rows[-1])


def report_of(story, run):
    stories = (
        tell(replace(story.say, language=language), story.dataset, run.family) for language in ("en", "zh")
    )
    page = handout([Telling(told, Markup()) for told in stories], run, [None]).decode()
    return page, json.loads(page.rpartition("const reels = ")[2].partition(";")[0])


def test_no_label_can_end_the_handouts_script_or_become_markup():
    page, reels = report_of(
        *told("example=book", tc.Tosses([1, 0], 1, labels=["</script><img src=x>", "<!--"]))
    )
    markup = json.loads(gzip.decompress(base64.b64decode(reels[0][0])))["markup"]
    assert all("&lt;img src=x&gt;" in text and "<img src=x>" not in text for text in (page, markup))


@pytest.mark.parametrize(
    "query",
    [
        "example=five-rounds-held",
        "example=saxony",
        "example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8&hold=weights",
        "example=collapse&shared=1",
        "example=overlapping&lang=zh",
        "truth=0.4,0.8,0.3&size=500&tosses=6&model=bags",
        "example=death-notices",
        "example=two-rates&lang=zh",
        "example=faithful&shared=1",
        "example=pixels&lang=zh",
        "model=answers&text=banana,b,c%0A1?0%0A011%0A110",
        'model=answers&text==1%2B1,it\'s "x" \\n,c' + "%0A1?0%0A011%0A110" * 30,
    ],
)
@pytest.mark.filterwarnings("ignore:Some cells are missing")
def test_the_python_repeats_the_run(query, tmp_path, monkeypatch):
    story, run = told(query)
    monkeypatch.chdir(tmp_path)
    (tmp_path / spreadsheets.ROWS_FILE).write_bytes(csv_of_columns(spreadsheets.row_columns(story, run)))
    names = {}
    exec(spreadsheets.as_python(story, run), names)
    assert np.array_equal(names["run"].theta, run.theta)

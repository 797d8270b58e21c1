"""A finding in the user's words, and what can be taken away of it."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest

import threecoin as tc
from tests import known
from threecoin.data.files.book import open_any
from threecoin.data.files.tosses import tosses_from
from threecoin.data.files.values import values_from
from threecoin.report.finding.estimates import rate_writer
from threecoin.report.finding.files import grouped_table
from threecoin.report.finding.methods import methods
from threecoin.report.finding.own_table import file_stem
from threecoin.report.finding.panels import Panels
from threecoin.report.finding.program import DATA_FILE, as_program, data_file
from threecoin.report.finding.summary import Summary
from threecoin.scenes.sources import Typed, Uploaded
from threecoin.text import LANGUAGES, Words, catalogue

DEFECTS = [2, 16, 1, 15, 3, 18, 2, 13, 1, 17, 2, 7]
BATCHES = "batch,line,defective,inspected\n" + "".join(
    f"B{i},{'=north' if i % 2 else 'south'},{n},100\n" for i, n in enumerate(DEFECTS)
)
WHY = "Why it has no group"
LENGTHS = [round(x, 1) for x in np.random.default_rng(1).normal(np.repeat([-10, 20], 40))]


def panels_of(text, reader=tosses_from, name="batches.csv", language="en", **options):
    book = open_any(text.encode())
    reading = reader(book)
    source = Uploaded(reading.data, name, reading.heads_name, tuple(reading.notes), reading, book)
    return Panels(tc.find_groups(reading.data, **options), Words(language), source, source.load(None))


def cells(file, separator=","):
    return list(csv.reader(io.StringIO(file.decode("utf-8-sig")), delimiter=separator))


def test_the_words_are_the_users_own():
    panels = panels_of(BATCHES)
    shown = panels.verdict() + panels.estimates() + panels.rows()
    assert re.search(r"a rate of 14\.\d% \(defective of inspected\)", shown)  # 86 of 600
    assert not re.search("head|toss|component|coin", re.sub("<.*?>", "", shown), re.IGNORECASE)
    assert panels.picture()["layout"]["xaxis"]["title"]["text"] == "defective of inspected"
    assert [trace["name"] for trace in panels.picture()["data"][-2:]] == ["Group 1", "Group 2"]


def test_the_least_certain_row_is_first_and_labels_are_crossed():
    panels = panels_of(BATCHES)
    assert re.search(r"B\d+", panels.rows())[0] == "B11"
    assert list(panels.label_columns) == ["line"]
    crossed = re.sub("<.*?>", " ", panels.cross_table("line")).split()
    assert crossed[-6:] == ["=north", "0", "6", "south", "6", "0"]


def test_the_download_is_the_users_table_with_two_more_columns():
    table = cells(grouped_table(panels_of(BATCHES + "Total,,97,1200\n")))
    assert table[0] == ["batch", "line", "defective", "inspected", "Group", "Probability", WHY]
    assert table[2] == ["B1", "'=north", "16", "100", "Group 2", "1", ""]
    assert [row[4] for row in table[1:12]] == [f"Group {1 + (n > 10)}" for n in DEFECTS[:11]]
    assert table[-1] == ["Total", "", "97", "1200", "", "", "It is a total or other summary."]


def test_the_download_keeps_signs_decimal_commas_and_a_column_called_group():
    text = "Group;=size\n" + "".join(f"g{i};{x}\n".replace(".", ",") for i, x in enumerate([*LENGTHS, 999.0]))
    table = cells(grouped_table(panels_of(text, values_from)), ";")
    assert table[0] == ["Group", "'=size", "Group (threecoin)", "Probability", WHY]
    assert table[1] == ["g0", "-9,7", "Group 1", "1", ""]
    assert table[-1] == ["g80", "999,0", "Set aside", "", "It lies far from every group."]


@pytest.mark.parametrize(("name", "stem"), [("QC 三月.v2.xlsx", "QC-三月.v2"), ("../..", "threecoin")])
def test_downloads_are_named_after_the_file(name, stem):
    assert file_stem(Uploaded(known.BOOK, name)) == stem


def test_the_report_gives_estimates_and_rows_even_in_doubt():
    panels = panels_of(BATCHES, components=4)
    report = panels.report().decode().partition("<main>")[2].partition("</main>")[0]
    assert panels.verdict() in report
    assert panels.summary.tone == "warning"
    assert panels.estimates() in report
    assert all(f">B{i}<" in report for i in range(12))


@pytest.mark.parametrize("uploaded", [True, False])
def test_the_program_finds_the_same(uploaded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "id,length_cm\n" + "".join(f"x{i},{x}\n" for i, x in enumerate([*LENGTHS, 999]))
    panels = panels_of(text, values_from, "it's.csv", components=3, set_aside=False, shared_variance=True)
    if uploaded:
        (tmp_path / "it's.csv").write_text(text)
    else:
        panels = Panels(panels.found, Words("zh"), Typed(""), panels.story.dataset)
        (tmp_path / DATA_FILE).write_bytes(data_file(panels.found.data))
    program, names = as_program(panels.found, panels.say, panels.source), {}
    exec(program, names)
    assert "pip install" in program
    assert str(names["found"]) == str(panels.found)


@pytest.mark.parametrize(
    ("rates", "written"),
    [
        ([0.019, 0.157], ["1.9%", "15.7%"]),
        ([3.856e-5, 5.974e-5], ["3.9 per 100,000", "6.0 per 100,000"]),
        ([0, 2e-7], ["0.0 per 10,000,000", "2.0 per 10,000,000"]),
        ([3.9e-5, 0.3], ["3.9 per 100,000", "30.0%"]),
        ([0.500005, 0.500105], ["50.001%", "50.011%"]),
        ([0.5, 0.99998], ["50.000%", "99.998%"]),
    ],
)
def test_rates_are_never_rounded_away(rates, written):
    assert list(map(rate_writer(Words(), np.array(rates)), rates)) == written


@pytest.mark.parametrize(
    "data",
    [
        tc.Values(
            np.linspace(-3, 13, 161),
            [round(1e6 * np.exp(-min(x**2, (x - 10) ** 2) / 2)) for x in np.linspace(-3, 13, 161)],
        ),
        tc.Tosses([0, 1, 2, 3], 3, np.array([1, 3, 3, 1]) * 10**7),
    ],
)
def test_long_data_get_the_digits_that_their_intervals_need(data):
    found = tc.find_groups(data)
    summary = Summary(replace(found, bounds=found.model.least_interval(2)), Words())
    ranges = [summary.interval(estimate, 0).split(" to ") for estimate in summary.estimates]
    assert ranges
    assert all(low != high for low, high in ranges)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_data_has_every_sentence(language):
    sections = [
        {key.rpartition(".")[2] for key in catalogue(language) if key.startswith(f"finding.{kind}.")}
        for kind in ("tosses", "values", "counts", "responses", "points")
    ]
    assert all(section == sections[0] for section in sections)
    summary = Summary(tc.find_groups(known.OLD_FAITHFUL), Words(language))
    assert all(word in summary.groups[0] for word in ("eruptions", "2.03", "waiting", "54.4"))
    assert "272" in methods(summary)

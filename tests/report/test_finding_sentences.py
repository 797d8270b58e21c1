"""The facts in a finding's sentences, against known answers."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import threecoin as tc
from tests import known
from tests.report.test_finding import cells, panels_of
from threecoin.data.files.points import points_from
from threecoin.data.files.values import values_from
from threecoin.report.finding.files import grouped_table
from threecoin.report.finding.methods import methods
from threecoin.report.finding.panels import Panels, view_of
from threecoin.report.finding.program import DATA_FILE, as_program, data_file
from threecoin.report.finding.summary import Summary
from threecoin.scenes.sources import Dataset, Typed
from threecoin.text import LANGUAGES, Words


def bell(n, mean, sd=1):
    return stats.norm.ppf((np.arange(n) + 0.5) / n, mean, sd).round(2).tolist()


def methods_of(found):
    return methods(Summary(found, Words()))


def test_the_small_group_and_its_rows_are_the_ones_named():
    found = tc.find_groups(
        tc.Values([*bell(40, 0), *bell(3, 30), *bell(20, 15)], rows=np.arange(63) + 2), 3, set_aside=False
    )
    assert "Group 3 rests on only about 3 observations. Check rows 42–44," in str(found)


def test_methods_say_which_of_rival_and_mixture_fits_better():
    # Skellam's beta-binomial has a log-likelihood 0.47 lower, and saves log 6115 = 8.72.
    assert "fitted better than the mixture, by 7.8." in methods_of(tc.find_groups(known.SAXONY))
    assert re.search(r"fitted worse than the mixture, by \d", methods_of(tc.find_groups(known.PENGUINS)))


def test_methods_count_the_components_and_the_groups():
    text = methods_of(tc.find_groups(known.OLD_FAITHFUL))
    for fact in (
        "272 observations",
        "BIC chose 3 components",
        "one covariance matrix for all",
        "left 2 groups",
    ):
        assert fact in text
    assert "did not reject" in text
    asked = methods_of(tc.find_groups(tc.Tosses([49, 50, 51] * 20, 100), 2))
    assert "fixed at 2" in asked
    assert "rejected the fit" in asked


def test_green_claims_at_least_these_groups():
    assert "At least these groups are there" in str(tc.find_groups(tc.Values([*bell(30, 0), *bell(30, 9)])))


def test_all_that_is_left_out_is_named_and_shares_are_of_the_rest():
    rows = [
        f"s{i},{x},{20 + i % 7},{'' if i else 'x'}"
        for i, x in enumerate([*bell(75, 10), *bell(75, 20), *[0] * 150])
    ]
    text = "\n".join(["id,level,age,", *rows, "s300,,31,", "s301,99,31,"])
    panels = panels_of(text, lambda book: values_from(book, column="level", count=""))
    verdict = panels.verdict().striptags()
    for fact in (
        "Group 1 is about 50% of the 150 observations that were fitted",
        "150 values of exactly 0, in rows 152–301",
        "row 303 (99)",
        "missing: row 302",
        "not used: “age”, “D”.",
    ):
        assert fact in verdict
    for fact in (
        "left out 1 row",
        "“age”",
        "left out 1 observation",
        "150 observations of exactly 0",
        "to 150 obs",
    ):
        assert fact in panels.methods
    assert [row[-3::2] for row in cells(grouped_table(panels))[-3:]] == [
        ["Set aside", "It is one of a pile of exactly 0."],
        ["", "A cell is missing."],
        ["Set aside", "It lies far from every group."],
    ]


def test_the_table_tells_of_capped_values_what_the_page_does():
    panels = panels_of("score\n" + "\n".join(f"{min(x, 100):.0f}" for x in bell(400, 88, 12)), values_from)
    reason = cells(grouped_table(panels))[-1][-1]
    assert "“100 or more”" in reason
    assert reason in panels.verdict()


@pytest.mark.parametrize("separator", ",;")
def test_the_table_gives_each_cell_back_as_it_was(separator):
    odd = ["00001", "1.2%", "-", "a; b", "1;-2", "-5 cm", 'say "no"', "+3", "", "1,5", "naïve 中"]
    rows = [
        ["id", "note", "size"],
        *([f"{i:05}", odd[i % 11], f"{x:.0f}"] for i, x in enumerate(bell(22, 50, 9))),
    ]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    table = grouped_table(panels_of(file.getvalue(), lambda book: values_from(book, column="size")))
    assert [row[:3] for row in cells(table, separator)] == rows
    assert f"\r\n00000{separator}00001{separator}" in table.decode()


@pytest.mark.parametrize("formula", ["=1+1", "-2+3", "+A1", "@SUM(1)", "a;=1+1", "-cmd|x"])
def test_the_table_holds_no_formula(formula):
    text = "note,size\n" + "".join(f"{formula},{x}\n" for x in bell(12, 5))
    cell = cells(grouped_table(panels_of(text, lambda book: values_from(book, column="size"))))[1][0]
    assert cell == re.sub("(^(?!a)|(?<=;))", "'", formula)


def labelled(kinds):
    rows = zip(kinds, [*bell(20, 0), *bell(20, 9), *bell(20, 18)], strict=True)
    return "name,kind,size\n" + "".join(f"Sample number {i},{kind},{x}\n" for i, (kind, x) in enumerate(rows))


@pytest.mark.parametrize(
    ("kinds", "names"),
    [
        (["<i>", "<i>", *[""] * 56, "big", "big"], ["Group 1 (<i>)", "Group 2", "Group 3 (big)"]),
        (["a", "a", *[""] * 36, "b", "b", "b", "b", *[""] * 18], ["Group 1 (a)", "Group 2", "Group 3"]),
        (["a"] * 20 + ["b"] * 20 + ["c"] * 20, ["Group 1", "Group 2", "Group 3"]),
    ],
)
def test_a_partly_filled_column_names_the_groups_that_it_agrees_with(kinds, names):
    panels = panels_of(labelled(kinds), values_from)
    assert [row[3] for row in cells(grouped_table(panels))[1::20]] == names
    assert all(f"{name} is about 33%" in panels.verdict().striptags() for name in names)
    assert "<i>" not in panels.verdict() + panels.rows() + str(panels.picture())
    found = tc.find_groups(tc.Values(panels.found.data.x, labels=kinds))
    assert all(f"{name} is about" in str(found) for name in names)


def test_the_rows_lead_with_name_group_and_probability():
    rows = panels_of(labelled(["a"] * 60), values_from).rows()
    assert re.sub("<.*?>", " ", rows.partition("</caption>")[2]).split()[:5] == [
        "name",
        "Group",
        "Probability",
        "Row",
        "size",
    ]


@pytest.mark.parametrize(("n", "logarithms"), [(20, False), (40, ["b"])])
def test_the_program_for_pasted_rows_gives_the_pages_rows_and_numbers(n, logarithms, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x = np.exp(np.random.default_rng(0).normal(np.repeat([[1, 1], [3, 3]], n, axis=0), 0.1)).round(2)
    lines = [f"r{i},{a},{b if i != 3 else ''}" for i, (a, b) in enumerate(x)]
    text = "\n".join(["Title", "", "id,a,b", *lines, "far,900,900", "Mean,20,20"])
    panels = panels_of(
        text, lambda book: points_from(book, keep=[2 * n + 5]), "Pasted cells", logarithms=logarithms
    )
    (tmp_path / DATA_FILE).write_bytes(data_file(panels.found.data))
    names = {}
    exec(as_program(panels.found, panels.say, panels.source), names)
    assert len(names["data"]) == 2 * n + 2
    assert f"row {2 * n + 4} (900, 900)" in str(names["found"])
    assert str(names["found"]) == str(panels.found)


def test_the_picture_draws_a_group_of_several_components_once_and_in_its_units():
    random = np.random.default_rng(5)
    data = tc.Values([*random.lognormal(0, 0.5, 200), *12 + random.lognormal(0.5, 0.5, 100)])
    found = tc.find_groups(data)
    _, total, *groups = Panels(found, Words(), Typed(""), Dataset(data)).picture()["data"]
    areas = [np.trapezoid(trace["y"], trace["x"]) for trace in (total, *groups)]
    assert (found.fit.components > 2, [trace["name"] for trace in groups]) == (True, ["Group 1", "Group 2"])
    assert np.divide(areas[1:], areas[0]) == pytest.approx([2 / 3, 1 / 3], abs=0.03)
    axis = Panels(tc.find_groups(data, logarithms=True), Words(), Typed(""), Dataset(data)).picture()[
        "layout"
    ]["xaxis"]
    assert np.exp(axis["tickvals"]) == pytest.approx(list(map(float, axis["ticktext"])))


@pytest.mark.parametrize("seed", range(4))
def test_any_small_finding_has_a_whole_view_and_table(seed):
    random = np.random.default_rng(seed)
    n, top = random.integers(4, 30), random.choice([2, 4, 9])
    x = (random.random((n, 3)) ** random.choice([1, 4]) * top).round()
    blanks = np.where(random.random(x.shape) < 0.1, np.nan, x)
    count = random.integers(0, 4, n) + (np.arange(n) == 0) if seed % 2 else None
    for data in (
        tc.Tosses(x[:, 0], top, count),
        tc.Values(x[:, 0], count),
        tc.Counts(x[:, 0], count, x[:, 1] + 1),
        tc.Responses(blanks, count),
        tc.Points(blanks + random.random(x.shape), count),
    ):
        try:
            found = tc.find_groups(data, [None, 2, 4][seed % 3])
        except tc.InputError:
            continue
        arguments = found, Words(LANGUAGES[seed % 2]), Typed(""), Dataset(data)
        assert not re.search(r"\b(nan|inf|None)\b", str(replace(view_of(*arguments), figure={}, program="")))
        assert len(cells(grouped_table(Panels(*arguments)))) == n + 1
        assert found.classify(data)[0].max() < found.components

"""Find groups on the page: logarithms, new rows, and links that had the tick for equal widths."""

import csv
import io

import numpy as np
import pytest

from tests.ui.headless import Page

SKEWED = np.exp(np.random.default_rng(5).normal(np.repeat([1, 3.2], 60), 0.45)).round(1)
BIRDS = np.random.default_rng(0).normal(np.repeat([[40, 190], [50, 220]], 30, axis=0), 2).round(1)


def rows_of(file):
    return list(csv.reader(io.StringIO(file.decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def birds():
    text = "ring,bill,wing\n" + "".join(f"R{i},{bill},{wing}\n" for i, (bill, wing) in enumerate(BIRDS))
    return Page("model=points&view=fit").upload("birds.csv", text)


def test_one_click_takes_logarithms_and_new_data_start_without():
    page = Page("model=gaussians&view=fit&text=" + ",".join(map(str, SKEWED))).click("Take logarithms")
    assert "The data hold 2 groups" in page.text(".tc-finding.tc-good")
    assert "logarithms=[0]" in page.text("#tc-methods")
    assert "logs=1" in page.data["query"]
    assert Page(page.data["query"]).text(".tc-finding") == page.text(".tc-finding")
    assert "logs" not in page.upload("more.csv", "x\n-1\n0\n2\n5\n7").data["query"]


@pytest.mark.parametrize(
    "query", ["example=faithful&logs=9", "example=book&logs=1", "text=-1,2,3,4&model=gaussians&logs=1"]
)
def test_logarithms_that_cannot_be_taken_can_be_undone(query):
    page = Page(f"{query}&view=fit")
    assert page.find("[role=alert]")
    assert page.click("Fit without logarithms").find(".tc-finding")


def test_an_old_link_with_equally_wide_groups_opens_and_bends_nothing():
    query = "v=2&model=gaussians&view=fit&text=" + ",".join(map(str, SKEWED))
    page = Page(f"{query}&shared=1")
    assert page.text(".tc-finding") == Page(query).text(".tc-finding")
    assert page.scene.shared_variance


def test_new_rows_are_matched_by_name_and_replace_nothing(birds):
    verdict = birds.text(".tc-finding")
    birds.upload("April.csv", "Wing,site,ring,Bill\n221,x,A1,50\n189,x,A2,\n150,x,A3,90\n", "new-rows")
    assert "1 in Group 1, 1 in Group 2. No group has anything like row 4." in birds.text("#tc-classified")
    assert [row[2:5] for row in rows_of(birds.download("The new rows with groups (CSV)"))[1:]] == [
        ["A1", "50", "Group 2"],
        ["A2", "", "Group 1"],
        ["A3", "90", "Unlike every group"],
    ]
    assert birds.text(".tc-finding") == verdict


@pytest.mark.parametrize("pasted", ["wing\tbill\n221\t50", "50 221", "bill,wing\n50,221\n"])
def test_one_pasted_row_is_classified_and_outlasts_a_reload(birds, pasted):
    birds.enter("Or paste new rows", pasted)
    for page in (birds, birds.reloaded()):
        assert "0 in Group 1, 1 in Group 2." in page.text("#tc-classified")


@pytest.mark.parametrize(
    ("pasted", "message"),
    [("bill,tail\n50,3", "lack these columns: “wing”"), ("bill,wing\n50,2x1\n40,190", "2x1")],
)
def test_new_rows_that_cannot_be_read_are_refused_and_kept(birds, pasted, message):
    birds.enter("Or paste new rows", pasted)
    assert message in birds.text("#tc-classified [role=alert]")
    assert birds.control("Or paste new rows").get_text().strip() == pasted


@pytest.mark.parametrize(
    ("query", "pasted", "told"),
    [
        ("example=faithful", "waiting,eruptions\n80,4.3\n79,4.4", "0 in Group 1, 2 in Group 2"),
        (
            "text=1/20+2/20+3/20+1/20+18/20+17/20+19/20+18/20",
            "1/30 29/30 27/30",
            "1 in Group 1, 2 in Group 2",
        ),
    ],
)
def test_new_rows_beside_an_example_or_typed_data(query, pasted, told):
    assert told in Page(f"{query}&view=fit").enter("Or paste new rows", pasted).text("#tc-classified")


@pytest.mark.parametrize(
    ("model", "old", "new"),
    [
        (
            "coins",
            "lot,defective,inspected\n"
            + "".join(f"L{i},{2 + i % 3 + 40 * (i % 2)},100\n" for i in range(20)),
            "Inspected,Defective\n50,22\n",
        ),
        (
            "counts",
            "site,days,events\n"
            + "".join(
                f"S{i},{1 + i % 3},{(1 + i % 3) * (2 + 30 * (i % 2)) + i % 5 - 2}\n" for i in range(30)
            ),
            "events,days\n30,1\n",
        ),
        (
            "answers",
            "who,a,b,c,d,e\n"
            + "".join(
                f"P{i}," + ",".join(("no", "yes")[i % 2 ^ (i % 17 == j)] for j in range(5)) + "\n"
                for i in range(60)
            ),
            "e,d,c,b,a\nyes,yes,yes,yes,yes\n",
        ),
    ],
    ids=["coins", "counts", "answers"],
)
def test_one_new_row_of_each_kind_is_read_as_the_fitted_ones_were(model, old, new):
    page = Page(f"model={model}&view=fit").upload("old.csv", old)
    if not page.find(".tc-finding"):
        page.click("Yes, “days”")
    assert "0 in Group 1, 1 in Group 2." in page.upload("new.csv", new, "new-rows").text("#tc-classified")

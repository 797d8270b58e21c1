import pytest

import threecoin as tc
from tests.report.told import told
from threecoin.model.inference.selection import Candidate
from threecoin.model.starts.search import best_run
from threecoin.report import best_fit_words
from threecoin.report.style import number, percent
from threecoin.report.verdict import judge


@pytest.mark.parametrize(
    ("query", "finding", "better", "words"),
    [
        ("", "ridge", False, "One step jumps"),
        ("start=0.5,0.5,0.5", "ridge", False, "never tell them apart"),
        ("text=1,0,1&start=1,0.5,0.5", "ridge", False, "Coin C got no trials"),
        ("start=1,0.3,0.5&hold=pi", "unused", False, "Coin C got no trials"),
        ("example=saddle&start=0.5,0.5,0.5&hold=p,q", "twins", False, "this fit is no better"),
        ("example=two-tosses", "ridge", False, "cannot fix 3 unknowns"),
        ("example=saddle", "sound", False, "None of a hundred"),
        ("example=saddle&start=0.3,0.7,0.7", "stuck", True, "higher by 8.0450"),
        ("example=saddle&start=0,0.2,0.7", "unused", True, "Coin B got no trials"),
        ("example=two-maxima", "lesser", True, "higher by 2.2440"),
        ("example=five-rounds", "one", False, "One coin explains"),
        ("text=5/10 5/10 4/10 6/10", "twins", False, "One coin explains"),
        ("text=HH HT TH TT HHH TTT HHT HTH THH HTT THT TTH", "one", False, "still moving"),
        ("example=exercise-9-3", "thin", False, "only about 2.0 values"),
        ("example=lesser-maximum", "lesser", True, "−491.6663"),
    ],
)
def test_the_verdict_leads_with_what_matters_most(query, finding, better, words):
    story, run = told(query)
    verdict = judge(story, run, best_run(run.family, run.theta[..., 0]))
    assert (verdict.finding, verdict.better_start) == (finding, better)
    assert words in " ".join(verdict.sentences)
    assert ("tc-good" in verdict.html(" ")) == (finding == "sound")


def test_nothing_is_called_sound_before_other_starts_are_checked():
    assert judge(*told("example=two-maxima"), None).finding == "unchecked"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (tc.Tosses([1, 0] * 500, 1), "no number of rows"),
        (tc.Tosses([1, 1, 1], 1), "no number of rows"),
        (tc.Tosses([0, 1, 2] * 50, 2), "at most two outcomes"),
        (tc.Tosses([5, 9, 8, 4, 7], 10), "One group explains"),
        (tc.Tosses([2] * 30 + [18] * 10, 20), "about 75% of the trials, where the chance of heads is 10.0%"),
    ],
)
def test_the_answer_in_plain_words(data, words):
    assert words in best_fit_words.lead(told("", data)[0], tc.fit(data))


@pytest.mark.parametrize(
    ("value", "scale", "text"),
    [
        (-1e-9, 1, "0.0000"),
        (1700000000.25, 3, "1700000000.2500"),
        (2.5e-9, 1e-10, "2.5000e−09"),
        (0.0002, 8e-5, "0.00020000"),
        (3e40, 1e39, "3.0000e+40"),
    ],
)
def test_numbers_keep_the_digits_that_matter(value, scale, text):
    assert number(value, scale) == text


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_two_decimals_are_rounded_and_not_cut():
    story, run = told("example=exercise-9-3")
    candidate = Candidate(2, run.theta[..., -1], -71.06336, 155.667, 152.127, False, False)
    assert "<td>155.67</td><td>152.13</td>" in best_fit_words.criteria_table(story, [candidate], candidate)

import re

import numpy as np
import pytest

from tests import textbook
from tests.report.told import told
from threecoin.model.starts.search import STARTS, best_run
from threecoin.report.style import number, percent
from threecoin.report.verdict import judge


@pytest.mark.parametrize(
    ("query", "finding", "offer", "words"),
    [
        ("start=0.3,0.6,0.7", "ridge", "longer-rows", "= 6/10 fit equally well"),
        ("start=0.5,0.5,0.5", "ridge", "longer-rows", "never tell them apart"),
        ("text=1,0,1&start=1,0.5,0.5", "ridge", "longer-rows", "Coin C got no observations"),
        ("start=1,0.3,0.5&hold=pi", "unused", None, "Coin C got no observations"),
        ("example=saddle&start=0.5,0.5,0.5&hold=p,q", "twins", "free", "this fit is no better"),
        ("example=two-tosses", "ridge", "longer-rows", "cannot determine 3 unknowns"),
        ("", "sound", None, "A hundred other starts do no better"),
        ("start=0.5,0.6,0.4&example=puzzle", "sound", None, "its C is the true B"),
        ("example=saddle&start=0.3,0.7,0.7", "stuck", "better-start", "higher by 8.0450"),
        ("example=saddle&start=0,0.2,0.7", "unused", "better-start", "Coin B got no observations"),
        ("example=two-maxima", "lesser", "better-start", "higher by 2.2440"),
        ("example=five-rounds", "one", None, "One coin explains"),
        ("text=5/10 5/10 4/10 6/10", "twins", None, "One coin explains"),
        ("text=HH HT TH TT HHH TTT HHT HTH THH HTT THT TTH", "one", None, "still moving"),
        ("example=lesser-maximum", "lesser", "better-start", "−491.6663"),
        ("example=book", "published_ridge", "longer-rows", "p\u00a0=\u00a00.5368"),
        ("example=exercise-9-1", "published_ridge", "longer-rows", "so the initial values decided"),
        ("example=exercise-9-1", "published_ridge", "longer-rows", "its readers’ solutions give"),
        ("example=exercise-9-3", "published_thin", None, "Datawhale’s solutions give"),
        ("example=book", "published_ridge", "longer-rows", "Li Hang’s book gives"),
        (
            "example=puzzle&hard=1",
            "hard",
            "compare-algorithms",
            "Hard EM estimates that coin B lands heads about 23%",
        ),
        (
            "example=five-rounds&hard=1",
            "lesser",
            "compare-algorithms",
            "to −32.1399; the ordinary one is −31.6690",
        ),
        ("example=five-rounds&hard=1", "lesser", "compare-algorithms", "That fit leaves a coin unused"),
        ("example=two-maxima&hard=1", "lesser", "better-start", "reach a classification log-likelihood of"),
        ("example=book&hard=1", "ridge", "longer-rows", "Coin B got no observations"),
        ("example=book&start=0.5,0.9,0.2&hard=1", "ridge", "longer-rows", "too little for any method"),
        ("example=exercise-9-3", "published_thin", None, "Component 1 rests on about 2 observations"),
    ],
)
def test_the_verdict_leads_with_what_matters_most(query, finding, offer, words):
    verdict = judged(query)
    assert (verdict.finding, verdict.offer and verdict.offer.action) == (finding, offer)
    assert words in text(verdict)
    assert ("tc-good" in verdict.html(" ")) == (finding == "sound")


def text(verdict):
    return re.sub("<.*?>", "", " ".join(verdict.sentences))


def judged(query):
    story, run = told(query)
    freed = best_run(run.family.like()) if run.family.hold else None
    return judge(story, run, best_run(run.family, run.theta[..., 0]), freed)


def test_a_hold_is_named_with_what_freeing_it_gains():
    verdict, heads = judged("text=1/10 2/10 8/10 9/10&start=0.9,0.2,0.8&hold=pi"), np.array([1, 2, 8, 9])
    p, q = 0.2, 0.8
    for _ in range(200):
        _, p, q = textbook.coin_step(heads, 10, 0.9, p, q)
    held, free = (
        textbook.coin_log_likelihood(heads, 10, *at) for at in ((0.9, p, q), (0.5, 0.150009, 0.849991))
    )
    assert (verdict.headline, verdict.offer.label) == ("This is EM’s answer with π fixed.", "Let π vary")
    assert f"higher by {free - held:.4f}" in verdict.sentences[1]
    assert "tc-good" not in verdict.html(" ")


def test_the_primer_leads_with_its_figures_and_bic_comes_second():
    verdict = judged("example=five-rounds-held")
    assert "matches the published figures" in verdict.headline
    assert (
        verdict.sentences[1]
        == "Do and Batzoglou give p\u00a0=\u00a00.80, q\u00a0=\u00a00.52 at iteration 10."
    )
    assert "BIC" in verdict.sentences[-1]
    assert judged("example=five-rounds-held&start=0.5,0.5,0.6&hold=pi").finding != "published"


def test_a_hundred_other_starts_are_a_hundred():
    assert STARTS == 100


def test_nothing_is_called_sound_before_other_starts_are_checked():
    assert judge(*told("example=two-maxima"), None).finding == "unchecked"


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

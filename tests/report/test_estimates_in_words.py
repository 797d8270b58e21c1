import re

import pytest

import threecoin as tc
from tests.report.test_verdict import judged, text
from tests.report.told import told
from threecoin.model.families.categoricals import Categoricals
from threecoin.report.estimates_in_words import in_words
from threecoin.report.stage.watch import Watch
from threecoin.report.stories.choose import tell
from threecoin.report.verdict import judge
from threecoin.scenes.registry import STORIES
from threecoin.scenes.sources import Dataset, usual_simulation
from threecoin.text import LANGUAGES, Words


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            "start=0.36,0.244,0.726",
            "coin B lands heads about 24% of the time and coin C about 73%, and A picks B about 36%",
        ),
        ("start=0,0.2,0.7", "coin C lands heads about 70% of the time"),
        ("start=1,0.25", "the coin lands heads about 25% of the time"),
        (
            "model=bags&start=0.5,0.2,0.7",
            "bag 1 gives a red ball about 20% of the time and bag 2 about 70%, and each",
        ),
        (
            "start=0.2,0.3,0.5,0.1,0.5,0.9",
            "about 10%, 50% and 90% of the time, and are picked about 20%, 30% and 50%",
        ),
        (
            "start=0.2,0.2,0.2,0.2,0.2,0.3,0.1,0.5,0.9,0.7",
            "about 10% to 90% of the time, and are picked about 20% of",
        ),
        (
            "text=4/100000 7/100000 3/100000&start=0.5,0.00003856,0.00005974",
            "about 0.0039% of the time and coin C about 0.0060%",
        ),
        (
            "example=overlapping&start=0.4,0.6,163.91,178.77,25,36",
            "163.9 and 178.8, with standard deviations of about 5.0 and 6.0",
        ),
        (
            "model=gaussians&text=1e-4 2e-4 8e-4 9e-4&start=0.5,0.5,2e-4,8e-4,1e-8,1e-8",
            "around 0.00020 and 0.00080",
        ),
        (
            "example=death-notices&start=0.36,0.64,1.256,2.663",
            "about 1.3 and 2.7 events, and account for about 36% and 64%",
        ),
        (
            "model=answers&text=110 011 101&start=0.5,0.5,0.5,0.9,0.4,0.5,0.2,0.6",
            "on “Q2”, where about 90% and 20% answer yes",
        ),
        ("example=faithful", "(eruptions, waiting) = (2.20, 82.0) and (4.70, 60.0)"),
    ],
)
def test_values_are_told_in_round_numbers(query, words):
    story, run = told(query)
    assert words in in_words(story, run.theta[..., 0])


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", STORIES)
@pytest.mark.parametrize("k", [1, 2, 3, 6])
def test_every_model_names_a_number_and_no_more_than_a_few(name, k, language):
    model = STORIES[name]
    plan = usual_simulation(model).respaced(model, k)
    truth = ",".join(map(str, plan.truth))
    story, run = told(
        f"model={name}&truth={truth}&start={truth}&columns={plan.width}&tosses=50&lang={language}"
    )
    assert 1 <= len(re.findall(r"\d[\d.]*", in_words(story, run.theta[..., -1]))) <= 12


def test_the_puzzle_says_what_it_has_found_so_far_and_at_the_end_before_bic():
    assert (
        "So far: coin B lands heads about 27% of the time and coin C about 70%, "
        "and A picks each about equally often." in Watch(*told("")).slots(3)["remark"]
    )
    assert re.match("EM estimates that coin B lands heads about 24% of the time.*BIC", text(judged("")))


def test_an_answer_is_named_by_its_own_word_which_stays_text():
    data = tc.Responses([[0, 2], [1, 0], [1, 1]], names=["a", "<b>"], answers=[None, ["<i>", "so-so", "bad"]])
    chances = [[[0.5, 0.5, 0], [0.8, 0.1, 0.1]], [[0.4, 0.6, 0], [0.2, 0.4, 0.4]]]
    run = tc.fit(data, Categoricals([0.5, 0.5], chances), max_iter=0)
    html = judge(tell(Words("en", "answers"), Dataset(data), run.family), run, None).html(" ")
    assert "differ most on “&lt;b&gt;”, where about 80% and 20% answer “&lt;i&gt;”" in html


def test_fixed_weights_are_not_told_as_a_finding():
    story, run = told("example=faithful&hold=weights")
    assert "%" not in in_words(story, run.theta[..., -1])

"""Simulations, whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest

from tests import textbook
from tests.report.test_verdict import judged, text
from tests.report.told import told
from threecoin.model.engine.runs import run_from
from threecoin.model.inference.diagnosis import far_from_truth
from threecoin.model.starts.seeding import usual_start
from threecoin.scenes.registry import COINS, MODELS
from threecoin.scenes.sources import usual_simulation

THREE_COINS = "truth=0.3,0.3,0.4,0.17,0.5,0.83&start=0.3,0.3,0.4,0.2,0.5,0.8"


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize("k", [1, 2, 3, 4, 5, 6])
def test_em_comes_near_the_truth_of_every_simulation_on_offer(model, k):
    plan = usual_simulation(model).respaced(model, k)
    for seed in range(1, 6 if k < 5 else 2):
        dataset = replace(plan, seed=seed).load(model)
        family = model.family(dataset.data, k)
        run = run_from(family, usual_start(family))
        assert (run.stop, far_from_truth(run, dataset.truth)) == ("converged", None)
        assert np.abs(run.theta[0, :, -1] - 1 / k).max() < 0.1


def test_sizes_follow_the_number_of_coins_unless_the_user_has_set_them():
    usual = usual_simulation(COINS)
    assert [(plan.size, plan.tosses) for plan in (usual.respaced(COINS, k) for k in (3, 4))] == [
        (300, 30),
        (400, 50),
    ]
    assert replace(usual.respaced(COINS, 4).respaced(COINS, 2), truth=usual.truth) == usual
    own = replace(usual, size=77).respaced(COINS, 3)
    assert (own.size, own.tosses) == (77, 30)


def test_data_too_short_to_come_near_are_never_green():
    findings = set()
    for seed in range(1, 13):
        query = f"{THREE_COINS}&size=60&tosses=10&seed={seed}"
        (story, run), verdict = told(query), judged(query)
        end = run.theta[:, np.argsort(run.theta[1, :, -1]), -1]
        far = np.abs(end - story.truth).max() > 0.1
        if verdict.finding != "lesser":
            assert ("tc-good" in verdict.html(" "), "where the truth is" in text(verdict)) == (not far, far)
        findings.add(verdict.finding)
    assert {"far", "sound"} <= findings


def test_the_data_are_blamed_only_where_the_answer_is_likelier_than_the_truth():
    query = "truth=0.4,0.3,0.8&size=12&tosses=10&seed=1&start=0.5,0.7,0.2"
    (story, run), verdict = told(query), judged(query)
    data = story.family.data
    found, true = (textbook.coin_log_likelihood(data.heads, 10, *at) for at in (run.final, (0.4, 0.3, 0.8)))
    assert (verdict.finding, found > true) == ("far", True)
    assert f"π = {run.final.pi:.4f} where the truth is 0.6." in text(verdict)  # B and C have changed names


def test_a_model_that_cannot_be_the_truth_does_not_blame_the_data():
    verdict = judged("model=gaussians&truth=0.5,0.5,0,20,1,9&size=500&start=0.5,0.5,0,20,4,4&shared=1")
    assert verdict.finding == "sound"


def test_every_chance_of_a_rating_is_set_against_the_truth():
    _, run = told("example=diners")
    end = run.theta[..., -1]
    assert far_from_truth(run, end) is None
    shifted = end.copy()
    shifted[-2:, 0] = np.where(end[-2:, 0] > 0.5, 0.05, 0.95)
    assert far_from_truth(run, shifted).entry in [(len(end) - 1, 0), (len(end) - 2, 0)]

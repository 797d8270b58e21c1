"""The numbers that the working shows, against sums made here."""

import re

import numpy as np
import pytest
from pytest import approx

from tests import textbook
from tests.report.told import told
from threecoin.model.explain.counting import credited
from threecoin.report.tables import by_hand


def shown(formulas):
    return [[float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", formula.worked)] for formula in formulas]


def m_step(query, component=0):
    story, run = told(query)
    return shown(story.m_formulas(credited(run.family, run.theta[..., 0]), run.theta[..., 1], component)), run


def test_the_two_coins_m_step_is_the_primers():
    # Do and Batzoglou's figure 1b: 21.3 heads and 8.6 tails for one coin, 11.7 and 8.4 for the other.
    (pi, p, q), _ = m_step("example=five-rounds")
    assert pi == approx([2.99, 5, 0.6], abs=0.01)
    assert p == approx([21.3, 21.3, 8.6, 0.71], rel=0.007)
    assert q == approx([11.7, 11.7, 8.4, 0.58], rel=0.007)


def test_the_formulas_for_one_of_three_coins():
    query, chances = "example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8", np.array([0.1, 0.4, 0.8])
    (pi, p), run = m_step(query, 1)
    h = run.family.data.heads[:, None]
    terms = [0.2, 0.3, 0.5] * chances**h * (1 - chances) ** (10 - h)
    mu = terms[:, 1] / terms.sum(axis=1)
    heads, tails = mu @ h[:, 0], mu @ (10 - h[:, 0])
    assert pi == approx([mu.sum(), 8, mu.mean()], abs=1e-4)
    assert p == approx([heads, heads, tails, heads / (heads + tails)], abs=1e-4)
    term, share = shown(told(query)[0].e_formulas(run.theta[..., 0], 1, 1))
    assert term == approx([0.3, 0.4, 1, 0.6, 9, terms[1, 1]], abs=1e-6)
    assert share[-1] == approx(mu[1], abs=1e-4)


@pytest.mark.parametrize("origin", [0, 1_700_000_000])
def test_the_gaussian_m_step(origin):
    x, start = np.array([0, 1, 3, 4, 9, 12, 15]) + origin, ([0.4, 0.6], [origin + 2, origin + 9], [9, 16])
    numbers = ",".join(str(n) for field in start for n in field)
    (weight, mean, variance), _ = m_step(f"model=gaussians&text={' '.join(map(str, x))}&start={numbers}", 1)
    terms = textbook.gaussian_terms(x, *start)
    gamma = terms[:, 1] / terms.sum(axis=1)
    size, mu = gamma.sum(), gamma @ x / gamma.sum()
    assert weight == approx([size, 7, size / 7], abs=1e-4)
    assert mean == approx([gamma @ x, size, mu], abs=1e-4)
    assert variance == approx([gamma @ (x - mu) ** 2, size, gamma @ (x - mu) ** 2 / size], abs=1e-4)


def test_each_true_component_stands_beside_the_one_that_found_it_whatever_is_held():
    story, run = told("example=lesser-maximum&start=0.35,0.45,0.2,9,0,15,1,1,1&hold=weights")
    table = by_hand.counting_table(story, run, by_hand.counted_visibly(story, run), run.iterations)
    cells = np.reshape(re.findall(r"<td>(.*?)</td>", table.replace("−", "-")), (9, 4)).astype(float)
    assert cells[3:6, 0].tolist() == [0, 9, 15]
    assert cells[3:6, 3] == approx([0, 9, 15], abs=0.4)
    assert "its 2 is the true 1" in table

"""The numbers that the working shows, against sums made here."""

import re

import numpy as np
import pytest
from pytest import approx

from tests import textbook
from tests.report.told import told
from threecoin.model.explain.bound import lower_bound
from threecoin.model.explain.enumeration import enumerate_hidden
from threecoin.model.explain.updates import update_of
from threecoin.report.tables import by_hand
from threecoin.report.working.derivation import down_to_q, to_the_update
from threecoin.report.working.sums import Fraction, updated
from threecoin.scenes.registry import MODELS


def shown(formulas):
    return [[float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", formula.worked)] for formula in formulas]


def fractions(query):
    story, run = told(query)
    theta, improved = run.theta[..., :2].transpose(2, 0, 1)
    updates = [(q, update_of(run.family, improved, q.slot, q.component)) for q in updated(story)]
    return [Fraction(story, q, update, update.sums(theta), improved) for q, update in updates], run


def m_step(query, component=None):
    each, run = fractions(query)
    return shown(f.formula() for f in each if component in (None, f.quantity.component)), run


def test_the_two_coins_m_step_is_the_primers():
    # Do and Batzoglou's figure 1b: 21.3 heads and 8.6 tails for one coin, 11.7 and 8.4 for the other.
    (pi, p, q), _ = m_step("example=five-rounds")
    assert pi == approx([2.99, 5, 0.6], abs=0.01)
    assert p == approx([21.3, 21.3 + 8.6, 0.71], rel=0.007)
    assert q == approx([11.7, 11.7 + 8.4, 0.58], rel=0.007)


def test_the_formulas_for_one_of_three_coins():
    query, chances = "example=two-maxima&start=0.2,0.3,0.5,0.1,0.4,0.8", np.array([0.1, 0.4, 0.8])
    (pi, p), run = m_step(query, 1)
    h = run.family.data.heads[:, None]
    terms = [0.2, 0.3, 0.5] * chances**h * (1 - chances) ** (10 - h)
    mu = terms[:, 1] / terms.sum(axis=1)
    heads, tails = mu @ h[:, 0], mu @ (10 - h[:, 0])
    assert pi == approx([mu.sum(), 8, mu.mean()], abs=1e-4)
    assert p == approx([heads, heads + tails, heads / (heads + tails)], abs=1e-4)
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
    cells = np.reshape(
        re.findall(r"<td>(.*?)</td>", re.sub(r"\d+/\d+ = ", "", table.replace("−", "-"))), (9, 4)
    ).astype(float)
    assert cells[3:6, 1].tolist() == [0, 9, 15]
    assert cells[3:6, 3] == approx([0, 9, 15], abs=0.4)
    assert "its 2 is the true 1" in table


def test_the_primers_first_panel_counts_the_visible_coins():
    story, run = told("example=five-rounds")
    table = by_hand.counting_table(story, run, by_hand.counted_visibly(story, run), 0)
    assert "24/30 = 0.8000" in table
    assert "9/20 = 0.4500" in table


def test_frequencies_are_in_the_formula_and_in_the_sums():
    (pi, *_), _ = fractions("example=saxony")
    assert "f_j" in pi.formula().general
    assert pi.totals[1] == "6115"


def test_q_counts_each_of_the_families_that_a_row_stands_for():
    story, run = told("example=saxony")
    before, after = (run.family.form.numbers(run.theta[..., i]) for i in (0, 1))
    boys = [0, 0, 0, 1]  # three families have no boy, and twenty-four have one
    terms = np.array(textbook.coin_terms(boys, 12, *before))
    q = (terms / terms.sum(axis=0) * np.log(textbook.coin_terms(boys, 12, *after))).sum()
    listed = enumerate_hidden(run.family, run.theta[..., 0], run.theta[..., 1], 4)
    assert listed.q == approx(q) == listed.closed_form
    assert by_hand.enumeration_table(story, listed).count("0 of 12") == 3


def test_a_sequences_weight_is_shown_as_the_product_that_it_is():
    story, run = told("example=book")
    listed = enumerate_hidden(run.family, run.theta[..., 0], run.theta[..., 1], 2)
    assert "0.3636 × 0.3636 = 0.1322" in by_hand.enumeration_table(story, listed)


def test_the_derivation_uses_no_letter_of_a_coin_or_a_face():
    story, run = told("example=book")
    bound = lower_bound(run.family, run.theta[..., 0], run.theta[..., 1])
    lines = [part for line in down_to_q(story, run.theta[..., 0], bound, 0) for part in line]
    assert not re.search(r"\b[ABCHT]\b", " ".join([*lines, by_hand.bound_table(story, bound, 0)]))


def test_the_derivation_of_the_books_example():
    # With μ = 4/11 for six heads and 8/17 for four tails, from π, p, q = 0.4, 0.6, 0.7.
    (_, p, _), run = fractions("example=book")
    bound = lower_bound(run.family, run.theta[..., 0], run.theta[..., 1])
    height, shares, lower, q = (line[1:] for line in shown(down_to_q(p.story, run.theta[..., 0], bound, 0)))
    assert height == lower == approx([6 * np.log(0.66) + 4 * np.log(0.34)], abs=1e-4)
    assert shares == approx([4 / 11, 7 / 11], abs=1e-4)
    by_row = [6 * (4 * np.log(0.24) + 7 * np.log(0.42)) / 11, 4 * (8 * np.log(0.16) + 9 * np.log(0.18)) / 17]
    assert q == approx([sum(by_row), height[0] - sum(by_row)], abs=2e-4)
    part, slope, update = shown(to_the_update(p))
    assert part[:2] == slope[:2] == approx([24 / 11, 32 / 17], abs=1e-4)
    assert update[-1] == approx(51 / 95, abs=1e-4)


def evaluated(latex, symbol, value):
    """The left side of a worked line, as arithmetic."""
    text = latex.removesuffix(" = 0").replace(symbol, f"({value!r})")
    text = re.sub(r"\\frac{([^{}]*)}{([^{}]*)}", r"((\1)/(\2))", text)
    return eval(text.replace("\\,", "*").replace("^", "**").replace("2(", "2*("))


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_each_derivative_as_printed_changes_sign_at_the_next_estimate(model):
    each, _ = fractions(f"model={model.name}")
    for fraction in each:
        slope, x = to_the_update(fraction)[1].worked, fraction.value
        if not fraction.aside and abs(x) > 0.01 and abs(1 - x) > 0.02:
            below, above = (evaluated(slope, fraction.written.symbol, x * by) for by in (0.995, 1.005))
            assert below * above < 0, slope


def test_a_collapse_shows_its_own_sum_and_not_the_floor():
    each, run = fractions("model=gaussians&text=1,2,3,4,20&start=0.5,0.5,2,20,1,0.01")
    assert run.theta[2, 1, 1] > 0
    assert [f.collapses for f in each] == [False] * 5 + [True]
    assert shown([each[-1].formula()]) == [[0, 1, 0]]


@pytest.mark.parametrize(
    ("query", "iteration", "words"),
    [
        ("example=saddle", 0, "not over"),
        ("example=collapse", -2, "without limit"),
        ("example=book", 0, "on top of each other"),
        ("example=book", 1, "stays here"),
        ("example=five-rounds", 0, "must rise"),
    ],
)
def test_why_it_climbs_says_what_is_so(query, iteration, words):
    story, run = told(query)
    i = iteration % (run.iterations + 1)
    bound = lower_bound(run.family, run.theta[..., i], run.theta[..., min(i + 1, run.iterations)])
    assert words in by_hand.bound_in_words(story, run, bound, i)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("model=answers", 2 + 2 * 8),
        ("model=points", 2 + 2 * (2 + 3)),
        ("model=points&shared=1", 2 + 2 * 2 + 3),
    ],
)
def test_the_m_step_works_out_every_parameter_once(query, count):
    assert len(updated(told(query)[0])) == count

from xml.etree import ElementTree

import pytest

from tests.report.told import told
from threecoin.report.markup import formula
from threecoin.scenes.registry import MODELS


def lines(latex):
    root = ElementTree.fromstring(formula(latex).replace("<br>", ""))
    return ["".join(line.itertext()) for line in root]


def test_each_line_is_set_apart():
    assert lines(r"\begin{aligned}&\mu = 1 \\[0.2em] &= \mathbf{2}\end{aligned}") == ["μ=1", "=2"]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_no_latex_is_left_in_an_e_step(model):
    story, run = told(f"model={model.name}")
    for each in story.e_formulas(run.theta[..., 0], 0, 0):
        text = "".join(lines(each.general) + lines(each.worked))
        assert "=" in text
        assert not set(text) & set("\\&{}")

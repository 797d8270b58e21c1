"""A family is known only by being registered, and two may share their data."""

from typing import Any, NamedTuple

import pytest

import threecoin as tc
from threecoin.model.families.gaussians import GaussianFamily
from threecoin.model.families.parameters import Form
from threecoin.model.inference.checks.values import ValuesCheck
from threecoin.model.registry import FAMILIES, check_of
from threecoin.report.stories.choose import STORY_OF
from threecoin.scenes.registry import MODELS

DATA = tc.Values([1, 2, 3, 7, 8, 9])


class Others(NamedTuple):
    weights: Any
    means: Any
    variances: Any


class OtherFamily(GaussianFamily):
    forms = (Form(Others, *GaussianFamily.forms[0].parameters),)


class OtherCheck(ValuesCheck):
    pass


def test_every_family_has_a_story_and_a_model():
    assert set(FAMILIES) == set(STORY_OF) == {model.family for model in MODELS}


def test_defining_a_family_or_a_check_changes_nothing():
    assert type(tc.find_groups(DATA).model.check) is ValuesCheck
    with pytest.raises(tc.InputError, match="Gaussians"):
        tc.fit(DATA, Others([0.5, 0.5], [2, 8], [1, 1]))


def test_a_start_picks_among_the_families_of_the_same_data(monkeypatch):
    monkeypatch.setitem(FAMILIES, OtherFamily, OtherCheck)
    other, usual = tc.fit(DATA, Others([0.5, 0.5], [2, 8], [1, 1])).family, tc.fit(DATA).family
    assert (type(other), type(check_of(other))) == (OtherFamily, OtherCheck)
    assert (type(usual), type(check_of(usual))) == (GaussianFamily, ValuesCheck)

import re
from string import Formatter

import pytest

from tests.server import ROOT
from threecoin.text import Words, catalogue

ENGLISH, CHINESE = catalogue("en"), catalogue("zh")
TERMS = {key.rpartition(".")[2] for key in ENGLISH if key.startswith("term.")}


def placeholders(text):
    """Terms are left out: each language inflects them its own way."""
    names = {name for _, name, _, _ in Formatter().parse(text) if name}
    return {name for name in names if name.lower() not in TERMS}


def test_both_languages_have_the_same_keys_and_placeholders():
    assert ENGLISH.keys() == CHINESE.keys()
    assert [key for key in ENGLISH if placeholders(ENGLISH[key]) != placeholders(CHINESE[key])] == []


def test_no_sentence_was_left_in_english():
    assert [
        key for key, text in CHINESE.items() if re.search(r"([a-z]+ ){3}", re.sub("{.*?}", "", text))
    ] == []


def test_every_key_that_the_source_names_exists():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "threecoin").rglob("*.py"))
    named = set(re.findall(r'\b(?:say|words)\(\s*"([\w.-]+)"', source))
    named |= {f"error.{code}" for code in re.findall(r'\b(?:InputError|Question)\(\s*"(\w+)"', source)}
    assert len(named) > 200
    assert named - ENGLISH.keys() == set()


@pytest.mark.parametrize("term", ["三硬币模型", "隐变量", "对数似然", "响应度"])
def test_chinese_uses_the_books_terms(term):
    assert any(term in text for text in CHINESE.values())


def test_a_story_changes_the_terms_and_counts_agree_in_number():
    values = {"n": 1, "m": 1000, "h": 1}
    assert Words()("summary.even", **values) == "1 observation of 1,000 tosses, 1 head"
    assert Words("en", "bags")("summary.even", **values) == "1 observation of 1,000 draws, 1 red ball"


def test_chinese_is_spaced_by_what_is_filled_in():
    coins, bags = Words("zh"), Words("zh", "bags")
    assert coins("formula.responsibility").startswith("硬币 B 的响应度")
    assert bags("formula.responsibility").startswith("1 号袋的响应度")
    assert bags("sheet.give", row=3, name="1 号袋") == "把第 3 个观测分给 1 号袋"
    assert coins("sheet.give", row=3, name="硬币 B") == "把第 3 个观测分给硬币 B"

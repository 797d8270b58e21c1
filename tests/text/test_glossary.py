import re
from html import unescape

import pytest

from threecoin.report.glossary import WORKED_OUT, glossed, term
from threecoin.text import GLOSSED, LANGUAGES, Words, catalogue


def marked(text):
    return {entry for entry, _ in GLOSSED.findall(text)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_marked_term_has_a_definition_of_one_or_two_sentences(language):
    texts = catalogue(language)
    assert {key.split(".")[1] for key in texts if key.endswith(".definition")} == WORKED_OUT.keys()
    assert set().union(*map(marked, texts.values())) <= WORKED_OUT.keys()
    assert [key for key, text in texts.items() if "[[" in GLOSSED.sub("", text)] == []
    for entry in WORKED_OUT:
        assert len(re.findall(r"\. |\.$|。", Words(language)(f"glossary.{entry}.definition"))) in (1, 2)


def test_both_languages_mark_the_same_terms():
    english, chinese = map(catalogue, LANGUAGES)
    assert [key for key in english if marked(english[key]) != marked(chinese[key])] == []


def test_a_term_carries_its_name_in_the_other_language():
    assert 'data-other="隐变量"' in term(Words("en"), "hidden")
    assert 'data-other="Hidden variable"' in term(Words("zh"), "hidden")
    assert "which bag the observation came from" in term(Words("en", "bags"), "hidden")


@pytest.mark.parametrize(
    ("language", "template", "plain", "words"),
    [
        ("en", "{x} is [[hidden|a {coin}]], [[q|Q]]", "<b>[[q|B]] is a coin, Q", ["a coin", "Q"]),
        (
            "zh",
            "{x}是 [[q|Q 函数]]的[[hidden|{first}]]吗",
            "<b>[[q|B]]是 Q 函数的硬币 B 吗",
            ["Q 函数", "硬币 B"],
        ),
    ],
)
def test_marks_change_no_word_and_filled_in_text_stays_text(monkeypatch, language, template, plain, words):
    monkeypatch.setitem(catalogue(language), "made_up", template)
    say, values = Words(language), {"x": "<b>[[q|B]]"}
    markup = str(glossed(say, "made_up", **values))
    assert say("made_up", **values) == plain == unescape(re.sub("<.*?>", "", markup))
    assert re.findall(r">([^<]*)</span>", markup) == words

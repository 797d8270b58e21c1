"""One term for one idea: the textbook's. The words that each replaced must not come back."""

import re

import pytest

from threecoin.text import GLOSSED, catalogue

REPLACED = {
    "en": {
        "the three-coin model": r"\bbent\b",
        "observation": r"\btrials?\b",
        "initial values": r"\b(first|random|next|better) guess",
        "responsibility": r"\bwhose each|\bcredited|\bshar(es?|ed|ing) (\w+ ){0,2}(out|between)\b|its share",
        "component": r"(?<!latent )\bclasses\b|\b(each|hidden|which) class\b|^class\b(?! list)",
        "fixed": r"\bheld\b|\bholding\b|^hold\b|\ba hold\b|\bthe holds?\b",
        "local maximum": r"\blesser\b|\bhills?\b|\bsummits?\b",
        "not identifiable": r"\bridges?\b",
        "kept for comparison": r"\b(un)?pin(s|ned)?\b",
        "random initial values": r"\bswarm|\brelease",
    },
    "zh": {
        "观测": "试验",
        "初值": "的猜测|猜测值|随机猜测",
        "响应度": "份额|分摊",
        "分模型": "(?<!潜)类别",
        "局部极大值": "山顶|山峰|矮",
        "不可识别": "岭",
        "加入对比": "钉",
        "随机初值": "放出",
    },
}


@pytest.mark.parametrize(
    ("language", "term"), [(language, term) for language, terms in REPLACED.items() for term in terms]
)
def test_no_sentence_has_the_words_that_a_term_replaced(language, term):
    sentences = {
        key: re.sub("{.*?}", "", GLOSSED.sub(r"\2", text)) for key, text in catalogue(language).items()
    }
    replaced = re.compile(REPLACED[language][term], re.IGNORECASE)
    assert {key: found[0] for key, text in sentences.items() if (found := replaced.search(text))} == {}

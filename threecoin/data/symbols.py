"""How people write a toss or a number. Typed text and files share these spellings."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice

Vocabulary = Mapping[str, str]  # each word for a toss, as "1" or "0"

# Heads | tails. The first line wins a tie, so T is tails unless the company it keeps makes it true.
_OPPOSITES = """1 | 0
h head heads 正 正面 | t tail tails 反 反面
r red 红 红球 红色 紅 | w white 白 白球 白色
p pass passed success ok 合格 及格 通过 成功 | f fail failed failure ng 不合格 不及格 不通过 未通过 失败
y yes 是 | n no 否
t true 真 | f false 假
correct right 对 正确 ✓ ✔ √ | incorrect wrong 错 错误 ✗ ✘ ×
positive 阳性 | negative 阴性
win won | loss lose lost
hit | miss"""
VOCABULARIES = [
    {word: toss for toss, side in zip("10", line.split("|"), strict=True) for word in side.split()}
    for line in _OPPOSITES.splitlines()
]
SIDES = {word: toss for words in reversed(VOCABULARIES) for word, toss in words.items()}

_WORDS = sorted(SIDES.keys() - {"0", "1"}, key=len, reverse=True)
_PART = re.compile(r"""[^\s,;、|\[\]()'"]+""")
# Words in Latin letters run together only as initials, so that "north" is not five tosses.
_PIECE = re.compile("|".join([*(word for word in _WORDS if not word.isascii()), "."]))
AS_FLOAT = re.compile(r"[01](?:\.0*+(?:e\+?00?)?|e\+00)")

# 5/10, 5 of 10, 3正2反, 5H,5T or 正3反2. An initial must touch its number: "1 H 2 T" is a numbered list.
_SIDE = rf"(?=[^\d\s,])(?:{'|'.join(_WORDS)})(?![a-z])"
_NUMBER_FIRST = rf"[0-9]{{1,18}}+(?: (?![a-z]\b))?[次个]?{_SIDE}"
_WORD_FIRST = rf"(?=[^\d\s,]++ ?\d)(?![a-z] ){_SIDE}[:=]? ?[0-9]{{1,18}}+[次个]?"
TALLY = rf"{_NUMBER_FIRST}[ ,、]*+{_NUMBER_FIRST}|{_WORD_FIRST}[ ,、]*+{_WORD_FIRST}"
FRACTION = re.compile(r"([0-9]{1,18}) *+(?:/|of|out of) *+([0-9]{1,18})")
_TALLY, _SIDE_WORD = re.compile(TALLY), re.compile(_SIDE)

_FROM_R = re.compile(r"^ *+\[(?:1\] ++[^\s\[,]|,1\])", re.MULTILINE)
_R_MARKS = re.compile(r"^(?:> |Levels: ).*+|\n *+\[(?!1\])\d++\]|\[(?:1|\d++,|,\d++)\]", re.MULTILINE)

INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f"))
# One character for one, so that positions hold. NFKC would also turn 10² into 102.
PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‐‑﹣。⁄【】〔〕“”‘’「」\u3000\u00a0\u202f\u2009", '-----./[][]""\'\'""    '
)


def without_r_marks(text: str) -> str:
    """What R printed, with spaces for its positions, such as [6], and for the line breaks that it added."""
    return _R_MARKS.sub(lambda mark: " " * len(mark[0]), text) if _FROM_R.search(text[:1000]) else text


def tosses_in(text: str) -> list[str]:
    """The word for each toss in lower-case text such as "hht" or "pass, fail". Empty for anything else."""
    found: list[str] = []
    for part in _PART.findall(text):
        found += [part] if part in SIDES else [part[0]] if AS_FLOAT.fullmatch(part) else _PIECE.findall(part)
    different = set(found)
    return found if any(different <= words.keys() for words in VOCABULARIES) else []


def vocabulary_of(times: Mapping[str, int]) -> Vocabulary:
    """The one that most of these texts are written in."""
    used = Counter[frozenset[str]]()
    for text in islice(times, 200):
        used[frozenset(tosses_in(text[:1000]))] += times[text]
    return max(VOCABULARIES, key=lambda words: sum(n for some, n in used.items() if some <= words.keys()))


def spell(text: str, words: Vocabulary) -> str:
    """Tosses in ones and zeros. Empty unless they are all in this vocabulary."""
    found = tosses_in(text)
    return "".join(map(words.__getitem__, found)) if set(found) <= words.keys() else ""


def read_count(text: str) -> tuple[int, int] | None:
    """Heads and tosses from a fraction, or from a tally of two opposites."""
    if fraction := FRACTION.fullmatch(text):
        return int(fraction[1]), int(fraction[2])
    if not _TALLY.fullmatch(text):
        return None
    sides, numbers = _SIDE_WORD.findall(text), list(map(int, re.findall("[0-9]+", text)))
    spelt = spell(" ".join(sides), vocabulary_of(Counter(sides)))
    return (numbers[spelt.index("1")], sum(numbers)) if spelt in ("10", "01") else None


def shortened(text: str, most: int = 30) -> str:
    """Text short and plain enough to quote in a message."""
    shown = "".join(
        symbol if symbol.isprintable() else " " if symbol.isspace() else "�" for symbol in text[:most]
    )
    return shown + "…" * (len(text) > most)

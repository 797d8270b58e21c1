"""How people write a toss or a number. Typed text and files share these spellings."""

import re
from collections.abc import Collection, Mapping

Spellings = Mapping[str, str]

_HEADS = """1 h head heads 正 正面 r red 红 红球 红色 紅 p pass passed y yes true 是 真 对 正确 correct right
success ok positive win won hit 合格 及格 通过 成功 阳性 ✓ ✔ √"""
_TAILS = """0 t tail tails 反 反面 w white 白 白球 白色 f fail failed n no false 否 假 错 错误 incorrect wrong
failure ng negative loss lose lost miss 不合格 不及格 不通过 未通过 失败 阴性 ✗ ✘ ×"""
_OUTCOMES = dict.fromkeys(_HEADS.split(), "1") | dict.fromkeys(_TAILS.split(), "0")

# Words in Latin letters run together only as initials, so that "north" is not five tosses.
ALPHABETS = ("01", "ht", "tf", "rw", "pf", "yn", "正反", "红白")
_CHINESE = sorted((word for word in _OUTCOMES if not word.isascii()), key=len, reverse=True)
_CHINESE_WORD = re.compile("|".join(_CHINESE))
_WRITTEN_AS_FLOAT = re.compile(r"[01](?:\.0*+)?(?:e\+00)?")

FRACTION = re.compile(r"([0-9]{1,18}) *+(?:/|of|out of) *+([0-9]{1,18})")

INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f"))
# One character for one, so that positions hold. NFKC would also turn 10² into 102.
PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‐‑﹣。⁄【】〔〕“”‘’「」\u3000\u00a0\u202f\u2009", '-----./[][]""\'\'""    '
)


def outcome_words(written: Collection[str]) -> Spellings:
    """Each word for a toss, as "1" or "0". T is tails, unless the company it keeps makes it true."""
    runs = [word for word in written if word in ("true", "false") or not word.strip("tf")]
    if not any("f" in word or word == "true" for word in runs):
        return _OUTCOMES
    if any(word.startswith("head") or ("h" in word and not word.strip("ht")) for word in written):
        return {word: toss for word, toss in _OUTCOMES.items() if word != "f"}
    return _OUTCOMES | {"t": "1"}


def spell_tosses(word: str, words: Spellings) -> str | None:
    """A lower-case word or run, such as "pass" or "hht", in ones and zeros. None if it is neither."""
    if word in words:
        return words[word]
    if not word.strip("01"):
        return word or None
    if _WRITTEN_AS_FLOAT.fullmatch(word):
        return word[0]
    for first, second in map(tuple, ALPHABETS):
        if not word.strip(first + second) and first in words and second in words:
            return word.replace(first, words[first]).replace(second, words[second])
    found = _CHINESE_WORD.findall(word)
    return "".join(map(words.__getitem__, found)) if sum(map(len, found)) == len(word) else None


def first_stranger(word: str) -> int | None:
    """Where a run of tosses, such as "1101201", goes wrong. None if it does not look like a run."""
    for alphabet in ALPHABETS:
        if 2 * sum(map(word.count, alphabet)) > len(word) >= 4 and word.strip(alphabet):
            return len(word) - len(word.lstrip(alphabet))
    return None


def shortened(text: str, most: int = 30) -> str:
    """Text short and plain enough to quote in a message."""
    shown = "".join(
        symbol if symbol.isprintable() else " " if symbol.isspace() else "�" for symbol in text[:most]
    )
    return shown + "…" * (len(text) > most)

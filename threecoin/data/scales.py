"""The answers to a question as people write them: which are slips, and in what order the rest stand.

Typed text and files share these rules. Every text here is in lower case and plain characters.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple
from unicodedata import normalize

from threecoin.data import symbols
from threecoin.model.observations import MAX_ANSWERS, YES_NO, Answers

_RARE = 0.05  # of a question's answers
_OFF_SCALE = 100  # the rank of "don't know", which comes last

# From low to high. A word may also be strengthened, weakened or negated, as in "not very good".
_WORDS = {
    -3: "never|terrible|awful|much worse|从不|从来不|从未|没有|无",
    -2: "no|poor|bad|low|worse|rarely|hard|difficult|oppose|against|negative|否|差|低|反对|很少|极少|困难|难",
    -1: "seldom|occasionally|below average|little|a little|mild|偶尔|较少|轻度",
    0: """neutral|undecided|unsure|not sure|uncertain|maybe|average|fair|ok|okay|so-so|medium|moderate|same
        |about the same|sometimes|partly|一般|中立|中|中等|中度|普通|还行|还可以
        |不确定|说不清|无所谓|也许|有时""",
    1: "above average|良|良好",
    2: """yes|agree|satisfied|likely|good|important|useful|helpful|easy|happy|true|interested|confident|high
        |better|support|positive|often|frequently|severe|是|同意|满意|符合|赞成|赞同|支持|重要|喜欢|愿意|可能|好|高
        |容易|经常|重度""",
    3: "usually|much better|a lot|great|优|优秀",
    4: "always|excellent|总是",
    _OFF_SCALE: """don't know|dont know|do not know|dk|no opinion|not applicable|prefer not to say|other
        |不知道|不清楚|不适用|其他|其它""",
}
_RANKS = {word.strip(): rank for rank, words in _WORDS.items() for word in words.split("|")}
# How far each takes a word from the middle, where the word alone goes 2.
_DEGREES = {
    4: "extremely|completely|totally|definitely|极其|极|完全",
    3.5: "非常|十分",
    3: "strongly|very|highly|很|强烈",
    1.7: "mostly|quite|比较|较",
    1.5: "moderately|fairly|probably|基本",
    1.2: "somewhat|tend to",
    1: "slightly|有点|有些",
    -1: "not very|not so|not too|not really|不太|不大|不怎么|不很",
    -2: "not|dis|un|不",
    -4: "not at all|一点也不|根本不",
}
_PREFIXES = sorted(
    ((prefix, degree) for degree, words in _DEGREES.items() for prefix in words.split("|")),
    key=lambda pair: -len(pair[0]),
)
_NEITHER = re.compile(r"neither .+ nor .+|既不.+也不.+")
_WHOLE = re.compile(r"([-+]?\d{1,9})(?:[.,]0+)?")
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d*)?e\+?0?\d")
_NUMBERED = re.compile(r"(?:under |less than |<=?|over |more than |>=?)?\(?([-+]?\d{1,9})(?![.,]?\d)")
_LETTERED = re.compile(r"\(?([a-j])(?:$|[.):、])")


class Scale(NamedTuple):
    """One question. A text that has no code is a slip."""

    answers: Answers  # in order, or YES_NO
    codes: dict[str, int]
    familiar: bool  # whether they are plainly answers, and not just any recurring words or numbers


def whole(text: str) -> str:
    """One spelling of an answer: 4 for a cell that has been formatted as 4.0 or 4e+00."""
    if _EXPONENT.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    return str(int(number[1])) if (number := _WHOLE.fullmatch(text)) else normalize("NFC", text)


def rank(text: str, depth: int = 2) -> float | None:
    """Where an answer in words stands on its scale, if that is known."""
    if text in _RANKS or _NEITHER.fullmatch(text):
        return _RANKS.get(text, 0)
    for prefix, degree in _PREFIXES * (depth > 0):
        if text.startswith(prefix):
            # After a whole word such as "very", any quality will do.
            any_word = text[len(prefix) :].startswith(" ") or not text.isascii()
            rest = text[len(prefix) :].strip()
            quality = rank(rest, depth - 1) if rest else 2 * (abs(degree) != 2) or None
            if quality is not None or (any_word and rest):
                return (_quality(rest) if quality is None else quality) * degree / 2
    return None


def _quality(word: str) -> float:
    """The rank of a word that is not listed, such as "clear" or "unclear"."""
    return -2 if word.startswith(("un", "dis")) else 2


def is_answer(text: str) -> bool:
    """Whether it is more likely an answer than the name of a question, as "Satisfied" may be."""
    return rank(text) is not None and (
        _RANKS.get(text) != 2 or text in ("agree", "同意", "good", "high", "often")
    )


def _ranks(texts: Sequence[str]) -> dict[str, float]:
    """Of those that have one: by their numbers or letters if most are so marked, or else by their words."""
    numbers = {
        text: int(found[1])
        + 0.5 * (text.startswith((">", "over", "more")) - text.startswith(("<", "und", "less")))
        for text in texts
        if (found := _WHOLE.fullmatch(text) or _NUMBERED.match(text))
    }
    letters = {text: float(ord(found[1])) for text in texts if (found := _LETTERED.match(text))}
    words = {text: place for text in texts if (place := rank(text)) is not None}
    # "Clear" is known by "very clear" and "unclear" beside it.
    for text in (text for text in texts if text not in words and len(text) > 1):
        if any(other.endswith(text) for other in words):
            words[text] = _quality(text)
    for text in (text for text in texts if text not in words):
        if words.get(stem := re.sub("^(un|dis|in|im)", "", text)) == 2 and stem != text:
            words[text] = -2
    last = {text: 1e10 for text, place in words.items() if place == _OFF_SCALE}
    return max(numbers | last, letters | last, words, key=len)


def _is_rare(text: str, times: Mapping[str, int]) -> bool:
    return times[text] <= max(1, _RARE * sum(times.values()))


def _scale(times: Counter[str], words: symbols.Vocabulary, ratings: bool) -> Scale:
    """`ratings` says whether the table has too many numbers besides 0 and 1 for them to be slips."""
    if not times.keys() <= words.keys():
        words = symbols.vocabulary_of(times)
    sides, digits = {text: int(words[text]) for text in times if text in words}, "1" in words
    rest = [text for text in times if text not in sides]
    between = [text for text in rest if rank(text) in (0, _OFF_SCALE)]
    usual = [
        t for t in rest if not (digits or t in symbols.SIDES or _WHOLE.fullmatch(t) or _is_rare(t, times))
    ]
    if _are_most(sides, times) and not (between or usual or (rest and digits and ratings)):
        return Scale(YES_NO, sides, True)
    ranks = _ranks(list(times))
    if sides and not digits and rest == between:
        ranks = {text: 4 * sides[text] - 2 if text in sides else rank(text) or 0 for text in times}
    numbered = _are_most(ranks, times) and any(map(_WHOLE.fullmatch, ranks))
    unranked = 1e9 if numbered else _OFF_SCALE / 2
    kept = (text for text in times if not _is_slip(text, times, ranks, numbered))
    answers = tuple(sorted(kept, key=lambda text: (ranks.get(text, unranked), text)))
    if numbered:
        familiar = (
            sum(times[text] for text in ranks if abs(ranks[text]) <= MAX_ANSWERS) >= 0.8 * times.total()
        )
    else:  # bare letters may as well name groups
        familiar = _are_most(ranks, times) and any(len(text.encode()) > 1 for text in ranks)
    return Scale(answers, {text: code for code, text in enumerate(answers)}, familiar)


def _are_most(texts: Iterable[str], times: Counter[str]) -> bool:
    return 2 * sum(map(times.__getitem__, texts)) >= times.total()


def _is_slip(text: str, times: Counter[str], ranks: Mapping[str, float], numbered: bool) -> bool:
    """55 or "four" among ratings, "agre" beside "agree", or any word where no answer recurs."""
    if text not in ranks and (numbered or len(times) == times.total()):
        return True
    if len(times) > 2 * MAX_ANSWERS or not _is_rare(text, times):
        return False
    commoner = [other for other in times if times[other] > times[text]]
    if text not in ranks:
        return bool(get_close_matches(text, commoner, 1, 0.8)) or (times[text] == 1 and len(ranks) > 2)
    if _WHOLE.fullmatch(text):
        return abs(ranks[text]) > MAX_ANSWERS
    # "Strongly agre" gets its rank from its first word.
    return bool(
        get_close_matches(text, [other for other in commoner if ranks.get(other) == ranks[text]], 1, 0.6)
    )


def scales_of(questions: Sequence[Counter[str]]) -> list[Scale]:
    """From how often each text was given to each question. A stray 2 among 0s and 1s is no rating."""
    together = sum(questions, Counter[str]())
    beyond = [
        sum(n for text, n in times.items() if _WHOLE.fullmatch(text) and text not in YES_NO)
        for times in questions
    ]
    ratings = sum(beyond) > 1 and any(
        n > _RARE * times.total() for n, times in zip(beyond, questions, strict=True)
    )
    words = symbols.vocabulary_of(together)
    return [_scale(times, words, ratings) for times in questions]


def as_written(scale: Scale, spellings: Mapping[str, str]) -> Answers:
    """The answers in the user's own spelling. A question that got only one is given a second, unused."""
    if scale.answers == YES_NO:
        return YES_NO
    answers = tuple(text if _WHOLE.fullmatch(text) else spellings[text] for text in scale.answers)
    return answers + ("…",) * (len(answers) == 1)

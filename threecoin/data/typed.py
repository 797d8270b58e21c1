"""Typed or pasted text, as tosses, values or counts. See docs/data.md for the forms."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from threecoin.data import symbols
from threecoin.model.errors import InputError
from threecoin.model.observations import (
    MAX_COUNT,
    MAX_EXPOSURE,
    MAX_MAGNITUDE,
    MAX_ROWS,
    MAX_TOSSES,
    MIN_EXPOSURE,
    Counts,
    Floats,
    Integers,
    Tosses,
    Values,
)

MAX_CHARACTERS = 50_000_000
_OPENING = 20_000  # characters that show how a long text is laid out

_BREAKS = r"""\s;、|\[\](){}"'`"""
_ENTRY = rf"[^,{_BREAKS}]++"
_TOSS_TOKEN = re.compile(rf"([0-9]++ *+(?:/|of|out of) *+{_ENTRY}|{symbols.TALLY}|{_ENTRY})", re.IGNORECASE)
_VALUE_TOKEN = re.compile(f"({_ENTRY})")
_COUNT_TOKEN = re.compile(rf"([^:,{_BREAKS}]++)")
_RATE_TOKEN = re.compile(rf"([^/,{_BREAKS}]++)")
_CODE = re.compile(r"\s*+(?:[A-Za-z_]\w*+ *+(?:=|<-) *+)?(?:(?:np\.|numpy\.)?array(?=\()|c(?=\())?")
_EMPTY_ENTRY = re.compile(r"[,，、][ \t]*+(?=[,，、])|[;；][ \t]*+(?=[;；])")
_FULL_STOP = re.compile(r"(?<=[^\s.])\.(?=\s*+\Z)")
NUMBER = re.compile(r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+")

_COMMA_RUN = re.compile(rf"(?<![^,{_BREAKS}]){_ENTRY}(?:,{_ENTRY})++")
_DECIMAL_COMMA = re.compile(r"[-+]?\d++,\d++(?:[eE][-+]?\d++)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3})++(?:\.\d++)?|(?:\.\d{3})++,\d++)")
_THREE_DIGIT_LIST = re.compile(r"\d{3}(?:,\d{3}){2,}+")
# 1,050 and 1'234 anywhere; 1 234.5 only where it fills one of several lines.
_SPLIT_THOUSANDS = re.compile(r"(?<![\d.])\d{1,3}(?:[, ]0\d\d|'\d{3})(?!\d)")
_SPACED_LINE = re.compile(r"(?:^|(?<=;)) *+-?(\d\d?)((?: \d{3})++)(?:[.,]\d++)? *+(?=;|$)", re.MULTILINE)
_SPACED_APART = re.compile(r"\d ++(?!\d{3}(?!\d))[-.\d]")


class Text:
    """The text as typed, beside a plainly spelt copy of the same length that is cut into tokens."""

    def __init__(self, typed: str, token: re.Pattern[str]) -> None:
        self.typed = "\n".join(typed.translate(symbols.INVISIBLE).splitlines())
        plain = _FULL_STOP.sub(" ", symbols.without_r_marks(self.typed.translate(symbols.PLAIN)))
        self.plain = _CODE.sub(lambda code: " " * len(code[0]), plain, count=1)
        self.bracketed = self.plain.lstrip().startswith(("[", "(", "{"))
        self.cut(token)

    def cut(self, token: re.Pattern[str]) -> None:
        self._pieces = token.split(self.plain)
        self.tokens = self._pieces[1::2]
        self.gaps = self._pieces[2:-1:2]

    def breaks(self, marks: str) -> Integers:
        """The index of each token that follows one of `marks`."""
        marked = {gap for gap in set(self.gaps) if any(mark in gap for mark in marks)}
        return np.flatnonzero(np.fromiter(map(marked.__contains__, self.gaps), bool, len(self.gaps))) + 1

    def offset(self, pieces: int) -> int:
        return sum(map(len, self._pieces[:pieces]))

    def span(self, token: str) -> tuple[int, int]:
        return self.span_at(self.tokens.index(token))

    def span_at(self, index: int) -> tuple[int, int]:
        start = self.offset(2 * index + 1)
        return start, start + len(self.tokens[index])

    def error(self, code: str, start: int, end: int, **details: object) -> InputError:
        line_start = self.typed.rfind("\n", 0, start) + 1
        before = self.typed[max(line_start, start - 12) : start]
        after = self.typed[end : end + 13].partition("\n")[0]
        symbol = symbols.shortened(self.typed[start:end])
        lead = "…" * (start - line_start > 12) + symbols.shortened(before)
        excerpt = f"{lead}▶{symbol}◀{symbols.shortened(after, 12)}"
        place = {"line": self.typed.count("\n", 0, start) + 1, "position": start - line_start + 1}
        return InputError(code, symbol=symbol, excerpt=excerpt, **place, **details)


def open_text(typed: str, token: re.Pattern[str]) -> Text:
    """Cut the text up, unless its opening and a count of one separator show that it has too many rows."""
    if not isinstance(typed, str):
        raise InputError("not_text", given=type(typed).__name__)
    if len(typed) > MAX_CHARACTERS:
        raise InputError("text_too_long", limit=MAX_CHARACTERS)
    if len(typed) > MAX_ROWS and (opening := Text(typed[:_OPENING], token)).tokens:
        single = token is _TOSS_TOKEN and set(map(str.lower, opening.tokens[:-1])) <= symbols.SIDES.keys()
        starts = _trial_starts(opening) if single else np.arange(len(opening.tokens))
        if len(starts) > 1:
            gap = opening.typed[opening.offset(2 * starts[1]) : opening.offset(2 * starts[1] + 1)]
            rows = min(typed.count(gap), 2 * len(starts) * len(typed) // _OPENING)
        else:
            rows = len(typed.strip()) * (single and not any(mark in typed.strip() for mark in "\n ,;"))
        if rows > MAX_ROWS:
            raise InputError("too_many_rows", limit=MAX_ROWS)
    return Text(typed, token)


def _open_list(typed: str, token: re.Pattern[str]) -> Text:
    """Nothing between two commas is an entry that was forgotten. Those that end a line part nothing."""
    text = open_text(typed, token)
    if empty := [gap for gap in set(text.gaps) if "\n" not in gap and _EMPTY_ENTRY.search(gap)]:
        found = _EMPTY_ENTRY.search(text.plain, text.offset(2 * min(map(text.gaps.index, empty)) + 2))
        assert found
        raise text.error("typed_empty_entry", found.end(), found.end())
    return text


def without_empty_entries(typed: str) -> str:
    return _EMPTY_ENTRY.sub("", typed)


class _TypedTosses(NamedTuple):
    heads: Integers
    tosses: Integers
    order: Integers | None  # every toss as typed; None if some observation is only a count


def _refusal(text: Text, token: str, spelt: dict[str, str]) -> InputError:
    """Why a token is neither tosses nor a count."""
    (start, end), word = text.span(token), token.lower()
    usual = next((other for other in spelt if spelt[other]), "")
    if symbols.tosses_in(word):
        side = symbols.SIDES.get(word)
        if side and set(spelt.values()) == {"", side}:
            return text.error(f"typed_both_{'heads' if side == '1' else 'tails'}", start, end, usual=usual)
        return text.error("typed_odd", start, end, usual=symbols.shortened(usual))
    for words in symbols.VOCABULARIES:  # where a run such as 1101201 goes wrong
        letters = "".join(letter for letter in words if len(letter) == 1)
        if 2 * sum(map(word.count, letters)) > len(word) >= 4:
            start += len(word) - len(word.lstrip(letters))
            return text.error("typed_not_toss", start, start + 1)
    return text.error("typed_not_toss", start, end)


def _read_token(text: Text, token: str, spelt: dict[str, str]) -> tuple[int, int]:
    if spelt[token]:
        return spelt[token].count("1"), len(spelt[token])
    if (count := symbols.read_count(token.lower())) is None:
        raise _refusal(text, token, spelt)
    if count[0] > count[1]:
        raise text.error("typed_excess", *text.span(token))
    if not 1 <= count[1] <= MAX_TOSSES:
        raise text.error("typed_trial_length", *text.span(token), limit=MAX_TOSSES)
    return count


def _check_regular(text: Text, times: Counter[str], spelt: dict[str, str]) -> None:
    """Among single tosses, 10 has lost a comma and 1.0 has a point for one. Among counts, it is cut off."""
    dotted = sum(times[token] for token in times if "." in token)
    whole_column = dotted > max(1, len(text.tokens) / 10)
    singles = [token for token in times if len(spelt[token]) == 1 and (whole_column or "." not in token)]
    counts = [token for token in times if not spelt[token]]
    # With one to a line there is no comma to lose, so it takes more to make a longer one odd.
    odds = 6 if len(text.tokens) < 50 and len(text.breaks("\n")) == len(text.gaps) else 2
    for usual in (singles, counts):
        odd = [t for t in times if spelt[t] and (t not in usual if usual is singles else t.isdigit())]
        if usual and odd and sum(map(times.__getitem__, usual)) >= odds * sum(map(times.__getitem__, odd)):
            raise text.error("typed_odd", *text.span(odd[0]), usual=symbols.shortened(usual[0]))


def _trial_starts(text: Text) -> Integers:
    """Where each observation of single tosses begins: after an inner list, a line or a stronger separator."""
    count = len(text.tokens)
    breaks = text.breaks("])}")
    if not len(breaks) and not text.bracketed:
        breaks = text.breaks("\n")
    if len(breaks):
        return np.append(0, breaks)
    for marks in (";|", ",、"):
        starts = np.append(0, text.breaks(marks))
        if len(starts) > 1 and np.diff(starts, append=count).min() > 1:
            return starts
    return np.arange(count)


def _read_tosses(typed: str) -> _TypedTosses:
    text = _open_list(typed, _TOSS_TOKEN)
    if not text.tokens:
        raise InputError("typed_no_tosses")
    times = Counter(text.tokens)
    words = symbols.vocabulary_of(Counter(map(str.lower, text.tokens[:_OPENING])))
    spelt = {token: symbols.spell(token.lower(), words) for token in times}
    distinct = np.array([_read_token(text, token, spelt) for token in times])
    _check_regular(text, times, spelt)
    index = {token: position for position, token in enumerate(spelt)}
    heads, tosses = distinct[np.fromiter(map(index.__getitem__, text.tokens), np.int64)].T
    if "" in spelt.values():
        return _TypedTosses(heads, tosses, None)

    digits = "".join(map(spelt.__getitem__, text.tokens)).encode()
    order = (np.frombuffer(digits, np.uint8) == ord("1")).astype(np.int64)
    if len(text.tokens) == 1:
        return _TypedTosses(order, np.ones_like(order), order)
    if tosses.max() == 1:
        starts = _trial_starts(text)
        heads, tosses = np.add.reduceat(heads, starts), np.diff(starts, append=len(order))
    return _TypedTosses(heads, tosses, order)


def parse_tosses(text: str) -> Tosses:
    """Tosses from text such as `1,1,0`, `HHT TTH` or `5/10 9/10`."""
    read = _read_tosses(text)
    return Tosses(read.heads, read.tosses)


def regroup(text: str, length: int) -> Tosses:
    """The typed tosses, in order, as observations of `length` each."""
    order = _read_tosses(text).order
    if order is None:
        raise InputError("regroup_counts")
    if not isinstance(length, int | np.integer) or not 1 <= length <= len(order):
        raise InputError("regroup_size", size=length, total=len(order))
    if left := len(order) % length:
        raise InputError("regroup_remainder", size=length, total=len(order), left=left)
    return Tosses(order.reshape(-1, length).sum(axis=1), length)


def toss_sequences(text: str, limit: int) -> list[list[int]] | None:
    """Each observation's tosses in typed order, 1 for heads. None for counts, or past `limit` tosses."""
    read = _read_tosses(text)
    if read.order is None or len(read.order) > limit:
        return None
    return [read.order[start:end].tolist() for start, end in pairwise([0, *read.tosses.cumsum()])]


def _settle_commas(text: Text) -> None:
    """Decide whether a comma between digits parts two numbers or belongs to one, or refuse."""
    runs = Counter(_COMMA_RUN.findall(text.plain))
    doubtful = [run for run in runs if _DECIMAL_COMMA.fullmatch(run) or THOUSANDS.fullmatch(run)]
    if not doubtful:
        return
    semicolons = ";" in text.plain
    all_decimal = all(map(_DECIMAL_COMMA.fullmatch, runs)) and not all(map(THOUSANDS.fullmatch, runs))
    if semicolons and all_decimal and not text.bracketed and "." not in text.plain:
        text.plain = _COMMA_RUN.sub(lambda run: run[0].replace(",", "."), text.plain)
        text.cut(_VALUE_TOKEN)
        return
    code = text.bracketed and not semicolons and not any(quote in text.plain for quote in "'\"")
    one_list = len(text.tokens) > 2 and len(text.tokens) == doubtful[0].count(",") + 1
    mostly_lists = 2 * sum(runs[run] for run in doubtful) <= runs.total()
    if code or one_list or mostly_lists or all(map(_THREE_DIGIT_LIST.fullmatch, doubtful)):
        return
    first = next(run for run in _COMMA_RUN.finditer(text.plain) if run[0] == doubtful[0])
    raise text.error("typed_comma", *first.span())


def _check_thousands(text: Text) -> None:
    """1 234 567 on a line may be one number. 85 100 115 is three, being so alike in size."""
    split = _SPLIT_THOUSANDS.search(text.plain)
    if not split and (";" in text.plain or "\n" in text.plain.strip()):
        lines = ((line, list(map(int, line[2].split()))) for line in _SPACED_LINE.finditer(text.plain))
        split = next((line for line, rest in lines if len(rest) < 2 or 3 * int(line[1]) < max(rest)), None)
        if split and _SPACED_APART.search(text.plain):
            return
    if split:
        raise text.error("typed_thousands", *split.span())


def _read_numbers(typed: Text) -> Floats:
    if not typed.tokens:
        raise InputError("typed_no_values")
    if len(typed.tokens) > MAX_ROWS:
        raise InputError("too_many_rows", limit=MAX_ROWS)
    if "," in typed.plain:
        _settle_commas(typed)
    _check_thousands(typed)
    for token in dict.fromkeys(typed.tokens):
        if not NUMBER.fullmatch(token):
            raise typed.error("typed_not_number", *typed.span(token))
        if abs(float(token)) > MAX_MAGNITUDE:
            raise typed.error("typed_too_large", *typed.span(token), limit=MAX_MAGNITUDE)
    return np.fromiter(map(float, typed.tokens), float)


def _has_row_numbers(typed: Text, values: Floats) -> bool:
    starts = np.append(0, typed.breaks("\n"))
    is_grid = len(starts) > 2 and np.diff(starts, append=len(values)).min() > 1
    return bool(is_grid and values[0] in (0, 1) and (np.diff(values[starts]) == 1).all())


def parse_values(text: str) -> Values:
    """Values from numbers parted by commas, semicolons, spaces or lines."""
    typed = _open_list(text, _VALUE_TOKEN)
    values = _read_numbers(typed)
    if _has_row_numbers(typed, values):
        raise typed.error("typed_row_numbers", *typed.span(typed.tokens[0]))
    return Values(values)


def parse_counts(text: str) -> Counts:
    """Counts of events from whole numbers, or from a table of how often each was seen: `0: 162, 1: 267`.

    `15/7` is 15 events in an exposure of 7.
    """
    typed = _open_list(text, _COUNT_TOKEN)
    if "/" in typed.plain:
        return _with_exposures(typed)
    tabled = ":" in typed.plain
    if tabled:  # a comma can only part its entries, or belong to a thousand
        _check_thousands(typed)
        typed.plain = typed.plain.replace(",", "、")
    elif _has_row_numbers(typed, np.array([float(t[:12]) if t.isdecimal() else -1.0 for t in typed.tokens])):
        raise typed.error("typed_count_table", *typed.span(typed.tokens[0]))
    values = _read_numbers(typed)
    _check_counts(typed, values)
    if not tabled:
        return Counts(values)
    _check_pairs(typed, ":", "typed_count_pair")
    return Counts(values[::2], values[1::2])


def _with_exposures(typed: Text) -> Counts:
    _check_thousands(typed)
    typed.plain = typed.plain.replace(",", "、")  # it can only part the entries
    typed.cut(_RATE_TOKEN)
    _check_pairs(typed, "/", "typed_exposure_pair")
    x, t = _read_numbers(typed).reshape(-1, 2).T
    _check_counts(typed, x, every=2)
    if len(odd := np.flatnonzero((t < MIN_EXPOSURE) | (t > MAX_EXPOSURE))):
        raise typed.error(
            "typed_exposure", *typed.span_at(2 * odd[0] + 1), least=MIN_EXPOSURE, most=MAX_EXPOSURE
        )
    return Counts(x, exposure=t)


def _check_counts(typed: Text, values: Floats, every: int = 1) -> None:
    if len(odd := np.flatnonzero((values < 0) | (values > MAX_COUNT) | (values % 1 > 0))):
        raise typed.error("typed_not_count", *typed.span_at(every * odd[0]), limit=MAX_COUNT)


def _check_pairs(typed: Text, mark: str, refusal: str) -> None:
    """The mark must follow every other number, beginning with the first."""
    if len(astray := np.setxor1d(typed.breaks(mark) - 1, np.arange(0, len(typed.tokens), 2))):
        raise typed.error(refusal, *typed.span_at(astray[0]))

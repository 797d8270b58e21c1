"""Typed tosses as draws from a bag, and back, so that the box holds what its story speaks of."""

import re

_TOSSES = re.compile(r"[HT\s,;]*|[10\s,;]*|[正反\s,;]*", re.IGNORECASE)
_DRAWS = re.compile(r"[RW\s,;]*|[红白\s,;]*", re.IGNORECASE)
_AS_DRAWS, _AS_TOSSES = str.maketrans("HTht10正反", "RWrwRW红白"), str.maketrans("RWrw红白", "HTht正反")


def respelt(text: str, story: str) -> str:
    """In R and W for bags, and not for coins. Counts such as 5/10, and other data, stay as typed."""
    if story == "bags" and _TOSSES.fullmatch(text):
        return text.translate(_AS_DRAWS)
    if story == "coins" and _DRAWS.fullmatch(text):
        return text.translate(_AS_TOSSES)
    return text

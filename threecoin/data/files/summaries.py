"""Rows that are about the data and not part of them: totals, means, maximum marks and the like."""

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import HEAD_ROWS, Mask

_SURE = (
    r"(grand |sub-?)?totals?\b.*|.+[ _-](sub-?)?totals?|.*(合 *计|总 *计|小计|汇总).*|总和.*|overall|"
    r"(zwischen|gesamt)?summe( .+)?|(ins)?gesamt(ergebnis)?|sous-total.*|.+平均[值数分]?|"
    r"((class|group|overall) )?(mean|avg|median|average)|st(d|andard)?\.? ?(dev|deviation|err|error)|std|sum"
    r"|variance|minimum|maximum|(max(imum)?\.?|full|possible) (marks?|points?|score|possible)|out of|s\.e\.m"
    r"|(marks|points) (available|possible)|(班级)?平均[值数分]?|均值|中位数|标准[差误]|方差|满分|分值"
    r"|answer key|(标准)?答案|最[大小高低][值分]|样本[量数]|(总?人|个)数"
)
# Max is a name too, and SD a state.
_MAYBE = (
    r"n|count|all|min|max|s\.?[de]|sem|var|cv|mode|range|iqr|(25|50|75)%|highest|lowest|(mean|average) .+"
    r"|sum .+|.+ (mean|average|avg)"
)
_CERTAIN, _ANY = (rf"(?i)^({words})\.? *(\(.*\))?[ :：=]*$" for words in (_SURE, f"{_SURE}|{_MAYBE}"))
_FOOT = 6  # so few rows below the last summary may be more of the same


def summary_rows(columns: list[Column], filled: Mask) -> tuple[Mask, Mask]:
    """The rows that are surely summaries, and those that may be."""
    sure, maybe, leading = np.zeros_like(filled), np.zeros_like(filled), filled.copy()
    top = np.flatnonzero(filled[:HEAD_ROWS])[:20]
    for column in columns:
        first = column.cells(top).to_pylist()  # a column that names the rows may stand anywhere
        names = len({text for text in first if not text[:1].isdigit()} - {""}) > 0.7 * len(first)
        if (names or leading.any()) and (found := column.matching(_ANY) & (leading | names)).any():
            certain, rating = column.matching(_CERTAIN), column.among(["average"])
            sure |= found & certain & ~(rating & (rating.sum() > 2))  # as between "good" and "poor"
            answers = len(columns) == 1 or column.among(["y"]).any() or column.among(["n"])[:3].all()
            maybe |= found & ~certain & (not answers)
        leading &= column.blank
    marked, gaps = np.flatnonzero(sure | maybe), np.concatenate([[True], ~filled, [True]])
    for run in np.split(marked, np.flatnonzero(np.diff(marked) > 1) + 1) if maybe.any() else ():
        opens, closes = gaps[run[0]], gaps[run[-1] + 2]
        if not (opens or closes or sure[run].any()):
            maybe[run] = False  # amid the data
        elif (opens and closes) or maybe[run].sum() > 1 or (closes and sure[run[0]]):
            sure[run] = True
    if sure.any() and (filled & ~sure)[: (last := np.flatnonzero(sure)[-1])].any():
        foot = np.flatnonzero(sum((~c.blank[last:]).astype(np.int16) for c in columns) > 1) + last
        maybe[foot] |= len(foot) <= _FOOT
    return sure, maybe & ~sure

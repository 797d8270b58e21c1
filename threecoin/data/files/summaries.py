"""Rows that are about the data and not part of them: totals, means, maximum marks and the like."""

import numpy as np

from threecoin.data.files.column import Column
from threecoin.data.files.grid import Mask

_SURE = (
    r"(grand |sub-?)?totals?\b.*|.*\btotal|.*(合 *计|总 *计|小计|汇总).*|总和.*|sum|summe|gesamt|overall"
    r"|((class|group|overall) )?(mean|avg|median|average)|st(d|andard)?\.? ?(dev|deviation|err|error)|std|sem"
    r"|variance|minimum|maximum|(max(imum)?\.?|full|possible) (marks?|points?|score|possible)|out of"
    r"|(marks|points) (available|possible)|(班级)?平均[值数分]?|均值|中位数|标准[差误]|方差|满分|分值"
    r"|最[大小高低][值分]|样本[量数]|(总?人|个)数"
)
_MAYBE = (
    r"n|count|all|min|max|s\.?[de]|var|cv|mode|range|iqr|(25|50|75)%"  # Max is a name too, and SD a state
)
_CELL = r"(?i)^({})\.? *(\(.*\))?[ :：=]*$"


def summary_rows(columns: list[Column], filled: Mask) -> tuple[Mask, Mask]:
    """The rows that are surely summaries, and those that may be."""
    sure, maybe, leading = np.zeros_like(filled), np.zeros_like(filled), filled.copy()
    for column in columns:
        if leading.any() and (found := leading & column.matching(_CELL.format(f"{_SURE}|{_MAYBE}"))).any():
            certain, rating = column.matching(_CELL.format(_SURE)), column.among(["average"])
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
    if sure.any():  # a last block that stands apart may also hold statistics unknown here
        rows = np.flatnonzero(filled)
        last = rows[np.flatnonzero(np.diff(rows, prepend=-2) > 1)[-1] :]
        sure[last] |= last[0] > rows[0] and 2 * np.isin(last, marked).sum() > len(last)
    return sure, maybe & ~sure

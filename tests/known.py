"""Data sets whose answers are published or were worked out independently."""

from pathlib import Path

import numpy as np

import threecoin as tc

BOOK = tc.Tosses([1, 1, 0, 1, 0, 0, 1, 0, 1, 1], 1)  # Li Hang, example 9.1
FIVE_ROUNDS = tc.Tosses([5, 9, 8, 4, 7], 10)  # Do and Batzoglou 2008
TRIPLES = tc.Tosses([3, 0, 3, 0], 3)
SADDLE = tc.Tosses([1, 2, 8, 9], 10)
TWO_MAXIMA = tc.Tosses([0, 1, 5, 5, 5, 9, 10, 10], 10)
TWO_TOSSES = tc.Tosses([0, 0, 0, 1, 1, 2, 2, 2], 2)
SAXONY = tc.Tosses(
    range(13), 12, [3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7]
)  # Geissler 1889
EXERCISE_9_3 = tc.Values([-67, -48, 6, 8, 14, 16, 23, 24, 28, 29, 41, 49, 56, 60, 75])
# Yusuf et al. 1985: deaths in the 44 arms of 22 trials of beta blockers.
_ARMS = """
3/39 14/116 11/93 127/1520 27/365 6/52 152/939 48/471 37/282 188/1921 52/583
47/266 16/293 45/883 31/147 38/213 12/122 6/154 3/134 40/218 43/364 39/674
3/38 7/114 5/69 102/1533 28/355 4/59 98/945 60/632 25/278 138/1916 64/873
45/263 9/291 57/858 25/154 33/207 28/251 8/151 6/174 32/209 27/391 22/680
"""
BETA_BLOCKER = tc.Tosses(*np.array([arm.split("/") for arm in _ARMS.split()], dtype=int).T)

# Each folder's README.md credits its data.
_CLASSICS, _DATA = Path(tc.__file__).parent / "scenes" / "classics", Path(__file__).parent / "model" / "data"
_CSV = {"delimiter": ",", "skiprows": 1}
DEATH_NOTICES = tc.Counts(*np.loadtxt(_CLASSICS / "death-notices.csv", **_CSV).T)
CARCINOMA = tc.Responses(np.loadtxt(_DATA / "carcinoma.csv", **_CSV) == 2)
OLD_FAITHFUL = tc.Points(np.loadtxt(_CLASSICS / "old-faithful.csv", **_CSV), names=["eruptions", "waiting"])
PENGUINS = tc.Points(
    np.loadtxt(_DATA / "penguins.csv", usecols=(1, 2), **_CSV),
    labels=np.loadtxt(_DATA / "penguins.csv", dtype=str, usecols=0, **_CSV),
)

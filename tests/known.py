"""Data sets whose answers are published or were worked out independently."""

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

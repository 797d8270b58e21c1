"""The description of parameters, on a form with a vector and a matrix for each component."""

from typing import Any, NamedTuple

import numpy as np
import pytest

import threecoin as tc
from threecoin.model.families.parameters import WEIGHTS, Form, Parameter, Role


class Blobs(NamedTuple):
    weights: Any
    means: Any
    variances: Any


FORM = Form(
    Blobs,
    WEIGHTS,
    Parameter("means", Role.MEAN, -9, 9, rank=1),
    Parameter("variances", Role.VARIANCE, 0, 99, rank=2),
)
BLOBS = Blobs([0.2, 0.3, 0.5], [[1, 2], [3, 4], [5, 6]], np.arange(10.0, 22).reshape(3, 2, 2))


def test_vectors_and_matrices_go_into_theta_and_come_back():
    theta = FORM.pack(BLOBS)
    assert theta[:, 1, 0].tolist() == [0.3, 3, 4, 14, 15, 16, 17]
    numbers = FORM.numbers(theta[..., 0])
    assert numbers == (0.2, 0.3, 0.5, *range(1, 7), *range(10, 22))
    assert [theta[entry.slot, entry.component, 0] for entry in FORM.entries(3, 2)] == list(numbers)
    assert all(map(np.array_equal, FORM.from_numbers(numbers, 2), BLOBS))


def test_one_field_may_vary_over_many_starts():
    starts = FORM.unpack(FORM.pack(BLOBS._replace(means=np.ones((4, 3, 2)))))
    assert [field.shape for field in starts] == [(4, 3), (4, 3, 2), (4, 3, 2, 2)]


@pytest.mark.parametrize(
    ("means", "message"),
    [
        (np.ones((3, 3)), "same length"),
        (np.ones((2, 2)), "same length"),
        ([[1, 2], [3, 40], [5, 6]], "2 has the mean 40"),
    ],
)
def test_a_misshapen_or_impossible_vector_is_refused(means, message):
    with pytest.raises(tc.InputError, match=message):
        FORM.pack(BLOBS._replace(means=means))

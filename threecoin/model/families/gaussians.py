"""A mixture of K Gaussians in one dimension. Here theta is [weights, means, variances]."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from threecoin.model.engine.blocks import BLOCK_ROWS, Block
from threecoin.model.engine.condense import condense
from threecoin.model.errors import InputError
from threecoin.model.families.base import (
    LOCATION,
    WEIGHT,
    Family,
    Flags,
    Single,
    as_floats,
    log,
    over_components,
    wilson,
)
from threecoin.model.observations import MAX_MAGNITUDE, Floats, Integers, Values
from threecoin.model.starts.seeding import pick_means

VARIANCE = 2
MAX_COMPONENTS = 10


class Gaussians(NamedTuple):
    """A weight, mean and variance per component. For many starts, the first axis is the start."""

    weights: Any
    means: Any
    variances: Any


class GaussianFamily(Family):
    observations = Values
    parameters = Gaussians
    fields = 3
    unbounded = True
    holdable: ClassVar[dict[str, Any]] = {"weights": WEIGHT, "means": LOCATION, "variances": VARIANCE}
    data: Values

    def __init__(
        self, data: Values, components: int = 2, hold: Iterable[str] = (), shared_variance: bool = False
    ) -> None:
        _check_data(data, components)
        super().__init__(data, components, hold, shared_variance)
        self.rows = len(data)
        self.count = data.count if data.counted else None
        self.span = data.high - data.low
        # Values that share their leading digits, like timestamps, lose none when the lowest is subtracted.
        self.centre = data.low if self.span < 1e-2 * abs(data.low) else 0.0
        self.origin = np.array([0.0, self.centre, 0.0]).reshape(3, 1, 1)
        self._widest_collapse = self._no_width(np.array([data.low, data.high]) - self.centre).max() * 2
        free = [components - 1, components, 1 if shared_variance else components]
        self.free_parameters = sum(n for n, held in zip(free, self.held[:, 0], strict=True) if not held)

    def log_joint(self, theta: Floats, block: Block) -> Floats:
        """log of α·φ(x | μ, σ²) for each component."""
        weight, mean, variance = block.spread(theta)
        log_joint = block.columns[0] - mean
        log_joint *= log_joint
        log_joint *= -0.5 / variance
        log_joint += log(weight) - 0.5 * np.log(2 * np.pi * variance)
        return log_joint

    def summarise(self, responsibility: Floats, block: Block) -> Floats:
        """Σγ, a first estimate of the mean, and Σγd and Σγd² for the distances d from it.

        Sums of x and x² would cancel away the spread of a tight group far from zero.
        """
        (x,) = block.columns
        size = block.total(responsibility)
        anchor = block.total(responsibility, x) / np.maximum(size, _TINY)
        distance = x - block.spread(anchor)
        responsibility *= distance
        return np.array([size, anchor, block.total(responsibility), block.total(responsibility, distance)])

    def m_step(self, summaries: Sequence[Floats], theta: Floats) -> Floats:
        """α = Σγ / n, μ = Σγx / Σγ, and σ² = Σγ(x − μ)² / Σγ about the new μ."""
        size, anchor, first, second = summaries[0] if len(summaries) == 1 else _merge(summaries)
        shift = first / size
        mean, squares = anchor + shift, second - first * shift
        if "means" in self.hold:
            squares += size * (mean - theta[LOCATION]) ** 2
        total = over_components(size)
        variance = squares / size
        if self.shared_variance:
            variance[:] = over_components(np.where(size > _TINY, squares, 0)) / total
        improved = np.array([size / total, mean, variance])
        if not (variance.min() > self._widest_collapse and size.min() > _TINY):
            self._mend(improved, theta, unused=size <= _TINY)
        return improved

    def _mend(self, improved: Floats, theta: Floats, unused: Flags) -> None:
        """An unused component keeps its values, and a collapsed one stops short of a variance of 0."""
        np.copyto(improved[LOCATION], theta[LOCATION], where=unused)
        floor = self._no_width(improved[LOCATION])
        if self.shared_variance:
            improved[VARIANCE] = np.maximum(improved[VARIANCE], floor.min(axis=0))
        else:
            improved[VARIANCE] = np.where(unused, theta[VARIANCE], np.maximum(improved[VARIANCE], floor))

    def _no_width(self, mean: Floats) -> Floats:
        """The variance at which a component covers one value only: the rounding error of its mean."""
        return np.maximum(1e-15 * np.abs(mean), 1e-30 * self.span) ** 2

    def collapsed(self, theta: Floats) -> Flags | None:
        if "variances" in self.hold:
            return None
        weight, mean, variance = theta
        if variance.min() > self._widest_collapse:
            return None
        return ((variance <= self._no_width(mean)) & (weight > 0)).any(axis=0)

    def units(self, theta: Floats) -> Floats:
        return np.array([np.ones(theta.shape[1:]), np.sqrt(theta[VARIANCE]), theta[VARIANCE]])

    def columns(self, rows: slice) -> list[Floats]:
        return [self.data.x[rows] - self.centre if self.centre else self.data.x[rows]]

    def input_columns(self, rows: slice) -> list[Floats]:
        return [self.data.x[rows]]

    def single(self) -> Single:
        variance = self.data.moments[1]
        return Single(float(-self.data.size / 2 * (np.log(2 * np.pi * variance) + 1)), 2)

    def condensed(self) -> Self:
        short = condense(self.data)
        if short is self.data:
            return self
        return type(self)(short, self.components, self.hold, self.shared_variance)

    @classmethod
    def pack(cls, parameters: Gaussians) -> Floats:
        arrays = [as_floats(value, name) for name, value in parameters._asdict().items()]
        try:
            theta = np.array(np.broadcast_arrays(*map(np.atleast_2d, arrays)))
        except ValueError:
            raise InputError("start_shapes") from None
        if theta.ndim != 3 or any(array.ndim and array.shape[-1] != theta.shape[-1] for array in arrays):
            raise InputError("start_shapes")
        weights, means, variances = theta
        for code, values, valid in (
            ("bad_weight", weights, (weights >= 0) & (weights <= 1)),
            ("bad_mean", means, np.abs(means) <= MAX_MAGNITUDE),
            ("bad_variance", variances, (variances >= 1e-290) & (variances <= 1e290)),
        ):
            if not valid.all():
                raise InputError(code, component=int(np.argwhere(~valid)[0, 1]) + 1, value=values[~valid][0])
        totals = weights.sum(axis=1, keepdims=True)
        if (np.abs(totals - 1) > 1.001e-5).any():
            raise InputError("weights_sum", total=totals.flat[np.abs(totals - 1).argmax()])
        weights /= np.where(np.abs(totals - 1) > 1e-14, totals, 1)
        return np.ascontiguousarray(theta.transpose(0, 2, 1))

    @classmethod
    def unpack(cls, theta: Floats) -> Gaussians:
        return Gaussians(*(field.T.copy() for field in theta))

    @classmethod
    def draw(cls, theta: Floats, hidden: Integers, length: int, random: np.random.RandomState) -> Values:
        return Values(random.normal(theta[LOCATION, hidden], np.sqrt(theta[VARIANCE])[hidden]))

    def locations(self) -> Floats:
        return _rounded(np.linspace(self.data.low, self.data.high, 101), self.span / 100)

    def least_interval(self, theta: Floats, z: float) -> tuple[Floats, Floats]:
        """The usual intervals for a normal sample; t by Fisher's series, χ² by Wilson and Hilferty's."""
        weight, mean, variance = theta
        size = weight * self.data.size
        lightest, heaviest = wilson(weight, self.data.size, z) if self.components > 1 else (weight, weight)
        freedom = np.maximum(self.data.size - self.components if self.shared_variance else size - 1, 2)
        unbiased = variance * (1 + 1 / freedom)
        t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
        reach = t * np.sqrt(unbiased / np.maximum(size, 1))
        spread = 2 / (9 * freedom)
        narrowest, widest = (unbiased / (1 - spread + side * z * spread**0.5) ** 3 for side in (1, -1))
        return np.array([lightest, mean - reach, narrowest]), np.array([heaviest, mean + reach, widest])

    def usual_start(self) -> Floats:
        return self.start_by("quantiles", np.random.default_rng(0))

    def check(self, theta: Floats) -> None:
        if self.shared_variance and (theta[VARIANCE] != theta[VARIANCE, 0]).any():
            raise InputError("variances_differ")

    def random_starts(self, random: np.random.Generator, starts: int) -> Floats:
        methods = ["quantiles", *["kmeans", "random"] * starts][:starts]
        x, count = condense(self.data).tally
        share, k = count / count.sum(), self.components
        means = np.array([pick_means(method, x, share, k, random) for method in methods]).T
        return self._around(means, np.array(methods) == "random", random)

    def start_by(self, method: str, random: np.random.Generator) -> Floats:
        """One start, by one of START_METHODS, in round numbers."""
        x, count = condense(self.data).tally
        means = pick_means(method, x, count / count.sum(), self.components, random)
        weights, means, variances = self._around(means[:, None], np.array([method == "random"]), random)[
            ..., 0
        ]
        variances = np.array([float(f"{variance:.3g}") for variance in variances])
        gap = np.diff(means).min(initial=np.sqrt(variances.min()))
        return np.array([weights, _rounded(means, gap), variances])

    def _around(self, means: Floats, at_random: Flags, random: np.random.Generator) -> Floats:
        """Starts with equal weights, as wide as the values lie from the nearest mean, or at random."""
        x, count = condense(self.data).tally
        pooled = reduce(np.minimum, ((x - mean[:, None]) ** 2 for mean in means)) @ count / count.sum()
        shrink = 10 ** random.uniform(-2, 0, means[:1].shape if self.shared_variance else means.shape)
        variances = np.where(at_random, self.data.moments[1] * shrink, pooled)
        return np.array(np.broadcast_arrays(1 / self.components, means, variances))


_TINY = 1e-300


def _merge(summaries: Sequence[Floats]) -> Floats:
    """Several blocks' summaries as one, with their distances moved to a common anchor."""
    size, anchor, first, second = np.stack(summaries, axis=-1)
    common = (size * anchor).sum(-1) / np.maximum(size.sum(-1), _TINY)
    shift = anchor - common[..., None]
    moved = first + size * shift
    return np.array([size.sum(-1), common, moved.sum(-1), (second + shift * (first + moved)).sum(-1)])


def _rounded(x: Floats, scale: float) -> Floats:
    """`x` to about a hundredth of `scale`."""
    digits = 2 - int(np.floor(np.log10(scale)))
    return np.array([round(value, digits) for value in x.tolist()])


def _check_data(data: Values, components: int) -> None:
    if not isinstance(components, int | np.integer) or not 1 <= components <= MAX_COMPONENTS:
        raise InputError("components", limit=MAX_COMPONENTS, value=components)
    if data.low == data.high:
        raise InputError("constant", value=data.low)
    if data.high - data.low < 1 / MAX_MAGNITUDE:
        raise InputError("too_narrow", limit=1 / MAX_MAGNITUDE)
    distinct: set[float] = set()
    first, length = 0, 64
    while len(distinct) <= components:
        if first >= len(data):
            raise InputError("too_few_distinct", distinct=len(distinct), k=components, needed=components + 1)
        rows = slice(first, first + length)
        distinct.update(np.unique(data.x[rows][data.count[rows] > 0]).tolist())
        first, length = first + length, BLOCK_ROWS

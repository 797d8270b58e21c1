"""A mixture of K Gaussians in one dimension. Here theta is [weights, means, variances]."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from threecoin.model.blocks import BLOCK_ROWS, Block
from threecoin.model.condense import condense
from threecoin.model.errors import InputError
from threecoin.model.family import LOCATION, WEIGHT, Family, Flags, Single, as_floats, log, over_components
from threecoin.model.observations import MAX_MAGNITUDE, Floats, Values

VARIANCE = 2
MAX_COMPONENTS = 10
START_METHODS = ("quantiles", "kmeans", "random")


class Gaussians(NamedTuple):
    """A weight, mean and variance per component. For many starts, the first axis is the start."""

    weights: Any
    means: Any
    variances: Any


class GaussianFamily(Family):
    parameters = Gaussians
    fields = 3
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
        used = size > _TINY  # an unused component keeps its values
        mean = np.where(used, anchor + first / size, theta[LOCATION])
        squares = np.where(used, second - first * (first / size), 0)
        if "means" in self.hold:
            squares += size * (mean - theta[LOCATION]) ** 2
        total = over_components(size)
        if self.shared_variance:
            variance = np.maximum(over_components(squares) / total, self._no_width(mean).min(axis=0))
            return np.array([size / total, mean, np.broadcast_to(variance, mean.shape)])
        variance = np.where(used, np.maximum(squares / size, self._no_width(mean)), theta[VARIANCE])
        return np.array([size / total, mean, variance])

    def _no_width(self, mean: Floats) -> Floats:
        """The variance at which a component covers one value only: the rounding error of its mean."""
        return np.maximum(1e-15 * np.abs(mean), 1e-30 * self.span) ** 2

    def collapsed(self, theta: Floats) -> Flags | None:
        if "variances" in self.hold:
            return None
        weight, mean, variance = theta
        return ((variance <= self._no_width(mean)) & (weight > 0)).any(axis=0)

    def units(self, theta: Floats) -> Floats:
        return np.array([np.ones(theta.shape[1:]), np.sqrt(theta[VARIANCE]), theta[VARIANCE]])

    def columns(self, rows: slice) -> list[Floats]:
        return [self.data.x[rows] - self.centre if self.centre else self.data.x[rows]]

    def input_columns(self, rows: slice) -> list[Floats]:
        return [self.data.x[rows]]

    def single(self) -> Single:
        variance = _moments(self.data.x, self.data.count)[1]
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

    def locations(self) -> Floats:
        digits = 4 - int(np.floor(np.log10(self.span)))
        return np.array([round(x, digits) for x in np.linspace(self.data.low, self.data.high, 101).tolist()])

    def check(self, theta: Floats) -> None:
        if self.shared_variance and (theta[VARIANCE] != theta[VARIANCE, 0]).any():
            raise InputError("variances_differ")

    def random_starts(self, random: np.random.Generator, starts: int) -> Floats:
        methods = ["quantiles", *["kmeans", "random"] * starts][:starts]
        return np.stack([self.start_by(method, random) for method in methods], axis=-1)

    def start_by(self, method: str, random: np.random.Generator) -> Floats:
        """One start, by one of START_METHODS."""
        k = self.components
        x, count = condense(self.data).tally
        share = count / count.sum()
        variance = _moments(x, count)[1]
        if method == "random":
            means = np.sort(random.choice(x, k, replace=False, p=share))
            widths = variance * 10 ** random.uniform(-2, 0, 1 if self.shared_variance else k)
            return np.array([np.full(k, 1 / k), means, np.broadcast_to(widths, k)])
        if method == "quantiles":
            places = np.searchsorted(share.cumsum(), (np.arange(k) + 0.5) / k)
            # Heavy ties must not give two components the same mean, or they would never part.
            places = np.minimum(np.maximum.accumulate(places - np.arange(k)), len(x) - k) + np.arange(k)
            means = x[places]
        else:
            means = np.sort(_kmeans_plus_plus(x, share, k, random))
        pooled = share @ np.abs(x - means[:, None]).min(axis=0) ** 2
        return np.array([np.full(k, 1 / k), means, np.full(k, pooled)])


_TINY = 1e-300


def _merge(summaries: Sequence[Floats]) -> Floats:
    """Several blocks' summaries as one, with their distances moved to a common anchor."""
    size, anchor, first, second = np.stack(summaries, axis=-1)
    common = (size * anchor).sum(-1) / np.maximum(size.sum(-1), _TINY)
    shift = anchor - common[..., None]
    moved = first + size * shift
    return np.array([size.sum(-1), common, moved.sum(-1), (second + shift * (first + moved)).sum(-1)])


def _moments(x: Floats, count: Any) -> tuple[float, float]:
    mean = np.average(x, weights=count)
    return float(mean), float(np.average((x - mean) ** 2, weights=count))


def _kmeans_plus_plus(x: Floats, share: Floats, k: int, random: np.random.Generator) -> Floats:
    """Pick each mean among the values, favouring those far from the means so far."""
    means = np.empty(k)
    nearest = np.ones(len(x))
    for i in range(k):
        odds = (share * nearest).cumsum()
        means[i] = x[np.searchsorted(odds, random.random() * odds[-1], side="right")]
        nearest = (x - means[i]) ** 2 if i == 0 else np.minimum(nearest, (x - means[i]) ** 2)
    return means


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

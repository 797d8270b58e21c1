"""The covariances that normal components may be held to, and the starts that suit any tilt of the data."""

from typing import NamedTuple

import numpy as np

from threecoin.model.families.ellipsoids import joined, split
from threecoin.model.observations import Floats

_SPLITS = 2  # of each component
_OFFSET = 0.85  # of each half from the centre, in standard deviations


class Covariance(NamedTuple):
    shared: bool = False
    diagonal: bool = False

    def free_parameters(self, components: int, columns: int) -> int:
        """Of the whole mixture."""
        each = columns if self.diagonal else columns * (columns + 1) // 2
        return components * (1 + columns) - 1 + each * (1 if self.shared else components)

    def impose(self, theta: Floats) -> None:
        """In place. After a free M-step, this makes it the M-step under the constraint."""
        weights, means, covariances = split(theta)
        if self.diagonal:
            covariances = covariances * np.eye(len(means))[..., None, None]
        if self.shared:
            covariances = (weights * covariances).sum(axis=2, keepdims=True)
        theta[1 + len(means) :] = covariances.reshape(-1, *covariances.shape[2:])


def split_starts(theta: Floats, x: Floats, claims: Floats) -> Floats:
    """Starts with one more component: each is cut in two where its rows look most like two heaps.

    `claims` are (rows, K). The lines tried are the columns, and the main axes of the second and fourth
    moments. Two heaps have little more kurtosis than their skew requires.
    """
    starts = []
    for k, share in enumerate((claims / np.maximum(claims.sum(axis=0), 1e-300)).T):
        weight, mean, covariance = (field[..., k] for field in split(theta))
        root = np.linalg.cholesky(covariance)
        z = (x - mean) @ np.linalg.inv(root.T)
        fourth = z.T * (share * (z**2).sum(axis=1)) @ z
        scaled = root / np.sqrt(covariance.diagonal())[:, None]
        lines = np.concatenate([scaled, np.linalg.svd(scaled)[2], np.linalg.eigh(fourth)[1].T])
        t = lines @ z.T
        t = (t / np.sqrt(np.maximum(t**2 @ share, 1e-12))[:, None]).clip(-1e6, 1e6)
        squares = t * t
        heaps = (squares * squares) @ share - ((squares * t) @ share) ** 2
        for line in lines[np.argsort(heaps)[: min(_SPLITS, len(mean))]]:
            offset = _OFFSET * root @ line
            narrower = covariance - np.outer(offset, offset)
            halves = [joined(weight / 2, mean + side * offset, narrower) for side in (-1, 1)]
            starts.append(np.column_stack([np.delete(theta, k, axis=1), *halves]))
    return np.stack(starts, axis=-1)


def whitened_starts(
    x: Floats, share: Floats, whole: Floats, components: int, starts: int, random: np.random.Generator
) -> Floats:
    """Means on random rows, with the shape of the `whole` data, so that no tilt or unit matters."""
    means = x[random.choice(len(x), (components, starts), p=share)]
    covariances = np.broadcast_to(whole[..., None, None] / 2, (*whole.shape, components, starts))
    return joined(np.full((components, starts), 1 / components), np.moveaxis(means, -1, 0), covariances)

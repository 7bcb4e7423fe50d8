"""Standardising: shift each column to a mean of 0 and stretch it to a spread of 1."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector, with_ones


def centre_and_spread(values: Vector, *, centred: bool = True) -> tuple[float, float]:
    """The mean and standard deviation. A column that never changes gets a spread of 1."""
    low, high = float(values.min()), float(values.max())
    size = max(-low, high)
    if size == 0 or (centred and low == high):
        return low, 1.0
    size = math.ldexp(0.5, math.frexp(size)[1])  # a power of two, so that dividing is exact
    shrunk = values / size  # and squaring 1e200 does not overflow
    centre = float(shrunk.mean()) if centred else 0.0
    shrunk -= centre
    return centre * size, float(np.sqrt(shrunk @ shrunk / len(values))) * size or size


@dataclass(frozen=True, eq=False)
class Scaling:
    """scaled value = (value − centre) / spread."""

    centres: Vector
    spreads: Vector
    target_centre: float = 0.0
    target_spread: float = 1.0

    @classmethod
    def of(cls, data: Dataset, *, targets: bool = False, centred: bool = True) -> Self:
        columns = np.array([centre_and_spread(x, centred=centred) for x in data.inputs.T])
        target = centre_and_spread(data.targets, centred=centred) if targets else (0.0, 1.0)
        return cls(columns[:, 0], columns[:, 1], *target)

    @classmethod
    def none(cls, data: Dataset) -> Self:
        return cls(np.zeros(data.input_count), np.ones(data.input_count))

    def features(self, inputs: Matrix) -> Matrix:
        """Rows of raw inputs as a model takes them: scaled, transposed, and with the ones."""
        features = with_ones(inputs.T)
        features[:-1] -= self.centres[:, None]
        features[:-1] /= self.spreads[:, None]
        return features

    def apply(self, data: Dataset) -> Dataset:
        targets = data.targets
        if (self.target_centre, self.target_spread) != (0, 1):
            targets = (targets - self.target_centre) / self.target_spread
        return data.restated(self.features(data.inputs), targets)

    def unscale_weights(self, neurons: Matrix) -> Matrix:
        """Weights then a bias (or rows of them) for scaled inputs, restated for raw inputs."""
        weights = neurons[..., :-1] / self.spreads
        bias = neurons[..., -1:] - (weights @ self.centres)[..., None]
        return np.concatenate([weights, bias], axis=-1)

    def scale_weights(self, neurons: Matrix) -> Matrix:
        """The reverse of `unscale_weights`."""
        weights = neurons[..., :-1]
        bias = neurons[..., -1:] + (weights @ self.centres)[..., None]
        return np.concatenate([weights * self.spreads, bias], axis=-1)

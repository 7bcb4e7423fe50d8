"""A model's loss and its gradient, with the sums that they are made from."""

import numpy as np

from descent_tui.core.dataset import Dataset, Vector
from descent_tui.core.model import Model
from descent_tui.core.objective import Reading


class MeanLoss:
    """Of a model over some rows, without any penalty. It holds all that a run's updates share."""

    def __init__(self, model: Model, samples: Dataset) -> None:
        self._model, self._is_one_neuron = model, model.is_one_neuron
        self._measure = model.loss.measure
        self._features, self._targets = samples.features, samples.targets
        self._n, factor = float(len(samples)), model.loss.factor
        # An array, since NumPy converts a float at every use.
        self._share = None if factor == 1 else np.array(factor / self._n)

    def at(self, params: Vector) -> Reading:
        """For a line: L = Σ e² / n, ∂L/∂w = (2/n)·Σ e·x and ∂L/∂b = (2/n)·Σ e."""
        if self._is_one_neuron:  # on a few rows, walking the layers would cost more than the sums
            total, errors = self._measure(params.dot(self._features), self._targets)  # e = ŷ − y
            sums = self._features.dot(errors)  # Σ e·x, and Σ e·1
        else:
            total, sums = self._model.totals(params, self._features, self._targets)
        gradient = sums / self._n if self._share is None else sums * self._share
        return total / self._n, gradient, (total, sums)

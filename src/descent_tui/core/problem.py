"""A model on some data: the units that descent works in, and what is known of the loss."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.models import Model
from descent_tui.core.optimum import Optimum, find_optimum
from descent_tui.core.scaling import Scaling
from descent_tui.errors import InputError

_LARGEST_TARGET = 1e154  # its square is the largest number that a computer holds
_LARGEST_INPUT = 1e300


class Curvature(NamedTuple):
    """How sharply the loss bends: along its valley at the bottom, and at most, across it."""

    flattest: float
    steepest: float


@dataclass(frozen=True, eq=False)
class Problem:
    """Parameters here are in working units: scaled if the run is, and otherwise the data's."""

    data: Dataset
    model: Model
    scaled: bool
    frozen_bias: float | None

    def __post_init__(self) -> None:
        targets, name = self.data.targets, self.data.target_name
        if self.model.classifies and not np.isin(targets, (0, 1)).all():
            raise InputError(
                f'The {self.model.name} model needs targets of 0 and 1, and "{name}" has others.'
            )
        if np.abs(targets).max() >= _LARGEST_TARGET / np.sqrt(len(targets)):
            raise InputError(
                f'"{name}" reaches {np.abs(targets).max():.3g}, and the sum of such squares is '
                "too large for a computer's numbers. Write it in a larger unit."
            )
        sizes = self.data.input_sizes
        if sizes.max() >= _LARGEST_INPUT:
            raise InputError(
                f'"{self.data.input_names[sizes.argmax()]}" reaches {sizes.max():.3g}, which is '
                "too large for a computer's numbers. Write it in a larger unit."
            )

    @cached_property
    def scaling(self) -> Scaling:
        if not self.scaled:
            return Scaling.none(self.data)
        # Centring mixes w into b, so a frozen b would move after all.
        centred = self.frozen_bias is None
        return Scaling.of(self.data, targets=self.model.scales_targets, centred=centred)

    @cached_property
    def working(self) -> Dataset:
        return self.scaling.apply(self.data) if self.scaled else self.data

    def to_data_units(self, params: Vector) -> Vector:
        with np.errstate(all="ignore"):
            return self.model.to_data_units(params, self.scaling) if self.scaled else params

    def to_working_units(self, params: Vector) -> Vector:
        with np.errstate(all="ignore"):
            return self.model.to_scaled_units(params, self.scaling) if self.scaled else params

    def loss_in_data_units(self, loss: float) -> float:
        return loss * self.scaling.target_spread * self.scaling.target_spread

    def gradient_in_data_units(self, params: Vector) -> Vector:
        """Over all rows, at parameters that are themselves in the data's units."""
        gradient = np.zeros_like(params)
        with np.errstate(all="ignore"):
            for block in self.data.blocks():
                gradient += len(block) / len(self.data) * self.model.evaluate(params, block)[1]
        return gradient

    def predict(self, params: Vector, inputs: Matrix) -> Vector:
        """Predictions for rows of inputs, both in the data's units."""
        scaling = self.scaling
        with np.errstate(all="ignore"):
            scaled = self.model.predict(params, scaling.features(inputs))
            return scaled * scaling.target_spread + scaling.target_centre

    @cached_property
    def optimum(self) -> Optimum | None:
        """The exact answer, for comparison. None if the loss is not one bowl."""
        return find_optimum(self.data, self.model, self.frozen_bias)

    @cached_property
    def curvature(self) -> Curvature | None:
        if self.optimum is None:
            return None
        free = len(self.optimum.params) - (self.frozen_bias is not None)

        def eigenvalues(params: Vector) -> Vector:
            matrix = np.zeros((free, free))
            with np.errstate(all="ignore"):
                for block in self.working.blocks():
                    share = len(block) / len(self.data)
                    matrix += share * self.model.curvature(params, block.features)[:free, :free]
            if not np.isfinite(matrix).all():
                return np.full(free, np.inf)
            return np.linalg.eigvalsh(matrix).astype(float)

        bottom = self.to_working_units(self.optimum.params)
        at_zero = eigenvalues(np.zeros_like(bottom))
        at_bottom = at_zero if self.model.straight else eigenvalues(bottom)
        steepest = float(at_zero[-1])
        flattest = float(at_bottom[min(self.optimum.undecided, free - 1)])
        return Curvature(max(flattest, steepest * 1e-16), steepest)


@lru_cache(maxsize=8)
def problem_for(data: Dataset, model: Model, scaled: bool, frozen_bias: float | None) -> Problem:
    """Shared by every run on the same data, so that a new rate costs no new analysis."""
    return Problem(data, model, scaled, frozen_bias)

"""What is descended. The trainer, the optimisers, the Map and the verdict know only this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.optimum import Optimum

Rows = NDArray[np.intp] | None
"""A mini-batch, or None for all rows."""
Totals = tuple[float, Vector] | None
"""The sums that the loss and the gradient were made from, for the worked table."""
Reading = tuple[float, Vector, Totals]
"""A loss, its gradient, and their sums."""


class Curvature(NamedTuple):
    """How sharply the loss bends: along its valley at the bottom, and at most, across it."""

    flattest: float
    steepest: float


class Objective(ABC):
    """Named parameters, a start, a loss and its gradient.

    Descent may work in other units than the user's. Parameters here are in those working units.
    """

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def start(self, seed: int) -> Vector: ...

    @abstractmethod
    def evaluate(self, params: Vector, rows: Rows = None) -> Reading:
        """The loss, with any penalty, and its gradient."""

    @property
    def evaluator(self) -> Callable[[Vector], Reading]:
        """`evaluate` over all rows, by the shortest way: a run calls it at every update."""
        return self.evaluate

    def loss_at(self, params: Vector, rows: Rows = None) -> float:
        """The same loss alone, which may cost less."""
        return self.evaluate(params, rows)[0]

    @property
    def loss_name(self) -> str:
        return "loss"

    @property
    def letter(self) -> str:
        """What a formula calls the loss."""
        return "L"

    @property
    def row_count(self) -> int:
        """How many terms the loss is the mean of."""
        return 1

    @property
    def frozen(self) -> NDArray[np.bool_] | None:
        """The parameters that stay at their start, if any do."""
        return None

    def penalty(self, params: Vector) -> float:
        """The part of the loss that is a penalty."""
        return 0.0

    @property
    def pulls(self) -> Vector | None:
        """If the loss includes Σ pull·|parameter|: each pull. That part is not in the gradient."""
        return None

    def to_data_units(self, params: Vector) -> Vector:
        return params

    def to_working_units(self, params: Vector) -> Vector:
        return params

    def loss_in_data_units(self, loss: float) -> float:
        return loss

    def heights(self, points: Matrix) -> Vector:
        """The loss at each row of parameters, above the lowest. Near enough for a picture."""
        losses = np.array([self.evaluate(point)[0] for point in points])
        heights: Vector = losses - losses.min()
        return heights

    @property
    def optimum(self) -> Optimum | None:
        """The lowest point, for comparison, where it can be found exactly."""
        return None

    def is_at_best(self, params: Vector) -> bool:
        """Whether every parameter that has a best value is there."""
        return self.optimum is not None and self.optimum.is_near(self.to_data_units(params))

    @property
    def curvature(self) -> Curvature | None:
        """Known wherever the optimum is."""
        return None

    @property
    def is_quadratic(self) -> bool:
        """Whether it bends the same everywhere, so that its curvature settles what a rate does."""
        return False

    @property
    def yardstick_name(self) -> str:
        """Of the model whose loss is the yardstick."""
        return "a flat line"

    @property
    def yardstick(self) -> float | None:
        """A loss that takes no learning to reach, in the data's units."""
        return None

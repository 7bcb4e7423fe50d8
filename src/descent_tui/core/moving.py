"""An optimiser's move, with what an objective adds to it: frozen parameters and L1's pull."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from descent_tui.core.dataset import Vector
from descent_tui.core.objective import Objective
from descent_tui.core.optimizers import Memory, Optimizer
from descent_tui.core.parts.penalties import shrink

Move = Callable[[Vector, Vector, Memory, Vector, int], tuple[Vector, Memory]]
"""Called as `Optimizer.advance` is."""


def move_of(optimizer: Optimizer, objective: Objective) -> Move:
    """Chosen once, so that a plain run's updates pay for neither."""
    if objective.frozen is None and objective.pulls is None:
        return optimizer.advance
    return _Restrained(optimizer, objective.frozen, objective.pulls).advance


@dataclass(frozen=True, eq=False)
class _Restrained:
    optimizer: Optimizer
    frozen: NDArray[np.bool_] | None
    pulls: Vector | None

    def advance(
        self, params: Vector, gradient: Vector, memory: Memory, rate: Vector, update: int
    ) -> tuple[Vector, Memory]:
        if self.frozen is not None:
            gradient = np.where(self.frozen, 0.0, gradient)
        params, memory = self.optimizer.advance(params, gradient, memory, rate, update)
        if self.pulls is not None:
            params = shrink(params, self.optimizer.stride(memory, rate, update) * self.pulls)
        return params, memory

"""Optimisers: pure functions from parameters, gradient and memory to the next of each."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from descent_tui.core.dataset import Vector
from descent_tui.errors import InputError

Memory = tuple[Vector, ...]
"""What an optimiser carries from one update to the next, a vector at a time."""


class Working(NamedTuple):
    """A line of an update, written out: `template` has a `{}` for each of the `numbers`."""

    symbol: str
    template: str
    numbers: tuple[float, ...]
    result: float


@dataclass(frozen=True)
class Optimizer(ABC):
    name: ClassVar[str]
    memory_size: ClassVar[int] = 0

    @abstractmethod
    def advance(
        self, params: Vector, gradient: Vector, memory: Memory, rate: float, update: int
    ) -> tuple[Vector, Memory]:
        """Make update number `update`, counting from 1. Every parameter moves at once."""

    @abstractmethod
    def explain(
        self, before: list[float], slope: float, after: list[float], rate: float, update: int
    ) -> list[Working]:
        """One parameter's update. `before` and `after` hold its value, then its memory."""

    def stability(self) -> float | None:
        """On a bowl, the largest stable rate times the steepest curvature."""
        return None

    def describe(self) -> str:
        return self.name


@dataclass(frozen=True)
class Descent(Optimizer):
    name = "gd"

    def advance(
        self, params: Vector, gradient: Vector, memory: Memory, rate: float, update: int
    ) -> tuple[Vector, Memory]:
        """w ← w − η·∂L/∂w."""
        return params - rate * gradient, memory

    def explain(
        self, before: list[float], slope: float, after: list[float], rate: float, update: int
    ) -> list[Working]:
        return [Working("", "{} − {}·{}", (before[0], rate, slope), after[0])]

    def stability(self) -> float:
        return 2

    def describe(self) -> str:
        return "plain descent"


@dataclass(frozen=True)
class WithMomentum(Optimizer):
    """An optimiser that keeps the share `beta` of its earlier gradients."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        if not 0 <= self.beta < 1:
            raise InputError(f"Momentum must be at least 0 and below 1, not {self.beta:g}.")


@dataclass(frozen=True)
class Momentum(WithMomentum):
    name = "momentum"
    memory_size = 1

    def advance(
        self, params: Vector, gradient: Vector, memory: Memory, rate: float, update: int
    ) -> tuple[Vector, Memory]:
        """v ← β·v + ∂L/∂w, then w ← w − η·v."""
        velocity = self.beta * memory[0] + gradient
        return params - rate * velocity, (velocity,)

    def explain(
        self, before: list[float], slope: float, after: list[float], rate: float, update: int
    ) -> list[Working]:
        return [
            Working("v", "{}·{} + {}", (self.beta, before[1], slope), after[1]),
            Working("", "{} − {}·{}", (before[0], rate, after[1]), after[0]),
        ]

    def stability(self) -> float:
        return 2 * (1 + self.beta)

    def describe(self) -> str:
        return f"momentum {self.beta:.10g}"


@dataclass(frozen=True)
class Adam(WithMomentum):
    name = "adam"
    memory_size = 2
    beta_squares: ClassVar[float] = 0.999
    epsilon: ClassVar[float] = 1e-8

    def advance(
        self, params: Vector, gradient: Vector, memory: Memory, rate: float, update: int
    ) -> tuple[Vector, Memory]:
        """Step by the average gradient m, divided by the root of the average square s."""
        mean = self.beta * memory[0] + (1 - self.beta) * gradient
        square = self.beta_squares * memory[1] + (1 - self.beta_squares) * gradient * gradient
        mean_share, square_share = self._filled(update)
        size = np.sqrt(square / square_share) + self.epsilon
        return params - rate * (mean / mean_share) / size, (mean, square)

    def _filled(self, update: int) -> tuple[float, float]:
        """How far each average, which started at 0, has filled up."""
        return 1 - self.beta**update, 1 - self.beta_squares**update

    def explain(
        self, before: list[float], slope: float, after: list[float], rate: float, update: int
    ) -> list[Working]:
        keep, keep_square = self.beta, self.beta_squares
        mean_share, square_share = self._filled(update)
        step = (before[0], rate, after[1], mean_share, after[2], square_share, self.epsilon)
        return [
            Working("m", "{}·{} + {}·{}", (keep, before[1], 1 - keep, slope), after[1]),
            Working(
                "s", "{}·{} + {}·{}²", (keep_square, before[2], 1 - keep_square, slope), after[2]
            ),
            Working("", "{} − {}·({}/{}) / (√({}/{}) + {})", step, after[0]),
        ]

    def describe(self) -> str:
        return "Adam"


OPTIMIZERS: dict[str, type[Optimizer]] = {kind.name: kind for kind in (Descent, Momentum, Adam)}

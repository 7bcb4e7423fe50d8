"""Optimisers: pure functions from parameters, gradient and memory to the next of each.

`advance` is the only statement of each. On arrays it trains; on expressions it gives the lines
of the worked table and of a generated program.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar

from descent_tui.core.graph.expression import Value
from descent_tui.errors import InputError

Memory = tuple[Value, ...]
"""What an optimiser carries from one update to the next."""


@dataclass(frozen=True)
class Optimizer(ABC):
    name: ClassVar[str]
    title: ClassVar[str] = ""
    """Its label in a race."""
    idea: ClassVar[str] = ""
    """What it does to the gradient, for someone who is looking at its working."""
    remembers: ClassVar[tuple[str, ...]] = ()
    """The letter of each part of its memory. Each starts at 0."""
    adaptive: ClassVar[bool] = False
    """Whether a step is about as long as the rate, however steep the ground."""

    @abstractmethod
    def advance(
        self, params: Value, gradient: Value, memory: Memory, rate: Value, update: Value
    ) -> tuple[Value, Memory]:
        """Make update number `update`, counting from 1. Every parameter moves at once."""

    def describe(self) -> str:
        """Its name within a sentence."""
        return self.title

    @abstractmethod
    def torch_code(self, params: str) -> str:
        """The same optimiser in `torch.optim`."""

    def stride(self, memory: Memory, rate: Value, update: Value) -> Value:
        """How far a steady gradient of 1 would move a parameter, given the memory that `advance`
        returned. An L1 penalty shrinks each weight by λ times this."""
        return rate

    def stability(self) -> float | None:
        """On a bowl, the largest stable rate times the steepest curvature."""
        return None


@dataclass(frozen=True)
class Descent(Optimizer):
    name = "gd"
    title = "Plain"
    idea = "It takes the tilt as it is: steep ground gives a long step, and flat ground a short."

    def advance(
        self, params: Value, gradient: Value, memory: Memory, rate: Value, update: Value
    ) -> tuple[Value, Memory]:
        """w ← w − η·∂L/∂w."""
        return params - rate * gradient, memory

    def describe(self) -> str:
        return "plain descent"

    def torch_code(self, params: str) -> str:
        return f"SGD({params}, lr=rate)"

    def stability(self) -> float:
        return 2


@dataclass(frozen=True)
class WithMomentum(Optimizer):
    """An optimiser that keeps the share `beta` of its earlier gradients."""

    beta: float = 0.9

    def __post_init__(self) -> None:
        if not (isinstance(self.beta, Real) and 0 <= self.beta < 1):
            raise InputError(f"Momentum must be at least 0 and below 1, not {self.beta}.")


@dataclass(frozen=True)
class Momentum(WithMomentum):
    name = "momentum"
    title = "Momentum"
    idea = "It adds the tilt to most of its old speed v, and steps by that."
    remembers = ("v",)

    def advance(
        self, params: Value, gradient: Value, memory: Memory, rate: Value, update: Value
    ) -> tuple[Value, Memory]:
        """v ← β·v + ∂L/∂w, then w ← w − η·v."""
        velocity = self.beta * memory[0] + gradient
        return params - rate * velocity, (velocity,)

    def stride(self, memory: Memory, rate: Value, update: Value) -> Value:
        return rate / (1 - self.beta)

    def describe(self) -> str:
        return f"momentum {self.beta:.10g}"

    def torch_code(self, params: str) -> str:
        return f"SGD({params}, lr=rate, momentum={self.beta!r})"

    def stability(self) -> float:
        return 2 * (1 + self.beta)


@dataclass(frozen=True)
class OverRootOfSquares(Optimizer):
    """An optimiser that divides the gradient by the root of s, which it makes from the squares."""

    remembers = ("s",)
    adaptive = True
    epsilon: ClassVar[float]

    def stride(self, memory: Memory, rate: Value, update: Value) -> Value:
        return rate / (memory[0] ** 0.5 + self.epsilon)


@dataclass(frozen=True)
class AdaGrad(OverRootOfSquares):
    name = "adagrad"
    title = "AdaGrad"
    idea = "It divides the tilt by the root of s, the total of all its squares so far."
    epsilon = 1e-10

    def advance(
        self, params: Value, gradient: Value, memory: Memory, rate: Value, update: Value
    ) -> tuple[Value, Memory]:
        """s ← s + (∂L/∂w)², then w ← w − η·∂L/∂w / √s."""
        total = memory[0] + gradient**2
        return params - rate * gradient / (total**0.5 + self.epsilon), (total,)

    def torch_code(self, params: str) -> str:
        return f"Adagrad({params}, lr=rate)"


@dataclass(frozen=True)
class RMSProp(OverRootOfSquares):
    name = "rmsprop"
    title = "RMSProp"
    idea = "It divides the tilt by the root of s, an average of its squares that forgets old ones."
    kept: ClassVar[float] = 0.99
    epsilon = 1e-8

    def advance(
        self, params: Value, gradient: Value, memory: Memory, rate: Value, update: Value
    ) -> tuple[Value, Memory]:
        """s ← 0.99·s + 0.01·(∂L/∂w)², then w ← w − η·∂L/∂w / √s."""
        square = self.kept * memory[0] + (1 - self.kept) * gradient**2
        return params - rate * gradient / (square**0.5 + self.epsilon), (square,)

    def torch_code(self, params: str) -> str:
        return f"RMSprop({params}, lr=rate)"


@dataclass(frozen=True)
class Adam(WithMomentum):
    name = "adam"
    title = "Adam"
    idea = (
        "It steps by the average tilt m, divided by the root of the average squared tilt s. "
        "Both start at 0, so each is first divided by how far it has filled up."
    )
    remembers = ("m", "s")
    adaptive = True
    beta_squares: ClassVar[float] = 0.999
    epsilon: ClassVar[float] = 1e-8

    def advance(
        self, params: Value, gradient: Value, memory: Memory, rate: Value, update: Value
    ) -> tuple[Value, Memory]:
        """Step by the average gradient m, divided by the root of the average square s."""
        mean = self.beta * memory[0] + (1 - self.beta) * gradient
        square = self.beta_squares * memory[1] + (1 - self.beta_squares) * gradient * gradient
        # Both averages start at 0, so each is divided by how far it has filled up.
        size = self._size(square, update)
        return params - rate * (mean / (1 - self.beta**update)) / size, (mean, square)

    def _size(self, square: Value, update: Value) -> Value:
        return (square / (1 - self.beta_squares**update)) ** 0.5 + self.epsilon

    def stride(self, memory: Memory, rate: Value, update: Value) -> Value:
        return rate / self._size(memory[1], update)

    def torch_code(self, params: str) -> str:
        return f"Adam({params}, lr=rate, betas=({self.beta!r}, {self.beta_squares!r}))"


OPTIMIZERS: dict[str, Optimizer] = {
    each.name: each for each in (Descent(), Momentum(), AdaGrad(), RMSProp(), Adam())
}

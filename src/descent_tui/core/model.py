"""A model: layers, an activation, a loss and a penalty."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from descent_tui import limits
from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.layout import Layout, laid_out
from descent_tui.core.parts.activations import ACTIVATIONS, Activation
from descent_tui.core.parts.losses import LogLoss, Loss, SquaredError, label_count
from descent_tui.core.parts.penalties import Penalty
from descent_tui.errors import InputError

_ROWS_AT_ONCE = 8192  # bounds the memory that the activations of a large file take


class Forward(NamedTuple):
    inputs: list[Matrix]
    """What each layer takes: a row for each input or neuron before it, and a row of ones."""
    z: Matrix
    """The output's weighted sums."""


@dataclass(frozen=True)
class Model:
    """`features` has a row for each input and a row of ones: a bias is a weight on a 1."""

    hidden: int | Sequence[int] = ()
    """The neurons in each hidden layer."""
    _: KW_ONLY
    activation: str = "sigmoid"
    loss: Loss = SquaredError()  # noqa: RUF009 (frozen)
    penalty: Penalty | None = None

    name: ClassVar[str] = "custom"
    updates: ClassVar[int] = 10_000
    """The length of a chosen run, where no exact fit says when to stop."""

    def __post_init__(self) -> None:
        if isinstance(self.hidden, Sequence):
            object.__setattr__(self, "hidden", tuple(self.hidden))
        if len(self.widths) > limits.HIDDEN_LAYERS:
            raise InputError(f"A network has at most {limits.HIDDEN_LAYERS} hidden layers.")
        for width in self.widths:
            if (
                not np.issubdtype(type(width), np.integer)
                or not 1 <= width <= limits.HIDDEN_NEURONS
            ):
                raise InputError(
                    f"A network has from 1 to {limits.HIDDEN_NEURONS} hidden neurons, not {width}."
                )
        if not (isinstance(self.loss, Loss) and isinstance(self.penalty, Penalty | None)):
            raise InputError(
                "A loss is an object such as LogLoss(), and a penalty such as L2(0.1)."
            )
        if self.activation not in [*ACTIVATIONS]:
            raise InputError(f"The activation is one of {', '.join(ACTIVATIONS)}.")

    @cached_property
    def widths(self) -> tuple[int, ...]:
        return tuple(self.hidden) if isinstance(self.hidden, Sequence) else (self.hidden,)

    @property
    def activation_part(self) -> Activation:
        return ACTIVATIONS[self.activation]

    @cached_property
    def is_one_neuron(self) -> bool:
        """If so, its loss has a single valley, and an exact fit can be found."""
        return not self.widths and self.loss.outputs == 1

    @property
    def needs_scaling(self) -> bool:
        """Raw inputs would start most hidden neurons on a flat end of their activation."""
        return bool(self.widths)

    def usual_for(self, data: Dataset) -> "Model":
        """What its name stands for on some data."""
        return self

    def suited_to(self, data: Dataset) -> "Model":
        """With an output for each label, where the data has more than two."""
        loss = self.loss.suited_to(data)
        return self if loss == self.loss else replace(self, loss=loss)

    def layout(self, inputs: int) -> Layout:
        return laid_out(inputs, self.widths, self.loss.outputs)

    def start(self, inputs: int, seed: int) -> Vector:
        """Zeros, unless there are hidden neurons: those that start alike would stay alike."""
        layout = self.layout(inputs)
        params = np.zeros(len(layout.names))
        if self.widths:
            random = np.random.default_rng(seed)
            *hidden, output = layout.split(params)
            for neurons in hidden:
                neurons[:] = random.uniform(-2, 2, neurons.shape)
                neurons[:, :-1] /= np.sqrt(neurons.shape[1] - 1)
            weights = output[:, :-1]
            weights[:] = random.uniform(-1, 1, weights.shape) / np.sqrt(weights.shape[1])
        return params

    def totals(self, params: Vector, features: Matrix, targets: Vector) -> tuple[float, Vector]:
        """The table's sums: of the rows' losses, and of the column behind each derivative."""
        if len(targets) > _ROWS_AT_ONCE:
            total, sums = 0.0, np.zeros(len(params))
            for first in range(0, len(targets), _ROWS_AT_ONCE):
                rows = slice(first, first + _ROWS_AT_ONCE)
                own = self.totals(params, features[:, rows], targets[rows])
                total, sums = total + own[0], sums + own[1]
            return total, sums
        layers = self.layout(len(features) - 1).split(params)
        inputs, z = self._forward(layers, features)
        total, errors = self.loss.measure(z, targets)
        pairs = zip(self._backward(layers, inputs, errors), inputs, strict=True)
        return total, np.concatenate([share.dot(taken.T) for share, taken in pairs], axis=None)

    def forward(self, params: Vector, features: Matrix) -> Forward:
        return self._forward(self.layout(len(features) - 1).split(params), features)

    def _forward(self, layers: list[Matrix], features: Matrix) -> Forward:
        *hidden, output = layers
        inputs, bend = [features], self.activation_part.apply
        for neurons in hidden:
            answers = np.empty((len(neurons) + 1, features.shape[1]))
            answers[:-1], answers[-1] = bend(neurons.dot(inputs[-1])), 1
            inputs.append(answers)
        return Forward(inputs, (output[0] if len(output) == 1 else output).dot(inputs[-1]))

    def backward(self, params: Vector, inputs: list[Matrix], errors: Matrix) -> list[Matrix]:
        """Backpropagation: for each layer, the share of the error that reaches each neuron."""
        return self._backward(self.layout(len(inputs[0]) - 1).split(params), inputs, errors)

    def _backward(self, layers: list[Matrix], inputs: list[Matrix], errors: Matrix) -> list[Matrix]:
        shares, passes_back = [errors], self.activation_part.passes_back
        for neurons, taken in zip(layers[:0:-1], inputs[:0:-1], strict=True):
            weights, outputs, later = neurons[:, :-1].T, taken[:-1], shares[0]
            if later.ndim == 1:  # one path from each neuron, so there is nothing to add up
                shares.insert(0, later * passes_back(weights, outputs))
            else:
                shares.insert(0, passes_back(weights.dot(later), outputs))
        return shares

    def predict(self, params: Vector, features: Matrix) -> Matrix:
        return self.loss.predictions(self.forward(params, features).z)


@dataclass(frozen=True)
class Linear(Model):
    """ŷ = w·x + b, scored by the mean squared error."""

    name = "linear"


@dataclass(frozen=True)
class Logistic(Model):
    """A line bent into a chance, scored by the mean log loss."""

    _: KW_ONLY
    loss: Loss = LogLoss()  # noqa: RUF009 (frozen)
    name = "logistic"


@dataclass(frozen=True)
class Network(Model):
    hidden: int | Sequence[int] = 4
    name = "network"

    def usual_for(self, data: Dataset) -> Model:
        is_labelled = data.labels or (label_count(data) == 2 and np.ptp(data.targets))
        return Classifier() if is_labelled else self


@dataclass(frozen=True)
class Classifier(Network):
    """A network with the defaults that suit labels: enough to wind round a spiral."""

    hidden: int | Sequence[int] = (24, 24)
    _: KW_ONLY
    activation: str = "tanh"
    loss: Loss = LogLoss()  # noqa: RUF009 (frozen)
    updates = 2000

    def start(self, inputs: int, seed: int) -> Vector:
        """A ReLU with a negative bias may be dark from the start, and so never learn."""
        params = super().start(inputs, seed)
        if self.activation_part.switches_off:
            biases = ~self.layout(inputs).is_weight
            params[biases] = np.abs(params[biases]) / 4
        return params


MODELS: dict[str, Model] = {model.name: model for model in (Linear(), Logistic(), Network())}
NETWORK_OPTIONS = ("hidden", "activation", "loss")
"""The fields that can be set by name only where there are hidden neurons."""

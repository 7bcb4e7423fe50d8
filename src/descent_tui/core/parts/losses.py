"""How a model's last weighted sums z become predictions, and how those are scored.

A loss is never below 0, and a row's loss changes with z at `factor` times its error, e = ŷ − y.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from descent_tui import limits
from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.graph.expression import EITHER, EXP, LN, Expression, added
from descent_tui.core.parts.activations import SIGMOID, Activation, sigmoid
from descent_tui.core.parts.code import Code
from descent_tui.errors import InputError

Terms = Sequence[Expression]

_ROWS_IN_CACHE = 8192
_FACTORS = 512  # each is at most 2, so their product cannot overflow
_SMALL_LOSS = 1e-3
_FIRST_ROWS = 100


@dataclass(frozen=True)
class Loss(ABC):
    """With one output, z is a vector. With several, it has a row for each."""

    name: ClassVar[str]
    heading: ClassVar[str]
    """Of the table's column of each row's loss."""
    factor: ClassVar[int]
    takes_labels: ClassVar[bool]
    """Whether targets count labels from 0, and predictions are chances."""
    quadratic: ClassVar[bool] = False
    """Whether it is the square of z − y. Only then can targets be shifted or scaled."""
    uses: ClassVar[tuple[Activation, ...]] = ()
    """The functions that its code calls."""
    prediction_code: ClassVar[str]
    """In NumPy, from z."""
    error_code: ClassVar[str] = "preds - y"
    code: ClassVar[Code]
    """The mean loss, from z, errs and y. Plain Python follows the formula, unless it is given
    one row's loss here, from z and y."""

    @property
    def outputs(self) -> int:
        return 1

    @abstractmethod
    def predictions(self, z: Matrix) -> Matrix: ...

    @abstractmethod
    def row_losses(self, z: Matrix, targets: Vector) -> Vector: ...

    def wanted(self, targets: Vector) -> Matrix:
        """What each output should be."""
        return targets

    def measure(self, z: Matrix, targets: Vector) -> tuple[float, Matrix]:
        """The total of the rows' losses, and the errors. It may overwrite z."""
        total = float(self.row_losses(z, targets).sum())
        return total, self.predictions(z) - self.wanted(targets)

    @abstractmethod
    def bend(self, z: Matrix) -> Matrix | float:
        """The second derivative of a row's loss by each z, for finding the exact fit."""

    def curvature(self, z: Matrix, features: Matrix) -> Matrix:
        """The total of the rows' second derivatives by the weights, with no hidden layer."""
        matrix: Matrix = (features * self.bend(z)) @ features.T
        return matrix

    @property
    def steepening(self) -> float:
        """How many times more than at z = 0 it can bend elsewhere."""
        return 1.0

    @abstractmethod
    def flat_loss(self, targets: Vector) -> float:
        """The lowest loss of a model that ignores its inputs."""

    def suited_to(self, data: Dataset) -> "Loss":
        return self

    def check(self, data: Dataset, model_name: str) -> None:
        """Refuse targets that it cannot score."""
        return

    @abstractmethod
    def prediction_formulas(self, zs: Terms) -> Terms: ...

    @abstractmethod
    def formula(self, predictions: Terms, errors: Terms, wanted: Terms) -> Expression:
        """One row's loss."""


@dataclass(frozen=True)
class SquaredError(Loss):
    name = "squared_error"
    heading = "e²"
    factor = 2
    takes_labels = False
    quadratic = True
    prediction_code = "z"
    code = Code("(errs * errs).mean()", "(errs * errs).mean()")

    def predictions(self, z: Matrix) -> Matrix:
        return z

    def row_losses(self, z: Matrix, targets: Vector) -> Vector:
        return np.square(z - targets)

    def measure(self, z: Matrix, targets: Vector) -> tuple[float, Matrix]:
        """e = ŷ − y, and Σ e²."""
        errors = z
        errors -= targets
        return float(errors.dot(errors)), errors

    def bend(self, z: Vector) -> float:
        return 2.0

    def flat_loss(self, targets: Vector) -> float:
        return float(targets.var())

    def check(self, data: Dataset, model_name: str) -> None:
        labels = data.labels or ()
        if len(labels) > 2 and labels != tuple(map(str, range(len(labels)))):
            raise InputError(
                f'"{data.target_name}" has {len(labels)} labels, and the squared error needs '
                "numbers. Use the logistic model, or a network with the log loss (in Python, "
                "Logistic or Classifier)."
            )

    def prediction_formulas(self, zs: Terms) -> Terms:
        return zs

    def formula(self, predictions: Terms, errors: Terms, wanted: Terms) -> Expression:
        return errors[0] * errors[0]


def label_count(data: Dataset) -> int:
    """How many labels the targets count from 0, or 0 if they are other numbers.

    Unless they are named, a third label must be seen twice: once is more likely a slip."""
    if data.labels:
        return len(data.labels)
    if not np.isin(data.targets[:_FIRST_ROWS], range(limits.LABELS)).all():
        return 0
    values, counts = np.unique(data.targets, return_counts=True)
    if np.isin(values, (0, 1)).all():
        return 2
    is_counted = len(values) <= limits.LABELS and np.array_equal(values, range(len(values)))
    return len(values) if is_counted and counts.min() > 1 else 0


@dataclass(frozen=True)
class LabelLoss(Loss):
    """−ln of the chance that was given to the right label."""

    name = "log_loss"
    heading = "loss"
    factor = 1
    takes_labels = True

    @abstractmethod
    def likeliest(self, z: Matrix) -> Vector:
        """The label that each row is given."""

    def flat_loss(self, targets: Vector) -> float:
        shares = np.unique(targets, return_counts=True)[1] / len(targets)
        return float(-shares @ np.log(shares))

    def check(self, data: Dataset, model_name: str) -> None:
        last = max(1, self.outputs - 1)
        if not np.isin(data.targets, range(last + 1)).all():
            wanted = "0 and 1" if last == 1 else f"0 to {last}"
            raise InputError(
                f'The {model_name} model needs targets of {wanted}, and "{data.target_name}" '
                "has others."
            )


@dataclass(frozen=True)
class LogLoss(LabelLoss):
    """For two labels. The one output is the chance of a 1."""

    uses = (SIGMOID,)
    prediction_code = "sigmoid(z)"
    code = Code(
        "np.logaddexp(0, z * (1 - 2 * y)).mean()",
        "torch.nn.functional.binary_cross_entropy_with_logits(z, y)",
        "max(z * (1 - 2 * y), 0) + log1p(exp(-abs(z)))",
    )

    def predictions(self, z: Matrix) -> Matrix:
        return sigmoid(z)

    def row_losses(self, z: Matrix, targets: Vector) -> Vector:
        """Worked from z, to stay exact where ŷ rounds to 0 or 1."""
        wrongness = z * (1 - 2 * targets)
        losses: Vector = np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(z)))
        return losses

    def measure(self, z: Matrix, targets: Vector) -> tuple[float, Matrix]:
        """The same numbers as `row_losses` and `predictions` give, from one exp. It goes a block
        at a time, since fresh memory for whole columns costs more than the arithmetic."""
        total = 0.0
        for first in range(0, len(z), _ROWS_IN_CACHE):
            sums, wanted = (
                z[first : first + _ROWS_IN_CACHE],
                targets[first : first + _ROWS_IN_CACHE],
            )
            small = np.exp(-np.abs(sums))
            total += _log_loss_total(np.maximum(sums * (1 - 2 * wanted), 0), small)
            np.subtract(np.maximum(small, sums >= 0) / (1 + small), wanted, out=sums)
        return total, z

    def suited_to(self, data: Dataset) -> Loss:
        count = label_count(data)
        return Softmax(count) if count > 2 else self

    def bend(self, z: Vector) -> Vector:
        small = np.exp(-np.abs(z))
        bends: Vector = small / (1 + small) ** 2
        return bends

    def likeliest(self, z: Matrix) -> Vector:
        return (z >= 0).astype(float)

    def prediction_formulas(self, zs: Terms) -> Terms:
        return [SIGMOID.operation(zs[0])]

    def formula(self, predictions: Terms, errors: Terms, wanted: Terms) -> Expression:
        return EITHER(wanted[0], -LN(predictions[0]), -LN(1 - predictions[0]))


def _log_loss_total(wrongness: Vector, small: Vector) -> float:
    """Σ wrongness + ln(1 + small). For many rows it takes the log of products, which is several
    times quicker, unless the loss is so small that adding 1 would cost it digits."""
    if len(small) >= _FACTORS:
        products = np.multiply.reduceat(1 + small, range(0, len(small), _FACTORS))
        total = float(wrongness.sum() + np.log(products).sum())
        if total > _SMALL_LOSS * len(small):
            return total
    return float((wrongness + np.log1p(small)).sum())


@dataclass(frozen=True)
class Softmax(LabelLoss):
    """For any number of labels, with an output for the chance of each."""

    labels: int = 3

    prediction_code = "np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True))"
    error_code = "preds - (y[:, None] == range(z.shape[1]))"
    code = Code(
        "(np.logaddexp.reduce(z, axis=1) - z[range(len(y)), y.astype(int)]).mean()",
        "torch.nn.functional.cross_entropy(z, y.long())",
    )

    def __post_init__(self) -> None:
        if not (isinstance(self.labels, int) and 2 <= self.labels <= limits.LABELS):
            raise InputError(
                f"Softmax takes the number of labels, from 2 to {limits.LABELS}, not {self.labels}."
            )

    @property
    def outputs(self) -> int:
        return self.labels

    def predictions(self, z: Matrix) -> Matrix:
        chances: Matrix = np.exp(z - np.logaddexp.reduce(z))
        return chances

    def row_losses(self, z: Matrix, targets: Vector) -> Vector:
        losses: Vector = np.logaddexp.reduce(z) - (z * self.wanted(targets)).sum(axis=0)
        return losses

    def measure(self, z: Matrix, targets: Vector) -> tuple[float, Matrix]:
        """With one exp for each sum, where `logaddexp` takes several."""
        right = targets.astype(np.intp), np.arange(len(targets))
        z -= z.max(axis=0)
        errors = np.exp(z)
        totals = errors.sum(axis=0)
        errors /= totals
        errors[right] -= 1
        return float((np.log(totals) - z[right]).sum()), errors

    def wanted(self, targets: Vector) -> Matrix:
        ones: Matrix = (np.arange(self.labels)[:, None] == targets).astype(float)
        return ones

    def bend(self, z: Matrix) -> Matrix:
        chances = self.predictions(z)
        return chances * (1 - chances)

    def curvature(self, z: Matrix, features: Matrix) -> Matrix:
        """One label's chance falls as another's rises, which links their weights."""
        count = len(features)
        weighted = (self.predictions(z)[:, None] * features).reshape(-1, features.shape[1])
        matrix: Matrix = -(weighted @ weighted.T)
        for label, bends in enumerate(self.bend(z)):
            own = slice(label * count, (label + 1) * count)
            matrix[own, own] = (features * bends) @ features.T
        return matrix

    @property
    def steepening(self) -> float:
        """It bends most where two labels share the chance evenly."""
        return self.labels / 2

    def likeliest(self, z: Matrix) -> Vector:
        labels: Vector = z.argmax(axis=0).astype(float)
        return labels

    def prediction_formulas(self, zs: Terms) -> Terms:
        return [EXP(z) / added(map(EXP, zs)) for z in zs]

    def formula(self, predictions: Terms, errors: Terms, wanted: Terms) -> Expression:
        return -LN(added(y * chance for y, chance in zip(wanted, predictions, strict=True)))


LOSSES: dict[str, Loss] = {"squared": SquaredError(), "log": LogLoss()}

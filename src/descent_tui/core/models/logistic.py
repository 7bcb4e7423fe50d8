"""Logistic regression: a line bent into a chance, scored by its mean log loss."""

from dataclasses import dataclass

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.models.base import Column, Model


def sigmoid(z: Vector) -> Vector:
    """1/(1 + exp(−z)), arranged so that exp never overflows."""
    small = np.exp(-np.abs(z))
    chances: Vector = np.where(z >= 0, 1, small) / (1 + small)
    return chances


def log_losses(z: Vector, targets: Vector) -> Vector:
    """−ln ŷ where y is 1 and −ln(1 − ŷ) where it is 0, exact even where ŷ rounds to 0 or 1."""
    wrongness = z * (1 - 2 * targets)
    losses: Vector = np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(z)))
    return losses


@dataclass(frozen=True)
class Logistic(Model):
    name = "logistic"
    formula = "ŷ = 1/(1 + exp(−(w·x + b)))"
    factor = 1
    classifies = True

    def predict(self, params: Vector, features: Matrix) -> Vector:
        return sigmoid(params.dot(features))

    def evaluate(self, params: Vector, data: Dataset) -> tuple[float, Vector]:
        """∂L/∂w = (1/n)·Σ e·x and ∂L/∂b = (1/n)·Σ e·1."""
        z = params.dot(data.features)
        errors = sigmoid(z) - data.targets
        n = len(errors)
        return float(log_losses(z, data.targets).sum()) / n, data.features.dot(errors) / n

    def loss_column(self, params: Vector, data: Dataset, errors: Vector) -> Column:
        return Column("loss", "square", log_losses(params.dot(data.features), data.targets))

    def curvature(self, params: Vector, features: Matrix) -> Matrix:
        z = params @ features
        weighted: Matrix = features * (sigmoid(z) * sigmoid(-z) / len(z))
        return weighted @ features.T

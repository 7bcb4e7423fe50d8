"""Linear regression: a straight line, scored by its mean squared error."""

from dataclasses import dataclass

from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.models.base import Model


@dataclass(frozen=True)
class Linear(Model):
    name = "linear"
    formula = "ŷ = w·x + b"
    straight = True

    def predict(self, params: Vector, features: Matrix) -> Vector:
        """ŷ = w·x + b·1."""
        predictions: Vector = params.dot(features)
        return predictions

    def evaluate(self, params: Vector, data: Dataset) -> tuple[float, Vector]:
        """L = (1/n)·Σ e², ∂L/∂w = (2/n)·Σ e·x and ∂L/∂b = (2/n)·Σ e·1."""
        errors = self.predict(params, data.features)
        errors -= data.targets
        n = len(errors)
        return float(errors.dot(errors)) / n, data.features.dot(errors) * (2 / n)

    def curvature(self, params: Vector, features: Matrix) -> Matrix:
        products: Matrix = features @ features.T
        return products * (2 / len(features.T))

"""What a model must say about itself. The defaults describe one neuron."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector, numbered
from descent_tui.core.scaling import Scaling


class Column(NamedTuple):
    """A column of the worked table. `kind` is prediction, error, square or product."""

    heading: str
    kind: str
    values: Vector


@dataclass(frozen=True)
class Model(ABC):
    """A family of rules. Its parameters are one flat vector that ends with the bias."""

    name: ClassVar[str]
    formula: ClassVar[str]
    factor: ClassVar[int] = 2
    """Each derivative is factor/n times the sum of a column."""
    classifies: ClassVar[bool] = False
    """Whether targets are 0 or 1, and a prediction is the chance of a 1."""
    straight: ClassVar[bool] = False
    """Whether the rule is a straight line, and so the loss an exact bowl."""
    one_bowl: ClassVar[bool] = True
    """Whether the loss has a single valley. If so, define `curvature`."""
    scales_targets: ClassVar[bool] = False
    most_updates: ClassVar[int] = 100_000
    """The length of a run that is left to stop by itself."""

    @abstractmethod
    def predict(self, params: Vector, features: Matrix) -> Vector:
        """ŷ for each sample."""

    @abstractmethod
    def evaluate(self, params: Vector, data: Dataset) -> tuple[float, Vector]:
        """The loss and its gradient."""

    def parameter_names(self, data: Dataset) -> tuple[str, ...]:
        return (*numbered("w", data.input_count), "b")

    def summed_columns(self, data: Dataset) -> tuple[str, ...]:
        """For each parameter, the heading of the column whose sum gives its derivative."""
        return (*(f"e·{x}" for x in numbered("x", data.input_count)), "e")

    def start(self, data: Dataset, seed: int) -> Vector:
        return np.zeros(data.input_count + 1)

    def columns(self, params: Vector, data: Dataset) -> list[Column]:
        """The per-sample arithmetic behind `evaluate`."""
        predictions = self.predict(params, data.features)
        errors = predictions - data.targets
        products = zip(self.summed_columns(data), self.sensitivities(params, data), strict=False)
        return [
            Column("ŷ", "prediction", predictions),
            Column("e", "error", errors),
            self.loss_column(params, data, errors),
            *(Column(heading, "product", errors * row) for heading, row in products),
        ]

    def loss_column(self, params: Vector, data: Dataset, errors: Vector) -> Column:
        return Column("e²", "square", errors * errors)

    def sensitivities(self, params: Vector, data: Dataset) -> Matrix:
        """For each parameter but the bias, what each sample's error is multiplied by."""
        return data.features[:-1]

    def parts(self, params: Vector, features: Matrix) -> Matrix:
        """A row for each term that adds up to the prediction, where there are several."""
        return np.empty((0, features.shape[1]))

    def to_data_units(self, params: Vector, scaling: Scaling) -> Vector:
        return scaling.unscale_weights(params)

    def to_scaled_units(self, params: Vector, scaling: Scaling) -> Vector:
        return scaling.scale_weights(params)

    def labelled(self, vector: Vector, data: Dataset) -> dict[str, Any]:
        """Parameters or their derivatives, by name."""
        return {"weights": vector[:-1].tolist(), "bias": float(vector[-1])}

    def losses_at(self, points: Matrix, data: Dataset) -> Vector:
        """The loss at each row of parameters, all at once."""
        errors = self.predict(points, data.features) - data.targets
        losses: Vector = self.loss_column(points, data, errors).values.mean(axis=1)
        return losses

    def curvature(self, params: Vector, features: Matrix) -> Matrix:
        """The second derivatives of the loss."""
        raise NotImplementedError

"""One hidden layer of sigmoid neurons, whose weighted sum is the prediction."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from descent_tui import limits
from descent_tui.core.dataset import Dataset, Matrix, Vector, numbered, with_ones
from descent_tui.core.models.base import Model
from descent_tui.core.models.logistic import sigmoid
from descent_tui.core.scaling import Scaling
from descent_tui.errors import InputError

_ROWS_AT_ONCE = 8192  # bounds the memory that the activations of a large file take


@dataclass(frozen=True)
class Network(Model):
    """Parameters: each hidden neuron's weights w and bias c, then the output's v and b."""

    hidden: int = 4

    name = "network"
    formula = "ŷ = Σ v·a + b, a = 1/(1 + exp(−(w·x + c)))"
    one_bowl = False
    scales_targets = True
    most_updates = 10_000

    def __post_init__(self) -> None:
        if not 1 <= self.hidden <= limits.HIDDEN_NEURONS:
            raise InputError(
                f"A network has from 1 to {limits.HIDDEN_NEURONS} hidden neurons, "
                f"not {self.hidden}."
            )

    def layers(self, params: Vector) -> tuple[Matrix, Vector]:
        """A row of weights and bias for each hidden neuron, and the output's."""
        split = len(params) - self.hidden - 1
        return params[:split].reshape(self.hidden, -1), params[split:]

    def activations(self, params: Vector, features: Matrix) -> Matrix:
        return sigmoid(self.layers(params)[0] @ features)

    def parts(self, params: Vector, features: Matrix) -> Matrix:
        return self.layers(params)[1][:-1, None] * self.activations(params, features)

    def predict(self, params: Vector, features: Matrix) -> Vector:
        return self.layers(params)[1] @ with_ones(self.activations(params, features))

    def passed_back(self, params: Vector, activations: Matrix) -> Matrix:
        """The share of the error that reaches each hidden neuron: v·a·(1 − a)."""
        return self.layers(params)[1][:-1, None] * activations * (1 - activations)

    def evaluate(self, params: Vector, data: Dataset) -> tuple[float, Vector]:
        """Backpropagation: the chain rule, one link longer than a line's."""
        n, output = len(data), self.layers(params)[1]
        squares, sums = 0.0, np.zeros(len(params))
        hidden_sums, output_sums = self.layers(sums)
        for first in range(0, n, _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            features = data.features[:, rows]
            activations = with_ones(self.activations(params, features))
            errors = output @ activations - data.targets[rows]
            squares += float(errors @ errors)
            output_sums += activations @ errors
            hidden_sums += (errors * self.passed_back(params, activations[:-1])) @ features.T
        return squares / n, sums * (2 / n)

    def sensitivities(self, params: Vector, data: Dataset) -> Matrix:
        activations = self.activations(params, data.features)
        hidden = self.passed_back(params, activations)[:, None, :] * data.features
        return np.vstack([hidden.reshape(-1, len(data)), activations])

    def parameter_names(self, data: Dataset) -> tuple[str, ...]:
        inputs = [""] if data.input_count == 1 else [f".{i + 1}" for i in range(data.input_count)]
        neurons = range(1, self.hidden + 1)
        hidden = (name for j in neurons for name in (*(f"w{j}{i}" for i in inputs), f"c{j}"))
        return (*hidden, *(f"v{j}" for j in neurons), "b")

    def summed_columns(self, data: Dataset) -> tuple[str, ...]:
        inputs = [*(f"·{x}" for x in numbered("x", data.input_count)), ""]
        neurons = range(1, self.hidden + 1)
        hidden = (f"d{j}{x}" for j in neurons for x in inputs)
        return (*hidden, *(f"e·a{j}" for j in neurons), "e")

    def start(self, data: Dataset, seed: int) -> Vector:
        """Random: neurons that start alike get the same updates, and stay alike."""
        random = np.random.default_rng(seed)
        hidden = random.uniform(-2, 2, (self.hidden, data.input_count + 1))
        hidden[:, :-1] /= np.sqrt(data.input_count)
        output = random.uniform(-1, 1, self.hidden) / np.sqrt(self.hidden)
        return np.concatenate([hidden.ravel(), output, [0.0]])

    def to_data_units(self, params: Vector, scaling: Scaling) -> Vector:
        hidden, output = self.layers(params)
        output = output * scaling.target_spread
        output[-1] += scaling.target_centre
        return np.append(scaling.unscale_weights(hidden), output)

    def to_scaled_units(self, params: Vector, scaling: Scaling) -> Vector:
        hidden, output = self.layers(params.copy())
        output[-1] -= scaling.target_centre
        return np.append(scaling.scale_weights(hidden), output / scaling.target_spread)

    def labelled(self, vector: Vector, data: Dataset) -> dict[str, Any]:
        hidden, output = self.layers(vector)
        layer = {"weights": hidden[:, :-1].tolist(), "biases": hidden[:, -1].tolist()}
        return {**super().labelled(output, data), "hidden": layer}

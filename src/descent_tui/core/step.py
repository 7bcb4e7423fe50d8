"""One moment of a run, with the arithmetic behind it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.models import Column
from descent_tui.core.optimizers import Memory, Working
from descent_tui.core.setup import Setup
from descent_tui.errors import InputError


class Status(StrEnum):
    CONVERGED = "converged"
    STOPPED = "stopped"
    DIVERGED = "diverged"


class State(NamedTuple):
    """What is kept of a moment. `loss` and `gradient` are over the next update's rows."""

    number: int
    params: Vector
    memory: Memory
    loss: float
    gradient: Vector


def updated(setup: Setup, state: State) -> tuple[Vector, Memory]:
    """The next parameters, all from the same old values."""
    gradient = state.gradient
    if setup.freeze_bias:
        gradient = np.append(gradient[:-1], 0.0)
    return setup.optimizer.advance(
        state.params, gradient, state.memory, setup.rate, state.number + 1
    )


@dataclass(eq=False)
class Step:
    """The state after `number` updates. Everything else is worked out when asked for.

    `weights`, `bias`, `loss` and `predict` are in the data's own units. The rest is the
    arithmetic of the next update: in scaled units if the run is scaled, and over that update's
    `rows` if it uses mini-batches.
    """

    setup: Setup
    state: State
    rows: Dataset

    @property
    def number(self) -> int:
        return self.state.number

    @property
    def params(self) -> Vector:
        return self.state.params

    @property
    def gradient(self) -> Vector:
        return self.state.gradient

    @cached_property
    def fitted(self) -> Vector:
        """Every parameter, in the data's own units."""
        return self.setup.problem.to_data_units(self.params)

    @property
    def weights(self) -> list[float]:
        weights: list[float] = self.setup.model.labelled(self.fitted, self.rows)["weights"]
        return weights

    @property
    def bias(self) -> float:
        return float(self.fitted[-1])

    @cached_property
    def loss(self) -> float:
        problem, loss = self.setup.problem, self.state.loss
        if self.setup.batched:
            with np.errstate(all="ignore"):
                loss = self.setup.model.evaluate(self.params, problem.working)[0]
        return problem.loss_in_data_units(loss)

    def predict(self, *inputs: float) -> float:
        if len(inputs) != self.rows.input_count:
            raise InputError(f"Give one number for each of: {', '.join(self.rows.input_names)}.")
        return float(self.setup.problem.predict(self.params, np.array([inputs], dtype=float))[0])

    def columns(self, rows: slice = slice(None)) -> list[Column]:
        """The worked table, or some rows of it."""
        with np.errstate(all="ignore"):
            return self.setup.model.columns(self.params, self.rows.rows(rows))

    @cached_property
    def _table(self) -> list[Column]:
        return self.columns()

    @property
    def predictions(self) -> Vector:
        return self._table[0].values

    @property
    def errors(self) -> Vector:
        return self._table[1].values

    @property
    def squares(self) -> Vector:
        """Each sample's loss: e², or the log loss."""
        return self._table[2].values

    @property
    def products(self) -> Matrix:
        """e·x, with a row for each input."""
        return np.array([column.values for column in self._table[3:]])

    @cached_property
    def sums(self) -> dict[str, float]:
        """Each summed column's total, by heading. They come from the loss and the gradient,
        so a million rows cost no more than five."""
        model, n = self.setup.model, len(self.rows)
        totals = (slope * n / model.factor for slope in self.gradient.tolist())
        sums = dict(zip(model.summed_columns(self.rows), totals, strict=True))
        return {self.columns(slice(1))[2].heading: self.state.loss * n, **sums}

    @cached_property
    def _next(self) -> tuple[Vector, Memory]:
        with np.errstate(all="ignore"):
            return updated(self.setup, self.state)

    @property
    def next_params(self) -> Vector:
        return self._next[0]

    @property
    def update(self) -> Vector:
        """What the next update adds to each parameter."""
        with np.errstate(all="ignore"):
            return self.next_params - self.params

    def workings(self, index: int) -> list[Working]:
        """The next update of one parameter, written out."""
        before = [float(vector[index]) for vector in (self.params, *self.state.memory)]
        after = [float(vector[index]) for vector in (self._next[0], *self._next[1])]
        slope = float(self.gradient[index])
        return self.setup.optimizer.explain(before, slope, after, self.setup.rate, self.number + 1)

    @cached_property
    def accuracy(self) -> float:
        """For a model that classifies: the share of all samples on the right side of 0.5."""
        data = self.setup.problem.working
        with np.errstate(all="ignore"):
            return float(((self.params @ data.features >= 0) == (data.targets == 1)).mean())

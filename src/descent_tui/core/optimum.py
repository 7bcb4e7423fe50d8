"""The exact fit, and what it means to have reached it."""

from dataclasses import dataclass

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector, with_ones
from descent_tui.core.models import Model
from descent_tui.core.scaling import Scaling, centre_and_spread
from descent_tui.errors import InputError

SIX_DIGITS = 1e-7
BILLIONTH = 1e-9
_DEPENDENT = 1e-10  # an input that adds less than this share of its own repeats the others


@dataclass(frozen=True, eq=False)
class Optimum:
    """All in the data's own units."""

    params: Vector
    loss: float
    exists: bool
    """False where the loss falls for ever, and `loss` is the value that it approaches."""
    undecided: int
    """How many directions the data says nothing about. Above 0, many fits are equally good."""
    decided: Matrix
    """Removes from a change of parameters the part that changes no prediction."""
    tolerance: Vector

    def nearest(self, params: Vector) -> Vector:
        """Of the equally good fits, the one that `params` is closest to."""
        if not self.undecided:
            return self.params
        with np.errstate(all="ignore"):
            return params - self.decided @ (params - self.params)

    def reached_by(self, params: Vector) -> bool:
        return self.exists and bool((np.abs(params - self.nearest(params)) <= self.tolerance).all())


def find_optimum(data: Dataset, model: Model, frozen_bias: float | None) -> Optimum | None:
    """Solve on standardised inputs, where the answer keeps its digits, and convert back."""
    if not model.one_bowl or (frozen_bias and not model.straight):
        return None
    free = data.input_count + (frozen_bias is None)
    scaling = Scaling.of(data, centred=frozen_bias is None)
    features = with_ones(scaling.scale_inputs(data.inputs).T)
    basis = np.zeros((len(features), 0))
    if features[:free].any():
        basis = _independent_directions(features[:free])
        basis = np.pad(basis, ((0, len(features) - free), (0, 0)))
    scaled, exists = np.zeros(len(features)), True
    if basis.size:
        bottom = model.bottom(basis.T @ features, data.targets - (frozen_bias or 0.0))
        scaled, exists = basis @ bottom.params, bottom.exists
    scaled[-1] += frozen_bias or 0.0

    with np.errstate(all="ignore"):
        params = scaling.unscale_weights(scaled)
        identity = np.eye(len(params))
        decided = scaling.unscale_weights(scaling.scale_weights(identity) @ basis @ basis.T).T
        natural = _natural_sizes(data, model, scaling)
    if not np.isfinite(params).all():
        raise InputError(
            "The inputs are so small beside the targets that the weights are too large for a "
            "computer's numbers. Write the inputs in a smaller unit."
        )
    is_zero = np.abs(params) <= BILLIONTH * natural / 2
    tolerance = np.where(is_zero, BILLIONTH * natural / 2, SIX_DIGITS * np.abs(params))
    params[np.abs(params) <= 1e-13 * natural] = 0  # rounding noise: the exact fit is 0
    loss = model.evaluate(scaled, scaling.apply(data))[0]
    return Optimum(params, loss, exists, free - basis.shape[1], decided, tolerance)


def _independent_directions(features: Matrix) -> Matrix:
    """As columns, the combinations of features that the samples can tell apart."""
    _, strengths, directions = np.linalg.svd(np.linalg.qr(features.T, mode="r"))
    kept = int((strengths > _DEPENDENT * strengths[0]).sum())
    return np.eye(len(features)) if kept == len(features) else directions[:kept].T.astype(float)


def _natural_sizes(data: Dataset, model: Model, scaling: Scaling) -> Vector:
    """How large each parameter would be if it alone had to explain the targets."""
    if model.classifies:
        return np.append(1 / scaling.spreads, 1.0)
    size = centre_and_spread(data.targets, centred=False)[1]
    spread = centre_and_spread(data.targets)[1] if np.ptp(data.targets) else size
    return np.append(spread / scaling.spreads, size)

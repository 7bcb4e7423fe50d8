"""The exact fit, and what it means to have reached it."""

from dataclasses import dataclass

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.models import Model
from descent_tui.core.newton import find_bottom
from descent_tui.core.scaling import Scaling, centre_and_spread
from descent_tui.errors import InputError

SIX_DIGITS = 1e-7
BILLIONTH = 1e-9
_LAST_DIGIT = 1e-15
_NOISE = 1e-13  # of a parameter's natural size: what rounding alone can put there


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
        with np.errstate(all="ignore"):
            gaps = np.abs(params - self.nearest(params))
        return self.exists and bool((gaps <= self.tolerance).all())


def find_optimum(data: Dataset, model: Model, frozen_bias: float | None) -> Optimum | None:
    """Solve on standardised inputs, where the answer keeps its digits, and convert back."""
    if not model.one_bowl:
        return None
    scaling = Scaling.of(data, centred=frozen_bias is None)
    scaled, loss, exists, basis, axes = find_bottom(data, scaling, model, frozen_bias)
    with np.errstate(all="ignore"):
        params = scaling.unscale_weights(scaled)
        identity = np.eye(len(params))
        decided = scaling.unscale_weights(scaling.scale_weights(identity) @ basis @ basis.T).T
        natural = _natural_sizes(data, model, scaling)
        # How far each parameter could move if every number in the data lost its last digit.
        largest = natural[-1] + np.abs(params[:-1]) @ data.input_sizes
        blur = _LAST_DIGIT * largest * np.abs(scaling.unscale_weights(axes.T)).sum(axis=0)
    if not (np.isfinite(params).all() and np.isfinite(natural).all()):
        raise InputError(
            "The inputs are so small beside the targets that the weights are too large for a "
            "computer's numbers. Write the inputs in a smaller unit."
        )
    billionth = BILLIONTH * natural / 2
    noise = np.fmin(billionth, _NOISE * natural + blur)
    params[np.abs(params) <= noise] = 0
    # Under a billionth of its natural size, a parameter has only the digits above the noise.
    least = np.select([params == 0, np.abs(params) <= billionth], [billionth, noise], 0)
    tolerance = np.maximum(SIX_DIGITS * np.abs(params), least)
    undecided = len(params) - (frozen_bias is not None) - basis.shape[1]
    return Optimum(params, loss, exists, undecided, decided, tolerance)


def _natural_sizes(data: Dataset, model: Model, scaling: Scaling) -> Vector:
    """How large each parameter would be if it alone had to explain the targets."""
    if model.classifies:
        return np.append(1 / scaling.spreads, 1.0)
    size = centre_and_spread(data.targets, centred=False)[1]
    spread = centre_and_spread(data.targets)[1] if np.ptp(data.targets) else size
    return np.append(spread / scaling.spreads, size)

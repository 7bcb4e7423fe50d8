"""The bottom of a loss with one bowl, by Newton's method. It is only for comparison."""

from typing import NamedTuple

import numpy as np

from descent_tui.core.dataset import Dataset, Matrix, Vector, with_ones
from descent_tui.core.models import Model
from descent_tui.core.scaling import Scaling

_DEPENDENT = 1e-10  # an input that adds less than this share of its own repeats the others
_FLAT = 1e-13  # curvature this slight means that the floor flattens for ever
_SETTLED = 1e-9
_MOST_STEPS = 200


class Bottom(NamedTuple):
    params: Vector
    """In scaled units. Where there is no lowest point, far along the way down."""
    loss: float
    exists: bool
    basis: Matrix
    """As columns, the directions of the parameters that the samples can tell apart."""
    axes: Matrix
    """The same, each as long as it takes to move the predictions by 1."""


class _Ground(NamedTuple):
    loss: float
    slope: Vector
    curvature: Matrix


def find_bottom(data: Dataset, scaling: Scaling, model: Model, frozen_bias: float | None) -> Bottom:
    """Works a block of rows at a time, along axes that make the bowl round: the answer keeps its
    digits however alike the inputs are, and a large file is never copied."""
    basis, strengths = _independent_directions(data, scaling, frozen=frozen_bias is not None)
    axes, held = basis / strengths, frozen_bias or 0.0
    # A line's bias takes the targets' mean as it is, which leaves more digits for the weights.
    level = float(data.targets.mean()) if model.straight and frozen_bias is None else 0.0

    def ground(point: Vector) -> _Ground:
        params, size = np.append(point, held), len(point)
        loss, slope, curvature = 0.0, np.zeros(size), np.zeros((size, size))
        for block in data.blocks():
            features = with_ones(axes.T @ scaling.features(block.inputs))
            rows = block.restated(features, block.targets - level)
            own_loss, own_slope = model.evaluate(params, rows)
            share = len(block) / len(data)
            loss += share * own_loss
            slope += share * own_slope[:-1]
            curvature += share * model.curvature(params, features)[:-1, :-1]
        return _Ground(loss, slope, curvature)

    point, exists = np.zeros(len(strengths)), False
    with np.errstate(all="ignore"):
        here = ground(point)
        for taken in range(_MOST_STEPS):
            if not (np.linalg.eigvalsh(here.curvature) > _FLAT).all():
                break
            step = np.linalg.solve(here.curvature, here.slope).astype(float)
            # An exact bowl takes one step, and a second to mend the rounding of the first.
            if taken if model.straight else _is_settled(step, point):
                point, exists = point - step, True
                break
            while (there := ground(point - step)).loss > here.loss * (1 + 1e-12):
                step = step / 2
            point, here = point - step, there
        params = axes @ point
    params[-1] += held + level
    return Bottom(params, here.loss, exists, basis, axes)


def _is_settled(step: Vector, point: Vector) -> bool:
    return bool(np.abs(step).max(initial=0) <= _SETTLED * np.abs(point).max(initial=1))


def _independent_directions(
    data: Dataset, scaling: Scaling, *, frozen: bool
) -> tuple[Matrix, Vector]:
    """The basis, and the root mean square of the features along each of its directions."""
    free = data.input_count + (not frozen)
    triangle: Matrix = np.zeros((0, free))
    for block in data.blocks():
        rows = scaling.features(block.inputs)[:free].T
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))
    _, strengths, directions = np.linalg.svd(triangle)
    kept = int((strengths > _DEPENDENT * strengths[0]).sum())
    basis = np.pad(directions[:kept].T, ((0, int(frozen)), (0, 0)))
    return basis, strengths[:kept] / np.sqrt(len(data))

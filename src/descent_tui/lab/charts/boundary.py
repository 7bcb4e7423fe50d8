"""Fit over two inputs: the points, on a map of what the model predicts everywhere."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_tui.core import Dataset, Step
from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.problem import Problem
from descent_tui.lab.charts.chart import Axis
from descent_tui.lab.charts.held_out import accuracies
from descent_tui.lab.charts.plane import NINTHS, Plane, plane_of
from descent_tui.lab.readout import Readout
from descent_tui.text.numbers import counted, number

_MOST_POINTS = 600
_LEAD_PER_SPREAD = 3  # a number one spread from the middle is shaded like a chance of 95%
_DESCRIBED = 45  # cells each way
_MOSTLY = 0.75


class Points(NamedTuple):
    xs: Vector
    ys: Vector
    labels: NDArray[np.intp]
    held_out: bool


@dataclass(frozen=True, eq=False)
class Ground:
    """What stays still while a model trains. Numbers count as two labels: low, and high."""

    problem: Problem
    plane: Plane
    labels: tuple[str, ...]
    middle: float | None
    """Between low and high, where the targets are numbers."""
    points: tuple[Points, ...]


@dataclass(frozen=True, eq=False)
class Boundary:
    title: str
    ground: Ground
    step: Step | None
    """None while the predictions are kept from view."""
    score: str

    def leads(self, x: Axis, y: Axis, columns: int, rows: int) -> Matrix | None:
        """For each label, a grid over the area. The highest wins, and a lead of 1 over another
        label means odds of e to 1. None if there is nothing to draw."""
        if self.step is None:
            return None
        problem, middle = self.ground.problem, self.ground.middle
        inputs = self.ground.plane.grid(x, y, columns, rows)
        with np.errstate(all="ignore"):
            if middle is None:
                sums = problem.forward(self.step.params, inputs).z
            else:
                above = problem.predict(self.step.params, inputs) - middle
                sums = _LEAD_PER_SPREAD * above / (problem.target_spread or 1)
        if not np.isfinite(sums).all():
            return None
        leads = sums if sums.ndim == 2 else np.stack([np.zeros_like(sums), sums])
        return np.clip(leads, -1e30, 1e30).reshape(-1, rows, columns)


@lru_cache(maxsize=4)
def _ground(problem: Problem, plane: Plane, in_full: bool) -> Ground:
    data, middle = problem.data, None
    labels = problem.label_names
    if not labels:
        middle = float(f"{data.targets.mean():.3g}")
        if not data.targets.min() < middle < data.targets.max():
            middle = float(data.targets.mean())
        labels = (f"below {number(middle)}", "above")
    stride = 1 if in_full else math.ceil((len(data) + len(plane.held_out or ())) / _MOST_POINTS)

    def points(part: Dataset) -> Points:
        # By chance and not by stride, since a file's labels may take turns.
        chosen = np.random.default_rng(0).permutation(len(part))[::stride]
        inputs, targets = part.inputs[chosen], part.targets[chosen]
        own = (targets if middle is None else targets > middle).astype(np.intp)
        return Points(inputs[:, plane.across], inputs[:, plane.up], own, part is not data)

    parts = tuple(points(part) for part in (data, plane.held_out) if part)
    return Ground(problem, plane, labels, middle, parts)


def boundary_chart(readout: Readout) -> Boundary:
    plane = plane_of(readout)
    across, up = plane.names
    title = f"Fit: {across} across, {up} up{', the rest average' if plane.is_slice else ''}"
    step = None if readout.hides("prediction") else readout.step
    ground = _ground(readout.setup.problem, plane, readout.in_full)
    return Boundary(title, ground, step, accuracies(readout))


def describe_boundary(readout: Readout) -> str:
    chart = boundary_chart(readout)
    plane, labels = chart.ground.plane, chart.ground.labels
    (across, up), data = plane.names, plane.data
    held = f", and {len(plane.held_out)} held out" if plane.held_out else ""
    text = f"{counted(len(data), 'point')}{held}, with {across} across and {up} up."
    if plane.is_slice:
        text += " The other inputs are at their averages."
    names = [f"{data.target_name} {label}" for label in labels]
    if (middle := chart.ground.middle) is not None:
        names = [f"values {side} {number(middle)}" for side in ("below", "above")]
        text += f" The values of {data.target_name} count as amounts."
    text += f" The points: {_layout_of(_majorities(chart.ground), names)}."
    if chart.step is None:
        return text
    leads = chart.leads(*plane.axes, _DESCRIBED, _DESCRIBED)
    if leads is None:
        return f"{text} The predictions have overflowed."
    if not np.ptp(leads, axis=0).any():
        return f"{text} The model gives every label the same chance everywhere, with no boundary."
    third = _DESCRIBED // 3
    ninths = leads.argmax(axis=0).reshape(3, third, 3, third).swapaxes(1, 2).reshape(9, -1)
    text += f" The model predicts: {_layout_of(list(ninths), names)}."
    return f"{text} {chart.score}." if chart.score else text


def _majorities(ground: Ground) -> list[NDArray[np.intp]]:
    """The labels of the training points in each ninth of the picture."""
    (x, y), points = ground.plane.axes, ground.points[0]
    columns = np.clip((3 * (points.xs - x.low) / (x.high - x.low)).astype(int), 0, 2)
    rows = np.clip((3 * (y.high - points.ys) / (y.high - y.low)).astype(int), 0, 2)
    return [points.labels[3 * rows + columns == ninth] for ninth in range(9)]


def _layout_of(ninths: list[NDArray[np.intp]], names: list[str]) -> str:
    """`mostly label 0 at the top left and the bottom right; a mix at the middle`."""
    places: dict[str, list[str]] = {}
    for labels, place in zip(ninths, NINTHS, strict=True):
        if len(labels):
            counts = np.bincount(labels)
            mostly = counts.max() >= _MOSTLY * len(labels)
            what = f"mostly {names[counts.argmax()]}" if mostly else "a mix"
            places.setdefault(what, []).append(place)
    if len(places) == 1:
        return f"{next(iter(places))} all over"
    ordered = sorted(places.items(), key=lambda pair: pair[0], reverse=True)
    return "; ".join(f"{what} at the {', '.join(where)}" for what, where in ordered)

"""The part of a formula's ground that the pictures show, and moving about on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.formulas.formula import Formula
from descent_tui.core.moment import AnyTrainer
from descent_tui.core.objective import Objective, Rows, Totals
from descent_tui.errors import InputError
from descent_tui.lab.charts.chart import Axis, Chart, Series
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import power_of_ten, tidy
from descent_tui.text.typed import read_numbers

_MARGIN = 0.1
_NEAR_ZERO = 10  # a path this close to 0 gets a frame that reaches as far on the other side
_RUNAWAY = 1.5  # how far a run that gathers speed is followed, in the size of its start
_BEYOND = 0.3  # how far past a run's end the frame reaches, in the way that it came
_THINNEST = 0.1  # a parameter with less than this share of the widest range is given all of it
_MOST_WIDENING = 1.5
_ABOVE_START = 1.3
_FLOWN = 100  # frames from the start
_POINTS = 97
_FARTHEST, _FINEST = 1e100, 1e-9


@dataclass(frozen=True)
class Slice(Objective):
    """A formula over some of its parameters, with the others held."""

    formula: Formula
    indices: tuple[int, ...]
    held: tuple[float, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.formula.names[i] for i in self.indices)

    def start(self, seed: int) -> Vector:
        return self.formula.start(seed)[list(self.indices)]

    def whole(self, points: Matrix) -> Matrix:
        """Rows of all the formula's parameters."""
        rows = np.tile(self.held, (len(points), 1))
        rows[:, self.indices] = points
        return rows

    def evaluate(self, params: Vector, rows: Rows = None) -> tuple[float, Vector, Totals]:
        height, gradient, _ = self.formula.evaluate(self.whole(params[None])[0])
        return height, gradient[list(self.indices)], None

    def heights(self, points: Matrix) -> Vector:
        return self.formula.heights(self.whole(points))


@dataclass(frozen=True)
class Landscape:
    ground: Slice
    """Over the parameter that goes across and, if there are several, the one that goes up."""
    frame: tuple[Axis, ...]
    """For each of the formula's parameters."""
    beside: tuple[float, ...]
    """The start. A side view's heights are chosen along a line through it, so they stay still."""
    first_height: float

    def axes(self, aspect: float) -> tuple[Axis, Axis]:
        """Widened a little, if that brings the two nearer to one scale in such a drawing."""
        x, y = (self.frame[i] for i in self.ground.indices)
        squeeze = aspect * (y.high - y.low) / (x.high - x.low)
        across, up = (min(max(each, 1), _MOST_WIDENING) for each in (squeeze, 1 / squeeze))
        return _stretched(x, across), _stretched(y, up)

    def range_of(self, heights: Vector) -> Axis:
        """Heights to draw. Walls far above the start are cut off, and so is a bottomless spike."""
        known = np.sort(heights[np.abs(heights) < _FARTHEST])
        if not len(known):
            return Axis(0, 1)
        lower, upper = known[len(known) // 20], known[len(known) // 2]
        low = max(known[0], lower - 2 * (known[len(known) * 19 // 20] - lower))
        top = max(upper, self.first_height) if abs(self.first_height) < _FARTHEST else upper
        high = min(known[-1], low + _ABOVE_START * (top - low)) if top > low else known[-1]
        return Axis.around([low, high], 0)

    def side_view(self, index: int) -> Chart:
        """The hill along one parameter, with the others held."""
        return _side_view(self, index)

    def _notch(self, index: int) -> float:
        return power_of_ten((self.frame[index].high - self.frame[index].low) / 20)

    def placed(self, lab: Lab, places: dict[int, float]) -> Lab:
        """With the ball at the nearest round numbers: by hand in manual mode, or else as the
        start. The frame and the rate stay, so that only the one thing changes."""
        point = (lab.here().params if lab.manual else lab.plan.first_point).tolist()
        for index, value in places.items():
            point[index] = tidy(round(value / self._notch(index), 0) * self._notch(index))
        if lab.manual:
            return lab.by_hand(tuple(point))
        started = lab.with_rate(lab.plan.rate).changed(start=",".join(map(repr, point)))
        return _with_frame(started, self.frame)

    def walked(self, lab: Lab, notches: tuple[int, int]) -> Lab:
        here, pairs = lab.by_hand().here().params, zip(self.ground.indices, notches, strict=True)
        return self.placed(
            lab.by_hand(), {i: float(here[i]) + n * self._notch(i) for i, n in pairs}
        )


@lru_cache(maxsize=8)
def _side_view(land: Landscape, index: int) -> Chart:
    x = land.frame[index]
    points = np.tile(land.beside, (_POINTS, 1))
    points[:, index] = np.linspace(x.low, x.high, _POINTS)
    heights = land.ground.formula.values(points)
    y = _stretched(land.range_of(heights), 1 + _MARGIN)
    return Chart("", x, y, [Series(points[:, index], heights, "loss", coarse_marker=".")])


def _stretched(axis: Axis, times: float, about: float | None = None) -> Axis:
    middle, half = (
        (axis.low + axis.high) / 2 if about is None else about,
        (axis.high - axis.low) / 2,
    )
    return Axis(middle - times * half, middle + times * half)


@lru_cache(maxsize=2)
def landscape_of(readout: Readout) -> Landscape:
    lab, formula = readout.lab, readout.plan.objective
    assert isinstance(formula, Formula)
    chosen = [name for name in (*lab.axes, *formula.names[:2]) if name in formula.names]
    indices = tuple(map(formula.names.index, dict.fromkeys(chosen)))[:2]
    # The planned runs, and not as far as the learner has gone, so that the frame stays still.
    runs = [(lab.trainers.of(plan), lab.reach(plan).end or 0) for plan in (lab.plan, *lab.pinned)]
    runs += [(lab.trainers.of(plan), min(runs[0][1], lab.raced_to)) for plan in lab.racers]
    given = [Axis(*pair) for pair in zip(lab.frame[::2], lab.frame[1::2], strict=True)]
    frame = (*given, *_chosen_frame(tuple(runs))[len(given) :])
    first, here = lab.run.at(0), readout.here.params
    # Held at a value that has flown away, a parameter would swamp the two that are drawn.
    spans = np.array([axis.high - axis.low for axis in frame])
    is_near = lab.manual or np.abs(here - first.params) < _FLOWN * spans
    held = np.where(is_near, here, first.params)
    held[list(indices)] = 0
    return Landscape(
        Slice(formula, indices, tuple(held.tolist())),
        frame,
        tuple(first.params.tolist()),
        first.loss,
    )


@np.errstate(all="ignore")
def _worth_showing(run: AnyTrainer, last: int) -> Matrix:
    """A run's path, less whatever is far off if it is flying away."""
    trace = run.trace(last)
    path, start = trace.params, trace.params[0]
    distances = np.abs(path - start).max(axis=1)
    halfway = distances[np.searchsorted(trace.numbers, trace.numbers[-1] / 2)]
    settles = trace.losses[-1] <= trace.losses[0] and distances[-1] < 2.2 * halfway
    reach = _FARTHEST if settles else _RUNAWAY * max(np.abs(start).max(), 1)
    path = path[distances <= reach]
    if settles:  # so that the far side of a dip shows
        path = np.vstack([path, path[-1] + _BEYOND * (path[-1] - start)])
    kept: Matrix = np.clip(path, -_FARTHEST, _FARTHEST)
    return kept


@lru_cache(maxsize=8)
def _chosen_frame(runs: tuple[tuple[AnyTrainer, int], ...]) -> tuple[Axis, ...]:
    points = np.vstack([_worth_showing(*each) for each in runs])
    is_near_zero = np.abs(points).max(axis=0) <= _NEAR_ZERO
    points = np.vstack([points, np.where(is_near_zero, -points, points)])
    lows, highs = points.min(axis=0), points.max(axis=0)
    widest = (highs - lows).max() or 2
    spans = np.where(highs - lows > _THINNEST * widest, highs - lows, widest)
    spans = np.maximum(spans, _FINEST * np.maximum(np.abs(highs), _FINEST)) * (1 + 2 * _MARGIN)
    pairs = zip(((lows + highs) / 2).tolist(), spans.tolist(), strict=True)
    return tuple(Axis(middle - span / 2, middle + span / 2) for middle, span in pairs)


def _with_frame(lab: Lab, frame: tuple[Axis, ...]) -> Lab:
    return replace(lab, frame=tuple(edge for axis in frame for edge in axis[:2]))


def zoomed(lab: Lab, times: float) -> Lab:
    """The frame made so many times as wide. Going closer, it centres on the ball."""
    readout = Readout(lab)
    pairs = zip(landscape_of(readout).frame, readout.here.params.tolist(), strict=True)
    frame = tuple(
        _stretched(axis, times, value if times < 1 and abs(value) < _FARTHEST else None)
        for axis, value in pairs
    )
    if not _are_drawable(frame):
        raise InputError(f"The picture can go no {'closer' if times < 1 else 'wider'}.")
    return _with_frame(lab, frame)


def with_axes(lab: Lab, text: str) -> Lab:
    """`w1, w3` puts w1 across and w3 up. The first is the Slope's too."""
    names = tuple(text.replace(",", " ").split())
    if lab.has_data:
        raise InputError("only a formula has axes to choose.")
    if not (0 < len(names) == len(set(names)) <= 2 and set(names) <= set(lab.plan.names)):
        raise InputError(f"Give one or two of the parameters: {', '.join(lab.plan.names)}.")
    return replace(lab, axes=names, nudged=names[0])


def with_edges(lab: Lab, text: str) -> Lab:
    """`-2,2,0,1` draws the first parameter from −2 to 2, and the second from 0 to 1."""
    edges = read_numbers(text) if text else ()
    pairs = list(zip(edges[::2], edges[1::2], strict=False))
    if (
        lab.has_data
        or len(edges) % 2
        or len(pairs) > len(lab.plan.names)
        or not _are_drawable(pairs)
    ):
        raise InputError("give a low and a higher number for each of a formula's parameters.")
    return replace(lab, frame=edges)


def _are_drawable(ranges: Iterable[Sequence[float]]) -> bool:
    return all(
        _FINEST * max(abs(low), _FINEST) < high - low < _FARTHEST for low, high, *_ in ranges
    )

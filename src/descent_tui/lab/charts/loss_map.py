"""The Map: the loss over (w, b), seen from above. It is drawn in the run's working units."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.moment import AnyTrainer
from descent_tui.core.objective import Objective
from descent_tui.lab.charts.chart import RUN_MARKERS, SHADES, Axis, Chart, Mark, NoChart, Series
from descent_tui.lab.charts.over_time import fitted_path, pinned_runs
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number, power_of_ten, tidy
from descent_tui.text.styled import Line

_ARROWS = "→↗↑↖←↙↓↘"
# The share of the map inside each contour. In a round bowl, the rings are about equally wide.
_INSIDE = (np.arange(1, SHADES) / SHADES) ** 2.5
_BOWL_SQUEEZE, _VALLEY_SQUEEZE = 1.6, 3.0  # the most that one axis is shortened by
_VALLEY_WIDENING = 0.3  # a valley's w axis grows by this power of the drawing's aspect
_SURVEY = 48  # points each way, from which the contours are chosen
_CLOSE = 0.1  # the share of the map's height within which an arrow would point past ★
_LANTERN = 0.13  # the share of the map's height that is lit around each footprint
_MOST_POINTS = 240
_NEEDS_TWO = "The Map needs a model with just two parameters, w and b, or a formula with several."


def _stretch(problem: Objective) -> float:
    """How many times more curved the loss is across its valley than along it."""
    curvature = problem.curvature
    if curvature and 0 < curvature.flattest <= curvature.steepest < math.inf:
        return curvature.steepest / curvature.flattest
    return 1.0


@lru_cache(maxsize=8)
def _window(
    problem: Objective, starts: tuple[tuple[float, ...], ...]
) -> tuple[list[float], float, float]:
    """The map's centre, how far it must reach across, and how many units up are as long as one
    across. That is 1 for a round bowl. A valley is shortened, so that its rings close."""
    assert problem.optimum
    bottom = problem.to_working_units(problem.optimum.params)
    places = np.clip(np.array([bottom, *starts]), -1e150, 1e150)
    centre = 0.85 * places[0] + 0.15 * places[1:].mean(axis=0)
    reaches = 1.3 * np.abs(places - centre).max(axis=0)
    size = max(float(reaches.max()), 0.3 * float(np.abs(places[0]).max()))
    size = size if size > 1e-150 else 1.0
    level, across, up = _heights(problem, places[0] + size * np.array([[0, 0], [1, 0], [0, 1]]))
    with np.errstate(all="ignore"):
        ratio = np.nan_to_num(np.sqrt((across - level) / (up - level)), nan=1)
    # Never so much that a valley would pass for a round bowl.
    most = min(max(_stretch(problem) ** 0.25, _BOWL_SQUEEZE), _VALLEY_SQUEEZE)
    squeeze = float(np.clip(ratio, 1 / most, most))
    return centre.tolist(), max(float(reaches[0]), float(reaches[1]) / squeeze, size / 2), squeeze


def _window_of(lab: Lab) -> tuple[list[float], float, float]:
    problem = lab.plan.objective
    starts = (lab.trainers.of(setup).at(0).fitted for setup in (lab.plan, *lab.pinned))
    return _window(problem, tuple(tuple(problem.to_working_units(s)) for s in starts))


def _axes(lab: Lab, aspect: float) -> tuple[Axis, Axis]:
    (w, b), reach, squeeze = _window_of(lab)
    across = reach * max(aspect, 1)
    up = squeeze * across / aspect
    if squeeze > _BOWL_SQUEEZE:  # spare width would only show more of the valley's walls
        across = reach * max(aspect, 1) ** _VALLEY_WIDENING
    return Axis(w - across, w + across), Axis(b - up, b + up)


def _grid(x: Axis, y: Axis, columns: int, rows: int) -> Matrix:
    """The (w, b) at the middle of each cell."""
    ws = x.low + (np.arange(columns) + 0.5) / columns * (x.high - x.low)
    bs = y.high - (np.arange(rows) + 0.5) / rows * (y.high - y.low)
    return np.stack(np.meshgrid(ws, bs), axis=-1)


def _heights(problem: Objective, grid: Matrix) -> Vector:
    """NaN where there is none. That sorts last, and is left unshaded."""
    with np.errstate(all="ignore"):
        return problem.heights(grid.reshape(-1, 2))


@lru_cache(maxsize=8)
def _contours(problem: Objective, x: Axis, y: Axis) -> Matrix:
    """A point on each contour, from the innermost outwards."""
    grid = _grid(x, y, _SURVEY, _SURVEY).reshape(-1, 2)
    heights = _heights(problem, grid)
    points: Matrix = grid[np.argsort(heights)[(_INSIDE * (~np.isnan(heights)).sum()).astype(int)]]
    return points


@lru_cache(maxsize=8)
def _contour_points(problem: Objective, x: Axis, y: Axis) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, _contours(problem, x, y).tolist()))


@lru_cache(maxsize=8)
def _shades(shader: "_Shader", x: Axis, y: Axis, columns: int, rows: int) -> NDArray[np.int8]:
    grid = _grid(x, y, columns, rows).reshape(-1, 2)
    heights = _heights(shader.problem, np.vstack([np.array(shader.contours), grid]))
    levels, heights = np.sort(heights[: SHADES - 1]), heights[SHADES - 1 :]
    shades = np.where(np.isnan(heights), -1, np.searchsorted(levels, heights))
    return shades.astype(np.int8).reshape(rows, columns)


@lru_cache(maxsize=8)
def _rim_loss(run: AnyTrainer, x: Axis, y: Axis) -> float:
    return run.standing_at(_contours(run.objective, x, y)[-1]).loss


def _key(readout: Readout, x: Axis, y: Axis) -> Line:
    """The shades from the bottom to the rim, with the loss at both ends if it may be seen."""
    low, high = "low", "high"
    if readout.optimum and not (readout.hides("loss") or readout.lab.dark):
        low = f"loss {number(readout.optimum.loss, 2)}"
        high = f"{number(float(f'{_rim_loss(readout.lab.run, x, y):.2g}'))}+"
    swatches = [("  ", f"/{shade}") for shade in range(SHADES)]
    return [(f"{low} ", ""), *swatches, (f" {high}", "")]


@dataclass(frozen=True)
class _Shader:
    problem: Objective
    contours: tuple[tuple[float, ...], ...]
    lanterns: tuple[tuple[float, ...], ...] | None

    def __call__(self, x: Axis, y: Axis, columns: int, rows: int) -> NDArray[np.int8]:
        shades = _shades(replace(self, lanterns=None), x, y, columns, rows)
        if self.lanterns is None:
            return shades
        grid = _grid(x, y, columns, rows)
        lit = np.zeros(shades.shape, dtype=bool)
        with np.errstate(all="ignore"):
            for w, b in self.lanterns:
                across = (grid[..., 0] - w) / (x.high - x.low) * columns / rows
                lit |= np.hypot(across, (grid[..., 1] - b) / (y.high - y.low)) < _LANTERN
        return np.where(lit, shades, -1).astype(np.int8)


def shortened(path: Matrix) -> Matrix:
    """All of a path's first moves, which are its largest, and some of the rest."""
    if len(path) <= _MOST_POINTS:
        return path
    half = _MOST_POINTS // 2
    kept: Matrix = path[np.r_[:half, np.linspace(half, len(path) - 1, half).astype(int)]]
    return kept


def _path(run: AnyTrainer, last: int, problem: Objective) -> Matrix:
    """A run's path in this map's units, whichever it was trained in."""
    if run.objective == problem:
        return run.trace(last).params
    return np.array([problem.to_working_units(point) for point in fitted_path(run, last)])


@lru_cache(maxsize=8)
def _pinned_path(
    run: AnyTrainer, last: int, problem: Objective, indices: tuple[int, ...], place: int
) -> Series:
    path = shortened(_path(run, last, problem))[:, indices]
    return Series(path[:, 0], path[:, 1], f"run{place + 1}", coarse_marker=RUN_MARKERS[place])


def _halfway(path: Series) -> tuple[float, float]:
    """A place for a path's label: its end is likely to be under another's."""
    with np.errstate(all="ignore"):
        walked = np.cumsum(
            np.hypot(np.diff(path.xs, prepend=path.xs[0]), np.diff(path.ys, prepend=path.ys[0]))
        )
    at = min(int(np.searchsorted(walked, walked[-1] / 2)), len(walked) - 1)
    return float(path.xs[at]), float(path.ys[at])


def has_map(lab: Lab) -> bool:
    if not lab.has_data:
        return len(lab.plan.names) >= 2
    return len(lab.plan.names) == 2 and lab.plan.objective.optimum is not None


def held_text(names: tuple[str, ...], drawn: Collection[int]) -> str:
    """For the title of a picture that is a slice through more parameters than it draws."""
    held = [name for index, name in enumerate(names) if index not in drawn]
    return f", {held[0] if len(held) == 1 else 'the rest'} held" if held else ""


def bare_map(
    readout: Readout, aspect: float, lanterns: tuple[tuple[float, ...], ...] | None = None
) -> tuple[Chart, tuple[int, ...]]:
    """The ground with nothing on it, and the places of the parameters across and up."""
    ground: Objective
    if land := readout.lab.subject.landscape(readout):
        ground, indices, (x, y) = land.ground, land.ground.indices, land.axes(aspect)
    else:
        ground, indices, (x, y) = readout.plan.objective, (0, 1), _axes(readout.lab, aspect)
    across, up = ground.names
    title = f"Map: {across} across, {up} up{', scaled' if readout.is_scaled else ''}"
    title += held_text(readout.names, indices)
    lanterns = lanterns and tuple(tuple(place[i] for i in indices) for place in lanterns)
    shader = _Shader(ground, _contour_points(ground, x, y), lanterns)
    return Chart(title, x, y, shader=shader, axis_names=(across, up)), indices


def map_chart(readout: Readout, aspect: float) -> Chart | NoChart:
    """`aspect` is the width of the drawing over its height, as the eye sees them."""
    lab, step, problem = readout.lab, readout.here, readout.plan.objective
    if not has_map(lab):
        return NoChart("Map", _NEEDS_TWO)
    chart, indices = bare_map(readout, aspect)
    x, y, pins = chart.x, chart.y, pinned_runs(readout)
    series = [_pinned_path(*run, problem, indices, place) for place, run in enumerate(pins)]
    marks = [
        Mark(*_halfway(each), RUN_MARKERS[place], each.role) for place, each in enumerate(series)
    ]
    w, b = step.params[list(indices)].tolist()
    on_map = x.low <= w <= x.high and y.low <= b <= y.high
    walked = np.empty((0, len(step.params)))
    if not lab.manual:
        trace = lab.run.trace(lab.length if readout.hides("future") else readout.last)
        walked = shortened(np.vstack([trace.params[trace.numbers < step.number], step.params]))
        # Joined up, the swings of a diverging run would make one bar that covers the pins.
        diverging = not (on_map or step.loss <= trace.losses[0])
        xs, ys = walked[:, indices].T
        path = Series(xs, ys, "path", joined=not diverging, coarse_marker="o")
        series = [path, *series] if diverging else [*series, path]
    if lab.dark:
        stood = [*(problem.to_working_units(np.array(k)) for k in lab.footprints), *walked]
        chart, _ = bare_map(readout, aspect, tuple(tuple(place.tolist()) for place in stood))

    legend: Line = [("◆", "strong"), (" here", "")]
    squeeze = aspect * (y.high - y.low) / (x.high - x.low)
    direction = _downhill(readout, indices, squeeze)
    if readout.optimum and not lab.dark:
        best_w, best_b = problem.to_working_units(readout.optimum.nearest(step.fitted)).tolist()
        if math.hypot((w - best_w) * squeeze, b - best_b) < _CLOSE * (y.high - y.low):
            direction = None
        marks.append(Mark(best_w, best_b, "★", "exact"))
        legend += [("  ★", "exact"), (" lowest", "")]
    if direction is not None:
        angle = direction * math.pi / 4
        offset = (round(2 * math.cos(angle)), round(math.sin(angle)))
        marks.append(Mark(w, b, _ARROWS[direction], "gradient", offset))
        legend += [(f"  {_ARROWS[direction]}", "gradient"), (" downhill", "")]
    marks.append(Mark(w, b, "◆", "strong"))
    if not on_map:
        place = ", ".join(f"{readout.names[i]}\u00a0{number(step.params[i], 3)}" for i in indices)
        legend = [(f"Off the map: {place}", "wrong")]
    return replace(chart, series=series, marks=marks, captions=[legend, _key(readout, x, y)])


def _downhill(
    readout: Readout, indices: tuple[int, ...] = (0, 1), squeeze: float = 1
) -> int | None:
    """The way that the next step goes on the map, in eighths of a turn from due right."""
    dw, db = readout.here.gradient[list(indices)].tolist()
    flat = readout.lab.has_data and readout.here.converged
    is_defined = math.isfinite(dw + db) and math.isfinite(readout.here.loss)
    if readout.hides("gradient") or flat or not is_defined or dw == db == 0:
        return None
    return round(math.atan2(-db / squeeze, -dw) / (math.pi / 4)) % 8


def _notch(lab: Lab) -> float:
    return power_of_ten(_window_of(lab)[1] / 12)


def standing_on(lab: Lab, w: float, b: float) -> Lab:
    """Manual mode at a place on the map, to the nearest round numbers; or a formula's start."""
    if land := lab.subject.landscape(Readout(lab)):
        return land.placed(lab, dict(zip(land.ground.indices, (w, b), strict=True)))
    notch = _notch(lab)
    place = np.array([tidy(round(value / notch, 0) * notch) for value in (w, b)])
    return lab.by_hand(tuple(map(tidy, lab.plan.objective.to_data_units(place).tolist())))


def walked_on(lab: Lab, right: int, up: int) -> Lab:
    if land := lab.subject.landscape(Readout(lab)):
        return land.walked(lab, (right, up))
    w, b = lab.by_hand().step().params.tolist()
    return standing_on(lab, w + right * _notch(lab), b + up * _notch(lab))


def describe_map(readout: Readout) -> str:
    lab, step = readout.lab, readout.here
    if not has_map(lab):
        return _NEEDS_TWO
    height = f"{readout.height_word} is {readout.show('loss', step.loss)}"
    units = " in scaled units" if readout.is_scaled else ""
    text = f"You stand at {readout.listed(step.params.tolist())}{units}"
    text += "." if readout.hides("loss") else f", where the {height}."
    if _downhill(readout) is not None:
        moves = [
            f"{'raise' if slope < 0 else 'lower'} {name}"
            for name, slope in zip(readout.names, step.gradient.tolist(), strict=True)
            if slope
        ]
        text += f" To go downhill, {' and '.join(moves)}."
    if lab.dark:
        return f"{text} The rest of the map is dark."
    curvature = readout.plan.objective.curvature
    if curvature and 0 < curvature.steepest < math.inf:
        stretch = _stretch(readout.plan.objective)
        valley = f"a long valley, {number(stretch, 2)} times more curved across than along"
        text += f" The loss is {'a round bowl' if stretch < 3 else valley}."
    if readout.optimum:
        bottom = readout.plan.objective.to_working_units(readout.optimum.params)
        text += f" Its lowest point is at {readout.listed(bottom.tolist())}."
    return text

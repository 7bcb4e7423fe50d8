"""The one adapter for plotext.

plotext aborts the whole process on a line that holds NaN or runs far past an axis, so it is
only ever given coordinates from 0 to 1. Each series is drawn alone and without colour: those
that stay still are then drawn once, and no colour codes have to be parsed.
"""

import math
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import plotext

from descent_tui.core.dataset import Matrix
from descent_tui.lab.charts.chart import Axis, Series, ticks
from descent_tui.text.charset import Spell
from descent_tui.text.terminal import Terminal

_FAR = 1e100
_MOST_DOTS = 1500


class Canvas(NamedTuple):
    """The area inside the axes."""

    x: Axis
    y: Axis
    columns: int
    rows: int

    def cell(self, x: float, y: float) -> tuple[int, int] | None:
        """The column and row of a point, if it is inside."""
        with np.errstate(all="ignore"):
            across, up = _share(np.float64(x), self.x), _share(np.float64(y), self.y)
        if not (0 <= across <= 1 and 0 <= up <= 1):
            return None
        return _index(across, self.columns), self.rows - 1 - _index(up, self.rows)

    def point(self, column: int, row: int) -> tuple[float, float]:
        """The roundest point in a cell, since a row can span many units."""
        across = (self.x.high - self.x.low) / self.columns
        down = (self.y.high - self.y.low) / self.rows
        return (
            _roundest(self.x.low + (column + 0.5) * across, across),
            _roundest(self.y.high - (row + 0.5) * down, down),
        )


def _roundest(middle: float, span: float) -> float:
    """The number with the fewest digits in a span around this one, its edges included."""
    places = -math.ceil(math.log10(span))
    rounded = round(middle, places)
    return rounded if abs(rounded - middle) <= 0.501 * span else round(middle, places + 1)


def _index(share: float, count: int) -> int:
    return min(int(share * count), count - 1)


def _share(values: Any, axis: Axis) -> Any:
    """From 0 at the axis's low end to 1 at its high end."""
    return (values - axis.low) / (axis.high - axis.low)


def _points(series: Series, canvas: Canvas) -> Matrix:
    """A row for each, as shares of the axes; NaN for what is not finite."""
    with np.errstate(all="ignore"):
        shares = np.array([_share(series.xs, canvas.x), _share(series.ys, canvas.y)])
    bounded = np.minimum(np.maximum(shares, -_FAR), _FAR)
    return np.where(np.isfinite([series.xs, series.ys]), bounded, np.nan).T


@lru_cache(maxsize=1)
def _bare_figure(width: int, height: int) -> Any:
    """With no axes. Setting the one shared figure up takes as long as drawing on it, so it is
    left as it is from one series to the next."""
    figure = _figure(width, height)
    figure.axes(False)
    return figure


def _figure(width: int, height: int) -> Any:
    _bare_figure.cache_clear()
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    for name in "xy":
        ruler = figure.ruler(name)
        ruler.lim(0, 1)
        ruler.alignment(lim="edge")
        ruler.frequency(0)
    return figure


def _built(figure: Any) -> list[str]:
    lines: list[str] = figure.build().string(colorless=True).splitlines()
    return lines


def _tick_count(room: int) -> int:
    return min(max(room, 3), 7)


def _padded(axis: Axis, cells: int) -> Axis:
    """With its ends in the middle of the end cells, where their ticks are."""
    half = (axis.high - axis.low) / (2 * max(1, cells - 1))
    return Axis(axis.low - half, axis.high + half)


@lru_cache(maxsize=48)
def axes(x: Axis, y: Axis, width: int, height: int, spell: Spell) -> tuple[list[str], Canvas]:
    """The empty plot, whose canvas is its top right corner."""
    rows = height - 2
    up = [(value, spell(label)) for value, label in ticks(y, _tick_count(rows * 2 // 5))]
    gutter = min(max((len(label) for _, label in up), default=1), width // 2)
    up = [(value, label.rjust(gutter)) for value, label in up if len(label) <= gutter]
    columns = width - gutter - 1
    canvas = Canvas(_padded(x, columns), _padded(y, rows), columns, rows)
    longest = max((len(label) for _, label in ticks(x, 4)), default=1)
    across = [
        (v, spell(label)) for v, label in ticks(x, _tick_count(canvas.columns // (longest + 3)))
    ]

    figure = _figure(width, height)
    figure.axes(False, axis=[0, 1], side=1)
    for name, axis, marks, count in (("x", canvas.x, across, columns), ("y", canvas.y, up, rows)):
        marks = marks or [(axis.low, " " * gutter)]
        shares = _share(np.array([value for value, _ in marks]), axis)
        middles = [(_index(share, count) + 0.5) / count for share in shares]
        figure.ruler(name).ticks(middles, [label for _, label in marks])
    return _built(figure), canvas


@lru_cache(maxsize=48)
def drawn(series: Series, canvas: Canvas, terminal: Terminal) -> list[tuple[int, int, str]]:
    """The column, row and character of each cell that a series touches."""
    points = _points(series, canvas)
    # Without colour, dots would be lost in a line of dots.
    fine = "●" if series.heavy and not terminal.colours else "braille"
    has_dots = terminal.braille and not terminal.ascii
    marker = series.marker or (fine if has_dots else series.coarse_marker)
    dots = (2 * canvas.columns, 4 * canvas.rows) if marker == "braille" else canvas[2:]
    if series.joined:
        places, breaks = _clipped(_thinned(points, dots))
    elif series.heavy and marker == "braille":
        places, breaks = _blobs(_inside(points).tolist(), canvas), []
    else:
        places, breaks = _distinct(points, dots), []
    if not places:
        return []
    figure = _bare_figure(canvas.columns, canvas.rows)
    figure.clear.data()
    signal = figure.signal(*map(list, zip(*places, strict=True)), marker=marker)
    if series.joined:
        signal.lines()
        for index in breaks:
            signal.line(index, False)
    figure.draw(signal)
    return [
        (column, row, mark)
        for row, line in enumerate(_built(figure)[: canvas.rows])
        for column, mark in enumerate(line[: canvas.columns])
        if mark != " "
    ]


def _inside(points: Matrix) -> Matrix:
    inside: Matrix = points[((points >= 0) & (points <= 1)).all(axis=1)]
    return inside


def _distinct(points: Matrix, dots: tuple[int, ...]) -> list[list[float]]:
    """One point for each dot that has any. A dense cloud gets coarser dots."""
    inside = _inside(points)
    size = np.array(dots)
    while True:
        bins = np.minimum((inside * size).astype(int), size - 1)
        filled = np.flatnonzero(np.bincount(bins[:, 0] * size[1] + bins[:, 1]))
        if len(filled) <= _MOST_DOTS:
            places: list[list[float]] = (
                (np.column_stack(np.divmod(filled, size[1])) + 0.5) / size
            ).tolist()
            return places
        size = np.maximum(size // 2, 1)


def _blobs(places: list[list[float]], canvas: Canvas) -> list[list[float]]:
    """Four dots for each point. A disc would be up to half a row out, and make a line look bent."""
    blobs = []
    for x, y in places:
        column, dot = _index(x, canvas.columns), _index(y, 4 * canvas.rows)
        floor = dot - dot % 4  # the two nearest rows of dots, within the one cell
        lower = min(max(round(y * 4 * canvas.rows) - 1, floor), floor + 2)
        for across, up in product((0.25, 0.75), (lower, lower + 1)):
            blobs.append([(column + across) / canvas.columns, (up + 0.5) / (4 * canvas.rows)])
    return blobs


def _thinned(points: Matrix, dots: tuple[int, ...]) -> Matrix:
    """No more points than the cells can show, with the extremes kept."""
    if len(points) <= dots[0] or np.isnan(points[:-1]).any():
        return points
    if (np.diff(points[:, 0]) >= 0).all():  # a curve over time: each column's lowest and highest
        starts = np.flatnonzero(np.diff(np.floor(points[:, 0] * dots[0]), prepend=-np.inf))
        heights = np.nan_to_num(points[:, 1])
        kept = {0, len(points) - 2, len(points) - 1}
        for start, part in zip(starts, np.split(heights, starts[1:]), strict=True):
            kept |= {int(start + part.argmin()), int(start + part.argmax())}
        return points[sorted(kept)]
    moved = np.diff(np.floor(points * dots), axis=0, prepend=np.nan).any(axis=1)
    distinct: Matrix = points[moved]
    return distinct


def _clipped(points: Matrix) -> tuple[list[list[float]], list[int]]:
    """The parts of a line that are inside the unit square, and the points that start a new one."""
    listed = points.tolist()
    if ((points >= 0) & (points <= 1)).all():
        return [_off_the_edge(point) for point in listed], []
    places: list[list[float]] = []
    breaks = []
    for start, end in zip(listed, listed[1:] or listed, strict=False):
        if part := _clipped_segment(start, end):
            if not places or places[-1] != part[0]:
                breaks.append(len(places))
                places.append(part[0])
            places.append(part[1])
    return places, breaks


def _clipped_segment(start: list[float], end: list[float]) -> list[list[float]] | None:
    if any(value != value for value in (*start, *end)):
        return None
    ends = [start, end]
    for axis in (0, 1):
        for edge, outward in ((0.0, -1), (1.0, 1)):
            outside = [(point[axis] - edge) * outward > 0 for point in ends]
            if all(outside):
                return None
            if any(outside):
                far, near = ends if outside[0] else ends[::-1]
                share = (edge - near[axis]) / (far[axis] - near[axis])
                other = near[1 - axis] + share * (far[1 - axis] - near[1 - axis])
                ends[outside.index(True)] = [other, edge] if axis else [edge, other]
    return [_off_the_edge(point) for point in ends]


def _off_the_edge(point: list[float]) -> list[float]:
    return [min(max(value, 1e-6), 1 - 1e-6) for value in point]

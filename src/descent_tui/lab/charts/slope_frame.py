"""How much of the hill the Slope shows."""

import math
from functools import lru_cache

import numpy as np

from descent_tui.core.objective import Objective
from descent_tui.core.run import Run
from descent_tui.lab.charts.chart import Axis
from descent_tui.lab.charts.hill import Hill
from descent_tui.lab.charts.slope_scene import FARTHEST, POINTS, T_SQUARED, Scene
from descent_tui.text.numbers import power_of_ten

_HOPS_FORESEEN = 3
_FURTHEST_FORESEEN = 16  # times the start's distance from the foot of the hill
_LONG_CHORD = 0.3  # of the frame's width
_HEADROOM = 1.4


def frame_of(scene: Scene) -> tuple[Axis, Axis]:
    """Chosen from the start. It grows, in strides, only when the ball would leave it."""
    readout, lab, hill = scene.readout, scene.readout.lab, scene.hill
    if not scene.is_loss:
        x, y = _first_frame(T_SQUARED, 0, ((lab.t,),), *((0, 1.3) if lab.chord else (1, 0.3)))
    elif land := lab.subject.landscape(readout):
        x, y = land.frame[hill.index], land.side_view(hill.index).y
        if lab.frame:  # the learner has chosen it
            return x, y._replace(bare=scene.hides_height)
    else:
        foreseen = 0 if readout.hides("future") or lab.manual else _HOPS_FORESEEN
        stops = _first_stops(lab.run, foreseen)
        if lab.manual and lab.footprints:
            first = hill.objective.to_working_units(np.array(lab.footprints[0]))
            stops = (*stops, tuple(first.tolist()))
        beyond = 0.3 if lab.chord else 0.6 if lab.dark else 1.0
        x, y = _first_frame(hill.objective, hill.index, stops, beyond, 0.3)
    places = [hill.place, *scene.footprints, *scene.trail[:, 1].tolist()]
    heights = [hill.height, *scene.trail[:, 2].tolist()]
    if scene.chord:  # with room for a long one, so that the frame is still while it swings
        far = hill.height_at(hill.place + math.copysign(_LONG_CHORD * (x.high - x.low), lab.h))
        if y.high < 1.1 * far < FARTHEST:
            y = _rounded(Axis(y.low, 1.1 * far))
        places.append(hill.place + lab.h)
        heights.append(scene.chord.after)
    return _grown(x, places), _grown(y, heights)._replace(bare=scene.hides_height)


@lru_cache(maxsize=8)
def _first_stops(run: Run, hops: int) -> tuple[tuple[float, ...], ...]:
    states = [run.state(0)]
    for _ in range(hops):
        states.append(run.ahead(states[-1], 1))
    return tuple(tuple(state.params.tolist()) for state in states)


@lru_cache(maxsize=16)
def _first_frame(
    objective: Objective,
    index: int,
    stops: tuple[tuple[float, ...], ...],
    beyond: float,
    behind: float,
) -> tuple[Axis, Axis]:
    """It reaches `beyond` the foot of the hill and `behind` the start, in shares of the way
    between them, and holds those of the other stops that are not far off."""
    start, *others = (Hill.through(objective, np.array(stop), index) for stop in stops)
    feet = [start.foot().place]
    if (optimum := objective.optimum) and optimum.exists and not optimum.undecided:
        feet.append(float(objective.to_working_units(optimum.params)[index]))
    way = max((foot - start.place for foot in feet), key=abs)
    if not 1e-9 * abs(start.place) < abs(way) < FARTHEST:
        way, beyond, behind = max(abs(start.place) / 2, 1.0), 0, 1
    reach = _FURTHEST_FORESEEN * abs(way)
    near = [start, *(hill for hill in others if abs(hill.place - start.place - way) <= reach)]
    places = [start.place - behind * way, start.place + (1 + beyond) * way, *feet]
    places += [hill.place + side * way for hill in near for side in (-0.1, 0.1)]
    x = _rounded(Axis.around(places, 0))
    lowest = np.nanmin(np.r_[0, start.heights(start.places_to_draw(x.low, x.high, POINTS))])
    heights = [hill.height for hill in near]
    y = Axis.around([lowest if lowest < -1e-9 * abs(start.height) else 0, *heights], 0)
    return x, _rounded(y._replace(high=y.low + _HEADROOM * (y.high - y.low)))


def _rounded(axis: Axis) -> Axis:
    """Widened to round numbers."""
    span = axis.high - axis.low
    unit = power_of_ten(span / 5)
    unit *= 5 if span > 30 * unit else 1
    low, high = math.floor(axis.low / unit + 1e-9), math.ceil(axis.high / unit - 1e-9)
    return Axis(low * unit, high * unit)


def _grown(axis: Axis, values: list[float]) -> Axis:
    """Doubled in length, on whichever side is too short, until it holds the values."""
    span = axis.high - axis.low
    held = [value for value in values if abs(value) < FARTHEST]

    def further(gap: float) -> float:
        return span * (2.0 ** math.ceil(math.log2(1 + gap / span)) - 1) if gap > 1e-9 * span else 0

    below, above = axis.low - min(held, default=axis.low), max(held, default=axis.high) - axis.high
    return Axis(axis.low - further(below), axis.high + further(above))

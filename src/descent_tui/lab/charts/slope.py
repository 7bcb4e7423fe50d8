"""The Slope: a ball on the hill, the tilt under it, and the step that it is about to take."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.objective import Objective
from descent_tui.core.run import Run
from descent_tui.lab.charts.chart import Axis, Chart, Label, Mark, NoChart, Series
from descent_tui.lab.charts.hill import Hill, SquareOfT
from descent_tui.lab.nudge import LARGEST_H, SMALLEST_H, Nudge, nudge, target
from descent_tui.lab.readout import UNKNOWN, Readout, role_of
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number, operand, power_of_ten, tidy
from descent_tui.text.styled import Line

_T_SQUARED = SquareOfT()
_POINTS = 49
_DIGITS = 4
_HOPS_FORESEEN, _HOPS_KEPT = 3, 30
_FURTHEST_FORESEEN = 16  # times the start's distance from the foot of the hill
_TANGENT = 0.33  # the share of the frame that the tilt's line covers on each side of the ball
_LONG_CHORD = 0.3  # of the frame's width
_HEADROOM = 1.4
_LANTERN = 0.035  # the share of the frame's width that is lit on each side of a footprint
_FARTHEST = 1e150
_UNDEFINED = "The ball is where the formula has no height or no tilt that can be drawn."
_OVERFLOWED = "The ball has flown off: the numbers have grown too large to draw."


@dataclass(frozen=True, eq=False)
class _Scene:
    """What may be seen of the hill, for the picture and for its description."""

    readout: Readout

    @cached_property
    def knob(self) -> str:
        return target(self.readout)

    @cached_property
    def is_loss(self) -> bool:
        """If not, it is the curve t²."""
        return self.knob in self.readout.names

    @cached_property
    def hill(self) -> Hill:
        if not self.is_loss:
            return Hill.through(_T_SQUARED, np.array([self.readout.lab.t]), 0)
        step, index = self.readout.here, self.readout.names.index(self.knob)
        rows, tilt = step.run.rows(step.number), float(step.gradient[index])
        return Hill(step.run.objective, step.params, index, step.state.loss, tilt, rows)

    @property
    def is_drawable(self) -> bool:
        hill = self.hill
        return all(abs(value) < _FARTHEST for value in (hill.place, hill.height, hill.tilt))

    @property
    def is_off_edge(self) -> bool:
        """The ball cannot stand there, but a formula's hill can still be drawn and clicked."""
        is_near = not self.readout.lab.has_data and abs(self.hill.place) < _FARTHEST
        return is_near and not math.isfinite(self.hill.height)

    @property
    def knob_name(self) -> str:
        return f"scaled {self.knob}" if self.is_loss and self.readout.is_scaled else self.knob

    @property
    def height_name(self) -> str:
        if not self.is_loss:
            return "t²"
        return (
            self.readout.height_word
            if self.hill.objective.loss_in_data_units(1) == 1
            else "scaled loss"
        )

    @property
    def whole_height_name(self) -> str:
        name = self.height_name.replace("loss", self.hill.objective.loss_name)
        return name if self.hill.rows is None else f"batch's {name}"

    @property
    def hides_height(self) -> bool:
        return self.is_loss and self.readout.hides("loss")

    @property
    def height_text(self) -> str:
        return UNKNOWN if self.hides_height else number(self.hill.height, _DIGITS + 2)

    @property
    def shows_tilt(self) -> bool:
        """A chord's ratio is nearly the tilt, so to hide the one is to hide the other."""
        readout = self.readout
        return not (readout.hides("gradient") or (readout.lab.chord and readout.hides("ratio")))

    @cached_property
    def next_place(self) -> float | None:
        readout, lab = self.readout, self.readout.lab
        if not self.is_loss or lab.manual or lab.chord:
            return None
        if readout.hides("update") or readout.hides("future"):
            return None
        place = float(readout.here.next_params[self.hill.index])
        return place if abs(place) < _FARTHEST else None

    @cached_property
    def chord(self) -> Nudge | None:
        return nudge(self.readout, self.readout.lab.h) if self.readout.lab.chord else None

    @property
    def rise_text(self) -> str:
        """Divided by h, it would answer a question on the tilt."""
        assert self.chord
        readout = self.readout
        if self.hides_height or (readout.hides("gradient") and not readout.omits("gradient")):
            return UNKNOWN
        return number(self.chord.after - self.chord.before, 7)

    @cached_property
    def trail(self) -> Matrix:
        """The update's number, the knob and the loss, for the latest places that the run left."""
        readout, lab = self.readout, self.readout.lab
        if lab.manual or not self.is_loss or not readout.here.number:
            return np.empty((0, 3))
        trace = lab.run.trace(lab.length if readout.hides("future") else readout.last)
        before = np.flatnonzero(trace.numbers < readout.here.number)
        before = np.union1d(before[:_HOPS_KEPT], before[-2:])
        losses = trace.losses[before] / self.hill.objective.loss_in_data_units(1)
        return np.column_stack(
            [trace.numbers[before], trace.params[before, self.hill.index], losses]
        )

    @cached_property
    def footprints(self) -> list[float]:
        """The knob's values wherever the learner has set it by hand."""
        lab = self.readout.lab
        if not (self.is_loss and lab.manual):
            return []
        in_working_units = self.hill.objective.to_working_units
        return [float(in_working_units(np.array(k))[self.hill.index]) for k in lab.footprints]

    @cached_property
    def frame(self) -> tuple[Axis, Axis]:
        """Chosen from the start. It grows, in strides, only when the ball would leave it."""
        readout, lab, hill = self.readout, self.readout.lab, self.hill
        if not self.is_loss:
            x, y = _first_frame(_T_SQUARED, 0, ((lab.t,),), *((0, 1.3) if lab.chord else (1, 0.3)))
        elif land := lab.subject.landscape(readout):
            x, y = land.frame[hill.index], land.side_view(hill.index).y
            if lab.frame:  # the learner has chosen it
                return x, y._replace(bare=self.hides_height)
        else:
            foreseen = 0 if readout.hides("future") or lab.manual else _HOPS_FORESEEN
            stops = _first_stops(lab.run, foreseen)
            if lab.manual and lab.footprints:
                first = hill.objective.to_working_units(np.array(lab.footprints[0]))
                stops = (*stops, tuple(first.tolist()))
            beyond = 0.3 if lab.chord else 0.6 if lab.dark else 1.0
            x, y = _first_frame(hill.objective, hill.index, stops, beyond, 0.3)
        places = [hill.place, *self.footprints, *self.trail[:, 1].tolist()]
        heights = [hill.height, *self.trail[:, 2].tolist()]
        if self.chord:  # with room for a long one, so that the frame is still while it swings
            far = hill.height_at(hill.place + math.copysign(_LONG_CHORD * (x.high - x.low), lab.h))
            if y.high < 1.1 * far < _FARTHEST:
                y = _rounded(Axis(y.low, 1.1 * far))
            places.append(hill.place + lab.h)
            heights.append(self.chord.after)
        return _grown(x, places), _grown(y, heights)._replace(bare=self.hides_height)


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
    if not 1e-9 * abs(start.place) < abs(way) < _FARTHEST:
        way, beyond, behind = max(abs(start.place) / 2, 1.0), 0, 1
    reach = _FURTHEST_FORESEEN * abs(way)
    near = [start, *(hill for hill in others if abs(hill.place - start.place - way) <= reach)]
    places = [start.place - behind * way, start.place + (1 + beyond) * way, *feet]
    places += [hill.place + side * way for hill in near for side in (-0.1, 0.1)]
    x = _rounded(Axis.around(places, 0))
    lowest = np.nanmin(np.r_[0, start.heights(start.places_to_draw(x.low, x.high, _POINTS))])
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
    held = [value for value in values if abs(value) < _FARTHEST]

    def further(gap: float) -> float:
        return span * (2.0 ** math.ceil(math.log2(1 + gap / span)) - 1) if gap > 1e-9 * span else 0

    below, above = axis.low - min(held, default=axis.low), max(held, default=axis.high) - axis.high
    return Axis(axis.low - further(below), axis.high + further(above))


def _line(role: str, *points: tuple[float, float], marker: str = "", coarse: str = "*") -> Series:
    xs, ys = np.array(points).T
    return Series(xs, ys, role, marker=marker, coarse_marker=coarse)


def _signed(value: float) -> str:
    return f"{'+' if value > 0 else ''}{number(value, _DIGITS)}"


def _ground(scene: _Scene, x: Axis) -> Series:
    if not scene.readout.lab.dark:
        places = scene.hill.places_to_draw(x.low, x.high, _POINTS)
        return Series(places, scene.hill.heights(places), "loss", coarse_marker=".")
    stood = np.array([scene.hill.place, *scene.footprints, *scene.trail[:, 1]])
    places = np.linspace(x.low, x.high, 3 * _POINTS)
    lit = (np.abs(places[:, None] - stood) <= _LANTERN * (x.high - x.low)).any(axis=1)
    heights = np.full(len(places), np.nan)
    heights[lit] = scene.hill.heights(places[lit])
    return Series(places, heights, "loss", coarse_marker=".")


def _add_trail(scene: _Scene, chart: Chart) -> None:
    """A line joins the ends of each hop across the valley. A long run keeps only some places."""
    if not len(scene.trail):
        return
    hill = scene.hill
    stops = np.vstack([scene.trail, [scene.readout.here.number, hill.place, hill.height]])
    ground = chart.series[0]
    sides = np.sign(stops[:, 1] - ground.xs[np.nan_to_num(ground.ys, nan=np.inf).argmin()])
    gaps = np.flatnonzero((np.diff(stops[:, 0]) > 1) | (sides[1:] * sides[:-1] >= 0)) + 1
    _, xs, ys = np.insert(stops, gaps, np.nan, axis=0).T
    chart.series.append(Series(xs, ys, "faint", coarse_marker="-"))
    chart.series.append(Series(stops[:-1, 1], stops[:-1, 2], "path", joined=False, marker="○"))


def _through_ball(hill: Hill, tilt: float, chart: Chart, share: float) -> Vector:
    """The ends of a line that covers about this share of the frame on each side of the ball."""
    across, up = chart.x.high - chart.x.low, chart.y.high - chart.y.low
    half = share / math.hypot(1 / across, 0.7 * tilt / up)
    return np.array([[hill.place + d, hill.height + tilt * d] for d in (-half, half)])


def _add_tilt(scene: _Scene, chart: Chart) -> None:
    hill = scene.hill
    if scene.shows_tilt:
        ends = _through_ball(hill, hill.tilt, chart, _TANGENT * (2 if scene.chord else 1))
        chart.series.append(_line("gradient", *ends, coarse="\\" if hill.tilt < 0 else "/"))
        low = ends[0] if hill.tilt > 0 else ends[1]
        beside = (2 * hill.place + low[0]) / 3, max(chart.y.low, (2 * hill.height + low[1]) / 3)
        text = f"tilt {number(hill.tilt, _DIGITS)}"
        chart.labels.append(Label(*beside, [(text, "gradient")], (1 if hill.tilt > 0 else -1, 0)))
    elif not scene.readout.omits("gradient"):
        chart.labels.append(Label(hill.place, hill.height, [("tilt ?", "gradient")], (0, -1)))


def _add_step(scene: _Scene, chart: Chart) -> None:
    hill, there = scene.hill, scene.next_place
    if there is None:
        return
    move, role = there - hill.place, role_of(scene.knob)
    caption = f"next: {scene.knob} {number(hill.place, _DIGITS)} → {number(there, _DIGITS)}"
    chart.captions.append([(caption, role)])
    if abs(move) < (chart.x.high - chart.x.low) / 100:
        return
    tip = min(max(there, chart.x.low), chart.x.high)
    drop = _line("faint", (there, hill.height), (there, hill.height_at(there)), marker="┊")
    chart.series.insert(0, drop)
    chart.series.append(_line(role, (hill.place, hill.height), (tip, hill.height), marker="─"))
    side = 1 if move > 0 else -1
    chart.marks.append(Mark(tip, hill.height, "▶" if side > 0 else "◀", role))
    chart.labels.insert(0, Label(tip, hill.height, [(f"step {_signed(move)}", role)], (side, 0)))


def _add_chord(scene: _Scene, chart: Chart) -> None:
    hill, chord, h = scene.hill, scene.chord, scene.readout.lab.h
    if chord is None or not math.isfinite(chord.ratio):
        return
    ball, corner = (hill.place, hill.height), (hill.place + h, hill.height)
    far = (hill.place + h, chord.after)
    ends = sorted([far, *map(tuple, _through_ball(hill, chord.ratio, chart, _TANGENT).tolist())])
    chart.series.append(_line("w", ball, corner, marker="─"))
    chart.series.append(_line("error", corner, far, marker="│"))
    chart.series.append(_line("b", ends[0], ends[-1]))
    if abs(h) > (chart.x.high - chart.x.low) / 50:
        chart.marks.append(Mark(*far, "○", "b"))
    rise, side = scene.rise_text, 1 if h > 0 else -1
    falls = chord.after < chord.before
    chart.labels[:0] = [
        Label(hill.place + h / 2, ball[1], [(f"across {number(h)}", "w")], (0, 1 if falls else -1)),
        Label(far[0], (ball[1] + far[1]) / 2, [(f"up {rise}", "error")], (side, 0)),
    ]
    ratio = scene.readout.show("ratio", chord.ratio, 7)
    chart.captions.append([("ratio", "b"), (" = up ÷ across", "")])
    division: Line = [(rise, "error"), (" ÷ ", ""), (operand(h), "w"), (" = ", ""), (ratio, "b")]
    chart.captions.append(division)


def slope_chart(readout: Readout, aspect: float) -> Chart | NoChart:
    scene = _Scene(readout)
    title = f"Slope: {scene.whole_height_name} by {scene.knob_name}"
    if not (scene.is_drawable or scene.is_off_edge):
        return NoChart(title, _OVERFLOWED)
    hill, (x, y) = scene.hill, scene.frame
    names = (scene.knob_name, scene.whole_height_name)
    chart = Chart(title, x, y, [_ground(scene, x)], axis_names=names)
    if scene.is_off_edge:
        chart.marks.append(Mark(hill.place, y.low, "×", "wrong"))
        where = f"{scene.knob} = {number(hill.place, _DIGITS)}"
        chart.captions.append([(f"× No step from {where}.", "wrong"), (" Click the hill.", "")])
        return chart
    for add in (_add_trail, _add_tilt, _add_step, _add_chord):
        add(scene, chart)
    chart.marks.append(Mark(hill.place, hill.height, "●", "strong", in_ascii="@"))
    here: Line = [
        (f"{scene.knob} = {number(hill.place, _DIGITS)}", role_of(scene.knob)),
        (", ", ""),
        (f"{scene.height_name.removeprefix('scaled ')} = {scene.height_text}", "loss"),
    ]
    if scene.chord:  # the legs need the room around the ball
        chart.captions.append([("● ", "strong"), *here])
    else:
        side = 1 if hill.tilt < 0 else -1
        after_step = 1 if chart.labels and scene.next_place is not None else 0
        chart.labels.insert(after_step, Label(hill.place, hill.height, here, (side, 1)))
    return chart


def _notch(x: Axis) -> float:
    return power_of_ten((x.high - x.low) / 8)


def _with_ball_at(scene: _Scene, place: float) -> Lab:
    lab, hill = scene.readout.lab, scene.hill
    notch = _notch(scene.frame[0])
    if land := lab.subject.landscape(scene.readout):
        return land.placed(lab, {hill.index: place})
    params = hill.params.copy()
    params[hill.index] = tidy(round(place / notch) * notch)
    return lab.by_hand(tuple(map(tidy, hill.objective.to_data_units(params).tolist())))


def pointed_on_slope(lab: Lab, x: float, y: float) -> Lab:
    """A click moves the chord's far end, or else the ball."""
    scene = _Scene(Readout(lab))
    if scene.is_off_edge:
        return _with_ball_at(scene, x)
    if not scene.is_drawable:
        return lab
    if lab.chord:
        h = float(f"{x - scene.hill.place:.2g}")
        return replace(lab, h=h) if SMALLEST_H <= abs(h) <= LARGEST_H else lab
    return _with_ball_at(scene, x) if scene.is_loss else replace(lab, t=x)


def rolled(lab: Lab, direction: int) -> Lab:
    """The ball, moved by hand to the next round number."""
    scene = _Scene(Readout(lab))
    if not ((scene.is_drawable or scene.is_off_edge) and scene.is_loss):
        return lab
    return _with_ball_at(scene, scene.hill.place + direction * _notch(scene.frame[0]))


def describe_slope(readout: Readout) -> str:
    scene = _Scene(readout)
    if not scene.is_drawable:
        return _UNDEFINED if scene.is_off_edge else _OVERFLOWED
    hill, knob = scene.hill, scene.knob_name
    text = f"The hill shows the {scene.whole_height_name} for each {knob}. " * scene.is_loss
    text += f"The ball is at {knob} = {number(hill.place)}"
    text += "." if scene.hides_height else f", at a height of {number(hill.height)}."
    if scene.shows_tilt:
        way = f"downhill is towards a {'larger' if hill.tilt < 0 else 'smaller'} {scene.knob}"
        text += f" The tilt is {number(hill.tilt)}: {way if hill.tilt else 'the ground is level'}."
    if scene.chord:
        text += f" The chord goes {number(readout.lab.h)} across"
        text += "." if scene.rise_text == UNKNOWN else f" and {scene.rise_text} up."
        if not readout.hides("ratio"):
            text += f" Up divided by across is {number(scene.chord.ratio, 7)}."
    if len(scene.trail) and scene.trail[-1, 0] == readout.here.number - 1:
        text += f" It came from {number(scene.trail[-1, 1])}."
    if (there := scene.next_place) is not None:
        text += f" The next step goes to {number(there)}{_landing(hill, there)}."
    return f"{text} The rest of the hill is dark." if readout.lab.dark else text


def _landing(hill: Hill, there: float) -> str:
    foot = hill.foot()
    if not foot.is_dip or (there - foot.place) * (hill.place - foot.place) >= 0:
        return ""
    if abs(there - foot.place) < 0.05 * abs(hill.place - foot.place):
        return ""
    climbs = hill.height_at(there) > hill.height * (1 + 1e-9)
    return ", across the valley" + (" and higher up its other side" if climbs else "")

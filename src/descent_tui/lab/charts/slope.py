"""The Slope: a ball on the hill, the tilt under it, and the step that it is about to take."""

import math

import numpy as np

from descent_tui.core.dataset import Vector
from descent_tui.lab.charts.chart import Axis, Chart, Label, Mark, NoChart, Series
from descent_tui.lab.charts.hill import Hill
from descent_tui.lab.charts.slope_frame import frame_of
from descent_tui.lab.charts.slope_scene import DIGITS, POINTS, Scene
from descent_tui.lab.readout import UNKNOWN, Readout, role_of
from descent_tui.text.numbers import number, operand
from descent_tui.text.styled import Line

_TANGENT = 0.33  # the share of the frame that the tilt's line covers on each side of the ball
_LANTERN = 0.035  # the share of the frame's width that is lit on each side of a footprint
_UNDEFINED = "The ball is where the formula has no height or no tilt that can be drawn."
_OVERFLOWED = "The ball has flown off: the numbers have grown too large to draw."


def _line(role: str, *points: tuple[float, float], marker: str = "", coarse: str = "*") -> Series:
    xs, ys = np.array(points).T
    return Series(xs, ys, role, marker=marker, coarse_marker=coarse)


def _signed(value: float) -> str:
    return f"{'+' if value > 0 else ''}{number(value, DIGITS)}"


def _ground(scene: Scene, x: Axis) -> Series:
    if not scene.readout.lab.dark:
        places = scene.hill.places_to_draw(x.low, x.high, POINTS)
        return Series(places, scene.hill.heights(places), "loss", coarse_marker=".")
    stood = np.array([scene.hill.place, *scene.footprints, *scene.trail[:, 1]])
    places = np.linspace(x.low, x.high, 3 * POINTS)
    lit = (np.abs(places[:, None] - stood) <= _LANTERN * (x.high - x.low)).any(axis=1)
    heights = np.full(len(places), np.nan)
    heights[lit] = scene.hill.heights(places[lit])
    return Series(places, heights, "loss", coarse_marker=".")


def _add_trail(scene: Scene, chart: Chart) -> None:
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


def _add_tilt(scene: Scene, chart: Chart) -> None:
    hill = scene.hill
    if scene.shows_tilt:
        ends = _through_ball(hill, hill.tilt, chart, _TANGENT * (2 if scene.chord else 1))
        chart.series.append(_line("gradient", *ends, coarse="\\" if hill.tilt < 0 else "/"))
        low = ends[0] if hill.tilt > 0 else ends[1]
        beside = (2 * hill.place + low[0]) / 3, max(chart.y.low, (2 * hill.height + low[1]) / 3)
        text = f"tilt {number(hill.tilt, DIGITS)}"
        chart.labels.append(Label(*beside, [(text, "gradient")], (1 if hill.tilt > 0 else -1, 0)))
    elif not scene.readout.omits("gradient"):
        chart.labels.append(Label(hill.place, hill.height, [("tilt ?", "gradient")], (0, -1)))


def _add_step(scene: Scene, chart: Chart) -> None:
    hill, there = scene.hill, scene.next_place
    if there is None:
        return
    move, role = there - hill.place, role_of(scene.knob)
    caption = f"next: {scene.knob} {number(hill.place, DIGITS)} → {number(there, DIGITS)}"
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


def _add_chord(scene: Scene, chart: Chart) -> None:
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
    scene = Scene(readout)
    title = f"Slope: {scene.whole_height_name} by {scene.knob_name}"
    if not (scene.is_drawable or scene.is_off_edge):
        return NoChart(title, _OVERFLOWED)
    hill, (x, y) = scene.hill, frame_of(scene)
    names = (scene.knob_name, scene.whole_height_name)
    chart = Chart(title, x, y, [_ground(scene, x)], axis_names=names)
    if scene.is_off_edge:
        chart.marks.append(Mark(hill.place, y.low, "×", "wrong"))
        where = f"{scene.knob} = {number(hill.place, DIGITS)}"
        chart.captions.append([(f"× No step from {where}.", "wrong"), (" Click the hill.", "")])
        return chart
    for add in (_add_trail, _add_tilt, _add_step, _add_chord):
        add(scene, chart)
    chart.marks.append(Mark(hill.place, hill.height, "●", "strong", in_ascii="@"))
    here: Line = [
        (f"{scene.knob} = {number(hill.place, DIGITS)}", role_of(scene.knob)),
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


def describe_slope(readout: Readout) -> str:
    scene = Scene(readout)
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

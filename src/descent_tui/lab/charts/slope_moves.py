"""What a click or an arrow key does on the Slope."""

from dataclasses import replace

from descent_tui.lab.charts.slope_frame import frame_of
from descent_tui.lab.charts.slope_scene import Scene
from descent_tui.lab.nudge import LARGEST_H, SMALLEST_H
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import power_of_ten, tidy


def _notch(scene: Scene) -> float:
    x, _ = frame_of(scene)
    return power_of_ten((x.high - x.low) / 8)


def _with_ball_at(scene: Scene, place: float) -> Lab:
    lab, hill = scene.readout.lab, scene.hill
    if land := lab.subject.landscape(scene.readout):
        return land.placed(lab, {hill.index: place})
    params, notch = hill.params.copy(), _notch(scene)
    params[hill.index] = tidy(round(place / notch) * notch)
    return lab.by_hand(tuple(map(tidy, hill.objective.to_data_units(params).tolist())))


def pointed_on_slope(lab: Lab, x: float, y: float) -> Lab:
    """A click moves the chord's far end, or else the ball."""
    scene = Scene(Readout(lab))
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
    scene = Scene(Readout(lab))
    if not ((scene.is_drawable or scene.is_off_edge) and scene.is_loss):
        return lab
    return _with_ball_at(scene, scene.hill.place + direction * _notch(scene))

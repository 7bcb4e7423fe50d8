"""Moving through a run, and working the sliders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from descent_tui.desk.actions.action import HELD, Action, in_training
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Prompt
from descent_tui.errors import InputError
from descent_tui.lab.charts.loss_map import standing_on, walked_on
from descent_tui.lab.controls import Control, Knob, NudgeSize, Rate, Update, shows_bias
from descent_tui.lab.nudge import target
from descent_tui.lab.panels import PANELS, FigurePanel, shows_h
from descent_tui.lab.verdict import cured, verdict
from descent_tui.text.numbers import counted


def _step(direction: int, desk: Desk) -> None:
    lab = desk.lab
    if direction > 0 and lab.reach(lab.plan).overflowed and lab.shown >= lab.length:
        cause = "numbers have overflowed" if lab.has_data else "height or its tilt has no value"
        desk.tell(f"The {cause}, so the run can go no further.")
    desk.set_lab(Update().nudged(lab, direction))


def _play(desk: Desk) -> None:
    if desk.playback.playing:
        desk.playback.pause()
    else:
        desk.play()


def _change_speed(direction: int, desk: Desk) -> None:
    desk.playback.change_speed(direction)
    desk.tell(f"Play makes {counted(desk.playback.speed, 'update')} a second.")


def ask_value(desk: Desk, control: Control) -> None:
    def submit(text: str) -> None:
        if text.strip():
            desk.set_lab(control.typed(desk.lab, text))

    desk.playback.pause()
    desk.view.pick(desk.view.picked)
    desk.dialogs.ask(Prompt(f"{control.label} (now {control.text(desk.lab)})", submit))


def _type_value(desk: Desk) -> None:
    assert desk.control
    ask_value(desk, desk.control)


def _pick_rate(desk: Desk) -> None:
    desk.set_lab(replace(desk.lab, manual=False))
    desk.view.pick(Rate(), awaits_value=True)


def _pick_weight(desk: Desk) -> None:
    """Pressed again, it goes on to the next weight."""
    if desk.lab.manual and desk.view.picked == desk.controls()[0]:
        desk.view.shift_by(1)
    desk.set_lab(desk.lab.by_hand())
    desk.view.pick(desk.controls()[0], awaits_value=True)


def _pick_bias(desk: Desk) -> None:
    desk.set_lab(desk.lab.by_hand())
    desk.view.pick(desk.view.knobs(desk.lab)[1], awaits_value=True)


def _pick_nudge(desk: Desk) -> None:
    """Pressed again, it goes on to the next thing that can be nudged."""
    lab, readout = desk.lab, desk.readout
    if desk.view.picked == NudgeSize():
        targets = list(dict.fromkeys((*readout.names, "t")))  # a formula may have its own t
        lab = replace(lab, nudged=targets[(targets.index(target(readout)) + 1) % len(targets)])
    if lab.lead == "slope":  # its chord is the nudge, and goes once every knob has had a turn
        lab = replace(lab, chord=not (lab.chord and desk.lab.nudged == "t" != lab.nudged))
        if not lab.chord:
            desk.set_lab(lab)
            return
    desk.set_lab(lab if shows_h(lab) else replace(lab, lead="nudge"))
    desk.view.pick(NudgeSize(), awaits_value=True)


def _manual(desk: Desk) -> None:
    desk.set_lab(replace(desk.lab, manual=False) if desk.lab.manual else desk.lab.by_hand())


def _nudge(direction: int, desk: Desk) -> None:
    lab, control = desk.lab, desk.control
    if arrows := desk.view.arrows(lab):
        desk.set_lab(arrows.move(lab, direction), undoable=False)
    elif desk.walks_on_map:
        desk.set_lab(walked_on(lab, direction, 0))
    elif lab.lead == "slope" and isinstance(control, Knob) and control.name == target(desk.readout):
        from descent_tui.lab.charts.slope_moves import rolled  # not needed at start-up

        desk.set_lab(rolled(lab, direction))
    elif control:
        desk.set_lab(control.nudged(lab, direction))


def _arrow_word(direction: int, desk: Desk) -> str:
    back, on = (desk.view.arrows(desk.lab) or ("less", "more"))[:2]
    return on if direction > 0 else back


def _has_arrows(desk: Desk) -> bool:
    return _has_control(desk) or desk.view.arrows(desk.lab) is not None


def pick_neighbour(direction: int, desk: Desk) -> None:
    """The slider beneath the picked one, or above it."""
    controls = desk.controls()
    assert desk.control
    desk.view.pick(controls[(controls.index(desk.control) + direction) % len(controls)])


def slide(desk: Desk, control: Control, position: float) -> None:
    """A slider is dragged."""
    if desk.readout.held:
        raise InputError(HELD)
    desk.set_lab(control.slid(desk.lab, position))
    desk.view.pick(control if control in desk.controls() else None)


def point_at(desk: Desk, view: str, x: float, y: float) -> None:
    """A picture is clicked: stand there on the Map or the Slope, or go to that update."""
    panel = PANELS[view]
    if isinstance(panel, FigurePanel) and panel.dragged:
        desk.set_lab(panel.dragged(desk.lab, x, y), undoable=False)
        desk.view.pick(None)
    if desk.readout.held:
        return
    if view == "slope":
        from descent_tui.lab.charts.slope_moves import pointed_on_slope  # not needed at start-up

        desk.set_lab(pointed_on_slope(desk.lab, x, y))
    elif view == "map":
        desk.set_lab(standing_on(desk.lab, x, y))
        desk.view.pick(None)
    elif view in ("loss", "knobs") and in_training(desk):
        desk.set_lab(desk.lab.at(min(max(round(x), 0), desk.lab.planned)))


def _walk(direction: int, desk: Desk) -> None:
    desk.set_lab(walked_on(desk.lab, 0, direction))


def _is_curable(desk: Desk) -> bool:
    judged = verdict(desk.readout) if desk.lab.lead else None
    return judged is not None and judged.curable


def _cure(desk: Desk) -> None:
    desk.set_lab(cured(desk.lab))
    desk.tell(desk.lab.subject.about_training(desk.lab.plan))


def _has_control(desk: Desk) -> bool:
    return desk.control is not None


def _adjusting(desk: Desk) -> bool:
    lab = desk.lab
    return lab.manual or bool(desk.view.picked or desk.view.arrows(lab)) or shows_h(lab)


def _watching(desk: Desk) -> bool:
    return not desk.lab.manual and bool(desk.lab.lead)


def _is_manual(desk: Desk) -> bool:
    return desk.lab.manual and not desk.walks_on_map


def _to(update: Callable[[Desk], int]) -> Callable[[Desk], None]:
    return lambda desk: desk.set_lab(desk.lab.at(update(desk)))


_run = partial(Action, applies=in_training, moves_lab=True, prominent=_watching)
_slider = partial(
    Action,
    applies=_has_control,
    otherwise="This page has no slider.",
    moves_lab=True,
    prominent=_adjusting,
)
_walking = partial(
    Action,
    applies=lambda desk: desk.walks_on_map,
    otherwise="You are not standing on the Map.",
    moves_lab=True,
    footer=2,
)
TYPE = _slider("type", "", "Type a value for the picked slider", _type_value)

ACTIONS = (
    _run("step", "s", "Make one update", partial(_step, 1), footer=3),
    _run("back", "S", "Go back one update", partial(_step, -1), footer=6),
    _run(
        "play",
        "space",
        "Play the run, or pause it",
        _play,
        footer=4,
        word=lambda desk: "pause" if desk.playback.playing else "play",
    ),
    _run("rewind", "r", "Go back to the start", _to(lambda _: 0), footer=8),
    _run("end", "E", "Go to the end of the run", _to(lambda desk: desk.lab.planned), footer=7),
    _run("update", "g", "Go to any update", lambda desk: ask_value(desk, Update()), footer=12),
    Action(
        "faster", "]", "Play faster", partial(_change_speed, 1), in_training, on_screen_only=True
    ),
    Action(
        "slower", "[", "Play slower", partial(_change_speed, -1), in_training, on_screen_only=True
    ),
    _run("rate", "l", "Pick the learning rate's slider", _pick_rate, footer=5),
    Action(
        "w",
        "w",
        "Set the weight, or a formula's first knob, by hand",
        _pick_weight,
        word=lambda desk: "weight" if desk.lab.has_data else desk.view.knobs(desk.lab)[0].name,
        moves_lab=True,
        footer=3,
        prominent=_is_manual,
    ),
    Action(
        "b",
        "b",
        "Set the bias, or a formula's last knob, by hand",
        _pick_bias,
        lambda desk: len(desk.lab.plan.names) > 1,
        "This formula has only one parameter.",
        word=lambda desk: "bias" if desk.lab.has_data else desk.lab.plan.names[-1],
        moves_lab=True,
        footer=3,
        prominent=lambda desk: _is_manual(desk) and shows_bias(desk.lab),
    ),
    Action(
        "manual",
        "m",
        "Switch between training and setting the knobs by hand",
        _manual,
        in_training,
        moves_lab=True,
        footer=9,
        prominent=lambda desk: bool(desk.lab.lead),
    ),
    Action(
        "nudge",
        "d",
        "Nudge by h to find a derivative; again for the next knob",
        _pick_nudge,
        moves_lab=True,
    ),
    _slider(
        "less",
        "← - left",
        "Move the picked slider down, or walk left on the Map",
        partial(_nudge, -1),
        applies=_has_arrows,
        word=partial(_arrow_word, -1),
        footer=2,
    ),
    _slider(
        "more",
        "→ + = right",
        "Move the picked slider up, or walk right on the Map",
        partial(_nudge, 1),
        applies=_has_arrows,
        word=partial(_arrow_word, 1),
        footer=2,
    ),
    TYPE,
    _walking("up", "↑", "Walk up the Map", partial(_walk, 1)),
    _walking("down", "↓", "Walk down the Map", partial(_walk, -1)),
    Action(
        "cure",
        "c",
        "Mend a run that diverges or crawls",
        _cure,
        _is_curable,
        "There is nothing that can be mended for you.",
        moves_lab=True,
        footer=2,
    ),
    Action(
        "undo",
        "u",
        "Undo the last change to the lab",
        Desk.undo,
        lambda desk: desk.can_undo,
        "There is nothing to undo.",
        moves_lab=True,
        footer=14,
    ),
)

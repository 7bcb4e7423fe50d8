"""The sliders, the parameters and the verdict."""

from functools import lru_cache

from textual.geometry import Region

from descent_tui.desk.actions import BY_NAME
from descent_tui.desk.actions.training import ask_value, on_map
from descent_tui.desk.desk import Desk
from descent_tui.lab.controls import Control
from descent_tui.lab.readout import Readout, role_of
from descent_tui.lab.verdict import Verdict, verdict
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import number
from descent_tui.text.styled import Line, Paragraph, spelled, width_of, wrap
from descent_tui.ui.painters.frame import Scene, framed
from descent_tui.ui.panel import Hit, Picture

LOOP = "predict → measure → gradient → update"
_LABEL, _LONGEST_TRACK = 11, 50


@lru_cache(maxsize=8)
def _verdict_lines(judged: Verdict, width: int, spell: Spell, *, brief: bool = False) -> list[Line]:
    spans = [(f"{judged.word}: ", judged.role), (f"{judged.story}.", "")]
    if judged.advice and not brief:
        spans.append((f" {judged.advice}", ""))
    if judged.curable:
        spans += [(" [c]\u00a0", "key"), ("mends\u00a0it.", "")]
    return wrap(Paragraph(spans), width, spell)


def _words(desk: Desk, readout: Readout, width: int, spell: Spell, room: int = 99) -> list[Line]:
    judged = None if desk.lab.unfinished else verdict(readout)
    if judged is None:
        return []
    lines = _verdict_lines(judged, width, spell)
    return lines if len(lines) <= room else _verdict_lines(judged, width, spell, brief=True)


def controls_height(desk: Desk, readout: Readout, width: int, spell: Spell) -> int:
    words = len(_words(desk, readout, width - 4, spell))
    usual = 0 if readout.omits("verdict") else 2
    return 3 + len(desk.controls()) + max(words, usual)


def _parameters(readout: Readout, shift: int, width: int, spell: Spell) -> Line:
    """As many as fit. Each has a fixed width, so that none moves while the run plays."""
    lab, names, values = readout.lab, readout.names, readout.step.fitted
    line: Line = []
    if lab.manual:
        if not readout.omits("loss"):
            line = [("  loss ", ""), (readout.show("loss", readout.step.loss), "loss")]
        return line or [("  Your own w and b.", "faint")]
    if readout.omits("training"):
        return line
    weights = len(names) - 1
    for count in range(min(weights, 4), 0, -1):
        line = [("  ", "")]
        for i in (*readout.weights_from(shift, count), weights):
            line.append((spell(f"{names[i]} {number(values[i]):<11} "), role_of(names[i])))
        more = f"+{weights - count} more" if count < weights else ""
        if width_of(line) + len(more) <= width:
            return [*line, (more, "faint")]
    return line


def _slider(scene: Scene, control: Control, row: int, hits: list[Hit]) -> Line:
    desk = scene.desk
    text = scene.spell(control.text(desk.lab))
    room = max(11, 2 * len(str(desk.lab.planned)) + 4, len(text))
    track = max(3, min(_LONGEST_TRACK, scene.width - 5 - _LABEL - room))
    knob = round(min(max(control.position(desk.lab), 0), 1) * (track - 1))
    active = control == desk.control and not on_map(desk) and not scene.readout.held

    def slide(column: int, _: int) -> None:
        desk.picked = control
        if BY_NAME["type"].offered(desk):
            desk.change(control.slid(desk.lab, column / (track - 1)))

    def type_value(*_: int) -> None:
        desk.picked = control
        if BY_NAME["type"].offered(desk):
            ask_value(desk, control)

    hits.append(Hit(Region(_LABEL + room + 1, row, track, 1), slide, draggable=True))
    hits.append(Hit(Region(0, row, scene.width - 3, 1), type_value))
    label = scene.spell(f"{'▸' if active else ' '} {control.label}").ljust(_LABEL)
    return [
        (label, "focus" if active else control.role),
        (text.ljust(room + 1), control.role),
        ("━" * knob + "●", "focus" if active else ""),
        ("─" * (track - 1 - knob), "frame"),
    ]


def paint_controls(scene: Scene) -> Picture:
    desk, readout, width = scene.desk, scene.readout, scene.width - 4
    loop = "" if readout.omits("loop") else LOOP if width > 42 else LOOP.replace(" →", "")
    if not desk.controls():
        return framed(scene, "The loop", [[(scene.spell(loop), "")]])
    hits: list[Hit] = []
    parameters = _parameters(readout, desk.shift, width, scene.spell)
    lines = [] if desk.lab.manual else [parameters]
    for control in desk.controls():
        lines.append(_slider(scene, control, len(lines), hits))
    if desk.lab.manual:
        lines.append(parameters)
    lines += _words(desk, readout, width, scene.spell, scene.height - 2 - len(lines))
    if desk.lab.manual and not readout.omits("verdict"):
        lines.append(spelled([("  Training waits, untouched.", "faint")], scene.spell))

    title = "Manual" if desk.lab.manual else "Controls" if readout.omits("training") else "Training"
    if desk.playing:
        title += f", playing {desk.speed} a second"
    if readout.held:
        title += ", held until you answer"
    hits.append(Hit(Region(0, -1, 12, 1), lambda *_: BY_NAME["manual"](desk)))
    return framed(scene, title, lines, hits, foot=loop)

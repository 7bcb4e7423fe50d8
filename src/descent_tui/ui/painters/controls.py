"""The parts of the control panel: sliders, the parameters and the verdict."""

from functools import lru_cache, partial
from typing import NamedTuple

from textual.geometry import Region, Size

from descent_tui.lab.controls import shows_bias
from descent_tui.lab.readout import Readout, role_of
from descent_tui.lab.subject import Judgement
from descent_tui.lab.summary import digits_to_predict
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import number
from descent_tui.text.styled import Line, Paragraph, say, width_of, wrap
from descent_tui.ui.painters.picture import MARGIN, Picture, Target

LOOP = "predict → measure → gradient → update"
TRACK, VALUE = "track", "value"
_LONGEST_TRACK = 60
_NUMBER = 11
_SCALED_PICTURES = {"chain", "neuron"}


class SliderState(NamedTuple):
    label: str
    text: str
    role: str
    position: float
    """From 0 at the left end to 1 at the right."""
    marked: bool
    label_width: int
    text_width: int


class Remarks(NamedTuple):
    """What stands beneath the sliders."""

    verdict: Judgement | None
    aside: str
    shows_loop: bool
    ahead: bool = False
    """Whether the verdict is on updates that have not been stepped to yet."""


def paint_slider(state: SliderState, width: int, spell: Spell) -> Picture:
    label = f" {'▸' if state.marked else ' '} {spell(state.label):<{state.label_width}} "
    text = f"{spell(state.text):<{state.text_width}} "
    left = len(label + text)
    track = max(3, min(_LONGEST_TRACK, width - left - 1))
    knob = round(min(max(state.position, 0), 1) * (track - 1))
    line = [
        (label, "focus" if state.marked else state.role),
        (text, state.role),
        ("━" * knob + "●", "focus" if state.marked else ""),
        ("─" * (track - 1 - knob), "frame"),
    ]
    targets = [Target(Region(left, 0, track, 1), TRACK), Target(Region(0, 0, left, 1), VALUE)]
    return Picture([line], targets)


def number_lines(readout: Readout, shift: int, width: int, spell: Spell) -> list[Line]:
    """What the sliders do not show. A lab that is held has none, so its rate is here too."""
    if readout.lab.manual and not readout.held:
        return [
            [
                (f"   {readout.height_word} ", ""),
                (spell(readout.show("loss", readout.here.loss)), "loss"),
            ]
        ]
    rate = [(spell(f"   rate η {number(readout.plan.rate)}"), "rate")]
    return [_parameters(readout, shift, width, spell), rate]


def _parameters(readout: Readout, shift: int, width: int, spell: Spell) -> Line:
    """As many as fit. Each has a fixed width, so that none moves while the run plays."""
    names, values = readout.names, readout.here.fitted
    weights = max(1, len(names) - 1)
    digits = None
    if readout.lab.has_data:
        digits = digits_to_predict(readout.setup, values, readout.here.loss, None)
    # These pictures give the scaled parameters, under the same names.
    has_twins = readout.is_scaled and not _SCALED_PICTURES.isdisjoint(readout.lab.views)
    lead = "   real: " if has_twins else "   "
    line: Line = []
    bias = [weights] if shows_bias(readout.lab) else []
    for count in range(min(weights, 4), 0, -1):
        line = [(lead, "")]
        for i in (*readout.weights_from(shift, count), *bias):
            text = f"{names[i]} {spell(number(values[i], digits))}"
            line.append((text.ljust(len(names[i]) + _NUMBER + 1) + " ", role_of(names[i])))
        more = f"+{weights - count} more" if count < weights else ""
        if width_of(line) + len(more) <= width:
            return [*line, (more, "faint")]
    return [*line[:-1], (line[-1][0].rstrip(), line[-1][1])]


def verdict_paragraph(judged: Judgement, *, ahead: bool, brief: bool = False) -> Paragraph:
    story = judged.forecast if ahead else judged.story
    spans = [(f"{judged.word}: ", judged.role), (f"{story}.", "")]
    if judged.advice and not brief:
        spans.append((f" {judged.advice}", ""))
    if judged.curable:
        spans += [(" [c]\u00a0", "key"), ("mends\u00a0it.", "")]
    return Paragraph(spans)


@lru_cache(maxsize=8)
def paint_remarks(remarks: Remarks, size: Size, spell: Spell) -> Picture:
    """The advice is dropped if it does not fit, and the loop is shown only in spare room."""
    width = size.width - 2
    lines: list[Line] = []
    if remarks.verdict:
        worded = partial(verdict_paragraph, remarks.verdict, ahead=remarks.ahead)
        lines = wrap(worded(), width, spell)
        if len(lines) > size.height:
            lines = wrap(worded(brief=True), width, spell)
    if remarks.aside:
        lines += wrap(say(remarks.aside, "faint"), width, spell)
    words = next((w for w in (LOOP, LOOP.replace(" ", "")) if len(spell(w)) <= width), LOOP)
    loop = wrap(say(words, "faint"), width, spell)
    if remarks.shows_loop and len(lines) + len(loop) <= size.height:
        lines += loop
    return Picture([MARGIN + line for line in lines])

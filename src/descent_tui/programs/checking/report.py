"""What was found, in the learner's own names."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from descent_tui.programs.checking import bugs
from descent_tui.programs.checking.causes import why_stuck, zeroing
from descent_tui.programs.checking.diagnosis import Diagnosis
from descent_tui.programs.checking.ending import Ending
from descent_tui.programs.checking.factors import Explanation, Fault, owners, repeated_updates
from descent_tui.programs.checking.faults import quotation
from descent_tui.programs.checking.fitting import room_for, sizes_of
from descent_tui.programs.checking.readings import Reading
from descent_tui.programs.checking.recording import Variable, last_word
from descent_tui.programs.checking.rules import Mask
from descent_tui.programs.checking.source import Source
from descent_tui.text.numbers import ceiling_rate, number
from descent_tui.text.styled import Line, Paragraph, say

_LOSSES = {
    "mean": "the mean {}",
    "half-mean": "half the mean {}",
    "sum": "the summed {}",
    "half-sum": "half the summed {}",
}
_MOST_SHOWN = 6
_SCALING = (
    "standardise the inputs first: take each one's mean from it, and divide by its standard "
    "deviation."
)


def listed(names: Iterable[str]) -> str:
    *most, last = list(names) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def verbatim(lines: Iterable[Line]) -> list[Paragraph]:
    return [
        Paragraph(line, margin=("  ", ""), kind="formula", tight=row > 0)
        for row, line in enumerate(lines)
    ]


def shown(value: float) -> str:
    return "not a number" if math.isnan(value) else number(value, 7)


def names_of(r: Reading, touches: Mask) -> str:
    """A variable by its name, unless only a few of its numbers are meant."""
    whole = [each for each in owners(r, touches) if each not in owners(r, ~touches)]
    parts = [
        label
        for label, owner, hit in zip(r.labels, r.owners, touches, strict=True)
        if hit and owner not in whole
    ]
    return listed([*(each.name for each in whole), *parts[:3], *["the rest"][: len(parts) > 3]])


def line_of(found: Explanation) -> int:
    """The update's line: that of the parameters at fault, if there are any."""
    r = found.reading
    at_fault = owners(r, found.faults[0].touches) if found.faults else []
    return r.loop.line_of(at_fault or r.layout.variables)


def _rate(found: Explanation) -> str:
    assert found.rate
    name, value = found.rate.name, number(found.rate.value, 6)
    if name.endswith(" lr"):
        return f"{name}, {value}"
    return value if name in ("", "rate") else f"{name} = {value}"


def _method(found: Explanation) -> Iterator[str]:
    r, method = found.reading, found.fit.method
    if found.convention:
        yield f"The loss is {_LOSSES[found.convention].format(r.model.loss_title)}."
    if found.rate:
        yield f"The rate is {_rate(found)}{' at first' if method.schedule else ''}."
    elif found.factor and not found.faults:
        rate = found.factor * (1 if method.adaptive else r.rows / r.model.factor)
        yield f"It steps as a rate of {number(rate, 4)} does on the mean {r.model.loss_title}."
    if nudge := found.fit.rule.nudge:
        yield f"Each derivative is measured with a nudge of {number(nudge)}."
    if method.optimizer:
        yield f"The optimiser is {method.optimizer.describe()}."
    if penalty := method.penalty:
        strength = penalty.strength.name or number(penalty.strength.value)
        source = f", set by {strength}" if penalty.strength.is_a_strength else ""
        yield f"There is an {penalty.kind} penalty{source}."
    if r.layout.held:
        yield f"The bias, {r.layout.held.name}, never changes in the loop."
    elif not r.is_bias.any():
        yield "The model has no bias."


def reading_of(found: Explanation, source: Source) -> list[Paragraph]:
    """The line of the update, and what was taken as the model, the data and the rate."""
    r, line = found.reading, line_of(found)
    rows = f"all {r.rows} rows at once"
    if r.batches:
        rows = f"{'a row' if r.rows == 1 else f'{r.rows} rows'} at a time"
    taken = (
        f"It is read as {r.model.title}, with parameters "
        f"{listed(each.name for each in r.layout.variables)}, inputs {r.table.inputs.name} and "
        f"targets {r.table.targets.name}, {rows}."
    )
    return [
        say(f"The update is at {source.where(line)}:"),
        *(each._replace(tight=True) for each in quotation(source, line)),
        say(" ".join([taken, *_method(found)])),
    ]


def differences(found: Explanation) -> Mask:
    r = found.reading
    room = 10 * room_for(r, found.factor * (100 if found.fit.method.adaptive else sizes_of(r)))
    return np.asarray(np.abs(np.diff(r.path, axis=0) - found.right_steps()) > room)


def first_wrong(found: Explanation) -> int | None:
    """The number of the first update that is not the right one."""
    wrong = differences(found).any(axis=1)
    if found.reading.grows:
        return 1
    return int(wrong.argmax()) + 1 if wrong.any() and found.factor else None


def _shape(variable: Variable, place: int) -> str:
    value = variable.values[place]
    return "×".join(map(str, value.numbers.shape)) or "1" if value else ""


def comparable(found: Explanation) -> bool:
    """Whether the mended program would have updates to set beside these."""
    r = found.reading
    by_library = any(each.last.trainable for each in r.layout.variables)
    carried = any(fault.bug is bugs.STALE_GRADIENT for fault in found.faults)
    return not (r.grows or (r.batches and carried and not by_library))


def comparison(found: Explanation, heading: str = "right") -> list[Paragraph]:
    """The first wrong update, beside the right one."""
    r, update = found.reading, first_wrong(found)
    if update is None:
        return []
    if grown := next((each for each in r.layout.variables if each.grows), None):
        shapes = f"from {_shape(grown, 0)} to {_shape(grown, -1)}"
        return [say(f"{grown.name} grows {shapes}. An update should never change its shape.")]
    if not comparable(found):
        return []
    before, after = r.path[update - 1], r.path[update]
    right, differs = before + found.right_steps()[update - 1], differences(found)[update - 1]
    rows = [(f"update {update}", "before", heading, "your program", "")]
    for place in sorted(np.argsort(~differs, kind="stable")[:_MOST_SHOWN]):
        numbers = (shown(each[place]) for each in (before, right, after))
        rows.append((r.labels[place], *numbers, "differs" if differs[place] else "agrees"))  # type: ignore[arg-type]
    width = max(len(row[0]) for row in rows)
    texts = (f"{name:{width}} {a:>13} {b:>13} {c:>13}   {note}" for name, a, b, c, note in rows)
    return verbatim([(text.rstrip(), "")] for text in texts)


def _scaling(r: Reading) -> str:
    has_ones = r.layout.bias is None and r.is_bias.any()
    return _SCALING + " Leave the column of ones as it is." * bool(has_ones)


def _rate_name(found: Explanation) -> str:
    return (found.rate and found.rate.name) or "the rate"


def limit_of(ending: Ending) -> str:
    """The largest rate for this data, and the way to a larger one."""
    found = ending.found
    r = found.reading
    rate = found.rate.value if found.rate else found.factor * r.rows / r.model.factor
    name, limit = _rate_name(found), float(rate / ending.overshoot)
    if ending.is_exact:
        told = f"On this data, any rate above {ceiling_rate(limit)} overshoots by more each time."
    else:
        told = f"The steps overshoot. On this data, any rate below {ceiling_rate(limit)} is safe."
    if scaled := ending.overshoot_once_scaled:
        then = f" Then set {name} to about {number(rate / scaled / 2, 1)}."
        return f"{told} A rate that small learns very slowly, so {_scaling(r)}{then}"
    advice = f"Set {name} to about {number(limit / 2, 1)}."
    return f"{told} {advice}" + (f" Or {_scaling(r)}" if ending.scaling_helps else "")


def named(found: Explanation, fault: Fault, source: Source) -> list[Paragraph]:
    r, bug = found.reading, fault.bug
    at_fault = owners(r, fault.touches)
    advice = bug.advice.format(
        who=names_of(r, fault.touches),
        w=names_of(r, ~r.is_bias),
        b=names_of(r, r.is_bias),
        x=r.table.inputs.name,
        y=r.table.targets.name,
        n=r.rows,
        last=r.rows - 1,
        rate=_rate_name(found),
        absolute=source.where(r.loop.absolute_value or 0),
        line=source.where(r.loop.line_of(at_fault)),
        lines=listed(source.where(each.line) for each in repeated_updates(r, fault.touches)),
        cause=why_stuck(r, fault.touches, source),
        zeroing=zeroing(r),
        **dict(fault.details),
    )
    title = " ".join([bug.title, *(f"[{each}]" for each in bug.ids)])
    advice = re.sub(r"^(line|cell) (?=\d)", lambda start: start[0].capitalize(), advice)
    return [say(title, "strong"), Paragraph([(advice, "")], margin=("  ", ""), tight=True)]


def other_run(found: Explanation) -> str:
    return "another of its runs" + (f", with {_rate(found)}" if found.rate else "")


def _about_fading(found: Explanation, faded: float, source: Source) -> str:
    loop, name = found.reading.loop, _rate_name(found)
    told = f"By the end {name} has shrunk to {number(faded, 2)}, so more updates would do little"
    shrinks = [s.line for s in loop.statements if s.target == last_word(name) and not s.passed]
    if shrinks and found.reading.batches and loop.visit.around:
        return (
            f"{told}. It changes in every update, at {source.where(shrinks[0])}: shrink it once "
            "an epoch, or more slowly"
        )
    return f"{told}. Shrink it more slowly"


def distance(ending: Ending, source: Source) -> list[Paragraph]:
    """How far a right run stopped from the best fit, if that is far."""
    found, last, best = ending.found, ending.last, ending.best
    r = found.reading
    if last is None or best is None or not ending.falls_short:
        return []
    best = best * (np.abs(best) > 1e-12 * np.abs(best).max())  # the rest is rounding
    places = np.argsort(-np.abs(last - best))[:2]
    gaps = (f"{r.labels[i]} is {number(last[i], 4)}, not {number(best[i], 4)}" for i in places)
    advice = "Make more updates"
    if line := r.loop.visit.left_at:
        advice = f"The loop is ended at {source.where(line)}: make that test harder to meet"
    elif (faded := ending.faded_rate) is not None:
        advice = _about_fading(found, faded, source)
    elif r.batches or found.fit.method.adaptive:
        advice = "Make more updates, or try another rate"
    elif ending.overshoot < 0.2 and found.rate:
        larger = number(found.rate.value * 0.5 / ending.overshoot, 1)
        advice = f"Raise {_rate_name(found)} to about {larger}, or make more updates"
    return [
        say(
            f"It stops short of the best fit. The mean {r.model.loss_title} is "
            f"{number(r.loss(last), 4)}, where {number(ending.least, 4)} is possible: "
            f"{'; '.join(gaps)}. {advice}."
            + (f" It would also help to {_scaling(r)}" if ending.scaling_helps else "")
        )
    ]


def where_it_ends(found: Explanation) -> str:
    r, last = found.reading, Ending(found).last
    assert last is not None
    values = (f"{r.labels[i]} = {shown(last[i])}" for i in np.argsort(-np.abs(last))[:2])
    return f"It ends with {listed(values)}, a worse fit than it had before."


def what_to_print(found: Explanation) -> str:
    r = found.reading
    return (
        f"Print the predictions, the errors and the derivatives in update {first_wrong(found) or 1}"
        f". A prediction is {'the sigmoid of ' * r.model.squashes}the weighted sum of a row of "
        f"{r.table.inputs.name}, plus any bias. Its error is that minus its target. Work one row "
        "by hand, and find the first number that differs."
    )


def out_of_reach(diagnosis: Diagnosis) -> str:
    """Why a loop could not be read as a regression at all, and what to try."""
    loop = diagnosis.loop
    variables = loop.learned or loop.stepped or loop.moving
    names = listed(
        each.name + (f" ({_shape(each, 0)})" if each.first_size > 1 else "")
        for each in variables[:_MOST_SHOWN]
    )
    arrays = [each for each in variables if each.first_size > 1]
    if len(arrays) > 1 or any(each.last.numbers.squeeze().ndim > 1 for each in arrays):
        return (
            f"The loop updates {names}. That is not one weight for each input and a bias: a "
            "network, or a model with several outputs, is not covered. Try the same loop with no "
            "hidden layer and one output, or compare it with: descent-tui code --model network "
            "--style numpy"
        )
    return (
        f"The loop updates {names}, but no inputs and targets that go with that were found among "
        "its variables. The check covers linear and logistic regression. If this is one, it needs "
        "the inputs and the targets as numbers, in variables that do not change during the loop."
    )

"""Lesson 3's `train(xs, ys, rate, steps)`, called on problems of ours.

Here the task is set: a line, from 0, over all the rows at once, at our rate.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from descent_tui.programs.checking import bugs, control, report
from descent_tui.programs.checking.diagnosis import Diagnosis
from descent_tui.programs.checking.factors import Explanation, conventions_of
from descent_tui.programs.checking.finding import Finding, about, not_right_yet, stopped
from descent_tui.programs.checking.loop import Loop
from descent_tui.programs.checking.models import LINEAR
from descent_tui.programs.checking.outline import Outline
from descent_tui.programs.checking.recording import Attempt, Call, Failure, Pair, Recording
from descent_tui.programs.checking.rules import everything
from descent_tui.programs.checking.survey import survey
from descent_tui.programs.checking.unexplained import observations
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import counted, number
from descent_tui.text.styled import Paragraph, say

ARGUMENTS = ["xs", "ys", "rate", "steps"]
# The lessons' own two come first, so that a bug is shown on a table that the learner knows.
# The others lie on no line, are in no order and have negatives and fractions. No two share a
# rate, a number of rows or a number of updates. The last is still far from its fit when it ends.
CALLS = (
    Call((1.0, 2.0, 3.0, 4.0, 5.0), (20.0, 40.0, 60.0, 80.0, 100.0), 0.001, 3),
    Call((1.0, 2.0, 3.0), (3.0, 5.0, 7.0), 0.1, 2),
    Call((2.0, -1.0, 0.5, 3.0), (-1.5, 4.0, 2.5, -2.0), 0.05, 5),
    Call((0.0, 1.5, -2.0, 1.5, 3.0, -0.5, 1.0), (6.0, 8.5, 1.0, 7.0, 12.5, 5.0, 9.0), 0.02, 20),
    Call((0.5, -1.0, 2.0, 1.0, 0.0, 1.5), (31.0, 12.0, 55.0, 36.0, 24.0, 41.0), 0.002, 250),
)
_RICHEST = 3
_FACTORS = {"mean": 2, "half-mean": 1}
# On a few rows, one wrong factor can happen to equal another: 2 / (3 - 1) is 1.
_MAY_LOOK_LIKE = {
    bugs.WRONG_LENGTH: (bugs.WRONG_DIVISOR, bugs.SUM_NOT_MEAN),
    bugs.WRONG_DIVISOR: (bugs.SUM_NOT_MEAN,),
}
_FLOAT32_ROOM = 2e-5  # float32 has 7 digits, and loses one or two over a run
_TABLE_WIDTH = 72


def _path(call: Call, convention: str, steps: int) -> list[Pair]:
    """w and b after 0 updates, 1 update, and so on."""
    inputs = np.column_stack([call.xs, np.ones(len(call.xs))])
    path, factor = [np.zeros(2)], call.rate * _FACTORS[convention] / len(call.xs)
    for _ in range(steps):
        path.append(path[-1] - factor * (inputs @ path[-1] - call.ys) @ inputs)
    return [(w, b) for w, b in np.array(path).tolist()]


def _answer(call: Call, convention: str) -> Pair:
    return _path(call, convention, call.steps)[-1]


def _agree(given: Pair | Failure, wanted: Pair) -> bool:
    """The larger sets the room for both, since each is made from the other."""
    room = _FLOAT32_ROOM * max(map(abs, wanted))
    return not isinstance(given, Failure) and math.dist(given, wanted) <= room * math.sqrt(2)


def finding_for_train(run: Recording, outline: Outline, spell: Spell) -> Finding:
    source, attempts = run.source, run.attempts
    for call, result, *_ in attempts:
        if isinstance(result, Failure):
            if run.failure and result.kind == "NameError":  # the name's line was never reached
                return stopped(run, run.failure, "wrong")
            if result.kind != "OverflowError" or len(attempts) <= _RICHEST:
                return stopped(run, result, "wrong").followed_by(*_called(call))
    for convention in _FACTORS:
        if all(_agree(each.result, _answer(each.call, convention)) for each in attempts):
            return _passed(run, outline, convention)
    if reset := control.started_afresh(attempts[_RICHEST].visits, outline, source):
        return reset
    richest = _account_of(attempts[_RICHEST], outline)
    if richest and richest.faults and (named := _named_throughout(run, richest, outline, spell)):
        return named
    convention = "half-mean" if richest and richest.convention == "half-mean" else "mean"
    wrong = next(a for a in attempts if not _agree(a.result, _answer(a.call, convention)))
    if pattern := _pattern_in(attempts, richest, outline):
        return _returned(run, wrong, convention).followed_by(say(pattern))
    advice = say(
        _uneven_updates(run, outline)
        or "No mistake that the check knows gives these numbers. Compare your update, line by "
        "line, with the Code panel in lesson 3. Then check how far each line is indented: that "
        "decides which loop it is in."
    )
    for visit in wrong.visits[:1]:
        closest = Diagnosis(Loop(visit, outline, wrong.call.rate)).closest
        if closest and report.first_wrong(closest):
            finding = about(closest, source, "wrong", *_shown(run, wrong, closest, spell))
            finding = replace(finding, convention=None)
            return finding.followed_by(*map(say, observations(closest)), advice)
    return _returned(run, wrong, convention).followed_by(advice)


def _account_of(attempt: Attempt, outline: Outline) -> Explanation | None:
    found = survey(attempt.visits, outline, attempt.call.rate).explained
    return _as_set(found[0]) if found else None


def _named_throughout(
    run: Recording, richest: Explanation, outline: Outline, spell: Spell
) -> Finding | None:
    """The faults of the richest problem, if every problem bears them out."""
    known, showing = {fault.bug for fault in richest.faults}, []
    allowed = known.union(*(_MAY_LOOK_LIKE.get(bug, ()) for bug in known))
    for attempt in run.attempts:
        found = _account_of(attempt, outline)
        if not found or not (seen := {fault.bug for fault in found.faults}) <= allowed:
            return None
        showing += [(attempt, found)] if seen == known else []
    attempt, found = showing[0]
    return about(found, run.source, "wrong", *_shown(run, attempt, found, spell))


def _uneven_updates(run: Recording, outline: Outline) -> str:
    steps = [each for each in outline.statements if each.takes_a_step]
    if len(steps) != 2 or len({outline.loop_around(each.line) for each in steps}) == 1:
        return ""
    first, second = (f"{each.base} at {run.source.where(each.line)}" for each in steps)
    return (
        f"The updates of {first} and {second} are in different loops. Start both equally far in: "
        "inside the loop over the steps, and after any loop over the rows."
    )


def _passed(run: Recording, outline: Outline, convention: str) -> Finding:
    attempt = run.attempts[_RICHEST]
    said = (
        f"{run.source.name} is right. Its train gives the right w and b on each of "
        f"{len(run.attempts)} problems."
    )
    if convention == "half-mean":
        said += " It descends half the mean squared error, as many courses do."
    finding = Finding("right", [say(said)], model=LINEAR.id, convention=convention)
    for found in survey(attempt.visits, outline, attempt.call.rate).explained[:1]:
        finding = finding.at(run.source, report.line_of(found))
    if any(each.changed_lists for each in run.attempts):
        return finding.followed_by(
            say(
                "train changes the lists that it is given, so whoever calls it loses their data. "
                "Work on a copy: `xs = list(xs)`."
            )
        )
    return finding


def _as_set(found: Explanation) -> Explanation | None:
    """With what is right in another program, but not in this task, counted as a fault."""
    r, method = found.reading, found.fit.method
    if not (r.model.quadratic and method.is_plain):
        return None
    assert r.loop.given_rate
    convention = next((each for each in found.conventions if each in _FACTORS), None)
    summed = not convention and found.conventions
    convention = convention or ("half-mean" if found.convention == "half-sum" else "mean")
    factor = r.loop.given_rate * conventions_of(r)[convention]
    mended = replace(found, factor=factor, rate=r.loop.rates[0], conventions=(convention,))
    if r.batches:
        unmeasured = replace(mended, factor=0, conventions=(), faults=[])
        if r.rows == 1 and r.loop.visit.around:
            return unmeasured.with_fault(bugs.ROW_BY_ROW, everything(r))
        return unmeasured.with_fault(bugs.IN_BATCHES, everything(r), batch=counted(r.rows, "row"))
    if not r.is_bias.any():
        return mended.with_fault(bugs.BIAS_NOT_LEARNED, everything(r))
    if not found.factor and len(found.conventions) > 1:  # a wrong divisor, under either loss
        return found
    if found.fit.rule.any_divisor or not found.fit.groups:
        return mended
    if summed:
        return mended.with_fault(bugs.SUM_NOT_MEAN, everything(r))
    if not found.conventions:
        times = number(found.factor / factor, 3 if abs(found.factor / factor - 1) > 0.01 else 6)
        return mended.with_fault(bugs.WRONG_LENGTH, everything(r), times=times)
    return mended


def _called(call: Call) -> list[Paragraph]:
    return [
        say("The call was:"),
        report.verbatim([[(str(call), "formula")]])[0]._replace(tight=True),
    ]


def _shown(run: Recording, attempt: Attempt, found: Explanation, spell: Spell) -> list[Paragraph]:
    return [
        not_right_yet(found, run.source),
        *_called(attempt.call),
        *report.reading_of(found, run.source),
        *_by_hand(attempt.call, found, spell),
        *report.comparison(found),
    ]


def _by_hand(call: Call, found: Explanation, spell: Spell) -> list[Paragraph]:
    """The first wrong update as the lessons' table, which has the 2 and starts from 0."""
    from descent_tui.core import Dataset
    from descent_tui.lab import table
    from descent_tui.lab.catalog import Source
    from descent_tui.lab.readout import Readout
    from descent_tui.lab.state import Lab

    update = report.first_wrong(found)
    if not update or found.convention != "mean" or found.reading.path[0].any():
        return []
    lab = Lab.of(Source(Dataset.of(call.xs, call.ys)), {"rate": repr(call.rate)}).trained()
    readout = Readout(lab.at(update - 1))
    grid = table.grid(table.columns(readout, slice(None), [0], _TABLE_WIDTH), spell)
    return [
        say(f"Update {update} by hand, from {readout.listed(readout.step.params.tolist())}:"),
        *report.verbatim([*grid, *table.working(readout, [0])]),
    ]


def _returned(run: Recording, attempt: Attempt, convention: str) -> Finding:
    if isinstance(attempt.result, Failure):
        return stopped(run, attempt.result, "wrong").followed_by(*_called(attempt.call))
    pairs = (attempt.result, _answer(attempt.call, convention))
    given, wanted = (f"w {report.shown(w)} and b {report.shown(b)}" for w, b in pairs)
    return Finding(
        "wrong",
        [
            say(f"{run.source.name} is not right yet."),
            *_called(attempt.call),
            say(f"It returned {given}, where {wanted} are right."),
        ],
    )


def _always(attempts: Sequence[Attempt], wanted: Callable[[Call, str], Pair]) -> bool:
    return any(all(_agree(a.result, wanted(a.call, c)) for a in attempts) for c in _FACTORS)


def _updates_made(attempts: Sequence[Attempt]) -> list[int] | None:
    """How many right updates lead to each answer, if some number does."""
    for convention in _FACTORS:
        counts = []
        for each in attempts:
            path = _path(each.call, convention, 2 * CALLS[-1].steps)
            found = [steps for steps, pair in enumerate(path) if _agree(each.result, pair)]
            counts += [min(found, key=lambda steps: abs(steps - each.call.steps))] if found else []
        if len(counts) == len(attempts):
            return counts
    return None


def _about_count(attempts: Sequence[Attempt], counts: list[int], outline: Outline) -> str:
    if set(counts) == {0}:
        if steps := [each.line for each in outline.statements if each.takes_a_step]:
            return (
                f"w and b never move from 0. See that line {steps[0]} is run in every turn of the "
                "loop, and that its result is what train returns."
            )
        if line := outline.placeholder:
            return f"w and b never move from 0. Replace the `pass` at line {line} with one update."
        return "w and b never move from 0. Inside the loop, give each its new value."
    if set(counts) == {1}:
        return (
            "The answer is always that of one update. Either the lines that update w and b are "
            "not indented far enough to be inside the loop over the steps, or `return` is "
            "indented so far that it is inside the loop, or there is no loop."
        )
    extra = {made - each.call.steps for made, each in zip(counts, attempts, strict=True)}
    if extra in ({1}, {-1}):
        return f"It always makes one update too {'many' if extra == {1} else 'few'}."
    made, call = next(
        (n, a.call) for n, a in zip(counts, attempts, strict=True) if n != a.call.steps
    )
    return (
        f"The updates are right, but it makes {counted(made, 'update')} when steps is "
        f"{call.steps}. The loop should turn as often as steps says, and no more or less."
    )


def _pattern_in(attempts: Sequence[Attempt], found: Explanation | None, outline: Outline) -> str:
    """What is true of all the answers, where no update was seen to be wrong."""
    if (counts := _updates_made(attempts)) is not None:
        return _about_count(attempts, counts, outline)
    if _always(attempts, lambda call, convention: _answer(call, convention)[::-1]):
        return "The numbers are right, but in the wrong order. Return the weight, then the bias."
    for digits in range(5):

        def rounded(call: Call, convention: str, digits: int = digits) -> Pair:
            w, b = _answer(call, convention)
            return round(w, digits), round(b, digits)

        if _always(attempts, rounded):
            return "The numbers are right, but rounded. Return them with every digit."
    if len({each.result for each in attempts}) == 1:
        return "The answer is the same whatever train is given. Work it out from its arguments."
    if found and not found.faults and (start := found.reading.path[0]).any():
        values = zip(found.reading.labels, map(number, start), strict=True)
        return (
            f"The updates are right, but one call began at {report.listed(map(' '.join, values))}. "
            "In lesson 3, every call begins with both at 0: set them inside train, before the loop."
        )
    return ""

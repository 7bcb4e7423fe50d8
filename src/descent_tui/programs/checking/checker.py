"""Whether a learner's program is right, and if not, what to tell them."""

import math
import re
from pathlib import Path

import numpy as np

from descent_tui.programs.checking import bugs, control, feeding, lesson, report
from descent_tui.programs.checking.diagnosis import Diagnosis
from descent_tui.programs.checking.ending import Ending
from descent_tui.programs.checking.factors import Explanation
from descent_tui.programs.checking.faults import explained, quotation
from descent_tui.programs.checking.finding import Finding, about, not_right_yet, stopped
from descent_tui.programs.checking.outline import Outline
from descent_tui.programs.checking.readings import Reading
from descent_tui.programs.checking.recording import Failure, Recording, Visit
from descent_tui.programs.checking.rules import everything
from descent_tui.programs.checking.runner import SECONDS, Chore, record
from descent_tui.programs.checking.source import Source, read_source
from descent_tui.programs.checking.survey import Survey, survey
from descent_tui.programs.checking.unexplained import observations
from descent_tui.text.charset import Spell, as_is
from descent_tui.text.safe import printable
from descent_tui.text.styled import Paragraph, say

# A starter for another setup has lesson 3's `train` too, and says so in these words.
_ANOTHER_TASK = re.compile(
    r"momentum|adam\b|adagrad|rmsprop|penalty|batch of|next batch|frozen", re.IGNORECASE
)
_PROMISE = re.compile(r"# Once train is right, the loss comes to (\d+(?:\.\d+)?(?:e[-+]?\d+)?)")
_LOGISTIC = re.compile(r"^(.*(sigmoid|logistic|log_?reg).*|_?sigm?)$", re.IGNORECASE | re.MULTILINE)


def check(
    path: Path,
    python: str | None = None,
    *,
    spell: Spell = as_is,
    seconds: float = SECONDS,
    meanwhile: Chore = lambda: None,
) -> Finding:
    return judged(record(read_source(path), lesson.CALLS, python, seconds, meanwhile), spell)


def judged(run: Recording, spell: Spell = as_is) -> Finding:
    outline = Outline(run.source.tree)
    with np.errstate(all="ignore"):  # runs that overflow are the usual subject
        own = survey(run.visits, outline)
        watched = _from_its_own_run(run, own, outline)
        if not _is_lesson_3(run, own):
            return watched or _nothing_to_watch(run, outline)
        called = lesson.finding_for_train(run, outline, spell)
        if not called.right:
            return called
        if watched and watched.mistakes == bugs.RATE_TOO_LARGE.ids:
            return watched
        far = [
            each for found in own.explained[-1:] for each in _distance(Ending(found), run.source)
        ]
        return called.followed_by(*far, *_cut_short(run))


def _is_lesson_3(run: Recording, own: Survey) -> bool:
    """Whether the file has lesson 3's `train`, and its own run shows no other task for it."""
    if not run.attempts:
        return False
    if run.arguments != lesson.ARGUMENTS:
        failed = any(isinstance(each.result, Failure) for each in run.attempts)
        return not (failed or own.explained or own.unexplained)
    for visit in run.visits:
        given = {each.key: each.last.numbers for each in visit.variables}
        several_inputs = given.get("train xs", np.zeros(1)).squeeze().ndim > 1
        if several_inputs or set(given.get("train ys", np.zeros(1)).flat) == {0, 1}:
            return False
    says_so = bool(_ANOTHER_TASK.search(run.source.text))
    for found in own.explained:
        r, method = found.reading, found.fit.method
        is_a_line = r.model.quadratic and r.layout.size <= 2
        if not is_a_line or method.penalty or method.optimizer or r.path[0].any() or says_so:
            return False
        if r.batches and r.rows > 1:  # a row at a time can be a slip of the indent, and this cannot
            return False
    if own.unexplained:
        return not says_so and sum(each.first_size for each in own.unexplained.loop.stepped) <= 2
    return True


def _from_its_own_run(run: Recording, own: Survey, outline: Outline) -> Finding | None:
    source, endings = run.source, [Ending(each) for each in own.explained]
    faulty = next((each for each in endings if each.found.faults), None)
    # A loop that is cut short or begun again gives numbers that look like other bugs'.
    suspect = faulty.found.reading.loop if faulty else own.unexplained and own.unexplained.loop
    if suspect and (found := control.instead_of_a_bug(suspect, run)):
        return found
    if faulty:
        by_last_row = any(each.bug is bugs.LAST_ROW_ONLY for each in faulty.found.faults)
        outside = feeding.after_the_rows(faulty.found, run) if by_last_row else None
        return outside or _with_bugs(faulty, source)
    for each in own.explained:
        if found := feeding.wrongly_fed(each, run):
            return found
    settling = [each for each in endings if not each.too_fast]
    if endings and not settling:
        return _too_fast(endings[-1], source)
    if own.unexplained:
        raised = _raised_in(own.unexplained.loop.visit, run)
        if raised and run.failure and run.failure.kind != "OverflowError":
            return raised
        return _unexplained(own.unexplained, source).followed_by(*_cut_short(run))
    if not settling:
        return control.with_no_updates(run, outline)
    others = [
        say(f"In {report.other_run(each.found)}, the rate is too large. {report.limit_of(each)}")
        for each in endings
        if each.too_fast
    ]
    ending = settling[-1]
    others = [*_better_run(ending, settling), *others[:1]]
    if raised := _raised_in(ending.found.reading.loop.visit, run):
        return raised.followed_by(say(f"Until then the loop was right, in {_watched(ending)}."))
    return (
        control.despite_right_updates(ending, run)
        or _in_doubt(ending, own, source)
        or _right(ending, source).followed_by(*others, *_cut_short(run))
    )


def _better_run(ending: Ending, others: list[Ending]) -> list[Paragraph]:
    """Where several rates are tried, the last may fall short and another not."""
    line = ending.found.reading.loop.visit.line
    for each in others if ending.falls_short else ():
        ended = each.last is not None and each.best is not None
        if ended and not each.falls_short and each.found.reading.loop.visit.line == line:
            return [say(f"In {report.other_run(each.found)}, it reaches the best fit.")]
    return []


def _raised_in(visit: Visit, run: Recording) -> Finding | None:
    if not (run.failure and run.failure.kind not in ("timeout", "SystemExit") and visit.raised):
        return None
    return stopped(run, run.failure, "unknown" if run.failure.kind == "EOFError" else "wrong")


def _watched(ending: Ending) -> str:
    updates = ending.found.reading.updates
    return "the one update watched" if updates == 1 else f"each of the {updates} updates watched"


def _fits_a_line_to_labels(r: Reading) -> bool:
    return not r.model.squashes and set(r.in_full.targets) == {0, 1}


def _in_doubt(ending: Ending, own: Survey, source: Source) -> Finding | None:
    """What keeps right updates from being a pass."""
    found, r = ending.found, ending.found.reading
    names = f"{r.loop.outline.words}\n{r.loop.outline.titles}"
    if ending.strays and not r.loop.visit.raised:
        doubt = (
            f"It follows the gradient in {_watched(ending)}, but not to the end. "
            f"{report.where_it_ends(found)} Print the loss at every update, and look at the first "
            "one in which it rises."
        )
    elif (
        _fits_a_line_to_labels(r)
        and (name := _LOGISTIC.search(names))
        and not any(each.reading.model.squashes for each in own.explained)
    ):
        doubt = (
            f"The targets are 0 and 1, and the program has the name {printable(name[0])}, but the "
            "updates use no sigmoid. For logistic regression, put each prediction through the "
            "sigmoid before its error is taken. If a straight line is meant, the updates are right."
        )
    else:
        return None
    opening = say(f"The check cannot tell whether {source.name} is right. {doubt}")
    return about(found, source, "unknown", opening, *report.reading_of(found, source))


def _right(ending: Ending, source: Source) -> Finding:
    found, r = ending.found, ending.found.reading
    far = [] if r.loop.visit.raised else _distance(ending, source)
    follows = f"It follows the gradient in {_watched(ending)}."
    reading = report.reading_of(found, source)
    if _fits_a_line_to_labels(r):
        reading.append(
            say("The targets are 0 and 1. If you meant logistic regression, it lacks the sigmoid.")
        )
    if ending.finds_no_pattern and r.loop.mentions("shuffle|permutation|^sort"):
        reading.append(
            say(
                "Even the best fit of these rows is hardly better than one guess for all. If "
                f"{r.table.inputs.name} or {r.table.targets.name} was shuffled or sorted, see that "
                "the other was put in the same order."
            )
        )
    if far and ending.hardly_learned and not _as_promised(ending, source):
        opening = say(f"{source.name} has the right update, but it has hardly learned. {follows}")
        return about(found, source, "right", opening, *far, *reading)
    return about(found, source, "right", say(f"{source.name} is right. {follows}"), *reading, *far)


def _as_promised(ending: Ending, source: Source) -> bool:
    """Whether it is a starter that ends at the loss which its comment gives."""
    promise = _PROMISE.search(source.text)
    if not promise or ending.last is None:
        return False
    return math.isclose(float(promise[1]), ending.found.reading.loss(ending.last), rel_tol=1e-3)


def _distance(ending: Ending, source: Source) -> list[Paragraph]:
    return [] if _as_promised(ending, source) else report.distance(ending, source)


def _missing_values(r: Reading) -> str:
    """Why the parameters are NaN, if the data is the cause."""
    for name, numbers, *_ in r.table if np.isnan(r.seen[-1]).any() else ():
        gaps = np.isnan(numbers)
        if gaps.all(axis=0).any():
            column = f"column {gaps.all(axis=0).argmax()} of " * (gaps.shape[1] > 1)
            return (
                f"every number in {column}{name} is NaN, which is what 0 / 0 gives. Standardising "
                "does that to a column that never varies, such as a column of ones: add the ones "
                "afterwards. One missing value also spreads to its whole column through a mean."
            )
        if gaps.any():
            return (
                f"{name} has a missing value (NaN). A sum with one in it is NaN, and so are the "
                "parameters. Leave those rows out, or fill them in."
            )
    return ""


def _with_limit(ending: Ending) -> Explanation:
    touches = everything(ending.found.reading)
    return ending.found.with_fault(bugs.RATE_TOO_LARGE, touches, limit=report.limit_of(ending))


def _with_bugs(ending: Ending, source: Source) -> Finding:
    found = ending.found
    said = [not_right_yet(found, source), *report.reading_of(found, source)]
    said += report.comparison(found)
    if found.conventions and not found.fit.rule.any_divisor and ending.too_fast:
        found = _with_limit(ending)
    return about(found, source, "wrong", *said)


def _too_fast(ending: Ending, source: Source) -> Finding:
    opening = say(f"{source.name} cannot settle. Its code is right, but its rate is too large.")
    reading = report.reading_of(ending.found, source)
    return about(_with_limit(ending), source, "wrong", opening, *reading)


def _unexplained(diagnosis: Diagnosis, source: Source) -> Finding:
    loop, closest = diagnosis.loop, diagnosis.closest
    line = loop.line_of(loop.stepped or loop.moving)
    for r in diagnosis.readings[:1]:
        if cause := _missing_values(r):
            return Finding("wrong", [say(f"{source.name} cannot learn: {cause}")]).at(source, line)
    opening = say(f"The check cannot tell whether {source.name} is right.")
    if closest is None:
        where = [say(f"The update is at {source.where(line)}:")]
        where += [each._replace(tight=True) for each in quotation(source, line)]
        said = report.out_of_reach(diagnosis)
        return Finding("unknown", [opening, *where, say(said)]).at(source, line)
    guess, r = Explanation(closest.fit, 0, closest.rate), closest.reading
    if any(each.grows and each.last.numbers.size == r.rows for each in r.layout.variables):
        return about(
            guess,
            source,
            "wrong",
            say(f"{source.name} is not right yet."),
            *report.reading_of(guess, source),
            *report.comparison(closest),
            say(
                "Its step has a number for each row. A derivative is one number: multiply each "
                "error by its own input, and then take the mean over the rows."
            ),
        )
    if steered := diagnosis.right_but_for_length:
        return about(
            steered,
            source,
            "unknown",
            opening,
            *report.reading_of(steered, source),
            say(
                "Every step points the way that descent does, but no one rate gives their "
                "lengths. If the rate is meant to change, keep it in a variable: set `rate = ...` "
                "just above the update, step by that, and check again. If not, print the errors "
                "and whatever multiplies or divides the step."
            ),
        )
    return about(
        guess,
        source,
        "unknown",
        opening,
        *report.reading_of(guess, source),
        say(
            "On that reading, its updates are not those of gradient descent, or of any mistake "
            "that the check knows. It may have another bug, or another loss or method."
        ),
        *report.comparison(closest, "descent"),
        say(" ".join([*observations(closest), report.what_to_print(closest)])),
    )


def _nothing_to_watch(run: Recording, outline: Outline) -> Finding:
    if run.failure and run.failure.kind != "SystemExit":
        return stopped(run, run.failure, "unknown")
    ran = {visit.line for visit in run.visits if visit.turns}
    idle = [each.name for each in outline.functions if outline.loops_in(each) - ran]
    if ran and not idle:
        reason = (
            "Its loops run, but none was seen to update parameters from data. The check covers a "
            "`for` or `while` loop in this file that trains a linear or logistic regression."
        )
    elif idle:
        reason = (
            f"The loop in {printable(idle[0])} never runs. At the end of the file, call it on a "
            "few rows of data, and check again."
        )
    else:
        reason = (
            "No loop in it runs, and it has no `train(xs, ys, rate, steps)` to call. For a file "
            "to start from: descent-tui code --style starter"
        )
    opening = f"The check cannot tell whether {run.source.name} is right."
    return Finding("unknown", [say(f"{opening} {reason}")])


def _cut_short(run: Recording) -> list[Paragraph]:
    if run.failure is None or run.failure.kind == "SystemExit":
        return []
    if run.failure.kind == "timeout" and any(each.raised for each in run.visits):
        return [
            say(
                f"It was still running after {run.seconds:g} seconds, at "
                f"{run.source.where(run.failure.line)}, so the check stopped it and did not see "
                "where it ends."
            )
        ]
    return [say("The file did not run to its end."), *explained(run, run.failure)]

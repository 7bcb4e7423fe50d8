"""Bugs in what the updates are given: the targets, the rows or the rate.

The arithmetic of every update can be right with these, so no rule finds them.
"""

import ast

import numpy as np

from descent_tui.programs.checking import report
from descent_tui.programs.checking.control import finding_at, read_by
from descent_tui.programs.checking.diagnosis import Diagnosis
from descent_tui.programs.checking.factors import Explanation
from descent_tui.programs.checking.finding import Finding, Verdict
from descent_tui.programs.checking.loop import Loop
from descent_tui.programs.checking.outline import names_a_rate
from descent_tui.programs.checking.recording import Array, Recording
from descent_tui.programs.checking.tables import Table, Tables
from descent_tui.text.numbers import number
from descent_tui.text.safe import printable


def wrongly_fed(found: Explanation, run: Recording) -> Finding | None:
    """For a loop whose updates follow the gradient of what they are given."""
    return (
        _targets_out_of_reach(found, run)
        or _rows_unpaired(found, run)
        or after_the_rows(found, run)
        or _rate_ignored(found, run)
    )


def _targets_out_of_reach(found: Explanation, run: Recording) -> Finding | None:
    r = found.reading
    # Only the rows that were used count: on a target of 1, a right loss for ±1 steps alike.
    beyond = r.targets[(r.targets < -1e-6) | (r.targets > 1 + 1e-6)]
    if not (r.model.squashes and beyond.size):
        return None
    name, labels = r.table.targets.name, np.unique(r.in_full.targets)
    advice = (
        "For labels, use 0 and 1. For amounts, take the sigmoid away, or scale the targets to lie "
        "between 0 and 1."
    )
    if len(labels) == 2:
        low, high = map(number, labels)
        advice = f"Before the loop, recode {name}: 0 in place of {low}, and 1 in place of {high}."
    what = (
        f"A sigmoid stays between 0 and 1, so it can never reach the target {number(beyond[0])} "
        f"in {name}. That row's error keeps its sign, whatever the update does."
    )
    return finding_at(run.source, report.line_of(found), what, advice)


def _in_order(*columns: Array) -> Array:
    rows = np.column_stack(columns)
    return rows[np.lexsort(rows.T)]


def _are_unpaired(first: Table, later: Table) -> bool:
    """Whether the same inputs and the same targets have come to be paired otherwise."""
    (xs, ys), (later_xs, later_ys) = ((t.inputs.numbers, t.targets.numbers) for t in (first, later))
    if xs.shape != later_xs.shape or not np.array_equal(_in_order(ys), _in_order(later_ys)):
        return False
    return np.array_equal(_in_order(xs), _in_order(later_xs)) and not np.array_equal(
        _in_order(xs, ys), _in_order(later_xs, later_ys)
    )


def _rows_unpaired(found: Explanation, run: Recording) -> Finding | None:
    r = found.reading.in_full
    visit, first = r.loop.visit, r.table
    x, y = first.inputs.name, first.targets.name
    later = (each for each in run.visits[run.visits.index(visit) + 1 :] if each.line == visit.line)
    epoch = next(later, None)
    if not (epoch and epoch.turns):
        return None
    # A fit that starts afresh may scramble the data on purpose, as a permutation test does.
    ended, resumed = r.layout.vector_in(visit.end), r.layout.vector_in(epoch.turns[0])
    if ended is None or resumed is None or not np.array_equal(ended, resumed):
        return None
    loop = Loop(epoch, r.loop.outline)
    tables = Tables(loop).with_inputs(first.inputs.numbers.shape[1])
    if not any(
        _are_unpaired(first, t) for t in tables if (t.inputs.name, t.targets.name) == (x, y)
    ):
        return None
    verdict: Verdict = "unknown"
    if again := Diagnosis(loop).explanation(()):
        if not _are_unpaired(first, again.reading.in_full.table):
            return None
        verdict = "wrong"
    around = visit.around[-1].line if visit.around else visit.line
    lines = r.loop.outline.lines_run_by(around)
    shuffles = (n for word in ("shuffle", "permutation") for n in r.loop.outline.calls(word, lines))
    return finding_at(
        run.source,
        min(shuffles, default=around),
        f"From one epoch to the next, {x} and {y} are not kept in the same order, so rows are "
        "trained on other rows' targets.",
        f"Leave {x} and {y} as they are. Shuffle one list of row numbers, and take both the inputs "
        "and the targets by those numbers.",
        verdict,
    )


def after_the_rows(found: Explanation, run: Recording) -> Finding | None:
    """An update below a loop over rows or batches, of which only the last turn reaches it."""
    r, source = found.reading, run.source
    loop, outline = r.loop, r.loop.outline
    updates = loop.updates_of(r.layout.variables)
    if not updates or not (r.batches or found.faults):
        return None
    feeding = outline.feeding(updates, but=(each.word for each in r.layout.variables))
    flows = [each for _, each in feeding if each.line in loop.lines and not each.passed]
    for inner in (
        each for each in outline.loops[loop.visit.line].body if isinstance(each, ast.For)
    ):
        end, turned = inner.end_lineno or 0, outline.turned_by(inner.lineno)
        inside = [each for each in flows if inner.lineno < each.line <= end]
        written = {each.target for each in inside}
        # With a fault, the update may be meant for totals, unless it names the row itself.
        readers = updates if found.faults else flows
        if (
            inside
            and not any(isinstance(each, ast.Break | ast.Continue) for each in ast.walk(inner))
            and all(each.line > end for each in updates)
            and any(each.reads & turned for each in readers)
            and {each.line for each in inside} <= _set_afresh(inner)
            and not any(each.target in written | turned for each in flows if each.line > end)
            and any(v.line == inner.lineno and len(v.turns) > 1 for v in run.visits)
        ):
            places = report.listed(map(source.where, sorted({each.line for each in updates})))
            return finding_at(
                source,
                updates[0].line,
                f"The update comes after the loop at {source.where(inner.lineno)}, so it uses "
                "only that loop's last turn. What the other turns work out is thrown away.",
                f"Indent the update ({places}), with any line that prepares it, as far as "
                f"{source.where(inner.body[0].lineno)}, so that it is inside that loop.",
            )
    return None


def _set_afresh(loop: ast.For) -> set[int]:
    """The lines that give whole names a value which owes nothing to the turn before."""
    stores = (n for node in loop.body for n in ast.walk(node) if isinstance(n, ast.Name))
    waiting = {each.id for each in stores if isinstance(each.ctx, ast.Store)}
    lines = set()
    for node in (each for each in loop.body if isinstance(each, ast.Assign)):
        parts = (each for target in node.targets for each in ast.walk(target))
        whole = not any(isinstance(each, ast.Subscript | ast.Attribute) for each in parts)
        if whole and not read_by(node.value) & waiting:
            lines.add(node.lineno)
            waiting -= read_by(*node.targets)
    totals = (each for each in ast.walk(loop) if isinstance(each, ast.AugAssign))
    return lines - {each.lineno for each in totals}  # after a `;`, one can share such a line


def _rate_ignored(found: Explanation, run: Recording) -> Finding | None:
    """The loop's function is given a rate, never reads it, and steps by another."""
    loop, used = found.reading.loop, found.rate
    for function in (
        f for f in loop.outline.functions if loop.visit.line in loop.outline.loops_in(f)
    ):
        arguments = [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]
        rates = list(filter(names_a_rate, arguments))
        read = {n.id for n in ast.walk(function) if isinstance(n, ast.Name)}
        if not (used and rates) or read & {*rates, "locals"} or used.name in arguments:
            continue
        starts = (
            each.turns[0] for each in run.visits if each.line == loop.visit.line and each.turns
        )
        values = (each.get(f"{function.name} {rates[0]}") for each in starts)
        given = {each.numbers.item() for each in values if each and each.numbers.size == 1}
        if others := sorted(given - {used.value}):
            name, actual = printable(rates[0]), used.name or number(used.value)
            return finding_at(
                run.source,
                report.line_of(found),
                f"{printable(function.name)} is given {name} = {number(others[0])}, but never "
                f"uses it. The updates follow the gradient, at a rate of {number(used.value)}.",
                f"Write {name} in place of {actual} in each update. If {name} is not needed, take "
                "it out of the function's arguments.",
                "wrong" if len(given) > 1 else "unknown",
            )
    return None

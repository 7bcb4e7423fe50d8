"""What is plainly true of updates that no known mistake gives."""

from collections.abc import Iterator

import numpy as np

from descent_tui.programs.checking.ending import Ending
from descent_tui.programs.checking.factors import Explanation
from descent_tui.programs.checking.loop import FAR
from descent_tui.programs.checking.readings import Reading
from descent_tui.programs.checking.report import (
    differences,
    first_wrong,
    names_of,
    shown,
    where_it_ends,
)
from descent_tui.text.numbers import counted, number


def _stray_predictions(r: Reading) -> Iterator[str]:
    """Where the program holds a chance for each row, and they are not the model's."""
    wanted = r.model.predict(r.sums(r.path[0]))
    held = [
        (each.name, value.numbers.ravel())
        for each in r.loop.visit.variables
        if each.moves and not each.values[0] and (value := each.values[1])
        if value.numbers.size == len(wanted) and r.loop.distance(each.word) <= 2
    ]
    errors = np.abs(wanted - r.targets)
    if any(np.allclose(np.abs(v), each, 1e-4) for _, v in held for each in (wanted, errors)):
        return
    for name, values in held if r.model.squashes else ():
        if ((values > 0) & (values < 1)).all():
            row = int(np.abs(values - wanted).argmax())
            yield (
                f"In update 1, {name} holds {shown(values[row])} for row {row}, where a logistic "
                f"model predicts 1 / (1 + exp(−z)) = {shown(wanted[row])}. If those are the "
                "predictions, begin with that line."
            )
            return


def _one_step_for_all(r: Reading) -> Iterator[str]:
    steps = np.diff(r.path, axis=0)[:, ~r.is_bias]
    inputs = r.inputs[:, ~r.is_bias]
    if (
        (inputs != inputs[:, :1]).any()
        and steps.any()
        and np.allclose(steps, steps[:, :1], 1e-6, 0)
    ):
        yield (
            "Every weight takes the same step, where each needs a derivative of its own. A mean "
            "or a sum over a whole table gives one number: over the rows alone, it needs `axis=0`."
        )


def _beyond_the_errors(found: Explanation) -> Iterator[str]:
    """A penalty is 0 while the weights are, so a wrong one shows only once they have moved."""
    r, differs = found.reading, differences(found)
    named = [n.name for n in r.loop.numbers if n.distance <= 1 and n.name and n.is_a_strength]
    only_later = differs.any() and not differs[0].any() and not r.path[0, ~r.is_bias].any()
    if named and only_later and not differs[:, r.is_bias].any():
        yield (
            f"Only the weights differ, and only once they have left 0, so look at the term with "
            f"{named[0]}. An update needs a penalty's derivative, and not the penalty: for L2, a "
            f"multiple of {named[0]} times each weight, with no square and no sum."
        )


def _same_targets(r: Reading) -> Iterator[str]:
    """A batch of targets that stays as it is, beside a batch that changes."""
    targets, written = r.in_full.targets, {each.target for each in r.loop.statements}
    held = [
        v for v in r.loop.visit.variables if v.word in written and r.loop.distance(v.word) < FAR
    ]
    for each in held if r.loop.picks_rows and r.updates > 1 else ():
        batch = each.last.numbers
        if not each.moves and 1 < batch.size < len(targets) and np.isin(batch, targets).all():
            yield (
                f"{each.name} holds the same {batch.size} numbers in every update watched. If "
                "those are a batch's targets, take them from the same rows as its inputs."
            )


def observations(found: Explanation) -> Iterator[str]:
    r, update = found.reading, first_wrong(found)
    yield from _stray_predictions(r)
    yield from _one_step_for_all(r)
    yield from _beyond_the_errors(found)
    yield from _same_targets(r)
    if found.factor and np.allclose(np.diff(r.path, axis=0), found.right_steps(), 1e-3, 0):
        yield (
            "Every step is within 0.1% of that of descent. If the program finds its gradient by "
            "nudging, or rounds its numbers, that is to be expected."
        )
    if update and not r.grows and not (differs := differences(found)[update - 1]).all():
        who = names_of(r, differs)
        yield f"Here only {who} is off, so begin with its derivative and its update."
    first, last = r.loss(r.path[0]), r.loss(r.path[-1])
    if last > first and not r.grows:
        yield (
            f"Over {counted(r.updates, 'update')}, the mean {r.model.loss_title} rises from "
            f"{number(first, 4)} to {number(last, 4)}."
        )
    elif (end := Ending(found).last) is not None and not r.loss(end) <= first:
        yield where_it_ends(found)

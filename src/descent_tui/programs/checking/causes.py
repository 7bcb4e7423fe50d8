"""What in a loop's text explains a bug that its numbers have shown."""

import re

from descent_tui.programs.checking.factors import owners
from descent_tui.programs.checking.readings import Reading
from descent_tui.programs.checking.rules import Mask
from descent_tui.programs.checking.source import Source


def why_stuck(r: Reading, touches: Mask, source: Source) -> str:
    stuck = owners(r, touches)
    if line := r.loop.floor_division:
        return (
            f"See the // at {source.where(line)}: it divides and then drops the decimals, so "
            "1 // 3 is 0. A single / keeps them."
        )
    if any(each.last.trainable for each in stuck):
        if not r.loop.outline.calls("backward", r.loop.lines):
            return "The loop never calls `backward()`, so there is no gradient to step by."
        if not r.loop.outline.calls("step", r.loop.lines) and not r.loop.updates_of(stuck):
            return "The loop works out the gradient, but never calls the optimiser's `step()`."
        return (
            "See that `zero_grad()` does not come between `backward()` and the step, and that the "
            "step is made on these very parameters."
        )
    if not any(each.target == v.word for each in r.loop.statements for v in stuck):
        return "The loop works out a new value, but never stores it under that name."
    written = [
        s.line for s in r.loop.statements for v in stuck if s.target == v.word and not s.passed
    ]
    only_local = all(each.name.isidentifier() and each.first_size == 1 for each in stuck)
    handed_back = any(re.match(r"\s*(global|nonlocal)\b", line) for line in source.lines)
    in_a_loop = any(map(r.loop.outline.loop_around, written))
    if written and only_local and not (handed_back or in_a_loop):
        return (
            f"The update at {source.where(written[0])} is in another function. A new value given "
            "to a name there is lost, unless the function returns it and the loop stores it."
        )
    return (
        "Either the step comes to 0, or its result never reaches the variable that the next "
        "update reads. Print the derivative and the rate just before the update."
    )


def zeroing(r: Reading) -> str:
    """The cure for gradients that pile up."""
    if any(each.last.trainable for each in r.layout.variables):
        if r.loop.mentions("^zero_"):
            return "Zero every gradient in every turn of this loop, before `backward()`."
        return "PyTorch adds each gradient to the last. Call `zero_grad()` before `backward()`."
    if r.batches:
        return (
            "The update is inside the loop that adds up the rows. Move it out, so that it comes "
            "after all the rows, and starts as far in as that loop's `for` does."
        )
    return "Set the totals back to 0 at the top of each update, and not only before the loop."

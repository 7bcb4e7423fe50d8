"""What the factor between a program's steps and its gradient says: its rate, its loss, or a bug."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from descent_tui.programs.checking import bugs
from descent_tui.programs.checking.bugs import Bug
from descent_tui.programs.checking.fitting import Fit, Span
from descent_tui.programs.checking.loop import FAR, Number
from descent_tui.programs.checking.outline import Statement
from descent_tui.programs.checking.readings import Reading
from descent_tui.programs.checking.recording import Array, Variable
from descent_tui.programs.checking.rules import RIGHT, Mask, everything
from descent_tui.text.numbers import number


class Fault(NamedTuple):
    bug: Bug
    touches: Mask
    details: tuple[tuple[str, str], ...] = ()
    """What its advice needs filled in, beyond the usual names."""


@dataclass(frozen=True)
class Explanation:
    """An account of every update that was seen."""

    fit: Fit
    factor: float
    """What the right step is, over the totals of error times input."""
    rate: Number | None = None
    conventions: tuple[str, ...] = ()
    """Those that give the factor from the rate."""
    faults: list[Fault] = field(default_factory=list)

    @property
    def reading(self) -> Reading:
        return self.fit.reading

    @property
    def convention(self) -> str | None:
        return self.conventions[0] if len(self.conventions) == 1 else None

    def right_steps(self) -> Array:
        r, method = self.reading, self.fit.method
        if method.penalty:
            penalty = method.penalty._replace(slopes=np.abs(method.penalty.slopes))
            method = replace(method, penalty=penalty)
        return -self.factor * method.directions(r, RIGHT.gradients(r))

    def with_fault(self, bug: Bug, touches: Mask, **details: str) -> "Explanation":
        return replace(self, faults=[*self.faults, Fault(bug, touches, tuple(details.items()))])


def conventions_of(r: Reading) -> dict[str, float]:
    """For each way of stating the loss, the gradient over the totals."""
    whole, n = r.model.factor, r.rows
    return {"mean": whole / n, "half-mean": whole / 2 / n, "sum": whole, "half-sum": whole / 2}


def owners(r: Reading, touches: Mask) -> list[Variable]:
    return list(dict.fromkeys(each for each, hit in zip(r.owners, touches, strict=True) if hit))


def repeated_updates(r: Reading, touches: Mask) -> list[Statement]:
    """Two statements that step the same numbers."""
    for variable in owners(r, touches):
        steps = [each for each in r.loop.updates_of([variable]) if each.base == each.target]
        parts = {each.part for each in steps}
        if len({each.line for each in steps}) > 1 and ("" in parts or len(parts) < len(steps)):
            return steps
    return []


def _rates(fit: Fit) -> list[Number]:
    return [fit.method.schedule[0]] if fit.method.schedule else fit.reading.loop.rates


def _by_convention(fit: Fit, span: Span, rates: list[Number]) -> Explanation | None:
    r = fit.reading
    scales = {"": 1.0} if fit.method.adaptive else conventions_of(r)
    for rate in rates:
        if found := [name for name, scale in scales.items() if span.holds(rate.value * scale)]:
            factor = rate.value * scales[found[0]]
            return Explanation(fit, factor, rate, tuple(filter(None, found)))
    return None


def _written_divisors(r: Reading) -> Iterator[tuple[float, str]]:
    n, written = r.rows, r.loop.divisors
    for each in written:
        yield (
            each.value,
            "" if each.is_a_number else f"`{each.text}`",
        )
    if any(each.value == n for each in written):
        yield n * n, "the number of rows, twice over"


def _likely_divisors(r: Reading) -> list[float]:
    n = r.rows
    found = [r.layout.size, r.table.inputs.numbers.shape[1], n - 1, n + 1, n * n]
    found += [2 * n] if r.model.factor == 2 else []
    found += [5] if r.loop.given_rate else []  # the rows of the lessons' own data
    return [*found, *(each.value for each in r.loop.numbers if each.distance <= 2)]


def _wrongly_divided(fit: Fit, span: Span, rate: Number, touches: Mask) -> Explanation | None:
    """Dividing by 4 with the 2 of the square is dividing by 2 without it, so the text decides."""
    r = fit.reading
    factors = {
        name: rate.value * conventions_of(r)[name]
        for name in ("mean", "half-mean")[: r.model.factor]
    }

    def fitting(divisors: Iterable[tuple[float, str]]) -> dict[str, tuple[float, str]]:
        counts = [each for each in divisors if each[0] > 1 and float(each[0]).is_integer()]
        return {
            name: (divisor, meaning)
            for divisor, meaning in reversed(counts)
            for name, factor in factors.items()
            if span.holds(factor * r.rows / divisor)
        }

    found = fitting(_written_divisors(r))
    if not found:
        likely = [divisor for divisor, _ in fitting((d, "") for d in _likely_divisors(r)).values()]
        found = fitting((each * times, "") for each in likely for times in (1, 2, 0.5))
    told = {name: number(d) + (f" ({text})" if text else "") for name, (d, text) in found.items()}
    if len(told) == 2:  # with no one loss, there is no one right step to show
        either = f"{told['mean']} if the derivative has its 2, or by {told['half-mean']} if not"
        unmeasured = Explanation(fit, 0, rate, tuple(factors))
        return unmeasured.with_fault(bugs.WRONG_DIVISOR, touches, divisor=either)
    for name, divisor in told.items():
        mended = Explanation(fit, factors[name], rate, (name,))
        return mended.with_fault(bugs.WRONG_DIVISOR, touches, divisor=divisor)
    return None


def _miscounted(fit: Fit, span: Span, rate: Number, touches: Mask) -> Explanation | None:
    """With a rate that has no name, only a written divisor that is one off the rows is believed."""
    r = fit.reading
    counts = [d.value for d in r.loop.divisors if abs(d.value - r.rows) == 1 and not d.is_a_number]
    fits = any(span.holds(rate.value * top / n) for n in counts if n for top in (1, r.model.factor))
    return _wrongly_divided(fit, span, rate, touches) if fits else None


def _only_looks_summed(found: Explanation) -> bool:
    """On three rows, 2 / (n - 1) is 1, which gives the steps of half the summed loss."""
    r = found.reading
    if found.convention != "half-sum" or r.batches:
        return False
    by_library = any(each.last.trainable for each in r.layout.variables)  # the flow is not known
    return not by_library and any(d.is_a_size and d.value == 2 for d in r.loop.divisors)


def _for_one_factor(fit: Fit, span: Span, touches: Mask) -> Explanation:
    r, rates = fit.reading, _rates(fit)
    used = [each for each in rates if each.distance < FAR]
    named = next((each for each in rates if each.is_a_rate), None)
    scales, plain = conventions_of(r), not fit.method.optimizer
    if found := _by_convention(fit, span, used):
        if found.rate and plain and _only_looks_summed(found):
            return _wrongly_divided(fit, span, found.rate, touches) or found
        return found
    unused = named and named.distance == FAR and r.loop.updates_of(r.layout.variables)
    if named and unused and plain:
        for name, scale in scales.items():
            if span.holds(scale) and named.value != 1:
                mended = Explanation(fit, named.value * scale, named, (name,))
                return mended.with_fault(bugs.NO_RATE, touches)
    if found := _by_convention(fit, span, rates):
        return found
    if not plain or fit.rule.any_divisor or r.batches or (named and named.distance == FAR):
        return Explanation(fit, span.middle)
    if not named:
        found = _miscounted(fit, span, used[0], touches) if used else None
        return found or Explanation(fit, span.middle)
    if found := _wrongly_divided(fit, span, named, touches):
        return found
    if repeated_updates(r, touches) and (found := _by_convention(fit, span.times(0.5), [named])):
        return found.with_fault(bugs.DOUBLE_UPDATE, touches)
    return Explanation(fit, span.middle)


def _for_two_factors(fit: Fit, groups: list[tuple[Mask, Span]]) -> Explanation | None:
    """The weights and the bias step by different factors."""
    r, rates = fit.reading, _rates(fit)
    (small, short), (large, long) = sorted(groups, key=lambda group: group[1].middle)
    lesser, greater = _for_one_factor(fit, short, small), _for_one_factor(fit, long, large)
    used = [each for each in rates if each.distance < FAR]
    for one in used:
        for other in used:
            a, b = _by_convention(fit, short, [one]), _by_convention(fit, long, [other])
            written_alike = one.is_a_rate == other.is_a_rate
            if a and b and written_alike and set(a.conventions) & set(b.conventions):
                return a if small.sum() > large.sum() or r.is_bias[large].all() else b
    if fit.method.optimizer:
        return None
    if long.shared(short.times(2)):
        if repeated_updates(r, large):
            return lesser.with_fault(bugs.DOUBLE_UPDATE, large)
        if r.model.factor == 2:
            return greater.with_fault(bugs.MISSING_TWO, small)
    if long.shared(short.times(r.rows)):
        return lesser.with_fault(bugs.SUM_NOT_MEAN, large)
    if lesser.rate and long.shared(short.times(1 / lesser.rate.value)):
        return lesser.with_fault(bugs.NO_RATE, large)
    for right, wrong in ((lesser, greater), (greater, lesser)):
        if right.conventions and not right.faults and wrong.faults:
            return replace(right, faults=wrong.faults)
    return None


def _sign_bug(r: Reading, touches: Mask) -> Bug:
    updates = r.loop.updates_of(owners(r, touches))
    adds = updates and all(each.sign == "+" for each in updates)
    return bugs.ADDS_THE_STEP if adds else bugs.REVERSED_GRADIENT


def explained(fit: Fit) -> Explanation | None:
    r = fit.reading
    nothing = ~everything(r)
    backward, stuck, groups = nothing.copy(), nothing.copy(), []
    for mask, span in fit.groups:
        if span.high < 0:
            backward |= mask
            groups.append((mask, span.times(-1)))
        elif span.low > 0:
            groups.append((mask, span))
        elif math.isfinite(span.high) and not np.diff(r.path[:, mask], axis=0).any():
            stuck |= mask
    if not groups or (fit.rule.mirrors and backward.any()):
        return None
    common = groups[0][1].shared(groups[-1][1])
    found = _for_one_factor(fit, common, ~stuck) if common else _for_two_factors(fit, groups)
    if found is None or (fit.method.adaptive and not found.rate):
        return None
    # In 32 bits a step can be too small to show, and that is no bug.
    stuck &= ~np.logical_or.reduce([mask & span.holds(found.factor) for mask, span in fit.groups])
    first = [Fault(bug, touches(r)) for bug, touches in fit.rule.faults]
    first += [Fault(_sign_bug(r, backward), backward)] if backward.any() else []
    if (penalty := fit.method.penalty) and (penalty.slopes < 0).any() and not backward.any():
        first.append(Fault(bugs.PENALTY_REVERSED, penalty.slopes < 0))
    first += [Fault(bugs.ZERO_STEP, stuck)] if stuck.any() else []
    return replace(found, faults=[*first, *found.faults])

"""Whether a rule gives the steps that were seen, and with what factor.

Every update is worked out from the parameters seen before it, so rounding does not build up, and
a run that diverges is as easy to follow as any other.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from descent_tui.core.optimizers import OPTIMIZERS, Optimizer, WithMomentum
from descent_tui.programs.checking.loop import FAR, Number
from descent_tui.programs.checking.outline import names_a_rate
from descent_tui.programs.checking.readings import Reading
from descent_tui.programs.checking.recording import Array
from descent_tui.programs.checking.rules import RIGHT, Mask, Rule, bias, everything, weights

# By whether the program works in 32 bits: the rounding of a parameter, and that of a long sum.
_STORED = {False: 1e-15, True: 2.5e-7}
_SUMMED = {False: 1e-9, True: 2e-6}
_MOST_NUMBERS = 12


class Span(NamedTuple):
    """The factors that give the steps seen, within rounding."""

    low: float
    high: float

    def holds(self, factor: float) -> bool:
        return self.low <= factor <= self.high

    def shared(self, other: "Span") -> "Span | None":
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Span(low, high) if low <= high else None

    def times(self, factor: float) -> "Span":
        return Span(*sorted((self.low * factor, self.high * factor)))

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


class Penalty(NamedTuple):
    kind: str
    strength: Number
    slopes: Array
    """What it adds to each total, for each unit of the parameter or of its sign."""
    shrinks: bool = False
    """Whether L1 is a pull towards 0 after the update, which stops at 0."""

    def along(self, path: Array) -> Array:
        if self.kind == "L2":
            return self.slopes * path[:-1]
        return self.slopes * np.sign(path[1:] if self.shrinks else path[:-1])


@dataclass(frozen=True)
class Method:
    """What a right program may do beyond plain descent."""

    penalty: Penalty | None = None
    optimizer: Optimizer | None = None
    schedule: tuple[Number, Array] | None = None
    """A rate that changes, and its value at each update over its first."""

    @property
    def adaptive(self) -> bool:
        return bool(self.optimizer and self.optimizer.adaptive)

    @property
    def is_plain(self) -> bool:
        return not (self.penalty or self.optimizer or self.schedule)

    def directions(self, r: Reading, totals: Array) -> Array:
        if self.penalty:
            totals = totals + self.penalty.along(r.path)
        if self.optimizer:
            totals = _optimised(self.optimizer, totals, r)
        return totals * self.schedule[1][:, None] if self.schedule else totals


def _optimised(optimizer: Optimizer, totals: Array, r: Reading) -> Array:
    scale = r.model.factor / r.rows if optimizer.adaptive else 1
    origin, directions = np.zeros(r.layout.size), []
    memory: tuple[Array, ...] = tuple(origin for _ in optimizer.remembers)
    for update, total in enumerate(totals, 1):
        moved, memory = optimizer.advance(origin, total * scale, memory, 1.0, update)  # type: ignore[assignment,arg-type,unused-ignore]
        directions.append(-moved)
    return np.array(directions)


class Fit(NamedTuple):
    reading: Reading
    rule: Rule
    method: Method
    groups: list[tuple[Mask, Span]]
    """The weights, and the bias: each steps by minus its factor times its direction."""


def sizes_of(r: Reading) -> Array:
    """How large the terms of each total are. Its rounding is in proportion."""
    magnitudes = np.abs(r.inputs)
    terms = np.abs(r.path[:-1]) @ magnitudes.T * r.model.steepest + np.abs(r.targets)
    terms += abs(r.offset) + r.model.squashes
    return np.asarray((terms * r.batches.shares if r.batches else terms) @ magnitudes)


def room_for(r: Reading, sizes: Array | float) -> Array:
    """How far a step may be off by rounding alone, where its terms have these sizes."""
    stored = _STORED[r.single] * (np.abs(r.path[:-1]) + np.abs(r.path[1:]))
    return np.asarray(stored + _SUMMED[r.single] * sizes + 1e-300)


def _span(
    summed: float, steps: Array, directions: Array, sizes: Array, stored: Array
) -> Span | None:
    clear = np.abs(directions) > 10 * summed * sizes
    if not clear.any():  # the gradient is 0, as far as can be told
        still = np.abs(steps) <= stored + 10 * summed * sizes
        return Span(-math.inf, math.inf) if still.all() else None
    surest = np.unravel_index(np.argmax(np.abs(directions) / (sizes + 1e-300)), steps.shape)
    rough = (abs(steps[surest]) + stored[surest]) / abs(directions[surest])
    room = stored + summed * rough * sizes
    if (np.abs(steps) > 12 * room)[~clear].any():
        return None
    middles, widths = -steps[clear] / directions[clear], room[clear] / np.abs(directions[clear])
    return Span(-math.inf, math.inf).shared(
        Span((middles - widths).max(), (middles + widths).min())
    )


def fitted(r: Reading, rule: Rule, method: Method, totals: Array, sizes: Array) -> Fit | None:
    steps, directions = rule.steps(r, r.path), method.directions(r, totals)
    if not np.isfinite(directions).all():
        return None
    stopped = _stopped_at_zero(r, method.penalty)
    steps, directions = steps * ~stopped, directions * ~stopped
    if method.adaptive:  # a step is about the rate, and its share of rounding is the total's
        sizes = 100 * np.maximum.accumulate(sizes / (np.abs(totals) + sizes * 1e-3))
    elif rule.nudge:  # two losses that are nearly equal are subtracted, and digits are lost
        losses = np.array([[r.loss(each) * r.rows] for each in r.path[:-1]])
        sizes = sizes + 10 * _STORED[r.single] / _SUMMED[r.single] * (losses + sizes) / rule.nudge
    elif method.optimizer or rule.direction is not RIGHT.direction:
        sizes = np.cumsum(sizes, axis=0)
    sizes, stored, groups = sizes + np.abs(directions), room_for(r, 0), []
    for mask in (weights(r), bias(r)):
        if mask.any():
            parts = (each[:, mask] for each in (steps, directions, sizes, stored))
            if not (span := _span(_SUMMED[r.single], *parts)):
                return None
            groups.append((mask, span))
    if method.penalty and stopped.any():
        factor = groups[-1][1].middle
        beyond = np.abs(r.path[:-1] - factor * totals) > factor * method.penalty.slopes * 1.001
        if (beyond & stopped).any():
            return None
    return Fit(r, rule, method, groups)


def _stopped_at_zero(r: Reading, penalty: Penalty | None) -> Mask:
    """The updates that a shrinking step ended at 0, whose length says nothing of the rate."""
    shrunk = penalty.slopes != 0 if penalty and penalty.shrinks else False
    return np.asarray((r.path[1:] == 0) & shrunk)


def _solved_slope(r: Reading, rule: Rule, method: Method, totals: Array, unit: Penalty) -> float:
    """The strength that best fits the steps. It is negative if it works against the gradient."""
    steps = rule.steps(r, r.path)
    scale = ~_stopped_at_zero(r, unit) / (np.abs(steps).max(axis=1, keepdims=True) + 1e-300)
    terms = [method.directions(r, each) * scale for each in (totals, unit.along(r.path))]
    system = np.stack(terms, axis=-1).reshape(-1, 2)
    if not np.isfinite(system).all():
        return math.nan
    units = np.abs(system).max(axis=0) + 1e-300
    factor, pull = np.linalg.lstsq(system / units, -(steps * scale).ravel())[0] / units
    return float(pull / factor) if factor else math.nan


def _starts_at_the_rate(r: Reading) -> bool:
    """An adaptive optimiser's first step is equally long for every parameter that moves."""
    first = np.abs(r.path[1] - r.path[0])
    alike = np.count_nonzero(np.isclose(first, first.max(), rtol=0.1, atol=0))
    return bool(alike >= min(2, len(first)))


def _penalties(r: Reading, rule: Rule, method: Method, totals: Array) -> Iterator[Penalty]:
    """A penalty is believed only if one of the program's own numbers gives its strength."""
    multiples = {a * b for a in (0.5, 1, 2) for b in (1, r.rows, r.rows / len(r.in_full.targets))}
    multiples |= {a * r.rows / each.value for a in (0.5, 1) for each in r.loop.rates[:1]}
    numbers = [n for n in r.loop.numbers if n.distance < FAR or n.name.endswith("decay")]
    # Where two numbers may be the rate, the likelier one may yet be the strength.
    numbers = [each for each in numbers[:_MOST_NUMBERS] if [each] != r.loop.rates]
    # Several can give one slope: on five rows, 0.1 is also five times a rate of 0.02.
    usual = {0.5, 1, 2, *(each.value for each in r.loop.rates[:1])}
    numbers.sort(key=lambda n: (not n.is_a_strength, not n.name and n.value in usual))
    if method.adaptive:  # each strength has to be tried, so few are
        numbers = [n for n in numbers if rule is RIGHT and (not n.name or n.is_a_strength)]
    if not numbers:
        return
    for kind, shrinks in (("L2", False), ("L1", False), ("L1", True)):
        for mask in (weights(r), everything(r))[: 1 + r.is_bias.any()]:
            unit = Penalty(kind, numbers[0], mask.astype(float), shrinks)
            # An adaptive step is not in proportion to the gradient, so it cannot be solved for.
            solved = None if method.adaptive else _solved_slope(r, rule, method, totals, unit)
            for number, multiple in product(numbers, multiples):
                slope = math.copysign(number.value * multiple, solved or 1)
                if solved is None or abs(slope - solved) < 0.05 * abs(solved):
                    yield unit._replace(strength=number, slopes=unit.slopes * slope)


def _optimisers(r: Reading) -> Iterator[Optimizer]:
    betas = [
        each.value
        for each in r.loop.numbers
        if each.value < 1 and not each.is_a_rate
        if re.search("mom|beta", each.name) or (each.distance < FAR and each.value >= 0.5)
    ]
    named = [each for each in OPTIMIZERS.values() if r.loop.mentions(f"^{each.name}$")]
    for usual in OPTIMIZERS.values():
        if usual.adaptive and not (usual in named or _starts_at_the_rate(r)):
            continue
        if usual.adaptive:
            yield usual
        if isinstance(usual, WithMomentum):
            yield from (replace(usual, beta=beta) for beta in dict.fromkeys(betas[:3]))


def _schedules(r: Reading) -> Iterator[tuple[Number, Array]]:
    for each in r.loop.visit.variables:
        for lag in (0, 1) if each.moves and names_a_rate(each.word) else ():
            values = each.values[lag : lag + r.updates]
            rates = np.array([v.numbers.item() for v in values if v and v.numbers.size == 1])
            if len(rates) == r.updates and (rates > 0).all():
                yield Number(each.name, rates[0], 0, is_a_rate=True), rates / rates[0]


def fits(r: Reading, rule: Rule, sizes: Array, *, thorough: bool) -> Iterator[Fit]:
    """Plain descent first. With `thorough`, the other things that right programs do."""
    totals, methods = rule.gradients(r), [Method()]
    if thorough:
        methods += [Method(optimizer=each) for each in _optimisers(r)]
        methods += [Method(schedule=each) for each in _schedules(r)]
    for method in methods:
        if fit := fitted(r, rule, method, totals, sizes):
            yield fit
    for method in methods if thorough and r.path[1:].size > 3 else ():
        for penalty in _penalties(r, rule, method, totals):
            if fit := fitted(r, rule, replace(method, penalty=penalty), totals, sizes):
                yield fit

"""A typed formula: its lines, its derivatives, and the objective that it makes."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

import numpy as np

from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.formulas.parser import parse
from descent_tui.core.formulas.tape import Tape
from descent_tui.core.formulas.tidy import tidied
from descent_tui.core.graph.expression import (
    DIVIDE,
    LN,
    RAISE,
    ROOT,
    Call,
    Constant,
    Expression,
    Symbol,
    Value,
    passed_back,
)
from descent_tui.core.objective import Objective, Reading, Rows

_TOO_LARGE = "is too large for a computer's numbers"


@dataclass(frozen=True)
class Fault:
    """Why a formula has no value at some point, or no slope."""

    part: Expression
    cause: str
    """What follows the part in a sentence."""

    @property
    def is_overflow(self) -> bool:
        return self.cause.endswith(_TOO_LARGE)


class Formula(Objective):
    """`h = tanh(w*x); (h - 1)^2` has the parameters w and x, and the lines h and f."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parameters, self.lines, self.notes = parse(text)
        self.result = self.lines[-1]
        self.rates = self._chain_rule()
        """The result's derivative by each earlier line, last line first, then by each parameter.
        Each is written with the rates before it, so none grows with the number of lines."""
        self.gradients = [self.rates[each] for each in self.parameters]
        self._forward = Tape(self.parameters, self.lines)
        self._tape = Tape(self.parameters, [*self.lines, *self.rates.values()])
        self._gradient_slots = [self._tape.slots[each] for each in self.gradients]
        self._tidy: dict[Symbol, Expression | None] = {}

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def _chain_rule(self) -> dict[Symbol, Symbol]:
        arrived = passed_back(self.result, Constant(1))
        rates = {}
        for symbol in (*reversed(self.lines[:-1]), *self.parameters):
            rates[symbol] = Symbol(
                f"∂{self.result.name}/∂{symbol.name}",
                "line-gradient" if symbol.formula else "gradient",
                symbol.index,
                arrived.get(symbol, Constant(0)),
            )
            for earlier, share in passed_back(symbol, rates[symbol]).items():
                arrived[earlier] = arrived[earlier] + share if earlier in arrived else share
        return rates

    def tidy(self, rate: Symbol) -> Expression | None:
        """The formula of one of `rates` as a person would write it, unless it is far too long."""
        assert rate.formula
        if rate not in self._tidy:
            self._tidy[rate] = tidied(rate.formula)
        return self._tidy[rate]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.parameters)

    @property
    def loss_name(self) -> str:
        return "height"

    @property
    def letter(self) -> str:
        return self.result.name

    @property
    def operations(self) -> int:
        """How many it takes to work out the value and the gradient."""
        return max(1, len(self._tape.calls))

    def start(self, seed: int) -> Vector:
        return np.ones(len(self.parameters))

    def evaluate(self, params: Vector, rows: Rows = None) -> Reading:
        """With no slope there is no way on, so the height is then not a number either."""
        values = self._tape.run(params)
        height = float(values[self._tape.slots[self.result]])
        slopes = [values[slot] for slot in self._gradient_slots]
        if math.isfinite(height) and not all(map(math.isfinite, (*slopes, *params.tolist()))):
            height = math.nan
        return height, np.array(slopes, dtype=float), None

    @np.errstate(all="ignore")
    def values(self, points: Matrix) -> Vector:
        """The formula at each row of parameters."""
        heights: Vector = self._forward.run(points.T)[self._forward.slots[self.result]]
        return np.broadcast_to(heights, len(points)).astype(float)

    @np.errstate(all="ignore")
    def slopes(self, points: Matrix) -> Matrix:
        """The gradient at each row of parameters."""
        values, level = self._tape.run(points.T), np.zeros(len(points))
        return np.stack([values[slot] + level for slot in self._gradient_slots], axis=1)

    @np.errstate(all="ignore")
    def heights(self, points: Matrix) -> Vector:
        values = self.values(points)
        return values - float(values.min(initial=np.inf, where=np.isfinite(values)))

    @np.errstate(all="ignore")
    def worked(self, params: Vector) -> dict[Expression, float]:
        """The value of every parameter, line and rate, and of every part of one."""
        values = self._tape.run(params)
        return {part: float(values[slot]) for part, slot in self._tape.slots.items()}

    def fault(self, params: Vector) -> Fault | None:
        """The first thing to go wrong there, if the height or the gradient cannot be had."""
        worked = self.worked(params)
        needed = (*self.parameters, self.result, *self.gradients)
        if all(math.isfinite(worked[each]) for each in needed):
            return None
        for part in (*self.parameters, *self._forward.calls):
            if not math.isfinite(worked[part]):
                operands = part.operands if isinstance(part, Call) else ()
                return Fault(part, _cause(part, [worked[each] for each in operands]))
        call = next((c for c in self._tape.calls if not math.isfinite(worked[c])), None)
        overflows = call and _cause(call, [worked[each] for each in call.operands]) == _TOO_LARGE
        cause = (
            f"has a tilt that {_TOO_LARGE}" if overflows else "has no tilt that can be worked out"
        )
        return Fault(self.result, cause)


def _cause(part: Expression, operands: list[Value]) -> str:
    operation = part.operation if isinstance(part, Call) else None
    if operation is LN:
        return f"needs the logarithm of {'a negative number' if operands[0] else '0'}"
    if operation is ROOT:
        return "needs the square root of a negative number"
    if operation is RAISE and operands[0] < 0 and operands[1] % 1:
        return "raises a negative number to a power that is not whole"
    if (operation is DIVIDE and operands[1] == 0) or (operation is RAISE and operands[0] == 0):
        return "divides by 0"
    return _TOO_LARGE


_IN_USE: WeakValueDictionary[str, Formula] = WeakValueDictionary()


@lru_cache(maxsize=32)
def formula_for(text: str) -> Formula:
    """The same one for as long as anything holds it, since two readings share no symbol."""
    if (formula := _IN_USE.get(text)) is None:
        formula = _IN_USE[text] = Formula(text)
    return formula

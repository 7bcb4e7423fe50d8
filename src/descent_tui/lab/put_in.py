"""A formula with its numbers put in, and the sign that leads to its result."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from descent_tui.core.graph.expression import Call, Constant, Expression, Value, replaced
from descent_tui.core.graph.printing import written
from descent_tui.text.numbers import number, read_back, sign_between

_printed = lru_cache(maxsize=64)(number)  # a line's result is put into the lines after it


def leading_to(result: float, formula: Expression, known: Callable[[Expression], Value]) -> str:
    """`0 − 0.001·(−440) = `, or with `≈` if the numbers as printed miss the result as printed."""
    put_in = replaced(formula, known)
    with np.errstate(all="ignore"):
        value = _as_printed(put_in)
    sign = "=" if value is None else sign_between(value, _printed(result))
    return f"{written(put_in, _printed)} {sign} "


def _as_printed(part: Expression) -> float | None:
    """None while a symbol is left in it. A number that has overflowed has no digits to use."""
    if isinstance(part, Constant):
        return read_back(_printed(part.number)) if math.isfinite(part.number) else math.nan
    if not isinstance(part, Call):
        return None
    operands = [_as_printed(each) for each in part.operands]
    return None if None in operands else float(part.operation.apply(*operands))

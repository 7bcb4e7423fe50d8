"""Working out typed arithmetic. It is parsed and walked here; nothing is ever run."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from descent_tui.errors import InputError
from descent_tui.text.safe import quoted

LONGEST = 200
NUMBER = re.compile(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII)
_SYMBOLS = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/", "²": "^2", "³": "^3"}
    | {"[": "(", "]": ")", "√": "sqrt"}
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: math.isclose,
    ast.And: all,
    ast.Or: any,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "exp": math.exp,
    "ln": math.log,
    "sqrt": math.sqrt,
}


def normalised(text: str) -> str:
    """Keyboard symbols for typeset ones."""
    return unicodedata.normalize("NFKC", text.translate(_SYMBOLS)).strip().lower()


def calculate(text: str, lookup: Callable[..., float] | None = None) -> float:
    """The value of + − * / ^, brackets, abs, exp, ln and sqrt.

    With `lookup`, so are comparisons (true is 1, false is 0) and the names that it knows.
    """
    unreadable = InputError(f"{quoted(text)} is not a number.")
    source = normalised(text).replace("^", "**")
    if len(source) > LONGEST or not re.fullmatch(r"[\w .+\-*/()<>=]+", source, re.ASCII):
        raise unreadable
    # Written as floats, 007 is a number and 9**9**9 overflows at once.
    source = NUMBER.sub(lambda found: f" {min(float(found[0]), 1e308)!r} ", source)
    if any(float(found) > 1e308 for found in NUMBER.findall(normalised(text))):
        raise InputError(f"{quoted(text)} is too large for a computer's numbers.")
    source = re.sub(r"(\d |\)) *(?=\()", r"\1*", source)  # 2(3) is 2*3

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(value=float(constant)):
                return constant
            case ast.BinOp(left, op, right):
                return float(_OPERATORS[type(op)](value(left), value(right)))
            case ast.UnaryOp(op, operand) if lookup or not isinstance(op, ast.Not):
                return float(_OPERATORS[type(op)](value(operand)))
            case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
                return _FUNCTIONS[name](value(argument))
            case ast.Call(ast.Name(name), [argument], []) if lookup:
                return lookup(name, value(argument))
            case ast.Name(name) if lookup:
                return lookup(name)
            case ast.Compare(left, [op], [right]) if lookup:
                return float(_OPERATORS[type(op)](value(left), value(right)))
            case ast.BoolOp(op, values) if lookup:
                return float(_OPERATORS[type(op)](map(value, values)))
        raise unreadable

    try:
        return value(ast.parse(source.strip(), mode="eval").body)
    except InputError:
        raise
    except ZeroDivisionError:
        raise InputError(f"{quoted(text)} divides by zero.") from None
    except OverflowError:
        raise InputError(f"{quoted(text)} is too large for a computer's numbers.") from None
    except (SyntaxError, KeyError, ValueError, RecursionError, MemoryError):
        raise unreadable from None

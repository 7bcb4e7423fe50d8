"""What an expression multiplies and divides by, for when two accounts give the same numbers."""

import ast
from collections.abc import Iterator, Mapping

from descent_tui.programs.checking.outline import word_of
from descent_tui.programs.checking.recording import Array

_MOST_NODES = 300
"""A longer expression is passed over, since the work grows with the square of its length."""


def _is_a_size(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return word_of(node.func) in ("len", "size")
    return isinstance(node, ast.Attribute) and node.attr in ("shape", "size")


def _is_short(node: ast.AST) -> bool:
    return sum(1 for _ in ast.walk(node)) <= _MOST_NODES


def _words_in(node: ast.AST) -> frozenset[str]:
    """The names whose values it uses, which `len(x)` does not do with x."""
    if _is_a_size(node):
        return frozenset()
    parts = [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node)
    return frozenset({word_of(node)} - {""}).union(*map(_words_in, parts))


def products(value: ast.AST) -> Iterator[tuple[str | float, frozenset[str]]]:
    """Each name and decimal in it, with the names that it is multiplied or divided by."""
    waiting = [(value, frozenset[str]())] if _is_short(value) else []
    while waiting:
        node, others = waiting.pop()
        if word := word_of(node):
            yield word, others
        match node:
            case ast.Constant(value=float(number)):
                yield number, others
            case ast.BinOp(left, ast.Mult() | ast.Div() | ast.MatMult(), right):
                waiting += [(left, others | _words_in(right)), (right, others | _words_in(left))]
            case ast.Call(function, arguments):  # what it does with a bare name is not seen here
                parts = [function, *(each for each in arguments if not word_of(each))]
                waiting += [(each, others) for each in parts]
            case _:
                waiting += [(each, others) for each in ast.iter_child_nodes(node)]


def divisors(value: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(value) if _is_short(value) else ():
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            yield node.right


def is_a_count(node: ast.AST) -> bool:
    """Whether it is the size of something, or is worked out from one, as `len(xs) - 1` is."""
    while isinstance(node, ast.BinOp) and isinstance(node.right, ast.Constant):
        node = node.left
    return _is_a_size(node.value if isinstance(node, ast.Subscript) else node)


def worked_out(node: ast.AST, known: Mapping[str, Array]) -> float:
    """The value of a count such as `len(xs) - 1`, from variables by name. NaN if it is not one."""
    nan = float("nan")

    def size_of(array: ast.AST, axis: int) -> float:
        shape = known[name].shape if (name := ast.unparse(array)) in known else ()
        return shape[axis] if axis < len(shape) else nan

    match node:
        case ast.Constant(value=int(number) | float(number)) if number < 1e15:
            return float(number)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as sign, right):
            a, b = worked_out(left, known), worked_out(right, known)
            return {ast.Add: a + b, ast.Sub: a - b, ast.Mult: a * b}[type(sign)]
        case ast.Call(ast.Name("float" | "int"), [inner]):
            return worked_out(inner, known)
        case ast.Call(ast.Name("len"), [array]):
            return size_of(array, 0)
        case ast.Subscript(ast.Attribute(array, "shape"), ast.Constant(int(axis))):
            return size_of(array, axis)
        case ast.Attribute(array, "size") if ast.unparse(array) in known:
            return known[ast.unparse(array)].size
    held = known.get(ast.unparse(node))
    return held.item() if held is not None and held.size == 1 else nan

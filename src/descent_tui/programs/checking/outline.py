"""What a program's text says about a loop: where names are updated, and from what.

Names are matched across scopes, so this is rough. It ranks guesses and finds lines. Whether an
update is right is decided by the numbers that were seen.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_RATE = re.compile(
    r"(.*_)?(l_?r|rate|alpha|alfa|eta|η|α)\d?(_.*)?|.*learn.*|.*rate|step_?(size|len.*)|l", re.I
)
_SIGNS = {ast.Add: "+", ast.Sub: "-"}
_IN_PLACE = {"add_": "+", "sub_": "-"}


def names_a_rate(word: str) -> bool:
    return bool(_RATE.fullmatch(word)) and not re.search("error|success|drop|decay", word)


class Statement(NamedTuple):
    """A value flowing into a name: by assignment, as an argument, or by `return`."""

    line: int
    target: str
    reads: frozenset[str]
    numbers: frozenset[float]
    value: ast.AST
    sign: str = ""
    """`+` or `-`, if it is a sum or a difference."""
    base: str = ""
    """The name that is added to, or taken from."""
    part: str = ""
    """The fixed index that is assigned to, if there is one."""
    floors: bool = False
    passed: bool = False
    """Whether it is an argument."""
    absolute: bool = False
    """Whether the whole value is inside `abs()`."""

    @property
    def takes_a_step(self) -> bool:
        """Whether it reads like `w - rate * dw`."""
        # A total of halved squares is added to, and has a 0.5 that is no rate.
        small = any(0 < n < 1 and (n != 0.5 or self.sign == "-") for n in self.numbers)
        return bool(self.base) and (small or any(map(names_a_rate, self.reads)))


def word_of(node: ast.AST) -> str:
    match node:
        case ast.Name(id=word) | ast.Subscript(slice=ast.Constant(value=str(word))):
            return word
        case ast.Attribute(value=inner, attr="data" | "T") | ast.Subscript(value=inner):
            return word_of(inner)
        case ast.Attribute(attr=word):
            return word
    return ""


def _statement(line: int, target: ast.AST | str, value: ast.AST) -> Statement:
    nodes = list(ast.walk(value))
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    part = ""
    if isinstance(target, ast.Subscript) and not word_of(target.slice):
        part = ast.unparse(target.slice).strip(":") and ast.unparse(target.slice)
    sign, base = "", value.elt if isinstance(value, ast.ListComp) else value
    while isinstance(base, ast.BinOp) and type(base.op) in _SIGNS:
        sign, base = _SIGNS[type(base.op)], base.left
    match base:  # weight decay: `w * (1 - rate * lam) - rate * dw`
        case ast.BinOp(kept, ast.Mult(), ast.BinOp(ast.Constant(1), ast.Sub())) | ast.BinOp(
            ast.BinOp(ast.Constant(1), ast.Sub()), ast.Mult(), kept
        ) if sign == "-" and isinstance(target, ast.AST) and word_of(kept) == word_of(target):
            base = kept
    return Statement(
        line,
        target if isinstance(target, str) else word_of(target),
        frozenset(filter(None, map(word_of, nodes))),
        frozenset(each for each in constants if isinstance(each, float)),
        value,
        sign,
        word_of(base) if sign else "",
        part,
        any(isinstance(node, ast.FloorDiv) for node in nodes),
        absolute=isinstance(value, ast.Call) and word_of(value.func) in ("abs", "fabs", "absolute"),
    )


def _assigned(line: int, target: ast.AST, value: ast.AST) -> Iterator[Statement]:
    if not isinstance(target, ast.Tuple | ast.List):
        yield _statement(line, target, value)
        return
    values = value.elts if isinstance(value, ast.Tuple | ast.List) else []
    for place, each in enumerate(target.elts):
        yield from _assigned(line, each, values[place] if place < len(values) else value)


class Outline:
    def __init__(self, tree: ast.Module) -> None:
        nodes = list(ast.walk(tree))
        self.functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self._named: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        for function in self.functions:
            self._named[function.name].append(function)
        self.loops = {n.lineno: n for n in nodes if isinstance(n, ast.For | ast.While)}
        self._calls = [(n.lineno, word_of(n.func)) for n in nodes if isinstance(n, ast.Call)]
        self.statements = sorted(
            (each for node in nodes for each in self._flows(node)), key=lambda each: each.line
        )
        self.words = "\n".join(set(map(word_of, nodes)))
        """Every name in the program, a line each."""
        defined = (n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef))
        self.titles = "\n".join(defined)
        """The names of its functions and classes, a line each."""
        self._writes: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            self._writes[statement.target].append(statement)

    def _flows(self, node: ast.AST) -> Iterator[Statement]:
        match node:
            case ast.Assign():
                for target in node.targets:
                    yield from _assigned(node.lineno, target, node.value)
            case ast.AnnAssign(value=ast.expr() as value) | ast.For(iter=value):
                yield from _assigned(node.lineno, node.target, value)
            case ast.AugAssign():
                whole = ast.BinOp(node.target, node.op, node.value)
                yield _statement(node.lineno, node.target, whole)
            case ast.Expr(value=ast.BinOp() as value):  # worked out, and thrown away
                yield _statement(node.lineno, "", value)
            case ast.FunctionDef():
                for each in ast.walk(node):
                    if isinstance(each, ast.Return) and each.value:
                        for value in getattr(each.value, "elts", [each.value]):
                            yield _statement(each.lineno, node.name, value)
            case ast.Call(func=ast.Attribute(value=owner, attr="append"), args=[value]):
                yield _statement(node.lineno, owner, value)
            case ast.Call(func=ast.Attribute(value=owner, attr="add_" | "sub_" as method)):
                flow = _statement(node.lineno, owner, node)
                yield flow._replace(sign=_IN_PLACE[method], base=flow.target)
            case ast.Call():
                for function in self._named.get(word_of(node.func), ()):
                    names = [each.arg for each in function.args.args if each.arg != "self"]
                    for name, value in zip(names, node.args, strict=False):
                        flow = _statement(node.lineno, name, value)
                        yield flow._replace(sign="", base="", passed=True)

    def lines_run_by(self, loop: int) -> set[int]:
        """The loop's own lines, and those of the functions that it calls."""
        lines: set[int] = set()
        waiting: list[ast.stmt] = [self.loops[loop]] if loop in self.loops else []
        while waiting:
            for node in waiting:
                lines.update(range(node.lineno, (node.end_lineno or 0) + 1))
            called = {word for line, word in self._calls if line in lines} | {"forward"}
            waiting = [f for f in self.functions if f.name in called and f.lineno not in lines]
        return lines

    @property
    def placeholder(self) -> int | None:
        """The line of a `pass` that is all that a loop does."""
        bodies = (loop.body for loop in self.loops.values())
        return next((each[0].lineno for each in bodies if isinstance(each[0], ast.Pass)), None)

    def loops_in(self, function: ast.FunctionDef) -> set[int]:
        return {
            line for line in self.loops if function.lineno <= line <= (function.end_lineno or 0)
        }

    def turned_by(self, loop: int) -> set[str]:
        """The names that a `for` sets at each turn."""
        node = self.loops.get(loop)
        return set(map(word_of, ast.walk(node.target))) if isinstance(node, ast.For) else set()

    def loop_around(self, line: int) -> int:
        """The line of the innermost loop that this one is written in, or 0."""
        around = (n for n, loop in self.loops.items() if n < line <= (loop.end_lineno or 0))
        return max(around, default=0)

    def calls(self, name: str, lines: set[int]) -> list[int]:
        return sorted(line for line, word in self._calls if word == name and line in lines)

    def updates_of(self, word: str, lines: set[int]) -> list[Statement]:
        """The nearest sums or differences, among these lines, that flow into the name."""
        words, seen = {word}, {word}
        while words:
            writes = [s for each in sorted(words) for s in self._writes[each] if s.line in lines]
            if sums := [each for each in writes if each.sign]:
                return [each for each in sums if each.takes_a_step] or sums
            words = {each for statement in writes for each in statement.reads} - seen
            seen |= words
        return []

    def feeding(
        self, statements: Iterable[Statement], but: Iterable[str]
    ) -> list[tuple[int, Statement]]:
        """These statements and all that flow into them, each with how many steps away it is."""
        found: list[tuple[int, Statement]] = []
        level, seen, depth = list(statements), set(but), 0
        while level:
            found += [(depth, each) for each in level]
            words = {word for each in level for word in each.reads} - seen
            seen |= words
            level, depth = (
                [each for word in sorted(words) for each in self._writes[word]],
                depth + 1,
            )
        return found

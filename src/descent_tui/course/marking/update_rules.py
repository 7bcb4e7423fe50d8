"""One update as it is done on paper: each cell by its formula, from the cells before it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from descent_tui.core import Descent, Linear, Step
from descent_tui.core.graph.expression import (
    TOTAL,
    Call,
    Expression,
    Symbol,
    Value,
    added,
    replaced,
    symbols_in,
    value_of,
)
from descent_tui.core.graph.working import formula_of, working_of
from descent_tui.course.marking.worked import Given, givens_in, result, swapped
from descent_tui.lab.readout import Cell, cell_of

Rule = Callable[["Paper", Cell], float]
Rules = Mapping[str, Rule]
"""By the kind of cell."""

KINDS = tuple(dict.fromkeys(each.kind for each in working_of(Linear(), 1).in_order(Descent())))
"""The kinds of cell that a lesson can ask for."""
BOX_KINDS = ("forward", "backward", "derivative", "update")
"""The same for a formula's boxes."""


@dataclass(frozen=True)
class Swap:
    """The rule of using something else in a symbol's place. The formula keeps its shape, so a
    second mistake can be made in it."""

    name: str
    change: Callable[[Value], Value]

    def __call__(self, paper: "Paper", cell: Cell) -> float:
        return result(self.applied(paper.worked(cell)))

    def applied(self, formula: Expression) -> Expression:
        for given in givens_in(formula):
            if given.symbol.name == self.name:
                return swapped(formula, given, self.change(given))
        return formula

    def after(self, other: "Swap") -> "Swap":
        """Both at once, for two swaps of one symbol."""
        return Swap(self.name, lambda value: self.change(other.change(value)))


class Formulas:
    """The cells of one update, in the order that they are worked out."""

    def __init__(
        self, symbols: list[Symbol], rows: int, is_weight: list[bool], has_frozen: bool = False
    ) -> None:
        self.rows, self.is_weight, self.has_frozen = rows, is_weight, has_frozen
        self.symbols = {cell: symbol for symbol in symbols for cell in self.cells_of(symbol)}
        self.kinds = tuple(dict.fromkeys(symbol.kind for symbol in symbols))
        self._written_out = {symbol: formula_of(symbol) for symbol in symbols}
        used = dict.fromkeys(s for each in self._written_out.values() for s in symbols_in(each))
        self.given = {c: s for s in used for c in self.cells_of(s) if c not in self.symbols}
        """The cells that are not worked out."""

    def cells_of(self, symbol: Symbol) -> list[Cell]:
        return [cell_of(symbol, row) for row in range(self.rows if symbol.per_row else 1)]

    def formula(self, cell: Cell) -> Expression:
        return self._written_out[self.symbols[cell]]

    def operands(self, cell: Cell) -> list[Symbol]:
        return list(dict.fromkeys(symbols_in(self.formula(cell))))

    def needs(self, cell: Cell) -> list[Cell]:
        """The cells that a cell's formula reads."""
        if self.symbols[cell].per_row:
            return [cell_of(each, cell.place) for each in self.operands(cell)]
        return [needed for each in self.operands(cell) for needed in self.cells_of(each)]

    def are_near(self, cell: Cell, other: Cell, asked: Cell) -> bool:
        """Whether, outside the rows, one number could be taken for another."""
        are_totals = cell.kind.startswith("sum-") and other.kind.startswith("sum-")
        return are_totals or other.kind == cell.kind

    def has_column(self, heading: str) -> bool:
        return any(symbol.name == heading for symbol in self._written_out)


@dataclass(frozen=True)
class Paper:
    """`paper("error", 2)` is a cell's value: as written in `known`, or else by its rule."""

    formulas: Formulas
    known: dict[Cell, float]
    """At least what is given: the data, the rate and the old parameters. Cells are added as they
    are worked out."""
    changes: Rules = field(default_factory=dict)
    """Rules that replace the right ones."""

    @classmethod
    def of(cls, step: Step) -> Self:
        symbols = step.working.in_order(step.setup.optimizer, step.number + 1)
        is_weight = step.setup.problem.layout.is_weight.tolist()
        frozen = step.setup.problem.frozen
        if frozen is not None:
            unused = {(k, int(i)) for k in ("gradient", "update") for i in np.flatnonzero(frozen)}
            symbols = [each for each in symbols if (each.kind, each.index) not in unused]
        formulas = Formulas(symbols, len(step.rows), is_weight, frozen is not None)
        table = step.table()
        given: dict[Cell, float] = {}
        for symbol in dict.fromkeys(formulas.given.values()):
            values = table.column(symbol).tolist() if symbol.per_row else [step.value(symbol)]
            given.update(zip(formulas.cells_of(symbol), values, strict=True))
        return cls(formulas, given)

    def __call__(self, kind: str, place: int = 0, part: int = 0) -> float:
        cell = Cell(kind, place, part)
        if cell not in self.known:
            self.known[cell] = self.changes.get(kind, Paper.by_formula)(self, cell)
        return self.known[cell]

    def by_formula(self, cell: Cell, instead: Mapping[str, float] | None = None) -> float:
        """`instead` gives other values for some of its symbols, by name."""

        def known(symbol: Symbol) -> Value:
            if instead and symbol.name in instead:
                return instead[symbol.name]
            return self.operand(symbol, cell)

        with np.errstate(all="ignore"):
            return float(value_of(self.formulas.formula(cell), known))

    def worked(self, cell: Cell) -> Expression:
        """A cell's formula with its numbers put in, and a total written out term by term."""
        formula, operands = self.formulas.formula(cell), self.formulas.operands(cell)
        if isinstance(formula, Call) and formula.operation is TOTAL:
            return added(Given(value, operands[0]) for value in self.operand(operands[0], cell))
        givens: dict[Expression, Given] = {s: Given(self.operand(s, cell), s) for s in operands}
        return replaced(formula, givens.get)

    def operand(self, symbol: Symbol, cell: Cell) -> Value:
        """A symbol's value in a cell's formula: in the cell's own row, or else its whole column."""
        if symbol.per_row and not self.formulas.symbols[cell].per_row:
            return self.column(symbol.kind, symbol.index)
        return self(*cell_of(symbol, cell.place))

    @property
    def n(self) -> int:
        return self.formulas.rows

    @property
    def parameters(self) -> list[str]:
        olds = {cell.place: s.name for cell, s in self.formulas.given.items() if cell.kind == "old"}
        return [olds[place] for place in sorted(olds)]

    def column(self, kind: str, part: int = 0) -> list[float]:
        return [self(kind, row, part) for row in range(self.n)]

    def total(self, cell: Cell) -> float:
        """The sum that the loss or a derivative is made from."""
        return self(*next(each for each in self.formulas.needs(cell) if "sum-" in each.kind))

    def direction(self, cell: Cell) -> float:
        """What an update multiplies by the rate: a derivative, or momentum's speed."""
        return self(*self.formulas.needs(cell)[-1])

    def with_values(self, values: Mapping[Cell, float]) -> Self:
        return replace(self, known={**self.known, **values})

    def starting_at(self, params: list[float]) -> Self:
        old = {Cell("old", place): value for place, value in enumerate(params)}
        return self.redone(self.formulas.kinds[0], self.changes).with_values(old)

    def under(self, rules: Rules) -> Self:
        """The same paper, redone from the first of these rules on."""
        return self.redone(min(rules, key=self.formulas.kinds.index), rules)

    def redone(self, kind: str, changes: Rules) -> Self:
        """The same paper, with this kind of cell and all later kinds worked out afresh."""
        kinds = self.formulas.kinds
        afresh = kinds[kinds.index(kind) :]
        known = {cell: value for cell, value in self.known.items() if cell.kind not in afresh}
        return replace(self, known=known, changes=changes)

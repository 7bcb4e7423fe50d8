"""An update filled in by hand, cell by cell."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from descent_tui.core import Descent, Momentum, Step
from descent_tui.core.layout import Layout
from descent_tui.core.optimizers import Optimizer
from descent_tui.course.marking.prompts import bare_question, name_of, question, with_numbers
from descent_tui.course.marking.rounding import (
    UNMOVED,
    Match,
    careful_roundings,
    match_to_carry,
    more_digits,
)
from descent_tui.course.marking.update_rules import KINDS, Paper
from descent_tui.course.progress.work import Event, Outcome
from descent_tui.errors import InputError
from descent_tui.lab.readout import Cell, Filling
from descent_tui.text.numbers import as_shown, number
from descent_tui.text.typed import Typed, readings

MOST_ROWS, MOST_INPUTS = 10, 4
STAGES = {"table": "prediction", "loss": "loss", "gradient": "gradient", "update": "update"}
"""Where `practice --from` begins."""
_RATES = ("backward", "derivative", "gradient")
_ROUNDED_APART = 3  # with more operands than this, as in a column, all are rounded alike


def kinds_from(stage: str) -> tuple[str, ...]:
    return KINDS[KINDS.index(STAGES[stage]) :]


def cell_key(cell: Cell) -> str:
    """A cell's name in saved progress."""
    return f"{cell.kind} {cell.place} {cell.part}" if cell.part else f"{cell.kind} {cell.place}"


def check_optimizer(optimizer: Optimizer) -> None:
    if not isinstance(optimizer, Descent | Momentum):
        raise InputError(
            f"An update by hand takes plain descent or momentum, not {optimizer.title}."
        )


def check_layout(layout: Layout) -> None:
    if layout.hidden or layout.output.neurons > 1:
        raise InputError(
            "An update by hand needs one neuron. For a network, try --backprop networks."
        )


class Sheet:
    """The cells of the kinds in `asked` are the learner's. Whatever they need is filled in."""

    def __init__(
        self, step: Step, asked: Sequence[str], old: Sequence[float] | None = None
    ) -> None:
        rows, setup = step.rows, step.setup
        check_layout(setup.problem.layout)
        if (inputs := len(step.params) - 1) > MOST_INPUTS:
            raise InputError(f"An update by hand has at most {MOST_INPUTS} inputs, not {inputs}.")
        check_optimizer(setup.optimizer)
        if len(rows) > MOST_ROWS:
            raise InputError(f"An update by hand has at most {MOST_ROWS} rows, not {len(rows)}.")
        self._begin(Paper.of(step), asked, old)

    def _begin(self, exact: Paper, asked: Sequence[str], old: Sequence[float] | None) -> None:
        self.exact, asked = exact, [*asked, *(["memory"] if "update" in asked else [])]
        self._formulas = formulas = self.exact.formulas
        self._data = {c: value for c, value in self.exact.known.items() if c.kind != "old"}
        self._start = {c: value for c, value in self.exact.known.items() if c.kind == "old"}
        carried = self.exact if old is None else self.exact.starting_at(list(old))
        self.cells = [cell for cell in formulas.symbols if cell.kind in asked]
        follows = set(asked)
        for cell in formulas.symbols:
            if any(needed.kind in follows for needed in formulas.needs(cell)):
                follows.add(cell.kind)
        given = [*self._start, *(cell for cell in formulas.symbols if cell.kind not in follows)]
        self.entries = {cell: as_shown(carried(*cell)) for cell in given}
        self._every_digit = {cell: carried(*cell) for cell in given}
        """The same entries as typed or carried, where the screen shows fewer digits."""
        self._allowed: dict[Cell, float] = {}

    @property
    def cursor(self) -> Cell | None:
        return next((cell for cell in self.cells if cell not in self.entries), None)

    @property
    def filling(self) -> Filling:
        return Filling(self.entries, self.cursor)

    @property
    def paper(self) -> Paper:
        """Later cells as they follow from the accepted ones."""
        return Paper(self._formulas, self._data | self.entries)

    @property
    def _as_typed(self) -> Paper:
        return Paper(self._formulas, self._data | self._every_digit)

    def _right_values(self, cell: Cell) -> Iterator[float]:
        """The values that follow from the entries, as shown or as typed. A learner who kept every
        digit in a calculator uses only the entries up to some point, so each point is tried."""
        on_screen = self.paper.with_values({c: as_shown(v) for c, v in self._data.items()})
        kinds = self._formulas.kinds
        for paper in (self.paper, on_screen, self._as_typed):
            for kind in reversed(kinds[: kinds.index(cell.kind) + 1]):
                redone = paper.redone(kind, {})
                yield redone(*cell)
                if cell.kind == "update":
                    yield redone.with_values(self._start).redone("update", {})(*cell)
        yield self.exact(*cell)
        if cell in self._allowed:
            yield self._allowed[cell]
        yield from self._from_rounded_operands(cell)

    def allow(self, cell: Cell, value: float) -> None:
        """Also accept this value, which follows from accepted answers to smaller questions."""
        self._allowed[cell] = value

    def _from_rounded_operands(self, cell: Cell) -> Iterator[float]:
        """A long number on the screen may be rounded, with care, as it is copied down."""
        paper = self.paper
        needs = [each for each in self._formulas.needs(cell) if each.kind != "rate"]
        roundings = [careful_roundings(paper(*each)) for each in needs]
        if len(needs) > _ROUNDED_APART:
            ways: Iterable[tuple[float, ...]] = zip(*roundings, strict=True)
        else:
            ways = itertools.product(*map(dict.fromkeys, roundings))
        for values in ways:
            value = paper.with_values(dict(zip(needs, values, strict=True))).by_formula(cell)
            if value or cell.kind not in _RATES:  # h = 0.999, copied as 1, makes h·(1 − h) vanish
                yield value

    def _before(self, cell: Cell) -> float | None:
        """The value that the cell updates, if it is an update."""
        return self.entries[Cell("old", cell.place)] if cell.kind == "update" else None

    def _match(self, cell: Cell, typed: Typed, values: Sequence[float] = ()) -> Match:
        """`values` are the right ones, if they have been worked out already."""
        before, best = self._before(cell), Match.NO
        for value in values or self._right_values(cell):
            if (best := max(best, match_to_carry(typed, value, before))) is Match.YES:
                break
        return best

    def _write(self, cell: Cell, value: float) -> None:
        self.entries[cell], self._every_digit[cell] = as_shown(value), value

    def _fill(self, cell: Cell, values: Iterable[float]) -> str:
        """Write in the first value that is finite, with more digits than usual if those would hide
        an update. A chance that was rounded to 1, for one, has no finite log loss."""
        value = next(filter(math.isfinite, values), None)
        if value is None:
            raise InputError("These numbers overflow. Choose a smaller start or rate.")
        texts = (number(value, digits) for digits in (None, *range(7, 16)))
        text = next(text for text in texts if self._match(cell, readings(text)[0]) is Match.YES)
        self._write(cell, readings(text)[0].value)
        return text

    def fill_exactly(self) -> list[str]:
        """Fill in every cell with its exact value, and return what was written."""
        return [self._fill(cell, [self.exact(*cell)]) for cell in self.cells]

    def accept(self, text: str) -> Outcome | None:
        """Write an entry in the cursor's cell, if it is right."""
        cell = self.cursor
        assert cell is not None
        right = [typed for typed in readings(text) if self._match(cell, typed) is Match.YES]
        if not right:
            return None
        self._write(cell, value := max(right).value)
        event = Event("right", text, cell_key(cell), done=self.cursor is None)
        return Outcome(event, f"{self.name(cell)} = {number(value)}")

    def enter(self, text: str) -> Outcome:
        """Check the cursor's cell: accept the entry, or say what is wrong with it."""
        cell = self.cursor
        assert cell is not None
        if accepted := self.accept(text):
            return accepted
        event = Event("wrong", text, cell_key(cell))
        check = partial(self._match, cell, values=list(dict.fromkeys(self._right_values(cell))))
        if Match.TOO_ROUGH in map(check, readings(text)):
            typed = readings(text)[0]
            reply = UNMOVED if typed.value == self._before(cell) else more_digits(typed)
            return Outcome(event._replace(kind="close"), reply)
        from descent_tui.course.marking.cell_misses import diagnosed  # not needed at start-up

        papers = self.paper, self._as_typed
        return diagnosed(event, papers, cell, self.entries, check)

    def give(self) -> Outcome:
        """Fill in the cursor's cell, with its working."""
        cell = self.cursor
        assert cell is not None
        text = self._fill(cell, self._right_values(cell))
        worked = f"{self.numbers(cell).removesuffix(f' = {text}')} = {text}"
        return Outcome(Event("kept", text, cell_key(cell), done=self.cursor is None), worked)

    def name(self, cell: Cell) -> str:
        return name_of(self.exact, cell)

    def question(self, cell: Cell) -> str:
        return question(self.paper, cell)

    def bare_question(self, cell: Cell, *, with_rule: bool) -> str:
        return bare_question(self.paper, cell, with_rule=with_rule)

    def numbers(self, cell: Cell) -> str:
        return with_numbers(self.paper, cell)

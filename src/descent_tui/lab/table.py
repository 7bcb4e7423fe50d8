"""The worked table: the arithmetic of the shown update, with the numbers put in."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from descent_tui.core.dataset import Dataset
from descent_tui.core.graph.expression import Expression, Symbol, Value, symbols_in
from descent_tui.core.graph.printing import written
from descent_tui.core.graph.working import Working, formula_of
from descent_tui.lab.masks import mask_of
from descent_tui.lab.put_in import leading_to
from descent_tui.lab.readout import UNKNOWN, Cell, Readout, cell_of, role_of
from descent_tui.lab.summary import digits_to_predict
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import bracketed, column, equals_sign, number, operand, resolving
from descent_tui.text.styled import Line, Span, merged

NARROWEST, WIDEST = 9, 13
"""The room for a computed number, without the gap before it."""
_ROOMY = 68
CURSOR = "cursor"
ROW_KINDS = ("prediction", "error", "square", "product")
GIVEN_KINDS = ("input", "target", "label")
LABEL = Symbol("y", "label", per_row=True)
"""With an output for each label, the y column counts the labels from 0."""
_WHOLE_PART = re.compile(r"overflow|[^.e]*")
_TIMESTAMP = 17  # room for a column of large numbers that are close together


class TableColumn(NamedTuple):
    heading: Span
    cells: list[Span]
    total: Span
    width: int
    symbol: Symbol


def columns(
    readout: Readout, rows: slice, weights: Sequence[int], width: int | None = None
) -> list[TableColumn]:
    """Some rows of the table, with the columns of some weights, to fit a width if possible."""
    step, working = readout.step, readout.step.working
    places = range(len(step.rows))[rows]
    roomy = width is None or width > _ROOMY * len(weights)
    table = list(_given_columns(working, step.rows, places, tuple(weights), roomy))
    first = (*working.predictions, *working.errors, working.row_loss)
    chosen = dict.fromkeys((*first, *(working.summed[i] for i in weights)))
    shown = [symbol for symbol in chosen if not readout.omits(symbol.kind)]
    spare = (width or 999) - sum(each.width + 1 for each in table) - 1
    size = max(NARROWEST, min(WIDEST, spare // max(1, len(shown)) - 1))
    worked = step.table(rows)
    for symbol in shown:
        total = total_of(readout, symbol)
        if readout.filling:
            cells = [cell_of(symbol, row) for row in places] + ([cell_of(total)] if total else [])
            spans = [_entry(readout, cell) for cell in cells]
        elif readout.hides(symbol.kind):
            spans = [(UNKNOWN, "faint")] * (len(places) + 1)
        else:
            numbers = worked.column(symbol).tolist() + ([step.value(total)] if total else [])
            spans = [(text, "") for text in column(numbers, size)]
        role, (foot, foot_role) = readout.role(symbol), spans[-1]
        table.append(
            TableColumn(
                (symbol.name, role),
                spans[: len(places)],
                (foot, foot_role or role) if total else ("", ""),
                max(size, *map(len, on_the_point([text for text, _ in spans]))),
                symbol,
            )
        )
    return table


@lru_cache(maxsize=2)
def _given_columns(
    working: Working, samples: Dataset, places: range, weights: tuple[int, ...], roomy: bool
) -> tuple[TableColumn, ...]:
    """The inputs and the target, which most updates share."""
    data = samples.rows(slice(places.start, places.stop, places.step))
    given = [(x, "", data.inputs[:, x.index]) for x in _inputs_of(working, weights)]
    given.append(
        (working.targets[0] if len(working.targets) == 1 else LABEL, "target", data.targets)
    )
    table: list[TableColumn] = []
    for symbol, role, values in given:
        low, high = float(values.min()), float(values.max())
        crowded = 1e8 <= high < 1e16 and high - low < high / 100
        texts = column(values.tolist(), _TIMESTAMP if crowded else NARROWEST)
        size = max(len(symbol.name), *map(len, on_the_point(texts))) + (
            2 if roomy else 1 if table else 0
        )
        spans = [(text, "") for text in texts]
        table.append(TableColumn((symbol.name, role), spans, ("", ""), size, symbol))
    return tuple(table)


def total_of(readout: Readout, column: Symbol) -> Symbol | None:
    """What stands at a column's foot. Only the gradient needs the errors' total."""
    is_needless = column.kind == "error" and readout.omits("product")
    return None if is_needless else readout.step.working.totals.get(column)


def on_the_point(texts: Sequence[str]) -> list[str]:
    """Numbers padded on the right, so that their points are in line when their ends are."""
    tails = [len(text) - len(_WHOLE_PART.findall(text)[0]) for text in texts]
    longest = max(tails, default=0)
    return [text + " " * (longest - tail) for text, tail in zip(texts, tails, strict=True)]


def _inputs_of(working: Working, weights: Sequence[int]) -> list[Symbol]:
    """Those that the columns of these weights use, or all if there are few."""
    used = {s for i in weights for s in symbols_in(formula_of(working.summed[i]))}
    return [x for x in working.inputs if x in used or len(working.inputs) <= 2]


def within(table: list[TableColumn], width: int) -> list[TableColumn]:
    """The table less the columns that do not fit, since a number is never cut off."""
    table = list(table)
    while len(table) > 1 and 1 + sum(each.width + 1 for each in table) > width:
        # The prediction can be told from y and e, so it is the first to go.
        headings = [each.heading[0] for each in table]
        table.pop(headings.index("ŷ") if "ŷ" in headings else 0)
    return table


def _entry(readout: Readout, cell: Cell) -> Span:
    assert readout.filling
    if cell in readout.filling.entries:
        return number(readout.filling.entries[cell]), ""
    return UNKNOWN, CURSOR if cell == readout.filling.cursor else "faint"


def grid(table: list[TableColumn], spell: Spell, typing: str = "") -> list[Line]:
    """Headings, rows and sums as lines. What is being typed shows in the cursor's cell."""

    def line(spans: Sequence[Span], mark: str = " ") -> Line:
        cells: Line = [(mark, "")]
        for (text, role), each in zip(spans, table, strict=True):
            if role == CURSOR:
                cells += [(" ", ""), (spell(typing or text)[-each.width :].rjust(each.width), role)]
            else:
                cells.append((spell(text).rjust(each.width + 1), role))
        return merged(cells)

    def aligned(each: TableColumn) -> list[Span]:
        texts, roles = zip(*each.cells, each.total, strict=True)
        return list(zip(on_the_point(texts), roles, strict=True))

    *rows, totals = (line(spans) for spans in zip(*map(aligned, table), strict=True))
    mark = spell(" Σ") if any(each.total[0] for each in table) else " "
    totals[0] = (mark + totals[0][0][len(mark) :], totals[0][1])
    return [line([each.heading for each in table]), *rows, totals]


def worked_lines(readout: Readout, weights: Sequence[int]) -> list[Symbol]:
    """What each line beneath the table is about. A frozen parameter stands for itself."""
    step, frozen = readout.step, readout.setup.problem.frozen
    params = dict.fromkeys([*weights, len(readout.names) - 1])
    free = [i for i in params if frozen is None or not frozen[i]]
    symbols = [step.working.loss, *filter(None, [step.working.penalty])]
    symbols += [step.working.gradients[i] for i in free]
    symbols = [each for each in symbols if not readout.omits(mask_of(each))]
    for i in () if readout.omits("update") else params:
        symbols += step.moves(i) if i in free else [step.working.parameters[i]]
    return symbols


def working(readout: Readout, weights: Sequence[int], typing: str = "") -> list[Line]:
    """The loss, each derivative and each update, a line apiece."""
    return [
        _line(readout, each, typing)
        if each.formula
        else [(each.name, role_of(each.name)), (" is frozen, so it stays where it is", "")]
        for each in worked_lines(readout, weights)
    ]


def _line(readout: Readout, symbol: Symbol, typing: str) -> Line:
    """The rule in symbols until its result is known, and then with the numbers put in."""
    filling, formula, role = readout.filling, formula_of(symbol), readout.role(symbol)

    def known(part: Expression) -> Value:
        if not isinstance(part, Symbol):
            return None
        if filling and (part.formula or part.kind == "old"):
            return filling.entries.get(cell_of(part))
        return None if readout.hides(mask_of(part)) else readout.step.value(part)

    name = f"scaled {symbol.name}" if _has_a_real_twin(readout, symbol) else symbol.name
    label = (f"{name} {'←' if mask_of(symbol) == 'update' else '='} ", role)
    if (result := known(symbol)) is None:
        is_recalled = filling and symbol.kind in filling.recalled
        rule = "" if is_recalled else f"{written(formula, number)} = "
        if filling and filling.cursor == cell_of(symbol):
            return [label, (rule, ""), ((typing or UNKNOWN).ljust(8), CURSOR)]
        return [label, (f"{rule}{UNKNOWN}", "faint")]
    return [label, (leading_to(result, formula, known), ""), (number(result), role)]


def _has_a_real_twin(readout: Readout, symbol: Symbol) -> bool:
    """Whether other panels show a different number by this name, in the data's own units."""
    if symbol is readout.step.working.loss:
        return readout.setup.problem.loss_in_data_units(1) != 1
    return symbol.kind == "update" and readout.setup.scale


def unit_notes(readout: Readout, weights: Sequence[int]) -> list[str]:
    """What the table's numbers are measured in, where that is not simply the whole data."""
    setup, step = readout.setup, readout.step
    notes = []
    if setup.batched:
        notes.append(f"This update's batch: {len(step.rows)} of {len(setup.problem.data)} rows.")
    if setup.problem.pulls is not None:
        notes.append("shrink(a, b) moves a towards 0 by b, and stops at 0.")
    if not setup.scale:
        return notes + _powers_in_use(readout, weights)
    notes.append(f"Scaled: {'; '.join(_scaling_rules(readout, weights))}")
    if len(readout.names) == 2 and setup.problem.pipeline.stages[0] is setup.problem.scaling:
        return notes + _way_back(readout)
    digits = digits_to_predict(setup, step.fitted, step.loss, None)
    real = [f"{readout.names[i]} {number(step.fitted[i], digits)}" for i in (*weights, -1)]
    if setup.problem.loss_in_data_units(1) != 1:
        real.append(f"loss {readout.show('loss', step.loss)}")
    return [*notes, f"In the data's own units: {', '.join(real)}"]


def _powers_in_use(readout: Readout, weights: Sequence[int]) -> list[str]:
    names = readout.setup.problem.samples.input_names
    rules = (f"{x.name} = {names[x.index]}" for x in _inputs_of(readout.step.working, weights))
    return ["; ".join(rules)] if readout.setup.degree > 1 else []


def _scaling_rules(readout: Readout, weights: Sequence[int]) -> list[str]:
    working = readout.step.working
    used = {s for i in weights for s in symbols_in(formula_of(working.summed[i]))}
    inputs = [x for x in working.inputs if x in used] or working.inputs[:1]
    rules = [input_rule(readout, x) for x in inputs]
    if not all(rules):
        rules = ["each x is a mix of the standardised inputs, so that none repeats another"]
        if readout.setup.model.penalty:
            rules.append("each weight's λ is restated to match")
    return [*rules, *filter(None, [target_rule(readout)])]


def input_rule(readout: Readout, x: Symbol) -> str:
    """How an input is scaled. It is empty where the inputs are mixed."""
    problem = readout.setup.problem
    formula = problem.pipeline.input_formula(x.index, Symbol(problem.samples.input_names[x.index]))
    if formula is None:
        return ""
    spread = float(problem.scaling.spreads[x.index])
    return f"{x.name} = {written(formula, partial(resolving, spread=spread))}"


def target_rule(readout: Readout) -> str:
    """How the target is scaled, if it is."""
    problem = readout.setup.problem
    target = Symbol(problem.data.target_name)
    if (formula := problem.pipeline.target_formula(target)) is target:
        return ""
    return f"y = {written(formula, partial(resolving, spread=problem.target_spread))}"


def _way_back(readout: Readout) -> list[str]:
    """From a scaled w and b to the real ones."""
    step, problem = readout.step, readout.setup.problem
    (w, b), (real_w, real_b) = step.params.tolist(), step.fitted.tolist()
    centre, spread = float(problem.scaling.centres[0]), float(problem.scaling.spreads[0])
    level = float(problem.to_data_units(0 * step.params)[-1])
    target = partial(resolving, spread=problem.target_spread)
    bias = f"{number(b)} − {operand(real_w)}·{bracketed(resolving(centre, spread))}"
    lines = (
        ("w", f"{number(w)} / {number(spread)}", number(real_w)),
        ("b", f"{bias} + {bracketed(target(level))}" if level else bias, target(real_b)),
    )
    return [f"Real {name} = {how} {equals_sign(how, shown)} {shown}" for name, how, shown in lines]


def title(readout: Readout) -> str:
    moment = "Worked out row by row" if readout.lab.manual else readout.moment
    return moment + (", in scaled units" if readout.setup.scale else "")


def working_height(readout: Readout, weights: int) -> int:
    """How many lines `working` and `unit_notes` take for so many weights, whatever the numbers."""
    params, setup = weights + 1, readout.setup
    lines = {"loss": 1, "gradient": params, "update": params * (1 + len(setup.optimizer.remembers))}
    lines["gradient"] -= setup.freeze_bias
    lines["loss"] += 1 if setup.model.penalty else 0
    notes = sum((setup.batched, setup.problem.pulls is not None))
    notes += 3 if setup.scale else setup.degree > 1
    return notes + sum(count for name, count in lines.items() if not readout.omits(name))

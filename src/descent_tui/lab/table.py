"""The worked table: the arithmetic of the shown update, with the numbers put in."""

from collections.abc import Sequence
from typing import NamedTuple

from descent_tui.core.dataset import numbered
from descent_tui.lab.readout import UNKNOWN, Cell, Readout, role_of
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import column, equals_sign, number, operand
from descent_tui.text.styled import Line, Span, merged

NARROWEST, WIDEST = 9, 13
"""The room for a computed number, without the gap before it."""
_ROOMY = 68
CURSOR = "cursor"
ROW_KINDS = ("prediction", "error", "square", "product")
_ROLES = {"square": "loss"}


class TableColumn(NamedTuple):
    heading: Span
    cells: list[Span]
    total: Span
    width: int


def columns(
    readout: Readout, rows: slice, weights: Sequence[int], width: int | None = None
) -> list[TableColumn]:
    """Some rows of the table, with the columns of some weights, to fit a width if possible."""
    step, data = readout.step, readout.step.rows
    symbols = numbered("x", data.input_count)
    inputs = (
        range(len(symbols)) if len(symbols) <= 2 else sorted({i % len(symbols) for i in weights})
    )
    given = [(symbols[i], "", data.inputs[rows, i]) for i in inputs]
    given.append(("y", "target", data.targets[rows]))
    table = []
    for heading, role, values in given:
        texts = column(values.tolist(), NARROWEST)
        size = max(len(heading), *map(len, texts)) + 2 * (
            width is None or width > _ROOMY * len(weights)
        )
        table.append(TableColumn((heading, role), [(text, "") for text in texts], ("", ""), size))

    computed = step.columns(rows)
    chosen = [*computed[:3], *(computed[3 + i] for i in weights)]
    chosen = [each for each in chosen if not readout.omits(each.kind)]
    spare = (width or 999) - sum(each.width + 1 for each in table) - 1
    size = max(NARROWEST, min(WIDEST, spare // max(1, len(chosen)) - 1))
    for heading, kind, values in chosen:
        role = _ROLES.get(kind, kind)
        unsummed = kind == "prediction" or (kind == "error" and readout.omits("gradient"))
        if readout.filling:
            cells = [Cell(kind, row) for row in range(len(data))[rows]] + [Cell(f"sum-{kind}")]
            spans = [_entry(readout, cell, "") for cell in cells]
        elif readout.hides(kind):
            spans = [(UNKNOWN, "faint")] * (len(values) + 1)
        else:
            texts = column([*values.tolist(), *([] if unsummed else [step.sums[heading]])], size)
            spans = [(text, "") for text in texts] + [("", "")] * unsummed
        total = ("", "") if unsummed else (spans[-1][0], spans[-1][1] or role)
        needed = max(size, *(len(text) for text, _ in spans))
        table.append(TableColumn((heading, role), spans[:-1], total, needed))
    return table


def within(table: list[TableColumn], width: int) -> list[TableColumn]:
    """The table less the columns that do not fit, since a number is never cut off."""
    table = list(table)
    while len(table) > 1 and 1 + sum(each.width + 1 for each in table) > width:
        # The prediction can be told from y and e, so it is the first to go.
        headings = [each.heading[0] for each in table]
        table.pop(headings.index("ŷ") if "ŷ" in headings else 0)
    return table


def _entry(readout: Readout, cell: Cell, role: str) -> Span:
    assert readout.filling
    if cell in readout.filling.entries:
        return number(readout.filling.entries[cell]), role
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

    rows = [line(spans) for spans in zip(*(each.cells for each in table), strict=True)]
    summed = any(each.total[0] for each in table)
    totals = line([each.total for each in table])
    mark = spell("Σ") if summed else " "
    totals[0] = (mark + totals[0][0][len(mark) :], totals[0][1])
    return [line([each.heading for each in table]), *rows, totals]


def working(readout: Readout, weights: Sequence[int], typing: str = "") -> list[Line]:
    """The loss, each derivative and each update, a line apiece."""
    step, model = readout.step, readout.setup.model
    params = [*weights, len(readout.names) - 1]
    headings = model.summed_columns(step.rows)
    n, twice = len(step.rows), f"{model.factor}·" if model.factor != 1 else ""
    lines: list[Line] = []

    def value(cell: Cell, true: float) -> float | None:
        if readout.filling:
            return readout.filling.entries.get(cell)
        return None if readout.hides(cell.kind.removeprefix("sum-")) else true

    def add(cell: Cell, label: Span, rule: str, numbers: str | None, true: float) -> None:
        """The rule in symbols until its result is known, and then with the numbers put in."""
        known = value(cell, true)
        if known is not None:
            sign = equals_sign(numbers, known) if numbers else "="
            lines.append([label, (f"{numbers or rule} {sign} ", ""), (number(known), label[1])])
        elif readout.filling and readout.filling.cursor == cell:
            lines.append([label, (f"{rule} = ", ""), ((typing or UNKNOWN).ljust(8), CURSOR)])
        else:
            lines.append([label, (f"{rule} = {UNKNOWN}", "faint")])

    if not readout.omits("loss"):
        heading, total = next(iter(step.sums.items()))
        put_in = value(Cell("sum-square"), total)
        numbers = None if put_in is None else f"{number(put_in)} / {n}"
        add(Cell("loss"), ("L = ", "loss"), f"Σ {heading} / n", numbers, step.state.loss)
    for i in () if readout.omits("gradient") else params:
        put_in = value(
            Cell("sum-error" if i == params[-1] else "sum-product"), step.sums[headings[i]]
        )
        numbers = None if put_in is None else f"{twice}{operand(put_in)} / {n}"
        label = (f"∂L/∂{readout.names[i]} = ", "gradient")
        add(Cell("gradient", i), label, f"{twice}Σ {headings[i]} / n", numbers, step.gradient[i])
    for i in () if readout.omits("update") else params:
        name, role = readout.names[i], role_of(readout.names[i])
        if readout.setup.freeze_bias and i == params[-1]:
            lines.append([(name, role), (" is frozen, so it stays where it is", "")])
            continue
        for symbol, template, operands, result in step.workings(i):
            if readout.filling:
                entries = readout.filling.entries
                operands = (
                    entries[Cell("old", i)],
                    operands[1],
                    entries.get(Cell("gradient", i), 0),
                )
            label = (f"{symbol}({name}) ← " if symbol else f"{name} ← ", role)
            rule = f"{name} − η·∂L/∂{name}" if not readout.setup.optimizer.memory_size else "…"
            numbers = template.format(number(operands[0]), *map(operand, operands[1:]))
            add(Cell("update", i), label, rule, numbers, result)
    return lines


def unit_notes(readout: Readout, weights: Sequence[int]) -> list[str]:
    """What the table's numbers are measured in, where that is not simply the whole data."""
    setup, step = readout.setup, readout.step
    notes = []
    if setup.batched:
        notes.append(f"This update's batch: {len(step.rows)} of {len(setup.data)} rows.")
    if not setup.scale:
        return notes
    scaling, count = setup.problem.scaling, setup.data.input_count

    def rule(symbol: str, name: str, centre: float, spread: float) -> str:
        return f"{symbol} = ({name} − {operand(centre)}) / {number(spread)}"

    inputs = sorted({i % count for i in weights})
    names = list(zip(numbered("x", count), setup.data.input_names, strict=True))
    rules = [rule(*names[i], scaling.centres[i], scaling.spreads[i]) for i in inputs]
    if setup.model.scales_targets:
        rules.append(
            rule("y", setup.data.target_name, scaling.target_centre, scaling.target_spread)
        )
    notes.append(f"Scaled: {'; '.join(rules)}")
    if len(readout.names) == 2:
        (w, b), (real_w, real_b) = step.params.tolist(), step.fitted.tolist()
        for name, worked, result in (
            ("w", f"{number(w)} / {number(scaling.spreads[0])}", real_w),
            ("b", f"{number(b)} − {operand(real_w)}·{operand(scaling.centres[0])}", real_b),
        ):
            notes.append(f"Real {name} = {worked} {equals_sign(worked, result)} {number(result)}")
    else:
        real = (f"{readout.names[i]} {number(step.fitted[i])}" for i in (*weights, -1))
        loss = [f"loss {readout.show('loss', step.loss)}"] * setup.model.scales_targets
        notes.append(f"In the data's own units: {', '.join([*real, *loss])}")
    return notes


def title(readout: Readout) -> str:
    return readout.moment + (", in scaled units" if readout.setup.scale else "")

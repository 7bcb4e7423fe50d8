"""Which columns of a table are the inputs and the target, from what was asked for."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from typing import TYPE_CHECKING, NamedTuple

from descent_tui import limits
from descent_tui.datafiles import columns, labels
from descent_tui.datafiles.cells import is_missing
from descent_tui.datafiles.columns import Column, ColumnsNeeded, folded
from descent_tui.datafiles.rows import ReportFraction
from descent_tui.errors import InputError

if TYPE_CHECKING:
    from descent_tui.datafiles.table import Table


class HoldsLabels(InputError):
    """The target was to be read as numbers, and is words."""

    def __init__(self, fact: str) -> None:
        super().__init__(
            f"{fact} Pass two_labels=True, which takes up to {limits.LABELS} labels, and train "
            "Logistic() or Classifier()."
        )
        self.fact = fact


class Choice(NamedTuple):
    inputs: Sequence[Column]
    target: Column
    notes: list[str]
    optional: Sequence[Column]
    """The inputs that only `all` asked for. One that turns out unusable is left out."""
    left_out: dict[Column, str]


def choose(
    table: "Table",
    x: Sequence[str | Column],
    y: str | Column | None,
    two_labels: bool,
    tick: ReportFraction,
) -> Choice:
    source, every = table.origin.name, table.columns
    named = [wanted for wanted in x if not columns.means_all(wanted, every)]
    inputs = [column for wanted in named for column in columns.find_several(wanted, every, source)]
    columns.check_inputs(inputs, source)
    target = None if y is None else columns.find(y, every, source)
    target = _checked_target(table, inputs, target, two_labels, tick)
    if len(named) == len(x):
        return Choice(*columns.complete(inputs, target, every, source), (), {})
    if not target:
        raise ColumnsNeeded(
            f"--x all needs --y, to say what to predict. {source} has: {columns.listed(every)}."
        )
    others = [column for column in every if column != target and column not in inputs]
    left_out = _not_inputs(others, every)
    optional = [column for column in others if column not in left_out]
    columns.check_inputs([*inputs, *(c for c in optional if c.holds_numbers)], source)
    chosen = [column for column in every if column in inputs or column in optional]
    return Choice(chosen, target, [], optional, left_out)


def _not_inputs(others: Sequence[Column], every: Sequence[Column]) -> dict[Column, str]:
    filled = [column for column in others if column.values]
    counters = columns.row_counters(filled, every)
    counters += [column for column in filled if folded(column.name) == "id"]
    if len(filled) == 1:  # hours of 1, 2, 3 are the input when nothing else could be
        counters = []
    return {
        column: "only numbers the rows" if column.values else "has no values"
        for column in others
        if column in counters or not column.values
    }


def _checked_target(
    table: "Table",
    inputs: Sequence[Column],
    target: Column | None,
    two_labels: bool,
    tick: ReportFraction,
) -> Column | None:
    source = table.origin.name
    free = [column for column in table.columns if column not in inputs]
    if two_labels and not target:
        pairs = list(islice(_with_labels(table, free, 2, tick), 2))
        if not pairs:
            words = [column for column in free if not column.holds_numbers]
            pairs = list(islice(_with_labels(table, words, limits.LABELS, tick), 2))
        if len(pairs) > 1 and not all(column.is_numeric for column in pairs):
            raise ColumnsNeeded(
                f"{source} has several columns of labels, such as "
                f"{columns.listed(pairs)}. Choose what to predict with --y, and the inputs "
                "with --x."
            )
        return pairs[0] if len(pairs) == 1 else None
    needed = 1 if inputs else 2
    if not two_labels and (target or sum(column.holds_numbers for column in free) < needed):
        among = [target] if target else free
        texts = [column for column in among if not (column.holds_numbers or column.date_step)]
        for column in _with_labels(table, texts, limits.LABELS, tick):
            raise HoldsLabels(f"{source}: column {column} holds labels, not numbers.")
    return target


def _with_labels(
    table: "Table", among: Sequence[Column], most: int, tick: ReportFraction
) -> Iterator[Column]:
    for column in among:
        met = set(map(labels.key_of, column.values))
        if len(met) == 1:
            # The rows may be sorted by label, so that the first ones all have the same.
            for batch in table.body():
                tick(0)
                cells = set(table.cells(column, batch))
                met.update(map(labels.key_of, filterfalse(is_missing, cells)))
                if met == {"+"} and "-" in map(str.strip, cells):  # beside a plus, it is no gap
                    met.add("-")
                if len(met) > 1:
                    break
        if len(met) == 2 or 2 < len(met) <= min(most, len(column.values) / 2):
            yield column

"""One pass over a table, which reads some of its columns and finds the rows that are data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from descent_tui.core.dataset import Matrix
from descent_tui.datafiles import summaries
from descent_tui.datafiles.cells import Decimal
from descent_tui.datafiles.codes import Reader, Values
from descent_tui.datafiles.columns import Column
from descent_tui.datafiles.data_rows import Body
from descent_tui.datafiles.gaps import suspected_marks
from descent_tui.datafiles.number_reader import NumberReader
from descent_tui.datafiles.rows import ReportFraction, part
from descent_tui.datafiles.text_readers import Unusable, WordReader
from descent_tui.errors import InputError
from descent_tui.text.numbers import counted

if TYPE_CHECKING:
    from descent_tui.datafiles.table import Table

Mask = NDArray[np.bool_]


@dataclass(repr=False, eq=False)
class Samples:
    table: "Table"
    lines: NDArray[np.int64]
    """Where each row is in the source."""
    values: dict[Reader, Values]
    numbers: Matrix
    """The values of the readers of numbers, a row for each."""
    is_data: Mask
    """False for a total or a summary."""
    notes: list[str]
    doubts: list[int]
    """The lines that may be summaries too."""
    left_out: dict[Column, str]
    """The optional columns that could not be read, and why."""

    def complete(self) -> Mask:
        """The rows of data that have every value."""
        kept = self.is_data.copy()
        for values in self.values.values():
            kept &= ~np.isnan(values.numbers)
        return kept

    def without_gaps(self) -> tuple["Samples", tuple[int, ...]]:
        """The complete rows, with notes on them, and the lines that were skipped."""
        kept, origin = self.complete(), self.table.origin
        if not kept.any():
            empty = [reader for reader, each in self.values.items() if np.isnan(each.numbers).all()]
            names = " or ".join(dict.fromkeys(str(each.column) for each in empty or self.values))
            raise InputError(
                f"{origin.name} has no usable rows: each one lacks a value in column "
                f"{names}. Fill them in, or choose other columns with --x and --y."
            )
        numbers = self.numbers if kept.all() else self.numbers.compress(kept, axis=1)
        numeric = [reader for reader in self.values if isinstance(reader, NumberReader)]
        own = dict(zip(numeric, map(Values, numbers), strict=True))
        values = {
            reader: own[reader] if reader in numeric else each.rows(kept)
            for reader, each in self.values.items()
        }
        lines, skipped = self.lines[kept], tuple(self.lines[self.is_data & ~kept].tolist())

        notes = [*self.notes, *suspected_marks([reader.column for reader in numeric], numbers)]
        if skipped:
            count = counted(len(skipped), "row", commas=True)
            notes.append(f"Skipped {count} with a missing value: {origin.listed(skipped)}.")
        if self.doubts:
            notes.append(
                "Used as data, so delete any that is a total or summary: "
                f"{origin.listed(self.doubts)}."
            )
        if numeric and (back := summaries.unlabelled_summary(numbers)):
            notes.append(
                f"The numbers on {origin.listed([lines[-back]])} are the sums of those "
                "above. They were used as data: delete them if they are totals."
            )
        every = np.ones(len(lines), bool)
        return Samples(self.table, lines, values, numbers, every, notes, [], self.left_out), skipped


def read_samples(
    table: "Table",
    readers: Sequence[Reader],
    decimals: Sequence[Decimal | None],
    progress: ReportFraction | None,
    optional: Collection[Reader] = (),
) -> Samples:
    """`decimals` has each reader's decimal mark, for when its own cells show none."""
    body = table.body()
    lines, labelled, failed = _feed(table, body, readers, optional, part(progress, 0, 0.6))
    numeric = [reader for reader in readers if isinstance(reader, NumberReader)]
    proven = table.proven.union(*(reader.proven for reader in numeric))
    for reader, decimal in zip(readers, decimals, strict=True):
        if isinstance(reader, NumberReader):
            reader.settle(decimal, proven, table.separator)
    numbers = _converted(numeric, len(lines), part(progress, 0.6, 1))
    numbers[np.isin(numbers, table.gaps.numbers)] = np.nan

    values: dict[Reader, Values] = {}
    for reader in readers:
        if isinstance(reader, NumberReader):
            values[reader] = Values(numbers[numeric.index(reader)])
        elif reader.column not in failed:
            labels = reader.labels if isinstance(reader, WordReader) else ()
            values[reader] = Values(reader.values(), labels)

    totals, doubts = summaries.find(labelled, numbers)
    body.summaries += lines[totals].tolist()
    is_data = np.ones(len(lines), bool)
    is_data[totals] = False
    notes = [*table.notes, *body.notes(), *chain.from_iterable(r.notes for r in numeric)]
    return Samples(table, lines, values, numbers, is_data, notes, lines[doubts].tolist(), failed)


def _feed(
    table: "Table",
    body: Body,
    readers: Sequence[Reader],
    optional: Collection[Reader],
    progress: ReportFraction,
) -> tuple[NDArray[np.int64], dict[int, str], dict[Column, str]]:
    """Returns each row's line, the labels that name a statistic, and the columns that failed."""
    lines, count = [], 0
    labelled: dict[int, str] = {}
    failed: dict[Column, str] = {}
    measured = [reader.column for reader in readers if not isinstance(reader, WordReader)]
    texts = [c for c in table.columns if not c.is_numeric and c not in measured]
    for batch in body:
        progress(batch.done)
        if not batch.lines:
            continue
        for reader in (reader for reader in readers if reader.column not in failed):
            try:
                reader.add(batch.lines, table.cells(reader.column, batch))
            except Unusable as problem:
                if reader not in optional:
                    raise
                failed[reader.column] = problem.reason
        for column in texts:
            labelled.update(summaries.labels_in(table.cells(column, batch), count))
        count += len(batch.lines)
        lines.append(_as_array(batch.lines))
    return np.concatenate(lines), labelled, failed


def _as_array(lines: Sequence[int]) -> NDArray[np.int64]:
    return np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)


def _converted(readers: Sequence[NumberReader], rows: int, progress: ReportFraction) -> Matrix:
    """A row of numbers for each reader, with NaN for a missing value."""
    values = np.empty((len(readers), rows))
    for index, reader in enumerate(readers):
        pieces, count = [], 0
        for piece in reader.values():
            pieces.append(piece)
            count += len(piece)
            progress((index + count / rows) / len(readers))
        values[index] = np.concatenate(pieces)
    return values

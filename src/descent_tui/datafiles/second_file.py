"""A file to test on or to predict is read as the training file was: by the same columns, labels,
units, decimal mark and first date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

from descent_tui.core.dataset import Dataset, Matrix
from descent_tui.datafiles import columns
from descent_tui.datafiles.cells import Decimal, shown
from descent_tui.datafiles.codes import Code, LabelCode, NumberCode, Values
from descent_tui.datafiles.coding import FileCoding, check_labels, check_symbol, coding_of
from descent_tui.datafiles.columns import Column
from descent_tui.datafiles.layout import Expected
from descent_tui.datafiles.reading import read_table
from descent_tui.datafiles.rows import ReportFraction, part
from descent_tui.datafiles.samples import Mask, Samples, read_samples
from descent_tui.datafiles.table import Table
from descent_tui.errors import InputError
from descent_tui.text.numbers import counted


@dataclass(repr=False, eq=False)
class NewRows:
    """The rows of a file that needs no target."""

    table: Table
    inputs: Matrix
    """Of the complete rows."""
    is_complete: Mask
    """For each row, whether it has every input."""
    notes: Sequence[str]
    _is_data: Mask

    def batches(self) -> Iterator[list[list[str]]]:
        """Every column's cells as they were written, some thousand rows at a time."""
        first = 0
        tidied = str.strip if self.table.separator else shown  # only a workbook stores numbers
        for batch in self.table.body():
            is_data = self._is_data[first : first + len(batch.lines)].tolist()
            first += len(is_data)
            cells = (self.table.written(column, batch) for column in self.table.columns)
            yield [list(map(tidied, compress(each, is_data))) for each in cells]


def read_like(
    path: Path | str,
    data: Dataset,
    *,
    decimal: Decimal | None = None,
    progress: ReportFraction | None = None,
) -> Dataset:
    """The samples in a file with the same columns as `data`, to test on."""
    coding = coding_of(data)
    target = LabelCode(coding.target.column, data.labels) if data.labels else coding.target
    if not data.labels and isinstance(target, LabelCode):  # its labels were 0 and 1
        target = NumberCode(target.column)
    codes = (*coding.codes, target)
    samples, skipped = _read(path, coding, codes, decimal, progress).without_gaps()
    *inputs, targets = _checked(samples, codes)
    return Dataset(
        coding.encoded(inputs),
        target.places(targets).astype(float) if isinstance(target, LabelCode) else targets.numbers,
        input_names=data.input_names,
        target_name=data.target_name,
        name=samples.table.name,
        labels=data.labels,
        skipped_lines=skipped,
        notes=tuple(samples.notes),
        coding=data.coding,
    )


def read_new_rows(
    path: Path | str,
    data: Dataset,
    *,
    decimal: Decimal | None = None,
    progress: ReportFraction | None = None,
) -> NewRows:
    """The rows of a file with the same input columns as `data`, to predict."""
    coding = coding_of(data)
    every = _read(path, coding, coding.codes, decimal, progress)
    samples, skipped = every.without_gaps()
    notes = list(every.notes)
    if skipped:
        where = every.table.origin.listed(skipped)
        notes.append(
            f"No prediction for {counted(len(skipped), 'row', commas=True)} with a gap: {where}."
        )
    inputs = coding.encoded(_checked(samples, coding.codes))
    return NewRows(every.table, inputs, every.complete()[every.is_data], notes, every.is_data)


def _read(
    path: Path | str,
    coding: FileCoding,
    codes: Sequence[Code],
    decimal: Decimal | None,
    progress: ReportFraction | None,
) -> Samples:
    first, wanted = coding.format, [code.column for code in codes]
    table = read_table(
        path,
        encoding=first.encoding,
        missing=first.missing,
        progress=part(progress, 0, 0.1),
        expected=Expected([column.name for column in wanted if column.is_named], first.separator),
    )
    found, notes = _columns(table, wanted, coding)
    readers = [code.reader(column, table.origin) for code, column in zip(codes, found, strict=True)]
    marks = [(code.decimal if isinstance(code, NumberCode) else None) or decimal for code in codes]
    samples = read_samples(table, readers, marks, part(progress, 0.1, 1))
    samples.notes += notes
    return samples


def _checked(samples: Samples, codes: Sequence[Code]) -> list[Values]:
    for code, (reader, values) in zip(codes, samples.values.items(), strict=True):
        check_symbol(code, reader)
        check_labels(code, values, samples.lines, samples.table.origin)
    return list(samples.values.values())


def _columns(
    table: Table, wanted: Sequence[Column], coding: FileCoding
) -> tuple[list[Column], list[str]]:
    """By name where both files have names, and otherwise by place."""
    source, every = table.origin.name, table.columns
    if all(any(column.is_named for column in each) for each in (wanted, every)):
        found = [_namesake(column, every) for column in wanted]
        if lacking := [str(column) for column, own in zip(wanted, found, strict=True) if not own]:
            raise InputError(
                f"{source} lacks {'columns' if lacking[1:] else 'the column'} "
                f"{', '.join(dict.fromkeys(lacking))} of the training file. It has: "
                f"{columns.listed(every)}."
            )
        return [column for column in found if column], []
    numbers = range(1, coding.format.width + 1)
    used = sorted({column.number for column in wanted})
    but_target = [number for number in numbers if number != coding.target.column.number]
    for places in (list(numbers), used, but_target):
        if len(places) == len(every) and set(used) <= set(places):
            named = any(column.is_named for column in (*wanted, *every))
            notes = ["Only one file names its columns, so they are matched by their order."]
            return [every[places.index(column.number)] for column in wanted], notes if named else []
    count = counted(len(every), "column", commas=True)
    raise InputError(
        f"{source} has {count}, and there are no names to match them by. "
        f"Give it all {coding.format.width} columns of the training file, or just "
        f"{', '.join(map(str, used))}, in the same order."
    )


def _namesake(column: Column, among: Sequence[Column]) -> Column | None:
    """Of several with its name, the one in its place."""
    matches = columns.matching(column.name, among)
    in_place = [each for each in matches if each.number == column.number]
    return next(iter(in_place if matches[1:] else matches), None)

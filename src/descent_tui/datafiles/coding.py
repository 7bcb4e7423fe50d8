"""What was learned of a file's columns, so that other rows can be read in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.datafiles.cells import stored
from descent_tui.datafiles.codes import Code, LabelCode, NumberCode, Reader, Values
from descent_tui.datafiles.columns import Column
from descent_tui.datafiles.number_reader import NumberReader
from descent_tui.datafiles.rows import Origin
from descent_tui.datafiles.text_readers import WordReader
from descent_tui.errors import InputError
from descent_tui.text.numbers import counted
from descent_tui.text.safe import quoted

if TYPE_CHECKING:
    from descent_tui.datafiles.table import Table


class Format(NamedTuple):
    """How a file was laid out and opened."""

    width: int
    separator: str = ","
    encoding: str | None = None
    missing: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: "Table") -> Self:
        return cls(len(table.columns), table.separator, table.encoding, table.missing)


@dataclass(repr=False)
class FileCoding:
    codes: tuple[Code, ...]
    target: Code
    format: Format

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for code in self.codes for name in code.names)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(code.column.name for code in self.codes)

    @property
    def is_plain(self) -> bool:
        return all(isinstance(code, NumberCode) for code in self.codes)

    @property
    def notes(self) -> list[str]:
        return [code.note for code in self.codes if code.note]

    def fitted_on(self, columns: Sequence[Values]) -> Self:
        pairs = zip(self.codes, columns, strict=True)
        return replace(self, codes=tuple(code.fitted_on(values) for code, values in pairs))

    def encoded(self, columns: Sequence[Values]) -> Matrix:
        """A row of inputs for each sample."""
        inputs = np.empty((len(self.names), len(columns[0].numbers)))
        for code, values, block in zip(self.codes, columns, self._blocks(inputs), strict=True):
            block[:] = code.inputs(values)
        return inputs.T

    def decoded(self, inputs: Matrix) -> list[Values]:
        pairs = zip(self.codes, self._blocks(inputs.T), strict=True)
        return [code.values(block) for code, block in pairs]

    def cells(self, inputs: Vector) -> list[str]:
        pairs = zip(self.codes, self.decoded(inputs[None]), strict=True)
        return [code.cell(values, 0) for code, values in pairs]

    def inputs(self, rows: Sequence[Sequence[object]]) -> Matrix:
        if not rows or any(len(row) != len(self.codes) for row in rows):
            count = counted(len(self.codes), "value", commas=True)
            raise InputError(f"A sample has {count}: {', '.join(self.columns)}.")
        origin, lines = Origin("Your values", "row"), np.arange(1, len(rows) + 1)
        columns = []
        for code, cells in zip(self.codes, zip(*rows, strict=True), strict=True):
            values = _read(code, list(map(stored, cells)), origin)
            for row in np.flatnonzero(np.isnan(values.numbers)):
                raise origin.error(lines[row], f"there is no value for {code.column}.")
            check_labels(code, values, lines, origin)
            columns.append(values)
        return self.encoded(columns)

    def refitted(self, training: Dataset, held_out: Dataset) -> tuple[Dataset, Dataset]:
        if self.is_plain:
            return training, held_out
        known, held = self._columns_of(training), self._columns_of(held_out)
        coding = self.fitted_on(known)
        if coding == self:
            return training, held_out
        if not coding.names:
            raise InputError(f"{' '.join(coding.notes)} Hold out fewer rows, or try another seed.")
        notes = [note for note in training.notes if note not in self.notes] + coding.notes
        for code, values in zip(coding.codes, held, strict=True):
            if isinstance(code, LabelCode) and (rows := np.flatnonzero(code.unseen(values))).size:
                unseen = ", ".join(dict.fromkeys(quoted(values.label(at)) for at in rows.tolist()))
                count = counted(len(rows), "held-out row", commas=True)
                notes.append(
                    f"No training row has {unseen} in column {code.column}, so in "
                    f"{count} it is read as {quoted(code.labels[0])}."
                )

        def restated(data: Dataset, columns: Sequence[Values]) -> Dataset:
            inputs = coding.encoded(columns)
            return replace(
                data, inputs=inputs, input_names=coding.names, notes=tuple(notes), coding=coding
            )

        return restated(training, known), restated(held_out, held)

    def _columns_of(self, data: Dataset) -> list[Values]:
        """Decoded one at a time, so that the inputs are never all copied."""
        inputs = data.columns()
        return [code.values(np.array([*islice(inputs, len(code.names))])) for code in self.codes]

    def _blocks(self, inputs: Matrix) -> list[Matrix]:
        """Each column's rows of a matrix that has a row for each input."""
        return np.split(inputs, np.cumsum([len(code.names) for code in self.codes[:-1]], dtype=int))


def coding_of(data: Dataset) -> FileCoding:
    """Data that came from no file is like a file of numbers under its names."""
    if isinstance(data.coding, FileCoding):
        return data.coding
    names = enumerate((*data.input_names, data.target_name), 1)
    *codes, target = (NumberCode(Column(name, number, True)) for number, name in names)
    return FileCoding(tuple(codes), target, Format(len(codes) + 1))


def check_labels(code: Code, values: Values, lines: NDArray[np.int64], origin: Origin) -> None:
    if isinstance(code, LabelCode) and (unseen := code.unseen(values)).any():
        row = int(unseen.argmax())
        raise origin.error(
            lines[row],
            f"{quoted(values.label(row))} in column {code.column} is a label that no training row "
            f"has, so the model cannot use it. It knows {', '.join(map(quoted, code.labels))}.",
        )


def check_symbol(code: Code, reader: Reader) -> None:
    if not (isinstance(code, NumberCode) and isinstance(reader, NumberReader)):
        return
    seen = reader.with_symbol
    # With no currency in the training file any may be meant, but 50% is not 0.5.
    if seen and seen.numeral.unit != code.symbol and (code.symbol or seen.numeral.unit == "%"):
        own = f"is in {quoted(code.symbol)}" if code.symbol else "has plain numbers"
        raise reader.origin.error(
            seen.line,
            f"{seen} in column {code.column} has a different unit from the training file, which "
            f"{own}. Write both in one way.",
        )


def _read(code: Code, cells: list[str], origin: Origin) -> Values:
    reader = code.reader(code.column, origin)
    reader.add(range(1, len(cells) + 1), cells)
    if not isinstance(reader, NumberReader):
        return Values(reader.values(), reader.labels if isinstance(reader, WordReader) else ())
    reader.settle(code.decimal if isinstance(code, NumberCode) else None, set(), ",")
    check_symbol(code, reader)
    return Values(np.concatenate(list(reader.values())))

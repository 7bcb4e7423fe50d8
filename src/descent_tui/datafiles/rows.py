"""Rows of text cells, whatever they came from, and how a message points at them."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, Protocol

from descent_tui.errors import InputError

ReportFraction = Callable[[float], None]
"""Called often with the fraction done. It may raise to cancel."""

Row = list[str]

_RUNS_LISTED = 8


@dataclass(frozen=True)
class Grid:
    """Rows of equal length in one flat list, so that a column is a slice.

    One unused cell follows each row.
    """

    cells: list[str]
    width: int

    def __iter__(self) -> Iterator[Row]:
        starts = range(0, len(self.cells), self.width + 1)
        return (self.cells[start : start + self.width] for start in starts)


class Batch(NamedTuple):
    """Rows that take a few milliseconds to read, with the line on which each starts."""

    lines: Sequence[int]
    rows: list[Row] | Grid
    done: float

    def column(self, at: int) -> list[str]:
        if isinstance(self.rows, Grid):
            return self.rows.cells[at :: self.rows.width + 1]
        return list(map(itemgetter(at), self.rows))

    def widths(self) -> set[int]:
        return {self.rows.width} if isinstance(self.rows, Grid) else set(map(len, self.rows))


class RowSource(Protocol):
    """Rows are made afresh on each pass: 100 MB of text would be gigabytes as cells."""

    @property
    def separator(self) -> str:
        """What stands between cells: a space for any blank gap, nothing in a workbook."""

    def batches(self) -> Iterator[Batch]: ...


@dataclass(frozen=True)
class Origin:
    """The source's name in messages, and its word for a line: "line" or "row"."""

    name: str
    unit: str = "line"

    def at(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.at(line)}: {problem}")

    def listed(self, lines: Sequence[int]) -> str:
        """`line 4`, or `lines 4, 7-9 and 12 more`."""
        runs: list[list[int]] = []
        rest = ""
        for index, line in enumerate(lines):
            if runs and line == runs[-1][1] + 1:
                runs[-1][1] = line
            elif len(runs) < _RUNS_LISTED:
                runs.append([line, line])
            else:
                rest = f" and {len(lines) - index:,} more"
                break
        spans = ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in runs)
        return f"{self.unit}{'' if len(lines) == 1 else 's'} {spans}{rest}"


def part(progress: ReportFraction | None, start: float, end: float) -> ReportFraction:
    """Progress for one stage of a longer job."""

    def report(done: float) -> None:
        if progress:
            progress(start + (end - start) * done)
            # Let the screen's thread run. NumPy frees the interpreter lock too briefly for
            # another thread to take it, yet often enough that none is ever handed it.
            if threading.current_thread() is not threading.main_thread():
                time.sleep(0)

    return report

"""Rows of text cells, whatever they came from, and how a message points at them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from descent_tui.errors import InputError

Progress = Callable[[float], None]
"""Called often with the fraction done. It may raise to cancel."""

Row = list[str]

_RUNS_LISTED = 8


class Batch(NamedTuple):
    """A few milliseconds' worth of rows, with the line on which each starts."""

    lines: Sequence[int]
    rows: list[Row]
    done: float


class Source(Protocol):
    """Rows are made afresh on each pass: 100 MB of text would be gigabytes as cells."""

    @property
    def separator(self) -> str:
        """What stands between cells: a space for any blank gap, nothing in a workbook."""

    def batches(self) -> Iterator[Batch]: ...


@dataclass(frozen=True)
class Origin:
    """What the user calls the source, and its lines."""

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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def part(progress: Progress | None, start: float, end: float) -> Progress:
    """Progress for one stage of a longer job."""

    def report(done: float) -> None:
        if progress:
            progress(start + (end - start) * done)

    return report

"""Text becomes rows of cells, in each of the ways that people separate them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice, pairwise

from descent_tui import limits
from descent_tui.datafiles.rows import Batch, Grid, Origin, Row
from descent_tui.errors import InputError

_CHUNK = 32_000
_LONGEST_LINE = 1_000_000
_LINE_END = re.compile(r"\r\n?|\n")
# A no-break space between digits is a thousands mark, not a gap.
_TOKEN = re.compile(r'"([^"]*)"(?!\S)|((?:\S|(?<=[0-9])[\u00a0\u202f](?=[0-9]{3}))+)')
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def chunks(text: str, origin: Origin) -> Iterator[tuple[str, float]]:
    """Whole lines, a few thousand at a time and each ending in \\n, with the fraction done."""
    start = count = 0
    while start < len(text):
        found = _LINE_END.search(text, start + _CHUNK, start + _LONGEST_LINE)
        end = found.end() if found else start + _LONGEST_LINE
        # Files joined end to end keep their byte-order marks, and DOS ends a file with ^Z.
        chunk = text[start:end].replace("\ufeff", "").rstrip("\x1a")
        if "\r" in chunk:
            chunk = chunk.replace("\r\n", "\n").replace("\r", "\n")
        chunk = chunk.removesuffix("\n") + "\n"
        count += chunk.count("\n")
        if not found and end < len(text):
            raise origin.error(
                count,
                f"this line is too long for a row; the limit is {limits.COLUMNS} columns and "
                f"about {_LONGEST_LINE:,} characters. Put each sample on a line of its own.",
            )
        yield chunk, min(1, end / len(text))
        start = end


class QuoteError(InputError):
    """A quote mark opens a cell that runs on over other rows."""

    def __init__(self, origin: Origin, line: int) -> None:
        super().__init__(
            f'{origin.at(line)}: a cell here runs on too far, as when a quote mark (") is never '
            "closed. Close the quote or remove it."
        )


@dataclass(frozen=True)
class Separated:
    """Cells with one character between them, quoted as in CSV."""

    text: str
    origin: Origin
    separator: str

    def batches(self) -> Iterator[Batch]:
        return self._quoted() if '"' in self.text else self._unquoted()

    def _unquoted(self) -> Iterator[Batch]:
        """With no quotes to mind, a whole chunk is split in one call."""
        mark, first = self.separator, 1
        for chunk, done in chunks(self.text, self.origin):
            count, width = chunk.count("\n"), chunk.count(mark, 0, chunk.index("\n")) + 1
            cells = chunk.replace("\n", f"{mark}\n{mark}").split(mark)
            cells.pop()
            rows: Grid | list[Row] = Grid(cells, width)
            if cells[width :: width + 1] != ["\n"] * count:
                rows = [line.split(mark) for line in chunk.split("\n")[:-1]]
            yield Batch(range(first, first + count), rows, done)
            first += count

    def _quoted(self) -> Iterator[Batch]:
        fed, done = 0, 0.0

        def feed() -> Iterator[list[str]]:
            nonlocal fed, done
            for chunk, fraction in chunks(self.text, self.origin):
                lines = io.StringIO(chunk).readlines()
                fed, done = fed + len(lines), fraction
                yield lines

        reader = csv.reader(
            chain.from_iterable(feed()), delimiter=self.separator, skipinitialspace=True
        )
        while True:
            first = reader.line_num + 1
            rows: list[Row] = []
            try:
                rows.extend(islice(reader, 1))
                rows.extend(islice(reader, fed - reader.line_num))
            except csv.Error:
                raise QuoteError(self.origin, _starts(first, rows)[-1]) from None
            if not rows:
                return
            lines: Sequence[int] = range(first, reader.line_num + 1)
            yield Batch(lines if len(lines) == len(rows) else _starts(first, rows)[:-1], rows, done)


def _starts(first: int, rows: list[Row]) -> list[int]:
    """The line on which each row starts, and the next, where cells may hold line breaks."""
    return list(accumulate((1 + "".join(row).count("\n") for row in rows), initial=first))


@dataclass(frozen=True)
class Spaced:
    """Cells with blank space between them."""

    text: str
    origin: Origin
    split: Callable[[str], Row]
    separator: str = " "

    def batches(self) -> Iterator[Batch]:
        first = 1
        for chunk, done in chunks(self.text, self.origin):
            lines = chunk.split("\n")[:-1]
            yield Batch(range(first, first + len(lines)), list(map(self.split, lines)), done)
            first += len(lines)


def at_any_gap(line: str) -> Row:
    if line.isascii() and '"' not in line:
        return line.split()
    return [inside or bare for inside, bare in _TOKEN.findall(line)]


def at_wide_gaps(line: str) -> Row:
    cells = _WIDE_GAP.split(line.strip())
    return cells if len(cells) > 1 else at_any_gap(line)


def at_positions(header: str, lines: Sequence[str]) -> Callable[[str], Row]:
    """Split where all these lines are blank, so that cells may be empty or hold spaces."""
    filled = _filled(lines)
    both = _filled([header, *lines])
    # A word of a long name that stands over no values belongs to the nearest column.
    spans = [found.span() for found in re.finditer("x+", both)]
    columns = [(start, end) for start, end in spans if "x" in filled[start:end]]
    cuts = [
        max(re.compile(" +").finditer(both, end, start), key=lambda gap: len(gap[0])).start()
        for (_, end), (start, _) in pairwise(columns)
    ]
    pieces = [slice(start, end) for start, end in pairwise([0, *cuts, None])]

    def split(line: str) -> Row:
        line = line.expandtabs()
        if any(line[cut : cut + 1].strip() for cut in cuts):
            return at_any_gap(line)
        return [line[piece].strip() for piece in pieces]

    return split


def _filled(lines: Sequence[str]) -> str:
    """An x at each position where any line has a character."""
    taken = {
        at for line in lines for at, letter in enumerate(line.expandtabs()) if not letter.isspace()
    }
    return "".join("x" if at in taken else " " for at in range(max(taken, default=0) + 1))

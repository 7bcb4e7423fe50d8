"""The table's data rows, and notes on every other line."""

import re
from collections import deque
from collections.abc import Iterator

from descent_tui import limits
from descent_tui.datafiles import summaries
from descent_tui.datafiles.cells import is_number, is_word
from descent_tui.datafiles.layout import Layout
from descent_tui.datafiles.row_kinds import filled, is_blank, is_comment, reach
from descent_tui.datafiles.rows import Batch, Origin, Row
from descent_tui.datafiles.splitting import QuoteError
from descent_tui.errors import InputError
from descent_tui.text.numbers import counted

# How a blank line, a comment or a ruled line can start.
_ODD_START = re.compile(r"\n(?![0-9])[^\S\n]*+(?:[\n#%/=_+:|`\u2500-\u257f]|--)")
_LONGEST_FOOT = 200


def too_many_rows(origin: Origin) -> InputError:
    return InputError(
        f"{origin.name} has more rows than the limit of {limits.ROWS:,}. Save a part of it."
    )


def _label(row: Row) -> str:
    """The row's first cell that holds anything, if that names a statistic."""
    first = filled(row)[0]
    return first if summaries.statistic_in(first) else ""


class Body:
    """One pass over a table. Every row that it yields has a cell for each column."""

    def __init__(self, layout: Layout, origin: Origin) -> None:
        self.layout, self.origin = layout, origin
        self._header = "".join(layout.header.row).strip() if layout.header else None
        self._first_name = f"\n{layout.header.row[0] if layout.header else ''}\n"
        self._comments: list[int] = []
        self._repeats: list[int] = []
        self._short: list[int] = []
        self._below: list[int] = []
        self.summaries: list[int] = []

    def __iter__(self) -> Iterator[Batch]:
        count = 0
        for batch in self._without_foot():
            count += len(batch.lines)
            if count > limits.ROWS:
                raise too_many_rows(self.origin)
            yield self._squared(batch)

    def notes(self) -> list[str]:
        """The lines that were set aside or padded. Call it after the pass."""
        header, listed = self.layout.header, self.origin.listed
        remarks = [
            ("Set aside above the table: {}.", self.layout.above),
            ("Set aside as comments: {}.", self._comments),
            ("Set aside for repeating the column names: {}.", self._repeats),
            ("Set aside as a total or summary: {}.", sorted(self.summaries)),
            ("Set aside as notes below the table: {}.", self._below),
            ("Fewer cells than columns, so the last ones count as empty: {}.", self._short),
        ]
        if header and (self.layout.above or any(map(is_number, header.row))):
            remarks.insert(0, ("The column names are taken from {}.", [header.number]))
        return [remark.format(listed(lines)) for remark, lines in remarks if lines]

    def _without_foot(self) -> Iterator[Batch]:
        """Without the summaries and notes at the end. The last rows are held back to find them."""
        held: deque[Batch] = deque()
        count = 0
        for batch in map(self._tidied, self.layout.source.batches()):
            if batch.lines:
                held.append(batch)
                count += len(batch.lines)
            else:
                yield batch  # Only for its progress.
            while held and count - len(held[0].lines) >= _LONGEST_FOOT:
                count -= len(held[0].lines)
                yield held.popleft()
        lines = [line for batch in held for line in batch.lines]
        rows = [row for batch in held for row in batch.rows]
        end = self._end_of_data(rows)
        for line, row in zip(lines[end:], rows[end:], strict=True):
            (self.summaries if _label(row) else self._below).append(line)
        yield Batch(lines[:end], rows[:end], 1)

    def _end_of_data(self, rows: list[Row]) -> int:
        """The first plain Total or Mean among the last rows ends the data, whatever its numbers.

        A row above it, such as Max, is left for `summaries.find` to judge.
        """
        end, is_data = len(rows), self.layout.shape.is_data
        for at in reversed(range(len(rows))):
            label = _label(rows[at])
            if not is_data(rows[at]):
                end = at if end == at + 1 else end
            elif not label:
                break
            elif summaries.is_plain(label) and not self._is_category(label):
                end = at
        return end

    def _is_category(self, label: str) -> bool:
        """Whether a label recurs, as "average" does among ratings."""
        return sum(filled(row)[0] == label for _, row in self.layout.data) > 1

    def _tidied(self, batch: Batch) -> Batch:
        """Without what precedes the table, blank rows, comments and repeats of the names.

        A row with a label such as Total where a number belongs goes too: it cannot be data.
        """
        start = self.layout.data[0].number
        if not isinstance(batch.lines, range):
            self._check_quotes(batch)
        if batch.lines[0] >= start and self._is_plain(batch):
            return batch
        lines, rows = [], []
        for line, row in zip(batch.lines, batch.rows, strict=True):
            text = "".join(row).strip()
            if line < start or not text:
                continue
            if text == self._header and any(map(is_word, self.layout.shape.numeric_cells(row))):
                self._repeats.append(line)
            elif text[0].isalpha() and self._has_label_for_number(row):
                self.summaries.append(line)
            elif text[0].isalnum() or not (is_comment(row) or is_blank(row)):
                lines.append(line)
                rows.append(row)
            elif is_comment(row):
                self._comments.append(line)
        return Batch(lines, rows, batch.done)

    def _has_label_for_number(self, row: Row) -> bool:
        if row[0].strip() and 0 not in self.layout.shape.numeric:
            return False
        label = _label(row)
        return len(label) > 1 and label in filled(self.layout.shape.numeric_cells(row))

    def _is_plain(self, batch: Batch) -> bool:
        """Whether the first cells show that no row of the batch needs a closer look."""
        if 0 in batch.widths():
            return False
        firsts = "\n".join(["", *batch.column(0), ""])
        if 0 in self.layout.shape.numeric and summaries.is_mentioned(firsts):
            return False
        return not _ODD_START.search(firsts) and self._first_name not in firsts

    def _check_quotes(self, batch: Batch) -> None:
        """A cell may hold line breaks, but not rows that a stray quote mark has swallowed."""
        shape, separator = self.layout.shape, self.layout.source.separator
        for line, row in zip(batch.lines, batch.rows, strict=True):
            for cell in (cell for cell in row if "\n" in cell):
                for inner in (text.split(separator) for text in cell.split("\n")):
                    if len(inner) >= shape.width and shape.numbers_in(inner) == len(shape.numeric):
                        raise QuoteError(self.origin, line)

    def _squared(self, batch: Batch) -> Batch:
        width = self.layout.width
        if batch.widths() - {width}:
            pairs = zip(batch.lines, batch.rows, strict=True)
            rows = [row if len(row) == width else self._fitted(line, row) for line, row in pairs]
            batch = batch._replace(rows=rows)
        return batch

    def _fitted(self, line: int, row: Row) -> Row:
        shape, width = self.layout.shape, self.layout.width
        extra = filled(row[width:])
        if len(row) < width and not shape.spaced:
            if len(row) < shape.width:
                self._short.append(line)
            return row + [""] * (width - len(row))
        if len(row) > width and (not extra or extra[0].startswith("#")):
            return row[:width]
        # Words after a last number are a remark. Anything else may have shifted the cells.
        ends_well = not shape.spaced and is_number(row[width - 1]) and width - 1 in shape.numeric
        if ends_well and all(map(is_word, extra)):
            return row[:width]
        way_out = (
            "Write NA for a missing value, and put quotes around text with spaces."
            if shape.spaced
            else f'Put quotes around any cell that holds a "{self.layout.source.separator}", '
            "and give every column a name."
        ).replace('"\t"', "tab")
        raise self.origin.error(
            line,
            f"this row has {counted(reach(row), 'cell', commas=True)}, but the table has "
            f"{counted(width, 'column', commas=True)}. {way_out}",
        )

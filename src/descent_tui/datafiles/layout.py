"""Finding the table among the first rows of a source: its separator, names and first row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

from descent_tui import limits
from descent_tui.datafiles import splitting
from descent_tui.datafiles.cells import is_number, is_word, shown
from descent_tui.datafiles.columns import folded
from descent_tui.datafiles.gaps import GapMarks
from descent_tui.datafiles.measures import is_measure, quantity
from descent_tui.datafiles.row_kinds import Shape, filled, is_blank, is_comment, is_units, reach
from descent_tui.datafiles.rows import Origin, Row, RowSource
from descent_tui.datafiles.writing import unguarded
from descent_tui.errors import InputError

# The first look is short, for speed. The second gets past a long preface.
_LOOKS = (120, 5000)
_CELLS_LOOKED_AT = 60_000
_ENOUGH_ROWS = 40
_FEWEST_WORDED = 3


class SplitLine(NamedTuple):
    number: int
    row: Row


class Expected(NamedTuple):
    """What another file of the same data was like. It lets a table have a single column."""

    names: Sequence[str]
    """Of the columns that are needed, if they had names."""
    separator: str

    def is_in(self, names: Sequence[str]) -> bool:
        return bool(self.names) and set(map(folded, self.names)) <= set(map(folded, names))


@dataclass(frozen=True)
class Layout:
    source: RowSource
    shape: Shape
    data: Sequence[SplitLine]
    """The first rows of the table."""
    header: SplitLine | None
    names: Sequence[str]
    above: Sequence[int]
    """The other lines before the data that hold anything."""
    is_sure: bool
    """Whether enough rows were seen that a longer look is not needed."""

    @property
    def width(self) -> int:
        return max(self.shape.width, len(self.names))

    @property
    def merit(self) -> int:
        """A score for the separator: the digits in valid numbers, tripled if the names fit."""
        rows = [row for _, row in self.data if len(row) == self.shape.width]
        cells = chain.from_iterable(map(self.shape.numeric_cells, rows))
        amounts = (found.number for row in rows for found in map(quantity, row) if found)
        digits = sum(map(str.isdigit, "".join([*filter(is_number, cells), *amounts])))
        fits = rows and max(map(reach, rows)) <= len(self.names) <= self.shape.width
        return 3 * digits if fits else digits


def text_layout(
    text: str, origin: Origin, gaps: GapMarks, expected: Expected | None = None
) -> Layout | None:
    start = text[:500_000]
    sources: list[RowSource] = [
        splitting.Separated(text, origin, mark) for mark in "\t;|" if mark in start
    ]
    if " " in start or "\t" in start:
        sources += [splitting.Spaced(text, origin, splitting.at_any_gap)]
    if "  " in start or "\t\t" in start:
        sources += [splitting.Spaced(text, origin, splitting.at_wide_gaps)]
    sources += [splitting.Separated(text, origin, ",")]
    best = _best(sources, text, origin, gaps)
    if not expected or (best and expected.is_in(best.names)):
        return best
    sources.sort(key=lambda each: (each.separator == " ", each.separator != expected.separator))
    if expected.separator in (";", "\t") and expected.separator not in start:
        sources.insert(0, splitting.Separated(text, origin, expected.separator))  # for 1,5 alone
    return _as_expected(sources, gaps, expected, best)


def _best(sources: Sequence[RowSource], text: str, origin: Origin, gaps: GapMarks) -> Layout | None:
    """The best table that any separator gives. Of equals, the first tried wins."""
    best, failure = None, None
    for look in _LOOKS:
        layouts: list[Layout] = []
        worded: list[Layout] = []
        for source in sources:
            try:
                if layout := _layout(source, look, gaps):
                    layouts += [layout, *_aligned(layout, text, origin, look)]
                elif source.separator != " ":
                    worded += filter(None, [_of_words(source, look, gaps)])
            except splitting.QuoteError as error:
                failure = error
        # A table of words, split at its spaces, may seem to hold a few numbers under no names.
        layouts = [each for each in layouts if each.header or not (worded and each.shape.spaced)]
        best = max([*layouts, *worded], key=lambda layout: layout.merit, default=None)
        if best and best.is_sure:
            break
    if failure and not best:
        raise failure
    return best


def sheet_layout(
    source: RowSource, gaps: GapMarks, expected: Expected | None = None
) -> Layout | None:
    best = _layout(source, _LOOKS[0], gaps)
    if not (best and best.is_sure):
        best = _layout(source, _LOOKS[1], gaps) or _of_words(source, _LOOKS[0], gaps)
    if not expected or (best and expected.is_in(best.names)):
        return best
    return _as_expected([source], gaps, expected, best)


def _of_words(source: RowSource, look: int, gaps: GapMarks) -> Layout | None:
    """A table with no plain number in it. Only its even rows under names tell it from prose."""
    lines = list(islice(_first_lines(source), look))
    plain = [line for line in lines if not is_comment(line.row)]
    whole = [line for line in plain if len(filled(line.row)) > 1]
    widths = {len(line.row) for line in whole}
    if len(whole) < max(_FEWEST_WORDED, 0.7 * len(plain)) or len(widths) > 1:
        return None
    if any(map(is_measure, chain(whole[0].row, " ".join(whole[0].row).split()))):
        return None
    layout = _under(whole[0], lines, source, gaps)
    return layout and replace(layout, is_sure=len(lines) < look)  # it may be a long preface


def _as_expected(
    sources: Sequence[RowSource], gaps: GapMarks, expected: Expected, best: Layout | None
) -> Layout | None:
    """The table under the expected names; else `best`; else whatever starts at the top."""
    starts = [list(islice(_first_lines(source), _LOOKS[0])) for source in sources]
    for source, lines in zip(sources, starts, strict=True):
        for line in lines:
            if expected.is_in([unguarded(shown(cell)) for cell in line.row]):
                return _under(line, lines, source, gaps)
    if best or not all(starts):
        return best
    source, lines = max(
        zip(sources, starts, strict=True),
        key=lambda pair: (pair[0].separator != " ", len(pair[1][0].row)),
    )
    is_named = expected.names and not any(map(is_measure, lines[0].row))
    return _under(lines[0] if is_named else None, lines, source, gaps)


def _under(
    header: SplitLine | None, lines: list[SplitLine], source: RowSource, gaps: GapMarks
) -> Layout | None:
    """The table that starts below a line, or at the top."""
    first = lines.index(header) + 1 if header else 0
    data = [line for line in lines[first:] if not is_comment(line.row)]
    if not data:
        return None
    names = [unguarded(shown(name)) for name in header.row] if header else []
    shape = Shape(len(names or data[0].row), (), frozenset(), source.separator == " ", gaps)
    above = [line.number for line in lines if line.number < data[0].number and line != header]
    return Layout(source, shape, data, header, names, above, is_sure=True)


def check(layout: Layout, origin: Origin) -> None:
    line, row = max(layout.data, key=lambda line: reach(line.row))
    width = max(reach(row), reach(list(layout.names)))
    if width > limits.COLUMNS:
        raise origin.error(
            line,
            f"there are {width:,} columns; the limit is {limits.COLUMNS}. "
            "Save a copy with only the columns you need.",
        )


def no_table(origin: Origin) -> InputError:
    return InputError(
        f"{origin.name} has no usable rows. It needs a row for each sample with at least two "
        "columns of numbers, such as 1,20 on one line and 2,40 on the next."
    )


def _aligned(layout: Layout, text: str, origin: Origin, look: int) -> Iterator[Layout]:
    """The same table cut at fixed positions, where gaps alone leave it ragged or nameless."""
    rows = [line for line in layout.data if any(map(is_number, line.row))]
    ragged = any(len(row) != layout.shape.width for _, row in rows)
    if not layout.shape.spaced or not (ragged or (layout.above and not layout.header)):
        return
    chunks = (chunk.split("\n")[:-1] for chunk, _ in splitting.chunks(text, origin))
    lines = ["", *islice(chain.from_iterable(chunks), layout.data[-1].number)]
    data = [lines[number] for number, row in rows if layout.shape.is_data(row)]
    header = layout.header.number if layout.header else max(layout.above, default=0)
    if not any("  " in line or "\t" in line for line in data):
        return
    split = splitting.at_positions(lines[header], data)
    found = _layout(splitting.Spaced(text, origin, split), look, layout.shape.gaps)
    # A new column with no name is more likely the end of "1 000" or "6 million".
    if found and (found.width <= layout.width or (found.names and all(found.names[1:]))):
        yield found


def _first_lines(source: RowSource) -> Iterator[SplitLine]:
    """The lines that hold anything, up to a limit on the number of cells."""
    cells = 0
    for batch in source.batches():
        for number, row in zip(batch.lines, batch.rows, strict=True):
            if not is_blank(row):
                yield SplitLine(number, row)
                cells += len(filled(row))
            cells += 1
            if cells > _CELLS_LOOKED_AT:
                return


def _layout(source: RowSource, look: int, gaps: GapMarks) -> Layout | None:
    lines = list(islice(_first_lines(source), look))
    plain = [line for line in lines if not is_comment(line.row)]
    shape = Shape.of([row for _, row in plain], source.separator == " ", gaps)
    if not shape or (_only_zeros_lack_units(plain, shape) and _of_words(source, look, gaps)):
        return None
    counts = {number: shape.numbers_in(row) for number, row in plain if len(row) == shape.width}
    ranked = sorted(filter(None, counts.values()))
    usual = ranked[len(ranked) // 2]
    anchor = next(at for at, line in enumerate(lines) if counts.get(line.number, 0) >= usual)
    first, header = _top(lines, anchor, shape, source.separator)
    data = [line for line in lines[first:] if not is_comment(line.row)]
    if not data:
        return None
    names = [unguarded(shown(name)) for name in header.row] if header else []
    if header and header not in lines:
        header = next(line for line in lines if line.number == header.number)
    if len(names) < shape.width and names:
        # Cells beyond the names are a fault to report, unless they are empty.
        shape = replace(shape, width=len(names))
    above = [line.number for line in lines[:first] if line != header]
    is_sure = len(lines) < look or len(data) >= _ENOUGH_ROWS
    return Layout(source, shape, data, header, names, above, is_sure)


def _only_zeros_lack_units(lines: list[SplitLine], shape: Shape) -> bool:
    """A bare 0 among `74 bhp` and `90 bhp` is no sign of where the table starts."""
    numbers = (cell for _, row in lines for cell in row if is_number(cell))
    if shape.spaced or any(cell.strip(" 0.,") for cell in numbers):
        return False
    cells = [cell for _, row in lines for cell in shape.numeric_cells(row)]
    return sum(quantity(cell) is not None for cell in cells) > sum(map(is_number, cells))


def _top(
    lines: list[SplitLine], anchor: int, shape: Shape, separator: str
) -> tuple[int, SplitLine | None]:
    """Search upwards from a row of data for the table's first row, and its names if any."""
    first, commented, past_title = anchor, None, False
    for at in range(anchor, -1, -1):
        number, row = lines[at]
        names = _as_names(row, shape, lines[anchor:], separator)
        upper = lines[at - 1] if at and not is_comment(lines[at - 1].row) else None
        if upper and not (len(upper.row) >= len(row) and shape.is_names(upper.row)):
            upper = None
        if is_comment(row):
            if at == first - 1 and shape.is_names(names) and len(names) == shape.width:
                commented = None if ": " in f"{names[0]} " else SplitLine(number, names)
        elif shape.is_names(names) and not (upper and _is_slip(row, upper.row, shape)):
            if upper and (is_units(row) or len(filled(upper.row)) > len(filled(row))):
                return at + 1, upper
            return at + 1, SplitLine(number, names)
        elif shape.is_numbers_as_names(row) and not (upper and _is_slip(row, upper.row, shape)):
            return at + 1, lines[at]
        elif upper and at < anchor and is_units(row):
            return at + 1, upper
        elif at == anchor or (shape.is_data(row) and not _is_title(lines, at, shape)):
            first = first if past_title else at
        elif shape.spaced or len(filled(row)) > 1:
            break
        else:
            past_title = True
    return first, commented


def _is_slip(row: Row, upper: Row, shape: Shape) -> bool:
    """Whether a row that looks like names is mistyped data: it has a number, under real names."""
    return shape.numbers_in(row) > 0 and len(filled(upper)) >= len(filled(row))


def _is_title(lines: list[SplitLine], at: int, shape: Shape) -> bool:
    """`Experiment 3` with a blank line under it, or a heading over a column of text."""
    number, row = lines[at]
    stands_apart = lines[at + 1].number > number + 1
    if len(filled(row)) == 1:
        return is_word(filled(row)[0])
    return at == 0 and stands_apart and is_word(row[0]) and 0 in shape.numeric


def _as_names(row: Row, shape: Shape, data: Sequence[SplitLine], separator: str) -> Row:
    """The row as names: without a comment mark, and with a blank for a nameless first column."""
    first = row[0].strip()
    if shape.spaced and len(row) == shape.width + 1 and (is_comment(row) or first.endswith(":")):
        return row[1:]
    if is_comment(row) and first != "#" and not first.startswith("# of "):
        row = [first.lstrip("#/ "), *row[1:]]
    if len(row) == shape.width - 1 > 1 and separator != "," and not any(map(is_number, row)):
        # R and pandas put no name over the names or numbers of the rows.
        labels = [line.row[0].strip() for line in data[:3]]
        if labels[-1] and (0 not in shape.numeric or "".join(labels) in ("012", "123")):
            return ["", *row]
    return row

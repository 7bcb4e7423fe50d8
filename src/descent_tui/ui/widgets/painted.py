"""The base of our own widgets: Textual's Line API, refreshing only the cells that changed."""

from itertools import takewhile, zip_longest
from typing import Generic, TypeVar

from rich.segment import Segment
from textual.color import TRANSPARENT
from textual.geometry import Offset, Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widget import Widget

from descent_tui.text.charset import Spell
from descent_tui.text.styled import Line, cells, cut_to, width_of
from descent_tui.ui.painters.picture import Picture, Target
from descent_tui.ui.terminal_app import TerminalApp

Value = TypeVar("Value")


class _Row(Strip):
    __slots__ = ()

    def crop(self, start: int, end: int | None = None) -> Strip:
        """Textual crops each changed row. Rich would keep the last 16,384 pieces in memory."""
        if start > 0 or end is None or not 0 < end < self.cell_length:
            return super().crop(start, end)
        kept, room = [], end
        for segment in self:
            size = cells(segment.text)
            if size >= room:
                kept.append(Segment(cut_to(segment.text, room), segment.style))
                break
            kept.append(segment)
            room -= size
        return Strip(kept, end)


class Painted(Widget, Generic[Value]):
    """Shows a value. A subclass says how in `paint`, which changes nothing."""

    app: TerminalApp

    # No scrollbar depends on this, so a new size need not cost a second layout and painting.
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.shown: Value | None = None
        self._picture: Picture | None = None
        self._painted_size = Size()
        self._strips: dict[int, Strip] = {}

    def paint(self, value: Value, size: Size) -> Picture:
        raise NotImplementedError

    @property
    def spell(self) -> Spell:
        return self.app.terminal.spell

    @property
    def picture(self) -> Picture:
        size = self.outer_size
        if self._picture is None or size != self._painted_size:
            self._strips.clear()
            self._painted_size = size
            has_room = self.shown is not None and size.area > 0
            self._picture = self.paint(self.shown, size) if has_room else Picture([])  # type: ignore[arg-type]
        return self._picture

    def show(self, value: Value) -> None:
        if value != self.shown:
            self.shown = value
            self.redraw()

    def redraw(self) -> None:
        """Paint again, and refresh only what differs from the picture on show."""
        old = self._picture
        if old is None or self.shown is None or self._painted_size != self.outer_size:
            self.forget_picture()
            return
        self._picture = new = self.paint(self.shown, self._painted_size)
        changed = []
        empty: Line = []
        for y, (before, after) in enumerate(zip_longest(old.lines, new.lines, fillvalue=empty)):
            if before != after:
                self._strips.pop(y, None)
                changed.append(_changed_part(y, before, after))
        if changed:
            self.refresh(*changed)

    def forget_picture(self) -> None:
        """Leave the painting until the next frame, when the size or the colours may differ."""
        self._picture = None
        self.refresh()

    def target_at(self, point: Offset) -> Target | None:
        return next((t for t in self.picture.targets if t.region.contains_point(point)), None)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Directly, as there is no border, padding or tint for Textual to add."""
        width = self.outer_size.width
        strips = [self.render_line(y) for y in crop.line_range]
        if crop.column_span == (0, width):
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def render_line(self, y: int) -> Strip:
        lines = self.picture.lines
        strip = self._strips.get(y)
        if strip is None:
            app, width = self.app, self._painted_size.width
            spans = _compact(lines[y] if y < len(lines) else [], width)
            strip = _Row([Segment(text, app.style_of(role)) for text, role in spans], width)
            for line_filter in app.get_line_filters():
                strip = strip.apply_filter(line_filter, TRANSPARENT)
            self._strips[y] = strip
        return strip


def _compact(line: Line, width: int) -> Line:
    """The line at exactly this width. Plain spaces join a neighbour, which saves a colour code."""
    spans: Line = []
    joinable = False
    for text, role in (*line, (" " * width, "")):
        if not text:
            continue
        size = cells(text)
        if size > width:
            text = cut_to(text, width)
        plain_spaces = role != "cursor" and "/" not in role
        before, before_role = spans[-1] if spans else ("", "")
        if spans and (role == before_role or (joinable and plain_spaces and text.isspace())):
            spans[-1] = (before + text, before_role)
        elif joinable and plain_spaces and before.isspace():
            spans[-1] = (before + text, role)
        else:
            spans.append((text, role))
        joinable = plain_spaces
        width -= size
        if width <= 0:
            break
    return spans


def _changed_part(y: int, before: Line, after: Line) -> Region:
    """Textual sends a row from the widget's left edge, so only the right end is worth finding."""
    old_width, new_width = width_of(before), width_of(after)
    same_end = _shared_end(before, after) if old_width == new_width else 0
    return Region(0, y, max(1, max(old_width, new_width) - same_end), 1)


def _shared_end(before: Line, after: Line) -> int:
    """How many cells look the same at the end of two lines."""
    count = 0
    for (old, old_role), (new, new_role) in zip(before[::-1], after[::-1], strict=False):
        if old_role != new_role:
            break
        if old != new:
            pairs = zip(old[::-1], new[::-1], strict=False)
            same = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            # An accent joins the letter before it, so that letter may have changed after all.
            return count + max(0, cells(same) - (0 if (old + new).isascii() else 1))
        count += cells(old)
    return count

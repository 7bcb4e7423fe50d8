"""The one widget: it shows lines, and repaints only the cells that have changed."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.color import TRANSPARENT
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.reactive import Reactive
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from descent_tui.text.styled import Line, cells, cut_to, fitted, width_of


class Hit(NamedTuple):
    """A place that can be clicked. `run` gets the click's offset within it."""

    region: Region
    run: Callable[[int, int], object]
    draggable: bool = False


class Picture(NamedTuple):
    lines: list[Line]
    hits: tuple[Hit, ...] = ()


class _Row(Strip):
    __slots__ = ()

    def crop(self, start: int, end: int | None = None) -> Strip:
        """Textual crops each changed row. Rich would keep the last 16,384 pieces in memory."""
        if start > 0 or end is None or not 0 < end < self.cell_length:
            return super().crop(start, end)
        kept, room = [], end
        for segment in self:
            if cells(segment.text) >= room:
                kept.append(Segment(cut_to(segment.text, room), segment.style))
                break
            kept.append(segment)
            room -= cells(segment.text)
        return Strip(kept, end)


class _Lines(Widget):
    """Lines of text, in a place of the screen's choosing."""

    # Nothing scrolls, so a new size need not cost a second pass of layout and painting.
    virtual_size = Reactive(Size(0, 0), repaint=False)

    def __init__(self, style_of: Callable[[str], Style], name: str | None = None) -> None:
        super().__init__(id=name)
        self.area: Region | None = None
        self._style_of = style_of
        self._lines: list[Line] = []
        self._strips: dict[int, Strip] = {}

    def put(self, area: Region | None) -> None:
        if area != self.area:
            self.area, self._lines = area, []
            self.refresh(layout=True)

    def write(self, lines: list[Line]) -> None:
        old, self._lines = self._lines, lines
        if len(old) != len(lines):
            self.repaint()
            return
        changed = []
        for row, (before, after) in enumerate(zip(old, lines, strict=True)):
            if before != after:
                self._strips.pop(row, None)
                changed.append(_changed_part(row, before, after))
        if changed:
            self.refresh(*changed)

    def repaint(self) -> None:
        self._strips.clear()
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Directly: there is no border, padding or tint for Textual's style cache to add."""
        strips = [self.render_line(y) for y in crop.line_range]
        if crop.x == 0 and self.area and crop.width == self.area.width:
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            width = self.area.width if self.area else 0
            line = self._lines[y] if y < len(self._lines) else []
            spans = _compact(fitted(line, width))
            strip: Strip = _Row(
                [Segment(text, self._style_of(role)) for text, role in spans], width
            )
            for line_filter in self.app.get_line_filters():
                strip = strip.apply_filter(line_filter, TRANSPARENT)
            self._strips[y] = strip
        return self._strips[y]


class Panel(_Lines):
    """Frames are drawn as lines too: a new title on Textual's border would repaint everything.

    Textual sends a changed row from the widget's left edge on. So a panel whose numbers move
    keeps the left side of its frame in a widget of its own, which is then never sent again.
    """

    def __init__(self, name: str, style_of: Callable[[str], Style], *, edged: bool = False) -> None:
        super().__init__(style_of, name)
        self.picture = Picture([])
        self.place: Region | None = None
        self._edge = _Lines(style_of) if edged else None

    def widgets(self) -> list[Widget]:
        return [self._edge, self] if self._edge else [self]

    def move_to(self, place: Region | None) -> None:
        self.place = place
        if self._edge:
            edge, place = (None, None) if place is None else place.split_vertical(1)
            self._edge.put(edge)
        self.put(place)

    def show(self, picture: Picture) -> None:
        self.picture = picture
        if self._edge is None:
            self.write(picture.lines)
            return
        firsts = [line[0] for line in picture.lines]
        self._edge.write([[(text[0], role)] for text, role in firsts])
        rests = zip(firsts, picture.lines, strict=True)
        self.write([[(text[1:], role), *line[1:]] for (text, role), line in rests])

    def restyle(self) -> None:
        self.repaint()
        if self._edge:
            self._edge.repaint()


class _AsPlaced(Layout):
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        return [
            WidgetPlacement(child.area, NULL_OFFSET, NULL_SPACING, child, order)
            for order, child in enumerate(children)
            if isinstance(child, _Lines) and child.area
        ]


class PanelScreen(Screen[None], inherit_bindings=False):
    """Each panel goes where it has been moved to, with the later ones on top."""

    DEFAULT_CSS = "PanelScreen { overflow: hidden hidden; }"
    AUTO_FOCUS = ""
    _as_placed = _AsPlaced()

    @property
    def layout(self) -> Layout:
        return self._as_placed


def _compact(line: Line) -> Line:
    """Spaces look the same in any colour, so they join a neighbour and save a colour code."""
    spans: Line = []
    for text, role in line:
        if not text:
            continue
        if spans and _shows_no_spaces(role) and _shows_no_spaces(spans[-1][1]):
            before, before_role = spans[-1]
            if role == before_role or not text.strip(" ") or not before.strip(" "):
                spans[-1] = (before + text, before_role if before.strip(" ") else role)
                continue
        spans.append((text, role))
    return spans


def _shows_no_spaces(role: str) -> bool:
    return role != "cursor" and "/" not in role


def _changed_part(row: int, before: Line, after: Line) -> Region:
    old_width, new_width = width_of(before), width_of(after)
    left, right = _shared(before, after, 1), 0
    if old_width == new_width:
        right = _shared(before, after, -1)
    return Region(left, row, max(1, max(old_width, new_width) - left - right), 1)


def _shared(before: Line, after: Line, direction: int) -> int:
    """How many cells look the same at the start of two lines, or at their end."""
    count = 0
    for (old, old_role), (new, new_role) in zip(
        before[::direction], after[::direction], strict=False
    ):
        if old_role != new_role:
            break
        if old != new:
            pairs = zip(old[::direction], new[::direction], strict=False)
            same = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            # An accent joins the letter before it, so that letter may have changed after all.
            return count + max(0, cells(same) - (not (old + new).isascii()))
        count += cells(old)
    return count

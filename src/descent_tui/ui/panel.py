"""The one widget: it shows lines, and repaints only the cells that have changed."""

from collections.abc import Callable, Iterator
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

from descent_tui.text.styled import Line, cells, width_of


class Hit(NamedTuple):
    """A place that can be clicked. `run` gets the click's offset within it."""

    region: Region
    run: Callable[[int, int], object]
    draggable: bool = False


class Picture(NamedTuple):
    lines: list[Line]
    hits: tuple[Hit, ...] = ()


class _Placed(Widget):
    # Nothing scrolls, so a new size need not cost a second pass of layout and painting.
    virtual_size = Reactive(Size(0, 0), repaint=False)
    place: Region | None = None

    def move_to(self, place: Region | None) -> None:
        if place != self.place:
            self.place = place
            self.refresh(layout=True)


class Panel(_Placed):
    """Frames are drawn as lines too: a new title on Textual's border would repaint everything."""

    def __init__(self, name: str, style_of: Callable[[str], Style]) -> None:
        super().__init__(id=name)
        self.picture = Picture([])
        self.edge = _Edge(self)
        self._style_of = style_of
        self._strips: dict[int, Strip] = {}

    def move_to(self, place: Region | None) -> None:
        if place != self.place:
            self.picture = Picture([])
        super().move_to(place)
        self.edge.move_to(place and Region(*place.offset, 1, place.height))

    def widgets(self) -> Iterator[Widget]:
        yield from (self, self.edge)

    def show(self, picture: Picture) -> None:
        old, self.picture = self.picture.lines, picture
        if len(old) != len(picture.lines):
            self.repaint()
            return
        changed = []
        for row, (before, after) in enumerate(zip(old, picture.lines, strict=True)):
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
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            line = self.picture.lines[y] if y < len(self.picture.lines) else []
            spare = (self.place.width if self.place else 0) - width_of(line)
            spans = [*line[:1], *_compact([*line[1:], (" " * spare, "")])]  # the edge apart
            strip = Strip([Segment(text, self._style_of(role)) for text, role in spans])
            for line_filter in self.app.get_line_filters():
                strip = strip.apply_filter(line_filter, TRANSPARENT)
            self._strips[y] = strip
        return self._strips[y]


class _Edge(_Placed):
    """A panel's first column. Textual sends a changed row from the nearest widget's left edge
    on, so this keeps the frame from being sent again with every number."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel

    def render_lines(self, crop: Region) -> list[Strip]:
        return self._panel.render_lines(crop)


class _AsPlaced(Layout):
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        return [
            WidgetPlacement(child.place, NULL_OFFSET, NULL_SPACING, child, order)
            for order, child in enumerate(children)
            if isinstance(child, _Placed) and child.place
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

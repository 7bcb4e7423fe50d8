"""The one widget: it shows lines, and repaints only the cells that have changed."""

from collections.abc import Callable
from os.path import commonprefix
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from descent_tui.text.styled import Line, width_of


class Hit(NamedTuple):
    """A place that can be clicked. `run` gets the click's offset within it."""

    region: Region
    run: Callable[[int, int], object]
    draggable: bool = False


class Picture(NamedTuple):
    lines: list[Line]
    hits: tuple[Hit, ...] = ()


class Panel(Widget):
    """Frames are drawn as lines too: a new title on Textual's border would repaint everything."""

    DEFAULT_CSS = "Panel { position: absolute; display: none; }"

    def __init__(self, name: str, style_of: Callable[[str], Style]) -> None:
        super().__init__(id=name)
        self.picture = Picture([])
        self.place: Region | None = None
        self._style_of = style_of

    def move_to(self, place: Region | None) -> None:
        if place == self.place:
            return
        self.place = place
        self.display = place is not None
        if place is not None:
            self.styles.offset = place.offset
            self.styles.width, self.styles.height = place.size
            self.refresh()

    def show(self, picture: Picture) -> None:
        old, self.picture = self.picture.lines, picture
        if len(old) != len(picture.lines) or self.place is None or self.place.size != self.size:
            self.refresh()
            return
        changed = [
            _changed_part(row, before, after)
            for row, (before, after) in enumerate(zip(old, picture.lines, strict=True))
            if before != after
        ]
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        line = self.picture.lines[y] if y < len(self.picture.lines) else []
        return Strip([Segment(text, self._style_of(role)) for text, role in line])


def _changed_part(row: int, before: Line, after: Line) -> Region:
    width = max(width_of(before), width_of(after))
    left = _shared_start(before, after)
    right = 0
    if width_of(before) == width_of(after):
        right = _shared_start(*([(t[::-1], r) for t, r in line[::-1]] for line in (before, after)))
    return Region(left, row, max(1, width - left - right), 1)


def _shared_start(before: Line, after: Line) -> int:
    """How many cells at the start of two lines look the same."""
    cells = 0
    for (old, old_role), (new, new_role) in zip(before, after, strict=False):
        if old_role != new_role:
            break
        if old != new:
            shared = commonprefix([old, new])
            # An accent joins the letter before it, so that letter may have changed after all.
            return cells + max(0, cell_len(shared) - (not (old + new).isascii()))
        cells += cell_len(old)
    return cells

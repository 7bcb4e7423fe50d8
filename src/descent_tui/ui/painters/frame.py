"""What painters share: their arguments, the frame around a panel, and scrolling."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

from rich.cells import cell_len, set_cell_size
from textual.geometry import Region

from descent_tui.desk.desk import Desk
from descent_tui.lab.readout import Readout
from descent_tui.text.charset import Spell
from descent_tui.text.styled import Line, Paragraph, fitted, merged, wrap
from descent_tui.text.terminal import Terminal
from descent_tui.ui.panel import Hit, Picture


@dataclass
class Scroll:
    offset: int = 0
    limit: int = 0
    """The largest offset, as of the last painting."""
    height: int = 1
    subject: object = None
    """What is being scrolled. Something new starts from the top."""
    focus: object = None
    """What was last brought into view."""

    def window(self, subject: object, count: int, height: int) -> None:
        if subject != self.subject:
            self.subject, self.offset, self.focus = subject, 0, None
        self.limit, self.height = max(0, count - height), height
        self.move(0)

    def move(self, lines: int) -> None:
        self.offset = min(max(self.offset + lines, 0), self.limit)

    def bring(self, focus: object, first: int, last: int) -> None:
        """Show these lines, or their start, unless this focus has been shown already."""
        if focus != self.focus:
            self.focus = focus
            self.offset = min(max(self.offset, last + 1 - self.height), first)
            self.move(0)

    @property
    def hint(self) -> str:
        if self.offset < self.limit:
            return "▼ more"
        return "▲" if self.offset else ""


class Scene(NamedTuple):
    """A painter's arguments."""

    desk: Desk
    readout: Readout
    terminal: Terminal
    width: int
    height: int
    scroll: Scroll
    focused: bool = False

    @property
    def spell(self) -> Spell:
        return self.terminal.spell


class Box(Protocol):
    """As much of a scene as a frame needs."""

    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def focused(self) -> bool: ...
    @property
    def spell(self) -> Spell: ...


def framed(
    scene: Box,
    title: str,
    lines: list[Line],
    hits: list[Hit] | None = None,
    *,
    foot: str = "",
    alert: str = "",
    padding: int = 1,
) -> Picture:
    """Lines in a frame. The panel in focus has a marked title, which needs no colour."""
    width, role = scene.width, "focus" if scene.focused else "frame"
    title = scene.spell(f"▸ {title}" if scene.focused else title)
    edge = " " * padding
    inner = width - 2 - padding
    rows = [*lines, *[[]] * (scene.height - 2 - len(lines))][: scene.height - 2]
    body = [merged([("│", role), (edge, ""), *fitted(row, inner), ("│", role)]) for row in rows]
    top = _rule("╭╮", (title, "focus" if scene.focused else "strong"), "", width, role)
    bottom = _rule("╰╯", (scene.spell(alert), "key"), scene.spell(foot), width, role)
    moved = (hit._replace(region=hit.region.translate((1 + padding, 1))) for hit in hits or ())
    return Picture([top, *body, bottom], tuple(moved))


@lru_cache(maxsize=64)
def _rule(corners: str, label: tuple[str, str], foot: str, width: int, role: str) -> Line:
    text = label[0]
    if cell_len(text) > width - 6:
        text = set_cell_size(text, width - 9).rstrip() + "..."
    text, foot = (f" {part} " if part else "" for part in (text, foot))
    if cell_len(text + foot) > width - 4:
        foot = ""
    fill = "─" * (width - 4 - cell_len(text + foot))
    spans = [(f"{corners[0]}─", role), (text, label[1]), (fill, role), (foot, "faint")]
    return merged([*spans, (f"─{corners[1]}", role)])


def flowed(paragraphs: list[Paragraph], width: int, spell: Spell) -> list[tuple[Line, str]]:
    """Wrapped lines, each with its paragraph's tag."""
    lines: list[tuple[Line, str]] = []
    for paragraph in paragraphs:
        if lines and not paragraph.tight:
            lines.append(([], ""))
        lines += [(line, paragraph.tag) for line in wrap(paragraph, width, spell)]
    return lines


def row_region(row: int, width: int) -> Region:
    return Region(0, row, width, 1)

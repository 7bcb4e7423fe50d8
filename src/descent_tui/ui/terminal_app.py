"""What any of our apps needs in order to suit its terminal."""

import asyncio
import gc
import io
import sys
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter, NoColor
from textual.geometry import Size
from textual.strip import Strip

from descent_tui import limits
from descent_tui.text.charset import as_glyph
from descent_tui.text.terminal import THEMES, Terminal
from descent_tui.ui.palette import style_for, textual_theme


class AsciiFilter(LineFilter):
    """The last guard: whatever was not spelled in ASCII before layout is replaced in place."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [s if s.text.isascii() else Segment(_same_width(s.text), s.style) for s in segments]


def _same_width(text: str) -> str:
    return "".join(as_glyph(mark).ljust(cell_len(mark))[: cell_len(mark)] for mark in text)


def key_of(event: events.Key) -> str:
    """The character typed, or else Textual's name for the key."""
    typed = event.is_printable and event.key != "space" and "+" not in event.key[:-1]
    return event.character if typed and event.character else event.key


class TerminalApp(App[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]
    ALLOW_SELECT = False

    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self.terminal = terminal
        self._has_few_objects = False
        # Rich would judge the colours for itself, and give 16 to a terminal that it does not know.
        self.console = Console(
            color_system="256" if terminal.colours == 256 else "standard",
            file=io.StringIO(),
            force_terminal=True,
            no_color=False,
            highlight=False,
            emoji=False,
            legacy_windows=False,
            safe_box=False,
        )
        self._line_filters: list[LineFilter] = [NoColor()] if not terminal.colours else []
        self._line_filters += [AsciiFilter()] if terminal.ascii else []
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(textual_theme(theme))
        self.use_theme(terminal.theme)

    def use_theme(self, theme: str) -> None:
        """With few colours, the terminal's own background is left alone."""
        self.shade = theme
        self.theme = f"{'descent' if self.terminal.colours == 256 else 'ansi'}-{theme}"

    def on_ready(self) -> None:
        """Start-up may run with the collector off. What it made lives for ever, so is set aside."""
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
            self._has_few_objects = True

    def collect_garbage(self) -> None:
        """In a quiet moment, so that Python's own full collection does not fall on a key."""
        if self._has_few_objects:
            gc.collect()

    def style_of(self, role: str) -> Style:
        return style_for(role, self.shade, self.terminal.colours)

    def ink_of(self, role: str) -> Style:
        """The style without its background."""
        style = self.style_of(role)
        return Style(color=style.color, bold=style.bold, italic=style.italic)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Not Textual's own, which would turn our short colour codes into long ones."""
        return self._line_filters

    def get_driver_class(self) -> type[Driver]:
        stock = super().get_driver_class()
        if stock.__name__ != "LinuxDriver":
            return stock
        from descent_tui.ui.driver import TerminalDriver  # imports what only Unix has

        class OurDriver(TerminalDriver):
            backlog = self._backlog
            on_hang_up = self.hang_up
            call_soon = self._call_from_thread

        return OurDriver

    def _backlog(self) -> int:
        return sum(each.message_queue_size for each in (self, *self.screen_stack))

    def _call_from_thread(self, callback: Callable[[], None]) -> None:
        self._main_loop.call_soon_threadsafe(callback)

    def hang_up(self) -> None:
        """The terminal has closed, and no signal has ended the app."""

    async def run_async(self, **options: Any) -> None:
        """Textual draws on standard error, which may have been sent to a file."""
        self._main_loop = asyncio.get_running_loop()
        errors = sys.__stderr__
        if not (errors and errors.isatty()):
            sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
        try:
            await super().run_async(**options)
        finally:
            sys.__stderr__ = errors  # type: ignore[misc]

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Resize):
            size = Size(*map(min, event.size, limits.WINDOW))
            event = event if size == event.size else events.Resize(size, size)
        await super().on_event(event)

    def screen_strips(self) -> list[Strip]:
        """What Textual's widgets render, row by row, with its styles."""
        from descent_tui.ui.screenshot import rendered  # not needed at start-up

        return rendered(self)

    def screen_text(self) -> str:
        return "\n".join(strip.text.rstrip() for strip in self.screen_strips())

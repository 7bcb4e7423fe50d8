"""What any of our apps needs in order to suit its terminal."""

import contextlib
import gc
from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter, NoColor
from textual.geometry import Size
from textual.message import Message

from descent_tui import limits
from descent_tui.text.charset import as_glyph
from descent_tui.text.terminal import THEMES, Terminal
from descent_tui.ui.palette import style_for, textual_theme

_MOST_QUEUED = 16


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

    def style_of(self, role: str) -> Style:
        return style_for(role, self.shade, self.terminal.colours)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Not Textual's own, which would turn our short colour codes into long ones."""
        return self._line_filters

    def get_driver_class(self) -> type[Driver]:
        driver = super().get_driver_class()
        if not hasattr(driver, "run_input_thread"):
            return driver

        class Forgiving(driver):  # type: ignore[valid-type, misc]
            """An é typed on a Latin-1 terminal is dropped, where Textual would crash."""

            def run_input_thread(self) -> None:
                while not self.exit_event.is_set():
                    with contextlib.suppress(UnicodeDecodeError):
                        super().run_input_thread()

            def process_message(self, message: Message) -> None:
                """A flood of keys waits in the terminal, and not in our memory."""
                super().process_message(message)
                while backlog() > _MOST_QUEUED and not self.exit_event.wait(0.01):
                    pass

        def backlog() -> int:
            return sum(each.message_queue_size for each in (self, *self.screen_stack))

        return Forgiving

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Resize):
            size = Size(*map(min, event.size, limits.WINDOW))
            event = event if size == event.size else events.Resize(size, size)
        await super().on_event(event)

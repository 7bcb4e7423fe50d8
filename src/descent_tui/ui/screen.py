"""The one screen: it places the panels, and repaints them after every change to the desk."""

import asyncio
import contextlib
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.geometry import Offset, Region
from textual.screen import Screen
from textual.timer import Timer

from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Cancelled, Job
from descent_tui.desk.views import PLOT_VIEWS, TEXT_VIEWS, TITLES, wanted
from descent_tui.errors import InputError
from descent_tui.text.styled import say, wrap
from descent_tui.ui import keys
from descent_tui.ui.arrangement import SMALLEST, arrange
from descent_tui.ui.base_app import TerminalApp, key_of
from descent_tui.ui.painters.bars import paint_footer, paint_header
from descent_tui.ui.painters.controls import controls_height, paint_controls
from descent_tui.ui.painters.frame import Scene, Scroll
from descent_tui.ui.painters.lesson import paint_lesson
from descent_tui.ui.painters.menu import paint_menu
from descent_tui.ui.painters.plot import paint_plot
from descent_tui.ui.painters.table import paint_table, table_height
from descent_tui.ui.painters.text_view import paint_text
from descent_tui.ui.panel import Hit, Panel, Picture

_PAINTERS: dict[str, Callable[[Scene], Picture]] = {
    "header": paint_header,
    "side": lambda scene: paint_menu(scene) if scene.desk.menu else paint_lesson(scene),
    "controls": paint_controls,
    "table": paint_table,
    **{view: partial(paint_plot, view) for view in PLOT_VIEWS},
    **{view: partial(paint_text, view) for view in TEXT_VIEWS},
}
_FOOTER_KEYS = {"↓": "down", "↑": "up", "↑↓": "down", "esc": "escape", "pgdn": "pagedown"}
_SLICE = 0.01  # seconds of training between looks at the keyboard
_SLICES_PER_PAINT = 15
_MOST_FRAMES = 30


class DeskScreen(Screen[None], inherit_bindings=False):
    app: TerminalApp
    AUTO_FOCUS = None

    def __init__(self, desk: Desk, style_of: Callable[[str], Any]) -> None:
        super().__init__()
        self.desk = desk
        self.panels = {name: Panel(name, style_of) for name in (*_PAINTERS, "footer")}
        self._scrolls: defaultdict[str, Scroll] = defaultdict(Scroll)
        self._dragged: tuple[Panel, Hit] | None = None
        self._player: tuple[int, Timer] | None = None
        self._training = False
        self._job: Job | None = None

    def compose(self) -> ComposeResult:
        yield from self.panels.values()

    @contextlib.contextmanager
    def changing(self) -> Iterator[Desk]:
        """Every change to the desk goes through here, so the screen can never fall behind it."""
        with self.desk.attempt():
            yield self.desk
        if self.desk.finished:
            self.app.exit()
            return
        if self.desk.theme != self.app.shade:
            self.app.use_theme(self.desk.theme)
            for panel in self.panels.values():
                panel.refresh()
        self._keep_working()
        self._keep_playing()
        self.paint()

    # Painting

    def paint(self) -> None:
        try:
            self._paint()
        except InputError as error:  # a fault in a teacher's page shows only when it is drawn
            with self.desk.attempt():
                self.desk.read(None)
                raise InputError(f"{error} Press t to go to another page.") from None
            self._paint()

    def _paint(self) -> None:
        desk, (width, height) = self.desk, self.app.size
        readout, terminal = desk.readout, self.app.terminal
        scene = Scene(desk, readout, terminal, width, height, Scroll())
        if width < SMALLEST[0] or height < SMALLEST[1]:
            text = (
                f"Too small: please make the window at least {SMALLEST[0]}×{SMALLEST[1]}. q quits."
            )
            self._show(
                {
                    "footer": (
                        Region(0, 0, width, height),
                        Picture(wrap(say(text), width, terminal.spell)),
                    )
                }
            )
            return

        def measure(name: str, span: int) -> int:
            if name == "controls":
                return controls_height(desk, readout, span, terminal.spell)
            return table_height(readout, span) if name == "table" else TEXT_VIEWS[name].height + 2

        lead = next(iter(wanted(desk.lab)), "")
        shown = {}
        for name, place in arrange(desk, width, height, measure).items():
            scroll = self._scrolls["menu" if name == "side" and desk.menu else name]
            own = Scene(
                desk, readout, terminal, *place.size, scroll, name == lead and not desk.menu
            )
            shown[name] = place, _PAINTERS[name](own)
        side = self._scrolls["side"]
        more = "side" in shown and side.offset < side.limit and self._scrolled(shown) == "side"
        footer = paint_footer(scene, more, lambda key: self._press(_FOOTER_KEYS.get(key, key)))
        rows = len(footer.lines)
        self._show(shown | {"footer": (Region(0, height - rows, width, rows), footer)})

    def _show(self, shown: dict[str, tuple[Region, Picture]]) -> None:
        for name, panel in self.panels.items():
            place, picture = shown.get(name, (None, Picture([])))
            panel.move_to(place)
            if place is not None:
                panel.show(picture)

    def on_resize(self) -> None:
        with self.changing():
            pass

    # Keys and the mouse

    def on_key(self, event: events.Key) -> None:
        if event.key == "ctrl+p":
            return
        event.stop()
        with self.changing():
            self._press(key_of(event))

    def _press(self, key: str) -> None:
        keys.press(self.desk, key, self._scroll)

    def on_paste(self, event: events.Paste) -> None:
        with self.changing() as desk:
            keys.paste(desk, event.text)

    def _scrolled(self, visible: Any) -> str:
        """The pane that arrows scroll: the lesson while it has more, and then the panel in focus."""
        if self.desk.menu:
            return "menu"
        names = [name for name in ("side", self.desk.lab.lead, "table") if name in visible]
        return next((name for name in names if self._scrolls[name].limit), "")

    def _scroll(self, direction: int, by_page: bool, name: str = "") -> None:
        visible = {name for name, panel in self.panels.items() if panel.place}
        name = name or self._scrolled(visible)
        scroll = self._scrolls[name]
        if (name == "side" and not 0 <= scroll.offset + direction <= scroll.limit) or (
            name == "side"
            and direction < 0
            and self._scrolls[self._scrolled(visible - {"side"})].offset
        ):
            name = self._scrolled(visible - {"side"})
        scroll = self._scrolls[name]
        stride = max(1, scroll.height - 2) if by_page else 3 if name in ("side", "menu") else 1
        scroll.move(direction * stride)
        if name == "table":
            self.desk.first_row = scroll.offset

    def _panel_at(self, point: Offset) -> Panel | None:
        on_top_first = reversed(self.panels.values())
        return next((p for p in on_top_first if p.place and p.place.contains_point(point)), None)

    def _wheel(self, event: events.MouseEvent, direction: int) -> None:
        if (panel := self._panel_at(event.screen_offset)) and panel.id:
            with self.changing() as desk:
                self._scroll(
                    direction, False, "menu" if desk.menu and panel.id == "side" else panel.id
                )

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        panel = self._panel_at(event.screen_offset)
        if panel is None or panel.place is None or self.desk.job:
            return
        point = event.screen_offset - panel.place.offset
        hit = next((hit for hit in panel.picture.hits if hit.region.contains_point(point)), None)
        with self.changing() as desk:
            desk.notice = None
            if panel.id in TITLES and not (desk.prompt and desk.prompt.on_page):
                views = tuple(
                    dict.fromkeys(
                        (*(v for v in wanted(desk.lab) if self.panels[v].place), *desk.lab.views)
                    )
                )
                desk.look(replace(desk.lab, lead=panel.id, views=views))
            if hit:
                self._dragged = (panel, hit) if hit.draggable else None
                hit.run(*(point - hit.region.offset))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not (event.button and self._dragged and (place := self._dragged[0].place)):
            return
        hit = self._dragged[1]
        point = event.screen_offset - place.offset - hit.region.offset
        with self.changing():
            hit.run(*point.clamp(*hit.region.size))

    def on_mouse_up(self) -> None:
        self._dragged = None

    # Work that takes time. While there is none, nothing runs.

    def _keep_playing(self) -> None:
        speed = self.desk.speed if self.desk.playing else 0
        if self._player and self._player[0] != speed:
            self._player[1].stop()
            self._player = None
        if speed and not self._player:
            stride = math.ceil(speed / _MOST_FRAMES)
            self._player = speed, self.set_interval(stride / speed, partial(self._tick, stride))

    def _tick(self, updates: int) -> None:
        with self.changing() as desk:
            if desk.playing:
                desk.tick(updates)

    def _keep_working(self) -> None:
        desk = self.desk
        if desk.job and desk.job is not self._job:
            self._job = desk.job
            self.run_worker(self._do(desk.job))
        with desk.attempt():
            if not self._training and not desk.work(_SLICE):
                self._training = True
                self.run_worker(self._train())

    async def _train(self) -> None:
        slices = 0
        while not self.desk.lab.compute(_SLICE):
            slices += 1
            if slices % _SLICES_PER_PAINT == 0:
                self.paint()
            await asyncio.sleep(0.002)  # long enough for a key to pass through Textual's queues
        with self.changing():
            self._training = False

    async def _do(self, job: Job) -> None:
        """In a daemon thread, so that quitting need not wait for a large file."""
        loop, finished = asyncio.get_running_loop(), asyncio.Event()
        outcome: list[Any] = []

        def work() -> None:
            try:
                outcome.append(job.run())
            except Exception as error:
                outcome.extend((None, error))
            with contextlib.suppress(RuntimeError):  # the app has gone
                loop.call_soon_threadsafe(finished.set)

        threading.Thread(target=work, daemon=True).start()
        while not finished.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(finished.wait(), 0.1)
            self.paint()
        with self.changing() as desk, contextlib.suppress(Cancelled):
            if desk.job is job:
                desk.job = None
                if len(outcome) > 1:
                    raise outcome[1]
                job.then(outcome[0])

"""The learner's app."""

import asyncio
import contextlib
import os
import signal
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.dom import DOMNode
from textual.errors import NoWidget
from textual.markup import escape
from textual.screen import Screen

from descent_tui.desk.actions import ACTIONS, BY_NAME
from descent_tui.desk.actions.action import NotHere
from descent_tui.desk.actions.looking import lead_with_pictures
from descent_tui.desk.desk import Desk
from descent_tui.desk.session import Session
from descent_tui.desk.signals import on_stop_signal
from descent_tui.errors import InputError
from descent_tui.text.terminal import Terminal
from descent_tui.ui import typed_input
from descent_tui.ui.background import Background
from descent_tui.ui.base_screen import BaseScreen
from descent_tui.ui.desk_screen import DeskScreen
from descent_tui.ui.keys import about_unknown_key, in_order, is_modifier, way_on
from descent_tui.ui.terminal_app import TerminalApp, key_of
from descent_tui.ui.widgets.painted import Painted

if TYPE_CHECKING:
    from descent_tui.ui.menu_screen import MenuScreen

_LONGEST_WAIT = 5  # seconds, for a widget that has gone and so will never answer
_APP_KEYS = ("ctrl+c", "ctrl+q", "ctrl+z", "ctrl+p")


class DescentApp(TerminalApp):
    """With no desk, it opens the course where the learner left off."""

    TITLE = "descent"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        in_order("ctrl+q", "perform('quit')"),
        in_order("ctrl+z", "suspend_process"),
    ]

    def __init__(self, desk: Desk | None = None, terminal: Terminal | None = None) -> None:
        if desk is None:
            session = Session()
            desk = Desk(session, session.reader())
        super().__init__(terminal or Terminal(theme=desk.view.theme))
        desk.view.theme = self.terminal.theme
        self.desk = desk
        self.background = Background(self)
        self.desk_screen = DeskScreen(desk, self.terminal.spell)
        self.menu_screen: MenuScreen | None = None
        self._opened: object = None
        self._screen_seen: Screen[Any] | None = None

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh())

    def get_default_screen(self) -> Screen[None]:
        return self.desk_screen

    # Changing the desk

    @contextlib.contextmanager
    def changing(self) -> Iterator[Desk]:
        """Every change to the desk goes through here, so the screen can never fall behind it."""
        desk = self.desk
        with desk.attempt():
            try:
                yield desk
            except NotHere as reason:
                desk.tell(f"{reason} {way_on(desk)}")
            setup = desk.lab.setup if desk.lab.has_data else None
            if (opened := setup and (setup.data.name, setup.model)) != self._opened:
                self._opened = opened
                lead_with_pictures(desk)
        if desk.finished:
            self.exit()
            return
        if desk.view.theme != self.shade:
            self.use_theme(desk.view.theme)
            for screen in filter(None, (self.desk_screen, self.menu_screen)):
                for widget in screen.walk_children(Painted):
                    widget.forget_picture()
        self.background.catch_up()
        self.show_desk()

    @contextlib.contextmanager
    def clicking(self) -> Iterator[Desk]:
        with self.changing() as desk:
            desk.dialogs.clear_notice()
            yield desk

    @contextlib.contextmanager
    def responding(self) -> Iterator[Desk]:
        """For a key. If it changes nothing, the learner is told what would."""
        with self.clicking() as desk:
            lab, rest = desk.lab, self._all_else_that_shows()
            yield desk
        if desk.lab == lab and self._all_else_that_shows() == rest:
            with self.changing():
                raise NotHere("That changes nothing just now.")

    def _all_else_that_shows(self) -> tuple[object, ...]:
        desk, dialogs, page = self.desk, self.desk.dialogs, self.desk.page
        return (
            (page, page and page.revision, replace(desk.view), desk.playback.playing),
            (
                dialogs.prompt,
                dialogs.menu,
                dialogs.notice,
                dialogs.job,
                dialogs.trail,
                desk.finished,
            ),
            self.desk_screen.scroll_offsets,
        )

    def dismiss_notice(self) -> None:
        if self.desk.dialogs.notice:
            with self.clicking():
                pass

    def show_desk(self) -> None:
        menu = self.desk.dialogs.menu
        try:
            if not (menu and menu.wide and self.desk_screen.is_arranged):  # which hides it
                self.desk_screen.show()
        except InputError as error:  # a fault in a teacher's page shows only when it is worded
            with self.desk.attempt():
                self.desk.read(None)
                raise InputError(f"{error} Press t to go to another page.") from None
            self.desk_screen.show()
        self._show_menu()

    def _show_menu(self) -> None:
        if self.desk.dialogs.menu is None:
            while self.menu_screen in self.screen_stack:
                self.pop_screen()
            return
        if self.menu_screen is None:
            from descent_tui.ui.menu_screen import MenuScreen  # not needed for the first frame

            self.menu_screen = MenuScreen(self.desk)
            self.install_screen(self.menu_screen, "menu")
        self.menu_screen.show()
        if self.menu_screen not in self.screen_stack:
            self.push_screen(self.menu_screen)

    # Actions

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Textual's, and also any of our own by its name: `await app.run_action("step")`."""
        if not (default_namespace is None and isinstance(action, str) and action in BY_NAME):
            return await super().run_action(action, default_namespace, namespaces)
        await self._wait_for_layout()
        self.action_perform(action)
        await self._wait_for_layout()
        return True

    def action_perform(self, name: str) -> None:
        with self.clicking() as desk:
            if desk.classroom.paused and name not in ("quit", "hand"):
                raise InputError("The class is paused, so that has to wait.")
            if name != "quit":  # which reports a file that it leaves unsaved
                desk.dialogs.cancel_job()
            if not (desk.dialogs.prompt and desk.dialogs.prompt.on_page and not desk.dialogs.menu):
                desk.dialogs.close()
            BY_NAME[name](desk)

    def action_suspend_process(self) -> None:
        """A guest has no shell to go back to."""
        if self.desk.session.guest or not hasattr(signal, "SIGTSTP"):
            with self.clicking():
                raise NotHere("This session cannot be suspended.")
        else:
            super().action_suspend_process()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Our own actions only: Textual's Screenshot would write to a workshop host's disk."""
        for action in ACTIONS:
            if action.offered(self.desk) and not self.desk.dialogs.job:
                key = f"Key: {action.key_label}" if action.key_label else "It has no key"
                run = partial(self.action_perform, action.name)
                yield SystemCommand(escape(action.about), escape(key), run)

    # Input, strictly in the order in which it came

    async def on_event(self, event: events.Event) -> None:
        """Each key or click is finished, and laid out, before the next is looked at.

        Keys come in bursts over SSH, and Textual's widgets each have a queue of their own.
        """
        is_input = isinstance(event, events.Key | events.Paste | events.MouseDown | events.MouseUp)
        if not is_input or event.is_forwarded:
            await super().on_event(event)
            return
        await self._wait_for_layout()
        if isinstance(event, events.MouseEvent):
            if self.desk.classroom.paused:
                return
            await super().on_event(event)
            await self._wait_for_click(event)
        elif not self._take_text(event):
            await super().on_event(event)
        if self._awaits_layout:
            self.call_next(self._wait_for_layout)  # after Textual has mounted any new screen

    def _take_text(self, event: events.Event) -> bool:
        """Deal with whatever no binding is for. False if a binding is."""
        if not isinstance(screen := self.screen, BaseScreen):  # Textual's command palette
            return False
        if isinstance(event, events.Paste):
            with self.clicking() as desk:
                typed_input.paste(desk, event.text)
            return True
        assert isinstance(event, events.Key)
        if is_modifier(event.key):
            return True
        if event.key in _APP_KEYS:
            return False
        key = key_of(event)
        respond = typed_input.response_to(self.desk, key)
        if respond is None and event.key in screen.KEYS:
            return False
        with self.clicking() as desk:
            if respond:
                respond()
            else:
                desk.tell(about_unknown_key(desk, key))
        return True

    @property
    def _awaits_layout(self) -> bool:
        screen = self.screen
        is_new = screen is not self._screen_seen
        return is_new or (isinstance(screen, BaseScreen) and screen.awaits_layout)

    async def _wait_for_layout(self) -> None:
        if self._awaits_layout:
            self._screen_seen = screen = self.screen
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(screen.wait_for_refresh(), _LONGEST_WAIT)

    async def _wait_for_click(self, event: events.MouseEvent) -> None:
        """Until the widget has had the click, and its message has gone up to the screen."""
        with contextlib.suppress(NoWidget, TimeoutError):
            widget, _ = self.get_widget_at(*event.screen_offset)
            for node in (widget, widget, *widget.ancestors_with_self[:-1]):
                reached = asyncio.Event()
                if node.call_later(reached.set):
                    await asyncio.wait_for(reached.wait(), _LONGEST_WAIT)

    # Leaving

    async def run_async(self, **options: Any) -> None:
        """A stop signal is acted on between two events, never in the middle of one."""
        loop = asyncio.get_running_loop()
        with on_stop_signal(lambda number: loop.call_soon_threadsafe(self._stop, number)):
            await super().run_async(**options)

    def hang_up(self) -> None:
        self._stop(signal.SIGHUP)

    def _stop(self, signal_number: int) -> None:
        self.desk.close()
        # Textual's own exit can wait for ever on a terminal that has closed.
        if not (self.is_headless or os.isatty(1)):
            os._exit(128 + signal_number)
        self.exit(return_code=128 + signal_number)

    def on_unmount(self) -> None:
        self.desk.close()

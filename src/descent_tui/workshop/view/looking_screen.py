"""What the class view shows, and the keys that change that."""

import asyncio
import time
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.geometry import Size
from textual.screen import Screen
from textual.widgets import Footer, Static

from descent_tui.errors import InputError
from descent_tui.text.safe import printable
from descent_tui.text.styled import Line, Paragraph, say
from descent_tui.workshop.control import NotRunning
from descent_tui.workshop.tally_text import tally_text
from descent_tui.workshop.view import pages
from descent_tui.workshop.view.dialogs import Dialog
from descent_tui.workshop.view.keys import KEYS
from descent_tui.workshop.view.roster_table import RosterTable
from descent_tui.workshop.view.words import Words, as_text, from_json

if TYPE_CHECKING:
    from descent_tui.workshop.view.app import ClassApp

_SECONDS_BETWEEN_LOOKS = 1
_ROWS_FOR_A_SUMMARY = 28
_SMALLEST = Size(60, 16)
_TOO_SMALL = "Too small. descent-tui class list is plain text."
_UNREACHABLE = "The workshop does not answer, so this may be out of date."
_SECONDS_FOR_A_NOTICE = 30
_TITLES = {
    "tally": "The tally (← → for another question)",
    "mistakes": "Commonest mistakes, and how many made each",
    "pages": "Where we are, and how many are on each page",
}
_ABOUT_ONE = ("open", "lower_hand", "reset_pin", "remove", "rename", "merge")


class LookingScreen(Screen[None]):
    app: "ClassApp"

    def __init__(self) -> None:
        super().__init__()
        self.view = "class"
        """class, learner, tally, mistakes or pages."""
        self.projecting = False
        """While it is on, no name is shown, and no key but `p` leads to one."""
        self.overview: pages.Overview = {}
        self._page = ""
        """The tallied page, where the teacher has turned from the class's."""
        self._learner = ""
        """The learner who is being looked at."""
        self._notice: list[Paragraph] = []
        self._notice_ends = self._warnings_read = 0.0
        self._state: Line = []
        self._reading_title = ""
        self._looking = asyncio.Lock()
        self._roster, self._reading = RosterTable(id="roster"), VerticalScroll(id="reading")
        self._words, self._summary = Words(), Words(id="summary")
        self._invitation, self._status = Words(id="invitation"), Words(id="status")

    def compose(self) -> ComposeResult:
        with Horizontal(id="header"):
            yield Static(id="title")
            yield Static(id="state")
        yield self._invitation
        yield self._roster
        with self._reading:
            yield self._words
        yield self._summary
        yield self._status
        yield Footer(compact=True)

    async def on_mount(self) -> None:
        self._roster.border_title, self._summary.border_title = "The class", "The tally"
        self.set_interval(_SECONDS_BETWEEN_LOOKS, self._look)
        await self._look()

    async def on_resize(self) -> None:
        await self._look()

    # Showing

    async def _look(self) -> None:
        async with self._looking:
            if self.app.hosted and self.app.hosted.stopping:
                self.app.exit()
                return
            try:
                await self._show()
            except NotRunning as error:
                cause = _UNREACHABLE if self.overview else str(error)
                self._status.show([say(f"{cause} Trying again: q leaves.", "wrong")])
            except InputError as error:  # as when a reload or a rename has taken away what showed
                self.view, self._page = "class", ""
                self._status.show([say(str(error), "wrong")])

    async def _show(self) -> None:
        """The mode is read afresh after each wait, so that no name can reach the projector."""
        overview = self.overview = await self.app.control.ask("overview", page=self._page)
        mode = self.view, self.projecting
        reading = await self._reading_now()
        if mode != (self.view, self.projecting):
            return
        self._show_header()
        is_poster = self.view == "class" and reading is not None
        is_tall = self.size.height >= _ROWS_FOR_A_SUMMARY
        whole = is_poster or is_tall or any("loopback" in each for each in overview["cautions"])
        self._invitation.show(pages.invitation(overview, whole=whole) * (self.view == "class"))
        self._roster.show(overview["learners"])
        self._roster.display, self._reading.display = reading is None, reading is not None
        self._reading.set_class(is_poster, "-poster")
        learner = f"{printable(self._learner)} (← → for another learner)"
        title = self.app.terminal.spell(_TITLES.get(self.view, learner))
        if title != self._reading_title:
            self._reading_title, self._reading.border_title = title, Text(title)
        self._words.show(reading or [])
        has_summary = reading is None and is_tall and overview["tally"]["kind"]
        summary = tally_text(overview["tally"]) if has_summary else ()
        self._summary.show(each._replace(tight=True) for each in summary)
        self._show_status()
        if self.focused is not (wanted := self._roster if reading is None else self._reading):
            wanted.focus()

    async def _reading_now(self) -> list[Paragraph] | None:
        """None for the list of learners."""
        overview, ask = self.overview, self.app.control.ask
        if self.view == "learner":
            return pages.one_learner(await ask("learner", name=self._learner))
        if self.view == "tally":
            return list(tally_text(overview["tally"], projected=self.projecting))
        if self.view == "mistakes":
            found = await ask("mistakes", page=self._page, only_there=self.projecting)
            where = f" on {overview['tally']['title']}" if self.projecting else " yet"
            return from_json(found) or [say(f"No named mistakes to show{where}.", "faint")]
        if self.view == "pages":
            return pages.crowds(overview)
        if overview["learners"] and not self.projecting:
            return None
        width, height = self.size
        rows = height - 2 - max(self._invitation.size.height, 2 + 2 * len(overview["cautions"]))
        return pages.how_to_join(overview, width - 3, rows, ascii_only=self.app.terminal.ascii)

    async def _ask(self, command: str, **arguments: object) -> Any:
        """None if it is refused, and then the status line says why."""
        try:
            return await self.app.control.ask(command, **arguments)
        except InputError as error:
            self._tell(str(error), "wrong")
            return None

    def _show_header(self) -> None:
        title = [("descent workshop  ", "focus"), (self.overview["course"], "strong")]
        state = pages.state_of(self.overview, projected=self.projecting)
        if title + state != self._state:
            self._state = title + state
            self.query_one("#title", Static).update(as_text(self.app, title))
            self.query_one("#state", Static).update(as_text(self.app, state))
            self.refresh_bindings()

    def _show_status(self) -> None:
        unread = [
            text for at, text in self.overview.get("warnings", ()) if at > self._warnings_read
        ]
        warning = []
        if unread and not self.projecting:
            more = f" ({len(unread) - 1} more: i lists them.)" if unread[1:] else ""
            warning = [Paragraph([(unread[-1] + more, "wrong")], ("! ", "wrong"))]
        is_small = self.size.width < _SMALLEST.width or self.size.height < _SMALLEST.height
        notice = self._notice if time.monotonic() < self._notice_ends else []
        self._status.show([say(_TOO_SMALL)] if is_small else warning + notice)

    def _tell(self, text: str, role: str = "strong") -> None:
        self._notice = [Paragraph([(text, role)], ("› ", "key"), tight=True)] if text else []
        self._notice_ends = time.monotonic() + _SECONDS_FOR_A_NOTICE
        self._show_status()

    async def _switch(self, view: str) -> None:
        self.view = view
        if not self.projecting:
            self._warnings_read = max((at for at, _ in self.overview["warnings"]), default=0.0)
        self._tell("")
        self._reading.scroll_home(animate=False)
        self.refresh_bindings()
        await self._look()

    # Keys that change what shows

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action not in ("help", "leave") and not self.overview:
            return False
        if action in (*_ABOUT_ONE, "warnings") and self.projecting:
            return False
        if action in _ABOUT_ONE and not self._chosen:
            return False
        return {
            "back": self.view != "class",
            "open": self.view == "class",
            "lower_hand": self.view == "learner" or any(e["hand"] for e in self._learners),
            "hold": self.view != "learner",
            "turn": self.view in ("learner", "tally", "mistakes"),
        }.get(action, True)

    @property
    def _learners(self) -> list[dict[str, Any]]:
        return list(self.overview.get("learners", ()))

    @property
    def _chosen(self) -> str:
        if self.view == "learner":
            return self._learner
        chosen = self._roster.chosen if self.view == "class" else None
        return chosen["name"] if chosen else ""

    async def action_view(self, view: str) -> None:
        await self._switch(view)

    async def action_back(self) -> None:
        if self.view == "learner":
            self._roster.choose(self._learner)
        self._page = ""
        await self._switch("class")

    async def action_open(self) -> None:
        self._learner = self._chosen
        await self._switch("learner")

    async def action_projector(self) -> None:
        self.projecting = not self.projecting
        if self.projecting:  # at once, since the server may be slow to answer
            self._roster.display = self._summary.display = self._reading.display = False
        await self._switch("class" if self.view == "learner" else self.view)

    async def action_turn(self, stride: int) -> None:
        if self.view == "learner":
            names = [each["name"] for each in self._learners]
            place = names.index(self._learner) + stride if self._learner in names else 0
            self._learner = names[min(max(place, 0), len(names) - 1)]
        elif contents := await self._ask("contents"):
            every = [page for lesson in contents for page in lesson["pages"]]
            addresses = [page["address"] for page in every]
            place = addresses.index(self._tallied) if self._tallied in addresses else 0
            onward = every[place + 1 :] if stride > 0 else every[:place][::-1]
            self._page = next((page["address"] for page in onward if page["asks"]), self._page)
        await self._switch(self.view)

    @property
    def _tallied(self) -> str:
        return "{lesson}/{page}".format_map(self.overview["tally"])

    def action_help(self) -> None:
        keys = [
            Paragraph(
                [(key.tooltip, "")], (f"{self.app.get_key_display(key):>5}  ", "key"), tight=True
            )
            for key in KEYS[1:]
        ]
        self.app.push_screen(Dialog("The keys", keys))

    def action_warnings(self) -> None:
        warnings = self.overview["warnings"]
        self._warnings_read = max((at for at, _ in warnings), default=0.0)
        listed = [
            Paragraph(
                [(text, "")], (time.strftime("%H:%M  ", time.localtime(at)), "faint"), tight=True
            )
            for at, text in reversed(warnings)
        ]
        self.app.push_screen(Dialog("Warnings", listed or [say("There have been none.")]))

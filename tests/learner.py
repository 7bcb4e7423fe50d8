"""A learner at the keyboard, for tests that drive the real app through Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from descent_tui.course.reader import Reader
from descent_tui.desk.desk import Desk
from descent_tui.desk.session import Session
from descent_tui.lab.catalog import built_in
from descent_tui.lab.links import followed
from descent_tui.lab.state import Lab
from descent_tui.ui.app import DescentApp

PICK = {"w": "w", "b": "b", "rate": "l"}


def lab_desk(link="", session=None):
    lab = followed(Lab.of(built_in().source("study")), link, built_in())
    return Desk(session or Session(), lab)


def course_desk(address=None, session=None):
    session = session or Session()
    reader = Reader(session.course, session.progress)
    if address:
        reader.open(*reader.find(address))
    return Desk(session, reader)


class Learner:
    def __init__(self, pilot):
        self.pilot, self.app, self.desk = pilot, pilot.app, pilot.app.desk

    async def press(self, *keys):
        """In one burst, as keys arrive over a slow link."""
        for key in keys:
            key = "space" if key == " " else key
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await self.settle()

    async def settle(self):
        """Wait until the app, and after it the screen, have emptied their queues."""
        for target in (self.app, self.app.screen):
            reached = asyncio.Event()
            if self.app.is_running and target.call_later(reached.set):
                await asyncio.wait_for(reached.wait(), 60)

    async def enter(self, text):
        await self.press(*text, "enter")

    async def type_value(self, control, text):
        await self.press(PICK[control], "enter", *text, "enter")

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def finish_work(self):
        while self.app.workers:
            await self.app.workers.wait_for_complete()
            await self.settle()

    async def choose(self, words):
        """Walk down a menu to the item with these words, and pick it."""
        menu = self.desk.menu
        place = next(
            i for i, item in enumerate(menu.items) if words in "".join(t for t, _ in item.label)
        )
        await self.press(*["down"] * ((place - menu.cursor) % len(menu.items)), "enter")
        await self.finish_work()

    async def click_on(self, text, right=0):
        y, line = next(
            (y, line) for y, line in enumerate(self.screen_text().split("\n")) if text in line
        )
        await self.pilot.pause()
        await self.pilot.click(offset=(line.index(text) + right, y))
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        while self.app.screen.size != self.app.size:
            await self.pilot.pause()
        await self.settle()

    def screen_text(self):
        return self.app.screen_text()

    def panel_text(self, name):
        """A panel's words, without its frame and line breaks."""
        panel = self.app.desk_screen.panels[name]
        lines = ("".join(text for text, _ in line) for line in panel.picture.lines if panel.place)
        return " ".join(" ".join(line.strip("│┃ ") for line in lines).split())

    def showing(self):
        return {name for name, panel in self.app.desk_screen.panels.items() if panel.place}


@asynccontextmanager
async def sitting_at(desk, size=(120, 40), terminal=None):
    async with DescentApp(desk, terminal).run_test(size=size) as pilot:
        await pilot.pause()
        yield Learner(pilot)

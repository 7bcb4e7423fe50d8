"""The class view's one screen, with the keys that act on the class."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual import work
from textual.binding import BindingType

from descent_tui.errors import InputError
from descent_tui.text.numbers import counted
from descent_tui.text.safe import printable
from descent_tui.text.styled import say
from descent_tui.workshop.view.dialogs import Ask, Confirm, Dialog, Pick
from descent_tui.workshop.view.keys import KEYS
from descent_tui.workshop.view.looking_screen import LookingScreen


class ClassScreen(LookingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*KEYS]

    async def _do(self, command: str, **arguments: object) -> None:
        if reply := await self._ask(command, **arguments):
            self._tell(reply)
        await self._look()

    async def _typed(self, title: str, about: str, submit: Callable[[str], Awaitable[str]]) -> bool:
        reply = await self.app.push_screen_wait(Ask(title, about, submit))
        self._tell(reply or "")
        return reply is not None

    async def _confirmed(self, title: str, about: str, yes: str) -> bool:
        return await self.app.push_screen_wait(Confirm(title, about, yes)) == Confirm.YES

    @property
    def _audience(self) -> tuple[str | None, str]:
        """The learner who is being looked at, or else None; and that in words."""
        return (self._learner, self._learner) if self.view == "learner" else (None, "the class")

    async def action_pause(self) -> None:
        await self._do("resume" if self.overview["paused"] else "pause")

    async def action_hold(self) -> None:
        if self.overview["tally"]["held"]:
            await self._do("reveal", page=self._tallied)
        elif reply := await self._ask("hold", page=self._tallied):
            self._tell(f"{reply} Press h again for that.")
            await self._look()

    async def action_lower_hand(self) -> None:
        await self._do("lower_hand", name=self._chosen)

    @work
    async def action_say(self) -> None:
        (to, whom), ask = self._audience, self.app.control.ask
        about = "It stays on the screen until it is put away."
        await self._typed(f"A message to {whom}", about, lambda text: ask("say", text=text, to=to))

    @work
    async def action_lab(self) -> None:
        about = "Type a setup, such as data=study&rate=0.1&step=100"
        ask = self.app.control.ask
        await self._typed("Bring the class to the lab", about, lambda link: ask("lab", link=link))

    @work
    async def action_goto(self) -> None:
        (to, whom), pick = self._audience, self.app.push_screen_wait
        lessons = await self._ask("contents") or []
        titles, lesson = [each["title"] for each in lessons], 0
        while lessons:
            picked = await pick(Pick(f"Bring {whom} to which lesson?", titles, start=lesson))
            if picked is None:
                return
            lesson, options = picked, lessons[picked]["pages"]
            labels = [each["title"] + "  (question)" * each["marked"] for each in options]
            if (page := await pick(Pick(f"Bring {whom} to which page?", labels))) is not None:
                self._page = ""
                await self._do("goto", page=options[page]["address"], to=to)
                return

    @work
    async def action_reset_pin(self) -> None:
        name = self._chosen
        about = "You get a new PIN to pass on, and the old one stops working. Their work stays."
        agreed = await self._confirmed(f"Reset the PIN of {name}?", about, "Yes, reset it")
        if agreed and (reply := await self._ask("reset_pin", name=name)):
            self.app.push_screen(Dialog("A new PIN", [say(reply)]))

    @work
    async def action_remove(self) -> None:
        name = self._chosen
        about = (
            "Their session ends and the name is shut out. Their work stays in the report, "
            "and resetting their PIN lets them back in."
        )
        if await self._confirmed(f"Remove {name}?", about, "Yes, remove them"):
            await self._do("remove", name=name)

    @work
    async def action_rename(self) -> None:
        name, rename = self._chosen, partial(self.app.control.ask, "rename")
        about = "Their work and their PIN stay, and they can join under either name."
        if await self._typed(
            f"A new name for {name}", about, lambda new: rename(name=name, new=new)
        ):
            self.view = "class"

    @work
    async def action_merge(self) -> None:
        name = self._chosen
        others = sorted((e["name"] for e in self._learners if e["name"] != name), key=str.casefold)
        if not others:
            self._tell("There is nobody else to merge with.", "wrong")
            return
        place = await self.app.push_screen_wait(Pick(f"Give the work of {name} to whom?", others))
        if place is None:
            return
        into = others[place]
        about = f"The two become one learner, with the name and the PIN of {printable(into)}."
        if await self._confirmed(
            f"Merge {name} into {into}?", f"{about} It cannot be undone.", "Yes, merge them"
        ):
            self.view = "class"
            await self._do("merge", name=name, into=into)

    @work
    async def action_reload(self) -> None:
        self._tell("Checking the course.")
        try:
            self._tell(await self.app.control.ask("reload"))
        except InputError as error:
            self._tell("")
            self.app.push_screen(Dialog("Not reloaded", map(say, str(error).splitlines())))

    @work
    async def action_leave(self) -> None:
        hosted, here = self.app.hosted, sum(each["online"] for each in self._learners)
        if hosted and here:
            about = f"This ends the session of {counted(here, 'learner')}. "
            if self.overview["saving"]:
                about += "Their work is saved, and they can carry on when you start it again."
            else:
                about += "Some work is not saved yet, and will be lost if saving fails once more."
            if not await self._confirmed("Stop the workshop?", about, "Yes, stop it"):
                return
        if hosted:
            hosted.stop()
        self.app.exit()

"""The teacher's commands, as the server carries them out. Most reply with a sentence."""

import asyncio
import inspect
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from descent_tui.course.content.lessons import Course
from descent_tui.course.progress.class_records import Spot
from descent_tui.course.progress.hosted import keep_copy
from descent_tui.course.progress.store import Learner
from descent_tui.desk.share import within_share
from descent_tui.errors import InputError
from descent_tui.text.numbers import counted
from descent_tui.text.safe import printable, quoted
from descent_tui.text.styled import Paragraph
from descent_tui.workshop.address import Invitation
from descent_tui.workshop.credentials import REMOVED, STAND_IN
from descent_tui.workshop.guest_desk import lab_from, read_whole
from descent_tui.workshop.insight import Insight, Scene
from descent_tui.workshop.messages import LowerHand, Move, Reload, Say
from descent_tui.workshop.room import Room
from descent_tui.workshop.seat import Seat
from descent_tui.workshop.tally import MARKED, page_label

_Result = TypeVar("_Result")
LONGEST_MESSAGE = 300
_LONGEST_LINK = 2500
_SECONDS_TO_CHECK = 120
_FAULTS_SHOWN = 10
_LOOKING = ("overview", "learner", "mistakes", "contents")
_STEERING = ("goto", "lab", "say", "pause", "resume", "hold", "reveal", "lower_hand")
_ONE_AT_A_TIME = ("reset_pin", "rename", "merge", "remove", "reload")
_LATE = "Anyone typing follows when done. In plain mode, they may need to press Enter."


class Teacher:
    """It lives on the server's event loop."""

    def __init__(
        self, room: Room, course: Course, folder: Path | None, invitation: Invitation
    ) -> None:
        """`folder` is where the teacher edits a course of their own. The class has a copy."""
        self.room, self._steering = room, room.steering
        self._course, self._folder, self._invitation = course, folder, invitation
        self._thread = ThreadPoolExecutor(1, "insight")
        self._insight = self._thread.submit(Insight, room.folder, course).result()
        self._turn = asyncio.Lock()

    async def open(self) -> None:
        await self._steering.load(self._course.id)

    def close(self) -> None:
        self._thread.submit(self._insight.close)
        self._thread.shutdown(wait=False)

    async def run(self, command: str, arguments: dict[str, Any]) -> object:
        try:
            known = command in (*_LOOKING, *_STEERING, *_ONE_AT_A_TIME)
            method = getattr(self, command if known else "")
            inspect.signature(method).bind(**arguments)
        except (AttributeError, TypeError):
            raise InputError(
                f"This workshop cannot do {quoted(command)}: it may be another version."
            ) from None
        if command not in _ONE_AT_A_TIME:
            return await method(**arguments)
        async with self._turn:
            await self.room.find_newcomers()
            return await method(**arguments)

    async def _aside(self, work: Callable[..., _Result], *arguments: object) -> _Result:
        return await asyncio.wrap_future(self._thread.submit(work, *arguments))

    @property
    def _scene(self) -> Scene:
        steering, present = self._steering, {key: s.status for key, s in self.room.seats.items()}
        return Scene(present, steering.rules, steering.page, steering.waited_until)

    def _seat_of(self, name: str) -> Seat:
        learner = self.room.learner_named(name)
        if seat := self.room.seats.get(learner.key):
            return seat
        raise InputError(f"{_name(learner)} is not here just now.")

    @property
    def _everyone(self) -> str:
        return counted(len(self.room.seats), "learner")

    # Looking

    async def overview(self, page: str = "") -> dict[str, Any]:
        """The roster, and the tally of a page: by default, the class's."""
        scene, invitation = self._scene, self._invitation
        return await self._aside(self._insight.overview, scene, page) | {
            "course": self._course.title,
            "join": invitation.command,
            "code": invitation.code,
            "host_key": invitation.fingerprint,
            "cautions": invitation.cautions(),
            "paused": scene.rules.paused,
            "held": len(scene.rules.held),
            "saving": not any(status.saving_problem for status in scene.present.values()),
            "warnings": [(news.at, news.text) for news in self.room.warnings],
        }

    async def learner(self, name: str) -> dict[str, Any]:
        learner = self.room.learner_named(name)
        seat = self.room.seats.get(learner.key)
        return {
            "now": (await seat.glance()).facts if seat else [],
            "work": await self._aside(self._insight.work, learner),
        }

    async def mistakes(self, page: str = "", only_there: bool = False) -> list[Paragraph]:
        mistakes = partial(self._insight.mistakes, only_there=only_there)
        return await self._aside(mistakes, self._scene, page)

    async def contents(self) -> list[dict[str, Any]]:
        return await self._aside(self._insight.contents)

    # Steering

    async def goto(self, page: str, to: str | None = None) -> str:
        spot: Spot = await self._aside(self._insight.locate, page)
        move = Move(page=f"{spot.lesson.id}/{spot.page.id}")
        if to is not None:
            seat = self._seat_of(to)
            seat.order(move._replace(alone=True))
            return f"Sending {_name(seat.learner)} to {page_label(spot)}."
        await self._steering.bring(move)
        return f"Bringing {self._everyone} to {page_label(spot)}. {_LATE}"

    async def lab(self, link: str) -> str:
        if not link.replace("&", "").strip():
            raise InputError("Nobody was moved. Type a setup first, such as data=study.")
        if len(link) > _LONGEST_LINK:
            raise InputError(f"A setup has at most {_LONGEST_LINK:,} characters.")
        await self._aside(lambda: within_share(lab_from(link, self._course)))
        await self._steering.bring(Move(lab=link))
        return f"Bringing {self._everyone} to the lab. {_LATE}"

    async def say(self, text: str, to: str | None = None) -> str:
        text = " ".join(text.split())
        if not 1 <= len(text) <= LONGEST_MESSAGE:
            raise InputError(f"A message has 1 to {LONGEST_MESSAGE} characters.")
        if to is None:
            self._steering.order_all(Say(printable(text), alone=False))
            return f"Sent to {self._everyone}."
        seat = self._seat_of(to)
        seat.order(Say(printable(text), alone=True))
        return f"Sent to {_name(seat.learner)}."

    async def pause(self) -> str:
        self._steering.pause(paused=True)
        return "The class is paused. What they are typing is kept."

    async def resume(self) -> str:
        self._steering.pause(paused=False)
        return "The class can carry on."

    async def hold(self, page: str = "") -> str:
        spot = await self._aside(self._insight.page, self._scene, page)
        if not isinstance(exercise := spot.page.exercise, MARKED):
            raise InputError(
                f"{page_label(spot)} has no answer to hold back. "
                "A choice, a guess, a number and a table have."
            )
        await self._steering.hold({exercise.id: time.time(), **self._steering.rules.held})
        return f"The answer to {page_label(spot)} is held back until you reveal it."

    async def reveal(self, page: str = "") -> str:
        """One page's answer, or all that are held."""
        before, held = self._steering.rules.held, {}
        if page:
            spot = await self._aside(self._insight.locate, page)
            before = self._steering.rules.held
            held = {name: at for name, at in before.items() if name != spot.page.exercise_id}
        await self._steering.hold(held)
        count = len(before) - len(held)
        return f"Revealed {counted(count, 'answer')}." if count else "No answer was held back."

    async def lower_hand(self, name: str) -> str:
        seat = self._seat_of(name)
        seat.order(LowerHand())
        seat.status = seat.status._replace(hand=0.0)
        return f"The hand of {_name(seat.learner)} is down."

    # Names and the course

    async def reset_pin(self, name: str) -> str:
        learner = self.room.learner_named(name)
        pin = await self.room.reset_pin(learner.key)
        return f"Tell {_name(learner)} that their PIN is now {pin}. It is shown only this once."

    async def remove(self, name: str) -> str:
        learner = self.room.learner_named(name)
        await self.room.remove(learner.key)
        return self._logged(f"{_name(learner)} is shut out until you reset their PIN.")

    async def rename(self, name: str, new: str) -> str:
        learner = self.room.learner_named(name)
        if new.strip().casefold() == STAND_IN:
            raise InputError(f"{STAND_IN} only shows where a name goes. Choose another.")
        if printable(new) != new:
            raise InputError(f"{quoted(new)} has a character that nobody could type to join.")
        renamed = await self.room.rename(learner, new)
        await self._aside(self._insight.start_over, self._course)
        return self._logged(f"{_name(learner)} is now {_name(renamed)}, with the same PIN.")

    async def merge(self, name: str, into: str) -> str:
        learner, other = self.room.learner_named(name), self.room.learner_named(into)
        if learner == other:
            raise InputError(f"Both names are {_name(learner)}, so there is nothing to merge.")
        if other.secret == REMOVED:
            raise InputError(f"{_name(other)} has been removed. Reset their PIN first.")
        await self.room.merge(learner, other)
        await self._aside(self._insight.start_over, self._course)
        return self._logged(
            f"{_name(other)} now has the work of {_name(learner)} too. "
            f"Either name joins, with the PIN of {_name(other)}."
        )

    async def reload(self) -> str:
        if (folder := self._folder) is None:
            return "This is the built-in course, so there is nothing to reload."
        if faults := await _faults_in(folder):
            raise InputError("\n".join(["The class keeps the course that it has.", *faults]))
        edited = await self._aside(lambda: read_whole(Course(folder)))
        if edited.id != self._course.id:
            raise InputError(
                f"The course's id has changed from {quoted(self._course.id)}, under which the "
                "class's work is saved. Change it back, or restart the workshop."
            )
        gone = await self._aside(_about_lost_pages, self._course, edited)  # while its files last
        copy = await self._aside(keep_copy, edited, self.room.folder)
        course = self._course = await self._aside(lambda: read_whole(Course(copy)))
        await self._aside(self._insight.start_over, course)
        self.room.launcher.reload()
        self._steering.order_all(Reload(str(copy)))
        return self._logged(f"The course is reloaded, for {self._everyone}.{gone}")

    def _logged(self, text: str) -> str:
        self.room.log(text)
        return text


async def _faults_in(folder: Path) -> list[str]:
    """`course check` trains every page, so it has a process of its own, and holds up no key."""
    checker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-X", "utf8", "-m", "descent_tui", "course", "check", folder),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    try:
        said, _ = await asyncio.wait_for(checker.communicate(), _SECONDS_TO_CHECK)
    except TimeoutError:
        return [f"Checking the course took over {_SECONDS_TO_CHECK} seconds."]
    finally:
        if checker.returncode is None:
            checker.kill()
    if not checker.returncode:
        return []
    *lines, last = said.decode(errors="replace").splitlines() or ["The check was stopped."]
    return [*map(printable, (*lines[:_FAULTS_SHOWN], last.removeprefix("descent-tui: ")))]


def _about_lost_pages(before: Course, after: Course) -> str:
    lost = [
        page
        for lesson in before.lessons
        if lesson.id in after.lesson_ids
        for page in lesson.pages
        if after.lesson(lesson.id).index_of(page.id) is None
    ]
    if not lost:
        return ""
    return (
        f" No page now has the id {', '.join(quoted(page.id) for page in lost[:_FAULTS_SHOWN])}. "
        "A place that was saved there opens at its lesson's start, unless you list it under moved."
    )


def _name(learner: Learner) -> str:
    return printable(learner.name)

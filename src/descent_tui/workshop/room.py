"""A workshop's learners: their logins, their open sessions and the teacher's actions on them."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from descent_tui.course.progress.database import StoreError
from descent_tui.course.progress.store import Learner
from descent_tui.errors import InputError
from descent_tui.text.safe import printable, quoted
from descent_tui.workshop import credentials, guesses
from descent_tui.workshop.credentials import REMOVED, UNCLAIMED
from descent_tui.workshop.guesses import GuessLimiter
from descent_tui.workshop.launcher import Launcher
from descent_tui.workshop.messages import Renamed
from descent_tui.workshop.seat import Seat
from descent_tui.workshop.shared_store import Request, SharedStore
from descent_tui.workshop.steering import Steering

_WAS_REMOVED = "The teacher has removed this name from the workshop."
_HASHERS = 2
_SUSPICIOUS = 5
_WARNINGS_KEPT = 50


@dataclass(frozen=True)
class News:
    text: str
    is_warning: bool = False
    about: Collection[str] = ()
    """The keys of the names that it asks the teacher to look into."""
    at: float = field(default_factory=time.time)


class TryAgain(InputError):
    """The learner may answer the same question again."""


class Room:
    """Its methods must be called on the server's event loop."""

    def __init__(
        self, folder: Path, code: str, size: int, launcher: Launcher, tell: Callable[[News], None]
    ) -> None:
        self.folder, self.launcher = folder, launcher
        self._code, self._size, self._tell = code, size, tell
        self.store = SharedStore(folder)
        self._learners = {learner.key: learner for learner in self.store.learners_at_start}
        self._aliases = self.store.aliases_at_start
        """The keys that learners had before they were renamed or merged. They still lead in."""
        self._changing: set[str] = set()
        """The keys of a rename or a merge that is being saved."""
        self._seats: dict[str, Seat] = {}
        self.steering = Steering(self.store, self._seats.values())
        self.warnings: deque[News] = deque(maxlen=_WARNINGS_KEPT)
        self._closing = False
        self._hashers = ThreadPoolExecutor(_HASHERS)
        self._codes = GuessLimiter(guesses.after_wrong_codes)
        self._pins = GuessLimiter(guesses.after_wrong_pins)
        self._names = GuessLimiter(guesses.after_wrong_pins_anywhere)

    def log(self, text: str) -> None:
        self._tell(News(printable(text)))

    def warn(self, text: str, about: Collection[str] = ()) -> None:
        """Put a line in front of the teacher: in the class view, `class list` and the log."""
        self.warnings.append(news := News(printable(text), is_warning=True, about=about))
        self._tell(news)

    # Coming in

    def knows(self, key: str) -> bool:
        return self._current(key) in self._learners

    def has_pin(self, key: str) -> bool:
        return self.knows(key) and self._learners[self._current(key)].secret != UNCLAIMED

    @property
    def learners(self) -> list[Learner]:
        return list(self._learners.values())

    async def find_newcomers(self) -> None:
        """Take in the names that `progress import` has added to the store from outside."""
        with contextlib.suppress(StoreError):  # a new learner is told when their PIN is saved
            for learner in await self.store.call(Request("learners")):
                is_new = not self.knows(learner.key) and learner.key not in self._changing
                if is_new and learner.secret == UNCLAIMED:
                    self._learners[learner.key] = learner

    def _current(self, key: str) -> str:
        return self._aliases.get(key, key)

    async def check_code(self, typed: str, address: str) -> None:
        async with self._codes.turn(address) as queue:
            if not credentials.code_matches(typed, self._code):
                queue.was_wrong()
                if queue.wrong.bit_count() == 1:  # 1, 2, 4, 8…: a guesser cannot flood the log
                    self.log(f"Wrong room code from {address} ({queue.wrong} so far).")
                raise TryAgain("That is not the room code. Ask your teacher for it.")

    def check_welcome(self, key: str) -> None:
        """Refuse someone who cannot come in, whatever their PIN."""
        if self._closing:
            raise InputError("The workshop is closing.")
        key = self._current(key)
        if key in self._changing:
            raise InputError("Your teacher is changing this name just now. Join again.")
        if self.knows(key) and self._learners[key].secret == REMOVED:
            raise InputError(_WAS_REMOVED)
        if key not in self._seats and len(self._seats) >= self._size:
            self.warn(f"Someone was turned away: the room is full, at {self._size}.")
            raise InputError(
                f"The room is full: its limit is {self._size}. Try again when someone has left."
            )

    async def check_pin(self, asker: Learner, pin: str, address: str) -> Learner:
        key, run = self._current(asker.key), asyncio.get_running_loop().run_in_executor
        async with self._pins.turn(key, address) as here, self._names.turn(key) as anywhere:
            if (known := self._learners.get(key)) is None:
                raise InputError("Your teacher has just changed this name. Join again.")
            if await run(self._hashers, credentials.pin_matches, pin, known.secret):
                return known
            here.was_wrong()
            anywhere.was_wrong()
            tell = self.log if anywhere.wrong % _SUSPICIOUS else self.warn
            tell(f"Wrong PIN for {known.name} from {address} ({anywhere.wrong} so far).")
        raise TryAgain(
            "That is not the PIN for this name. If you have forgotten it, ask your teacher.\n"
            "If you are new here, the name is taken: press Ctrl+C and join under another."
        )

    async def claim(self, asker: Learner, pin: str) -> Learner | None:
        """Give a name its first PIN. None if someone else has just done so."""
        key, run = self._current(asker.key), asyncio.get_running_loop().run_in_executor
        async with self._names.turn(key):
            if self.has_pin(key):
                return None
            imported = self._learners.get(key)
            secret = await run(self._hashers, credentials.hashed, pin)
            learner = await self._enrol((imported or asker)._replace(secret=secret))
        if imported:
            self.warn(f"{learner.name} has joined for the first time, and has the imported work.")
        return learner

    async def _enrol(self, learner: Learner) -> Learner:
        if self.has_pin(learner.key) or learner.key in self._changing:
            raise InputError("Your teacher has just given this name to someone. Join again.")
        try:
            await self._save(learner)
        except StoreError as error:
            self.warn(f"{learner.name} could not join. {error}")
            raise InputError(
                "The teacher's computer cannot save anything just now: its disk may be full. "
                "Please tell your teacher."
            ) from None
        return learner

    async def _save(self, learner: Learner) -> None:
        async def save() -> None:
            await self.store.call(Request("set_learner", (learner,)))
            self._learners[learner.key] = learner

        await asyncio.shield(save())  # a login that is dropped must not leave the two differing

    def seat(self, seat: Seat) -> None:
        key, name, _ = seat.learner
        self.check_welcome(key)
        if seat.learner != self._learners.get(key):
            raise InputError("Your name or PIN has been changed. Join again with the new one.")
        if earlier := self._seats.get(key):
            earlier.end("You have joined from another window, so this one has closed.")
            self.warn(f"{name} has joined while already here. Do two people share that name?")
        self._seats[key] = seat
        joined = "joined from another window" if earlier else "joined"
        self.log(f"{name} {joined}. {len(self._seats)} here.")

    def is_seated(self, seat: Seat) -> bool:
        return self._seats.get(seat.learner.key) is seat

    def vacate(self, seat: Seat) -> None:
        self.launcher.reap()
        if self.is_seated(seat):
            del self._seats[seat.learner.key]
            self.log(f"{seat.learner.name} left. {len(self._seats)} here.")

    # The teacher

    @property
    def seats(self) -> Mapping[str, Seat]:
        return self._seats

    def learner_named(self, name: str) -> Learner:
        if known := self._learners.get(self._current(credentials.learner_called(name).key)):
            return known
        raise InputError(f"Nobody in this class is called {quoted(name)}.")

    async def rename(self, learner: Learner, name: str) -> Learner:
        renamed = credentials.learner_called(name)._replace(secret=learner.secret)
        async with self._names.turn(renamed.key):  # so that nobody is claiming it meanwhile
            if renamed.key != learner.key and (other := self._learners.get(renamed.key)):
                raise InputError(
                    f"{printable(other.name)} is taken. If the two are one person, merge them."
                )
            if (heir := self._current(renamed.key)) not in (renamed.key, learner.key):
                raise InputError(
                    f"{quoted(name)} was the name of {printable(self._learners[heir].name)}, and "
                    "still leads to their work. Choose another."
                )
            await self.merge(learner, renamed)
        return renamed

    async def merge(self, learner: Learner, into: Learner) -> None:
        """An open session carries on under the new name, unless that name has one already."""
        self._changing = {learner.key, into.key}
        try:
            await self.store.merge(learner.key, into)
        finally:
            self._changing = set()
        for settled in [news for news in self.warnings if learner.key in news.about]:
            self.warnings.remove(settled)
        del self._learners[learner.key]
        self._learners[into.key] = into
        self._aliases = {
            old: into.key if new == learner.key else new
            for old, new in (self._aliases | {learner.key: into.key}).items()
            if old != into.key
        }
        if seat := self._seats.pop(learner.key, None):
            seat.learner = into
            if self._seats.setdefault(into.key, seat) is not seat:
                name = printable(into.name)
                seat.end(f"Your work has been merged with that of {name}, who is here already.")
        if seat := self._seats.get(into.key):
            seat.order(Renamed(into.name))

    async def reset_pin(self, key: str) -> str:
        """A new PIN for the teacher to pass on, so that nobody else can claim the name."""
        pin, run = credentials.new_pin(), asyncio.get_running_loop().run_in_executor
        secret = await run(self._hashers, credentials.hashed, pin)
        await self._save(self._learners[key]._replace(secret=secret))
        self._pins.forgive(key)
        self._names.forgive(key)
        return pin

    async def remove(self, key: str) -> None:
        await self._save(self._learners[key]._replace(secret=REMOVED))
        if seat := self._seats.get(key):
            seat.end(_WAS_REMOVED)

    async def close(self, patience: float) -> None:
        self._closing = True
        seats = list(self._seats.values())
        for seat in seats:
            seat.end("The workshop has stopped.")
        if seats:
            await asyncio.wait(
                [asyncio.create_task(s.ended.wait()) for s in seats], timeout=patience
            )
        self._hashers.shutdown(cancel_futures=True)
        self.store.close()

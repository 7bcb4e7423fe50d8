"""One learner's progress in one course, saved as it happens."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Self

from descent_tui.course.progress.database import StoreError
from descent_tui.course.progress.store import ALONE, Place, ProgressStore, Store
from descent_tui.course.progress.work import ANSWERS, Event, Work, in_order, new_uid

Clock = Callable[[], float]


def day_of(moment: float) -> int:
    """By the calendar where the program runs, so that an evening's work is a day old by morning."""
    return date.fromtimestamp(moment).toordinal()


class Progress:
    """When saving fails, the course goes on: `problem` says why, and the next save tries again."""

    def __init__(
        self,
        store: ProgressStore,
        learner: str,
        course: str,
        unopened: Path | None = None,
        clock: Clock = time.time,
    ) -> None:
        """With `unopened`, `store` is only read, until the store in that folder can be opened."""
        self._store, self._learner, self._course = store, learner, course
        self._unopened = unopened
        self.clock = clock
        self.problem = ""
        self._recorded: list[tuple[str, Event]] = []
        self.turned_to: set[tuple[str, str]] = set()
        """The pages that it has had open, each with its lesson."""
        self.held: Mapping[str, float] = {}
        """The exercises whose answers a teacher is holding back, each with when that began."""
        self._saved: defaultdict[str, list[Event]] = defaultdict(list)
        self._unsaved: list[tuple[str, Event]] = []
        """An event stays here until it has been read back, so an interrupted save is safe."""
        self._unsaved_drafts: dict[str, str] = {}
        self._unsaved_places: dict[str, Place] = {}
        self._drafts_seen: dict[str, str] = {}
        self._last_id = 0
        with self._trying():
            self._read()
        if unopened:
            self.sync()

    @classmethod
    def open(cls, folder: Path, course: str, clock: Clock = time.time) -> Self:
        """The progress of a learner on their own computer."""
        with contextlib.suppress(StoreError):
            return cls(Store.open(folder), ALONE, course, clock=clock)
        with contextlib.suppress(StoreError):
            return cls(Store.snapshot(folder), ALONE, course, folder, clock)
        return cls(Store.in_memory(), ALONE, course, folder, clock)

    @property
    def recorded(self) -> list[tuple[str, Event]]:
        """What was done in this sitting and this window, each with its exercise, unless sealed."""
        return [(name, event) for name, event in self._recorded if event not in self.sealed(name)]

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self._unsaved or self._unsaved_drafts or self._unsaved_places)

    @contextlib.contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self.problem = str(error)

    def sync(self) -> None:
        """Save what is waiting, and take in what another window has saved."""
        with self._trying():
            if self._unopened:
                store = Store.open(self._unopened)
                self._store.close()
                self._store, self._unopened, self._last_id = store, None, 0
                self._saved.clear()
            self._read()
            self._save()
            self.problem = ""

    def read_again(self) -> None:
        """From the start, since merged work may be older than the last that was read."""
        with self._trying():
            self._store.records(self._learner)  # so that a failing store leaves things as they are
            self._saved.clear()
            self._last_id = 0
            self._read()

    def _read(self) -> None:
        for record in self._store.records(self._learner, after=self._last_id):
            if record.course == self._course:
                self._saved[record.exercise].append(record.event)
                with contextlib.suppress(ValueError):
                    self._unsaved.remove((record.exercise, record.event))
            self._last_id = record.id

    def _save(self) -> None:
        whose = self._learner, self._course
        if self._unsaved:
            self._store.add(*whose, self._unsaved)
            self._read()
            self._unsaved.clear()
        for exercise, text in self._unsaved_drafts.items():
            self._store.set_draft(*whose, exercise, text)
        self._unsaved_drafts.clear()
        for place in self._unsaved_places.values():
            self._store.set_place(*whose, place.lesson, place.page)
        self._unsaved_places.clear()

    def record(self, exercise: str, event: Event) -> None:
        entry = exercise, event._replace(at=self.clock(), uid=new_uid())
        self._unsaved.append(entry)
        self._recorded.append(entry)
        self.sync()

    def events(self, exercise: str) -> Sequence[Event]:
        """Sealed answers are left out, so that nothing on the screen can follow from them."""
        events = self._all_events(exercise)
        sealed = self.sealed(exercise)
        return [event for event in events if event not in sealed] if sealed else events

    def sealed(self, exercise: str) -> list[Event]:
        """The answers given while the teacher has been holding this exercise's back."""
        if (since := self.held.get(exercise)) is None:
            return []
        return [e for e in self._all_events(exercise) if e.mark in ANSWERS and e.at >= since]

    def _all_events(self, exercise: str) -> Sequence[Event]:
        latest = (event for owner, event in self._unsaved if owner == exercise)
        return in_order([*self._saved.get(exercise, ()), *latest])

    def work(self, exercise: str) -> Work:
        return Work.of(self.events(exercise))

    def exercises(self) -> list[str]:
        """The id of everything that has been worked on, rounds of practice included."""
        every = dict.fromkeys([*self._saved, *(owner for owner, _ in self._unsaved)])
        return [each for each in every if each not in self.held or self.events(each)]

    def turn_to(self, lesson: str, page: str) -> None:
        self._unsaved_places.pop(lesson, None)  # so that the latest is saved last
        self._unsaved_places[lesson] = Place(
            self._learner, self._course, lesson, page, self.clock()
        )
        self.turned_to.add((lesson, page))
        self.sync()

    def place(self, lesson: str | None = None) -> Place | None:
        """Where the learner left off: in the course, or in one lesson."""
        places = []
        with self._trying():
            places = self._store.places(self._learner)
        for place in reversed([*places, *self._unsaved_places.values()]):
            if place.course == self._course and lesson in (None, place.lesson):
                return place
        return None

    def keep_draft(self, exercise: str, text: str) -> str:
        """Save a draft, unless another window has a newer one. Returns the draft that stands."""
        seen = self._drafts_seen.get(exercise)
        current = self.draft(exercise)
        if seen is not None and current not in ("", seen):
            return current
        self._unsaved_drafts[exercise] = self._drafts_seen[exercise] = text
        if self.problem:
            self.sync()
        else:  # this runs on every key, so it leaves out the reading that `sync` does
            with self._trying():
                self._save()
        return text

    def draft(self, exercise: str) -> str:
        if exercise in self._unsaved_drafts:
            return self._unsaved_drafts[exercise]
        with self._trying():
            self._drafts_seen[exercise] = self._store.draft(self._learner, self._course, exercise)
        return self._drafts_seen.get(exercise, "")

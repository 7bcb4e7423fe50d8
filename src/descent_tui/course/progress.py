"""One learner's progress in one course, saved as it happens."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from descent_tui.course.store import ALONE, Place, Store, StoreError
from descent_tui.course.work import Event, Work


class Progress:
    """When saving fails, the course goes on: `problem` says why, and the next save tries again."""

    def __init__(self, store: Store, learner: str, course: str, problem: str = "") -> None:
        self._store, self._learner, self._course = store, learner, course
        self._lasting_problem = self.problem = problem
        self._saved: defaultdict[str, list[Event]] = defaultdict(list)
        self._unsaved: list[tuple[str, Event]] = []
        self._drafts: dict[str, str] = {}
        self._last_id = 0
        self.sync()

    @classmethod
    def open(cls, folder: Path, course: str) -> Self:
        """The progress of a learner on their own computer."""
        try:
            return cls(Store.open(folder), ALONE, course)
        except StoreError as error:
            return cls(Store.in_memory(copy_of=folder), ALONE, course, str(error))

    @contextlib.contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self.problem = self._lasting_problem or str(error)

    def sync(self) -> None:
        """Save what is waiting, and take in what another window has saved."""
        with self._trying():
            if self._unsaved:
                self._store.add(self._learner, self._course, self._unsaved)
                self._unsaved, self.problem = [], self._lasting_problem
            for record in self._store.records(self._learner, after=self._last_id):
                self._last_id = record.id
                if record.course == self._course:
                    self._saved[record.exercise].append(record.event)

    def record(self, exercise: str, event: Event) -> None:
        self._unsaved.append((exercise, event._replace(at=time.time())))
        self.sync()

    def work(self, exercise: str) -> Work:
        unsaved = (event for owner, event in self._unsaved if owner == exercise)
        return Work.of([*self._saved.get(exercise, ()), *unsaved])

    def turn_to(self, lesson: str, page: str) -> None:
        with self._trying():
            self._store.set_place(self._learner, self._course, lesson, page)
            if not self._unsaved:
                self.problem = self._lasting_problem
        self.sync()

    def place(self, lesson: str | None = None) -> Place | None:
        """Where the learner left off: in the course, or in one lesson."""
        with self._trying():
            for place in reversed(self._store.places(self._learner)):
                if place.course == self._course and lesson in (None, place.lesson):
                    return place
        return None

    def keep_draft(self, exercise: str, text: str) -> None:
        self._drafts[exercise] = text
        with self._trying():
            self._store.set_draft(self._learner, self._course, exercise, text)

    def draft(self, exercise: str) -> str:
        if exercise not in self._drafts:
            with self._trying():
                return self._store.draft(self._learner, self._course, exercise)
        return self._drafts.get(exercise, "")

"""Everything in a store, learner by learner, kept up to date by reading only what is new."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from descent_tui.course.content.lessons import Course, Lesson, Page
from descent_tui.course.progress.answer_key import AnswerKey
from descent_tui.course.progress.database import StoreError
from descent_tui.course.progress.rounds import DEALT, Dealt, dealt_in
from descent_tui.course.progress.store import Draft, Learner, Place, Store
from descent_tui.course.progress.true_mistakes import told_apart
from descent_tui.course.progress.verdict import verdict_on
from descent_tui.course.progress.work import Event, Work, in_order


class Task(NamedTuple):
    """An exercise, by the ids under which work on it is saved."""

    course: str
    exercise: str


class Spot(NamedTuple):
    """A page, with its lesson and course."""

    course: Course
    lesson: Lesson
    page: Page


def spots(course: Course, lessons: list[Lesson]) -> Iterator[Spot]:
    return (Spot(course, lesson, page) for lesson in lessons for page in lesson.pages)


def _by_task(every: Iterable[Spot]) -> dict[Task, Spot]:
    return {Task(s.course.id, s.page.exercise.id): s for s in every if s.page.exercise}


class ClassRecords:
    def __init__(self, store: Store, courses: list[Course], *, other_work: bool = True) -> None:
        """Without `other_work`, whatever was done in other courses is passed over."""
        self._store, self.courses, self._other_work = store, courses, other_work
        self._opened: defaultdict[str, set[str]] = defaultdict(set)
        self._keys = {course.id: AnswerKey(course.catalog) for course in courses}
        every = [spot for course in courses for spot in spots(course, course.lessons)]
        self._pages = {(s.course.id, s.lesson.id, s.page.id): s for s in every}
        self.tasks = _by_task(every)
        """The lessons' exercises, in order. The store may hold work on others too."""
        self._detours = _by_task(s for course in courses for s in spots(course, course.detours))
        self.rounds: dict[Task, Dealt] = {}
        """Those of practice and review."""
        self._saved: defaultdict[str, dict[Task, list[Event]]] = defaultdict(dict)
        self.events: defaultdict[str, dict[Task, Sequence[Event]]] = defaultdict(dict)
        """In order, as today's key marks them, and with only the mistakes that were made."""
        self.closed: defaultdict[str, set[Task]] = defaultdict(set)
        """The lessons' exercises that each learner has closed. A redo does not take one away."""
        self._made: dict[tuple[str, Task], list[str]] = {}
        self._last_id = 0
        self.refresh()

    def refresh(self) -> None:
        self.learners: list[Learner] = self._store.learners()
        places = [place for place in self._store.places() if self._covers(place.course)]
        self.places: dict[str, Place] = {place.learner: place for place in places}
        for place in places:
            self._opened[place.learner].add(place.course)
        touched = {}
        for number, learner, course, exercise, event in self._store.records(after=self._last_id):
            self._last_id = number
            if self._covers(course):
                task = Task(course, exercise)
                self._opened[learner].add(course)
                self._saved[learner].setdefault(task, []).append(event)
                touched[learner, task] = True
                if event.kind == DEALT and (dealt := dealt_in([event])):
                    self.rounds[task] = dealt
        for learner, task in touched:
            self._mark(learner, task)

    def _mark(self, learner: str, task: Task) -> None:
        saved = self._saved[learner]
        events = in_order(list(saved[task]))
        if spot := self.spot_of(task):
            events = self._keys[task.course].standing(
                spot.lesson,
                spot.page,
                events,
                lambda other: Work.of(saved.get(Task(task.course, other), ())),
            )
        self.events[learner][task] = told_apart(events)
        self.closed[learner].discard(task)
        if task in self.tasks and verdict_on(events).is_closed:
            self.closed[learner].add(task)
        if made := {name for event in self.events[learner][task] for name in event.mistakes}:
            self._made[learner, task] = sorted(made)
        else:
            self._made.pop((learner, task), None)

    def _tallied_as(self, task: Task) -> Task:
        """No two learners have the same round, so all practice is one task, and all review."""
        return Task(task.course, self.rounds[task].purpose) if task in self.rounds else task

    def spot_of(self, task: Task) -> Spot | None:
        return self.tasks.get(task) or self._detours.get(task)

    def is_retired(self, task: Task) -> bool:
        """Whether its course can be read, and has no such exercise any more."""
        is_known = task.course in self._keys
        return is_known and self.spot_of(task) is None and task not in self.rounds

    def extras_of(self, learner: str) -> list[Task]:
        """What no total counts: the detours that they started, and then all their other work."""
        worked = dict.fromkeys(self.events[learner])
        worked |= dict.fromkeys(self.drafts(learner))
        begun = {spot.lesson for task, spot in self._detours.items() if task in worked}
        detours = [task for task, spot in self._detours.items() if spot.lesson in begun]
        others = [task for task in worked if self.spot_of(task) is None]
        return detours + sorted(others, key=self._section)

    def _section(self, task: Task) -> tuple[str, str]:
        return task.course, self.rounds[task].purpose if task in self.rounds else ""

    def _covers(self, course: str) -> bool:
        return self._other_work or course in self._keys

    def total_of(self, learner: str) -> int:
        """The exercises of the courses that a learner has opened, or else of the latest course."""
        opened = self._opened[learner] or {course.id for course in self.courses[-1:]}
        return sum(task.course in opened for task in self.tasks)

    def drafts(self, learner: str) -> dict[Task, Draft]:
        with contextlib.suppress(StoreError):  # `refresh` reports a failing store
            drafts = self._store.drafts(learner)
            return {Task(*draft[:2]): draft for draft in drafts if self._covers(draft.course)}
        return {}

    def draft(self, learner: str, task: Task) -> str:
        with contextlib.suppress(StoreError):  # `refresh` reports a failing store
            return self._store.draft(learner, *task)
        return ""

    def work(self, learner: str, task: Task) -> Work:
        return Work.of(self.events[learner].get(task, ()))

    def spot(self, learner: str) -> Spot | None:
        """The page that a learner last turned to, if the course still has it."""
        place = self.places.get(learner)
        return self._pages.get((place.course, place.lesson, place.page)) if place else None

    def common_mistakes(self) -> dict[Task, list[tuple[str, int]]]:
        """For each exercise, its named mistakes and how many learners made each, most first."""
        by_task: defaultdict[Task, defaultdict[str, set[str]]]
        by_task = defaultdict(lambda: defaultdict(set))
        for (learner, task), names in self._made.items():
            for name in names:
                by_task[self._tallied_as(task)][name].add(learner)
        return {
            task: Counter({name: len(who) for name, who in makers.items()}).most_common()
            for task in dict.fromkeys((*self.tasks, *by_task))
            if (makers := by_task.get(task))
        }

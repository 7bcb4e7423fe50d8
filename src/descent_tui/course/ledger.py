"""Everything in a store, learner by learner, kept up to date by reading only what is new."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from descent_tui.course.lessons import Course, Lesson, Page
from descent_tui.course.store import Learner, Place, Store
from descent_tui.course.work import Event, Work


class Task(NamedTuple):
    """An exercise, by the ids under which work on it is saved."""

    course: str
    exercise: str


class Spot(NamedTuple):
    """Where a page is."""

    course: Course
    lesson: Lesson
    page: Page


def spots(course: Course) -> Iterator[Spot]:
    return (Spot(course, lesson, page) for lesson in course.lessons for page in lesson.pages)


class Ledger:
    def __init__(self, store: Store, courses: list[Course]) -> None:
        self._store, self.courses = store, courses
        every = [spot for course in courses for spot in spots(course)]
        self._pages = {(s.course.id, s.lesson.id, s.page.id): s for s in every}
        self.tasks = {Task(s.course.id, s.page.exercise.id): s for s in every if s.page.exercise}
        """The courses' exercises, in order. The store may hold work on others too."""
        self.events: defaultdict[str, dict[Task, list[Event]]] = defaultdict(dict)
        self.closed: defaultdict[str, set[Task]] = defaultdict(set)
        self._makers: defaultdict[Task, defaultdict[str, set[str]]]
        self._makers = defaultdict(lambda: defaultdict(set))
        self._last_id = 0
        self.refresh()

    def refresh(self) -> None:
        self.learners: list[Learner] = self._store.learners()
        self.places: dict[str, Place] = {place.learner: place for place in self._store.places()}
        touched = set()
        for record in self._store.records(after=self._last_id):
            self._last_id, task = record.id, Task(record.course, record.exercise)
            self.events[record.learner].setdefault(task, []).append(record.event)
            touched.add((record.learner, task))
            for mistake in record.event.mistakes:
                self._makers[task][mistake].add(record.learner)
        for learner, task in touched:
            self.closed[learner].discard(task)
            if task in self.tasks and self.work(learner, task).closed:
                self.closed[learner].add(task)

    def work(self, learner: str, task: Task) -> Work:
        return Work.of(self.events[learner].get(task, ()))

    def spot(self, learner: str) -> Spot | None:
        """The page that a learner last turned to, if the course still has it."""
        place = self.places.get(learner)
        return self._pages.get((place.course, place.lesson, place.page)) if place else None

    def common_mistakes(self) -> dict[Task, list[tuple[str, int]]]:
        """For each exercise, its named mistakes and how many learners made each, most first."""
        return {
            task: Counter({name: len(who) for name, who in makers.items()}).most_common()
            for task in dict.fromkeys((*self.tasks, *self._makers))
            if (makers := self._makers.get(task))
        }

"""What the teacher is shown of the class's work, as values for JSON."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from descent_tui.course.content.lessons import Course
from descent_tui.course.progress import report_text
from descent_tui.course.progress.class_records import ClassRecords, Spot, Task, spots
from descent_tui.course.progress.report import report_of
from descent_tui.course.progress.store import Learner, Place, Store
from descent_tui.course.reader import Reader
from descent_tui.errors import InputError
from descent_tui.text.safe import quoted
from descent_tui.text.styled import Paragraph
from descent_tui.workshop.messages import Presence, Rules
from descent_tui.workshop.roster import Row, roster_rows
from descent_tui.workshop.tally import MARKED, page_label, question_on, tally_of


class Scene(NamedTuple):
    """What the server knows that the store does not."""

    present: Mapping[str, Presence]
    rules: Rules
    page: str
    """The one that the class was last brought to."""
    waited_until: float


class Insight:
    """It waits for the disk, so it is kept on a thread apart from the learners' keys."""

    def __init__(self, folder: Path, course: Course) -> None:
        self._store = Store.open(folder, verify=False)
        self.start_over(course)

    def start_over(self, course: Course) -> None:
        """After the course has changed, or work has changed hands."""
        self._course = course
        self._records: ClassRecords | None = None
        self._question_on = lru_cache(maxsize=8)(question_on)

    def close(self) -> None:
        self._store.close()

    def _read(self) -> ClassRecords:
        if self._records is None:
            self._records = ClassRecords(self._store, [self._course], other_work=False)
        else:
            self._records.refresh()
        return self._records

    def _read_in(self, scene: Scene) -> ClassRecords:
        """With those who are here on the pages that they have open."""
        records = self._read()
        for key, status in scene.present.items():
            if status.page:
                # By its exercise, as a reload that still waits may have given the page a new id.
                spot = records.spot_of(Task(self._course.id, status.exercise))
                page = (spot.lesson.id, spot.page.id) if spot else status.page
                records.places[key] = Place(key, self._course.id, *page, status.since)
        return records

    def locate(self, address: str) -> Spot:
        """LESSON/PAGE, each by its id or its number. A lesson alone is its first page."""
        course = self._course
        lesson_id, _, page_id = address.partition("/")
        lesson = course.lesson(_numbered(lesson_id, list(course.lesson_ids)))
        if lesson.id not in course.lesson_ids:
            raise InputError(f"{quoted(lesson.id)} is a detour, and not a lesson.")
        page_id = _numbered(page_id, [page.id for page in lesson.pages])
        _, index = Reader.locate(course, lesson, f"{lesson.id}/{page_id}")
        return Spot(course, lesson, lesson.pages[index])

    def page(self, scene: Scene, address: str = "") -> Spot:
        """The page named, or else the class's."""
        return self.locate(address) if address else self._class_page(self._read_in(scene), scene)

    def _class_page(self, records: ClassRecords, scene: Scene) -> Spot:
        """The question that the class was brought to, or else the one that most are on."""
        every = spots(self._course, self._course.lessons)
        brought = [spot for spot in every if _address(spot) == scene.page]
        here = [key for key, status in scene.present.items() if not status.away]
        crowds = Counter(filter(None, map(records.spot, here or records.places)))
        pages = [*brought, *(spot for spot, _ in crowds.most_common())]
        questions = (spot for spot in pages if spot.page.task.line)
        return next(questions, pages[0] if pages else self.locate("1"))

    def overview(self, scene: Scene, address: str = "") -> dict[str, Any]:
        records = self._read_in(scene)
        rows = roster_rows(
            records, scene.present, time.time(), scene.waited_until, scene.rules.held
        )
        spot = self.locate(address) if address else self._class_page(records, scene)
        return {
            "learners": [_listed(row, len(records.tasks)) for row in rows],
            "tally": tally_of(records, self._question_on(spot), scene.present, scene.rules.held),
        }

    def mistakes(self, scene: Scene, address: str, *, only_there: bool) -> list[Paragraph]:
        """The page's come first. For the projector there are no others, and none that are held."""
        spot, records = self.page(scene, address), self._read()
        tasks = sorted(records.common_mistakes(), key=lambda task: records.spot_of(task) != spot)
        if only_there:
            tasks = [
                task
                for task in tasks
                if records.spot_of(task) == spot and task.exercise not in scene.rules.held
            ]
        return list(report_text.common_mistakes(records, tasks)) if tasks else []

    def work(self, learner: Learner) -> list[Paragraph]:
        records = self._read()
        return list(report_text.work_of(records, report_of(records, learner), everything=False))

    def contents(self) -> list[dict[str, Any]]:
        return [
            {"title": lesson.title, "pages": _pages(spots(self._course, [lesson]))}
            for lesson in self._course.lessons
        ]


def _pages(every: Iterable[Spot]) -> list[dict[str, Any]]:
    return [
        {
            "address": _address(spot),
            "title": spot.page.title,
            "asks": bool(spot.page.task.line),
            "marked": isinstance(spot.page.exercise, MARKED),
        }
        for spot in every
    ]


def _address(spot: Spot) -> str:
    return f"{spot.lesson.id}/{spot.page.id}"


def _numbered(word: str, ids: list[str]) -> str:
    by_number = {str(number): each for number, each in enumerate(ids, 1)}
    return word if word in ids else by_number.get(word, word)


def _listed(row: Row, exercises: int) -> dict[str, Any]:
    spot, online = row.spot, row.presence == "here"
    return {
        "name": row.learner.name,
        "online": online,
        "lesson": spot.lesson.id if spot else "",
        "page": spot.page.id if spot else "",
        "stuck": bool(row.trouble),
        "hand": bool(row.hand),
        "removed": row.presence == "removed",
        "where": row.elsewhere or (page_label(spot) if spot else ""),
        "minutes": int(row.seconds // 60) if online else None,
        "trouble": row.trouble,
        "done": row.done,
        "total": exercises,
    }

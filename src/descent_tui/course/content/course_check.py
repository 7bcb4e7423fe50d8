"""`course check`: open every page, solve every exercise and follow every link."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from descent_tui.course.content.context import PLACEHOLDER, Context
from descent_tui.course.content.course_warnings import warnings
from descent_tui.course.content.exercises import ByHand, Exercise, Goal, Program
from descent_tui.course.content.exercises.checked import Choice, Number
from descent_tui.course.content.lessons import Course, Lesson, Page, Passage, located
from descent_tui.course.open_page import OpenPage, page_lab
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import ALONE, Store
from descent_tui.course.progress.work import Work
from descent_tui.course.reader import Reader
from descent_tui.errors import InputError
from descent_tui.lab.trainers import Trainers
from descent_tui.text.markdown import Link
from descent_tui.text.safe import printable, quoted

_MOST_LINKS = 9
_NO_PASS = (
    "warning: descent-tui check saves a pass only in the built-in course, so nobody can finish "
    "this exercise. Use a checklist."
)


class Findings(NamedTuple):
    """Each with its file and line."""

    faults: list[str]
    warnings: list[str]


def findings(course: Course, actions: Collection[str]) -> Findings:
    """`actions` are the names that a `do:` link may use."""
    checker = _Checker(course, actions)
    checker.run()
    return Findings(list(dict.fromkeys(checker.found)), checker.warnings)


def faults(course: Course, actions: Collection[str]) -> list[str]:
    return findings(course, actions).faults


class _Checker:
    def __init__(self, course: Course, actions: Collection[str]) -> None:
        self._course, self._actions = course, actions
        self._progress = Progress(Store.in_memory(), ALONE, course.id)
        self._trainers = Trainers()
        self._lessons: list[Lesson] = []
        self._exercises: dict[str, Page] = {}
        self.found: list[str] = []
        self.warnings: list[str] = []

    def _try(self, check: Callable[[], object]) -> bool:
        try:
            check()
        except InputError as error:
            self.found.append(str(error))
            return False
        return True

    def _read(self, lesson_id: str) -> None:
        self._lessons.append(self._course.lesson(lesson_id))

    def run(self) -> None:
        self._try(lambda: self._course.glossary)
        self._try(self._check_manifest)
        if not self._try(self._course.catalog.descriptions):
            return  # every page would repeat this fault
        for lesson_id in dict.fromkeys((*self._course.lesson_ids, *self._course.detour_ids)):
            self._try(partial(self._read, lesson_id))
        for lesson in self._lessons:
            for page in lesson.pages:
                self._try(partial(self._check_page, lesson, page))
        for lesson in self._lessons:
            self._try(partial(self._check_front_matter, lesson))

    def _check_manifest(self) -> None:
        ids = (*self._course.lesson_ids, *self._course.detour_ids)
        with located(self._course.folder / "course.toml", 1):
            if repeated := [each for each in ids if ids.count(each) > 1]:
                raise InputError(f"lessons lists {quoted(repeated[0])} more than once.")

    def _check_front_matter(self, lesson: Lesson) -> None:
        with located(lesson.path, 1):
            for move in lesson.about.moved:
                if all(page.id != move.new for page in lesson.pages):
                    raise InputError(f"moved: there is no page called {quoted(move.new)}.")
            for spoiler in lesson.spoilers:
                if spoiler.until not in self._exercises:
                    field = "spoilers" if spoiler in lesson.about.spoilers else "limit_after"
                    raise InputError(
                        f"{field}: there is no exercise called {quoted(spoiler.until)}."
                    )
                self._course.catalog.path(spoiler.data)

    def _check_page(self, lesson: Lesson, page: Page) -> None:
        with located(page.path, page.line):
            if not page.id or lesson.pages[lesson.index_of(page.id) or 0] is not page:
                raise InputError(
                    "each page of a lesson needs a title of its own, or an {#id} after it."
                )
        with located(page.path, page.task.line):
            if (
                page.exercise
                and (first := self._exercises.setdefault(page.exercise.id, page)) is not page
            ):
                raise InputError(f"this id is already used at {first.path.name}:{first.task.line}.")
        lab = page_lab(lesson, page, self._course.catalog, self._trainers)
        context = Context(lab, self._course.catalog, self._progress.work)
        numbers = [self._try(check) for check in _placeholder_checks(page, context)]
        if not all(numbers):
            return
        opened = OpenPage(
            page, Context(lab, self._course.catalog, self._progress.work), self._progress
        )
        self.warnings += warnings(opened, _passages(page))
        if isinstance(opened.exercise, Program) and self._course.id != Course().id:
            self.warnings.append(f"{printable(str(page.path))}:{page.task.line}: {_NO_PASS}")
        if opened.exercise:
            with located(page.path, page.task.line):
                self._solve(opened, opened.exercise)
        with located(page.path, page.line):
            if len(opened.links) > _MOST_LINKS:
                raise InputError(f"a page has keys for only {_MOST_LINKS} links.")
        for link in opened.links:
            self._try(partial(self._follow, lesson, opened, link))

    def _solve(self, page: OpenPage, exercise: Exercise) -> None:
        context = page.context
        if isinstance(exercise, ByHand) and exercise.carry:
            source = self._exercises.get(exercise.carry, page.page)
            if source is page.page or not isinstance(source.exercise, ByHand):
                raise InputError(
                    f"carry: no earlier hand exercise is called {quoted(exercise.carry)}."
                )
        if isinstance(exercise, Number):
            for option in exercise.wrong:
                event = exercise.answer(context, Work(), repr(context.value(option.text))).event
                if event and event.kind != "wrong":
                    raise InputError(f"the wrong answer {quoted(option.text)} is marked as right.")
        if isinstance(exercise, Goal):
            if exercise.enter and exercise.enter not in self._actions:
                raise InputError(f"enter: there is no action called {quoted(exercise.enter)}.")
            if exercise.met_by(context, context.lab):
                raise InputError("the goal is already met when the page opens.")
            page.check_goal(context.lab_at(exercise.solve))
        for text in exercise.key(context):
            page.answer(text)
        if page.is_open and isinstance(exercise, Goal | Number | Choice | ByHand):
            raise InputError("the exercise is not finished by its own solution.")
        if page.is_open:
            page.give_up()
        page.lab()

    def _follow(self, lesson: Lesson, page: OpenPage, link: Link) -> None:
        scheme, _, address = link.target.partition(":")
        with located(page.page.path, _line_of(link, page.page)):
            if scheme == "lab":
                page.followed(link.target).trained()
            elif scheme == "page":
                Reader.locate(self._course, lesson, address)
            elif address not in self._actions:
                raise InputError(f"there is no action called {quoted(address)}.")


def _passages(page: Page) -> list[Passage]:
    return [page.body, Passage(page.task.line + 1, page.task.text), page.reveal]


def _placeholder_checks(page: Page, context: Context) -> Iterator[Callable[[], None]]:
    def check(line: int, text: str) -> None:
        with located(page.path, line):
            if not PLACEHOLDER.fullmatch(text):
                raise InputError("this {{ is never closed with }}.")
            context.fill(text)

    for passage in _passages(page):
        for line, text in enumerate(passage.text.split("\n"), passage.line):
            yield from (partial(check, line, found[0]) for found in PLACEHOLDER.finditer(text))
            if "{{" in PLACEHOLDER.sub("", text):
                yield partial(check, line, "{{")


def _line_of(link: Link, page: Page) -> int:
    for passage in _passages(page):
        before, found, _ = passage.text.partition(f"({link.target})")
        if found:
            return passage.line + before.count("\n")
    return page.line

"""A learner's desk in a workshop: it keeps the server informed, and does as the teacher says."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path

from descent_tui.core.dataset import Dataset
from descent_tui.course.content.lessons import Course
from descent_tui.course.open_page import OpenPage
from descent_tui.desk.actions import BY_NAME
from descent_tui.desk.actions.contents import go_to_page
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Mode
from descent_tui.desk.session import Session
from descent_tui.desk.share import within_share
from descent_tui.errors import InputError
from descent_tui.lab.catalog import USUAL_DATA
from descent_tui.lab.links import followed
from descent_tui.lab.state import Lab
from descent_tui.lab.trainers import Trainers
from descent_tui.text.safe import printable
from descent_tui.workshop import messages
from descent_tui.workshop.glance import glance_at
from descent_tui.workshop.messages import Glance, LastSave, Move, Order, Presence, Rules

_NO_RULES, _NO_MOVE = Rules(), Move()


class GuestDesk(Desk):
    def __init__(
        self,
        session: Session,
        inform: Callable[[Presence | LastSave | Glance], None],
        rules: Rules = _NO_RULES,
        move: Move = _NO_MOVE,
    ) -> None:
        """`move` is followed by someone who has turned to no page since it was made."""
        self._inform, self._status = inform, Presence()
        self._is_stale = False
        """Whether the open page was made before the course or the learner's work changed."""
        self._open_page: object = None
        session.progress.held = rules.held
        place = session.progress.place()
        try:
            super().__init__(session, session.reader())
        except InputError as error:  # a page too large for a workshop must not shut them out
            super().__init__(session, lab_from("", session.course))
            self.tell(f"{session.welcome} {error} Press t to go to another page.")
        self.classroom.paused = rules.paused
        if move.at > (place.since if place else 0):
            with self.attempt(), contextlib.suppress(InputError):  # a reload took that page away
                self._go(move)
                self.tell(f"{session.welcome} This is where the class is.")

    @contextlib.contextmanager
    def attempt(self) -> Iterator[None]:
        with super().attempt():
            yield
            if self._is_stale and self.reader and self._can_open_afresh:
                self._open_afresh()
        page, since = self.page, self._status.since
        away = "" if self.reader else self.pages.title if self.pages else "The lab"
        if page is not self._open_page:
            self._open_page, since = page, time.time()
        exercise = page.exercise.id if page and page.exercise else ""
        place = (self.reader.lesson.id, page.page.id) if self.reader and page else None
        problem, hand = self.session.progress.problem, self.classroom.hand
        status = Presence(away, problem, hand, exercise, since, place)
        if status != self._status:
            self._status = status
            self._inform(status)

    def close(self) -> str:
        problem = super().close()
        self._inform(LastSave(problem))
        return problem

    def obey(self, order: Order) -> None:
        match order:
            case Move():
                self.when_free(partial(self._go, order))
            case Rules():
                self._keep_to(order)
            case messages.Say(text, alone):
                message = f"Your teacher{', to you' if alone else ''}: {text}"
                self.classroom.receive(message)
                if self.dialogs.menu:  # which may hide the rest of the screen
                    self.tell(message)
            case messages.LowerHand() if self.classroom.hand:
                self.classroom.hand = 0.0
                self.tell("Your teacher has seen your hand.")
            case messages.Renamed(name):
                self.session.progress.read_again()
                self._is_stale = True
                if (prompt := self.dialogs.prompt) and prompt.on_page and prompt.mode is Mode.TEXT:
                    self.answers.start()  # a merge may have added to the draft
                self.tell(f"Your teacher has saved your work under the name {printable(name)}.")
            case messages.Reload(folder):
                with contextlib.suppress(InputError, OSError):  # the next reload is under way
                    self.session = self.session.with_course(read_whole(course_in(folder)))
                    self._is_stale = True
                    self.tell("Your teacher has updated the course.")
            case messages.Look():
                self._inform(glance_at(self))

    def _go(self, move: Move) -> None:
        self.dialogs.cancel_job()
        if self._is_stale:
            self._is_stale = False
            self.read(None)  # its reader may have the old course
        if move.page:
            go_to_page(self, move.page)
            self.tell(
                f"Your teacher has brought {'you' if move.alone else 'the class'} to this page."
            )
            return
        lab = lab_from(move.lab, self.session.course)
        if self.page:
            BY_NAME["lab"](self)
        self.set_lab(lab)
        self.tell("Your teacher has set up the lab. The contents (t) lead back to the lessons.")

    def _keep_to(self, rules: Rules) -> None:
        if rules.paused:
            self.playback.pause()
        elif self.classroom.paused:
            self.tell("The pause is over: carry on.")
        self.classroom.paused, self.session.progress.held = rules.paused, rules.held
        if (page := self.page) and page.sealed and not page.is_held:
            self.answers.check_lab()
            self.tell("Your teacher has revealed the answer.")

    @property
    def _can_open_afresh(self) -> bool:
        """Writing is finished first. A number is not, or it would be marked by the old key."""
        prompt = self.dialogs.prompt
        is_busy = prompt and (not prompt.on_page or (prompt.mode is Mode.TEXT and prompt.text))
        return not (is_busy or self.dialogs.menu)

    def _open_afresh(self) -> None:
        """The learner's lab stays as it is, unless the page or its exercise has changed."""
        self._is_stale = False
        before, lab, view, prompt = self.page, self.lab, self.view, self.dialogs.prompt
        assert before
        reader = self.session.reader()
        for index, page in enumerate(reader.lesson.pages if before.exercise else ()):
            if page.exercise_id == before.page.exercise_id:  # its page may have a new id
                reader.open(reader.lesson, index)
        self.read(reader)
        assert self.page
        was_missed = before.is_open and before.work.answers and before.page.id == self.page.page.id
        if was_missed and self.page.work.was_solved:
            self.tell("After your teacher's change, this exercise is done: an answer was right.")
        if _what_sets_the_lab(before) == _what_sets_the_lab(self.page):
            self.set_lab(lab, undoable=False)
            self.view = view
        if prompt and prompt.text and before.page.exercise_id == self.page.page.exercise_id:
            self.answers.start()
            if _cell_asked(before) != _cell_asked(self.page):
                self.dialogs.tell_too(
                    f"You had typed {printable(prompt.text)}, but its cell is no longer the one "
                    "asked for, so it was not entered."
                )
            elif (field := self.dialogs.prompt) and field.mode is prompt.mode:
                field.text, field.caret = prompt.text, prompt.caret


def _cell_asked(page: OpenPage) -> object:
    """With any smaller question that is asked in its place."""
    if not (page.filling and page.ask):
        return None
    return page.filling.cursor, page.ask.label if page.filling.aside else None


def _what_sets_the_lab(page: OpenPage) -> object:
    lab = page.context.lab
    rows = (lab.data.inputs.tobytes(), lab.data.targets.tobytes()) if lab.data else None
    # A data set brings settings of its own, such as its rate.
    settings = (getattr(lab.plan, field.name) for field in fields(lab.plan))
    plan = [each for each in settings if not isinstance(each, Dataset)], lab.source.axes
    return page.page.id, page.page.setup.text, page.closing_link(), lab.options, plan, rows


def lab_from(link: str, course: Course) -> Lab:
    return followed(
        Lab.of(course.catalog.source(USUAL_DATA), trainers=Trainers(within_share)),
        link,
        course.catalog,
    )


def course_in(folder: str) -> Course:
    """By a relative path, so that no message about it can show the host's. Not from inside the
    folder, which a reload replaces."""
    os.chdir(Path(folder).parent if folder else "/")
    return Course(Path(Path(folder).name) if folder else None)


def read_whole(course: Course) -> Course:
    """With all its text read now, so that no lesson comes from a later reload."""
    for lesson in (*course.lessons, *course.detours):
        _ = lesson.exercises
    _ = course.glossary
    return course

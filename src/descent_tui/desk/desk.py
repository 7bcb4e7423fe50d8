"""The state of one learner's sitting."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from descent_tui.core.setup import Plan
from descent_tui.course.open_page import OpenPage
from descent_tui.course.reader import Pages, Reader
from descent_tui.desk.answers import Answers
from descent_tui.desk.classroom import Classroom
from descent_tui.desk.dialogs import Dialogs
from descent_tui.desk.edits import Edits
from descent_tui.desk.playback import Playback
from descent_tui.desk.session import Session
from descent_tui.desk.share import share_limit
from descent_tui.desk.sitting import review_offer
from descent_tui.desk.view_state import ViewState
from descent_tui.errors import InputError
from descent_tui.lab.controls import Control
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import counted

_UNDO_DEPTH = 200
_EDITS_PUT_AWAY = 'Your edited data is put away, unsaved: "open" (o) brings it back.'
_PINS_LOST = "The pinned runs had other data or another model. Undo brings them back."


class Desk:
    """The lab and the open page.

    A front end calls actions inside `attempt`, and then shows whatever the desk holds.
    """

    def __init__(self, session: Session, start: Lab | Pages, theme: str = "dark") -> None:
        self.session = session
        self.pages: Pages | None = None
        self.dialogs, self.playback, self.view = Dialogs(), Playback(), ViewState(theme)
        self.answers = Answers(self)
        self.classroom = Classroom()
        self.finished = False
        self.edits = Edits()
        self._file_not_saved = ""
        self._cut_run: Plan | None = None
        """A run that was cut to a guest's share, until the guest has been told."""
        self._undo: deque[Lab] = deque(maxlen=_UNDO_DEPTH)
        self._waiting: Callable[[], None] | None = None
        self._problem_told = ""
        if isinstance(start, Lab):
            self.lab = start
        else:
            self.lab = start.page.lab()
            self.read(start)
        with self.attempt():
            self.tell(session.welcome)
            if self.reader and (offer := review_offer(self.reader.progress)):
                self.dialogs.tell_too(offer)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Bad input becomes a notice, and leaves things as they were."""
        try:
            yield
            self.answers.keep_draft()
            if self._waiting and not self._is_typing:
                waiting, self._waiting = self._waiting, None
                self.dialogs.close()
                waiting()
        except InputError as error:
            self.playback.pause()
            self.dialogs.tell(str(error), "wrong")
        if self.saving_problem not in ("", self._problem_told):
            self.dialogs.tell_too(f"Your work is not being saved. {self.saving_problem}", "wrong")
        self._problem_told = self.saving_problem

    def tell(self, text: str) -> None:
        self.dialogs.tell(text)

    def when_free(self, change: Callable[[], None]) -> None:
        """Make a change from outside, as soon as the learner is not in the middle of typing."""
        self._waiting = change
        with self.attempt():
            if self._is_typing:
                self.tell(
                    "Your teacher is moving the class on. Finish typing, and you will follow."
                )

    @property
    def _is_typing(self) -> bool:
        return bool(self.dialogs.prompt and self.dialogs.prompt.text)

    def finish(self) -> None:
        self.finished = True

    def close(self) -> str:
        """The last save, on every way of leaving. Returns what could not be saved, if anything."""
        job = self.dialogs.job
        self.dialogs.cancel_job()
        if job and job.file and not job.completed:
            self._file_not_saved = f"{job.file} was not saved: it was still being written."
        self.answers.keep_draft()
        problem = self.session.last_save()
        work = f"Your latest work could not be saved. {problem}" if problem else ""
        return f"{self._file_not_saved} {work}".strip()

    @property
    def has_unsaved_edits(self) -> bool:
        return self.edits.is_unsaved(self.lab) or bool(self.edits.waiting)

    @property
    def saving_problem(self) -> str:
        return self.page.progress.problem if self.page else ""

    # The course

    @property
    def page(self) -> OpenPage | None:
        return self.pages.page if self.pages else None

    @property
    def reader(self) -> Reader | None:
        return self.pages if isinstance(self.pages, Reader) else None

    def read(self, pages: Pages | None) -> None:
        """Show the open page of these, or put the lesson away."""
        self.pages = pages
        self.dialogs.close()
        self.view = ViewState(self.view.theme)
        if pages:
            self.set_lab(pages.page.lab())
            self.view = ViewState.for_page(self.lab, self.view.theme)
            if pages.eager:
                self.answers.start()

    # The lab

    @property
    def readout(self) -> Readout:
        return Readout(self.lab, self.page.filling if self.page else None)

    def set_lab(self, lab: Lab, *, undoable: bool = True, news: str | None = None) -> None:
        """The one way to change the lab. A change that can be undone also stops the playing.

        `news` is what to say of a new setup. If that costs the pinned runs, this says so too.
        """
        before, permitted = self.lab, self.session.permitted(lab)
        if permitted.plan is not lab.plan:
            self._cut_run = permitted.plan
        if self.page:
            self.lab = self.page.masked(permitted)
        else:  # leaving a lesson does not give away what it keeps for later
            self.lab = replace(permitted, withheld=before.withheld)
        picked = self.view.picked
        self.view.pick(picked if picked and picked in self.controls() else None)
        if undoable:
            self.playback.pause()
            if self.lab != before:
                self._undo.append(before)
        if self.lab.data is not before.data:
            self.edits.take_back(self.lab)
            # An edit has news, and an undo cannot be undone: both are meant to replace the data.
            if undoable and news is None and self.edits.is_unsaved(before):
                self.edits.put_away(before)
                self.dialogs.tell_too(_EDITS_PUT_AWAY)
        if news is not None:
            self.tell(news)
            if before.pinned and not lab.pinned:
                self.dialogs.tell_too(_PINS_LOST)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def undo(self) -> None:
        self.playback.pause()
        self.set_lab(self._undo.pop(), undoable=False)

    def controls(self) -> list[Control]:
        return self.view.sliders(self.lab)

    @property
    def control(self) -> Control | None:
        return self.view.marked_slider(self.lab)

    @property
    def walks_on_map(self) -> bool:
        return self.view.walks_on_map(self.lab)

    def play(self) -> None:
        """At the end of the run, playing carries on past it."""
        self.set_lab(self.lab.at(min(self.lab.shown, self.lab.length) + 1))
        if self.lab.shown < self.lab.planned:
            self.playback.play()

    def tick(self, updates: int) -> None:
        """One frame of playing."""
        lab = self.lab
        self.set_lab(lab.at(min(lab.shown + updates, max(lab.length, lab.shown))), undoable=False)
        if self.lab.shown >= self.lab.planned:
            self.playback.pause()

    def train(self, seconds: float = math.inf) -> bool:
        """Work out the lab's runs for a while. True once they are complete."""
        self.lab = self.lab.trained(seconds)
        return self.lab.is_trained

    def work(self, seconds: float) -> bool:
        """Train for a while, and then see what follows. True once nothing is left to do."""
        if not self.train(seconds):
            return False
        if self.lab.plan is self._cut_run and self.lab.length == self.lab.plan.steps:
            self._cut_run = None
            self.dialogs.tell_too(share_limit(self.lab))
        self.answers.check_lab()
        return True

    def stop_work(self) -> None:
        """End a long run where it has got to."""
        self.lab = self.lab.cut_short()
        self.playback.pause()
        self.tell(f"Stopped after {counted(self.lab.length, 'update')}.")

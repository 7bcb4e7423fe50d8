"""A page as one learner has it open: its lab, its text and the state of its exercise."""

import contextlib
import re
from dataclasses import replace
from functools import cached_property

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises import Ask, Exercise, Goal, Program
from descent_tui.course.content.lessons import Lesson, Page, Passage, Spoiler, located
from descent_tui.course.marking.mistakes import BY_ID
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.remarking import Remarker
from descent_tui.course.progress.work import Event, Outcome, Work
from descent_tui.errors import InputError
from descent_tui.lab.catalog import USUAL_DATA, Catalog
from descent_tui.lab.links import followed
from descent_tui.lab.masks import closure
from descent_tui.lab.readout import Filling
from descent_tui.lab.state import Lab
from descent_tui.lab.trainers import Trainers
from descent_tui.text.markdown import Link, paragraphs
from descent_tui.text.safe import printable
from descent_tui.text.styled import Paragraph, plain, say, tinted

_MISTAKE_ID = re.compile(rf" ?\[({'|'.join(BY_ID)})\]")
_FINISHED_ELSEWHERE = "This was already finished, in another window or in work that was imported."
_MISSES_BEFORE_HELP = 2
_MARKS = {"right": ("✓ ", "right"), "wrong": ("✗ ", "wrong"), "close": ("≈ ", "strong")}


def page_lab(lesson: Lesson, page: Page, catalog: Catalog, trainers: Trainers | None = None) -> Lab:
    """The lab that a page sets up, not yet trained."""
    with located(page.path, 1):
        lab = followed(
            Lab.of(catalog.source(USUAL_DATA), trainers=trainers), lesson.about.lab, catalog
        )
    with located(page.path, page.setup.line):
        return followed(lab, page.setup.text, catalog)


class OpenPage:
    def __init__(
        self,
        page: Page,
        context: Context,
        progress: Progress,
        spoilers: tuple[Spoiler, ...] = (),
        detours: tuple[str, ...] = (),
        stamp: str = "",
    ) -> None:
        self.page, self.progress = page, progress
        self.exercise: Exercise | None = page.exercise
        self.context = context
        self.feedback: Outcome | None = None
        self._offers_solution = False
        self.revision = 0
        """Goes up with each answer, hint or redo on this page."""
        self._spoilers, self._detours, self._stamp = spoilers, detours, stamp
        self._read_work()

    def _read_work(self) -> None:
        exercise = self.exercise
        self.work = self._work_on(exercise) if exercise else Work()
        self.ask: Ask | None = None
        self.filling: Filling | None = None
        if exercise:
            with located(self.page.path, self.page.task.line):
                self.ask = exercise.ask(self.context, self.work)
                self.filling = exercise.filling(self.context, self.work)
        self.sealed = self.progress.sealed(exercise.id) if exercise else []
        """An answer that is in, and whose mark the teacher is holding back."""
        if self.sealed:
            self.ask = None
            said = f"Your answer is in: {printable(self.sealed[-1].text).rstrip('.')}."
            self.feedback = Outcome(None, f"{said} Your teacher will reveal the right one.")
        self.is_open = exercise is not None and not self.work.closed
        """Whether there is an exercise still to be done."""
        self.__dict__.pop("_after", None)

    def _work_on(self, exercise: Exercise) -> Work:
        """As today's key marks it."""
        events = self.progress.events(exercise.id)
        with located(self.page.path, self.page.task.line):
            if any(event.key_version != self.version for event in events):
                events = Remarker(exercise, self.context).standing(events, self.progress.work)
        return Work.of(events)

    def lab(self) -> Lab:
        """The lab as the page sets it up."""
        return self.lab_at(self.closing_link())

    def closing_link(self) -> str:
        """What the lab does once the exercise is closed. A goal given up on is shown solved."""
        if self.exercise is None or self.is_open:
            return ""
        if isinstance(self.exercise, Goal) and not self.work.done:
            return f"{self.exercise.solve}&{self.exercise.then}"
        return self.exercise.then

    def followed(self, target: str) -> Lab:
        """A try-it link's lab: the page's own, with the link's changes."""
        settings = target.removeprefix("lab:").removeprefix("?")
        return self.masked(followed(self.lab(), settings, self.context.catalog))

    def lab_at(self, link: str) -> Lab:
        return self.masked(followed(self.context.lab, link, self.context.catalog))

    def masked(self, lab: Lab) -> Lab:
        """Any lab, with what this learner has yet to answer kept from view."""
        asked = self.exercise.masks() if self.exercise and self.is_open else frozenset()
        withheld = frozenset(
            (spoiler.data, name)
            for spoiler in self._spoilers
            if not self.progress.work(spoiler.until).closed
            for name in closure(frozenset({spoiler.hide}))
        )
        unchanged = (asked, withheld) == (lab.asked, lab.withheld)
        return lab if unchanged else replace(lab, asked=asked, withheld=withheld)

    @cached_property
    def version(self) -> str:
        return self.exercise.version(self.context) if self.exercise else ""

    def _record(self, event: Event) -> None:
        if self.exercise:
            self.progress.record(
                self.exercise.id, event._replace(version=self.version + self._stamp)
            )

    def _settle(self, outcome: Outcome) -> None:
        if outcome.event:
            self._record(outcome.event)
        self._show(outcome)

    def _show(self, outcome: Outcome) -> None:
        self.feedback = outcome if outcome.message else None
        self._offers_solution = False
        self.revision += 1
        self._read_work()

    def answer(self, text: str) -> bool:
        """False if the text could not be read as an answer at all."""
        assert self.exercise and self.ask
        try:
            outcome = self.exercise.answer(self.context, self.work, text)
        except InputError as error:
            outcome = Outcome(None, str(error))
        was_open = self.is_open
        self._settle(outcome)
        if was_open and not self.is_open and not (outcome.event and outcome.event.done):
            self.feedback = Outcome(None, _FINISHED_ELSEWHERE)
        elif outcome.event and outcome.event.kind == "wrong" and not self.sealed:
            self._help_further(self.exercise)
        return outcome.event is not None

    def _help_further(self, exercise: Exercise) -> None:
        """From the second miss on, each brings the next hint, or else offers the solution."""
        if exercise.misses(self.work) < _MISSES_BEFORE_HELP:
            return
        if len(self.work.hints) < len(exercise.hints):
            self._record(Event("hint"))
            self._read_work()
        else:
            self._offers_solution = exercise.has_solution

    @property
    def is_held(self) -> bool:
        return self.exercise is not None and self.exercise.id in self.progress.held

    def _unseal(self) -> None:
        """Mark the answer that was waiting, now that the teacher has let go."""
        if self.is_held or not (self.sealed and self.exercise):
            return
        event, exercise = self.sealed[-1], self.exercise
        ask = exercise.ask(self.context, self.work)
        options = [plain(each).replace("\u00a0", " ") for each in (ask.options if ask else ())]
        typed = str(options.index(event.text) + 1) if event.text in options else event.text
        outcome = Outcome(event)
        with contextlib.suppress(InputError):  # the question has been edited since
            outcome = exercise.answer(self.context, self.work, typed) if ask else outcome
        self._show(outcome)

    def _refuse_if_held(self) -> None:
        if self.is_held:
            raise InputError("Your teacher is holding this answer back for now.")

    def hint(self) -> None:
        assert self.exercise
        if self.sealed:
            self._refuse_if_held()
        self._settle(self.exercise.hint(self.context, self.work))

    def give_up(self) -> None:
        assert self.exercise
        self._refuse_if_held()
        self._settle(self.exercise.give_up(self.context, self.work))

    def redo(self) -> None:
        if self.sealed:
            self._refuse_if_held()
        self._settle(Outcome(Event("redo")))

    def check_goal(self, lab: Lab) -> None:
        if not (self.is_open and isinstance(self.exercise, Goal)):
            return
        try:
            met = self.exercise.met_by(self.context, lab)
        except InputError:  # the learner's lab has wandered too far for the goal to mean anything
            return
        if met:
            self._settle(Outcome(Event("right", done=True)))

    def check_elsewhere(self) -> None:
        """Take in a pass that `descent-tui check` has saved from another window, or a reveal."""
        self._unseal()
        if self.is_open and isinstance(self.exercise, Program):
            self.progress.sync()
            if self.progress.work(self.exercise.id).closed:
                self._settle(Outcome(None))

    def _blocks(self, passage: Passage, links: list[Link]) -> list[Paragraph]:
        with located(self.page.path, passage.line):
            return paragraphs(self.context.fill(passage.text), links)

    @cached_property
    def _before(self) -> tuple[list[Paragraph], list[Paragraph], list[Link]]:
        links: list[Link] = []
        body = self._blocks(self.page.body, links)
        question = self.exercise.question if self.exercise else ""
        return body, self._blocks(Passage(self.page.task.line, question), links), links

    @cached_property
    def _after(self) -> tuple[list[Paragraph], list[Paragraph], list[Link]]:
        links = list(self._before[2])
        if self.exercise is None or self.is_open:
            return [], [], links
        with located(self.page.path, self.page.task.line):
            solution = paragraphs(self.exercise.worked(self.context, self.work), links)
        return solution, self._blocks(self.page.reveal, links), links

    @property
    def links(self) -> list[Link]:
        return self._after[2]

    def body(self) -> list[Paragraph]:
        return self._before[0]

    def question(self) -> list[Paragraph]:
        if self.exercise is None:
            return []
        blocks = self._before[1]
        heading = say(self.exercise.heading, "heading")
        if self.is_open and self.work.is_outdated:
            blocks = [say("This question has changed since you answered it.", "strong"), *blocks]
        return [heading, *(b._replace(tight=b.tight or not i) for i, b in enumerate(blocks))]

    def hints(self) -> list[Paragraph]:
        """The author's hints that have been asked for."""
        if self.exercise is None or not self.is_open:
            return []
        blocks = []
        for place, hint in enumerate(self.exercise.hints[: len(self.work.hints)], 1):
            for first in self._blocks(Passage(self.page.task.line, hint), [])[:1]:
                blocks.append(first._replace(spans=[(f"Hint {place}: ", "key"), *first.spans]))
        return blocks

    @property
    def detour(self) -> str:
        """The detour that teaches what the learner has just slipped on, if one is on offer."""
        wanted = self.feedback.detour if self.feedback else ""
        return wanted if wanted in self._detours else ""

    def offers(self) -> list[Paragraph]:
        """The further help that the last miss calls for."""
        offer = paragraphs("Rusty on this? Press `<H>` for a short detour.") if self.detour else []
        if self._offers_solution:
            offer += paragraphs("Try again, or press `<!>` to see it worked through.")
        return [block._replace(tight=True) for block in offer]

    def reply(self) -> list[Paragraph]:
        """What the app said to the last thing that the learner did, less any mistake's id."""
        if self.feedback is None:
            return []
        event, message = self.feedback.event, self.feedback.message
        mark = _MARKS.get(event.mark if event else "", ("", ""))
        typed = event.text if event and event.mark in ("wrong", "close") else ""
        quote = [(f"{printable(typed).rstrip('.')}: ", mark[1])] if typed else []
        said = Paragraph([*quote, *tinted(_MISTAKE_ID.sub("", message))], mark)
        return [said, *self.offers()]

    def outcome(self) -> list[Paragraph]:
        """The learner's own work, and once the exercise is closed, its solution."""
        own = self.exercise.shown(self.context, self.work) if self.exercise else []
        return [*own, *self._after[0]]

    def reveal(self) -> list[Paragraph]:
        return self._after[1]

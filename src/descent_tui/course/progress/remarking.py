"""Saved answers, marked again by today's key. The store keeps each mark as it was first given."""

import contextlib
import copy
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises import ByHand, Exercise
from descent_tui.course.content.exercises.checked import Choice, Guess, Number
from descent_tui.course.marking.sheet import cell_key
from descent_tui.course.progress.work import ANSWERS, OUTDATED, Event, Work
from descent_tui.errors import InputError
from descent_tui.text.typed import accepted_earlier

_FILLING = ("right", "kept")


class Remarker:
    """For one exercise, and any number of learners."""

    def __init__(self, exercise: Exercise, context: Context) -> None:
        self._exercise, self._context = exercise, context
        self._marks: dict[str, Event | None] = {}

    @cached_property
    def version(self) -> str:
        return self._exercise.version(self._context)

    def standing(self, events: Sequence[Event], work_on: Callable[[str], Work]) -> Sequence[Event]:
        """The events as they count today. `work_on` gives the same learner's other work."""
        versions = {event.key_version for event in events if event.mark in ANSWERS}
        if not versions or not self.version or versions == {self.version}:
            return events
        if isinstance(self._exercise, ByHand):
            return list(self._table(self._exercise, events, work_on))
        return list(self._single_answers(events))

    def _single_answers(self, events: Sequence[Event]) -> Iterator[Event]:
        is_done = False
        for event in events:
            if event.kind in ANSWERS and event.key_version != self.version:
                # Once an answer turns out to be right, later ones only chased the old key.
                yield (marked := _outdated(event) if is_done else self._marked(event))
                is_done |= marked.done
            else:
                is_done &= event.kind != "redo"
                yield event

    def _marked(self, event: Event) -> Event:
        if not isinstance(self._exercise, Number | Choice):
            return _outdated(event) if event.key_version else event
        if event.text not in self._marks:
            self._marks[event.text] = self._mark_for(self._exercise, event.text)
        today = self._marks[event.text]
        if isinstance(self._exercise, Guess):  # any guess will do
            return event._replace(kind=today.kind if today else "kept", done=True)
        if today and today.done:
            return event._replace(kind="right", mistakes=(), done=True)
        if event.kind in _FILLING:
            return _outdated(event)
        return _missed(event, today)

    def _mark_for(self, exercise: Number | Choice, text: str) -> Event | None:
        """None if the text is no answer to today's question."""
        context = self._context
        typed = exercise.number_of(context, text) if isinstance(exercise, Choice) else text
        try:
            return exercise.answer(context, Work(), accepted_earlier(typed)).event
        except InputError:
            return None

    def _table(
        self, exercise: ByHand, events: Sequence[Event], work_on: Callable[[str], Work]
    ) -> Iterator[Event]:
        """Fills in a fresh table with the entries, in their order."""
        _ = self._context.lab  # so that the copy shares it
        context = copy.copy(self._context)
        context.work = work_on
        table, outdated = _Table(exercise, context), list[Event]()
        for event in events:
            is_current = event.key_version == self.version
            if is_current or event.kind == "redo":
                # Listed after the entries that stand, they show that the table was reopened.
                yield from outdated
                outdated = []
            if event.kind == "redo":
                table = _Table(exercise, context)
            if event.kind not in ANSWERS:
                yield _missed(event, None) if event.mistakes and not is_current else event
            elif is_current:
                table.take_as_marked(event)
                yield event
            elif (marked := table.marked(event)).kind == OUTDATED:
                outdated.append(marked)
            else:
                yield marked._replace(version=self.version)
        yield from outdated


class _Table:
    """Today's table, filled in from saved entries."""

    def __init__(self, exercise: ByHand, context: Context) -> None:
        self._exercise, self._context = exercise, context
        self._sheet = exercise.sheet(context, Work())
        self._taken: list[Event] = []
        self._filled: dict[str, int] = {}
        """The place of each cell that another name's entries may go over again."""

    def take_as_marked(self, event: Event) -> None:
        if not self._take(event) and self._is_due(event) and event.kind in _FILLING:
            self._sheet.give()  # it followed from smaller questions
            self._note(event)

    def marked(self, event: Event) -> Event:
        """An entry for another version, as it counts today."""
        if self._take(event):
            return _accepted(event, done=self._sheet.cursor is None)
        is_repeat = event.detail in self._filled
        if event.kind in _FILLING and not is_repeat:
            return _outdated(event)
        if (before := self._entries_before(event.detail)) is None:
            return _outdated(event)
        today = self._mark_for(event.text, before)
        if today and today.kind == "right":
            return _accepted(event, done=today.done) if is_repeat else _outdated(event)
        return _outdated(event) if event.kind in _FILLING else _missed(event, today)

    def _entries_before(self, cell: str) -> list[Event] | None:
        """The learner's own as far as they go, and then the key's. None if it is not asked."""
        if cell in self._filled:
            return self._taken[: self._filled[cell]]
        entries = list(self._taken)
        sheet = self._exercise.sheet(self._context, Work(entries))
        while sheet.cursor is not None and cell_key(sheet.cursor) != cell:
            entries += filter(None, [sheet.give().event])
        return None if sheet.cursor is None else entries

    def _is_due(self, event: Event) -> bool:
        return self._sheet.cursor is not None and event.detail == cell_key(self._sheet.cursor)

    def _take(self, event: Event) -> bool:
        with contextlib.suppress(InputError):
            if self._is_due(event) and self._sheet.accept(accepted_earlier(event.text)):
                self._note(event)
                return True
        return False

    def _note(self, event: Event) -> None:
        # Once a miss turns out to be right, later entries in its cell only chased the old key.
        if event.kind in _FILLING:
            self._filled[event.detail] = len(self._taken)
        self._taken.append(_accepted(event, done=event.done))

    def _mark_for(self, text: str, before: list[Event]) -> Event | None:
        work = Work(before)
        try:
            return self._exercise.answer(self._context, work, accepted_earlier(text)).event
        except InputError:
            return None


def _accepted(event: Event, *, done: bool) -> Event:
    return event._replace(kind="kept" if event.kind == "kept" else "right", mistakes=(), done=done)


def _missed(event: Event, today: Event | None) -> Event:
    """Still a miss. But a mistake that was named against another key may not have been made."""
    if not event.key_version:
        return event
    if today and today.kind in ("wrong", "close"):
        return event._replace(kind=today.kind, mistakes=today.mistakes)
    return event._replace(mistakes=())


def _outdated(event: Event) -> Event:
    """A cell that was shown for the old question was no answer of the learner's."""
    return event._replace(
        kind=OUTDATED, text="" if event.is_shown_cell else event.text, mistakes=(), done=False
    )

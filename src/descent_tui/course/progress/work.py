"""What a learner has done on an exercise: a list of events, and what they add up to."""

import heapq
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple, Self


class Event(NamedTuple):
    kind: str
    """right, wrong, close or kept, for an answer; or hint, solution, tick, untick or redo. A round
    of practice also has dealt and skipped. An answer to a smaller question is part-right,
    part-wrong or part-close."""
    text: str = ""
    detail: str = ""
    """The cell or the item that it is about."""
    mistakes: tuple[str, ...] = ()
    done: bool = False
    """Whether it finished the exercise."""
    at: float = 0.0
    version: str = ""
    """Of the question that it answered: see `Exercise.version`. Format 1 did not keep it. In a
    lesson, the page's stamp follows: see `AnswerKey.stamp`."""
    uid: str = ""
    """Its identity, which is the same in every store that it is copied to."""
    imported: float = 0.0
    """When it was brought in from a file. It is 0 for work that was done with this store."""

    @property
    def key_version(self) -> str:
        return self.version.partition("@")[0]

    @property
    def mark(self) -> str:
        """Its kind, for an answer to a question of any size."""
        return self.kind.removeprefix("part-")

    @property
    def is_shown_cell(self) -> bool:
        """Whether it filled in a table's cell on request."""
        return self.kind == "kept" and bool(self.detail)

    @property
    def was_shown_cell(self) -> bool:
        """Likewise, for any version of the table. An outdated one has lost its text."""
        return self.is_shown_cell or (self.kind == OUTDATED and bool(self.detail) and not self.text)


ANSWERS = ("right", "wrong", "close", "kept")
OUTDATED = "outdated"
"""The kind of an answer that no longer counts, as its question has changed. Never saved."""


def new_uid() -> str:
    return os.urandom(12).hex()


def in_order(events: Sequence[Event]) -> Sequence[Event]:
    """As they were saved, since a clock can be set back. Imported ones go in by their times."""
    imported = [event for event in events if event.imported]
    if not imported:
        return events
    own, when = (event for event in events if not event.imported), attrgetter("at")
    return list(heapq.merge(own, sorted(imported, key=when), key=when))


def was_all_shown(events: Iterable[Event]) -> bool:
    """Whether every cell that these fill in was shown. One may also have been typed, under
    another name."""
    filled = [event for event in events if event.detail and event.kind in ("right", "kept")]
    shown = {event.detail for event in filled if event.is_shown_cell}
    return bool(shown) and all(event.detail in shown for event in filled)


class Late(Enum):
    """What an answer came after. Work from two names, windows or computers can overlap."""

    CELL_FILLED = auto()
    FINISHED = auto()


def with_lateness(events: Sequence[Event]) -> Iterator[tuple[Event, Late | None]]:
    """Each event, and whether it is an answer to what had been settled already."""
    is_done, filled = False, set[tuple[str, str]]()
    for event in events:
        late = None
        if event.kind == "redo":
            is_done, filled = False, set()
        elif event.kind in ANSWERS:
            is_miss, cell = event.kind in ("wrong", "close"), (event.detail, event.key_version)
            if is_done and (is_miss or cell in filled):
                late = Late.FINISHED
            elif cell in filled and not event.done:
                late = Late.CELL_FILLED
            is_done |= event.done
            if event.detail and not is_miss:
                filled.add(cell)
        yield event, late


@dataclass
class Work:
    answers: list[Event] = field(default_factory=list)
    parts: list[Event] = field(default_factory=list)
    """Answers to the smaller questions that a cell was split into. They are help, not attempts."""
    hints: list[Event] = field(default_factory=list)
    ticks: set[str] = field(default_factory=set)
    done: bool = False
    revealed: bool = False
    """Whether the solution was opened on request."""
    earlier: list[Event] = field(default_factory=list)
    """Answers from before the exercise was redone, or after it was done."""
    is_outdated: bool = False
    """Whether the latest answer was to an earlier version of the question, and no longer counts."""

    @classmethod
    def of(cls, events: Sequence[Event]) -> Self:
        work = cls()
        for event, late in with_lateness(in_order(events)):
            if late is Late.FINISHED:  # an open table asks again for a cell that no longer fits
                work.earlier.append(event)
            elif event.kind == "redo":
                work = cls(earlier=work.earlier + work.answers)
            elif event.kind in ANSWERS:
                work.answers.append(event)
                work.is_outdated = False
            elif event.kind == OUTDATED:
                work.is_outdated = True
                work._ask_afresh(event.detail)
            elif event.mark in ANSWERS:
                work.parts.append(event)
            elif event.kind == "hint":
                work.hints.append(event)
            elif event.kind == "tick":
                work.ticks.add(event.detail)
            elif event.kind == "untick":
                work.ticks.discard(event.detail)
            work.revealed |= event.kind == "solution"
            work.done |= event.done
        return work

    def _ask_afresh(self, cell: str) -> None:
        """Slips that had been put right bring no smaller questions to a cell that has reopened."""
        own = [event for event in self.answers if event.detail == cell]
        if cell and all(event.kind in ("wrong", "close") for event in own):
            self.earlier += own
            self.answers = [event for event in self.answers if event.detail != cell]
            self.parts = [event for event in self.parts if event.detail != cell]

    @property
    def closed(self) -> bool:
        """Whether it is finished, or its solution was opened."""
        return self.done or self.revealed

    @property
    def was_solved(self) -> bool:
        """Whether it is finished, and not by having every cell of a table shown."""
        return self.done and not was_all_shown(self.answers)

    @property
    def started(self) -> bool:
        return bool(self.answers or self.hints or self.ticks or self.closed)

    @property
    def last_text(self) -> str:
        return self.answers[-1].text if self.answers else ""

    @property
    def status(self) -> str:
        if self.closed:
            return "done" if self.was_solved else "solution shown"
        if self.is_outdated:
            return "changed since you answered"
        return "started" if self.started else "not started"


class Outcome(NamedTuple):
    """The reply to something typed. With no event, it was not an attempt."""

    event: Event | None
    message: str = ""
    detour: str = ""
    """The id of a detour that teaches what this miss shows to be missing."""

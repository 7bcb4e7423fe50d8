"""How each step has gone for a learner, read from their saved events."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descent_tui.course.marking.update_rules import BOX_KINDS, KINDS
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.rounds import Dealt, dealt_in
from descent_tui.course.progress.true_mistakes import told_apart
from descent_tui.course.progress.work import Event

GRAPH = "graph"
_IN_LESSONS = dict.fromkeys(BOX_KINDS, GRAPH) | dict.fromkeys(KINDS, "linear")
"""The subject of each step that a lesson can ask for."""
_MISSES = ("wrong", "hint", "kept")


class Skill(NamedTuple):
    subject: str
    step: str
    """A kind of cell, such as error or gradient."""


class Try(NamedTuple):
    """A cell got right unaided at the first try; or a slip, a hint or a cell that was shown."""

    skill: Skill
    event: Event
    dealt: Dealt | None
    """None in a lesson."""

    @property
    def went_well(self) -> bool:
        return self.event.kind == "right"


def step_of(detail: str) -> str:
    return detail.partition(" ")[0]


def tries_in(events: Sequence[Event], dealt: Dealt | None) -> Iterator[Try]:
    """Of one exercise. Too few digits is neither a success nor a miss."""
    tried = set()
    for event in told_apart(events):
        step = step_of(event.detail)
        subject = dealt.subject if dealt else _IN_LESSONS.get(step, "linear")
        is_cell = event.detail in dealt.cells if dealt else step in _IN_LESSONS
        is_first = event.kind == "right" and event.detail not in tried
        if is_cell and (is_first or event.kind in _MISSES):
            tried.add(event.detail)
            yield Try(Skill(subject, step), event, dealt)
        elif event.mistakes:
            yield Try(Skill(subject, step if step in _IN_LESSONS else ""), event, dealt)


def all_tries(progress: Progress) -> list[Try]:
    """From the oldest. A slip that was made outside any table has no step."""
    every = map(progress.events, progress.exercises())
    tries = (each for events in every for each in tries_in(events, dealt_in(events)))
    return sorted(tries, key=lambda each: each.event.at)

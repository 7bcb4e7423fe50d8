"""What a learner, or each of a class, has done: as values, ready for any format."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises.base import inline_text
from descent_tui.course.content.exercises.by_hand import ByHand
from descent_tui.course.content.exercises.checked import Guess
from descent_tui.course.content.exercises.own_words import Checklist, Written
from descent_tui.course.marking.prompts import label_of
from descent_tui.course.marking.sheet import cell_key
from descent_tui.course.marking.update_rules import BOX_KINDS, KINDS
from descent_tui.course.open_page import page_lab
from descent_tui.course.progress.class_records import ClassRecords, Spot, Task
from descent_tui.course.progress.store import Draft, Learner
from descent_tui.course.progress.verdict import NOT_STARTED, STARTED, verdict_on
from descent_tui.course.progress.work import ANSWERS, OUTDATED, Event, Late, Work, with_lateness
from descent_tui.lab.table import ROW_KINDS

RETIRED = "no longer in the course"
_SIGNED_NUMBER = re.compile(r"[-+](\d{1,15}|\d{0,15}\.\d{1,20})([eE][-+]?\d{1,2})?", re.ASCII)


@dataclass  # not frozen: a class has tens of thousands, and frozen ones are slow to make
class Entry:
    """One learner's work on one exercise. The counts include what came before a redo."""

    course: str
    lesson: str
    exercise: str
    title: str
    kind: str
    """That of its exercise; or, for a round, practice or review."""
    status: str
    attempts: int
    """The attempts. In a table, all right cells count as one and each wrong entry as one.
    So do all its entries for an earlier version, together."""
    hints: int
    cells_shown: int
    """How many cells of a table were filled in for them, on request."""
    mistakes: dict[str, int]
    answer: str
    """The one that finished it, or else the latest."""
    earlier_answers: list[str]
    ticks: list[str]
    right_cells: list[str]
    slips: list[str]
    """What was typed in a table and not accepted, each with its cell."""
    draft: str
    """Writing that has not been handed in."""
    retired: bool
    """Whether the question is no longer in the course."""
    imported: bool
    """Whether any of the work came from a file."""
    solution_shown: bool
    """At any time, even after it was done."""
    first_try: bool
    with_help: bool
    outdated_answers: list[str]
    """Those to an earlier version of the question, which no longer count."""
    last_worked: str
    later_answers: list[str]
    """Misses under another name or on another computer, after it was finished."""


@dataclass(frozen=True)
class Report:
    name: str
    lesson: str
    page: str
    done: int
    """Exercises finished, or ended by opening the solution."""
    total: int
    exercises: list[Entry]

    @property
    def mistakes(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for entry in self.exercises:
            total.update(entry.mistakes)
        return total


CSV_HEADER = ("learner", *(field.name for field in fields(Entry)))


def report_of(records: ClassRecords, learner: Learner) -> Report:
    place, tasks = records.places.get(learner.key), records.tasks
    listed = (*tasks, *records.extras_of(learner.key))
    drafts = records.drafts(learner.key)
    entries = [_entry(records, learner.key, task, drafts.get(task)) for task in listed]
    lesson, page = (place.lesson, place.page) if place else ("", "")
    done = len(records.closed[learner.key])
    return Report(learner.name, lesson, page, done, records.total_of(learner.key), entries)


def _entry(records: ClassRecords, learner: str, task: Task, draft: Draft | None) -> Entry:
    spot, events = records.spot_of(task), records.events[learner].get(task, ())
    dealt, retired = records.rounds.get(task), records.is_retired(task)
    verdict = verdict_on(events)
    ticks = Work.of(events).ticks if any(event.kind == "tick" for event in events) else set()
    given = [pair for pair in with_lateness(events) if pair[0].kind in ANSWERS] if events else []
    own = list(_own_answers(given))
    afterwards = [event for event, late in given if late is Late.FINISHED]
    in_time = [event for event in own if event not in afterwards]
    *earlier, latest = [event.text for event in in_time if event.text] or [""]
    exercise = spot.page.exercise if spot else None
    labels = _tick_labels(spot) if spot and ticks else {}
    kind = exercise.kind if exercise else dealt.purpose if dealt else ""
    cells = [
        event
        for event in own
        if dealt or event.detail.partition(" ")[0] in (*KINDS, *BOX_KINDS, "memory")
    ]
    outdated = [event for event in events if event.kind == OUTDATED and event.text]
    old_attempts = any(event.detail for event in outdated) + sum(
        event.kind == OUTDATED and not event.detail for event in events
    )
    names = dealt.cells if dealt else _cell_names(spot) if spot and (cells or outdated) else {}
    right = [_in_cell(names, event) for event in cells if event.kind == "right"]
    slips = [_in_cell(names, e) for e in cells if e.kind != "right" and e in in_time]
    later = [e for e in own if e.kind != "right" and e in afterwards]
    gone = f"{task.exercise} ({RETIRED})" if retired else task.exercise
    writing = draft.text.strip() if draft else ""
    mistakes = [name for event in events for name in event.mistakes]
    times = [*(event.at for event in events), *([draft.at] if draft else [])]
    return Entry(
        course=task.course,
        lesson=spot.lesson.id if spot else "",
        exercise=task.exercise,
        title=spot.page.title if spot else dealt.about if dealt else gone,
        kind=kind,
        status=STARTED if writing and verdict.status == NOT_STARTED else verdict.status,
        attempts=old_attempts + (len(slips) + len(later) + bool(right) if cells else len(own)),
        hints=sum(event.kind == "hint" for event in events),
        cells_shown=sum(event.was_shown_cell for event in events),
        mistakes=dict(Counter(mistakes).most_common()) if mistakes else {},
        answer=latest,
        earlier_answers=[] if cells else earlier,
        ticks=[labels.get(tick, f"item {tick + 1}") for tick in sorted(map(int, ticks))],
        right_cells=right,
        slips=slips,
        draft="" if writing == latest.strip() else writing,
        retired=retired,
        imported=any(event.imported for event in events) or bool(draft and draft.imported),
        solution_shown=verdict.solution_shown,
        first_try=verdict.first_try and kind != Guess.kind,
        with_help=verdict.with_help,
        outdated_answers=[_in_cell(names, e) if e.detail else e.text for e in outdated],
        last_worked=local_time(max(times, default=0)),
        later_answers=[_in_cell(names, e) if e in cells else e.text for e in later],
    )


def _own_answers(given: Iterable[tuple[Event, Late | None]]) -> Iterator[Event]:
    """Of the late ones, only misses, and a cell that until then had only been shown."""
    typed = set[str]()
    for event, late in given:
        is_new_cell = event.kind == "right" and event.detail and event.detail not in typed
        if event.kind == "right":
            typed.add(event.detail)
        counts = not late or event.kind in ("wrong", "close") or is_new_cell
        if counts and not event.is_shown_cell:
            yield event


def local_time(moment: float) -> str:
    """As a spreadsheet reads a date and time. It is empty for 0, which means never."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else ""


def _in_cell(names: dict[str, str], event: Event) -> str:
    name = names.get(event.detail) or _lost_cell(event.detail)
    note = " (too few digits)" if event.kind == "close" else ""
    return f"{name} = {event.text}{note}"


def _lost_cell(key: str) -> str:
    """A name for a cell of a table that has gone. A lesson's table always has just w and b."""
    kind, _, place = key.partition(" ")
    if kind in ROW_KINDS and place.isdecimal():
        return f"{kind} in row {int(place) + 1}"
    knob = "b" if place == "1" else "w"
    return {"gradient": f"∂L/∂{knob}", "update": f"new {knob}"}.get(kind, kind)


@cache
def _cell_names(spot: Spot) -> dict[str, str]:
    if not isinstance(spot.page.exercise, ByHand):
        return {}
    lab = page_lab(spot.lesson, spot.page, spot.course.catalog)
    sheet = spot.page.exercise.blank(lab.trained(), cells=spot.page.exercise.all_cells)
    return {cell_key(cell): label_of(sheet.exact, cell) for cell in sheet.cells}


@cache
def _tick_labels(spot: Spot) -> dict[int, str]:
    exercise, catalog = spot.page.exercise, spot.course.catalog
    if not isinstance(exercise, Checklist | Written):
        return {}
    items = exercise.items if isinstance(exercise, Checklist) else exercise.points
    context = Context(page_lab(spot.lesson, spot.page, catalog), catalog, lambda _: Work())
    return {place: inline_text(context, item) for place, item in enumerate(items)}


def as_json(records: ClassRecords, reports: list[Report]) -> dict[str, Any]:
    mistakes = [
        {"course": task.course, "exercise": task.exercise, "mistake": name, "learners": count}
        for task, counts in records.common_mistakes().items()
        for name, count in counts
    ]
    learners = [vars(each) | {"exercises": [*map(vars, each.exercises)]} for each in reports]
    return {"learners": learners, "mistakes": mistakes}


def as_rows(reports: list[Report]) -> Iterator[list[str | float]]:
    """A row for each learner and exercise, under `CSV_HEADER`."""
    for report in reports:
        for entry in report.exercises:
            yield [report.name, *map(_cell, vars(entry).values())]


def _cell(value: str | int | list[str] | dict[str, int]) -> str | float:
    if not value:  # as most are
        return 0 if type(value) is int else ""
    if isinstance(value, bool):
        return "yes"
    if isinstance(value, dict):
        return " ".join(f"{name}:{count}" for name, count in value.items())
    cell = " | ".join(value) if isinstance(value, list) else value
    if isinstance(cell, str) and _SIGNED_NUMBER.fullmatch(cell):  # as text, it would be guarded
        return int(cell) if cell[1:].isdigit() else float(cell)
    return cell

"""How the class has answered one page."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises import ByHand
from descent_tui.course.content.exercises.base import inline_text
from descent_tui.course.content.exercises.checked import Choice, Number
from descent_tui.course.marking.mistakes import BY_ID
from descent_tui.course.marking.prompts import label_of
from descent_tui.course.marking.sheet import cell_key
from descent_tui.course.open_page import page_lab
from descent_tui.course.progress.class_records import ClassRecords, Spot, Task
from descent_tui.course.progress.verdict import EARLIER_VERSION, NOT_STARTED, verdict_on
from descent_tui.course.progress.work import ANSWERS, Event, Late, Work, with_lateness
from descent_tui.desk.share import within_share
from descent_tui.errors import InputError
from descent_tui.lab.trainers import Trainers
from descent_tui.workshop.credentials import REMOVED

MARKED = (Choice, Number, ByHand)
"""The kinds of exercise that are marked as they are answered, and so can be held back."""
_FINISHED = "finished"
_Row = tuple[str, tuple[str, ...]]
"""A text and its mistakes, which smaller questions may have narrowed down for some learners."""


class Question(NamedTuple):
    """A page's exercise, with its numbers worked out."""

    spot: Spot
    text: str = ""
    key: str = ""
    options: tuple[str, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    """A table's cells: the `detail` of their events, and their names."""


def question_on(spot: Spot) -> Question:
    """A fault in the page takes the question's place, so that the class list still shows."""
    try:
        return _worked_out(spot)
    except InputError as fault:
        return Question(spot, str(fault))


def _worked_out(spot: Spot) -> Question:
    if (exercise := spot.page.exercise) is None:
        return Question(spot)
    catalog = spot.course.catalog
    lab = within_share(page_lab(spot.lesson, spot.page, catalog, Trainers(within_share)))
    context, cells = Context(lab, catalog, lambda _: Work()), []
    options = exercise.options if isinstance(exercise, Choice) else ()
    if isinstance(exercise, ByHand):
        sheet = exercise.sheet(context, Work())
        cells = [(cell_key(cell), label_of(sheet.exact, cell)) for cell in sheet.cells]
    return Question(
        spot,
        inline_text(context, exercise.question),
        inline_text(context, exercise.short_answer(context)),
        tuple(inline_text(context, option.text) for option in options),
        tuple(cells),
    )


def tally_of(
    records: ClassRecords, question: Question, online: Collection[str], held: Collection[str]
) -> dict[str, Any]:
    """Each learner counts once by their latest answer, and once by their first. It names nobody."""
    spot, exercise = question.spot, question.spot.page.exercise
    latest: Counter[_Row] = Counter()
    first: Counter[_Row] = Counter()
    texts: Counter[str] = Counter()
    marked: dict[_Row, Event] = {}
    task = Task(spot.course.id, exercise.id if exercise else "")
    total = outdated = shown = finished = 0
    for key in (each.key for each in records.learners if each.secret != REMOVED):
        events = records.events[key].get(task, ())
        verdict = verdict_on(events)
        status = verdict.status
        given = [] if status == EARLIER_VERSION else _answers(events, question)
        total += status != NOT_STARTED or key in online or records.spot(key) == spot
        outdated += status == EARLIER_VERSION
        if not given and status != EARLIER_VERSION:
            shown += any(event.kind == "solution" or event.is_shown_cell for event in events)
        if given:
            for counts, (text, event) in ((first, given[0]), (latest, given[-1])):
                row = text, () if question.options else event.mistakes
                counts[row] += 1
                marked[row] = event
            texts[given[-1][0]] += 1
            finished += verdict.is_closed
    options: list[_Row] = [(text, ()) for text in question.options]
    rows = dict.fromkeys([*options, *(row for row, _ in (latest + first).most_common())])
    return {
        "lesson": spot.lesson.id,
        "page": spot.page.id,
        "title": page_label(spot),
        "kind": exercise.kind if exercise else "",
        "question": question.text,
        "key": question.key,
        "held": exercise is not None and exercise.id in held,
        "answered": latest.total(),
        "finished": finished,
        "cells": len(question.cells),
        "total": total,
        "outdated": outdated,
        "shown": shown,
        "answers": dict(texts.most_common()),
        "rows": [
            {"text": row[0], "latest": latest[row], "first": first[row]}
            | _marking(marked.get(row), is_key=row[0] == question.key)
            for row in rows
        ],
    }


def _marking(event: Event | None, *, is_key: bool) -> dict[str, Any]:
    names = event.mistakes if event else ()
    return {
        "mark": event.kind if event else "right" if is_key else "",
        "mistakes": {name: BY_ID[name].title if name in BY_ID else name for name in names},
    }


def _answers(standing: Sequence[Event], question: Question) -> list[tuple[str, Event]]:
    """A learner's answers, marked as in the report, each with its text in the tally."""
    if all(event.is_shown_cell for event in standing if event.kind in ANSWERS):
        return []
    dated = list(with_lateness(standing))
    events = [event for event, late in dated if event.kind in ANSWERS and not late]
    if not question.cells:
        return [(event.text.strip() or _FINISHED, event) for event in events]
    # A table has many entries. Its first answer is its first slip, if it has had one.
    names = dict(question.cells)
    in_time = [event for event, late in dated if late is not Late.FINISHED]
    slips = [event for event in in_time if event.kind in ("wrong", "close")]
    was_shown = any(event.was_shown_cell for event in in_time[: in_time.index(events[-1]) + 1])
    answers = []
    for event in (*slips[:1], *events[-1:]):
        if event.done and was_shown:
            answers.append((f"{_FINISHED}, with cells shown", event._replace(kind="kept")))
        elif event.done and len(names) > 1:
            answers.append((_FINISHED, event))
        else:
            text = f"{names.get(event.detail, event.detail)} = {event.text}"
            is_under_way = event.kind == "right" and not event.done
            answers.append((text, event._replace(kind="under way") if is_under_way else event))
    return answers


def page_label(spot: Spot) -> str:
    """Such as "2.14 A chain of changes"."""
    course, lesson, page = spot
    return f"{course.lesson_ids.index(lesson.id) + 1}.{lesson.pages.index(page) + 1} {page.title}"

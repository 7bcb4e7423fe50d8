"""A report in words, for the `report` command and the class view."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.cells import cell_len

from descent_tui.course.marking.mistakes import BY_ID
from descent_tui.course.progress.class_records import ClassRecords, Task
from descent_tui.course.progress.report import RETIRED, Entry, Report
from descent_tui.course.progress.rounds import PRACTICE, REVIEW
from descent_tui.course.progress.verdict import DONE, NOT_STARTED, SHOWN, STARTED
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import counted
from descent_tui.text.safe import printable
from descent_tui.text.styled import Line, Paragraph, say

_MARKS = {DONE: ("  ✓ ", "right"), NOT_STARTED: ("  - ", "faint")}
_COMMONEST = 3
_IN_OWN_WORDS = ("written", "note", "")
"""The kinds of exercise that may hold writing. It is "" when the course has gone."""
_ROUNDS = {PRACTICE: "round", REVIEW: "question"}


def work_of(records: ClassRecords, report: Report, *, everything: bool) -> Iterator[Paragraph]:
    """Lesson by lesson: every exercise of each lesson begun, or only the exercises begun."""
    for _, group in groupby(report.exercises, _group):
        entries = list(group)
        if entries[0].kind in _ROUNDS:
            yield from _rounds(entries)
            continue
        shown = [entry for entry in entries if everything or _was_begun(entry)]
        if not shown:
            continue
        done = sum(entry.status in (DONE, SHOWN) for entry in entries)
        total = f" of {len(entries)}" if entries[0].lesson else ""  # unknown without the course
        score = "" if entries[0].retired else f": {done}{total} finished"
        yield Paragraph([(_heading(records, entries[0]), "heading"), (score, "faint")])
        for entry in shown if any(map(_was_begun, entries)) else ():
            yield from _about(entry)


def _group(entry: Entry) -> tuple[str, str, str]:
    return entry.course, entry.lesson, entry.kind if entry.kind in _ROUNDS else ""


def _heading(records: ClassRecords, entry: Entry) -> str:
    if spot := records.spot_of(Task(entry.course, entry.exercise)):
        is_detour = spot.lesson.id in spot.course.detour_ids
        return f"Detour: {spot.lesson.title}" if is_detour else spot.lesson.title
    if entry.retired:
        return f"Answers to questions that are {RETIRED}"
    return f"Other work in the course {printable(entry.course)}"


def _rounds(entries: list[Entry]) -> Iterator[Paragraph]:
    """There may be hundreds, so only those that had a slip or help are listed."""
    kind, done = entries[0].kind, sum(entry.status == DONE for entry in entries)
    score = f": {done} of {counted(len(entries), _ROUNDS[kind])} finished"
    yield Paragraph([(kind.capitalize(), "heading"), (score, "faint")])
    if mistakes := sum((Counter(entry.mistakes) for entry in entries), Counter()):
        yield Paragraph(
            [(_tally(mistakes.most_common()), "wrong")], ("  Mistakes: ", "faint"), tight=True
        )
    for entry in entries:
        if entry.slips or entry.hints or entry.cells_shown:
            yield from _about(entry)


def _was_begun(entry: Entry) -> bool:
    return entry.status != NOT_STARTED


def _about(entry: Entry) -> Iterator[Paragraph]:
    cells = {"right cell": len(entry.right_cells), "slip": len(entry.slips)}
    in_table = any(cells.values())
    counts = (cells if in_table else {"attempt": entry.attempts}) | {"hint": entry.hints}
    status = "not handed in" if entry.draft and entry.status == STARTED else entry.status
    facts = [status, *(counted(count, noun) for noun, count in counts.items() if count)]
    if entry.cells_shown:
        facts.append(f"{counted(entry.cells_shown, 'cell')} shown")
    if entry.solution_shown and entry.status == DONE:
        facts.append("solution shown afterwards")
    if entry.imported:
        facts.append("imported")
    mark = _MARKS.get(status, ("  > ", "key"))
    line = [(printable(entry.title), "strong"), (f": {', '.join(facts)}", "")]
    yield Paragraph(line, mark, tight=True)
    if entry.mistakes:
        yield _detail("Mistakes", _tally(entry.mistakes.items()), "wrong")
    if in_table:
        yield from (_detail("Slip", slip, "wrong") for slip in entry.slips)
        if entry.right_cells and entry.kind not in _ROUNDS:
            yield _detail("Right", "; ".join(entry.right_cells))
    elif entry.kind in _IN_OWN_WORDS:
        yield from (_detail("Earlier", text) for text in entry.earlier_answers)
        if entry.answer:
            yield _detail("Wrote" if entry.kind else "Answered", entry.answer, "emphasis")
    elif entry.kind == "program" and entry.answer:
        yield _detail("Passed", entry.answer)
    elif entry.answer:
        yield _detail("Answered", "; ".join([*entry.earlier_answers, entry.answer]))
    if entry.draft:
        yield _detail("Draft, not handed in", entry.draft)
    if entry.later_answers:
        yield _detail("Afterwards", "; ".join(entry.later_answers))
    if entry.outdated_answers:
        yield _detail("To an earlier version", "; ".join(entry.outdated_answers))
    yield from (_detail("Ticked", tick) for tick in entry.ticks)


def _detail(label: str, text: str, role: str = "") -> Paragraph:
    return Paragraph([(printable(text), role)], (f"      {label}: ", "faint"), tight=True)


def _tally(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts)


def common_mistakes(records: ClassRecords, order: list[Task] | None = None) -> Iterator[Paragraph]:
    """The commonest for each exercise, with how many learners made them. It names nobody."""
    counts = records.common_mistakes()
    for task in order or counts:
        yield say(_title(records, task), "heading")
        for name, learners in counts[task][:_COMMONEST]:
            title = f"{BY_ID[name].title} " if name in BY_ID else ""
            line = [(title, ""), (f"[{printable(name)}]", "faint")]
            yield Paragraph(line, (f"{learners:>3}  ", "wrong"), tight=True)


def _title(records: ClassRecords, task: Task) -> str:
    if spot := records.spot_of(task):
        return spot.page.title
    if task.exercise in _ROUNDS:
        return task.exercise.capitalize()
    return printable(task.exercise) + (f" ({RETIRED})" if records.is_retired(task) else "")


def class_table(reports: list[Report], spell: Spell) -> Iterator[Paragraph]:
    rows = [["Learner", "Last page", "Finished", "Attempts", "Hints", "Commonest mistakes"]]
    for report in reports:
        cells = [
            report.name,
            f"{report.lesson}/{report.page}".strip("/"),
            f"{report.done} of {report.total}" if report.total else "-",
            str(sum(entry.attempts for entry in report.exercises)),
            str(sum(entry.hints for entry in report.exercises)),
            _tally(report.mistakes.most_common(_COMMONEST)),
        ]
        rows.append(cells)
    return aligned(rows, spell)


def aligned(cells: list[list[str]], spell: Spell) -> Iterator[Paragraph]:
    """A table, whose first row is its header."""
    rows = [[spell(printable(cell)) for cell in row] for row in cells]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for place, row in enumerate(rows):
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(row, widths, strict=True))
        line: Line = [("  ".join(padded).rstrip(), "")]
        yield Paragraph(line, kind="code", tight=place > 0)

"""A course's exercises, and the pages that they need, as Markdown to print."""

import re
from collections.abc import Iterator
from textwrap import indent

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises import ByHand, Exercise, Goal, Program
from descent_tui.course.content.exercises.checked import Number
from descent_tui.course.content.exercises.own_words import Written
from descent_tui.course.content.lessons import Course, Lesson, located
from descent_tui.course.content.paper import pictures
from descent_tui.course.content.paper.carried import Carried
from descent_tui.course.content.paper.prose import for_paper, teaches, without_links
from descent_tui.course.marking.prompts import bare_question
from descent_tui.course.open_page import OpenPage, page_lab
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import ALONE, Store
from descent_tui.course.progress.work import Event, Work
from descent_tui.lab.state import Lab
from descent_tui.lab.trainers import Trainers
from descent_tui.text.safe import printable

_HOW_TO = (
    "Work in order. The parts are numbered as the screen's pages are, so some numbers are missing. "
    "Words in ⟨angle brackets⟩ stand for a number that you found earlier. Lines that start with > "
    "say what the screen would show."
)
_TRIED = "*On the screen you would now try this yourself. Here is how it ends.*"


def worksheet(course: Course, lessons: list[Lesson], *, answers: bool) -> str:
    blocks = [f"# {course.title}: worked answers"] if answers else [f"# {course.title}", _HOW_TO]
    for lesson in lessons:
        blocks += [f"## {lesson.title}", *_Printer(course, lesson).pages(answers=answers)]
    text = "\n\n".join(block.strip("\n") for block in blocks if block.strip())
    text = without_links(re.sub(r"\n{3,}", "\n\n", text))
    return "\n".join(map(printable, text.expandtabs(4).split("\n")))


class _Printer:
    def __init__(self, course: Course, lesson: Lesson) -> None:
        self._catalog, self._lesson, self._trainers = course.catalog, lesson, Trainers()
        self._progress = Progress(Store.in_memory(), ALONE, course.id)
        self._carried = Carried()
        self._shown: list[str] = []

    def pages(self, *, answers: bool) -> Iterator[str]:
        for place, page in enumerate(self._lesson.pages, 1):
            with located(page.path, page.line):
                lab = page_lab(self._lesson, page, self._catalog, self._trainers)
                context = Context(lab, self._catalog, self._progress.work)
                opened = OpenPage(page, context, self._progress, self._lesson.spoilers)
                if blocks := _key(opened) if answers else self._page(place, opened):
                    yield from (f"### {place}. {page.title}", *blocks)
            if page.exercise:  # which lets out the spoilers that wait for it
                self._progress.record(page.exercise.id, Event("solution"))

    def _page(self, place: int, opened: OpenPage) -> list[str]:
        page, exercise, context = opened.page, opened.exercise, opened.context
        body = for_paper(context.fill(page.body.text))
        if isinstance(exercise, Goal):  # paper cannot run the lab, so it says what happens there
            found = for_paper(context.fill(f"{exercise.solution}\n\n{page.reveal.text}"))
            solved = context.lab_at(f"{exercise.solve}&{exercise.then}")
            blocks = [body, _TRIED, *self._screen(opened.masked(solved), exercise), found]
        elif exercise and _needs_a_computer(exercise):
            blocks = [body, _question(exercise, context), "*Skip this one: it needs a computer.*"]
        elif exercise:
            screen = self._screen(opened.lab().trained(), exercise)
            blocks = [body, *screen, _question(exercise, context)]
            blocks += [_formulas(exercise, context), exercise.on_paper(context)]
        elif teaches(body):
            blocks = [body, *self._screen(opened.lab().trained(), None)]
        else:
            return []
        blocks = [self._carried.hidden_in(block, opened) for block in blocks]
        self._carried.add_page(place, opened, "\n".join(blocks))
        return blocks

    def _screen(self, lab: Lab, exercise: Exercise | None) -> list[str]:
        is_by_hand = isinstance(exercise, ByHand)
        lines = [pictures.scaling(lab, in_the_table=is_by_hand)]
        if lab.lead and not is_by_hand:
            lines = [pictures.given(lab), *lines, *map(for_paper, pictures.pictures(lab))]
            # A picture that has not changed is not told twice in a row.
            lines[2:], self._shown = [e for e in lines[2:] if e not in self._shown], lines[2:]
        return ["\n>\n".join(indent(line, "> ") for line in lines if line)]


def _needs_a_computer(exercise: Exercise) -> bool:
    """A range of right answers is found by trying things in the lab."""
    return isinstance(exercise, Program) or (
        isinstance(exercise, Number) and exercise.at_least != ""
    )


def _formulas(exercise: Exercise, context: Context) -> str:
    """The screen gives each cell's rule as it is asked for."""
    if not (isinstance(exercise, ByHand) and exercise.kind == ByHand.kind):
        return ""
    sheet = exercise.sheet(context, Work())
    asked = (bare_question(sheet.exact, cell, with_rule=True) for cell in sheet.cells)
    rules = dict.fromkeys(re.sub(r"^In row \d+: ", "", each) for each in asked)
    return f"Use: {'; '.join(f'`{rule}`' for rule in rules)}."


def _question(exercise: Exercise, context: Context) -> str:
    asked = context.fill(exercise.question)
    return f"**{exercise.heading}.** {for_paper(asked) or asked}"


def _key(opened: OpenPage) -> list[str]:
    exercise, context = opened.exercise, opened.context
    if exercise is None or isinstance(exercise, Goal):
        return []
    blocks = [_question(exercise, context)]
    if isinstance(exercise, ByHand):
        blocks.append("\n".join(f"- {line}" for line in exercise.all_working(context)))
    elif isinstance(exercise, Written):
        blocks.append("\n".join(f"- {context.fill(point)}" for point in exercise.points))
    elif answer := exercise.short_answer(context):
        blocks.append(f"Answer: **{answer}**")
    return [*blocks, for_paper(context.fill(f"{exercise.solution}\n\n{opened.page.reveal.text}"))]

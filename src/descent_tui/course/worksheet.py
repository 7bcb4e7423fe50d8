"""A course's exercises as Markdown, to print."""

import re
from collections.abc import Iterator

from descent_tui.course.context import Context
from descent_tui.course.exercises import ByHand, Exercise
from descent_tui.course.exercises.own_words import Written
from descent_tui.course.lessons import Course, Lesson, located
from descent_tui.course.open_page import page_lab
from descent_tui.course.work import Work
from descent_tui.text.safe import printable

_TRY_IT = re.compile(r"\[([^\]]*)\]\((?:lab|page|do|aloud):[^)]*\)")
_KEY = re.compile(r"`<([^`]+)>`")


def worksheet(course: Course, lessons: list[Lesson], *, answers: bool) -> str:
    blocks = [f"# {course.title}{': worked answers' * answers}"]
    for lesson in lessons:
        blocks += _lesson(course, lesson, answers=answers)
    text = "\n\n".join(block.strip() for block in blocks if block.strip())
    text = _KEY.sub(r"**\1**", _TRY_IT.sub(r"\1", re.sub(r"\n{3,}", "\n\n", text)))
    return "\n".join(map(printable, text.expandtabs(4).split("\n")))


def _lesson(course: Course, lesson: Lesson, *, answers: bool) -> Iterator[str]:
    yield f"## {lesson.title}"
    pages = [(page, page.exercise) for page in lesson.pages if page.exercise]
    for place, (page, exercise) in enumerate(pages, 1):
        context = Context(page_lab(lesson, page, course.catalog), course.catalog, lambda _: Work())
        with located(page.path, page.line):
            yield f"### {place}. {page.title}"
            if not answers:
                yield context.fill(page.body.text)
            yield f"**{exercise.heading}.** {context.fill(exercise.question)}"
            yield from _key(exercise, context) if answers else [exercise.on_paper(context)]


def _key(exercise: Exercise, context: Context) -> Iterator[str]:
    if isinstance(exercise, ByHand):
        yield "\n".join(f"- {line}" for line in exercise.all_working(context))
    elif isinstance(exercise, Written):
        yield "\n".join(f"- {context.fill(point)}" for point in exercise.points)
    elif answer := exercise.short_answer(context):
        yield f"Answer: **{answer}**"
    yield context.fill(exercise.solution)

"""What a learner has in front of them, in words for the teacher."""

from collections.abc import Iterator
from dataclasses import replace

from descent_tui.course.content.exercises import ByHand
from descent_tui.course.content.exercises.base import inline_text
from descent_tui.course.open_page import OpenPage
from descent_tui.desk.desk import Desk
from descent_tui.errors import InputError
from descent_tui.lab.readout import Readout
from descent_tui.lab.verdict import verdict
from descent_tui.plain.narrator import Narrator
from descent_tui.text.numbers import number
from descent_tui.text.styled import plain
from descent_tui.workshop.messages import Glance

# The server reads a message without waiting, so it must be short enough to come in one piece.
_LONGEST_FACT = 350
_MOST_ENTRIES = 8


def glance_at(desk: Desk) -> Glance:
    try:
        hand = "Hand", "It is up: d lowers it." if desk.classroom.hand else ""
        facts = [hand, *_on_the_page(desk), *_in_the_lab(desk)]
    except InputError as error:
        facts = [("Fault", str(error))]
    return Glance([(label, _shortened(text)) for label, text in facts if text])


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_FACT else f"{text[:_LONGEST_FACT]}…"


def _on_the_page(desk: Desk) -> Iterator[tuple[str, str]]:
    page, prompt = desk.page, desk.dialogs.prompt
    if not (desk.pages and page):
        return
    yield "Page", f"{desk.pages.title}, {desk.pages.position}: {page.page.title}"
    if exercise := page.exercise:
        yield "Question", inline_text(page.context, exercise.question)
        if page.ask:
            options = (f"({n}) {plain(option)}" for n, option in enumerate(page.ask.options, 1))
            yield "Asked now", plain(page.ask.label) or " ".join(options)
        yield "Key", _key(page)
        entries = sorted([*page.work.answers, *page.work.parts, *page.sealed], key=lambda e: e.at)
        marks = {"right": "✓ ", "wrong": "✗ ", "close": "≈ "}
        texts = (
            marks.get(e.mark, "") + e.text + "".join(f" [{name}]" for name in e.mistakes)
            for e in entries[-_MOST_ENTRIES:]
        )
        yield "Entries", ";  ".join(texts) or "none yet"
        yield "Told", page.feedback.message if page.feedback else ""
        yield "Typing", prompt.text if prompt and prompt.on_page else ""


def _key(page: OpenPage) -> str:
    """In a table, it is that of the cell that they are on."""
    exercise = page.exercise
    assert exercise
    if isinstance(exercise, ByHand):
        sheet = exercise.sheet(page.context, page.work)
        if cell := sheet.cursor:
            return f"{sheet.name(cell)} = {number(sheet.exact(*cell))}"
    answer = exercise.short_answer(page.context) or exercise.solution
    return inline_text(page.context, answer)


def _in_the_lab(desk: Desk) -> Iterator[tuple[str, str]]:
    """With the numbers that their open question hides from them."""
    lab = replace(desk.lab, asked=frozenset(), withheld=frozenset())
    if lab.views and lab.is_trained:
        readout = Readout(lab)
        about = lab.subject.about(lab.plan, briefly=True).rstrip(".")
        yield "Lab", f"{about}. {Narrator(desk, print).state(readout)}"
        if judged := verdict(readout):
            story = judged.forecast if lab.shown < judged.last else judged.story
            yield "Run", f"{judged.word}: {story}. {judged.advice}".rstrip()

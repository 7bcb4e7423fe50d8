"""The lesson pane: the page, its exercise, and what the learner is typing."""

from functools import lru_cache, partial

from descent_tui.course.open_page import OpenPage
from descent_tui.desk.actions import BY_NAME
from descent_tui.desk.actions.lesson import follow_link
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Prompt
from descent_tui.text.charset import Spell
from descent_tui.text.styled import TICKED, UNTICKED, Line, Paragraph
from descent_tui.ui.field import with_caret
from descent_tui.ui.painters.frame import Scene, flowed, framed, row_region
from descent_tui.ui.panel import Hit, Picture

Rows = list[tuple[Line, str]]
_INVITATIONS = {"number": "to answer", "text": "to write", "choice": "to choose"}


def _is_box(option: Line) -> bool:
    return option[:1] in ([TICKED], [UNTICKED])


def _options(page: OpenPage, prompt: Prompt | None) -> list[Paragraph]:
    assert page.ask
    options = []
    for place, option in enumerate(page.ask.options):
        bullet = ("" if _is_box(option) else "○ ", "faint")
        if prompt:
            bullet = (
                (f"▸{place + 1} ", "cursor")
                if place == prompt.choice
                else (f" {place + 1} ", "key")
            )
        options.append(
            Paragraph(
                option, bullet, tight=bool(place or page.ask.label), tag=f"option {place + 1}"
            )
        )
    return options


def _asking(page: OpenPage, prompt: Prompt | None) -> list[Paragraph]:
    ask = page.ask
    if ask is None:
        return []
    blocks = [Paragraph(ask.label)] if ask.label else []
    blocks += _options(page, prompt)
    if prompt is None:
        verb = _INVITATIONS[ask.mode] if page.is_open else "to rewrite it"
        verb = "to tick" if any(map(_is_box, ask.options)) else verb
        invitation = [("Press ", "faint"), ("[a]", "key"), (f" {verb}.", "faint")]
        return [
            *blocks,
            Paragraph(invitation, tight=bool(ask.label) and not ask.options, tag="answer"),
        ]
    if ask.mode != "choice":
        blocks.append(Paragraph(with_caret(prompt), ("> ", "key"), tight=bool(blocks), tag="field"))
    return blocks


@lru_cache(maxsize=4)
def _prose(page: OpenPage, closed: bool, width: int, spell: Spell) -> tuple[Rows, Rows]:
    return flowed(page.body(), width, spell), flowed(page.reveal(), width, spell)


@lru_cache(maxsize=2)
def _rows(
    page: OpenPage, state: object, prompt: Prompt | None, width: int, spell: Spell
) -> tuple[Rows, int, int]:
    """The page's lines, and the first and last of those that matter most just now."""
    body, reveal = _prose(page, not page.is_open, width, spell)
    if page.exercise is None:
        return body, 0, 0
    settled = page.question() + page.hints()
    asking, outcome, reply = _asking(page, prompt), page.outcome(), page.reply()
    choosing = page.ask is not None and page.ask.mode == "choice"
    live = [*outcome, *asking, *reply] if choosing else [*reply, *outcome, *asking]
    bar: Line = [(spell("┃ "), "key" if page.is_open else "frame")]
    above, below = flowed(settled, width - 2, spell), flowed(live, width - 2, spell)
    block = [(bar + line, tag) for line, tag in (*above, *[([], "")] * bool(below), *below)]
    top = [*body, ([], "")] if body else []
    rows = [*top, *block, *([([], ""), *reveal] if reveal else [])]
    first = len(top) + len(above)
    if page.is_open:
        return rows, len(top) + len(block) - 1, len(top) + len(block) - 1
    return rows, first, len(rows) - 1


def _clicked(desk: Desk, tag: str, *_: int) -> None:
    kind, _space, place = tag.partition(" ")
    if kind == "link":
        follow_link(desk, int(place))
    elif kind in ("option", "answer") and not (desk.prompt and desk.prompt.text):
        BY_NAME["answer"](desk)
        if kind == "option" and desk.prompt and desk.prompt.mode == "choice":
            desk.submit(place)


def paint_lesson(scene: Scene) -> Picture:
    desk, page, scroll = scene.desk, scene.desk.page, scene.scroll
    assert page and desk.pages
    prompt = desk.prompt if desk.prompt and desk.prompt.on_page else None
    state = (page.revision, prompt and (prompt.text, prompt.caret, prompt.choice))
    width = scene.width - (4 if scene.width > 36 else 3)
    rows, first, last = _rows(page, state, prompt, width, scene.spell)
    scroll.window(page, len(rows), scene.height - 2)
    if prompt or page.revision:
        if prompt:  # the caret, or the option under the cursor
            marked = (i for i, (line, _) in enumerate(rows) if any(r == "cursor" for _, r in line))
            first = next(marked, first)
        scroll.bring(state, first, last)
    shown = rows[scroll.offset :][: scene.height - 2]
    hits = [
        Hit(row_region(row, width), partial(_clicked, desk, tag))
        for row, (_, tag) in enumerate(shown)
        if tag
    ]
    foot = desk.pages.position
    if scroll.hint and scene.width < 34:
        foot = foot.removeprefix("page ")
    return framed(
        scene, page.page.title, [line for line, _ in shown], hits, foot=foot, alert=scroll.hint
    )

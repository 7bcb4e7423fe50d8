"""The line at the top, and the line at the bottom: keys, a prompt, a notice or progress."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from textual.geometry import Region

from descent_tui.desk.actions import ACTIONS, BY_NAME
from descent_tui.desk.actions.training import on_map
from descent_tui.desk.desk import Desk
from descent_tui.lab.summary import about_data
from descent_tui.text.charset import Spell
from descent_tui.text.styled import Line, Paragraph, fitted, merged, spelled, width_of, wrap
from descent_tui.ui.field import with_caret
from descent_tui.ui.painters.frame import Scene
from descent_tui.ui.panel import Hit, Picture

_METER = 20
_LAST_RANK_IN_A_LESSON = 9
_IN_FOOTER = [action for action in ACTIONS if action.footer is not None]


class Hint(NamedTuple):
    key: str
    word: str
    rank: int = 0


def _meter(fraction: float) -> Line:
    filled = round(_METER * min(max(fraction, 0), 1))
    return [("■" * filled, "focus"), ("□" * (_METER - filled), "frame")]


def paint_header(scene: Scene) -> Picture:
    desk = scene.desk
    title = desk.pages.title if desk.pages else about_data(desk.lab.setup).rstrip(".")
    if desk.menu and desk.menu.wide and not desk.pages:
        title = ""  # the data behind a menu may be about to be replaced
    left = spelled([(" descent", "focus"), ("  ", ""), (title, "strong")], scene.spell)
    right: Line = []
    if desk.saving_problem:
        right += [(" Not saving! ", "wrong")]
    if desk.session.guest:
        right += [(" Your teacher sees your answers ", "faint")]
    if (
        desk.pages
        and desk.pages.fraction is not None
        and width_of(left + right) + _METER < scene.width - 1
    ):
        right += [*spelled(_meter(desk.pages.fraction), scene.spell), (" ", "")]
    room = scene.width - width_of(right)
    if width_of(left) > room:
        left = [*fitted(left, room - 3), ("...", "strong")]
    return Picture([merged([*fitted(left, room), *right])])


def _hints(desk: Desk, more_to_read: bool) -> list[Hint]:
    """Only the keys that apply just now."""
    if prompt := desk.prompt:
        verbs = {"number": "check", "text": "save", "choice": "pick"}
        hints = [Hint("↑/↓", "move")] * (prompt.mode == "choice") + [
            Hint("enter", verbs[prompt.mode])
        ]
        if prompt.mode != "text" and BY_NAME["hint"].offered(desk):
            hints += [Hint("h", "hint"), Hint("!", "show me")]
        return [*hints, Hint("esc", "leave" + " (your words are kept)" * (prompt.mode == "text"))]
    if desk.menu:
        picks = (
            [Hint("↑/↓", "move"), Hint("enter", "pick")]
            if desk.menu.items
            else [Hint("↑/↓", "scroll")]
        )
        return [*picks, *[Hint("a-z", "search")] * bool(desk.menu.search), Hint("esc", "back")]
    hints = [Hint("pgdn" if on_map(desk) else "↓", "read on")] if more_to_read else []
    for action in _IN_FOOTER:
        calm = desk.pages is None or (action.footer or 0) <= _LAST_RANK_IN_A_LESSON
        if calm and action.prominent(desk) and action.offered(desk):
            word = action.word(desk) if action.word else action.name
            hints.append(Hint(action.key_label, word, action.footer or 0))
    return hints


@lru_cache(maxsize=8)
def _fitting(hints: tuple[Hint, ...], width: int, spell: Spell) -> list[tuple[str, Line]]:
    def spans(hint: Hint) -> Line:
        return spelled([(f" {hint.key}", "key"), (f" {hint.word} ", "")], spell)

    kept: list[Hint] = []
    for hint in sorted(hints, key=lambda hint: hint.rank):
        if sum(width_of(spans(each)) for each in (*kept, hint)) <= width:
            kept.append(hint)
    return [(hint.key, spans(hint)) for hint in hints if hint in kept]


def _pressed(press: Callable[[str], None], key: str, *_: int) -> None:
    press(key)


def _keys(scene: Scene, row: int, more_to_read: bool, press: Callable[[str], None]) -> Picture:
    line: Line = []
    hits = []
    for key, spans in _fitting(tuple(_hints(scene.desk, more_to_read)), scene.width, scene.spell):
        region = Region(width_of(line), row, width_of(spans), 1)
        hits.append(Hit(region, partial(_pressed, press, key)))
        line += spans
    return Picture([fitted(line, scene.width)], tuple(hits))


def paint_footer(scene: Scene, more_to_read: bool, press: Callable[[str], None]) -> Picture:
    """One line, which grows upwards over the panels when it has more to say."""
    desk, lab = scene.desk, scene.desk.lab
    paragraphs = []
    if desk.notice:
        mark = ("✗ ", "wrong") if desk.notice.role == "wrong" else ("› ", "key")
        paragraphs.append(Paragraph([(desk.notice.text, desk.notice.role)], mark))
    cancel = [("  esc", "key"), (" cancel", "")]
    if desk.job:
        paragraphs.append(
            Paragraph([(f"{desk.job.label} ", ""), *_meter(desk.job.fraction), *cancel])
        )
    elif desk.prompt and not desk.prompt.on_page:
        label = (f"{desk.prompt.label}: ", "key")
        keys = [
            ("   enter", "key"),
            ("\u00a0ok", "faint"),
            ("  esc", "key"),
            ("\u00a0cancel", "faint"),
        ]
        paragraphs.append(Paragraph([label, *with_caret(desk.prompt), *keys]))
    elif lab.unfinished:
        progress = [(f"Training: update {lab.length} ", ""), *_meter(lab.length / lab.planned)]
        paragraphs.append(Paragraph([*progress, *cancel]))
    lines = [
        fitted([(" ", ""), *line], scene.width)
        for paragraph in paragraphs
        for line in wrap(paragraph, scene.width - 2, scene.spell)
    ]
    lines = lines[-(scene.height // 2) :]
    if len(paragraphs) > bool(desk.notice):  # a prompt or a progress bar, with its own keys
        return Picture(lines)
    hints = _keys(scene, len(lines), more_to_read, press)
    return hints._replace(lines=lines + hints.lines)

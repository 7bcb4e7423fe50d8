"""A menu, or a page to read, in the lesson's place."""

from functools import lru_cache, partial

from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Menu
from descent_tui.text.charset import Spell
from descent_tui.text.styled import Line, Paragraph, plain
from descent_tui.ui.painters.frame import Scene, flowed, framed, row_region
from descent_tui.ui.panel import Hit, Picture


@lru_cache(maxsize=2)
def _rows(menu: Menu, width: int, spell: Spell) -> list[tuple[Line, str]]:
    items = [
        Paragraph(item.label, ("  ", ""), kind="formula", tight=place > 0, tag=str(place))
        for place, item in enumerate(menu.items)
    ]
    return flowed([*menu.intro, *items], width, spell)


def _clicked(desk: Desk, place: int, *_: int) -> None:
    desk.prompt = None
    desk.choose(place)


def paint_menu(scene: Scene) -> Picture:
    menu, scroll, width = scene.desk.menu, scene.scroll, scene.width - 4
    assert menu
    rows = _rows(menu, width, scene.spell)
    scroll.window(menu, len(rows), scene.height - 2)
    current = [row for row, (_, tag) in enumerate(rows) if tag == str(menu.cursor)]
    if current:
        scroll.bring(menu.cursor, current[0] if menu.cursor else 0, current[-1])
    lines, hits = [], []
    for row, (line, tag) in enumerate(rows[scroll.offset :][: scene.height - 2]):
        if tag == str(menu.cursor):
            mark = scene.spell("▸") if row + scroll.offset == current[0] else " "
            line = [(mark + plain(line)[1:] + " ", "cursor")]
        lines.append(line)
        hits += (
            [Hit(row_region(row, width), partial(_clicked, scene.desk, int(tag)))] if tag else []
        )
    return framed(scene._replace(focused=True), menu.title, lines, hits, alert=scroll.hint)

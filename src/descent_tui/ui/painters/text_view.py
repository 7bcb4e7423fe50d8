"""A view that is paragraphs of text."""

from descent_tui.desk.views import TEXT_VIEWS, TITLES
from descent_tui.ui.painters.frame import Scene, flowed, framed
from descent_tui.ui.panel import Picture


def paint_text(view: str, scene: Scene) -> Picture:
    paragraphs = TEXT_VIEWS[view].paragraphs(scene.desk, scene.readout)
    lines = [line for line, _ in flowed(paragraphs, scene.width - 4, scene.spell)]
    scroll = scene.scroll
    scroll.window(view, len(lines), scene.height - 2)
    foot = "< > other samples" if view == "flow" else ""
    return framed(scene, TITLES[view], lines[scroll.offset :], foot=foot, alert=scroll.hint)

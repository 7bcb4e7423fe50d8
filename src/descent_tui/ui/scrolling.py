"""Which pane scrolls, and how far."""

from collections import defaultdict
from collections.abc import Collection

from descent_tui.desk.desk import Desk
from descent_tui.ui.painters.frame import Scroll

_PROSE_STRIDE = 3


class Scrolls:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._scrolls: defaultdict[str, Scroll] = defaultdict(Scroll)

    def of(self, panel: str) -> Scroll:
        """A menu has its own, so that the lesson is where it was when the menu closes."""
        return self._scrolls["menu" if panel == "side" and self._desk.menu else panel]

    def by_key(self, visible: Collection[str], direction: int, by_page: bool) -> None:
        """Down reads the lesson to its end, and then goes on in the lab. Up retraces that."""
        order = ["side"] if self._desk.menu else ["side", self._desk.lab.lead, "table"]
        for panel in order[::direction]:
            scroll = self.of(panel)
            if panel in visible and 0 <= scroll.offset + direction <= scroll.limit:
                self.move(panel, direction, by_page)
                return

    def move(self, panel: str, direction: int, by_page: bool = False) -> None:
        scroll = self.of(panel)
        stride = _PROSE_STRIDE if panel == "side" else 1
        scroll.move(direction * (max(1, scroll.height - 2) if by_page else stride))
        if panel == "table":
            self._desk.first_row = scroll.offset

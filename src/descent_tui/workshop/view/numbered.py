"""A list of lessons or pages, in which one can be reached by typing its number."""

from collections.abc import Callable, Iterable
from string import digits

from descent_tui.desk.dialogs import Item, Menu


class NumberedMenu(Menu):
    def __init__(
        self,
        title: str,
        choices: Iterable[tuple[str, Callable[[], None]]],
        parent: Menu | None = None,
    ) -> None:
        items = [
            Item([(f"{number:>2}  ", "faint"), (label, "")], run)
            for number, (label, run) in enumerate(choices, 1)
        ]
        super().__init__(title, items)
        self.parent = parent
        """What escape goes back to."""

    def type(self, key: str) -> None:
        """A digit adds to the number if the list is that long, or else begins a new one."""
        tries = (self.typed + key, key) if key in set(digits) else ()
        self.typed = next((text for text in tries if 1 <= int(text) <= len(self.items)), "")
        if self.typed:
            self.cursor = int(self.typed) - 1

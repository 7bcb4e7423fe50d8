"""The class view's questions. Each is dismissed with None by escape."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from string import digits
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList

from descent_tui.errors import InputError
from descent_tui.text.safe import printable
from descent_tui.text.styled import Paragraph, say
from descent_tui.ui.terminal_app import TerminalApp
from descent_tui.workshop.view.words import Words

_Answer = TypeVar("_Answer")


class Dialog(ModalScreen[_Answer | None]):
    """By itself, something to read."""

    app: TerminalApp
    AUTO_FOCUS = "Input, OptionList, #dialog.-reading"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    KEYS = "esc: back"

    def __init__(self, title: str, about: Iterable[Paragraph] = ()) -> None:
        super().__init__()
        self._title, self._about = title, list(about)

    def compose(self) -> ComposeResult:
        fields = self.fields()
        with VerticalScroll(id="dialog", classes="" if fields else "-reading") as box:
            box.border_title = Text(self.app.terminal.spell(printable(self._title)))
            box.border_subtitle = self.KEYS
            yield from [Words(self._about)] if self._about else []
            yield from fields

    def fields(self) -> list[Widget]:
        return []


class Pick(Dialog[int]):
    """One of a list, by the arrows or by typing its number."""

    KEYS = "arrows or a number, then enter; esc: back"

    def __init__(
        self, title: str, choices: Sequence[str], about: Iterable[Paragraph] = (), start: int = 0
    ) -> None:
        super().__init__(title, about)
        self._choices, self._start, self._typed = choices, start, ""

    def fields(self) -> list[Widget]:
        labels = (f"{n:>2}  {printable(each)}" for n, each in enumerate(self._choices, 1))
        options = OptionList(*map(Text, map(self.app.terminal.spell, labels)))
        options.highlighted = self._start
        return [options]

    def on_key(self, event: events.Key) -> None:
        self._typed = number_typed(self._typed, event.key, len(self._choices))
        if self._typed:
            self.query_one(OptionList).highlighted = int(self._typed) - 1

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:  # a second enter may be close behind the first
            self.dismiss(event.option_index)


class Confirm(Pick):
    NO, YES = range(2)
    KEYS = "y or n; esc: back"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", f"dismiss({YES})"),
        Binding("n", f"dismiss({NO})"),
    ]

    def __init__(self, title: str, about: str, yes: str) -> None:
        super().__init__(title, ["No, go back", yes], [say(about)])


def number_typed(so_far: str, key: str, most: int) -> str:
    """A digit adds to the number if the list is that long, or else begins a new one."""
    tries = (so_far + key, key) if key in set(digits) else ()
    return next((text for text in tries if 1 <= int(text) <= most), "")


class Ask(Dialog[str]):
    """A line of text. It stays open, to be mended, for as long as `submit` refuses it."""

    KEYS = "enter: send; esc: back"

    def __init__(self, title: str, about: str, submit: Callable[[str], Awaitable[str]]) -> None:
        super().__init__(title, [say(about)])
        self._submit, self._refusal = submit, Words()

    def fields(self) -> list[Widget]:
        field = Input()
        field.cursor_blink = False
        return [field, self._refusal]

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if not self.is_active:
            return
        try:
            reply = await self._submit(event.value)
        except InputError as error:
            self._refusal.show([say(str(error), "wrong")])
        else:
            self.dismiss(reply)

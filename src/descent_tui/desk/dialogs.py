"""The few ways in which the desk asks or tells. Each front end shows them in its own way."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from descent_tui import limits
from descent_tui.desk.jobs import Job
from descent_tui.errors import InputError
from descent_tui.lab.readout import Cell
from descent_tui.text.safe import printable
from descent_tui.text.styled import Line, Paragraph

_MOST_PASTED = 2_000_000


class Notice(NamedTuple):
    text: str
    role: str = "strong"


class Mode(StrEnum):
    """What a prompt takes."""

    NUMBER = "number"
    TEXT = "text"
    CHOICE = "choice"
    """One of a page's own options."""
    DIGIT = "digit"
    """One key, with no enter after it."""
    ROWS = "rows"
    """A row of data, or pasted rows. Tabs and line breaks are kept."""
    TABLE = "table"
    """Rows of data, up to an empty line."""

    @property
    def takes_rows(self) -> bool:
        return self in (Mode.ROWS, Mode.TABLE)

    @property
    def takes_any_line(self) -> bool:
        """Whether a line that looks like a command is text all the same."""
        return self is Mode.TEXT or self.takes_rows


@dataclass(eq=False)
class Prompt:
    """A line being typed."""

    label: str
    submit: Callable[[str], None]
    mode: Mode = Mode.NUMBER
    text: str = ""
    on_page: bool = False
    """Whether it answers the page's exercise."""
    choice: int | None = None
    """The option that is highlighted. None is at first, so that enter alone picks nothing."""
    caret: int = field(init=False)
    kept: str = field(init=False)
    """The text as it was when last loaded or saved as a draft."""

    def __post_init__(self) -> None:
        self.caret, self.kept = len(self.text), self.text

    def insert(self, text: str) -> None:
        if not self.mode.takes_rows:
            text = printable(re.sub(r"\s", " ", text.strip("\r\n")))
        most = _MOST_PASTED if self.mode.takes_rows else limits.ANSWER_CHARACTERS
        if len(self.text) + len(text) > most:
            raise InputError(f"That would pass the limit of {most:,} characters.")
        self.text = self.text[: self.caret] + text + self.text[self.caret :]
        self.caret += len(text)

    def move_choice(self, places: int, count: int) -> None:
        before = (0 if places < 0 else -1) if self.choice is None else self.choice
        self.choice = (before + places) % count

    def edit(self, key: str) -> bool:
        """Move the caret or delete. False if the key does neither."""
        text, caret = self.text, self.caret
        word = text.rfind(" ", 0, len(text[:caret].rstrip())) + 1
        moves = {"left": caret - 1, "right": caret + 1, "ctrl+left": word}
        moves |= {"home": 0, "ctrl+a": 0, "end": len(text), "ctrl+e": len(text)}
        cuts = {"backspace": (max(0, caret - 1), caret), "delete": (caret, caret + 1)}
        cuts |= {"ctrl+u": (0, caret), "ctrl+k": (caret, len(text)), "ctrl+w": (word, caret)}
        if key in moves:
            self.caret = min(max(moves[key], 0), len(text))
        elif key in cuts:
            start, stop = cuts[key]
            self.text, self.caret = text[:start] + text[stop:], start
        return key in moves or key in cuts


class Item(NamedTuple):
    label: Line
    run: Callable[[], object]


@dataclass(eq=False)
class Menu:
    """Something to read, or to choose from. Choosing closes it."""

    title: str
    items: list[Item] = field(default_factory=list)
    intro: list[Paragraph] = field(default_factory=list)
    cursor: int = 0
    wide: bool = False
    """Whether it needs the whole screen, and not only the lesson's place."""
    ask_rows: Callable[[], None] | None = None
    """Opens the prompt that takes rows of data, when they are typed or pasted at the menu."""
    search: Callable[[str], None] | None = None
    """Shows the menu again, narrowed to what has been typed so far."""
    typed: str = ""
    on_leaving: str = ""
    """What to tell a learner who leaves without choosing."""
    back: Callable[[], None] | None = None
    """Opens the menu that this one was chosen from."""


class Trail(NamedTuple):
    """A number that is being explained, after those that it was reached from."""

    cells: tuple[Cell, ...]
    marked: int = 0
    """Which of its inputs would be followed next."""


class Dialogs:
    """The prompt, the menu, the notice, the job and the explanation that are open, if any."""

    def __init__(self) -> None:
        self.prompt: Prompt | None = None
        self.menu: Menu | None = None
        self.notice: Notice | None = None
        self.job: Job | None = None
        self.trail: Trail | None = None

    def follow(self, trail: Trail | None) -> None:
        """A page's own field stays open beneath it."""
        self.trail = trail
        if trail and self.prompt and not self.prompt.on_page:
            self.prompt = None

    def ask(self, prompt: Prompt) -> None:
        self.prompt, self.trail = prompt, None

    def offer(self, menu: Menu) -> None:
        if self.prompt and self.prompt.on_page:  # or it would take the menu's keys, unseen
            self.prompt = None
        self.menu, self.trail = menu, None

    def start(self, job: Job) -> None:
        self.job = job

    def tell(self, text: str, role: str = "strong") -> None:
        self.notice = Notice(text, role) if text else None

    def tell_too(self, text: str, role: str = "strong") -> None:
        """After the notice that there is, and not in its place."""
        self.tell(f"{self.notice.text} {text}" if self.notice else text, role)

    def clear_notice(self) -> None:
        self.notice = None

    def leave_prompt(self) -> None:
        self.prompt = None

    def leave_menu(self) -> None:
        if self.menu and self.menu.on_leaving:
            self.tell(self.menu.on_leaving)
        self.menu = None

    def go_back(self) -> None:
        """Leave the menu, for the one that it was chosen from if there is one."""
        back = self.menu.back if self.menu else None
        self.leave_menu()
        if back:
            back()

    def close(self) -> None:
        """Put the prompt, the menu and the explanation away, without a word."""
        self.prompt = self.menu = self.trail = None

    def submit(self, text: str) -> None:
        """Finish the prompt. Typing that is refused stays there to be mended, unless a number."""
        prompt, self.prompt = self.prompt, None
        assert prompt
        try:
            prompt.submit(text)
        except InputError:
            if prompt.mode not in (Mode.NUMBER, Mode.DIGIT):
                self.prompt = prompt
            raise

    def choose(self, index: int) -> None:
        menu = self.menu
        assert menu
        self.close()
        try:
            menu.items[index].run()
        except InputError:
            self.menu = menu
            raise

    def finish_job(self, result: object) -> None:
        job, self.job = self.job, None
        assert job
        job.then(result)

    def run_jobs(self) -> None:
        """Here and now, for a front end that has nothing to do meanwhile."""
        while job := self.job:
            try:
                result = job.run()
            except InputError:
                self.job = None
                raise
            self.finish_job(result)

    def fail_job(self, error: BaseException) -> None:
        self.job = None
        raise error

    def cancel_job(self) -> None:
        job, self.job = self.job, None
        if job is None:
            return
        job.cancel()
        if job.file and job.completed:
            job.then(job.result)
        else:
            self.tell("Cancelled. No file was written." if job.file else "Cancelled.")

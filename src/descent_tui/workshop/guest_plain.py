"""Plain mode in a workshop, where the teacher may speak while a line is half typed."""

import io
import os
import select
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from descent_tui.desk.actions.hand import HAND
from descent_tui.plain.loop import PlainMode
from descent_tui.text.terminal import Terminal
from descent_tui.workshop.guest_desk import GuestDesk
from descent_tui.workshop.messages import Look, Move, Order, Reload, Renamed, Say

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_MOST_KEPT = 200_000
_CHUNK = 4096
_STILL_TYPED = "Anything that you had begun to type is still on the line."
_PAUSED = "Your teacher has paused the class. What you type is kept until it carries on."


class GuestPlainMode(PlainMode):
    """Follows the teacher at once, or after Enter if an unseen answer may be half typed."""

    desk: GuestDesk

    def __init__(self, desk: GuestDesk, looks: Terminal, server: Connection) -> None:
        self._keyboard = _Keyboard(server, self._called)
        source = io.TextIOWrapper(io.BufferedReader(self._keyboard), "utf-8", errors="replace")
        super().__init__(desk, source, sys.stdout, looks.spell)
        self._waiting: dict[type, Order] = {}
        self._kept = ""
        """The lines typed during a pause."""
        if desk.classroom.paused:
            desk.dialogs.tell_too(_PAUSED)

    def _called(self, order: Order) -> None:
        desk, page = self.desk, self.desk.page
        if isinstance(order, Look):
            desk.obey(order)
            return
        is_asking = desk.dialogs.prompt or (page and page.is_open and page.ask)
        if isinstance(order, Reload | Renamed) and (is_asking or self._waiting):
            self._waiting[type(order)] = order
            what = "the course" if isinstance(order, Reload) else "your saved work"
            print(f"\nYour teacher has changed {what}. Finish any answer, or just press Enter.")
            print(f"{_STILL_TYPED}\n> ", end="", flush=True)
            return
        print()
        if isinstance(order, Move) and is_asking:
            self._waiting.pop(Move, None)  # so that it comes after a reload that is waiting
            self._waiting[Move] = order
            print("Your teacher is moving the class on. Press Enter to follow.")
            print("Enter alone will do. If you are typing an answer, finish it first.")
        else:
            self._obey_teacher(order)
            if is_asking and isinstance(order, Say):
                print(_STILL_TYPED)
        print("> ", end="", flush=True)

    def _obey_teacher(self, order: Order) -> None:
        desk, classroom = self.desk, self.desk.classroom
        was_paused = classroom.paused
        with desk.attempt():
            desk.obey(order)
        if classroom.messages:
            desk.dialogs.clear_notice()
            self._write(classroom.messages.pop())
        if classroom.paused and not was_paused:
            self._write(_PAUSED)
        elif not classroom.paused:
            self._keyboard.put_back(self._kept.encode())
            self._kept = ""
        self.catch_up()

    def enter(self, line: str) -> None:
        desk, word = self.desk, line.strip().lower()
        if word == HAND.name:  # even at a prompt for words, which stays open
            with desk.attempt():
                HAND(desk)
            self.catch_up()
            return
        if desk.classroom.paused and word != "quit" and (word or self._kept):
            fits = len(self._kept) + len(line) <= _MOST_KEPT
            self._kept += line if fits else ""
            self._write(f"The class is paused. That line is {'kept' if fits else 'one too many'}.")
            return
        super().enter(line)
        prompt = desk.dialogs.prompt
        if not (desk.finished or (prompt and prompt.mode.takes_any_line)):
            waiting, self._waiting = self._waiting, {}
            for order in waiting.values():
                self._obey_teacher(order)


def next_order(server: Connection) -> Order:
    try:
        order: Order = server.recv()
    except (EOFError, OSError):  # the server has gone, and so has the learner
        os._exit(0)
    return order


class _Keyboard(io.RawIOBase):
    """Standard input, a line at a time. It also takes the teacher's orders while it waits."""

    def __init__(self, server: Connection, on_order: Callable[[Order], None]) -> None:
        self._server, self._on_order = server, on_order
        self._typed = b""

    def readable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return os.isatty(0)

    def put_back(self, lines: bytes) -> None:
        self._typed = lines + self._typed

    def readinto(self, buffer: "WriteableBuffer") -> int:
        server = self._server.fileno()
        while True:
            has_line = b"\n" in self._typed or len(self._typed) >= _CHUNK
            if server in select.select([0, server], [], [], 0 if has_line else None)[0]:
                self._on_order(next_order(self._server))
            elif has_line or not (more := os.read(0, _CHUNK)):
                break
            else:
                self._typed += more
        room = memoryview(buffer)
        count = min(self._typed.find(b"\n") + 1 or len(self._typed), len(room))
        room[:count], self._typed = self._typed[:count], self._typed[count:]
        return count

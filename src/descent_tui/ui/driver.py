"""Textual's driver for Unix, made safe against whatever a terminal sends."""

import codecs
import contextlib
import os
import select
import socket
import threading
from collections.abc import Callable

from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.messages import InBandWindowResize

_MOST_QUEUED = 16
_READ = 4096
_END_OF_PASTE = b"\x1b[201~"
_CTRL_C = (b"\x03", b"\x1b[99;5u")  # the second is the kitty protocol's


class TerminalDriver(LinuxDriver):
    """Textual reads from a socket, into which we copy the terminal's input and mend it."""

    backlog: Callable[[], int]
    """How many messages the app has yet to handle."""
    on_hang_up: Callable[[], None]
    call_soon: Callable[[Callable[[], None]], None]
    """In the app's loop, from any thread."""
    _sent = 0

    def run_input_thread(self) -> None:
        terminal = self.fileno
        ours, theirs = socket.socketpair()
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _READ)
        relay = threading.Thread(target=self._relay, args=(terminal, ours), daemon=True)
        self.fileno = theirs.fileno()
        relay.start()
        try:
            super().run_input_thread()
        finally:
            self.fileno = terminal
            theirs.close()
            relay.join()
            ours.close()

    def _relay(self, terminal: int, textual: socket.socket) -> None:
        """Until the terminal closes, or Textual closes its end of the socket."""
        # An é typed on a Latin-1 terminal is dropped, where Textual would crash.
        decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        while textual.fileno() not in select.select([terminal, textual.fileno()], [], [])[0]:
            data = b""
            with contextlib.suppress(OSError):  # Linux reports a closed terminal as an error
                data = os.read(terminal, _READ)
            if not data:
                self.call_soon(self.on_hang_up)
                return
            for key in _CTRL_C:
                if data.endswith(key):  # inside a paste that never ended, it would be only text
                    data = data.removesuffix(key) + _END_OF_PASTE + key
            try:
                textual.sendall(decode(data).encode())
            except OSError:
                return

    def process_message(self, message: Message) -> None:
        # This would switch the mouse to pixels, which iTerm2 gets wrong. Over SSH, Textual cannot
        # tell that it is talking to iTerm2.
        if isinstance(message, InBandWindowResize):
            return
        super().process_message(message)
        self._sent += 1
        if self._sent % _MOST_QUEUED == 0:
            self._wait_for_the_app()

    def _wait_for_the_app(self) -> None:
        """A flood of keys waits in the terminal, and not in our memory."""
        # A message joins the backlog only when the loop, which may be busy, has taken it in.
        taken_in = threading.Event()
        self.call_soon(taken_in.set)
        while not (taken_in.wait(0.01) or self.exit_event.is_set()):
            pass
        while self.backlog() > _MOST_QUEUED and not self.exit_event.wait(0.01):
            pass

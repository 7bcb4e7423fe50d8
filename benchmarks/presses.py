"""Timing single keys in a running program."""

import random
import statistics
from collections.abc import Iterable
from time import perf_counter as now

from benchmarks.pty_probe import Terminal

ENTER, ESCAPE, LEFT, RIGHT = "\r", "\x1b", "\x1b[D", "\x1b[C"
STEPS = "s" * 11
_QUIET = 0.035  # seconds: two ticks of Textual's frame timer
_IDLE_CPU_MS = 2


def come_to_rest(terminal: Terminal, timeout: float = 20) -> float:
    """Wait until the program neither writes nor computes; return its last byte's time."""
    deadline = now() + timeout
    while now() < deadline:
        last_byte, cpu = terminal.last_byte, terminal.cpu_ms()
        if terminal.settle(_QUIET, timeout) == last_byte and terminal.cpu_ms() - cpu < _IDLE_CPU_MS:
            return last_byte
    raise TimeoutError(f"the program never came to rest:\n{terminal.text()}")


def wait_for(terminal: Terminal, *texts: str, timeout: float = 20) -> None:
    """Until these are on the screen, and then up to `timeout` for the program to come to rest."""
    terminal.wait_for_text(*texts)
    come_to_rest(terminal, timeout)


def fall_out_of_step(terminal: Terminal) -> None:
    """So that presses do not lock on to a frame timer."""
    terminal.read_until(now() + random.uniform(0, 1 / 60))


def press(terminal: Terminal, key: str) -> float:
    """Milliseconds from the key to the last byte that it paints."""
    fall_out_of_step(terminal)
    sent = terminal.send(key)
    if not terminal.read(20):
        raise TimeoutError(f"{key!r} painted nothing:\n{terminal.text()}")
    terminal.settle(0.005)  # asking for CPU time is slow enough to delay a read
    return 1e3 * (come_to_rest(terminal) - sent)


def median_press(terminal: Terminal, keys: Iterable[str], then: str) -> float:
    """The keys' median. `then` must show afterwards, or they did not do what is being timed."""
    times = [press(terminal, key) for key in keys]
    terminal.wait_for_text(then, timeout=5)
    return statistics.median(times)

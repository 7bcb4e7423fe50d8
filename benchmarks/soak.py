"""Memory after a long play, against the same process after a tenth of it."""

from collections.abc import Iterator
from time import perf_counter as now

from benchmarks.harness import Bench
from benchmarks.presses import press, wait_for
from benchmarks.pty_probe import Terminal
from benchmarks.report import Row

_SPEED = 100  # updates a second
_NO_GROWTH = 1.02  # the allocator keeps a little of what is freed


def rows(bench: Bench) -> Iterator[Row]:
    long, short = bench.soak_seconds, bench.soak_seconds / 10
    steps = round(2 * _SPEED * long)
    # At this rate the line and the numbers change to the very end, so no cache can settle.
    with bench.ours(
        "lab", "study", "--rate", f"{0.2 / steps:g}", "--steps", str(steps)
    ) as terminal:
        wait_for(terminal, "Loss", "After 0 updates", timeout=300)
        press(terminal, "]]")
        terminal.wait_for_text(f"{_SPEED} updates a second")
        started = terminal.send(" ")
        early = _memory_at(terminal, started + short)
        late = _memory_at(terminal, started + long)
    figure = f"memory after {long:g} s of play (against after {short:g} s)"
    yield Row(figure, "MiB", early, late, at_most=_NO_GROWTH)


def _memory_at(terminal: Terminal, moment: float) -> float:
    while now() < moment:
        if not terminal.read(5):
            raise TimeoutError("the play stopped early")
        terminal.discard()
    return terminal.rss_mib()

"""What all of a learner's events on an exercise come to, redos included."""

from collections.abc import Sequence
from typing import NamedTuple

from descent_tui.course.progress.work import OUTDATED, Event, was_all_shown

DONE, SHOWN, STARTED, NOT_STARTED = "done", "solution shown", "started", "not started"
EARLIER_VERSION = "answered an earlier version"


class Verdict(NamedTuple):
    status: str
    solution_shown: bool = False
    """At any time, even after it was done."""
    first_try: bool = False
    """Whether it was done with no miss and no help before that."""
    with_help: bool = False
    """Whether it was done after a hint, a smaller question or a cell that was shown."""

    @property
    def is_closed(self) -> bool:
        return self.status in (DONE, SHOWN)


def verdict_on(events: Sequence[Event]) -> Verdict:
    """Whichever came first stands: finishing the exercise, or seeing its solution."""
    ending: Verdict | None = None
    shown = missed = helped = is_done = False
    begun = 0
    for place, event in enumerate(events):
        kind = event.kind
        missed |= kind in ("wrong", "close")
        helped |= event.was_shown_cell or kind == "hint" or kind != event.mark
        begun, is_done = (place, False) if kind == "redo" else (begun, is_done or event.done)
        if kind == "solution" or (
            is_done and event.is_shown_cell and was_all_shown(events[begun : place + 1])
        ):
            shown, ending = True, ending or Verdict(SHOWN)
        elif event.done and ending is None:
            is_first_try = kind == "right" and not (missed or helped)
            ending = Verdict(DONE, first_try=is_first_try, with_help=helped)
    if ending:
        return ending._replace(solution_shown=shown)
    kinds = [event.kind for event in events if event.kind not in ("redo", "dealt", "skipped")]
    if not kinds:
        return Verdict(NOT_STARTED)
    return Verdict(EARLIER_VERSION if kinds[-1] == OUTDATED else STARTED)

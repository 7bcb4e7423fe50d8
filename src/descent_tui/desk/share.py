"""How much of a workshop computer's time one learner may use."""

from dataclasses import replace

from descent_tui.core.setup import Plan, Setup
from descent_tui.errors import InputError
from descent_tui.lab.configuring import LESSON_UPDATES
from descent_tui.lab.state import Lab

GUEST_UPDATES = 100_000
GUEST_CELLS = 100_000
GUEST_WORK = 500_000_000  # rows × parameters × updates


def within_share(lab: Lab) -> Lab:
    """The lab with any run that the app chose cut to the share. Asking for more is refused."""
    setup, data = lab.plan, lab.data
    if data is not None and len(data) * (data.input_count + 1) > GUEST_CELLS:
        raise InputError(f"In a workshop, data can have at most {GUEST_CELLS:,} numbers.")
    if (
        isinstance(setup, Setup)
        and setup.problem.features.input_count * len(setup.data) > GUEST_CELLS
    ):
        raise InputError(f"In a workshop, powers can make at most {GUEST_CELLS:,} numbers.")
    most = _most_updates(setup, len(lab.racers))
    # The app sets the option to LESSON_UPDATES itself when the rate is changed.
    asked = setup.steps if "steps" in lab.options and setup.steps > LESSON_UPDATES else 0
    if asked > most or lab.shown > max(most, setup.steps):
        raise InputError(share_limit(lab))
    if max(setup.steps, lab.extended) <= most and all(_cut(run) is run for run in lab.pinned):
        return lab
    return replace(
        lab,
        plan=_cut(setup, len(lab.racers)),
        shown=min(lab.shown, most),
        extended=min(lab.extended, most),
        pinned=tuple(map(_cut, lab.pinned)),
    )


def share_limit(lab: Lab) -> str:
    kind, most = "race" if lab.race else "run", _most_updates(lab.plan, len(lab.racers))
    return f"In a workshop, a {kind} of this size can have at most {most:,} updates."


def _cut(setup: Plan, racers: int = 0) -> Plan:
    """The lab's options are left alone, so the next change of setup gets a share of its own."""
    most = _most_updates(setup, racers)
    return replace(setup, steps=most) if setup.steps > most else setup


def _most_updates(setup: Plan, racers: int) -> int:
    """Racers have one run's share between them."""
    return min(GUEST_UPDATES, GUEST_WORK // setup.work) // max(1, racers)

"""One sentence on a run, and what to try."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from descent_tui.core import Setup, Status
from descent_tui.core.tuning import rounded_down
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab, trainer_for
from descent_tui.text.numbers import ceiling_rate, counted, number

_NARROW = 1000  # a valley this many times more curved across than along calls for scaling


class Verdict(NamedTuple):
    word: str
    story: str
    advice: str = ""
    curable: bool = False
    """Whether `cured` has a better setup to offer."""

    @property
    def sentence(self) -> str:
        return " ".join(filter(None, (f"{self.word}: {self.story}.", self.advice)))

    @property
    def role(self) -> str:
        if self.word in ("Diverging", "Unstable"):
            return "wrong"
        return "right" if self.word.startswith("Converg") else "strong"


def verdict(readout: Readout) -> Verdict | None:
    """The verdict on as much of the run as may be seen."""
    if readout.hides("verdict") or readout.lab.manual:
        return None
    judged = judge(readout.setup, readout.last, tell_limit=not readout.hides("limit"))
    return judged._replace(curable=False) if readout.hides("cure") else judged


@lru_cache(maxsize=32)
def judge(setup: Setup, last: int, *, tell_limit: bool = True) -> Verdict:
    trainer = trainer_for(setup)
    first, end = trainer.at(0), trainer.at(last)
    status, optimum = trainer.status(last), setup.problem.optimum
    span = counted(end.number, "update")
    change = f"from {number(first.loss)} to {number(end.loss)} in {span}"
    if status is Status.DIVERGED:
        story = f"the loss grew {change}"
        if not math.isfinite(end.loss):
            story = f"the loss grew too large for a computer's numbers after {span}"
        return Verdict("Diverging", story, _too_fast(setup, tell_limit), tell_limit)
    if status is Status.CONVERGED:
        return Verdict("Converged", f"the run reaches the best fit, to six digits, within {span}")
    if last == 0:
        return Verdict("Ready", f"the loss starts at {number(first.loss)}")
    if setup.rate == 0:
        return Verdict("Not moving", "with a rate of 0 every step is 0", "Raise the rate.")
    if setup.rate > (setup.rate_limit or math.inf):
        story = f"the loss went {change}, but each swing is wider than the last"
        return Verdict("Unstable", story, _too_fast(setup, tell_limit), tell_limit)
    if optimum and not optimum.exists:
        advice = "The weights grow without limit, since larger ones only make the model surer."
        return Verdict("No best fit", "a line separates the two labels", advice)

    story = f"the loss went {change}"
    curable = tell_limit and not setup.stop_early
    if setup.batched and end.loss <= 10 * first.loss:
        advice = "Each batch pulls its own way: a smaller rate or a larger batch settles closer."
        return Verdict("Jittering", story, advice)
    if last > 2 and _reverses(setup, last):
        return Verdict("Zigzagging", story, "Each step overshoots: try a smaller rate.", curable)
    if end.loss > first.loss:
        return Verdict("Overshooting", story, "Try a smaller rate.", curable)
    floor = optimum.loss if optimum else 0.0
    with np.errstate(all="ignore"):
        slow = end.loss - floor > (trainer.at(last // 2).loss - floor) / 2
    if optimum is None:
        advice = "This loss has many dips, so another start may end lower."
        return Verdict("Levelling off" if slow else "Falling", story, advice)
    if not slow and not _far_along_valley(setup, last):
        return Verdict("Converging", story, "More updates will get closer.")
    return Verdict("Falling slowly", story, *_too_slow(setup, tell_limit))


def _reverses(setup: Setup, last: int) -> bool:
    a, b, c = (trainer_for(setup).at(last - back).params for back in (2, 1, 0))
    with np.errstate(all="ignore"):
        return float((b - a) @ (c - b)) < 0


def _far_along_valley(setup: Setup, last: int) -> bool:
    """Whether the flattest direction has hardly begun to move, however fast the loss fell."""
    curvature = setup.problem.curvature
    plain = not setup.optimizer.memory_size
    return bool(curvature and plain and setup.rate * curvature.flattest * last < 0.05)


def _is_narrow(setup: Setup) -> bool:
    curvature = setup.problem.curvature
    return curvature is not None and not curvature.steepest <= _NARROW * curvature.flattest


def _limit_from_data(setup: Setup) -> str:
    """`km runs to 240,000, so the rate must stay below 7.76e-11`."""
    assert setup.rate_limit is not None
    limit = ceiling_rate(setup.rate_limit) if setup.rate_limit else "any usable number"
    sizes = setup.data.input_sizes
    size, name = float(sizes.max()), setup.data.input_names[int(sizes.argmax())]
    if setup.scale or size <= 10:
        return f"the rate must stay below {limit}"
    reach = f"{size:,.0f}" if 1e4 <= size < 1e12 else number(size, 4)
    return f"{name} runs to {reach}, so the rate must stay below {limit}"


def _too_fast(setup: Setup, tell_limit: bool) -> str:
    if tell_limit and setup.rate_limit is not None:
        return f"Each step overshoots: {_limit_from_data(setup)}."
    return "Each step overshoots: try a smaller rate."


def _too_slow(setup: Setup, tell_limit: bool) -> tuple[str, bool]:
    limit = setup.rate_limit
    if _is_narrow(setup) and not setup.scale:
        cause = "the inputs make a long, narrow valley"
        if tell_limit and limit is not None:
            cause = f"{_limit_from_data(setup)}, and at such a rate it crawls"
        return f"Not converged: {cause}.", tell_limit
    if limit is None or setup.rate < limit / 4:
        return "Try a larger rate, or more updates.", tell_limit and not setup.stop_early
    if _is_narrow(setup):
        return "Some inputs nearly repeat others: drop one, or use momentum.", not setup.stop_early
    return "It needs more updates.", False


def cured(lab: Lab) -> Lab:
    """A setup that works: only a better rate, where that is enough."""
    limit = lab.setup.rate_limit
    if limit and not _is_narrow(lab.setup):
        return lab.with_rate(rounded_down(limit * 0.6, 1))
    dropped = dict.fromkeys(("rate", "steps", "optimizer", "momentum"))
    return lab.changed(**dropped, scale="on")

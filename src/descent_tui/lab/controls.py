"""The sliders. Each turns a key, a click or a typed value into a new lab."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache

from descent_tui.core import Setup
from descent_tui.core.features.scaling import ScaleInputs, centre_and_spread
from descent_tui.core.setup import Plan
from descent_tui.errors import InputError
from descent_tui.lab.nudge import LARGEST_H, SMALLEST_H
from descent_tui.lab.panels import PANELS
from descent_tui.lab.readout import role_of
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number, power_of_ten, tidy
from descent_tui.text.typed import read_count, read_number

_RATE_DECADES = 5
_VISIBLE_NUDGES = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)


def shows_bias(lab: Lab) -> bool:
    """A page about one knob's hill need not mention a bias that is frozen at 0."""
    if not lab.has_data:
        return len(lab.plan.names) > 1
    setup = lab.setup
    if not setup.freeze_bias or "slope" not in lab.views[:1]:
        return True
    return bool(lab.knobs[-1] if lab.manual and lab.knobs else setup.problem.frozen_bias)


class Control(ABC):
    @property
    @abstractmethod
    def label(self) -> str: ...

    @property
    def role(self) -> str:
        return "strong"

    @abstractmethod
    def text(self, lab: Lab) -> str: ...

    @abstractmethod
    def position(self, lab: Lab) -> float:
        """From 0 at the slider's left end to 1 at its right."""

    @abstractmethod
    def slid(self, lab: Lab, position: float) -> Lab: ...

    @abstractmethod
    def nudged(self, lab: Lab, direction: int) -> Lab: ...

    @abstractmethod
    def typed(self, lab: Lab, text: str) -> Lab: ...


@dataclass(frozen=True)
class Update(Control):
    label = "update"

    def text(self, lab: Lab) -> str:
        return f"{min(lab.shown, lab.length)} of {lab.planned}"

    def position(self, lab: Lab) -> float:
        return lab.shown / max(1, lab.planned)

    def slid(self, lab: Lab, position: float) -> Lab:
        return lab.at(round(position * lab.planned))

    def nudged(self, lab: Lab, direction: int) -> Lab:
        return lab.at(max(0, min(lab.shown, lab.length) + direction))

    def typed(self, lab: Lab, text: str) -> Lab:
        return lab.at(read_count(text))


@dataclass(frozen=True)
class Rate(Control):
    """Logarithmic, with 0 at the far left. Keys and clicks go by 1, 2, 5, 10."""

    label = "rate η"
    role = "rate"

    def _ladder(self, lab: Lab) -> list[float]:
        top = 100 * power_of_ten(lab.plan.rate_limit or 0.1)
        decades = (top / 10**down for down in range(_RATE_DECADES, 0, -1))
        return [0.0, *(tidy(decade * times) for decade in decades for times in (1, 2, 5)), top]

    def text(self, lab: Lab) -> str:
        return number(lab.plan.rate)

    def position(self, lab: Lab) -> float:
        ladder = self._ladder(lab)
        return sum(rung < lab.plan.rate for rung in ladder) / (len(ladder) - 1)

    def slid(self, lab: Lab, position: float) -> Lab:
        ladder = self._ladder(lab)
        return lab.with_rate(ladder[round(position * (len(ladder) - 1))])

    def nudged(self, lab: Lab, direction: int) -> Lab:
        rate = lab.plan.rate
        beyond = [rung for rung in self._ladder(lab)[::direction] if (rung - rate) * direction > 0]
        return lab.with_rate(beyond[0]) if beyond else lab

    def typed(self, lab: Lab, text: str) -> Lab:
        return lab.with_rate(read_number(text))


@lru_cache(maxsize=8)
def _knob_sizes(setup: Plan) -> list[float]:
    """Roughly how large each parameter needs to be, in the data's units."""
    optimum = setup.objective.optimum
    if optimum is None or not isinstance(setup, Setup):
        return [max(1.0, 4 * abs(value)) for value in setup.first_point.tolist()]
    targets = centre_and_spread(setup.data.targets)[1]
    of_one = [*(targets / ScaleInputs.of(setup.problem.features).spreads).tolist(), targets]
    natural = of_one * setup.model.loss.outputs
    best = optimum.params.tolist() if optimum.exists else [0.0] * len(natural)
    return [max(abs(value), size) for value, size in zip(best, natural, strict=True)]


@dataclass(frozen=True)
class Knob(Control):
    """One parameter in manual mode."""

    name: str
    index: int

    @property
    def label(self) -> str:
        return self.name

    @property
    def role(self) -> str:
        return role_of(self.name)

    def _value(self, lab: Lab) -> float:
        return (lab.by_hand().knobs or ())[self.index]

    def _notch(self, lab: Lab) -> float:
        return power_of_ten(_knob_sizes(lab.plan)[self.index] / 10)

    def _reach(self, lab: Lab) -> float:
        return 2.5 * _knob_sizes(lab.plan)[self.index]

    def _set(self, lab: Lab, value: float) -> Lab:
        knobs = list(lab.by_hand().knobs or ())
        knobs[self.index] = value
        return lab.by_hand(tuple(knobs))

    def text(self, lab: Lab) -> str:
        return number(self._value(lab))

    def position(self, lab: Lab) -> float:
        return (self._value(lab) / self._reach(lab) + 1) / 2

    def slid(self, lab: Lab, position: float) -> Lab:
        notches = round((2 * position - 1) * self._reach(lab) / self._notch(lab))
        return self._set(lab, tidy(notches * self._notch(lab)))

    def nudged(self, lab: Lab, direction: int) -> Lab:
        notch = self._notch(lab)
        return self._set(lab, tidy((self._value(lab) / notch + direction) * notch))

    def typed(self, lab: Lab, text: str) -> Lab:
        return self._set(lab, read_number(text))


@dataclass(frozen=True)
class NudgeSize(Control):
    label = "nudge h"

    def text(self, lab: Lab) -> str:
        return number(lab.h)

    def position(self, lab: Lab) -> float:
        return math.log(abs(lab.h) / SMALLEST_H) / math.log(LARGEST_H / SMALLEST_H)

    def slid(self, lab: Lab, position: float) -> Lab:
        return replace(lab, h=power_of_ten(3 * SMALLEST_H * (LARGEST_H / SMALLEST_H) ** position))

    def nudged(self, lab: Lab, direction: int) -> Lab:
        """By tens; but a picture takes shorter steps, while h is large enough to be seen."""
        h = abs(lab.h)
        sizes = [tidy(h * 10**direction)]
        if lab.lead != "nudge":
            sizes += [size for size in _VISIBLE_NUDGES if (size - h) * direction > 0]
        nearest = min(sizes, key=lambda size: abs(size - h))
        smallest = min(h, PANELS[lab.lead].smallest_h) if lab.lead in PANELS else SMALLEST_H
        return replace(lab, h=min(LARGEST_H, max(smallest, nearest)))

    def typed(self, lab: Lab, text: str) -> Lab:
        h = read_number(text)
        if not SMALLEST_H <= abs(h) <= LARGEST_H:
            raise InputError(
                f"Keep h from {SMALLEST_H:f} to {number(LARGEST_H)}: any smaller, and the "
                "computer's own rounding drowns the change."
            )
        return replace(lab, h=h)

"""What may be seen of the Slope's hill, for its picture, its description and its clicks."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descent_tui.core.dataset import Matrix
from descent_tui.lab.charts.hill import Hill, SquareOfT
from descent_tui.lab.nudge import Nudge, nudge, target
from descent_tui.lab.readout import UNKNOWN, Readout
from descent_tui.text.numbers import number

T_SQUARED = SquareOfT()
POINTS = 49
DIGITS = 4
FARTHEST = 1e150
_HOPS_KEPT = 30


@dataclass(frozen=True, eq=False)
class Scene:
    readout: Readout

    @cached_property
    def knob(self) -> str:
        return target(self.readout)

    @cached_property
    def is_loss(self) -> bool:
        """If not, it is the curve t²."""
        return self.knob in self.readout.names

    @cached_property
    def hill(self) -> Hill:
        if not self.is_loss:
            return Hill.through(T_SQUARED, np.array([self.readout.lab.t]), 0)
        step, index = self.readout.here, self.readout.names.index(self.knob)
        rows, tilt = step.run.rows(step.number), float(step.gradient[index])
        return Hill(step.run.objective, step.params, index, step.state.loss, tilt, rows)

    @property
    def is_drawable(self) -> bool:
        hill = self.hill
        return all(abs(value) < FARTHEST for value in (hill.place, hill.height, hill.tilt))

    @property
    def is_off_edge(self) -> bool:
        """The ball cannot stand there, but a formula's hill can still be drawn and clicked."""
        is_near = not self.readout.lab.has_data and abs(self.hill.place) < FARTHEST
        return is_near and not math.isfinite(self.hill.height)

    @property
    def knob_name(self) -> str:
        return f"scaled {self.knob}" if self.is_loss and self.readout.is_scaled else self.knob

    @property
    def height_name(self) -> str:
        if not self.is_loss:
            return "t²"
        return (
            self.readout.height_word
            if self.hill.objective.loss_in_data_units(1) == 1
            else "scaled loss"
        )

    @property
    def whole_height_name(self) -> str:
        name = self.height_name.replace("loss", self.hill.objective.loss_name)
        return name if self.hill.rows is None else f"batch's {name}"

    @property
    def hides_height(self) -> bool:
        return self.is_loss and self.readout.hides("loss")

    @property
    def height_text(self) -> str:
        return UNKNOWN if self.hides_height else number(self.hill.height, DIGITS + 2)

    @property
    def shows_tilt(self) -> bool:
        """A chord's ratio is nearly the tilt, so to hide the one is to hide the other."""
        readout = self.readout
        return not (readout.hides("gradient") or (readout.lab.chord and readout.hides("ratio")))

    @cached_property
    def next_place(self) -> float | None:
        readout, lab = self.readout, self.readout.lab
        if not self.is_loss or lab.manual or lab.chord:
            return None
        if readout.hides("update") or readout.hides("future"):
            return None
        place = float(readout.here.next_params[self.hill.index])
        return place if abs(place) < FARTHEST else None

    @cached_property
    def chord(self) -> Nudge | None:
        return nudge(self.readout, self.readout.lab.h) if self.readout.lab.chord else None

    @property
    def rise_text(self) -> str:
        """Divided by h, it would answer a question on the tilt."""
        assert self.chord
        readout = self.readout
        if self.hides_height or (readout.hides("gradient") and not readout.omits("gradient")):
            return UNKNOWN
        return number(self.chord.after - self.chord.before, 7)

    @cached_property
    def trail(self) -> Matrix:
        """The update's number, the knob and the loss, for the latest places that the run left."""
        readout, lab = self.readout, self.readout.lab
        if lab.manual or not self.is_loss or not readout.here.number:
            return np.empty((0, 3))
        trace = lab.run.trace(lab.length if readout.hides("future") else readout.last)
        before = np.flatnonzero(trace.numbers < readout.here.number)
        before = np.union1d(before[:_HOPS_KEPT], before[-2:])
        losses = trace.losses[before] / self.hill.objective.loss_in_data_units(1)
        return np.column_stack(
            [trace.numbers[before], trace.params[before, self.hill.index], losses]
        )

    @cached_property
    def footprints(self) -> list[float]:
        """The knob's values wherever the learner has set it by hand."""
        lab = self.readout.lab
        if not (self.is_loss and lab.manual):
            return []
        in_working_units = self.hill.objective.to_working_units
        return [float(in_working_units(np.array(k))[self.hill.index]) for k in lab.footprints]

"""The lab: one immutable value. Every action makes a new one, so undo is a stack of them."""

import math
import time
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from descent_tui import limits
from descent_tui.core import Dataset, Setup, Step, Trainer
from descent_tui.core.trainer import check_update
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.options import Options, configured, switch
from descent_tui.text.numbers import as_shown

PLOTS = ("fit", "loss", "map", "knobs")
TEXTS = ("table", "nudge", "runs", "code", "flow")
VIEWS = (*PLOTS, *TEXTS)
USUAL_VIEWS = ("table", "fit", "loss", "map", "knobs", "runs")
_MOST_FOOTPRINTS = 400


@lru_cache(maxsize=3 * (limits.PINNED_RUNS + 1))
def trainer_for(setup: Setup) -> Trainer:
    """A run is a pure function of its setup, so every lab with that setup shares one."""
    return Trainer(setup)


@dataclass(frozen=True)
class Lab:
    source: Source
    options: Options
    """The setup as it was asked for."""
    setup: Setup
    shown: int = 0
    extended: int = 0
    """How far the learner has gone past the planned run."""
    stopped_at: int | None = None
    """Where the learner cancelled a long run."""
    manual: bool = False
    knobs: tuple[float, ...] | None = None
    """Manual mode's own parameters, in the data's units."""
    footprints: tuple[tuple[float, ...], ...] = ()
    pinned: tuple[Setup, ...] = ()
    views: tuple[str, ...] = USUAL_VIEWS
    """The panels to show, most wanted first."""
    lead: str = "table"
    """The panel in focus, which shows however little room there is."""
    hidden: frozenset[str] = frozenset()
    """What a lesson has not come to yet."""
    asked: frozenset[str] = frozenset()
    """What an open question asks for."""
    log: bool = False
    sticks: bool = False
    exact: bool = False
    dark: bool = False
    nudged: str = "w"
    h: float = 0.01
    t: float = 3.0

    @classmethod
    def of(cls, source: Source, options: Options | None = None) -> Self:
        options = options or {}
        return cls(source, options, configured(source, options), exact=source.rate is None)

    @property
    def trainer(self) -> Trainer:
        return trainer_for(self.setup)

    @property
    def planned(self) -> int:
        """The run's length, as far as is known yet."""
        trainer = self.trainer
        end = next(n for n in (self.stopped_at, trainer.end, self.setup.steps) if n is not None)
        end = max(end, self.extended)
        return min(end, trainer.reached) if trainer.overflowed else end

    @property
    def length(self) -> int:
        """How much of the run has been worked out."""
        return min(self.planned, self.trainer.reached)

    @property
    def unfinished(self) -> bool:
        return self.length < self.planned

    def compute(self, seconds: float = math.inf) -> bool:
        """Work out this run and the pinned ones. False if time ran out first."""
        deadline = time.perf_counter() + seconds
        jobs = [(self.trainer, self.stopped_at), (self.trainer, max(self.shown, self.extended))]
        jobs += [(trainer_for(setup), None) for setup in self.pinned]
        return all(run.compute(last, deadline - time.perf_counter()) for run, last in jobs)

    def cut_short(self) -> Self:
        """The run as far as it has been worked out, without any pinned run that is unfinished."""
        last = self.length
        finished = tuple(setup for setup in self.pinned if trainer_for(setup).end is not None)
        return replace(
            self, shown=min(self.shown, last), extended=0, stopped_at=last, pinned=finished
        )

    def step(self) -> Step:
        """The moment that every panel shows."""
        if self.manual and self.knobs is not None:
            return self.trainer.standing_at(
                self.setup.problem.to_working_units(np.array(self.knobs))
            )
        return self.trainer.at(min(self.shown, self.trainer.reached))

    def at(self, update: int) -> Self:
        """Training, after so many updates. The run grows in strides, so its axes seldom move."""
        check_update(update)
        if self.trainer.overflowed:
            update = min(update, self.trainer.reached)
        extended = self.extended
        if update > self.planned:
            stride = min(max(self.planned, 10), 1000) if update == self.planned + 1 else 0
            extended = min(max(update, self.planned + stride), limits.UPDATES)
        return replace(self, shown=update, extended=extended, manual=False)

    def by_hand(self, knobs: tuple[float, ...] | None = None) -> Self:
        """Manual mode: at these parameters, or where it was left, or where training stands."""
        if knobs is None:
            here = np.nan_to_num(self.step().fitted, posinf=0, neginf=0).tolist()
            knobs = self.knobs or tuple(map(as_shown, here))
        replace(self.setup, start=knobs)  # the same check as for a start
        footprints = self.footprints if knobs in self.footprints else (*self.footprints, knobs)
        return replace(self, manual=True, knobs=knobs, footprints=footprints[-_MOST_FOOTPRINTS:])

    def changed(self, **options: str | None) -> Self:
        """A new run from the start, with these options set, or dropped if None."""
        return self._restarted(self.source, {**self.options, **options})

    def with_rate(self, rate: float) -> Self:
        """Only the rate changes: whatever had been chosen along with the old one stays."""
        kept = {"scale": switch(self.setup.scale), "optimizer": self.setup.optimizer.name}
        if (beta := getattr(self.setup.optimizer, "beta", None)) is not None:
            kept["momentum"] = repr(beta)
        if self.setup.stop_early:
            kept["steps"] = str(max(100, self.length))
        return self.changed(**kept, rate=repr(rate))

    def with_data(self, data: Dataset) -> Self:
        return self._restarted(self.source.edited(data), self.options)

    def _restarted(self, source: Source, options: dict[str, str | None] | Options) -> Self:
        given = {name: value for name, value in options.items() if value is not None}
        setup = configured(source, given)
        lab = replace(
            self, source=source, options=given, setup=setup, shown=0, extended=0, stopped_at=None
        )
        if setup.model != self.setup.model:
            lab = replace(lab, knobs=None, footprints=(), pinned=(), nudged="b", manual=False)
        if setup.data is not self.setup.data:
            return replace(lab, pinned=())  # losses on different data cannot be compared
        return replace(lab, manual=False)

    def with_pin(self, setup: Setup) -> Self:
        """Keep a run for comparison."""
        if setup in self.pinned:
            return self
        if len(self.pinned) == limits.PINNED_RUNS:
            raise InputError(f"{limits.PINNED_RUNS} runs are pinned, which is the most. Unpin one.")
        return replace(self, pinned=(*self.pinned, setup))

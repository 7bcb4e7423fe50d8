"""The lab: one immutable value. Every action makes a new one, so undo is a stack of them."""

import math
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from descent_tui import limits
from descent_tui.core import Dataset, Setup, Step, Trainer
from descent_tui.core.moment import AnyTrainer, Moment
from descent_tui.core.run import check_update
from descent_tui.core.setup import Plan
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.configuring import LESSON_UPDATES, configured, optimizer_asked
from descent_tui.lab.hills import HILLS
from descent_tui.lab.options import SETUP_OPTIONS, Options, refuse_strays, switch
from descent_tui.lab.subject import Subject, subject_of
from descent_tui.lab.toy_data import ToyData
from descent_tui.lab.trainers import Reach, Trainers, racers_for
from descent_tui.text.numbers import as_shown

USUAL_VIEWS = ("table", "fit", "loss", "map", "knobs", "runs")
_CLASSIFIER_VIEWS = ("fit", "network", "loss")
_RACE_VIEWS = ("race", "standings")
_MOST_FOOTPRINTS = 400
NEEDS_DATA = 'That needs data, and this lab has a formula. "open" (o) leads to data.'


def usual_views(setup: Setup) -> tuple[str, ...]:
    """Where the table would have dozens of columns, a classifier leads with its pictures."""
    model = setup.model
    is_large = model.widths or model.loss.outputs > 1 or isinstance(setup.data, ToyData)
    return _CLASSIFIER_VIEWS if model.loss.takes_labels and is_large else USUAL_VIEWS


@dataclass(frozen=True)
class Lab:
    source: Source
    options: Options
    """The setup as it was asked for."""
    plan: Plan
    shown: int = 0
    extended: int = 0
    """How far the learner has gone past the planned run."""
    stopped_at: int | None = None
    """Where the learner cancelled a long run."""
    manual: bool = False
    knobs: tuple[float, ...] | None = None
    """Manual mode's own parameters, in the data's units."""
    footprints: tuple[tuple[float, ...], ...] = ()
    pinned: tuple[Plan, ...] = ()
    views: tuple[str, ...] = USUAL_VIEWS
    """The panels to show, most wanted first."""
    lead: str = "table"
    """The panel in focus, which shows however little room there is."""
    hidden: frozenset[str] = frozenset()
    """What a lesson has not come to yet."""
    asked: frozenset[str] = frozenset()
    """What an open question asks for."""
    withheld: frozenset[tuple[str, str]] = frozenset()
    """What a lesson keeps back until a later exercise, each with the data set that it is about."""
    log: bool = False
    sticks: bool = False
    exact: bool = False
    dark: bool = False
    nudged: str = "w"
    h: float = 0.01
    t: float = 3.0
    chord: bool = False
    row: int = 1
    """The sample that the Chain and the Neuron follow, counted from 1."""
    link: int | None = None
    """The Chain's lit link. With none, all of them show."""
    split: bool = True
    """Whether the Chain gives a box to each operation of a formula that has only one line."""
    turn: float = 330
    tip: float = 28
    """From where the Bowl is seen, in degrees: round it, and above the level."""
    plane: tuple[int, ...] | None = None
    """The places of the two inputs that Fit maps, or () for no map. None leaves it to the model."""
    neuron: int = 0
    """The one picked in the Network panel, counting from 1."""
    axes: tuple[str, ...] = ()
    """The parameters of a formula that are drawn across and up, if not its first two."""
    frame: tuple[float, ...] = ()
    """The lowest and highest value drawn of each of a formula's parameters, once chosen."""
    race: str = ""
    """While the optimisers race: "on", or the name of the one whose step is opened."""
    raced: Reach | None = None
    """How far all the racers have been worked out."""
    reaches: tuple[Reach, ...] = ()
    """How far its runs had got when it was last `trained`. Its answers depend on nothing later."""
    trainers: Trainers = field(default_factory=Trainers, compare=False, repr=False)

    @classmethod
    def of(
        cls, source: Source, options: Options | None = None, trainers: Trainers | None = None
    ) -> Self:
        options = options or {}
        refuse_strays(options, options)
        setup, exact = configured(source, options), source.rate is None
        views = subject_of(type(setup)).usual_views(setup)
        trainers = trainers or Trainers()
        return cls(
            source, options, setup, views=views, lead=views[0], exact=exact, trainers=trainers
        )

    @property
    def subject(self) -> Subject[Any]:
        return subject_of(type(self.plan))

    @property
    def run(self) -> AnyTrainer:
        return self.trainers.of(self.plan)

    @cached_property
    def has_data(self) -> bool:
        """If not, it has a formula, and `setup`, `trainer` and `step` are refused."""
        return isinstance(self.plan, Setup)

    @property
    def data(self) -> Dataset | None:
        return self.setup.data if self.has_data else None

    @property
    def setup(self) -> Setup:
        if not self.has_data:
            raise InputError(NEEDS_DATA)
        return cast(Setup, self.plan)

    @property
    def trainer(self) -> Trainer:
        return cast(Trainer, self.trainers.of(self.setup))

    def reach(self, plan: Plan) -> Reach:
        """How far its own run, or a pinned one, has been worked out."""
        return next((each for each in self.reaches if each.plan == plan), None) or Reach(plan)

    @property
    def racers(self) -> tuple[Plan, ...]:
        return racers_for(self.plan) if self.race else ()

    @property
    def raced_to(self) -> int:
        return self.raced.updates if self.raced and self.raced.plan == self.plan else 0

    @cached_property
    def planned(self) -> int:
        """The run's length, as far as is known yet."""
        reach = self.reach(self.plan)
        end = next(n for n in (self.stopped_at, reach.end, self.plan.steps) if n is not None)
        end = max(end, self.extended)
        return min(end, reach.updates) if reach.overflowed else end

    @cached_property
    def length(self) -> int:
        """How much of the run has been worked out."""
        return min(self.planned, self.reach(self.plan).updates)

    @property
    def unfinished(self) -> bool:
        return self.length < self.planned

    @property
    def is_trained(self) -> bool:
        if self.unfinished or (self.race and self.raced_to < self.length):
            return False
        return all(self.reach(s).end is not None for s in self.pinned)

    def trained(self, seconds: float = math.inf) -> "Lab":
        """The lab with its run and the pinned ones worked out, or as much as time allows."""
        if self.is_trained and self.shown <= self.length:
            return self
        if (permitted := self.trainers.permitted(self)) is not self:
            return permitted.trained(seconds)
        deadline, own = time.perf_counter() + seconds, self.run
        furthest = max(self.shown, self.extended)
        jobs = [(own, self.stopped_at), (own, furthest)]
        jobs += [(self.trainers.of(setup), None) for setup in self.pinned]
        finished = all(run.compute(last, deadline - time.perf_counter()) for run, last in jobs)
        reaches = []
        for trainer in dict.fromkeys(run for run, _ in jobs):
            # Another lab may have taken the same trainer further than this one asks.
            last = trainer.reached if trainer.end is None else trainer.end
            last = min(trainer.reached, max(last, furthest if trainer is own else 0))
            overflowed = trainer.overflowed and last == trainer.reached
            reaches.append(Reach(trainer.plan, last, trainer.end, overflowed))
        if self.race and reaches[0].overflowed:  # the others race on without it
            reaches[0] = Reach(self.plan, max(self.plan.steps, furthest), self.plan.steps)
        lab = replace(self, reaches=tuple(reaches))
        if self.race and finished:
            racers = map(self.trainers.of, self.racers)
            if all(run.compute(lab.length, deadline - time.perf_counter()) for run in racers):
                lab = replace(lab, raced=Reach(self.plan, lab.length))
        # The numbers may have overflowed on the way to the update that was asked for.
        return replace(lab, shown=lab.length) if finished and lab.shown > lab.length else lab

    def cut_short(self) -> Self:
        """The run as far as it has been worked out, without any pinned run that is unfinished."""
        last = self.length
        finished = tuple(setup for setup in self.pinned if self.reach(setup).end is not None)
        return replace(
            self, shown=min(self.shown, last), extended=0, stopped_at=last, pinned=finished
        )

    def here(self) -> Moment:
        """The moment that every panel shows."""
        if self.manual and self.knobs is not None:
            return self.run.standing_at(self.plan.objective.to_working_units(np.array(self.knobs)))
        return self.run.at(min(self.shown, self.reach(self.plan).updates))

    def step(self) -> Step:
        """The same, for what needs data."""
        if not isinstance(here := self.here(), Step):
            raise InputError(NEEDS_DATA)
        return here

    def at(self, update: int) -> Self:
        """Training, after so many updates. The run grows in strides, so its axes seldom move."""
        check_update(update)
        if (reach := self.reach(self.plan)).overflowed:
            update = min(update, reach.updates)
        extended = self.extended
        if update > self.planned:
            stride = min(max(self.planned, 10), 1000) if update == self.planned + 1 else 0
            extended = min(max(update, self.planned + stride), limits.UPDATES)
        return replace(self, shown=update, extended=extended, manual=False)

    def by_hand(self, knobs: tuple[float, ...] | None = None) -> Self:
        """Manual mode: at these parameters, or where it was left, or where training stands."""
        if knobs is None:
            here = np.nan_to_num(self.here().fitted, posinf=0, neginf=0).tolist()
            knobs = self.knobs or tuple(map(as_shown, here))
        self.plan.checked_point(knobs)
        footprints = self.footprints if knobs in self.footprints else (*self.footprints, knobs)
        return replace(self, manual=True, knobs=knobs, footprints=footprints[-_MOST_FOOTPRINTS:])

    def changed(self, **options: str | None) -> Self:
        """A new run from the start, with these options set, or dropped if None."""
        cleared = dict.fromkeys(SETUP_OPTIONS["function"].clears if "function" in options else ())
        merged = {**self.options, **cleared, **options}
        refuse_strays(options, merged)
        return self._restarted(self.source, merged)

    def with_option(self, name: str, text: str | None) -> Self:
        """One option as the learner changes it, with whatever has to change along with it."""
        option = SETUP_OPTIONS[name]
        also: dict[str, str | None] = dict.fromkeys(option.clears)
        if name == "function" and text and not self.has_data:
            edited = self.changed(function=text)
            start = self.plan.start if edited.plan.names == self.plan.names else None
            is_kept = start and math.isfinite(edited.run.standing_at(self.plan.first_point).loss)
            if start and is_kept and text not in HILLS:
                also["start"] = ",".join(map(repr, start))
        if name == "model" and text and option.read(text).needs_scaling:
            also["scale"] = "on"
        if name == "scale":  # a rate suits one kind of units only, so a fitting one is chosen
            also |= {"rate": None, "reshape": None}
            if self.source.rate is None:
                also |= self._unscaled_like_this() if self.setup.scale else {"steps": None}
        return self.changed(**also, **{name: text})

    def _unscaled_like_this(self) -> dict[str, str | None]:
        """Options for an unscaled run as long as this one, for comparing the two."""
        return {
            "steps": str(max(LESSON_UPDATES, self.length)),
            "optimizer": optimizer_asked(self.options),
        }

    def with_rate(self, rate: float) -> Self:
        """Only the rate changes: whatever had been chosen along with the old one stays."""
        kept = {"optimizer": self.plan.optimizer.name}
        if (beta := getattr(self.plan.optimizer, "beta", None)) is not None:
            kept["momentum"] = repr(beta)
        if self.has_data:
            kept["scale"] = switch(self.setup.scale)
            kept |= {"reshape": "on"} if self.setup.reshape else {}
        if self.plan.stop_early:
            kept["steps"] = str(max(LESSON_UPDATES, self.length))
        return self.changed(**kept, rate=repr(rate))

    def on_other_data(self, source: Source, options: Options | None = None) -> Self:
        """A fresh lab, but for its panels and what a lesson hides."""
        kept = ("views", "lead", "hidden", "asked", "withheld")
        fresh = self.of(source, options, self.trainers)
        return replace(fresh, **{name: getattr(self, name) for name in kept})

    def with_data(self, data: Dataset) -> Self:
        return self._restarted(self.source.edited(data), self.options)

    def _restarted(self, source: Source, options: dict[str, str | None] | Options) -> Self:
        given = {name: value for name, value in options.items() if value is not None}
        setup = configured(source, given)
        lab = replace(
            self, source=source, options=given, plan=setup, shown=0, extended=0, stopped_at=None
        )
        if not (isinstance(setup, Setup) and self.has_data):
            return (
                replace(lab, manual=False)
                if setup.objective == self.plan.objective
                else self._moved_to(lab)
            )
        if (setup.model, setup.degree) != (self.setup.model, self.setup.degree):
            lab = replace(lab, knobs=None, footprints=(), pinned=(), nudged="w", manual=False)
        if setup.problem.data is not self.setup.problem.data:
            return replace(lab, pinned=())  # losses on different data cannot be compared
        return replace(lab, manual=False)

    def _moved_to(self, lab: Self) -> Self:
        """To, from or between formulas. The usual panels change with it, and chosen ones stay."""
        if self.views == self.usual_views:
            lab = replace(lab, views=lab.usual_views, lead=lab.usual_views[0])
        return replace(
            lab, knobs=None, footprints=(), pinned=(), nudged="w", manual=False, axes=(), frame=()
        )

    @property
    def usual_views(self) -> tuple[str, ...]:
        return _RACE_VIEWS if self.race else self.subject.usual_views(self.plan)

    def with_race(self, race: str) -> Self:
        """Starting or ending a race brings the panels that suit."""
        lab = replace(self, race=race)
        if bool(race) == bool(self.race):
            return lab
        # Whether the run ends where it overflows depends on the race, so that is found anew.
        return replace(
            lab, views=lab.usual_views, lead=lab.usual_views[0], reaches=(), manual=False
        )

    def without_lesson(self) -> Self:
        """With the usual panels, and nothing hidden for a page's sake."""
        nothing: frozenset[str] = frozenset()
        views = self.usual_views
        return replace(self, views=views, lead=views[0], hidden=nothing, asked=nothing, dark=False)

    def with_pin(self, setup: Plan) -> Self:
        """Keep a run for comparison."""
        if setup in self.pinned:
            return self
        if setup.names != self.plan.names and min(len(setup.names), len(self.plan.names)) <= 4:
            raise InputError(
                "A small model can be pinned only beside one with the same parameters."
            )
        if len(self.pinned) == limits.PINNED_RUNS:
            raise InputError(f"{limits.PINNED_RUNS} runs are pinned, which is the most. Unpin one.")
        return replace(self, pinned=(*self.pinned, setup))

"""The training loop, on any objective: measure, gradient, update."""

import math
import time
from contextvars import Context
from enum import StrEnum
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descent_tui import limits
from descent_tui.core.dataset import Matrix, Vector
from descent_tui.core.history import History, State
from descent_tui.core.moving import move_of
from descent_tui.core.objective import Rows
from descent_tui.core.optimizers import Memory
from descent_tui.core.setup import Plan
from descent_tui.errors import InputError

# Where the loss has no bottom, a run that may stop early does so this near its floor, or here.
_NEAR_THE_FLOOR = 0.005
_UPDATES_WITHOUT_BOTTOM = 2000
_UPDATES_TO_LAST_DIGIT = 250  # a tuned run on a round bowl has then done all that it can
_BATCHED_TRACE_WORK = 20_000_000  # rows × moments
_LOOK_AHEAD_WORK = 20_000_000  # rows × parameters × updates

# NumPy keeps its error state in the context. Entering this costs a tenth of `np.errstate`.
_UNWARNED = Context()
_UNWARNED.run(np.seterr, all="ignore")


class Status(StrEnum):
    CONVERGED = "converged"
    STOPPED = "stopped"
    DIVERGED = "diverged"


class Trace(NamedTuple):
    """Moments spread over a run. Parameters are in working units, losses in the data's."""

    numbers: NDArray[np.int64]
    params: Matrix
    losses: Vector


def check_update(number: int) -> None:
    if not (type(number) is int or isinstance(number, Real)):
        raise InputError(f"An update is given by its number, not by {number!r}.")
    if not 0 <= number <= limits.UPDATES or number % 1:
        raise InputError(f"Updates go from 0 to {limits.UPDATES:,}, not {number:,}.")


class Run:
    """Descends a plan's objective. Divergence is a status: it raises and warns of nothing."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.objective = objective = plan.objective
        self._batch = plan.batch if plan.batched else None
        self._move, self._evaluate = move_of(plan.optimizer, objective), objective.evaluator
        self._earliest_end = 0 if plan.stop_early else plan.steps
        self._rate = np.array(float(plan.rate))  # NumPy would convert a float at every update
        self._shuffle: tuple[int, NDArray[np.int64]] | None = None
        if plan.start is None:
            params = objective.start(plan.seed)
        else:
            params = objective.to_working_units(np.array(plan.start))
        self._latest = self.starting_at(params)
        self._history = History(self._latest)
        self._trace: Trace | None = None
        self.end: int | None = None
        """The planned run's last update, once training has got there."""
        with np.errstate(all="ignore"):
            self._check_for_end(self._latest)

    def starting_at(self, params: Vector) -> State:
        """The state that a run would begin with there. This run is untouched."""
        memory = (np.zeros_like(params),) * len(self.plan.optimizer.remembers)
        with np.errstate(all="ignore"):
            return State(0, params, memory, *self.objective.evaluate(params, self.rows(0)))

    def updated(self, state: State) -> tuple[Vector, Memory]:
        """The next parameters, all from the same old values."""
        return self._move(state.params, state.gradient, state.memory, self._rate, state.number + 1)

    def _advance(self, state: State) -> State:
        number = state.number + 1
        params, memory = self._move(state.params, state.gradient, state.memory, self._rate, number)
        if self._batch:
            loss, gradient, totals = self.objective.evaluate(params, self.rows(number))
        else:
            loss, gradient, totals = self._evaluate(params)
        return State(number, params, memory, loss, gradient, totals)

    def rows(self, number: int) -> Rows:
        """What the update after `number` learns from. Each epoch is shuffled anew."""
        if self._batch is None:
            return None
        count = self.objective.row_count
        epoch, place = divmod(number, math.ceil(count / self._batch))
        if self._shuffle is None or self._shuffle[0] != epoch:
            self._shuffle = epoch, np.random.default_rng([self.plan.seed, epoch]).permutation(count)
        return np.sort(self._shuffle[1][place * self._batch :][: self._batch])

    def compute(self, number: int | None = None, seconds: float = math.inf) -> bool:
        """Train up to an update, or to the planned end. False if time ran out first."""
        if number is not None:
            check_update(number)
        deadline = time.perf_counter() + seconds
        with np.errstate(all="ignore"):
            while math.isfinite(self._latest.loss) and (
                self.end is None if number is None else self._latest.number < number
            ):
                if time.perf_counter() > deadline:
                    return False
                self._extend()
        return True

    def _extend(self) -> State:
        self._latest = state = self._advance(self._latest)
        self._history.record(state)
        if state.number >= self._earliest_end or not math.isfinite(state.loss):
            self._check_for_end(state)
        return state

    def state(self, number: int) -> State:
        """After any number of updates, or the last one if they overflow before it."""
        state = self._latest
        # The very next update is asked for most, and `compute` would slow that of a small model.
        if number == state.number + 1 <= limits.UPDATES and math.isfinite(state.loss):
            return _UNWARNED.copy().run(self._extend)
        check_update(number)
        if number > state.number:
            self.compute(number)
            state = self._latest
        if number < state.number:
            state = self._history.nearest(number)
            while state.number < number:
                state = _UNWARNED.copy().run(self._advance, state)
                self._history.visit(state)
        return state

    def ahead(self, state: State, updates: int) -> State:
        """Where the run would go from a state, without keeping any of it."""
        with np.errstate(all="ignore"):
            for _ in range(updates):
                state = self._advance(state)
        return state

    def height(self, state: State) -> float:
        """The loss over all rows, with any penalty, in the data's units."""
        loss = state.loss
        if self._batch:
            with np.errstate(all="ignore"):
                loss = self.objective.evaluate(state.params)[0]
        return self.objective.loss_in_data_units(loss)

    @property
    def reached(self) -> int:
        """The furthest update worked out so far."""
        return self._latest.number

    @property
    def overflowed(self) -> bool:
        return not math.isfinite(self._latest.loss)

    @property
    def work_per_update(self) -> int:
        """Rows × parameters."""
        return (self._batch or self.objective.row_count) * len(self._latest.params)

    def _check_for_end(self, state: State) -> None:
        if self.end is None and (
            state.number >= self.plan.steps
            or not math.isfinite(state.loss)
            or (self.plan.stop_early and self._nothing_to_gain(state))
        ):
            self.end = state.number

    def _nothing_to_gain(self, state: State) -> bool:
        optimum = self.objective.optimum
        if optimum is None:
            return False
        if optimum.exists or optimum.partly_exists:
            waited = state.number >= _UPDATES_TO_LAST_DIGIT
            return self.has_settled(state) or (waited and self.is_within_rounding(state))
        near = not self._batch and state.loss < optimum.loss + _NEAR_THE_FLOOR
        return near or state.number >= _UPDATES_WITHOUT_BOTTOM

    def has_settled(self, state: State) -> bool:
        """Whether the loss, and every parameter that has a best value, have got there."""
        if (optimum := self.objective.optimum) is None:
            return False
        # The loss over all rows costs a pass, so a batched run's parameters are tried first.
        loss = optimum.loss if self._batch else self.height(state)
        if not loss <= optimum.loss + optimum.loss_tolerance:
            return False
        if not self.objective.is_at_best(state.params):
            return False
        return self.height(state) <= optimum.loss + optimum.loss_tolerance

    def is_within_rounding(self, state: State) -> bool:
        """Whether rounding hides whatever is left to gain, even if that is more than promised."""
        optimum = self.objective.optimum
        if optimum is None or self._batch or self.height(state) > optimum.loss + optimum.loss_noise:
            return False
        return self.objective.is_at_best(state.params)

    def has_converged(self, state: State) -> bool:
        optimum = self.objective.optimum
        return optimum is not None and optimum.exists and self.has_settled(state)

    def trace(self, last: int) -> Trace:
        """The run up to an update: all of a short one, and evenly thinned for a long one."""
        if self._trace is None or self._trace.numbers[-1] != last:
            final = self.state(last)
            states = self._history.checkpoints(before=final.number)
            if self._batch:  # each moment's loss costs a pass over all rows
                most = max(20, _BATCHED_TRACE_WORK // self.objective.row_count)
                states = states[:: math.ceil(len(states) / most) or 1]
            states.append(final)
            self._trace = Trace(
                np.array([state.number for state in states]),
                np.array([state.params for state in states]),
                np.array([self.height(state) for state in states]),
            )
        return self._trace

    def status_after(self, number: int) -> Status:
        state = self.state(number)
        height = self.height(state)
        if not math.isfinite(height):
            return Status.DIVERGED
        if self.has_converged(state):
            return Status.CONVERGED
        if height > self.height(self.state(0)) * (1 + 1e-12) and self._keeps_growing(state):
            return Status.DIVERGED
        return Status.STOPPED

    def _keeps_growing(self, state: State) -> bool:
        """Known from the rate where it has a limit. Elsewhere a rise may be a swing or a batch's
        noise, so the run is tried further: it must overflow, or grow tenfold twice over."""
        if (limit := self.plan.rate_limit) is not None:
            return self.plan.rate > limit
        affordable = _LOOK_AHEAD_WORK // self.work_per_update
        stretch = max(2, min(max(state.number, 100), 1000, affordable))
        highest = self.height(state)
        for _ in range(2):
            state = self.ahead(state, stretch)
            height = self.height(state)
            if not math.isfinite(height):
                return True
            if height < 10 * highest:
                return False
            highest = height
        return True

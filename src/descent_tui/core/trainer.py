"""The training loop: predict, measure, gradient, update."""

import math
import time
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_tui import limits
from descent_tui.core.dataset import Dataset, Matrix, Vector
from descent_tui.core.history import History
from descent_tui.core.setup import Setup
from descent_tui.core.step import State, Status, Step, updated
from descent_tui.errors import InputError

# Where the loss has no bottom, a run that may stop early does so this near its floor, or here.
_NEAR_THE_FLOOR = 0.005
_UPDATES_WITHOUT_BOTTOM = 2000
_BATCHED_TRACE_WORK = 20_000_000  # rows × moments
_LOOK_AHEAD_WORK = 20_000_000  # rows × parameters × updates


def check_update(number: int) -> None:
    if not 0 <= number <= limits.UPDATES or number % 1:
        raise InputError(f"Updates go from 0 to {limits.UPDATES:,}, not {number:,}.")


class Trace(NamedTuple):
    """Moments spread over a run. Parameters are in working units, losses in the data's."""

    numbers: NDArray[np.int64]
    params: Matrix
    losses: Vector


class Trainer:
    """Runs a setup. Divergence is a status: no exception is raised and no warning given."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._problem = setup.problem
        self._data = self._problem.working
        self._batch = setup.batch if setup.batched else None
        self._shuffle: tuple[int, NDArray[np.int64]] | None = None
        if setup.start is None:
            params = setup.model.start(self._data, setup.seed)
        else:
            params = self._problem.to_working_units(np.array(setup.start, dtype=float))
        self._latest = self.standing_at(params).state
        self._history = History(self._latest)
        self._cursor = 0
        self._trace: Trace | None = None
        self.end: int | None = None
        """The planned run's last update, once training has got there."""
        with np.errstate(all="ignore"):
            self._check_for_end(self._latest)

    @classmethod
    def of(cls, xs: ArrayLike, ys: ArrayLike, **options: Any) -> Self:
        """A trainer for lists of inputs and targets. The options are those of `Setup`."""
        return cls(Setup(Dataset.of(xs, ys), **options))

    @property
    def current(self) -> Step:
        """Where `step` and `run` have got to."""
        return self.at(self._cursor)

    def step(self) -> Step:
        """Make one update and return the state after it."""
        step = self.at(self._cursor + 1)
        self._cursor = step.state.number
        return step

    def run(self) -> Step:
        """Go to the end of the planned run."""
        self.compute()
        self._cursor = self.reached if self.end is None else self.end
        return self.current

    def at(self, number: int) -> Step:
        """The state after any number of updates, or the last one if they overflow before it."""
        check_update(number)
        if number > self._latest.number:
            self.compute(number)
        state = self._latest
        if number < state.number:
            state = self._history.nearest(number)
            with np.errstate(all="ignore"):
                while state.number < number:
                    state = self._advance(state)
                    self._history.visit(state)
        return Step(self.setup, state, self.rows(state.number))

    def standing_at(self, params: Vector) -> Step:
        """The arithmetic at any parameters, as if the run began there. The run is untouched."""
        rows = self.rows(0)
        with np.errstate(all="ignore"):
            loss, gradient = self.setup.model.evaluate(params, rows)
        memory = (np.zeros_like(params),) * self.setup.optimizer.memory_size
        return Step(self.setup, State(0, params, memory, loss, gradient), rows)

    @property
    def reached(self) -> int:
        """The furthest update worked out so far."""
        return self._latest.number

    @property
    def overflowed(self) -> bool:
        return not math.isfinite(self._latest.loss)

    def compute(self, number: int | None = None, seconds: float = math.inf) -> bool:
        """Train up to an update, or to the planned end. False if time ran out first."""
        deadline = time.perf_counter() + seconds
        state = self._latest
        with np.errstate(all="ignore"):
            while math.isfinite(state.loss) and (
                self.end is None if number is None else state.number < number
            ):
                if time.perf_counter() > deadline:
                    return False
                self._latest = state = self._advance(state)
                self._history.record(state)
                if self.end is None:
                    self._check_for_end(state)
        return True

    def _advance(self, state: State) -> State:
        params, memory = updated(self.setup, state)
        number = state.number + 1
        loss, gradient = self.setup.model.evaluate(params, self.rows(number))
        return State(number, params, memory, loss, gradient)

    def rows(self, number: int) -> Dataset:
        """The samples that the update after `number` learns from. Each epoch is shuffled anew."""
        if self._batch is None:
            return self._data
        epoch, place = divmod(number, math.ceil(len(self._data) / self._batch))
        if self._shuffle is None or self._shuffle[0] != epoch:
            random = np.random.default_rng([self.setup.seed, epoch])
            self._shuffle = epoch, random.permutation(len(self._data))
        return self._data.rows(np.sort(self._shuffle[1][place * self._batch :][: self._batch]))

    def _check_for_end(self, state: State) -> None:
        if (
            state.number >= self.setup.steps
            or not math.isfinite(state.loss)
            or (self.setup.stop_early and self._nothing_to_gain(state))
        ):
            self.end = state.number

    def _nothing_to_gain(self, state: State) -> bool:
        optimum = self._problem.optimum
        if optimum is None:
            return False
        if optimum.exists:
            return optimum.reached_by(self._problem.to_data_units(state.params))
        near = not self._batch and state.loss < optimum.loss + _NEAR_THE_FLOOR
        return near or state.number >= _UPDATES_WITHOUT_BOTTOM

    def trace(self, last: int) -> Trace:
        """The run up to an update: all of a short one, and evenly thinned for a long one."""
        last = min(last, self.reached)
        if self._trace is None or self._trace.numbers[-1] != last:
            states = self._history.checkpoints(before=last)
            if self._batch:  # each moment's loss costs a pass over all rows
                most = max(20, _BATCHED_TRACE_WORK // len(self._data))
                states = states[:: math.ceil(len(states) / most) or 1]
            states.append(self.at(last).state)
            if self._batch:
                losses = [Step(self.setup, state, self._data).loss for state in states]
            else:
                losses = [self._problem.loss_in_data_units(state.loss) for state in states]
            self._trace = Trace(
                np.array([state.number for state in states]),
                np.array([state.params for state in states]),
                np.array(losses),
            )
        return self._trace

    def status(self, number: int | None = None) -> Status:
        """How the run stands after an update: by default, the current one."""
        step = self.current if number is None else self.at(number)
        if not math.isfinite(step.loss):
            return Status.DIVERGED
        optimum = self._problem.optimum
        if optimum is not None and optimum.reached_by(step.fitted):
            return Status.CONVERGED
        if step.loss > self.at(0).loss * (1 + 1e-12) and self._keeps_growing(step):
            return Status.DIVERGED
        return Status.STOPPED

    def _keeps_growing(self, step: Step) -> bool:
        """Known from the rate where it has a limit. Elsewhere a rise may be a swing or a batch's
        noise, so the run is tried further: it must overflow, or grow tenfold twice over."""
        if (limit := self.setup.rate_limit) is not None:
            return self.setup.rate > limit
        affordable = _LOOK_AHEAD_WORK // (len(step.rows) * len(step.params))
        stretch = max(2, min(max(step.number, 100), 1000, affordable))
        state, highest = step.state, step.loss
        with np.errstate(all="ignore"):
            for _ in range(2):
                for _ in range(stretch):
                    state = self._advance(state)
                loss = Step(self.setup, state, self._data).loss
                if not math.isfinite(loss):
                    return True
                if loss < 10 * highest:
                    return False
                highest = loss
        return True

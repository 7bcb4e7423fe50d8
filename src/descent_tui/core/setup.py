"""Everything that decides a run."""

import math
from dataclasses import dataclass

from descent_tui import limits
from descent_tui.core.dataset import Dataset
from descent_tui.core.models import Linear, Model
from descent_tui.core.optimizers import Descent, Optimizer
from descent_tui.core.problem import Problem, problem_for
from descent_tui.errors import InputError


@dataclass(frozen=True)
class Setup:
    """A run is a pure function of its setup."""

    data: Dataset
    rate: float = 0.001
    steps: int = 100
    model: Model = Linear()  # noqa: RUF009 (frozen)
    optimizer: Optimizer = Descent()  # noqa: RUF009
    start: tuple[float, ...] | None = None
    """In the data's own units. None is the model's own start."""
    scale: bool = False
    batch: int | None = None
    seed: int = 0
    freeze_bias: bool = False
    stop_early: bool = False
    """Whether the run ends before `steps` once it has nothing left to gain."""

    def __post_init__(self) -> None:
        if not 0 <= self.rate < math.inf:
            raise InputError(f"The rate must be a number from 0 upwards, not {self.rate:g}.")
        if not 0 <= self.steps <= limits.UPDATES:
            raise InputError(f"A run has from 0 to {limits.UPDATES:,} updates, not {self.steps:,}.")
        if self.batch is not None and self.batch < 1:
            raise InputError(f"A batch needs at least 1 row, not {self.batch}.")
        if self.seed < 0:
            raise InputError(f"The seed must be a whole number from 0 upwards, not {self.seed}.")
        if self.start is not None:
            self._check_start(self.start)

    def _check_start(self, start: tuple[float, ...]) -> None:
        names = self.model.parameter_names(self.data)
        if len(start) != len(names) or not all(map(math.isfinite, start)):
            listed = ",".join(names if len(names) < 8 else (*names[:4], "…", names[-1]))
            raise InputError(f"The start needs {len(names)} numbers, with commas: {listed}.")

    @property
    def batched(self) -> bool:
        """Whether an update sees only some of the rows."""
        return self.batch is not None and self.batch < len(self.data)

    @property
    def problem(self) -> Problem:
        frozen_at = (self.start[-1] if self.start else 0.0) if self.freeze_bias else None
        return problem_for(self.data, self.model, self.scale, frozen_at)

    @property
    def rate_limit(self) -> float | None:
        """The largest stable rate, where one can be known: a line, fitted to all rows at once."""
        stability, curvature = self.optimizer.stability(), self.problem.curvature
        if stability is None or curvature is None or self.batched or not self.model.straight:
            return None
        limit = stability / curvature.steepest if curvature.steepest else math.inf
        return limit if limit < math.inf else None

"""A run's past, in bounded memory."""

from dataclasses import dataclass

from descent_tui.core.dataset import Vector
from descent_tui.core.objective import Totals
from descent_tui.core.optimizers import Memory

_MOST_STATES = 512
_MOST_NUMBERS = 100_000


@dataclass(slots=True, eq=False)
class State:
    """What is kept of a moment. The last three are over the next update's rows."""

    number: int
    params: Vector
    memory: Memory
    loss: float
    gradient: Vector
    totals: Totals


class History:
    """Keeps the first updates, the latest visited, and checkpoints that thin out as a run grows.

    Any other update is replayed from the nearest one before it.
    """

    def __init__(self, first: State) -> None:
        self._room = max(16, min(_MOST_STATES, _MOST_NUMBERS // len(first.params)))
        self._stride = 1
        self._checkpoints = {0: first}
        self._visited: dict[int, State] = {}

    def record(self, state: State) -> None:
        """Take note of a new update."""
        if state.number % self._stride:
            return
        self._checkpoints[state.number] = state
        if len(self._checkpoints) > 3 * self._room:
            self._stride *= 2
            self._checkpoints = {
                number: kept
                for number, kept in self._checkpoints.items()
                if number < self._room or number % self._stride == 0
            }

    def visit(self, state: State) -> None:
        """Keep a replayed update for a while: its neighbours tend to be asked for next."""
        self._visited[state.number] = state
        if len(self._visited) > self._room:
            del self._visited[next(iter(self._visited))]

    def nearest(self, number: int) -> State:
        """The latest known state at or before an update that has been recorded."""
        while True:
            if state := self._checkpoints.get(number) or self._visited.get(number):
                return state
            number -= 1

    def checkpoints(self, before: int) -> list[State]:
        return [state for number, state in self._checkpoints.items() if number < before]

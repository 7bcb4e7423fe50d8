"""What holds for the whole class: where it was brought, a pause, and the answers held back."""

import contextlib
import json
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from descent_tui.course.progress.database import StoreError
from descent_tui.workshop.messages import Move, Order, Rules
from descent_tui.workshop.shared_store import Request, SharedStore

if TYPE_CHECKING:
    from descent_tui.workshop.seat import Seat

_LESSON_SECONDS = 4 * 3600
"""After this, a move is taken to be from an earlier lesson."""


class Steering:
    """All but the pause outlasts a restart of the server."""

    def __init__(self, store: SharedStore, seats: Iterable["Seat"]) -> None:
        """`seats` is a live view of those who are here."""
        self._store, self._seats = store, seats
        self.rules, self._move, self._page = Rules(), Move(), Move()
        self._saved_as = ""
        self._let_go = 0.0

    async def load(self, course: str) -> None:
        self._saved_as = f"steering {course}"
        if saved := await self._store.call(Request("state", (self._saved_as,))):
            state = json.loads(saved)
            self._move, self._page = Move(*state["move"]), Move(*state["page"])
            self.rules = Rules(held=state["held"])

    async def _save(self) -> None:
        state = json.dumps({"move": self._move, "page": self._page, "held": self.rules.held})
        with contextlib.suppress(StoreError):  # a full disk must not stop the teacher steering
            await self._store.call(Request("set_state", (self._saved_as, state)))

    @property
    def move_to_catch_up(self) -> Move:
        return _if_recent(self._move)

    @property
    def page(self) -> str:
        """The page that the class was last brought to, in this lesson."""
        return _if_recent(self._page).page

    @property
    def waited_until(self) -> float:
        return time.time() if self.rules.paused else self._let_go

    def order_all(self, order: Order) -> None:
        for seat in self._seats:
            seat.order(order)

    async def bring(self, move: Move) -> None:
        self._move = move._replace(at=time.time())
        if move.page:
            self._page = self._move
        self.order_all(self._move)
        await self._save()

    def pause(self, *, paused: bool) -> None:
        self._let_go = self.waited_until
        self.rules = self.rules._replace(paused=paused)
        self.order_all(self.rules)

    async def hold(self, held: Mapping[str, float]) -> None:
        if len(held) < len(self.rules.held):
            self._let_go = time.time()
        self.rules = self.rules._replace(held=held)
        self.order_all(self.rules)
        await self._save()


def _if_recent(move: Move) -> Move:
    return move if time.time() - move.at < _LESSON_SECONDS else Move()

"""The class's store has one writer, in the server. Learners' processes send it their requests.

SQLite's rollback journal allows one write at a time, and each waits for the disk. If every process
wrote for itself, a class that is typing would queue for the lock. Here, all the writes that arrive
during one commit share the next.
"""

import asyncio
import contextlib
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from descent_tui.course.progress.database import StoreError
from descent_tui.course.progress.store import Learner, Place, Record, Store
from descent_tui.course.progress.work import Event

_NAME = "the workshop's progress file"  # a learner is not shown the host's paths
_READS = ("records", "places", "draft", "learners")
_REST = 0.5
"""The pause after a commit, as a share of its time, in which `report` and the class view read."""


@dataclass(eq=False)
class _Owner:
    """Whose work a connection carries. A merge changes that while the connection is open."""

    key: str


class Request(NamedTuple):
    """A call of one of `Store`'s methods."""

    method: str
    arguments: tuple[object, ...] = ()
    owner: _Owner | None = None
    """Takes the place of the first argument, which is a learner's key."""


class SharedStore:
    """The server's end. It is used on the event loop, and waits for the disk on its own thread."""

    def __init__(self, folder: Path) -> None:
        self._thread = ThreadPoolExecutor(1, "store")
        self._store = self._thread.submit(Store.open, folder, verify=False, called=_NAME).result()
        self.learners_at_start = self._thread.submit(self._store.learners).result()
        self.aliases_at_start = self._thread.submit(self._store.aliases).result()
        self._owners: set[_Owner] = set()
        self._waiting: list[tuple[Request, asyncio.Future[Any]]] = []
        self._worker: asyncio.Task[None] | None = None

    async def call(self, request: Request) -> Any:
        """The result, once any write has been committed."""
        result = await self._queue(request)
        if isinstance(result, StoreError):
            raise result
        return result

    def serve(self, learner: Connection, key: str) -> None:
        """Answer a `RemoteStore` until its process ends."""
        self._owners.add(owner := _Owner(key))
        asyncio.get_running_loop().add_reader(learner, self._receive, learner, owner)

    async def merge(self, key: str, into: Learner) -> None:
        """Between two commits, so that each write is either moved or made under the new key."""

        def merge() -> None:
            self._store.merge(key, into)
            for owner in owners:
                owner.key = into.key

        owners = [owner for owner in self._owners if owner.key == key]
        await asyncio.wrap_future(self._thread.submit(merge))

    def close(self) -> None:
        self._thread.submit(self._store.close)
        self._thread.shutdown()

    def _receive(self, learner: Connection, owner: _Owner) -> None:
        def reply(result: asyncio.Future[Any]) -> None:
            with contextlib.suppress(OSError):  # the process has ended
                learner.send(result.result())

        try:
            self._queue(learner.recv()._replace(owner=owner)).add_done_callback(reply)
        except (EOFError, OSError):
            asyncio.get_running_loop().remove_reader(learner)
            self._owners.discard(owner)
            learner.close()

    def _queue(self, request: Request) -> asyncio.Future[Any]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((request, result))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return result

    async def _work(self) -> None:
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            await self._answer([each for each in waiting if each[0].method in _READS])
            started = time.monotonic()
            if writes := [each for each in waiting if each[0].method not in _READS]:
                await self._answer(writes)
                await asyncio.sleep(_REST * (time.monotonic() - started))

    async def _answer(self, batch: list[tuple[Request, asyncio.Future[Any]]]) -> None:
        if not batch:
            return
        requests = [request for request, _ in batch]
        results = await asyncio.wrap_future(self._thread.submit(self._execute, requests))
        for (_, future), result in zip(batch, results, strict=True):
            if not future.cancelled():
                future.set_result(result)

    def _execute(self, requests: list[Request]) -> list[Any]:
        """In one transaction, so they all succeed or all get the error."""
        try:
            with self._store.transaction(writes=requests[0].method not in _READS):
                return [
                    getattr(self._store, method)(*((owner.key, *given[1:]) if owner else given))
                    for method, given, owner in requests
                ]
        except StoreError as error:
            return [error] * len(requests)


class RemoteStore:
    """A learner's end. As with a `Store`, a write that has returned is on the disk."""

    def __init__(self, server: Connection) -> None:
        self._server = server

    def _call(self, method: str, *arguments: object) -> Any:
        # An exception from a signal handler here would leave a reply for the next call to take.
        before = signal.pthread_sigmask(
            signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        )
        try:
            self._server.send(Request(method, arguments))
            result = self._server.recv()
        except (EOFError, OSError):
            raise StoreError("The workshop has stopped.") from None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        if isinstance(result, StoreError):
            raise result
        return result

    def add(self, learner: str, course: str, events: list[tuple[str, Event]]) -> None:
        self._call("add", learner, course, events)

    def records(self, learner: str | None = None, after: int = 0) -> list[Record]:
        return list(self._call("records", learner, after))

    def set_place(self, learner: str, course: str, lesson: str, page: str) -> None:
        self._call("set_place", learner, course, lesson, page)

    def places(self, learner: str | None = None) -> list[Place]:
        return list(self._call("places", learner))

    def set_draft(self, learner: str, course: str, exercise: str, text: str) -> None:
        self._call("set_draft", learner, course, exercise, text)

    def draft(self, learner: str, course: str, exercise: str) -> str:
        return str(self._call("draft", learner, course, exercise))

    def close(self) -> None:
        self._server.close()

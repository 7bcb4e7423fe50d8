"""Long work, such as reading or writing a file."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False)
class Job:
    """Long work that may run beside the screen. `work` reports progress, and touches no desk."""

    label: str
    work: Callable[[Callable[[float], None]], Any]
    then: Callable[[Any], None]
    file: str = ""
    """The name of the file that it writes, if it does."""
    fraction: float = 0.0
    cancelled: bool = False
    completed: bool = False
    result: Any = None
    _running: threading.Lock = field(default_factory=threading.Lock)

    def run(self) -> Any:
        with self._running:
            self._report(0.0)
            self.result = self.work(self._report)
            self.completed = True
            return self.result

    def cancel(self) -> None:
        """A job that writes is waited for, so that it has removed its unfinished file."""
        self.cancelled = True
        if self.file:
            with self._running:
                pass

    def _report(self, fraction: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.fraction = fraction


class Cancelled(Exception):
    """Raised inside a job's work, to stop it."""

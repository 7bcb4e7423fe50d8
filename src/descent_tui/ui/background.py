"""Work that takes time: playing, training and jobs. While there is none, nothing runs."""

import asyncio
import contextlib
import math
import threading
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.timer import Timer

from descent_tui.desk.jobs import Job
from descent_tui.errors import InputError
from descent_tui.ui.rehearsal import rehearse

if TYPE_CHECKING:
    from descent_tui.ui.app import DescentApp

_AT_ONCE = 0.03  # seconds of training that are not worth a progress bar
_SLICE = 0.004  # seconds of training between looks at the keyboard
_PAUSE = 0.001  # long enough for a key to pass through Textual's queues
_FRAME = 0.005  # for Textual to draw what a key has changed
_WRITING = 0.015  # for Textual's writer thread, which cannot send a frame while we compute
_SECONDS_PER_PAINT = 0.15
_MOST_FRAMES = 30
_DONE = object()


class Background:
    def __init__(self, app: "DescentApp") -> None:
        self._app, self._desk = app, app.desk
        self.player: tuple[int, Timer] | None = None
        self._training = False
        self._has_frame_due = False
        self._job: Job | None = None
        self._looked_past: object = None

    def catch_up(self) -> None:
        """Start or stop whatever the desk now calls for."""
        app, desk = self._app, self._desk
        self._has_frame_due = True
        if (job := desk.dialogs.job) and job is not self._job:
            self._job = job
            app.run_worker(self._do(job))
        with desk.attempt():
            if not self._training and not desk.work(_AT_ONCE):
                self._training = True
                app.run_worker(self._train())
        if (desk.page, desk.lab.lead) != self._looked_past:
            self._looked_past = (desk.page, desk.lab.lead)
            app.call_after_refresh(app.run_worker, self._look_ahead)
        speed = desk.playback.pace
        if self.player and self.player[0] != speed:
            self.player[1].stop()
            self.player = None
        if speed and not self.player:
            stride = math.ceil(speed / _MOST_FRAMES)
            timer = app.desk_screen.set_interval(stride / speed, partial(self._tick, stride))
            self.player = speed, timer

    def _tick(self, updates: int) -> None:
        with self._app.changing() as desk:
            if desk.playback.playing:
                desk.tick(updates)

    async def _train(self) -> None:
        clock = asyncio.get_running_loop().time
        due = clock() + _SECONDS_PER_PAINT
        while not self._desk.train(_SLICE):
            if clock() > due:
                self._app.show_desk()
                due = clock() + _SECONDS_PER_PAINT
            await asyncio.sleep(_PAUSE)
            if self._has_frame_due:  # which goes out first, and shows the progress too
                self._has_frame_due, due = False, clock() + _SECONDS_PER_PAINT
                await asyncio.sleep(_FRAME)
        self._training = False
        with self._app.changing():
            pass

    async def _look_ahead(self) -> None:
        app, place = self._app, self._looked_past
        await asyncio.sleep(_WRITING)
        with contextlib.suppress(InputError):  # a fault is told when the page is turned to
            pieces = rehearse(self._desk, app.desk_screen.room, app.terminal)
            while self._looked_past == place and next(pieces, _DONE) is not _DONE:
                await asyncio.sleep(_PAUSE)
        if self._looked_past == place:
            app.collect_garbage()

    async def _do(self, job: Job) -> None:
        """In a daemon thread, so that quitting need not wait for a large file."""
        outcome: Future[Any] = Future()

        def work() -> None:
            try:
                outcome.set_result(job.run())
            except Exception as error:
                outcome.set_exception(error)

        outcome.set_running_or_notify_cancel()
        threading.Thread(target=work, daemon=True).start()
        finished = asyncio.wrap_future(outcome)
        try:
            while not (await asyncio.wait([finished], timeout=_SECONDS_PER_PAINT))[0]:
                self._app.show_desk()
        finally:  # if the app is ending, asyncio would log an error that nobody has read
            error = None if finished.cancel() else finished.exception()
        with self._app.changing() as desk:
            if desk.dialogs.job is not job:  # it was cancelled
                return
            if error:
                desk.dialogs.fail_job(error)
            desk.dialogs.finish_job(finished.result())

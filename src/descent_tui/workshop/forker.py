"""The program that learners' processes are forked from, with the app and the course loaded.

`forker COURSE REQUESTS` forks for each set of three descriptors that is sent on that socket,
and reads the course again for a byte that comes with none.
`forker COURSE TERMINAL STORE SERVER` serves one learner itself, where forking is unsafe.
"""

import asyncio
import contextlib
import gc
import importlib
import os
import pkgutil
import signal
import socket
import sys
import traceback
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from textual.pilot import Pilot

from descent_tui.course.content.lessons import Course
from descent_tui.course.progress.store import Learner, Store
from descent_tui.desk.session import Guest, Session
from descent_tui.errors import InputError
from descent_tui.ui.app import DescentApp
from descent_tui.workshop.guest import run_guest
from descent_tui.workshop.guest_desk import GuestDesk, course_in, read_whole
from descent_tui.workshop.memory import give_back_large_blocks

_LOADED_WHEN_NEEDED = (
    "textual.drivers.linux_driver",
    "descent_tui.ui.driver",
    "descent_tui.ui.menu_screen",
    "descent_tui.programs.generate",
    "descent_tui.desk.explaining",
    "descent_tui.lab.code_view",
    "descent_tui.text.highlight",
)
_PACKAGES_LOADED_WHEN_NEEDED = (
    "descent_tui.course.marking",
    "descent_tui.course.practice",
    "descent_tui.lab.charts",
    "descent_tui.lab.explaining",
    "descent_tui.lab.figures",
    "descent_tui.ui.painters",
)


def main(folder: str, *descriptors: str) -> None:
    gc.disable()  # collecting would write to, and so copy, the memory that learners share
    give_back_large_blocks()
    course = course_in(folder)
    if len(descriptors) > 1:
        _run_guest(course, *map(int, descriptors))
    _warm_up(course)
    _fork_on_request(folder, course, socket.socket(fileno=int(descriptors[0])))


def _warm_up(course: Course) -> None:
    """Run the app once before forking, so that every learner starts with its caches filled."""

    async def look_around(pilot: Pilot[Any]) -> None:
        # No menu: what one leaves behind costs each learner more memory than it saves.
        await pilot.press("n", "s", "v", "v")
        pilot.app.exit()

    for module in _LOADED_WHEN_NEEDED:
        importlib.import_module(module)
    for package in map(importlib.import_module, _PACKAGES_LOADED_WHEN_NEEDED):
        for part in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            importlib.import_module(part.name)
    with contextlib.suppress(InputError):
        read_whole(course)
    # Never closed: each learner would fill the holes that this left, and so copy those pages.
    store = Store.in_memory()
    desk = GuestDesk(Session(course, Guest(Learner("", "", ""), store)), lambda _: None)
    asyncio.run(DescentApp(desk).run_async(headless=True, size=(120, 40), auto_pilot=look_around))
    gc.disable()
    gc.freeze()


def _fork_on_request(folder: str, course: Course, requests: socket.socket) -> NoReturn:
    children: set[int] = set()

    def reap(*_: object) -> None:
        for pid in tuple(children):
            with contextlib.suppress(ChildProcessError):  # a signal within this one got there first
                if os.waitpid(pid, os.WNOHANG)[0]:
                    children.discard(pid)

    signal.signal(signal.SIGCHLD, reap)
    with contextlib.suppress(ConnectionError):
        requests.send(b"ready")
        while (request := socket.recv_fds(requests, 1, 3))[0]:
            if not (descriptors := request[1]):
                with contextlib.suppress(InputError, OSError):
                    course = read_whole(course_in(folder))
                gc.freeze()
                continue
            with contextlib.suppress(OSError):  # with no room for a process, that session ends
                if pid := os.fork():
                    children.add(pid)
                    reap()
                else:
                    requests.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _run_guest(course, *descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
    # The server has stopped or been killed, and nothing more can be saved without it.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for pid in children:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
    os._exit(0)


def _run_guest(course: Course, terminal: int, store: int, server: int) -> NoReturn:
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would have had it ignored
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        run_guest(course, terminal, Connection(store), Connection(server))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Hosting a workshop from start to finish, with the class view or a log."""

import contextlib
import os
import queue
import resource
import signal
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from descent_tui.course.content.lessons import Course, located
from descent_tui.course.progress.hosted import keep_copy
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import ALONE, Store
from descent_tui.course.reader import Reader
from descent_tui.errors import InputError
from descent_tui.text.terminal import Terminal
from descent_tui.workshop.address import Invitation, listening_socket, reachable_at
from descent_tui.workshop.control import Control, control_socket
from descent_tui.workshop.folder import locked_folder
from descent_tui.workshop.launcher import Launcher
from descent_tui.workshop.memory import give_back_large_blocks
from descent_tui.workshop.room import News, Room
from descent_tui.workshop.server import Server
from descent_tui.workshop.teacher import Teacher

_OPEN_FILES = 4096
_SECONDS_TO_STOP = 6  # longer than the learners have for their last save
_MOST_UNREAD = 10_000


class Plan(NamedTuple):
    folder: Path
    course: Path | None = None
    host: str | None = None
    port: int = 0
    code: str | None = None
    size: int = 1


class Workshop:
    """A workshop that is open."""

    def __init__(self, invitation: Invitation) -> None:
        self.invitation = invitation
        self.server = Server()
        self.news: queue.SimpleQueue[News] = queue.SimpleQueue()
        self.stopping = False

    def tell(self, news: News) -> None:
        if self.news.qsize() < _MOST_UNREAD:
            self.news.put(news)

    def stop(self) -> None:
        self.stopping = True
        self.news.put(News("Stopping."))
        self.server.begin_closing()


@contextlib.contextmanager
def opened(plan: Plan) -> Iterator[Workshop]:
    course = Course(plan.course)
    if plan.course:
        _open_every_page(course)
    _allow_open_files()
    give_back_large_blocks()
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(listening_socket(plan.host, plan.port))
        folder = stack.enter_context(locked_folder(plan.folder, plan.code))
        with contextlib.closing(Store.open(folder.path)) as store:
            if plan.course:
                store.set_course(course.id, plan.course.resolve())
        copy = plan.course and keep_copy(course, folder.path)
        launcher = stack.enter_context(contextlib.closing(Launcher(copy, folder.errors)))
        bound, port = listener.getsockname()[:2]
        fingerprint = folder.host_key.get_fingerprint()
        invitation = Invitation(reachable_at(bound), port, folder.code, fingerprint, folder.path)
        workshop = Workshop(invitation)
        control, unreachable = None, ""
        try:
            control = stack.enter_context(control_socket(folder.path))
        except InputError as error:  # some file systems hold no sockets, and a class can do without
            unreachable = str(error)
        launcher.wait_until_warm()

        def make_teacher() -> Teacher:
            room = Room(folder.path, folder.code, plan.size, launcher, workshop.tell)
            if unreachable:
                room.warn(unreachable)
            return Teacher(room, Course(copy), plan.course and plan.course.absolute(), invitation)

        with workshop.server.running(listener, control, folder.host_key, make_teacher):
            yield workshop


def _open_every_page(course: Course) -> None:
    """A page that cannot open, or has no key, is better found now than by a learner."""
    with contextlib.closing(Store.in_memory()) as store:
        reader = Reader(course, Progress(store, ALONE, course.id))
        for lesson in course.lessons:
            for index, page in enumerate(lesson.pages):
                opened = reader.open(lesson, index)
                with located(page.path, page.task.line):
                    _ = opened.version


def _allow_open_files() -> None:
    """Each learner takes four, and macOS starts a program with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def host(plan: Plan, terminal: Terminal | None) -> None:
    """Until the teacher or a signal stops it. With no terminal to draw on, it logs."""
    _on_stop_signals(_give_up)
    with opened(plan) as workshop:
        _on_stop_signals(partial(_stop_in_time, workshop) if terminal else workshop.stop)
        _print(*workshop.invitation.lines())
        if terminal is None or not _show_class(workshop, terminal):
            while not workshop.stopping:
                _log(workshop.news.get())
    while not workshop.news.empty():
        if (news := workshop.news.get()).is_warning or terminal is None:
            _log(news)
    _log(News("The workshop has stopped. Start it with the same --dir to carry on."))


def _show_class(workshop: Workshop, terminal: Terminal) -> bool:
    """False if the view crashed. The workshop then goes on without it."""
    from descent_tui.workshop.view.app import ClassApp  # a service need not load Textual

    app = ClassApp(Control(workshop.server.connect), terminal, workshop)
    app.run(mouse=False)  # which leaves the mouse free to copy the line to share
    if app.return_code:
        _log(News("The class view has failed, but the workshop goes on. Ctrl+C stops it."))
    return not app.return_code


def _stop_in_time(workshop: Workshop) -> None:
    """Textual can wait for ever on a terminal that has closed or stalled, so there is a limit."""
    workshop.stop()
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.alarm(_SECONDS_TO_STOP)


def _give_up() -> None:
    raise SystemExit


def _on_stop_signals(act: Callable[[], None]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: act())


def _log(news: News) -> None:
    text = f"Warning: {news.text}" if news.is_warning else news.text
    _print(f"{time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(news.at))}  {text}")


def _print(*lines: str) -> None:
    with contextlib.suppress(OSError):  # the log's disk is full, or its reader has gone
        print(*lines, sep="\n", flush=True)

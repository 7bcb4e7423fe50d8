"""The interactive commands: the course, `lab`, `practice` and `review`."""

import argparse
import gc
import os
import sys
from typing import TYPE_CHECKING

from descent_tui.cli.labs import options_from, path_from, source_from, table_from
from descent_tui.cli.output import has_screen, terminal_for
from descent_tui.course.content.lessons import Course
from descent_tui.datafiles import ColumnsNeeded, DecimalNeeded
from descent_tui.desk.desk import Desk
from descent_tui.desk.opening import Opening
from descent_tui.desk.session import Session
from descent_tui.desk.signals import stop_signals_raise
from descent_tui.desk.sitting import farewell
from descent_tui.errors import InputError
from descent_tui.lab.catalog import USUAL_DATA
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import introduction
from descent_tui.text.terminal import Terminal

if TYPE_CHECKING:
    from descent_tui.ui.app import DescentApp


def run(args: argparse.Namespace) -> int:
    gc.disable()  # until the first frame: starting up makes many objects and little garbage
    terminal = terminal_for(args)
    plain = args.plain or not has_screen()
    desk = _desk(args)
    unsaved = ""

    def close() -> None:
        nonlocal unsaved
        if unsaved := desk.close():
            print(f"descent-tui: {unsaved}", file=sys.stderr)
        if desk.has_unsaved_edits:
            print("descent-tui: the data that you edited was not saved.", file=sys.stderr)

    with stop_signals_raise(then=close):
        status = _in_plain_text(desk, terminal) if plain else _on_screen(desk, terminal)
    if words := farewell(desk.session):
        print(terminal.spell(words))
    return status or (1 if unsaved else 0)


def _in_plain_text(desk: Desk, terminal: Terminal) -> int:
    from descent_tui.plain.loop import run_plain

    gc.enable()
    run_plain(desk, terminal.spell)
    return 0


def _on_screen(desk: Desk, terminal: Terminal) -> int:
    # Textual lets two frames' time pass after a frame: at its usual 60, a key could wait 33 ms.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    from descent_tui.ui.app import DescentApp

    app = DescentApp(desk, terminal)
    app.run()
    return app.return_code or 0


def app_for(args: argparse.Namespace) -> "DescentApp":
    """The app on an ordinary colour terminal, unless the command line says otherwise."""
    from descent_tui.ui.app import DescentApp

    return DescentApp(_desk(args), Terminal(ascii=args.ascii, theme=args.theme or "dark"))


def _desk(args: argparse.Namespace) -> Desk:
    session = Session(Course(args.course))
    if args.command is None:
        return Desk(session, session.reader(args.lesson))
    if args.command == "review":
        return Desk(session, session.review())
    options = options_from(args)
    if args.command == "practice" and (args.backprop or "function" in options):
        from descent_tui.course.practice.graphs import FORMULAS, Graphs

        if args.backprop and (args.data or "function" in options):
            raise InputError("--backprop deals its own numbers. Leave out DATA and --function.")
        return Desk(
            session, session.practice(Graphs(options, args.stage, args.backprop or FORMULAS))
        )
    if args.command == "practice":
        from descent_tui.course.practice.updates import Updates

        source = None if args.data is None else source_from(args, table_from(args))
        desk = Desk(session, session.practice(Updates(source, options, args.stage)))
        desk.tell(" ".join(source.data.notes) if source else "")
        return desk
    table = table_from(args)
    if table is None:
        return Desk(session, Lab.of(source_from(args, table), options))
    desk = Desk(session, Lab.of(session.course.catalog.source(USUAL_DATA)))
    opening = Opening(desk, table, options, tuple(args.x), args.y, args.decimal, path_from(args))
    if len(table.sheets) > 1 and not (args.sheet or args.x or args.y):
        opening.begin(path_from(args))
        return desk
    try:
        desk = Desk(session, Lab.of(source_from(args, table), options))
        desk.tell(introduction(desk.lab.setup))
    except (ColumnsNeeded, DecimalNeeded) as question:
        opening.settle(question)
    return desk

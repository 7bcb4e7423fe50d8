"""The `descent-tui` command. Each layer is imported only when its command runs."""

import codecs
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from descent_tui.cli.output import destination
from descent_tui.cli.windows import is_closed_pipe, stop_when_console_closes
from descent_tui.desk.signals import Terminated, stop_signals_raise
from descent_tui.errors import InputError
from descent_tui.text.charset import in_ascii
from descent_tui.text.safe import printable

if TYPE_CHECKING:
    from descent_tui.ui.app import DescentApp

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    # Our arrays are small or thin: a pool of threads only slows the start, and crowds a class.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    _make_streams_forgiving()
    stop_when_console_closes()
    try:
        gc.disable()  # imports make many objects and no garbage
        try:
            from descent_tui.cli.parser import parse  # loads NumPy, which reads those variables

            args = parse(sys.argv[1:] if arguments is None else arguments)
            command = importlib.import_module(f"descent_tui.cli.{args.module}")
        finally:
            gc.freeze()
            gc.enable()
        with stop_signals_raise(), destination(args):
            status: int = command.run(args)
        sys.stdout.flush()
    except InputError as error:
        print(f"descent-tui: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("descent-tui: there is not enough memory for this data.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except Terminated as stop:
        return stop.exit_status
    except OSError as error:
        if error.filename:
            place = printable(str(error.filename))
            print(f"descent-tui: {place}: {error.strerror}.", file=sys.stderr)
            return 2
        _abandon_output()
        if is_closed_pipe(error):
            return _PIPE_CLOSED
        print(f"descent-tui: {error.strerror or error}.", file=sys.stderr)
        return 2
    return status


def make_app(arguments: Sequence[str] = ()) -> "DescentApp":
    """The app that this command line would run, for Textual's pilot to drive."""
    from descent_tui.cli.parser import parse

    args = parse(arguments)
    if args.module != "learn":
        raise InputError(f"{args.command} has no screen to drive. The course, lab and practice do.")
    from descent_tui.cli.learn import app_for

    return app_for(args)


def _abandon_output() -> None:
    """Point standard output at nothing, so that Python's flush at exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _make_streams_forgiving() -> None:
    """Whatever the output's encoding lacks is spelled in ASCII."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return in_ascii(error.object[error.start : error.end]), error.end

    codecs.register_error("spell", spell)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "spell"), (sys.stderr, "spell")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)

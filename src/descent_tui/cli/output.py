"""Standard output and standard error, as a command sees them."""

import argparse
import contextlib
import io
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Self

from descent_tui.errors import InputError
from descent_tui.text.safe import printable
from descent_tui.text.terminal import Terminal

_PATIENCE, _REDRAW = 0.4, 0.1
_BAR = 24
# What a command can print: the ending of such a file's name, and the kind in words.
_KINDS = {
    "table": (".txt", "plain text"),
    "csv": (".csv", "CSV"),
    "json": (".json", "JSON"),
    "code": (".py", "a Python program"),
    "course": (".md", "Markdown"),
}


def terminal_for(args: argparse.Namespace) -> Terminal:
    found = Terminal.detect(os.environ, sys.stdout.encoding or "ascii")
    if getattr(args, "out", None):  # a file is UTF-8, whatever the terminal can show
        found = replace(found, ascii=False)
    return replace(found, ascii=found.ascii or args.ascii, theme=args.theme or found.theme)


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def destination(args: argparse.Namespace) -> contextlib.AbstractContextManager[None]:
    """Where a command's standard output goes, and in what encoding. Commands just print."""
    if getattr(args, "out", None):
        return _to_file(args)
    if getattr(args, "force", False) and not getattr(args, "plot", None):
        raise InputError("--force lets --out replace a file, so it needs --out FILE.")
    if _kind(args) in ("csv", "json", "code") and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # programs read these
    return contextlib.nullcontext()


def _kind(args: argparse.Namespace) -> str:
    kind = str(getattr(args, "format", args.module))
    return "csv" if kind == "table" and getattr(args, "predict", None) else kind


@contextlib.contextmanager
def _to_file(args: argparse.Namespace) -> Iterator[None]:
    from descent_tui.datafiles.whole_file import (
        FileExists,
        check_csv_name,
        check_suffix,
        whole_text_file,
    )

    path, name = args.out, printable(str(args.out))
    if getattr(args, "task", "worksheet") != "worksheet":
        raise InputError("--out and --force are only for descent-tui course worksheet.")
    if getattr(args, "format", None) == "table" and path.suffix.lower() in (".csv", ".json"):
        args.format = path.suffix.lower().removeprefix(".")
    if hasattr(args, "format") and path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        check_csv_name(path)
    check_suffix(path, *_KINDS[_kind(args)])
    if _is_read(path, args):
        raise InputError(f"{name} is what this command reads. Give --out another name.")
    try:
        with (
            whole_text_file(path, for_excel=_kind(args) == "csv", overwrite=args.force) as stream,
            contextlib.redirect_stdout(stream),
        ):
            yield
    except FileExists:
        raise InputError(f"{name} already exists. Add --force to replace it.") from None
    if sys.stderr.isatty():
        print(f"Saved {name}.", file=sys.stderr)


def _is_read(path: Path, args: argparse.Namespace) -> bool:
    """Whether a file is the command's data, or part of its course."""
    if not path.exists():
        return False
    data, course = getattr(args, "data", None), getattr(args, "folder", None) or args.course
    others = (getattr(args, "predict", None), getattr(args, "test", None))
    if any(other and Path(other).exists() and path.samefile(other) for other in others):
        return True
    if data == "-":
        return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    if data and Path(data).exists():
        return path.samefile(data)
    parts = ("course.toml", "glossary.toml", "lessons", "datasets") if course else ()
    return any(path.resolve().is_relative_to((course / part).resolve()) for part in parts)


class ProgressBar:
    """On standard error, in a terminal, once work has taken long enough to wonder about."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._due = time.monotonic() + _PATIENCE
        self._enabled = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawn = 0

    def __call__(self, fraction: float) -> None:
        if self._enabled and time.monotonic() >= self._due:
            self._due = time.monotonic() + _REDRAW
            bar = ("#" * round(_BAR * fraction)).ljust(_BAR, ".")
            line = f"{self._label} [{bar}] {fraction:4.0%}  Ctrl+C stops"
            self._drawn = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            print("\r" + " " * self._drawn + "\r", end="", file=sys.stderr, flush=True)

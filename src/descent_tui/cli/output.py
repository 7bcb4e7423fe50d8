"""Standard output and standard error, as a command sees them."""

import argparse
import os
import sys
import time
from dataclasses import replace
from typing import Self

from descent_tui.text.terminal import Terminal

_PATIENCE, _REDRAW = 0.4, 0.1
_BAR = 24


def terminal_for(args: argparse.Namespace) -> Terminal:
    found = Terminal.detect(os.environ, sys.stdout.encoding or "ascii")
    return replace(found, ascii=found.ascii or args.ascii, theme=args.theme or found.theme)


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

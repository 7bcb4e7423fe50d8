"""Where a lab's data was read from, so that it can be read again in another way."""

from dataclasses import dataclass
from pathlib import Path

from descent_tui.datafiles import Column
from descent_tui.datafiles.cells import Decimal

FILE_SETTINGS = ("x", "missing", "encoding")
"""The settings that change how a file is read, and not how a run is trained."""


@dataclass(frozen=True)
class DataFile:
    """The data's own coding has the rest: its target, encoding and marks for a gap."""

    place: Path | str
    """A file that has been opened already, or the rows that were pasted. No setting changes it."""
    x: tuple[str | Column, ...] = ()
    sheet: str | None = None
    decimal: Decimal | None = None


def settings_named_in(advice: str) -> list[str]:
    """A reader's notes and errors are worded for the command line, and name its options."""
    return [name for name in ("missing", "encoding") if f"--{name}" in advice]

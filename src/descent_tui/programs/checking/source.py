"""A learner's file, script or notebook, as one text of Python."""

import ast
import importlib.util
import json
import os
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from descent_tui.errors import InputError
from descent_tui.text.safe import printable

PROGRAM_BYTES = 1_000_000
NOTEBOOK_BYTES = 50_000_000
"""A notebook also holds its pictures."""

_TIMED = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!]+[A-Za-z].*|\?*[\w.]+\?+ *)$", re.MULTILINE)
_NOT_PYTHON = re.compile(r"\s*%%(?!time|capture|prun)")


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    cells: tuple[tuple[int, int], ...] = ()
    """In a notebook, each code cell's number and the line at which it starts in `text`."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def tree(self) -> ast.Module:
        """Empty if it is not Python: the run says why."""
        return _parsed(self.text) or ast.Module([], [])

    @property
    def name(self) -> str:
        return printable(self.path.name)

    def located(self, line: int) -> tuple[int | None, int]:
        """The notebook's cell, and the line as an editor numbers it."""
        before = [(cell, line - first + 1) for cell, first in self.cells if first <= line]
        return before[-1] if before else (None, line)

    def where(self, line: int) -> str:
        cell, line = self.located(line)
        return f"cell {cell}, line {line}" if cell else f"line {line}"

    @property
    def folder_to_run_in(self) -> Path | None:
        """Its own, for a notebook or a script that names a file found only there."""
        folder = self.path.resolve().parent
        names = re.findall(r"""["']([\w ./-]{1,100}\.\w{1,7})["']""", self.text)
        beside = any(_is_file(folder / name) and not _is_file(Path(name)) for name in names)
        return folder if self.cells or beside else None


def _is_file(path: Path) -> bool:
    """`Path.is_file` raises for a name in a folder that this user may not look into."""
    return os.path.isfile(path)  # noqa: PTH113


def read_source(path: Path) -> Source:
    name, is_notebook = printable(str(path)), path.suffix.lower() == ".ipynb"
    try:
        if not path.is_file():
            cause = f"{name} is not a file" if path.exists() else f"There is no file {name}"
            raise InputError(
                f"{cause}. Give the name of your program. To begin one: "
                "descent-tui code --style starter --out mine.py"
            )
        _refuse_over(NOTEBOOK_BYTES if is_notebook else PROGRAM_BYTES, path.stat().st_size, name)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    if is_notebook:
        source = _notebook(path, content)
        _refuse_over(PROGRAM_BYTES, len(source.text), f"The code in {name}")
        return source
    try:
        return Source(path, _without_magics(importlib.util.decode_source(content)))
    except (SyntaxError, UnicodeError, LookupError):
        # A stray byte in a comment does no harm, and the run explains any other.
        return Source(path, b"\n".join(content.splitlines()).decode(errors="replace"))


def _refuse_over(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise InputError(
            f"{name} is over the limit of {limit // 10**6} MB. "
            "Put the training loop in a file of its own."
        )


def _notebook(path: Path, content: bytes) -> Source:
    lines: list[str] = []
    starts = []
    try:
        for number, cell in enumerate(json.loads(content)["cells"], 1):
            if cell["cell_type"] != "code":
                continue
            code = re.sub(r"\r\n?", "\n", "".join(cell["source"]))
            if not _NOT_PYTHON.match(code):
                starts.append((number, len(lines) + 1))
                lines += _without_magics(code).split("\n")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{printable(str(path))} is not a notebook that can be read. Save it again from "
            "Jupyter, or export it as a .py file."
        ) from None
    return Source(path, "\n".join(lines), tuple(starts))


def _without_magics(code: str) -> str:
    """Lines such as `%matplotlib inline` and `!pip install` are passed over, and not run."""
    return code if _parsed(code) else _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", code))


def _parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None

"""Runs in a process of its own: loads a learner's file, calls its `train`, and writes reports.

The interpreter may be any that the learner names, so this uses the standard library alone.
"""

from __future__ import annotations

import faulthandler
import inspect
import io
import json
import os
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

SOURCE_NAME = "<the program>"
JOB, REPORTS, STACK = "job.json", "reports.jsonl", "stack.txt"
_LONGEST_TEXT = 300


def _line_in(frame: types.FrameType | None) -> int:
    """The learner's line that is running, or that called what is."""
    stack = traceback.walk_stack(frame) if frame else ()
    return next((line for each, line in stack if each.f_code.co_filename == SOURCE_NAME), 0)


class _Output(io.TextIOWrapper):
    """Throws away what is printed, but for the first words and the line that printed them."""

    first: tuple[str, int] | None = None

    def write(self, text: str) -> int:
        if self.first is None and text.strip():
            self.first = text[:_LONGEST_TEXT], _line_in(inspect.currentframe())
        return len(text)


def _keep_time(seconds: float, stack: io.TextIOBase) -> Callable[[], None]:
    """End the process, leaving its stack, when time is up. Returns what restarts the clock."""
    main = threading.get_ident()

    def restart() -> None:
        # Unlike a timer in Python, this one goes off even in the middle of 10**10**10.
        faulthandler.dump_traceback_later(seconds, file=stack, exit=True)

    def excuse_imports() -> None:  # a first `import torch` can take many seconds
        while True:
            time.sleep(seconds / 10)
            frames = traceback.walk_stack(sys._current_frames()[main])
            if any("importlib._bootstrap" in each.f_code.co_filename for each, _ in frames):
                restart()

    faulthandler.enable(stack)
    restart()
    threading.Thread(target=excuse_imports, daemon=True).start()
    return restart


def _raised(error: BaseException) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == SOURCE_NAME]
    line, text = lines[-1] if lines else 0, str(error)
    if isinstance(error, RecursionError) and lines:
        line = max(set(lines), key=lines.count)
    if isinstance(error, SyntaxError) and error.filename == SOURCE_NAME:
        line, text = error.lineno or 0, error.msg
    return {"kind": type(error).__name__, "text": text[:_LONGEST_TEXT], "line": line}


def _plain(value: Any) -> Any:
    """Arrays and tensors as lists, with any wrapping around a single item taken off."""
    value = value.tolist() if hasattr(value, "tolist") else value
    while isinstance(value, (list, tuple)) and len(value) == 1:
        value = _plain(value[0])
    return value


def _described(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return f"{len(value)} things"
    if isinstance(value, str):
        return "text"
    if isinstance(value, float):
        return "one number"
    return "nothing" if value is None else f"a value of type {type(value).__name__}"


def _pair(returned: Any) -> tuple[float, float] | str:
    """w and b, or else what was returned in their place."""
    pair = _plain(returned)
    if not isinstance(pair, (list, tuple)) or len(pair) != 2:
        return _described(pair)
    w, b = map(_plain, pair)
    for name, value in (("w", w), ("b", b)):
        if not hasattr(value, "__float__") or isinstance(value, complex):
            return f"{_described(value)} in place of {name}"
    return float(w), float(b)


def _returning_line(call: Callable[[], object]) -> int:
    """Make the call again, to see where it returns: or, with no `return`, where it is defined."""
    lines = [0]

    def watch(frame: types.FrameType, event: str, value: object) -> None:
        if event == "return" and frame.f_code.co_filename == SOURCE_NAME:
            lines[0] = frame.f_code.co_firstlineno if value is None else frame.f_lineno

    sys.setprofile(watch)
    try:
        call()
    finally:
        sys.setprofile(None)
    return lines[0]


def _attempt(
    train: Callable[..., object], xs: list[float], ys: list[float], *rest: float
) -> dict[str, Any]:
    given = list(xs), list(ys)
    try:
        pair = _pair(train(*given, *rest))
        if isinstance(pair, str):
            line = _returning_line(lambda: train(list(xs), list(ys), *rest))
            return {"fault": {"kind": "returned", "text": pair, "line": line}}
    except BaseException as error:
        return {"fault": _raised(error)}
    return {"pair": pair, "changed": repr(given) != repr((xs, ys))}


def _unusable(names: dict[str, Any]) -> dict[str, Any] | None:
    """Why `train` cannot be called, if it cannot."""
    train = names.get("train")
    if not callable(train):
        codes = (each.__code__ for each in names.values() if inspect.isfunction(each))
        own = [code.co_name for code in codes if code.co_filename == SOURCE_NAME]
        return {"kind": "absent", "text": ", ".join(own)[:_LONGEST_TEXT], "line": 0}
    signature = inspect.signature(train)
    try:
        signature.bind("xs", "ys", "rate", "steps")
    except TypeError:
        code = getattr(train, "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == SOURCE_NAME else 0
        return {"kind": "signature", "text": str(signature)[:_LONGEST_TEXT], "line": line}
    return None


def _main(folder: Path) -> None:
    job = json.loads((folder / JOB).read_text(encoding="utf-8"))
    reports = (folder / REPORTS).open("w", encoding="utf-8", buffering=1)

    def report(**fields: Any) -> None:
        reports.write(json.dumps(fields) + "\n")

    # As for `python FILE.py`, but that `if __name__ == "__main__":` is passed over.
    path, module = Path(job["path"]), types.ModuleType("learner")
    module.__file__, sys.modules["learner"] = str(path), module
    sys.path[0], sys.argv = str(path.parent), [str(path)]
    sys.stdout = output = _Output(Path(os.devnull).open("wb"), encoding="utf-8")  # noqa: SIM115
    restart_clock = _keep_time(job["seconds"], (folder / STACK).open("w", encoding="utf-8"))
    report(started=True)
    try:
        exec(compile(path.read_bytes(), SOURCE_NAME, "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        report(loading=_raised(error))
    report(unusable=(unusable := _unusable(vars(module))))
    output.first = None  # printing outside `train` is what a script is for
    for call in () if unusable else job["calls"]:
        restart_clock()
        report(attempt=_attempt(module.train, *call), printed=output.first)
    os._exit(0)  # without waiting for any thread that the program began


if __name__ == "__main__":
    _main(Path(sys.argv[1]))

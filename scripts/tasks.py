"""Run a task in .venv, setting that up first. The Makefile calls this; on Windows, people do.

A Python that is too old for the project must still get far enough to find a newer one, so this
file keeps to the standard library and the syntax of Python 3.6.
"""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

# The Pythons for which every version in constraints.txt has a wheel.
OLDEST, NEWEST = (3, 11), (3, 15)

WINDOWS = sys.platform == "win32"
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = str(BIN / "python")
# What was last installed. And a mark that is there only while a new .venv is being made.
RECORD, UNFINISHED = VENV / "installed.json", VENV / "unfinished"

# Each task's extras from pyproject.toml, and its commands. Arguments go to the last command.
TASKS = {
    "run": ([], ["descent-tui"]),
    "test": (["test"], ["pytest -n auto --dist worksteal"]),
    "lint": (
        ["lint"],
        [
            "ruff check .",
            "ruff format --check .",
            "mypy",
            "lint-imports",
            "descent-tui course check",
        ],
    ),
    "bench": (["bench"], ["python -m benchmarks"]),
    "picture": ([], ["python scripts/picture.py"]),
    "peers": (["bench"], []),
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str) -> bool:
    hidden = subprocess.DEVNULL
    try:
        return subprocess.call(command, stdin=hidden, stdout=hidden, stderr=hidden) == 0
    except OSError:
        return False


def is_supported(*python: str) -> bool:
    check = f"import sys; sys.exit(not {OLDEST} <= sys.version_info[:2] <= {NEWEST})"
    return succeeds(*python, "-c", check)


def installed_pythons() -> "list[list[str]]":
    """Commands that may start a Python: this one, then those on PATH, the newest first."""
    versions = [f"3.{minor}" for minor in range(NEWEST[1], OLDEST[1] - 1, -1)]
    names = [*(f"python{version}" for version in versions), "python3", "python"]
    found = [shutil.which(name, path=folder) for name in names for folder in os.get_exec_path()]
    paths = [path for path in (sys.executable, *found) if path and Path(path).parent != BIN]
    launched = [["py", f"-{version}"] for version in versions] if WINDOWS else []
    return [[path] for path in paths] + launched


def suitable_python() -> "list[str]":
    """Exits, naming the Python that is needed, if there is none."""
    lacking = None
    for python in installed_pythons():
        if is_supported(*python):
            if succeeds(*python, "-c", "import ensurepip, venv"):
                return python
            lacking = lacking or python
    if lacking:
        sys.exit(
            f"{' '.join(lacking)} cannot make a virtual environment: it lacks venv or ensurepip.\n"
            "On Debian or Ubuntu, install the package python3-venv. Then run this again."
        )
    oldest, newest, this = (f"{v[0]}.{v[1]}" for v in (OLDEST, NEWEST, sys.version_info))
    sys.exit(
        f"descent-tui needs a Python from {oldest} to {newest}, and found none. This is {this}.\n"
        f"Install Python {newest} from https://www.python.org/downloads/ or with your package "
        "manager.\nThen run this again, in a new terminal."
    )


def fingerprint() -> str:
    """Changes when the packages that are wanted change, or those that are in .venv."""
    wanted = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    folder = "Lib/site-packages" if WINDOWS else "lib/*/site-packages"
    present = sorted(path.name for path in VENV.glob(f"{folder}/*.dist-info"))
    return hashlib.sha256(repr([wanted, present]).encode()).hexdigest()


def installed_extras() -> "list[str] | None":
    """None if nothing was installed, or anything has changed since."""
    try:
        record = json.loads(RECORD.read_text("utf-8"))
    except (OSError, ValueError):
        return None
    return record["extras"] if record["fingerprint"] == fingerprint() else None


def was_made_here() -> bool:
    """A virtual environment's scripts hold its full path, so one that was moved does not work."""
    try:
        return f" {VENV}\n" in (VENV / "pyvenv.cfg").read_text("utf-8")
    except (OSError, ValueError):
        return False


def install(extras: "list[str]") -> None:
    say("Installing packages in .venv. This can take a few minutes.")
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", project], cwd=ROOT):
        sys.exit("pip could not install the packages, and says why above. See docs/installing.md.")
    record = {"fingerprint": fingerprint(), "extras": extras}
    RECORD.write_text(json.dumps(record), "utf-8")


def make_venv(extras: "list[str]") -> None:
    """Replace .venv with a whole one, or leave none."""
    python = suitable_python()
    if os.path.lexists(VENV):
        say("Making .venv again: it is broken, was moved, or has an unsuitable Python.")
        shutil.rmtree(VENV, ignore_errors=True)
    if os.path.lexists(VENV):
        sys.exit(f"Could not remove {VENV}. Delete it, and run this again.")
    VENV.mkdir()
    try:
        UNFINISHED.touch()
        if subprocess.call([*python, "-m", "venv", str(VENV)]):
            sys.exit(f"{' '.join(python)} could not make .venv, and says why above.")
        install(extras)
        UNFINISHED.unlink()
    except BaseException:
        shutil.rmtree(VENV, ignore_errors=True)
        raise


def prepare(extras: "list[str]") -> None:
    """See that .venv works, and holds the project and these extras."""
    if was_made_here() and not UNFINISHED.exists() and is_supported(PYTHON):
        have = installed_extras()
        # An upgrade of the Python beneath .venv can leave it running, but with no packages.
        if have is not None and set(extras) <= set(have) and succeeds(PYTHON, "-c", "import pip"):
            return
        if succeeds(PYTHON, "-m", "pip", "--version"):
            install(sorted({*extras, *(have or [])}))
            return
    make_venv(extras)


def hand_over(command: "list[str]") -> int:
    """Run the last command, so that Ctrl+C and other signals are its own to handle."""
    if not WINDOWS:
        os.execv(command[0], command)
    # On Windows, exec would give the console back to the shell while the command still runs.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: "list[str]") -> int:
    if not arguments or arguments[0] not in TASKS:
        sys.exit(f"Name a task, then any arguments for it. The tasks are: {', '.join(TASKS)}.")
    task, *passed_on = arguments
    extras, lines = TASKS[task]
    prepare(extras)
    if task != "run":  # a learner's file names are relative to where they typed them
        os.chdir(ROOT)
    commands = [[str(BIN / program), *rest] for program, *rest in map(str.split, lines)]
    for command in commands[:-1]:
        subprocess.check_call(command)
    return hand_over(commands[-1] + passed_on) if commands else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
    except OSError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)

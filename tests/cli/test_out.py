"""`--out FILE`, and the encoding of what programs read from standard output."""

import codecs
import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from descent_tui.cli import main
from descent_tui.course.progress.store import Learner, Store
from tests.saving import COMMAND, Piped, unfinished_files, wait_until

unix = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals, links and permissions")
NAMES = ["Ольга", "李明"]
COMMANDS = {
    "run.txt": ["train", "study"],
    "run.csv": ["train", "study", "--format", "csv"],
    "run.json": ["train", "study", "--format", "json"],
    "mine.py": ["code", "study"],
    "report.csv": ["report", "--format", "csv"],
    "sheet.md": ["course", "worksheet", "--lesson", "downhill"],
}


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return lambda *arguments: (main([*map(str, arguments)]), *capsys.readouterr())


@pytest.fixture
def workshop(tmp_path):
    with closing(Store.open(tmp_path / "class")) as store:
        for name in NAMES:
            store.set_learner(Learner(name.lower(), name, ""))
    return tmp_path / "class"


def under_cp1252(*arguments):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    return subprocess.check_output([*COMMAND, *map(str, arguments)], env=environment)


@pytest.mark.parametrize(("name", "command"), COMMANDS.items())
def test_the_file_holds_what_would_be_printed_and_is_replaced_only_by_force(run, name, command):
    printed = run(*command)[1]
    Path(name).write_text("mine")
    status, _, error = run(*command, "--out", name)
    assert (status, Path(name).read_text()) == (2, "mine")
    assert "already exists. Add --force" in error
    assert run(*command, "--out", name, "--force")[:2] == (0, "")
    mark = codecs.BOM_UTF8 if name.endswith(".csv") else b""
    assert Path(name).read_bytes() == mark + printed.encode()
    assert [path.name for path in Path().iterdir()] == [name]


def test_the_ending_of_the_name_chooses_csv_or_json(run):
    run("train", "study", "--steps", 1, "--out", "a.json")
    run("train", "study", "--steps", 1, "--out", "a.CSV")
    assert json.loads(Path("a.json").read_bytes())["loss"] == pytest.approx(4194.4608)
    assert Path("a.CSV").read_text("utf-8-sig").startswith("update,w,b,loss")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train --out plot.png", "End the name with .txt"),
        ("train --out a.xlsx", "End the name with .csv"),
        ("train --format json --out a.csv", "End the name with .json"),
        ("code --out a.ipynb", "End the name with .py"),
        ("train --force", "needs --out"),
        ("course check --out a.txt", "only for descent-tui course worksheet"),
        ("train --out nowhere/a.txt", "No such file or directory"),
        ("train --out . --force", "it is a folder"),
        ("train absent.csv --out a.txt", "absent.csv"),
        ("train kept.csv --out kept.csv --force", "what this command reads"),
        ("train --out new/", "not the name of a file"),
        ("train --out -", "not the name of a file"),
        ("train --rate -1 --out kept.csv --force", "from 0 upwards"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_no_file(run, command, cause):
    Path("kept.csv").write_text("1,2\n2,4\n")
    status, _, error = run(*command.split())
    assert (status, cause in error) == (2, True), error
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept.csv": "1,2\n2,4\n"}


def test_force_never_replaces_a_lesson_or_standard_input(run, monkeypatch):
    run("course", "new", "mine")
    lesson = Path("mine/lessons/taxi.md")
    before = lesson.read_bytes()
    assert run("course", "worksheet", "mine", "--out", lesson, "--force")[0] == 2
    assert lesson.read_bytes() == before
    Path("in.csv").write_text("1,2\n2,4\n")
    with Path("in.csv").open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert run("train", "-", "--out", "in.csv", "--force")[0] == 2
    assert Path("in.csv").read_text() == "1,2\n2,4\n"


def test_a_file_keeps_names_that_the_terminal_could_not_show(run, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_US.CP1252")
    Path("in.csv").write_text("размер,цена\n1,2\n2,4\n", encoding="utf-8")
    run("train", "in.csv", "--out", "fit.txt")
    assert "цена" in Path("fit.txt").read_text(encoding="utf-8")


def test_a_run_that_diverges_is_still_written(run):
    assert run("train", "study", "--rate", 1, "--out", "a.json")[0] == 1
    assert json.loads(Path("a.json").read_bytes())["status"] == "diverged"


def test_names_survive_in_csv_and_json_whatever_the_locale(workshop, tmp_path):
    report = ("report", "--dir", workshop, "--format")
    under_cp1252(*report, "csv", "--out", tmp_path / "a.csv")
    for text in (
        under_cp1252(*report, "csv").decode(),
        (tmp_path / "a.csv").read_text("utf-8-sig"),
    ):
        assert {row["learner"] for row in csv.DictReader(text.splitlines())} == set(NAMES)
    learners = json.loads(under_cp1252(*report, "json").decode())["learners"]
    assert [learner["name"] for learner in learners] == NAMES


def test_a_program_runs_whatever_the_locale(tmp_path):
    data, program = tmp_path / "größe.csv", tmp_path / "mine.py"
    data.write_text("größe,цена\n1,3\n2,5\n3,7\n", encoding="utf-8")
    under_cp1252("code", data, "--out", program)
    assert (
        under_cp1252("code", data).decode().splitlines() == program.read_text("utf-8").splitlines()
    )
    weight = subprocess.check_output([sys.executable, program], text=True).split("w =")[1]
    assert float(weight.split()[0]) == pytest.approx(2, abs=1e-4)


@unix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_file_and_no_other(tmp_path, name):
    old, number = tmp_path / "run.csv", getattr(signal, name)
    old.write_text("mine")
    with Piped("train", "study", "--steps", 200_000, "--out", old, "--force") as process:
        wait_until(lambda: any(path.stat().st_size for path in unfinished_files(tmp_path)))
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {old: "mine"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has console events")
def test_closing_the_console_leaves_no_file(tmp_path):
    program = """
import sys, threading
from pathlib import Path
from descent_tui.cli import main, windows
from tests.saving import unfinished_files, wait_until

def close_console():
    wait_until(lambda: unfinished_files(Path(sys.argv[1]).parent))
    windows.on_console_event(2)

threading.Thread(target=close_console, daemon=True).start()
sys.exit(main(["train", "study", "--steps", "1000000", "--out", sys.argv[1]]))
"""
    command = [sys.executable, "-c", program, tmp_path / "run.csv"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])


@unix
def test_a_full_disk_leaves_no_file(tmp_path):
    import resource

    done = subprocess.run(
        [*COMMAND, "train", "study", "--steps", "5000", "--out", tmp_path / "run.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert done.stderr == f"descent-tui: Cannot save {tmp_path / 'run.csv'}: File too large.\n"


@unix
def test_force_keeps_a_link_and_permissions_and_spares_a_special_file(run):
    Path("real.py").touch(0o700)
    Path("link.py").symlink_to("real.py")
    run("code", "--out", "link.py", "--force")
    assert Path("link.py").is_symlink()
    assert "def train" in Path("real.py").read_text()
    assert Path("real.py").stat().st_mode & 0o777 == 0o700
    os.mkfifo("pipe")
    assert "not an ordinary file" in run("code", "--out", "pipe", "--force")[2]
    assert Path("pipe").is_fifo()


def test_a_closed_pipe_is_quiet():
    with Piped("train", "study", "--steps", 20_000, "--format", "csv") as process:
        process.reads("update")
        process.stdout.close()
        assert (process.stderr.read(), process.wait(60)) == ("", 141)

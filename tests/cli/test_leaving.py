"""However the learner leaves, their work is saved or they are told, and no half file is left."""

import contextlib
import io
import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from descent_tui.cli import main
from descent_tui.course.progress.learner import Progress
from tests.saving import COMMAND, COURSE, Piped, refusing_writes, unfinished_files, wait_until

unix = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals and ptys")
SIGNALS = [pytest.param(name, marks=unix) for name in ("SIGINT", "SIGTERM", "SIGHUP")]
PLAIN_EXITS = ["quit", "end of input", *SIGNALS]
SCREEN_EXITS = ["ctrl+c", "closed terminal", "SIGINT", "SIGTERM", "SIGHUP"]
LONG_RUN = ("lab", "study", "--steps", "50000")


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typing=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typing))
        return main([*map(str, arguments)]), *capsys.readouterr()

    return run


def saved(run, exercise):
    (learner,) = json.loads(run("report", "--course", COURSE, "--format", "json")[1])["learners"]
    return next(each for each in learner["exercises"] if each["exercise"] == exercise)


def leave_plain(process, how):
    if how.startswith("SIG"):
        # Python holds a signal that arrives just before a read until that read returns.
        wait_until(lambda: psutil.Process(process.pid).status() != psutil.STATUS_RUNNING)
        process.send_signal(getattr(signal, how))
        process.wait(60)
    return process.communicate("quit\n" if how == "quit" else "", timeout=60)[1]


def on_screen(*arguments):
    from benchmarks.pty_probe import Terminal

    return contextlib.closing(Terminal([*COMMAND, *map(str, arguments)]))


def leave_screen(terminal, how):
    if how == "closed terminal":
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), terminal._fd)
    elif how.startswith("SIG"):
        terminal.process.send_signal(getattr(signal, how))
    else:
        terminal.send({"q": "q", "ctrl+c": "\x03"}[how])
    with contextlib.suppress(EOFError):
        while terminal.read(60):
            pass
    return terminal.process.wait(60)


@pytest.mark.parametrize("how", PLAIN_EXITS)
def test_leaving_plain_mode_saves_what_a_full_disk_held_up(run, home, how):
    with Piped("--course", COURSE) as process:
        process.reads("> ")
        with refusing_writes(home):
            process.type("next\n35\nhelp\n")
            process.reads("not being saved")
            process.reads("Commands.")
        assert not leave_plain(process, how).strip()
    assert saved(run, "predict")["answer"] == "35"


@pytest.mark.parametrize("how", PLAIN_EXITS)
def test_a_last_save_that_fails_is_reported(home, how):
    with Piped("--course", COURSE) as process:
        process.reads("> ")
        with refusing_writes(home):
            process.type("next\n")
            process.reads("not being saved")
            assert "Your latest work could not be saved" in leave_plain(process, how)
    assert process.returncode != 0


@unix
@pytest.mark.parametrize("how", SCREEN_EXITS)
def test_leaving_the_screen_saves_a_draft_that_a_full_disk_held_up(run, home, how):
    run("--course", COURSE, typing="next\nnext\n")
    with on_screen("--course", COURSE) as terminal:
        terminal.wait_for_text("Write something down", timeout=60)
        with refusing_writes(home):
            terminal.send("aHalf a thought")
            terminal.wait_for_text("Half a thought", timeout=60)
        leave_screen(terminal, how)
    assert "Half a thought" in json.dumps(saved(run, "note"))


@unix
@pytest.mark.parametrize("how", ["q", "SIGTERM"])
def test_the_screen_reports_a_last_save_that_fails(home, how):
    with on_screen("--course", COURSE) as terminal:
        terminal.wait_for_text("everyone begins", timeout=60)
        with refusing_writes(home):
            terminal.send("n")
            terminal.wait_for_text("not being saved", timeout=60)
            assert leave_screen(terminal, how) != 0
        assert "Your latest work could not be saved" in terminal.text()


def test_a_store_that_could_not_be_opened_at_the_start_is_tried_again(run, home):
    home.write_text("in the way")
    with Piped("--course", COURSE) as process:
        process.type("next\n35\nhelp\n")
        process.reads("Commands.")
        home.unlink()
        assert leave_plain(process, "quit") == ""
    assert saved(run, "predict")["answer"] == "35"


def test_a_draft_from_another_window_is_not_overwritten(home):
    stale, fresh = (Progress.open(home, "course") for _ in range(2))
    stale.keep_draft("note", "Old")
    fresh.keep_draft("note", fresh.draft("note") + " and new")
    assert stale.keep_draft("note", "Old!") == "Old and new"
    assert stale.keep_draft("note", "Old and new!") == fresh.draft("note") == "Old and new!"


@unix
def test_an_arrow_key_in_a_stale_window_keeps_the_newer_draft(run):
    run("--course", COURSE, typing="next\nnext\n")
    with on_screen("--course", COURSE) as stale:
        stale.wait_for_text("Write something down", timeout=60)
        stale.send("aFirst")
        stale.wait_for_text("First", timeout=60)
        with on_screen("--course", COURSE) as fresh:
            fresh.wait_for_text("Write something down", timeout=60)
            fresh.send("a and second")
            fresh.wait_for_text("First and second", timeout=60)
            leave_screen(fresh, "ctrl+c")
        stale.send("\x1b[D")
        leave_screen(stale, "ctrl+c")
    assert "First and second" in json.dumps(saved(run, "note"))


@pytest.mark.parametrize("how", SIGNALS)
def test_a_signal_during_a_save_in_plain_mode_leaves_no_file(tmp_path, how):
    with Piped(*LONG_RUN, cwd=tmp_path) as process:
        process.type("save-run run.csv\nquit\n")
        wait_until(lambda: unfinished_files(tmp_path))
        process.send_signal(getattr(signal, how))
        process.communicate(timeout=60)
    assert not list(tmp_path.iterdir())


@unix
@pytest.mark.parametrize("how", ["q", "ctrl+c", "closed terminal", "SIGTERM"])
def test_leaving_the_screen_during_a_save_leaves_no_file(tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    with on_screen(*LONG_RUN) as terminal:
        terminal.wait_for_text("4400", timeout=60)
        terminal.send("E")
        terminal.wait_for_text("After 50000 updates", "w 20", timeout=60)
        terminal.send("W\r")
        wait_until(lambda: unfinished_files(tmp_path), pause=terminal.read)
        assert leave_screen(terminal, how) != 0
        if how != "closed terminal":
            assert "run.csv was not saved" in terminal.text()
            assert "Traceback" not in terminal.text()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["plot.png", "run.PDF", "run.xlsx", "run.json"])
def test_csv_is_not_saved_under_the_name_of_another_kind_of_file(run, name):
    assert "End the name with .csv" in run("lab", typing=f"save-run {name}\n")[1]
    assert not Path(name).exists()


def test_a_save_that_cannot_start_names_the_cause(run):
    Path("taken.csv").mkdir()
    out = run("lab", typing="save-data taken.csv\nsave-data nowhere/a.csv\n")[1]
    assert "Cannot save taken.csv: it is a folder." in out
    assert f"Cannot save {Path('nowhere/a.csv')}: No such file or directory." in out
    Path("taken.csv").rmdir()
    assert not list(Path().iterdir())


def test_quitting_asks_about_edited_data_until_it_is_saved(run):
    question = "You have edited the data"
    assert question not in run("lab", typing="quit\n")[1]
    assert question not in run("lab", typing="edit 2\nundo\nquit\n")[1]
    assert question not in run("lab", typing="edit 2\n3\nquit\n")[1]
    assert "Commands." not in run("lab", typing="edit 2\nquit\n3\nhelp\n")[1]
    out = run("lab", typing="edit 2\nquit\n1\nquit\n2\nmine.csv\nquit\nhelp\n")[1]
    assert out.count(question) == 2
    assert "Commands." not in out
    assert Path("mine.csv").read_text("utf-8-sig").startswith("hours,points\n1.0,40.0\n")


@unix
@pytest.mark.parametrize("how", ["ctrl+c", "SIGTERM"])
def test_leaving_at_once_says_that_edited_data_was_not_saved(how):
    with on_screen("lab") as terminal:
        terminal.wait_for_text("4400", timeout=60)
        terminal.send("e6 70\r")
        terminal.wait_for_text("6 rows", timeout=60)
        leave_screen(terminal, how)
        assert "the data that you edited was not saved" in terminal.text()

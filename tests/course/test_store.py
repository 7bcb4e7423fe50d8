import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from descent_tui.course.content.lessons import Course
from descent_tui.course.progress.database import StoreError
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import ALONE, FILE_NAME, Store
from descent_tui.course.progress.work import Event
from descent_tui.course.reader import Reader

WRITER = """
import sys
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import home
from descent_tui.course.progress.work import Event
print("ready", flush=True)
input()
progress = Progress.open(home(), "course")
for count in range(int(sys.argv[2])):
    progress.record(sys.argv[1], Event("wrong", str(count)))
    progress.turn_to("lesson", str(count))
    print(count, progress.problem, flush=True)
"""


@pytest.fixture
def start_writers():
    """Processes that all begin at once, and print each answer's number once it is submitted."""
    with ExitStack() as stack:

        def start(count, *names):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            commands = [[sys.executable, "-c", WRITER, name, str(count)] for name in names]
            writers = [stack.enter_context(subprocess.Popen(each, **pipes)) for each in commands]
            for writer in writers:
                stack.callback(writer.kill)
                assert writer.stdout.readline() == "ready\n"
            for writer in writers:
                print(file=writer.stdin, flush=True)
            return writers

        yield start


def texts(progress, exercise="one"):
    return [event.text for event in progress.events(exercise)]


def with_an_answer(folder):
    with closing(Store.open(folder)) as store:
        Progress(store, ALONE, "course").record("one", Event("right", "35", done=True))
    return folder / FILE_NAME


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_killed_process_loses_no_submitted_answer(home, start_writers):
    (writer,) = start_writers(20_000, "one")
    submitted = [writer.stdout.readline() for _ in range(50)]
    writer.kill()
    submitted += writer.stdout.readlines()
    writer.wait()
    progress = Progress.open(home, "course")
    assert not progress.problem
    assert texts(progress)[: len(submitted)] == [line.strip() for line in submitted]
    assert int(progress.place().page) >= len(submitted) - 1


def test_two_windows_that_start_together_lose_nothing(home, start_writers):
    counts = [str(count) for count in range(100)]
    for writer in start_writers(100, "one", "two"):
        assert [line.strip() for line in writer.stdout] == counts
    progress = Progress.open(home, "course")
    assert texts(progress, "one") == texts(progress, "two") == counts


def test_a_window_takes_in_anothers_answers_but_not_another_courses(home):
    first, second, other = (Progress.open(home, name) for name in ("course", "course", "other"))
    for progress, text in ((first, "1"), (other, "x"), (second, "2"), (first, "3")):
        progress.record("one", Event("wrong", text))
    assert texts(first) == ["1", "2", "3"]


def test_the_next_start_opens_the_same_page_with_its_cells_filled(home):
    def start():
        return Reader(Course(), Progress.open(home, "descent"))

    reader = start()
    reader.open(*reader.find("first-neuron/step-3-the-gradient"))
    reader.page.answer("-440")
    again = start()
    assert again.page.page.id == "step-3-the-gradient"
    again.page.answer("-120")
    assert again.page.work.done
    again.reset_lesson()
    work = start().progress.work("first-gradient")
    assert (work.started, [event.text for event in work.earlier]) == (False, ["-440", "-120"])


def test_any_text_is_kept_as_text(home):
    written = "'); DROP TABLE events; -- \0 \x1b[2J ŷ 学"
    Progress.open(home, "course").record("one", Event("kept", written))
    Progress.open(home, "course").record("one", Event("kept", "caf\udce9.py"))
    assert texts(Progress.open(home, "course")) == [written, "caf?.py"]


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
def test_only_its_owner_can_read_a_store(home):
    assert stat.S_IMODE(with_an_answer(home).stat().st_mode) == 0o600


def overwritten(path):
    sound = path.read_bytes()
    path.write_bytes(sound[:8192] + b"\xff" * 8192 + sound[16384:])


def foreign(version):
    def replace(path):
        path.unlink()
        run_sql(path, f"CREATE TABLE recipes (name); PRAGMA user_version = {version}")

    return replace


def newer_after_a_crash(path):
    """The change of format is still in the write-ahead log."""
    live = path.with_name("live")
    path.rename(live)
    with closing(sqlite3.connect(live)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 99")
        for ending in ("", "-wal"):
            shutil.copyfile(f"{live}{ending}", f"{path}{ending}")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("My shopping list\n" * 40), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (overwritten, "damaged"),
        (foreign(0), "some other program's"),
        (foreign(1), "some other program's"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer descent-tui"),
        (newer_after_a_crash, "newer descent-tui"),
    ],
    ids=["text", "cut short", "overwritten", "foreign", "foreign 1", "newer", "newer in its log"],
)
def test_a_store_that_cannot_be_used_is_left_as_it_was(home, spoil, cause):
    path = with_an_answer(home)
    spoil(path)
    before = path.read_bytes()
    progress = Progress.open(home, "course")
    progress.record("two", Event("right", "4", done=True))
    progress.turn_to("lesson", "page")
    assert progress.work("two").done
    assert cause in progress.problem
    assert str(path) in progress.problem
    assert path.read_bytes() == before


def test_the_course_runs_with_a_home_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    reader = Reader(Course(), Progress.open(tmp_path / "file" / "home", "descent"))
    reader.turn(1)
    reader.page.answer(*reader.page.exercise.key(reader.page.context))
    assert reader.page.work.done
    assert reader.progress.problem.startswith("Cannot save in")


def test_a_store_that_can_only_be_read_still_shows_its_answers(home, monkeypatch):
    def refuse(folder):
        raise StoreError("Cannot save here.")

    with_an_answer(home)
    with closing(Store.open(home)) as store:
        Progress(store, ALONE, "course").record("one", Event("wrong", "36"))
        monkeypatch.setattr(Store, "open", refuse)
        progress = Progress.open(home, "course")
    progress.record("one", Event("wrong", "37"))
    assert (texts(progress), progress.problem) == (["35", "36", "37"], "Cannot save here.")


def test_a_failed_save_is_tried_again(home):
    connection = sqlite3.connect(with_an_answer(home), isolation_level=None)
    progress = Progress(Store(connection, "the store"), ALONE, "course")
    connection.execute("PRAGMA query_only = ON")
    progress.record("one", Event("wrong", "36"))
    progress.turn_to("lesson", "page")
    progress.keep_draft("essay", "Half a thought")
    assert "Cannot use the store" in progress.problem
    assert (texts(progress), progress.draft("essay")) == (["35", "36"], "Half a thought")
    assert texts(Progress.open(home, "course")) == ["35"]

    connection.execute("PRAGMA query_only = OFF")
    progress.record("one", Event("wrong", "37"))
    saved = Progress.open(home, "course")
    assert not progress.problem
    assert texts(saved) == texts(progress) == ["35", "36", "37"]
    assert (saved.place().page, saved.draft("essay")) == ("page", "Half a thought")

"""Format 2: the way there from format 1, and events that keep their identity as they travel."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descent_tui.course.practice.history import all_tries
from descent_tui.course.practice.schedule import topics_from
from descent_tui.course.progress.formats import MIGRATIONS
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import ALONE, FILE_NAME, Store
from descent_tui.course.progress.work import Event
from tests.course.test_network_folder import dump
from tests.remembering import on_day, practice, prompt

FIXTURES = Path(__file__).parents[1] / "fixtures"
STOPS_PART_WAY = """
import sys
from descent_tui.course.progress import store

def connect(*arguments, connect=store.connect):
    connection = connect(*arguments)
    connection.execute("PRAGMA cache_size = 1")  # so that changes reach the file before the commit
    connection.set_trace_callback(lambda sql: sql == sys.argv[1] and input("part way\\n"))
    return connection

store.connect = connect
store.Store.open(store.home())
"""
AS_NOBODY = """
import os
from pathlib import Path
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.work import Event
if os.geteuid() == 0:  # who may write anywhere
    os.seteuid(65534)
progress = Progress.open(Path(), "descent")
progress.record("own-note", Event("kept", "New", done=True))
print(progress.work("predict-three-hours").last_text, progress.work("own-note").last_text)
print(progress.problem)
"""


def released(folder):
    return shutil.copytree(FIXTURES / "progress-v1", folder) / FILE_NAME


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def records_in(folder):
    with closing(Store.open(folder)) as store:
        return store.records()


def test_old_events_get_identities_that_two_copies_agree_on(tmp_path):
    here, there = (records_in(released(tmp_path / name).parent) for name in ("here", "there"))
    assert here == there
    assert len({record.event.uid for record in here}) == 13
    assert {(record.event.version, record.event.imported) for record in here} == {("", 0)}
    assert format_of(tmp_path / "here" / FILE_NAME) == 2


@pytest.mark.parametrize("before", [*MIGRATIONS[1][3:6], "PRAGMA user_version = 2", "COMMIT"])
def test_a_migration_that_is_killed_leaves_format_1_whole(home, before):
    path = released(home)
    with closing(sqlite3.connect(path)) as connection, connection:
        row = "INSERT INTO events VALUES (NULL, 'ana', 'c', 'one', 'wrong', ?, '', '', 0, 1)"
        connection.executemany(row, [(str(count),) for count in range(3000)])
    held = dump(path)
    command, pipe = [sys.executable, "-c", STOPS_PART_WAY, before], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdout.readline() == "part way\n"
        process.kill()
        process.wait()
    assert (format_of(path), dump(path)) == (1, held)
    assert len(records_in(home)) == 3013
    assert (format_of(path), dump(path)) == (2, held)


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
def test_format_1_in_a_read_only_folder_is_read_and_left_alone(home):
    path = released(home)
    before = path.read_bytes()
    path.chmod(0o444)
    home.chmod(0o555)
    try:
        said = subprocess.check_output([sys.executable, "-c", AS_NOBODY], cwd=home, text=True)
    finally:
        home.chmod(0o700)
    assert said.startswith("35 New\nCannot use")
    assert {each.name: each.read_bytes() for each in home.iterdir()} == {FILE_NAME: before}


def test_a_store_of_format_2_opens_whole(home):
    """Its answers are invented. Never write it again: every later release must open it."""
    shutil.copytree(FIXTURES / "progress-v2", home)
    records = records_in(home)
    assert len(records) == len({record.event.uid for record in records}) == 23
    brought = records[-1].event
    assert (brought.text, brought.version, brought.uid) == ("23", "0badc0de", "from-home")
    assert [record.event for record in records if record.event.imported] == [brought]
    rounds = practice(on_day(2), "update", "study")
    assert (rounds.position, rounds.page.work.last_text) == ("round 2", "0.8696")
    assert prompt(rounds.page).startswith("new b = ?")  # after four successes in a row
    topics = topics_from(all_tries(on_day(2).progress))
    assert {topic.slip: topic.successes for topic in topics}["no-rate"] == 1
    with closing(Store.open(home)) as store:
        assert store.draft("ana", "my-course", "why") == "Because each mile"


def copy(source, learner, into, *, at):
    for record in source.records():
        into.add(learner, record.course, [(record.exercise, record.event._replace(imported=at))])


@given(st.lists(st.sampled_from(["school", "home", "to school", "to home"]), max_size=12))
def test_however_work_travels_each_event_is_kept_once(moves):
    """Every event has the same text and time, so only its identity tells it apart."""
    with closing(Store.in_memory()) as school, closing(Store.in_memory()) as home:
        stores = {"school": (school, "ana"), "home": (home, ALONE)}
        for move in [*moves, "to school", "to home", "to school"]:
            store, learner = stores[move.removeprefix("to ")]
            if move in stores:
                Progress(store, learner, "c", clock=lambda: 5).record("one", Event("wrong", "1"))
            else:
                copy(home if store is school else school, learner, store, at=9)
        for place, (store, _) in stores.items():
            marks = [record.event.imported for record in store.records()]
            assert marks.count(0) == moves.count(place)
            assert len(marks) == moves.count("school") + moves.count("home")


def test_when_two_learners_are_merged_first_hand_work_stays_first_hand():
    event = Event("right", "35", uid="same")
    with closing(Store.in_memory()) as store:
        store.add("jose", "c", [("one", event)])
        store.add("josé", "c", [("one", event._replace(imported=9))])
        assert len(store.records()) == 2
        store.add("josé", "c", [("one", store.records("jose")[0].event)])
        assert [record.event for record in store.records("josé")] == [event]


def test_imported_work_takes_its_place_by_time():
    with closing(Store.in_memory()) as store:
        store.add(ALONE, "c", [("one", Event("right", "new", done=True, at=30))])
        older = [Event("wrong", "old", at=10, imported=40), Event("redo", at=20, imported=40)]
        store.add(ALONE, "c", [("one", event) for event in older])
        work = Progress(store, ALONE, "c").work("one")
    assert (work.done, work.last_text, work.earlier[0].text) == (True, "new", "old")


def test_a_clock_that_is_set_back_reorders_nothing(home):
    progress = Progress.open(home, "c", iter([30, 20, 10]).__next__)
    for event in (Event("wrong", "1"), Event("redo"), Event("right", "2", done=True)):
        progress.record("one", event)
    assert Progress.open(home, "c").work("one").done

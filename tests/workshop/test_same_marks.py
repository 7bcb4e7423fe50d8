"""The tally, the class list and the report agree, however the course is edited."""

import json
import shutil
from contextlib import closing

import pytest

from descent_tui.cli import main
from descent_tui.course.content.lessons import Course
from descent_tui.course.marking.mistakes import BY_ID
from descent_tui.course.progress.class_records import ClassRecords, spots
from descent_tui.course.progress.hosted import keep_copy
from descent_tui.course.progress.report import report_of
from descent_tui.course.progress.store import Learner, Store
from descent_tui.course.progress.work import Event, Work
from descent_tui.desk.actions.action import NotHere
from descent_tui.desk.actions.lesson import follow_link
from descent_tui.desk.session import Guest, Session
from descent_tui.workshop.guest_desk import GuestDesk
from descent_tui.workshop.hosting import _log
from descent_tui.workshop.messages import Move, Reload, Rules
from descent_tui.workshop.room import News
from descent_tui.workshop.tally import question_on, tally_of
from descent_tui.workshop.tally_text import tally_text
from tests.course.test_records import DOWN, UP, School


class Class(School):
    def __init__(self, tmp_path, capsys):
        super().__init__(tmp_path / "course", None, capsys)
        self.dir = tmp_path / "class"
        self.store = Store.open(self.dir)
        self.store.set_course("c", self.folder)

    def answer(self, name, exercise, *moves):
        self.store.set_learner(learner := Learner(name, name, "secret"))
        reader = Session(Course(self.folder), Guest(learner, self.store)).reader()
        page = reader.open(*reader.find(exercise))
        for move in moves:
            keys = {"!": page.give_up, "R": page.redo}
            keys[move]() if move in keys else page.answer(move)
        return page

    def look(self, exercise, held=()):
        course = Course(self.folder)
        records = ClassRecords(self.store, [course])
        (spot,) = (s for s in spots(course, course.lessons) if s.page.exercise_id == exercise)
        entries = {
            each.name: next(e for e in report_of(records, each).exercises if e.exercise == exercise)
            for each in records.learners
        }
        return tally_of(records, question_on(spot), (), held), entries

    def marks(self, *words):
        words = ["report", "--dir", self.dir, "--by", "learner", "--format", "json", *words]
        status, (out, err) = main([*map(str, words)]), self._capsys.readouterr()
        return None if status else [each["done"] for each in json.loads(out)["learners"]], err


@pytest.fixture
def room(tmp_path, capsys):
    room = Class(tmp_path, capsys)
    with closing(room.store):
        yield room


SWAPPED = '{ text = "Up", why = "No." }, { text = "Down", right = true }'


@pytest.mark.parametrize(
    ("kind", "edit", "old", "new", "row"),
    [
        ("number", ('"35"', '"36"'), ["35"], ["36"], "36"),
        ("choice", (f"{UP}, {DOWN}", SWAPPED), ["1"], ["2"], "Down"),
        ("hand", ("rate=0.001", "rate=0.002"), ["0.44", "0.12"], ["0.88"], "new w = 0.88"),
    ],
)
def test_the_tally_marks_as_the_report_does(room, kind, edit, old, new, row):
    room.answer("ana", kind, *old)
    room.answer("bo", kind, *new)
    room.edit(*edit)
    tally, entries = room.look(kind)
    assert (tally["answers"], tally["outdated"], tally["total"]) == ({row: 1}, 1, 2)
    marks = [each["mark"] for each in tally["rows"] if each["latest"]]
    assert marks == ["under way" if kind == "hand" else "right"]
    assert entries["ana"].status == "answered an earlier version"
    assert entries["bo"].status == ("started" if kind == "hand" else "done")


def test_a_slip_in_a_table_is_named_by_the_new_numbers(room):
    room.answer("ana", "hand", "-0.44")
    room.answer("bo", "hand", "-0.77")
    named = room.look("hand")[1]["ana"].mistakes
    assert "uphill" in named
    room.edit("rate=0.001", "rate=0.00175")  # 440 × 0.00175 = 0.77
    entries = room.look("hand")[1]
    assert (entries["ana"].mistakes, entries["bo"].mistakes) == ({}, named)


def test_a_slip_stays_named_in_a_later_cell_that_the_edit_left_alone(room):
    room.answer("ana", "hand", "0.44", "-0.12")
    room.edit("data=study&rate=0.001", "data=study&rate=0.0010001")
    assert "uphill" in room.look("hand")[1]["ana"].mistakes


@pytest.mark.parametrize("kind", ["number", "hand"])
def test_asking_to_be_shown_is_no_answer(room, kind):
    room.answer("ana", kind, "!")
    tally, _ = room.look(kind)
    assert (tally["answered"], tally["shown"], tally["total"]) == (0, 1, 1)


def test_a_held_table_projects_only_the_latest_answers(room):
    room.answer("ana", "hand", "1.7", "1.2")
    tally, _ = room.look("hand", held={"hand"})
    text = " ".join(each.text for each in tally_text(tally, projected=True))
    assert "1.2" in text and "1.7" not in text


def test_a_slip_on_a_graph_is_grouped_as_in_any_table():
    course, store, ana = Course(), Store.in_memory(), Learner("ana", "Ana", "secret")
    store.set_learner(ana)
    reader = Session(course, Guest(ana, store)).reader()
    every = spots(course, [course.lesson("backprop")])
    graphs = [s for s in every if s.page.exercise and s.page.exercise.kind == "backprop"]
    assert graphs
    for spot in graphs:
        reader.open(*reader.find(f"backprop/{spot.page.id}")).answer("98765")
        tally = tally_of(ClassRecords(store, [course]), question_on(spot), (), ())
        assert "Other answers" in [each.text for each in tally_text(tally)], spot.page.id


def test_an_edit_changes_no_mark_until_the_class_has_it(room):
    room.answer("ana", "number", "35")
    keep_copy(Course(room.folder), room.dir)
    assert room.marks() == ([1], "")
    for edit in (("## goal", "```exercise\n## goal"), ('"35"', '"360"')):
        room.edit(*edit)
        done, warning = room.marks()
        assert done == [1] and "has been edited" in warning
    assert room.marks("--course", room.folder) == ([0], "")
    keep_copy(Course(room.folder), room.dir)
    shutil.rmtree(room.folder)
    assert room.marks() == ([0], "")


def test_with_no_copy_a_faulty_course_gives_no_marks(room):
    room.answer("ana", "number", "35")
    room.edit("## goal", "```exercise\n## goal")
    done, complaint = room.marks()
    assert done is None and "a.md:" in complaint


def said(tally):
    return [f"{each.bullet[0]}{each.text}".strip() for each in tally_text(tally)]


@pytest.mark.parametrize("into", ["ana", "bo"])
@pytest.mark.parametrize(
    ("kind", "right", "other", "row", "attempts"),
    [
        ("choice", ["1"], ["2"], "Up", 2),
        ("choice", ["1"], ["2", "R"], "Up", 2),
        ("number", ["1", "R", "35"], ["R", "7"], "35", 3),
        ("hand", ["0.44", "0.12"], ["0.44", "9"], "finished", 2),
        ("hand", ["0.44", "0.12"], ["0.44", "R"], "finished", 1),
    ],
)
def test_what_either_name_finished_stays_finished(room, into, kind, right, other, row, attempts):
    room.answer("ana", kind, *right)
    room.answer("bo", kind, *other)
    room.store.merge("bo" if into == "ana" else "ana", Learner(into, into, "secret"))
    (tally, entries), work = room.look(kind), room.answer(into, kind).work
    entry, answer = entries[into], "0.12" if kind == "hand" else row
    assert (tally["answers"], tally["finished"]) == ({row: 1}, 1)
    assert (entry.status, entry.answer, entry.attempts) == ("done", answer, attempts)
    assert (work.status, work.last_text) == ("done", answer)
    assert entry.right_cells == (["new w = 0.44", "new b = 0.12"] if kind == "hand" else [])


def test_a_tables_tally_tells_finished_from_under_way(room):
    room.answer("ana", "hand", "0.44")
    lines = said(room.look("hand")[0])
    assert "0 of 1 have finished. 1 under way." in lines and "✓" not in str(lines)
    room.answer("bo", "hand", "0.44", "0.12")
    lines = set(said(room.look("hand")[0]))
    assert {"1 of 2 have finished. 1 under way.", "1  ✓ Right"} <= lines


def test_a_slip_is_tallied_by_its_row_and_under_each_mistake_that_is_reported(room):
    room.edit('["update"]', '["square"]')
    page = room.answer("ana", "hand")
    square = float(page.exercise.key(page.context)[0])
    room.answer("ana", "hand", f"{-square:g}")
    ((_, _, course, name, slip),) = room.store.records("ana")
    both = slip._replace(mistakes=("negative-square", "doubled"), uid="")
    room.store.set_learner(Learner("bo", "bo", "secret"))
    room.store.add("bo", course, [(name, both)])
    tally, entries = room.look("hand")
    assert tally["answers"] == {f"e² in row 1 = {-square:g}": 2}
    for name, count in (("negative-square", 2), ("doubled", 1)):
        assert sum(name in entry.mistakes for entry in entries.values()) == count
        assert f"{count}  {BY_ID[name].title}" in said(tally)


@pytest.mark.parametrize(
    ("kind", "edit", "moves", "attempts"),
    [
        ("number", ('"35"', '"36"'), ["1", "35"], 2),
        ("hand", ("rate=0.001", "rate=0.002"), ["0.44", "0.12"], 1),
    ],
)
def test_an_edit_erases_no_attempt(room, kind, edit, moves, attempts):
    room.answer("ana", kind, *moves)
    room.edit(*edit)
    assert room.look(kind)[1]["ana"].attempts == attempts


def test_a_learner_hears_that_a_miss_became_right_and_that_a_held_answer_is_in(room, monkeypatch):
    monkeypatch.chdir(room.folder)  # a reload changes it
    room.answer("ana", "number", "36")
    session = Session(Course(room.folder), Guest(Learner("ana", "ana", "secret"), room.store))
    desk = GuestDesk(session, lambda _: None)
    room.edit('"35"', '"36"')
    with desk.attempt():
        desk.obey(Reload(str(room.folder)))
    assert "this exercise is done" in desk.dialogs.notice.text
    desk.obey(Rules(held={"choice": 0.0}))
    desk.obey(Move(page="a/choice"))
    desk.page.answer("1")
    with pytest.raises(NotHere, match="just one"):
        follow_link(desk, 1)


def test_a_cell_that_is_entered_again_counts_while_the_table_is_open():
    entries = [Event("right", text, "update 0") for text in ("0.44", "0.4")]
    assert Work.of(entries).last_text == "0.4"


def test_the_log_gives_the_time_of_the_news(capsys):
    _log(News("Old.", at=86400 * 180))
    assert capsys.readouterr().out.startswith("1970-06-")


def test_a_merged_miss_after_the_right_answer_is_listed_after_it(room):
    room.answer("kim", "number", "30", "35")
    room.answer("kim2", "number", "12")
    room.store.merge("kim2", Learner("kim", "kim", "secret"))
    entry = room.look("number")[1]["kim"]
    assert (entry.earlier_answers, entry.answer, entry.later_answers) == (["30"], "35", ["12"])


def test_a_draft_is_reported_after_its_question_has_become_a_number(room):
    room.answer("ana", "number")
    room.store.set_draft("ana", "c", "number", "half a thought")
    assert room.look("number")[1]["ana"].draft == "half a thought"


def test_a_shown_cell_counts_after_a_merge_with_one_who_had_typed_it(room):
    room.answer("kim2", "hand", "0.44")
    room.answer("kim", "hand", "!")
    room.store.merge("kim2", Learner("kim", "kim", "secret"))
    entry = room.look("hand")[1]["kim"]
    assert (entry.cells_shown, entry.right_cells) == (1, ["new w = 0.44"])


def test_a_shown_cell_counts_after_its_table_has_changed(room):
    room.answer("ana", "hand", "!")
    room.edit("rate=0.001", "rate=0.002")
    assert room.look("hand")[1]["ana"].cells_shown == 1


def test_a_typed_cell_is_listed_once_after_a_merge_with_one_who_was_shown_it(room):
    room.answer("kim2", "hand", "!")
    room.answer("kim3", "hand", "0.44")
    room.answer("kim", "hand", "0.44", "0.12")
    for other in ("kim2", "kim3"):
        room.store.merge(other, Learner("kim", "kim", "secret"))
    entry = room.look("hand")[1]["kim"]
    assert (entry.cells_shown, entry.right_cells) == (1, ["new w = 0.44", "new b = 0.12"])

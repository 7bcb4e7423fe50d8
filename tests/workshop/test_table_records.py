"""The record of a table stays true through merges, imports and edits."""

import random
from contextlib import closing
from dataclasses import replace

import pytest

from descent_tui.course.content.lessons import Course
from descent_tui.course.progress.store import Learner
from descent_tui.desk.session import Guest, Session
from descent_tui.workshop.guest_desk import GuestDesk
from descent_tui.workshop.messages import Reload, Renamed
from tests.workshop.test_same_marks import Class

KEY = ["0.44", "0.12"]
SAME_ANSWERS = "rate=0.001", "rate=0.0010001"


@pytest.fixture
def school(tmp_path, capsys):
    school = Class(tmp_path, capsys)
    with closing(school.store):
        yield school


def merged(school, *turns):
    for name, *moves in turns:
        school.answer(name, "hand", *moves)
    school.store.merge("y", Learner("x", "x", "secret"))
    tally, entries = school.look("hand")
    return tally, entries["x"]


def test_typing_a_cell_that_was_shown_does_not_earn_done(school):
    tally, entry = merged(school, ("y", "!"), ("x", "0.44"), ("y", "!"))
    assert (entry.status, entry.solution_shown, entry.answer) == ("solution shown", True, "0.44")
    assert (tally["finished"], tally["shown"]) == (1, 0)
    assert school.answer("x", "hand").work.status == "solution shown"


def test_what_came_after_the_finish_is_listed_as_such(school):
    _, entry = merged(school, ("x", *KEY), ("y", "-0.44", "!", "!"))
    assert (entry.status, entry.first_try, entry.solution_shown) == ("done", True, True)
    assert (entry.slips, entry.later_answers, entry.attempts) == ([], ["new w = -0.44"], 2)


def test_an_edit_outdates_a_repeated_cell_that_is_now_wrong(school):
    merged(school, ("y", "0.88"), ("x", "0.44"))
    school.edit("rate=0.001", "rate=0.002")
    entry = school.look("hand")[1]["x"]
    assert (entry.right_cells, entry.outdated_answers) == (["new w = 0.88"], ["new w = 0.44"])


def test_misses_that_chased_the_old_key_do_not_spoil_a_first_try(school):
    school.answer("x", "hand", "0.88", "9")
    school.edit("rate=0.001", "rate=0.002")
    school.answer("x", "hand", "0.24")
    entry = school.look("hand")[1]["x"]
    assert (entry.first_try, entry.slips) == (True, [])


@pytest.mark.parametrize("seed", range(60))
def test_any_two_histories_come_to_one_true_record(school, seed):
    dice, at = random.Random(seed), {"x": 0, "y": 0}
    turns, typed, shown, slips, later = [("x",), ("y",)], set(), set(), 0, 0
    ending = None
    for _ in range(dice.randint(1, 7)):
        name = dice.choice("xy")
        if at[name] == len(KEY):
            continue
        cell = at[name]
        move = dice.choice([KEY[cell], "!", "-0.44"])
        if move == "-0.44" and (name, move) in turns:  # a second would bring smaller questions
            continue
        turns.append((name, move))
        if move == "-0.44":
            slips, later = slips + (not ending), later + bool(ending)
            continue
        (shown if move == "!" else typed).add(cell)
        at[name] += 1
        if at[name] == len(KEY) and not ending:
            is_first_try = not (slips or shown)
            ending = "solution shown" if len(shown) == len(KEY) else "done", is_first_try
    tally, entry = merged(school, *turns)
    assert (entry.status, entry.first_try) == (ending or ("started", False))
    counts = len(entry.right_cells), len(entry.slips), len(entry.later_answers)
    assert counts == (len(typed), slips, later)
    assert entry.solution_shown == (len(shown) == len(KEY))
    has_answered = bool(typed or slips or later)
    assert (tally["answered"], tally["shown"]) == (has_answered, not has_answered)
    assert tally["finished"] == (has_answered and bool(ending))
    assert school.answer("x", "hand").work.status == entry.status

    school.edit(*SAME_ANSWERS)
    tally_now, entries = school.look("hand")
    assert replace(entries["x"], mistakes=entry.mistakes) == entry
    assert tally_now["answers"] == tally["answers"]


@pytest.mark.parametrize(("other", "kept"), [([], "0.4"), (["0.44"], "")])
def test_half_a_number_stays_only_in_its_own_cell(school, other, kept):
    school.answer("y", "hand", *other)
    desk = typing_at(school, "0.4")
    school.store.merge("y", Learner("x", "x", "secret"))
    with desk.attempt():
        desk.obey(Renamed("x"))
    assert desk.dialogs.prompt.text == kept
    assert ("You had typed 0.4" in desk.dialogs.notice.text) == (not kept)


def test_nor_does_it_move_to_a_cell_that_an_edit_reopens(school, monkeypatch):
    monkeypatch.chdir(school.folder)  # a reload changes it
    desk = typing_at(school, "0.1", "0.44")
    school.edit("rate=0.001", "rate=0.002")
    with desk.attempt():
        desk.obey(Reload(str(school.folder)))
    assert desk.dialogs.prompt.text == ""


def typing_at(school, text, *before):
    school.answer("x", "hand", *before)
    session = Session(Course(school.folder), Guest(Learner("x", "x", "secret"), school.store))
    desk = GuestDesk(session, lambda _: None)
    desk.answers.start()
    desk.dialogs.prompt.insert(text)
    return desk


@pytest.mark.parametrize(
    ("moves", "slips", "with_help"),
    [(["0.44", "-0.12", "0.12"], ["new b = -0.12"], False), (["0.44", "!"], [], True)],
)
def test_an_edit_erases_no_slip_or_help_in_a_later_cell(school, moves, slips, with_help):
    school.answer("x", "hand", *moves)
    school.edit("rate=0.001", "rate=0.002")
    assert school.look("hand")[1]["x"].status == "answered an earlier version"
    school.answer("x", "hand", "0.88", "0.24")
    entry = school.look("hand")[1]["x"]
    assert (entry.status, entry.first_try) == ("done", False)
    assert (entry.slips, entry.with_help) == (slips, with_help)


def test_a_table_that_an_edit_reopens_is_tallied_once_whatever_came_last(school):
    merged(school, ("x", "0.44"), ("y", "7"))
    school.answer("z", "hand", "!", "0.12")
    school.edit("rate=0.001", "rate=0.002")
    tally, _ = school.look("hand")
    assert (tally["answered"], tally["outdated"], tally["shown"]) == (0, 2, 0)
    assert school.answer("x", "hand").work.is_outdated


def test_a_data_sets_new_rate_reaches_the_open_lab(school, monkeypatch):
    monkeypatch.chdir(school.folder)
    (data := school.folder / "datasets").mkdir()
    (data / "fares.csv").write_text("km,fare\n1,5\n2,7\n4,11\n")
    (data / "datasets.toml").write_text("[fares]\nrate = 0.02")
    school.edit("data=study&rate=0.001", "data=fares")
    desk = typing_at(school, "")
    (data / "datasets.toml").write_text("[fares]\nrate = 0.01")
    with desk.attempt():
        desk.obey(Reload(str(school.folder)))
    assert desk.lab.plan.rate == 0.01


def test_a_table_that_was_finished_elsewhere_says_so(school):
    here = school.answer("x", "hand")
    school.answer("x", "hand", *KEY)
    here.answer("-0.44")
    assert not here.is_open and "already finished" in here.feedback.message


def test_slips_that_were_put_right_do_not_follow_a_cell_that_reopens(school):
    school.answer("x", "hand", "7", "8", *KEY)
    school.edit("rate=0.001", "rate=0.002")
    page = school.answer("x", "hand")
    assert not (page.filling.aside or page.work.answers)
    assert school.look("hand")[1]["x"].slips == ["new w = 7", "new w = 8"]


def test_a_shown_cell_that_an_edit_removes_is_no_help_in_the_tally_either(school):
    school.edit('["update"]', '["gradient", "update"]')
    school.answer("x", "hand", "-440", "-120", "!", "!")
    school.edit('["update"]', '["gradient"]')
    tally, entries = school.look("hand")
    assert (entries["x"].first_try, tally["answers"]) == (True, {"finished": 1})

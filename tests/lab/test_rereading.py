"""`x`, `missing` and `encoding` in links, in the setup menu and while a file is being opened."""

import pytest

from descent_tui.course.progress.store import Learner, Store
from descent_tui.desk.session import Guest, Session
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Catalog
from descent_tui.lab.links import followed
from descent_tui.lab.state import Lab
from tests.learner import lab_desk, sitting_at
from tests.plain.test_plain import Listener

GAPS = "temp,wet\n1,3\n2,-200\n3,7\n4,8\n5,-200\n6,14\n"
WORDS = "temp,wet\n1,3\n2,oops\n3,7\n4,8\n5,9\n"
RUSSIAN = "часы,балл\n1,3\n2,5\n4,8\n"


@pytest.fixture
def catalog(tmp_path):
    (tmp_path / "air.csv").write_text("a,b,y\n1,5,3\n2,1,-200\n3,4,7\n4,2,99\n5,9,4\n7,3,6\n")
    (tmp_path / "marks.csv").write_text(RUSSIAN, encoding="cp1251")
    (tmp_path / "datasets.toml").write_text('[air]\nx = ["a"]\ny = "y"\n')
    return Catalog((tmp_path,))


def linked(catalog, *links):
    lab = Lab.of(catalog.source("air"))
    for link in links:
        lab = followed(lab, link, catalog)
    return lab


def opened(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.csv"
    path.write_text(text, encoding=encoding)
    listener = Listener(lab_desk())
    return listener, listener.types("open", "1", str(path))


def test_links_read_a_courses_file_in_another_way(catalog):
    data = linked(catalog, "start=1,2&missing=-200;99", "x=all").data
    assert (data.input_names, data.targets.tolist()) == (("a", "b"), [3, 7, 4, 6])
    assert linked(catalog, "x=b&start=1,2").plan.start == (1, 2)
    assert len(linked(catalog, "missing=-200", "missing=").data) == 6
    assert linked(catalog, "data=marks&encoding=cp1251").data.target_name == "балл"
    assert linked(catalog, "x=b").data is linked(catalog, "x=b").data


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("data=xor&x=all", "xor comes from none"),
        ("function=x^2&missing=1", "nothing to a formula"),
        ("x=marks.csv", "has no column"),
        ("encoding=marks.csv", "no encoding called"),
    ],
)
def test_a_link_that_cannot_be_followed_says_why(catalog, link, reason):
    with pytest.raises(InputError, match=reason):
        linked(catalog, link)


def test_the_note_on_a_gap_can_be_followed_and_undone(tmp_path):
    listener, said = opened(tmp_path, GAPS)
    assert 'To give --missing here, go to the end of "setup"' in said
    assert "--missing" not in listener.types("l2 0.5", "missing -200")
    assert listener.desk.lab.data.targets.tolist() == [3, 7, 8, 14]
    assert listener.desk.lab.options["l2"] == "0.5"
    listener.types("undo")
    assert len(listener.desk.lab.data) == 6


async def test_the_setup_menu_takes_an_encoding(tmp_path):
    listener, _ = opened(tmp_path, RUSSIAN, "cp1251")
    async with sitting_at(listener.desk, (80, 24)) as learner:
        await learner.press("O")
        await learner.choose("encoding")
        await learner.enter("cp1251")
        await learner.finish_work()
        assert "балл" in learner.screen_text()


@pytest.mark.parametrize(
    ("text", "encoding", "answer", "rows"),
    [(WORDS, "utf-8", "oops", 4), (GAPS, "utf-16-le", "utf-16-le", 6)],
)
def test_a_file_that_is_refused_offers_the_way_in(tmp_path, text, encoding, answer, rows):
    listener, said = opened(tmp_path, text, encoding)
    assert "1. Give the " in said
    listener.types("1", answer)
    assert (listener.desk.lab.data.name, len(listener.desk.lab.data)) == ("mine.csv", rows)
    assert listener.desk.dialogs.menu is None


def test_garbled_names_can_be_mended_before_columns_are_chosen(tmp_path):
    listener, said = opened(tmp_path, "часы,сон,балл\n1,2,3\n2,1,5\n4,7,8\n", "cp1251")
    assert "4. Give the file's encoding" in said
    assert "3. балл" in listener.types("4", "cp1251")


def test_edits_are_kept_when_the_file_is_read_again():
    listener = Listener(lab_desk())
    listener.types("edit", "2", "", "missing 20")
    assert listener.desk.lab.data.targets.tolist() == [40, 60, 80, 100]
    assert listener.desk.edits.waiting[0].data.targets[0] == 40


def test_a_guests_pasted_rows_are_never_taken_for_a_files_name():
    session = Session(guest=Guest(Learner("a", "A", ""), Store.in_memory()))
    listener = Listener(lab_desk(session=session), later=GAPS.partition("\n")[2] + "\n")
    listener.types("open", "1", "temp,wet", "missing -200")
    assert listener.desk.lab.data.targets.tolist() == [3, 7, 8, 14]
    assert "cannot be set" in listener.types("encoding cp1251")

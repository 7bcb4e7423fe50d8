"""`descent-tui class`, against a real server and real SSH clients."""

import asyncio
import json
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from functools import partial

import asyncssh
import pytest

from descent_tui.course.progress.store import FILE_NAME, Holdings, Learner, Place, Store
from descent_tui.course.progress.work import Event
from descent_tui.errors import InputError
from descent_tui.workshop.control import Control, connect_in
from descent_tui.workshop.credentials import hashed
from tests.workshop.classroom import COURSE, FIRST_PAGE, PATIENCE, PIN, Served, descent, until

A_CHOICE = """
## A choice

```exercise
kind = "choice"
id = "pick"
question = "Which way?"
options = [{ text = "Up", why = "That climbs." }, { text = "Down", right = true }]
```

Downhill it is.
"""


def asker(server):
    """The command's own channel, without a process for each use."""
    return Control(partial(connect_in, server.folder)).ask


async def command(server, *words, status=0):
    done = await asyncio.to_thread(descent, "class", *words, "--dir", server.folder)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


async def overview_when(server, holds):
    async with asyncio.timeout(PATIENCE):
        while not holds(overview := await asker(server)("overview")):
            await asyncio.sleep(0.05)
    return overview


@pytest.fixture
def course(tmp_path):
    folder = shutil.copytree(COURSE, tmp_path / "course")
    with (folder / "lessons" / "one.md").open("a") as lesson:
        lesson.write(A_CHOICE)
    return folder


async def test_the_tally_counts_those_who_left_and_latecomers_arrive(serve, visitors):
    server = await serve()
    ana = await visitors.join(server.port, "Ana", term=None)
    await command(server, "goto", "one/a-number")
    await ana.reads("ten times three")
    bo = await visitors.join(server.port, "Bo")
    cy, di = [await visitors.join(server.port, name, term=None) for name in ("Cy", "Di")]
    await bo.sees("ten times three")
    ana.type("30\n35\nnext\nquit\n")
    cy.type("30\nquit\n")
    bo.type("30\r")
    di.type("hand\n")
    await asyncio.gather(ana.leaves(), cy.leaves(), bo.sees("five out"), di.reads("hand is up"))

    tally = json.loads(await command(server, "tally", "--format", "json"))
    assert (tally["answers"], tally["answered"], tally["total"]) == ({"30": 2, "35": 1}, 3, 4)
    assert "2  Bias left out (3 at first)" in await command(server, "tally")
    listed = json.loads(await command(server, "list", "--format", "json"))["learners"]
    fields = ("name", "online", "lesson", "page", "stuck", "hand")
    assert [tuple(map(each.get, fields)) for each in listed] == [
        ("Di", True, "one", "a-number", False, True),
        ("Bo", True, "one", "a-number", False, False),
        ("Ana", False, "one", "a-note", False, False),
        ("Cy", False, "one", "a-number", False, False),
    ]
    assert "HAND UP" in await command(server)
    await command(server, "lower-hand", "di")
    await di.reads("has seen your hand")
    again = await visitors.join(server.port, "Ana", term=None)  # who is not pulled back
    await again.reads("Write something down")


async def test_a_held_answer_is_marked_at_the_reveal_even_after_a_restart(serve, visitors, course):
    server = await serve(course=course)
    await asker(server)("goto", page="1/5")
    await command(server, "hold")
    ana, bo = (
        await visitors.join(server.port, "Ana"),
        await visitors.join(server.port, "Bo", term=None),
    )
    bo.type("solution\n1\n2\nredo\n")
    await bo.reads("holding this answer back")
    await bo.reads("Your answer is in: Up.")
    await bo.reads("You can give one answer")
    await until(lambda: bo.output_text().count("this answer back") == 2, bo.output_text)
    ana.type("2")
    await ana.sees("Your answer is in: Down.")
    await overview_when(server, lambda o: o["tally"]["answers"] == {"Up": 1, "Down": 1})
    assert "climbs" not in bo.output_text() and "Downhill it is" not in ana.output_text()
    bo.type("quit\n")
    assert await bo.leaves() == 0
    server.process.kill()
    server.process.wait()

    server = await serve(course=course)  # over the socket that was left behind
    ana, bo = (
        await visitors.join(server.port, "Ana"),
        await visitors.join(server.port, "Bo", term=None),
    )
    await ana.sees("Your answer is in: Down.")
    await bo.reads("Your answer is in: Up.")
    assert "Revealed 1 answer" in await command(server, "reveal")
    await ana.sees("Downhill it is.")
    await bo.reads("That climbs.")
    bo.type("2\n")
    await bo.reads("Downhill it is.")
    with pytest.raises(InputError, match="no answer to hold back"):
        await asker(server)("hold", page="one/a-note")


async def test_a_message_and_a_pause_lose_no_typing(serve, visitors):
    server = await serve()
    ana = await visitors.join(server.port, "Ana", size=(80, 24))
    bo = await visitors.join(server.port, "Bo", term=None)
    ana.type("nnahalf")
    bo.type("next\n3")
    await asyncio.gather(ana.sees("> half"), bo.reads("ten times three"))
    await command(server, "say", "[b]Look\x1b[2J up")
    await command(server, "say", "Only you", "--to", "bo")
    await command(server, "pause")
    await asyncio.gather(ana.sees("PAUSED"), bo.reads("has paused the class"))
    ana.type(" more\r")
    bo.type("5\nhand\n")
    await asyncio.gather(ana.sees("has to wait"), bo.reads("line is kept"), bo.reads("hand is up"))
    assert "> half more" in ana.text() and r"Your teacher: [b]Look\x1b[2J up" in ana.text()
    assert "to you: Only you" in bo.output_text() and "Only you" not in ana.output_text()
    assert server.answers("Ana") == server.answers("Bo") == {}
    late = await visitors.join(server.port, "Cy")
    await late.sees("PAUSED")

    await command(server, "resume")
    await asyncio.gather(ana.sees("pause is over"), bo.reads("Right."))
    ana.type("\r")
    await overview_when(server, lambda o: sum(each["done"] for each in o["learners"]) == 2)
    assert server.answers("Ana") == {"note": "half more"}
    await asker(server)("say", text="Second", to="Ana")
    await ana.sees("Second")
    assert "Look" in ana.text()
    await asker(server)("say", text="Third")
    await ana.sees("earlier)")
    ana.type("\x1b")
    await until(lambda: "Look" in ana.text() and "Third" not in ana.text(), ana.text)
    ana.type("\x1b")
    await until(lambda: "Look" not in ana.text(), ana.text)


async def test_practice_counts_towards_stuck(server, visitors):
    def is_stuck(overview):
        return any(each["name"] == "Practiser" and each["stuck"] for each in overview["learners"])

    learner = await visitors.join(server.port, "Practiser", term=None)
    learner.type("practice\n1\n98765\n98764\n98763\n")
    await overview_when(server, is_stuck)
    now = dict((await asker(server)("learner", name="practiser"))["now"])
    assert "✗ 98765" in now["Entries"] and " = " in now["Key"]


async def test_renaming_and_merging_lose_nothing_of_those_who_are_here(serve, visitors):
    server = await serve()
    first = await visitors.join(server.port, "José", term=None)
    second = await visitors.join(server.port, "Jo", pin="another one")
    first.type("next\n35\n")
    second.type("nnahalf")
    await asyncio.gather(first.reads("Right."), second.sees("> half"))
    assert "merge them" in await command(server, "rename", "Jo", "josé", status=2)
    with pytest.raises(InputError, match="nobody could type"):
        await asker(server)("rename", name="Jo", new="Pe\x1b[2Jpe")
    await command(server, "rename", "Jo", "Pepe")
    second.type(" more")
    await second.sees("> half more")

    await command(server, "merge", "José", "Pepe")
    await first.leaves()
    second.type("\r")
    await overview_when(server, lambda o: [each["done"] for each in o["learners"]] == [2])
    assert server.answers("Pepe") == {"predict": "35", "note": "half more"}
    second.type("p")
    await second.sees("✓ 35")
    await visitors.join(server.port, "José", pin="another one")
    assert await second.leaves() == 0

    pin = (await command(server, "reset-pin", "Jo")).split("now ")[1][:6]
    pepe = await visitors.join(server.port, "Pepe", pin=pin)
    await command(server, "remove", "Pepe")
    await pepe.leaves()
    assert "removed" in await visitors.refusal(server.port, "Jo", pin=pin)
    assert "Nobody in this class" in await command(server, "remove", "Zed", status=2)


def test_a_merge_keeps_both_drafts_and_the_later_place():
    with closing(Store.in_memory()) as store:
        shared = "sum", Event("wrong", "1", uid="in both")
        for key, page in (("into", "early"), ("from", "late")):
            store.set_learner(Learner(key, key, key))
            store.set_place(key, "c", "one", page)
            store.set_draft(key, "c", "note", f"by {key}")
            store.add(key, "c", [shared, ("sum", Event("wrong", key))])
        store.merge("from", Learner("into", "Into", "secret"))
        store.merge("into", Learner("last", "Last", "secret"))
        assert [each.event.text for each in store.records("last")] == ["1", "into", "from"]
        assert [(each.learner, each.page) for each in store.places()] == [("last", "late")]
        assert store.draft("last", "c", "note") == "by into by from"
        assert store.aliases() == {"from": "last", "into": "last"}


async def test_kill_9_in_the_middle_of_a_merge_changes_nothing(serve, visitors, tmp_path):
    """A trigger stalls the merge after it has moved more work than SQLite holds in memory."""
    folder, count = tmp_path / "class", 4000
    with closing(Store.open(folder)) as store:
        for name in ("ana", "bo"):
            store.set_learner(Learner(name, name, hashed(PIN)))
            store.add(name, "small", [("note", Event("kept", name * 500, done=True))] * count)
    path = folder / FILE_NAME
    with closing(sqlite3.connect(path)) as file:
        endless = "SELECT count(*) FROM events a, events b, events c"
        file.execute(f"CREATE TRIGGER stall AFTER DELETE ON learners BEGIN {endless}; END")
    server = await serve()
    await visitors.join(server.port, "ana", term=None)
    journal = folder / f"{FILE_NAME}-journal"
    merging = asyncio.create_task(asker(server)("merge", name="ana", into="bo"))
    await until(lambda: journal.stat().st_size > 4_000_000)
    server.process.kill()
    with pytest.raises(InputError, match="stopped"):
        await merging
    server.process.wait()
    assert "No workshop is running" in await command(server, "list", status=2)

    server = await serve()
    with closing(sqlite3.connect(path)) as file:
        owners = "SELECT learner, count(*) FROM events GROUP BY learner"
        assert file.execute(owners).fetchall() == [("ana", count), ("bo", count)]
        file.execute("DROP TRIGGER stall")
        await asker(server)("merge", name="ana", into="bo")
        assert file.execute(owners).fetchall() == [("bo", 2 * count)]


async def test_reload_takes_an_edit_and_refuses_a_fault(serve, visitors, course):
    server = await serve(course=course)
    lesson = course / "lessons" / "one.md"
    text = lesson.read_text()
    ana, bo = (
        await visitors.join(server.port, "Ana"),
        await visitors.join(server.port, "Bo", term=None),
    )
    typist = await visitors.join(server.port, "Cy")
    typist.type("nnahalf")
    await typist.sees("> half")

    lesson.write_text(text.replace('equals = "35"', 'equals = "35 +"').replace(FIRST_PAGE, "Bad"))
    assert "one.md:" in await command(server, "reload", status=2)
    await (await visitors.join(server.port, "Di")).sees(FIRST_PAGE)
    report = descent("report", "--dir", server.folder, "--by", "learner")
    assert "0/7" in report.stdout and "has been edited" in report.stderr

    lesson.write_text(text.replace(FIRST_PAGE, "A new start.").replace("something down", "it all"))
    await command(server, "reload")
    assert not descent("report", "--dir", server.folder).stderr
    await asyncio.gather(ana.sees("A new start."), bo.reads("A new start."))
    await (await visitors.join(server.port, "Ed")).sees("A new start.")
    typist.type(" more\r")
    await typist.sees("Write it all")
    assert server.answers("Cy") == {"note": "half more"}

    manifest = course / "course.toml"
    manifest.write_text(manifest.read_text().replace('"small"', '"other"'))
    with pytest.raises(InputError, match="id has changed"):
        await asker(server)("reload")


async def test_only_the_owner_reaches_the_channel_however_long_its_path(tmp_path, visitors):
    folder = tmp_path / ("long" * 40) / "class"
    folder.mkdir(parents=True, mode=0o755)
    (folder / "notes.txt").touch()  # so that the folder keeps its own permissions
    server = Served(folder)
    visitors.callback(server.stop)
    await server.ready()
    assert (await asker(server)("overview"))["learners"] == []
    assert stat.S_IMODE((folder / "control").stat().st_mode) == 0o700
    connection = await visitors.connect(server.port, "Ana")
    with pytest.raises(asyncssh.ChannelOpenError, match="refused"):
        await connection.open_unix_connection(str(folder / "control" / "socket"))
    for name, arguments in (("close", {}), ("say", {"words": "x"}), ("say", {"text": "x" * 301})):
        with pytest.raises(InputError):
            await asker(server)(name, **arguments)


async def test_plain_mode_tells_of_a_reload_that_waits_for_an_answer(serve, visitors, course):
    server = await serve(course=course)
    bo = await visitors.join(server.port, "Bo", term=None)
    bo.type("next\n30\n")
    await bo.reads("You left the five out.")
    lesson = course / "lessons" / "one.md"
    text = lesson.read_text().replace('text = "30"', 'text = "31"')
    lesson.write_text(text.replace('equals = "35"', 'equals = "30"'))
    await command(server, "reload")
    await bo.reads("just press Enter")
    bo.type("\n")
    await bo.reads("this exercise is done")


async def test_a_learner_whose_reload_waits_is_listed_on_the_renamed_page(serve, visitors, course):
    server = await serve(course=course)
    bo = await visitors.join(server.port, "Bo", term=None)
    bo.type("next\n30\n")
    await bo.reads("You left the five out.")
    lesson = course / "lessons" / "one.md"
    lesson.write_text(lesson.read_text().replace("## A number", "## A sum"))
    await command(server, "reload")
    (row,) = (await asker(server)("overview"))["learners"]
    assert row["page"] == "a-sum"


async def test_an_edited_data_set_waits_for_the_reload(serve, visitors, course):
    data = course / "datasets" / "flat.csv"
    data.write_text("x,y\n1,111\n2,111\n")
    server = await serve(course=course)
    data.write_text("x,y\n1,777\n2,777\n")
    bo = await visitors.join(server.port, "Bo", term=None)
    bo.type("open flat\ntable\n")
    await bo.reads("111")
    await command(server, "reload")
    cy = await visitors.join(server.port, "Cy", term=None)
    cy.type("open flat\ntable\n")
    await cy.reads("777")


async def test_a_page_beyond_a_learners_share_leaves_the_class_list_working(serve, course):
    lesson = course / "lessons" / "one.md"
    too_long = "## A number\n\n```lab\nsteps=200000\n```"
    lesson.write_text(lesson.read_text().replace("## A number", too_long))
    overview = await asker(await serve(course=course))("overview", page="1/2")
    assert "at most 100,000 updates" in overview["tally"]["question"]


async def test_a_half_typed_number_is_marked_by_the_reloaded_key(serve, visitors, course):
    server = await serve(course=course)
    ana = await visitors.join(server.port, "Ana")
    ana.type("n3")
    await ana.sees("> 3")
    lesson = course / "lessons" / "one.md"
    lesson.write_text(lesson.read_text().replace('"35"', '"36"').replace("five?", "six?"))
    lesson.write_text(lesson.read_text().replace("## A number", "## A sum"))
    assert 'No page now has the id "a-number"' in await command(server, "reload")
    await ana.sees("plus six?")
    ana.type("6\r")
    await ana.sees("✓ 36")


async def test_a_merge_shows_both_drafts_and_keeps_the_old_name(serve, visitors):
    server = await serve()
    pat, other = [await visitors.join(server.port, name) for name in ("Pat", "Pat2")]
    await visitors.join(server.port, "Gus", term=None)
    pat.type("nnaone")
    other.type("nnatwo")
    await asyncio.gather(pat.sees("> one"), other.sees("> two"))
    await command(server, "merge", "Pat2", "Pat")
    await pat.sees("> one two")
    pat.type(" three")
    await pat.sees("> one two three")
    assert "was the name of Pat," in await command(server, "rename", "Gus", "pat2", status=2)
    await command(server, "rename", "Pat", "Pat2")


async def test_an_import_does_not_move_someone_who_is_here(serve, visitors):
    server = await serve()
    await visitors.join(server.port, "Ana")
    await overview_when(server, lambda o: o["learners"][0]["page"] == "the-start")
    with closing(Store.open(server.folder)) as store:
        at_home = Place("", "small", "one", "by-hand", time.time() + 1)
        assert store.take_in("ana", Holdings([], [at_home], []), time.time()) == 1
    overview = await asker(server)("overview")
    assert overview["learners"][0]["page"] == overview["tally"]["page"] == "the-start"


async def test_an_answer_in_words_may_start_with_an_equals_sign(serve, visitors):
    server = await serve()
    bo = await visitors.join(server.port, "Bo", term=None)
    bo.type("next\nnext\nanswer =SUM(1,2)\nquit\n")
    await bo.leaves()
    assert server.answers("Bo") == {"note": "=SUM(1,2)"}

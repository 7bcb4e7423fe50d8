"""The teacher's screen, over a real workshop."""

import os
import re
import subprocess
from contextlib import asynccontextmanager, closing

import psutil
import pytest
from rich.cells import cell_len

from benchmarks import pty_probe
from descent_tui.course.progress import store
from descent_tui.course.progress.work import Event
from descent_tui.text.terminal import Terminal
from descent_tui.workshop.control import Control
from descent_tui.workshop.hosting import Plan, opened
from descent_tui.workshop.view.app import ClassApp
from descent_tui.workshop.view.dialogs import number_typed
from descent_tui.workshop.view.poster import poster
from tests.learner import Learner
from tests.workshop.classroom import CODE, COMMAND, COURSE, FIRST_PAGE, PATIENCE, all_end, until


class Teacher(Learner):
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.port = self.app.hosted.invitation.port

    async def sees(self, pattern):
        return await until(lambda: re.search(pattern, self.screen_text()), self.screen_text)

    async def picks(self, key, title, *keys):
        """Open a dialog, and answer it."""
        await self.press(*filter(None, [key]))
        await self.sees(title)
        await self.press(*keys, "enter")


@asynccontextmanager
async def teaching(folder, size=(120, 40), terminal=None):
    with opened(Plan(folder, COURSE, code=CODE, size=10)) as workshop:
        app = ClassApp(Control(workshop.server.connect), terminal or Terminal(), workshop)
        async with app.run_test(size=size) as pilot:
            yield Teacher(pilot)


@pytest.fixture(autouse=True)
def no_long_goodbyes(monkeypatch):
    """These learners share the teacher's thread, so cannot hang up while the server waits."""
    monkeypatch.setattr("descent_tui.workshop.server._GOODBYE_SECONDS", 0)


async def test_the_class_is_live_and_the_projector_names_nobody(tmp_path, visitors):
    async with teaching(tmp_path) as teacher:
        await teacher.sees(rf"ssh -p {teacher.port} yourname@127.0.0.1 +Room code: {CODE}")
        assert "█" in teacher.screen_text()
        ana = await visitors.join(teacher.port, "Ana")
        zed = await visitors.join(teacher.port, "[b]Zed[/]")
        ana.type("na30\r35\rna[@click=app.quit]=1+1\r")
        zed.type("na30\r31\r32\r")
        await teacher.sees(r"\[b\]Zed\[/\] +1.2 A number +\S+ min +0/6 +3 wrong \[forgot-bias\]")
        await teacher.sees(r"Zed.*\n.*Ana +1.3 A note +\S+ min +2/6")  # the stuck come first
        await teacher.sees(r"2 here +1 stuck")
        await teacher.press("m")
        await teacher.sees(r"A number.*\n. +2 +Bias left out \[forgot-bias\]")

        await teacher.press("escape", "down", "enter")
        await teacher.sees(r"(?s)─ Ana \(.*30; 35.*Wrote: \[@click=app.quit\]=1\+1")

        await teacher.press("p")
        for _ in range(5):
            await visitors.refusal(teacher.port, "Ana", pin="0000")
        await until(lambda: "Ana" in str(teacher.app.class_screen.overview["warnings"]))
        for key in ("enter", *"rxnjditwm", "right", "escape", "g", "escape", "q", "escape"):
            await teacher.press(key)
            assert not re.search(r"(?<![\w+/:])(Ana|Zed)\b", teacher.screen_text())
        await teacher.press("p")
        await teacher.sees("Ana")
        zed.type("\x03")
        await teacher.sees(r"Zed.*\(away\)")


async def test_bringing_the_class_waits_for_whoever_is_typing(tmp_path, visitors):
    async with teaching(tmp_path) as teacher:
        idle, typist = [await visitors.join(teacher.port, name) for name in ("Idle", "Typist")]
        plain, answerer = [await visitors.join(teacher.port, n, term=None) for n in ("Pia", "Quin")]
        typist.type("nnahalf a")
        answerer.type("next\n3")
        await typist.sees("half a")
        await answerer.reads("ten times three")
        await teacher.sees("4 here")

        await teacher.picks("g", "which lesson", "down")
        await teacher.picks(None, "which page")
        await idle.sees("Why subtract the gradient?")
        await plain.reads("Why subtract the gradient?")
        await typist.sees("Finish typing, and you will follow")
        await answerer.reads("Press Enter to follow")
        typist.type(" thought\r")
        answerer.type("5\n")
        await typist.sees("Why subtract the gradient?")
        await answerer.reads("Why subtract the gradient?")
        await teacher.sees(r"Quin +2.1 In words +\S+ min +1/6")
        await teacher.press("pagedown", "enter")
        await teacher.sees("Wrote: half a thought")


async def test_a_small_projector_labels_its_letters_and_shows_the_pages(tmp_path, visitors):
    async with teaching(tmp_path, size=(80, 24)) as teacher:
        for name in ("Ana", "Zed"):
            (await visitors.join(teacher.port, name)).type("n")
        await teacher.press("p")
        await teacher.sees(r"(?s)own name in place of yourname:.*▌.*the room code:")
        await teacher.press("w")
        await teacher.sees(r"2 +1.2 A number")
        assert not re.search(r"(?<![\w+/:])(Ana|Zed)\b", teacher.screen_text())
        await teacher.press("escape")
        await teacher.sees("the room code:")


async def test_a_page_is_picked_by_number_and_enter_alone_follows(tmp_path, visitors):
    async with teaching(tmp_path) as teacher:
        pia = await visitors.join(teacher.port, "Pia", term=None)
        pia.type("next\n")
        await pia.reads("ten times three")
        await teacher.sees("1 here")
        await teacher.picks("g", "which lesson", "2")
        await teacher.sees("In words")
        await teacher.picks("escape", "which lesson", "1")
        await teacher.picks(None, "which page", "3")
        await pia.reads("Enter alone will do")
        pia.type("\n")
        await teacher.sees("Pia +1.3 A note")


def test_digits_add_up_to_a_number_that_the_list_has():
    reached = [""]
    for key in ("2", "7", "4", "6", "backspace", "0", "1", "0", "²"):
        reached.append(number_typed(reached[-1], key, 45))
    assert reached[1:] == ["2", "27", "4", "6", "", "", "1", "10", ""]


async def test_it_shows_drafts_and_only_the_course_being_hosted(tmp_path):
    with closing(store.Store.open(tmp_path)) as saved:
        saved.set_learner(store.Learner("ana", "Ana", "secret"))
        saved.set_place("ana", "small", "one", "a-note")
        saved.set_draft("ana", "small", "note", "half a thought")
        saved.set_place("ana", "old", "first", "page")
        saved.add("ana", "old", [("old-sum", Event("wrong", "30", mistakes=("uphill",)))])
    async with teaching(tmp_path) as teacher:
        await teacher.sees("Ana +1.3 A note")
        await teacher.press("m")
        await teacher.sees("No named mistakes to show yet")
        await teacher.press("escape", "enter")
        await teacher.sees("Draft, not handed in: half a thought")
        assert "old-sum" not in teacher.screen_text()


async def test_bringing_the_class_to_a_lab_setup(tmp_path, visitors):
    async with teaching(tmp_path) as teacher:
        ana = await visitors.join(teacher.port, "Ana")
        ana.type("nnn")
        await ana.sees("Make the update.")
        await teacher.sees("1 here")
        refusals = {"speed=1": "not a lab setting", "steps=999999": "at most", "": "Nobody was"}
        for link, refusal in refusals.items():
            await teacher.picks("l", "Type a setup", *link)
            await teacher.sees(refusal)
            await teacher.press("escape")
        await teacher.picks("l", "Type a setup", *"data=houses&rate=0.1&step=1")
        await ana.sees("0.33185")
        assert "Make the update." not in ana.text()
        await teacher.sees("Ana +The lab")


async def test_resetting_a_pin_and_removing_a_learner_lose_no_typing(tmp_path, visitors):
    async def reset_pin():
        await teacher.picks("r", "Reset the PIN", "down")
        pin = (await teacher.sees(r"PIN is now (\d{6})"))[1]
        await teacher.press("escape")
        return pin

    async with teaching(tmp_path, size=(80, 24)) as teacher:
        ana = await visitors.join(teacher.port, "Ana")
        spare = await visitors.connect(teacher.port, "Ana")
        ana.type("nnastill")
        await teacher.sees("Ana +1.3")
        pin = await reset_pin()
        assert "not the PIN" in await visitors.refusal(teacher.port, "Ana")
        assert await (await visitors.sit(spare)).leaves() == 1
        ana.type(" typing")
        await ana.sees("still typing")

        await teacher.picks("x", "Remove Ana")  # the answer that is offered first is no
        await teacher.sees("1 here")
        await teacher.picks("x", "Remove Ana", "down")
        await ana.leaves()
        assert "removed" in ana.output_text() and ana.terminal_is_sane()
        assert "removed" in await visitors.refusal(teacher.port, "Ana", pin=pin)
        await teacher.sees(r"Ana.*\(removed\)")

        ana = await visitors.join(teacher.port, "Ana", pin=await reset_pin())
        ana.type("a")
        await ana.sees("still typing")


async def test_every_view_fits_any_window_in_ascii(tmp_path, visitors):
    async with teaching(tmp_path, terminal=Terminal(ascii=True, colours=0)) as teacher:
        for name in ("李雷" * 20, "Ana"):
            (await visitors.join(teacher.port, name)).type("na30\r")
        await teacher.sees("2 +Bias left out")
        for width, height in ((10, 3), (60, 16), (80, 24), (200, 50)):
            await teacher.resize(width, height)
            for key in ("enter", "right", "escape", "m", "t", "p", "p", "escape"):
                await teacher.press(key)
                lines = teacher.screen_text().split("\n")
                assert len(lines) == height and max(map(cell_len, lines)) <= width
                assert re.sub("[╭╮╰╯─│]", "", teacher.screen_text()).isascii()


def test_the_longest_line_to_share_is_in_large_letters_at_80_by_24():
    command, code = "ssh -p 2222 yourname@192.168.100.200", "melon-mango-wagon-comet"
    lines = poster(command, code, 78, 17, ascii_only=False)
    assert len(lines) >= 12
    assert max(len(text) for line in lines for text, _ in line) <= 78


@pytest.mark.parametrize("how", ["close the window", "terminate"])
async def test_the_class_view_takes_the_workshop_with_it(tmp_path, visitors, how):
    ours, theirs = os.openpty()
    options = ["--port", "0", "--dir", tmp_path, "--code", CODE, "--course", COURSE]
    server = subprocess.Popen(
        [*COMMAND, "serve", *map(str, options)], preexec_fn=lambda: os.login_tty(theirs)
    )
    os.close(theirs)
    visitors.callback(server.wait)
    visitors.callback(server.kill)
    window = visitors.enter_context(os.fdopen(ours, "rb", 0))
    shown = b""
    while b"0 here" not in shown:
        shown += window.read(4096)
    ana = await visitors.join(int(re.search(rb"ssh -p (\d+)", shown)[1]), "Ana")
    family = psutil.Process(server.pid).children(recursive=True)
    window.close() if how == "close the window" else server.terminate()
    await ana.leaves()
    assert "The workshop has stopped" in ana.output_text()
    ana.connection.close()
    await all_end([*family, psutil.Process(server.pid)])


async def test_in_a_terminal_it_shows_the_class_and_asks_before_stopping(tmp_path, visitors):
    def see(*texts):
        terminal.wait_for_text(*texts, timeout=PATIENCE)

    options = ["--port", "0", "--dir", str(tmp_path), "--code", CODE, "--course", str(COURSE)]
    with closing(pty_probe.Terminal([*COMMAND, "serve", *options], 100, 30)) as terminal:
        see("0 here", "yourname@")
        port = int(re.search(r"ssh -p (\d+)", terminal.text())[1])
        ana = await visitors.join(port, "Ana")
        await ana.sees(FIRST_PAGE)
        see("1 here", "Ana")
        terminal.send("\x03")
        see("Stop the workshop?")
        terminal.send("y")
        await ana.leaves()
        ana.connection.abort()
        await ana.connection.wait_closed()
        see("The workshop has stopped")
        assert terminal.process.wait(PATIENCE) == 0


async def test_a_raised_hand_shows_the_question_and_is_answered(tmp_path, visitors):
    async with teaching(tmp_path, size=(80, 24)) as teacher:
        _, zed = [await visitors.join(teacher.port, name) for name in ("Ana", "Zed")]
        zed.type("na30\r4\x12")
        await teacher.sees(r"Zed .*HAND UP.*\n.*Ana")
        await teacher.press("enter")
        await teacher.sees(
            r"(?s)Question +What is ten times three.*Key +35.*✗ 30 \[forgot-bias\].*Typing +4.*Lab"
        )
        await teacher.picks("s", "A message to Zed", *"[b]add", "space", "5")
        await zed.sees("Your teacher, to you: [b]add 5")
        await teacher.press("d")
        await zed.sees("has seen your hand")
        zed.type("\x15")
        await teacher.picks("g", "Bring Zed to which lesson", "2")
        await teacher.picks(None, "which page")
        await teacher.press("escape")
        await teacher.sees(r"(?s)Ana +1.1 .*Zed +2.1 ")
        await teacher.press("question_mark")
        await teacher.sees("hold back the tallied page's answer")


async def test_the_projector_keeps_to_the_class_s_page_and_to_a_hold(tmp_path, visitors):
    async with teaching(tmp_path) as teacher:
        ana = await visitors.join(teacher.port, "Ana")
        ana.type("na30\r\x1b")
        await teacher.sees("1 +Bias left out")
        await teacher.press("p", "t", "h")
        await teacher.sees("1 of 1 have answered. The answer is held back")
        assert not re.search("Bias|35", teacher.screen_text())
        await teacher.press("h")
        await teacher.sees("1 +Bias left out")
        await teacher.app.control.ask("goto", page="1/4")
        await teacher.press("m")
        await teacher.sees("No named mistakes to show on 1.4 By hand")
        await teacher.press("left", "left")
        await teacher.sees("Bias left out")


async def test_renaming_merging_pausing_and_reloading_have_keys(tmp_path, visitors):
    async with teaching(tmp_path) as teacher:
        ana, zed = [await visitors.join(teacher.port, name) for name in ("Ana", "Zed")]
        await teacher.sees("2 here")
        await teacher.picks("n", "A new name for Ana", *"Bo")
        await teacher.sees(r"Bo +1.1")
        await teacher.picks("j", "Give the work of Bo")
        await teacher.picks(None, "Merge Bo into Zed", "down")
        await ana.leaves()
        await teacher.press("z")
        await zed.sees("PAUSED")
        await teacher.press("z", "u")
        await teacher.sees("The course is reloaded, for 1 learner")
        assert "PAUSED" not in teacher.screen_text()


async def test_the_view_attaches_to_a_headless_workshop_and_leaves_it_running(serve, visitors):
    server = await serve("--headless")
    ana = await visitors.join(server.port, "Ana")
    command = [*COMMAND, "class", "--dir", str(server.folder)]
    with closing(pty_probe.Terminal(command, 80, 24)) as terminal:
        terminal.wait_for_text("1 here", "Ana", "q quit", timeout=PATIENCE)
        terminal.send("z")
        terminal.wait_for_text("PAUSED", timeout=PATIENCE)
        terminal.send("q")
        with pytest.raises(EOFError):
            terminal.wait_for_text("never shown", timeout=PATIENCE)
        assert terminal.process.wait(PATIENCE) == 0
    await ana.sees("PAUSED")
    assert server.process.poll() is None

"""Starting, stopping and restarting the server."""

import re
import resource
import shutil
import socket
import stat
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from descent_tui.cli import main
from tests.workshop.classroom import COURSE, FIRST_PAGE, all_end, is_alive, until


def refusal(capsys, *arguments):
    assert main(["serve", "--course", str(COURSE), *map(str, arguments)]) == 2
    return capsys.readouterr().err


@pytest.fixture(autouse=True)
def own_signals(monkeypatch):
    """`serve`, when called in this process, must not take over pytest's signals."""
    monkeypatch.setattr("descent_tui.workshop.hosting._on_stop_signals", lambda act: None)


async def test_it_listens_on_loopback_and_says_so(server, visitors):
    listening = [
        each.laddr
        for each in psutil.Process(server.process.pid).net_connections()
        if each.status == psutil.CONN_LISTEN
    ]
    assert listening == [("127.0.0.1", server.port)]
    assert "only this computer can join" in server.log
    connection = await visitors.connect(server.port, "Checker")
    assert connection.get_server_host_key().get_fingerprint() == server.fingerprint


async def test_the_folder_is_the_owners_alone(server, visitors):
    await visitors.join(server.port, "Private")
    paths = [server.folder, *server.folder.iterdir()]
    assert {"host_key", "room_code", "progress.sqlite3-journal"} <= {path.name for path in paths}
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


async def test_after_kill_9_in_mid_class_nothing_lives_on_and_nothing_is_lost(serve, visitors):
    server = await serve(code=None)
    assert re.fullmatch(r"[a-z]+(-[a-z]+){3}", server.code)
    ana = await visitors.join(server.port, "Ana", code=server.code)
    ben = await visitors.join(server.port, "Ben", code=server.code, term=None)
    ana.type("na35\rnaunfinished words")
    ben.type("next\n30\nmodel network\nhidden 64\nsteps 100000\n")
    await ana.sees("unfinished words")
    await ben.reads("forgot-bias")
    family = server.family()
    server.process.kill()
    await all_end(family)
    assert server.answers("Ben") == {"predict": "30"}

    again = await serve("--port", server.port, code=None)
    assert (again.code, again.fingerprint) == (server.code, server.fingerprint)
    assert "not the PIN" in await visitors.refusal(again.port, "Ana", code=again.code, pin="0000")
    ana = await visitors.join(again.port, "Ana", code=again.code)
    ana.type("a")
    await ana.sees("unfinished words")
    assert again.answers("Ana") == {"predict": "35"}


async def test_sigterm_stops_it_cleanly(serve, visitors):
    server = await serve("--plain")
    ana = await visitors.join(server.port, "Ana")
    await visitors.connect(server.port, "Lingerer")
    family = server.family()
    server.process.terminate()
    await ana.leaves()
    ana.connection.close()
    await until(lambda: server.process.poll() is not None)
    assert server.process.returncode == 0
    assert not any(map(is_alive, family))
    assert ana.terminal_is_sane()
    assert "The workshop has stopped" in ana.output_text()
    assert re.search("Ana joined.*Ana left.*has stopped", server.log, re.DOTALL)
    assert "Traceback" not in server.log and "Warning" not in server.log


async def test_a_full_room_says_so_but_lets_its_own_back_in(serve, visitors):
    server = await serve("--max-learners", 1)
    early = await visitors.connect(server.port, "Early")
    await visitors.join(server.port, "Ana")
    assert "The room is full" in await visitors.refusal(server.port, "Ben")
    overtaken = await visitors.sit(early)
    assert await overtaken.leaves() == 1
    assert "The room is full" in overtaken.output_text()
    ana = await visitors.join(server.port, "Ana")
    ana.type("q")
    await server.logs("Ana left")
    await (await visitors.join(server.port, "Ben")).sees(FIRST_PAGE)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
async def test_a_full_disk_is_explained_and_loses_nothing(serve, visitors):
    def allow(size):
        """No file can grow past this, which SQLite meets as it would a full disk."""
        for each in (process, psutil.Process(server.process.pid)):
            each.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    server = await serve()
    ana, process = await visitors.join_watched(server, "Ana")
    ana.type("na35\r")
    await ana.sees("✓ 35")
    allow(4096)
    ana.type("nakept in memory\r")
    await ana.sees("Not saving!")
    await server.logs("Work is not being saved")
    assert str(server.folder.parent.name) not in ana.output_text()
    assert "disk may be full" in await visitors.refusal(server.port, "Ben")
    assert server.answers("Ana") == {"predict": "35"}
    allow(resource.RLIM_INFINITY)
    ana.type("\x03")
    assert await ana.leaves() == 0
    assert server.answers("Ana") == {"predict": "35", "note": "kept in memory"}


def test_a_port_in_use_is_explained(capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal(capsys, "--port", port, "--dir", tmp_path / "class")
    assert f"port {port}: that port is in use" in message and "--port" in message
    assert not (tmp_path / "class").exists()


def test_two_servers_cannot_share_a_folder(server, capsys):
    message = refusal(capsys, "--port", 0, "--dir", server.folder, "--code", "a new code")
    assert "already running" in message
    assert (server.folder / "room_code").read_text().strip() == server.code


@pytest.mark.parametrize(
    ("name", "words"), [("host_key", "not a private key"), ("progress.sqlite3", "damaged")]
)
def test_a_damaged_file_is_named_and_left_alone(capsys, tmp_path, name, words):
    (tmp_path / name).write_text("not what it should be " * 20)
    message = refusal(capsys, "--port", 0, "--dir", tmp_path)
    assert words in message and name in message
    assert (tmp_path / name).read_text() == "not what it should be " * 20


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--port", 70000], "--port goes from 1 to 65535"),
        (["--max-learners", 201], "limit of 200"),
        (["--max-learners", 0], "from 1"),
        (["--port", 0, "--code", " - "], "--code needs letters or digits"),
        (["--port", 0, "--dir", __file__], "Cannot keep the workshop in"),
    ],
)
def test_bad_options_are_refused(capsys, options, words):
    assert words in refusal(capsys, *options)


def test_a_page_that_cannot_open_stops_it_from_starting(capsys, tmp_path):
    lesson = shutil.copytree(COURSE, tmp_path / "course") / "lessons" / "one.md"
    lesson.write_text(lesson.read_text().replace("view=table", "data=missing"))
    assert f"{lesson}:8: " in refusal(capsys, "--port", 0, "--course", tmp_path / "course")


def test_a_key_that_cannot_be_worked_out_stops_it_from_starting(capsys, tmp_path):
    lesson = shutil.copytree(COURSE, tmp_path / "course") / "lessons" / "one.md"
    lesson.write_text(lesson.read_text().replace('"35"', '"predikt(10)"'))
    assert f"{lesson}:18: " in refusal(capsys, "--port", 0, "--course", tmp_path / "course")


def test_on_windows_it_points_to_wsl(capsys, monkeypatch):
    monkeypatch.setattr("descent_tui.cli.serve.sys", SimpleNamespace(platform="win32"))
    assert "WSL" in refusal(capsys)


def test_the_commands_load_without_the_workshop():
    program = (
        "import sys, descent_tui.cli.serve, descent_tui.cli.report;"
        "print([name for name in sys.modules if name.startswith('descent_tui.workshop')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"

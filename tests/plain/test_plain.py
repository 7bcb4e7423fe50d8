"""Plain mode: the same course and lab, as lines."""

import io
import os
import subprocess
import sys

import pytest

from descent_tui.desk.actions import ACTIONS
from descent_tui.plain.loop import PlainMode
from descent_tui.text.charset import spoken
from tests.answers import GOALS, SLIPS, TYPED
from tests.learner import course_desk, lab_desk


class Listener:
    def __init__(self, desk, later=""):
        self.desk, self._heard = desk, io.StringIO()
        self._mode = PlainMode(desk, io.StringIO(later), self._heard)
        self._mode.catch_up()
        self.first = self._heard.getvalue()

    def types(self, *lines):
        """What is said in reply."""
        start = self._heard.tell()
        for line in lines:
            self._mode.enter(line)
        return self._heard.getvalue()[start:]


def piped(text, *arguments, **variables):
    command = [sys.executable, "-m", "descent_tui", *arguments]
    return subprocess.run(command, input=text, capture_output=True, env=os.environ | variables)


def do_exercise(listener):
    exercise = listener.desk.page.exercise
    if exercise.id in SLIPS:
        assert f"[{SLIPS[exercise.id][1]}]" in listener.types(SLIPS[exercise.id][0])
    if exercise.id in TYPED:
        return listener.types(*TYPED[exercise.id].split())
    if exercise.kind in ("choice", "guess"):
        return listener.types(str([option.right for option in exercise.options].index(True) + 1))
    return listener.types(
        *{
            "goal": GOALS.get(exercise.id, "  ")[1].split("; "),
            "program": ["solution"],
            "checklist": ["1", "2", "3"],
        }.get(exercise.kind, ["answer", "next comes the gradient"])
    )


def test_the_whole_course():
    listener = Listener(course_desk())
    heard = listener.first
    while True:
        page = listener.desk.page
        assert spoken(page.page.title) in heard
        if page.exercise:
            heard += do_exercise(listener)
            assert not page.is_open, page.exercise.id
        assert not set(heard) & set("\x1b∂ŷηΣ²·←─│"), page.page.title
        if not listener.desk.reader.can_turn(1):
            break
        heard = listener.types("next")
    assert listener.desk.reader.lesson.id == listener.desk.session.course.lessons[-1].id


def test_progress_is_shared_with_the_screen():
    Listener(course_desk("downhill/why-square")).types("16")
    desk = course_desk()
    assert (desk.page.page.title, desk.page.work.done) == ("Why square?", True)


def test_a_sentence_is_a_written_answer_whatever_word_it_starts_with():
    listener = Listener(course_desk("first-neuron/in-your-own-words-3"))
    listener.types("b rises while every error is negative")
    assert listener.desk.page.work.last_text == "b rises while every error is negative"


def test_the_lab_is_told_in_sentences():
    listener = Listener(lab_desk())
    assert "Row 1: x = 1, y = 20, y-hat = 0, e = -20, e squared = 400" in listener.first
    assert "w becomes 0.44 minus 0.001 times (-429.6) = 0.8696" in listener.types("step")
    assert "too low at 5 samples and too high at 0" in listener.types("fit")
    assert "goes from 4400 to 41.0645: it falls all the way" in listener.types("loss")
    assert "70 times more curved across than along" in listener.types("map")
    assert "peaking at 4.77" in listener.types("update 300", "knobs")


def test_divergence_ends_in_a_sentence():
    heard = Listener(lab_desk()).types("rate 0.1", "update 5000")
    assert "too large for a computer's numbers after 1122 updates" in heard


def test_bad_input_gets_a_message_and_changes_nothing():
    listener = Listener(lab_desk())
    assert "not a command" in listener.types("fly")
    assert "from 0 upwards" in listener.types("rate -1")
    assert r"\x1b" in listener.types("\x1b[2J")
    assert listener.desk.lab.setup.rate == 0.001


def test_menus_take_numbers_and_rows_end_at_an_empty_line():
    listener = Listener(lab_desk(), later="7 140\n\n")
    assert "2. Double every target" in listener.types("edit")
    listener.types("1", "6 120", "", "optimizer adam")
    assert listener.desk.lab.setup.data.targets.tolist()[-2:] == [120, 140]
    assert listener.desk.lab.setup.optimizer.name == "adam"


@pytest.mark.parametrize(
    "action", [a for a in ACTIONS if not a.on_screen_only], ids=lambda a: a.name
)
def test_every_action_is_a_command_that_says_something(action):
    listener = Listener(course_desk("first-neuron/the-long-valley"))
    heard = listener.types(action.name)
    assert "is not a command" not in heard
    assert heard or listener.desk.dialogs.prompt or listener.desk.finished


def test_practice_from_the_gradient_through_a_pipe():
    lines = b"440\n-440\n-120\n-0.44\n0.44\n0.11736\n0.12\n"
    done = piped(lines, "practice", "study", "--from", "gradient", "--plain")
    heard = done.stdout.decode()
    assert (done.returncode, done.stderr) == (0, b"")
    named = [
        name
        for name in ("error-sign", "lost-minus", "uphill", "sequential", "no-rate")
        if f"[{name}]" in heard
    ]
    assert named == ["lost-minus", "uphill", "sequential"]
    assert "from 4400 to 4194.4608" in heard
    assert "round 2" in heard


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "ascii"])
def test_a_dumb_terminal_with_an_old_encoding(encoding):
    done = piped(b"next\n\xe9\nglossary\nlab\nlook\n", TERM="dumb", PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.isascii()
    assert b"hyperparameter" in done.stdout


def test_a_closed_pipe_leaves_no_traceback():
    command = [sys.executable, "-m", "descent_tui", "lab"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        process.stdin.close()
        assert process.stderr.read() == b""


def test_a_run_that_has_not_been_stepped_through_is_told_as_a_forecast():
    listener = Listener(lab_desk("data=xor&steps=50"))
    assert "the loss will go from" in listener.first and "went" not in listener.first


def test_a_sigma_that_names_a_row_is_not_read_as_a_sum():
    assert spoken("Σ e is in the Σ row") == "the sum of e is in the sigma row"

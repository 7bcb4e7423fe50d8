"""Read a line, act on it, say what changed."""

import sys
from typing import TextIO

from descent_tui.desk.actions import BY_NAME
from descent_tui.desk.actions.action import HELD, NotHere
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Mode
from descent_tui.errors import InputError
from descent_tui.lab.panels import PANELS
from descent_tui.plain.commands import TAKES_A_VALUE, action_for, help_lines
from descent_tui.plain.narrator import Narrator
from descent_tui.text.charset import Spell, as_is
from descent_tui.text.safe import quoted
from descent_tui.text.typed import read_count, read_number

_LONGEST_LINE = 100_000
_MOST_ROWS_TYPED = 100_000
_REPEATABLE, _MOST_REPEATS = ("less", "more", "up", "down"), 200
_MOMENTS_IN_A_PLAY = 5
_WORDS_IN_A_SENTENCE = 4
_SECONDS_BETWEEN_REPORTS = 3


class PlainMode:
    """It never moves the cursor and never colours, so it suits a screen reader or a pipe."""

    def __init__(self, desk: Desk, source: TextIO, sink: TextIO, spell: Spell = as_is) -> None:
        self.desk, self._source, self._sink, self._spell = desk, source, sink, spell
        self._narrator = Narrator(desk, self._write)
        self._spoke = False

    def run(self) -> None:
        self._write("descent-tui, in plain text. Type help for the commands, or quit to leave.")
        self.catch_up()
        while not self.desk.finished and (line := self._read()) is not None:
            self.enter(line)

    def enter(self, line: str) -> None:
        """Act on a line that the learner typed."""
        self._spoke = False
        with self.desk.attempt():
            try:
                self._obey(line.strip())
            except NotHere as reason:
                self.desk.tell(f"{reason} Type help for the commands that work here.")
        if not self.desk.finished:
            self.catch_up()
            if line.strip() and not (self._spoke or self.desk.dialogs.prompt):
                self._write("Nothing changed.")

    def catch_up(self) -> None:
        """Finish whatever work the desk has been given, and say how things now stand."""
        desk = self.desk
        with desk.attempt():
            self._finish_work()
            self._play()
            self._narrator.tell()
            while desk.pages and desk.pages.eager and not desk.pages.page.is_open:
                BY_NAME["next"](desk)
                self._narrator.tell()
        if desk.dialogs.notice:
            self._narrator.say(desk.dialogs.notice.text)
            desk.dialogs.clear_notice()

    def _write(self, text: str) -> None:
        if text:
            self._spoke = True
            print(self._spell(text), file=self._sink)

    def _read(self, label: str | None = None) -> str | None:
        prompt = self.desk.dialogs.prompt
        if label is None:
            label = f"{prompt.label}: " if prompt and prompt.label else "> "
            if prompt and prompt.text and prompt.mode is not Mode.NUMBER:
                self._write(f"So far: {quoted(prompt.text, _LONGEST_LINE)}")
        self._sink.write(self._spell(label))
        self._sink.flush()
        line = self._source.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:  # the rest of it must not be taken for commands
            while (rest := self._source.readline(_LONGEST_LINE)) and not rest.endswith("\n"):
                pass
        if not self._source.isatty():
            print(file=self._sink)
        return line or None

    def _finish_work(self) -> None:
        desk = self.desk
        try:
            desk.dialogs.run_jobs()
            while not desk.work(_SECONDS_BETWEEN_REPORTS):
                self._write(f"Training: update {desk.lab.length}. Control C stops it.")
                self._sink.flush()
        except KeyboardInterrupt:
            if desk.dialogs.job:
                desk.dialogs.cancel_job()
            else:
                desk.stop_work()

    def _play(self) -> None:
        desk = self.desk
        stride = max(1, (desk.lab.planned - desk.lab.shown) // _MOMENTS_IN_A_PLAY)
        while desk.playback.playing:
            self._narrator.say(self._narrator.state(desk.readout))
            desk.tick(stride)
            desk.work(_SECONDS_BETWEEN_REPORTS)

    def _obey(self, line: str) -> None:
        desk = self.desk
        prompt = desk.dialogs.prompt
        word, _, value = line.partition(" ")
        is_command = action_for(word) is not None or word.lower() in ("page", "look")
        if value.startswith("=") and not (word.lower() == "answer" and _takes_words(desk)):
            is_command = False  # w = 0.44 is an answer
        ask = desk.page.ask if desk.page and desk.page.is_open else None
        is_sentence = len(line.split()) >= _WORDS_IN_A_SENTENCE and word.lower() != "answer"
        if prompt and prompt.mode.takes_any_line:
            self._submit(line)
        elif ask and ask.mode == Mode.TEXT and is_sentence and not (prompt or desk.dialogs.menu):
            desk.answers.start()  # "b rises because…" is no command
            desk.dialogs.submit(line)
        elif desk.dialogs.menu and not prompt and not is_command:
            self._choose(line)
        elif prompt and not is_command:
            self._submit(line)
        elif self._names_a_knob(word, value):
            self._set_knob(word, value)
        elif is_command:
            desk.dialogs.close()
            self._command(word, value.strip())
        elif line and desk.page and desk.page.ask and desk.page.ask.mode != Mode.TEXT:
            desk.answers.start()
            desk.dialogs.submit(line)
        elif line and desk.page and desk.page.sealed:
            raise InputError(
                "You can give one answer while your teacher is holding this one back, and yours "
                "is in. Type help to list the commands."
            )
        elif line:
            raise InputError(f"{quoted(word)} is not a command. Type help to list them.")

    def _names_a_knob(self, word: str, value: str) -> bool:
        """`x 3` sets a formula's x, whatever the key x does. A command's full name comes first."""
        if self.desk.lab.has_data or word not in self.desk.lab.plan.names:
            return False
        return (len(word) == 1 or not action_for(word)) and value[:1] not in ("", "=")

    def _set_knob(self, name: str, value: str) -> None:
        desk = self.desk
        if desk.readout.held:
            raise InputError(HELD)
        lab = desk.lab.by_hand()
        point = dict(zip(lab.plan.names, lab.here().params.tolist(), strict=True))
        point[name] = read_number(value)
        desk.dialogs.close()
        desk.set_lab(lab.by_hand(tuple(point.values())))

    def _choose(self, line: str) -> None:
        desk = self.desk
        assert desk.dialogs.menu
        if not line:
            desk.dialogs.leave_menu()
        elif 1 <= (place := read_count(line)) <= len(desk.dialogs.menu.items):
            desk.dialogs.choose(place - 1)
        else:
            raise InputError(f"Choose a number from 1 to {len(desk.dialogs.menu.items)}.")

    def _submit(self, line: str) -> None:
        """An empty line cancels, and `none` stands for leaving the value out."""
        desk = self.desk
        assert desk.dialogs.prompt
        if not line:
            desk.dialogs.leave_prompt()
            return
        if desk.dialogs.prompt.mode.takes_rows and not desk.dialogs.prompt.text:
            rows = [line]
            while (
                len(rows) < _MOST_ROWS_TYPED
                and (more := self._read("Another row, or nothing to finish: "))
                and more.strip()
            ):
                rows.append(more.rstrip("\r\n"))
            line = "\n".join(rows)
        desk.dialogs.submit("" if line == "none" and not desk.dialogs.prompt.on_page else line)

    def _command(self, word: str, value: str) -> None:
        desk, action = self.desk, action_for(word)
        if word.lower() == "page":
            self._narrator.forget()
        elif action is None:
            self._narrator.tell_lab(everything=True)
        elif action.name == "help":
            for line in help_lines(desk):
                self._narrator.say(line)
        elif action.name == "explain" and action.offered(desk):
            from descent_tui.plain.explaining import explain  # not needed at start-up

            explain(desk, value)
        elif action.name in ("step", "back") and value and action.offered(desk):
            updates = read_count(value) * (1 if action.name == "step" else -1)
            desk.set_lab(desk.lab.at(max(0, desk.lab.shown + updates)))
        elif action.name in _REPEATABLE and value:
            for _ in range(min(read_count(value), _MOST_REPEATS)):
                action(desk)
        else:
            action(desk)
            self._follow_up(action.name, value)

    def _follow_up(self, name: str, value: str) -> None:
        """What came after a command's name answers whatever the command has asked."""
        desk = self.desk
        only_a_view = name in PANELS and not value
        if only_a_view:
            self._narrator.forget_lab()
        elif name in TAKES_A_VALUE and not desk.dialogs.notice:
            BY_NAME["type"](desk)
        if value and desk.dialogs.prompt:
            self._submit(value)
        elif value and desk.dialogs.menu and desk.dialogs.menu.search:
            desk.dialogs.menu.search(value)
        elif value and desk.dialogs.menu:
            names = [item.label[0][0] for item in desk.dialogs.menu.items]
            self._choose(str(names.index(value) + 1) if value in names else value)


def _takes_words(desk: Desk) -> bool:
    return bool(desk.page and desk.page.ask and desk.page.ask.mode == Mode.TEXT)


def run_plain(desk: Desk, spell: Spell = as_is) -> None:
    PlainMode(desk, sys.stdin, sys.stdout, spell).run()

"""Changing how the lab's file is read: its inputs, its marks for a gap and its encoding."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from descent_tui.desk.actions.action import Action, in_training
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Mode, Prompt
from descent_tui.desk.jobs import Job
from descent_tui.desk.opening import FILE_PROMPTS
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import introduction
from descent_tui.text.safe import printable


class _Setting(NamedTuple):
    name: str
    action: str
    label: str


_SETTINGS = (
    _Setting("x", "inputs", "Input columns"),
    _Setting("missing", "missing", "Values that mark a gap"),
    _Setting("encoding", "encoding", "The file's encoding"),
)


def _applies(setting: _Setting, desk: Desk) -> bool:
    file = desk.lab.source.file
    if not (file and in_training(desk)):
        return False
    return setting.name != "encoding" or (isinstance(file.place, Path) and file.sheet is None)


def _ask(setting: _Setting, desk: Desk) -> None:
    from descent_tui.lab.rereading import coding_of, reread  # not needed at start-up

    def show(lab: Lab) -> None:
        desk.dialogs.clear_notice()
        desk.set_lab(lab)
        desk.dialogs.tell_too(introduction(lab.setup))

    def submit(text: str) -> None:
        session, settings = desk.session, {setting.name: text.strip()}
        work = partial(reread, desk.lab, settings, session.course.catalog, None, session.host_path)
        desk.dialogs.start(Job(f"Reading {desk.lab.source.data.name}", work, show))

    marks = coding_of(desk.lab.source).format.missing if setting.name == "missing" else ()
    desk.dialogs.ask(Prompt(FILE_PROMPTS[setting.name], submit, Mode.TEXT, ";".join(marks)))


ACTIONS = tuple(
    Action(
        setting.action,
        "",
        setting.label,
        partial(_ask, setting),
        partial(_applies, setting),
        "That cannot be set for this data.",
        moves_lab=True,
        needs_data=True,
    )
    for setting in _SETTINGS
)


def menu_items(desk: Desk) -> list[Item]:
    from descent_tui.lab.rereading import coding_of  # not needed at start-up

    def shown(setting: _Setting) -> str:
        coding = coding_of(desk.lab.source)
        texts = {
            "x": ", ".join(coding.columns),
            "missing": "; ".join(coding.format.missing) or "the usual",
            "encoding": coding.format.encoding or "the usual",
        }
        return printable(texts[setting.name])

    return [
        Item([(f"{setting.label}: ", ""), (shown(setting), "strong")], action.bound(desk))
        for setting, action in zip(_SETTINGS, ACTIONS, strict=True)
        if action.offered(desk)
    ]

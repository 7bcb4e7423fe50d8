"""Changing how the run is set up. There is an action for each option in the lab's table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from descent_tui.core import Optimizer
from descent_tui.desk.actions import file_settings
from descent_tui.desk.actions.action import Action, in_training
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Mode, Prompt
from descent_tui.desk.jobs import Job
from descent_tui.lab.catalog import Source
from descent_tui.lab.options import SETUP_OPTIONS, SWITCH, Option, switch
from descent_tui.lab.other_rows import names_rows, with_test_rows
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number
from descent_tui.text.styled import Line, say


def _set(desk: Desk, option: Option, text: str | None) -> None:
    def change(source: Source) -> None:
        lab = replace(desk.lab, source=source).with_option(option.name, text)
        desk.set_lab(lab, news=lab.subject.about_training(lab.plan))

    source, session = desk.lab.source, desk.session
    if option.name == "test" and names_rows(text):
        fetch = partial(with_test_rows, source, text, session.course.catalog, session.host_path)
        desk.dialogs.start(Job("Reading the rows to test on", fetch, change))
    else:
        change(source)


def _set_formula(desk: Desk, text: str) -> None:
    if text.strip() or not desk.lab.has_data:
        _set(desk, SETUP_OPTIONS["function"], text if text.strip() else None)


def _ask(option: Option, desk: Desk) -> None:
    value = option.value_in(desk.lab.plan)
    if option.choices is SWITCH:
        _set(desk, option, switch(not value))
    elif option.name == "function":
        desk.dialogs.ask(Prompt(option.prompt, partial(_set_formula, desk), Mode.TEXT, value or ""))
    elif option.choices:
        items = [
            Item(_choice(name, each), partial(_set, desk, option, name))
            for name, each in option.choices.items()
        ]
        cursor = list(option.choices).index(option.text_in(desk.lab.plan))
        desk.dialogs.offer(Menu(option.label, items, cursor=cursor))
    else:
        question = (option.prompt or option.label).format(names=", ".join(desk.readout.names[:4]))
        desk.dialogs.ask(Prompt(question, lambda text: _set(desk, option, text.strip() or None)))


def _choice(name: str, value: object) -> Line:
    if isinstance(value, Optimizer):
        return [(name, "strong"), (f"  {value.describe()}", "faint")]
    return [(name, "")]


def _shown(option: Option, lab: Lab) -> str:
    if option.name == "start":  # the usual start is the model's, and is not in the setup
        start = lab.run.at(0).fitted.tolist()
        more = f" and {len(start) - 3} more" if len(start) > 3 else ""
        return ", ".join(map(number, start[:3])) + more
    if option.name == "steps" and lab.plan.stop_early:
        return f"until it settles, at most {lab.plan.steps}"
    value = option.value_in(lab.plan)
    if isinstance(value, bool):
        return switch(value)
    if isinstance(value, Optimizer):
        return value.describe()
    return option.text_in(lab.plan)


def _applies(option: Option) -> Callable[[Desk], bool]:
    return lambda desk: in_training(desk) and option.applies_to(desk.lab.plan)


_FORMULA_FOOTER = {"start": 4, "function": 4}
_SETTINGS = {
    option: Action(
        option.action or option.name,
        option.key,
        option.label,
        partial(_ask, option),
        _applies(option),
        "That cannot be set here.",
        moves_lab=True,
        footer=_FORMULA_FOOTER.get(option.name),
        prominent=lambda desk: not (desk.lab.has_data or desk.pages or desk.lab.race),
    )
    for option in SETUP_OPTIONS.values()
    if option.label
}


def _menu(desk: Desk) -> None:
    items = [
        Item([(f"{option.label}: ", ""), (_shown(option, desk.lab), "strong")], action.bound(desk))
        for option, action in _SETTINGS.items()
        if action.offered(desk)
    ]
    items += file_settings.menu_items(desk)
    desk.dialogs.offer(Menu("Setup", items, [say("Any change starts the run again.", "faint")]))


ACTIONS = (
    Action(
        "setup",
        "O",
        "Set up the run: start, optimiser, batches, model",
        _menu,
        in_training,
        moves_lab=True,
        footer=11,
    ),
    *_SETTINGS.values(),
    *file_settings.ACTIONS,
)

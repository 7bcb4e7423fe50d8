"""Looking about on a formula's ground, and racing the optimisers."""

from dataclasses import replace
from functools import partial

from descent_tui.core.optimizers import OPTIMIZERS
from descent_tui.desk.actions.action import Action, in_training
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Mode, Prompt
from descent_tui.text.numbers import number
from descent_tui.text.styled import say

_NO_FORMULA = "That is for a formula, and this lab has data."


def _race(desk: Desk) -> None:
    lab = desk.lab
    if lab.race:
        desk.set_lab(lab.with_race(""))
        desk.tell("The race is over.")
        return
    desk.set_lab(replace(lab.with_race("on").at(0), lead="race"))
    desk.view.pick(None)
    desk.tell(f"Five optimisers race from one start, each at rate {number(lab.plan.rate)}.")
    desk.play()


def _open_racer(desk: Desk) -> None:
    def show(name: str) -> None:
        desk.set_lab(replace(desk.lab.with_race(name), lead="standings"), undoable=False)

    # In small letters, since plain mode takes an item's first word as it is typed.
    items = [
        Item([(each.title.lower(), "strong")], partial(show, name))
        for name, each in OPTIMIZERS.items()
    ]
    items.append(
        Item([("standings", "strong"), ("  back to all five", "faint")], partial(show, "on"))
    )
    names = list(OPTIMIZERS)
    cursor = (names.index(desk.lab.race) + 1) if desk.lab.race in names else 0
    intro = [say("See what one racer does to the gradient.", "faint")]
    desk.dialogs.offer(Menu("Open a step", items, intro, cursor))


def _zoom(times: float, desk: Desk) -> None:
    from descent_tui.lab.formulas.landscape import zoomed  # not needed at start-up

    desk.set_lab(zoomed(desk.lab, times))


def _pick_axes(desk: Desk) -> None:
    from descent_tui.lab.formulas.landscape import with_axes  # not needed at start-up

    names = desk.lab.plan.names
    question = f"Two parameters to draw, across and up, as in {names[-1]},{names[0]}"
    desk.dialogs.ask(Prompt(question, lambda t: desk.set_lab(with_axes(desk.lab, t)), Mode.TEXT))


def _has_formula(desk: Desk) -> bool:
    return not desk.lab.has_data


_framing = partial(Action, applies=_has_formula, otherwise=_NO_FORMULA, on_screen_only=True)

ACTIONS = (
    Action(
        "race",
        "J",
        "Race all five optimisers from this start, or end the race",
        _race,
        in_training,
        moves_lab=True,
        footer=5,
        prominent=lambda desk: not desk.pages and (bool(desk.lab.race) or _has_formula(desk)),
        word=lambda desk: "end race" if desk.lab.race else "race",
    ),
    Action(
        "racer",
        "\\",
        "Open one racer's step, to see what it does to the gradient",
        _open_racer,
        lambda desk: bool(desk.lab.race),
        "No race is on.",
        footer=3,
        word=lambda _: "open a step",
    ),
    _framing("closer", "*", "Zoom in on a formula's ball", partial(_zoom, 0.5)),
    _framing("wider", "/", "Zoom out from a formula's ground", partial(_zoom, 2)),
    Action(
        "axes",
        "%",
        "Choose which of a formula's parameters are drawn",
        _pick_axes,
        lambda desk: _has_formula(desk) and len(desk.lab.plan.names) > 1,
        "That is for a formula with several parameters.",
        footer=6,
        prominent=lambda desk: len(desk.lab.plan.names) > 2 and desk.lab.lead not in ("chain", ""),
    ),
)

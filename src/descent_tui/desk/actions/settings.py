"""Changing how the run is set up."""

from collections.abc import Callable
from functools import partial

from descent_tui.core import Setup
from descent_tui.core.models import MODELS
from descent_tui.core.optimizers import OPTIMIZERS
from descent_tui.desk.actions.action import Action, in_training
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Prompt
from descent_tui.lab.options import switch
from descent_tui.lab.state import trainer_for
from descent_tui.lab.summary import about_training
from descent_tui.text.numbers import number
from descent_tui.text.styled import say


def _set(desk: Desk, **options: str | None) -> None:
    lab = desk.lab.changed(**options)
    desk.rework(lab, about_training(lab.setup))


def _typed(name: str, label: str, **also: str | None) -> Callable[[Desk], None]:
    def run(desk: Desk) -> None:
        desk.prompt = Prompt(label, lambda text: _set(desk, **also, **{name: text.strip() or None}))

    return run


def _model(desk: Desk) -> None:
    def choose(name: str) -> None:
        scale = "on" if MODELS[name].scales_targets else desk.lab.options.get("scale")
        _set(desk, model=name, scale=scale, hidden=None, start=None, rate=None)

    items = [Item([(name, "")], partial(choose, name)) for name in MODELS]
    desk.menu = Menu("Model", items, cursor=list(MODELS).index(desk.lab.setup.model.name))


def _optimizer(desk: Desk) -> None:
    items = [
        Item(
            [(name, "strong"), (f"  {kind().describe()}", "faint")],
            partial(_set, desk, optimizer=name, momentum=None),
        )
        for name, kind in OPTIMIZERS.items()
    ]
    desk.menu = Menu(
        "Optimiser", items, cursor=list(OPTIMIZERS).index(desk.lab.setup.optimizer.name)
    )


def _scale(desk: Desk) -> None:
    """A rate suits one kind of units only, so the switch brings a fitting rate with it."""
    lab = desk.lab
    if lab.source.rate is not None or not lab.setup.scale:
        own_steps = lab.options.get("steps") if lab.source.rate is not None else None
        _set(desk, scale=switch(not lab.setup.scale), rate=None, steps=own_steps)
        return
    optimizer = lab.options.get("optimizer", "momentum" if "momentum" in lab.options else "gd")
    _set(desk, scale="off", rate=None, steps=str(max(100, lab.length)), optimizer=optimizer)


def _freeze(desk: Desk) -> None:
    _set(desk, freeze=switch(not desk.lab.setup.freeze_bias))


def _start(desk: Desk) -> None:
    names = ", ".join(desk.readout.names[:4])
    _typed("start", f"Start from {names} (nothing for the usual start)")(desk)


def _start_text(setup: Setup) -> str:
    return ", ".join(map(number, trainer_for(setup).at(0).fitted.tolist()[:3]))


def _has(part: str, name: str) -> Callable[[Desk], bool]:
    return lambda desk: hasattr(getattr(desk.lab.setup, part), name)


_setting = partial(Action, applies=in_training, moves_lab=True)
# Each with its present value, as the menu shows it.
_SETTINGS: dict[Action, Callable[[Setup], object]] = {
    _setting("start", "@", "Start point", _start): _start_text,
    _setting("steps", "", "Length of the run", _typed("steps", "Updates in the run")): lambda s: (
        s.steps
    ),
    _setting("scale", "X", "Standardise the inputs", _scale): lambda s: switch(s.scale),
    _setting("freeze", "f", "Freeze b", _freeze): lambda s: switch(s.freeze_bias),
    _setting("optimizer", "", "Optimiser", _optimizer): lambda s: s.optimizer.describe(),
    _setting(
        "momentum",
        "",
        "Momentum β",
        _typed("momentum", "β, from 0 to below 1"),
        applies=_has("optimizer", "beta"),
    ): lambda s: getattr(s.optimizer, "beta", ""),
    _setting(
        "batch", "", "Rows in a batch", _typed("batch", "Rows in a batch (nothing for all)")
    ): lambda s: s.batch or "all",
    _setting("model", "", "Model", _model): lambda s: s.model.name,
    _setting(
        "hidden",
        "",
        "Hidden neurons",
        _typed("hidden", "Hidden neurons", start=None),
        applies=_has("model", "hidden"),
    ): lambda s: getattr(s.model, "hidden", ""),
    _setting("seed", "", "Random seed", _typed("seed", "Seed, a whole number")): lambda s: s.seed,
}


def _menu(desk: Desk) -> None:
    items = [
        Item(
            [(f"{action.about}: ", ""), (str(value(desk.lab.setup)), "strong")], action.bound(desk)
        )
        for action, value in _SETTINGS.items()
        if action.offered(desk)
    ]
    desk.menu = Menu("Setup", items, [say("Any change starts the run again.", "faint")])


ACTIONS = (
    _setting("setup", "O", "Set up the run: start, optimiser, batches, model", _menu, footer=11),
    *_SETTINGS,
)

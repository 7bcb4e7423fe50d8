"""The one table of setup options. The command line, links and the setup menu all read it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from operator import attrgetter
from typing import Any, TypeVar

from descent_tui.core import L1, L2, Dataset, LogLoss, Model, Setup
from descent_tui.core.model import MODELS
from descent_tui.core.optimizers import OPTIMIZERS
from descent_tui.core.parts.activations import ACTIVATIONS
from descent_tui.core.parts.losses import LOSSES
from descent_tui.core.parts.penalties import Penalty
from descent_tui.core.setup import Plan
from descent_tui.errors import InputError
from descent_tui.lab.toy_data import ToyData
from descent_tui.text.safe import quoted
from descent_tui.text.typed import read_count, read_number, read_numbers

Options = Mapping[str, str]
T = TypeVar("T")

SWITCH = {"on": True, "off": False}


def read_switch(text: str) -> bool:
    return SWITCH[one_of(SWITCH)(text)]


def switch(on: bool) -> str:
    return "on" if on else "off"


def one_of(choices: Iterable[str]) -> Callable[[str], str]:
    known = list(choices)

    def read(text: str) -> str:
        if text in known:  # a formula's parameter may be a capital
            return text
        if text.lower() not in known:
            raise InputError(f"{quoted(text)} is not one of {', '.join(known)}.")
        return text.lower()

    return read


@dataclass(frozen=True, eq=False)
class Option:
    name: str
    """In a link, in plain mode and, after two dashes, on the command line."""
    sets: str
    """A field of the setup, or of one of its parts: `model.hidden`."""
    takes: Callable[[str], Any] | Mapping[str, Any]
    """What reads its text, or else its choices."""
    label: str
    """In the setup menu. With none, it is not listed there."""
    help: str
    _: KW_ONLY
    metavar: str = "N"
    flag: str = ""
    """On the command line, if not its name."""
    action: str = ""
    """In the lab, if not its name."""
    key: str = ""
    prompt: str = ""
    """What the screen asks, if not its label. {names} stands for the parameters'."""
    unset: str = "none"
    """How the menu shows a value of None."""
    applies: Callable[[Any], bool] = field(default=lambda owner: True)
    """Whether it means anything. It is given the setup, or the part that has the field."""
    needs_data: bool = True
    """Whether it means nothing to a formula."""
    clears: tuple[str, ...] = ()
    """The options that no longer fit once this one is changed in a running lab."""
    own: Callable[[Any], Any] = field(default=lambda value: value)
    """From the value of its field to its own, where options share a field."""

    @property
    def choices(self) -> Mapping[str, Any]:
        return self.takes if isinstance(self.takes, Mapping) else {}

    def read(self, text: str) -> Any:
        if isinstance(self.takes, Mapping):
            return self.takes[one_of(self.takes)(text)]
        return self.takes(text)

    def applies_to(self, setup: Plan) -> bool:
        if self.needs_data and not isinstance(setup, Setup):
            return False
        part = self.sets.rpartition(".")[0]
        return self.applies(getattr(setup, part) if part else setup)

    def text_in(self, setup: Plan) -> str:
        """Its value in a setup, as it would be typed."""
        value = self.value_in(setup)
        chosen = (name for name, each in self.choices.items() if each == value)
        return next(chosen, self.unset if value is None else str(getattr(value, "name", value)))

    def value_in(self, setup: Plan) -> Any:
        return self.own(attrgetter(self.sets)(setup))


def _has_hidden_neurons(model: Model) -> bool:
    return bool(model.widths)


def _is_drawn(data: Dataset) -> bool:
    return isinstance(data, ToyData)


def _read_widths(text: str) -> int | tuple[int, ...]:
    """`4`, or `8,8` for two layers."""
    widths = tuple(map(read_count, text.replace(",", " ").split() or [text]))
    return widths[0] if len(widths) == 1 else widths


def read_point(text: str) -> tuple[float, ...] | dict[str, float]:
    """`2,1`, or by name, `x=2,y=1`."""
    if "=" not in text:
        return read_numbers(text)
    before, *pieces = re.split(r"(?<!\w)([^\W\d]\w*) *=", text)
    names, values = pieces[::2], [each.strip(" ,;") for each in pieces[1::2]]
    if before.strip() or len(set(names)) < len(names):
        raise InputError(f"{quoted(text)} should name each parameter once, as in x=2,y=1.")
    return dict(zip(names, map(read_number, values), strict=True))


def read_share(text: str) -> float | None:
    """`0.25` or `25%`. None for what is no number, and so is the name of some data."""
    try:
        return read_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except InputError:
        return None


def _held_out_share(text: str) -> float | None:
    share = read_share(text)
    if share and 1 < share < 100 and not text.endswith("%"):
        raise InputError(
            f"a share is above 0 and below 1. Did you mean {share:g}%, which is {share / 100:g}?"
        )
    return share or None


def _penalty_option(kind: type[Penalty], cost: str, rival: str) -> Option:
    return Option(
        kind.name.lower(),
        "model.penalty",
        lambda text: kind(strength) if (strength := read_number(text)) else None,
        f"{kind.name} penalty λ",
        f"add LAMBDA times the sum of the weights' {cost} to the loss",
        metavar="LAMBDA",
        prompt=f"λ, the price of the weights' {cost} (nothing for no penalty)",
        clears=(rival,),
        own=lambda penalty: f"{penalty.strength:.10g}" if isinstance(penalty, kind) else None,
    )


_TABLE = (
    Option("rate", "rate", read_number, "", "the learning rate", metavar="R", needs_data=False),
    Option(
        "start",
        "start",
        read_point,
        "Start point",
        "the starting parameters, in the data's units: 10,5 or by name, w=10,b=5",
        needs_data=False,
        metavar="W,B",
        key="@",
        prompt="Start from {names} (nothing for the usual start)",
    ),
    Option(
        "steps",
        "steps",
        read_count,
        "Length of the run",
        "how many updates (with --rate: 100)",
        prompt="Updates in the run",
        needs_data=False,
    ),
    Option("scale", "scale", SWITCH, "Standardise the inputs", "standardise the inputs", key="X"),
    Option(
        "reshape",
        "reshape",
        SWITCH,
        "Decorrelate and centre, where needed",
        "in a scaled run, decorrelate inputs that nearly repeat, and centre far-off targets",
        applies=lambda setup: setup.scale,
        clears=("rate",),
    ),
    Option(
        "freeze", "freeze_bias", SWITCH, "Freeze b", "never change b", flag="freeze-bias", key="f"
    ),
    Option(
        "optimizer",
        "optimizer",
        OPTIMIZERS,
        "Optimiser",
        "how a gradient becomes a step",
        needs_data=False,
        clears=("momentum",),
    ),
    Option(
        "momentum",
        "optimizer.beta",
        read_number,
        "Momentum β",
        "the share of earlier gradients kept (0.9)",
        metavar="BETA",
        prompt="β, from 0 to below 1",
        applies=lambda optimizer: hasattr(optimizer, "beta"),
        needs_data=False,
    ),
    Option(
        "batch",
        "batch",
        read_count,
        "Rows in a batch",
        "rows in each update (all)",
        prompt="Rows in a batch (nothing for all)",
        unset="all",
    ),
    Option(
        "model",
        "model",
        MODELS,
        "Model",
        "what is fitted",
        clears=("hidden", "activation", "loss", "start", "rate"),
    ),
    Option(
        "hidden",
        "model.hidden",
        _read_widths,
        "Hidden neurons",
        "the neurons in each of a network's hidden layers (4; for labels, 24,24)",
        metavar="N,N",
        prompt="Neurons in each hidden layer, such as 4 or 8,8",
        own=lambda hidden: ",".join(map(str, hidden)) if isinstance(hidden, tuple) else hidden,
        applies=_has_hidden_neurons,
        clears=("start",),
    ),
    Option(
        "activation",
        "model.activation",
        {name: name for name in ACTIVATIONS},
        "Activation",
        "the bend in a network's hidden neurons (sigmoid; for labels, tanh)",
        applies=_has_hidden_neurons,
    ),
    Option(
        "loss",
        "model.loss",
        LOSSES,
        "Loss function",
        "how a network is scored (log where y is words, or only 0 and 1)",
        action="loss-function",
        applies=_has_hidden_neurons,
        clears=("start",),
        own=lambda loss: LogLoss() if loss.takes_labels else loss,
    ),
    Option(
        "degree",
        "degree",
        read_count,
        "Degree",
        "also take every product of the inputs up to this degree (1)",
        prompt="Degree, the highest power of the inputs (1 for none)",
        clears=("start", "rate", "reshape"),
    ),
    _penalty_option(L2, "squares", "l1"),
    _penalty_option(L1, "sizes", "l2"),
    Option(
        "test",
        "test",
        _held_out_share,
        "Held out for testing",
        "hold out this share of the rows, or test on another file with the same columns",
        metavar="SHARE|FILE",
        prompt="A share such as 0.25, or other data (nothing for none)",
    ),
    Option(
        "seed",
        "seed",
        read_count,
        "Random seed",
        "for batches, held-out rows and a network's start (0)",
        prompt="Seed, a whole number",
    ),
    Option(
        "noise",
        "data.noise",
        read_number,
        "Noise in the points",
        "how far the points of blobs, xor, circles, moons, spiral or three are scattered",
        prompt="Noise, from 0 to 3",
        applies=_is_drawn,
        own=lambda noise: f"{noise:g}",
    ),
    Option(
        "draw",
        "data.draw",
        read_count,
        "Seed of the points",
        "the seed that those points are drawn from (0)",
        prompt="Seed of the points, a whole number",
        applies=_is_drawn,
    ),
    Option(
        "function",
        "objective",
        str,
        "Formula to descend",
        "descend a formula, such as 'x^2 + 3*y^2', in place of data",
        metavar="FORMULA",
        key="Y",
        prompt="Formula (nothing for data)",
        needs_data=False,
        clears=("start", "rate", "steps"),
        own=lambda objective: getattr(objective, "text", None),
    ),
)
SETUP_OPTIONS = {each.name: each for each in _TABLE}


def option(options: Options, name: str, read: Callable[[str], T], default: T) -> T:
    """An option's value. A message about it says which option it was."""
    try:
        return read(options[name]) if name in options else default
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def refuse_strays(given: Mapping[str, str | None], among: Mapping[str, str | None]) -> None:
    """Options on data that have just been given, where the lab is to have a formula."""
    for name, text in given.items() if among.get("function") is not None else ():
        if text is not None and SETUP_OPTIONS[name].needs_data:
            raise InputError(f"{name} means nothing to a formula. Leave it out.")

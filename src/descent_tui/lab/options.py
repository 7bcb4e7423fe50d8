"""The one parser of setups, for the command line, lesson links and the app's own controls."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any, TypeVar

from descent_tui.core import Setup, tuned
from descent_tui.core.models import MODELS
from descent_tui.core.optimizers import OPTIMIZERS
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.text.safe import quoted
from descent_tui.text.typed import read_count, read_number, read_numbers

Options = Mapping[str, str]
T = TypeVar("T")

SETUP_OPTIONS = (
    *("model", "rate", "steps", "start", "scale", "optimizer"),
    *("momentum", "batch", "hidden", "seed", "freeze"),
)
LESSON_UPDATES = 100


def read_switch(text: str) -> bool:
    return one_of(("on", "off"))(text) == "on"


def switch(on: bool) -> str:
    return "on" if on else "off"


def one_of(choices: Iterable[str]) -> Callable[[str], str]:
    known = list(choices)

    def read(text: str) -> str:
        if text.lower() not in known:
            raise InputError(f"{quoted(text)} is not one of {', '.join(known)}.")
        return text.lower()

    return read


def option(options: Options, name: str, read: Callable[[str], T], default: T) -> T:
    """An option's value. A message about it says which option it was."""
    try:
        return read(options[name]) if name in options else default
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def configured(source: Source, options: Options) -> Setup:
    """With a rate, training is the textbook's. Without, it is the lesson's, or worked out."""
    rate = option(options, "rate", read_number, None)
    automatic = rate is None and source.rate is None
    scale = option(options, "scale", read_switch, automatic or source.scale)
    if rate is None:
        rate = (source.scaled_rate if scale else None) or source.rate

    model_name = option({"model": source.model, **options}, "model", one_of(MODELS), "")
    model = _built(MODELS[model_name], options, "hidden", "hidden", read_count)
    implied = "momentum" if "momentum" in options else "gd"
    optimizer_name = option(options, "optimizer", one_of(OPTIMIZERS), implied)
    optimizer = _built(OPTIMIZERS[optimizer_name], options, "momentum", "beta", read_number)
    setup = Setup(
        source.data,
        rate=rate or 0.0,
        steps=option(
            options, "steps", read_count, model.most_updates if automatic else LESSON_UPDATES
        ),
        model=model,
        optimizer=optimizer,
        start=option(options, "start", read_numbers, None),
        scale=scale,
        batch=option(options, "batch", read_count, None),
        seed=option(options, "seed", read_count, 0),
        freeze_bias=option(options, "freeze", read_switch, False),
        stop_early=automatic,
    )
    setup.problem.optimum  # noqa: B018 (refuse now what cannot be trained on)
    if not automatic:
        return setup
    return tuned(setup, keep_optimizer="optimizer" in options or "momentum" in options)


def _built(kind: Any, options: Options, name: str, field: str, read: Callable[[str], float]) -> Any:
    """A model or an optimiser, given an option that only some of them have a field for."""
    if name not in options:
        return kind()
    if field not in {known.name for known in fields(kind)}:
        raise InputError(f"{name} means nothing to {kind.name}. Leave it out.")
    return kind(**{field: option(options, name, read, 0.0)})


def takes_labels(options: Options) -> bool:
    """Whether the model asked for wants its targets read as two labels."""
    return MODELS[option(options, "model", one_of(MODELS), "linear")].classifies

"""A run of a model on data, as the Python API gives it."""

from dataclasses import fields, replace
from typing import Any, Self

from numpy.typing import ArrayLike

from descent_tui.core.dataset import Dataset
from descent_tui.core.history import State
from descent_tui.core.model import NETWORK_OPTIONS, Classifier, Model, Network
from descent_tui.core.moment import Stepper
from descent_tui.core.parts.losses import LOSSES, Loss
from descent_tui.core.parts.penalties import L1, L2
from descent_tui.core.setup import Setup
from descent_tui.core.step import Step
from descent_tui.errors import InputError

_PENALTIES = {"l1": L1, "l2": L2}
_MODEL_OPTIONS = (*NETWORK_OPTIONS, *_PENALTIES)


class Trainer(Stepper[Step]):
    def __init__(self, setup: Setup) -> None:
        if not isinstance(setup, Setup):
            raise InputError("A trainer takes a Setup. For lists, use Trainer.of(xs, ys).")
        super().__init__(setup)
        self.setup = setup

    @classmethod
    def of(cls, xs: ArrayLike, ys: ArrayLike, **options: Any) -> Self:
        """A trainer for lists of inputs and targets. The options are those of `Setup`, and the
        model's own by their names on the command line."""
        known = [field.name for field in fields(Setup) if field.name != "data"]
        known += _MODEL_OPTIONS
        for name in options.keys() - known:
            raise InputError(f"There is no option called {name}. There are: {', '.join(known)}.")
        data = Dataset.of(xs, ys)
        own = {name: options.pop(name) for name in _MODEL_OPTIONS if name in options}
        if own := {name: value for name, value in own.items() if value is not None}:
            options["model"] = _model_with(own, options.get("model"), data)
        return cls(Setup(data, **options))

    def _moment(self, state: State) -> Step:
        return Step(state, self, self.setup)


def _model_with(own: dict[str, Any], asked: Any, data: Dataset) -> Model:
    """`hidden` alone asks for a network. A network that is only named takes its loss's defaults."""
    if asked is None:
        asked = "network" if "hidden" in own else "linear"
    model = Setup(data, model=asked).model
    changes = {name: own[name] for name in NETWORK_OPTIONS if name in own}
    for name in () if model.widths else changes:
        raise InputError(f'{name} means nothing to {model.name}. Give model="network".')
    if "loss" in own:
        loss = LOSSES.get(own["loss"]) if isinstance(own["loss"], str) else own["loss"]
        if not isinstance(loss, Loss):
            raise InputError(f"The loss is one of {', '.join(LOSSES)}.")
        changes["loss"] = loss
        if isinstance(asked, str):
            model = Classifier() if loss.takes_labels else Network()
    if own.keys() >= _PENALTIES.keys():
        raise InputError("A run takes one penalty. Give l1 or l2, not both.")
    for name in own.keys() & _PENALTIES:
        changes["penalty"] = _PENALTIES[name](own[name]) if own[name] else None
    return replace(model, **changes)

"""From a lab's source and options to the plan that it trains by."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from descent_tui.core import Classifier, Dataset, Model, Setup, SquaredError, tuned
from descent_tui.core.model import MODELS, NETWORK_OPTIONS
from descent_tui.core.setup import Plan
from descent_tui.core.tuning import most_updates
from descent_tui.datafiles.choosing import HoldsLabels
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.options import SETUP_OPTIONS, Options, option, read_share, switch
from descent_tui.lab.toy_data import ToyData, toy_data
from descent_tui.text.typed import read_count

LESSON_UPDATES = 100


def configured(source: Source, options: Options) -> Plan:
    """With a rate, training is the textbook's. Without, it is the lesson's, or worked out."""
    if "function" in options:
        from descent_tui.lab.formulas.options import configured_formula  # not needed at start-up

        return configured_formula(options)
    if "l1" in options and "l2" in options:
        raise InputError("A run takes one penalty. Give l1 or l2, not both.")
    # A lesson's rate suits its inputs, but not their powers.
    has_powers = option(options, "degree", read_count, 1) > 1
    automatic = "rate" not in options and (source.rate is None or has_powers)
    defaults = {
        "optimizer": optimizer_asked(options),
        "scale": switch(automatic or source.scale),
    }
    parts = {"data": source.data, "model": _model(source, options)}
    for name, text in source.usual:
        part = SETUP_OPTIONS[name].sets.rpartition(".")[0]
        if not part or SETUP_OPTIONS[name].applies(parts[part]):
            defaults[name] = text
    fields = fields_from(parts, {**defaults, **options})
    fields["data"] = _redrawn(source, fields["data"])
    if "test" in options and read_share(options["test"]) is None:
        fields["test"] = source.test_set(options["test"])
    lessons_rate = (source.scaled_rate if fields["scale"] else None) or source.rate or 0.0
    fields = {"rate": lessons_rate, "steps": LESSON_UPDATES, "stop_early": automatic} | fields
    setup = Setup(**fields)
    setup.problem.optimum  # noqa: B018 (refuse now what cannot be trained on)
    if not automatic:
        return setup
    return tuned(
        setup if "steps" in options else replace(setup, steps=most_updates(setup)),
        keep_optimizer="optimizer" in options or "momentum" in options,
        keep_shape="reshape" in options,
    )


def optimizer_asked(options: Options) -> str:
    """A β alone means momentum."""
    return options.get("optimizer", "momentum" if "momentum" in options else "gd")


def _model(source: Source, options: Options) -> Model:
    """With the defaults that go with its loss."""
    model = _model_named({"model": source.model, **options})
    if "loss" in options and model.widths:
        return Classifier() if takes_labels({**options, "model": model.name}) else model
    return model.usual_for(source.data)


def _redrawn(source: Source, asked: Dataset) -> Dataset:
    """`asked` is the source's data, with any new noise or seed not yet in its points."""
    data = source.data
    if not (isinstance(asked, ToyData) and isinstance(data, ToyData)):
        return data
    if (asked.noise, asked.draw) == (data.noise, data.draw):
        return data
    if source.original not in (None, data):
        raise InputError("That would draw new points over your edits. Reset the data first.")
    return toy_data(asked.name, asked.noise, asked.draw)


def fields_from(parts: dict[str, Any], options: Options) -> dict[str, Any]:
    """The setup's fields. A part is chosen before its own options are applied to it."""
    fields = dict(parts)
    for each in sorted(SETUP_OPTIONS.values(), key=lambda each: "." in each.sets):
        if each.name not in options or each.sets in parts:
            continue
        part, _, name = each.sets.rpartition(".")
        if part and not each.applies(fields[part]):
            suits = each.applies(MODELS["network"]) if part == "model" else False
            raise InputError(
                f"{each.name} means nothing to {fields[part].name}. "
                f"{'Add --model network, or leave' if suits else 'Leave'} it out."
            )
        value = option(options, each.name, each.read, None)
        fields[part or name] = replace(fields[part], **{name: value}) if part else value
    return fields


def read_for(options: Options, read: Callable[..., Dataset]) -> Dataset:
    """A table's `dataset`, with its targets read as the model needs them. Unless it is given a
    loss, a network takes whichever the column holds."""
    try:
        return read(two_labels=takes_labels(options))
    except HoldsLabels as error:
        is_network = bool(_model_named(options).widths)
        if is_network and "loss" not in options:
            return read(two_labels=True)
        flags = [] if is_network else [f"--model {model_for_labels(options)}"]
        if option(options, "loss", SETUP_OPTIONS["loss"].read, None) == SquaredError():
            flags.append("--loss log")
        cure = f"{' '.join(flags)} predicts which one a row has."
        raise InputError(f"{error.fact} {cure}") from None


def model_for_labels(options: Options) -> str:
    """The simplest one that takes both labels and these options."""
    return "network" if options.keys() & NETWORK_OPTIONS else "logistic"


def _model_named(options: Options) -> Model:
    return option(options, "model", SETUP_OPTIONS["model"].read, MODELS["linear"])


def takes_labels(options: Options) -> bool:
    """Whether the model asked for wants its targets read as labels."""
    model = _model_named(options)
    loss = option(options, "loss", SETUP_OPTIONS["loss"].read, model.loss)
    return bool((loss if model.widths else model.loss).takes_labels)

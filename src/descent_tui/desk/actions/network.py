"""Reshaping a model by single keys, and choosing what its pictures show."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from descent_tui.desk.actions.action import Action, in_training
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Prompt
from descent_tui.errors import InputError
from descent_tui.lab.state import Lab
from descent_tui.lab.tweaks import (
    CYCLES,
    LAYER_KEYS,
    NEURON_KEYS,
    Cycle,
    shape_of,
    with_layers,
    with_neurons,
)
from descent_tui.text.styled import say
from descent_tui.text.typed import read_count

_AT_ONCE = 0.2  # seconds


def _tweak(change: Callable[[Lab], Lab], news: Callable[[Lab], str], desk: Desk) -> None:
    """The new run is shown at the same moment as the old one, and plays on if that was playing."""
    before, was_playing = desk.lab, desk.playback.playing
    lab = desk.session.permitted(change(before))
    if before.shown and not before.manual:
        last = lab.planned
        if lab.setup.stop_early and lab.setup.problem.optimum:  # only training tells where it ends
            lab = lab.trained(_AT_ONCE)
            last = lab.length
        lab = lab.at(last if before.shown >= before.planned else min(before.shown, last))
    desk.set_lab(lab, news=news(lab))
    if was_playing:
        desk.playback.play()


def _reshaping(
    name: str, key: str, about: str, change: Callable[[Lab, int], Lab], direction: int
) -> Action:
    def applies(desk: Desk) -> bool:
        return in_training(desk) and (name == "more-layers" or bool(desk.lab.setup.model.widths))

    run = partial(_tweak, lambda lab: change(lab, direction), shape_of)
    return Action(
        name,
        key,
        about,
        run,
        applies,
        "This model has no hidden layer.",
        needs_data=True,
        moves_lab=True,
        footer=9 if direction > 0 else None,
        prominent=lambda desk: "network" in desk.lab.views,
        word=lambda _: name.replace("-", " "),
    )


def _cycling(cycle: Cycle) -> Action:
    return Action(
        cycle.action,
        cycle.key,
        f"Go on to the next value of: {cycle.word}",
        partial(_tweak, cycle.advanced, cycle.news),
        lambda desk: in_training(desk) and cycle.applies_to(desk.lab.setup),
        f"There is no {cycle.word} to set for this data and model.",
        needs_data=True,
        moves_lab=True,
        word=lambda _: f"next {cycle.word}",
    )


def _choose_inputs(desk: Desk, *first: int) -> None:
    def show(*plane: int) -> None:
        desk.set_lab(replace(desk.lab, plane=plane, lead="fit"))

    then = show if first else partial(_choose_inputs, desk)
    items = [
        Item([(name, "")], partial(then, *first, place))
        for place, name in enumerate(desk.lab.setup.data.input_names)
        if place not in first
    ]
    if not first:
        classifies = desk.lab.setup.model.loss.takes_labels
        view = "a table of right and wrong labels" if classifies else "predictions against targets"
        items.append(Item([(f"No map: {view}", "link")], show))
    question = f"Which input goes {'up' if first else 'across'}?"
    desk.dialogs.offer(Menu("Fit's map", items, [say(question)]))


def _pick_neuron(desk: Desk) -> None:
    count = sum(layer.neurons for layer in desk.lab.setup.problem.layout.layers)

    def submit(text: str) -> None:
        if not 0 <= (neuron := read_count(text or "0")) <= count:
            raise InputError(f"The neurons go from 1 to {count}.")
        desk.set_lab(replace(desk.lab, neuron=neuron, lead="network"), undoable=False)

    desk.dialogs.ask(Prompt(f"Neuron to pick (1 to {count}, or nothing)", submit))


ACTIONS = (
    _reshaping("more-layers", LAYER_KEYS[1], "Add a hidden layer", with_layers, 1),
    _reshaping("fewer-layers", LAYER_KEYS[0], "Take away the last hidden layer", with_layers, -1),
    _reshaping("more-neurons", NEURON_KEYS[1], "Widen each hidden layer", with_neurons, 1),
    _reshaping("fewer-neurons", NEURON_KEYS[0], "Narrow each hidden layer", with_neurons, -1),
    *map(_cycling, CYCLES),
    Action(
        "plane",
        ":",
        "Choose the two inputs that Fit maps, or no map",
        _choose_inputs,
        lambda desk: desk.lab.setup.data.input_count > 1,
        "This model has only one input.",
        needs_data=True,
    ),
    Action(
        "pick-neuron",
        "",
        "Pick a neuron in the Network panel",
        _pick_neuron,
        lambda desk: len(desk.readout.names) > 2,
        "This model has no such panel.",
        needs_data=True,
    ),
)

"""The kind of round that is backpropagation by hand: on a formula, or on a small network."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises.base import fingerprint
from descent_tui.course.content.exercises.by_boxes import ByBoxes
from descent_tui.course.marking.box_sheet import BoxSheet
from descent_tui.course.marking.sheet import Sheet, cell_key
from descent_tui.course.marking.update_rules import BOX_KINDS
from descent_tui.course.practice.fading import Support
from descent_tui.course.practice.history import GRAPH, Skill
from descent_tui.course.practice.round import Round, RoundKind
from descent_tui.course.practice.updates import can_show, recalling
from descent_tui.course.progress.work import Work
from descent_tui.lab.catalog import USUAL_DATA, built_in
from descent_tui.lab.configuring import optimizer_asked
from descent_tui.lab.options import Options, option
from descent_tui.lab.readout import Cell, Filling
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number
from descent_tui.text.typed import read_count

FORMULAS, NETWORKS = "formulas", "networks"
_SHAPES = (
    *("(a + b)*a", "(a - b)*b", "a*b + a*c", "(a*b + c)*a", "(a + c)*b + c", "(a*b - c)^2"),
    *("(a + b)*(b + c)", "(a - b)*(a + c)", "a^2*b + b", "(a*b + b)*c", "(a^2 + b)*a"),
)
_NETWORK = "Each neuron has `z = w·x + c` and `a = relu(z)`. The sample is invented."
_SMALL = (-4, -3, -2, 2, 3, 4, 5, 6)
_MOST_DEALS = 60
_STEPS = {"backward": "a box's rate", "derivative": "a knob's rate", "update": "the update"}
_STEPS_FOR = {
    "added-links": ("derivative",),
    "missed-path": ("derivative",),
    "off-neuron": ("backward",),
    "stopped-rate": ("backward",),
    "lost-minus": ("forward", "derivative", "update"),
    **dict.fromkeys(("uphill", "no-rate", "left-to-right", "decimal-point"), ("update",)),
}
_AT_A_RELU = ("off-neuron", "stopped-rate")
_ASKED_FROM = {"gradient": ("derivative", "update"), "update": ("update",)}


def fresh_formula(chance: random.Random) -> Options:
    """Its knobs are small whole numbers, all of different sizes."""
    function = chance.choice(_SHAPES)
    sizes = chance.sample(range(2, 7), 3 if "c" in function else 2)
    start = (size * chance.choice((1, 1, -1)) for size in sizes)
    return {"function": function, "start": ",".join(map(str, start)), "rate": "0.01"}


def fresh_network(chance: random.Random) -> Options:
    """Two ReLU neurons on one sample. One is on, and the other is more often off."""
    x, b = chance.choice((2, 3)), chance.randint(1, 9)
    sums = [chance.randint(2, 5), chance.choice((-4, -3, -2, -1, 1, 6))]
    chance.shuffle(sums)
    w1, w2, v1, v2 = chance.sample(_SMALL[:-2], 4)
    c1, c2 = sums[0] - w1 * x, sums[1] - w2 * x
    y = v1 * max(sums[0], 0) + v2 * max(sums[1], 0) + b + chance.choice((-5, -4, -3, 3, 4, 5))
    return {
        "function": f"x = {x}; y = {y}; z1 = w1*x + c1; a1 = relu(z1); z2 = w2*x + c2; "
        "a2 = relu(z2); ŷ = v1*a1 + v2*a2 + b; e = ŷ - y; L = e^2",
        "start": f"w1={w1},c1={c1},w2={w2},c2={c2},v1={v1},v2={v2},b={b}",
        "rate": "0.001",
    }


def _lab(options: Options, update: int = 0) -> Lab:
    """Homework means plain descent, unless it says otherwise."""
    options = {**options, "optimizer": optimizer_asked(options), "steps": str(update + 1)}
    lab = Lab.of(built_in().source(USUAL_DATA), options).at(update).trained()
    return replace(lab, views=("chain",), lead="chain", hidden=frozenset({"verdict", "training"}))


@dataclass(frozen=True, kw_only=True)
class _Faded(ByBoxes):
    support: Mapping[str, Support] = field(default_factory=dict)

    def prompt(self, sheet: Sheet, cell: Cell) -> str:
        support = self.support.get(cell.kind, Support.NUMBERS)
        if support is Support.NUMBERS:
            return sheet.question(cell)
        return sheet.bare_question(cell, with_rule=support is Support.FORMULA)

    def filling(self, context: Context, work: Work) -> Filling | None:
        return recalling(super().filling(context, work), self.support)


def _round(title: str, text: str, lab: Lab, asked: _Faded, *, fades: bool = True) -> Round:
    sheet = BoxSheet(lab, asked.cells)  # refuses what cannot be done by hand
    start = zip(lab.plan.names, lab.here().params.tolist(), strict=True)
    given = [f"{name} = {number(value)}" for name, value in start]
    given += [f"η = {number(lab.plan.rate)}"] if "update" in asked.cells else []
    # With momentum the update is not the one that the learner has come to recall.
    fading = set(asked.cells) - ({"update"} if lab.plan.optimizer.remembers else set())
    return Round(
        title,
        text,
        lab,
        lambda name, support: replace(asked, id=name, support=support),
        subject=GRAPH,
        about="; ".join([lab.subject.about(lab.plan, briefly=True), *given]),
        cells={cell_key(cell): sheet.name(cell) for cell in sheet.cells},
        steps={step: name for step, name in _STEPS.items() if fades and step in fading},
    )


class Graphs(RoundKind):
    """With a function, each round is the next step down it. Without, each is dealt afresh."""

    subjects = (GRAPH,)

    def __init__(self, options: Options, stage: str = "table", deals: str = FORMULAS) -> None:
        self._options, self._stage, self._deals = options, stage, deals
        self.seed = option(options, "seed", read_count, None)

    @classmethod
    def offers(cls) -> dict[str, Self]:
        return {
            "Backpropagation: a formula": cls({}),
            "Backpropagation: a small network": cls({}, deals=NETWORKS),
        }

    @property
    def series(self) -> str:
        return fingerprint(
            ["graphs", self._deals, self._stage, repr(sorted(self._options.items()))]
        )

    def deal(self, chance: random.Random, number: int) -> Round:
        options = {name: text for name, text in self._options.items() if name != "seed"}
        if "function" in options:
            return self._step_of_homework(_lab(options, number - 1))
        is_network = self._deals == NETWORKS
        lab = _lab({**(fresh_network if is_network else fresh_formula)(chance), **options})
        cells = {"gradient": BOX_KINDS[1:-1], "update": BOX_KINDS[-1:]}.get(self._stage)
        asked = _Faded(
            id="graph",
            cells=cells or BOX_KINDS[:-1],
            question="Take one step, with η = {{rate}}."
            if self._stage == "update"
            else "Fill in each box: values forward, then rates backward.",
            solution="" if self._stage == "update" else "Those rates are the gradient.",
        )
        if is_network:
            return _round("A small network", _NETWORK, lab, asked)
        return _round("A formula", f"`{lab.subject.about(lab.plan, briefly=True)}`", lab, asked)

    def _step_of_homework(self, lab: Lab) -> Round:
        """From the gradient on, a single line stays whole, as it does in most homework."""
        lab = replace(lab, split=self._stage not in _ASKED_FROM)
        cells = _ASKED_FROM.get(self._stage, BOX_KINDS)
        cells = ("backward", *cells) if self._stage == "gradient" else cells
        step, after = lab.here().number + 1, lab.run.at(lab.here().number + 1)
        name = BoxSheet(lab, cells).boxes.result.name
        moved = zip(lab.plan.names, after.params.tolist(), strict=True)
        new = ", ".join(f"`{knob} = {number(value)}`" for knob, value in moved)
        arrival = (
            f"The step takes `{name}` from {{{{loss}}}} to {{{{next_loss}}}}. New values: {new}. "
            "The Chain still shows the old ones."
            if math.isfinite(after.loss)
            else "Your work is right, but the formula has no value or no tilt where it leads."
        )
        asked = _Faded(
            id="graph",
            cells=cells,
            question=f"Step {step} of {lab.plan.optimizer.describe()}, with η = {{{{rate}}}}.",
            solution=arrival,
        )
        text = lab.subject.about(lab.plan, briefly=True)
        # Nobody has been taught this formula's derivatives, so their rules stay.
        return _round(
            "Your formula", f"`{text}`" if len(text) < 70 else "", lab, asked, fades=False
        )

    @classmethod
    def steps_for(cls, subject: str, slip: str) -> tuple[str, ...]:
        return _STEPS_FOR.get(slip, ())

    @classmethod
    def question(cls, chance: random.Random, skill: Skill, slip: str) -> Round:
        step = "update" if skill.step == "memory" else skill.step
        for _ in range(_MOST_DEALS):
            lab = _lab((fresh_network if slip in _AT_A_RELU else fresh_formula)(chance))
            if not slip or can_show(slip, BoxSheet(lab, (step,))):
                break
        asked = _Faded(
            id="step",
            cells=(step,),
            question="Take one step, with η = {{rate}}."
            if step == "update"
            else "Fill in each gap.",
        )
        if step == "forward":
            lab = replace(lab, hidden=lab.hidden | {"gradient"})
        return _round("Backpropagation, on fresh numbers", "", lab, asked)

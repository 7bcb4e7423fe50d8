"""The kind of round that is one update by hand."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from descent_tui.core import Dataset, Momentum, Setup
from descent_tui.core.dataset import Matrix
from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises import ByHand
from descent_tui.course.content.exercises.base import fingerprint
from descent_tui.course.marking.mistakes import BY_ID
from descent_tui.course.marking.prompts import label_of
from descent_tui.course.marking.sheet import (
    MOST_ROWS,
    STAGES,
    Sheet,
    cell_key,
    check_layout,
    kinds_from,
)
from descent_tui.course.marking.update_rules import KINDS
from descent_tui.course.marking.worked import result
from descent_tui.course.practice.fading import Support
from descent_tui.course.practice.history import Skill
from descent_tui.course.practice.round import Round, RoundKind
from descent_tui.course.progress.work import Work
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.configuring import optimizer_asked, takes_labels
from descent_tui.lab.masks import closure
from descent_tui.lab.options import Options, option
from descent_tui.lab.readout import Cell, Filling
from descent_tui.lab.state import Lab
from descent_tui.lab.table import ROW_KINDS
from descent_tui.text.numbers import as_shown, number
from descent_tui.text.typed import read_count

_SUMS = "You can type a sum, such as 3*4+1 for 3 times 4, plus 1."
_MOST_DEALS = 60
_PEN_ROWS = 5
_SET_BY_A_ROUND = ("start", "rate", "steps", "scale", "reshape", "batch", "degree")
_CHOOSE_THE_ROWS = ("test", "noise", "draw")


def fresh_problem(chance: random.Random, options: Options, rows: int = 0) -> Lab:
    """Small whole numbers, with a row count that divides without endless decimals."""
    n = rows or chance.choice((2, 4, 4, 5))
    xs = sorted(chance.sample(range(1, 7), n))
    w, b = chance.randint(1, 3), chance.randint(1, 4)
    ys = [w * x + b + chance.choice((-5, -4, -3, -2, -1, 1, 2, 3)) for x in xs]
    start = f"{w},{b}"
    if takes_labels(options):
        ys = chance.sample([0, 1] * 3, n)
        start = f"{chance.randint(1, 5) / 10},{-chance.randint(1, 2)}"
    data = replace(Dataset.of(xs, ys), name="invented numbers")
    limit = Setup(data).rate_limit or 0  # well below it, a right update always lowers the loss
    rate = chance.choice([rate for rate in (0.01, 0.02, 0.05) if rate < 0.75 * limit])
    source = Source(data, rate=rate)
    if "start" not in options and len((lab := Lab.of(source, options)).plan.names) > 2:
        return lab  # with powers of x there are more parameters than were dealt
    return Lab.of(source, {"start": start, **options})


def _pen_sized(lab: Lab, update: int) -> tuple[Lab, str]:
    """An update of a run as a problem of its own, in numbers short enough to copy down."""
    check_layout(lab.setup.problem.layout)
    step = lab.trainer.at(update)
    if not math.isfinite(step.loss * 1e30):
        step = lab.trainer.at(0)
    rows, notes = step.rows, []
    if len(rows) > MOST_ROWS:
        chosen = np.random.default_rng([lab.setup.seed, update]).choice(len(rows), _PEN_ROWS, False)
        notes.append(f"These are {_PEN_ROWS} of the {len(rows)} rows, rounded.")
        rows = rows.rows(np.sort(chosen))
    if lab.setup.scale:
        notes.append("The inputs have been standardised, and rounded.")

    if rows.input_count > lab.setup.data.input_count:
        notes.append(f"In order, the inputs are {', '.join(rows.input_names)}.")

    def short(values: Matrix) -> Matrix:
        digits = 3 if notes else 6
        return np.reshape([float(f"{v:.{digits}g}") for v in values.ravel()], values.shape)

    data = replace(rows, inputs=short(rows.inputs), targets=short(rows.targets), notes=())
    options = {"start": ",".join(repr(as_shown(value)) for value in step.params.tolist())}
    spent = (*_SET_BY_A_ROUND, *_CHOOSE_THE_ROWS)
    kept = {name: text for name, text in lab.options.items() if name not in spent}
    axes = None if notes else lab.source.axes
    source = Source(data, rate=lab.setup.rate, model=lab.setup.model.name, axes=axes)
    return Lab.of(source, options | kept), " ".join(notes)


@dataclass(frozen=True, kw_only=True)
class _Faded(ByHand):
    support: Mapping[str, Support] = field(default_factory=dict)

    def prompt(self, sheet: Sheet, cell: Cell) -> str:
        support = self.support.get(cell.kind, Support.NUMBERS)
        bare = sheet.bare_question(cell, with_rule=support is not Support.NAME)
        if support is not Support.NUMBERS:
            return bare
        if cell.kind in (*ROW_KINDS, "memory", "update"):  # a lesson's question gives their numbers
            return sheet.question(cell)
        return f"{bare} = {sheet.numbers(cell).partition(' = ')[2]}"

    def filling(self, context: Context, work: Work) -> Filling | None:
        return recalling(super().filling(context, work), self.support)


def recalling(filling: Filling | None, support: Mapping[str, Support]) -> Filling | None:
    recalled = frozenset(kind for kind, given in support.items() if given is Support.NAME)
    return filling._replace(recalled=recalled) if filling else None


def _round(title: str, text: str, lab: Lab, asked: _Faded) -> Round:
    """The start goes in the exercise's question, which stays in view when the text scrolls."""
    sheet = Sheet(lab.step(), asked.cells)  # refuses what cannot be done by hand
    paper, steps = sheet.exact, dict[str, list[str]]()
    # With a penalty or momentum the formulas are not those that the learner has come to recall.
    for cell in () if lab.setup.model.penalty or lab.plan.optimizer.remembers else sheet.cells:
        steps.setdefault(cell.kind, []).append(sheet.name(cell))
    given = {
        **{x.name: paper.column("input", x.index) for x in lab.step().working.inputs},
        "y": paper.column("target"),
        **{name: [paper("old", place)] for place, name in enumerate(paper.parameters)},
        "η": [paper("rate")],
    }
    return Round(
        title,
        text,
        lab,
        lambda name, support: replace(asked, id=name, support=support),
        subject=lab.setup.model.name,
        about="; ".join(f"{name} = {', '.join(map(number, each))}" for name, each in given.items()),
        cells={cell_key(cell): label_of(paper, cell) for cell in sheet.cells},
        steps={kind: ", ".join(dict.fromkeys(names)) for kind, names in steps.items()},
    )


def can_show(slip: str, sheet: Sheet) -> bool:
    """Whether each way of making it would give a plainly wrong number, in one of the cells."""
    from descent_tui.course.marking.cell_causes import single_causes  # not needed at start-up

    for cell in sheet.cells:
        causes = single_causes(sheet.paper, cell, sheet.entries)
        slipped = [result(cause.formula) for cause in causes if cause.mistakes[0].id == slip]
        right = sheet.paper(*cell)
        if slipped and not any(math.isclose(v, right, rel_tol=0.02, abs_tol=0.02) for v in slipped):
            return True
    return False


class Updates(RoundKind):
    """With a source, each round is the next update of its run. Without, each is dealt afresh."""

    subjects = ("linear", "logistic")

    def __init__(self, source: Source | None, options: Options, stage: str = "table") -> None:
        self._run = Lab.of(source, options) if source else None
        self._options, self._stage = options, stage
        self.seed = option(options, "seed", read_count, None)

    @classmethod
    def offers(cls) -> dict[str, Self]:
        return {f"From the {stage}": cls(None, {}, stage) for stage in STAGES}

    @property
    def series(self) -> str:
        data = self._run.setup.data.name if self._run else ""
        return fingerprint(["updates", data, self._stage, repr(sorted(self._options.items()))])

    def deal(self, chance: random.Random, number: int) -> Round:
        run = self._run or fresh_problem(chance, self._options)
        if optimizer_asked(self._options) == Momentum.name:  # its speed is 0 until it has moved
            lab, note = _pen_sized(run, 0)
            lab = lab.at(number - 1 if self._run else 1).trained()
        else:
            lab, note = _pen_sized(run, number - 1 if self._run else 0)
        if not math.isfinite(lab.step().loss):
            raise InputError("These numbers overflow at once. Choose a smaller start.")
        overshoots = lab.trainer.at(lab.step().number + 1).loss > lab.step().loss
        blamed = "the speed" if lab.plan.optimizer.remembers else "the rate"
        *others, last = (f"{name} = {{{{{name}}}}}" for name in lab.plan.names)
        asked = _Faded(
            id="update",
            cells=kinds_from(self._stage),
            question=f"One update, from {', '.join(others)} and {last}, with η = {{{{rate}}}}.",
            solution="The update takes the loss from {{loss}} to {{next_loss}}."
            + (f" Your work is right: it is {blamed} that is too large." if overshoots else ""),
        )
        lab = replace(lab, views=("table", "fit", "loss"), hidden=frozenset({"verdict"}))
        return _round("One update", f"{note}\n\nFill in each cell. {_SUMS}", lab, asked)

    @classmethod
    def steps_for(cls, subject: str, slip: str) -> tuple[str, ...]:
        mistake = BY_ID[slip]
        if "memory" in mistake.by_hand:  # a review's updates are plain descent
            return ()
        # It has no e², and its steps are too small for the order of the updates to show.
        if subject == "logistic" and (
            mistake.needs_column == "e²" or slip in ("doubled", "sequential")
        ):
            return ()
        return tuple(
            step for step in mistake.by_hand if step in KINDS and step not in mistake.if_skipped
        )

    @classmethod
    def question(cls, chance: random.Random, skill: Skill, slip: str) -> Round:
        step, options = skill.step.replace("memory", "update"), {"model": skill.subject}
        if slip and BY_ID[slip].needs_column == "penalty":
            options["l2"] = "0.5"
        for _ in range(_MOST_DEALS):
            # With two rows, dividing by n is halving, and cancels the 2 of a derivative.
            rows = 2 if step in ROW_KINDS else chance.choice((4, 5))
            lab = fresh_problem(chance, options, rows).trained()
            if not slip or can_show(slip, Sheet(lab.step(), (step,))):
                break
        # What the step does not need may not have been met. Σe is shown only with the gradient.
        needed = "gradient" if step == "sum-error" else step.removeprefix("sum-")
        masks = {kind.removeprefix("sum-") for kind in KINDS}
        unneeded = {mask for mask in masks if needed not in closure(frozenset({mask}))}
        start = "w = {{w}} and b = {{b}}" + (", with η = {{rate}}" if step == "update" else "")
        asked = _Faded(id="step", cells=(step,), question=f"Here {start}.")
        lab = replace(lab, views=("table",), hidden=frozenset({*unneeded, "training", "loop"}))
        return _round("One step, on fresh numbers", _SUMS, lab, asked)

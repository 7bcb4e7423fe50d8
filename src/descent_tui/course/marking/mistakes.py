"""The catalogue of named mistakes: wrong rules for an update, and slips in arithmetic.

Hand arithmetic, a lesson's questions and the class view all read this one list.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module

from descent_tui.core.graph.expression import Constant
from descent_tui.course.marking import slips
from descent_tui.course.marking.update_rules import Paper, Rule, Rules, Swap
from descent_tui.course.marking.worked import givens_in, swapped
from descent_tui.lab.readout import Cell
from descent_tui.text.numbers import number, operand

NEGATIVES, SMALL_DECIMALS = "negatives", "small-decimals"
ORDER_OF_OPERATIONS, E_NOTATION = "order-of-operations", "e-notation"
"""The detours that a miss can point to."""


@dataclass(frozen=True)
class Mistake:
    id: str
    title: str
    variants: tuple[Rules, ...]
    """Each way of making it with a wrong rule."""
    cure: str
    by_hand: tuple[str, ...] = ()
    """The kinds of cell at which it can be made on paper. A slip is looked for at any cell, and
    these are where it is practised."""
    retold: Callable[[Paper, Cell], str] = lambda paper, cell: ""
    """What the learner did, in their own numbers, read off the paper with the wrong rules."""
    needs_column: str = ""
    """A column without which it cannot be made."""
    if_skipped: tuple[str, ...] = ()
    """Those of `by_hand` where it is named only if its own step's cells were never settled."""
    moves_all: bool = False
    """Whether it can be made only where no parameter is frozen."""
    ways: slips.Ways = lambda formula, neighbours: iter(())
    """For a slip in arithmetic: each way of making it in a formula."""
    at_cell: Callable[[Paper, Cell], Iterator[slips.Way]] = lambda paper, cell: iter(())
    """For a rule misused at one cell alone: each way of misusing it."""
    vague: bool = False
    """Whether it fits so many numbers that it is named only where no other mistake does."""
    pairs: bool = True
    """Whether it is tried together with a second mistake."""
    detour: str = ""

    def applies_to(self, paper: Paper) -> bool:
        if self.moves_all and (paper.formulas.has_frozen or "gradient" not in paper.formulas.kinds):
            return False
        return not self.needs_column or paper.formulas.has_column(self.needs_column)


def _is_bias(p: Paper, place: int) -> bool:
    return not p.formulas.is_weight[place]


def _after_updating(*, biases: bool) -> Rule:
    """The derivatives, where the biases or else the weights were updated before the others'."""

    def gradient(p: Paper, cell: Cell) -> float:
        if _is_bias(p, cell.place) == biases:
            return p.by_formula(cell)
        places = range(len(p.parameters))
        moved = [p("update" if _is_bias(p, i) == biases else "old", i) for i in places]
        return replace(p.starting_at(moved), changes={})(*cell)

    return gradient


_UNDIVIDED, _HALVED = Swap("n", lambda n: 1), Swap("n", lambda n: 2 * n)


def _on_boxes(name: str) -> Callable[[Paper, Cell], Iterator[slips.Way]]:
    """A function of a module that start-up does not need."""
    return lambda p, cell: getattr(import_module(f"{__package__}.box_rules"), name)(p, cell)


def _forgot_bias(p: Paper, cell: Cell) -> str:
    if len(p.parameters) > 2:
        return f"You left out b = {number(p('old', len(p.parameters) - 1))}."
    w, b = (number(p("old", p.parameters.index(name))) for name in "wb")
    return f"You used w·x = {w}·{operand(p('input', cell.place))} and left out b = {b}."


def _error_sign(p: Paper, cell: Cell) -> str:
    row = cell.place if cell.kind == "error" else 0
    did = f"y − ŷ = {number(p('target', row))} − {operand(p('prediction', row))}"
    if cell.kind == "error":
        return f"You took {did}."
    return f"The sign is reversed, as if each error were {did} and so on."


def _forgot_x(p: Paper, cell: Cell) -> str:
    if cell.kind == "product":
        error, x = number(p("error", cell.place)), number(p("input", cell.place, cell.part))
        name = p.formulas.operands(cell)[-1].name
        return f"That is e alone, {error}, not yet multiplied by {name} = {x}."
    total = p.formulas.symbols[Cell("sum-product", cell.place)].name.replace(" ", "")
    return f"You used Σe = {number(p('sum-error'))} where {total} belongs."


def _sum_not_mean(p: Paper, cell: Cell) -> str:
    return f"You used the total, {number(p.total(cell))}, without dividing by the {p.n} samples."


def _sequential(p: Paper, cell: Cell) -> str:
    if _is_bias(p, cell.place) and len(p.parameters) > 2:
        return "You updated the weights first, and used their new values."
    other = 0 if _is_bias(p, cell.place) else len(p.parameters) - 1
    name = p.parameters[other]
    return (
        f"You updated {name} first, and used its new value in place of {number(p('old', other))}."
    )


def _without_momentum(p: Paper, cell: Cell) -> Iterator[slips.Way]:
    """A new speed that is only the derivative, or a step by the derivative and not the speed."""
    speed = cell._replace(kind="memory")
    if speed not in p.formulas.symbols:
        return
    formula, name = p.worked(cell), p.formulas.symbols[speed].name
    derivative = p.direction(speed)
    if cell == speed:
        words = f"That is the derivative alone, with nothing of the old {name}."
        yield slips.Way(Constant(derivative), lambda: words)
    else:
        (given,) = (each for each in givens_in(formula) if each.symbol.kind == "memory")
        words = f"That steps by the derivative, {number(derivative)}, in place of the new {name}."
        yield slips.Way(swapped(formula, given, derivative), lambda: words)


MISTAKES = (
    Mistake(
        "error-sign",
        "Error the wrong way round",
        ({"error": lambda p, cell: -p.by_formula(cell)},),
        cure="The error is ŷ − y, prediction first, so that too low comes out negative.",
        by_hand=("error", "gradient"),
        retold=_error_sign,
        if_skipped=("gradient",),
    ),
    Mistake(
        "forgot-bias",
        "Bias left out",
        ({"prediction": Swap("b", lambda b: 0)},),
        cure="Every prediction adds b to w·x.",
        by_hand=("prediction",),
        retold=_forgot_bias,
    ),
    Mistake(
        "negative-square",
        "Minus sign kept in a square",
        ({"square": lambda p, cell: p("error", cell.place) * abs(p("error", cell.place))},),
        cure="A negative times a negative is positive, so no square is below 0.",
        by_hand=("square",),
        retold=lambda p, cell: f"You kept the minus sign in {operand(p('error', cell.place))}².",
        detour=NEGATIVES,
        needs_column="e²",
    ),
    Mistake(
        "square-of-sum",
        "Added first, squared after",
        ({"sum-square": lambda p, _: p("sum-error") * p("sum-error")},),
        cure="Square each error first, then add: otherwise misses in opposite directions cancel.",
        by_hand=("sum-square", "loss"),
        if_skipped=("loss",),
        retold=lambda p, _: (
            "You squared the total of the errors, "
            f"({' + '.join(map(operand, p.column('error')))})²."
        ),
        needs_column="e²",
    ),
    Mistake(
        "sum-not-mean",
        "Not divided by n",
        ({"loss": _UNDIVIDED, "gradient": _UNDIVIDED},),
        cure="We want the mean, so that more samples do not make a larger number.",
        by_hand=("loss", "gradient"),
        retold=_sum_not_mean,
    ),
    Mistake(
        "half-loss",
        "The halved loss of other books",
        ({"loss": _HALVED, "gradient": _HALVED},),
        cure="Some books halve the loss, and they are not wrong. Here we use the plain mean.",
        by_hand=("loss",),
        retold=lambda p, _: f"You worked out {number(p('sum-square'))} / (2·{p.n}).",
        needs_column="e²",
    ),
    Mistake(
        "missing-two",
        "The 2 left out",
        ({"gradient": _HALVED},),
        cure="A square changes at 2·e, so each derivative has a factor of 2.",
        by_hand=("gradient",),
        retold=lambda p, cell: f"You worked out {operand(p.total(cell))} / {p.n}, with no 2.",
        needs_column="e²",
    ),
    Mistake(
        "forgot-x",
        "Error not multiplied by x",
        ({"product": lambda p, cell: p("error", cell.place)},),
        cure="The weight acts through x, so its derivative weighs each error by its x.",
        by_hand=("product", "sum-product", "gradient"),
        retold=_forgot_x,
        if_skipped=("sum-product",),
    ),
    Mistake(
        "forgot-penalty",
        "Penalty left out",
        ({"gradient": Swap("λ", lambda strength: 0)},),
        cure="The penalty pulls on each weight too, so add 2·λ·w.",
        by_hand=("gradient",),
        retold=lambda p, cell: "That is the derivative of the loss alone.",
        needs_column="penalty",
    ),
    Mistake(
        "uphill",
        "Stepped uphill",
        ({"update": Swap("η", lambda rate: -rate)},),
        cure="The gradient points uphill, so subtract it.",
        by_hand=("update",),
        retold=lambda p, cell: (
            f"You added the step: {number(p('old', cell.place))} + "
            f"{number(p('rate'))}·{operand(p.direction(cell))}."
        ),
    ),
    Mistake(
        "no-rate",
        "Rate left out",
        ({"update": Swap("η", lambda rate: 1)},),
        cure="Multiply the derivative by the rate η first: the step is only a small share of it.",
        by_hand=("update",),
        retold=lambda p, cell: (
            f"You took the whole derivative: {number(p('old', cell.place))} − "
            f"{operand(p.direction(cell))}, without η = {number(p('rate'))}."
        ),
    ),
    Mistake(
        "sequential",
        "One parameter updated too early",
        ({"gradient": _after_updating(biases=False)}, {"gradient": _after_updating(biases=True)}),
        cure="Both derivatives come from the same old w and b. Only then do both change.",
        by_hand=("gradient", "update"),
        retold=_sequential,
        moves_all=True,
        pairs=False,
    ),
    Mistake(
        "no-momentum",
        "Momentum left out",
        (),
        cure="The new speed is a share of the old one, plus the derivative. Step by that speed.",
        by_hand=("memory", "update"),
        at_cell=_without_momentum,
    ),
    Mistake(
        "added-links",
        "Added along a path",
        (),
        cure="Along a path, each link multiplies the rate.",
        by_hand=("backward", "derivative"),
        at_cell=_on_boxes("added_links"),
    ),
    Mistake(
        "missed-path",
        "A path left out",
        (),
        cure="A rate comes back along every link that leaves a box. Add them up.",
        by_hand=("backward", "derivative"),
        at_cell=_on_boxes("missed_path"),
    ),
    Mistake(
        "off-neuron",
        "A rate passed through a ReLU that is off",
        (),
        cure="The link into a ReLU that is off multiplies by 0.",
        by_hand=("backward", "derivative"),
        at_cell=_on_boxes("off_neuron"),
    ),
    Mistake(
        "stopped-rate",
        "A rate stopped in the wrong place",
        (),
        cure="The link into a ReLU multiplies by 1 if it is on, and by 0 if it is off.",
        by_hand=("backward", "derivative"),
        at_cell=_on_boxes("stopped_rate"),
    ),
    Mistake(
        "skipped-bend",
        "A sigmoid's or tanh's multiplier left out",
        (),
        cure="On the way back, a sigmoid that gave a multiplies by a·(1 − a), a tanh by 1 − a².",
        by_hand=("backward", "derivative"),
        at_cell=_on_boxes("skipped_bend"),
    ),
    # Only a program makes these two, so no rule on paper gives them. A course can name them.
    Mistake(
        "stale-gradient",
        "Gradients never zeroed",
        (),
        cure="Each update needs its own gradient, with nothing left over from the one before.",
    ),
    Mistake(
        "broadcast",
        "A column minus a row",
        (),
        cure="Each prediction is compared with its own target only, not with all n of them.",
    ),
)
# In a pair, the earlier of two is made first: those that change a formula's shape lead.
SLIPS = (
    Mistake(
        "left-to-right",
        "Worked from left to right",
        (),
        cure="Multiply and divide first. Add and subtract after.",
        by_hand=("update",),
        ways=slips.left_to_right,
        detour=ORDER_OF_OPERATIONS,
    ),
    Mistake(
        "doubled",
        "Doubled, not squared",
        (),
        cure="A square is a number times itself: 7² is 7·7.",
        by_hand=("square",),
        ways=slips.doubled,
    ),
    Mistake(
        "wrong-n",
        "Divided by the wrong n",
        (),
        cure="To find n, count the rows of data.",
        by_hand=("loss", "gradient"),
        ways=slips.wrong_n,
    ),
    Mistake(
        "lost-minus",
        "A minus sign lost",
        (),
        cure="It is easily done, so follow each sign through.",
        by_hand=("product", "gradient", "update"),
        ways=slips.lost_minus,
        detour=NEGATIVES,
    ),
    Mistake(
        "decimal-point",
        "The decimal point moved",
        (),
        cure="Count the zeros and the decimal places again.",
        by_hand=("square", "update"),
        ways=slips.decimal_point,
        vague=True,
        detour=SMALL_DECIMALS,
    ),
    Mistake(
        "wrong-cell",
        "A number from another cell",
        (),
        cure="Check where each number comes from.",
        by_hand=("error", "product"),
        ways=slips.wrong_cell,
        vague=True,
        pairs=False,
    ),
)
BY_ID = {mistake.id: mistake for mistake in (*MISTAKES, *SLIPS)}

"""A whole program for a setup. Run, it prints the trainer's numbers."""

from descent_tui.core import Descent, Setup
from descent_tui.errors import InputError
from descent_tui.lab.python_loop import beyond_plain_python
from descent_tui.lab.state import Lab
from descent_tui.programs.dialects import Dialect, NumPy, Python, Torch, indented
from descent_tui.programs.literals import MOST_WRITTEN_OUT, DataFile, assignment, data_lines
from descent_tui.text.numbers import counted, number
from descent_tui.text.safe import quoted

STYLES = ("python", "numpy", "torch", "starter")


def program(lab: Lab, style: str | None = None, file: DataFile | None = None) -> str:
    """The source, in ASCII. Data too large to write out is read from `file`, if that is known.
    With no style it is in plain Python, or in NumPy where that cannot say it briefly."""
    style = style or ("numpy" if lab.has_data and beyond_plain_python(lab.setup) else "python")
    if style not in STYLES:
        raise InputError(f"{quoted(style)} is not a style. There are: {', '.join(STYLES)}.")
    if not lab.has_data:
        from descent_tui.programs.formula_program import formula_program  # seldom needed

        return formula_program(lab, style)
    setup, dialect = lab.setup, _dialect(lab.setup, style)
    lab = lab.trained()
    train = _left_to_the_learner(dialect) if style == "starter" else dialect.train()
    script = [
        _data(setup, file),
        dialect.prepare(),
        [
            f"{dialect.returned} = train({dialect.arguments}, "
            f"rate={setup.rate!r}, steps={lab.planned})",
            *dialect.final_loss(),
        ],
        [] if setup.held_out is None else dialect.tested(),
        dialect.converted_back(),
        [
            *([_expected(lab)] if style == "starter" else []),
            *(f'print("{name} =", {dialect.printable(name)})' for name in dialect.printed),
        ],
    ]
    heading = f'"""The {setup.model.name} model, trained by {_method(setup)}'
    blocks = [
        _spaced([[f'{heading}, in {dialect.title}.{_departures(setup)}"""'], dialect.imports()]),
        *dialect.functions(),
        "\n".join(["def train(xs, ys, rate, steps):", *indented(train)]),
        _spaced(script),
    ]
    return "\n\n\n".join(blocks) + "\n"


def _data(setup: Setup, file: DataFile | None) -> list[str]:
    """Leaves the training rows in `xs` and `ys`, and any others in `test_xs` and `test_ys`."""
    data, held, labels = setup.data, setup.held_out, setup.model.loss.takes_labels
    if held is None:
        return data_lines(data, file, two_labels=labels)
    if held is not setup.test and data.inputs.size + len(data) > MOST_WRITTEN_OUT:
        if held.coding is not data.coding:
            return _split_anew(setup, file)
        return [
            *data_lines(data, file, two_labels=labels),
            f"# Hold out {len(held)} rows, as scikit-learn's train_test_split would.",
            "from numpy.random import RandomState",
            "",
            f"order = RandomState({setup.seed % 2**32}).permutation(len(ys)).tolist()",
            f"held, kept = sorted(order[:{len(held)}]), sorted(order[{len(held)}:])",
            "test_xs, test_ys = [xs[i] for i in held], [ys[i] for i in held]",
            "xs, ys = [xs[i] for i in kept], [ys[i] for i in kept]",
        ]
    return [
        *data_lines(setup.problem.data, file, two_labels=labels),
        "# These rows are held out: training never sees them.",
        *assignment("test_xs", held.inputs[:, 0] if held.input_count == 1 else held.inputs),
        *assignment("test_ys", held.targets),
    ]


def _split_anew(setup: Setup, file: DataFile | None) -> list[str]:
    """For a split that changes the inputs: a label, or the first date, was only held out."""
    if file is None:
        raise InputError(
            "With these rows held out, the program has to read the data's own file. "
            "Use the command: descent-tui code FILE --test SHARE."
        )
    labels, single = setup.model.loss.takes_labels, setup.problem.data.input_count == 1
    inputs = f"inputs{'[:, 0]' if single else ''}.tolist()"
    return [
        *data_lines(setup.data, file, two_labels=labels),
        "# Hold rows out, and take the labels and the first date from the others alone.",
        "from descent_tui.core import Setup",
        "",
        f"split = Setup(data, test={setup.test!r}, seed={setup.seed})",
        "kept, held = split.problem.data, split.held_out",
        f"xs, ys = kept.{inputs}, kept.targets.tolist()",
        f"test_xs, test_ys = held.{inputs}, held.targets.tolist()",
    ]


def _dialect(setup: Setup, style: str) -> Dialect:
    beyond = beyond_plain_python(setup)
    if style == "python" and beyond:
        raise InputError(
            f"Plain Python cannot say {beyond} briefly. The styles numpy and torch can: "
            "--style numpy."
        )
    if style == "torch":
        return Torch(setup)
    return NumPy(setup) if style == "numpy" or beyond else Python(setup)


def _method(setup: Setup) -> str:
    """Lesson 3's reader has met no other optimiser, and knows this one by its full name."""
    optimizer = setup.optimizer
    return "gradient descent" if isinstance(optimizer, Descent) else optimizer.describe()


def _departures(setup: Setup) -> str:
    """`check` reads these words, and then does not hold `train` to lesson 3's task."""
    batch = f"Each update learns from a batch of {counted(setup.batch or 0, 'row')}."
    notes = [batch] * setup.batched + ["The bias is frozen."] * setup.freeze_bias
    return f"\n\n{' '.join(notes)}\n" if notes else ""


def _spaced(groups: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in groups if lines)


def _left_to_the_learner(dialect: Dialect) -> list[str]:
    setup = dialect.setup
    rows = "each x in the next batch" if setup.batched else "each x in xs"
    descends = isinstance(setup.optimizer, Descent)
    checkable = len(dialect.layers) == 1 and dialect.starts[dialect.layers[0].bias].size == 1
    how = ": subtract rate times the derivative" if descends else f" by {_method(setup)}"
    if penalty := setup.model.penalty:
        how += f", with an {penalty}"
    advice = "Then: descent-tui check THIS_FILE.py" if checkable else "Then run this file."
    return [
        f'"""Replace `pass` with one update. {advice}"""',
        *dialect.start(),
        *dialect.strengths(),
        *([] if setup.batched else ["n = len(xs)"]),
        "for step in range(steps):",
        f"    # 1. Predict, for {rows}.",
        "    # 2. Measure each error: the prediction minus its y.",
        "    # 3. Work out each derivative of the loss, all from the same old values.",
        f"    # 4. Update {', '.join(dialect.learned)}{how}.",
        "    pass",
        f"return {dialect.returned}",
    ]


def _expected(lab: Lab) -> str:
    loss = number(lab.trainer.at(lab.planned).loss).replace("−", "-")
    return f"# Once train is right, the loss comes to {loss}."

"""What every combination of parts must do. A new part is covered as soon as it is registered."""

import ast
import contextlib
import io
import itertools
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import descent_tui
from descent_tui.core import L1, L2, Dataset, LogLoss, Model, Setup, Softmax, SquaredError, Trainer
from descent_tui.core.optimizers import OPTIMIZERS
from descent_tui.core.parts.activations import ACTIVATIONS
from descent_tui.core.parts.penalties import shrink
from descent_tui.course.marking.update_rules import Paper
from descent_tui.lab import table
from descent_tui.lab.catalog import Source
from descent_tui.lab.python_loop import beyond_plain_python
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import runs
from descent_tui.lab.verdict import verdict
from descent_tui.programs.generate import program
from descent_tui.text.styled import plain

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
BODIES = [
    {},
    *({"hidden": h, "activation": a} for h in (3, (3, 2)) for a in ACTIVATIONS),
]
# Each loss, with PyTorch's own version of it.
LOSSES = {
    SquaredError(): lambda f, z, y: f.mse_loss(z[:, 0], y),
    LogLoss(): lambda f, z, y: f.binary_cross_entropy_with_logits(z[:, 0], y),
    Softmax(3): lambda f, z, y: f.cross_entropy(z, y.long()),
}
MODELS = [
    Model(**body, loss=loss, penalty=penalty)
    for body in BODIES
    for loss in LOSSES
    for penalty in (None, L2(0.3), L1(0.3))
]
every_model = pytest.mark.parametrize(
    "model",
    MODELS,
    ids=lambda m: f"{m.widths}-{m.activation}-{type(m.loss).__name__}-{m.penalty}",
)
every_width = pytest.mark.parametrize("inputs", [1, 2])


def invented(model, inputs, **options):
    """A setup on seven invented rows, from a start at which nothing is 0."""
    random = np.random.default_rng(inputs)
    labels = np.arange(7) % max(2, model.loss.outputs)
    data = Dataset.of(
        random.normal(1, 1.5, (7, inputs)),
        labels if model.loss.takes_labels else random.uniform(0.1, 3, 7),
    )
    start = random.uniform(-0.6, 1, len(model.layout(inputs).names))
    return Setup(data, model=model, **{"rate": 0.05, "steps": 4, "start": start, **options})


@every_model
@every_width
def test_the_gradient_matches_finite_differences(model, inputs):
    setup = invented(model, inputs)
    objective, params = setup.objective, np.array(setup.start)
    ratios = [
        (objective.evaluate(params + h)[0] - objective.evaluate(params - h)[0]) / 2e-6
        for h in 1e-6 * np.eye(len(params))
    ]
    assert with_any_pull(Trainer(setup).current) == approx(ratios, abs=1e-7)


def with_any_pull(step):
    """The gradient with the slope of an L1 penalty, which shrinks in place of being in it."""
    pulls = step.setup.problem.pulls
    return (step.gradient + (0 if pulls is None else pulls * np.sign(step.params))).tolist()


@every_model
@every_width
def test_the_loss_and_the_gradient_match_pytorchs(model, inputs):
    torch = pytest.importorskip("torch")
    setup = invented(model, inputs)
    params = torch.tensor(setup.start, dtype=torch.float64, requires_grad=True)
    x, y = torch.tensor(setup.data.inputs), torch.tensor(setup.data.targets)
    first, cost, power = 0, 0, {L2(0.3): 2, L1(0.3): 1}.get(model.penalty, 0)
    for depth, width in enumerate((*model.widths, model.loss.outputs)):
        x = eval(model.activation_part.code.torch, {"torch": torch, "z": x}) if depth else x
        layer = params[first : (first := first + width * (x.shape[1] + 1))].reshape(width, -1)
        x = torch.nn.functional.linear(x, layer[:, :-1], layer[:, -1])
        cost += (layer[:, :-1].abs() ** power).sum()
    loss = LOSSES[model.loss](torch.nn.functional, x, y)
    (loss + (0.3 * cost if model.penalty else 0)).backward()
    step = Trainer(setup).current
    found = [step.loss, *with_any_pull(step)]
    assert found == approx([loss.item(), *params.grad.tolist()], abs=1e-12)


@every_model
@every_width
def test_each_sum_is_the_sum_of_its_column(model, inputs):
    step = Trainer(invented(model, inputs, batch=5, scale=True)).at(1)
    assert len(step.sums) == len(step.params) + 1
    assert step.sums == approx({name: step.table()[name].sum() for name in step.sums})


@every_model
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_formulas_give_the_trainers_numbers(model, optimizer):
    step = Trainer(invented(model, 2, optimizer=optimizer)).at(2)
    paper, columns = Paper.of(step), step.table()
    for cell, symbol in paper.formulas.symbols.items():
        trained = columns.column(symbol)[cell.place] if symbol.per_row else step.value(symbol)
        assert paper(*cell) == approx(trained, abs=1e-10), symbol.name
    moved = [paper("update", place) for place in range(len(step.params))]
    assert moved == approx(step.run.at(3).params)


@pytest.mark.parametrize("model", [model for model in MODELS if model.is_one_neuron], ids=str)
@pytest.mark.parametrize("scale", [False, True])
def test_the_ground_is_flat_at_the_exact_fit(model, scale):
    problem = invented(model, 1, scale=scale).problem
    loss, gradient, _ = problem.evaluate(problem.bottom)
    if problem.pulls is not None:  # flat, or in a corner that the slope is too weak to leave
        gradient = shrink(problem.bottom - gradient, problem.pulls) - problem.bottom
    assert [loss, *gradient] == approx([problem.optimum.loss, 0, 0], abs=1e-12)


@every_model
def test_the_verdict_and_the_results_can_be_told(model):
    readout = Readout(lab_of(invented(model, 2, scale=True)).at(4).trained())
    assert "in 4 updates" in verdict(readout).sentence
    assert runs(readout)[0].text.startswith("After 4 updates")
    assert any(note.startswith("Scaled: x1 = ") for note in table.unit_notes(readout, [0]))


def lab_of(setup):
    return Lab(Source(setup.data), {}, setup)


@every_model
def test_each_line_under_the_table_is_true_as_printed(model):
    readout = Readout(lab_of(invented(model, 2, optimizer="momentum")).at(1).trained())
    weights = range(len(readout.names) - 1)
    assert len(table.grid(table.columns(readout, slice(None), weights), str)) == 9
    for line in map(plain, table.working(readout, weights)):
        worked, result = re.fullmatch(r".+? [=←] (.+) [=≈] (\S+)", line).groups()
        python = str.maketrans({"−": "-", "·": "*"})
        value = eval(worked.translate(python), {"shrink": shrink})
        assert value == approx(float(result.translate(python)), abs=1e-3)


@every_model
@every_width
@pytest.mark.parametrize("style", ["python", "numpy", "torch"])
def test_each_generated_program_prints_the_trainers_numbers(model, inputs, style):
    if style == "torch":
        pytest.importorskip("torch")
    extras = [{}, {"scale": True, "freeze_bias": True}, {"scale": True, "batch": 3}]
    for optimizer, extra in zip(
        OPTIMIZERS, itertools.cycle(extras[::-1] if inputs > 1 else extras)
    ):
        setup = invented(model, inputs, optimizer=optimizer, **extra)
        if style != "python" or not beyond_plain_python(setup):
            assert_program_agrees(setup, style)


@pytest.mark.parametrize("style", ["numpy", "torch"])
@pytest.mark.parametrize(
    "model", [model for model in MODELS[:18] if model.penalty != L1(0.3)], ids=str
)
def test_a_reshaped_run_has_its_program_too(model, style):
    if style == "torch":
        pytest.importorskip("torch")
    setup = invented(model, 2, scale=True, reshape=True, start=None)
    twins = setup.data.inputs @ [[1, 1], [0, 1e-3]]
    targets = setup.data.targets + (1e6 if model.loss.quadratic else 0)
    setup = replace(setup, data=Dataset.of(twins, targets))
    if model.penalty:  # this one is too weak to widen the valley
        setup = replace(setup, model=replace(model, penalty=L2(1e-4)))
    assert "standardised and decorrelated inputs" in setup.problem.pipeline.words
    assert_program_agrees(setup, style)


@pytest.mark.parametrize("style", ["numpy", "torch"])
@pytest.mark.parametrize("model", MODELS[:18], ids=str)
@every_width
def test_powers_and_held_out_rows_have_their_program_too(model, inputs, style):
    if style == "torch":
        pytest.importorskip("torch")
    for extra in ({"rate": 1e-4}, {"scale": True}, {"scale": True, "reshape": True}):
        setup = invented(model, inputs, degree=3, test=0.25, start=None, **extra)
        assert_program_agrees(setup, style)


@pytest.mark.parametrize("style", ["python", "numpy"])
@pytest.mark.parametrize("strength", [0.1, 1000])
def test_a_penalised_line_with_held_out_rows_has_its_program(style, strength):
    options = {"scale": True, "reshape": True, "test": 0.3}
    assert_program_agrees(invented(Model(penalty=L2(strength)), 1, **options), style)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimiser_settles_where_an_l1_penalty_is_least(optimizer):
    # The inputs are at right angles, so each weight is its own least-squares one less λ/2.
    xs = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
    ys = [2 * a + 0.1 * b for a, b in xs]
    rate = 0.5 if optimizer == "adagrad" else 0.005
    options = {"optimizer": optimizer, "rate": rate, "steps": 3000, "start": (1, 1, 0)}
    first, second = Trainer.of(xs, ys, model=Model(penalty=L1(1)), **options).run().weights
    assert (first, second) == (approx(1.5, abs=0.01), 0)


def assert_program_agrees(setup, style):
    source = program(lab_of(setup), style)
    assert source.isascii()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, {})
    lines = (line.split(" = ") for line in output.getvalue().splitlines())
    printed = {name: ast.literal_eval(value) for name, value in lines}
    *layers, loss = [*printed.values()][: [*printed].index("loss") + 1]
    params = []
    for weights, biases in zip(layers[::2], layers[1::2], strict=True):
        rows = np.reshape(weights, (np.size(biases), -1))
        params += np.column_stack([rows, np.ravel(biases)]).ravel().tolist()
    end = Trainer(setup).run()
    assert [*params, loss] == approx([*end.fitted, end.loss], rel=1e-7, abs=1e-9)
    assert printed.get("test_loss") == (end.test and approx(end.test.loss, rel=1e-7))


def test_a_penalised_update_by_hand():
    model = Model(penalty=L2(2))
    step = Trainer.of([1, 2, 3, 4, 5], [20, 40, 60, 80, 100], start=(10, 5), model=model).current
    assert step.sums == {"e²": 4125, "e·x": -475, "e": -125}
    assert (step.loss, step.value(step.working.penalty)) == (825, 200)
    assert [*step.gradient, *step.next_params] == approx([-150, -50, 10.15, 5.05])


@pytest.mark.parametrize("scale", [False, True])
def test_a_penalised_line_converges_on_the_ridge_formula(scale):
    # w = cov(x, y) / (var x + λ·u), where u is var x if the penalty is on the scaled weight.
    model, w = Model(penalty=L2(0.5)), 40 / (2 + (1 if scale else 0.5))
    options = {"rate": 0.05, "steps": 5000, "stop_early": True, "scale": scale}
    run = Trainer.of([1, 2, 3, 4, 5], [20, 40, 60, 80, 100], model=model, **options)
    assert run.run().fitted == approx([w, 60 - 3 * w], rel=5e-7)
    assert run.status() == "converged"


def test_no_code_outside_the_core_asks_which_model_it_has():
    package = Path(descent_tui.__file__).parent
    asks = re.compile(
        r"isinstance\([^)]*\b(Linear|Logistic|Network|LogLoss|Softmax|SquaredError)\b"
        r"|model(\.name)? (==|!=|in|is) [\"(LN]|\.is_one_neuron"
    )
    sources = [
        path for path in package.rglob("*.py") if "core" not in path.parts[len(package.parts) :]
    ]
    assert len(sources) > 50
    assert [path.name for path in sources if asks.search(path.read_text(encoding="utf-8"))] == []

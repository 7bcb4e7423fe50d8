"""What `converged` and `diverged` promise."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from descent_tui.core import (
    Adam,
    Dataset,
    Descent,
    Linear,
    Logistic,
    Momentum,
    Network,
    Setup,
    Status,
    Trainer,
    tuned,
)
from tests.core.exact import exact_fit, logistic_fit

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
seeds = st.integers(0, 10**6)
HOURS, POINTS, NOISY = [1, 2, 3, 4, 5], [20, 40, 60, 80, 100], [27, 34, 66, 73, 100]


def automatic(xs, ys, **options):
    """A finished run with its rate and optimiser chosen from the data."""
    options = {"scale": True, "steps": 100_000, "stop_early": True} | options
    run = Trainer(tuned(Setup(Dataset.of(xs, ys), **options)))
    run.run()
    return run


def six_digits(values):
    return approx([float(value) for value in values], rel=5e-7, abs=0)


def assert_converged(run, expected):
    assert run.status() is Status.CONVERGED
    assert run.current.fitted.tolist() == six_digits(expected)


def messy(seed, inputs, alike=1.0, far=4):
    """Inputs in any unit, far from 0 and as alike as asked, with noisy targets."""
    random = np.random.default_rng(seed)
    xs = random.normal(size=(random.integers(inputs + 3, 25), inputs))
    xs[:, 1:] = xs[:, :1] + alike * xs[:, 1:]
    ys = xs @ random.normal(size=inputs) + random.normal(size=len(xs)) + random.normal()
    xs = (xs + 10.0 ** random.integers(-1, far, inputs)) * 10.0 ** random.integers(-6, 7, inputs)
    return xs.tolist(), (ys * 10.0 ** random.integers(-6, 7)).tolist()


@settings(max_examples=60)
@given(seeds)
def test_one_input_converges_slowly_enough_to_watch(seed):
    xs, ys = messy(seed, 1)
    run = automatic(xs, ys)
    assert_converged(run, exact_fit(xs, ys))
    assert 30 <= run.end <= 100


@settings(max_examples=25)
@given(seeds, st.integers(2, 5), st.sampled_from([1, 0.1, 0.02]))
def test_several_inputs_converge_though_they_nearly_repeat(seed, inputs, alike):
    xs, ys = messy(seed, inputs, alike)
    assert_converged(automatic(xs, ys), exact_fit(xs, ys))


@settings(max_examples=30)
@given(seeds, st.integers(1, 3), st.sampled_from([1, 1e-3, 1e-6]))
def test_a_run_is_called_converged_only_at_the_exact_fit(seed, inputs, alike):
    xs, ys = messy(seed, inputs, alike, far=9)
    run, exact = automatic(xs, ys, steps=500), exact_fit(xs, ys)
    assert run.setup.problem.optimum.params.tolist() == six_digits(exact)
    assert run.status() is Status.STOPPED or run.current.fitted.tolist() == six_digits(exact)


def test_a_bias_whose_optimum_is_zero_gets_within_a_billionth():
    xs = ["1000.1", "1000.7", "1002.3", "1003.9"]
    run = automatic([*map(float, xs)], [float(Fraction(x) * Fraction("0.3")) for x in xs])
    assert run.status() is Status.CONVERGED
    assert run.current.weights == six_digits([0.3])
    assert abs(run.current.bias) <= 1e-9 * 300
    assert run.setup.problem.optimum.params[-1] == 0


def test_a_weight_whose_optimum_is_zero_gets_within_a_billionth():
    run = automatic([1, 2, 3], [5, 8, 5], start=(3, 0))
    assert run.status() is Status.CONVERGED
    assert (run.current.weights[0], run.current.bias) == (approx(0, abs=2e-9), approx(6))


def test_a_bias_that_is_tiny_beside_the_targets_is_not_taken_for_zero():
    xs = [1e9, 2e9, 4e9, 5e9]
    run = automatic(xs, [x + 0.5 for x in xs], start=(0, 1e9))
    assert run.status() is Status.CONVERGED
    assert run.current.bias == approx(0.5, abs=1e-3)


@pytest.mark.parametrize("x_unit", [1e-150, 1, 1e150])
@pytest.mark.parametrize("y_unit", [1e-150, 1, 1e150])
def test_huge_and_tiny_values(x_unit, y_unit):
    xs, ys = [x * x_unit for x in HOURS], [y * y_unit for y in NOISY]
    assert_converged(automatic(xs, ys), exact_fit(xs, ys))


@pytest.mark.parametrize("options", [{"scale": False}, {"start": (-500, 3000)}])
def test_the_same_fit_unscaled_or_from_elsewhere(options):
    assert_converged(automatic(HOURS, NOISY, **options), [18.5, 4.5])


@pytest.mark.parametrize("scale", [True, False])
def test_a_frozen_bias_stays_and_the_weight_does_its_best(scale):
    run = automatic(HOURS, POINTS, start=(0, 11), freeze_bias=True, scale=scale)
    assert_converged(run, [Fraction(1100 - 11 * 15, 55), 11])
    assert run.current.bias == 11


def test_a_frozen_logistic_bias_leaves_the_weight_on_flat_ground():
    run = automatic(HOURS, [0, 1, 0, 1, 1], model=Logistic(), start=(0, -1), freeze_bias=True)
    assert run.status() is Status.CONVERGED
    chances = 1 / (1 + np.exp(1 - run.current.weights[0] * np.array(HOURS)))
    assert (chances @ HOURS, run.current.bias) == (approx(2 + 4 + 5), -1)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    ("xs", "ys", "predictions"),
    [
        ([[3]], [7], [7]),
        ([[4], [4], [4]], [1, 2, 6], [3, 3, 3]),
        ([[0], [0]], [1, 2], [1.5, 1.5]),
        ([[1, 5], [2, 5], [3, 5]], [3, 5, 7], [3, 5, 7]),
        ([[1, 1], [2, 2], [3, 3]], [3, 6, 6], [3.5, 5, 6.5]),
        ([[0.1, 3.18], [0.2, 3.36], [0.3, 3.54]], [3, 6, 6], [3.5, 5, 6.5]),
        ([[1, 2, 4], [2, 1, 7]], [3, 5], [3, 5]),
    ],
    ids=["one row", "constant", "zeros", "one constant", "twice", "collinear", "few rows"],
)
def test_data_that_leaves_a_choice_still_gets_the_best_predictions(xs, ys, predictions, scale):
    run = automatic(xs, ys, scale=scale)
    assert run.status() is Status.CONVERGED
    assert run.setup.problem.optimum.undecided
    assert [run.current.predict(*x) for x in xs] == approx(predictions, rel=1e-5)


@settings(max_examples=15)
@given(seeds, st.integers(1, 3))
def test_logistic_regression_reaches_newtons_optimum(seed, inputs):
    random = np.random.default_rng(seed)
    xs = random.normal(size=(20, inputs))
    ys = (xs[:, 0] + random.normal(size=20) > 0).tolist()
    # Some rows again with the other label, so that no line separates them.
    xs = (np.vstack([xs, xs[: inputs + 1]]) * 15 + 200).tolist()
    ys += [not y for y in ys[: inputs + 1]]
    assert_converged(automatic(xs, ys, model=Logistic()), logistic_fit(xs, ys))


def test_inputs_that_nearly_repeat_are_not_taken_for_separable_labels():
    xs = [[x, x + 1e-8 * d] for x, d in zip(HOURS * 2, [1, -1, 0, 2, 1] * 2, strict=True)]
    xs, ys = [*xs, [5, 5]], [0] * 5 + [1] * 6
    optimum = Trainer.of(xs, ys, model=Logistic()).setup.problem.optimum
    assert optimum.exists
    assert optimum.params.tolist() == approx(logistic_fit(xs, ys), rel=1e-5)


@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1]),
        ([1, 2, 2.000001, 4], [0, 0, 1, 1]),
        ([1, 2, 2, 3], [0, 0, 1, 1]),
        ([[1, 0], [2, 0], [3, 0], [4, 0], [2, 1]], [0, 1, 0, 1, 1]),
        ([1, 2], [1, 1]),
    ],
    ids=["separable", "barely", "but for a tie", "by one input", "one label"],
)
def test_separable_labels_stop_early_and_never_converge(xs, ys):
    run = automatic(xs, ys, model=Logistic())
    assert not run.setup.problem.optimum.exists
    assert run.status() is Status.STOPPED
    assert run.end <= 2000
    assert run.current.loss < np.log(2)


def test_a_network_fits_a_curve_and_claims_no_optimum():
    ys = [1, 8, 13, 16, 17, 16, 13, 8, 1]
    run = automatic(range(9), ys, model=Network(), steps=1500)
    assert run.current.loss < np.var(ys) / 50
    assert run.status() is Status.STOPPED


@pytest.mark.parametrize("beta", [0, 0.5, 0.9])
def test_the_rate_limit_parts_stable_runs_from_diverging_ones(beta):
    limit = (1 + beta) * 2 / (12 + 136**0.5)
    below = Trainer.of(HOURS, POINTS, rate=limit * 0.999, optimizer=Momentum(beta))
    assert below.setup.rate_limit == approx(limit)
    assert Status.DIVERGED not in {below.status(k) for k in range(200)}
    assert below.at(5000).loss < 1
    above = Trainer.of(HOURS, POINTS, rate=limit * 1.001, optimizer=Momentum(beta))
    assert above.status(100) is Status.DIVERGED
    assert above.at(1000).loss > above.at(100).loss > 4400


@pytest.mark.parametrize(
    "options",
    [
        {"optimizer": Adam(), "rate": 100},
        {"optimizer": Adam(), "rate": 1, "start": (18.5, 4.51)},
        {"batch": 1, "rate": 0.02, "start": (18.5, 4.5)},
        {"batch": 2, "rate": 0.01, "start": (18.5, 4.5), "optimizer": Momentum()},
        {"model": Logistic(), "rate": 20},
        {"model": Network(), "rate": 5, "optimizer": Adam(), "scale": True},
    ],
    ids=str,
)
def test_a_run_that_swings_above_its_start_but_stays_bounded_has_not_diverged(options):
    ys = [0, 1, 0, 1, 1] if options.get("model") == Logistic() else NOISY
    run = Trainer.of(HOURS, ys, **options)
    assert max(run.at(k).loss for k in range(12)) > run.at(0).loss
    assert Status.DIVERGED not in {run.status(k) for k in range(12)}


@pytest.mark.parametrize("steps", [1, 10, 100])
@pytest.mark.parametrize(
    "options",
    [
        {"batch": 1, "rate": 1},
        {"batch": 3, "rate": 0.3, "optimizer": Momentum()},
        {"model": Network(), "rate": 3, "scale": True},
    ],
    ids=str,
)
def test_a_run_with_no_known_limit_diverges_when_it_keeps_growing(options, steps):
    run = Trainer.of(HOURS, NOISY, **options)
    assert run.status(steps) is Status.DIVERGED
    assert run.reached <= steps
    assert run.at(10_000).number < 10_000


@settings(max_examples=100)
@given(
    model=st.sampled_from([Linear(), Logistic(), Network(2)]),
    optimizer=st.sampled_from([Descent(), Momentum(), Adam()]),
    unit=st.sampled_from([5e-324, 1e-150, 1, 1e150, 1e290]),
    rate=st.sampled_from([0, 1e-300, 0.1, 1e300]),
    batch=st.sampled_from([None, 1]),
    scale=st.booleans(),
)
def test_no_run_raises_or_warns(model, optimizer, unit, rate, batch, scale):
    options = {"model": model, "optimizer": optimizer, "batch": batch, "scale": scale}
    run = Trainer.of([unit, -unit, 0], [0, 0, 1], rate=rate, steps=5, **options)
    step = run.run()
    assert len(step.predictions) == len(step.errors) == step.products.shape[1]
    assert len(step.update) == len(step.fitted) == len(step.sums) - 1
    assert step.number == 5 or run.overflowed
    assert run.trace(5).numbers[-1] == step.number
    if unit >= 1e-150 and run.overflowed:
        assert run.status() is Status.DIVERGED

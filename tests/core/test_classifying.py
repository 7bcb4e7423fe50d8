"""Softmax regression's exact fit, and the network that classifies."""

import math

import numpy as np
import pytest

from descent_tui.core import (
    L1,
    L2,
    Classifier,
    Dataset,
    Logistic,
    LogLoss,
    Network,
    Setup,
    Trainer,
    tuned,
)
from descent_tui.core.parts.activations import tanh
from descent_tui.core.tuning import most_updates
from descent_tui.errors import InputError


def clumps(seed, labels, inputs=2):
    random = np.random.default_rng(seed)
    ys = np.arange(40 * labels) % labels
    xs = random.normal(size=(labels, inputs))[ys] + 1.5 * random.normal(size=(len(ys), inputs))
    return xs * 10.0 ** random.integers(-2, 3, inputs) + 5, ys


def chosen_run(xs, ys, model, **options):
    fields = {"model": model, "scale": True, "stop_early": True, **options}
    data = Dataset.of(xs, ys)
    trainer = Trainer(tuned(Setup(data, steps=most_updates(Setup(data, **fields)), **fields)))
    return trainer, trainer.run()


def slope_in_standard_units(xs, ys, step):
    """Of the mean log loss, worked out here from the result alone."""
    sums = xs @ np.array(step.weights).T + step.bias
    chances = np.exp(sums) / np.exp(sums).sum(axis=1, keepdims=True)
    errors = chances - np.eye(sums.shape[1])[ys]
    return errors.T @ ((xs - xs.mean(0)) / xs.std(0)) / len(ys), errors.mean(axis=0)


@pytest.mark.parametrize(("seed", "labels"), [(0, 3), (1, 4), (2, 7), (3, 20)])
@pytest.mark.parametrize("penalty", [None, L2(0.01), L1(0.01)])
def test_a_converged_softmax_stands_on_level_ground(seed, labels, penalty):
    xs, ys = clumps(seed, labels)
    trainer, step = chosen_run(xs, ys, Logistic(penalty=penalty))
    assert trainer.status() == "converged"
    slopes, of_biases = slope_in_standard_units(xs, ys, step)
    weights = np.array(step.weights) * xs.std(0)
    if isinstance(penalty, L1):
        assert (np.abs(slopes[weights == 0]) <= 0.01 + 1e-6).all()
        slopes = (slopes + 0.01 * np.sign(weights))[weights != 0]
    elif penalty:
        slopes += 0.02 * weights
    assert np.abs([*slopes.ravel(), *of_biases]).max() < 1e-6


def test_softmax_has_not_converged_until_it_is_there():
    xs, ys = clumps(0, 3)
    trainer, step = chosen_run(xs, ys, Logistic())
    assert trainer.status(step.number // 2) == "stopped"


def test_any_of_the_equally_good_softmax_fits_has_converged():
    xs, ys = clumps(0, 3)
    best = chosen_run(xs, ys, Logistic())[1].fitted
    shifted = (best.reshape(3, 3) + np.array([2, -1, 7])).ravel()
    assert Trainer.of(xs, ys, model=Logistic(), start=shifted).status() == "converged"


def test_a_label_that_a_line_cuts_off_leaves_no_best_fit():
    xs, ys = clumps(0, 3)
    xs[ys == 2] += 100 * xs.std(0)
    trainer, step = chosen_run(xs, ys, Logistic())
    assert trainer.status() == "stopped"
    others = chosen_run(xs[ys < 2], ys[ys < 2], Logistic())[1]
    assert step.loss == pytest.approx(others.loss * 2 / 3, rel=1e-5)


def test_a_third_label_seen_once_is_refused():
    with pytest.raises(InputError, match="needs targets of 0 and 1"):
        Trainer.of(range(5), [0, 1, 0, 1, 2], model="logistic")


def test_a_network_by_name_classifies_only_zeros_and_ones():
    assert Trainer.of(range(4), [0, 1, 1, 0], model="network").setup.model == Classifier()
    assert Trainer.of(range(4), [0, 1, 2, 2], model="network").setup.model == Network()
    assert Trainer.of(range(4), [0, 1, 1, 0], model=Network()).setup.model == Network()


def test_the_defaults_get_round_a_two_turn_spiral():
    random = np.random.default_rng(5)
    along, ys = random.uniform(0.1, 1, 500), np.arange(500) % 2
    angles = 4 * np.pi * along + np.pi * ys
    xs = np.column_stack([along * np.sin(angles), along * np.cos(angles)])
    _, step = chosen_run(xs + random.normal(0, 0.02, xs.shape), ys, "network", test=0.3)
    assert step.test.accuracy >= 0.95


def test_a_large_layers_tanh_is_numpys():
    sums = np.append(np.random.default_rng(0).normal(0, 5, 5000), [-1e300, 0, 1e300])
    assert np.abs(tanh(sums) - np.tanh(sums)).max() < 1e-15


@pytest.mark.parametrize("rows", [511, 513, 20_000])
@pytest.mark.parametrize("margin", [0, 5, 40, 700])
def test_the_log_loss_of_many_rows_keeps_its_digits(rows, margin):
    random = np.random.default_rng(rows)
    labels = random.integers(2, size=rows).astype(float)
    sums = (2 * labels - 1) * (margin + random.normal(size=rows))
    each = (math.log1p(math.exp(z * (1 - 2 * y))) for z, y in zip(sums, labels, strict=True))
    total, _ = LogLoss().measure(sums.copy(), labels)
    assert total == pytest.approx(math.fsum(each), rel=1e-13, abs=0)

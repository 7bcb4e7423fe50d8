"""Held-out rows, powers and penalties, against scikit-learn, NIST and exact fractions."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from descent_tui.core import L1, L2, Dataset, Linear, Logistic, Network, Setup, Trainer, tuned
from descent_tui.core.curves import held_out_curve, training_losses
from descent_tui.errors import InputError

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def fitted(xs, ys, **options):
    """The end of the run that `train` would choose."""
    options = {"scale": True, "steps": 100_000, "stop_early": True, **options}
    return Trainer(tuned(Setup(Dataset.of(xs, ys), **options))).run()


def invented(seed, rows=60, inputs=3):
    random = np.random.default_rng(seed)
    xs = random.normal(2, 1, (rows, inputs)) * random.choice([0.1, 1, 30], inputs)
    zs = (xs - xs.mean(axis=0)) / xs.std(axis=0)
    return xs, 5 + 3 * zs[:, 0] - zs[:, -1] ** 2 + random.normal(0, 1, rows)


def by_scikit_learn(estimator, settings, xs, ys, degree):
    """Its weights and then its bias, in the data's units."""
    preprocessing = pytest.importorskip("sklearn.preprocessing")
    models = pytest.importorskip("sklearn.linear_model")
    features = preprocessing.PolynomialFeatures(degree, include_bias=False).fit_transform(xs)
    scaler = preprocessing.StandardScaler().fit(features)
    model = getattr(models, estimator)(**settings).fit(scaler.transform(features), ys)
    weights = np.ravel(model.coef_) / scaler.scale_
    return [*weights, np.ravel(model.intercept_)[0] - weights @ scaler.mean_]


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("strength", [1e-6, 0.01, 1, 1e4])
def test_l2_is_ridge_within_300_updates(degree, strength):
    xs, ys = invented(degree)
    end = fitted(xs, ys, degree=degree, model=Linear(penalty=L2(strength)))
    ridge = by_scikit_learn("Ridge", {"alpha": 60 * strength, "solver": "svd"}, xs, ys, degree)
    assert end.fitted == approx(ridge, rel=1e-6)
    assert end.converged and end.number <= 300


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("strength", [0.05, 0.5, 100])
def test_l1_is_the_lasso_with_its_zeros(degree, strength):
    xs, ys = invented(degree)
    end = fitted(xs, ys, degree=degree, model=Linear(penalty=L1(strength)))
    settings = {"alpha": strength / 2, "tol": 1e-14, "max_iter": 10**6}
    assert end.fitted == approx(by_scikit_learn("Lasso", settings, xs, ys, degree), rel=1e-6, abs=0)
    assert end.converged


@pytest.mark.parametrize("degree", [1, 2])
def test_penalised_logistic_regression_is_scikit_learns(degree):
    xs, ys = invented(3)
    end = fitted(xs, ys > 4, degree=degree, model=Logistic(penalty=L2(0.01)))
    settings = {"C": 1 / (2 * 60 * 0.01), "solver": "newton-cholesky", "tol": 1e-13}
    expected = by_scikit_learn("LogisticRegression", settings, xs, ys > 4, degree)
    assert end.fitted == approx(expected, rel=1e-6)
    assert end.converged


@pytest.mark.parametrize("seed", range(4))
def test_logistic_regression_on_many_rows_is_bold_and_still_right(seed):
    random = np.random.default_rng(seed)
    xs = random.normal(size=(20_000, 2)) @ [[1, 1], [0, 10.0 ** (1 - seed)]]
    ys = xs[:, 0] * 2**seed + random.logistic(size=20_000) > 1
    end = fitted(xs, ys, model=Logistic())
    settings = {"C": 1e30, "solver": "newton-cholesky", "tol": 1e-13}
    assert end.fitted == approx(by_scikit_learn("LogisticRegression", settings, xs, ys, 1), 1e-6)
    assert end.converged and end.number <= 400


def test_labels_that_are_nearly_apart_on_many_rows_take_few_updates():
    random = np.random.default_rng(0)
    xs = random.normal(size=(20_000, 2))
    ys = xs @ [15, 8] + random.logistic(size=20_000) > 0
    end = fitted(xs, ys, model=Logistic())
    settings = {"C": 1e30, "solver": "newton-cholesky", "tol": 1e-13}
    assert end.fitted == approx(by_scikit_learn("LogisticRegression", settings, xs, ys, 1), 1e-6)
    assert end.converged and 20 < end.number <= 160


def test_l1_has_not_converged_while_a_dropped_weight_is_only_tiny():
    xs, ys = invented(1)
    end = fitted(xs, ys, model=Linear(penalty=L1(0.5)))
    assert end.converged and 0 in end.weights
    assert not end.run.standing_at(np.where(end.params == 0, 1e-12, end.params)).converged


def test_l1_converges_where_inputs_repeat_or_never_change():
    xs, ys = invented(1)
    once = fitted(xs, ys, model=Linear(penalty=L1(0.5)))
    more = np.column_stack([xs, xs[:, 0], np.ones(60)])
    twice = fitted(more, ys, model=Linear(penalty=L1(0.5)))
    assert twice.converged and twice.weights[-1] == 0
    assert twice.weights[0] + twice.weights[3] == approx(once.weights[0], rel=1e-6)


@pytest.mark.parametrize("model", [Linear(penalty=L2(1e-3)), Network(penalty=L2(1e-3))], ids=str)
def test_decorrelating_leaves_the_penalty_on_the_same_weights(model):
    xs, ys = invented(0)
    plain = Setup(Dataset.of(xs, ys), model=model, degree=2, scale=True)
    start = np.random.default_rng(0).normal(0, 0.1, len(plain.names))
    mixed = replace(plain, reshape=True)
    assert "standardised and decorrelated inputs" in mixed.problem.pipeline.words
    one, other = (Trainer(replace(each, start=start)).current for each in (plain, mixed))
    assert [other.loss, other.penalty] == approx([one.loss, one.penalty], rel=1e-9)


def exact_polynomial(xs, ys, degree):
    """The normal equations in fractions: each power's weight, and then the bias."""
    powers = [*range(1, degree + 1), 0]
    xs, ys = ([Fraction(value) for value in values] for values in (xs, ys))
    rows = [
        [sum(x ** (p + q) for x in xs) for q in powers]
        + [sum(y * x**p for x, y in zip(xs, ys, strict=True))]
        for p in powers
    ]
    for place in range(len(rows)):
        pivot = rows[place] = [value / rows[place][place] for value in rows[place]]
        for other, row in enumerate(rows):
            if other != place:
                rows[other] = [a - row[place] * b for a, b in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]


@pytest.mark.parametrize(("first", "degree"), [(0, 5), (-30, 10), (1990, 3), (1990, 8)])
def test_a_polynomial_has_six_digits_and_predicts_however_far_from_zero(first, degree):
    xs = list(range(first, first + 25))
    ys = np.random.default_rng(degree).integers(100, size=25).tolist()
    end, (*weights, bias) = fitted(xs, ys, degree=degree), exact_polynomial(xs, ys, degree)
    assert end.converged and end.number <= 300
    assert end.fitted == approx([*map(float, weights), float(bias)], rel=1e-6)
    new = [first + Fraction(7, 2), first + 25]
    exact = [float(bias + sum(w * x**p for p, w in enumerate(weights, 1))) for x in new]
    assert end.predict([float(x) for x in new]) == approx(exact, rel=1e-5)


def test_nists_first_wampler_polynomial():
    xs = np.arange(21.0)
    assert fitted(xs, sum(xs**p for p in range(6)), degree=5).fitted == approx([1] * 6, rel=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_any_linear_fit_without_l1_converges_within_300_updates(seed):
    random = np.random.default_rng(seed)
    inputs, degree = [(1, 9), (2, 4), (3, 2), (8, 1)][seed % 4]
    xs, ys = invented(seed, int(random.choice([4, 12, 200])), inputs)
    xs += random.choice([0, 2000], inputs)
    xs[:, -1] = [xs[:, -1], xs[:, 0], xs[:, -1] > xs[0, -1]][seed % 3]
    penalty = L2(10.0 ** random.integers(-8, 8)) if seed % 5 < 3 else None
    end = fitted(xs, ys, degree=degree, model=Linear(penalty=penalty))
    assert end.converged and end.number <= 300


def test_features_come_in_scikit_learns_order():
    step = Trainer.of([[2, 3], [1, 1]], [0, 1], degree=3).current
    assert " ".join(step.features) == "x1 x2 x1^2 x1*x2 x2^2 x1^3 x1^2*x2 x1*x2^2 x2^3"
    assert step.rows.inputs[0].tolist() == [2, 3, 4, 6, 9, 8, 12, 18, 27]


@pytest.mark.parametrize(("rows", "share", "held"), [(47, 0.25, 12), (100, 0.07, 7), (2, 0.01, 1)])
def test_the_share_is_rounded_up_and_every_row_is_on_one_side(rows, share, held):
    setup = Setup(Dataset.of(range(rows), range(rows)), test=share)
    assert len(setup.held_out) == held
    assert sorted([*setup.held_out.targets, *setup.problem.data.targets]) == list(range(rows))


def test_the_split_and_its_scores_are_scikit_learns():
    selection = pytest.importorskip("sklearn.model_selection")
    metrics = pytest.importorskip("sklearn.metrics")
    xs, ys = invented(0)
    x, test_x, y, test_y = selection.train_test_split(xs, ys, test_size=0.25, random_state=7)
    *weights, bias = by_scikit_learn("LinearRegression", {}, x, y, 1)
    end = fitted(xs, ys, test=0.25, seed=7)
    for score, inputs, targets in ((end.training, x, y), (end.test, test_x, test_y)):
        loss = metrics.mean_squared_error(targets, inputs @ weights + bias)
        r2 = metrics.r2_score(targets, inputs @ weights + bias)
        assert (score.rows, score.accuracy) == (len(targets), None)
        assert [score.loss, score.rmse, score.r2] == approx([loss, loss**0.5, r2], rel=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"degree": 3},
        {"degree": 2, "model": Linear(penalty=L2(1e-3))},
        {"model": Linear(penalty=L1(0.2))},
        {"model": Network(), "steps": 20},
        {"batch": 7, "steps": 20},
    ],
    ids=str,
)
def test_changing_the_held_out_rows_changes_nothing_that_is_learned(options):
    xs, ys = invented(0)
    before = fitted(xs, ys, test=0.3, **options)
    held = np.isin(ys, before.setup.held_out.targets)
    xs[held], ys[held] = 1e6 - 50 * xs[held], -1e7
    after = fitted(xs, ys, test=0.3, **options)
    assert (after.number, after.setup.rate) == (before.number, before.setup.rate)
    assert after.params.tolist() == before.params.tolist()
    assert after.fitted.tolist() == before.fitted.tolist()
    assert after.test.loss > 1e6 * before.test.loss


def test_the_curves_leave_out_the_penalty_and_find_the_lowest_point():
    # From w = 0 the gap to 2 / (1 + λ) = 1.6 halves at each update, and the other row wants 1.4.
    other = Dataset.of([1], [1.4])
    options = {"rate": 0.2, "freeze_bias": True, "model": Linear(penalty=L2(0.25))}
    run = Trainer.of([1], [2], test=other, **options)
    assert training_losses(run, 2) == approx([4, 1.2**2, 0.8**2])
    curve = held_out_curve(run, 40)
    assert (curve.when_lowest, curve.lowest) == ("at update 3", approx(0))
    assert held_out_curve(run, 5000).when_lowest == "near update 3"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 9}, "54 features from 2 inputs; the limit is 50. The highest .* is 8"),
        ({"degree": 10**12}, "too many features"),
        ({"degree": 0}, "from 1 upwards"),
        ({"degree": 1.5}, "whole number"),
        ({"test": 0.9}, "leaves none to train on"),
        ({"test": 1}, "above 0 and below 1"),
        ({"test": float("nan")}, "above 0 and below 1"),
        ({"test": "rows.csv"}, "above 0 and below 1"),
        ({"test": Dataset.of([1], [1])}, "the same inputs"),
        ({"test": Dataset.of([[1, 1]], [7]), "model": Logistic()}, "targets of 0 and 1"),
        ({"degree": 8}, '"x1\\^8" reaches'),
    ],
    ids=str,
)
def test_what_cannot_be_done_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        Trainer.of([[1e38, 2], [3, 4], [5, 7]], [0, 1, 1], **options)

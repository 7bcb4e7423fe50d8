"""What defeats learners on their own data, each on a small invented input."""

import re

import pytest
from pytest import approx

from descent_tui.lab.readout import Readout
from descent_tui.lab.summary import cautions, gap_to_exact, runs
from descent_tui.lab.verdict import cured, verdict
from tests.core.exact import exact_fit
from tests.lab.labs import finished, linked

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def sentence(lab):
    return verdict(Readout(lab)).sentence


def cure(lab):
    better = cured(lab)
    better = better.trained()
    return better.at(better.length)


def test_inputs_up_to_99_diverge_at_a_tutorials_rate_and_the_cure_fits():
    xs = range(100)
    lab = finished(xs, [0.1 * x + 0.3 for x in xs], rate="0.01")
    assert sentence(lab).startswith("Diverging: the loss grew")
    assert "x runs to 99, so the rate must stay below 0.000304" in sentence(lab)
    assert cure(lab).step().fitted == approx([0.1, 0.3], rel=5e-7)


def test_a_tenfold_rate_overflows_and_the_limit_that_is_named_works():
    xs, ys = [35, 45, 50, 55, 62], [50, 70, 71, 80, 95]
    assert not sentence(finished(xs, ys, rate="0.0001", steps="1000")).startswith("Diverging")
    wild = sentence(finished(xs, ys, rate="0.001", steps="1000"))
    assert "too large for a computer's numbers" in wild
    limit = re.search(r"below (0\.000\d+)", wild)[1]
    assert float(limit) == approx(0.0004, rel=0.02)
    at_the_limit = finished(xs, ys, rate=limit, steps="5000")
    assert at_the_limit.step().loss < at_the_limit.at(0).step().loss / 10


def test_an_intercept_that_barely_moves_is_not_converged():
    xs = range(400)
    lab = finished(xs, [4 * x + 3 for x in xs], rate="0.00001")
    assert lab.step().fitted == approx([4.0112, 0.0166], abs=5e-5)
    assert "Not converged" in sentence(lab)
    assert cure(lab).step().fitted == approx([4, 3], rel=5e-7)


def test_a_stalled_slope_of_the_wrong_sign_is_shown_beside_the_exact_fit():
    km, price = [20_000, 80_000, 160_000, 240_000], [8600, 7400, 5800, 4200]
    lab = finished(km, price, rate="1e-11", steps="2000")
    assert lab.step().weights[0] > 0
    assert "Not converged: x runs to 240,000" in sentence(lab)
    assert gap_to_exact(Readout(lab)).startswith(
        "Exact fit: w −0.02, b 9000, loss 0. This run is off"
    )
    assert finished(km, price).step().fitted == approx([-0.02, 9000], rel=5e-7)


def test_the_gap_to_the_exact_fit_has_numbers():
    lab = linked("data=noisy&rate=0&start=18.5,0.5")
    assert gap_to_exact(Readout(lab)) == (
        "Exact fit: w 18.5, b 4.5, loss 29.5. This run is off by: w 0, b 4, loss 16."
    )


def test_weights_learnt_on_scaled_inputs_apply_to_raw_ones():
    xs = [[2100, 3], [1600, 3], [2400, 4], [1400, 2], [3000, 4]]
    ys = [400_000, 330_000, 370_000, 230_000, 540_000]
    step, (area, rooms, bias) = finished(xs, ys).step(), map(float, exact_fit(xs, ys))
    assert step.setup.scale
    assert step.fitted == approx([area, rooms, bias], rel=5e-7)
    assert step.predict(1650, 3) == approx(1650 * area + 3 * rooms + bias)


@pytest.mark.parametrize(("model", "rate"), [("linear", "1"), ("network", "3")])
def test_a_high_rate_on_single_rows_is_called_diverging_in_words(model, rate):
    lab = finished([1, 2, 3], [2, 4, 6], rate=rate, batch="1", model=model)
    assert re.fullmatch(
        r"Diverging: the loss grew .*try a smaller rate such as [\d.]+\.", sentence(lab)
    )


def test_earlier_runs_are_kept_with_their_settings():
    lab = linked("points=1:2,2:4,3:6&steps=1&pin=rate:0.01&pin=rate:0.1")
    slow, fast = (line.text.replace("\u00a0", " ") for line in runs(Readout(lab))[:2])
    assert re.fullmatch(r"η 0.01: .*w 0.186667, b 0.08, loss 14.77\d*", slow)
    assert re.fullmatch(r"η 0.1: .*w 1.86667, b 0.8, loss 0.296\d*", fast)


def test_pinned_runs_are_told_apart_by_whichever_option_differs():
    lab = linked("data=curve&steps=1&pin=activation:relu&pin=activation:tanh")
    labels = [line.text.partition(":")[0] for line in runs(Readout(lab))[:2]]
    assert labels == ["activation relu, η 0.3", "activation tanh, η 0.3"]


def test_a_hidden_limit_stays_out_of_the_verdict():
    assert "0.084524" in sentence(linked("rate=0.1"))
    assert "0.08" not in sentence(linked("rate=0.1&hide=limit"))


def test_separable_labels_are_explained():
    assert "grow without limit" in sentence(finished([1, 2, 3], [0, 0, 1], model="logistic"))


@pytest.mark.parametrize(
    ("xs", "ys", "note"),
    [
        ([3], [7], "a single row"),
        ([[1, 5], [2, 5], [3, 5]], [3, 5, 8], '"x2" never changes'),
        ([[1, 7, 2], [2, 1, 4], [3, 5, 6], [5, 0, 10]], [3, 5, 8, 1], '"x1", "x3" repeat'),
        ([[1, 2], [2, 1]], [3, 5], "too few rows"),
    ],
)
def test_what_the_data_cannot_decide_is_said(xs, ys, note):
    (caution,) = cautions(finished(xs, ys).setup)
    assert note in caution

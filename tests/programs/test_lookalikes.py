"""Programs that two accounts fit: a rate or a strength, one divisor or another, rows or batches."""

import pytest

from descent_tui.programs.checking.checker import check
from tests.programs.invented import watched
from tests.programs.test_watching import edited, text_of

DATA = """
import numpy as np
x = np.array([0.5, 1.0, 2.5, 3.0, -1.0, 2.0, 1.5])[:ROWS]
y = np.array([2.0, 3.5, 5.0, 7.5, -1.0, 4.0, 4.5])[:ROWS]
n = len(x)
w, b = 0.0, 0.0
"""


def trained(setup, body, rows=5):
    loop = "for turn in range(60):\n    e = w * x + b - y\n    " + body.replace("; ", "\n    ")
    return watched(f"{DATA.replace('ROWS', str(rows))}{setup}\n{loop}\n")


MEANS = "dw = 2 * (e * x).mean(); db = 2 * e.mean(); "
B_STEP = "; b -= 0.03 * db"
PENALISED = {
    "small": ("lam = 0.002", "w -= 0.03 * (dw + 2 * lam * w)", "L2 penalty, set by lam"),
    "five rates": ("lam = 0.15", "w -= 0.03 * (dw + 2 * lam * w)", "L2 penalty, set by lam"),
    "the rate's equal": ("lam = 0.03", "w -= 0.03 * (dw + lam * w)", "L2 penalty, set by lam"),
    "named as a rate": ("alpha = 0.2", "w -= 0.03 * (dw + alpha * w)", "L2 penalty, set by alpha"),
    "any name": ("k = 0.4", "w -= 0.03 * (dw + k / len(y) * w)", "L2 penalty, set by k"),
    "two terms": ("k = 0.15", "w = w - 0.03 * dw - 0.03 * k * w", "L2 penalty, set by k"),
    "shrunk": ("k = 0.4", "w = w * (1 - 0.03 * k) - 0.03 * dw", "L2 penalty, set by k"),
    "added on": ("alpha = 0.4", "dw += alpha * w; w -= 0.03 * dw", "L2 penalty, set by alpha"),
    "no names": ("", "w -= 0.03 * (dw + 0.007 * w)", "L2 penalty, set by 0.007"),
    "one number twice": ("", "w -= 0.03 * (dw + 0.03 * w)", "L2 penalty, set by 0.03"),
    "in a function": (
        "k = 0.004\ndef slope(w, e, pull): return 2 * (e * x).mean() + pull * w",
        "w -= 0.03 * slope(w, e, k)",
        "L2 penalty, set by k",
    ),
    "lasso": ("c = 0.01", "w -= 0.03 * (dw + c * np.sign(w))", "L1 penalty, set by c"),
}


@pytest.mark.parametrize("name", PENALISED)
def test_a_strength_is_not_taken_for_the_rate(name):
    setup, step, penalty = PENALISED[name]
    found = trained(setup, MEANS + step + B_STEP)
    assert found.verdict == "right", text_of(found)
    assert f"The rate is 0.03. There is an {penalty}." in text_of(found)


@pytest.mark.parametrize(
    ("setup", "step", "verdict", "said"),
    [
        ("lam = 0.2", "w -= 0.03 * (dw - lam * w)", "wrong", "The penalty has the wrong sign"),
        ("lam = 0.2", "db = -db; w += 0.03 * (dw + lam * w)", "wrong", "[uphill]"),
        ("k = 0.2", "w -= 0.03 * (dw + k * w**2)", "unknown", "look at the term with k"),
        ("eps = 0.001", "w -= 0.03 * dw / (abs(db) + eps)", "unknown", "not those of gradient"),
    ],
)
def test_a_faulty_program_is_told_its_own_rate(setup, step, verdict, said):
    found = trained(setup, MEANS + step + B_STEP)
    assert found.verdict == verdict, text_of(found)
    assert "The rate is 0.03." in text_of(found)
    assert said in text_of(found)


def test_a_strength_is_found_in_a_comprehension():
    body = "gs = [2 * (e * x).mean(), 2 * e.mean()]; "
    body += "ws = [v - 0.03 * (g + alpha * v) for v, g in zip(ws, gs)]"
    found = trained("ws, alpha = [0.0, 0.0], 0.02", f"e = ws[0] * x + ws[1] - y; {body}")
    assert found.verdict == "right", text_of(found)
    assert "The rate is 0.03. There is an L2 penalty, set by alpha." in text_of(found)


@pytest.mark.parametrize("slope", ["grads['w']", "of(w)"])
def test_a_rate_is_not_taken_for_a_strength(slope):
    setup = "lr = 0.03\nof = lambda w: 2 * ((w * x + b - y) * x).mean()"
    found = trained(setup, f"{MEANS}grads = dict(w=dw); w -= lr * {slope}; b -= lr * db")
    assert "The rate is lr = 0.03." in text_of(found)


def test_a_rate_may_be_called_lam():
    found = trained("lam = 0.03", MEANS + "w -= lam * dw; b -= lam * db")
    assert found.verdict == "right"
    assert "The rate is lam = 0.03." in text_of(found)


def divided(scale, rows, setup=""):
    body = f"w -= lr * (e * x).sum() {scale}; b -= lr * e.sum() {scale}"
    return trained(f"lr = 0.01\n{setup}", body, rows)


@pytest.mark.parametrize(
    ("scale", "rows", "convention", "divisor"),
    [
        ("* 2 / (n - 1)", 5, "mean", "4 (`n - 1`)"),
        ("* 2 / (n - 1)", 7, "mean", "6 (`n - 1`)"),
        ("* 2 / (n - 1)", 3, "mean", "2 (`n - 1`)"),
        ("/ (len(x) - 1)", 5, "half-mean", "4 (`len(x) - 1`)"),
        ("/ (x.shape[0] + 1)", 7, "half-mean", "8 (`x.shape[0] + 1`)"),
        ("/ (2 * n)", 4, "half-mean", "8 (`2 * n`)"),
        ("* 2 / n / n", 4, "mean", "16 (the number of rows, twice over)"),
        ("* 2 / 4", 5, "mean", "4"),
        ("* 0.5", 5, None, "4 if the derivative has its 2, or by 2 if not"),
    ],
)
def test_a_wrong_divisor_is_told_as_it_is_written(scale, rows, convention, divisor):
    found = divided(scale, rows)
    assert (found.mistakes, found.convention) == (("wrong-divisor",), convention), text_of(found)
    assert f"a total divided by {divisor}. " in text_of(found)
    assert ("your program" in text_of(found)) == bool(convention)


@pytest.mark.parametrize(("scale", "mistakes"), [("2 / (n - 1)", ("wrong-divisor",)), ("0.3", ())])
def test_a_miscount_of_the_rows_is_seen_with_a_rate_that_has_no_name(scale, mistakes):
    body = f"w -= 0.01 * (e * x).sum() * {scale}; b -= 0.01 * e.sum() * {scale}"
    assert trained("", body).mistakes == mistakes


def test_a_logistic_total_divided_by_its_two_columns_is_not_half_a_sum():
    setup = "y, lr, X = (y > 3.9) * 1.0, 0.1, np.c_[x, x * x]"
    body = "e = 1 / (1 + np.exp(-(w * x + b))) - y; m = X.shape[1]; "
    found = trained(setup, body + "w -= lr * (e * x).sum() / m; b -= lr * e.sum() / m", 7)
    assert (found.mistakes, found.convention) == (("wrong-divisor",), "mean")


def test_the_right_step_is_that_of_the_mended_program():
    # The five products of x and y come to 40.5, and 0.01 * 2 * 40.5 / 5 is 0.162.
    assert " 0.162 " in text_of(divided("* 2 / (n - 1)", 5))


@pytest.mark.parametrize(("scale", "convention"), [("* 2 / 2", "half-sum"), ("* 2 / n", "mean")])
def test_right_code_on_three_rows_has_no_wrong_divisor(scale, convention):
    found = divided(scale, 3)
    assert (found.verdict, found.convention) == ("right", convention)


PAIRS = """
def train(xs, ys, rate, steps):
    w = b = 0.0
    for _ in range(steps):
        for at in range(0, len(xs), 2):
            us, ts = xs[at : at + 2], ys[at : at + 2]
            es = [w * u + b - t for u, t in zip(us, ts)]
            w -= rate * 2 * sum(e * u for e, u in zip(es, us)) / len(us)
            b -= rate * 2 * sum(es) / len(us)
    return w, b
"""
TOTALS = """
def train(xs, ys, rate, steps):
    w = b = 0.0
    for _ in range(steps):
        for at in range(0, len(xs), 2):
            dw = db = 0.0
            for u, t in zip(xs[at : at + 2], ys[at : at + 2]):
                e = w * u + b - t; dw += e * u; db += e
            w -= rate * dw; b -= rate * db
    return w, b
"""
ROW_LOOP = "for at in range(0, len(xs), 2):"
CALL = "train([1.0, 2.0, 0.5, 3.0, -1.0, 1.5], [3.0, 5.5, 2.0, 7.0, -1.5, 4.0], 0.02, 50)\n"
IN_TURN = edited(PAIRS, ROW_LOOP, "if True:\n            at = _ % len(xs)", "at + 2", "at + 1")


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (PAIRS, "from 2 rows at a time"),
        (edited(PAIRS, "), 2)", "), 4)", "at + 2", "at + 4"), "from 4 rows at a time"),
        (IN_TURN, "from 1 row at a time"),
    ],
)
def test_batches_in_lesson_3_are_called_batches(saved, source, said):
    found = check(saved(source))
    assert found.verdict == "wrong"
    assert said in text_of(found)
    assert "every row" not in text_of(found)


@pytest.mark.parametrize(
    ("source", "verdict", "mistakes"),
    [
        (PAIRS, "right", ()),
        (TOTALS, "right", ()),
        (edited(PAIRS, "e * u for", "e for"), "wrong", ("forgot-x",)),
    ],
)
def test_a_train_that_its_file_runs_in_batches_is_judged_on_that_run(
    saved, source, verdict, mistakes
):
    found = check(saved(source + CALL))
    assert (found.verdict, found.mistakes) == (verdict, mistakes), text_of(found)
    assert "2 rows at a time" in text_of(found)

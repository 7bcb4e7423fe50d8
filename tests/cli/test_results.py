"""What `train` says of a fit is true. All the data here is invented."""

import json
import re
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from descent_tui.cli import main
from tests.core.exact import dot, exact_fit, logistic_fit, rows_of, solve

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


@pytest.fixture
def train(capsys, tmp_path):
    """Runs `train` on some columns, of which the last is the target, or on built-in data."""

    def run(data, *words):
        if isinstance(data, dict):
            rows = zip(*data.values(), strict=True)
            lines = [",".join(data), *(",".join(repr(float(x)) for x in row) for row in rows)]
            (tmp_path / "data.csv").write_text("\n".join(lines))
            *inputs, target = data
            data = tmp_path / "data.csv"
            words = (
                *(f"--x={name}" for name in inputs),
                f"--y={target}",
                "--decimal=point",
                *words,
            )
        main(["train", str(data), *map(str, words)])
        out, err = capsys.readouterr()
        return json.loads(out) if "json" in words else out + err

    return run


def split(data):
    *inputs, ys = ([float(value) for value in column] for column in data.values())
    return [list(row) for row in zip(*inputs, strict=True)], ys


def exact_loss(xs, ys, params):
    misses = [
        dot(map(Fraction, params), row) - Fraction(y)
        for row, y in zip(rows_of(xs), ys, strict=True)
    ]
    return dot(misses, misses) / len(ys)


def awkward(seed):
    """Timestamps as x or as y, powers of a year, near twins, or all of a file's usual scales."""
    random = np.random.default_rng(seed)
    n = int(random.integers(12, 40))
    t, noise = np.arange(n) + random.uniform(0, 0.5, n), random.normal(size=n)
    stamp = 1.7 * 10.0 ** random.choice([9, 12])
    match seed % 6:
        case 0:
            return {"lap": t, "time": np.round(stamp + 60 * t + 2 * noise)}
        case 1:
            return {"time": np.round(stamp + 60 * t), "heat": 20 + 0.7 * t + noise / 50}
        case 2:
            return {"sent": np.round(stamp + 900 * t), "got": np.round(stamp + 950 * t + 9 * noise)}
        case 3:
            years = 1985.0 + np.arange(n)
            powers = {f"p{k}": years**k for k in range(1, int(random.integers(2, 6)) + 1)}
            return {**powers, "y": 50 + 9 * np.sin(t / 6) + noise}
        case 4:
            x = random.normal(size=n)
            twin = x + 10.0 ** -random.integers(1, 11) * random.normal(size=n)
            return {"a": x, "twin": twin, "other": random.normal(size=n), "y": x + noise}
    count = int(random.integers(1, 6))
    xs = random.normal(size=(count, count)) @ random.normal(size=(count, n))
    ys = (xs.sum(axis=0) + noise + 10.0 ** random.integers(0, 7)) * 10.0 ** random.integers(-5, 6)
    far = (xs + 10.0 ** random.integers(0, 5, (count, 1))) * 10.0 ** random.integers(
        -5, 6, (count, 1)
    )
    return {**{f"in{i}": x for i, x in enumerate(far)}, "y": ys}


@pytest.mark.parametrize("seed", range(90))
def test_a_linear_fit_converges_within_300_updates_and_keeps_its_promise(train, seed):
    data = awkward(seed)
    result, (xs, ys) = train(data, "--format", "json"), split(data)
    best = exact_fit(xs, ys)
    assert (result["status"], result["steps"] <= 300) == ("converged", True)
    assert result["weights"] == approx([*map(float, best[:-1])], rel=1e-6, abs=0)
    # Beside weights of a billion, the last digit of an input decides the sixth of the bias.
    blur = 2e-15 * np.abs(result["weights"]) @ np.abs(xs).max(axis=0)
    promised = "to six digits" in result["verdict"]
    assert result["bias"] == approx(float(best[-1]), rel=1e-6, abs=0 if promised else blur)
    assert promised or max(map(abs, result["weights"])) > 1e7
    lowest = float(exact_loss(xs, ys, best))
    assert result["loss"] == approx(lowest, abs=1e-6 * lowest + 1e-9 * np.var(ys))


@pytest.mark.parametrize("seed", [seed for seed in range(30) if seed % 6 != 3] + [3, 9])
def test_the_printed_equation_predicts_as_the_model_does(train, seed):
    data = awkward(seed)
    out, (xs, ys) = train(data), split(data)
    lowest = exact_loss(xs, ys, exact_fit(xs, ys))
    for start in ("Result", "Exact fit"):
        line = re.search(rf"^{start}: ((?:[wb]\d* \S+, )+)loss", out, re.MULTILINE)[1]
        printed = re.findall(r" (\S+),", line.replace("−", "-"))
        assert exact_loss(xs, ys, printed) <= 1.001 * lowest


@pytest.mark.parametrize("seed", range(0, 30, 6))
@pytest.mark.parametrize("steps", [80, 110, 140, 400])
def test_a_run_with_a_rate_is_called_converged_only_at_the_best_loss(train, seed, steps):
    data = awkward(seed)
    result = train(data, "--rate", 0.1, "--scale", "--steps", steps, "--format", "json")
    xs, ys = split(data)
    lowest = exact_loss(xs, ys, exact_fit(xs, ys))
    kept = result["loss"] <= lowest * (1 + 1e-6) + 1e-9 * np.var(ys)
    assert kept or result["status"] == "stopped"
    assert steps > 80 or not kept


def test_inputs_that_repeat_but_for_a_spreadsheets_rounding_count_as_repeating(train):
    metres = [1.3, 2.9, 4.1, 7.7, 9.2, 11.6]
    feet = [float(f"{x / 0.3048:.15g}") for x in metres]
    result = train({"m": metres, "ft": feet, "y": [3, 5, 9, 14, 20, 22]}, "--format", "json")
    assert result["status"] == "converged"
    assert max(map(abs, result["weights"])) < 2
    assert "repeat one another" in result["notes"][-1]


@pytest.mark.parametrize("seed", range(20))
def test_an_exact_fit_on_near_twins_still_ends_soon(train, seed):
    km = np.random.default_rng(seed).integers(1, 10 ** (1 + seed % 3), 6) + np.arange(6)
    miles = [float(f"{x / 1.609344:.{8 + seed % 5}g}") for x in km]
    result = train({"km": km, "miles": miles, "cost": 3 * km}, "--format", "json")
    assert (result["status"], result["steps"] <= 300) == ("converged", True)
    assert np.dot(result["weights"], [100, 100 / 1.609344]) + result["bias"] == approx(300)


@pytest.mark.parametrize("seed", range(20))
def test_timestamps_with_no_bias_end_at_the_best_loss(train, seed):
    random, stamp = np.random.default_rng(seed), 1.7e12 if seed % 2 else 1.7e9
    times = stamp + 600 * 10 ** (seed % 3) * np.arange(6) + random.integers(0, 60, (3, 6))
    data = dict(zip("aby", times, strict=True)) if seed % 4 < 2 else {"a": times[0], "y": times[2]}
    result, (xs, ys) = train(data, "--freeze-bias", "--format", "json"), split(data)
    columns = [[*map(Fraction, column)] for column in zip(*xs, strict=True)]
    matrix = [[dot(a, b) for b in columns] for a in columns]
    best = solve(matrix, [dot(column, map(Fraction, ys)) for column in columns])
    assert result["steps"] <= 300
    assert result["status"] == "converged" or "Rounding leaves nothing" in result["verdict"]
    assert result["loss"] == approx(float(exact_loss(xs, ys, [*best, 0])), rel=1e-3)


@pytest.mark.parametrize("sure", [0, 1])
def test_rows_that_no_flag_settles_get_their_share_of_passes(train, sure):
    data = {"flag": [1 - sure] * 4 + [sure] * 2, "pass": [0, 1, 0, 0, 1, 1]}
    for words in ([], ["--scale", "--rate", 1, "--steps", 3000]):
        result = train(data, "--model", "logistic", *words, "--format", "json")
        z = result["weights"][0] * (1 - sure) + result["bias"]
        assert z == approx(np.log(1 / 3), rel=1e-2 if words else 1e-5)
        assert f"every row with flag = {sure} has pass = 1" in result["verdict"]
        assert ("not yet" in result["verdict"]) == (z != approx(np.log(1 / 3), rel=1e-5))


def test_labels_that_are_barely_apart_are_not_taken_for_a_tie(train):
    out = train({"x": [1, 2, 2.000001, 4], "y": [0, 0, 1, 1]}, "--model", "logistic")
    assert "at their best" not in out


def test_a_failed_run_on_separable_labels_is_told_so(train):
    data = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 0, 1, 1, 1]}
    out = train(data, "--model", "logistic", "--rate", 10, "--steps", 3)
    assert re.search("Far from the best: .* try a smaller rate", out)


@pytest.mark.parametrize(
    "words",
    [
        "curve --activation relu --rate 1e-7",
        "years --batch 2 --rate 0.01",
        "study --batch 2 --rate 1e-7",
    ],
)
def test_a_rate_that_is_far_out_is_given_one_that_works(train, words):
    result = train(*words.split(), "--format", "json")
    rate = re.search(r"rate such as ([\d.e-]*\d)", result["verdict"])[1]
    better = train(*words.split()[:-1], rate, "--format", "json")
    assert better["loss"] < 0.8 * train(*words.split(), "--steps", 0, "--format", "json")["loss"]


def test_a_row_of_sums_is_pointed_out_though_a_mean_follows_it(train):
    data = {"h": [1, 2, 4, 7, 14, 3.5], "s": [52, 55, 70, 81, 258, 64.5]}
    assert "line 6 are the sums of those above" in train(data)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y,x1,x2\n1,2,1\n2,4,5\n3,6.5,3\n", "several columns of numbers"),
        ("y (m),x (s)\n3,1\n5,2\n9,4\n", "x is x (s), y is y (m)"),
    ],
)
def test_a_column_named_y_is_never_taken_for_something_else(train, tmp_path, text, said):
    (tmp_path / "own.csv").write_text(text)
    assert said in train(tmp_path / "own.csv")


@pytest.mark.parametrize(("stamp", "delay"), [(1.7e12, 5), (1.7e9, 5), (1.7e9, 0)])
def test_a_small_delay_between_two_timestamps_is_found(train, stamp, delay):
    sent = stamp + 1000 * np.arange(25)
    result = train({"sent": sent, "got": sent + delay}, "--format", "json")
    assert (result["status"], result["steps"] <= 300) == ("converged", True)
    assert [result["bias"], result["exact"]["bias"]] == approx([delay] * 2, abs=0.02)


def test_a_tie_on_the_line_between_two_labels_has_no_best_fit(train):
    data = {"hours": [1, 2, 3, 3, 4, 5], "pass": [0, 0, 0, 1, 1, 1]}
    assert "No best fit: hours alone settles the label of 4 rows" in train(
        data, "--model", "logistic"
    )


def test_a_far_row_that_slows_logistic_regression_is_named(train):
    data = {"x": [1, 2, 3, 4, 5, 99999], "y": [0, 1, 0, 1, 1, 1]}
    assert '"x" has one value, 99999,' in train(data, "--model", "logistic", "--steps", 50)


def test_a_mark_for_gaps_that_matches_nothing_is_pointed_out(train):
    data = {"x": [1, 2, 3, 4], "y": [2, -999, 6, -99]}
    assert '"-999,-99"' in train(data, "--missing=-999,-99")


def test_a_target_that_never_changes_is_fitted_exactly(train):
    result = train({"x": [1, 2, 4], "y": [0.7] * 3}, "--format", "json")
    assert [result[key] for key in ("status", "weights", "bias", "loss")] == [
        "converged",
        [0],
        0.7,
        0,
    ]


def flagged(seed, label):
    """Two labels that overlap, but for the rows with a tutor, which all have one label."""
    random = np.random.default_rng(seed)
    hours, tutor = random.uniform(0, 10, 60).round(1), np.arange(60) % 4 == 0
    passed = np.where(tutor, label, hours + random.logistic(5, 2, 60) > 10)
    return {"hours": hours, "tutor": tutor, "pass": passed}


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_partly_separable_labels_get_their_finite_weights(train, seed, label):
    data = flagged(seed, label)
    result, rest = train(data, "--model", "logistic", "--format", "json"), ~data["tutor"]
    best = logistic_fit(data["hours"][rest].tolist(), data["pass"][rest].astype(int).tolist())
    assert [result["weights"][0], result["bias"]] == approx(best, rel=1e-6)
    assert result["status"] == "stopped"
    assert f"every row with tutor = 1 has pass = {label}, so that weight" in result["verdict"]


def test_the_flag_may_be_the_other_way_round(train):
    data = flagged(0, 1)
    data["tutor"] = ~data["tutor"]
    result, rest = train(data, "--model", "logistic", "--format", "json"), data["tutor"]
    best = logistic_fit(data["hours"][rest].tolist(), data["pass"][rest].astype(int).tolist())
    assert result["weights"][0] == approx(best[0], rel=1e-6)
    assert "every row with tutor = 0 has pass = 1" in result["verdict"]


def test_each_update_has_its_own_working_up_to_ten_and_then_the_first_and_the_last(train):
    one = train("study", "--steps", 1)
    assert "w ← 0 − 0.001·(−440) = 0.44" in one
    assert "0.8696" not in one
    for steps, shown in ((0, []), (10, [*range(1, 11)]), (11, [1, 11])):
        updates = re.findall(r"^Update (\d+):", train("study", "--steps", steps), re.MULTILINE)
        assert [*map(int, updates)] == shown


def test_two_targets_are_refused(train):
    assert '--y is given twice: "y" and "x"' in train({"x": [1, 2], "y": [3, 5]}, "--y", "x")


def test_a_line_through_two_labels_offers_logistic_regression(train):
    data = {"x": [1, 2, 3, 4], "y": [0, 1, 0, 1]}
    assert "--model logistic" in train(data)
    assert "--model logistic" not in train(data, "--model", "logistic")


WORST_FIRST = [
    *("Far from the best", "Getting close", "Near the best", "Converged"),
    *("Loose fit", "Close fit", "Very close fit"),
]


def some_runs(seed):
    random = np.random.default_rng(seed)
    data = ["study", "noisy", "houses", "outlier", "passfail", "curve"][seed % 6]
    for _ in range(14):
        yield (
            data,
            {
                "--rate": f"{10 ** random.uniform(-3.5, 0):.2g}",
                "--steps": random.choice([1, 3, 10, 40, 100, 200, 700]),
                "--optimizer": random.choice(["gd", "gd", "momentum", "adam"]),
                "--batch": random.choice([2, 99, 99, 99]),
            },
        )


def judged(train, data, options):
    return train(data, *(word for pair in options.items() for word in pair), "--format", "json")


@pytest.mark.parametrize("seed", range(12))
def test_a_better_run_never_reads_worse_and_each_piece_of_advice_helps(train, seed):
    standings, followed = [], 0
    for data, options in some_runs(seed):
        result = judged(train, data, options)
        verdict, word = result["verdict"], result["verdict"].partition(":")[0]
        standings += [(result["loss"], WORST_FIRST.index(word))] if word in WORST_FIRST else []
        changes = [{"--steps": 2 * options["--steps"]}] if "more updates" in verdict else []
        changes += [{"--rate": x} for x in re.findall(r"rate such as ([\d.e-]*\d)", verdict)]
        changes += [{"--seed": x} for x in re.findall(r"with seed (\d+)", verdict)]
        for change in changes:
            assert judged(train, data, options | change)["loss"] < (result["loss"] or np.inf), (
                verdict
            )
            followed += 1
    ranks = [rank for _, rank in sorted(standings, key=lambda run: (-round(run[0], 5), run[1]))]
    assert ranks == sorted(ranks)
    assert followed


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("study --rate 0", "Not moving: "),
        ("study --rate 0.0001", "Far from the best: .* a larger rate such as 0.05"),
        ("study --rate 0.084", "Far from the best: .* It zigzags: try a smaller rate"),
        ("study --rate 0.0846", "Diverging: "),
        ("study --rate 0.05 --steps 2000", "Converged: "),
        ("houses --steps 1", "Getting close: .* the best is 0. It is still falling"),
        ("noisy --rate 0.02", r"Near the best: .* to 29.5157 .* the best is 29.5\."),
        ("passfail --rate 3 --freeze-bias", "(?!.*falling)"),
        ("curve --steps 50", ".* It is gaining speed: try more updates"),
    ],
)
def test_the_verdict_says_how_far_off_a_run_is_and_how_it_is_moving(train, words, said):
    assert re.match(said, train(*words.split(), "--format", "json")["verdict"])


def test_a_network_that_has_fitted_is_given_no_advice(train):
    xor = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]}
    network = ("--model", "network", "--loss", "squared")
    result = train(xor, *network, "--hidden", 2, "--seed", 1, "--format", "json")
    assert result["loss"] < 1e-10
    assert re.fullmatch(r"Very close fit: [^:]*", result["verdict"])


def test_a_narrow_valley_at_a_given_rate_is_named_and_its_advice_works(train):
    data = awkward(3)
    out = train(data, "--rate", 0.1, "--scale")
    assert "Not converged: some inputs nearly repeat others" in out
    assert "Leave out --rate to have" in out
    assert "Converged" in train(data, "--scale")

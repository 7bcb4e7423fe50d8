"""What the lab shows and says of held-out rows, powers and penalties. All the data is invented."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from descent_tui.core import Dataset, Trainer
from descent_tui.errors import InputError
from descent_tui.lab import table
from descent_tui.lab.charts.fit import describe_fit, fit_chart
from descent_tui.lab.charts.over_time import describe_loss, loss_chart
from descent_tui.lab.quantities import quantity
from descent_tui.lab.readout import Readout
from descent_tui.lab.saved_plots import charts_of
from descent_tui.lab.summary import runs
from descent_tui.lab.verdict import judge, verdict
from descent_tui.text.styled import plain
from tests.lab.labs import finished, linked

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
MISFITS = ("Overfitting", "Underfitting")


def tide(link):
    return Readout(linked(f"data=tide&test=tide-test&{link}&step=end"))


def by_polyfit(readout, degree):
    """The losses on the training rows and on the held-out ones."""
    data, held = readout.setup.problem.data, readout.setup.held_out
    curve = np.polynomial.Polynomial.fit(data.inputs[:, 0], data.targets, degree)
    return [np.mean((curve(each.inputs[:, 0]) - each.targets) ** 2) for each in (data, held)]


@pytest.mark.parametrize("degree", [1, 3, 9, 11])
def test_a_lesson_can_name_both_losses(degree):
    readout = tide(f"degree={degree}")
    named = [quantity(readout, name) for name in ("loss", "test_loss", "degree", "test_rows")]
    assert named == approx([*by_polyfit(readout, degree), degree, 22], rel=1e-5, abs=1e-6)


@pytest.mark.parametrize(
    ("link", "word"),
    [
        ("degree=1", "Underfitting"),
        ("degree=3", "Converged"),
        ("degree=9", "Overfitting"),
        ("degree=11", "Overfitting"),
        ("degree=3&l2=10", "Underfitting"),
        ("degree=11&l2=0.000001", "Overfitting"),
        ("degree=7&l1=30", "Underfitting"),
    ],
)
def test_a_misfit_is_named_and_each_cure_does_what_is_said_of_it(link, word):
    readout = tide(link)
    judged = verdict(readout)
    assert judged.word == word
    cures = re.findall(
        r"(degree|L[12]|after)\D*([\d.e-]+)[^(]*\((?:held out: )?([\d.]+)\)", judged.advice
    )
    assert bool(cures) == (word in MISFITS)
    for kind, value, promised in cures:
        option = "steps" if kind == "after" else kind.lower()
        lab = readout.lab.with_option(option, value).trained()
        assert lab.at(lab.length).step().test.loss == approx(float(promised), rel=5e-3)
        assert float(promised) < 0.8 * readout.step.test.loss


def test_no_misfit_is_named_without_held_out_rows_or_before_training():
    assert verdict(Readout(linked("data=tide&degree=11&step=end"))).word == "Converged"
    assert verdict(tide("degree=1&steps=2")).word not in MISFITS


def test_a_line_on_data_from_a_line_is_not_called_a_misfit():
    named = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        xs = random.uniform(0, 10, [12, 40, 200][seed % 3])
        lab = finished(xs, 3 * xs + random.normal(0, 2, len(xs)), test="0.25")
        named += verdict(Readout(lab)).word in MISFITS
    assert named == 0


@pytest.mark.parametrize(("seed", "rows"), [(1152, 12), (1470, 12), (1530, 12), (1574, 40)])
def test_a_line_with_uneven_noise_and_an_unlucky_split_is_no_misfit(seed, rows):
    random = np.random.default_rng(seed)
    xs = random.uniform(0, 10, rows)
    noises = random.normal(0, 2, rows), random.standard_t(3, rows), xs * random.normal(0, 0.5, rows)
    lab = finished(xs, 3 * xs + noises[seed // 6 % 3], test="0.25")
    assert verdict(Readout(lab)).word == "Converged"


@pytest.mark.parametrize("seed", [1, 3, 4])
def test_a_poor_line_is_underfitting_even_on_three_held_out_rows(seed):
    lab = linked(f"data=tide&test=0.25&degree=1&seed={seed}&step=end")
    assert verdict(Readout(lab)).word == "Underfitting"


def test_a_network_that_has_memorised_is_told_when_to_stop():
    random = np.random.default_rng(0)
    options = {"model": "network", "hidden": "32", "activation": "tanh", "steps": "1500"}
    xs = random.normal(size=(40, 4))
    judged = verdict(
        Readout(finished(xs, xs[:, 0] + random.normal(size=40), test="0.5", **options))
    )
    assert judged.word == "Overfitting" and "stopping after" in judged.advice


def test_the_plots_tell_the_held_out_rows_apart_and_mark_their_lowest_loss():
    readout = tide("degree=11")
    held = readout.setup.held_out
    (dots,) = (each for each in fit_chart(readout).series if each.marker == "+")
    assert (dots.xs.tolist(), dots.ys.tolist()) == (
        held.inputs[:, 0].tolist(),
        held.targets.tolist(),
    )
    losses = [readout.lab.trainer.at(n).test.loss for n in range(readout.lab.length + 1)]
    chart = loss_chart(readout)
    assert chart.series[0].ys.tolist() == approx(losses)
    (mark,) = (each for each in chart.marks if each.glyph == "▼")
    assert (mark.x, mark.y) == (np.argmin(losses), approx(min(losses)))
    assert f"at update {np.argmin(losses)}" in describe_loss(readout)


def test_a_lesson_can_keep_the_held_out_rows_from_view():
    readout = tide("degree=11&hide=test")
    assert not any(each.marker == "+" for each in fit_chart(readout).series)
    assert len(loss_chart(readout).series) == 1
    said = [describe_fit(readout), describe_loss(readout), verdict(readout).sentence]
    assert "1314" not in " ".join([*said, *(each.text for each in runs(readout))])
    assert verdict(readout).word == "Converged"


@pytest.mark.parametrize(
    ("penalty", "lines"),
    [
        ("l2", ["penalty = 2·100 = 200", "∂L/∂w = 2·(−475) / 5 + 2·2·10 = −150"]),
        ("l1", ["penalty = 2·10 = 20", "w ← shrink(10 − 0.001·(−190), 0.001·2) = 10.188"]),
    ],
)
def test_the_table_shows_the_penaltys_part(penalty, lines):
    readout = Readout(linked(f"start=10,5&{penalty}=2"))
    shown = [*map(plain, table.working(readout, [0]))]
    assert [line.replace("≈", "=") for line in shown if line.replace("≈", "=") in lines] == lines
    assert len(shown) + len(table.unit_notes(readout, [0])) == table.working_height(readout, 1)


def test_the_results_name_the_weights_and_give_a_centred_form_that_predicts():
    years = np.arange(2000, 2021)
    readout = Readout(finished(years, 7 - 2 * (years - 2010) + (years - 2010) ** 2 / 2, degree="2"))
    texts = [each.text.replace("\u00a0", " ") for each in runs(readout)]
    assert [text.split()[:3] for text in texts[1:3]] == [["w1", "x", "−2012"], ["w2", "x^2", "0.5"]]
    assert "Centred form: ŷ = 7 − 2·(x − 2010) + 0.5·(x − 2010)^2" in texts


def test_one_penalty_replaces_the_other_and_a_new_split_drops_the_pins():
    lab = linked("data=tide&test=0.25&l2=1")
    assert str(lab.with_option("l1", "2").setup.model.penalty) == "L1 penalty 2"
    pinned = replace(lab, pinned=(lab.setup,))
    assert pinned.with_option("steps", "5").pinned and not pinned.with_option("seed", "1").pinned


def test_a_line_cannot_be_pinned_beside_a_curve():
    with pytest.raises(InputError, match="the same parameters"):
        linked("data=tide&pin=degree:2")


@pytest.mark.parametrize("name", ["rows.csv", "../tide", "/tide.csv", __file__])
def test_a_link_tests_only_on_a_share_or_a_data_set(name):
    with pytest.raises(InputError, match="There is no data set called"):
        linked(f"data=tide&test={name}")


def held_out_after(lab, **options):
    lab = lab.changed(**options).trained()
    return lab.at(lab.length).step().test


@pytest.mark.parametrize(
    ("link", "option", "value"),
    [
        ("data=xor&model=logistic", "degree", "2"),
        ("data=xor&model=logistic&noise=0.5", "degree", "2"),
        ("data=circles&model=logistic", "degree", "2"),
        ("data=moons&model=logistic", "degree", "3"),
        ("data=spiral&hidden=2", "hidden", "8,8"),
    ],
)
def test_a_classifier_that_is_too_stiff_is_told_a_cure_that_works(link, option, value):
    readout = Readout(linked(f"{link}&step=end"))
    judged = verdict(readout)
    assert judged.word == "Underfitting"
    pattern = rf"Try {option} {value}(?: for (\d+) updates)? \(held out: ([\d.]+), (\d+)% right\)\."
    steps, loss, right = re.fullmatch(pattern, judged.advice).groups()
    test = held_out_after(readout.lab, **{option: value}, steps=steps)
    assert (test.loss, 100 * test.accuracy) == approx((float(loss), int(right)), rel=5e-3)
    assert test.accuracy > readout.step.test.accuracy + 0.1


def test_a_cure_that_gets_fewer_labels_right_is_not_urged():
    readout = Readout(linked("data=spiral&hidden=8,8&step=end"))
    advice = verdict(readout).advice
    pattern = r"Stopping after (\d+) updates .* only (\d+)% right in place of (\d+)%\."
    steps, then, now = re.fullmatch(pattern, advice).groups()
    assert 100 * held_out_after(readout.lab, steps=steps).accuracy == approx(int(then))
    assert int(then) < int(now) == round(100 * readout.step.test.accuracy)


def test_a_run_that_slows_is_not_said_to_gain_speed():
    readout = Readout(linked("data=spiral&hidden=8,8&steps=323&step=end"))
    a, b, c = (readout.lab.trainer.at(n).loss for n in (321, 322, 323))
    assert b - c < a - b
    assert "gaining speed" not in verdict(readout).advice


def test_a_run_that_was_stopped_as_advised_is_not_told_to_go_on():
    steps = int(quantity(tide("degree=11"), "lowest_test_step"))
    readout = tide(f"degree=11&steps={steps}")
    judged = verdict(readout)
    assert judged.word == "Stopped early" and not judged.curable
    assert judged.advice.endswith(f"to {by_polyfit(readout, 11)[1]:.0f}.")
    assert verdict(tide("degree=3&steps=2")).word == "Far from the best"


def test_powers_of_labels_say_which_add_nothing():
    random = np.random.default_rng(0)
    kinds, size = random.integers(0, 3, 60), random.uniform(10, 20, 60)
    xs = np.column_stack([kinds == 1, kinds == 2, size])
    readout = Readout(finished(xs, size * kinds + 1, degree="2"))
    texts = [each.text.replace("\u00a0", " ") for each in runs(readout)]
    rows = {text.split()[1]: text for text in texts[1:11]}
    assert rows["x1^2"].endswith("repeats x1: add them")
    assert rows["x1*x2"].endswith("always 0") and abs(weight_in(rows["x1*x2"])) < 1e-9
    assert weight_in(rows["x2*x3"]) == approx(2) and rows["x2*x3"][-1].isdigit()
    (centred,) = (text for text in texts if text.startswith("Centred"))
    assert "·x2·(x3 − 15)" in centred and "*" not in centred


def weight_in(row):
    return float(row.split()[2].replace("−", "-"))


def test_fit_names_its_degree_and_penalty():
    readout = tide("degree=4&l2=0.03")
    assert fit_chart(readout).title.endswith("degree 4, L2 λ = 0.03")
    assert "degree 4 and L2 λ = 0.03" in describe_fit(readout)


def test_a_line_that_no_degree_helps_is_told_of_a_network():
    readout = Readout(linked("data=spiral&model=logistic&step=end"))
    pattern = (
        r"Try a network with hidden 8,8 for 300 updates \(held out: ([\d.]+), (\d+)% right\)\."
    )
    loss, right = re.fullmatch(pattern, verdict(readout).advice).groups()
    test = held_out_after(readout.lab, model="network", hidden="8,8", steps="300")
    assert (test.loss, 100 * test.accuracy) == approx((float(loss), int(right)), rel=5e-3)


def test_a_saved_plot_of_predictions_is_drawn_close_around_them():
    xs = np.random.default_rng(0).uniform(0, 1, (40, 2))
    lab = finished(xs, 3 + 2 * xs[:, 0] + 3 * xs[:, 1], test="0.25")
    chart = next(each for each in charts_of(lab) if each.title.startswith("Fit"))
    assert 2.7 < chart.x.low < chart.x.high < 8.3
    assert plain(chart.captions[0]).startswith("● training  + held out")


def judged_on(xs, ys, held_xs, held_ys, **options):
    lab = finished(xs, ys, **options)
    trainer = Trainer(replace(lab.setup, test=Dataset.of(held_xs, held_ys)))
    return judge(trainer, trainer.run().number)


@pytest.mark.parametrize("seed", range(4))
def test_a_gentle_bend_in_many_rows_is_underfitting(seed):
    random = np.random.default_rng(seed)
    xs = random.uniform(-1, 1, 2000)
    # The bend's variance is 1.5² · 4/45 = 0.2, so degree 2 leaves 1/1.2 of a line's loss.
    lab = finished(xs, 4 * xs + 1.5 * xs**2 + random.normal(size=2000), test="0.5")
    judged = verdict(Readout(lab))
    assert judged.word == "Underfitting" and judged.advice.startswith("Try degree 2 ")


def test_many_inputs_on_few_rows_are_told_of_a_strong_penalty():
    random = np.random.default_rng(1)
    xs = random.normal(size=(216, 12))
    ys = random.normal(size=216)
    judged = judged_on(xs[:16], ys[:16], xs[16:], ys[16:])
    assert judged.word == "Overfitting" and "an L2 penalty of 1 (" in judged.advice


def test_a_wide_gap_that_may_be_luck_is_pointed_out():
    # The best line is y = 3x. It misses each training row by 1, and each held-out row by 2.
    judged = judged_on([0, 0, 2, 2], [1, -1, 7, 5], [0, 1, 2], [2, 1, 8])
    assert judged.word == "Converged"
    assert judged.advice == (
        "The held-out loss is 4, against 1 in training: with 3 rows held out, that may or may not "
        "be luck."
    )
    assert not judged_on([0, 0, 2, 2], [1, -1, 7, 5], [0, 1, 2], [1, 2, 7]).advice


def test_a_classifier_that_is_right_but_unsure_is_no_misfit():
    xs = np.r_[np.linspace(-3, -1, 30), np.linspace(1, 3, 30)]
    judged = verdict(Readout(finished(xs, xs > 0, model="logistic", test="0.3", l2="0.1")))
    assert judged.word == "Converged"
    assert "but gets no more rows right" in judged.advice


def test_a_network_that_was_stopped_as_advised_is_not_said_to_be_still_falling():
    lab = linked("data=moons&noise=1.5&hidden=24,24&steps=400&step=end")
    steps = re.search(r"topping after (\d+)", verdict(Readout(lab)).advice)[1]
    lab = lab.changed(steps=steps).trained()
    assert verdict(Readout(lab.at(lab.length))).word == "Stopped early"

"""The numbers that the course teaches, from the Python API alone."""

import math

import numpy as np
import pytest
from pytest import approx

from descent_tui.core import Logistic, Momentum, Status, Trainer

HOURS = [1, 2, 3, 4, 5]


def houses(**options):
    return Trainer.of([1, 2, 3], [3, 5, 7], rate=0.1, **options)


def study(ys=(20, 40, 60, 80, 100), **options):
    return Trainer.of(HOURS, ys, **options)


def to(places, *values):
    """Equal when rounded to so many decimal places."""
    return approx(values if len(values) > 1 else values[0], abs=0.5001 * 10**-places, rel=0)


def moment(step):
    return (*step.fitted, step.loss)


def test_exact_fits_and_largest_stable_rates():
    assert tuple(houses().setup.problem.optimum.params) == approx((2, 1))
    assert 0.180294 <= houses().setup.rate_limit < 0.180295
    assert study().setup.problem.optimum.params.tolist() == [approx(20), 0]
    assert study().setup.rate_limit == approx(2 / (12 + math.sqrt(136)), rel=1e-12)


@pytest.mark.parametrize(
    ("after", "expected", "gradient"),
    [
        (0, (0, 0, 83 / 3), (-68 / 3, -10)),
        (1, (2.266667, 1, 0.331852), (2.488889, 1.066667)),
        (2, (2.017778, 0.893333, 0.005267), (-0.260741, -0.142222)),
    ],
)
def test_the_worked_updates_on_houses(after, expected, gradient):
    step = houses().at(after)
    assert moment(step) == to(6, *expected)
    assert tuple(step.gradient) == to(6, *gradient)


def test_houses_overshoots_and_then_takes_124_updates():
    run = houses()
    assert tuple(run.at(1).predictions) == to(3, 3.267, 5.533, 7.8)
    assert moment(run.at(3)) == to(6, 2.043852, 0.907556, 0.001304)
    near = [k for k in range(200) if np.abs(run.at(k).fitted - (2, 1)).max() < 0.005]
    assert near == list(range(124, 200))


def test_what_each_parameter_adds_to_a_prediction():
    predictions = [study(start=start).current.predict(3) for start in ((10, 5), (11, 5), (10, 6))]
    assert predictions == [35, 38, 36]


def test_the_first_update():
    step = study().current
    assert step.errors.tolist() == [-20, -40, -60, -80, -100]
    assert step.squares.tolist() == [400, 1600, 3600, 6400, 10000]
    assert step.products.tolist() == [[-20, -80, -180, -320, -500]]
    assert step.sums == {"e": -300, "e²": 22000, "e·x": -1100}
    assert (step.loss, *step.gradient) == (4400, -440, -120)
    assert tuple(step.update) == approx((0.44, 0.12))


def test_the_second_update():
    run = study()
    step = run.step()
    assert tuple(step.predictions) == approx((0.56, 1, 1.44, 1.88, 2.32))
    assert tuple(step.errors) == approx((-19.44, -39, -58.56, -78.12, -97.68))
    assert (step.sums["e²"], step.loss) == to(9, 20972.304, 4194.4608)
    assert tuple(step.gradient) == to(9, -429.6, -117.12)
    assert moment(run.step()) == to(6, 0.8696, 0.23712, 3998.533269)


def test_a_nudge_nearly_gives_the_derivative():
    nudged = study(start=(0.001, 0)).current.loss
    assert nudged == to(9, 4399.560011)
    assert (nudged - 4400) / 0.001 == to(6, -439.989)


def test_the_bias_rises_before_it_falls_along_a_narrow_valley():
    run = study()
    biases = [run.at(k).bias for k in range(400)]
    assert (np.argmax(biases), max(biases)) == (180, to(3, 4.772))
    curvature = run.setup.problem.curvature
    assert round(curvature.steepest / curvature.flattest) == 70


@pytest.mark.parametrize(
    ("rate", "expected", "status"),
    [
        (0, (0, 0, 4400), "stopped"),
        (0.001, (16.928167, 4.504637, 41.064530), "stopped"),
        (0.01, (18.984326, 3.666905, 2.447443), "stopped"),
        (0.05, (19.740944, 0.935274, 0.159218), "stopped"),
        (0.08, (19.907944, 0.331478, 0.020008), "stopped"),
        (0.084, (14.586355, -1.188871, 362.413257), "stopped"),
        (0.0845, (2.374461, -4.576728, 3922.206149), "stopped"),
        (0.0846, (-2.306362, -5.874302, 6294.025119), "diverged"),
    ],
)
def test_a_hundred_updates_at_each_rate(rate, expected, status):
    run = study(rate=rate)
    assert moment(run.run()) == to(6, *expected)
    assert run.status() == status


def test_too_large_a_rate_overshoots_and_a_larger_one_explodes():
    assert tuple(study(rate=0.05).step().fitted) == approx((22, 6))
    run = study(rate=0.1, steps=5000)
    assert moment(run.at(100)) == approx((-6.607686e14, -1.830223e14, 5.561877e30), rel=1e-6)
    assert run.status(100) is Status.DIVERGED
    assert run.run().number == approx(1122, abs=2)
    assert run.overflowed
    assert run.status() is Status.DIVERGED


def test_turning_the_knobs_by_hand():
    run = study()
    losses = [run.standing_at(np.array(p, float)).loss for p in ((10, 5), (10, 10), (15, 5))]
    assert losses == [825, 600, 150]
    assert run.reached == 0


def test_exercise_1_a_closer_start():
    run = study(start=(10, 5))
    step = run.current
    assert step.predictions.tolist() == [15, 25, 35, 45, 55]
    assert step.sums == {"e": -125, "e²": 4125, "e·x": -475}
    assert (step.loss, *step.gradient) == (825, -190, -50)
    assert moment(run.step()) == to(9, 10.19, 5.05, 786.8566)


def test_exercise_2_doubled_targets():
    step = study([40, 80, 120, 160, 200]).current
    assert (step.loss, *step.gradient) == (17600, -880, -240)


def test_exercise_3_just_past_the_limit_each_swing_is_wider():
    run = study(rate=0.0846)
    misses = [run.at(k).weights[0] - 20 for k in range(100)]
    assert all(misses[k] * misses[k + 1] < 0 for k in range(99))
    assert all(abs(misses[k + 2]) > abs(misses[k]) for k in range(50, 98))


def test_exercise_4_a_frozen_bias():
    targets = [25, 45, 65, 85, 105]
    assert tuple(study(targets).setup.problem.optimum.params) == approx((20, 5))
    run = study(targets, rate=0.01, freeze_bias=True)
    assert moment(run.run()) == approx((235 / 11, 0, 50 / 11))
    assert run.status() is Status.CONVERGED


def test_years_crawl_until_they_are_standardised():
    years, members = range(2020, 2025), range(10, 20, 2)
    raw = Trainer.of(years, members, rate=2.44e-7, steps=1000)
    assert 2.44e-7 <= raw.setup.rate_limit < 2.45e-7
    assert abs(raw.run().bias) < 0.001
    assert raw.status() is Status.STOPPED
    scaled = Trainer.of(years, members, rate=0.1, scale=True)
    assert tuple(scaled.run().fitted) == approx((2, -4030))
    assert scaled.setup.problem.curvature == approx((2, 2))


@pytest.mark.parametrize(("beta", "first"), [(0, 182), (0.8, 60)])
def test_momentum_settles_sooner(beta, first):
    run = study(rate=0.05, optimizer=Momentum(beta))
    assert max(k for k in range(400) if run.at(k).loss >= 0.01) == first - 1


def test_the_logistic_update_by_hand():
    run = study([0, 1, 0, 1, 1], model=Logistic(), rate=0.1)
    step = run.current
    assert step.predictions.tolist() == [0.5] * 5
    assert (step.loss, step.sums["e"], step.sums["e·x"]) == approx((math.log(2), -0.5, -3.5))
    assert tuple(step.gradient) == approx((-0.7, -0.1))
    assert moment(run.step()) == to(6, 0.07, 0.01, 0.650395)
    optimum = run.setup.problem.optimum
    assert (*optimum.params, optimum.loss) == to(6, 1.090426, -2.648587, 0.484393)

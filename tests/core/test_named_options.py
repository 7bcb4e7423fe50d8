"""The model's options by name, in `Trainer.of`."""

import pytest

from descent_tui.core import L1, L2, Classifier, Linear, Logistic, Network, Trainer
from descent_tui.errors import InputError

XS, YS = [1, 2, 3, 4], [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ({"l2": 0.1}, Linear(penalty=L2(0.1))),
        ({"l1": 0.2, "l2": None, "model": "logistic"}, Logistic(penalty=L1(0.2))),
        ({"l2": 0}, Linear()),
        ({"hidden": [8, 8], "activation": "relu"}, Classifier((8, 8), activation="relu")),
        ({"model": "network", "loss": "squared"}, Network()),
        ({"model": Network(3), "activation": "tanh"}, Network(3, activation="tanh")),
    ],
)
def test_a_name_sets_the_models_field(options, model):
    assert Trainer.of(XS, YS, **options).setup.model == model


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"l1": 1, "l2": 1}, "not both"),
        ({"loss": "log"}, 'Give model="network"'),
        ({"model": "logistic", "hidden": 2}, "nothing to logistic"),
        ({"hidden": 2, "loss": "huber"}, "one of squared, log"),
        ({"l2": -1}, "λ"),
        ({"l2": "much"}, "λ"),
    ],
)
def test_a_name_that_does_not_fit_says_why(options, reason):
    with pytest.raises(InputError, match=reason):
        Trainer.of(XS, YS, **options)

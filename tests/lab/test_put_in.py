import math
import random

import pytest

from descent_tui.core.graph.expression import EXP, ROOT, Symbol
from descent_tui.lab.put_in import leading_to
from descent_tui.text.numbers import equals_sign, number

W, RATE, SLOPE = Symbol("w"), Symbol("η"), Symbol("g")
UPDATE = W - RATE * SLOPE


def test_numbers_that_give_the_result_lead_to_it_with_an_equals_sign():
    assert leading_to(0.44, UPDATE, {W: 0, RATE: 0.001, SLOPE: -440}.get) == "0 − 0.001·(−440) = "


def test_rounding_that_shows_is_marked():
    known = {W: 60.0000000056, RATE: 20, SLOPE: 3}
    assert leading_to(5.6e-9, UPDATE, known.get) == "60 − 20·3 ≈ "


def test_a_symbol_that_is_left_is_exact():
    assert leading_to(0.44, UPDATE, {W: 0, RATE: 0.001}.get) == "0 − 0.001·g = "


@pytest.mark.parametrize(
    ("formula", "result", "expected"),
    [(UPDATE, -math.inf, "1 − 0·overflow ≈ "), (W / RATE, 1e9, "1 / 0 ≈ ")],
)
def test_numbers_that_cannot_be_worked_out_are_not_called_equal(formula, result, expected):
    assert leading_to(result, formula, {W: 1, RATE: 0, SLOPE: math.inf}.get) == expected


def test_the_sign_is_the_one_that_the_printed_text_earns():
    rng, signs = random.Random(4), set()
    for _ in range(300):
        rate, slope = 10 ** rng.uniform(-6, 1), rng.gauss(0, 1) * 10 ** rng.uniform(-3, 6)
        w = rate * slope * (1 + rng.gauss(0, 1) * 10 ** rng.uniform(-5, 1))
        for formula, result in (
            (UPDATE, w - rate * slope),
            (W / ROOT(SLOPE**2 + EXP(RATE)), w / math.sqrt(slope**2 + math.exp(rate))),
        ):
            text = leading_to(result, formula, {W: w, RATE: rate, SLOPE: slope}.get)
            numbers, _, sign = text.rstrip().rpartition(" ")
            assert sign == equals_sign(numbers, number(result)), text
            signs.add(sign)
    assert signs == {"=", "≈"}

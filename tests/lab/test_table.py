"""The arithmetic on screen is true as written."""

import math
import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from descent_tui.lab import table
from descent_tui.lab.readout import Readout
from descent_tui.text.styled import plain
from tests.lab.labs import linked

PYTHON = str.maketrans({"−": "-", "·": "*", "²": "**2", "√": "sqrt"})
EQUATION = re.compile(r".+? [=←] (.+) ([=≈]) (\S+)")


def lines_of(lab):
    readout = Readout(lab)
    weights = range(len(readout.names) - 1)
    notes = [note for note in table.unit_notes(readout, weights) if note.startswith("Real")]
    return [*map(plain, table.working(readout, weights)), *notes]


def grid_of(lab):
    return [
        plain(line).split() for line in table.grid(table.columns(Readout(lab), slice(9), [0]), str)
    ]


def test_the_table_after_one_update():
    lab = linked("step=1")
    assert grid_of(lab)[:2] == [
        ["x", "y", "ŷ", "e", "e²", "e·x"],
        ["1", "20", "0.56", "−19.44", "377.9136", "−19.44"],
    ]
    assert grid_of(lab)[-1] == ["Σ", "−292.80", "20972.3040", "−1074.00"]
    assert lines_of(lab) == [
        "L = 20972.304 / 5 = 4194.4608",
        "∂L/∂w = 2·(−1074) / 5 = −429.6",
        "∂L/∂b = 2·(−292.8) / 5 = −117.12",
        "w ← 0.44 − 0.001·(−429.6) = 0.8696",
        "b ← 0.12 − 0.001·(−117.12) = 0.23712",
    ]


@settings(max_examples=150)
@given(
    data=st.sampled_from(["study", "houses", "noisy", "years", "passfail", "curve"]),
    optimizer=st.sampled_from(["gd", "momentum", "adam"]),
    scale=st.sampled_from(["on", "off"]),
    batch=st.sampled_from(["", "2"]),
    step=st.integers(0, 100),
)
def test_each_written_out_line_is_true_as_printed(data, optimizer, scale, batch, step):
    lab = linked(f"data={data}&optimizer={optimizer}&scale={scale}&batch={batch}&step={step}")
    for line in lines_of(lab):
        worked, sign, result = EQUATION.fullmatch(line).groups()
        if "overflow" in line:
            continue
        value = eval(worked.translate(PYTHON), {"sqrt": math.sqrt})
        shown = Decimal(result.translate(PYTHON))
        if sign == "=":
            assert abs(Decimal(value) - shown) <= Decimal("1.01").scaleb(shown.as_tuple().exponent)
        first = float(re.search(r"[\d.]+(e-?\d+)?", worked)[0]) if " − " in worked else 0
        terms = max(first, abs(value), *map(abs, lab.step().gradient), 1e-300)
        assert float(shown) == approx(value, abs=2e-4 * terms), line


def test_a_scaled_run_shows_how_to_convert_back():
    readout = Readout(linked("data=years&scale=on&step=100"))
    assert table.title(readout) == "After 100 updates, in scaled units"
    assert table.unit_notes(readout, [0]) == [
        "Scaled: x = (year − 2022) / 1.41421",
        "Real w = 2.82843 / 1.41421 = 2",
        "Real b = 14 − 2·2022 = −4030",
    ]


@pytest.mark.parametrize(
    ("hidden", "secrets"),
    [
        ("update", ["10.19", "5.05"]),
        ("gradient", ["190", "10.19"]),
        ("error", ["−45", "2025", "825", "−475", "190"]),
    ],
)
def test_what_is_hidden_takes_with_it_whatever_would_give_it_away(hidden, secrets):
    def text(link):
        return str([grid_of(linked(link)), lines_of(linked(link))])

    assert all(secret in text("start=10,5") for secret in secrets)
    assert not any(secret in text(f"start=10,5&hide={hidden}") for secret in secrets)

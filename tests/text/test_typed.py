import math
import operator
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx

from descent_tui.errors import InputError
from descent_tui.text.arithmetic import calculate
from descent_tui.text.typed import accepted_earlier, read_count, read_number, read_numbers, readings

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
PIECES = [*"0123456789.,+-*/^()=<> ex−·²√⁻'\n\0", "abs", "ln", "exp", "or", "if", "not", "e308"]
almost_arithmetic = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    "text",
    [
        *("−0.44", "-.44", "-0,44", "-4.4e-1", "-11/25", " -0.44 ", "w = -0.44", "(-0.44)"),
        *("-4,4E-1", "–0.44", "－０．４４", "-0.44.", "-0.44 points", "-0.44 points/hour"),
        *("0 - 0.001*440", "0.001·(−440)", "0.001 x -440", "0.001(-440)", "-44×10⁻²", "-√0.1936"),
    ],
)
def test_one_number_as_people_type_it(text):
    assert read_number(text) == approx(-0.44)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("22,000", [22000, 22]),
        ("-1,100", [-1100, -1.1]),
        ("0,440", [0.44]),
        ("1,234,567", [1234567]),
        ("20,972.304", [20972.304]),
        ("20.972,304", [20972.304]),
        ("4.400", [4.4, 4400]),
        ("-22.000/5", [-4.4, -4400]),
        ("1.234.567", [1234567]),
        ("0.440", [0.44]),
        ("1.250e-3", [0.00125]),
        ("0.5*4.400", [2.2]),
        ("4^1.500", [8]),
        ("440 negative", [-440]),
        ("440 points minus", [-440]),
        ("negative 440", [-440]),
        ("440 positive", [440]),
        ("3 months", [3]),
        ("2 members per year", [2]),
        ("4400 square points", [4400]),
        ("22 000", [22000]),
        ("22'000", [22000]),
        ("4400 points²", [4400]),
        ("007", [7]),
        ("10⁴", [10000]),
        ("(-20)²", [400]),
        ("-20^2", [-400]),
    ],
)
def test_what_a_text_may_mean(text, values):
    assert [typed.value for typed in readings(text)] == values


@pytest.mark.parametrize(
    ("text", "place"), [("2.50", 0.01), ("-2,5", 0.1), ("440", 1), ("4.4e3", 100), ("0.000", 0.001)]
)
def test_the_last_digit_typed_is_kept(text, place):
    assert readings(text)[0].place == approx(place)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a number"),
        ("1/0", "divides by zero"),
        ("9^9^9^9", "too large"),
        ("1e999", "too large"),
        ("1e308*10", "too large"),
        ("22,000", "could be 22000 or 22"),
        *((text, "not a number") for text in ("nan", "inf", "1j", "1 2", "1 < 2", "ln(0)")),
        *((text, "not a number") for text in ("5 million", "2 squared", "2½", "(-8)^0.5", "True")),
    ],
)
def test_what_is_refused_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        read_number(text)


@pytest.mark.parametrize(
    "words",
    [
        *("negitive", "negativo", "less", "below zero", "down", "doubled", "halved", "twice"),
        *("dozen", "thirds", "fifths", "tenths", "hundredths", "millionths", "thousands"),
        *("times", "square", "root", "factorial", "per cent", "per thousand", "points/hundred"),
        *("million euros", "negative negative", "- 40 negative", "grand"),
    ],
)
def test_a_last_word_that_may_change_the_number_is_refused(words):
    with pytest.raises(InputError, match="not a number"):
        readings(f"440 {words}")


def test_a_point_in_a_setting_is_a_decimal_point():
    assert [read_number(text) for text in ("0.001", "1.500", "-4.400")] == [0.001, 1.5, -4.4]
    assert read_numbers("1.500,2.250") == (1.5, 2.25)


def test_a_saved_answer_with_an_unknown_unit_can_still_be_read():
    assert readings(accepted_earlier("35 Punkte"))[0].value == 35
    assert readings(accepted_earlier("35 negative"))[0].value == -35


def test_typed_code_is_never_run(tmp_path):
    made = tmp_path / "made"
    for text in (f"open({str(made)!r}, 'w')", "exit(1)", "abs.real", "[1 for x in ()]"):
        with pytest.raises(InputError, match="not a number"):
            read_number(text)
    assert not made.exists()


@settings(max_examples=400)
@given(st.text() | almost_arithmetic)
@example("1" + "a" * 190 + "!")  # would never end if the pattern for units could backtrack
@example("(" * 99 + "1" + ")" * 99)
@example("-" * 199 + "1")
@example("9" * 100_000)
@example("1.2.3or 1")
def test_any_text_is_a_finite_number_or_a_printable_refusal(text):
    for read in (read_number, read_count, lambda text: max(read_numbers(text), default=0)):
        try:
            assert math.isfinite(read(text))
        except InputError as error:
            assert len(str(error)) < 500
            assert not set(str(error)) & set("\x1b\n\0")


OPERATIONS = {"+": operator.add, "−": operator.sub, "·": operator.mul}
sums = st.recursive(
    st.integers(0, 999).map(lambda n: (f"{n / 10}", Fraction(n, 10))),
    lambda parts: st.tuples(parts, st.sampled_from(list(OPERATIONS)), parts).map(
        lambda t: (f"({t[0][0]} {t[1]} {t[2][0]})", OPERATIONS[t[1]](t[0][1], t[2][1]))
    ),
    max_leaves=6,
)


@given(sums)
def test_arithmetic_agrees_with_fractions(case):
    text, value = case
    assert read_number(text) == approx(float(value), abs=1e-6)


def test_a_lessons_formula_has_names_and_comparisons():
    def lookup(name, argument=1):
        return {"w": 2, "e": 10}[name] * argument

    assert calculate("e(3) + w^2", lookup) == 34
    assert calculate("w > 1 and not w == 3", lookup) == 1
    assert calculate("w < 1 or abs(w) >= 3", lookup) == 0


def test_counts_and_lists():
    assert [read_count(text) for text in ("5,000", "5.000", "1e3", "5.0")] == [5000, 5000, 1000, 5]
    with pytest.raises(InputError, match="whole number"):
        read_count("2.5")
    for text in ("10,-5", "(10, -5)", "10 -5", "10,0; -5,0"):
        assert read_numbers(text) == (10, -5)

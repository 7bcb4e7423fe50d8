from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descent_tui.datafiles import DecimalNeeded, read_text
from descent_tui.errors import InputError


def column(cells, separator=";", **options):
    rows = "".join(f'{n}{separator}"{cell}"\n' for n, cell in enumerate(cells))
    return read_text(f"x{separator}y\n{rows}", "f.csv").dataset(["x"], "y", **options)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("-.16", -0.16),
        ("+5.", 5),
        ("1.5E-3", 0.0015),
        ("1,5e3", 1500),
        ("1e150", 1e150),
        ("-1e-150", -1e-150),
        ("0,125", 0.125),
        ("-0.125", -0.125),
        ("1234,567", 1234.567),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.234.567", 1234567),
        ("1,000,000", 1e6),
        ("12,34,567", 1234567),
        ("1 234,5", 1234.5),
        ("1\u00a0234", 1234),
        ("1'234.5", 1234.5),
        ("$1,250", 1250),
        ("-$3", -3),
        ("$-3", -3),
        ("R$ 3,5", 3.5),
        ("3,5\u00a0€", 3.5),
        ("12 EUR", 12),
        ("12 kr.", 12),
        ("12.5%", 12.5),
        ("(12.5)", -12.5),
        ("($12)", -12),
        ("$ (12)", -12),
        ("12.5-", -12.5),
        ("12.5- €", -12.5),
        ("−2", -2),
        (" 7\t", 7),
    ],
)
def test_numbers_as_people_write_them(cell, value):
    assert column([cell]).targets.tolist() == [value]


@pytest.mark.parametrize(
    "cell",
    [
        *("inf", "-Infinity", "1e999", "1O", "12 kg", "<5", "1-2", "1/2", "1_000", "0x10", "--5"),
        *("(5", "(-5)", "1..5", "1,23,4", "1 2", "1.2.2020", "12:30", "$5%", "10²", "#DIV/0!"),
    ],
)
def test_other_text_is_named_with_its_line(cell):
    with pytest.raises(InputError, match=r'f.csv, line 3: ".*" in column "y" is'):
        column(["1", cell, "3"])


@pytest.mark.parametrize("mark", ["", " ", "NA", "n/a", "?", "***", "NaN", "#N/A", "-", "null"])
def test_a_missing_value_skips_its_row_and_says_so(mark):
    data = column(["1", mark, "3"])
    assert data.inputs.tolist() == [[0], [2]]
    assert data.targets.tolist() == [1, 3]
    assert data.skipped_lines == (3,)
    assert data.notes == ("Skipped 1 row with a missing value: line 3.",)


def test_a_long_list_of_skipped_lines_is_cut_short():
    data = column(["1", "NA"] * 20)
    assert len(data.skipped_lines) == 20
    assert data.notes[0].endswith("lines 3, 5, 7, 9, 11, 13, 15, 17 and 12 more.")


def test_gaps_and_text_in_unused_columns_cost_nothing(points):
    assert points("x,z,y\n1,,2\n3,oops,4\n5,7,6\n", ["x"], "y") == [(1, 2), (3, 4), (5, 6)]


@pytest.mark.parametrize(("cell", "separator"), [("1.250", ";"), ("1.250", "\t"), ("1,250", ",")])
def test_a_true_ambiguity_is_asked_about(cell, separator):
    with pytest.raises(DecimalNeeded) as caught:
        column(["900", cell], separator)
    readings = "1.25 or 1250" if "." in cell else "1250 or 1.25"
    assert str(caught.value) == (
        f'f.csv, line 3: "{cell}" in column "y" could be {readings}. '
        "Say which with --decimal point or --decimal comma."
    )


@pytest.mark.parametrize(("decimal", "value"), [("point", 1.25), ("comma", 1250)])
def test_the_option_settles_it(decimal, value):
    assert column(["1.250"], decimal=decimal).targets.tolist() == [value]


def test_three_decimals_in_a_plain_csv_are_not_ambiguous(table):
    data = table("x,y\n1.250,3.333\n2,4.125\n").dataset()
    assert data.targets.tolist() == [3.333, 4.125]
    assert data.notes == ()


def test_one_cell_far_down_settles_its_column():
    data = column(["1.250"] * 9000 + ["2,5"])
    assert data.targets[[0, -1]].tolist() == [1250, 2.5]
    assert data.notes == ('In column "y", "1.250" is read as 1250.',)


@pytest.mark.parametrize(("other", "value"), [("0,5", 2013), ("0.5", 2.013)])
def test_another_column_settles_it_even_if_unused_and_a_note_says_so(other, value, table):
    data = table(f"x;y;z\n1;2.013;{other}\n").dataset(["x"], "y")
    assert data.targets.tolist() == [value]
    assert data.notes == (f'In column "y", "2.013" is read as {value}.',)


def test_quoted_decimal_commas_put_a_plain_csv_in_doubt(points):
    text = 'x,y\n"27,3",25.461\n'
    with pytest.raises(DecimalNeeded):
        points(text)
    assert points(text, decimal="point") == [(27.3, 25.461)]
    assert points(text, decimal="comma") == [(27.3, 25461)]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(["1.5", "2,5"], "decimal mark"), (["$1", "€2"], "unit"), (["50%", "0.5"], "unit")],
)
def test_a_column_written_in_two_ways_is_refused(cells, cause):
    with pytest.raises(InputError, match=f"line 3: .* a different {cause} from .* on line 2"):
        column(cells)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8))
def test_any_float_is_read_exactly(values):
    assert column(map(repr, values), ",").targets.tolist() == values


@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=6),
    st.integers(0, 4),
    st.sampled_from([".", ".,", ". ", ".'", ",", ",.", ", ", ",\u202f"]),
    st.sampled_from(["{}", "€{}", "{} €", "{}%", "CHF {}"]),
    st.sampled_from(["-{}", "({})", "−{}"]),
)
def test_any_style_is_read_right_or_asked_about(counts, places, marks, unit, negative):
    def written(count):
        whole, fraction = divmod(abs(count), 10**places)
        text = f"{whole:_}".replace("_", marks[1:])
        text = unit.format(f"{text}{marks[0]}{fraction:0{places}}" if places else text)
        return negative.format(text) if count < 0 else text

    cells = list(map(written, counts))
    try:
        data = column(cells)
    except DecimalNeeded:
        assert places in (0, 3)
        data = column(cells, decimal="point" if marks[0] == "." else "comma")
    assert data.targets.tolist() == [float(Fraction(count, 10**places)) for count in counts]


@given(st.text("0123456789.,-+e()$% '\u00a0\x1f", max_size=7))
def test_any_cell_gives_a_number_a_skip_or_its_line(cell):
    try:
        data = column(["1", cell, "3"])
    except InputError as error:
        assert "line 3" in str(error)
    else:
        assert len(data) + len(data.skipped_lines) == 3

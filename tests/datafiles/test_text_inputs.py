"""Labels, units and dates as inputs, and several columns in one --x."""

import io
import random
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from descent_tui.datafiles import ColumnsNeeded, read_stream, read_text
from descent_tui.errors import InputError

PEOPLE = """\
id,age,smoker,region,name,cost
1,19,yes,south,Ann,30
2,31,No,east,Bo,12
3,45,no,West,Cy,20
4,27,YES,east,Di,33
5,52,no,west,Ed,25
"""


def rows_of(cells, name="a"):
    return f"{name};y\n" + "".join(f"{cell};{at}\n" for at, cell in enumerate(cells))


@pytest.fixture
def column(table):
    """The data set with these cells as its one input."""
    return lambda cells, **options: table(rows_of(cells), **options).dataset(["a"], "y")


def test_each_label_but_the_first_is_an_input_in_its_columns_place(table):
    data = table(PEOPLE).dataset(["region", "age", "smoker"], "cost")
    assert data.input_names == ("region=south", "region=West", "age", "smoker=YES")
    assert data.inputs.tolist() == [
        [1, 0, 19, 1],
        [0, 0, 31, 0],
        [0, 1, 45, 0],
        [0, 0, 27, 1],
        [0, 1, 52, 0],
    ]
    assert 'In column "smoker", "No" is 0 and "YES" is 1.' in data.notes


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["unhappy", "happy"], ["a=happy"]),
        (["male", "female"], ["a=male"]),
        (["yes", "no", "maybe"], ["a=no", "a=yes"]),
        (["none", "some"], ["a=some"]),
        (["1st", "2nd", "3rd"], ["a=2nd", "a=3rd"]),
        (["4WD", "2WD", "AWD", "4WD", "AWD"], ["a=4WD", "a=AWD"]),
        (["4", "f", "r", "f"], ["a=f", "a=r"]),
        (["18-24", "25-34", "35+"], ["a=25-34", "a=35+"]),
    ],
)
def test_the_features_that_labels_make(column, cells, names):
    assert list(column(cells).input_names) == names


@pytest.mark.parametrize("seed", range(20))
def test_labels_do_not_depend_on_the_order_or_spelling_of_rows(column, seed):
    rng = random.Random(seed)
    labels = sorted(rng.sample([a + b for a in "bcdgk" for b in "aeiu"], rng.randint(3, 20)))
    truth = labels + rng.choices(labels, k=40)
    rng.shuffle(truth)
    data = column([rng.choice([each, each.upper(), f" {each} "]) for each in truth])
    assert [name.lower() for name in data.input_names] == [f"a={each}" for each in labels[1:]]
    assert data.inputs.tolist() == [[row == each for each in labels[1:]] for row in truth]


def test_a_label_of_a_skipped_row_or_a_total_is_no_feature(table):
    data = table("kind,y\na,1\nb,2\nc,\nb,4\nTotal,7\n").dataset(["kind"], "y")
    assert (data.input_names, data.skipped_lines) == (("kind=b",), (4,))


def test_a_gap_among_labels_skips_its_row(column):
    data = column(["a", "NA", "b", "", "unknown"], missing="unknown")
    assert (data.targets.tolist(), data.input_names) == ([0, 2], ("a=b",))


def test_a_label_seen_once_among_many_rows_is_pointed_out(column):
    notes = column(["yes", "no"] * 10 + ["yse"]).notes
    assert 'Seen only once in column "a", so check the spelling: "yse" (line 22).' in notes


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "2", "3O", "4"], 'line 4: "3O" in column "a" is not a number'),
        (["1", "2", "two", "1", "2"], 'line 4: "two" in column "a" is not a number'),
        (["n.d."] * 250 + ["1", "2"], 'line 2: "n.d." in column "a" is not a number'),
        (["n.d.", "n.d.", "n.d.", "7"], 'line 2: "n.d." in column "a" is not a number'),
        (["5 kg", "6 kg", "heavy"], 'line 4: "heavy" in column "a" is not a number'),
        (["5 kg", "6 kg", "3 lb"], 'line 4: "3 lb" in column "a" has a different unit'),
        (["5 mW", "6 mW", "3 MW"], "has a different unit"),
        (["500 g", "600 g", "1.5"], '"1.5" in column "a" has no unit'),
        (["5 kg", "3 lb", "2 oz"], "mixes units"),
        (["01/02/2020", "03/04/2020"], 'line 2: "01/02/2020" in column "a" is ambiguous'),
        (["2020-01-31", "2020-02-30"], 'line 3: "2020-02-30" in column "a" is not a real date'),
        (["2020-01", "2020-02", "2020-03-01"], "is not a date such as 2020-02\\."),
        (["2020-01-01", "2020-01-02", "soon"], '"soon" in column "a" is not a date'),
        (["same", "Same"], 'every row has "Same"'),
        ([f"k{n}" for n in range(21)], "has 21 different labels.*the limit is 20"),
        ([f"k{n}" for n in range(999)], "has over 200 different labels"),
    ],
)
def test_what_is_refused(column, cells, message):
    with pytest.raises(InputError, match=message):
        column(cells)


def test_the_limit_on_inputs_counts_features(table):
    rows = "".join(f"a{n},b{n},c{n},{n}\n" for n in range(20))
    with pytest.raises(InputError, match="make 57 features; the limit is 50"):
        table(f"a,b,c,y\n{rows}").dataset("a,b,c", "y")


@pytest.mark.parametrize("seed", range(20))
def test_numbers_with_one_unit(column, seed):
    rng = random.Random(seed)
    unit = rng.choice(["bhp", "km/h", "°C", "m²", "sq ft", "kg", "µs", "m"])
    gap, mark = rng.choice(["", " ", "\u00a0"]), rng.choice(".,")
    values = [rng.randint(-99_999, 99_999) / 100 for _ in range(30)]
    data = column([f"{value:.2f}".replace(".", mark) + gap + unit for value in values])
    assert data.inputs[:, 0].tolist() == values
    assert f'Column "a" is read as numbers, in "{unit}".' in data.notes


def test_a_unit_may_be_plural_and_zero_needs_none(column):
    assert column(["1 year", "2 Years", "0", "3 years"]).inputs[:, 0].tolist() == [1, 2, 0, 3]


@pytest.mark.parametrize("header", ["power,speed", "max power,top speed"])
def test_units_in_every_column_need_no_option(points, header):
    assert points(f"{header}\n74 bhp,150 km/h\n90 bhp,165 km/h\n") == [(74, 150), (90, 165)]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("place", range(4))
def test_a_bare_zero_among_units_loses_no_row(points, separator, place):
    rows = [(5, 12), (10, 20), (15, 33)]
    lines = [f"{mass} kg{separator}{stretch} mm" for mass, stretch in rows]
    rows.insert(place, (0, 1))
    lines.insert(place, f"0{separator}1 mm")
    assert points("\n".join([f"mass{separator}stretch", *lines])) == rows


def test_plus_and_minus_are_the_labels_to_predict_unasked():
    data = read_text("dose,result\n1,-\n5,+\n2,-\n7,+\n", "f").dataset(two_labels=True)
    assert data.targets.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("seed", range(20))
def test_dates_count_days_from_the_earliest(column, seed):
    rng = random.Random(seed)
    first = date(1900, 1, 1) + timedelta(rng.randrange(60_000))
    days = [*rng.sample(range(1, 5000), 20), 0]
    rng.shuffle(days)
    data = column([(first + timedelta(each)).isoformat() for each in days])
    assert data.inputs[:, 0].tolist() == days
    assert f'Column "a" is read as days since {first}.' in data.notes


def test_months_count_months_and_times_are_parts_of_a_day(column, points):
    assert points("month,sales\n2020-02,5\n2019-11,3\n2021-01,9\n") == [(3, 5), (0, 3), (14, 9)]
    times = ["2020-01-01 06:00", "2020-01-02T18:00:00Z", "2020-01-01T14:00:00+02:00"]
    assert column(times).inputs[:, 0].tolist() == [0, 1.5, 0.25]


def test_a_months_name_leaves_no_doubt(column):
    days = ["1 Feb 2020", "March 1, 2020", "02-Feb-2020", "Sept. 1, 2020"]
    assert column(days).inputs[:, 0].tolist() == [0, 29, 1, 213]
    assert column(["Jan 2021", "December 2020"]).inputs[:, 0].tolist() == [1, 0]
    assert column(["Class 2020", "Class 2021"]).input_names == ("a=Class 2021",)


def test_a_workbooks_dates():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["day", "y"], [date(2024, 2, 28), 1], [datetime(2024, 3, 1, 12), 2]):
        book.active.append(row)
    book.save(stream)
    stream.seek(0)
    assert read_stream(stream, "f.xlsx").dataset().inputs[:, 0].tolist() == [0, 2.5]


def test_a_table_with_no_number_in_it(table):
    text = (
        "sky,wind,play\nvery clear and dry,calm,yes\nrain,force 8,no\nvery clear and dry,calm,yes\n"
    )
    data = table(text).dataset("all", "play", two_labels=True)
    assert data.input_names == ("sky=very clear and dry", "wind=force 8")
    assert (data.inputs.tolist(), data.targets.tolist()) == ([[1, 0], [0, 1], [1, 0]], [1, 0, 1])


@pytest.mark.parametrize(
    ("x", "names"),
    [
        (["a,c"], "a c"),
        (["1-3"], "a b c"),
        (["c, 1-2"], "c a b"),
        (["2-3", "a"], "b c a"),
        (["a,b"], "a,b"),
        (["1-2"], "1-2"),
        (["all"], "all"),
    ],
)
def test_lists_and_ranges_unless_a_column_has_that_name(table, x, names):
    found = table('a,b,c,"a,b",1-2,all,y\n5,2,3,4,5,6,7\n3,4,6,8,1,2,3\n')
    if "c, 1-2" in x:
        found = table("a,b,c,y\n5,2,3,4\n3,4,6,8\n")
    assert found.dataset(x, "y").input_names == tuple(names.split())


@pytest.mark.parametrize("x", ["0-2", "3-1", "1-99"])
def test_a_range_outside_the_table(table, x):
    with pytest.raises(InputError, match="A range goes upwards, within 1-6"):
        table(PEOPLE).dataset(x, "cost")


def test_all_is_every_usable_column_with_a_note_on_the_rest(table):
    data = table(PEOPLE).dataset("all", "cost")
    assert data.input_names == ("age", "smoker=YES", "region=south", "region=West")
    assert data.notes[0] == (
        'Left out: column "id" only numbers the rows; column "name" has a different label on '
        "every row."
    )


def test_a_gap_in_a_column_that_all_leaves_out_costs_no_row(table):
    rows = "".join(
        f"{n % 7},{f'k{n}' if n % 2 else ''},0{n % 9 + 1}/02/2020,,{n}\n" for n in range(60)
    )
    data = table(f"x,code,when,blank,y\n{rows}").dataset("all", "y")
    assert (len(data), data.input_names) == (60, ("x",))
    assert all(f'"{name}"' in data.notes[0] for name in ("code", "when", "blank"))


def test_all_leaves_out_a_column_that_would_cost_most_rows(table):
    data = table("a,extra,remark,b,y\n5,,,1,2\n3,9,odd,4,6\n4,,,2,7\n").dataset("all", "y")
    assert (data.inputs.tolist(), data.targets.tolist()) == ([[5, 1], [3, 4], [4, 2]], [2, 6, 7])
    assert 'column "extra" is mostly empty; column "remark" is mostly empty' in data.notes[0]


def test_all_still_tells_a_slip_and_needs_a_target(table):
    with pytest.raises(InputError, match='"4S" in column "age" is not a number'):
        table(PEOPLE.replace("45", "4S")).dataset("all", "cost")
    with pytest.raises(ColumnsNeeded, match="--x all needs --y"):
        table(PEOPLE).dataset("all")

import io

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from descent_tui.datafiles import read_stream, write_csv
from descent_tui.text.safe import printable


def written(header, rows):
    stream = io.StringIO()
    write_csv(stream, header, rows)
    return stream.getvalue()


def test_numbers_are_whole_and_plain():
    row = [1, 0.1 + 0.2, np.float64(-2.5), -0.0, None, float("nan"), float("-inf")]
    assert written("abcdefg", [row]) == "a,b,c,d,e,f,g\n1,0.30000000000000004,-2.5,0.0,,,\n"


def test_text_stays_text():
    text = written(["=SUM(A1)", "a,b"], [["@cmd", "\x1b[2J"]])
    assert text == "'=SUM(A1),\"a,b\"\n'@cmd,\\x1b[2J\n"


def test_rows_are_written_as_they_come():
    stream = io.StringIO()

    def rows():
        yield [1]
        assert stream.getvalue() == "x\n1\n"
        yield [2]

    write_csv(stream, ["x"], rows())
    assert stream.getvalue() == "x\n1\n2\n"


numbers = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-3000, 3000)
names = (
    st.sampled_from(["2015", "1", "NA", "# rooms", "#", "=A1", "---", "1.5", "a;b", "1;2", "'a"])
    | st.text("ab1 ,;|#\"'-.\t\né", min_size=1, max_size=6)
).filter(lambda name: name == name.strip())


@given(st.tuples(names, names), st.lists(st.tuples(numbers, numbers), min_size=1, max_size=5))
@example(("x", "y"), [(1.125, 2.375)])
@example(("x", "y"), [(2019, 2020), (1, 2)])
def test_what_is_written_reads_back_exactly(header, rows):
    raw = written(header, rows).encode()
    data = read_stream(io.BytesIO(raw), "f").dataset()
    assert list(zip(data.inputs[:, 0], data.targets, strict=True)) == rows
    assert (*data.input_names, data.target_name) == tuple(map(printable, header))

"""plotext aborts the process on some floats, so the adapter must be safe for all of them."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from descent_tui.lab.charts.chart import Axis, Series
from descent_tui.text.charset import as_is
from descent_tui.text.terminal import Terminal
from descent_tui.ui.plotting import Canvas, axes, drawn

SQUARE = Canvas(Axis(0, 10), Axis(0, 10), 10, 10)
anything = st.one_of(st.floats(), st.floats(-20, 20))


def cells(xs, ys, **style):
    series = Series(np.array(xs, dtype=float), np.array(ys, dtype=float), "", **style)
    return {(column, row) for column, row, _ in drawn(series, SQUARE, Terminal(ascii=True))}


@settings(max_examples=300)
@given(
    st.lists(st.tuples(anything, anything), min_size=1, max_size=40), st.booleans(), st.booleans()
)
def test_any_floats_stay_inside_the_canvas(points, joined, coarse):
    series = Series(*np.array(points).T, "", joined, heavy=not joined)
    assert all(0 <= c < 10 and 0 <= r < 10 for c, r, _ in drawn(series, SQUARE, Terminal(coarse)))


@settings(max_examples=200)
@given(st.lists(st.floats(), max_size=5), st.integers(20, 90), st.integers(5, 30))
def test_axes_around_any_floats_fill_their_panel(values, width, height):
    axis = Axis.around(values, 0.1)
    lines, canvas = axes(axis, axis, width, height, as_is)
    assert [len(line) for line in lines] == [width] * height
    assert lines[canvas.rows].index("└") == width - canvas.columns - 1


def test_a_line_from_far_outside_is_drawn_where_it_crosses():
    assert cells([4.5, 4.5], [-1e200, 1e200]) == {(4, row) for row in range(10)}


def test_a_value_that_is_not_finite_leaves_a_gap():
    assert cells([0.5, 1.5, 5, 8.5, 9.5], [0.5, 0.5, np.nan, 0.5, 0.5]) == {
        (column, 9) for column in (0, 1, 8, 9)
    }


def test_thinning_keeps_a_lone_spike():
    ys = np.full(100_000, 0.5)
    ys[45_000] = 9.5
    assert (4, 0) in cells(np.linspace(0, 10, len(ys)), ys)


def test_a_mark_lands_on_the_cell_that_plotext_draws():
    for x, y in ((0.2, 9.9), (3.7, 2.1), (9.99, 0.01)):
        assert cells([x], [y], joined=False) == {SQUARE.cell(x, y)}

"""What is drawn where a formula has no value."""

import numpy as np
import pytest
from textual.geometry import Size

from descent_tui.lab.catalog import built_in
from descent_tui.lab.charts.loss_map import describe_map, map_chart
from descent_tui.lab.charts.slope import slope_chart
from descent_tui.lab.charts.slope_moves import pointed_on_slope
from descent_tui.lab.figures.bowl import bowl_figure
from descent_tui.lab.figures.camera import EMPTY, Camera, photograph
from descent_tui.lab.figures.sketch import Room
from descent_tui.lab.figures.terrain import framed
from descent_tui.lab.formulas.landscape import landscape_of, with_edges
from descent_tui.lab.race import race_chart
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.terminal import Terminal
from descent_tui.ui.painters.plot import paint_plot


def lab_on(function, **options):
    return Lab.of(built_in().source("study"), {"function": function, **options}).trained()


def text_of(lines):
    return "\n".join("".join(text for text, _ in line) for line in lines)


def test_the_bowl_has_no_ground_where_there_is_no_height():
    lab = with_edges(lab_on("ln(x) + y^2"), "-2,2,-2,2")
    picture = photograph(framed(landscape_of(Readout(lab))), Camera(0, 45, 60, 40))
    assert (picture[:, :28] == EMPTY).all()
    assert (picture[:, 32:] != EMPTY).sum() > 100


def test_a_ball_off_the_edge_is_a_cross_with_no_way_downhill():
    readout = Readout(lab_on("ln(x) + y^2", start="-0.2,1"))
    assert "× Off the edge" in text_of(bowl_figure(readout, Room(60, 20, Terminal())).lines)
    assert "downhill" not in text_of(map_chart(readout, 2).captions) + describe_map(readout)


def test_a_click_brings_the_ball_back_onto_the_hill():
    lost = pointed_on_slope(lab_on("x*ln(x)"), -0.5, 0)
    chart = slope_chart(Readout(lost), 2)
    assert [(mark.x, mark.glyph) for mark in chart.marks] == [(-0.5, "×")]
    assert np.isfinite(chart.series[0].ys).any()
    assert pointed_on_slope(lost, 0.5, 0).plan.start == (0.5,)


@pytest.mark.parametrize(("function", "start"), [("x*ln(x)", 1), ("1/(x + 1)", 1), ("x^4", -1)])
def test_a_start_is_kept_only_where_the_new_formula_has_a_value(function, start):
    lab = lab_on("x^2", start="-1").with_option("function", function)
    assert lab.plan.first_point.tolist() == [start]


def test_no_trial_is_claimed_from_off_the_edge():
    lab = lab_on("sqrt(x)", start="-1")
    assert "trial" not in lab.subject.about_training(lab.plan)


@pytest.fixture
def race():
    return Readout(lab_on("x*ln(x)", rate="0.3", steps="30").with_race("on").trained().at(30))


def test_a_racer_that_is_out_stays_on_the_hill(race):
    chart = race_chart(race, 2)
    crosses = [mark for mark in chart.marks if mark.glyph == "×"]
    assert len(chart.marks) == 5
    assert crosses
    assert all(mark.x < 0 for mark in crosses)
    assert text_of(chart.captions).count("×") == len(crosses)


def test_a_label_colours_only_its_own_letters(race):
    lines = paint_plot(race_chart, race, Size(78, 14), Terminal()).picture.lines
    labels = [text for line in lines for text, role in line if role.endswith("/reversed")]
    assert labels
    assert " " not in "".join(labels)


def test_a_slice_says_what_is_held():
    assert map_chart(Readout(lab_on("a^2 + b^2 + c^2")), 2).title.endswith("c held")

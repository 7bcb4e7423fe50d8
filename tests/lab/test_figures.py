"""The Slope, the Bowl, the Chain, the Neuron and the Square, as values and as drawn."""

import math
import re
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from textual.geometry import Size

from descent_tui.core import Dataset
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.charts.hill import Hill
from descent_tui.lab.charts.slope import slope_chart
from descent_tui.lab.figures.camera import EMPTY, Camera, photograph
from descent_tui.lab.figures.diagram import Box, Diagram, Link, drawn
from descent_tui.lab.figures.sketch import Room
from descent_tui.lab.figures.terrain import survey
from descent_tui.lab.panels import PANELS, available
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.charset import as_glyph
from descent_tui.text.styled import plain, width_of
from descent_tui.text.terminal import Terminal
from descent_tui.ui.painters.figure import paint_picture
from tests.lab.labs import linked

VIEWS = ("slope", "bowl", "chain", "neuron", "square")
ONE_KNOB = "points=1:8&freeze=on"  # the loss is (w − 8)²
USUAL, ASCII = Terminal(), Terminal(ascii=True, colours=0)


def asking(link, *masks):
    return Readout(replace(linked(link), asked=frozenset(masks)))


def painted(view, readout, size=(80, 18), terminal=USUAL):
    return paint_picture(PANELS[view], readout, Size(*size), terminal).picture.lines


def seen(view, link, *masks, size=(80, 18)):
    return "\n".join(map(plain, painted(view, asking(link, *masks), size)))


def said(view, link, *masks):
    return PANELS[view].describe(asking(link, *masks))


@pytest.mark.parametrize("size", [(35, 16), (74, 20)])
def test_the_ball_the_tilt_and_the_step_have_their_numbers(size):
    picture = seen("slope", f"{ONE_KNOB}&start=2,0&rate=0.25", size=size)
    for words in ("w = 2, loss = 36", "tilt −12", "step +3", "next: w 2 → 5", "▶", "●"):
        assert words in picture


def test_the_frame_holds_still_while_the_ball_rolls_down():
    charts = (slope_chart(asking(f"{ONE_KNOB}&start=24,0&rate=0.25&step={n}"), 2) for n in range(9))
    assert len({(chart.x, chart.y) for chart in charts}) == 1


def test_too_large_a_rate_is_seen_to_jump_the_valley_and_climb():
    link = f"{ONE_KNOB}&start=9,0&rate=1.5&step=3"
    trail = next(each for each in slope_chart(asking(link), 2).series if each.role == "path")
    assert (trail.xs.tolist(), trail.ys.tolist()) == ([9, 6, 12], [1, 4, 16])
    assert "goes to 24, across the valley and higher up" in said("slope", link)
    assert said("slope", f"{ONE_KNOB}&start=4,0&rate=0.75").endswith("to 10, across the valley.")
    assert said("slope", f"{ONE_KNOB}&start=4,0&rate=0.25").endswith("goes to 6.")


def test_the_chord_has_its_legs_and_their_ratio():
    picture = seen("slope", "nudge=t&t=3&h=2&chord=on")
    assert "across 2" in picture and "up 16" in picture and "16 ÷ 2 = 8" in picture


def test_the_frame_holds_still_while_the_chord_swings():
    charts = (slope_chart(asking(f"nudge=t&t=3&chord=on&h={h}"), 2) for h in (2, 1, 0.5, 0.001))
    assert len({(chart.x, chart.y) for chart in charts}) == 1


def test_in_the_dark_the_hill_shows_only_where_the_ball_has_stood():
    lab = linked(f"{ONE_KNOB}&manual=3,0&dark=on").by_hand((6.0, 0.0))
    ground = slope_chart(Readout(lab), 2).series[0]
    lit = ground.xs[np.isfinite(ground.ys)]
    assert {3, 6} <= set(lit.round()) and np.minimum(abs(lit - 3), abs(lit - 6)).max() < 1


@pytest.mark.parametrize(
    ("view", "link", "mask", "answers"),
    [
        ("slope", f"{ONE_KNOB}&start=1,0&rate=0.25", "loss", ["49", "40┤"]),
        ("slope", f"{ONE_KNOB}&start=1,0&rate=0.25", "gradient", ["−14", "3.5", "4.5"]),
        ("slope", f"{ONE_KNOB}&start=1,0&rate=0.25", "update", ["3.5", "4.5"]),
        ("slope", f"{ONE_KNOB}&start=1,0&rate=0.25", "future", ["3.5", "4.5"]),
        ("slope", "nudge=t&t=3.5&h=0.25&chord=on", "ratio", ["7.25", "tilt 7", "tilt is"]),
        ("slope", f"{ONE_KNOB}&manual=1,0&h=0.5&chord=on", "gradient", ["6.75", "13.5", "−14"]),
        ("bowl", "data=houses", "loss", ["27."]),
        ("bowl", "data=houses", "optimum", ["lowest"]),
        ("chain", "row=3&manual=22,1", "prediction", ["67", "49", "14", "57", "8.4"]),
        ("chain", "row=3&manual=22,1", "gradient", ["8.4"]),
        ("chain", "row=3&manual=22,1&link=3", "ratio", ["14"]),
        ("neuron", "row=4&manual=11,5", "prediction", ["44", "49"]),
        ("square", "t=3&h=0.5", "ratio", ["1.5", "3.25", "6.5"]),
    ],
)
def test_an_open_answer_is_neither_drawn_nor_said(view, link, mask, answers):
    shown, hidden = (seen(view, link, *asked) + said(view, link, *asked) for asked in ((), [mask]))
    assert [answer for answer in answers if answer not in shown] == []
    assert [answer for answer in answers if answer in hidden] == []


@pytest.mark.parametrize("link", ["data=houses", "data=passfail", "l2=0.5", "l1=3", "data=curve"])
def test_the_hill_is_the_loss_itself(link):
    step = linked(f"{link}&step=3").step()
    objective, places = step.run.objective, np.array([-1.5, 0.25, 3.0])
    moved = [np.r_[place, step.params[1:]] for place in places]
    heights = Hill.through(objective, step.params, 0).heights(places)
    assert heights == pytest.approx([objective.evaluate(params)[0] for params in moved])


def test_a_big_file_s_hill_has_the_true_height_and_tilt_at_the_ball():
    random = np.random.default_rng(0)
    xs = random.normal(size=20_000)
    data = Dataset.of(xs, (xs + random.normal(size=len(xs)) > 0).astype(float))
    objective = Lab.of(Source(data), {"model": "logistic"}).setup.objective
    loss, gradient, _ = objective.evaluate(params := np.array([0.5, 0.1]))
    left, here, right = Hill.through(objective, params, 0).heights(0.5 + np.array([-1e-4, 0, 1e-4]))
    assert (here, (right - left) / 2e-4) == pytest.approx((loss, gradient[0]))


@pytest.mark.parametrize(("name", "bottom"), [("houses", (2, 1)), ("study", (20, 0))])
def test_the_bowl_s_heights_are_the_loss_s(name, bottom):
    objective = linked(f"data={name}").setup.objective
    terrain = survey(objective, bottom, ((0.0, 0.0),))
    points = np.array(bottom) * np.random.default_rng(0).uniform(0.3, 1.7, (30, 1)) + 0.1
    heights = terrain.places(np.vstack([[0, 0], points]))[:, 2]
    losses = np.array([objective.evaluate(point)[0] for point in [np.zeros(2), *points]])
    assert heights / heights[0] == pytest.approx(losses / losses[0], abs=0.01)


@pytest.mark.parametrize("turn", range(0, 360, 45))
def test_a_narrow_valley_has_a_bowl_s_outline_from_every_side(turn):
    terrain = survey(linked("data=houses").setup.objective, (2, 1), ((0.0, 0.0),))
    ground = photograph(terrain, Camera(turn, 28, 60, 40)) != EMPTY
    rows = ground[ground.any(axis=1)]
    widths = rows.sum(axis=1)
    assert widths.max() > 35 and widths[-1] < widths.max() / 2 and widths.argmax() < len(rows) / 2
    assert all(np.ptp(np.flatnonzero(row)) + 1 == row.sum() for row in rows[2:-2])  # no holes


def test_the_bowl_has_a_path_only_once_training_has_been_met():
    def has_path(link):
        return any(
            "o" in text
            for line in painted("bowl", asking(link), terminal=ASCII)[1:-2]
            for text, role in line
            if role == "path"
        )

    assert has_path("step=20") and not has_path("step=20&hide=training")


def test_the_chain_multiplies_out_to_the_sample_s_part_of_the_derivative():
    picture = seen("chain", "row=3&manual=22,1")
    assert re.search(r"22 .* 67 .* 7 .* 49 .* 57 ", picture)
    assert re.search(r"× x .* × 2·e .* × 1/n", picture)
    assert "3 × 1 × 14 × 1/5 = 8.4" in picture
    assert "1 × 1 × 14 × 1/5 = 2.8, this sample's part of ∂L/∂b" in seen(
        "chain", "row=3&manual=22,1&nudge=b"
    )
    assert "= −10, which is ∂L/∂w" in said("chain", f"{ONE_KNOB}&manual=3,0")


def test_the_chain_shows_multipliers_up_to_the_lit_link():
    assert "×" not in seen("chain", "link=0")
    second = seen("chain", "row=3&link=2")
    assert "× 3" in second and "2·e" not in second and "e rises just as much" in second
    assert "L rises 1/5 as much" in seen("chain", "link=4", size=(80, 10))
    assert "e² falls 120 times as much" in seen("chain", "row=3&link=3")


@pytest.mark.parametrize("size", [(72, 10), (80, 18)])
def test_the_boxes_stay_still_as_the_links_are_lit(size):
    pictures = [seen("chain", f"row=3&link={link}", size=size) for link in range(5)]
    rows = {next(r for r in enumerate(p.split("\n")) if "the knob" in r[1]) for p in pictures}
    assert len(rows) == 1


@pytest.mark.parametrize("row", range(1, 6))
def test_the_logistic_chain_s_links_multiply_to_error_times_input(row):
    link = f"data=passfail&manual=0.5,-1&row={row}"
    data = linked(link).setup.data
    x, y = data.inputs[row - 1, 0], data.targets[row - 1]
    share = (1 / (1 + math.exp(1 - 0.5 * x)) - y) * x / 5
    words = said("chain", link).replace("−", "-")
    *links, result = map(float, re.findall(r"-?[\d.]+", words.split("links:")[1].split(",")[0]))
    assert result == pytest.approx(share, rel=1e-3)
    assert math.prod(links[:3]) / 5 == pytest.approx(share, rel=2e-3)
    assert "× ŷ·(1−ŷ)" in seen("chain", link, size=(72, 10))


def test_the_neuron_multiplies_adds_and_bends():
    assert "ŷ = w·x + b = 10·4 + 5 = 45" in seen("neuron", "row=4&manual=10,5")
    assert "sigmoid(1·2 + (−2)) = 0.5" in seen("neuron", "data=passfail&points=2:0,3:1&manual=1,-2")


def test_the_square_s_pieces_are_to_scale():
    lines = painted("square", asking("t=3&h=1"), (40, 17), Terminal(colours=0))
    old, strips, corner = ("".join(map(plain, lines)).count(mark) for mark in "░▒█")
    assert (old + len(" t² = 9 "), strips) == (9 * corner, 6 * corner)
    assert "gain 3 + 3 + 1 = 7" in seen("square", "t=3&h=1")
    assert "not to scale" in seen("square", "t=3&h=0.0001")
    assert "above 0" in seen("square", "t=-3")


def test_links_from_two_lanes_meet():
    boxes = [Box("a", "1", "", 0), Box("b", "2", "", 0, lane=1), Box("c", "3", "", 1)]
    lines = drawn(Diagram(boxes, [Link(0, 2), Link(1, 2)]), Room(30, 8, USUAL))
    text = "\n".join(map(plain, lines))
    assert "┬─▶" in text and "─╯" in text


@pytest.mark.parametrize("link", ["row=0", "row=x", "link=-1", "turn=nan", "chord=2"])
def test_a_bad_setting_is_refused_by_name(link):
    with pytest.raises(InputError, match=link.partition("=")[0]):
        linked(link)


@cache
def awkward(link):
    return Readout(linked(link))


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize(
    "link",
    [
        "rate=1&step=20",
        "rate=1&steps=500&step=end",
        "rate=1e300&step=end",
        "rate=0&step=3",
        "start=20,0",
        "start=1e200,0",
        "manual=1e100,-1e100&dark=on",
        "points=1:8&step=5",
        "points=0:0,0:0",
        "points=1e-200:1e100,2e-200:3e100",
        "freeze=on&step=5&nudge=b&dark=on",
        "data=years&step=9",
        "data=years&scale=on&step=9&chord=on",
        "data=passfail&manual=900,0",
        "data=passfail&points=1:0,2:1&step=end",
        "data=curve&step=5",
        "batch=2&step=7&row=9",
        "degree=3&step=3",
        "optimizer=adam&steps=3000&step=end&link=99",
        "nudge=t&t=0&h=-10&chord=on",
        "nudge=t&t=1e300&h=1e300&chord=on",
        "t=1e-300&h=10",
    ],
)
def test_every_picture_keeps_within_its_room_whatever_the_run(link):
    readout = awkward(link)
    views = [view for view in VIEWS if view in available(readout.lab)]
    sizes = [(34, 9), (35, 16), (150, 40)]
    for view, size, terminal in product(views, sizes, (USUAL, ASCII)):
        lines = painted(view, readout, size, terminal)
        assert len(lines) > 1 and max(map(width_of, lines)) <= size[0], (view, size)
        assert not re.search(r"\b(nan|inf)\b", "".join(map(plain, lines)))
        if terminal.ascii:
            assert all(as_glyph(mark) != "?" for mark in set("".join(map(plain, lines))) - {"?"})
    for view in views:
        assert not re.search(r"\b(nan|inf)\b", PANELS[view].describe(readout))


def test_a_large_network_s_hill_has_few_places_and_passes_through_the_ball():
    step = linked("data=spiral&hidden=64,64,64&steps=1").step()
    hill = Hill.through(step.run.objective, step.params, 0)
    places = hill.places_to_draw(-5, 5, 49)
    assert 10 < len(places) < 20 and (places[0], places[-1]) == (-5, 5)
    assert hill.heights(places)[places == hill.place] == pytest.approx([step.state.loss])

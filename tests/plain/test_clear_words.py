"""Sentences and numbers that could be misread."""

import pytest

from descent_tui.core.graph.expression import ADD, DIVIDE, MULTIPLY, SUBTRACT, Symbol
from descent_tui.course.marking.smaller_questions import Split
from descent_tui.course.marking.worked import Given
from descent_tui.text.numbers import resolving
from tests.learner import course_desk, lab_desk, sitting_at
from tests.plain.test_plain import Listener
from tests.remembering import heard, on_day, practice


def test_a_summary_leaves_out_the_slip_that_a_small_step_ruled_out():
    session = on_day(0)
    rounds = practice(session, "update", "study", rate="0.001")
    assert "Watch for: stepped uphill.\n" in heard(session, rounds, "-0.44\n-0.44\n0.44\n0.12\n")


@pytest.mark.parametrize("operation", [ADD, SUBTRACT, MULTIPLY, DIVIDE])
@pytest.mark.parametrize("order", [1, -1])
def test_a_small_step_never_asks_for_a_number_that_its_rule_spells_out(operation, order):
    split = Split(operation(*(Given(7.0, Symbol("q")), 2)[::order]), "cell")
    assert split.enter("7").message == "q = 7"


def test_the_ball_stays_put_while_its_height_elsewhere_is_asked_for():
    listener = Listener(course_desk("downhill/a-hill-of-losses"))
    assert "holding still" in listener.types("w 14")
    assert "Right" in listener.types("36")
    assert "holding still" not in listener.types("w 5")


def test_a_timestamp_is_not_shown_as_a_round_power_of_ten():
    assert resolving(1699999999.933, 172) == "1699999999.9"


def test_the_setup_menu_tells_the_whole_start_and_an_open_end():
    assert "0, 0, 0 and 2 more" in Listener(lab_desk("degree=4")).types("setup")
    assert "until it settles, at most" in Listener(lab_desk("degree=2")).types("setup")


def test_the_racers_are_listed_by_their_titles():
    listener = Listener(lab_desk("data=ravine&race=on"))
    assert "1. plain\n" in listener.types("racer")
    listener.types("racer plain")
    assert listener.desk.lab.race == "gd"


def test_a_map_of_amounts_gives_the_number_on_both_sides():
    said = Listener(lab_desk("data=xor&hidden=2&loss=squared&steps=1")).types("look")
    assert "mostly values below 0." in said and "mostly values above 0." in said


async def test_real_and_scaled_weights_are_told_apart():
    desk = lab_desk("data=xor&hidden=2&steps=1&view=chain")
    assert "Knobs, in scaled units: w1.1" in Listener(desk).types("look")
    async with sitting_at(desk, (80, 24)) as learner:
        assert "real: w1.1" in learner.screen_text()

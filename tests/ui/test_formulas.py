"""Formulas and the race, on the real screen."""

import pytest
from pytest import approx
from textual.events import MouseMove

from descent_tui.cli import make_app
from descent_tui.core.formulas.formula import formula_for
from descent_tui.desk.actions import ACTIONS, BY_NAME
from descent_tui.lab.hills import HILLS
from descent_tui.lab.panels import available
from descent_tui.lab.state import Lab
from tests.learner import lab_desk

BOWL = ["--function", "x^2 + 3*y^2", "--start", "x=2,y=1", "--rate", "0.1"]
NAMES = ("Plain", "Momentum", "AdaGrad", "RMSProp", "Adam")


async def settled(app, pilot):
    while not app.desk.lab.is_trained:
        await pilot.pause()
    await pilot.pause()
    return app.screen_text()


async def test_the_table_has_each_derivative_as_a_formula_and_a_number():
    app = make_app(["lab", *BOWL])
    async with app.run_test(size=(80, 24)) as pilot:
        text = await settled(app, pilot)
        for line in ("∂f/∂x = 2·x = 4", "∂f/∂y = 6·y = 6", "y ← 1 − 0.1·6 = 0.4", "Map: x across"):
            assert line in text
        await pilot.click("#step")
        assert "f = x² + 3·y² = 3.04" in await settled(app, pilot)


async def test_a_formula_is_typed_in_and_a_slip_stays_to_be_mended():
    app = make_app(["lab", "study"])
    async with app.run_test(size=(120, 30)) as pilot:
        await pilot.press("Y", *"2t^^2", "enter")
        assert '"2t^▸^2"' in await settled(app, pilot)
        await pilot.press("backspace", "backspace", "2", "enter")
        assert "∂f/∂t = 4·t = 4" in await settled(app, pilot)
        assert app.query_one("#slope").display
        await pilot.press("Y", "ctrl+u", "enter")
        assert "study, 5 rows" in await settled(app, pilot)
        assert app.query_one("#fit").display


@pytest.mark.parametrize(("hill", "panel"), [("dips", "#slope"), ("ravine", "#map")])
async def test_a_click_sets_the_start_and_the_frame_stays(hill, panel):
    app = make_app(["lab", hill])
    async with app.run_test(size=(120, 40)) as pilot:
        await settled(app, pilot)
        before = app.desk.lab.subject.landscape(app.desk.readout).frame
        width = app.query_one(panel).size.width
        await pilot.click(panel, offset=(width // 4 if hill == "dips" else 3 * width // 4, 6))
        await settled(app, pilot)
        lab = app.desk.lab
        assert not lab.manual
        assert lab.plan.start[0] * float(HILLS[hill].start.split(",")[0]) < 0
        assert lab.subject.landscape(app.desk.readout).frame == before
        await pilot.press("*")
        low, high, *_ = app.desk.lab.frame
        assert high - low == approx((before[0].high - before[0].low) / 2)
        assert (low + high) / 2 == approx(lab.plan.start[0])


async def test_a_click_on_the_bowl_sets_the_start_and_a_drag_only_turns_it():
    app = make_app(["lab", *BOWL])
    async with app.run_test(size=(120, 40)) as pilot:
        await pilot.press("B")
        await settled(app, pilot)
        bowl = app.query_one("#bowl")
        column, row = bowl.size.width // 2 - 6, bowl.size.height // 2 + 1
        await pilot.mouse_down("#bowl", offset=(column, row))
        x, y = bowl.region.x + column, bowl.region.y + row
        bowl.on_mouse_move(MouseMove(bowl, column + 3, row, 3, 0, 1, False, False, False, x + 3, y))
        await pilot.mouse_up("#bowl", offset=(column + 3, row))
        await settled(app, pilot)
        turn = app.desk.lab.turn
        assert turn != Lab.turn
        assert app.desk.lab.plan.start == (2, 1)
        await pilot.click("#bowl", offset=(column, row))
        lines = (await settled(app, pilot)).splitlines()
        assert (app.desk.lab.turn, app.desk.lab.manual) == (turn, False)
        assert app.desk.lab.plan.start != (2, 1)
        # Heights are scaled to the start's, so only the ball's column is sure to be the click's.
        assert any("●" in line[x - 1 : x + 2] for line in lines[2 : y + 8])


async def test_racers_share_one_ball_at_the_start_and_point_in_from_beyond_the_frame():
    app = make_app(["lab", "saddle"])
    async with app.run_test(size=(120, 40)) as pilot:
        await pilot.press("J", "r")
        await settled(app, pilot)
        assert (
            sum(
                text.count("●") for line in app.query_one("#race").picture.lines for text, _ in line
            )
            == 1
        )
        await pilot.press("E")
        text = await settled(app, pilot)
        assert text.count("Momentum") >= 3
        assert "All use rate 0.05." in text


async def test_with_more_parameters_the_learner_picks_two():
    app = make_app(["lab", "--function", "a^2 + 2b^2 + 3c^2"])
    async with app.run_test(size=(120, 40)) as pilot:
        assert "Map: a across, b up" in await settled(app, pilot)
        await pilot.press("%", *"c,a", "enter")
        text = await settled(app, pilot)
        assert "Map: c across, a up" in text
        assert "over c and a" in text


@pytest.mark.parametrize("subject", [BOWL, ["dips"], ["study"], ["curve", "--steps", "20"]])
async def test_one_key_races_all_five(subject):
    app = make_app(["lab", *subject])
    async with app.run_test(size=(120, 40)) as pilot:
        await pilot.press("J", "E")
        text = await settled(app, pilot)
        assert all(text.count(name) >= 2 for name in NAMES)
        await pilot.press("r", "backslash", "down", "down", "enter")
        assert "AdaGrad. It divides" in await settled(app, pilot)
        await pilot.press("J")
        assert "AdaGrad" not in await settled(app, pilot)


@pytest.mark.parametrize(
    "words",
    [
        ["dips"],
        ["--function", "h = tanh(w*x + c); (h - 1)^2", "--rate", "1e300"],
    ],
    ids=lambda words: words[-1],
)
async def test_every_panel_and_action_works_or_says_why_not(words):
    app = make_app(["lab", *words])
    async with app.run_test(size=(100, 30)) as pilot:
        for keys in ("s", "kE", "JE"):
            await pilot.press(*keys)
            for view in available(app.desk.lab):
                await pilot.press("v")
                assert "needs data" not in await settled(app, pilot), view
        for action in ACTIONS:
            if action.name not in ("quit", "practice", "review"):
                offered = action.offered(app.desk)
                await app.run_action(action.name)
                assert not (offered and "needs data" in await settled(app, pilot)), action.name
                if app.desk.dialogs.menu or app.desk.dialogs.prompt:
                    await pilot.press("escape")


async def test_a_formula_can_be_opened_again_after_many_others():
    for shift in (0, *range(1, 41), 0):
        formula_for(f"x^2 + {shift}*x")
        if shift == 0:
            app = make_app(["lab", "--function", "x^2 + 0*x", "--start", "3", "--rate", "0.1"])
            async with app.run_test(size=(120, 40)):
                assert "∂f/∂x = " in app.screen_text()


def test_the_nudge_goes_round_a_formula_that_has_a_t_of_its_own():
    desk, nudged = lab_desk("function=s^2 + 3*t^2&nudge=s"), []
    for _ in range(4):
        BY_NAME["nudge"](desk)
        nudged.append(desk.lab.nudged)
    assert nudged == ["s", "t", "s", "t"]

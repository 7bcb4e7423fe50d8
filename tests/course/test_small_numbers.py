"""A `number` exercise whose answer is near 0."""

import pytest

from descent_tui.course.content.context import Context
from descent_tui.course.content.exercises.checked import Number
from descent_tui.course.progress.work import Work
from descent_tui.lab.catalog import built_in
from descent_tui.lab.state import Lab


@pytest.mark.parametrize(
    ("equals", "typed", "kind"),
    [
        ("0.0007", "0", "close"),
        ("0.0007", "0.00", "close"),
        ("-0.004", "-0", "close"),
        ("2e-9", "0", "close"),
        ("0.0007", "0.0007", "right"),
        ("0.0007", "7e-4", "right"),
        ("0", "0", "right"),
        ("0.1 + 0.2 - 0.3", "0", "right"),
        ("5e-10", "0", "right"),
        ("0.23", "0", "wrong"),
    ],
)
def test_zero_is_right_only_for_zero_or_a_computers_noise(equals, typed, kind):
    context = Context(Lab.of(built_in().source("study")), built_in(), lambda _: Work())
    outcome = Number(id="small", question="?", equals=equals).answer(context, Work(), typed)
    assert (outcome.event.kind, outcome.event.done) == (kind, kind == "right")
    assert ("it is not 0" in outcome.message) == (kind == "close")

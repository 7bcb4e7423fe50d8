"""Hand arithmetic: what is accepted, and which mistake is named."""

import math
import random
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from descent_tui.core import Logistic, Trainer
from descent_tui.course.marking.mistakes import BY_ID
from descent_tui.course.marking.sheet import Sheet, kinds_from
from descent_tui.course.marking.update_rules import KINDS
from descent_tui.course.practice.updates import Updates
from descent_tui.desk.session import Session
from descent_tui.errors import InputError
from descent_tui.lab.catalog import built_in
from descent_tui.lab.readout import Cell

W, B = 0, 1


def study(start=(0, 0), asked=KINDS):
    return Sheet(Trainer.of([1, 2, 3, 4, 5], [20, 40, 60, 80, 100], start=start).current, asked)


def houses(asked, after=0, old=None):
    return Sheet(Trainer.of([1, 2, 3], [3, 5, 7], rate=0.1).at(after), asked, old)


def up_to(sheet, *cell):
    while sheet.cursor != Cell(*cell):
        sheet.give()
    return sheet


@pytest.mark.parametrize(
    ("cell", "typed", "mistake"),
    [
        (("square",), "-400", "negative-square"),
        (("sum-square",), "90000", "square-of-sum"),
        (("loss",), "22000", "sum-not-mean"),
        (("gradient", W), "-2200", "sum-not-mean"),
        (("loss",), "2200", "half-loss"),
        (("gradient", W), "-220", "missing-two"),
        (("gradient", W), "-120", "forgot-x"),
        (("update", W), "440", "no-rate"),
        (("update", B), "0.11736", "sequential"),
        (("update", W), "0.43928", "sequential"),
    ],
)
def test_each_mistake_on_study_is_named_alone(cell, typed, mistake):
    sheet = up_to(study(), *cell)
    event, message = sheet.enter(typed)[:2]
    assert (event.kind, event.mistakes) == ("wrong", (mistake,))
    assert message.endswith(f"[{mistake}]")
    assert sheet.cursor == Cell(*cell)


def test_a_wrong_rule_is_named_alone_where_no_minus_sign_could_have_been_lost():
    assert study((30, 0), ["error"]).enter("-10").event.mistakes == ("error-sign",)
    assert study((30, 0), ["update"]).enter("30.22").event.mistakes == ("uphill",)


def test_a_forgotten_bias_is_explained_in_the_learners_numbers():
    message = study(start=(10, 5)).enter("10").message
    assert "10·1 and left out b = 5" in message
    assert message.endswith("[forgot-bias]")


def test_two_mistakes_that_give_the_same_number_are_both_named():
    sheet = up_to(Sheet(Trainer.of([2, 2], [1, 3]).current, KINDS), "gradient", W)
    assert sheet.enter("-4").event.mistakes == ("missing-two", "forgot-x")


def test_an_unknown_slip_gets_the_step_to_redo_and_no_diagnosis():
    event, message = up_to(study(), "gradient", W).enter("-441")[:2]
    assert (event.mistakes, message) == ((), "Not yet. Redo this step: ∂L/∂w = 2·(−1100) / 5.")


def test_logistic_regression_has_no_two_to_miss():
    step = Trainer.of([1, 2, 3, 4, 5], [0, 1, 0, 1, 1], model=Logistic(), rate=0.1).current
    sheet = Sheet(step, kinds_from("gradient"))
    assert sheet.enter("-0.35").event.mistakes == ()
    assert {sheet.enter(text).event.kind for text in ("-0.7", "-0.1", "0.07", "0.01")} == {"right"}


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        *((text, "right") for text in ("-22.67", "-22.7", "-22.6667", "-68/3", "-22,667")),
        ("-23", "close"),
        *((text, "wrong") for text in ("-22.66", "-22.6", "-22.70", "22.67")),
    ],
)
def test_two_decimals_or_three_digits_will_do(typed, kind):
    assert houses(["gradient"]).enter(typed).event.kind == kind


def test_rounding_must_not_hide_the_update():
    assert study((100, 0), ["update"]).enter("98.2").event.kind == "right"
    sheet = up_to(study((10, 5), ["update"]), "update", B)
    assert sheet.enter("5").message.startswith("Right so far: one more digit")
    sheet = study((19.9, 0), ["update"])
    assert [sheet.enter(text).event.kind for text in ("19.90", "19.902")] == ["close", "right"]


def test_an_answer_right_at_its_digits_is_right_though_a_mistake_gives_it_too():
    assert study(asked=["update"]).enter("0.44").event.kind == "right"  # 0.43928 rounds to it


@pytest.mark.parametrize("typed", [("3.267", "5.534", "7.801"), ("3.267", "5.533", "7.8")])
def test_a_rounded_weight_may_be_carried_or_not(typed):
    sheet = houses(["prediction"], after=1, old=(2.267, 1))
    assert [sheet.enter(text).event.kind for text in typed] == ["right"] * 3


def test_a_comma_is_read_whichever_way_is_right():
    assert up_to(study(), "sum-square").enter("22,000").message == "Σ e² = 22000"
    assert houses(["update"]).enter("2,267").message == "new w = 2.267"


def test_a_chance_rounded_to_1_still_has_a_log_loss():
    sheet = Sheet(Trainer.of([6], [0], model=Logistic(), start=(1, 0)).current, KINDS)
    assert [sheet.enter(text).event.kind for text in ("1.00", "1.00")] == ["right"] * 2
    assert float(sheet.give().event.text) == approx(math.log(1 + math.exp(6)), rel=1e-5)


class Learner:
    """Works in fractions, by rules written here afresh. `kept` holds the numbers carried."""

    def __init__(self, xs, ys, w, b, rate):
        self.xs, self.ys, self.rate, self.n = xs, ys, rate, len(xs)
        self.kept = {("old", W): w, ("old", B): b}

    def sheet(self):
        start = float(self.kept["old", W]), float(self.kept["old", B])
        xs, ys = [*map(float, self.xs)], [*map(float, self.ys)]
        return Sheet(Trainer.of(xs, ys, rate=float(self.rate), start=start).current, KINDS)

    def slope_at(self, w, b, knob):
        rows = zip(self.xs, self.ys, strict=True)
        return 2 * sum((w * x + b - y) * (1 if knob else x) for x, y in rows) / self.n

    def ways(self, kind, i):
        """A cell's right value, and its value after each mistake that can be made there."""
        k, n, w, b = self.kept, self.n, self.kept["old", W], self.kept["old", B]
        if kind in ("gradient", "update"):
            moved_b = b - self.rate * self.slope_at(w, b, B)
            moved_w = w - self.rate * self.slope_at(w, b, W)
            late = self.slope_at(moved_w, b, B) if i else self.slope_at(w, moved_b, W)
        match kind:
            case "prediction":
                return w * self.xs[i] + b, {"forgot-bias": w * self.xs[i]}
            case "error":
                error = k["prediction", i] - self.ys[i]
                return error, {"error-sign": -error}
            case "square":
                error = k["error", i]
                return error**2, {"negative-square": error * abs(error)}
            case "product":
                return k["error", i] * self.xs[i], {"forgot-x": k["error", i]}
            case "loss":
                total = k["sum-square", 0]
                wrong = {"sum-not-mean": total, "half-loss": total / n / 2}
                return total / n, wrong
            case "gradient":
                slope = 2 * k["sum-error" if i else "sum-product", 0] / n
                wrong = {"sum-not-mean": slope * n, "missing-two": slope / 2}
                return slope, wrong | {"forgot-x": 2 * k["sum-error", 0] / n, "sequential": late}
            case "update":
                old, slope = k["old", i], k["gradient", i]
                wrong = {"uphill": old + self.rate * slope, "no-rate": old - slope}
                return old - self.rate * slope, wrong | {"sequential": old - self.rate * late}
        total = sum(k[kind.removeprefix("sum-"), row] for row in range(n))
        return total, {"square-of-sum": k["sum-error", 0] ** 2} if kind == "sum-square" else {}


def learners(denominator, rows=5):
    numbers = st.integers(-9 * denominator, 9 * denominator).map(lambda n: Fraction(n, denominator))
    rates = st.sampled_from([Fraction(1, 10), Fraction(1, 50), Fraction(1, 1000)])
    samples = st.lists(st.tuples(numbers, numbers), min_size=2, max_size=rows)
    return st.builds(
        lambda s, *rest: Learner(*zip(*s, strict=True), *rest), samples, numbers, numbers, rates
    )


def rounded(value, how):
    exact = Decimal(value.numerator) / value.denominator
    if how.endswith("digits"):
        return f"{Context(int(how.split()[0]), ROUND_HALF_UP).plus(exact):f}"
    return f"{exact.quantize(Decimal(how), ROUND_HALF_UP):f}"


@settings(max_examples=120)
@given(learners(1000), st.sampled_from([0, 0.5, 1]), st.integers(0, 999))
def test_no_careful_learner_is_refused(learner, carries, seed):
    """They round each cell as they please, and go on from that or from their calculator."""
    sheet, chance = learner.sheet(), random.Random(seed)
    for cell in sheet.cells:
        value = learner.ways(*cell[:2])[0]
        text = rounded(value, chance.choice(["0.01", "0.001", "3 digits", "4 digits", "9 digits"]))
        kind = sheet.enter(text).event.kind
        if kind == "close":  # only where the rounding left a 0, or hid an update
            old = learner.kept["old", cell.place] if cell.kind == "update" else 0
            is_unmoved = cell.kind == "update" and abs(float(text) - old) <= 0.0051
            assert is_unmoved or float(text) == 0 != value
            kind = sheet.enter(text := rounded(value, "14 digits")).event.kind
        assert kind == "right", (cell, text)
        # A whole column is carried in the same way.
        carried = random.Random(f"{seed}{cell.kind}").random() < carries
        learner.kept[cell[:2]] = Fraction(text) if carried else value
    assert sheet.cursor is None


@settings(max_examples=40)
@given(learners(2, rows=4))
def test_a_mistake_is_named_only_if_it_gives_that_number_and_no_reply_tells(learner):
    sheet = learner.sheet()
    for cell in sheet.cells:
        right, wrong = learner.ways(*cell[:2])
        for mistake, value in [*wrong.items(), (None, right + Fraction(731, 100))]:
            if abs(value - right) <= max(0.5, abs(right) / 100):
                continue  # so near that it may be a rounding
            event, message = sheet.enter(rounded(value, "10 digits"))[:2]
            assert event.kind == "wrong"
            assert mistake is None or mistake in event.mistakes
            for named in (
                wrong.keys() & event.mistakes if mistake else ()
            ):  # test_slips has the rest
                assert float(wrong[named]) == approx(float(value), rel=0.005, abs=0.005)
            # The right value may happen to be an operand, but is never given as a result.
            results = re.findall(r"= (−?[\d.]*\d)(?=[.,]? [a-zA-Z]|\.?$)", message)
            operands = {*learner.kept.values(), *learner.xs, learner.rate}
            assert right in operands or right not in {
                Fraction(r.replace("−", "-")) for r in results
            }
        assert sheet.enter(rounded(right, "14 digits")).event.kind == "right"
        learner.kept[cell[:2]] = right


def test_no_question_hint_or_reply_holds_the_answer():
    learner = Learner((2, 3, 7), (19, 31, 53), Fraction(13, 10), Fraction(17, 10), Fraction(1, 50))
    sheet = learner.sheet()
    for cell in sheet.cells:
        right, wrong = learner.ways(*cell[:2])
        replies = [
            sheet.enter(str(float(value))).message
            for value in (*wrong.values(), 9999)
            if value != right
        ]
        said = " ".join([sheet.question(cell), sheet.numbers(cell), *replies])
        numbers = [float(found) for found in re.findall(r"\d+(?:\.\d+)?", said)]
        assert approx(abs(float(right)), rel=1e-4) not in numbers, said
        assert sheet.enter(str(right)).event.kind == "right"
        learner.kept[cell[:2]] = right


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("stage", ["table", "loss", "gradient", "update"])
def test_practice_deals_fresh_problems_that_can_be_finished(stage, model):
    practice, dealt = Session().practice(Updates(None, {"seed": "1", "model": model}, stage)), set()
    for _ in range(2):
        page = practice.page
        dealt.add(page.context.lab.step().loss)
        for text in page.exercise.key(page.context):
            page.answer(text)
        assert page.work.done
        assert {event.kind for event in page.work.answers} == {"right"}
        practice.turn(1)
    assert len(dealt) == 2


def test_asking_for_each_cell_gets_past_an_update_too_small_to_show():
    page = (
        Session()
        .practice(Updates(built_in().source("study"), {"start": "10,6", "rate": "1e-9"}, "update"))
        .page
    )
    page.give_up()
    page.give_up()
    assert [event.text for event in page.work.answers] == ["10.0000002", "6.00000005"]
    assert page.work.done


def test_what_cannot_be_done_by_hand_is_refused():
    with pytest.raises(InputError, match="plain descent"):
        Session().practice(Updates(None, {"optimizer": "adam"}))


def test_the_manual_lists_every_mistake():
    manual = (Path(__file__).parents[2] / "docs" / "checking.md").read_text(encoding="utf-8")
    catalogue = manual.partition("## Named mistakes")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `([a-z-]+)`", catalogue, re.MULTILINE) == list(BY_ID)


def test_a_value_on_the_screen_may_be_rounded_as_it_is_copied_down():
    sheet = houses(["prediction"], after=1)  # w is shown as 2.26667
    typed = ("2.267*1+1", "2.27*2+1", "2.2667*3+1")
    assert [sheet.enter(text).event.kind for text in typed] == ["right"] * 3
    assert houses(["prediction"], after=1).enter("2.3*1+1.01").event.kind == "wrong"
    assert houses(["prediction"], after=1).enter("2.26*1+1").event.kind == "wrong"

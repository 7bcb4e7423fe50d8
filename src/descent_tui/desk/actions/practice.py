"""Practice and review. Their modules are loaded when first asked for."""

from collections.abc import Callable
from functools import partial

from descent_tui.desk.actions.action import Action
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Mode, Prompt
from descent_tui.lab.configuring import configured
from descent_tui.lab.options import Options
from descent_tui.text.styled import say

_ANY_RATE = "0.1"  # until the learner gives theirs, so that none is searched for


def _practice(desk: Desk) -> None:
    from descent_tui.course.practice.kinds import KINDS
    from descent_tui.course.practice.round import RoundKind

    def item(label: str, kind: RoundKind) -> Item:
        return Item([(label, "")], lambda: desk.read(desk.session.practice(kind)))

    items = [item(*offer) for kind in KINDS for offer in kind.offers().items()]
    items += [
        Item([("Your own formula, box by box", "link")], partial(_homework, desk, "table")),
        Item(
            [("Steps of descent on your own formula", "link")], partial(_homework, desk, "gradient")
        ),
    ]
    intro = say(
        "Fresh numbers each round. The later you start, the more is filled in for you. "
        "As you get a step right, its formula fades; a hint or a slip brings it back."
    )
    desk.dialogs.offer(Menu("Practice", items, [intro]))


def _homework(desk: Desk, stage: str) -> None:
    """Ask for a formula, its start and its rate. A slip in one asks for that one again."""
    from descent_tui.course.practice.graphs import Graphs

    def ask(question: str, name: str, options: Options, then: Callable[[Options], None]) -> None:
        def take(text: str) -> None:
            given = {**options, name: text}
            configured(desk.lab.source, {"rate": _ANY_RATE, **given})
            then(given)

        desk.dialogs.ask(Prompt(question, take, Mode.TEXT))

    def ask_start(options: Options) -> None:
        names = ", ".join(configured(desk.lab.source, {**options, "rate": _ANY_RATE}).names)
        ask(f"Start: the value of {names}", "start", options, ask_rate)

    def ask_rate(options: Options) -> None:
        ask("Rate, such as 0.1", "rate", options, begin)

    def begin(options: Options) -> None:
        desk.read(desk.session.practice(Graphs(options, stage)))

    desk.dialogs.close()
    ask("Formula, such as x^2 + 3*y^2", "function", {}, ask_start)


def _review(desk: Desk) -> None:
    desk.read(desk.session.review())


PRACTICE = Action(
    "practice", "P", "Practise by hand, on fresh numbers or on your own formula", _practice
)
REVIEW = Action("review", "A", "Review: a few short questions, chosen from your slips", _review)

"""Exercises that the app can mark."""

from collections.abc import Sequence
from dataclasses import dataclass

from descent_tui.course.content.context import Context, evaluate
from descent_tui.course.content.exercises.base import (
    Ask,
    Exercise,
    Option,
    inline,
    inline_text,
    picked,
)
from descent_tui.course.marking.rounding import Match, match, match_to_carry, more_digits
from descent_tui.course.progress.work import Event, Outcome, Work
from descent_tui.errors import InputError
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number
from descent_tui.text.safe import printable
from descent_tui.text.styled import Paragraph
from descent_tui.text.typed import accepted_earlier, is_arithmetic, readings


def _gist(text: str) -> str:
    """Without the differences that cannot change an option's meaning."""
    return " ".join(text.replace("−", "-").split()).rstrip(".")


def _own_answer(work: Work, label: str = "") -> list[Paragraph]:
    """The answer that closed the exercise."""
    if not (work.done and work.answers):
        return []
    right = work.answers[-1].kind == "right"
    mark = ("✓ ", "right") if right else ("", "")
    return [Paragraph([(label, "faint"), (printable(work.last_text), "strong")], mark)]


@dataclass(frozen=True, kw_only=True)
class Choice(Exercise):
    """One option is right. Each other one says why it is not."""

    options: tuple[Option, ...]
    kind = "choice"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_options()

    def _check_options(self) -> None:
        if not 2 <= len(self.options) <= 9 or sum(each.right for each in self.options) != 1:
            raise InputError("a choice has 2 to 9 options, and just one has right = true.")
        if not all(each.right or each.why for each in self.options):
            raise InputError("each wrong option needs a why.")

    def ask(self, context: Context, work: Work) -> Ask | None:
        options = tuple(inline(context, each.text) for each in self.options)
        return None if work.closed else Ask("choice", [], options)

    def answer(self, context: Context, work: Work, text: str) -> Outcome:
        option = self.options[picked(text, len(self.options))]
        chosen = inline_text(context, option.text)
        if option.right:
            return Outcome(Event("right", chosen, done=True))
        return option.refusal(context, chosen)

    def decided_by(self, context: Context) -> Sequence[str | float]:
        """The right option's words. Its place, and the other options, may change."""
        return [_gist(inline_text(context, each.text)) for each in self.options if each.right]

    def number_of(self, context: Context, chosen: str) -> str:
        """What to type today for an option that was chosen earlier, or "" if it has gone."""
        if not self.options:
            return chosen
        today = [(n, each.text) for n, each in enumerate(self.options, 1)]
        earlier = [(n, text) for n, each in enumerate(self.options, 1) for text in each.was]
        wordings = [(str(n), inline_text(context, text)) for n, text in (*today, *earlier)]
        exact = (n for n, text in wordings if text == chosen)
        return next(exact, "") or next((n for n, t in wordings if _gist(t) == _gist(chosen)), "")

    def key(self, context: Context) -> list[str]:
        return [str(next((n for n, each in enumerate(self.options, 1) if each.right), 1))]

    def short_answer(self, context: Context) -> str:
        return " or ".join(context.fill(each.text) for each in self.options if each.right)

    def on_paper(self, context: Context) -> str:
        return "\n".join(f"- [ ] {context.fill(each.text)}" for each in self.options)

    def shown(self, context: Context, work: Work) -> list[Paragraph]:
        return _own_answer(work)


@dataclass(frozen=True, kw_only=True)
class Guess(Choice):
    """Any guess will do; then the page shows what happens. With no options, it is a number."""

    options: tuple[Option, ...] = ()
    kind = "guess"
    heading = "Guess first"

    def _check_options(self) -> None:
        if len(self.options) == 1 or len(self.options) > 9:
            raise InputError("a guess has 2 to 9 options, or none.")

    def ask(self, context: Context, work: Work) -> Ask | None:
        return super().ask(context, work) if self.options or work.closed else Ask("number", [])

    def answer(self, context: Context, work: Work, text: str) -> Outcome:
        if not self.options:
            return Outcome(Event("kept", number(readings(text)[0].value), done=True))
        option = self.options[picked(text, len(self.options))]
        kind = "right" if option.right else "kept"
        return Outcome(Event(kind, inline_text(context, option.text), done=True))

    def on_paper(self, context: Context) -> str:
        return super().on_paper(context) or "Guess: ____________"

    def shown(self, context: Context, work: Work) -> list[Paragraph]:
        return _own_answer(work, "Your guess: ")


@dataclass(frozen=True, kw_only=True)
class Number(Exercise):
    """`equals` is a formula. With `at_least`, anything from there up to it is right."""

    equals: str
    at_least: str = ""
    too_low: str = "It can go higher."
    too_high: str = "That is too high."
    wrong: tuple[Option, ...] = ()
    """Each option's text is the formula of a wrong answer."""
    kind = "number"

    def ask(self, context: Context, work: Work) -> Ask | None:
        return None if work.closed else Ask("number", [])

    def answer(self, context: Context, work: Work, text: str) -> Outcome:
        options, value = readings(text), context.value(self.equals)
        right = Outcome(Event("right", text, done=True))
        if self.at_least:
            lowest = context.value(self.at_least)
            if any(lowest <= typed.value <= value for typed in options):
                return right
            low = options[0].value < lowest
            message = inline_text(context, self.too_low if low else self.too_high)
            return Outcome(Event("wrong", text), message)
        best = max(match_to_carry(typed, value) for typed in options)
        if best is Match.YES:
            return right
        if best is Match.TOO_ROUGH:
            return Outcome(Event("close", text), more_digits(options[0]))
        from descent_tui.course.marking import lone_numbers  # not needed at start-up

        expected = (
            option.refusal(context, text)
            for option in self.wrong
            if any(match(typed, context.value(option.text)) is Match.YES for typed in options)
        )
        return lone_numbers.missed(Event("wrong", text), value, next(expected, None))

    def decided_by(self, context: Context) -> Sequence[str | float]:
        return [context.value(formula) for formula in (self.at_least, self.equals) if formula]

    def key(self, context: Context) -> list[str]:
        return [number(context.value(self.at_least or self.equals))]

    def short_answer(self, context: Context) -> str:
        return " to ".join(number(context.value(f)) for f in (self.at_least, self.equals) if f)

    def shown(self, context: Context, work: Work) -> list[Paragraph]:
        own = _own_answer(work)
        if own and is_arithmetic(text := accepted_earlier(work.last_text)):
            wanted = context.value(self.equals)
            value = min((typed.value for typed in readings(text)), key=lambda v: abs(v - wanted))
            own[0].spans.append((f" = {number(value)}", ""))
        return own


@dataclass(frozen=True, kw_only=True)
class Goal(Exercise):
    """Done when `goal` is true of the learner's lab. `solve` is a link that gets there."""

    goal: str
    solve: str
    enter: str = ""
    """An action that enter runs until the goal is met, such as `step`."""
    kind = "goal"
    heading = "Try it in the lab"

    def decided_by(self, context: Context) -> Sequence[str | float]:
        return [context.data_key, "".join(self.goal.split())]

    def met_by(self, context: Context, lab: Lab) -> bool:
        return lab.source.key == context.lab.source.key and bool(evaluate(self.goal, lab))

    def on_paper(self, context: Context) -> str:
        return "What did you set, and what happened? ____________"

    def shown(self, context: Context, work: Work) -> list[Paragraph]:
        return [Paragraph([("You did it.", "right")], ("✓ ", "right"))] if work.done else []


@dataclass(frozen=True, kw_only=True)
class Program(Exercise):
    """Done when `descent-tui check` passes the learner's own program."""

    kind = "program"
    heading = "In your own editor"

    def on_paper(self, context: Context) -> str:
        return ""

    def shown(self, context: Context, work: Work) -> list[Paragraph]:
        return _own_answer(work, "Passed: ")

"""A formula that was missed, split into questions of one operation each."""

from collections.abc import Sequence
from typing import NamedTuple

from descent_tui.core.graph.expression import (
    ABOVE,
    ADD,
    DIVIDE,
    MULTIPLY,
    NEGATE,
    SUBTRACT,
    Call,
    Constant,
    Expression,
    replaced,
)
from descent_tui.course.marking.diagnosis import Miss, one_mistake, slips_in
from descent_tui.course.marking.rounding import Match, match, match_to_carry, more_digits
from descent_tui.course.marking.tips import tip_for
from descent_tui.course.marking.typed_sums import with_its_value
from descent_tui.course.marking.worked import (
    Given,
    calls_in,
    givens_in,
    in_numbers,
    in_symbols,
    result,
    squared_in,
)
from descent_tui.course.progress.work import Event, Outcome
from descent_tui.text.numbers import as_shown, number
from descent_tui.text.typed import Typed, readings

_TRIES = 2
"""After so many misses, a smaller question is answered for the learner."""
_TO_READ = {
    SUBTRACT: (0, "In {rule}, which number do you start from?"),
    DIVIDE: (1, "In {rule}, which number do you divide by?"),
    MULTIPLY: (1, "In {rule}, which number do you multiply {other} by?"),
    ADD: (1, "Which number do you add to {other}?"),
}
"""For a formula of one operation: the operand that is asked for, and how."""
_TO_READ_INSTEAD = {
    SUBTRACT: "In {rule}, which number do you take away from {other}?",
    DIVIDE: "In {rule}, which number do you divide by {other}?",
    MULTIPLY: "In {rule}, which number do you multiply by {other}?",
    ADD: "In {rule}, which number do you add {other} to?",
}
"""Where that operand is a plain number, which the rule spells out, the other is asked for."""


class Question(NamedTuple):
    part: Expression
    words: str = ""
    """If it asks for something else than the part's result."""
    nudge: str = ""
    """What to say after a miss, where naming the number would not help."""


def _questions(formula: Expression) -> list[Question]:
    """Each operation but the last. A formula of only one is read out, and its signs settled."""
    calls = [call for call in calls_in(formula) if givens_in(call)]
    if inner := [call for call in calls[:-1] if call.operation is not NEGATE]:
        return [Question(call) for call in inner]
    if not (isinstance(formula, Call) and calls):
        return []
    base = squared_in(formula)
    questions = []
    if base:
        words = f"A square is a number times itself. What do you multiply {in_numbers(base)} by?"
        questions.append(Question(base, words, "It is the same number again, with its sign."))
    elif formula.operation in _TO_READ:
        place, words = _TO_READ[formula.operation]
        if not givens_in(formula.operands[place]):
            place, words = 1 - place, _TO_READ_INSTEAD[formula.operation]
        other = in_numbers(formula.operands[1 - place])
        words = words.format(rule=in_symbols(formula), other=other)
        operand = formula.operands[place]
        is_count = isinstance(operand, Given) and operand.symbol.kind == "count"
        nudge = "n is how many rows there are." if is_count else ""
        questions.append(Question(operand, words, nudge))
    factors = [base] if base else formula.operands if formula.operation is MULTIPLY else []
    if factors and all(result(factor) < 0 for factor in factors):
        questions.append(Question(MULTIPLY(-1, -1), "Now only the signs: what is (−1)·(−1)?"))
    return questions


class Split:
    """The questions in order, and then `rest`. `key` names the whole in saved progress."""

    def __init__(self, formula: Expression, key: str, earlier: Sequence[Event] = ()) -> None:
        self._formula, self._key = formula, key
        self._questions = _questions(formula)
        self._settled: dict[Expression, float] = {}
        self._place = self._misses = 0
        for event in earlier:  # checked afresh, in case the lesson's numbers have been edited
            if not self.is_finished:
                self._take(event.text)

    @property
    def is_finished(self) -> bool:
        return self._place == len(self._questions)

    @property
    def rest(self) -> Expression:
        """The formula, with the answers so far in their places."""
        return replaced(self._formula, self._settled.get)

    @property
    def asked(self) -> Expression:
        """The formula that the learner is at now."""
        if self.is_finished:
            return self.rest
        return replaced(self._questions[self._place].part, self._settled.get)

    def working(self) -> str:
        """The step that the learner is at, done."""
        return f"{in_numbers(self.asked)} = {number(result(self.asked))}"

    def takes(self, text: str) -> bool:
        return any(self._match(typed) is Match.YES for typed in readings(text))

    def question(self) -> str:
        asked, words = self.asked, self._questions[self._place].words
        if isinstance(asked, Call) and asked.operation is ABOVE:
            first, second = map(in_numbers, asked.operands)
            words = f"Is {first} above {second}? Type 1 if it is, and 0 if it is not."
        elif not words:
            names = [given.symbol.name for given in givens_in(asked)]
            is_one_rule = len(set(names)) == len(names) and not self._settled
            rule = f"{in_symbols(asked)}, which is " if is_one_rule else ""
            words = f"Work out {rule}{in_numbers(asked)}."
        count = len(self._questions)
        return f"Small step{f' {self._place + 1} of {count}' if count > 1 else ''}: {words}"

    def _match(self, typed: Typed) -> Match:
        values = result(self.asked), result(self._questions[self._place].part)
        return max(match_to_carry(typed, value) for value in values)

    def _take(self, text: str) -> Match:
        best, typed = max((self._match(typed), typed) for typed in readings(text))
        self._misses += best is Match.NO
        if best is Match.YES or self._misses == _TRIES:
            question, value = self._questions[self._place], result(self.asked)
            if not question.words:
                self._settled[question.part] = as_shown(typed.value if best is Match.YES else value)
            self._place, self._misses = self._place + 1, 0
        return best

    def enter(self, text: str) -> Outcome:
        asked, place = self.asked, self._place
        best = self._take(text)
        event = Event("part-wrong", text, self._key)
        name = asked.symbol.name if isinstance(asked, Given) else in_numbers(asked)
        value = self._settled.get(self._questions[place].part, result(asked))
        worked = number(value) if self._questions[place].nudge else f"{name} = {number(value)}"
        if best is Match.YES:
            return Outcome(event._replace(kind="part-right"), worked)
        if best is Match.TOO_ROUGH:
            return Outcome(event._replace(kind="part-close"), more_digits(readings(text)[0]))
        tip = tip_for(asked)
        if self._place > place:
            return Outcome(event, f"Here is this step: {worked}. {tip.words}".strip(), tip.detour)
        if isinstance(asked, Given):
            values = [typed.value for typed in readings(text)]
            others = [each.symbol.name for each in givens_in(self.rest) if each.number in values]
            taken = f"That is {others[0]}. " if others else ""
            wanted = self._questions[place].nudge or f"The number wanted here is {name}."
            return Outcome(event, f"Not yet. {taken}{wanted}")
        return missed(asked, event)


def missed(formula: Expression, event: Event) -> Outcome:
    """The reply to a miss at a formula that was shown in numbers, so that no rule is in doubt."""
    tip = tip_for(formula, readings(event.text)[0].value)
    outcome = Outcome(event, f"Not yet. {tip.words}".strip(), tip.detour)
    if not isinstance(formula, Constant) and (
        found := one_mistake(Miss(readings(event.text), formula), slips_in(formula))
    ):
        outcome = found.reply_to(event)
    return with_its_value(outcome, lambda typed: match(typed, result(formula)))

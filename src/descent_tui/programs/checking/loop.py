"""One run of a loop, set beside the program's text: what may be its parameters and its rate."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_tui.programs.checking import arithmetic
from descent_tui.programs.checking.outline import Outline, Statement, names_a_rate, word_of
from descent_tui.programs.checking.recording import Variable, Visit
from descent_tui.text.safe import printable

MOST_PARAMETERS = 1000
_MOST_CANDIDATES = 6
STRENGTH = re.compile("lam|lmb|l1|l2|reg|decay|pen", re.IGNORECASE)
_NO_RATE = re.compile(f"{STRENGTH.pattern}|mom|beta|eps|tol", re.IGNORECASE)
_IN_A_PENALTY = (
    *("np", "numpy", "torch", "math", "linalg"),
    *("abs", "copysign", "data", "dot", "mean", "norm", "pow", "sign", "square", "sum"),
)
FAR = 9
"""The distance of a name that is not known to flow into the update."""


class Number(NamedTuple):
    """A constant of the program's. One that is written in place has no name."""

    name: str
    value: float
    distance: int
    is_a_rate: bool = False
    """Whether it is named as one."""
    weighs_parameters: bool = False
    """Whether it multiplies the parameters and nothing else, as a penalty's strength does."""

    @property
    def is_a_strength(self) -> bool:
        return self.weighs_parameters or bool(STRENGTH.search(self.name))


class Divisor(NamedTuple):
    """What the text divides by, on the way to the update."""

    text: str
    value: float
    is_a_size: bool
    """Whether the loop itself divides by it, and it is made from the size of something."""

    @property
    def is_a_number(self) -> bool:
        return self.text.replace(".", "").isdigit()


@dataclass(frozen=True, eq=False)
class Loop:
    visit: Visit
    outline: Outline
    given_rate: float | None = None
    """The rate that we passed, where the call was ours."""

    @cached_property
    def lines(self) -> set[int]:
        return self.outline.lines_run_by(self.visit.line)

    @cached_property
    def statements(self) -> list[Statement]:
        return [each for each in self.outline.statements if each.line in self.lines]

    def updates_of(self, variables: Iterable[Variable]) -> list[Statement]:
        found = (s for each in variables for s in self.outline.updates_of(each.word, self.lines))
        return sorted(dict.fromkeys(found), key=lambda each: each.line)

    def line_of(self, variables: Iterable[Variable]) -> int:
        """The line of their update, or failing that, the loop's."""
        variables = list(variables)
        by_library = any(each.last.trainable for each in variables)
        steps = self.outline.calls("step", self.lines) if by_library else []
        words = {each.word for each in variables}
        lines = [
            *steps,
            *(s.line for s in self.updates_of(variables) if s.takes_a_step or s.base in words),
            *(s.line for s in self.statements if s.takes_a_step),
            *(s.line for s in self.statements if s.target in words and not s.passed),
            *(s.line for s in self.statements if s.sign == "-" and s.base == s.target),
        ]
        return lines[0] if lines else self.visit.line

    @cached_property
    def _lasting(self) -> list[Variable]:
        """The variables that could hold parameters, with one name for each."""
        found: dict[object, Variable] = {}
        histories: set[tuple[int, ...]] = set()
        bases = {each.base for each in self.statements if each.takes_a_step}
        for each in sorted(
            self.visit.variables,
            key=lambda each: (each.word not in bases, not self._is_stepped(each)),
        ):
            steady = each.grows or len({v.numbers.size for v in each.values if v}) == 1
            if each.from_the_start and steady and each.first_size <= MOST_PARAMETERS:
                history = tuple(value.identity[0] for value in each.values if value)
                # Two parameters can have the same values, and not be one under two names.
                word = each.word if each.word in bases else ""
                if word or history not in histories or not each.moves:
                    found.setdefault((history, word) if each.moves else each.name, each)
                histories.add(history)
        return list(found.values())

    def _is_stepped(self, variable: Variable) -> bool:
        if variable.last.trainable:
            return True
        steps = [each for each in self.statements if each.takes_a_step]
        if not variable.moves:
            return any(each.base == variable.word for each in steps)
        return any(variable.word in (each.base, each.target) for each in steps if each.base)

    @cached_property
    def stepped(self) -> list[Variable]:
        """Those that the text treats as parameters, whether they move or not."""
        found = [each for each in self._lasting if self._is_stepped(each)]
        moving = {each.word for each in found if each.moves}
        whole = {f"{each.key}[-1]" for each in found}
        found = [each for each in found if each.key not in whole]
        return [each for each in found if each.moves or each.word not in moving]

    @property
    def is_stuck(self) -> bool:
        return bool(self.stepped) and not any(each.moves for each in self.stepped)

    @cached_property
    def moving(self) -> list[Variable]:
        """Those that change as parameters might, likeliest first."""
        found = [each for each in self._lasting if each.moves]
        whole = {f"{each.key}[-1]" for each in found}
        turned = self.outline.turned_by(self.visit.line)
        found = [each for each in found if each.key not in whole and each.name not in turned]
        found = [each for each in found if each in self.stepped or not counts(each)]
        found.sort(key=lambda each: (each not in self.stepped, not self.updates_of([each])))
        return found[:_MOST_CANDIDATES]

    @cached_property
    def learned(self) -> list[Variable]:
        """The best guess at the parameters, without the help of a reading."""
        own = {s.target for s in self.statements if s.target in s.reads and not s.passed}
        arrays = [each for each in self.moving if each.first_size > 1 and each.word in own]
        return [each for each in self.stepped if each.moves] or arrays

    @cached_property
    def _feeding(self) -> list[tuple[int, Statement]]:
        parameters = self.stepped or self.moving
        start = self.updates_of(parameters) or [s for s in self.statements if s.takes_a_step]
        if any(each.last.trainable for each in parameters):  # `backward()` hides the flow
            start = self.statements
        return self.outline.feeding(start, but=(each.word for each in parameters))

    @cached_property
    def _distances(self) -> dict[str, int]:
        return {word: depth for depth, each in reversed(self._feeding) for word in each.reads}

    def depends_on_parameters(self, word: str) -> bool:
        """Whether the loop works this name out, from what it updates."""
        parameters = {each.word for each in self.stepped}
        writes = [each for each in self.statements if each.target == word and not each.passed]
        feeding = self.outline.feeding(writes, but=parameters)
        return any(each.reads & parameters for _, each in feeding if each.line in self.lines)

    @property
    def feeds_back(self) -> bool:
        """Whether its steps have a rate, or depend on what they change, as a total's do not."""
        words = {each.word for each in self.stepped}
        by_name = any(each.is_a_rate and each.distance < FAR for each in self.numbers)
        return by_name or any(depth and each.reads & words for depth, each in self._feeding)

    def distance(self, word: str) -> int:
        """How many statements lie between a name and the update."""
        return min(self._distances.get(word, FAR), FAR)

    @property
    def floor_division(self) -> int | None:
        return next((each.line for _, each in self._feeding if each.floors), None)

    @cached_property
    def absolute_value(self) -> int | None:
        """The line of an `abs()` whose result flows into the update."""
        if any(each.last.trainable for each in self.stepped):  # the flow is not known
            return None
        return next((s.line for _, s in self._feeding if s.absolute and s.line in self.lines), None)

    @property
    def picks_rows(self) -> bool:
        """Whether what the loop turns through flows into the update, as a row or a batch does."""
        turned = self.outline.turned_by(self.visit.line)
        return bool(self.visit.around) and any(self.distance(each) < FAR for each in turned)

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.outline.words, re.IGNORECASE | re.MULTILINE))

    @cached_property
    def _uses(self) -> dict[str | float, set[bool]]:
        """For each name and decimal, whether each of its uses multiplies the parameters alone."""
        variables = self.stepped or self.moving
        parameters = {each.word for each in variables}
        parameters |= {s.base for s in self.updates_of(variables) if s.target in parameters} - {""}
        constants = (v for v in self.visit.variables if v.last.numbers.size == 1 and not v.moves)
        harmless = {*parameters, *self._sizes, *_IN_A_PENALTY}
        harmless.update(*(re.findall(r"\w+", each.name) for each in (*variables, *constants)))
        inside = [each for _, each in self._feeding if each.line in self.lines]
        uses: dict[str | float, set[bool]] = defaultdict(set)
        for each in (s for s in inside if not s.passed):
            for used, others in arithmetic.products(each.value):
                uses[used].add(bool(others & parameters) and others <= harmless)
        for each in (s for s in inside if s.passed):
            uses[word_of(each.value)] |= uses[each.target]
        return dict(uses)

    @cached_property
    def _sizes(self) -> set[str]:
        """The names that are set from the size of something, as `n = len(xs)` is."""
        return {s.target for _, s in self._feeding if arithmetic.is_a_count(s.value)}

    @cached_property
    def divisors(self) -> list[Divisor]:
        known = {each.name: each.last.numbers for each in self.visit.variables if not each.moves}
        return [
            Divisor(
                printable(ast.unparse(node)),
                arithmetic.worked_out(node, known),
                each.line in self.lines
                and (
                    arithmetic.is_a_count(node)
                    or not self._sizes.isdisjoint(map(word_of, ast.walk(node)))
                ),
            )
            for _, each in self._feeding
            for node in arithmetic.divisors(each.value)
        ]

    @cached_property
    def numbers(self) -> list[Number]:
        """The positive constants in reach, nearest to the update first."""
        found = [
            Number(
                each.name,
                each.last.numbers.item(),
                0 if each.name.endswith((".lr", " lr")) else self.distance(each.word),
                names_a_rate(each.word),
                self._uses.get(each.word) == {True},
            )
            for each in self.visit.variables
            if each.last.numbers.size == 1 and not each.moves and each not in self.stepped
        ]
        inside = [(depth, each) for depth, each in self._feeding if each.line in self.lines]
        found += [
            Number("", n, depth, weighs_parameters=alone)
            for depth, each in inside
            for n in each.numbers
            for alone in sorted(self._uses.get(n) or {False})
        ]
        found = [each for each in found if 0 < each.value < np.inf]
        return sorted(found, key=lambda each: (each.distance, not each.name))

    @cached_property
    def rates(self) -> list[Number]:
        """What may be the rate, likeliest first."""
        if self.given_rate:
            same = [each for each in self.numbers if each.value == self.given_rate and each.name]
            return [(same or [Number("rate", self.given_rate, FAR)])[0]._replace(is_a_rate=True)]
        found = [n for n in self.numbers if n.is_a_rate or (n.value < 1 and n.distance <= 2)]
        found = [n for n in found if not n.weighs_parameters]
        return sorted(
            found, key=lambda n: (n.distance == FAR, not n.is_a_rate, bool(_NO_RATE.search(n.name)))
        )


def counts(variable: Variable) -> bool:
    numbers = [value.numbers for value in variable.values if value]
    if not all(each.size == 1 and each.item().is_integer() for each in numbers):
        return False
    return len(set(np.diff([each.item() for each in numbers])) - {0}) == 1

"""Numbers as people type them: −0.44, -.44, -0,44, -4.4e-1, -11/25, w = 35 points."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from descent_tui.errors import InputError
from descent_tui.text.arithmetic import LONGEST, NUMBER, calculate, normalised
from descent_tui.text.safe import quoted

_DIGITS = re.compile(r"[\d.,]*\d[\d.,]*")
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_DOTS_THEN_COMMA = re.compile(r"[1-9]\d{0,2}(\.\d{3})+,\d+")
_SPACED_GROUP = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
# A unit is dropped. A word that would change the number is not.
_UNIT = re.compile(
    r"(?<=[\d)])(?: *+(?!hundred|thousand|[mb]illion|per ?cent|squared|cubed|half|halves)"
    r"[a-z]{3,}+(?:\^2|/[a-z]++)?)++\.?$"
)


class Typed(NamedTuple):
    value: float
    place: float
    """The worth of the last digit typed: 0.01 for 2.50."""


@lru_cache(maxsize=256)  # a table's entries are read again at each new one
def readings(text: str) -> tuple[Typed, ...]:
    """What the text may mean: one number, or two where a comma may mark thousands."""
    if not text.strip():
        raise InputError("Type a number.")
    unreadable = InputError(f"{quoted(text.strip())} is not a number.")
    if len(text) > LONGEST:
        raise unreadable
    source = normalised(text).rpartition("=")[2].strip().replace("minus ", "-")
    source = _SPACED_GROUP.sub("", _UNIT.sub("", source))
    source = re.sub(r"(?<=[\d)]) *x *(?=[-\d(.])", "*", source)
    source = re.sub(r"(?<=\d)\.$", "", source)
    found: list[Typed] = []
    for thousands in (True, False):
        plain = _DIGITS.sub(lambda digits: _with_point(digits[0], thousands), source)  # noqa: B023
        try:
            value = calculate(plain)
        except InputError as error:
            raise (unreadable if "not a number" in str(error) else error) from None
        if not math.isfinite(value):
            raise InputError(f"{quoted(text)} is too large for a computer's numbers.")
        bare = plain.lstrip("+-( ").rstrip(") ")
        digits = Decimal(bare if NUMBER.fullmatch(bare) and value else f"{value:.12g}")
        if value == 0 and re.fullmatch(r"0*\.0+", bare):
            digits = Decimal(bare)
        typed = Typed(value + 0.0, 10.0 ** int(digits.as_tuple().exponent))
        if all(typed.value != other.value for other in found):
            found.append(typed)
    return tuple(found)


def _with_point(digits: str, thousands: bool) -> str:
    if _GROUPED.fullmatch(digits) and (thousands or digits.count(",") > 1 or "." in digits):
        return digits.replace(",", "")
    if _DOTS_THEN_COMMA.fullmatch(digits):
        digits = digits.replace(".", "")
    return digits.replace(",", ".")


def read_number(text: str) -> float:
    """A setting's value. With no right answer to settle it, a doubtful comma is refused."""
    first, *others = readings(text)
    if others:
        either = f"{first.value:.12g} or {others[0].value:.12g}"
        raise InputError(f"{quoted(text)} could be {either}. Type one of those.")
    return first.value


def read_count(text: str) -> int:
    """A whole number; a comma in it marks thousands."""
    value = readings(text)[0].value
    if value != int(value) or abs(value) > 1e15:
        raise InputError(f"{quoted(text)} is not a whole number of a usable size.")
    return int(value)


def read_numbers(text: str) -> tuple[float, ...]:
    """A list such as `10,5`, `(10, 5)` or, with decimal commas, `10,5; 2,5`."""
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    separator = next((mark for mark in (";", ", ", ",") if mark in text), None)
    return tuple(map(read_number, text.split(separator)))

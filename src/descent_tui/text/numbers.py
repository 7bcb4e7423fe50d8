"""The one number formatter: no thousands marks, nothing cut off, and never −0."""

import math
from collections.abc import Iterable
from decimal import ROUND_FLOOR, Context, Decimal

from descent_tui.errors import InputError
from descent_tui.text.arithmetic import calculate

_PLAIN_FROM, _PLAIN_BELOW = 1e-4, 1e9


def number(value: float, digits: int | None = None) -> str:
    """By default, four decimals or six digits, whichever says more; else so many digits."""
    if not math.isfinite(value):
        return "overflow"
    size = abs(value)
    if size == 0:
        return "0"
    if not _PLAIN_FROM <= size < max(_PLAIN_BELOW, 10 ** (digits or 0)):
        return _scientific(value, digits or 5)
    magnitude = math.floor(math.log10(size))
    decimals = (
        max(5 - magnitude, min(4, 9 - magnitude)) if digits is None else digits - 1 - magnitude
    )
    text = f"{value:.{max(decimals, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def resolving(value: float, spread: float) -> str:
    """With enough digits to tell it from others that are about `spread` away, as timestamps are."""
    usual = number(value)
    if not (math.isfinite(value) and 0 < spread < abs(value)):
        return usual
    # 1.7e9 would look rounded to two digits, however near it is.
    if abs(value) < _PLAIN_BELOW and abs(as_shown(value) - value) <= 1e-3 * spread:
        return usual
    return number(value, min(17, math.ceil(math.log10(abs(value) / spread)) + 4))


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return f"{mantissa.replace('-', '−')}e{int(exponent)}"


def as_shown(value: float, digits: int | None = None) -> float:
    """The value that someone copies down from the screen."""
    return read_back(number(value, digits)) if math.isfinite(value) else value


def read_back(printed: str) -> float:
    return float(printed.replace("−", "-"))


def operand(value: float) -> str:
    """A number inside a sum or a product, where a negative one needs brackets."""
    return bracketed(number(value))


def bracketed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def equals_sign(worked: str, result: str) -> str:
    """`=` if the numbers as printed give the result as printed, to within 1 in its last digit.
    Where their rounding shows, as when two long numbers nearly cancel, `≈`."""
    try:
        return sign_between(calculate(worked), result)
    except InputError:
        return "≈"


def sign_between(value: float, result: str) -> str:
    """The same, where the numbers as printed come to `value`."""
    if math.isnan(value):
        return "≈"
    if result == "overflow":
        return "="
    shown = Decimal(result.replace("−", "-"))
    last_digit = 10.0 ** int(shown.as_tuple().exponent)
    return "=" if abs(value - float(shown)) <= 1.001 * last_digit else "≈"


def ceiling_rate(limit: float) -> str:
    """A largest stable rate, rounded down so that typing it in works."""
    digits = min(6, math.floor(math.log10(limit)) + 7) if limit >= 1e-3 else 3
    return number(float(Context(digits, ROUND_FLOOR).create_decimal(repr(limit * (1 - 1e-12)))), 6)


def column(values: Iterable[float], width: int) -> list[str]:
    """Numbers with their decimal points in line, each at most `width` characters (9 or more)."""
    values = list(values)
    size = max((abs(value) for value in values if math.isfinite(value)), default=0.0)
    whole_digits = len(f"{size:.0f}")
    if whole_digits > width - 1 or 0 < size < 1e-3:
        return _scientific_column(values, width)
    wanted = 4 if size >= 0.1 else 6
    decimals = max(0, min(wanted, width - 2 - whole_digits))
    texts = [f"{value:z.{decimals}f}" for value in values]
    spare = min((len(text) - len(text.rstrip("0")) for text in texts), default=0)
    cut = decimals + 1 if spare >= decimals > 0 else min(spare, decimals)
    return [
        text[: len(text) - cut].replace("-", "−") if math.isfinite(value) else number(value)
        for value, text in zip(values, texts, strict=True)
    ]


def _scientific_column(values: list[float], width: int) -> list[str]:
    """All with the same number of digits: as many as fit, up to five."""
    shown = [value for value in values if math.isfinite(value) and value]
    sign = 1 if min(shown) < 0 else 0
    power = max(len(_scientific(v, digits).partition("e")[2]) for v in shown for digits in (2, 5))
    decimals = max(1, min(4, width - sign - len("0.e") - power))

    def text(value: float) -> str:
        mantissa, exponent = f"{value:.{decimals}e}".split("e")
        return f"{mantissa.replace('-', '−')}e{int(exponent)}"

    return [text(value) if math.isfinite(value) and value else number(value) for value in values]


def power_of_ten(size: float) -> float:
    """The largest power of ten that is no larger than the size."""
    return float(f"1e{math.floor(math.log10(min(max(size, 1e-300), 1e300)) + 1e-9)}")


def tidy(value: float) -> float:
    """0.1 + 0.2 as 0.3."""
    return float(f"{value:.12g}")


def counted(count: int, noun: str, *, commas: bool = False) -> str:
    """`1 update`, `2 updates`. A message about a file has `commas`: `12,000 rows`."""
    figures = f"{count:,}" if commas else count
    return f"{figures} {noun}" if count == 1 else f"{figures} {noun}s"

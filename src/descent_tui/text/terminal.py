"""What a terminal can show, judged from its environment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from descent_tui.text.charset import Spell, as_is, in_ascii

THEMES = ("dark", "light")
_FEW_GLYPHS = ("linux", "vt52", "vt100", "vt102", "vt220", "ansi", "cons25")
_NO_COLOUR = ("vt52", "vt100", "vt102", "vt220", "dumb")
_LIGHT_BACKGROUNDS = ("7", "15")


@dataclass(frozen=True)
class Terminal:
    ascii: bool = False
    colours: int = 256
    """256 (or more), 16 or 0."""
    theme: str = "dark"

    @classmethod
    def detect(cls, environment: Mapping[str, str], encoding: str = "utf-8") -> Self:
        term = environment.get("TERM", "").lower()
        rich = environment.get("COLORTERM", "") in ("truecolor", "24bit")
        many = rich or not term or term.endswith(("256color", "kitty"))
        none = bool(environment.get("NO_COLOR")) or term in _NO_COLOUR
        light = environment.get("COLORFGBG", "").rpartition(";")[2] in _LIGHT_BACKGROUNDS
        unicode = _is_utf(encoding) and _locale_is_utf(environment) and term not in _FEW_GLYPHS
        return cls(not unicode, 0 if none else 256 if many else 16, "light" if light else "dark")

    @property
    def spell(self) -> Spell:
        return in_ascii if self.ascii else as_is


def _is_utf(name: str) -> bool:
    return "utf" in name.lower()


def _locale_is_utf(environment: Mapping[str, str]) -> bool:
    """Unless the locale says otherwise, a terminal of today can be taken to speak UTF-8."""
    kind = environment.get("LC_CTYPE")
    if kind == "C.UTF-8":  # Python's own stand-in for a locale that is C, or is not installed
        kind = None
    locale = environment.get("LC_ALL") or kind or environment.get("LANG", "")
    return locale not in ("C", "POSIX") and ("." not in locale or _is_utf(locale))

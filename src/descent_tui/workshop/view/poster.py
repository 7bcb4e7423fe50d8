"""The line to share and the room code, in the largest letters that fit."""

import re
from functools import lru_cache

from pyfiglet import Figlet

from descent_tui.text.styled import Line

_FONTS = ("mono12", "mono9", "smmono12", "smblock")
_ASCII_FONTS = ("big", "standard", "small")
_BREAKS = re.compile(r"(?<= )|(?<=\w-)")


def poster(command: str, code: str, width: int, height: int, *, ascii_only: bool) -> list[Line]:
    """Nothing, if even the smallest letters are too large."""
    for font in _ASCII_FONTS if ascii_only else _FONTS:
        lines = _lettered(font, command, width, "focus")
        if code.isascii():  # the fonts have little else
            lines = [*lines, [], *_lettered(font, code, width, "key")]
        if len(lines) <= height and all(len(text) <= width for line in lines for text, _ in line):
            return lines
    return []


@lru_cache(maxsize=16)
def _lettered(font: str, text: str, width: int, role: str) -> list[Line]:
    figlet = Figlet(font, width=10_000)

    def drawn(words: str) -> list[str]:
        return [row for row in figlet.renderText(words.strip()).splitlines() if row.strip()]

    rows = [""]
    for word in _BREAKS.split(text):
        if rows[-1] and any(len(line) > width for line in drawn(rows[-1] + word)):
            rows.append("")
        rows[-1] += word
    return [[(line, role)] for row in rows for line in drawn(row)]

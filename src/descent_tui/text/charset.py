"""Spelling our symbols for a terminal that has only ASCII, or for a voice."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

Spell = Callable[[str], str]

_SAME_WIDTH = {
    "-": "−–—─━┄▔▁",
    "=": "═",
    "|": "│┃┊║▏▕▎▊▌▐•",
    "+": "┌┐└┘╭╮╰╯├┤┬┴┼╔╗╚╝┏┓┗┛",
    "*": "·×",
    "X": "★✗",
    "/": "÷↗↙",
    "\\": "↖↘",
    "o": "●○▪",
    "@": "◆",
    "#": "█■▓▀▄▂▃▅▆▇",
    ":": "▒",
    ".": "□░",
    "<": "◂◀←",
    ">": "▸▶›→",
    "^": "↑▲",
    "v": "↓▼",
    "d": "∂",
    "'": "‘’",
    '"': "“”",
    "~": "≈",
    " ": "\u00a0",
}
_WORDS = {
    "ŷ": "yhat",
    "η": "eta",
    "β": "beta",
    "λ": "lambda",
    "α": "alpha",
    "ε": "epsilon",
    "Σ": "Sum",
    "∇": "grad ",
    "√": "sqrt",
    "²": "^2",
    "←": "<-",
    "→": "->",
    "…": "...",
    "≤": "<=",
    "≥": ">=",
    "½": "1/2",
    "±": "+/-",
    "✓": "OK",
    "↑": "up",
    "↓": "down",
    "ᵢ": "_i",
}
_GLYPHS = {mark: plain for plain, marks in _SAME_WIDTH.items() for mark in marks}
REPLACEMENTS = _GLYPHS | _WORDS
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")

_SPOKEN = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"∂(\w+)/∂(\w[\w.]*\w|\w)", r"d \1 by d \2"),
        (r"Σ ?(?=[\w(])(?!is|means|say|row\b)", "the sum of "),
        (r"Σ", "sigma"),
        (r"∇(?=\w)", "the gradient of "),
        (r"√", "the square root of "),
        (r"ŷ", "y-hat"),
        (r"rate η", "rate"),
        (r"η", "eta"),
        (r"β", "beta"),
        (r"λ", "lambda"),
        (r"α", "alpha"),
        (r"∂", "curly d"),
        (r"∇", "nabla"),
        (r"²", " squared"),
        (r"ᵢ", " sub i"),
        (r" ?[·×] ?", " times "),
        (r"\s−\s", " minus "),
        (r"(?<=[\w)])\s/\s(?=[\w(−])|(?<=[\d)])/(?=[\dn(h])", " divided by "),
        (r"←", "becomes"),
        (r"(?<=\d) → (?=[\d−?])", " to "),
        (r" → ", ", then "),
        (r"★", "the star"),
        (r"≈", "is about"),
        (r"−", "-"),
        (r"[✓✗▪] ", ""),
        (r"\u00a0", " "),
    )
]


def as_is(text: str) -> str:
    return text


@lru_cache(maxsize=1024)
def _ascii_for(mark: str) -> str:
    if mark in REPLACEMENTS:
        return REPLACEMENTS[mark]
    bare = unicodedata.normalize("NFKD", mark).encode("ascii", "ignore").decode()
    return bare or ("" if unicodedata.combining(mark) else "?")


def in_ascii(text: str) -> str:
    """No character above 127. Symbols become words; other letters lose their accents."""
    if text.isascii():
        return text
    return _NOT_ASCII.sub(lambda found: _ascii_for(found[0]), re.sub(r"Σ(?=\w)", "Σ ", text))


def as_glyph(mark: str) -> str:
    """ASCII for a character that has been laid out already, and so has no room for a word."""
    return _GLYPHS.get(mark) or in_ascii(mark)


def spoken(text: str) -> str:
    """Formulas worded to be read aloud."""
    for pattern, words in _SPOKEN:
        text = pattern.sub(words, text)
    return text

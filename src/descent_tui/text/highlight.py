"""Python source, with a role for each kind of word."""

from functools import lru_cache
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from descent_tui.text.styled import Line, merged

_ROLES: tuple[tuple[Any, str], ...] = (
    (Comment, "faint"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Builtin, "link"),
    (Name.Function, "strong"),
    (String, "literal"),
    (Number, "literal"),
)
_QUANTITIES = {"w": "w", "b": "b", "rate": "rate", "loss": "loss", "errors": "error"}


@lru_cache(maxsize=32)
def highlighted(source: str) -> list[Line]:
    """A line for each line of the source."""
    lines: list[Line] = [[]]
    for kind, text in PythonLexer(stripnl=False, ensurenl=False).get_tokens(source):
        role = next((role for family, role in _ROLES if kind in family), _QUANTITIES.get(text, ""))
        first, *others = text.split("\n")
        lines[-1].append((first, role))
        lines += [[(other, role)] for other in others]
    return [merged(line) for line in lines]

"""Python source, with a role for each kind of word."""

import builtins
import contextlib
import io
import keyword
import tokenize
from functools import lru_cache

from descent_tui.text.styled import Line, merged

_KINDS = {tokenize.COMMENT: "faint", tokenize.STRING: "literal", tokenize.NUMBER: "literal"}
_QUANTITIES = {"w": "w", "b": "b", "rate": "rate", "loss": "loss", "errors": "error"}


def _role(token: tokenize.TokenInfo) -> str:
    if token.type != tokenize.NAME:
        return _KINDS.get(token.type, "")
    if keyword.iskeyword(token.string):
        return "keyword"
    return _QUANTITIES.get(token.string, "link" if hasattr(builtins, token.string) else "")


@lru_cache(maxsize=32)
def highlighted(source: str) -> list[Line]:
    """A line for each line of the source. Each is read alone, since a listing may be a fragment."""
    return [_highlighted_line(text) for text in source.split("\n")]


def _highlighted_line(text: str) -> Line:
    spans: Line = []
    done = 0
    with contextlib.suppress(tokenize.TokenError, SyntaxError):  # a bracket closes further down
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if role := _role(token):
                start, end = token.start[1], token.end[1]
                spans += [(text[done:start], ""), (text[start:end], role)]
                done = end
    return merged([*spans, (text[done:], "")])

"""Editing a prompt's text.

Textual's `Input` takes keys through its own queue and needs focus, so keys that arrive in one
burst, as they do over SSH, can overtake one another. Here every key is handled in order, and the
text can be drawn anywhere, even in a cell of the table.
"""

import re

from descent_tui import limits
from descent_tui.desk.dialogs import Prompt
from descent_tui.errors import InputError
from descent_tui.text.safe import printable
from descent_tui.text.styled import Line

_MOST_PASTED = 2_000_000
_MOST_SHOWN = 200


def insert(prompt: Prompt, text: str) -> None:
    if prompt.mode != "rows":
        text = printable(re.sub(r"\s", " ", text.strip("\r\n")))
    most = _MOST_PASTED if prompt.mode == "rows" else limits.ANSWER_CHARACTERS
    if len(prompt.text) + len(text) > most:
        raise InputError(f"That would pass the limit of {most:,} characters.")
    prompt.text = prompt.text[: prompt.caret] + text + prompt.text[prompt.caret :]
    prompt.caret += len(text)


def edit(prompt: Prompt, key: str) -> None:
    """Keys that move the caret or delete."""
    text, caret = prompt.text, prompt.caret
    word = text.rfind(" ", 0, len(text[:caret].rstrip())) + 1
    moves = {"left": caret - 1, "right": caret + 1, "ctrl+left": word}
    moves |= {"home": 0, "ctrl+a": 0, "end": len(text), "ctrl+e": len(text)}
    cuts = {"backspace": (caret - 1, caret), "delete": (caret, caret + 1)}
    cuts |= {"ctrl+u": (0, caret), "ctrl+k": (caret, len(text)), "ctrl+w": (word, caret)}
    if key in moves:
        prompt.caret = min(max(moves[key], 0), len(text))
    elif key in cuts and cuts[key][0] >= 0:
        start, stop = cuts[key]
        prompt.text, prompt.caret = text[:start] + text[stop:], start


def with_caret(prompt: Prompt) -> Line:
    text, caret = prompt.text, prompt.caret
    if len(lines := text.strip().splitlines()) > 1:
        return [(f"{len(lines)} lines pasted", "emphasis"), ("\u00a0", "cursor")]
    first = 0 if prompt.on_page else max(0, caret - _MOST_SHOWN)
    last = len(text) if prompt.on_page else caret + _MOST_SHOWN
    under = text[caret : caret + 1].strip() or "\u00a0"
    before, after = (
        re.sub(r"\s", " ", part) for part in (text[first:caret], text[caret + 1 : last])
    )
    return [
        (printable(before), "strong"),
        (printable(under), "cursor"),
        (printable(after), "strong"),
    ]

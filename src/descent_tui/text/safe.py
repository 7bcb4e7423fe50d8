"""Keeping users' text as text in terminals and spreadsheets."""

import re

# Control codes, line and paragraph separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that a terminal will show and not obey: ESC becomes the four letters `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def csv_text(text: str) -> str:
    """A cell that a spreadsheet will show and not run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def quoted(text: str, most: int = 40) -> str:
    """A user's text in quotes, short enough for a message."""
    shown = text if len(text) <= most else text[:most] + "…"
    return f'"{printable(shown)}"'

"""Reading TOML, with a fault's line kept apart so that it can be counted from a file's top."""

import re
import tomllib
from typing import Any

from descent_tui.errors import InputError

_CURLY = ("“", "”", "‘", "’")
_PLACE = re.compile(r" \(at line (\d+), column (\d+)\)$")


class TomlError(InputError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(f"not valid TOML: {message}.")
        self.line = line


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TomlError("its brackets are nested too deeply") from None
    except ValueError as error:
        place = _PLACE.search(str(error))
        message = _PLACE.sub(r" (at column \2)", str(error))
        if place and text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] in _CURLY:
            message += ". That is a curly quote: type a straight one"
        raise TomlError(message, int(place[1]) if place else 1) from None

"""What the server and a learner's process say to each other, over a connection of their own."""

from collections.abc import Mapping
from typing import NamedTuple


class Move(NamedTuple):
    """To the process: the teacher brings the learner to a page, or else to a lab setup."""

    page: str = ""
    lab: str = ""
    at: float = 0.0
    alone: bool = False
    """Whether it is for this learner, and not for the whole class."""


class Rules(NamedTuple):
    """To the process: what the teacher is holding the class to."""

    paused: bool = False
    held: Mapping[str, float] = {}
    """The exercises whose answers are held back, each with when that began."""


class GuestDetails(NamedTuple):
    """To the process, first: whose session it runs."""

    key: str
    name: str
    environment: dict[str, str]
    """What the learner's ssh said of their terminal."""
    has_screen: bool
    rules: Rules = Rules()
    move: Move = Move()
    """The class's last, for someone who may have missed it."""


class Say(NamedTuple):
    """To the process: a line from the teacher."""

    text: str
    alone: bool


class LowerHand(NamedTuple):
    """To the process."""


class Renamed(NamedTuple):
    """To the process: the learner has this name now, and may have been given more work."""

    name: str


class Reload(NamedTuple):
    """To the process: read the course in this folder again."""

    folder: str


class Look(NamedTuple):
    """To the process, which answers with a `Glance`."""


Order = Move | Rules | Say | LowerHand | Renamed | Reload | Look


class Glance(NamedTuple):
    """To the server: what the learner has in front of them, as labels and their texts."""

    facts: list[tuple[str, str]]


class Started(NamedTuple):
    """To the server, first."""

    pid: int


class Presence(NamedTuple):
    """To the server: the learner's state that is not in the store."""

    away: str = ""
    """Where the learner is, if not on a page of the course."""
    saving_problem: str = ""
    hand: float = 0.0
    """When they raised their hand, if it is up."""
    exercise: str = ""
    """The id of the open exercise, or round of practice or review."""
    since: float = 0.0
    """When they came to the open page, or left the course for the lab."""
    page: tuple[str, str] | None = None
    """The open lesson and page. The store's may be another, from an import or a merge."""


class LastSave(NamedTuple):
    """To the server, as the session ends: the process has tried to save all that it held."""

    problem: str


class Finished(NamedTuple):
    """To the server, last: the app has ended and restored the learner's terminal."""

    summary: str = ""
    """What they did, and what is next."""

"""What the class view has to read, worded from the server's replies."""

from collections import Counter
from typing import Any

from descent_tui.text.safe import printable
from descent_tui.text.styled import Line, Paragraph, say
from descent_tui.workshop.credentials import STAND_IN
from descent_tui.workshop.view.poster import poster
from descent_tui.workshop.view.words import from_json

Overview = dict[str, Any]
_OWN_NAME = f"To join, type this with your own name in place of {STAND_IN}:"
_LABEL = 11


def state_of(overview: Overview, *, projected: bool) -> Line:
    """Counts for the header. A projector does not say how many are struggling."""
    counts = {
        name: sum(each[name] for each in overview["learners"])
        for name in ("online", "hand", "stuck")
    }
    hands = f"{counts['hand']} {'hand' if counts['hand'] == 1 else 'hands'} up"
    parts = [
        (projected, "PROJECTOR VIEW", "focus"),
        (True, f"{counts['online']} here", "strong"),
        (counts["hand"], hands, "key"),
        (counts["stuck"] and not projected, f"{counts['stuck']} stuck", "wrong"),
        (overview["held"], f"{overview['held']} held", "key"),
        (overview["paused"], "PAUSED", "wrong"),
        (not overview["saving"], "Not saving!", "wrong"),
    ]
    return [(f"  {text}", role) for applies, text, role in parts if applies]


def invitation(overview: Overview, *, whole: bool) -> list[Paragraph]:
    join = [("Join: ", "faint"), (overview["join"].replace(" ", "\u00a0"), "focus")]
    code = [("   Room\u00a0code:\u00a0", "faint"), (overview["code"], "key")]
    more = [say(f"Host key: {overview['host_key']}", "faint", tight=True)]
    more += [say(caution, "strong", tight=True) for caution in overview["cautions"]]
    return [Paragraph(join + code), *(more if whole else [])]


def how_to_join(
    overview: Overview, width: int, height: int, *, ascii_only: bool
) -> list[Paragraph]:
    large = poster(overview["join"], overview["code"], width, height - 1, ascii_only=ascii_only)
    return [say(_OWN_NAME, "strong"), *(Paragraph(row, kind="code", tight=True) for row in large)]


def crowds(overview: Overview) -> list[Paragraph]:
    """How many are on each page, the busiest first."""
    here = Counter(each["where"] for each in overview["learners"] if each["online"])
    return [
        Paragraph([(printable(page), "")], (f"{count:>3}  ", "strong"), tight=True)
        for page, count in here.most_common()
    ] or [say("Nobody is here yet.", "faint")]


def one_learner(reply: dict[str, Any]) -> list[Paragraph]:
    roles = {"Key": "right", "Question": "strong", "Hand": "key"}
    now = [
        Paragraph(
            [(printable(text), roles.get(label, ""))], (label.ljust(_LABEL), "faint"), tight=True
        )
        for label, text in reply["now"]
    ]
    return [*now, *(from_json(reply["work"]) or [say("No answers yet.", "faint")])]

"""The class view's keys."""

from textual.binding import Binding


def _key(key: str, action: str, word: str, about: str) -> Binding:
    """With no word, it is listed only by the help."""
    shown = "enter" if key == "enter" else None  # Textual's sign for it is missing from many fonts
    return Binding(key, action, word, bool(word), shown, priority=True, tooltip=about)


KEYS = [
    _key("question_mark", "help", "keys", "this list"),
    _key("escape", "back", "back", "back to the class"),
    _key("enter", "open", "look", "look at a learner: question, key, entries, lab and work"),
    _key("t", "view('tally')", "tally", "the tally of the class's page"),
    _key("h", "hold", "hold", "hold back the tallied page's answer, or reveal it"),
    _key("g", "goto", "go", "bring the class to a page, or the learner you are looking at"),
    _key("s", "say", "say", "a message to the class, or to the learner you are looking at"),
    _key("d", "lower_hand", "lower", "lower the learner's hand"),
    _key("z", "pause", "pause", "pause the class, or let it carry on"),
    _key("p", "projector", "project", "the projector view, which shows no names; and back"),
    _key("m", "view('mistakes')", "", "the commonest named mistakes"),
    _key("w", "view('pages')", "", "where we are: how many are on each page"),
    _key("left", "turn(-1)", "", "the question or the learner before"),
    _key("right", "turn(1)", "", "the next question or learner"),
    _key("l", "lab", "", "bring the class to a lab setup"),
    _key("r", "reset_pin", "", "reset the learner's PIN"),
    _key("n", "rename", "", "give the learner a new name"),
    _key("j", "merge", "", "join the learner's work to another's"),
    _key("x", "remove", "", "remove the learner"),
    _key("u", "reload", "", "update the course from its edited files"),
    _key("i", "warnings", "", "the server's latest warnings"),
    _key("q", "leave", "quit", "leave; under serve, that stops the workshop"),
]

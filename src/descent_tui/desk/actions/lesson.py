"""Reading the course and doing its exercises."""

from functools import partial

from descent_tui.desk.actions.action import HELD, NO_PAGE, Action, NotHere
from descent_tui.desk.actions.contents import DETOUR, go_to_page, reader_of, show_contents
from descent_tui.desk.actions.practice import PRACTICE, REVIEW
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Mode, Prompt
from descent_tui.errors import InputError
from descent_tui.text.safe import printable
from descent_tui.text.styled import Paragraph, say, tinted
from descent_tui.text.typed import read_count

_NO_LINKS = "This page has no links to follow."
_NOTHING_OPEN = "No exercise here is waiting for help."


def _turn(direction: int, desk: Desk) -> None:
    assert desk.pages
    desk.pages.turn(direction)
    desk.read(desk.pages.onward)


def _can_turn(direction: int, desk: Desk) -> bool:
    return desk.pages is not None and desk.pages.can_turn(direction)


def follow_link(desk: Desk, key: int) -> None:
    links = desk.page.links if desk.page else []
    if desk.page is None or not 1 <= key <= len(links):
        if desk.page and desk.page.sealed:
            raise NotHere("Your answer is in. You can give just one while it is held back.")
        raise NotHere(f"This page has no link {key}." if links else _NO_LINKS)
    scheme, _, address = links[key - 1].target.partition(":")
    if scheme == "page":
        go_to_page(desk, address)
    elif scheme == "do":
        from descent_tui.desk.actions import BY_NAME  # the list that this module is part of

        if address not in BY_NAME:
            raise InputError(f"There is no action called {printable(address)}.")
        BY_NAME[address](desk)
    elif desk.page.filling:
        raise InputError(HELD)
    else:
        desk.set_lab(desk.page.followed(address))
        desk.view.pick(None)


def _try(desk: Desk) -> None:
    desk.dialogs.ask(
        Prompt("Which link", lambda text: follow_link(desk, read_count(text)), Mode.DIGIT)
    )


def _restore(desk: Desk) -> None:
    assert desk.page
    desk.set_lab(desk.page.lab())


def _hint(desk: Desk) -> None:
    assert desk.page
    desk.page.hint()


def _answer(desk: Desk) -> None:
    desk.answers.start()


def _give_up(desk: Desk) -> None:
    desk.answers.give_up()


def _redo(desk: Desk) -> None:
    assert desk.page
    desk.page.redo()
    desk.read(desk.pages)


def _is_open(desk: Desk) -> bool:
    page = desk.page
    return bool(page and page.is_open and page.exercise and page.exercise.has_solution)


def _has_hint(desk: Desk) -> bool:
    page = desk.page
    if page is None or page.sealed:
        return False
    return bool(page.exercise and (page.filling or page.exercise.hints))


def _is_stuck(desk: Desk) -> bool:
    page = desk.page
    return bool(page and not page.is_held and (page.work.answers or page.work.hints))


def _reset_lesson(desk: Desk) -> None:
    reader = reader_of(desk)

    def reset() -> None:
        reader.reset_lesson()
        desk.read(reader)

    but = ", except any whose answer your teacher is holding" if reader.progress.held else ""
    intro = say(f"Every exercise in it opens again{but}. Your earlier answers stay in your report.")
    items = [
        Item([("Keep my progress", "")], lambda: None),
        Item([("Reset the lesson", "wrong")], reset),
    ]
    desk.dialogs.offer(Menu(f"Reset {reader.title}?", items, [intro]))


def _glossary(desk: Desk, typed: str = "") -> None:
    entries = [
        Paragraph([(f"{printable(term)}: ", "heading"), *tinted(printable(meaning))])
        for term, meaning in desk.session.course.glossary.items()
        if typed.casefold() in term.casefold()
    ]
    title = f"Glossary: {printable(typed)}" if typed else "Glossary"
    intro = entries or [say("No word has those letters.")]
    desk.dialogs.offer(
        Menu(title, intro=intro, wide=True, search=partial(_glossary, desk), typed=typed)
    )


def _free_lab(desk: Desk) -> None:
    lab = desk.lab
    desk.read(None)
    desk.set_lab(lab.without_lesson())


def _on_page(desk: Desk) -> bool:
    return desk.page is not None


_ELSEWHERE = (
    DETOUR,
    Action("glossary", "G", "Look up a word in the glossary", _glossary),
    PRACTICE,
    REVIEW,
    Action("lab", "", "Use the lab on its own, with no lesson", _free_lab, _on_page, NO_PAGE),
    Action(
        "reset",
        "",
        "Reset this lesson's exercises",
        _reset_lesson,
        lambda desk: desk.reader is not None,
        NO_PAGE,
    ),
)
NEXT = Action(
    "next",
    "n",
    "Go to the next page",
    partial(_turn, 1),
    partial(_can_turn, 1),
    "There is no next page.",
    footer=6,
    prominent=lambda desk: bool(desk.page and desk.page.is_open and desk.page.ask),
    word=lambda _: "skip",
)
CONTENTS = Action(
    "contents",
    "t",
    "See the contents, and your progress",
    partial(show_contents, elsewhere=_ELSEWHERE),
    footer=8,
    prominent=lambda desk: _on_page(desk) or desk.session.guest is not None,
)
ACTIONS = (
    Action(
        "answer",
        "a",
        "Answer the page's exercise",
        _answer,
        lambda desk: bool(desk.page and desk.page.ask),
        "There is no question to type an answer to.",
    ),
    Action(
        "hint",
        "h",
        "Get the next hint",
        _hint,
        _is_open,
        _NOTHING_OPEN,
        footer=2,
        prominent=_has_hint,
    ),
    Action(
        "solution",
        "!",
        "Open the solution",
        _give_up,
        _is_open,
        _NOTHING_OPEN,
        footer=2,
        prominent=_is_stuck,
    ),
    NEXT,
    Action(
        "previous",
        "p",
        "Go to the page before",
        partial(_turn, -1),
        partial(_can_turn, -1),
        "There is no page before this.",
        footer=7,
    ),
    Action(
        "try",
        "j",
        "Follow one of the page's numbered links",
        _try,
        lambda desk: bool(desk.page and desk.page.links),
        _NO_LINKS,
    ),
    Action(
        "restore", "U 0", "Put the lab back as this page set it up", _restore, _on_page, NO_PAGE
    ),
    Action(
        "redo",
        "R",
        "Do this exercise again",
        _redo,
        lambda desk: bool(desk.page and (desk.page.work.started or desk.page.sealed)),
        "No exercise here has been started.",
    ),
    CONTENTS,
    *_ELSEWHERE,
)

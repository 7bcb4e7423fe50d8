"""The keys that the bottom line lists: only those that apply just now."""

from descent_tui.desk.actions import ACTIONS, BY_NAME
from descent_tui.desk.actions.going_on import Move, next_move, task_action
from descent_tui.desk.actions.hand import HAND
from descent_tui.desk.answers import is_tick_list, takes_capitals
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Menu, Mode, Prompt
from descent_tui.lab.charts.loss_map import has_map
from descent_tui.ui.keys import ARROWS
from descent_tui.ui.painters.bars import Hint

_LAST_RANK_IN_A_LESSON = 9
_IN_FOOTER = [action for action in ACTIONS if action.footer is not None]
_IN_A_LESSON = [each for each in _IN_FOOTER if (each.footer or 0) <= _LAST_RANK_IN_A_LESSON]
_KEY_NAMES = ARROWS | {"?": "question_mark", "!": "exclamation_mark"}
_CANCEL = Hint("esc", "cancel", "escape")
_MOVE = Hint("↑/↓", "move", "down")
_EXPLAINING = (
    Hint("arrows", "move", "up"),
    Hint("enter", "follow input", "enter"),
    Hint("tab", "next input", "tab"),
)


def _hint(key: str, word: str, rank: int = 0) -> Hint:
    return Hint(key, word, _KEY_NAMES.get(key, key), rank)


def _hand(desk: Desk) -> Hint:
    assert HAND.word
    return _hint(HAND.key_label, HAND.word(desk), 1)


def hints(desk: Desk, *, more_to_read: bool = False) -> tuple[Hint, ...]:
    dialogs = desk.dialogs
    if desk.classroom.paused:
        return (_hand(desk),)
    if dialogs.job:
        return (_CANCEL,)
    if dialogs.trail:
        back = [_hint("backspace", "return")] if dialogs.trail.cells[1:] else []
        return (*_EXPLAINING, *back, Hint("esc", "close", "escape"))
    if dialogs.prompt:
        hand = [_hand(desk)] if HAND.offered(desk) else []
        return (*_at_prompt(desk, dialogs.prompt), *hand)
    if dialogs.menu:
        return tuple(_at_menu(dialogs.menu))
    return tuple(_at_rest(desk, more_to_read))


def _at_prompt(desk: Desk, prompt: Prompt) -> list[Hint]:
    page = desk.page
    if not (prompt.on_page and page):
        enter = "next row; twice to finish" if prompt.mode is Mode.TABLE else "ok"
        return [_CANCEL] if prompt.mode is Mode.DIGIT else [_hint("enter", enter), _CANCEL]
    if prompt.mode is Mode.TEXT:
        leave = "leave" if desk.saving_problem else "leave (your words are kept)"
        return [_hint("enter", "save"), Hint("esc", leave, "escape")]
    if is_tick_list(page):
        keys = [_hint("enter", "tick" if page.is_open else "next"), _MOVE, _hint("space", "tick")]
    elif prompt.mode is Mode.CHOICE:
        keys = [Hint(f"1-{len(page.ask.options) if page.ask else 1}", "answer", ""), _MOVE]
        keys += [] if prompt.choice is None else [_hint("enter", "pick")]
    else:
        keys = [_hint("enter", "check")]
    if BY_NAME["hint"].offered(desk) and not prompt.text:
        keys += [_hint("h", "hint"), *([] if page.is_held else [_hint("!", "show me")])]
    if page.filling and BY_NAME["explain"].offered(desk) and not prompt.text:
        keys.append(_hint("y", "why"))
    if desk.lab.lead:
        keys.append(_hint("tab", "next panel"))
    return [*keys, Hint("esc", "leave", "escape")]


def _at_menu(menu: Menu) -> list[Hint]:
    keys = [_hint("enter", "pick"), _MOVE] if menu.items else [Hint("↑/↓", "scroll", "down")]
    if menu.search:
        keys.append(Hint("a-z", "search", ""))
    return [*keys, Hint("esc", "back", "escape")]


def _at_rest(desk: Desk, more_to_read: bool) -> list[Hint]:
    move = next_move(desk)
    keys = [_CANCEL] if desk.lab.unfinished else []
    if more_to_read and move is not Move.TYPE:
        keys.append(_hint("enter", "read on"))
    elif move is Move.TASK and (task := task_action(desk)):
        keys.append(_hint("enter", task.word(desk) if task.word else task.name))
    elif move is not Move.SKIP and (move is not Move.TYPE or desk.view.picked or desk.lab.manual):
        keys.append(_hint("enter", move.value))
    has_knobs = desk.lab.manual and len(desk.controls()) > 1
    if has_knobs and not (more_to_read or desk.walks_on_map or desk.readout.held):
        keys.append(Hint("↑/↓", "other knob", "down", 3))
    if desk.lab.lead == "map" and has_map(desk.lab) and not desk.readout.held:
        if desk.walks_on_map:
            keys.append(Hint("↑/↓", "walk", "down", 3))
        elif not desk.lab.manual and BY_NAME["manual"].offered(desk):
            keys.append(_hint("m", "walk on the Map", 3))
    listed = {hint.key for hint in keys}
    for action in _IN_FOOTER if desk.pages is None else _IN_A_LESSON:
        key = action.key_label
        if key.isupper() and takes_capitals(desk.page):
            continue
        if key not in listed and action.prominent(desk) and action.offered(desk):
            word = action.word(desk) if action.word else action.name
            keys.append(_hint(key, word, action.footer or 0))
            listed.add(key)
    if move is Move.SKIP and not more_to_read:  # last but for help and quit: it is not the way on
        keys.insert(-2, _hint("enter", move.value, 2))
    return keys

"""The main screen. It hands the desk's values to the widgets, and acts on their messages."""

from dataclasses import replace
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.geometry import Offset, Size
from textual.widget import Widget

from descent_tui.desk.actions import BY_NAME
from descent_tui.desk.actions.going_on import Move, next_move
from descent_tui.desk.actions.lesson import follow_link
from descent_tui.desk.actions.looking import has_long_working
from descent_tui.desk.actions.training import pick_neighbour, point_at, slide
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Mode
from descent_tui.desk.view_state import Zoom
from descent_tui.lab.panels import wanted
from descent_tui.lab.readout import Readout
from descent_tui.text.charset import Spell
from descent_tui.ui.arrangement import SMALLEST, Arrangement, drawer_width
from descent_tui.ui.base_screen import BaseScreen
from descent_tui.ui.hints import hints
from descent_tui.ui.keys import action_bindings, bound_keys, in_order
from descent_tui.ui.painters.bars import Heading, banner_paragraphs, status_paragraphs
from descent_tui.ui.painters.lesson import PageText
from descent_tui.ui.painters.table import TableState
from descent_tui.ui.planner import Planner
from descent_tui.ui.widgets.bars import Header, StatusLine, TooSmall
from descent_tui.ui.widgets.buttons import ActionRequested
from descent_tui.ui.widgets.control_panel import ControlsState, Slider
from descent_tui.ui.widgets.explanation_box import ExplanationBox
from descent_tui.ui.widgets.lab_area import LabArea
from descent_tui.ui.widgets.lab_panels import Plot
from descent_tui.ui.widgets.layout_classes import set_layout_classes
from descent_tui.ui.widgets.lesson_pane import LessonPane
from descent_tui.ui.widgets.painted import Painted
from descent_tui.ui.widgets.panel import Panel

_BARS = 2
_NARROWEST_EXPLANATION = 66
_PROSE_STRIDE = 3
_TASK_FIRST = "Try what the page asks first. To skip it, press enter again."
_SEALED = "Your teacher will reveal the answer here. To go on without it, press enter again."
_QUESTION_FIRST = "This page has a question. To skip it, press n again."


class DeskScreen(BaseScreen):
    AUTO_FOCUS = ""
    BLANK = True
    HORIZONTAL_BREAKPOINTS = [(0, "-too-narrow"), (SMALLEST.width, "-wide-enough")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-too-short"), (SMALLEST.height, "-tall-enough")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *action_bindings(),
        *(in_order(str(number), f"link({number})") for number in range(1, 10)),
        in_order("up", "arrow(-1)"),
        in_order("down", "arrow(1)"),
        in_order("pageup", "page(-1)"),
        in_order("pagedown", "page(1)"),
        in_order("escape", "escape"),
    ]
    KEYS = bound_keys(BINDINGS)

    def __init__(self, desk: Desk, spell: Spell) -> None:
        # The usual classes from the start, which saves styling everything twice.
        super().__init__(desk, "-wide-enough -tall-enough")
        self.header, self.lesson = Header(id="header"), LessonPane(id="lesson")
        self.lab, self.body = LabArea(id="lab"), Container(id="body")
        self.explanation = ExplanationBox(id="explanation")
        self._banner = StatusLine(id="banner") if desk.session.guest else None
        self._spell, self._planner = spell, Planner(spell)
        self._arrangement: tuple[Arrangement, int] | None = None
        self._readout = desk.readout
        self._page_text: tuple[object, PageText] | None = None
        self._first_row = 0
        self._warned = False

    def compose(self) -> ComposeResult:
        yield self.header
        if self._banner:
            yield self._banner
        with self.body:
            yield self.lesson
            yield self.lab
        yield TooSmall(SMALLEST, is_guest=self.desk.session.guest is not None, id="too-small")
        yield self.explanation
        yield self.status
        yield self.key_bar

    def on_mount(self) -> None:
        self.watch_layouts()
        self.on_resize()  # before the first layout, so that the first frame is the full one

    def on_resize(self) -> None:
        with self.app.changing():
            pass

    @property
    def is_current(self) -> bool:
        """Textual would go on drawing it behind a menu that hides it."""
        menu = self.desk.dialogs.menu
        return super().is_current and not (menu and menu.wide)

    # Values down

    def show(self) -> None:
        self.note_places()
        desk, readout = self.desk, self._current_readout()
        menu, prompt = desk.dialogs.menu, desk.dialogs.prompt
        lead = "" if menu else next(iter(wanted(desk.lab)), "")
        in_a_cell = readout.filling and not readout.filling.aside
        typing = prompt.text if prompt and prompt.on_page and in_a_cell else ""
        trail = desk.dialogs.trail
        folded = not (desk.view.unfolded or trail) and has_long_working(readout)
        explained = trail.cells[-1] if trail else None
        table = TableState(readout, desk.view.shift, typing, folded, lead == "table", explained)
        controls = ControlsState.of(readout, desk.view, desk.playback.pace)
        page = self._current_page()
        if self._banner:
            self._banner.tell(banner_paragraphs(desk.classroom))
        self._arrange(page, table, controls)

        if page and self.lesson.display:
            self.lesson.show(page)
        self.lab.show(table, controls, lead)
        self._scroll_table()
        if trail or self.explanation.display:
            self._show_explanation()
        self.header.show(Heading.of(desk))
        self.status.tell([] if menu else status_paragraphs(desk.dialogs, desk.lab))
        self._show_keys()
        self.set_focus(self._due_focus(lead), scroll_visible=False)
        self.request_layout()

    def _show_explanation(self) -> None:
        from descent_tui.ui.painters.explanation import paint_explanation  # not needed at start-up
        from descent_tui.ui.painters.table_places import lit_row

        trail, table, width = self.desk.dialogs.trail, self.lab.table, self.room.width
        x, y = table.region.offset
        left = x if width - x >= _NARROWEST_EXPLANATION else 0
        picture = trail and paint_explanation(self._readout, trail, width - left, self._spell)
        self.explanation.tell(picture, left, y, y + lit_row(table.picture))

    def _current_readout(self) -> Readout:
        """The same object while it shows the same thing, so that no widget redraws for nothing."""
        old, new = self._readout, self.desk.readout
        if (old.lab, old.filling) != (new.lab, new.filling):
            self._readout = new
        return self._readout

    def _current_page(self) -> PageText | None:
        page, prompt = self.desk.page, self.desk.dialogs.prompt
        if page is None:
            return None
        prompt = prompt if prompt and prompt.on_page else None
        state = (page, page.revision, prompt and (prompt.text, prompt.caret, prompt.choice))
        if self._page_text is None or state != self._page_text[0]:
            self._page_text = (state, PageText.of(page, prompt, self._spell))
        return self._page_text[1]

    @property
    def is_arranged(self) -> bool:
        return self._arrangement is not None

    @property
    def room(self) -> Size:
        """Between the header and the line of keys."""
        width, height = map(max, self.app.size, SMALLEST)
        banner = self._banner.shown if self._banner and self._banner.display else None
        return Size(width, height - _BARS - len(banner or ()))

    def _arrange(self, page: PageText | None, table: TableState, controls: ControlsState) -> None:
        desk, menu = self.desk, self.desk.dialogs.menu
        width, height = self.room
        drawer = drawer_width(width) if menu and not menu.wide else 0
        if drawer or desk.view.zoom is Zoom.PANEL:
            page = None
        room = Size(width - drawer, height)
        arrangement = self._planner.plan(desk.view.zoom, room, page, table, controls.needs)
        if (arrangement, drawer) == self._arrangement:
            return
        self._arrangement, self.awaits_layout = (arrangement, drawer), True
        set_layout_classes(self.body, {"stacked": arrangement.stacked})
        self.body.styles.padding = (0, 0, 0, drawer)
        self.lesson.display = arrangement.lesson is not None
        if arrangement.lesson:
            self.lesson.styles.width, self.lesson.styles.height = arrangement.lesson
        self.lab.arrange_as(arrangement.lab)
        for widget in self.body.walk_children(Painted):
            widget.forget_picture()

    def laid_out(self, *, awaited: bool) -> None:
        for panel in (self.lesson, *self.lab.panels.values()):
            if panel.display:
                panel.fit_scrolling()
        if self.explanation.display:
            self._show_explanation()
        self._scroll_table()
        self._show_keys()

    def _scroll_table(self) -> None:
        if self._first_row != self.desk.view.first_row and not self.awaits_layout:
            self._first_row = self.desk.view.first_row
            self.lab.table.scroll_to(y=self._first_row, animate=False)

    def _show_keys(self) -> None:
        self.key_bar.show(hints(self.desk, more_to_read=self._more_to_read))

    @property
    def _more_to_read(self) -> bool:
        text, planned = self.lesson.shown, self._arrangement and self._arrangement[0].lesson
        if not (self.awaits_layout and text and planned):
            return self.lesson.can_scroll(1)
        return len(text.rows(planned.width).lines) >= planned.height

    def _due_focus(self, lead: str) -> Widget | None:
        """The widget that keys are meant for."""
        prompt, picked = self.desk.dialogs.prompt, self.desk.view.picked
        choices: list[Widget] = [self.lesson] if prompt and prompt.on_page else []
        choices += [each for each in self.lab.controls.sliders.values() if each.moves == picked]
        choices += [self.lab.panels[lead]] if lead else []
        return next((widget for widget in (*choices, self.lesson) if widget.display), None)

    @property
    def scroll_offsets(self) -> list[int]:
        lesson = [self.lesson] if self.lesson.display else []
        return [panel.offset_y for panel in (*lesson, *self.lab.on_show.values())]

    # Keys

    def action_press(self, name: str) -> None:
        """An action's key or button. Going on takes account of what has been on the screen."""
        desk = self.desk
        self._warned &= desk.dialogs.notice is not None
        with self.app.responding():
            move = next_move(desk) if name == "go-on" else None
            warned, self._warned = self._warned, False
            if move and move is not Move.TYPE and self.lesson.can_scroll(1):
                self.lesson.scroll_pages(1)
            elif move is Move.SKIP and not warned:
                self._warn(_SEALED if desk.page and desk.page.sealed else _TASK_FIRST)
            elif name == "next" and self._has_unseen_question and not warned:
                desk.view.unzoom(Zoom.PANEL)
                self.lesson.scroll_lines(self.lesson.max_scroll_y)
                self._warn(_QUESTION_FIRST)
            else:
                BY_NAME[name](desk)

    def _warn(self, text: str) -> None:
        self._warned = True
        self.desk.tell(text)

    @property
    def _has_unseen_question(self) -> bool:
        page, text = self.desk.page, self.lesson.shown
        seen = text is not None and text.page is page and self.lesson.question_seen
        return page is not None and page.is_open and not seen

    def action_link(self, number: int) -> None:
        with self.app.responding() as desk:
            follow_link(desk, number)

    def action_escape(self) -> None:
        dismisses = self.desk.dialogs.notice is not None
        with self.app.clicking() if dismisses else self.app.responding() as desk:
            if desk.lab.unfinished:
                desk.stop_work()
            desk.view.pick(None)
            desk.view.unzoom()
            desk.playback.pause()

    def action_page(self, direction: int) -> None:
        with self.app.responding():
            if panel := self._scrollable(direction):
                panel.scroll_pages(direction)

    def action_arrow(self, direction: int) -> None:
        """↓ is 1. It walks on the Map, goes to the other knob, scrolls, or opens a choice."""
        with self.app.responding() as desk:
            page, at_rest = desk.page, desk.dialogs.prompt is None
            can_move = at_rest and not desk.readout.held
            has_sliders = can_move and len(desk.controls()) > 1
            choosing = (
                at_rest and page and page.is_open and page.ask and page.ask.mode == Mode.CHOICE
            )
            if can_move and desk.walks_on_map and not choosing:
                BY_NAME["down" if direction > 0 else "up"](desk)
            elif has_sliders and desk.lab.manual and not (self.lesson.can_scroll(1) or choosing):
                pick_neighbour(direction, desk)
            elif choosing and not self.lesson.can_scroll(direction):
                desk.answers.start()
                if desk.dialogs.prompt:
                    desk.dialogs.prompt.choice = 0
            elif panel := self._scrollable(direction):
                panel.scroll_lines(direction * (_PROSE_STRIDE if panel is self.lesson else 1))
            elif has_sliders and not any(self.scroll_offsets):
                pick_neighbour(direction, desk)

    def _scrollable(self, direction: int) -> Panel[Any] | None:
        """Down reads the lesson to its end, and then goes on in the lab. Up retraces that."""
        table = self.lab.table
        order = [self.lesson, self.lab.panels.get(self.desk.lab.lead, table), table]
        return next((panel for panel in order[::direction] if panel.can_scroll(direction)), None)

    # Messages up

    @on(ActionRequested)
    def _press_button(self, message: ActionRequested) -> None:
        """For a learner with only a mouse, "next" does what enter would do before turning."""
        dialogs, prompt = self.desk.dialogs, self.desk.dialogs.prompt
        if dialogs.job:
            return
        is_typed = prompt and prompt.on_page and prompt.mode is Mode.NUMBER and prompt.text
        if message.name == "next" and prompt and is_typed:
            with self.app.clicking():
                dialogs.submit(prompt.text)
        elif message.name == "next" and self.lesson.can_scroll(1):
            self.lesson.scroll_pages(1)
        elif message.name == "next" and next_move(self.desk) is Move.FINISH:
            self.action_press("go-on")
        else:
            self.action_press(message.name)

    @on(Panel.Chosen)
    def _lead_with(self, message: Panel.Chosen) -> None:
        with self.app.clicking() as desk:
            if message.view in self.lab.panels and message.view != desk.lab.lead:
                desk.set_lab(replace(desk.lab, lead=message.view), undoable=False)
            desk.dialogs.follow(None)
            if message.view == "table" and not desk.dialogs.job:
                self._explain_at(message.point)

    def _explain_at(self, point: Offset) -> None:
        from descent_tui.desk import explaining  # not needed at start-up
        from descent_tui.ui.painters.table_places import number_at

        table = self.lab.table
        assert table.shown
        if cell := number_at(table.shown, table.outer_size, table.offset_y, point, self._spell):
            explaining.begin(self.desk, cell)

    @on(ExplanationBox.Followed)
    def _follow_input(self, message: ExplanationBox.Followed) -> None:
        from descent_tui.desk import explaining  # not needed at start-up

        with self.app.clicking() as desk:
            explaining.follow(desk, message.place)

    @on(Panel.Scrolled)
    def _note_scrolling(self, message: Panel.Scrolled) -> None:
        if message.view == "table" and not self.awaits_layout:
            self._first_row = self.lab.table.offset_y
            self.desk.view.go_to_row(self._first_row)
        self._show_keys()

    @on(Plot.Pointed)
    def _point(self, message: Plot.Pointed) -> None:
        with self.app.clicking() as desk:
            point_at(desk, message.view, message.x, message.y)

    @on(Slider.Moved)
    def _slide(self, message: Slider.Moved) -> None:
        with self.app.clicking() as desk:
            slide(desk, message.slider, message.position)

    @on(Slider.ValueClicked)
    def _type_value(self, message: Slider.ValueClicked) -> None:
        with self.app.clicking() as desk:
            desk.view.pick(message.slider)
            BY_NAME["type"](desk)

    @on(LessonPane.LinkFollowed)
    def _follow_link(self, message: LessonPane.LinkFollowed) -> None:
        with self.app.clicking() as desk:
            follow_link(desk, message.number)

    @on(LessonPane.OptionPicked)
    def _pick_option(self, message: LessonPane.OptionPicked) -> None:
        with self.app.clicking() as desk:
            desk.answers.start()
            if desk.dialogs.prompt and desk.dialogs.prompt.mode is Mode.CHOICE:
                desk.dialogs.submit(str(message.number))

    @on(LessonPane.FieldClicked)
    def _open_field(self) -> None:
        with self.app.clicking() as desk:
            if not (desk.dialogs.prompt and desk.dialogs.prompt.on_page):
                desk.answers.start()

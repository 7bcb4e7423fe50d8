"""The lab: plots, text panels and the controls."""

from typing import Any

from textual.app import ComposeResult
from textual.containers import Container, Grid, Vertical
from textual.widget import Widget

from descent_tui.lab.panels import PLOT_PANELS, TEXT_PANELS
from descent_tui.ui.lab_layout import RESULTS, LabLayout, Shape
from descent_tui.ui.painters.table import TableState
from descent_tui.ui.widgets.control_panel import ControlPanel, ControlsState
from descent_tui.ui.widgets.lab_panels import Plot, PlotState, TextPanel, TextState, WorkedTable
from descent_tui.ui.widgets.layout_classes import set_layout_classes
from descent_tui.ui.widgets.panel import Panel


class LabArea(Container):
    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.plots = {view: Plot(id=view) for view in PLOT_PANELS}
        self.texts = {view: TextPanel(id=view) for view in TEXT_PANELS}
        self.table, self.controls = WorkedTable(id="table"), ControlPanel(id="controls")
        self.panels: dict[str, Panel[Any]] = {**self.plots, "table": self.table, **self.texts}
        self.on_show: dict[str, Panel[Any]] = {}
        self._plots, self._bench = Grid(id="plots"), Container(id="bench")
        self._controls_width = 0
        self._texts, self._side = Container(id="texts"), Vertical(id="side")

    def compose(self) -> ComposeResult:
        with self._plots:
            yield from self.plots.values()
        with self._bench:
            with self._texts:
                yield from (panel for view, panel in self.texts.items() if view != RESULTS)
                yield self.table
            with self._side:
                yield self.controls
                yield self.texts[RESULTS]

    def arrange_as(self, layout: LabLayout | None) -> None:
        """Only the lengths that follow from the content are set here. The rest is in app.tcss."""
        self.display = layout is not None
        views = layout.views if layout else ()
        self.on_show = {view: panel for view, panel in self.panels.items() if view in views}
        for view, panel in self.panels.items():
            panel.display = view in self.on_show
        self.controls.display = layout is not None and layout.controls.height > 0
        if layout is None:
            return
        shape, has_side = layout.shape, self.controls.display or layout.results
        classes = {each.value: each is shape for each in Shape}
        set_layout_classes(self, classes | {"no-plots": not layout.plots}, self._bench, self._texts)
        self._plots.display, self._texts.display = bool(layout.plots), bool(layout.texts)
        self._side.display, self._bench.display = has_side, has_side or bool(layout.texts)
        self._plots.styles.grid_size_columns = layout.plot_columns
        _set_length(self._bench, layout.bench if layout.plots else None, shape is Shape.ROW)
        _set_length(self._side, layout.side if layout.texts else None, shape is not Shape.COLUMN)
        self.controls.styles.height = layout.controls.height if layout.results else None
        self._controls_width = layout.controls.width

    def show(self, table: TableState, controls: ControlsState, lead: str) -> None:
        """Only the panels on show are given their values."""
        readout = table.readout
        for view, panel in self.on_show.items():
            if view in self.plots:
                panel.show(PlotState(readout, view == lead))
            elif view in self.texts:
                paragraphs = TEXT_PANELS[view].paragraphs(readout, table.shift)
                note = "< > other samples" if view == "flow" else ""
                title = TEXT_PANELS[view].retitled(readout.lab) or TEXT_PANELS[view].title
                panel.show(TextState(title, paragraphs, note, view == lead))
            else:
                panel.show(table)
        self.controls.show(controls, self._controls_width)


def _set_length(container: Widget, length: int | None, across: bool) -> None:
    """Fix its width or its height, and leave the other to app.tcss."""
    container.styles.width = length if across else None
    container.styles.height = None if across else length

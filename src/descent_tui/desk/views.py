"""The lab's panels, by name."""

from collections.abc import Callable
from typing import NamedTuple

from descent_tui.core import Network
from descent_tui.desk.desk import Desk
from descent_tui.lab.charts.chart import Chart, NoChart
from descent_tui.lab.charts.fit import describe_fit, fit_chart
from descent_tui.lab.charts.loss_map import describe_map, has_map, map_chart
from descent_tui.lab.charts.over_time import describe_knobs, describe_loss, knobs_chart, loss_chart
from descent_tui.lab.flow import flow_view
from descent_tui.lab.nudge import nudge_view
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import runs
from descent_tui.text.styled import Paragraph


class PlotView(NamedTuple):
    chart: Callable[[Readout, float], Chart | NoChart]
    """Takes the drawing's width over its height."""
    describe: Callable[[Readout], str]


class TextView(NamedTuple):
    paragraphs: Callable[[Desk, Readout], list[Paragraph]]
    height: int
    """The lines that it usually needs."""


def _code(desk: Desk, readout: Readout) -> list[Paragraph]:
    from descent_tui.programs.live import code_view  # not needed at start-up

    return code_view(readout)


TITLES = {
    "table": "Table",
    "fit": "Fit",
    "loss": "Loss",
    "map": "Map",
    "knobs": "Parameters over time",
    "nudge": "Nudge",
    "runs": "Results",
    "code": "Code, with its values",
    "flow": "Network, from inside",
}
PLOT_VIEWS = {
    "fit": PlotView(lambda readout, _: fit_chart(readout), describe_fit),
    "loss": PlotView(lambda readout, _: loss_chart(readout), describe_loss),
    "map": PlotView(map_chart, describe_map),
    "knobs": PlotView(lambda readout, _: knobs_chart(readout), describe_knobs),
}
TEXT_VIEWS = {
    "nudge": TextView(lambda _, readout: nudge_view(readout), 9),
    "runs": TextView(lambda _, readout: runs(readout), 11),
    "code": TextView(_code, 16),
    "flow": TextView(lambda desk, readout: flow_view(readout, desk.shift), 16),
}


def available(lab: Lab) -> list[str]:
    """The views that have something to show of this lab."""
    missing = {"map": not has_map(lab), "flow": not isinstance(lab.setup.model, Network)}
    return [view for view in TITLES if not missing.get(view)]


def neighbour(lab: Lab, direction: int) -> str:
    """The view after the lead, or before it. Those that the page asked for come first."""
    usable = available(lab)
    views = [view for view in dict.fromkeys((*lab.views, *usable)) if view in usable]
    return views[(views.index(lab.lead) + direction) % len(views) if lab.lead in views else 0]


def wanted(lab: Lab) -> list[str]:
    """The views to show if there is room, most wanted first."""
    usable = available(lab)
    views = [view for view in dict.fromkeys((lab.lead, *lab.views)) if view in usable]
    return views or (["fit"] if lab.lead else [])

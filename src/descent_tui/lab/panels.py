"""The one registry of the lab's panels. Links, actions, the screen and plain mode all read it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from descent_tui.lab.charts.chart import Chart, NoChart
from descent_tui.lab.charts.fit import describe_fit, fit_chart
from descent_tui.lab.charts.loss_map import describe_map, has_map, map_chart
from descent_tui.lab.charts.over_time import describe_knobs, describe_loss, knobs_chart, loss_chart
from descent_tui.lab.figures.sketch import Figure, Room
from descent_tui.lab.flow import flow_view, has_flow
from descent_tui.lab.nudge import SMALLEST_H, nudge_view
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.text.styled import Paragraph

if TYPE_CHECKING:
    from descent_tui.lab.charts.boundary import Boundary
    from descent_tui.lab.charts.confusion import Confusion

    AnyChart = Chart | NoChart | Boundary | Confusion

_MOST_IN_A_CHAIN = 100  # parameters of a network


class Arrows(NamedTuple):
    """What ← and → do while a panel leads and no slider is picked. They change only the view."""

    back: str
    on: str
    move: Callable[[Lab, int], Lab]


@dataclass(frozen=True)
class Panel:
    title: str
    _: KW_ONLY
    key: str = ""
    needs_data: bool = True
    """Whether it means nothing to a formula."""
    available: Callable[[Lab], bool] = field(default=lambda lab: True)
    """Whether it has something to show of a lab."""
    in_cycle: Callable[[Lab], bool] = field(default=lambda lab: True)
    """Whether going from panel to panel stops at it. A link can open it either way."""
    uses_h: Callable[[Lab], bool] = field(default=lambda lab: False)
    """Whether h's slider shows while it leads."""
    smallest_h: float = SMALLEST_H
    """Where the arrows stop. Any smaller puts a number with an e in a picture, which a beginner
    may not have met."""
    arrows: Arrows | None = None

    def applies_to(self, lab: Lab) -> bool:
        return (lab.has_data or not self.needs_data) and self.available(lab)


@dataclass(frozen=True)
class PicturePanel(Panel):
    _: KW_ONLY
    wants: Callable[[Lab], tuple[int, int] | None] = field(default=lambda lab: None)
    """The columns and rows that show it well, if they are not a plot's usual ones."""


@dataclass(frozen=True)
class PlotPanel(PicturePanel):
    chart: Callable[[Readout, float], "AnyChart"]
    """Takes the drawing's width over its height."""
    describe: Callable[[Readout], str]


@dataclass(frozen=True)
class FigurePanel(PicturePanel):
    figure: Callable[[Readout, Room], Figure]
    describe: Callable[[Readout], str]
    dragged: Callable[[Lab, float, float], Lab] | None = None
    """Takes the columns and rows that the pointer has moved, which for a click are 0."""


@dataclass(frozen=True)
class TextPanel(Panel):
    paragraphs: Callable[[Readout, int], list[Paragraph]]
    """Takes how far along the inputs or the samples the learner has moved."""
    retitled: Callable[[Lab], str] = lambda _: ""
    """Its title just now, if that is not the usual one."""


def _code(readout: Readout, shift: int) -> list[Paragraph]:
    from descent_tui.lab.code_view import code_view  # not needed at start-up

    return code_view(readout)


def _has_code(lab: Lab) -> bool:
    from descent_tui.lab.python_loop import beyond_plain_python  # not needed at start-up

    return not beyond_plain_python(lab.setup)


def _later(module: str, name: str) -> Callable[..., Any]:
    """A function of a module that start-up does not need."""
    return lambda *given: getattr(import_module(f"descent_tui.lab.{module}"), name)(*given)


def _is_one_neuron(lab: Lab) -> bool:
    layout = lab.setup.problem.layout
    return not layout.hidden and layout.output.neurons == 1


def _is_small_network(lab: Lab) -> bool:
    return lab.setup.problem.layout.output.neurons == 1 and len(lab.plan.names) <= _MOST_IN_A_CHAIN


def _room_for_chain(lab: Lab) -> tuple[int, int]:
    is_small = len(lab.plan.names) <= 3 or (lab.has_data and _is_one_neuron(lab))
    return (72, 10) if is_small else (78, 11)


class _FitForm(NamedTuple):
    chart: Callable[[Readout], "AnyChart"]
    describe: Callable[[Readout], str]
    wants: tuple[int, int] | None = None


_CURVE = _FitForm(fit_chart, describe_fit)
_BOUNDARY = _FitForm(
    _later("charts.boundary", "boundary_chart"),
    _later("charts.boundary", "describe_boundary"),
    (50, 20),
)
_CONFUSION = _FitForm(
    _later("charts.confusion", "confusion_chart"),
    _later("charts.confusion", "describe_confusion"),
    (50, 9),
)


def _fit_form(lab: Lab) -> _FitForm:
    """Unless the learner has chosen, two inputs get a map, if it would be more than a slope."""
    problem = lab.setup.problem
    inputs, labels = problem.data.input_count, len(problem.label_names)
    is_mapped = inputs == 2 and (labels or problem.layout.hidden)
    if inputs > 1 and (is_mapped if lab.plane is None else lab.plane):
        return _BOUNDARY
    return _CONFUSION if labels > 2 or (labels and inputs > 1) else _CURVE


PANELS: dict[str, Panel] = {
    "table": Panel("Table", needs_data=False),
    "fit": PlotPanel(
        "Fit",
        lambda readout, _: _fit_form(readout.lab).chart(readout),
        lambda readout: _fit_form(readout.lab).describe(readout),
        wants=lambda lab: _fit_form(lab).wants,
    ),
    "loss": PlotPanel(
        "Loss", lambda readout, _: loss_chart(readout), describe_loss, needs_data=False
    ),
    "map": PlotPanel("Map", map_chart, describe_map, key="M", available=has_map, needs_data=False),
    "knobs": PlotPanel(
        "Parameters over time",
        lambda readout, _: knobs_chart(readout),
        describe_knobs,
        needs_data=False,
    ),
    "nudge": TextPanel(
        "Nudge", lambda readout, _: nudge_view(readout), needs_data=False, uses_h=lambda lab: True
    ),
    "runs": TextPanel(
        "Results", lambda readout, _: readout.lab.subject.results(readout), needs_data=False
    ),
    "code": TextPanel("Code, with its values", _code, in_cycle=_has_code),
    "flow": TextPanel("Network, from inside", flow_view, available=has_flow),
    "slope": PlotPanel(
        "Slope",
        _later("charts.slope", "slope_chart"),
        _later("charts.slope", "describe_slope"),
        needs_data=False,
        uses_h=lambda lab: lab.chord,
        smallest_h=1e-4,
        wants=lambda lab: (40, 18),
    ),
    "bowl": FigurePanel(
        "Bowl",
        _later("figures.bowl", "bowl_figure"),
        _later("figures.bowl", "describe_bowl"),
        _later("figures.bowl", "dragged_bowl"),
        key="B",
        needs_data=False,
        available=lambda lab: len(lab.plan.names) == 2 or has_map(lab),
        arrows=Arrows("turn", "turn", _later("figures.bowl", "turned")),
        wants=lambda lab: (40, 17),
    ),
    "chain": FigurePanel(
        "Chain",
        _later("figures.chain", "chain_figure"),
        _later("figures.chain", "describe_chain"),
        _later("figures.chain", "clicked_on_chain"),
        needs_data=False,
        available=lambda lab: not lab.has_data or _is_one_neuron(lab) or _is_small_network(lab),
        in_cycle=lambda lab: not Readout(lab).omits("gradient"),
        arrows=Arrows("link back", "next link", _later("figures.chain", "with_next_link")),
        wants=_room_for_chain,
    ),
    "neuron": FigurePanel(
        "Neuron",
        _later("figures.neuron", "neuron_figure"),
        _later("figures.neuron", "describe_neuron"),
        available=lambda lab: _is_one_neuron(lab) and len(lab.setup.names) <= 4,
        in_cycle=lambda lab: False,
        wants=lambda lab: (60, 2 + 4 * len(lab.setup.names)),
    ),
    "network": FigurePanel(
        "Network",
        _later("figures.network", "network_figure"),
        _later("charts.network", "describe_network"),
        _later("charts.network", "clicked_on_neuron"),
        available=lambda lab: len(lab.setup.names) > 2,
        arrows=Arrows("neuron back", "next neuron", _later("charts.network", "with_next_neuron")),
        wants=lambda lab: (50, 20),
    ),
    "square": FigurePanel(
        "Square",
        _later("figures.square", "square_figure"),
        _later("figures.square", "describe_square"),
        in_cycle=lambda lab: False,
        uses_h=lambda lab: True,
        smallest_h=0.01,
        wants=lambda lab: (34, 15),
    ),
    "race": PlotPanel(
        "Race",
        _later("race", "race_chart"),
        _later("race", "describe_race"),
        wants=lambda lab: (46, 16),
        needs_data=False,
        available=lambda lab: bool(lab.race),
    ),
    "standings": TextPanel(
        "Standings",
        _later("race", "standings"),
        retitled=lambda lab: "" if lab.race == "on" else "One racer's step",
        needs_data=False,
        available=lambda lab: bool(lab.race),
    ),
}
PLOT_PANELS = {
    name: each for name, each in PANELS.items() if isinstance(each, PlotPanel | FigurePanel)
}
TEXT_PANELS = {name: each for name, each in PANELS.items() if isinstance(each, TextPanel)}


def leading(lab: Lab) -> Panel | None:
    panel = PANELS.get(lab.lead)
    return panel if panel and panel.applies_to(lab) else None


def shows_h(lab: Lab) -> bool:
    return (panel := leading(lab)) is not None and panel.uses_h(lab)


def available(lab: Lab) -> list[str]:
    return [name for name, panel in PANELS.items() if panel.applies_to(lab)]


def _is_available(view: str, lab: Lab) -> bool:
    return view in PANELS and PANELS[view].applies_to(lab)


def neighbour(lab: Lab, direction: int) -> str:
    """The view after the lead, or before it. Those that the page asked for come first."""
    views = list(dict.fromkeys((*lab.views, *PANELS)))
    if _is_available(lab.lead, lab):
        views = views[::direction]
        after = views.index(lab.lead) + 1
        views = views[after:] + views[:after]
    # The bottom line asks in every frame, so only the panels on the way are tried.
    usable = (view for view in views if _is_available(view, lab))
    return next(view for view in usable if view == lab.lead or PANELS[view].in_cycle(lab))


def wanted(lab: Lab) -> list[str]:
    """The views to show if there is room, most wanted first."""
    views = [view for view in dict.fromkeys((lab.lead, *lab.views)) if _is_available(view, lab)]
    return views or (["fit" if lab.has_data else "slope"] if lab.lead else [])

"""What the screen would show beside a page, in words and numbers."""

from collections.abc import Iterator

from descent_tui.course.marking.sheet import MOST_ROWS
from descent_tui.lab import table
from descent_tui.lab.panels import PANELS, PLOT_PANELS, TEXT_PANELS
from descent_tui.lab.readout import UNKNOWN, Readout
from descent_tui.lab.state import Lab
from descent_tui.text.numbers import number, operand

_MOST_PARAMETERS = 6
_MOST_PANELS = 2
_DRAWN_IN_TEXT = ("code", "flow")


def given(lab: Lab) -> str:
    """The data, the parameters and the rate."""
    if not lab.has_data:
        subject = lab.subject
        return f"{subject.about(lab.plan, briefly=True)}. {subject.about_training(lab.plan)}"
    if lab.nudged == "t" and lab.lead in ("square", "slope", "nudge"):  # it shows no data
        return ""
    readout, data = Readout(lab), lab.setup.data
    facts = []
    if data.input_count == 1 and len(data) <= MOST_ROWS:
        columns = {"x": data.inputs[:, 0], "y": data.targets}
        facts += [f"{name} = {', '.join(map(number, values))}" for name, values in columns.items()]
    is_training = not readout.omits("training")
    if len(readout.names) <= _MOST_PARAMETERS and (is_training or lab.manual):
        facts.append(readout.listed(readout.step.fitted.tolist()))
    if facts and is_training and not lab.manual:
        facts.append(f"η = {number(lab.setup.rate)}")
    return f"{'; '.join(facts)}." if facts else ""


def scaling(lab: Lab, *, in_the_table: bool) -> str:
    """Gradients and updates are those of the scaled inputs, which paper would not show."""
    readout = Readout(lab)
    if not readout.is_scaled or lab.manual or readout.omits("training"):
        return ""
    if len(readout.names) > 2 or len(readout.step.rows) > MOST_ROWS:
        note = "This run is scaled: its gradients and updates are those of the scaled inputs."
        return note if len(readout.names) <= _MOST_PARAMETERS else ""
    stage, step = lab.setup.problem.scaling, readout.step
    rule = f"(x − {operand(float(stage.centres[0]))}) / {number(stage.spreads[0])}"
    if in_the_table:
        return f"This run is scaled: each x below is already {rule}, and w and b go with that x."
    xs = ", ".join(map(number, step.rows.inputs[:, 0]))
    return (
        f"This run is scaled: it trains on {rule} in place of x. For a gradient or an update, use "
        f"x = {xs}; {readout.listed(step.params.tolist())}. To turn a w and b back into the data's "
        f"units, divide w by {number(stage.spreads[0])}, and then take "
        f"{operand(float(stage.centres[0]))} times that from b."
    )


def pictures(lab: Lab) -> Iterator[str]:
    """The page's first panels, as plain mode describes them. `lab` must hide what is asked."""
    readout = Readout(lab)
    views = [view for view in lab.views if PANELS[view].applies_to(lab)]
    for view in views[:_MOST_PANELS]:
        if view in PLOT_PANELS:
            told = PLOT_PANELS[view].describe(readout).replace(f" {UNKNOWN}", " ___")
            yield f"{PANELS[view].title}: {told}"
        elif view == "table":
            yield from _table(readout)
        elif view == "code" == lab.lead:
            listing = (each.text for each in TEXT_PANELS[view].paragraphs(readout, 0))
            yield "\n".join(["```python", *listing, "```"])
        elif view not in _DRAWN_IN_TEXT:
            lines = (each.text.strip() for each in TEXT_PANELS[view].paragraphs(readout, 0))
            known = (" ".join(line.split()) for line in lines if line and UNKNOWN not in line)
            yield f"{PANELS[view].title}: {'; '.join(line.rstrip('.') for line in known)}."


def _table(readout: Readout) -> Iterator[str]:
    """Only where it leads, and is small."""
    lab = readout.lab
    if lab.lead != "table" or len(readout.names) > _MOST_PARAMETERS:
        return
    if not lab.has_data:
        lines = (" ".join(line.text.split()) for line in lab.subject.working(readout))
        yield f"Table: {'; '.join(line for line in lines if line and UNKNOWN not in line)}."
    elif len(readout.step.rows) <= MOST_ROWS:
        weights = readout.weights_from(0, _MOST_PARAMETERS)
        columns = table.columns(readout, slice(0, MOST_ROWS), weights)
        cells = {each.heading[0]: [cell[0] for cell in each.cells] for each in columns}
        known = (f"{name} = {', '.join(row)}" for name, row in cells.items() if UNKNOWN not in row)
        yield f"Table: {'; '.join(known)}."

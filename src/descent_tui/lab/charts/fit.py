"""Fit: the targets and the model's line, on axes that stay fixed."""

from functools import lru_cache

import numpy as np

from descent_tui.core import Dataset, Setup, Trainer
from descent_tui.core.dataset import Matrix, Vector
from descent_tui.datafiles.coding import coding_of
from descent_tui.lab.catalog import Source
from descent_tui.lab.charts.chart import Axis, Chart, Mark, Series
from descent_tui.lab.charts.held_out import HELD_OUT, HELD_OUT_KEY, held_out_dots, shown_held_out
from descent_tui.lab.readout import Readout
from descent_tui.lab.summary import classification
from descent_tui.text.numbers import counted, number, resolving
from descent_tui.text.styled import Line, tinted

_FEW_POINTS = 40
_MOST_MOVING_POINTS = 150
_DOTS_LISTED = 5
_CURVE_POINTS, _POLYNOMIAL_POINTS = 60, 150
_FIRST_SWINGS = 3
_NO_LOSS = 1e-9  # of the loss of a model that ignores its inputs
_MOST_PARTS = 8
_PART_ROLES = ("run2", "run4", "run3", "loss")


@lru_cache(maxsize=8)
def _axes(
    source: Source, data: Dataset, held: Dataset | None, bounds: tuple[float, float] | None
) -> tuple[Axis, Axis]:
    """`bounds` are those of the predictions, if they have any."""
    xs, ys = data.inputs[:, 0], data.targets
    if held is not None:
        xs, ys = np.append(xs, held.inputs[:, 0]), np.append(ys, held.targets)
    y = Axis.around(bounds, 0.1) if bounds else Axis.around(ys, 0.2, towards_zero=True)
    if data.input_count > 1:
        return y, y
    if source.axes and not bounds:
        left, right, bottom, top = source.axes
        if left <= xs.min() and xs.max() <= right and bottom <= ys.min() and ys.max() <= top:
            return Axis(left, right), Axis(bottom, top)
    return Axis.around(xs, 0.25 if len(data) <= 10 else 0.06), y


@lru_cache(maxsize=8)
def _tight_axis(data: Dataset) -> Axis:
    return Axis.around(data.targets, 0, towards_zero=True)


@lru_cache(maxsize=8)
def _with_room_for_swings(y: Axis, run: Trainer, last: int) -> Axis:
    """A lesson's axis is taller for a run whose first updates throw the line out of it."""
    problem = run.setup.problem
    inputs = _some_rows(problem.data).inputs
    lines = (problem.predict(run.at(update).params, inputs) for update in range(1, last + 1))
    if all(y.low <= line.min() and line.max() <= y.high for line in lines):
        return y
    span = y.high - y.low
    return Axis(y.low - 0.3 * span, y.high + 0.85 * span)


@lru_cache(maxsize=8)
def _targets(data: Dataset) -> Series:
    return _dots(data.inputs[:, 0], data.targets, "target")


def _dots(xs: Vector, ys: Vector, role: str) -> Series:
    return Series(xs, ys, role, joined=False, coarse_marker="o", heavy=len(xs) <= _FEW_POINTS)


@lru_cache(maxsize=8)
def _some_rows(data: Dataset, most: int = _MOST_MOVING_POINTS) -> Dataset:
    """Rows spread evenly over the targets, the lowest and the highest among them."""
    if len(data) <= most:
        return data
    ranks = np.linspace(0, len(data) - 1, most).astype(np.intp)
    return data.rows(np.argsort(data.targets)[ranks])


def _drawn_rows(readout: Readout, data: Dataset) -> Dataset:
    """Held-out rows are thinned as much as the training rows, or they would hide those."""
    most = _MOST_MOVING_POINTS * len(data) // len(readout.setup.problem.data)
    return (
        data
        if readout.in_full
        else _some_rows(data, min(max(most, _FEW_POINTS // 2), _MOST_MOVING_POINTS))
    )


@lru_cache(maxsize=8)
def _axis_names(data: Dataset) -> tuple[str, str]:
    coding = coding_of(data)
    return next(code.title for code in coding.codes if code.names), coding.target.title


@lru_cache(maxsize=8)
def _along(setup: Setup, x: Axis) -> Matrix:
    points = _POLYNOMIAL_POINTS if setup.degree > 1 else _CURVE_POINTS
    return np.linspace(x.low, x.high, 2 if setup.problem.is_straight else points)[:, None]


@lru_cache(maxsize=8)
def _exact_line(setup: Setup, x: Axis) -> Series:
    problem = setup.problem
    inputs = np.linspace(x.low, x.high, 30)[:, None]
    ys = problem.predict(problem.bottom, inputs)
    return Series(inputs[:, 0], ys, "exact", joined=False, marker="·")


@lru_cache(maxsize=8)
def _diagonal(axis: Axis) -> Series:
    ends = np.array([axis.low, axis.high])
    return Series(ends, ends, "target", coarse_marker=".")


def whereabouts(ys: Vector, y: Axis, subject: str) -> str | None:
    """Where a line has gone, if little or none of it is in the frame."""
    if not np.isfinite(ys).all():
        return f"{subject} overflowed"
    low, high = float(ys.min()), float(ys.max())
    if low > y.high:
        return f"▲ {subject} is above, up to {number(high, 3)}"
    if high < y.low:
        return f"▼ {subject} is below, down to {number(low, 3)}"
    span = y.high - y.low
    if max(high - y.high, y.low - low) > 2 * span:
        above = high - y.high > y.low - low
        return f"{'▲' if above else '▼'} {subject} runs off to {number(high if above else low, 3)}"
    return None


def fit_chart(readout: Readout) -> Chart:
    lab, setup, step = readout.lab, readout.setup, readout.step
    data, problem, held = setup.problem.data, setup.problem, shown_held_out(readout)
    x, y = _axes(lab.source, data, setup.held_out, problem.prediction_range)
    if data.input_count > 1:
        return _against_targets(readout, x)
    tight_y = None if problem.prediction_range or setup.held_out else _tight_axis(data)
    if lab.source.axes and not lab.manual:
        taller = _with_room_for_swings(y, lab.trainer, min(readout.last, _FIRST_SWINGS))
        y, tight_y = taller, tight_y if taller == y else None
    inputs = _along(setup, x)
    line = problem.predict(step.params, inputs)
    series, marks = _parts(readout, inputs, line), []
    legend: Line = [("● ", "target"), ("data  ", ""), ("━ ", "prediction"), ("model", "")]
    if series:
        legend += [("  ┄ ", _PART_ROLES[0]), ("parts", "")]
    if lab.exact and readout.optimum:
        series.append(_exact_line(setup, x))
        legend += [("  ··", "exact"), (" exact", "")]
    if lab.sticks and not readout.hides("error"):
        rows = _some_rows(data)
        gaps = np.full(len(rows), np.nan)
        ends = np.column_stack([rows.targets, problem.predict(step.params, rows.inputs), gaps])
        series.append(
            Series(np.repeat(rows.inputs[:, 0], 3), ends.ravel(), "error", coarse_marker="|")
        )
        legend += [("  │", "error"), (" error", "")]
    model_line = Series(inputs[:, 0], line, "prediction", coarse_marker="-")
    many = len(data) > _FEW_POINTS
    points = [_targets(data)]
    if held is not None:
        drawn = _drawn_rows(readout, held)
        points.insert(many, held_out_dots(drawn.inputs[:, 0], drawn.targets))
    series += [*points, model_line] if many else [model_line, *points]
    if (point := step.decision_point) is not None and x.low <= point <= x.high:
        marks.append(Mark(point, 0.5, "■", "strong"))
        legend += [("  ■", "strong"), (" 50%", "")]
    if setup.degree > 1:  # a polynomial always runs off somewhere: what matters is at the data
        line = problem.predict(step.params, _some_rows(data).inputs)
    gone = whereabouts(line, y, "The line")
    if whereabouts(line, tight_y or y, "The line") != gone:  # the caption must hold for both
        tight_y = None
    captions = [[(gone, "wrong")] if gone else legend]
    brief = _both_losses(readout) if held is not None and not gone else []
    if brief:
        brief[0] += [("  ", ""), *legend[2:]] if len(legend) > 4 else []
        captions = list(brief)
    if step.scores:
        captions.append(tinted(classification(readout) or ""))
    title = ", ".join([f"Fit: {data.target_name} by {data.input_names[0]}", *_choices(readout)])
    return Chart(
        title,
        x,
        y,
        series,
        marks,
        captions,
        brief_captions=brief,
        tight_y=tight_y,
        axis_names=_axis_names(data),
    )


def _choices(readout: Readout) -> list[str]:
    """The degree and the penalty, which a curve's shape does not tell."""
    setup = readout.setup
    degree = [f"degree {setup.degree}"] if setup.degree > 1 else []
    penalty = setup.model.penalty
    return degree + ([f"{penalty.name} λ = {number(penalty.strength)}"] if penalty else [])


def _both_losses(readout: Readout) -> list[Line]:
    """The key to the two kinds of row, with the loss on each."""
    step = readout.step
    assert step.test

    def shown(loss: float) -> str:
        """A curve through every point leaves a trace of loss, whose digits mean nothing."""
        is_trace = 0 < loss < _NO_LOSS * readout.setup.problem.yardstick
        return (
            "about 0" if is_trace and not readout.hides("loss") else readout.show("loss", loss, 3)
        )

    return [
        [("● ", "target"), (f"training: loss {shown(step.loss)}", "")],
        [("+ ", HELD_OUT), (f"held out: loss {shown(step.test.loss)}", "")],
    ]


def _parts(readout: Readout, inputs: Matrix, line: Vector) -> list[Series]:
    """Each term of the prediction, in the targets' units. They add up to the line."""
    if not readout.setup.model.widths:
        return []
    parts = readout.setup.problem.terms(readout.step.params, inputs)
    with np.errstate(all="ignore"):
        # Each takes the share of the bias that keeps it level with the others, and in the frame.
        parts = parts - parts.mean(axis=1, keepdims=True) + line.mean() / max(1, len(parts))
    return [
        Series(inputs[::2, 0], part[::2], _PART_ROLES[place % 4], coarse_marker=".")
        for place, part in enumerate(parts[:_MOST_PARTS])
    ]


def _against_targets(readout: Readout, axis: Axis) -> Chart:
    data = readout.setup.problem.data
    rows, held = _drawn_rows(readout, data), shown_held_out(readout)
    predictions = readout.setup.problem.predict(readout.step.params, rows.inputs)
    points = [_dots(rows.targets, predictions, "prediction")]
    legend: Line = [("● ", "prediction"), ("ŷ  ", ""), ("━ ", "target"), ("perfect", "")]
    if held is not None:
        held = _drawn_rows(readout, held)
        guesses = readout.setup.problem.predict(readout.step.params, held.inputs)
        points.append(held_out_dots(held.targets, guesses))
        legend[1:2] = [("training  ", ""), *HELD_OUT_KEY]
    if readout.in_full:  # a still picture needs no room for the run's start
        axis = Axis.around(np.concatenate([v for p in points for v in (p.xs, p.ys)]), 0.05)
    gone = whereabouts(predictions, axis, "ŷ")
    captions = [[(gone, "wrong")] if gone else legend]
    if readout.step.scores:
        captions.append(tinted(classification(readout) or ""))
    if len(rows) < len(data):
        captions.append([(f"{len(rows)} of {len(data)} rows", "faint")])
    title = f"Fit: prediction by true {data.target_name}"
    names = (f"true {data.target_name}", f"predicted {data.target_name}")
    return Chart(title, axis, axis, [_diagonal(axis), *points], captions=captions, axis_names=names)


def _course(xs: Vector, predictions: Vector, spread: float) -> str:
    """Where the model's line starts and ends, and its peak if that is in between."""

    def place(row: int) -> str:
        y = float(predictions[row])
        height = resolving(y, spread) if abs(y) > 100 * spread else number(y, 4)
        return f"{height} where x is {resolving(float(xs[row]), float(xs.std()))}"

    order = np.argsort(xs, kind="stable")
    rises = np.diff(predictions[order])
    shapes = {"is flat": rises == 0, "rises": rises >= 0, "falls": rises <= 0}
    shape = next((words for words, holds in shapes.items() if holds.all()), "runs")
    text = f"The model {shape} from {place(order[0])} to {place(order[-1])}."
    return f"{text} It is highest, {place(int(predictions.argmax()))}." if shape == "runs" else text


def describe_fit(readout: Readout) -> str:
    setup, step = readout.setup, readout.step
    data = setup.problem.data
    spread = float(data.targets.std())
    low, high = (resolving(float(y), spread) for y in (data.targets.min(), data.targets.max()))
    text = f"{counted(len(data), 'sample')}, whose targets go from {low} to {high}."
    if data.input_count == 1 and len(data) <= _DOTS_LISTED:
        dots = zip(data.inputs[:, 0].tolist(), data.targets.tolist(), strict=True)
        text += f" The dots: {', '.join(f'{number(y)} at {number(x)}' for x, y in dots)}."
    if (held := shown_held_out(readout)) is not None:
        text += f" {len(held)} more {'is' if len(held) == 1 else 'are'} held out."
    if choices := _choices(readout):
        text += f" The model has {' and '.join(choices)}."
    if readout.hides("prediction"):
        return text
    predictions = setup.problem.predict(step.params, data.inputs)
    if not np.isfinite(predictions).all():
        return f"{text} The predictions have overflowed."
    if data.input_count == 1:
        xs, line = data.inputs[:, 0], predictions
        if setup.degree > 1:  # a polynomial can swing far between the samples
            xs = np.linspace(xs.min(), xs.max(), _POLYNOMIAL_POINTS)
            line = setup.problem.predict(step.params, xs[:, None])
        text += f" {_course(xs, line, spread)}"
    if held is not None and step.test:
        text += f" Its loss on the held-out samples is {readout.show('loss', step.test.loss, 3)}."
    if not readout.hides("error"):
        errors = predictions - data.targets
        worst = float(np.abs(errors).max())
        if worst <= max(1e-9 * float(np.abs(data.targets).max()), 1e-6 * spread):
            return f"{text} It passes through every {'training ' if held else ''}sample."
        text += (
            f" {'In training, it' if held else 'It'} is too low at "
            f"{counted(int((errors < 0).sum()), 'sample')} and too high at "
            f"{int((errors > 0).sum())}; its worst miss is {number(worst, 4)}."
        )
    scored = classification(readout)
    return f"{text} {scored}." if scored else text

"""Sentences on a setup and on how its result compares with the exact fit."""

import math

import numpy as np

from descent_tui import limits
from descent_tui.core import Setup
from descent_tui.core.dataset import numbered
from descent_tui.lab.readout import Readout, run_label
from descent_tui.lab.state import trainer_for
from descent_tui.lab.verdict import judge
from descent_tui.text.numbers import counted, number
from descent_tui.text.styled import Paragraph, say, tinted

_MOST_LISTED = limits.INPUTS + 1


def about_data(setup: Setup) -> str:
    data = setup.data
    inputs = zip(numbered("x", data.input_count), data.input_names, strict=True)
    roles = [*(f"{x} is {name}" for x, name in inputs), f"y is {data.target_name}"]
    if data.labels:
        roles[-1] += f" (0 for {data.labels[0]}, 1 for {data.labels[1]})"
    return f"{data.name}, {counted(len(data), 'row')}: {', '.join(roles)}."


def about_training(setup: Setup) -> str:
    words = [f"{setup.model.name} model", setup.optimizer.describe(), f"rate {number(setup.rate)}"]
    if setup.scale:
        words.append(f"standardised inputs{' and targets' * setup.model.scales_targets}")
    if setup.batched:
        words.append(f"batches of {setup.batch}")
    if setup.freeze_bias:
        words.append("b frozen")
    return f"{'Chosen from the data' if setup.stop_early else 'Training'}: {', '.join(words)}."


def cautions(setup: Setup) -> list[str]:
    """How the file was read, and whatever its data cannot decide."""
    data, optimum = setup.data, setup.problem.optimum
    notes = list(data.notes)
    if optimum is None or not optimum.undecided:
        return notes
    spans = zip(data.input_names, np.ptp(data.inputs, axis=0), strict=True)
    constant = [f'"{name}"' for name, span in spans if span == 0]
    if len(data) == 1:
        return [*notes, "With a single row, every line through it fits exactly; this is one."]
    if constant:
        notes.append(
            f"{' and '.join(constant)} never changes, so the data says nothing about its weight."
        )
    if optimum.undecided > len(constant):
        loose = np.abs(np.diag(optimum.decided)[:-1] - 1) > 1e-6
        named = [
            f'"{name}"' for name, is_loose in zip(data.input_names, loose, strict=True) if is_loose
        ]
        cause = (
            f"There are too few rows for {counted(data.input_count, 'input')}"
            if len(data) <= data.input_count
            else f"{', '.join(name for name in named if name not in constant)} repeat one another"
        )
        notes.append(f"{cause}, so many sets of weights fit equally well; this is one of them.")
    return notes


def introduction(setup: Setup) -> str:
    """What to know of data that has just been opened."""
    notes = [*cautions(setup), about_training(setup)]
    if not setup.model.classifies and set(np.unique(setup.data.targets).tolist()) == {0, 1}:
        notes.append("Every target is 0 or 1, so the logistic model may suit it better.")
    return " ".join([*notes, 'It opens untrained: "end" (E) goes to the result.'])


def gap_to_exact(readout: Readout, digits: int | None = None) -> str | None:
    """The exact fit, and how far the shown one is from it."""
    optimum = readout.optimum
    if optimum is None or readout.hides("loss"):
        return None
    step = readout.step
    best = optimum.nearest(step.fitted) if np.isfinite(step.fitted).all() else optimum.params
    lowest = number(best_loss(readout.setup))
    text = f"Exact fit: {readout.listed(best.tolist(), digits)}, loss {lowest}."
    if optimum.reached_by(step.fitted):
        return f"{text} This run matches it."
    if not math.isfinite(step.loss):
        return text
    noise = np.isclose(step.fitted, best, rtol=1e-13, atol=0)
    gaps = np.where(noise, 0, np.abs(step.fitted - best)).tolist()
    excess = number(max(0, step.loss - optimum.loss), 3)
    return f"{text} This run is off by: {readout.listed(gaps, 3)}, loss {excess}."


def best_loss(setup: Setup) -> float:
    """The exact fit's loss, where mere rounding noise counts as 0."""
    optimum = setup.problem.optimum
    assert optimum
    size = float(np.abs(setup.data.targets).max())
    return 0.0 if math.sqrt(optimum.loss) < 1e-13 * size else optimum.loss


def classification(readout: Readout) -> str | None:
    """A classifier's accuracy and decision point."""
    step = readout.step
    if not readout.setup.model.classifies or readout.hides("prediction"):
        return None
    text = f"{number(100 * step.accuracy, 3)}% right"
    if (point := decision_point(readout)) is not None:
        text += f"; ŷ is 0.5 at x = {number(point, 4)}"
    return text


def decision_point(readout: Readout) -> float | None:
    fitted = readout.step.fitted.tolist()
    if len(fitted) != 2 or not fitted[0] or not math.isfinite(point := -fitted[1] / fitted[0]):
        return None
    return float(point)


def runs(readout: Readout) -> list[Paragraph]:
    """The pinned runs with their final numbers, then this moment beside the exact fit."""
    lab = readout.lab
    lines = []
    for place, setup in enumerate(lab.pinned, 1):
        label = run_label(setup, (*lab.pinned, lab.setup))
        trainer = trainer_for(setup)
        if not readout.hides("future") and trainer.end is not None:
            end = trainer.at(trainer.end)
            knobs = readout.listed(end.fitted.tolist(), 6) + ", " if len(end.params) <= 4 else ""
            word = judge(setup, end.number).word.lower()
            label += f": {word}. After {end.number}: {knobs}loss {number(end.loss, 6)}"
        lines.append(Paragraph(tinted(label), bullet=(f"{place} ", f"run{place}"), tight=True))
    step = readout.step
    knobs = readout.listed(step.fitted.tolist()) + ", " if len(step.params) <= _MOST_LISTED else ""
    now = f"{readout.moment}: {knobs}loss {readout.show('loss', step.loss)}."
    lines.append(Paragraph(tinted(now)))
    for text in (classification(readout), gap_to_exact(readout)):
        lines += [Paragraph(tinted(text), tight=True)] if text else []
    if not readout.omits("optimum"):
        notes = (about_data(lab.setup), about_training(lab.setup), *cautions(lab.setup))
        lines += [say(note, "faint", tight=place > 0) for place, note in enumerate(notes)]
    return lines

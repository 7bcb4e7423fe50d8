"""Sentences on a setup and on how its result compares with the exact fit."""

import math
import re
from functools import lru_cache
from typing import cast

import numpy as np

from descent_tui.core import Dataset, Model, Setup, Step, Trainer
from descent_tui.core.dataset import Matrix, Vector, is_whole, numbered
from descent_tui.core.features.powers import Powers
from descent_tui.lab import fit_report
from descent_tui.lab.data_file import settings_named_in
from descent_tui.lab.obstacles import far_row
from descent_tui.lab.readout import Readout, run_label
from descent_tui.lab.verdict import judge
from descent_tui.text.numbers import as_shown, counted, number, resolving
from descent_tui.text.styled import Line, Paragraph, say, tinted

_MOST_LISTED = 16  # more parameters than this, in one sentence, cannot be read
_ROWS_TRIED = 200
_MOST_CHANCES = 3
_MOST_CODES, _ROWS_PER_CODE = 10, 5
_LAST_DIGITS = 15
_SENSITIVE = 1e6  # in a valley this narrow, the weights say little one by one


def about_data(setup: Setup, *, target_first: bool = False) -> str:
    """`target_first` is for a line that may be cut short, and matters only with several inputs."""
    data, names = setup.data, setup.problem.data.input_names
    inputs = zip(numbered("x", len(names)), names, strict=True)
    renamed = [f"{x} is {name}" for x, name in inputs if name != x or len(names) == 1]
    roles = [*renamed, f"y is {data.target_name}"]
    if data.labels and data.labels[:3] != ("0", "1", "2"):
        roles[-1] += f" ({', '.join(f'{at} for {name}' for at, name in enumerate(data.labels))})"
    if target_first and data.input_count > 1:
        roles.insert(0, roles.pop())
    rows = counted(len(data), "row")
    if (held := setup.held_out) is not None:
        rows += (
            f" (and {len(held)} to test on)" if held is setup.test else f" ({len(held)} held out)"
        )
    return f"{data.name}, {rows}: {', '.join(roles)}."


def about_training(setup: Setup) -> str:
    model = setup.model
    words = [f"{model.name} model", setup.optimizer.describe(), f"rate {number(setup.rate)}"]
    if model.loss.outputs > 1 or (model.widths and model.loss.takes_labels):
        words.insert(1, "softmax" if model.loss.outputs > 1 else "log loss")
    if model.activation != Model().activation:
        words.insert(1, model.activation)
    if len(model.widths) > 1:
        words.insert(1, f"layers of {','.join(map(str, model.widths))}")
    if model.penalty:
        words.insert(1, str(model.penalty))
    if setup.held_out is not None:
        words.append(f"{counted(len(setup.held_out), 'row')} held out")
    if stages := setup.problem.pipeline.words:
        words += [stages.pop(0)] if setup.degree > 1 and len(stages) > 1 else []
        words.append(" and ".join(stages).replace("inputs and standardised", "inputs and"))
    if setup.batched:
        words.append(f"batches of {setup.batch}")
    if setup.freeze_bias:
        words.append("b frozen")
    return f"{'Chosen from the data' if setup.stop_early else 'Training'}: {', '.join(words)}."


def cautions(setup: Setup) -> list[str]:
    """How the file was read, and whatever its data cannot decide."""
    data, optimum = setup.problem.features, setup.problem.optimum
    notes = list(setup.problem.data.notes)
    if isinstance(setup.test, Dataset):
        notes += [f"In {setup.test.name}: {note}" for note in setup.test.notes]
    labels = np.isin(data.targets, (0, 1)).all() and np.ptp(data.targets)
    if labels and setup.problem.is_quadratic:
        notes.append(
            "Every target is 0 or 1, so logistic regression may suit it better (--model logistic)."
        )
    if not (labels or setup.model.loss.takes_labels):
        notes += _may_be_codes(setup)
    if setup.reshape and setup.problem.narrowness > _SENSITIVE:
        notes.append(
            "Some inputs very nearly repeat others. The predictions are sound, but a small "
            "change in the data could change single weights a great deal."
        )
    notes += filter(None, [far_row(setup)])
    if optimum and optimum.partly_exists and setup.stop_early:
        notes.append("A weight with no limit is started far out, so that the others can settle.")
    if optimum is None or not optimum.undecided:
        return notes
    spans = zip(data.input_names, map(np.ptp, data.columns()), strict=True)
    constant = [f'"{name}"' for name, span in spans if span == 0]
    if len(data) == 1:
        return [*notes, "With a single row, every line through it fits exactly; this is one."]
    if len(constant) == 1:
        notes.append(f"{constant[0]} never changes, so the data says nothing about its weight.")
    elif constant:
        notes.append(
            f"{', '.join(constant[:-1])} and {constant[-1]} never change, so the data says nothing "
            "about their weights."
        )
    if optimum.undecided > len(constant):
        count = data.input_count
        kept = np.diag(optimum.decided)[:count]
        if len(optimum.params) > count + 1:  # only the gaps between labels' weights matter
            kept = kept - np.diag(optimum.decided, count + 1)[:count]
        loose = np.abs(kept - 1) > 1e-6
        named = [
            f'"{name}"' for name, is_loose in zip(data.input_names, loose, strict=True) if is_loose
        ]
        repeating = [name for name in named if name not in constant]
        if not repeating and len(data) > count:  # only the labels' shared weights are left open
            return notes
        noun = "feature" if setup.degree > 1 else "input"
        cause = (
            f"There are too few rows for {counted(count, noun)}"
            if len(data) <= data.input_count
            else f"{', '.join(repeating)} repeat one another"
        )
        notes.append(f"{cause}, so many sets of weights fit equally well; this is one of them.")
    return notes


def _may_be_codes(setup: Setup) -> list[str]:
    """A note on targets that are a few whole numbers, each on several rows."""
    data = setup.data
    if len(set(data.targets[:_ROWS_TRIED].tolist())) > _MOST_CODES:  # spares sorting them all
        return []
    values, counts = np.unique(data.targets, return_counts=True)
    are_few = 2 <= len(values) <= min(_MOST_CODES, len(data) / _ROWS_PER_CODE)
    if not (are_few and counts.min() > 1 and is_whole(values)):
        return []
    *firsts, last = (number(value, 15) for value in values.tolist())
    cure = "add --loss log" if setup.model.widths else "use --model logistic"
    return [
        f'"{data.target_name}" is only ever {", ".join(firsts)} or {last}, and is predicted as an '
        f"amount. If those are codes for labels, {cure}."
    ]


def introduction(setup: Setup) -> str:
    """What to know of data that has just been opened."""
    notes = cautions(setup)
    if named := settings_named_in(" ".join(notes)):
        flags = " and ".join(f"--{name}" for name in named)
        notes = [*notes, f'To give {flags} here, go to the end of "setup" (O).']
    return " ".join(
        [*notes, about_training(setup), 'It opens untrained: "end" (E) goes to the result.']
    )


@lru_cache(maxsize=1)
def _features_tried(data: Dataset, degree: int, powers: Powers | None) -> Matrix:
    some = data.rows(slice(None, None, math.ceil(len(data) / _ROWS_TRIED)))
    return (powers or Powers.plain(data, degree)).features(some.inputs)


def digits_to_predict(
    setup: Setup, fitted: Vector, loss: float, least: int | None, powers: Powers | None = None
) -> int | None:
    """How many digits the parameters need for the equation, as printed, to predict what the model
    does. Where inputs are far from 0, w·x and b nearly cancel, and six are not enough."""
    features = _features_tried(setup.problem.data, setup.degree, powers)
    spread, miss = setup.problem.target_spread, math.sqrt(loss)
    # The screen's usual digits give way only where they mislead.
    allowed = max(spread, miss) / 100 if least is None else max(1e-5 * spread, 5e-4 * miss)
    if not (np.isfinite(fitted).all() and 0 < allowed < math.inf):
        return least
    with np.errstate(all="ignore"):
        right = setup.model.predict(fitted, features)
        for digits in (least, *range((least or 6) + 1, 17)):
            printed = np.array([as_shown(value, digits) for value in fitted.tolist()])
            if not np.abs(setup.model.predict(printed, features) - right).max() > allowed:
                return digits
    return 17


def equation(readout: Readout, step: Step, least: int | None = None) -> str:
    """`w 0.44, b 0.12`, in the data's units. Many, or a deep network's, are only counted."""
    if len(step.setup.model.widths) > 1 or len(step.params) > _MOST_LISTED:
        return counted(len(step.params), "parameter")
    digits = digits_to_predict(step.setup, step.fitted, step.loss, least)
    return readout.listed(step.fitted.tolist(), digits)


def details(readout: Readout, least: int | None = None) -> tuple[list[str], list[str]]:
    """The weights under their features' names, as lines to be kept aligned; and then sentences."""
    setup, step = readout.setup, readout.step
    is_named, sentences = len(step.params) > 2 and not setup.model.widths, []
    digits = digits_to_predict(setup, step.fitted, step.loss, least) if is_named else least
    powers, centred = setup.problem.centred_powers, fit_report.centred_params(step)
    if powers and centred is not None and any(powers.centres):
        enough = digits_to_predict(setup, centred, step.loss, least, powers)
        sentences += fit_report.centred_form(setup, centred, enough)
        if digits and digits >= _LAST_DIGITS:
            sentences.append("Predict with that form: the plain weights nearly cancel.")
    if _has_scores(readout):
        sentences += fit_report.scores(step, with_test=not readout.hides("test"))
    return fit_report.named_weights(step, digits) if is_named else [], sentences


def gap_to_exact(readout: Readout, digits: int | None = None) -> str | None:
    """The exact fit, and how far the shown one is from it."""
    optimum = readout.optimum
    if optimum is None or readout.hides("loss"):
        return None
    step, loss = readout.step, readout.setup.objective.loss_name
    best = optimum.nearest(step.fitted) if np.isfinite(step.fitted).all() else optimum.params
    digits = digits_to_predict(readout.setup, best, optimum.loss, digits)
    is_listed = len(best) <= _MOST_LISTED
    knobs = f"{readout.listed(best.tolist(), digits)}, " if is_listed else ""
    text = f"Exact fit: {knobs}{loss} {number(optimum.loss)}."
    if step.converged:
        return f"{text} This run matches it."
    if not math.isfinite(step.loss):
        return text
    noise = np.isclose(step.fitted, best, rtol=1e-15, atol=0)
    gaps = np.where(noise, 0, np.abs(step.fitted - best)).tolist()
    excess = number(max(0, step.run.height(step.state) - optimum.loss), 3)
    off = readout.listed(gaps, 3) if is_listed else f"up to {number(max(gaps), 3)} in a parameter"
    return f"{text} This run is off by: {off}, {loss} {excess}."


def classification(readout: Readout) -> str | None:
    """A classifier's accuracy and decision point."""
    step = readout.step
    if not step.scores or readout.hides("prediction"):
        return None
    text = f"{number(100 * step.accuracy, 3)}% right"
    if (point := step.decision_point) is not None:
        spread = float(readout.setup.problem.data.inputs[:, 0].std())
        far = abs(point) > 100 * spread
        text += f"; ŷ is 0.5 at x = {resolving(point, spread) if far else number(point, 4)}"
    return text


def classification_beside_scores(readout: Readout) -> str | None:
    """The same, unless the scores on training and held-out rows already say all of it."""
    step = readout.step
    is_said = step.test and not readout.hides("test") and _has_scores(readout)
    return None if is_said and step.decision_point is None else classification(readout)


def _has_scores(readout: Readout) -> bool:
    """The lessons on data with a rate of its own come before R² and RMSE."""
    lab = readout.lab
    return not readout.hides("loss") and (lab.source.rate is None or not lab.hidden)


def prediction(readout: Readout, inputs: tuple[float, ...]) -> str:
    """The answer to a learner who asks what the model predicts."""
    problem, lab = readout.setup.problem, readout.lab
    data, spread = problem.data, problem.target_spread
    cells = [number(x, 15) for x in inputs]
    if data.coding and not data.coding.is_plain:
        cells = data.coding.cells(np.array(inputs))
    given = ", ".join(map(" ".join, zip(data.column_names, cells, strict=True)))

    def predicted(step: Step) -> str:
        value = step.predict(*inputs)
        if not isinstance(value, list):
            return resolving(value, spread / 10)
        pairs = sorted(zip(value, problem.label_names, strict=True), key=lambda pair: -pair[0])
        chances = ", ".join(f"{name}: {number(100 * p, 3)}%" for p, name in pairs[:_MOST_CHANCES])
        return f"{pairs[0][1]} ({chances})"

    answer = f"{readout.moment}, for {given}, the predicted {problem.prediction_name} is "
    answer += f"{predicted(readout.step)}."
    if readout.optimum and lab.exact and not readout.optimum.undecided:
        answer += f" The exact fit gives {predicted(lab.trainer.standing_at(problem.bottom))}."
    if not lab.manual and readout.step.number < lab.length:
        answer += " Go to the end of the run for the trained model's."
    return answer


def _paired(text: str) -> Line:
    """No line ends between a name and its number."""
    return tinted(re.sub(r"\b([a-z][\d.]*|loss) (?=[−\d])", "\\1\u00a0", text))


def runs(readout: Readout) -> list[Paragraph]:
    """The pinned runs with their final numbers, then this moment beside the exact fit."""
    lab = readout.lab
    lines = []
    for place, setup in enumerate(lab.pinned, 1):
        label = run_label(setup, (*lab.pinned, lab.setup))
        trainer, last = cast(Trainer, lab.trainers.of(setup)), lab.reach(setup).end
        if not readout.hides("future") and last is not None:
            end = trainer.at(last)
            knobs = f"{equation(readout, end, 6)}, " if len(end.params) <= 4 else ""
            word = judge(trainer, last).word.lower()
            label += f": {word}. After {end.number}: {knobs}loss {number(end.loss, 6)}"
        lines.append(Paragraph(_paired(label), bullet=(f"{place} ", f"run{place}"), tight=True))
    step = readout.step
    weights, sentences = details(readout)
    knobs = "" if weights else f"{equation(readout, step)}, "
    now = f"{readout.moment}: {knobs}loss {readout.show('loss', step.loss)}."
    lines.append(Paragraph(_paired(now)))
    lines += [Paragraph([(line, "")], kind="code", tight=True) for line in weights]
    for text in (classification_beside_scores(readout), *sentences, gap_to_exact(readout)):
        lines += [Paragraph(_paired(text), tight=True)] if text else []
    if not readout.omits("optimum"):
        notes = (about_data(lab.setup), about_training(lab.setup), *cautions(lab.setup))
        lines += [say(note, "faint", tight=place > 0) for place, note in enumerate(notes)]
    return lines

"""A network's own view: one sample goes forward, and its error comes back."""

import numpy as np

from descent_tui.core import Network
from descent_tui.core.dataset import numbered
from descent_tui.lab.readout import Readout
from descent_tui.text.styled import Paragraph, say, tinted


def flow_view(readout: Readout, sample: int) -> list[Paragraph]:
    model, step = readout.setup.model, readout.step
    if not isinstance(model, Network):
        return [say("This view follows a sample through a network. Choose that model to see it.")]
    sample %= len(step.rows)
    row = step.rows.rows(slice(sample, sample + 1))
    hidden, output = model.layers(step.params)
    with np.errstate(all="ignore"):
        sums = (hidden @ row.features)[:, 0]
        activations = model.activations(step.params, row.features)[:, 0]
        prediction = float(model.predict(step.params, row.features)[0])
        error = prediction - float(row.targets[0])
        shares = error * model.passed_back(step.params, activations[:, None])[:, 0]
        parts = output[:-1] * activations

    def short(value: float, mask: str = "") -> str:
        text = readout.show(mask, value, 3)
        return f"({text})" if text.startswith("−") else text

    def result(value: float, mask: str = "") -> str:
        return readout.show(mask, value, 3)

    xs = row.inputs[0].tolist()
    given = ", ".join(f"{x} = {result(v)}" for x, v in zip(numbered("x", len(xs)), xs, strict=True))
    units = " (scaled)" if readout.setup.scale else ""
    forward, back = [], []
    for j, (neuron, a, v) in enumerate(zip(hidden, activations, output, strict=False)):
        terms = [f"{short(w)}·{short(x)}" for w, x in zip(neuron, xs, strict=False)]
        forward.append(
            f"{' + '.join(terms)} + {short(neuron[-1])} = {result(sums[j])} → a{j + 1} = "
            f"{result(a)} → ·{short(v)} = {result(parts[j], 'prediction')}"
        )
        back.append(
            f"d{j + 1} = {short(error, 'error')}·{short(v)}·{short(a)}·(1 − {short(a)}) = "
            f"{result(shares[j], 'product')}"
        )
    total = " + ".join(short(part, "prediction") for part in parts)
    forward.append(f"ŷ = {total} + {short(output[-1])} = {result(prediction, 'prediction')}")
    miss = (
        f"{result(prediction, 'prediction')} − {short(row.targets[0])} = {result(error, 'error')}"
    )
    sections = {
        f"Sample {sample + 1} of {len(step.rows)}{units}: {given}, y = {result(row.targets[0])}": [],
        "Forward: w·x + c → sigmoid a → times v": forward,
        "Backward: d = e·v·a·(1 − a)": [f"e = {miss}", *back],
    }
    paragraphs = []
    for heading, lines in sections.items():
        paragraphs.append(say(heading, "strong", tight=True))
        paragraphs += [
            Paragraph(tinted(line), margin=(" ", ""), kind="formula", tight=True) for line in lines
        ]
    return paragraphs

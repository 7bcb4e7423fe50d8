"""A network's own view: one sample goes forward, and its error comes back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descent_tui.core import Dataset, Network
from descent_tui.core.dataset import Vector, numbered
from descent_tui.lab.readout import Readout
from descent_tui.text.styled import Paragraph, say, tinted

_DIGITS = 3
_LINK = 12


def flow_view(readout: Readout, sample: int) -> list[Paragraph]:
    model, rows = readout.setup.model, readout.step.rows
    if not isinstance(model, Network):
        return [say("This view follows a sample through a network. Choose that model to see it.")]
    sample %= len(rows)
    trip = _Trip(readout, model, rows.rows(slice(sample, sample + 1)))
    units = " (scaled)" if readout.setup.scale else ""
    with np.errstate(all="ignore"):
        return [
            say(f"Sample {sample + 1} of {len(rows)}{units}: {trip.given()}", "strong"),
            say("Forward: sum = w·x + c, a = its sigmoid", "strong", tight=True),
            *_lines(trip.forward_drawing(), "drawing"),
            *_lines(trip.forward_sums(), "formula"),
            say("Backward: d = e·v·a·(1 − a)", "strong", tight=True),
            *_lines(trip.backward_drawing(), "drawing"),
            *_lines(trip.backward_sums(), "formula"),
        ]


def _lines(texts: list[str], kind: str) -> list[Paragraph]:
    role = "formula" if kind == "drawing" else "faint"
    return [
        Paragraph(tinted(text, role), margin=(" ", ""), kind=kind, tight=True) for text in texts
    ]


def _link(label: str) -> str:
    return f" {label} ".ljust(_LINK, "─")


@dataclass(frozen=True)
class _Trip:
    readout: Readout
    model: Network
    row: Dataset

    @cached_property
    def activations(self) -> Vector:
        return self.model.activations(self.readout.step.params, self.row.features)[:, 0]

    @cached_property
    def prediction(self) -> float:
        return float(self.model.predict(self.readout.step.params, self.row.features)[0])

    @cached_property
    def shares(self) -> Vector:
        return self.model.passed_back(self.readout.step.params, self.activations[:, None])[:, 0]

    @property
    def error(self) -> float:
        return self.prediction - float(self.row.targets[0])

    def _show(self, value: float, mask: str = "") -> str:
        return self.readout.show(mask, value, _DIGITS)

    def _operand(self, value: float, mask: str = "") -> str:
        text = self._show(value, mask)
        return f"({text})" if text.startswith("−") else text

    def _neurons(self) -> list[tuple[int, Vector, float, float]]:
        """Each one's number, its weights and bias, its activation and its v."""
        hidden, output = self.model.layers(self.readout.step.params)
        return list(zip(range(1, len(hidden) + 1), hidden, self.activations, output, strict=False))

    def given(self) -> str:
        names = (*numbered("x", self.row.input_count), "y")
        values = (*self.row.inputs[0], self.row.targets[0])
        return ", ".join(f"{n} = {self._show(v)}" for n, v in zip(names, values, strict=True))

    def forward_drawing(self) -> list[str]:
        lines, last = [], self.model.hidden
        for j, neuron, a, v in self._neurons():
            fork = ("x ─" if last == 1 else "x ┬") if j == 1 else "  └" if j == last else "  ├"
            weights = f"w {self._show(neuron[0])}" if len(neuron) == 2 else "weights"
            answer = _link(f"a{j} {self._show(a)}")
            lines.append(
                f"{fork}{_link(weights)}▶{answer}─{_link(f'v {self._show(v)}')}{'┐┤'[j > 1]}"
            )
        end = f"ŷ {self._show(self.prediction, 'prediction')} ◀─┘"
        return [*lines, end.rjust(len(lines[0]))]

    def forward_sums(self) -> list[str]:
        lines, parts = [], []
        for j, neuron, a, v in self._neurons():
            pairs = zip(neuron, self.row.inputs[0], strict=False)
            terms = [f"{self._operand(w)}·{self._operand(x)}" for w, x in pairs]
            total = self._show(float(neuron @ self.row.features[:, 0]))
            lines.append(f"sum {j}: {' + '.join(terms)} + {self._operand(neuron[-1])} ≈ {total}")
            parts.append(self._operand(v * a, "prediction"))
        bias = self._operand(self.readout.step.params[-1])
        return [
            *lines,
            f"ŷ: {' + '.join(parts)} + {bias} ≈ {self._show(self.prediction, 'prediction')}",
        ]

    def backward_drawing(self) -> list[str]:
        lines, last = [], self.model.hidden
        for j, share in enumerate(self.shares.tolist(), 1):
            source = f" e {self._show(self.error, 'error')}"
            fork = "─┬"[last > 1] + source if j == 1 else "┘" if j == last else "┤"
            reached = f"d{j} {self._show(self.error * share, 'product')}".ljust(_LINK)
            lines.append(f"{reached}◀─{_link(f'× {self._show(share)}')}{fork}")
        return lines

    def backward_sums(self) -> list[str]:
        error = self._operand(self.error, "error")
        return [
            f"d{j}: {error}·{self._operand(v)}·{self._show(a)}·(1 − {self._show(a)}) ≈ "
            f"{self._show(self.error * share, 'product')}"
            for (j, _, a, v), share in zip(self._neurons(), self.shares.tolist(), strict=True)
        ]

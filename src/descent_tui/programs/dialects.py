"""How plain Python, NumPy and PyTorch each say the parts of a training program."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from descent_tui.core import Adam, Momentum, Network, Setup, Trainer
from descent_tui.core.dataset import Vector
from descent_tui.programs import loop
from descent_tui.programs.literals import assignment

_SIGMOID = '''\
def sigmoid(z):
    """1 / (1 + exp(-z)), arranged so that exp never overflows."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-abs(z)))'''
_BATCHES = '''\
def batches(x, y):
    """The rows, {size} at a time, shuffled anew for each epoch."""
    for epoch in count():
        order = np.random.default_rng([{seed}, epoch]).permutation(len(y))
        for first in range(0, len(y), {size}):
            rows = order[first : first + {size}]
            yield x[rows], y[rows]'''


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


@dataclass(frozen=True)
class Dialect(ABC):
    setup: Setup
    title: ClassVar[str]
    arguments: ClassVar[str]
    """The data as the script passes it to `train`."""

    @abstractmethod
    def imports(self) -> list[str]: ...

    @abstractmethod
    def functions(self) -> list[str]:
        """What `train` calls."""

    @abstractmethod
    def train(self) -> list[str]:
        """The body of `train`."""

    @abstractmethod
    def prepare(self) -> list[str]:
        """From the lists `xs` and `ys` to `arguments`, in the units that descent works in."""

    @abstractmethod
    def final_loss(self) -> list[str]:
        """From `arguments` and the parameters to `loss`."""

    def constant(self, name: str, values: Vector) -> list[str]:
        return assignment(name, values)

    def printable(self, name: str) -> str:
        return name

    @property
    def single(self) -> bool:
        return self.setup.data.input_count == 1

    @property
    def returned(self) -> str:
        return ", ".join(loop.variables(self.setup))

    def split(self, params: Vector) -> dict[str, Vector]:
        """The flat parameters, by the variable that holds them."""
        model = self.setup.model
        weights = 0 if self.single else slice(-1)
        if not isinstance(model, Network):
            return {"w": params[weights], "b": params[-1]}
        hidden, output = model.layers(params)
        return {"w": hidden[:, weights], "c": hidden[:, -1], "v": output[:-1], "b": output[-1]}

    def starts(self) -> dict[str, Vector]:
        return self.split(Trainer(self.setup).at(0).params)

    def start(self) -> list[str]:
        return [line for pair in self.starts().items() for line in self.constant(*pair)]

    def scaling(self) -> list[str]:
        scaling, inputs = self.setup.problem.scaling, 0 if self.single else slice(None)
        return [
            "# Standardise, so that the loss is a round bowl and not a long valley."
            if self.setup.model.one_bowl
            else "# Standardise, so that no neuron starts on a flat end of its sigmoid.",
            *self.constant("centre", scaling.centres[inputs]),
            *self.constant("spread", scaling.spreads[inputs]),
        ]


class Python(Dialect):
    title = "plain Python"
    arguments = "xs, ys"

    def imports(self) -> list[str]:
        return ["from math import exp, log1p"] if self.setup.model.classifies else []

    def functions(self) -> list[str]:
        return loop.model_functions(self.setup) + loop.optimizer_functions(self.setup)

    def train(self) -> list[str]:
        return [
            *self.start(),
            *loop.memory(self.setup),
            "n = len(xs)",
            "for step in range(steps):",
            *indented([statement.code for statement in loop.body(self.setup)]),
            f"return {self.returned}",
        ]

    def prepare(self) -> list[str]:
        scaled = "xs = [(x - centre) / spread for x in xs]"
        return [*self.scaling(), scaled] if self.setup.scale else []

    def final_loss(self) -> list[str]:
        if self.setup.model.classifies:
            return ["loss = sum(log_loss(w * x + b, y) for x, y in zip(xs, ys)) / len(xs)"]
        return [
            "errs = [w * x + b - y for x, y in zip(xs, ys)]",
            "loss = sum(e * e for e in errs) / len(xs)",
        ]


class NumPy(Dialect):
    title = "NumPy"
    arguments = "x, y"
    library: ClassVar[str] = "np"
    array: ClassVar[str] = "np.asarray"
    sigmoid: ClassVar[str] = "sigmoid"
    log_loss: ClassVar[str] = "np.logaddexp(0, z * (1 - 2 * y)).mean()"

    def imports(self) -> list[str]:
        return [*(["from itertools import count", ""] * self.setup.batched), "import numpy as np"]

    def functions(self) -> list[str]:
        sigmoid = [] if self.setup.model.straight else [_SIGMOID]
        return sigmoid + self.batches() + loop.optimizer_functions(self.setup)

    def batches(self) -> list[str]:
        return [_BATCHES.format(size=self.setup.batch, seed=self.setup.seed)] * self.setup.batched

    def constant(self, name: str, values: Vector) -> list[str]:
        return assignment(name, values, f"{self.array}({{}})" if values.ndim else "{}")

    def printable(self, name: str) -> str:
        arrays = [each for each, values in self.starts().items() if values.ndim]
        return f"{name}.tolist()" if name in arrays else name

    def looping(self) -> list[str]:
        arrays = f"x, y = {self.array}(xs), {self.array}(ys)"
        if self.setup.batched:
            return [arrays, "for step, (x, y) in zip(range(steps), batches(x, y)):"]
        return [arrays, "for step in range(steps):"]

    def forward(self) -> list[str]:
        """As far as `z` for a model that classifies, and otherwise to `errs`."""
        line = "w * x + b" if self.single else "x @ w + b"
        if self.setup.model.classifies:
            return [f"z = {line}"]
        if self.setup.model.one_bowl:
            return [f"preds = {line}", "errs = preds - y"]
        weighted = f"{self.library}.outer(x, w)" if self.single else "x @ w.T"
        return [f"a = {self.sigmoid}({weighted} + c)", "preds = a @ v + b", "errs = preds - y"]

    def backward(self) -> list[str]:
        model = self.setup.model
        twice = "" if model.factor == 1 else f"{model.factor} * "
        lines = ["errs = sigmoid(z) - y"] * model.classifies
        sums = {"w": "(errs @ x)", "b": "errs.sum()"}
        if not model.one_bowl:
            lines.append("d = np.outer(errs, v) * a * (1 - a)  # each neuron's share of the error")
            sums |= {"w": "(d.T @ x)", "c": "d.sum(axis=0)", "v": "(errs @ a)"}
        return lines + [f"d{p} = {twice}{sums[p]} / len(y)" for p in loop.learned(self.setup)]

    def train(self) -> list[str]:
        updates = [statement.code for statement in loop.updating(self.setup)]
        return [
            *self.start(),
            *loop.memory(self.setup),
            *self.looping(),
            *indented(self.forward() + self.backward() + updates),
            f"return {self.returned}",
        ]

    def prepare(self) -> list[str]:
        lines = [f"x, y = {self.array}(xs), {self.array}(ys)"]
        if self.setup.scale:
            lines += [*self.scaling(), "x = (x - centre) / spread"]
        if self.setup.scale and self.setup.model.scales_targets:
            scaling = self.setup.problem.scaling
            lines += [
                *assignment("y_centre", scaling.target_centre),
                *assignment("y_spread", scaling.target_spread),
                "y = (y - y_centre) / y_spread",
            ]
        return lines

    def final_loss(self) -> list[str]:
        loss = self.log_loss if self.setup.model.classifies else "(errs * errs).mean()"
        return [*self.forward(), f"loss = {loss}"]


class Torch(NumPy):
    title = "PyTorch"
    library = "torch"
    array = "torch.as_tensor"
    sigmoid = "torch.sigmoid"
    log_loss = "torch.nn.functional.binary_cross_entropy_with_logits(z, y)"

    def imports(self) -> list[str]:
        return [
            *(super().imports() if self.setup.batched else []),
            "import torch",
            "",
            "torch.set_default_dtype(torch.float64)  # 16 digits, where the default has 7",
        ]

    def functions(self) -> list[str]:
        return self.batches()

    def printable(self, name: str) -> str:
        return f"{name}.tolist()"

    def start(self) -> list[str]:
        learned, lines = loop.learned(self.setup), []
        for name, values in self.starts().items():
            call = "torch.tensor({}, requires_grad=True)" if name in learned else "torch.tensor({})"
            lines += assignment(name, values, call)
        return lines

    def train(self) -> list[str]:
        optimizer, kind, extra = self.setup.optimizer, "SGD", ""
        if isinstance(optimizer, Adam):
            kind, extra = "Adam", f", betas=({optimizer.beta!r}, {optimizer.beta_squares!r})"
        elif isinstance(optimizer, Momentum):
            extra = f", momentum={optimizer.beta!r}"
        learned = ", ".join(loop.learned(self.setup))
        update = ["optimizer.zero_grad()", "loss.backward()", "optimizer.step()"]
        return [
            *self.start(),
            f"optimizer = torch.optim.{kind}([{learned}], lr=rate{extra})",
            *self.looping(),
            *indented(self.final_loss() + update),
            f"return {', '.join(f'{name}.detach()' for name in loop.variables(self.setup))}",
        ]

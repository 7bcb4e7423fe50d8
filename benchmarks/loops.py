"""The same descent through our Python API, and as PyTorch's tutorials write it."""

import math
from functools import partial
from time import perf_counter as now

import torch

from benchmarks.data import samples
from benchmarks.harness import Bench, Figures
from descent_tui.core import Trainer

_RATE = 0.0001
_USUAL_THREADS = torch.get_num_threads()


def updates_a_second(bench: Bench, rows: int, updates: int) -> tuple[float, float]:
    """PyTorch's and ours. PyTorch gets the better of one thread and its usual number."""
    trials = (
        partial(_ours, rows, updates),
        partial(_pytorch, rows, updates, threads=1),
        partial(_pytorch, rows, updates, threads=_USUAL_THREADS),
    )
    for warm_up in trials:
        warm_up()
    ours, *theirs = bench.medians(*trials)
    if not all(math.isclose(ours["w"], other["w"], rel_tol=1e-9) for other in theirs):
        raise ArithmeticError(f"the two loops disagree: {ours} and {theirs}")
    return max(other["speed"] for other in theirs), ours["speed"]


def _ours(rows: int, updates: int) -> Figures:
    trainer = Trainer.of(*samples(rows), rate=_RATE, steps=updates)
    start = now()
    for _ in range(updates):
        trainer.step()
    return {"speed": updates / (now() - start), "w": float(trainer.current.fitted[0])}


def _pytorch(rows: int, updates: int, threads: int) -> Figures:
    torch.set_num_threads(threads)
    inputs, targets = samples(rows)
    x, y = torch.tensor(inputs[:, 0]), torch.tensor(targets)
    w = torch.zeros((), dtype=torch.float64, requires_grad=True)
    b = torch.zeros((), dtype=torch.float64, requires_grad=True)
    start = now()
    for _ in range(updates):
        loss = (w * x + b - y).pow(2).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        with torch.no_grad():
            w -= _RATE * w.grad  # type: ignore[operator]
            b -= _RATE * b.grad  # type: ignore[operator]
            w.grad = b.grad = None
    return {"speed": updates / (now() - start), "w": w.item()}

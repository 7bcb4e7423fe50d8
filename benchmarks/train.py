"""`descent-tui train` on large files: against pandas and scikit-learn, and as the file grows."""

import math
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import whole_process
from benchmarks.data import clean_csv, messy_csv
from benchmarks.harness import COMMAND, Bench, Figures
from benchmarks.report import Row

_STOCK = (sys.executable, str(Path(__file__).with_name("stock_train.py")))
_COLUMNS = ("--x", "x1", "--y", "y")
_WEIGHT = re.compile(r"^Result: \S+ ([\d.]+)", re.MULTILINE)


def rows(bench: Bench) -> Iterator[Row]:
    clean, messy = str(clean_csv(bench.folder, 100_000)), str(messy_csv(bench.folder, 100_000))
    commands = (
        (*_STOCK, clean),
        (COMMAND, "train", clean, *_COLUMNS),
        (*_STOCK, messy, "--european"),
        (COMMAND, "train", messy, *_COLUMNS),
        (COMMAND, "train", str(clean_csv(bench.folder, 1_000_000)), *_COLUMNS),
    )
    trials = [partial(_fit, bench, command) for command in commands]
    for warm_up in trials[:2]:
        warm_up()
    stock_clean, ours_clean, stock_messy, ours_messy, million = bench.medians(*trials)

    for kind, stock, ours in (
        ("clean", stock_clean, ours_clean),
        ("messy", stock_messy, ours_messy),
    ):
        if not math.isclose(stock["w"], ours["w"], rel_tol=1e-5):
            raise ArithmeticError(f"the fits of the {kind} file disagree: {stock} and {ours}")
        figure = f"`train`, {kind} 100,000-row CSV (against pandas + scikit-learn)"
        yield Row(figure, "ms", stock["ms"], ours["ms"], at_most=0.5)
    for what, unit in (("time", "ms"), ("peak memory", "MiB")):
        figure = f"`train`, {what} at 1,000,000 rows (against ours at 100,000)"
        yield Row(figure, unit, ours_clean[unit], million[unit], at_most=10)


def _fit(bench: Bench, command: Sequence[str]) -> Figures:
    outcome = whole_process.run(command, bench.new_home())
    (weight,) = _WEIGHT.findall(outcome.output)
    return {"ms": outcome.ms, "MiB": outcome.peak_mib, "w": float(weight)}

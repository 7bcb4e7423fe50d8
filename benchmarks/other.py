"""Plain mode and the short commands. These have no baseline and no target."""

from collections.abc import Iterator
from functools import partial

from benchmarks import whole_process
from benchmarks.harness import COMMAND, FULL_PAGE, Bench, Figures
from benchmarks.presses import ENTER, STEPS, come_to_rest, median_press
from benchmarks.report import Row

_LEARNERS_PROGRAM = """
def train(xs, ys, rate, steps):
    w = b = 0.0
    for _ in range(steps):
        errors = [w * x + b - y for x, y in zip(xs, ys)]
        w -= rate * 2 * sum(e * x for e, x in zip(errors, xs)) / len(xs)
        b -= rate * 2 * sum(errors) / len(xs)
    return w, b
"""


def rows(bench: Bench) -> Iterator[Row]:
    program = bench.folder / "mine.py"
    program.write_text(_LEARNERS_PROGRAM, encoding="utf-8")
    commands = {
        "`--version`": ["--version"],
        "`train study`": ["train", "study"],
        "`code study`": ["code", "study"],
        "`check` of a right program": ["check", str(program)],
        "`course check`": ["course", "check"],
        "`report`": ["report"],
    }
    home = bench.new_home(FULL_PAGE)

    def run_commands() -> Figures:
        return {
            figure: whole_process.run([COMMAND, *arguments], home).ms
            for figure, arguments in commands.items()
        }

    for figures in bench.medians(partial(_plain_mode, bench), run_commands):
        for figure, taken in figures.items():
            yield Row(figure, "ms", None, taken)


def _plain_mode(bench: Bench) -> Figures:
    with bench.ours("--plain", page=FULL_PAGE) as terminal:
        start = 1e3 * (terminal.wait_for_text("\n> ") - terminal.started)
        come_to_rest(terminal)
        step = median_press(terminal, [key + ENTER for key in STEPS], f"{len(STEPS)} updates")
    return {"plain mode: start to the prompt": start, "plain mode: a step": step}

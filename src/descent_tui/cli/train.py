"""`descent-tui train`."""

import argparse
import json
import sys
from collections.abc import Iterator

from descent_tui.cli.labs import formula_from, trained, untrained_lab_from
from descent_tui.cli.output import ProgressBar, terminal_for
from descent_tui.cli.train_files import check_plot, rows_to_predict, save_plot
from descent_tui.core import Status
from descent_tui.lab import export, fit_report, summary, table
from descent_tui.lab.predictions import Predictions
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.lab.verdict import CHOSEN, judge
from descent_tui.text.charset import Spell
from descent_tui.text.numbers import counted, number
from descent_tui.text.styled import plain

_ROWS, _WEIGHTS = 10, 3
_UPDATES_WORKED = 10


def run(args: argparse.Namespace) -> int:
    if args.plot:
        check_plot(args)
    if formula_from(args) is not None:
        from descent_tui.cli import train_formula

        return train_formula.run(args)
    lab = untrained_lab_from(args)
    new_rows = rows_to_predict(args, lab) if args.predict else None
    lab = trained(lab)
    readout = Readout(lab.at(lab.length))
    status, spell = lab.trainer.status(lab.length), terminal_for(args).spell
    judged = judge(lab.trainer, lab.length)
    predictions = Predictions.of(readout.step, new_rows) if new_rows else None
    if args.plot:
        save_plot(args, readout.lab)
    if predictions and args.format != "json":
        predictions.write(sys.stdout)
        unsettled = [judged.sentence] if status is Status.STOPPED else []
        tested = fit_report.scores(readout.step, with_test=True) if readout.step.test else []
        for note in (*summary.cautions(lab.setup), *tested, *predictions.notes, *unsettled):
            print(spell(note), file=sys.stderr)
    elif args.format == "table":
        for line in _report(readout, status, spell):
            print(spell(line))
    elif args.format == "json":
        result = export.result(readout)
        result["notes"] = [*result["notes"], *filter(None, [fit_report.leak(lab.setup)])]
        if predictions:
            result |= {**predictions.fields(), "notes": [*result["notes"], *predictions.notes]}
        print(json.dumps(result, allow_nan=False))
    else:
        with ProgressBar("Writing") as progress:
            quiet = sys.stdout.isatty()
            export.write_run(
                sys.stdout, lab.setup, lab.length, (lambda _: None) if quiet else progress
            )
        for note in summary.cautions(lab.setup):
            print(spell(note), file=sys.stderr)
    if (predictions or args.format != "table") and status is Status.DIVERGED:
        print(spell(judged.sentence), file=sys.stderr)
    return int(status is Status.DIVERGED)


def _report(readout: Readout, status: Status, spell: Spell) -> Iterator[str]:
    setup, step = readout.setup, readout.step
    yield summary.about_data(setup)
    yield from summary.cautions(setup)
    yield summary.about_training(setup)
    lab, last = readout.lab, step.number
    for update in range(last) if last <= _UPDATES_WORKED else (0, last - 1):
        yield ""
        yield f"Update {update + 1}{', in scaled units' if setup.scale else ''}:"
        yield from _working(Readout(lab.at(update)), spell)
    yield ""
    yield f"{readout.moment}:"
    if not last:
        yield from _working(readout, spell)
    # Six digits are what converging promises. Any other run is given in full, to reproduce.
    digits = 6 if status is Status.CONVERGED else 12
    fitted = summary.equation(readout, step, digits)
    yield f"Result: {fitted}, loss {number(step.loss, digits)}"
    weights, sentences = summary.details(readout, digits)
    yield from (f"  {line}" for line in weights)
    if scored := summary.classification_beside_scores(readout):
        yield f"{scored}."
    yield from sentences
    if gap := summary.gap_to_exact(readout, 6):
        yield gap
    judged = judge(lab.trainer, last)
    yield judged.sentence
    if judged.curable and not judged.better_rate and lab.source.rate is None:
        yield from _left_to_choose(lab)


def _working(readout: Readout, spell: Spell) -> Iterator[str]:
    count = len(readout.step.rows)
    weights = range(min(len(readout.names) - 1, _WEIGHTS))
    *rows, totals = map(plain, table.grid(table.columns(readout, slice(_ROWS), weights), spell))
    yield from rows
    if count > _ROWS:
        yield f"  … and {counted(count - _ROWS, 'more row')}"
    yield totals
    yield from (f"  {plain(line)}" for line in table.working(readout, weights))
    yield from (f"  {note}" for note in table.unit_notes(readout, weights))


def _left_to_choose(lab: Lab) -> Iterator[str]:
    """The options that keep the inputs from being scaled and a run from being chosen."""
    flags = [f"--{name}" for name in CHOSEN if name in lab.options and name != "reshape"]
    flags += [f"--no-{name}" for name in ("scale", "reshape") if lab.options.get(name) == "off"]
    if flags:
        yield f"Leave out {' and '.join(flags)} to have the inputs scaled and a rate chosen."

"""From a command's DATA and setup options to a lab."""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from descent_tui import datafiles
from descent_tui.cli.output import ProgressBar
from descent_tui.errors import InputError
from descent_tui.lab.catalog import USUAL_DATA, Source, built_in
from descent_tui.lab.configuring import read_for
from descent_tui.lab.data_file import DataFile
from descent_tui.lab.hills import HILLS
from descent_tui.lab.options import SETUP_OPTIONS, Options, switch
from descent_tui.lab.other_rows import with_test_rows
from descent_tui.lab.state import Lab
from descent_tui.text.safe import quoted


def formula_from(args: argparse.Namespace) -> str | None:
    """What --function gives, or a built-in formula's name in DATA's place. A file's name wins."""
    is_hill = args.data in HILLS and not Path(args.data).is_file()
    if args.function is None and not is_hill:
        return None
    if args.function is not None and args.data is not None:
        raise InputError(f"Give {quoted(args.data)} or --function, not both.")
    for name in ("x", "y", "sheet", "decimal", "encoding", "missing"):
        if getattr(args, name):
            raise InputError(f"--{name} is for reading a file, and means nothing to a formula.")
    return str(args.data if is_hill else args.function)


def options_from(args: argparse.Namespace) -> Options:
    given = {name: getattr(args, name) for name in SETUP_OPTIONS if getattr(args, name) is not None}
    if (formula := formula_from(args)) is not None:
        given["function"] = formula
    return {name: switch(v) if isinstance(v, bool) else v for name, v in given.items()}


def table_from(args: argparse.Namespace) -> datafiles.Table | None:
    """The table that DATA names, or None for a built-in set with no options on reading it."""
    if formula_from(args) is not None:
        return None
    name, catalog = USUAL_DATA if args.data is None else args.data, built_in()
    if name in catalog and not (args.x or args.y or args.sheet or args.encoding or args.missing):
        return None
    choices = {"sheet": args.sheet, "encoding": args.encoding, "missing": args.missing}
    with ProgressBar("Reading") as progress:
        if name == "-":
            if args.command != "train":
                raise InputError("Only train reads standard input. Save the data as a file.")
            stream = sys.stdin.buffer
            return datafiles.read_stream(stream, "standard input", progress=progress, **choices)
        if name.isalpha() and name not in catalog and not Path(name).exists():
            known = ", ".join(catalog.descriptions())
            raise InputError(
                f"There is no file called {quoted(name)}. The built-in data sets are: {known}. "
                f"The built-in formulas are: {', '.join(HILLS)}."
            )
        is_formula = set(name) & set("^²*+") and not Path(name).suffix[1:].isalpha()
        if is_formula and not Path(name).exists():
            raise InputError(
                f"There is no file called {quoted(name)}. Put --function before a formula."
            )
        return datafiles.read_table(path_from(args), progress=progress, **choices)


def source_from(args: argparse.Namespace, table: datafiles.Table | None) -> Source:
    source = _data_from(args, table)
    with ProgressBar("Reading") as progress:
        return with_test_rows(source, args.test, built_in(), Path, progress)


def _data_from(args: argparse.Namespace, table: datafiles.Table | None) -> Source:
    name, catalog = args.data or USUAL_DATA, built_in()
    if table is None:
        return catalog.source(USUAL_DATA if name in HILLS else name)
    with ProgressBar("Reading") as progress:
        read = partial(table.dataset, args.x, args.y, decimal=args.decimal, progress=progress)
        data = read_for(options_from(args), read)
    file = DataFile(path_from(args), tuple(args.x), table.sheet, args.decimal)
    if name in catalog:
        return replace(catalog.source(name), data=replace(data, name=name), axes=None, file=file)
    return Source(data, file=file)


def path_from(args: argparse.Namespace) -> Path:
    name, catalog = USUAL_DATA if args.data is None else args.data, built_in()
    return catalog.path(name) if name in catalog else Path(name)


def lab_from(args: argparse.Namespace) -> Lab:
    """The lab, with its whole run worked out."""
    return trained(untrained_lab_from(args))


def untrained_lab_from(args: argparse.Namespace) -> Lab:
    return Lab.of(source_from(args, table_from(args)), options_from(args))


def trained(lab: Lab) -> Lab:
    with ProgressBar("Training") as progress:
        while not (lab := lab.trained(0.1)).is_trained:
            progress(lab.length / lab.planned)
    return lab

"""The lab on its own file, read with other inputs, another encoding or other marks for a gap."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from descent_tui import datafiles
from descent_tui.datafiles import ReportFraction, Table
from descent_tui.datafiles.coding import FileCoding
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Catalog, Source
from descent_tui.lab.configuring import read_for
from descent_tui.lab.data_file import DataFile
from descent_tui.lab.options import Options
from descent_tui.lab.other_rows import with_test_rows
from descent_tui.lab.state import Lab


def marks_in(text: str) -> tuple[str, ...]:
    """`-200;unknown`. A comma may be part of a number."""
    return tuple(filter(None, map(str.strip, text.split(";"))))


def table_at(
    file: DataFile,
    name: str,
    encoding: str | None,
    missing: tuple[str, ...],
    progress: ReportFraction | None = None,
) -> Table:
    if isinstance(file.place, str):
        return datafiles.read_text(file.place, name, missing=missing)
    return datafiles.read_table(
        file.place, sheet=file.sheet, encoding=encoding, missing=missing, progress=progress
    )


def coding_of(source: Source) -> FileCoding:
    coding = (source.original or source.data).coding
    assert isinstance(coding, FileCoding)
    return coding


def _read_again(
    source: Source,
    settings: tuple[tuple[str, str], ...],
    options: tuple[tuple[str, str], ...],
    progress: ReportFraction | None = None,
) -> Source:
    file, given = source.file, dict(settings)
    if file is None:
        raise InputError(
            f"{settings[0][0]} is for reading a file, and {source.data.name} comes from none."
        )
    coding = coding_of(source)
    if "x" in given:
        file = replace(file, x=(given["x"],) if given["x"] else ())
        source = replace(source, axes=None)
    elif "encoding" in given or not file.x:  # the names may change, but the places do not
        file = replace(file, x=tuple(code.column for code in coding.codes))
    encoding = given.get("encoding", coding.format.encoding) or None
    missing = marks_in(given["missing"]) if "missing" in given else coding.format.missing
    table = table_at(file, source.data.name, encoding, missing, progress)
    target = coding.target.column
    read = partial(table.dataset, file.x, target, decimal=file.decimal, progress=progress)
    data = replace(read_for({"model": source.model, **dict(options)}, read), name=source.data.name)
    return replace(source, data=data, file=file, original=None, test_sets=())


_read_once = lru_cache(maxsize=8)(_read_again)


def reread(
    lab: Lab,
    settings: Options,
    catalog: Catalog,
    changes: Mapping[str, str | None] | None = None,
    locate: Callable[[str], Path] | None = None,
    progress: ReportFraction | None = None,
) -> Lab:
    """A new run, with the same panels. `changes` are to its options, as they may suit only the new
    data. `locate` finds a file of rows to test on."""
    merged = {**lab.options, **({"start": None} if "x" in settings else {}), **(changes or {})}
    options = {name: text for name, text in merged.items() if text is not None}
    if "function" in options:
        raise InputError(
            f"{next(iter(settings))} is for reading a file, and means nothing to a formula."
        )
    asked = lab.source, tuple(settings.items()), tuple(options.items())
    # A link gives the same rows each time, so that its page trains only once.
    source = _read_again(*asked, progress) if progress else _read_once(*asked)
    source = with_test_rows(source, options.get("test"), catalog, locate)
    return lab.on_other_data(source, options)

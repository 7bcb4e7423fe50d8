"""Opening data: a built-in set, pasted rows, or a file whose sheet and columns are asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from rich.cells import cell_len, set_cell_size

from descent_tui import datafiles
from descent_tui.datafiles import Column, ColumnsNeeded, DecimalNeeded, Table
from descent_tui.datafiles.columns import means_all
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Menu, Mode, Prompt
from descent_tui.desk.jobs import Job
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.configuring import model_for_labels, read_for
from descent_tui.lab.data_file import DataFile, settings_named_in
from descent_tui.lab.hills import HILLS
from descent_tui.lab.options import Options
from descent_tui.lab.other_rows import with_test_rows
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import introduction
from descent_tui.text.safe import printable
from descent_tui.text.styled import TICKED, UNTICKED, Line, say

_PREVIEW_ROWS = 4
_PREVIEW_WIDTH = 10
_NAME_WIDTH = 30
_SELDOM_PREDICTED = {"id", "index", "year", "yr", "month", "day", "date"}
FILE_PROMPTS = {
    "x": "Input columns, such as a,b or 1-3 or all",
    "missing": "Values that mark a gap, such as -200;unknown",
    "encoding": "Encoding, such as cp1251 or shift_jis",
}
_WAYS_OUT = {"missing": "Give the values that mark a gap", "encoding": "Give the file's encoding"}


def _way_out(desk: Desk, name: str, retry: Callable[[str], None]) -> Item:
    """Takes the place of a command line's option, before the file is open."""

    def ask() -> None:
        desk.dialogs.ask(Prompt(FILE_PROMPTS[name], lambda text: retry(text.strip()), Mode.TEXT))

    return Item([(_WAYS_OUT[name], "link")], ask)


def _open_file(desk: Desk, path: Path, encoding: str = "") -> None:
    def work(progress: datafiles.ReportFraction) -> Table | InputError:
        try:
            return datafiles.read_table(path, encoding=encoding or None, progress=progress)
        except InputError as error:
            return error

    def settle(result: Table | InputError) -> None:
        if isinstance(result, Table):
            Opening(desk, result).begin(path)
        elif "encoding" in settings_named_in(str(result)):
            item = _way_out(desk, "encoding", partial(_open_file, desk, path))
            desk.dialogs.offer(Menu(printable(path.name), [item], [say(str(result))], wide=True))
        else:
            raise result

    desk.dialogs.start(Job(f"Reading {printable(path.name)}", work, settle))


def open_menu(desk: Desk) -> None:
    def ask_path() -> None:
        desk.dialogs.ask(
            Prompt(
                "File to open",
                lambda text: _open_file(desk, desk.session.host_path(text)),
                Mode.TEXT,
            )
        )

    def pasted(text: str) -> None:
        Opening(desk, datafiles.read_text(text, "your pasted rows"), place=text).load()

    def ask_rows() -> None:
        desk.dialogs.close()
        desk.dialogs.ask(Prompt("Paste rows from a spreadsheet", pasted, Mode.TABLE))

    def listed(key: str) -> None:
        try:
            _show(desk, Lab.of(catalog.source(key)))
        except (ColumnsNeeded, DecimalNeeded):
            Opening(desk, catalog.table(key)).begin(catalog.path(key))

    def on_hill(key: str) -> None:
        _show(desk, Lab.of(desk.lab.source, {"function": key}))

    catalog = desk.session.course.catalog
    items = [Item([("Rows pasted from a spreadsheet", "link")], ask_rows)]
    if desk.session.may_touch_files:
        items.insert(0, Item([("A file: CSV, TSV, xlsx or ods", "link")], ask_path))
    items += waiting_edits(desk)
    for key, about in catalog.descriptions().items():
        label = [(printable(key), "strong"), (f"  {printable(about)}", "faint")]
        items.append(Item(label, partial(listed, key)))
    for key, hill in HILLS.items():
        label = [(key, "strong"), (f"  a formula: {hill.about}", "faint")]
        items += [] if key in catalog else [Item(label, partial(on_hill, key))]
    intro = [say("The built-in data sets are invented.", "faint")]
    desk.dialogs.offer(Menu("Open data", items, intro, wide=True, ask_rows=ask_rows))


def waiting_edits(desk: Desk) -> list[Item]:
    """An item for each edited data set that has been put away, which opens it again."""

    def reopen(lab: Lab) -> None:
        desk.read(None)
        desk.set_lab(lab.without_lesson())

    return [
        Item(
            [(f"Go back to your edited {printable(lab.setup.data.name)}", "link")],
            partial(reopen, lab),
        )
        for lab in desk.edits.waiting
    ]


def _likeness_to_a_target(column: Column) -> tuple[bool, bool, bool, int]:
    """The last column of numbers, unless it only says when or which a row is."""
    name = column.name.lower()
    last_word = name.replace("_", " ").rpartition(" ")[2]
    return name == "y", last_word not in _SELDOM_PREDICTED, column.holds_numbers, column.number


def _show(desk: Desk, lab: Lab) -> None:
    desk.session.permitted(lab)  # refused before the lesson is put away
    desk.read(None)
    desk.set_lab(lab)
    desk.dialogs.tell_too(introduction(lab.setup) if lab.has_data else "")


@dataclass(frozen=True)
class Opening:
    """A table on its way into the lab, and what has been settled about it so far."""

    desk: Desk
    table: Table
    options: Options = field(default_factory=dict)
    x: tuple[str | Column, ...] = ()
    y: str | Column | None = None
    decimal: Literal["point", "comma"] | None = None
    place: Path | str = ""
    """The file, or the pasted rows."""

    @property
    def _file(self) -> DataFile:
        return DataFile(self.place, self.x, self.table.sheet, self.decimal)

    def _read_again(self, name: str, text: str) -> None:
        """With another encoding, or other marks for a gap."""
        from descent_tui.lab.rereading import marks_in, table_at  # seldom needed

        def go_on(table: Table) -> None:
            if name == "missing" and self.x:
                replace(self, table=table).load()
            else:
                replace(self, table=table, x=(), y=None)._columns()

        table = self.table
        encoding = (text or None) if name == "encoding" else table.encoding
        missing = (*table.missing, *(marks_in(text) if name == "missing" else ()))
        work = partial(table_at, self._file, table.name, encoding, missing)
        self._ask_target()  # to come back to, should that be of no use
        self.desk.dialogs.start(Job(f"Reading {table.name}", work, go_on))

    def _ways_out(self, advice: str) -> list[Item]:
        names = settings_named_in(advice)
        return [_way_out(self.desk, name, partial(self._read_again, name)) for name in names]

    def _ask(self, question: str, items: list[Item], cursor: int = 0) -> None:
        title = ", sheet ".join(map(printable, filter(None, (self.table.name, self.table.sheet))))
        still = self.desk.lab.setup.data.name if self.desk.lab.has_data else "the formula"
        kept = f"Nothing was opened: this is still {still}. Press o to open."
        intro = [say(question), *(say(caution, "faint") for caution in self.table.cautions)]
        self.desk.dialogs.offer(Menu(title, items, intro, cursor, wide=True, on_leaving=kept))

    def begin(self, path: Path) -> None:
        """Ask for the sheet, if there is a choice, and then for the columns."""
        opening = replace(self, place=path)

        def read(sheet: str) -> None:
            self.begin(path)  # to come back to, should that sheet be of no use
            self.desk.dialogs.start(
                Job(
                    f"Reading {printable(sheet)}",
                    lambda progress: datafiles.read_table(
                        path, sheet=sheet, missing=self.table.missing, progress=progress
                    ),
                    lambda table: replace(opening, table=table)._columns(),
                )
            )

        if len(self.table.sheets) < 2:
            opening._columns()
            return
        items = [Item([(printable(name), "")], partial(read, name)) for name in self.table.sheets]
        self._ask("Which sheet?", items)

    def _columns(self) -> None:
        columns = self.table.columns
        has_words = any(not (each.holds_numbers or each.date_step) for each in columns)
        if (len(columns) > 2 or (has_words and not self.options)) and not self.y:
            self._ask_target()
        else:
            self.load()

    def load(self) -> None:
        def work(progress: datafiles.ReportFraction) -> Lab | InputError:
            settled = partial(self.table.dataset, self.x, self.y, decimal=self.decimal)
            try:
                data = read_for(self.options, partial(settled, progress=progress))
            except (ColumnsNeeded, DecimalNeeded) as question:
                return question
            except InputError as error:
                if not settings_named_in(str(error)):
                    raise
                return error
            session, test = self.desk.session, self.options.get("test")
            source = Source(data, file=self._file)
            source = with_test_rows(source, test, session.course.catalog, session.host_path)
            return Lab.of(source, self.options)

        self.desk.dialogs.start(Job(f"Reading {self.table.name}", work, self.settle))

    def settle(self, result: Lab | InputError) -> None:
        """Show the lab, or ask what stands in its way."""
        if isinstance(result, Lab):
            _show(self.desk, result)
        elif isinstance(result, DecimalNeeded):
            items = [
                Item([("A point, as in 1,234.5", "")], replace(self, decimal="point").load),
                Item([("A comma, as in 1.234,5", "")], replace(self, decimal="comma").load),
            ]
            self._ask(f"{result.doubt} Which mark starts the decimals?", items)
        elif not isinstance(result, ColumnsNeeded):
            items = [
                *self._ways_out(str(result)),
                Item([("Choose other columns", "link")], self._ask_target),
            ]
            self._ask(str(result), items)
        elif isinstance(self.y, Column):
            raise result
        else:
            self._ask_target()

    def _previews(self) -> dict[Column, Line]:
        """Each column's name and its first few cells."""

        def short(cell: str) -> str:
            if cell_len(cell) <= _PREVIEW_WIDTH:
                return set_cell_size(cell, _PREVIEW_WIDTH)
            return set_cell_size(cell, _PREVIEW_WIDTH - 3) + "..."

        columns, rows = self.table.columns, self.table.preview(_PREVIEW_ROWS)
        longest = min(_NAME_WIDTH, max(cell_len(column.name) for column in columns))
        return {
            column: [
                (column.name, "strong" if column.is_numeric else ""),
                (" " * max(2, longest + 2 - cell_len(column.name)), ""),
                (" ".join(short(row[column.number - 1]) for row in rows).rstrip(), "faint"),
            ]
            for column in columns
        }

    def _ask_target(self) -> None:
        def choose(column: Column) -> None:
            usual = {} if column.holds_numbers else {"model": model_for_labels(self.options)}
            options = {**usual, **self.options}
            replace(self, x=(), y=column, options=options)._ask_inputs(1)

        items = [Item(label, partial(choose, column)) for column, label in self._previews().items()]
        items += self._ways_out(" ".join(self.table.cautions))
        likeliest = max(self.table.columns, key=_likeness_to_a_target)
        question = "Which column should the model predict? That is the target, y."
        self._ask(question, items, likeliest.number - 1)

    def _ask_inputs(self, cursor: int) -> None:
        def toggle(column: Column, place: int) -> None:
            others = tuple(each for each in self.x if each != column)
            replace(self, x=others if column in self.x else (*others, column))._ask_inputs(place)

        def finish() -> None:
            if not self.x:
                raise InputError("Tick at least one input first.")
            self._ask_inputs(0)  # to come back to, should a column turn out to be unusable
            self.load()

        def use_all() -> None:
            self._ask_inputs(0)
            replace(self, x=("all",)).load()

        assert isinstance(self.y, Column)
        items = [Item([("Done: train on the ticked columns", "link")], finish)]
        for column, label in self._previews().items():
            if column.values and column != self.y:
                box = TICKED if column in self.x else UNTICKED
                items.append(Item([box, *label], partial(toggle, column, len(items))))
        if len(items) > 2 and means_all("all", self.table.columns):
            items.append(Item([("Train on every usable column", "link")], use_all))
        items.append(Item([("Choose another target", "link")], self._ask_target))
        self._ask(
            f"Predict {self.y.name} from which? Tick one or more, then pick Done.", items, cursor
        )

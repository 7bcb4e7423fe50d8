"""Opening data: a built-in set, pasted rows, or a file whose sheet and columns are asked for."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from rich.cells import cell_len, set_cell_size

from descent_tui import datafiles
from descent_tui.datafiles import Column, ColumnsNeeded, DecimalNeeded, Progress, Table
from descent_tui.desk.desk import Desk
from descent_tui.desk.dialogs import Item, Job, Menu, Prompt
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.options import Options, takes_labels
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import about_training, cautions
from descent_tui.text.safe import printable
from descent_tui.text.styled import Line, Paragraph, say

_PREVIEW_ROWS = 4
_PREVIEW_WIDTH = 10


def open_menu(desk: Desk) -> None:
    def ask_path() -> None:
        desk.prompt = Prompt(
            "File to open", lambda text: _read(desk, desk.session.host_path(text)), "text"
        )

    def pasted(text: str) -> None:
        Opening(desk, datafiles.read_text(text, "your pasted rows"), {}).load()

    def ask_rows() -> None:
        desk.prompt = Prompt("Paste rows from a spreadsheet", pasted, "rows")

    items = [
        Item([("A file: CSV, TSV, xlsx or ods", "link")], ask_path)
    ] * desk.session.may_touch_files
    items.append(Item([("Rows pasted from a spreadsheet", "link")], ask_rows))
    for key, about in desk.session.course.catalog.descriptions().items():
        label = [(printable(key), "strong"), (f"  {printable(about)}", "faint")]
        items.append(Item(label, partial(_open_listed, desk, key)))
    desk.menu = Menu(
        "Open data",
        items,
        [say("The built-in data sets are invented.", "faint")],
        wide=True,
        paste=pasted,
    )


def _open_listed(desk: Desk, key: str) -> None:
    catalog = desk.session.course.catalog
    try:
        _show(desk, Lab.of(catalog.source(key)))
    except (ColumnsNeeded, DecimalNeeded):
        _read(desk, catalog.path(key))


def _read(desk: Desk, path: Path, sheet: str | None = None) -> None:
    def then(table: Table) -> None:
        if sheet is None and len(table.sheets) > 1:
            items = [
                Item([(printable(name), "")], partial(_read, desk, path, name))
                for name in table.sheets
            ]
            desk.menu = Menu(f"Which sheet of {table.name}?", items, wide=True)
        elif len(table.columns) > 2:
            Opening(desk, table, {}).ask_target()
        else:
            Opening(desk, table, {}).load()

    def work(progress: Progress) -> Table:
        return datafiles.read_table(path, sheet=sheet, progress=progress)

    desk.job = Job(f"Reading {printable(path.name)}", work, then)


def _show(desk: Desk, lab: Lab) -> None:
    desk.session.permit(lab)
    hidden = (
        (desk.lab.asked | desk.lab.hidden) & {"limit"} if lab.source.key == "study" else frozenset()
    )
    desk.read(None)
    desk.change(replace(lab, hidden=hidden))
    desk.tell(" ".join([*cautions(lab.setup), about_training(lab.setup)]))


@dataclass(frozen=True)
class Opening:
    """A table on its way into the lab, and what has been settled about it so far."""

    desk: Desk
    table: Table
    options: Options
    x: tuple[str | Column, ...] = ()
    y: str | Column | None = None
    decimal: Literal["point", "comma"] | None = None

    def load(self) -> None:
        def work(progress: Progress) -> Lab | InputError:
            try:
                data = self.table.dataset(
                    self.x,
                    self.y,
                    decimal=self.decimal,
                    two_labels=takes_labels(self.options),
                    progress=progress,
                )
            except (ColumnsNeeded, DecimalNeeded) as question:
                return question
            return Lab.of(Source(data), self.options)

        self.desk.job = Job(f"Reading {self.table.name}", work, self.settle)

    def settle(self, result: Lab | InputError) -> None:
        """Show the lab, or ask what stands in its way."""
        if isinstance(result, Lab):
            _show(self.desk, result)
        elif isinstance(result, DecimalNeeded):
            self._ask_decimal(result)
        elif isinstance(self.y, Column):
            raise result
        else:
            self.ask_target()

    def _label(self, column: Column, mark: str = "") -> Line:
        """A column's name and its first few cells."""
        longest = min(30, max(cell_len(each.name) for each in self.table.columns))
        cells = (row[column.number - 1] for row in self.table.preview(_PREVIEW_ROWS))
        sample = " ".join(
            set_cell_size(cell, _PREVIEW_WIDTH)
            if cell_len(cell) <= _PREVIEW_WIDTH
            else set_cell_size(cell, _PREVIEW_WIDTH - 1) + "…"
            for cell in cells
        )
        name = column.name + " " * (longest - cell_len(column.name))
        return [
            (mark, "right"),
            (name, "strong" if column.is_numeric else ""),
            (f"  {sample.rstrip()}", "faint"),
        ]

    def ask_target(self) -> None:
        def choose(column: Column) -> None:
            options = self.options if column.is_numeric else {"model": "logistic", **self.options}
            replace(self, x=(), y=column, options=options).ask_inputs()

        columns = self.table.columns
        items = [Item(self._label(column), partial(choose, column)) for column in columns]
        last_numeric = max((i for i, column in enumerate(columns) if column.is_numeric), default=0)
        intro = [say("Which column should the model learn to predict? That is the target, y.")]
        self.desk.menu = Menu(self.table.name, items, intro, last_numeric, wide=True)

    def ask_inputs(self) -> None:
        def toggle(column: Column) -> None:
            others = tuple(each for each in self.x if each != column)
            replace(self, x=others if column in self.x else (*others, column)).ask_inputs()

        def finish() -> None:
            self.ask_inputs()  # to come back to, should a column turn out to be unusable
            self.load()

        assert isinstance(self.y, Column)
        usable = [column for column in self.table.columns if column.is_numeric and column != self.y]
        items = [
            Item(
                self._label(column, "[x] " if column in self.x else "[ ] "), partial(toggle, column)
            )
            for column in usable
        ]
        items.append(Item([("Choose another target", "link")], self.ask_target))
        if self.x:
            items.insert(0, Item([("Done: train on the ticked columns", "link")], finish))
        intro = [
            Paragraph(
                [
                    ("Predict ", ""),
                    (self.y.name, "target"),
                    (" from which? Tick one input or more.", ""),
                ]
            )
        ]
        self.desk.menu = Menu(self.table.name, items, intro, wide=True)

    def _ask_decimal(self, question: DecimalNeeded) -> None:
        items = [
            Item([("A point, as in 1,234.5", "")], replace(self, decimal="point").load),
            Item([("A comma, as in 1.234,5", "")], replace(self, decimal="comma").load),
        ]
        doubt = str(question).partition(" Say which")[0]
        self.desk.menu = Menu("Which mark starts the decimals?", items, [say(doubt)], wide=True)

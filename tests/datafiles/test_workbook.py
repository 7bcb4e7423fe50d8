import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf.element import Element
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P, S

from descent_tui import limits
from descent_tui.datafiles import DecimalNeeded, read_stream
from descent_tui.errors import InputError

SHEET = "xl/worksheets/sheet1.xml"
ROWS = [["x", "y"], [1.125, 20], [2, 1e150]]


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def ods_cell(value, **repeats):
    if isinstance(value, Element):
        return value
    if value is None:
        return TableCell(**repeats)
    if not isinstance(value, str):
        return TableCell(valuetype="float", value=value, **repeats)
    cell = TableCell(valuetype="string", **repeats)
    cell.addElement(P(text=value))
    return cell


def ods_row(values, **repeats):
    row = TableRow(**repeats)
    for value in values or [None]:
        row.addElement(ods_cell(value))
    return row


def ods(**sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = Table(name=name)
        for row in rows:
            sheet.addElement(ods_row(row) if isinstance(row, list) else row)
        book.spreadsheet.addElement(sheet)
    return saved(book)


def repacked(raw, changes):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for name in dict.fromkeys([*parts, *changes]):
            new.writestr(name, changes.get(name, bytes)(parts.get(name, b"")))
    return stream.getvalue()


@pytest.fixture(params=[xlsx, ods])
def workbook(request):
    return request.param


@pytest.mark.parametrize("decimal", [None, "comma"])
def test_stored_numbers_are_exact_under_any_convention(workbook, decimal, points):
    assert points(workbook(a=ROWS), decimal=decimal) == [(1.125, 20), (2, 1e150)]


def test_numbers_stored_as_text_follow_the_rules_of_text(workbook, points):
    assert points(workbook(a=[["x", "y"], ["1,5", 2], [2.125, "$3"]])) == [(1.5, 2), (2.125, 3)]
    with pytest.raises(DecimalNeeded, match="row 2"):
        points(workbook(a=[["x", "y"], ["1.250", 2]]))


def test_a_table_away_from_the_corner_keeps_the_sheets_row_numbers(workbook, table):
    rows = [[], [], [None, "Marks"], [None, "x", 2015], [None, 1.5, 2], [None, 3], [None, 5, 6]]
    found = table(workbook(a=rows))
    assert [(column.number, column.name) for column in found.columns] == [(1, "x"), (2, "2015")]
    assert found.preview(2) == [["1.5", "2"], ["3", ""]]
    assert found.dataset().notes[-1] == "Skipped 1 row with a missing value: row 6."


def test_the_first_sheet_with_a_table_is_taken(workbook, table):
    found = table(workbook(notes=[["Made in", 2020]], blank=[[]], marks=ROWS, more=[[7, 8]]))
    assert (found.sheets, found.sheet) == (("notes", "blank", "marks", "more"), "marks")
    assert 'sheet "marks"' in found.dataset().notes[0]


@pytest.mark.parametrize("sheet", ["More", "more", "2"])
def test_a_sheet_by_name_or_number(workbook, sheet, table):
    assert table(workbook(marks=ROWS, More=[[7, 8]]), sheet=sheet).preview(9) == [["7", "8"]]


def test_an_unknown_or_empty_sheet(workbook, table):
    with pytest.raises(InputError, match=r'no sheet "z".* "a", "b"'):
        table(workbook(a=ROWS, b=[[]]), sheet="z")
    with pytest.raises(InputError, match='sheet "b" has no usable rows'):
        table(workbook(a=ROWS, b=[[]]), sheet="b")


@pytest.mark.parametrize("cell", ["#DIV/0!", datetime.date(2020, 1, 2), True])
def test_errors_dates_and_truth_values_are_not_numbers(cell, points):
    with pytest.raises(InputError, match=r'row 4: ".*" in column "y" is not a number'):
        points(xlsx(a=[*ROWS, [3, cell]]))


def test_truth_values_are_labels(table):
    data = table(xlsx(a=[["x", "y"], [5, True], [3, False], [4, True]])).dataset(two_labels=True)
    assert data.targets.tolist() == [1, 0, 1]


def test_a_chart_is_not_mistaken_for_cells(points):
    chart = b'<c:chartSpace xmlns:c="chart"><c:v>1.5</c:v></c:chartSpace>'
    raw = repacked(xlsx(a=[*ROWS, ["All invented"]]), {"xl/charts/chart1.xml": lambda old: chart})
    assert points(raw) == [(1.125, 20), (2, 1e150)]


def far_cell():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.active["XFD1048576"] = 1
    return saved(book)


def one_long_text_many_times():
    strings = b"<sst><si><t>" + b"a" * 1_000_000 + b"</t></si></sst>"
    rows = b'<row><c t="s"><v>0</v></c></row>' * 2000
    changes = {
        "xl/sharedStrings.xml": lambda old: strings,
        SHEET: lambda old: old.replace(b"</sheetData>", rows + b"</sheetData>"),
    }
    return repacked(xlsx(a=[[1, 2]]), changes)


def repeated_spaces():
    cell = ods_cell("a")
    cell.firstChild.addElement(S(c=2_000_000_000))
    return ods(a=[[cell]])


@pytest.mark.parametrize(
    "make",
    [
        far_cell,
        one_long_text_many_times,
        repeated_spaces,
        lambda: repacked(xlsx(a=ROWS), {SHEET: lambda old: old + b" " * limits.FILE_BYTES}),
        lambda: ods(
            a=[ods_row([ods_cell(1, numbercolumnsrepeated=400)], numberrowsrepeated=10**6)]
        ),
        lambda: ods(a=[ods_row(["a" * 9000], numberrowsrepeated=10**6)]),
        lambda: ods(a=[[1] * 400, ods_row([], numberrowsrepeated=10**6), [1]]),
    ],
)
def test_a_small_file_that_unpacks_huge(make, table):
    raw = make()
    assert len(raw) < 200_000
    with pytest.raises(InputError, match="unpacks to more than the limit of 100 MB"):
        table(raw)


def test_empty_repeats_after_the_table_cost_nothing(points):
    rest = ods_row([ods_cell(None, numbercolumnsrepeated=16384)], numberrowsrepeated=1048570)
    assert points(ods(a=[ods_row([1, 2], numberrowsrepeated=3), rest])) == [(1, 2)] * 3


def test_the_row_limit(workbook, table, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 300)
    assert len(table(workbook(a=[["x", "y"], *[[1, 2]] * 300])).dataset()) == 300
    with pytest.raises(InputError, match="limit of 300"):
        table(workbook(a=[["x", "y"], *[[1, 2]] * 301]))


@pytest.mark.parametrize("part", [SHEET, "xl/workbook.xml", "xl/_rels/workbook.xml.rels"])
def test_a_part_cut_short_is_damage_not_fewer_rows(part, table):
    raw = repacked(xlsx(a=[[1, 2]] * 99), {part: lambda old: old[: len(old) // 2]})
    with pytest.raises(InputError, match="damaged"):
        table(raw)


def test_progress_may_cancel(workbook, table):
    def cancel(done):
        if done:
            raise ValueError("stop")

    with pytest.raises(ValueError, match="stop"):
        table(workbook(a=ROWS), progress=cancel)


BOOKS = [xlsx(a=ROWS), ods(a=ROWS)]


@given(st.sampled_from(range(2)), st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_damaged_byte_gives_the_same_data_or_a_message(book, place, change):
    raw = bytearray(BOOKS[book])
    raw[int(place * len(raw))] ^= change
    try:
        data = read_stream(io.BytesIO(raw), "book").dataset()
    except InputError as error:
        assert str(error).startswith("book")
    else:
        assert data.targets.tolist() == [20, 1e150]

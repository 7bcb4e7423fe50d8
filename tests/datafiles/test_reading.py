import io
import os
from pathlib import Path

import pytest

from descent_tui import limits
from descent_tui.datafiles import read_stream, read_table
from descent_tui.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("names", [("größe", "°C"), ("€", "£")])
def test_encodings(encoding, names, table):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    data = table(f"{mark}{names[0]};{names[1]}\r\n1 €;2 £\r\n".encode(encoding)).dataset()
    assert (*data.input_names, data.target_name) == names
    assert data.targets.tolist() == [2]


def test_a_file_is_named_without_its_folder(tmp_path):
    path = tmp_path / "marks.CSV"
    path.write_text("1,2\n")
    assert read_table(path).dataset().name == "marks.CSV"


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "is empty"),
        (b" \r\n\n", "is empty"),
        (b"x,y\n", "no usable rows"),
        (b"1\n2\n3\n", "two columns"),
        (bytes(range(256)) * 4, "not text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1", "not text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_not_a_table(content, problem, table):
    with pytest.raises(InputError, match=f"f.csv .*{problem}"):
        table(content)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match=r"no file .*gone\.csv"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="cannot be read"):
        read_table(Path("a\0b"))


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="standard input"):
        read_table(tmp_path / "pipe")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs file permissions")
def test_a_file_that_may_not_be_read(tmp_path):
    (tmp_path / "f.csv").touch(mode=0)
    with pytest.raises(InputError, match="permission denied"):
        read_table(tmp_path / "f.csv")


def test_a_text_file_has_no_sheets(table):
    with pytest.raises(InputError, match="Leave out --sheet"):
        table("1,2\n", sheet="a")


def test_a_file_past_the_size_limit(tmp_path):
    with (tmp_path / "f.csv").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_table(tmp_path / "f.csv")


def test_a_stream_is_not_read_far_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    stream = io.BytesIO(b"1,2\n" * 2_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_stream(stream, "standard input")
    assert stream.tell() < 3_000_000


@pytest.mark.parametrize("header", ["", "Title\n\nx,y\n"])
def test_the_row_limit_counts_rows_not_lines(header, table, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 20000)
    assert len(table(header + "1,2\n\n" * 20000).dataset()) == 20000
    with pytest.raises(InputError, match="limit of 20,000"):
        table(header + "1,2\n" * 20001)


def test_the_column_and_input_limits(table):
    widest = table(",".join(["7"] * 500))
    assert widest.dataset(widest.columns[:50], "500").inputs.shape == (1, 50)
    with pytest.raises(InputError, match=r"51 inputs .* limit is 50"):
        widest.dataset(widest.columns[:51], "500")
    with pytest.raises(InputError, match="501 columns; the limit is 500"):
        table(",".join(["7"] * 501))
    with pytest.raises(InputError, match=r"line 2: .* 500 columns"):
        table("x,y\n" + "7," * 600_000)


def test_progress_rises_to_the_end(table):
    reports = []
    table("x,y\n" + "1.5,2.5\n" * 50000).dataset(progress=reports.append)
    assert len(reports) > 10
    assert reports == sorted(reports)
    assert reports[-1] == pytest.approx(1)


@pytest.mark.parametrize("kind", [KeyError, OSError, ValueError])
def test_progress_may_cancel(kind, table, tmp_path):
    def cancel(done):
        raise kind("stop")

    (tmp_path / "f.csv").write_text("1,2\n")
    with pytest.raises(kind, match="stop"):
        read_table(tmp_path / "f.csv", progress=cancel)
    with pytest.raises(kind, match="stop"):
        table("1,2\n").dataset(progress=cancel)

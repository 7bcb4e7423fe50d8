"""A folder that the user may not look into. It is mocked, since root may look into any."""

import errno
import os

import pytest

from descent_tui.cli import main
from descent_tui.programs.checking.source import read_source


@pytest.fixture(autouse=True)
def shut(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    stat = os.stat

    def refusing(path, *arguments, **options):
        if "locked-away" in str(path):
            raise PermissionError(errno.EACCES, "Permission denied", os.fspath(path))
        return stat(path, *arguments, **options)

    monkeypatch.setattr(os, "stat", refusing)


@pytest.mark.parametrize(
    "command", ["train study --out locked-away/a.csv", "course check locked-away/mine"]
)
def test_the_refusal_names_the_place(command, capsys):
    assert main(command.split()) != 0
    assert "locked-away" in "".join(capsys.readouterr())


def test_a_program_that_only_mentions_such_a_place_runs_where_it_was_started(tmp_path):
    program = tmp_path / "mine.py"
    program.write_text('source = "locked-away/data.csv"\n')
    assert read_source(program).folder_to_run_in is None

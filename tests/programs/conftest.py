import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def torch():
    """PyTorch, with its default precision put back afterwards."""
    torch = pytest.importorskip("torch")
    yield torch
    torch.set_default_dtype(torch.float32)


@pytest.fixture
def saved(tmp_path):
    """Save a program, and give its path."""

    def save(source, name="mine.py"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
        return path

    return save


@pytest.fixture
def command(tmp_path):
    """Run the real command, in a process of its own."""

    def run(*arguments, **options):
        return subprocess.run(
            [sys.executable, "-m", "descent_tui", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            **options,
        )

    return run

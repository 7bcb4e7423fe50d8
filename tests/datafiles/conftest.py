import io

import pytest

from descent_tui.datafiles import read_stream


@pytest.fixture
def table():
    """The table in a file called f.csv with this content."""

    def read(content, **options):
        raw = content.encode() if isinstance(content, str) else content
        return read_stream(io.BytesIO(raw), "f.csv", **options)

    return read


@pytest.fixture
def points(table):
    """The (x, y) pairs that a file gives."""

    def read(content, *columns, **options):
        data = table(content).dataset(*columns, **options)
        return list(zip(data.inputs[:, 0].tolist(), data.targets.tolist(), strict=True))

    return read

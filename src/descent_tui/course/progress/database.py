"""The store's SQLite file: connecting, saying why that failed, and leaving a write-ahead log."""

import contextlib
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from descent_tui.errors import InputError

_LOCK_SECONDS = 5
_CONVERSION_LOCK_SECONDS = 0.25


class StoreError(InputError):
    """The store cannot be read or written. Whatever it holds has been left as it was."""


def connect(path: Path | str, timeout: float = _LOCK_SECONDS) -> sqlite3.Connection:
    """By path, never by URI: SQLite refuses the URI of a folder on a Windows server."""
    return sqlite3.connect(path, timeout=timeout, isolation_level=None)


@contextlib.contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StoreError(f"Cannot use {name}: {error}.") from None
    except OSError as error:
        raise StoreError(f"Cannot use {name}: {error.strerror or error}.") from None
    except sqlite3.DatabaseError as error:
        raise StoreError(
            f"{name} is damaged ({error}). It has been left as it is: move it away to start afresh."
        ) from None


def uses_wal(path: Path) -> bool:
    """Whether the store has a write-ahead log, as the first release's have.

    On Unix, closing this handle drops the process's locks on the file, so no other thread may be
    in a transaction.
    """
    with path.open("rb") as file:
        return file.read(20)[18:] == b"\2\2"


def copy_with_wal(path: Path, folder: Path) -> Path:
    copy = folder / path.name
    shutil.copyfile(path, copy)
    with contextlib.suppress(FileNotFoundError):
        shutil.copyfile(f"{path}-wal", f"{copy}-wal")
    return copy


def convert_from_wal(path: Path, name: str) -> None:
    """Move what is in the log into the file, and switch to a rollback journal."""
    with contextlib.closing(connect(path, _CONVERSION_LOCK_SECONDS)) as connection:
        try:
            # With this set first, SQLite needs no shared memory (sqlite.org/wal.html, part 8).
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("PRAGMA journal_mode = PERSIST")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(
                f"{name} is in use by another program, such as an older descent-tui. Close that."
            ) from None
        with contextlib.suppress(OSError):
            Path(f"{path}-shm").unlink()

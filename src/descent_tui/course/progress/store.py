"""The SQLite file that holds one learner's progress, or a whole class's.

Work is only ever added, never rewritten, so two windows at once lose nothing. It uses a rollback
journal: SQLite's write-ahead log does not work on a network folder (sqlite.org/useovernet.html).
"""

import contextlib
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from descent_tui.course.progress.database import (
    StoreError,
    connect,
    convert_from_wal,
    copy_with_wal,
    explained,
    uses_wal,
)
from descent_tui.course.progress.formats import FORMAT_VERSION, MIGRATIONS
from descent_tui.course.progress.work import Event, new_uid

FILE_NAME = "progress.sqlite3"
_TABLES = {"learners", "places", "events", "drafts"}
ALONE = ""
"""The key of a learner on their own computer."""
_MERGING = (
    # One name's redo must not reopen what the other has finished, and not redone since.
    """WITH finished AS (
        SELECT learner, course, exercise FROM events WHERE learner IN (:old, :new)
        GROUP BY learner, course, exercise HAVING max(done * id) > max((kind = 'redo') * id))
        DELETE FROM events WHERE kind = 'redo' AND learner IN (:old, :new)
        AND (course, exercise) IN (SELECT course, exercise FROM finished)
        AND (learner, course, exercise) NOT IN finished""",
    "UPDATE OR IGNORE events SET learner = :new WHERE learner = :old",
    "DELETE FROM events WHERE learner = :old",  # copies of events that both had
    """DELETE FROM places WHERE learner IN (:old, :new) AND rowid NOT IN (
        SELECT max(rowid) FROM places WHERE learner IN (:old, :new) GROUP BY course, lesson)""",
    "UPDATE places SET learner = :new WHERE learner = :old",
    """INSERT INTO drafts SELECT :new, course, exercise, text, at, imported FROM drafts
        WHERE learner = :old ON CONFLICT (learner, course, exercise)
        DO UPDATE SET text = trim(text || ' ' || excluded.text) WHERE text != excluded.text""",
    "DELETE FROM drafts WHERE learner = :old",
    "DELETE FROM learners WHERE key = :old",
    "DELETE FROM aliases WHERE key = :new",
    "UPDATE aliases SET learner = :new WHERE learner = :old",
    "INSERT OR REPLACE INTO aliases VALUES (:old, :new)",
)


class Learner(NamedTuple):
    key: str
    name: str
    secret: str
    """A salted hash of the PIN."""


class Place(NamedTuple):
    learner: str
    course: str
    lesson: str
    page: str
    since: float


class Record(NamedTuple):
    id: int
    learner: str
    course: str
    exercise: str
    event: Event


class Draft(NamedTuple):
    course: str
    exercise: str
    text: str
    at: float
    imported: float = 0.0


class Holdings(NamedTuple):
    """All of one learner's work."""

    events: list[tuple[str, str, Event]]
    """Each with its course and its exercise."""
    places: list[Place]
    drafts: list[Draft]


class ProgressStore(Protocol):
    """What one learner's `Progress` needs of a store."""

    def add(self, learner: str, course: str, events: list[tuple[str, Event]]) -> None: ...
    def records(self, learner: str | None = None, after: int = 0) -> list[Record]: ...
    def set_place(self, learner: str, course: str, lesson: str, page: str) -> None: ...
    def places(self, learner: str | None = None) -> list[Place]: ...
    def set_draft(self, learner: str, course: str, exercise: str, text: str) -> None: ...
    def draft(self, learner: str, course: str, exercise: str) -> str: ...
    def close(self) -> None: ...


def home() -> Path:
    if folder := os.environ.get("DESCENT_TUI_HOME"):
        return Path(folder)
    import platformdirs

    return platformdirs.user_data_path("descent-tui", appauthor=False)


class Store:
    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._connection, self._name = connection, name

    @classmethod
    def open(cls, folder: Path, *, verify: bool = True, called: str = "") -> Self:
        """The store in a folder, made if need be, and readable by its owner alone.

        Messages name its path, unless it is to be `called` something else.
        """
        path = folder / FILE_NAME
        name = called or str(path)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(f"Cannot save in {called or folder}: {error.strerror}.") from None
        with explained(name):
            if uses_wal(path):
                cls.snapshot(folder).close()  # a store that we refuse must be left unconverted
                convert_from_wal(path, name)
            store = cls(connect(path), name)
        store._prepare(verify=verify)
        return store

    @classmethod
    def snapshot(cls, folder: Path) -> Self:
        """A copy in memory of a folder's store, which may be in use and is left as it is."""
        path = folder / FILE_NAME
        store = cls(connect(":memory:"), str(path))
        with explained(str(path)), contextlib.ExitStack() as stack:
            if uses_wal(path):  # even reading it in place would need shared memory beside it
                path = copy_with_wal(path, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            file = stack.enter_context(contextlib.closing(connect(path)))
            # Take the lock first, because `backup` would wait for it without any limit.
            file.executescript("BEGIN; PRAGMA user_version")
            file.backup(store._connection)
        store._prepare(verify=True)
        return store

    @classmethod
    def in_memory(cls) -> Self:
        """A store that lasts only as long as the program."""
        store = cls(connect(":memory:"), "memory")
        store._prepare(verify=False)
        return store

    def _prepare(self, *, verify: bool) -> None:
        try:
            with explained(self._name):
                if verify and self._one("PRAGMA quick_check(1)") != "ok":
                    raise sqlite3.DatabaseError("its pages do not add up")
                if self._checked_version() < FORMAT_VERSION:
                    self._migrate()
                # Keeping the journal file is several times faster than deleting it at each commit.
                self._connection.execute("PRAGMA journal_mode = PERSIST")
                self._connection.execute("PRAGMA synchronous = FULL")
        except StoreError:
            self.close()
            raise

    def _one(self, query: str) -> object:
        return self._connection.execute(query).fetchone()[0]

    def _checked_version(self) -> int:
        version, tables = self._connection.execute(
            "SELECT user_version, (SELECT group_concat(name, ' ') FROM sqlite_master) "
            "FROM pragma_user_version"
        ).fetchone()
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self._name} was written by a newer descent-tui (format {version}; this one "
                f"reads up to {FORMAT_VERSION}). It has been left as it is: upgrade to open it."
            )
        if (tables or version) and not (version > 0 and set((tables or "").split()) >= _TABLES):
            raise sqlite3.DatabaseError("it is some other program's database")
        return int(version)

    def _migrate(self) -> None:
        with self.transaction():
            for statements in MIGRATIONS[self._checked_version() :]:
                for statement in statements:
                    self._connection.execute(statement)
            self._connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    @contextlib.contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """All of the block or none of it. Inside another transaction, it is part of that one."""
        if self._connection.in_transaction:
            yield
            return
        with explained(self._name), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with explained(self._name):
            return self._connection.execute(query, values).fetchall()

    def close(self) -> None:
        self._connection.close()

    def add(self, learner: str, course: str, events: list[tuple[str, Event]]) -> None:
        """Save events, each with its exercise: all of them or none.

        One that the learner has already is not added again. It counts as imported only if both
        copies were.
        """
        with self.transaction():
            self._connection.executemany(
                "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (uid, learner) DO UPDATE SET imported = 0 WHERE NOT excluded.imported",
                [(learner, course, exercise, *_columns(event)) for exercise, event in events],
            )

    def records(self, learner: str | None = None, after: int = 0) -> list[Record]:
        """One learner's events, or everyone's, that came after the record with this id."""
        whose, values = ("", ()) if learner is None else ("AND learner = ?", (learner,))
        rows = self._rows(f"SELECT * FROM events WHERE id > ? {whose} ORDER BY id", after, *values)
        return [
            Record(
                number,
                who,
                course,
                exercise,
                Event(kind, text, detail, tuple(mistakes.split()), bool(done), *rest),
            )
            for number, who, course, exercise, kind, text, detail, mistakes, done, *rest in rows
        ]

    def set_place(self, learner: str, course: str, lesson: str, page: str) -> None:
        query = "INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?, ?)"
        self._rows(query, learner, course, lesson, page, time.time())

    def places(self, learner: str | None = None) -> list[Place]:
        """Each lesson's open page, with the one most recently turned to last."""
        query = "SELECT * FROM places WHERE learner = coalesce(?, learner) ORDER BY rowid"
        return [Place(*row) for row in self._rows(query, learner)]

    def set_draft(self, learner: str, course: str, exercise: str, text: str) -> None:
        query = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, 0)"
        self._rows(query, learner, course, exercise, _storable(text), time.time())

    def draft(self, learner: str, course: str, exercise: str) -> str:
        query = "SELECT text FROM drafts WHERE learner = ? AND course = ? AND exercise = ?"
        return next((row[0] for row in self._rows(query, learner, course, exercise)), "")

    def drafts(self, learner: str) -> list[Draft]:
        query = "SELECT * FROM drafts WHERE learner = ? AND trim(text) != '' ORDER BY 2, 3"
        return [Draft(*row[1:]) for row in self._rows(query, learner)]

    def courses_used(self) -> list[str]:
        used = "SELECT course FROM {} GROUP BY course ORDER BY min(rowid)"
        rows = (row for table in ("places", "events") for row in self._rows(used.format(table)))
        return list(dict.fromkeys(course for (course,) in rows))

    def holdings(self, learner: str) -> Holdings:
        events = [(each.course, each.exercise, each.event) for each in self.records(learner)]
        return Holdings(events, self.places(learner), self.drafts(learner))

    def take_in(self, learner: str, work: Holdings, now: float) -> int:
        """Add work from elsewhere, marked as imported. Returns how many things were new.

        Of two drafts, or two places in one lesson, the later stands.
        """
        with self.transaction():
            before = self._connection.total_changes
            for course, entries in groupby(work.events, itemgetter(0)):
                marked = [(name, event._replace(imported=now)) for _, name, event in entries]
                self.add(learner, course, marked)
            self._connection.executemany(
                "INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (learner, course, exercise) DO UPDATE "
                "SET text = excluded.text, at = excluded.at, imported = excluded.imported "
                "WHERE excluded.at > at AND excluded.text != text",
                [(learner, *draft._replace(imported=now)) for draft in work.drafts],
            )
            return self._connection.total_changes - before + self._take_places(learner, work.places)

    def _take_places(self, learner: str, places: list[Place]) -> int:
        own = {(place.course, place.lesson): place for place in self.places(learner)}
        later = 0
        for place in places:
            lesson = place.course, place.lesson
            if lesson not in own or place.since > own[lesson].since:
                own[lesson], later = place, later + 1
        if later:  # the rows' order says which lesson was open last
            for place in sorted(own.values(), key=attrgetter("since")):
                query = "INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?, ?)"
                self._rows(query, learner, *place[1:])
        return later

    def set_learner(self, learner: Learner) -> None:
        self._rows("INSERT OR REPLACE INTO learners VALUES (?, ?, ?)", *learner)

    def learners(self) -> list[Learner]:
        return [Learner(*row) for row in self._rows("SELECT * FROM learners ORDER BY key")]

    def merge(self, key: str, into: Learner) -> None:
        """Give all of a learner's work to another, who may be new. The old key leads there too."""
        with self.transaction():
            for statement in _MERGING if key != into.key else ():
                self._connection.execute(statement, {"old": key, "new": into.key})
            self.set_learner(into)

    def aliases(self) -> dict[str, str]:
        """For the key of each renamed or merged learner, their key now."""
        return {row[0]: row[1] for row in self._rows("SELECT key, learner FROM aliases")}

    def set_state(self, name: str, value: str) -> None:
        """Keep something about a workshop for its next run."""
        self._rows("INSERT OR REPLACE INTO workshop VALUES (?, ?)", name, value)

    def state(self, name: str) -> str:
        query = "SELECT value FROM workshop WHERE name = ?"
        return next((row[0] for row in self._rows(query, name)), "")

    def set_course(self, course: str, folder: Path) -> None:
        self._rows("INSERT OR REPLACE INTO courses VALUES (?, ?)", course, os.fsencode(folder))

    def course_folders(self) -> dict[str, Path]:
        """Where the teachers' own courses that were used with this store were then."""
        rows = self._rows("SELECT * FROM courses")
        return {course: Path(os.fsdecode(folder)) for course, folder in rows}


def _columns(event: Event) -> tuple[object, ...]:
    """An event's fields are in the order of the table's last columns."""
    kind, text, detail, mistakes, done, at, version, uid, imported = event
    said = kind, _storable(text), detail, " ".join(mistakes), done
    return *said, at, version, uid or new_uid(), imported


def _storable(text: str) -> str:
    """SQLite takes no lone surrogate, which is how Python holds a file name that is not UTF-8."""
    return text.encode(errors="replace").decode()

"""A copy of a teacher's course as the class last had it, kept in the workshop's folder.

The class works from the copy and reports mark by it, so an edit changes nothing until a reload.
"""

import contextlib
import filecmp
import shutil
import tempfile
from pathlib import Path

from descent_tui.course.content.exercises.base import fingerprint
from descent_tui.course.content.lessons import Course
from descent_tui.errors import InputError
from descent_tui.text.safe import printable

_PREFIX = "hosted-"


def copy_of(course_id: str, workshop: Path) -> Path:
    return workshop / f"{_PREFIX}{fingerprint([course_id])}"  # an id may be no name for a file


def keep_copy(course: Course, workshop: Path) -> Path:
    """If it cannot be made, the copy before it stays."""
    copy = copy_of(course.id, workshop)
    try:
        with tempfile.TemporaryDirectory(dir=workshop, prefix=f".{_PREFIX}") as scratch:
            (fresh := Path(scratch, "new")).mkdir(mode=0o700)
            for name in _files(course):
                (fresh / name).parent.mkdir(exist_ok=True)
                shutil.copy2(course.folder / name, fresh / name)  # a page's stamp has their times
            with contextlib.suppress(FileNotFoundError):
                copy.rename(Path(scratch, "old"))
            fresh.rename(copy)
    except OSError as error:
        raise InputError(
            f"Cannot keep a copy of the course in {printable(str(workshop))}: {error.strerror}."
        ) from None
    return copy.absolute()


def are_alike(one: Course, other: Course) -> bool:
    names = _files(one)
    same, _, _ = filecmp.cmpfiles(one.folder, other.folder, names)
    return len(same) == len(names) and names == _files(other)


def _files(course: Course) -> list[str]:
    """Only what a course reads: the folder may hold anything else, even the workshop."""
    lessons = (f"lessons/{name}.md" for name in (*course.lesson_ids, *course.detour_ids))
    data = (f"datasets/{file.name}" for file in course.folder.glob("datasets/[!.]*"))
    names = {"course.toml", "glossary.toml", *lessons, *data}
    return sorted(name for name in names if (course.folder / name).is_file())

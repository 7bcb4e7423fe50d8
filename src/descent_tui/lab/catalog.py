"""Data sets by name: the built-in ones, and those that a course brings."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from descent_tui import datafiles
from descent_tui.core import Dataset
from descent_tui.datafiles.choosing import HoldsLabels
from descent_tui.errors import InputError
from descent_tui.lab.data_file import DataFile
from descent_tui.lab.toy_data import HELD_OUT, TOYS, toy_data
from descent_tui.text.safe import quoted
from descent_tui.text.toml import TomlError, read_toml

CONTENT = Path(__file__).parent.parent / "content"
USUAL_DATA = "study"
"""What a lab has when no data is named."""
_DETAILS = "datasets.toml"
_SETTINGS = ("rate", "scaled_rate", "model", "scale")
_NUMBER = (int, float)
_DETAIL_TYPES: dict[str, type | tuple[type, ...]] = {
    "about": str,
    "rate": _NUMBER,
    "scaled_rate": _NUMBER,
    "model": str,
    "scale": bool,
    "axes": list,
    "x": (list, str),
    "y": str,
    "encoding": str,
    "missing": list,
}


@dataclass(frozen=True)
class Source:
    """Data, with the settings that its lesson uses. A user's file has none."""

    data: Dataset
    key: str = ""
    """Its name in the catalog."""
    rate: float | None = None
    scaled_rate: float | None = None
    model: str = "linear"
    scale: bool = False
    axes: tuple[float, ...] | None = None
    """The Fit panel's left, right, bottom and top."""
    original: Dataset | None = None
    """The data as it was before any edit."""
    usual: tuple[tuple[str, str], ...] = ()
    """Options that hold unless the learner sets them, wherever they mean anything."""
    test_sets: tuple[tuple[str, Dataset], ...] = ()
    """Other rows that the `test` option can name. Options alone therefore reach no file."""
    file: DataFile | None = None

    def test_set(self, name: str) -> Dataset:
        if (data := dict(self.test_sets).get(name)) is None:
            raise InputError(
                f"test: {quoted(name)} is not a share, such as 0.25, or the name of a data set."
            )
        return data

    def with_test_set(self, name: str, data: Dataset) -> "Source":
        return replace(self, test_sets=tuple((dict(self.test_sets) | {name: data}).items()))

    def edited(self, data: Dataset) -> "Source":
        return replace(self, data=data, original=self.original or self.data)


@dataclass(frozen=True)
class Catalog:
    """Only a file in one of the folders can be named, so a name never reaches beyond them."""

    folders: tuple[Path, ...]
    _loaded: dict[str, Source] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def _entries(self) -> dict[str, tuple[Path, dict[str, Any]]]:
        entries = {}
        for folder in filter(Path.is_dir, self.folders):
            details = _read_details(folder / _DETAILS)
            for stray in details.keys() - {path.stem for path in folder.iterdir()}:
                raise InputError(
                    f"{folder / _DETAILS}: there is no data file called {quoted(stray)}."
                )
            for path in sorted(folder.iterdir()):
                if path.is_file() and path.name != _DETAILS and not path.name.startswith("."):
                    entries[path.stem] = (path, details.get(path.stem, {}))
        return entries

    def descriptions(self) -> dict[str, str]:
        files = {key: details.get("about", "") for key, (_, details) in self._entries.items()}
        return files | {key: toy.about for key, toy in TOYS.items() if key not in files}

    def __contains__(self, key: str) -> bool:
        return key in self._entries or key in TOYS

    def path(self, key: str) -> Path:
        if key not in self:
            known = ", ".join(self.descriptions())
            raise InputError(f"There is no data set called {quoted(key)}. There are: {known}.")
        if key not in self._entries:
            raise InputError(
                f"{key} is drawn from a seed, so it has no file and no columns to choose."
            )
        return self._entries[key][0]

    def table(self, key: str) -> datafiles.Table:
        path, details = self.path(key), self._entries[key][1]
        missing = [*map(str, details.get("missing", ()))]
        return datafiles.read_table(path, encoding=details.get("encoding"), missing=missing)

    def source(self, key: str) -> Source:
        if key in TOYS and key not in self._entries:
            return _toy_source(key)
        if key not in self._loaded:
            table, details = self.table(key), self._entries[key][1]
            x = details.get("x", ())
            file = DataFile(self.path(key), (x,) if isinstance(x, str) else tuple(x), table.sheet)
            read = partial(table.dataset, file.x, details.get("y"))
            try:
                data = read()
            except HoldsLabels as error:
                if details.get("model", "linear") == "linear":
                    raise InputError(f'{error.fact} Give it model = "logistic".') from None
                data = read(two_labels=True)
            settings = {name: details[name] for name in _SETTINGS if name in details}
            axes = tuple(details["axes"]) if "axes" in details else None
            self._loaded[key] = Source(
                replace(data, name=key), key, axes=axes, file=file, **settings
            )
        return self._loaded[key]


def _toy_source(key: str) -> Source:
    toy = TOYS[key]
    usual = [("test", HELD_OUT), *([("hidden", toy.hidden)] if toy.hidden else [])]
    return Source(toy_data(key, toy.noise, 0), key, model=toy.model, usual=tuple(usual))


def _read_details(path: Path) -> dict[str, dict[str, Any]]:
    if not path.exists():
        return {}
    try:
        entries = read_toml(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        line = error.line if isinstance(error, TomlError) else 1
        raise InputError(f"{path}:{line}: {error}") from None
    for key, details in entries.items():
        for name, value in details.items() if isinstance(details, dict) else [(key, None)]:
            if not isinstance(value, _DETAIL_TYPES.get(name, ())) or (
                name == "axes" and not _are_axes(value)
            ):
                known = ", ".join(_DETAIL_TYPES)
                raise InputError(f"{path}:1: [{key}] cannot have this {name}. It takes: {known}.")
    return entries


def _are_axes(edges: Any) -> bool:
    numbers = len(edges) == 4 and all(isinstance(edge, _NUMBER) for edge in edges)
    return numbers and bool(edges[0] < edges[1] and edges[2] < edges[3])


@cache
def built_in() -> Catalog:
    return Catalog((CONTENT / "datasets",))

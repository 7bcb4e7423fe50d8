"""A whole lab in a line of text, such as `data=study&rate=0.1&step=100&view=loss`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import unquote

import numpy as np

from descent_tui.core import Dataset
from descent_tui.core.optimizers import OPTIMIZERS
from descent_tui.errors import InputError
from descent_tui.lab.catalog import USUAL_DATA, Catalog
from descent_tui.lab.configuring import configured
from descent_tui.lab.data_file import FILE_SETTINGS
from descent_tui.lab.hills import HILLS
from descent_tui.lab.masks import MASKS
from descent_tui.lab.options import SETUP_OPTIONS, one_of, option, read_switch, refuse_strays
from descent_tui.lab.other_rows import names_rows, with_test_rows
from descent_tui.lab.panels import PANELS
from descent_tui.lab.state import Lab
from descent_tui.text.safe import quoted
from descent_tui.text.typed import read_count, read_number, read_numbers


def _read_row(text: str) -> int:
    if (row := read_count(text)) < 1:
        raise InputError("the rows are counted from 1.")
    return row


def _read_link(text: str) -> int | None:
    if text in ("", "all"):
        return None
    if (link := read_count(text)) < 0:
        raise InputError("give a link's number, 0 for none, or all.")
    return link


def _read_plane(text: str) -> tuple[int, ...] | None:
    if text in ("", "none"):
        return () if text else None
    places = tuple(read_count(place) - 1 for place in text.split(","))
    if len(places) != 2 or min(places) < 0 or places[0] == places[1]:
        raise InputError("give two different inputs, counted from 1, such as 1,3; or none.")
    return places


_PLAIN_FIELDS: dict[str, Callable[[str], Any]] = {
    "log": read_switch,
    "sticks": read_switch,
    "exact": read_switch,
    "dark": read_switch,
    "chord": read_switch,
    "row": _read_row,
    "link": _read_link,
    "split": read_switch,
    "turn": lambda text: read_number(text) % 360,
    "plane": _read_plane,
    "neuron": read_count,
    "h": read_number,
    "t": read_number,
}
LINK_KEYS = (
    *("data", "points", *SETUP_OPTIONS, "step", "manual", "pin", "view", "hide", "show", "nudge"),
    *("race", "axes", "frame", *FILE_SETTINGS),
    *_PLAIN_FIELDS,
)


def followed(lab: Lab, link: str, catalog: Catalog) -> Lab:
    """The lab with a link's settings. They are joined by `&`, or each has a line of its own."""
    pairs = _pairs(link.replace("\n", "&"), "&", "=")
    given = dict(pairs)
    lab = _with_setup(lab, given, catalog)
    for key, value in pairs:
        if key == "pin":
            lab = _with_pin(lab, value)
    for key, read in _PLAIN_FIELDS.items():
        lab = replace(lab, **{key: option(given, key, read, getattr(lab, key))})
    if not lab.h:
        raise InputError("h: a nudge of 0 moves nothing.")
    if "race" in given:
        race = option(given, "race", one_of(("off", "on", *OPTIMIZERS)), "")
        lab = lab.with_race("" if race == "off" else race)
    if "axes" in given or "frame" in given:
        from descent_tui.lab.formulas.landscape import with_axes, with_edges  # seldom needed

        lab = option(given, "axes", partial(with_axes, lab), lab)
        lab = option(given, "frame", partial(with_edges, lab), lab)
    if "view" in given:
        views = () if given["view"] == "none" else _listed(given, "view", PANELS)
        lab = replace(lab, views=views, lead=views[0] if views else "")
    hide, show = (set(_listed(given, key, MASKS)) for key in ("hide", "show"))
    targets = ("t", *lab.plan.names)
    nudged = option(given, "nudge", one_of(targets), lab.nudged)
    lab = replace(lab, hidden=(lab.hidden | hide) - show, nudged=nudged)
    if given.get("step") == "end":
        if lab.plan.stop_early:  # only training can tell where such a run ends
            lab = lab.trained()
        lab = lab.at(lab.planned)
    elif "step" in given:
        lab = lab.at(option(given, "step", read_count, 0))
    if given.get("manual") == "off":
        return replace(lab, manual=False)
    return lab.by_hand(option(given, "manual", read_numbers, None)) if "manual" in given else lab


def _pairs(text: str, between: str, within: str) -> list[tuple[str, str]]:
    parts = (part.partition(within) for part in text.split(between) if part.strip())
    pairs = [(key.strip(), unquote(value).strip()) for key, _, value in parts]
    for key, _ in pairs:
        if key not in LINK_KEYS:
            raise InputError(
                f"{quoted(key)} is not a lab setting. They are: {', '.join(LINK_KEYS)}."
            )
    return pairs


def _listed(given: dict[str, str], key: str, choices: Iterable[str]) -> tuple[str, ...]:
    words = given[key].split(",") if key in given else []
    return tuple(option({key: word.strip()}, key, one_of(choices), "") for word in words)


def _with_setup(lab: Lab, given: dict[str, str], catalog: Catalog) -> Lab:
    options = {key: given[key] or None for key in SETUP_OPTIONS if key in given}
    if (name := given.get("data")) is not None:
        is_hill = name in HILLS and name not in catalog
        lab = lab.on_other_data(catalog.source(USUAL_DATA if is_hill else name))
        lab = lab.changed(function=name) if is_hill else lab
    if settings := {key: given[key] for key in FILE_SETTINGS if key in given}:
        from descent_tui.lab.rereading import reread  # seldom needed

        lab = reread(lab, settings, catalog, options)
    if "points" in given:
        if "test" in options:  # the share that is about to be replaced may not suit the points
            lab = replace(lab, options={**lab.options, "test": "0"})
        lab = lab.with_data(_with_points(lab.setup.data, given["points"]))
    if names_rows(test := options.get("test")):
        lab = replace(lab, source=with_test_rows(lab.source, test, catalog))
    return lab.changed(**options) if options else lab


def _with_pin(lab: Lab, settings: str) -> Lab:
    """`rate:0.05;optimizer:momentum` pins the lab's run with those changes; `none` unpins all."""
    if settings == "none":
        return replace(lab, pinned=())
    changes = dict(_pairs(settings, ";", ":"))
    if strays := set(changes) - (set(SETUP_OPTIONS) - {"function"}):
        raise InputError(f"pin: {', '.join(sorted(strays))} is not part of a run's setup.")
    options = {key: value for key, value in {**lab.options, **changes}.items() if value}
    refuse_strays(changes, options)
    return lab.with_pin(configured(lab.source, options))


@lru_cache(maxsize=16)
def _with_points(data: Dataset, text: str) -> Dataset:
    """`1:20,2:40` is two samples."""
    rows = [[read_number(value) for value in row.split(":")] for row in text.split(",")]
    if any(len(row) != data.input_count + 1 for row in rows):
        raise InputError("points: write each as its input, a colon and its target: 1:20,2:40.")
    table = np.array(rows)
    return replace(data, inputs=table[:, :-1], targets=table[:, -1])

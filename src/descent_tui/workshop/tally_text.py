"""A tally in words and bars, for the class view and for `class tally`."""

from collections.abc import Iterator
from typing import Any

from descent_tui.text.safe import printable
from descent_tui.text.styled import Line, Paragraph, say

_BAR = 20
_MOST_IN_A_GROUP = 6
_IN_OWN_WORDS = ("note", "written", "program")
_CALCULATED = ("number", "hand", "backprop")
_TITLES = {
    "right": "✓ Right",
    "under way": "Under way, last cell right",
    "close": "Rounded too roughly",
    "kept": "Shown to them",
}
_Row = dict[str, Any]


def tally_text(tally: dict[str, Any], *, projected: bool = False) -> Iterator[Paragraph]:
    """A projected tally has nobody's writing, and no marks while the answer is held back."""
    yield say(tally["title"], "heading")
    if not tally["kind"]:
        yield say("This page has no question.", "faint", tight=True)
        return
    yield say(printable(tally["question"]), tight=True)
    rows, marked = tally["rows"], not (projected and tally["held"])
    count: Line = [(_how_many(tally, marked=marked), "strong")]
    if outdated := tally["outdated"]:
        count.append((f" {outdated} answered an earlier version.", ""))
    if shown := tally["shown"]:
        count.append((f" {shown} only asked to be shown.", ""))
    yield Paragraph(count + [(" The answer is held back.", "key")] * tally["held"])
    if tally["kind"] in _IN_OWN_WORDS:
        written = [] if projected else [row for row in rows if row["latest"]]
        yield from (Paragraph([(printable(row["text"]), "")], ("  - ", "faint")) for row in written)
    elif tally["kind"] in _CALCULATED and marked:
        yield from _by_mistake(rows)
    else:
        if tally["kind"] in _CALCULATED:  # a first try, or a shown cell, would hint at the key
            rows = [row for row in rows if row["latest"] and row["mark"] != "kept"]
        most = max((row["latest"] for row in rows), default=0)
        for place, row in enumerate(rows):
            yield _bar(row, most, marked=marked)._replace(tight=place > 0)
    if tally["key"] and marked and (not projected or tally["kind"] == "guess"):
        yield Paragraph([("Key: ", "faint"), (printable(tally["key"]), "right")])


def _how_many(tally: dict[str, Any], *, marked: bool) -> str:
    answered, finished, total = tally["answered"], tally["finished"], tally["total"]
    if tally["cells"] < 2:
        return f"{answered} of {total} have answered."
    if not marked:  # to have finished is a mark
        return f"{answered} of {total} have begun."
    return f"{finished} of {total} have finished. {answered - finished} under way."


def _bar(row: _Row, most: int, *, marked: bool) -> Paragraph:
    length = -(-_BAR * row["latest"] // most) if most else 0
    is_right = marked and row["mark"] == "right"
    bar = f"{row['latest']:>3} {'▆' * length}{' ' * (_BAR - length)} {'✓' if is_right else ' '} "
    line = _answer(row) if marked else [(printable(row["text"]), "")]
    if marked and row["mistakes"]:
        line.append((f": {'; '.join(row['mistakes'].values())}", "wrong"))
    return Paragraph(line, (bar, "right" if is_right else "focus"))


def _answer(row: _Row) -> Line:
    changed = f" ({row['first']} at first)" if row["first"] != row["latest"] else ""
    return [(printable(row["text"]), ""), (changed, "faint")]


def _by_mistake(rows: list[_Row]) -> Iterator[Paragraph]:
    groups: dict[tuple[str, str], list[_Row]] = {}
    for row in sorted(rows, key=lambda row: (row["mark"] != "right", not row["mistakes"])):
        for heading in _groups(row):
            groups.setdefault(heading, []).append(row)
    for (title, role), group in groups.items():
        latest, first = (sum(row[when] for row in group) for when in ("latest", "first"))
        changed = f" ({first} at first)" if first != latest else ""
        yield Paragraph([(title, role), (changed, "faint")], (f"{latest:>3}  ", role))
        texts = [
            printable(row["text"])
            + (f" (×{times})" if times > 1 and group[1:] else "")
            + ("" if row["latest"] else " (at first)")
            + (f" (fits {len(row['mistakes'])} mistakes)" if len(row["mistakes"]) > 1 else "")
            for row in group
            for times in [max(row["latest"], row["first"])]
        ]
        if others := texts[_MOST_IN_A_GROUP:]:
            texts[_MOST_IN_A_GROUP:] = [f"and {len(others)} more"]
        yield Paragraph([(";  ".join(texts), "")], (" " * 5, ""), tight=True)


def _groups(row: _Row) -> list[tuple[str, str]]:
    """An answer counts under each mistake that fits it, as in the report."""
    if row["mistakes"]:
        return [(title, "wrong") for title in row["mistakes"].values()]
    role = "right" if row["mark"] == "right" else "strong"
    return [(_TITLES.get(row["mark"], "Other answers"), role)]

"""Slips that only a program can make, such as a line in the wrong loop. They have no mistake id."""

from collections.abc import Iterable
from typing import NamedTuple

from descent_tui.programs.runner import Call, Pair


class Slip(NamedTuple):
    """A way to miswrite the row-at-a-time loop. Its fields hold parameters' names, as in "wb"."""

    sentence: str
    last_row_only: str = ""
    updated_each_row: str = ""
    updated_once: str = ""
    squares_for_products: bool = False

    def train(self, call: Call) -> Pair:
        """What a program with this slip returns."""
        values, totals = {"w": 0.0, "b": 0.0}, {"w": 0.0, "b": 0.0}
        in_place = set(values) - set(self.updated_each_row + self.updated_once)

        def update(names: Iterable[str]) -> None:
            for name in names:
                values[name] -= call.rate * totals[name]

        for _ in range(call.steps):
            totals.update(w=0.0, b=0.0)
            for x, y in zip(call.xs, call.ys, strict=True):
                e = values["w"] * x + values["b"] - y
                for name, factor in (("w", e if self.squares_for_products else x), ("b", 1)):
                    so_far = 0 if name in self.last_row_only else totals[name]
                    totals[name] = so_far + 2 * e * factor / len(call.xs)
                update(self.updated_each_row)
            update(in_place)
        update(self.updated_once)
        return values["w"], values["b"]


_OPENING = "Your numbers are those of a program"
_ROW_LOOP = "the loop over the rows"
_TOTAL = {"w": "`dw = dw + 2 * e * x / n`", "b": "`db = db + 2 * e / n`"}
_AFTER_THE_ROWS = "An update comes after all the rows, so it starts as far in as `for x, y` does."

SLIPS = (
    Slip(
        f"{_OPENING} that updates w and b after every row: the two update lines are indented "
        f"so far that they are inside {_ROW_LOOP}. {_AFTER_THE_ROWS}",
        updated_each_row="wb",
    ),
    Slip(
        f"{_OPENING} that updates w and b after every row, from that row alone. Keep running "
        f"totals: {_TOTAL['w']} and {_TOTAL['b']}. {_AFTER_THE_ROWS}",
        updated_each_row="wb",
        last_row_only="wb",
    ),
    Slip(
        f"{_OPENING} in which dw and db come from the last row only. Each row must add its "
        f"share: {_TOTAL['w']} and {_TOTAL['b']}. Both lines belong inside {_ROW_LOOP}, and "
        "`dw, db = 0, 0` above it.",
        last_row_only="wb",
    ),
    *(
        slip
        for name in "wb"
        for slip in (
            Slip(
                f"{_OPENING} in which d{name} comes from the last row only. Either its line keeps "
                f"no running total, or it is not indented far enough to be inside {_ROW_LOOP}. It "
                f"should be {_TOTAL[name]}, as far in as the line that works out e.",
                last_row_only=name,
            ),
            Slip(
                f"{_OPENING} that updates {name} after every row: `{name} = {name} - rate * "
                f"d{name}` is indented so far that it is inside {_ROW_LOOP}. {_AFTER_THE_ROWS}",
                updated_each_row=name,
            ),
            Slip(
                f"{_OPENING} that updates {name} only once, at the end: `{name} = {name} - rate * "
                f"d{name}` is not indented far enough to be inside the `for step` loop. Start both "
                "update lines equally far in.",
                updated_once=name,
            ),
        )
    ),
    Slip(
        f"{_OPENING} in which dw adds up the squares, `e * e`. It needs the products, `e * x`: "
        "`dw = 2 * sum(prods) / n`.",
        squares_for_products=True,
    ),
)

"""An optimiser's step for one parameter, with the numbers put in."""

from descent_tui.core.graph.expression import Expression, Symbol, Value
from descent_tui.core.graph.printing import written
from descent_tui.core.moment import Moment
from descent_tui.lab.masks import mask_of
from descent_tui.lab.put_in import leading_to
from descent_tui.lab.readout import UNKNOWN, Readout, role_of
from descent_tui.text.numbers import number
from descent_tui.text.styled import Line


def move_lines(readout: Readout, moment: Moment, index: int) -> list[Line]:
    """Each part of its memory, and then the parameter. What is hidden stays a rule in symbols."""

    def known(part: Expression) -> Value:
        is_known = isinstance(part, Symbol) and not readout.hides(mask_of(part))
        return moment.value(part) if isinstance(part, Symbol) and is_known else None

    role, lines = role_of(readout.names[index]), []
    for symbol in moment.moves(index):
        assert symbol.formula
        label = (f"{symbol.name} ← ", role)
        if (result := known(symbol)) is None:
            lines.append([label, (f"{written(symbol.formula, number)} = {UNKNOWN}", "faint")])
            continue
        numbers = leading_to(result, symbol.formula, known)
        lines.append([label, (numbers, ""), (number(result), role)])
    return lines

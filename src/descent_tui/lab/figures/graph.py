"""The Chain of a formula or a network: values forward and rates backward, one box at a time."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from descent_tui.core.formulas.descent import FormulaStep
from descent_tui.core.graph.boxes import (
    FORWARD,
    Boxes,
    Link,
    boxes_of_formula,
    boxes_of_network,
)
from descent_tui.core.graph.expression import Expression, Symbol, Value, replaced
from descent_tui.core.graph.printing import written
from descent_tui.lab.figures.layers import Node, Wire, layered
from descent_tui.lab.figures.sample import Sample
from descent_tui.lab.figures.sketch import Figure, Room, in_the_middle
from descent_tui.lab.formulas.wording import as_text, value_text
from descent_tui.lab.readout import UNKNOWN, Cell, Readout, cell_of, role_of
from descent_tui.text.numbers import bracketed, equals_sign, number
from descent_tui.text.styled import Line, fitted, tinted

_MOST_DRAWN = 40  # boxes and knobs; more are listed
_MOST_SAID = 30
_ROOM_FOR_DIGITS = 60  # columns
_LONGEST_RULE, _LONGEST_LABEL = 120, 8
_RELU = "relu keeps a positive number, and turns a negative one into 0"
_KEY = "Values go forward, in the boxes. Rates come back, after each ◂."


class _Form(NamedTuple):
    boxed_knobs: bool
    labels: bool
    formulas: bool


_FORMS = (
    _Form(boxed_knobs=True, labels=True, formulas=True),
    _Form(boxed_knobs=False, labels=True, formulas=True),
    _Form(boxed_knobs=True, labels=False, formulas=True),
    _Form(boxed_knobs=False, labels=False, formulas=True),
    _Form(boxed_knobs=False, labels=False, formulas=False),
)


def _short(text: str, most: int = _LONGEST_RULE) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


@dataclass(frozen=True, eq=False)
class Graph:
    """What may be seen of each box."""

    readout: Readout
    digits: int | None = None

    @cached_property
    def boxes(self) -> Boxes:
        here = self.readout.here
        if isinstance(here, FormulaStep):
            return boxes_of_formula(here.formula, self.readout.lab.split)
        return boxes_of_network(self.readout.step.working)

    @cached_property
    def _exact(self) -> dict[Expression, float]:
        given = self.readout.here.params.tolist()
        if self.boxes.data:
            sample, working = Sample(self.readout), self.readout.step.working
            given += map(sample.value, (*working.inputs, *working.targets))
        return self.boxes.worked(given)

    @cached_property
    def has_rates(self) -> bool:
        return not self.readout.omits("gradient")

    @cached_property
    def stages(self) -> list[Symbol]:
        return self.boxes.order if self.has_rates else self.boxes.boxes

    @cached_property
    def lit(self) -> int | None:
        link = None if self.readout.filling else self.readout.lab.link
        return None if link is None else min(link, len(self.stages))

    @cached_property
    def focus(self) -> Symbol | None:
        """The value or the rate that is being worked out."""
        if filling := self.readout.filling:
            return next((each for each in self.stages if cell_of(each) == filling.cursor), None)
        return self.stages[self.lit - 1] if self.lit else None

    @cached_property
    def _known(self) -> dict[Symbol, float]:
        readout, boxes = self.readout, self.boxes
        known = {each: self._exact[each] for each in (*boxes.knobs, *boxes.fixed)}
        if readout.filling:
            entries = readout.filling.entries
            cells = ((each, cell_of(each)) for each in (*boxes.knobs, *self.stages))
            return known | {each: entries[cell] for each, cell in cells if cell in entries}
        # In a network, any value or rate could give a prediction or an error away.
        has_values = not any(map(readout.hides, ("loss", "prediction", "error")))
        has_rates = not readout.hides("gradient") and math.isfinite(self._exact[boxes.result])
        for each in self.stages[: self.lit]:
            if has_values if each.kind == FORWARD else has_rates:
                known[each] = self._exact[each]
        return known

    def text(self, symbol: Symbol) -> str:
        return value_text(self._known[symbol], self.digits) if symbol in self._known else UNKNOWN

    def _widest(self, symbol: Symbol) -> int:
        """With room for a number still to come, so that nothing moves when it does."""
        return max(len(self.text(symbol)), len(value_text(self._exact[symbol], self.digits)))

    def _span(self, symbol: Symbol, role: str) -> tuple[str, str]:
        is_known = symbol in self._known
        return self.text(symbol), "key" if symbol is self.focus else role if is_known else "faint"

    def _rate(self, box: Symbol) -> Symbol | None:
        return self.boxes.rates.get(box) if self.has_rates else None

    def _is_lit(self, box: Symbol) -> bool:
        return self.focus is not None and self.focus in (box, self._rate(box))

    def rule(self, box: Symbol) -> str:
        return f"{box.name} = {_short(as_text(box.formula))}" if box.formula else box.name

    def _multiplier(self, link: Link) -> str:
        """A number, unless it is still to be found."""
        readout, rate = self.readout, self.boxes.rates[link.source]
        if readout.omits("ratio") or not math.isfinite(
            self._known.get(self.boxes.result, math.nan)
        ):
            return ""
        is_a_rate = link.target is self.boxes.result and not readout.filling
        if "ratio" in readout.lab.asked or (is_a_rate and readout.hides("gradient")):
            return UNKNOWN
        if readout.filling and rate not in self._known:
            formula = "" if self.boxes.has_long_links else as_text(link.multiplier)
            is_shown = rate is self.focus and rate.kind not in readout.filling.recalled
            return (
                formula
                if is_shown and len(formula) <= _LONGEST_LABEL and " " not in formula
                else ""
            )
        is_reached = self.lit is None or rate in self.stages[: self.lit]
        return value_text(self._exact[link.multiplier], self.digits or 4) if is_reached else ""

    def _node(self, box: Symbol, form: _Form, room: Room) -> Node:
        role = "prediction" if box.formula else role_of(box.name)
        role = "loss" if box is self.boxes.result else role
        rate, is_lit = self._rate(box), self._is_lit(box)
        foot: Line = [("◂ ", "gradient"), self._span(rate, "gradient")] if rate else []
        foot_width = 2 + self._widest(rate) if rate else 0
        if not (box.formula or form.boxed_knobs):
            text: Line = [(f"{box.name} ", "key" if is_lit else role), self._span(box, "strong")]
            width = room.measure(text) + 1 + foot_width + bool(foot)
            return Node([*text, (" ", ""), *foot, *([(" ", "")] if foot else [])], width)
        title: Line = [(self.rule(box) if form.formulas else box.name, role)]
        width = 2 + max(room.measure(title), self._widest(box), foot_width, 3)
        return Node([self._span(box, "strong")], width, title, foot, role, is_lit)

    def _wire(self, link: Link, form: _Form) -> Wire:
        is_lit = self.focus is not None and self.focus in (link.target, self._rate(link.source))
        if not (form.labels and self.has_rates):
            return Wire(link.source, link.target, None, is_lit)
        text = self._multiplier(link)
        exact = bracketed(value_text(self._exact[link.multiplier], self.digits or 4))
        label: Line = [(f"×{bracketed(text)}", "key" if is_lit else "")] if text else []
        width = 1 + max(len(exact), len(bracketed(text)) + text.count("²"))
        return Wire(link.source, link.target, Node(label, width), is_lit)

    def drawn(self, form: _Form, room: Room) -> list[Line]:
        boxes = self.boxes
        if len(boxes.links) > _MOST_DRAWN:
            return []
        nodes: dict[Hashable, Node] = {box: self._node(box, form, room) for box in boxes.links}
        wires = [
            self._wire(link, form)
            for box in boxes.boxes
            for source in boxes.sources(box)
            for link in boxes.links[source]
            if link.target is box
        ]
        return layered(nodes, wires, room)

    def listed(self, room: Room) -> list[Line]:
        """A row for each box: as many as fit, round the one that is being worked out."""
        every, most = list(self.boxes.links), max(1, room.height - 1)
        at = next((place for place, box in enumerate(every) if self._is_lit(box)), 0)
        first = max(0, min(at - most // 2, len(every) - most))
        shown, spell = every[first : first + most], room.terminal.spell
        size = 2 + max(5, *(self._widest(s) for b in shown for s in (b, self._rate(b) or b)))
        width = max(4, room.width - 2 * size - 2)
        rules = [spell(self.rule(box)) for box in shown]
        heading = f"{first + 1} to {first + len(shown)} of {len(every)}"
        width = min(width, max(len(heading), *map(len, rules)))
        heading = f"  {heading[:width]:{width}}{'value':>{size}}{'rate' * self.has_rates:>{size}}"
        lines: list[Line] = [[(heading, "faint")]]
        for box, rule in zip(shown, rules, strict=True):
            rate, is_lit = self._rate(box), self._is_lit(box)
            cut = rule if len(rule) <= width else f"{rule[: width - 3]}..."
            spans = [self._span(box, "strong"), *([self._span(rate, "gradient")] if rate else [])]
            lines.append(
                [(f"{spell('▸') if is_lit else ' '} {cut:{width}}", "key" if is_lit else "")]
            )
            lines[-1] += [(spell(text).rjust(size), role) for text, role in spans]
        return [fitted(line, min(room.width, width + 2 * size + 2)) for line in lines]

    def _working(self, symbol: Symbol) -> str:
        """`p = a·b = 2·(−3) = −6`."""
        assert symbol.formula
        if symbol not in self._known or self.boxes.has_long_links:
            return f"{symbol.name} = {self.text(symbol)}"

        def known(part: Expression) -> Value:
            return self._known.get(part) if isinstance(part, Symbol) else None

        rule, result = as_text(symbol.formula), value_text(self._known[symbol])
        numbers = written(replaced(symbol.formula, known), number)
        if len(rule) + len(numbers) > _LONGEST_RULE or not math.isfinite(self._known[symbol]):
            return f"{symbol.name} = {result}"
        steps = [each for each in dict.fromkeys((rule, numbers)) if each != result]
        sign = "=" if "if" in numbers or "relu" in numbers else equals_sign(numbers, result)
        return f"{' = '.join([symbol.name, *steps])} {sign} {result}"

    def _new_values(self) -> Iterator[str]:
        entries = self.readout.filling.entries if self.readout.filling else {}
        for knob in self.boxes.knobs:
            if (cell := Cell("update", knob.index)) in entries:
                yield f"{knob.name}\u00a0=\u00a0{number(entries[cell])}"

    def _feeding(self) -> str:
        """The formulas that the rate in hand comes back through. Their boxes may be too small."""
        box = next((box for box, rate in self.boxes.rates.items() if rate is self.focus), None)
        if box is None:
            return _RELU if self.focus and "relu(" in self.rule(self.focus) else ""
        rules = (self.rule(link.target) for link in reversed(self.boxes.links[box]))
        return f"{box.name} feeds {' and '.join(rules)}"

    @property
    def caption(self) -> str:
        if self.readout.filling:
            is_shown = not self.readout.omits("update") and (new := ", ".join(self._new_values()))
            return f"New: {new}" if is_shown else self._feeding()
        if self.focus:
            way = "Forward" if self.focus.kind == FORWARD else "Back"
            return f"{way}: {self._working(self.focus)}"
        return _KEY if self.has_rates and self.lit is None else ""

    @property
    def given(self) -> str:
        return _short(", ".join(f"{s.name} = {self.text(s)}" for s in self.boxes.fixed), 40)

    @property
    def title(self) -> str:
        if self.boxes.data:
            return f"Chain: {Sample(self.readout).name}"
        return f"Chain: {self.readout.moment.lower()}" if self.readout.here.number else "Chain"

    def described(self) -> str:
        """What is known so far. Of a large graph, only the part round the box in hand."""
        every = list(self.boxes.links)
        at = next((place for place, box in enumerate(every) if self._is_lit(box)), 0)
        said = every[max(0, at - _MOST_SAID // 2) :][:_MOST_SAID]
        knobs = [f"{box.name} = {self.text(box)}" for box in said if not box.formula]
        boxes = [
            self.rule(box) + (f", which is {self.text(box)}" if box in self._known else "")
            for box in said
            if box.formula
        ]
        links = [
            f"{link.source.name} to {link.target.name}, {text}"
            for box in (said if self.has_rates and not self.readout.filling else ())
            for link in self.boxes.links[box]
            if (text := self._multiplier(link)) not in ("", UNKNOWN)
        ]
        rates = [r for box, r in self.boxes.rates.items() if box in said and r in self._known]
        parts = {
            "Given": self.given,
            "Knobs, in scaled units" if self.readout.is_scaled else "Knobs": ", ".join(knobs),
            "Boxes": "; ".join(boxes),
            "Multipliers": "; ".join(links),
            "Rates": "; ".join(f"{rate.name} = {self.text(rate)}" for rate in rates),
        }
        sentences = [f"{label}: {text}." for label, text in parts.items() if text]
        if len(said) < len(every):
            sentences.append(f"That is {len(said)} of {len(every)} boxes and knobs.")
        caption = self.caption
        return " ".join([*sentences, *([f"{caption}."] if caption not in ("", _KEY) else [])])


def graph_figure(readout: Readout, room: Room) -> Figure:
    """Where room is short, the links' numbers go, then formulas, then digits, then the drawing."""
    graph = Graph(readout)
    captions = room.wrapped(tinted(graph.caption))[:2]
    # A row is kept for a caption, so that the boxes stay still when one comes.
    captions = captions or [[]]
    # What a learner has entered is shown whole, since they go on from it.
    graphs = [graph] if readout.filling else [graph, Graph(readout, 3)]
    for beneath in (captions, *([[]] if graph.caption in ("", _KEY) else [])):
        space = room._replace(height=room.height - len(beneath))
        for form in _FORMS:
            for each in graphs:
                if lines := each.drawn(form, space):
                    return Figure(graph.title, in_the_middle(lines, beneath, room), graph.given)
    beneath = [] if graph.caption in ("", _KEY) else captions
    lines = (graph if room.width >= _ROOM_FOR_DIGITS else graphs[-1]).listed(
        room._replace(height=room.height - len(beneath))
    )
    return Figure(graph.title, in_the_middle(lines, beneath, room), graph.given)

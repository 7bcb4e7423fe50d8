"""Baseline: the gradient-descent screen written straight from the libraries' docs."""

import plotext as plt
from rich.text import Text
from textual.app import App, ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import DataTable, Footer, Header, Input, Label, Markdown

XS = [1.0, 2.0, 3.0, 4.0, 5.0]
YS = [20 * x for x in XS]
PROSE = (
    "A line has a **weight** `w` and a **bias** `b`. For each point we compare the "
    "guess with the truth and call the gap the *error*. Squaring the errors and taking "
    "their mean gives one number, the loss, which says how bad the line is. The slope "
    "of the loss tells us which way is downhill, so we take a small step that way.\n\n"
)
STEPS = "- Predict `w*x + b`.\n- Measure the error `e`.\n- Nudge `w` and `b`.\n\n"
TRY = "> Try it: press **s** and watch the table, then change the rate.\n\n"
LESSON = "\n".join(f"## Lesson {n}\n\n{PROSE}{STEPS}{PROSE}{TRY}" for n in range(1, 17))


class Plot(Widget):
    """A plotext chart of one line and, optionally, some points."""

    def __init__(self, title: str, id: str) -> None:
        super().__init__(id=id)
        self.heading = title
        self.line: tuple[list[float], list[float]] = ([], [])
        self.points: tuple[list[float], list[float]] | None = None

    def render(self) -> Text:
        figure = plt.figure
        figure.clear()
        figure.plot_size(self.size.width, self.size.height)
        figure.theme("simple")
        figure.title(self.heading)
        figure.draw(figure.signal(*self.line, marker="braille").lines())
        if self.points:
            figure.draw(figure.signal(*self.points, marker="x"))
        return Text.from_ansi(figure.build().string())


class StockApp(App[None]):
    """Lesson and controls on the left; plots and the update table on the right."""

    TITLE = "Gradient descent"
    AUTO_FOCUS = "#lesson"
    CSS = """
    #lesson, DataTable { height: 1fr; }
    #controls { height: 3; }
    #controls Label { padding: 1 0 0 1; }
    Input { width: 1fr; }
    Plot { height: 14; margin: 0 1; }
    """
    BINDINGS = [("s", "step", "Step"), ("space", "play", "Play"), ("q", "quit", "Quit")]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self.w, self.b, self.rate = 0.0, 0.0, 0.001
        self.losses: list[float] = []
        self.playing = False

    def compose(self) -> ComposeResult:
        yield Header()
        with Horizontal():
            with Vertical():
                with VerticalScroll(id="lesson"):
                    yield Markdown(LESSON)
                with Horizontal(id="controls"):
                    for name in ("w", "b", "rate"):
                        yield Label(name)
                        yield Input(str(getattr(self, name)), type="number", id=name)
            with Vertical():
                yield Plot("Loss curve", id="loss")
                yield Plot("Fitted line", id="fit")
                yield Label(id="status")
                yield DataTable()
        yield Footer()

    def on_mount(self) -> None:
        self.query_one(DataTable).add_columns("x", "y", "e", "e²", "e·x")
        self.show()

    def errors(self) -> list[float]:
        return [self.w * x + self.b - y for x, y in zip(XS, YS, strict=True)]

    def show(self) -> None:
        """Record the current loss and bring every widget up to date."""
        errors = self.errors()
        self.losses.append(sum(e * e for e in errors) / len(XS))
        table = self.query_one(DataTable)
        table.clear()
        for x, y, e in zip(XS, YS, errors, strict=True):
            table.add_row(*(f"{value:9.3f}" for value in (x, y, e, e * e, e * x)))
        self.query_one("#w", Input).value = f"{self.w:.4f}"
        self.query_one("#b", Input).value = f"{self.b:.4f}"
        status = f"step {len(self.losses) - 1}  loss {self.losses[-1]:.4f}"
        self.query_one("#status", Label).update(status)
        loss, fit = self.query_one("#loss", Plot), self.query_one("#fit", Plot)
        loss.line = (list(range(len(self.losses))), self.losses)
        fit.line = ([0, 6], [self.b, 6 * self.w + self.b])
        fit.points = (XS, YS)
        loss.refresh()
        fit.refresh()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input.id and event.input.is_valid and event.value:
            setattr(self, event.input.id, float(event.value))
            self.query_one("#lesson").focus()
            self.show()

    def action_step(self) -> None:
        errors, scale = self.errors(), 2 * self.rate / len(XS)
        self.w -= scale * sum(e * x for e, x in zip(errors, XS, strict=True))
        self.b -= scale * sum(errors)
        self.show()

    def action_play(self) -> None:
        self.playing = not self.playing
        self.keep_playing()

    def keep_playing(self) -> None:
        """Take the next step as soon as the last one has been painted."""
        if self.playing:
            self.action_step()
            self.call_after_refresh(self.keep_playing)


if __name__ == "__main__":
    StockApp().run()

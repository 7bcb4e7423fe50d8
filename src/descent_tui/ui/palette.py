"""The style of each role. Text keeps a contrast of 4.5 to 1, and no meaning rests on colour."""

from functools import cache

from rich.color import Color
from rich.style import Style
from textual.theme import Theme

from descent_tui.lab.charts.chart import SHADES
from descent_tui.lab.charts.raster import NEUTRAL, tint_role

# Numbers from the 256-colour table, whose codes are half as long as true colour's on the wire.
# Colours that share a plot stay apart under red-green colour blindness: a test simulates it.
#   role: (dark, light, 16 colours on dark, 16 colours on light)
COLOURS = {
    "": (253, 235, "", ""),
    "strong": (231, 16, "", ""),
    "faint": (247, 241, "", ""),
    "frame": (240, 249, "", ""),
    "focus": (75, 25, "bright_cyan", "blue"),
    "heading": (117, 25, "bright_cyan", "blue"),
    "key": (222, 94, "bright_yellow", "magenta"),
    "link": (117, 25, "bright_cyan", "blue"),
    "formula": (231, 16, "", ""),
    "right": (80, 23, "bright_green", "blue"),
    "wrong": (209, 160, "bright_red", "red"),
    "w": (75, 26, "bright_cyan", "blue"),
    "b": (214, 130, "bright_yellow", "red"),
    "target": (227, 94, "bright_yellow", "red"),
    "prediction": (81, 25, "bright_cyan", "blue"),
    "error": (211, 161, "bright_magenta", "magenta"),
    "loss": (183, 91, "bright_magenta", "magenta"),
    "product": (151, 22, "bright_green", ""),
    "gradient": (121, 22, "bright_green", ""),
    "rate": (180, 58, "yellow", ""),
    "exact": (231, 16, "", ""),
    "path": (202, 160, "bright_yellow", "red"),
    "run1": (135, 21, "bright_cyan", "blue"),
    "run2": (214, 130, "bright_yellow", "red"),
    "run3": (231, 234, "bright_green", "green"),
    "run4": (203, 243, "bright_red", "magenta"),
    "label0": (222, 94, "bright_yellow", "red"),
    "label1": (159, 25, "bright_cyan", "blue"),
    "label2": (194, 22, "bright_green", "green"),
    "label3": (219, 91, "bright_magenta", "magenta"),
    "label4": (231, 16, "", ""),
    "label5": (217, 124, "bright_red", "cyan"),
    "keyword": (183, 91, "bright_magenta", "magenta"),
    "literal": (151, 22, "bright_green", "blue"),
}
_ATTRIBUTES = {
    "strong": Style(bold=True),
    "heading": Style(bold=True),
    "focus": Style(bold=True),
    "key": Style(bold=True),
    "wrong": Style(bold=True),
    "emphasis": Style(italic=True),
    "cursor": Style(reverse=True),
}
_BACKGROUNDS = {"dark": 234, "light": 231}
_RAISED = {"dark": 238, "light": 253}  # buttons, and a menu's cursor
_SHADES = {  # from the bottom of the bowl to its rim
    "dark": (195, 123, 44, 38, 32, 25, 18, 17),
    "light": (24, 25, 32, 38, 74, 117, 153, 195),
}
_TINTS = {  # of each label, from the faintest
    "dark": (
        (95, 94, 214),
        (60, 24, 75),
        (65, 22, 78),
        (96, 53, 177),
        (240, 243, 250),
        (131, 88, 203),
    ),
    "light": (
        (230, 223, 208),
        (195, 153, 33),
        (194, 157, 35),
        (225, 219, 134),
        (254, 251, 244),
        (224, 217, 160),
    ),
}
_GROUNDS = {
    theme: {NEUTRAL: neutral}
    | {
        tint_role(label, strength): code
        for label, codes in enumerate(_TINTS[theme])
        for strength, code in enumerate(codes, 1)
    }
    for theme, neutral in (("dark", 237), ("light", 255))
}
REVERSED = "reversed"
"""`role/reversed` stands out among characters of any colour."""
SHADE_GLYPHS = "#%+=~-:."
"""The Map's contours, where there are too few colours to shade with."""
assert len(SHADE_GLYPHS) == SHADES


def _colour(name: str, theme: str) -> Color:
    if name.isdigit():
        return Color.from_ansi(_SHADES[theme][int(name)])
    if name in _GROUNDS[theme]:
        return Color.from_ansi(_GROUNDS[theme][name])
    dark, light, _, _ = COLOURS.get(name, COLOURS[""])
    return Color.from_ansi(light if theme == "light" else dark)


@cache
def style_for(role: str, theme: str, colours: int) -> Style:
    """`role`, or `role/other` on the other's colour. A digit is the role of a shade of the Map."""
    front, _, behind = role.partition("/")
    light = theme == "light"
    hues = COLOURS.get(front, COLOURS[""])
    attributes = _ATTRIBUTES.get(front, Style.null())
    if behind == REVERSED:
        return style_for(front, theme, colours) + Style(reverse=True)
    if colours == 256:
        paper = _colour(behind, theme) if behind else Color.from_ansi(_BACKGROUNDS[theme])
        return Style(color=_colour(front, theme), bgcolor=paper) + attributes
    name = (hues[3] if light else hues[2]) if colours else ""
    return Style(color=name or None) + attributes


def textual_theme(theme: str) -> Theme:
    """The same colours, for the widgets that Textual draws itself."""

    def code(role: str) -> str:
        colour = style_for(role, theme, 256).color
        assert colour
        return colour.get_truecolor().hex

    background = Color.from_ansi(_BACKGROUNDS[theme]).get_truecolor().hex
    return Theme(
        name=f"descent-{theme}",
        primary=code("focus"),
        accent=code("key"),
        success=code("right"),
        error=code("wrong"),
        foreground=code(""),
        background=background,
        panel=Color.from_ansi(_RAISED[theme]).get_truecolor().hex,
        dark=theme == "dark",
    )

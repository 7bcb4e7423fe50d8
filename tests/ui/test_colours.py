"""Colours and characters, on every kind of terminal."""

import re
import sys
from itertools import combinations, product

import numpy as np
import pytest

from descent_tui.course.content.lessons import Course
from descent_tui.text.charset import as_glyph, in_ascii
from descent_tui.text.styled import plain
from descent_tui.text.terminal import THEMES, Terminal
from descent_tui.ui.palette import COLOURS, style_for
from descent_tui.ui.widgets.painted import Painted
from tests.learner import course_desk, lab_desk, sitting_at


@pytest.mark.parametrize("lesson", Course().lesson_ids)
async def test_every_symbol_of_the_course_has_an_ascii_spelling(lesson):
    for path in (Course().lesson(lesson).path, Course().folder / "glossary.toml"):
        assert {c for c in path.read_text("utf-8") if in_ascii(c) == "?"} <= {"?"}
    async with sitting_at(course_desk(f"{lesson}/"), (80, 24), Terminal(ascii=True)) as learner:
        for page in learner.desk.reader.lesson.pages:
            await learner.burst("!")
            assert learner.screen_text().isascii()
            # The last guard puts one character for each that was not spelled before layout.
            drawn = (w.picture.lines for w in learner.app.query(Painted) if w.region.area)
            marks = {mark for lines in drawn for line in lines for mark in plain(line)} - {"?"}
            assert not {mark for mark in marks if as_glyph(mark) == "?" or as_glyph(mark)[1:]}, (
                page.id
            )
            await learner.app.run_action("next")


async def test_without_colour_pinned_curves_and_contours_differ_in_shape():
    desk = lab_desk("pin=rate:0.001&pin=rate:0.01&view=loss,map")
    async with sitting_at(desk, terminal=Terminal(colours=0)) as learner:
        curves = learner.panel_text("loss").partition("└")[0]
        assert re.search(r"[⠁-⣿]1|1[⠁-⣿]", curves)
        assert re.search(r"[⠁-⣿]2|2[⠁-⣿]", curves)
        assert set("#%+=~") <= set(learner.panel_text("map"))
        assert "▸ Loss" in learner.screen_text()


TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
# Full colour vision, then protanopia and deuteranopia after Machado, Oliveira and Fernandes (2009).
EYES = [
    np.eye(3),
    np.array([[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]]),
    np.array([[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]]),
]


def light_of(colour):
    shares = np.array(colour.get_truecolor()) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def luminance(colour):
    return TO_XYZ[1] @ light_of(colour)


def cielab(colour, eye):
    xyz = TO_XYZ @ np.clip(eye @ light_of(colour), 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    "together", ["loss run1 run2 run3 run4", "target prediction error", "right wrong", "w b"]
)
def test_colours_that_appear_together_stay_apart_for_colour_blind_readers(theme, together):
    for roles, eye in product(combinations(together.split(), 2), EYES):
        one, other = (cielab(style_for(role, theme, 256).color, eye) for role in roles)
        assert np.linalg.norm(one - other) >= 20, roles


@pytest.mark.parametrize("theme", THEMES)
def test_text_has_a_contrast_of_four_and_a_half_to_one(theme):
    for role in COLOURS.keys() - {"frame"}:
        style = style_for(role, theme, 256)
        dark, light = sorted(map(luminance, (style.color, style.bgcolor)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, role


async def test_the_theme_switches(learner):
    def papers():
        rows = learner.app.screen_strips()[-12:]
        return [luminance(segment.style.bgcolor) for row in rows for segment in row]

    assert max(papers()) < 0.1
    await learner.press("T")
    await learner.pilot.pause()
    assert min(papers()) > 0.6


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"TERM": "xterm-256color", "LANG": "de_DE.UTF-8"}, Terminal()),
        ({"TERM": "screen", "LC_ALL": "C", "LANG": "C.UTF-8"}, Terminal(True, 16)),
        ({"TERM": "xterm", "COLORTERM": "truecolor", "COLORFGBG": "0;15"}, Terminal(theme="light")),
        ({"TERM": "tmux-256color", "NO_COLOR": "1"}, Terminal(colours=0)),
        ({"TERM": "xterm-ghostty"}, Terminal()),
        ({"TERM": "alacritty"}, Terminal()),
    ],
)
def test_the_terminal_is_judged_from_its_environment(variables, expected):
    assert Terminal.detect(variables) == expected


async def test_windows_own_console_gets_no_braille(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        console, newer = Terminal.detect({}), Terminal.detect({"WT_SESSION": "1"})
    for terminal, has_braille in ((console, False), (newer, True)):
        async with sitting_at(lab_desk(), terminal=terminal) as learner:
            assert bool(re.search("[⠁-⣿]", learner.screen_text())) == has_braille
            assert "ŷ" in learner.screen_text()

"""The quick count of a text's width agrees with Rich's."""

from rich.cells import cell_len

from descent_tui.text.styled import cells


def test_every_character_is_as_wide_as_rich_says():
    marks = (chr(code) for code in range(32, 0x3100) if code != 127)
    assert [mark for mark in marks if cells(f"a{mark}") != cell_len(f"a{mark}")] == []

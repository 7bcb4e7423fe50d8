"""Advice that works when it is followed, and refusals about what was typed."""

import re

import pytest

from descent_tui.cli import main, make_app


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--hidden 3",
        "--activation relu",
        "--loss log",
        "--loss squared",
        "--model network --loss squared",
    ],
)
def test_the_advice_on_labels_can_be_followed(flags, tmp_path, capsys):
    path = tmp_path / "pets.csv"
    path.write_text("mass,pet\n1,cat\n2,cat\n5,dog\n3,dog\n4,cat\n9,dog\n")
    command = ["train", str(path), "--y", "pet", "--steps", "2", *flags.split()]
    assert main(command) == 2
    advice = re.search(r"(--[a-z -]+) predicts which", capsys.readouterr().err)[1]
    main([*command, *advice.split()])
    assert "Result" in capsys.readouterr().out


@pytest.mark.parametrize("data", ["xor", "spiral", "three", "curve --model network"])
def test_practice_on_a_network_says_what_to_try(data, capsys):
    assert main(["practice", *data.split(), "--plain"]) == 2
    assert "try --backprop networks" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "rows"),
    [("blobs --noise 1 --draw 2", 5), ("study --test 0.2", 4), ("tide --test tide-test", None)],
)
def test_a_rounds_rows_are_chosen_only_once(flags, rows):
    setup = make_app(["practice", *flags.split()]).desk.lab.setup
    assert setup.held_out is None
    assert len(setup.data) == rows if rows else len(setup.data) > 1

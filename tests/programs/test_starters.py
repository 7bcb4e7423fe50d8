"""Every starter that `code` prints passes `check` once it is rightly filled in."""

import re

import pytest

from descent_tui.cli import main
from descent_tui.programs.checking.checker import check

TWO_INPUTS = "a,c,y\n1,7,10\n2,3,9\n4,8,21\n5,1,14\n7,5,25\n8,9,33\n3,2,11\n"
TRAIN = re.compile(r"^def train.*?^    return .*?\n", re.DOTALL | re.MULTILINE)


@pytest.fixture
def filled_in(capsys, saved):
    """The starter, with its comments, and the `train` of the whole program for the same setup."""

    def fill(options):
        words = options.replace("FILE", str(saved(TWO_INPUTS, "two.csv"))).split()
        assert main(["code", *words, "--style", "starter"]) == 0
        starter = capsys.readouterr().out
        assert main(["code", *words, "--style", "numpy" if "numpy" in starter else "python"]) == 0
        whole = capsys.readouterr().out
        notes = re.findall(r'^ +(?:#|""").*\n', TRAIN.search(starter)[0], re.MULTILINE)
        heading, _, body = TRAIN.search(whole)[0].partition("\n")
        return TRAIN.sub(lambda _: f"{heading}\n{''.join(notes)}{body}", starter)

    return fill


@pytest.mark.parametrize(
    "options",
    [
        *("study", "years", "years --scale", "passfail", "passfail --batch 2"),
        *("study --start 10,5", "study --freeze-bias", "study --freeze-bias --start 1,5"),
        *("noisy --batch 1", "noisy --batch 4 --optimizer adam", "noisy --test 0.25"),
        *(f"study --optimizer {name}" for name in ("momentum", "adam", "adagrad", "rmsprop")),
        *("study --l2 2", "study --l1 2", "study --l2 2 --optimizer adam", "noisy --degree 3"),
        *("FILE --x a,c --y y", "FILE --x a --y y", "FILE --x a,c --y y --l2 0.1"),
        *("FILE --x a,c --y y --l1 0.5", "FILE --x a,c --y y --degree 2"),
    ],
)
def test_a_filled_starter_passes(filled_in, saved, options):
    found = check(saved(filled_in(options)))
    assert found.right, [paragraph.text for paragraph in found.paragraphs]


@pytest.mark.parametrize("options", ["--batch 1", "--batch 2", "--freeze-bias"])
def test_a_whole_program_is_not_held_to_lesson_3s_task(capsys, saved, options):
    assert main(["code", "study", *options.split()]) == 0
    found = check(saved(capsys.readouterr().out))
    assert found.right, [paragraph.text for paragraph in found.paragraphs]


def test_a_networks_starter_is_said_to_be_out_of_scope(filled_in, saved):
    found = check(saved(filled_in("curve --model network --steps 50")))
    assert found.verdict == "unknown"
    assert "a network" in found.paragraphs[-1].text


def test_a_bug_in_the_logistic_starter_is_named(filled_in, saved):
    found = check(saved(filled_in("passfail").replace("b = b - ", "b = b + ")))
    assert (found.model, found.mistakes) == ("logistic", ("error-sign", "uphill"))

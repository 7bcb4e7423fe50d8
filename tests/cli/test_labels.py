"""`train` on labels."""

import json
from functools import partial

import numpy as np
import pytest

from descent_tui.cli import main
from descent_tui.core import Dataset, Network, Setup, Trainer
from descent_tui.datafiles import read_text
from descent_tui.errors import InputError
from descent_tui.lab.catalog import Source
from descent_tui.lab.configuring import read_for
from descent_tui.lab.state import Lab
from descent_tui.lab.summary import cautions

KINDS = ("oak", "ash", "elm")


@pytest.fixture
def run(tmp_path, capsys):
    def train(labels, *options):
        random = np.random.default_rng(0)
        rows = (f"{random.normal()},{random.normal()},{label}\n" for label in labels)
        (path := tmp_path / "trees.csv").write_text("a,b,kind\n" + "".join(rows))
        columns = ["--x", "a,b", "--y", "kind"]
        status = main(["train", str(path), *columns, "--format", "json", *options])
        out, err = capsys.readouterr()
        return json.loads(out) if status == 0 else err

    return train


def test_softmax_has_weights_for_each_label(run):
    result = run(KINDS * 20, "--model", "logistic")
    assert (result["status"], result["labels"]) == ("converged", ["ash", "elm", "oak"])
    assert (np.shape(result["weights"]), np.shape(result["bias"])) == ((3, 2), (3,))


@pytest.mark.parametrize(("labels", "outputs"), [(KINDS, 3), (("no", "yes"), 1), ((0, 1), 1)])
def test_a_network_classifies_words_and_zeros_and_ones(run, labels, outputs):
    result = run(labels * 20, "--model", "network", "--hidden", "5,4", "--steps", "3")
    assert [np.shape(each["weights"]) for each in result["layers"]] == [
        (5, 2),
        (4, 5),
        (outputs, 4),
    ]
    assert (result["activation"], "accuracy" in result) == ("tanh", True)


def test_the_loss_can_be_chosen_against_the_default(run):
    network = ("--model", "network", "--steps", "3")
    as_numbers = run((0, 1) * 9, *network, "--loss", "squared")
    assert (as_numbers["activation"], len(as_numbers["layers"][0]["biases"])) == ("sigmoid", 4)
    assert "r2" in run((3, 5, 7) * 9, *network)
    assert run((3, 5, 7) * 9, *network, "--loss", "log")["labels"] == ["3", "5", "7"]


@pytest.mark.parametrize(
    ("labels", "options", "problem"),
    [
        ([*KINDS * 3, "okk"], "--model logistic", 'line 11: "okk" is one of 4 labels'),
        ([*range(21)] * 2, "--model logistic", "at most 20 labels"),
        (KINDS * 3, "--model network --loss squared", "holds labels, not numbers"),
        (KINDS * 3, "--model network --hidden 1,1,1,1,1,1,1", "at most 6 hidden layers"),
        (KINDS * 3, "--model network --hidden 8,65", "from 1 to 64"),
        (KINDS * 3, "--model logistic --noise 1", "noise means nothing to trees.csv"),
    ],
)
def test_what_cannot_be_classified_is_refused_with_its_cause(run, labels, options, problem):
    assert problem in run(labels, *options.split())


def test_an_l1_tie_between_labels_is_not_blamed_on_the_inputs(run):
    notes = run([*KINDS, "yew"] * 20, "--model", "logistic", "--l1", "0.001")["notes"]
    assert not any("repeat" in note for note in notes)


@pytest.mark.parametrize(
    ("targets", "options", "cure"),
    [
        ((1, 2, 3), {"model": "network"}, "add --loss log"),
        ((1, 2, 3), {}, "use --model logistic"),
        ((-1, 1), {}, "use --model logistic"),
        ((1, 2, 3), {"model": "network", "loss": "log"}, None),
        ((1.5, 2, 3), {}, None),
        (tuple(range(11)), {}, None),
    ],
)
def test_a_few_whole_targets_taken_as_amounts_get_a_note(targets, options, cure):
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(targets * 6))
    data = read_for(options, partial(read_text(text, "f").dataset, "x", "y"))
    notes = [note for note in cautions(Lab.of(Source(data), options).setup) if "codes" in note]
    assert [note.split("labels, ")[1] for note in notes] == ([f"{cure}."] if cure else [])


def test_a_target_of_words_is_explained_in_the_callers_terms(run):
    table = read_text("x,y\n" + "1,oak\n2,ash\n3,elm\n" * 2, "f")
    with pytest.raises(InputError, match="two_labels=True") as raised:
        table.dataset("x", "y")
    assert "--model" not in str(raised.value)
    with pytest.raises(InputError, match="Classifier"):
        Trainer(Setup(table.dataset("x", "y", two_labels=True), model=Network(8))).run()
    message = run(KINDS * 3)
    assert "--model logistic" in message and "two_labels" not in message


def test_a_data_frame_keeps_its_names():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"age": [1, 2], "mass": [3, 5], "cost": [2, 4]})
    data = Dataset.of(frame[["age", "mass"]], frame["cost"])
    assert (data.input_names, data.target_name) == (("age", "mass"), "cost")
    assert Dataset.of(pandas.DataFrame([[1, 2]]), [3]).input_names == ("x1", "x2")

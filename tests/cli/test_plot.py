"""`train --plot FILE`."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from descent_tui.cli import main
from descent_tui.desk.actions import BY_NAME
from tests.learner import lab_desk


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return lambda *arguments: (main(["train", *arguments]), *capsys.readouterr())


@pytest.fixture
def drawn(run, monkeypatch):
    """The axes of the picture that a command saves."""

    def draw(*arguments):
        figures, save = [], Figure.savefig

        def spy(figure, *given, **named):
            figures.append(figure)
            save(figure, *given, **named)

        monkeypatch.setattr(Figure, "savefig", spy)
        run(*arguments, "--plot", "plot.svg")
        return figures[0].axes

    return draw


def words_in(name):
    return [each.text for each in ElementTree.parse(name).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_the_name_chooses_the_kind_and_the_result_is_still_printed(run, name, start):
    status, out, err = run("study", "--plot", name)
    assert (status, err) == (0, "") and "Result:" in out
    assert Path(name).read_bytes().startswith(start)


def test_it_holds_the_samples_the_line_and_the_loss(drawn):
    fit, loss = drawn("study", "--steps", "1")
    line, samples = fit.lines
    assert samples.get_xydata().tolist() == [[x, 20 * x] for x in range(1, 6)]
    assert line.get_ydata() == pytest.approx(0.44 * line.get_xdata() + 0.12)
    assert loss.lines[0].get_ydata() == pytest.approx([4400, 4194.4608])
    assert [(axes.get_xlabel(), axes.get_ylabel()) for axes in (fit, loss)] == [
        ("hours", "points"),
        ("update", "loss"),
    ]


@pytest.mark.parametrize("x", ["a", "a,b"])
def test_every_row_is_drawn_and_held_out_ones_are_told_apart(drawn, x):
    rows = "".join(f"{n % 17},{n % 5},{n % 17 + n % 3}\n" for n in range(1000))
    Path("rows.csv").write_text(f"a,b,y\n{rows}")
    fit, loss = drawn("rows.csv", "--x", x, "--y", "y", "--test", "0.3")
    points = {line.get_marker(): len(line.get_xdata()) for line in fit.lines}
    assert (points["o"], points["^"]) == (700, 300)
    legend = [text.get_text() for text in loss.get_legend().texts]
    assert legend[0].startswith("training") and legend[1].startswith("held out")


def test_a_boundary_is_shaded_by_the_label_that_is_predicted(drawn):
    """The second label is at the top, and its colour is orange."""
    rows = "".join(f"{n % 4},{n // 4},{int(n > 7)}\n" for n in range(16))
    Path("rows.csv").write_text(f"a,b,y\n{rows}")
    fit, _ = drawn("rows.csv", "--x", "a,b", "--y", "y", "--model", "logistic", "--l2", "0.01")
    [image] = fit.images
    top, bottom = image.get_array()[[0, -1], 0]
    assert top[0] > top[2] and bottom[0] < bottom[2]


def test_a_confusion_table_has_the_counts(drawn):
    rows = "0,1,1,no\n0,2,5,no\n0,3,2,no\n9,1,1,yes\n9,2,4,yes\n"
    Path("rows.csv").write_text(f"a,b,c,y\n{rows}")
    fit, _ = drawn("rows.csv", "--x", "1-3", "--y", "y", "--model", "logistic", "--l2", "0.01")
    assert [text.get_text() for text in fit.texts] == ["3", "0", "0", "2"]


@pytest.mark.parametrize("data", ["study", "xor", "three"])
def test_a_diverged_run_is_drawn_too(run, data):
    run(data, "--rate", "1e300", "--optimizer", "gd", "--steps", "20", "--plot", "a.svg")
    assert any(text.startswith("Loss by update") for text in words_in("a.svg"))


def test_a_formula_is_drawn_by_its_map(drawn):
    loss, hill = drawn("--function", "x^2 + 3*y^2", "--start", "2,1", "--rate", "0.1")
    assert (hill.get_xlabel(), hill.get_ylabel(), loss.get_xlabel()) == ("x", "y", "update")
    assert hill.lines[0].get_xydata()[:2].ravel() == pytest.approx([2, 1, 1.6, 0.4])


def test_names_stay_text(run):
    Path("odd.csv").write_text("$\\frac$ <b>,価格\n1,2\n2,5\n", encoding="utf-8")
    assert run("odd.csv", "--plot", "a.svg")[::2] == (0, "")
    assert {"$\\frac$ <b>", "価格"} <= set(words_in("a.svg"))
    assert "font lacks some letters" in run("odd.csv", "--plot", "a.png")[2]


def test_a_file_is_replaced_only_by_force_and_only_by_a_whole_one(run, monkeypatch):
    Path("a.png").write_text("mine")
    assert "Add --force" in run("--plot", "a.png")[2]

    def fill_the_disk(figure, stream, **_):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Figure, "savefig", fill_the_disk)
        assert "No space left" in run("--plot", "a.png", "--force")[2]
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.png": "mine"}
    assert run("--plot", "a.png", "--force")[0] == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "message"), [("a.jpg", ".png, .svg or .pdf"), ("nowhere/a.png", "no such folder")]
)
def test_a_bad_name_is_refused_before_training(run, name, message):
    status, out, err = run("--plot", name)
    assert (status, out) == (2, "") and message in err


def test_without_matplotlib_only_plots_are_refused(run):
    script = "import sys; sys.modules['matplotlib'] = None; from descent_tui.cli import main; "
    script += "assert main(['train']) == 0; sys.exit(main(['train', '--plot', 'a.png']))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, errors="replace")
    assert done.returncode == 2 and "pip install matplotlib" in done.stderr


def test_a_plot_that_is_cancelled_too_late_is_reported_as_saved(tmp_path):
    desk, path = lab_desk(), tmp_path / "a.svg"
    desk.train()
    BY_NAME["save-plot"](desk)
    desk.dialogs.submit(str(path))
    desk.dialogs.job.run()
    desk.dialogs.cancel_job()
    assert path.exists() and desk.dialogs.notice.text == f"Saved {path}."

import re
import shlex
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descent_tui.cli import main
from descent_tui.course.content.context import Context
from descent_tui.course.content.course_check import faults
from descent_tui.course.content.lessons import Course
from descent_tui.course.content.paper.worksheet import worksheet
from descent_tui.course.progress.learner import Progress
from descent_tui.course.progress.store import ALONE, Store
from descent_tui.course.reader import Reader
from descent_tui.lab.catalog import CONTENT, built_in
from descent_tui.lab.readout import Readout
from descent_tui.lab.state import Lab
from descent_tui.lab.verdict import verdict

LESSON = "lessons/taxi.md"
EXAMPLE = (CONTENT / "example" / LESSON).read_text(encoding="utf-8")


@pytest.fixture
def course(capsys):
    return lambda *words: (main(["course", *map(str, words)]), *capsys.readouterr())


@pytest.fixture
def folder(course, tmp_path):
    assert course("new", tmp_path / "my course")[0] == 0
    return tmp_path / "my course"


def test_the_built_in_course_has_no_faults(course):
    status, out, _ = course("check")
    assert re.match(r"No faults in \d+ lessons, \d+ pages, \d+ exercises\.\n", out)  # nor warnings
    assert status == 0


def test_a_new_course_passes_the_check_that_it_suggests(course, tmp_path):
    suggested = course("new", tmp_path / "my course")[1].splitlines()[1]
    assert course(*shlex.split(suggested)[2:]) == (
        0,
        "No faults in 1 lesson, 4 pages, 3 exercises.\n",
        "",
    )


def test_bad_usage_is_explained_and_overwrites_nothing(course, folder):
    (folder / LESSON).write_text("mine")
    for words, cause in [
        (["new", folder], "already has files"),
        (["new", folder / LESSON], "Cannot make a course"),
        (["new"], "Say where"),
        (["check", folder / "lessons"], "no course.toml"),
        (["check", "--answers"], "only for"),
        (["worksheet", folder], "taxi.md:1:"),
        (["worksheet", "--lesson", "nine"], "There are: downhill"),
    ]:
        status, out, err = course(*words)
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert cause in err
    assert (folder / LESSON).read_text() == "mine"


HERE, BLOCK, TOP = "the line changed", "its block's first line", "the file's first line"


@pytest.mark.parametrize(
    ("file", "old", "new", "place", "cause"),
    [
        (LESSON, 'id = "taxi"', 'id = "cab"', TOP, "the file's name"),
        (LESSON, "minutes = 5", "minutes = five", HERE, "not valid TOML"),
        (LESSON, "minutes = 5", 'minutes = "5"', TOP, "whole number"),
        (LESSON, "minutes = 5", f"minutes = {'[' * 5000}", TOP, "TOML"),
        (LESSON, "minutes = 5", 'limit_after = "none"', TOP, "no exercise called"),
        (LESSON, "data=fares", "data=buses", TOP, "no data set called"),
        (LESSON, "## Four rides", "Four rides", HERE, "on no page"),
        (LESSON, "## By hand {#by-hand}", "## By hand {#a-guess}", HERE, "a title of its own"),
        (LESSON, "## By hand {#by-hand}", "## By hand {#by hand}", HERE, "letters, digits"),
        (LESSON, "## By hand {#by-hand}", "## A guess", HERE, "a title of its own"),
        (LESSON, "{{y}}", "{{fare}}", HERE, "no number of that name"),
        (LESSON, "{{loss}}.\n\n-", "{{loss.\n\n-", HERE, "never closed"),
        (LESSON, "{{next_w}}", "{{1/0}}", HERE, "divides by zero"),
        (LESSON, "Text after", "{{e(9)}}", HERE, "from 1 to 4"),
        (LESSON, "lab:?step=100", "lab:?stop=100", HERE, "not a lab setting"),
        (LESSON, "lab:?step=100", "page:nowhere", HERE, "no page called"),
        (LESSON, "lab:?step=100", "page:other/", HERE, "no lesson called"),
        (LESSON, "lab:?step=100", "do:dance", HERE, "no action called"),
        (LESSON, "start=1,1", "start=1", BLOCK, "2 numbers"),
        (LESSON, "start=1,1", "optimizer=adam", 'id = "taxi-update"', "plain descent"),
        (LESSON, 'kind = "hand"', "kind = hand", HERE, "not valid TOML"),
        (LESSON, 'kind = "hand"', 'kind = "essay"', BLOCK, "needs a kind"),
        (LESSON, 'kind = "hand"', 'kind = "hand"\ncarry = "taxi-guess"', BLOCK, "carry"),
        (LESSON, 'kind = "guess"', 'kind = "choice"', BLOCK, "needs a why"),
        (LESSON, '"taxi-fare"', '"taxi-guess"', BLOCK, "already used at taxi.md:"),
        (LESSON, "equals =", "equal =", BLOCK, 'has no "equal"'),
        (LESSON, "predict(10)", "guess(10)", BLOCK, "no number of that name"),
        (LESSON, "w * 10", "w * 10 + b", BLOCK, "marked as right"),
        (LESSON, "forgot-bias", "forgot", BLOCK, "error-sign"),
        (LESSON, '["gradient"]', '["slope"]', BLOCK, "hide:"),
        (LESSON, 'then = "step=1"', 'then = "step=far"', BLOCK, "step:"),
        (LESSON, 'b."]\n```', 'b."]', BLOCK, "never closed"),
        ("course.toml", 'title = "My', "title = My", HERE, "not valid TOML"),
        ("course.toml", '["taxi"]', '["../taxi"]', TOP, "small letters"),
        ("course.toml", '["taxi"]', '["taxi", "taxi"]', TOP, "more than once"),
        ("datasets/datasets.toml", "0.02", "0,02", HERE, "not valid TOML"),
        ("datasets/datasets.toml", "0.02", '"fast"', TOP, "cannot have this rate"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_reported_by_file_and_line(course, folder, file, old, new, place, cause):
    text = (folder / file).read_text(encoding="utf-8")
    (folder / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    position = text.index(old if place in (HERE, BLOCK, TOP) else place)
    if place != HERE:
        position = 0 if place == TOP else text.rindex("```", 0, position)
    line = text.count("\n", 0, position) + 1
    status, out, _ = course("check", folder)
    fault, total = out.splitlines()
    assert fault.startswith(f"{folder / file}:{line}: ")
    assert cause in fault
    assert (status, total) == (1, "1 fault.")


@pytest.mark.parametrize(
    ("goal", "cause"), [("loss > 0", "already met"), ("loss < 0", "not finished by its own")]
)
def test_a_goal_must_be_unmet_at_first_and_met_by_its_solution(course, folder, goal, cause):
    block = f'id = "g"\nkind = "goal"\nquestion = "?"\ngoal = "{goal}"\nsolve = "step=9"'
    page = f"## A goal\n```exercise\n{block}\n```\n"
    (folder / LESSON).write_text(EXAMPLE + page, encoding="utf-8")
    assert cause in course("check", folder)[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(EXAMPLE.encode("utf-16"), "UTF-8"), (b"#" * 1_000_001, "limit of 1 MB"), (b"", "+++")],
    ids=["utf-16", "too large", "empty"],
)
def test_a_file_that_is_no_lesson(course, folder, content, cause):
    (folder / LESSON).write_bytes(content)
    assert re.match(rf".*taxi\.md:1: .*{re.escape(cause)}", course("check", folder)[1])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("\n", "\t\n"),
        lambda text: f"\n\n{text}\n\n",
    ],
    ids=["crlf", "cr", "bom", "no final newline", "spaces", "tabs", "blank lines"],
)
def test_a_course_means_the_same_however_an_editor_saves_it(course, folder, saved):
    def meaning():
        printed = [course(*words, folder)[1] for words in (["check"], ["worksheet"])]
        return " ".join(printed).split()

    before = meaning()
    for path in (*folder.rglob("*.md"), *folder.rglob("*.toml")):
        path.write_bytes(saved(path.read_text(encoding="utf-8")).encode())
    assert meaning() == before


SCRAPS = ["", "\n", "```", "## ", "{{", "}}", "+++", '"', "[", "=", "-", "9", "\x1b", "(lab:?"]


@settings(max_examples=80)
@given(st.integers(0, len(EXAMPLE)), st.integers(0, 30), st.sampled_from(SCRAPS))
def test_any_slip_in_a_lesson_is_a_located_fault_or_leaves_it_printable(at, length, scrap):
    with tempfile.TemporaryDirectory() as name:
        assert main(["course", "new", name]) == 0
        text = EXAMPLE[:at] + scrap + EXAMPLE[at + length :]
        Path(name, LESSON).write_text(text, encoding="utf-8")
        edited = Course(Path(name))
        found = faults(edited, ())
        for fault in found:
            line = re.fullmatch(r".*taxi\.md:(\d+): [^\x1b]+", fault)[1]
            assert 1 <= int(line) <= text.count("\n") + 1
        if not found:
            assert "\x1b" not in worksheet(edited, edited.lessons, answers=True)


def test_a_worksheet_has_blanks_and_its_key_has_the_working(course, folder):
    sheet, key = (course("worksheet", folder, *words)[1] for words in ([], ["--answers"]))
    # From (1, 1) the errors are −3, −4, −6 and −7, so Σe·x is −70.
    assert "| 5 | 13 | 6 | −7 | −35 |" in sheet
    assert "- ∂L/∂w = ____" in sheet
    assert "∂L/∂w = 2·(−70) / 4 = −35" in key
    assert "new w = 1 − 0.02·(−35) = 1.7" in key
    assert "Answer: **23**" in key
    assert not re.search(r"23|1\.7", sheet)


def test_a_worksheet_lists_the_code_panel_that_a_question_needs(course):
    sheet = course("worksheet", "--lesson", "in-code")[1]
    page = sheet.partition("Why gradients are zeroed")[2].partition("###")[0]
    assert re.search(r"^> dw = .* # -429\.6$", page, re.MULTILINE)


def test_the_built_in_worksheet_is_fit_for_paper(course):
    status, sheet, _ = course("worksheet", "--lesson", "first-neuron")
    assert status == 0
    assert not re.search(r"\{\{|\]\((lab|page|do):|`<", sheet)
    assert "10.19" not in sheet
    assert "10.19" in course("worksheet", "--lesson", "first-neuron", "--answers")[1]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (
            LESSON,
            '```exercise\nid = "taxi-guess"',
            '```excercise\nid = "taxi-guess"',
            "Write exercise",
        ),
        (LESSON, "```lab\nstart", "```Lab\nstart", "Write lab"),
        (LESSON, '{{next_w}}."\n```', '{{next_w}}."', "never closed"),
        (LESSON, '"Finish this update."', "“Finish this update.”", "curly"),
        ("datasets/datasets.toml", "[fares]", "[fare]", 'no data file called "fare"'),
    ],
)
def test_a_slip_of_the_pen_is_not_passed_over(capsys, folder, file, old, new, cause):
    (folder / file).write_text((folder / file).read_text("utf-8").replace(old, new), "utf-8")
    assert main(["course", "check", str(folder)]) == 1
    assert cause in capsys.readouterr().out


def test_a_scaled_runs_inputs_are_printed_in_their_own_units(capsys, folder):
    (folder / "datasets" / "datasets.toml").unlink()
    assert main(["course", "worksheet", str(folder)]) == 0
    assert "x = 1, 2, 4, 5; y = 5, 7, 11, 13; w 2, b 3" in capsys.readouterr().out
    context = Context(Lab.of(Course(folder).catalog.source("fares")), built_in(), None)
    assert (
        context.fill("{{x}} {{x(4) ? batch=4}} {{scaled_x | 2}}")
        == "1, 2, 4, 5 5 −1.3, −0.63, 0.63, 1.3"
    )


def reading(folder, progress):
    return Reader(Course(folder), progress)


def test_a_new_title_loses_nobodys_place(folder):
    progress = Progress(Store.in_memory(), ALONE, "mine")
    reading(folder, progress).turn(1)
    (folder / LESSON).write_text(EXAMPLE.replace("## A guess", "## Think first"), encoding="utf-8")
    assert reading(folder, progress).page.page.title == "Think first"


def test_every_built_in_page_has_an_id_of_its_own():
    assert all(page.given_id for lesson in Course().lessons for page in lesson.pages)


@pytest.mark.parametrize(
    ("rule", "data"),
    [
        ('spoilers = [{ hide = "limit", data = "fares", until = "ID" }]', "fares"),
        ('limit_after = "ID"', "study"),
    ],
)
def test_a_lesson_keeps_a_spoiler_about_one_data_set_until_its_exercise(course, folder, rule, data):
    first = Course(folder).lessons[0].exercises[0].id
    lesson = EXAMPLE.replace("+++\n", f"+++\n{rule.replace('ID', first)}\n", 1)
    (folder / LESSON).write_text(lesson, encoding="utf-8")
    assert course("check", folder)[0] == 0
    learner = reading(folder, Progress(Store.in_memory(), ALONE, "mine"))

    def tells(name):
        lab = learner.page.followed(f"lab:?data={name}&rate=9&steps=5&show=verdict").trained()
        return "must stay below" in verdict(Readout(replace(lab, asked=frozenset()))).sentence

    assert (tells(data), tells("houses")) == (False, True)
    learner.turn(1)
    learner.page.give_up()
    assert tells(data)


def test_two_new_courses_have_different_ids(course, tmp_path):
    folders = [tmp_path / year / "My Course" for year in ("a", "b")]
    for each in folders:
        course("new", each)
    first, second = (Course(each).id for each in folders)
    assert first != second and first.startswith("my-course-")


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        (
            'equals = "predict(10)"',
            'equals = "loss"',
            'shows the answer, loss. Add hide = ["loss"]',
        ),
        ("These invented", r"The loss is $\frac{1}{n}$. These invented", "LaTeX"),
        ("These invented", "So $$L = e^2$$. These invented", "LaTeX"),
        ("These invented", "![A taxi](taxi.png) These invented", 'no file "taxi.png"'),
        ('equals = "predict(10)"', 'equals = "loss"\nhide = ["loss"]', ""),
        ("These invented", r"A ride costs $5 or $7, and `\frac` is code. These invented", ""),
    ],
)
def test_a_warning_does_not_fail_a_course(course, folder, old, new, warning):
    (folder / LESSON).write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    status, out, _ = course("check", folder)
    assert status == 0 and warning in out
    assert len(re.findall(r"taxi\.md:\d+: warning: ", out)) == bool(warning)


def test_a_program_exercise_is_warned_of_outside_the_built_in_course(course, folder):
    page = '\n## Code\n\n```exercise\nid = "own"\nkind = "program"\nquestion = "Write it."\n```\n'
    (folder / LESSON).write_text(EXAMPLE + page, encoding="utf-8")
    status, out, _ = course("check", folder)
    assert status == 0 and re.search(r"taxi\.md:\d+: warning: .* nobody can finish", out)


def test_a_scaled_worksheet_gives_the_numbers_that_its_key_used(course, folder):
    (folder / "datasets" / "datasets.toml").unlink()
    lesson = EXAMPLE.replace("manual=2,3", "start=1,1").replace('"predict(10)"', '"dw"')
    (folder / LESSON).write_text(lesson, encoding="utf-8")
    sheet, key = (course("worksheet", folder, *words)[1] for words in ([], ["--answers"]))
    assert "each x below is already (x − 3) / 1.58114" in sheet
    given = re.search(r"use x = (.*); w (\S+), b (\S+)\. ", sheet.partition("### 4")[2])
    xs, (w, b) = map(float, given[1].replace("−", "-").split(", ")), map(float, given.groups()[1:])
    by_hand = sum(2 * (w * x + b - y) * x for x, y in zip(xs, (5, 7, 11, 13), strict=True)) / 4
    answer = re.findall(r"Answer: \*\*(.*)\*\*", key)[-1].replace("−", "-")
    assert float(answer) == pytest.approx(by_hand, rel=1e-4)


def test_the_first_lessons_need_only_paper(course):
    sheets = [course("worksheet", "--lesson", name)[1] for name in ("downhill", "first-neuron")]
    assert not re.search(r"\b(Press|Click|Drag|aloud)\b", "".join(sheets))
    sheet = sheets[1]
    assert "∂L/∂w = (2/n)·Σ e·x" in sheet and "gain / h = 2·t" in sheet  # the second asks nothing
    assert "The chord goes 3 across and 15 up" in sheet
    after_the_update = sheet.partition("Step 4: update")[2].partition("Once more")[0]
    assert not re.search(r"0\.44|0\.12", after_the_update)
    assert "⟨your new w from" in after_the_update

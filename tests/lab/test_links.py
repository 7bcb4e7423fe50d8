import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from descent_tui.core import Momentum
from descent_tui.errors import InputError
from descent_tui.lab.catalog import built_in
from descent_tui.lab.links import LINK_KEYS, followed
from descent_tui.lab.readout import Readout
from descent_tui.lab.table import working
from descent_tui.lab.verdict import verdict
from tests.lab.labs import linked

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")


def test_a_link_sets_the_run_and_the_view():
    lab = linked("rate=0.05&step=end&view=loss,map&log=on")
    assert (lab.shown, lab.step().loss) == (100, approx(0.159218, abs=1e-6))
    assert (lab.views, lab.lead, lab.log) == (("loss", "map"), "loss", True)
    assert linked("rate = 0.05\nstep=100\nview=loss%2Cmap\nlog=ON") == lab


def test_a_link_nudges_a_parameter_whose_name_is_a_capital():
    assert linked("function=A^2 + 3*B^2&nudge=B").nudged == "B"


def test_a_new_rate_restarts_and_an_empty_value_restores_the_default():
    lab = followed(linked("start=10,5&rate=0.05&step=7"), "rate=", built_in())
    assert (lab.setup.rate, lab.shown, lab.step().loss) == (0.001, 0, 825)


def test_new_data_resets_the_run():
    lab = followed(linked("rate=0.05&momentum=0.5&pin=rate:0"), "data=houses", built_in())
    assert (lab.setup.rate, lab.setup.optimizer.name, lab.pinned) == (0.1, "gd", ())


def test_points_replace_the_samples_for_this_lab_only():
    assert linked("points=1:2,2:4,3:6").step().loss == approx(56 / 3)
    assert linked().step().loss == 4400


def test_manual_mode_leaves_training_alone():
    lab = linked("step=1&manual=10,5")
    assert lab.step().loss == 825
    assert followed(lab, "manual=off", built_in()).step().loss == approx(4194.4608)


def test_a_pin_is_the_run_with_changes():
    (pinned,) = linked("start=1,1&pin=rate:0.05;momentum:0.8").pinned
    assert (pinned.rate, pinned.optimizer, pinned.start) == (0.05, Momentum(0.8), (1, 1))


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("speed=1", '"speed" is not a lab setting'),
        ("data=../course", "no data set called"),
        ("rate=fast", 'rate: "fast" is not a number'),
        ("step=-1", "from 0 to"),
        ("view=pie", 'view: "pie" is not one of'),
        ("hide=all", 'hide: "all" is not one of'),
        ("manual=1", "2 numbers"),
        ("points=1,2", "a colon"),
        ("pin=view:fit", "not part of a run's setup"),
        ("&".join(f"pin=seed:{n}" for n in range(5)), "4 runs are pinned"),
        ("h=0", "moves nothing"),
    ],
)
def test_a_bad_link_says_what_is_wrong(link, cause):
    with pytest.raises(InputError, match=cause):
        linked(link)


VALUES = ["", "0", "1", "3", "0.5", "-1", "1e300", "on", "off", "end", "none", "1,2", "1:1,2:0"]
VALUES += ["adam", "network", "logistic", "passfail", "curve", "rate:9", "loss", "b", "%00"]
VALUES += ["dips", "saddle", "x*y", "ln(x - 1)", "x=2", "y,x"]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(LINK_KEYS), st.sampled_from(VALUES)), max_size=25))
def test_any_series_of_links_gives_a_lab_that_can_be_shown_or_a_message(settings):
    lab = linked("steps=5")
    for key, value in settings:
        try:
            lab = followed(lab, f"{key}={value}", built_in())
        except InputError as error:
            assert "\0" not in str(error)
    lab = lab.trained()
    assert lab.is_trained
    readout = Readout(lab)
    assert lab.subject.results(readout)
    assert lab.subject.working(readout) or working(readout, [0]) or lab.hidden
    assert verdict(readout) or lab.hidden or lab.manual


@given(st.text(max_size=30))
def test_any_text_is_a_link_or_is_refused(text):
    try:
        assert linked(text).source.key == "study"
    except InputError as error:
        assert "\x1b" not in str(error)

import pytest

from engine.ecs.bindings import InputSettings
from engine.ui.actions import binding_of, control_labels
from engine.ui.markers import Marker
from engine.ui.widgets import Bar, Panel, Text
from tests.support import ROOT, refusal
from tests.ui.screens import load


def test_fades_take_their_time_turn_round_smoothly_and_multiply_through_panels():
    sim = load({"t": {"text": {"inside": "p", "opacity": 0.5}}, "p": {"panel": {"fade": 1}}})
    text, panel = sim["t"][Text], sim["p"][Panel]
    panel.visible = False
    sim.step(30)
    assert text.alpha == pytest.approx(0.25)
    panel.visible = True
    assert text.alpha == pytest.approx(0.25)
    sim.step(30)
    assert text.alpha == 0.5
    sim.world.delete(sim["p"])
    sim.step()
    assert text.alpha == 0


def test_whatever_code_assigns_is_tidied_or_refused_and_reaches_the_hash():
    sim = load({"e": {"text": "a", "bar": 0.5}})
    text, bar, hashes = sim["e"][Text], sim["e"][Bar], {sim.state_hash()}
    for widget, name, given, kept in [
        (text, "text", "a\0\ud800\r\n", "a\ufffd\ufffd\n"),
        (text, "text", 12, "12"),
        (text, "color", "#ff0000", (1, 0, 0, 1)),
        (text, "opacity", -1, 0),
        (bar, "value", 7, 1),
        (bar, "offset", [1e30, 2], (10_000, 2)),
    ]:
        setattr(widget, name, given)
        assert getattr(widget, name) == kept
        hashes.add(sim.state_hash())
    assert len(hashes) == 7
    for name, bad in (("value", float("nan")), ("offset", (1, 2, 3)), ("size", (float("inf"), 1))):
        with pytest.raises(ValueError, match=name):
            setattr(bar, name, bad)


def test_wiring_tweens_a_widget():
    tween = {"on": "go", "do": {"tween": "self.bar.value", "to": 0, "seconds": 0.5}}
    sim = load({"e": {"bar": 1, "wiring": [tween]}})
    sim.events.emit("go", sim["e"])
    sim.step(15)
    assert 0.2 < sim["e"][Bar].value < 0.8
    sim.step(20)
    assert sim["e"][Bar].value == 0


def test_a_marker_fades_at_both_ends_of_its_range():
    marker = load({"e": {"marker": {"near": 4, "far": 40}}})["e"][Marker]
    assert [marker.strength_at(metres) for metres in (0, 4, 4.5, 20, 35, 40, 99)] == [0, 0, 0.5, 1, 0.5, 0, 0]


def test_key_caps_follow_the_bindings_and_the_device():
    world = load({}, input={"actions": {"interact": ["mouse_right", "left_bumper"]}}).world

    def caps(action):
        return [control_labels(binding_of(world, action), gamepad, {}) for gamepad in (False, True)]

    assert caps("move") == [["W", "A", "S", "D"], ["Left stick"]]
    assert caps("interact") == [["Right click"], ["LB"]]
    assert "escape" in world.setting(InputSettings).bindings()["menu_back"].positive


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("text: {font: README.md}", "not a scalable font"),
        ("image: README.md", "not a picture"),
        ("text: {inside: e}", "needs the `panel`"),
        ("panel: {inside: e}", "inside itself"),
        ("panel: [0, 5]", "greater than 0"),
        ("bar: {offset: [1e9, 0]}", "limit"),
        ("text: " + "x" * 10_001, "limit of 10,000"),
        ("hints: {actions: {jmup: Jump}}", "unknown input action"),
        ("prompt: {action: look}", "unknown button action"),
        ("dialogue: {lines: [{txt: a}]}", "unknown key `txt`"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_element_is_refused_at_its_line(written, message):
    problem = refusal(f"entities:\n  e:\n    {written}", folder=ROOT)
    assert message in problem.message and problem.location.line == 3

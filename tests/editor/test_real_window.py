"""`fellwalk edit` on a private X server, with a real mouse and real keys."""

import sys

import pytest

from engine import Animator, Simulation, Transform
from tests.editor.level import GRAPH, SCENE, write_level
from tests.editor.users import RealUser, changed_lines
from tests.inspector.support import needs_imgui
from tests.support import ROOT
from tests.windows import Windowed, display, needs_a_window  # noqa: F401

pytestmark = [*needs_a_window, needs_imgui, pytest.mark.slow]


def test_move_add_connect_undo_and_save_change_only_those_lines(display, tmp_path):  # noqa: F811
    scene, report = write_level(tmp_path), tmp_path / "seen.json"
    with Windowed(display, [sys.executable, "-m", "tests.editor.probe", report, "edit", scene], ROOT) as window:
        window.wait_until(report.exists, "the editor")
        window.focus()
        user = RealUser(window, report)
        user.click((-3, 0.5, 0))
        assert user.seen()["selected"] == ["crate"]
        user.pull_arrow((-3, 0.5, 0), (1, 0, 0), 1)
        user.drag("project/lamp", (2, 0, 3))
        picture, (x, y) = window.screen(), user.at((-2, 0.5, 0))
        user.click("entities/hero")
        user.key("g")
        user.drag("state rest", "state cheer")
        user.click("when")
        user.answer("speed > 3")
        user.drag("state cheer", "state move")
        user.key("ctrl+z")
        assert scene.read_text() == SCENE
        user.key("ctrl+s")
        on_screen = user.seen()["places"]

    assert changed_lines(SCENE, scene.read_text()) == [
        "-     transform: {position: [-3, ground+0.5, 0]}  # by the gate",
        "+     transform: {position: [-2, ground+0.5, 0]}  # by the gate",
        "+   lamp: {prefab: lamp, transform: {position: [2, ground+1, 3]}}",
    ]
    assert changed_lines(GRAPH, (tmp_path / "hero.graph.yaml").read_text()) == [
        "+     - {from: rest, to: cheer, when: speed > 3}"
    ]
    assert picture[y, x].tolist() == [255, 0, 0]
    with Simulation.load(scene) as sim:
        assert {name: entity[Transform].position.tolist() for name, entity in sim.world.names.items()} == on_screen
        sim["hero"][Animator].set(speed=4)
        sim.step(2)
        assert sim["hero"][Animator].state == "cheer"

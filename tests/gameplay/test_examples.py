import re
import sys

import pytest

from engine import Light, Replay, Simulation, Transform
from tests.support import DATA, ROOT

EXAMPLES = DATA / "examples"


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_door_opens_and_the_gems_lead_to_the_next_scene():
    replay = Replay.load(EXAMPLES / "door.replay.yaml")
    sim = replay.start()
    sim.check_spawns()
    sim.step(160)
    heights = [sim[f"{door}/leaf"][Transform].position[1] for door in ("door", "red_door")]
    assert heights == pytest.approx([3.25, 1.15])
    sim.step(replay.ticks - 160)
    assert sim.events.counts["gem_taken"] == 3
    assert sim.scene.path.name == "crowd.scene.yaml"


def test_a_tweened_collider_carries_a_character():
    sim = Simulation.from_yaml(
        """
entities:
  lift:
    collider: {box: [2, 1, 2]}
    wiring: {on: start, after: 0.2, do: {tween: self.transform.position, by: [3, 2, 0], curve: smoothstep}}
  rider: {transform: {position: [0, 0.5, 0]}, character: {}}
"""
    )
    sim.step(90)
    assert sim["rider"][Transform].position == pytest.approx([3, 2.5, 0], abs=0.03)


def test_the_plugin_example_and_its_page(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    sim = Simulation.load(EXAMPLES / "spinner.scene.yaml")
    sim.step(29)
    sim.input.press("jump")
    sim.step(11)
    assert sim["vane"][Transform].rotation[1] == pytest.approx(60 - 20)
    assert set(snippets("extending.md", "python")[0].splitlines()) <= set(
        (EXAMPLES / "spinner.py").read_text().splitlines()
    )


def test_the_snippets_of_the_scenes_page():
    sim = Simulation.from_yaml(snippets("scenes.md", "yaml")[0], folder=EXAMPLES)
    sim.step(305)
    assert [light.intensity for _, light in sim.world.query(Light)] == [6] * 13

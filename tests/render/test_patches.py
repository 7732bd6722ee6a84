"""A world that a reload has patched in place is drawn as a fresh one of the same files."""

import numpy as np
import pytest

from engine import Material, Simulation
from engine.app.offscreen import studio
from engine.render.objects import live_objects
from engine.testing import screenshot
from tests.graphics import needs_gl, scene

pytestmark = needs_gl

SCENE = """
render: {quality: low, exposure: 0}
environment: {sun: {intensity: 1}}
entities:
  camera: {camera: {}, transform: {position: [0, 4, 8], rotation: [-25, 0, 0]}}
  land: {terrain: {size: [20, 20]}, material: {color: "#508040"}}
  crate: {transform: {position: [-2, 1, 0]}, shape: {box: [1, 2, 1]}, material: {color: "#804000", roughness: 1}}
  ball: {transform: {position: [2, 1, 0]}, shape: {sphere: 1}}
  posts: {scatter: {shape: {box: [0.2, 1, 0.2]}, count: 9, area: [8, 8]}, material: {color: "#a0a0ff"}}
  lamp: {transform: {position: [0, 1, 2]}, light: {intensity: 2}}
"""
EDITS = [
    ("#804000", "#2040ff"),
    ("roughness: 1", "roughness: 0.2, texture: checker"),
    ("#2040ff", "#2040ff80"),
    ("#508040", "#c0a060"),
    ("#a0a0ff", "#ff0000"),
    ("intensity: 2", "intensity: 6"),
    ("[2, 1, 0]", "[1, 2, 1]"),
    ("sphere: 1}", "cone: {radius: 1, height: 2}}, material: {glow: 1}"),
    ("count: 9", "count: 20"),
    ("size: [20, 20]", "size: [9, 9]"),
    ("  lamp:", "  wall: {shape: {box: [3, 1, 0.2]}}\n  lamp:"),
    ("  wall: {shape: {box: [3, 1, 0.2]}}\n", ""),
    ("exposure: 0", "exposure: 1"),
    ("intensity: 1}", "intensity: 0.3}"),
]


def test_each_edit_is_drawn_as_if_it_had_been_loaded(tmp_path):
    path, text, pictures = tmp_path / "a.scene.yaml", SCENE, []
    path.write_text(text)
    sim = Simulation.load(path)
    last = screenshot(sim, (64, 36))
    for old, new in EDITS:
        world = sim.world
        path.write_text(text := text.replace(old, new))
        sim.reload()
        pictures.append((text, screenshot(sim, (64, 36))))
        assert not np.array_equal(last, last := pictures[-1][1]), new
        assert sim.world is world or "#" not in new
    for text, picture in pictures:
        assert np.array_equal(picture, screenshot(Simulation.from_yaml(text), (64, 36))), text


def test_a_changed_colour_rebuilds_nothing_and_keeps_what_play_changed(tmp_path):
    (path := tmp_path / "a.scene.yaml").write_text(SCENE)
    sim = Simulation.load(path)
    material = sim["crate"][Material]
    material.metallic = 0.5
    screenshot(sim, (16, 9))
    tables, objects, revisions = studio().renderer.scene.tables, live_objects.copy(), sim.world.revisions.copy()
    path.write_text(SCENE.replace("#804000", "#0000ff"))
    sim.reload()
    screenshot(sim, (16, 9))
    assert (material.color, material.metallic) == ((0, 0, 1, 1), 0.5) and sim.world.revisions == revisions
    assert studio().renderer.scene.tables is tables and live_objects == objects


@pytest.mark.parametrize("scale", [0, 0.25, 2])
def test_a_frame_between_ticks_is_between_their_times(scale):
    sim, renderer = scene({}), studio().renderer
    sim.step(6)
    sim.world.time_scale = scale
    sim.step()
    times = []
    renderer.overlays.append(lambda frame, canvas: times.append(frame.time))
    try:
        studio().take(sim, (4, 4), blend=0.5)
    finally:
        renderer.overlays.pop()
    assert times == [pytest.approx((6 + scale / 2) / 60)]

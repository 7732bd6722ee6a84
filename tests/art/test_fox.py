"""The fox, as the engine reads it from the committed file."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from scipy.sparse import coo_array, csgraph

from engine import Animator, Simulation
from engine.animation.gait.measure import measure_gait
from engine.assets.loading import load_model
from engine.assets.rig import rig_of
from tests.support import DATA

FEET = ["front_left_foot", "front_right_foot", "hind_left_foot", "hind_right_foot"]
SPEEDS = {"idle": 0, "walk": 1.2, "run": 5, "sit": 0}


@pytest.fixture(scope="module")
def fox():
    return load_model(DATA / "models/fox.glb")


def test_one_skin_joins_the_nose_the_paws_and_the_tail(fox):
    (mesh,) = fox.parts[0].primitives
    points, ids = np.unique(fox.pose("run", 0.1).all_vertices().round(5) + 0.0, axis=0, return_inverse=True)
    faces = ids[mesh.indices]
    edges = coo_array((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, axis=1).ravel())), (len(points),) * 2)
    pieces = csgraph.connected_components(edges, directed=False)[1][ids]
    x, y, z = mesh.positions.T
    assert len(set(pieces[(y < 0.4) | ((z > 0.49) & (z < 0.53))])) == 1
    assert len({(left, front) for left, front in zip(x[y == 0] > 0, z[y == 0] > 0, strict=True)}) == 4


@pytest.mark.parametrize("name", SPEEDS)
def test_a_planted_toe_keeps_pace_with_the_ground(fox, name):
    clip = fox.find_clip(name)
    times = np.arange(round(clip.duration * 60) + 1) / 60
    toes = (fox.trace(clip, times, [fox.find_node(foot) for foot in FEET]) @ (0, -0.035, 0.04, 1))[..., :3]
    down = np.abs(toes[..., 1]) < 5e-4
    planted = down[1:] & down[:-1]
    slide = np.linalg.norm(np.diff(toes, axis=0) + np.array([0, 0, SPEEDS[name] / 60]), axis=-1)
    assert (planted.mean(axis=0) > 0.1).all()
    assert slide[planted].max() < 5e-4


@pytest.mark.parametrize("name", SPEEDS)
def test_a_clip_loops_above_the_ground_at_its_stated_speed(fox, name):
    clip = fox.find_clip(name)
    frames = [fox.pose(clip, time).all_vertices() for time in np.linspace(0, clip.duration, 25)]
    assert_allclose(frames[-1], frames[0], atol=5e-4)
    assert np.min(frames, axis=(0, 1))[1] > -0.015
    assert measure_gait(rig_of(fox), clip).speed == pytest.approx(SPEEDS[name], rel=0.03)


@pytest.mark.parametrize("yaw", [0, 90, 225])
def test_all_four_paws_find_a_slope(tmp_path, yaw):
    Image.fromarray(np.tile(np.linspace(0, 65535, 9), (9, 1)).astype(np.uint16)).save(tmp_path / "ramp.png")
    (tmp_path / "slope.scene.yaml").write_text(f"""
        version: 1
        entities:
          ramp: {{terrain: {{heightmap: ramp.png, size: [10, 10], height: 3}}}}
          fox:
            transform: {{position: [0, ground, 0], rotation: [0, {yaw}, 0]}}
            model: {DATA / "models/fox.glb"}
            animator: {{graph: {{root: idle, ik: [{{feet: auto}}]}}}}
    """)
    with Simulation.load(tmp_path / "slope.scene.yaml") as sim:
        sim.step(40)
        x, y, _ = np.transpose([sim["fox"][Animator].joint_position(foot) for foot in FEET])
    assert_allclose(y - (1.5 + 0.3 * x), 0.035, atol=0.006)

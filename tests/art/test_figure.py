"""Bodies and faces: the committed hero, and other builds from the same code."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.assets.rig import rig_of
from tools.art.figure.build import Build
from tools.art.figure.face import MORPHS
from tools.art.figure.person import person

BUILDS = [
    Build(height=1.6, legs=0.85, girth=1.25, hem=0.55, hair="bald", hat="brimmed", beard=True, pack=False),
    Build(height=1.85, legs=1.1, hair="bun", hat=None, scarf=False, crowd=True),
    Build(height=1.2, beard=True, crowd=True),
]


def check_person(model, height):
    points, rig = model.pose().all_vertices(), rig_of(model)
    assert points[:, 1].min() == pytest.approx(0, abs=1e-6)
    assert points[:, 1].max() == pytest.approx(height, rel=0.045)
    assert (rig.is_humanoid, rig.units, rig.up, rig.facing) == (True, 1, "+y", "+z")
    assert all(model.skeleton.names[node] == role for role, node in rig.roles.items())
    for part in model.parts:
        (mesh,) = part.primitives
        pivots = model.skeleton.rest_matrices[part.skin.joints[mesh.joints], :3, 3]
        distances = np.linalg.norm(pivots - mesh.positions[:, None], axis=-1)
        assert distances[mesh.weights > 0].max() < 0.3 * height
        assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-4)


def test_the_hero_is_a_sound_humanoid_within_budget(hero):
    check_person(hero, 1.7)
    assert {"left_eye", "right_eye", "left_toes", "right_shoulder"} <= set(rig_of(hero).roles)
    assert sum(len(part.primitives[0].indices) for part in hero.parts) < 5600


@pytest.mark.parametrize("build", BUILDS)
def test_other_builds_are_sound_too(reloaded, build):
    model = reloaded(person(build))
    check_person(model, build.height)
    assert sum(len(part.primitives[0].indices) for part in model.parts) < (1200 if build.crowd else 5600)
    assert bool(model.morph_names) != build.crowd


def seen_from_the_front(hero, **morphs):
    """The colour of the face at a grid of points, by casting rays along -Z at its front-facing triangles."""
    mesh = hero.parts[1].primitives[0]
    corners = hero.pose(morphs=morphs).vertices("face")[mesh.indices]
    flat = np.concatenate([corners[..., :2], np.ones((len(corners), 3, 1))], axis=-1)
    front = np.linalg.det(flat) > 1e-10
    x, y = np.meshgrid(np.linspace(-0.08, 0.08, 41), np.linspace(1.385, 1.52, 35))
    shares = np.stack([x, y, np.ones_like(x)], axis=-1).reshape(-1, 3) @ np.linalg.inv(flat[front])
    depth = np.where((shares >= -1e-9).all(axis=-1), np.vecdot(shares, corners[front, None, :, 2]), -np.inf)
    colors = mesh.colors[mesh.indices[front][depth.argmax(axis=0), 0], :3]
    return x.ravel(), y.ravel(), colors, np.isfinite(depth.max(axis=0))


def white_of(hero, region, **morphs):
    """How many rays meet an eye's white or a tooth."""
    x, y, colors, hit = seen_from_the_front(hero, **morphs)
    within = {"left": (y > 1.45) & (x > 0), "right": (y > 1.45) & (x < 0), "mouth": y < 1.45}[region]
    return np.count_nonzero(within & hit & (colors[:, 2] > 0.55))


@pytest.mark.parametrize(
    "also", [{}, {"eyeSquintLeft": 1, "cheekSquintLeft": 1}, {"browDownLeft": 1}, {"eyeWideLeft": 1}]
)
def test_a_blink_hides_its_own_eye_only(hero, also):
    assert white_of(hero, "left", eyeBlinkLeft=1, **also) == 0
    assert white_of(hero, "right", eyeBlinkLeft=1, **also) > 10


def test_wide_eyes_show_more_white(hero):
    assert white_of(hero, "left", eyeWideLeft=1) > 1.2 * white_of(hero, "left")


def test_the_jaw_opens_on_teeth_and_the_lips_can_close_over_them(hero):
    assert white_of(hero, "mouth") == 0
    assert white_of(hero, "mouth", jawOpen=1) > 5
    assert white_of(hero, "mouth", jawOpen=1, mouthClose=1) == 0


@pytest.mark.parametrize("morphs", [{}, {"jawOpen": 1, "mouthSmileLeft": 1, "mouthSmileRight": 1, "eyeWideLeft": 1}])
def test_no_expression_opens_a_hole_through_the_head(hero, morphs):
    x, y, _, hit = seen_from_the_front(hero, **morphs)
    assert hit[np.hypot(x, y - 1.47) < 0.08].all()


@pytest.mark.parametrize("name", MORPHS)
def test_every_morph_shows_and_on_its_own_side(hero, name):
    rest = hero.pose().vertices("face")
    moved = np.linalg.norm(hero.pose(morphs={name: 1}).vertices("face") - rest, axis=1)
    assert 0.003 < moved.max() < 0.05
    if name.endswith(("Left", "Right")) and name not in ("mouthLeft", "mouthRight"):
        assert np.average(rest[:, 0], weights=moved) * (1 if name.endswith("Left") else -1) > 0.005

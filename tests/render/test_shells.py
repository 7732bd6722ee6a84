"""Which triangles of a two-sided mesh may cast a shadow with their fronts alone."""

from dataclasses import replace

import numpy as np
import pytest

from engine.assets.material import Material as FileMaterial
from engine.render.meshes.geometry import static_geometry
from engine.render.meshes.shells import solids_first
from engine.testing import screenshot
from engine.visuals.mesh import Mesh
from engine.visuals.shape import ShapeConfig, unit_mesh
from tests.graphics import light, needs_gl, scene

TWO_SIDED = FileMaterial(two_sided=True)
BALL = replace(unit_mesh(ShapeConfig.parse({"sphere": 1}))[0], material=TWO_SIDED)


def moved(primitive, by):
    return replace(primitive, positions=primitive.positions + np.float32(by))


def bowl():
    """The ball's lower half, which turns only its back to the sky."""
    return replace(BALL, indices=BALL.indices[BALL.positions[BALL.indices, 1].mean(axis=1) < 0])


def geometry_of(*primitives):
    (geometry,) = static_geometry(primitives)
    return geometry


def test_a_ball_is_put_ahead_of_a_bowl_and_no_triangle_is_lost():
    mixed = geometry_of(moved(bowl(), (5, 0, 0)), BALL)
    ordered, count = solids_first(mixed)
    assert count == len(BALL.indices)
    assert ordered.rest[ordered.indices[:count], 0].max() < 2 < ordered.rest[ordered.indices[count:], 0].min()
    assert sorted(ordered.indices.tolist()) == sorted(mixed.indices.tolist())


@pytest.mark.parametrize(
    "change",
    [
        {"indices": np.delete(BALL.indices, len(BALL.indices) // 2, axis=0)},
        {"indices": BALL.indices[:, ::-1]},
        {"material": replace(TWO_SIDED, alpha_mode="mask")},
        {"positions": np.full_like(BALL.positions, np.nan)},
    ],
    ids=["holed", "inside out", "cut out", "nowhere"],
)
def test_a_ball_whose_inside_may_show_is_not_solid(change):
    assert solids_first(geometry_of(replace(BALL, **change)))[1] == 0


def test_a_seam_that_a_pose_can_open_is_not_closed():
    ball = geometry_of(BALL)
    weights = np.ones((len(ball.rest), 1), np.float32)
    by_place = replace(ball, slots=(ball.rest[:, 1:2] > 0.1).astype(int), weights=weights)
    by_side_of_the_seam = replace(ball, slots=(ball.vertices["uvs"][:, :1] > 0.5).astype(int), weights=weights)
    morphed = replace(ball, morphs=np.zeros((1, len(ball.rest), 2, 3)))
    assert [solids_first(each)[1] for each in (by_place, by_side_of_the_seam, morphed)] == [len(ball.indices), 0, 0]


@needs_gl
@pytest.mark.parametrize("mirror", [1, -1])
def test_a_ball_and_a_bowl_in_one_mesh_cast_the_same_disc(mirror):
    entities = {
        "ground": {"shape": {"plane": [90, 90]}},
        "pair": {"transform": {"position": [0, 9, 0], "scale": [mirror, 1, 1]}},
        "camera": {"transform": {"position": [0, 4, 0], "rotation": [-90, 0, 0]}, "camera": {"fov": 90}},
    }
    render = {"highlights": False, "lod_error": 0, "shadow_cascades": 1, "shadow_size": 1024, "shadow_distance": 8}
    sim = scene(entities, render, {"ambient": 0, "sun": {"direction": [0, -1, 0], "color": "#ffffff", "intensity": 1}})
    sim["pair"].add(Mesh([moved(BALL, (-2, 0, 0)), moved(bowl(), (2, 0, 0))]))
    shaded = light(screenshot(sim, (128, 128)))[..., 0] < 0.5
    assert (shaded[:, :64].sum(), shaded[:, 64:].sum()) == pytest.approx([np.pi * 16**2] * 2, rel=0.05)

import numpy as np
import pytest

from engine.ecs.transform import Transform
from engine.physics.queries import Solids
from tests.terrain.grounds import simulate
from tests.voxels.volumes import solid_cells, volume

POSES = ["{}", "{position: [3, -4, 5], rotation: [20, 50, 70], scale: [1, 2, -0.5]}"]
SCATTERED = (
    "{sphere: 6, share: 0.3}, {box: 5, at: [300, 0, 10]}, {box: 70, share: 0.002}, {sphere: 3, at: [-9, -280, 40]}"
)


def first_cube(cells, origin, direction):
    """The slab test against every cube: distance, and the axis of the face."""
    with np.errstate(divide="ignore"):
        a, b = (cells - origin) / direction, (cells + 1 - origin) / direction
    near, far = np.minimum(a, b), np.maximum(a, b).min(axis=1)
    distances = np.where((near.max(axis=1) <= far) & (far >= 0), near.max(axis=1).clip(0), np.inf)
    return distances.min(), near[distances.argmin()].argmax()


@pytest.mark.parametrize("pose", POSES)
def test_rays_agree_with_brute_force(pose):
    sim, voxels = volume(SCATTERED, pose=pose)
    voxels.carve(voxels.center_of((0, 0, 0)), sphere=2)
    cells, random, matrix = solid_cells(voxels), np.random.default_rng(0), sim["v"][Transform].matrix
    starts = random.normal(size=(400, 3)) * random.choice([5, 50, 500], (400, 1))
    ways = cells[random.integers(len(cells), size=400)] + random.normal(0.5, 0.7, (400, 3)) - starts
    ways[:40, 0] = ways[20:60, 1] = 0
    ways /= np.linalg.norm(ways @ matrix[:3, :3].T, axis=1, keepdims=True)
    distances, axes = map(
        np.array, zip(*(first_cube(cells, *ray) for ray in zip(starts, ways, strict=True)), strict=True)
    )
    rays = starts @ matrix[:3, :3].T + matrix[:3, 3], ways @ matrix[:3, :3].T
    hits = sim.world.resource(Solids).raycast(*rays)
    assert 150 < hits.hit.sum() < 380
    assert np.allclose(hits.distance, distances, atol=1e-8)
    normals = -(np.eye(3)[axes] * np.sign(ways)) @ np.linalg.inv(matrix[:3, :3])
    outside = hits.hit & (distances > 0)
    assert np.allclose(hits.normal[outside], normals[outside] / np.linalg.norm(normals[outside], axis=1, keepdims=True))
    assert (hits.entity[hits.hit] == sim["v"].id).all()
    assert (sim.world.resource(Solids).raycast(*rays, 40).hit == (distances <= 40)).all()


def test_rays_through_edges_and_corners_of_cells_end():
    sim, _ = volume("{box: 100}, {box: 96, mode: carve}")
    ways = np.argwhere(np.ones((3, 3, 3))) - 1
    ways = ways[ways.any(axis=1)]
    assert np.allclose(sim.world.resource(Solids).raycast((0, 0, 0), ways).point, ways * 48)


def test_a_ray_from_inside_hits_at_once_and_one_from_absurdly_far_does_no_harm():
    solids = (sim := volume("{box: 4}")[0]).world.resource(Solids)
    inside = solids.raycast((0.5, 0.5, 0.5), (1, 0, 0))
    assert (inside.distance, inside.normal.tolist(), inside.entity) == (0, [-1, 0, 0], sim["v"].id)
    assert not solids.raycast((1e300, 50, 0), (-1, 0, 0))


def test_rays_meet_the_smooth_surface_and_not_its_cells():
    sim, _ = volume("{sphere: 2}", "cell: 0.1, smooth: true")
    ways = np.random.default_rng(1).normal(size=(300, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    hits = sim.world.resource(Solids).raycast(-5 * ways, ways)
    assert np.abs(hits.distance - 3).max() < 0.003
    assert np.vecdot(hits.normal, -ways).min() > np.cos(np.radians(4))


def test_the_nearer_of_voxels_and_terrain_is_hit_and_the_camera_keeps_clear_of_both():
    sim = simulate(
        wall="transform: {position: [0, ground, -3]}, voxels: {steps: {box: [8, 8, 1]}}",
        hero="character: {}",
        eye="camera: {}, follow: hero",
    )
    hits = sim.world.resource(Solids).raycast((0, 1, 0), [(0, 0, -1), (0, -1, -1)])
    assert hits.entity.tolist() == [sim["wall"].id, sim["land"].id]
    assert -2.5 < sim["eye"][Transform].position[2] < -2.3

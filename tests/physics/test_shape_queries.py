"""Rays, sphere casts and overlaps against every kind of solid, checked against closed forms and brute force."""

import numpy as np
import pytest

from engine.assets.loading import load_model
from engine.ecs.transform import Transform
from engine.physics import bodies
from engine.physics.collider import Collider, ColliderConfig
from engine.physics.queries import Solids
from engine.scatter.scatter import Scatter
from engine.terrain.terrain import Terrain
from engine.voxels.voxels import Voxels
from tests.physics.props import box, box_distance, in_world, mesh_distance, placed
from tests.support import DATA
from tests.terrain.grounds import brute_force, drawn_triangles, rough, simulate

DOWN = (0, -1, 0)
ROCK = DATA / "models/rock_far.glb"


def solids_of(terrain=None, **entities):
    sim = simulate(terrain, **entities)
    return sim, sim.world.resource(Solids)


def aimed_rays(count, target, spread, away=9):
    random = np.random.default_rng(1)
    ways = random.normal(size=(count, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    return target + random.uniform(-spread, spread, (count, 3)) - away * ways, ways


def check_sphere_casts(solids, origins, ways, radius, distance_from, length=18):
    """A hit is one radius from the solid, with nothing nearer on the way; a miss never comes that near."""
    hits = solids.sphere_cast(origins, ways, radius, length)
    assert 0 < hits.hit.sum() < len(origins)
    for origin, way, hit in zip(origins, ways, hits.records, strict=True):
        path = origin + np.linspace(0, min(hit.distance, length), 60)[:, None] * way
        assert distance_from(path).min() > radius - 1e-5
        if hit.hit:
            assert distance_from(np.array([path[-1], hit.point])) == pytest.approx((radius, 0), abs=1e-5)
            assert np.allclose(hit.point + radius * hit.normal, path[-1], atol=1e-5)


@pytest.mark.parametrize(
    ("shape", "scale", "half", "rounding"),
    [
        ("box: [1, 2, 3]", (2, -1, 0.5), (1, 1, 0.75), 0),
        ("sphere: 0.5", (1, 3, 2), (0, 0, 0), 1.5),
        ("capsule: {radius: 0.25, height: 1}", (2, 3, 1), (0, 1, 0), 0.5),
    ],
)
@pytest.mark.parametrize("radius", [0, 0.4])
def test_convex_colliders_turn_scale_and_follow_a_parent(shape, scale, half, rounding, radius):
    sim, solids = solids_of(
        arm=placed((5, 1, 2), (20, 50, 70), scale),
        thing=f"transform: {{parent: arm, position: [1, 0, 0]}}, collider: {{{shape}, offset: [0, 1, 0]}}",
    )
    for place in ((5, 1, 2), (-40, 7, 0)):
        sim["arm"][Transform].position = place
        matrix = sim["arm"][Transform].matrix
        matrix[:, 3] = matrix @ (1, 1, 0, 1)
        matrix[:3, :3] /= np.abs(scale)

        def distance_from(points, matrix=matrix):
            return box_distance(points, matrix, half) - rounding

        check_sphere_casts(solids, *aimed_rays(60, matrix[:3, 3], 2), radius, distance_from)


def test_a_model_collides_as_its_triangles():
    sim, solids = solids_of(rock=f"{placed((1, 2, 3), (10, 40, 25), (2, 1, -3))}, model: '{ROCK}', collider: {{}}")
    model = load_model(ROCK)
    meshes = [model.pose().vertices(0, i)[each.indices] for i, each in enumerate(model.parts[0].primitives)]
    triangles = in_world(np.concatenate(meshes), sim["rock"])
    origins, ways = aimed_rays(150, (1, 2, 3), 2)
    for origin, way, hit in zip(origins, ways, solids.raycast(origins, ways).records, strict=True):
        distance, normal = brute_force(triangles, origin, way)
        assert hit.distance == pytest.approx(distance, abs=1e-5)
        assert not hit.hit or np.allclose(hit.normal, -normal * np.sign(normal @ way), atol=1e-5)
    check_sphere_casts(solids, origins[:30], ways[:30], 0.3, lambda points: mesh_distance(points, triangles))


def test_rays_at_a_seam_see_one_flat_floor():
    _, solids = solids_of(
        disc=f"{placed((9, -0.5, 0))}, shape: {{cylinder: {{}}}}, collider: {{}}",
        left=box((-1, -1, 0), (2, 2, 2)),
        right=box((1, -1, 0), (2, 2, 2)),
    )
    hits = solids.raycast([(0, 2, 0), (9, 2, 0), (7, 2, 1)], [DOWN, DOWN, (2, -2, -1)])
    assert np.allclose(hits.distance, (2, 2, 3))
    assert np.allclose(hits.normal, (0, 1, 0))


def test_spheres_meet_turned_terrain():
    sim, solids = solids_of(land=f"{placed((3, 0, 1), (0, 30, 0), (1, 2, 1.5))}, terrain: {rough(4, 1, 9, 8)}")
    terrain = sim["land"][Terrain]
    triangles = drawn_triangles(terrain.heights, terrain.size, sim["land"][Transform].matrix)
    origins, ways = aimed_rays(60, (3, 2, 1), 1.5)
    above = origins[:, 1] > 3
    check_sphere_casts(solids, origins[above], ways[above], 0.7, lambda points: mesh_distance(points, triangles))
    assert solids.sphere_cast((3, -50, 1), DOWN, 0.5).distance == 0
    assert solids.overlap([(3, -50, 1), (3, 50, 1)], 0.5).counts.tolist() == [1, 0]


def test_overlaps_name_each_entity_once_deepest_first():
    sim, solids = solids_of(
        "{}",
        crate=box((0, 1, 0), (2, 2, 2)),
        rock=f"{placed((20, 0, 0))}, voxels: {{cell: 0.25, steps: [{{box: 8}}]}}",
    )
    found = solids.overlap([(1.2, 0.4, 0), (5, 5, 5), (20, 4.3, 0), (20, 2, 0), (np.nan, 0, 0)], 0.5)
    assert found.query.tolist() == [0, 0, 2, 3]
    assert found.counts.tolist() == [2, 0, 1, 1, 0]
    assert [sim.world.entities[number].name for number in found.entity] == ["crate", "land", "rock", "rock"]
    assert np.allclose(found.distance[:3], (-0.3, -0.1, -0.2))
    assert np.allclose(found.point[:3], [(1, 0.4, 0), (1.2, 0, 0), (20, 4, 0)])
    assert np.allclose(found.normal[:3], [(1, 0, 0), (0, 1, 0), (0, 1, 0)])
    assert [len(solids.overlap((0, 3, 0), 0.2, height=height)) for height in (1.9, 2.1)] == [0, 1]
    assert not solids.overlap(np.zeros((0, 3)), 1)


def test_shapes_see_voxels_after_carving_and_not_after_deletion():
    sim, solids = solids_of(rock="voxels: {cell: 0.5, steps: [{box: 8}]}", crate=box((0, -9, 0), (2, 2, 2)))
    assert solids.sphere_cast((0, 9, 0), DOWN, 0.5).distance == pytest.approx(4.5)
    sim["rock"][Voxels].carve((0, 4, 0), box=[2, 4, 2])
    assert solids.sphere_cast((0, 9, 0), DOWN, 0.5).distance == pytest.approx(6.5)
    assert solids.sphere_cast((0, 9, 0), DOWN, 1.25).distance == pytest.approx(5 - 0.75)
    sim.world.delete(sim["rock"])
    sim.step()
    assert solids.raycast((0, 9, 0), DOWN).distance == pytest.approx(17)
    assert solids.sphere_cast((0, 9, 0), DOWN, 0.5).distance == pytest.approx(16.5)


def test_every_trunk_is_solid_to_the_top_of_its_model():
    wood = "scatter: {shape: {cone: {height: 5}}, count: 300, spacing: 2, trunk_radius: 0.3}"
    sim, solids = solids_of("{}", wood=wood)
    scatter = sim["wood"][Scatter]
    hits = solids.raycast(scatter.positions + np.array((0, 20, 0)), DOWN)
    assert np.allclose(hits.point[:, 1], 5 * scatter.scales)
    assert (hits.entity == sim["wood"].id).all()
    sim.world.delete(sim["wood"])
    sim.step()
    assert np.allclose(solids.raycast(scatter.positions + np.array((0, 20, 0)), DOWN).distance, 20)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({}, "pane"),
        ({"ignore": "glass"}, "crate"),
        ({"ignore": ["glass", "default"]}, "land"),
        ({"layers": "characters"}, "hero"),
        ({"layers": ["triggers", "terrain"]}, "zone"),
        ({"layers": "terrain"}, "land"),
        ({"exclude": "pane"}, "crate"),
        ({"layers": "nothing"}, None),
    ],
)
def test_layers_choose_what_is_hit(options, name):
    sim, solids = solids_of(
        "{}",
        zone=f"{placed((0, 9, 0))}, trigger: {{sphere: 1}}",
        hero=f"{placed((0, 6, 0))}, character: {{}}",
        pane=box((0, 4, 0), (1, 1, 1), more="layer: glass"),
        crate=box((0, 2, 0), (1, 1, 1)),
    )
    options = {key: sim[value] if key == "exclude" else value for key, value in options.items()}
    for hit in (solids.raycast((0, 20, 0), DOWN, **options), solids.sphere_cast((0, 20, 0), DOWN, 0.1, **options)):
        assert hit.entity == (sim[name].id if name else -1)


def test_odd_queries_miss_or_are_refused():
    _, solids = solids_of("{}", crate=box((0, 2, 0), (2, 2, 2)))
    assert solids.raycast((0, 2, 0), DOWN).distance == 0
    assert not solids.raycast((0, 3, 0), (0, 1, 0))
    assert not solids.sphere_cast([(0, 9, 0), (np.nan, 9, 0), (0, 9, 0)], [(0, 0, 0), DOWN, DOWN], 1, [9, 9, 4.9])
    assert not solids.sphere_cast((1e300, 0.5, 0), (-1, 1, 0), 1)
    for radius in (-1, np.nan, np.inf):
        with pytest.raises(ValueError, match="radius"):
            solids.overlap((0, 0, 0), radius)


def test_colliders_come_go_and_move_among_many_with_few_rebuilds(monkeypatch):
    sim, solids = solids_of(a="")
    random, config, balls = np.random.default_rng(0), ColliderConfig.parse({"sphere": 0.5}), []

    def spawn():
        balls.append(ball := sim.world.create())
        ball.add(Transform(ball)).position = random.uniform(-60, 60, 3)
        ball.add(Collider(ball, config))

    for _ in range(2000):
        spawn()
    rebuilds, build = [], bodies.build_tree
    monkeypatch.setattr(bodies, "build_tree", lambda *arrays: (rebuilds.append(1), build(*arrays))[1])
    for _ in range(200):
        spawn()
        sim.world.delete(balls.pop(random.integers(len(balls))))
        balls[0][Transform].position = random.uniform(-60, 60, 3)
        sim.step()
        assert balls[-1].id in solids.overlap(balls[-1][Transform].position, 0.01).entity
    assert len(rebuilds) <= 6
    centers, probes = np.array([ball[Transform].position for ball in balls]), random.uniform(-60, 60, (50, 3))
    expected = (np.linalg.norm(probes[:, None] - centers, axis=-1) < 15.5).sum(axis=1)
    assert solids.overlap(probes, 15).counts.tolist() == expected.tolist()

"""Skinning, morphs, instancing, culling and levels of detail. `Part.deform` on the CPU is the reference."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from engine import Simulation, Transform, load_model
from engine.app.offscreen import studio
from engine.assets import model as asset
from engine.assets.material import Material as FileMaterial
from engine.assets.mesh import Part, Primitive, Skin
from engine.assets.rig import Rig
from engine.assets.skeleton import Skeleton
from engine.core import rotations
from engine.render.meshes.geometry import posable_geometry, static_geometry
from engine.render.meshes.ordering import in_cache_order
from engine.render.meshes.simplify import levels_of_detail
from engine.render.objects import Surface
from engine.render.renderer import Renderer
from engine.terrain.grid import grid_indices
from engine.testing import screenshot
from engine.visuals.mesh import Instances, Level, Mesh
from engine.visuals.model import Model
from engine.visuals.poses import Poses
from engine.visuals.quality import RenderSettings, resolve_quality
from engine.visuals.shape import ShapeConfig, unit_mesh
from tests.graphics import light, middle, needs_gl, scene, wall
from tests.support import CORPUS, DATA, needs_corpus

pytestmark = needs_gl

SIZE = (64, 64)
UNLIT = FileMaterial(unlit=True, two_sided=True)
SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float32)


def square(size=1.0, at=(0, 0, 0), material=UNLIT, **fields):
    normals = np.tile(np.float32([0, 0, 1]), (4, 1))
    return Primitive(SQUARE * size + np.float32(at), normals, np.uint32([[0, 1, 2], [0, 2, 3]]), material, **fields)


def rig_of(parts, nodes=1, morphs=0, scale=(1, 1, 1)):
    rest = np.zeros((nodes, 3)), np.tile((0.0, 0, 0, 1), (nodes, 1)), np.tile(np.array(scale, float), (nodes, 1))
    skeleton = Skeleton(tuple(map(str, range(nodes))), np.full(nodes, -1), *rest, np.arange(nodes))
    names = tuple(map(str, range(morphs)))
    return Rig(
        asset.Model(Path("made"), skeleton, parts=tuple(parts), morph_names=names, morph_defaults=np.zeros(morphs)),
        {},
        np.eye(4),
    )


def stand(sim, rig, name="body", animated=True):
    buffer = sim.world.resource(Poses).buffer_for(rig)
    buffer.animated = animated
    return sim[name].add(Model(sim[name], rig))


def body_scene(**options):
    return scene({"body": {"transform": {"position": [0, 0, -4]}}}, **options)


def gpu():
    return studio().renderer.gpu


def assert_drawn_as_deformed(parts, matrices, morphs):
    posed = body_scene()
    instance = stand(posed, rig_of(parts, len(matrices), len(morphs)))
    instance.rows.matrices[0], instance.rows.morphs[0] = matrices[:, :3], morphs
    baked = body_scene()
    baked["body"].add(
        Mesh(replace(p, positions=part.deform(p, matrices, morphs)) for part in parts for p in part.primitives)
    )
    expected = screenshot(baked, SIZE)
    assert expected.any(axis=-1).sum() > 100
    assert (screenshot(posed, SIZE) != expected).any(axis=-1).sum() <= 2


def random_matrices(random, count):
    turns = rotations.from_euler(random.uniform(-40, 40, (count, 3)))
    return rotations.compose(random.uniform(-1, 1, (count, 3)), turns, random.uniform(0.8, 1.5, (count, 3)))


@pytest.mark.parametrize("influences", [4, 8, 12])
def test_skins_and_rigid_parts_share_a_draw(influences):
    random = np.random.default_rng(influences)
    joints = np.array([random.permutation(12)[:influences] for _ in range(4)], np.uint16)
    weights = random.dirichlet(np.ones(influences), 4).astype(np.float32)
    skin = Skin(np.arange(1, 13), random_matrices(random, 12))
    parts = [Part(0, (square(joints=joints, weights=weights),), skin), Part(5, (square(0.3, (2, 2, 0)),))]
    assert_drawn_as_deformed(parts, random_matrices(random, 13), np.zeros(0))
    assert gpu().draw_calls["opaque"] == 1


@pytest.mark.parametrize("share_in_use", [0.05, 1])
def test_seventy_morph_targets_over_two_meshes(share_in_use):
    random = np.random.default_rng(1)
    offsets = random.normal(0, 0.08 / share_in_use**0.5, (2, 36, 4, 3)).astype(np.float32)
    parts = [
        Part(i, (square(0.8, (3 * i - 1.5, 0, 0), morph_positions=offsets[i]),), first_morph=36 * i) for i in range(2)
    ]
    weights = random.uniform(-1, 1, 72) * (random.random(72) < share_in_use)
    weights[[0, 71]] = 1
    assert_drawn_as_deformed(parts, np.tile(np.eye(4), (2, 1, 1)), weights)


@pytest.mark.parametrize("by", ["joint", "morph"])
def test_culling_uses_the_animated_bounds(by):
    sim, shift = body_scene(), np.float32([-50, 0, 0])
    instance = stand(sim, rig_of([Part(0, (square(at=-shift, morph_positions=np.tile(shift, (1, 4, 1))),))], morphs=1))
    assert not middle(sim).any()
    if by == "joint":
        instance.rows.matrices[0, 0, :, 3] = shift
    else:
        instance.rows.morphs[0] = 1
    assert middle(sim) == approx([1, 1, 1])
    instance.visible = False
    assert not middle(sim).any()


def test_frames_are_drawn_between_ticks():
    sim = body_scene()
    instance = stand(sim, rig_of([Part(0, (square(0.5),))]))
    sim.step()
    sim["body"][Transform].position = (2, 0, -4)
    instance.rows.matrices[0, 0, 1, 3] = -2
    rows, columns = np.nonzero(studio().take(sim, SIZE, blend=0.25)[..., 0])
    assert (rows.mean(), columns.mean()) == approx((31.5 + 4, 31.5 + 4))  # 8 pixels to a metre


@pytest.mark.parametrize("animated", [False, True])
def test_a_mirrored_node_keeps_its_front(animated):
    sim = body_scene(render={"debug": "normals"})
    stand(sim, rig_of([Part(0, (square(material=FileMaterial()),))], scale=(-1, 2, 1)), animated=animated)
    assert middle(sim) == approx([0.5, 0.5, 1], abs=0.01)


def test_a_material_tints_a_model_or_only_its_named_parts():
    colors = np.tile(np.float32([1, 1, 0.5, 1]), (4, 1))
    parts = [
        square(1, (x, 0, 0), replace(UNLIT, name=name, base_color=(0.5, 1, 1, 1)), colors=colors)
        for x, name in ((-1, "coat"), (1, "skin"))
    ]
    for only, skin in (([], (0.5, 0, 0.5)), (["coat"], (0.5, 1, 0.5))):
        sim = scene({"body": {"transform": {"position": [0, 0, -2]}, "material": {"color": "#ff00ff", "only": only}}})
        stand(sim, rig_of([Part(0, tuple(parts))]), animated=False)
        assert light(screenshot(sim, (4, 4)))[2, 1:3] == approx(np.array([(0.5, 0, 0.5), skin]), abs=0.005)


def test_a_crowd_is_one_draw_in_which_each_has_its_own_pose():
    sim = scene({f"body{i}": {"transform": {"position": [0, 0, -4]}} for i in range(32)})
    rig = rig_of([Part(0, (square(1 / 16),))])
    for i in range(32):
        instance = stand(sim, rig, f"body{i}")
        instance.rows.matrices[instance.row, 0, :2, 3] = (i / 4 - 4 + 1 / 16) * np.array([1, -1])
    assert np.array_equal(np.argwhere(screenshot(sim, SIZE)[..., 0]), [(2 * i, 2 * i) for i in range(32)])
    assert gpu().draw_calls["opaque"] == 1


def test_a_large_draw_is_split_in_software_and_shows_each_copy_once(monkeypatch):
    monkeypatch.setattr("engine.render.meshes.draws.SOFTWARE_DRAW_TRIANGLES", 10)
    sim, along = scene({"field": {}}), np.arange(32) / 4 - 4 + 1 / 16
    sim["field"].add(Instances([Level((square(1 / 16),))], placed([(x, -x, -4) for x in along])))
    assert np.array_equal(np.argwhere(screenshot(sim, SIZE)[..., 0]), [(2 * i, 2 * i) for i in range(32)])
    assert (gpu().draw_calls["opaque"], gpu().triangles["opaque"]) == (7 if gpu().driver.software else 1, 64)


def test_boxes_of_any_size_and_colour_are_one_draw_and_those_out_of_view_are_left_out():
    boxes = {
        f"box{i}": {
            "transform": {"position": [i / 9, 0, 9 if i % 2 else -9]},
            "shape": {"box": 1 + i / 50},
            "material": {"color": [i / 50, 0, 0]},
        }
        for i in range(50)
    }
    screenshot(scene(boxes), SIZE)
    assert (gpu().draw_calls["opaque"], gpu().triangles["opaque"]) == (1, 25 * 12)


def test_mesh_pieces_and_entities_come_and_go():
    sim = scene(
        {"body": {"transform": {"position": [0, 0, -4]}}, "wall": wall({"unlit": True, "color": "#0000ff"}, z=-9)}
    )
    mesh = sim["body"].add(Mesh())
    assert middle(sim) == approx([0, 0, 1])
    mesh.set("piece", square(colors=np.tile(np.float32([1, 0, 0, 1]), (4, 1))))
    assert middle(sim) == approx([1, 0, 0])
    mesh.set("piece", None)
    sim.world.delete(sim["wall"])
    sim.step()
    assert not middle(sim).any()


def placed(points):
    return rotations.compose(points, (0, 0, 0, 1), (1, 1, 1))


def test_culling_in_clusters_keeps_exactly_the_copies_in_view():
    points = np.random.default_rng(0).uniform(-100, 100, (5000, 3)) * (1, 0.1, 1)
    sim = scene({"field": {}})
    sim["field"].add(Instances([Level((square(1e-4),))], placed(points)))
    screenshot(sim, SIZE)
    assert gpu().triangles["opaque"] == 2 * np.sum(np.abs(points[:, :2]).max(axis=1) < -points[:, 2])


@pytest.mark.parametrize(("distance", "color"), [(9, (1, 0, 0)), (11, (0, 1, 0)), (21, (0, 0, 0))])
def test_copies_change_level_and_end_at_their_distances(distance, color):
    red, green = ((square(material=replace(UNLIT, base_color=c)),) for c in ((1, 0, 0, 1), (0, 1, 0, 1)))
    sim = scene({"field": {}})
    sim["field"].add(Instances([Level(red, 10), Level(green, 20)], placed([(0, 0, -distance)])))
    assert middle(sim) == approx(color)


def test_wind_bends_tops_downwind_and_leaves_roots():
    sim = scene({"field": {}}, environment={"wind": [10, 0]})
    post = replace(square(), positions=SQUARE * np.float32([0.2, 1, 1]) + np.float32([0, 1, 0]))
    sim["field"].add(Instances([Level((post,))], placed([(0, 0, -4)]), sway=0.5))
    leans = []
    for _ in range(9):
        picture = screenshot(sim, SIZE)[..., 0]
        root, top = (np.flatnonzero(picture[row]).mean() - 31.5 for row in (31, 16))
        assert abs(root) <= 0.5
        leans.append(top / 8)
        sim.step(30)  # a ninth of the gusts' period
    assert np.mean(leans) == approx(0.5 * 2, abs=0.15) and np.ptp(leans) > 0.5


@pytest.mark.parametrize(
    ("sway", "trunk_at", "hides_the_view"), [(0.1, (2, 0, -1), False), (0.0, (2, 0, -1), True), (0.1, (2, 0, -6), True)]
)
def test_boughs_part_for_a_camera_that_brushes_past(sway, trunk_at, hides_the_view):
    sim = scene({"field": {}}, environment={"wind": [0, 0]})
    bough = replace(square(), positions=SQUARE * np.float32([1.2, 0.3, 1]) - np.float32([1.2, 0, 0]))
    sim["field"].add(Instances([Level((bough,))], placed([trunk_at]), sway=sway))
    assert middle(sim).any() == hides_the_view


def test_simplified_spheres_stay_within_their_stated_error():
    levels = levels_of_detail(static_geometry([unit_mesh(ShapeConfig.parse({"sphere": 1}))[0]]), 1.0)
    assert len(levels) > 3
    for level in levels[1:]:
        (geometry,) = level.geometries
        assert 1 - np.linalg.norm(geometry.rest[geometry.indices].mean(axis=1), axis=1).min() < level.error


def sheet(side, **fields):
    """A flat square metre of `side` x `side` vertices, each field a function of their positions."""
    points = np.float32([(x, y, 0) for y in np.linspace(0, 1, side) for x in np.linspace(0, 1, side)])
    normals, indices = np.tile(np.float32([0, 0, 1]), (len(points), 1)), grid_indices(side, side).reshape(-1, 3)
    return Primitive(points, normals, indices, UNLIT, **{name: field(points) for name, field in fields.items()})


def test_a_flat_sheet_loses_its_inner_vertices_but_not_its_outline():
    levels = levels_of_detail(static_geometry([sheet(17)]), 0.7)
    (first,) = levels[1].geometries
    assert len(first.indices) < 512 / 3 and first.area == approx(1)


def test_a_border_between_colours_stays_where_it_is():
    stripe = sheet(17, colors=lambda points: np.float32([(x > 0.3, 0, 0, 1) for x in points[:, 0]]))
    for level in levels_of_detail(static_geometry([stripe]), 0.7)[:4]:
        (geometry,) = level.geometries
        corners, reds = geometry.rest[geometry.indices], geometry.vertices["color"][geometry.indices, 0]
        areas = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2]) / 2
        assert areas @ reds.mean(axis=1) == approx(1 - 4.5 / 16, abs=level.error + 1e-6)


def test_a_flat_sheet_keeps_the_vertices_that_a_morph_bends():
    def bulge(points):
        return np.float32([[(0, 0, 0.3 * np.sin(np.pi * x) * np.sin(np.pi * y)) for x, y, _ in points]])

    geometries, _ = posable_geometry(rig_of([Part(0, (sheet(17, morph_positions=bulge),))], morphs=1))
    levels = levels_of_detail(geometries, 0.7)
    assert len(levels) > 3
    for level in levels:
        assert level.geometries[0].morphs[0, :, 0, 2].max() > 0.3 - max(level.error, 0.03)


def test_cache_order_keeps_every_triangle_and_shades_few_vertices_twice():
    def shaded(geometry):
        return sum(len(np.unique(batch)) for batch in np.array_split(geometry.indices, 24))

    flat = sheet(65)
    (shuffled,) = static_geometry([replace(flat, indices=np.random.default_rng(0).permutation(flat.indices))])
    ordered = in_cache_order(shuffled)
    before, after = (sorted(g.vertices["position"][g.indices].tolist()) for g in (shuffled, ordered))
    assert before == after and shaded(ordered) < 1.4 * 65**2 < shaded(shuffled) / 3


def test_a_pole_outlasts_its_own_thickness():
    ball, pole = (unit_mesh(ShapeConfig.parse(shape))[0] for shape in ({"sphere": 1}, {"box": 1}))
    pole = replace(pole, positions=pole.positions * np.float32([0.02, 2, 0.02]) + np.float32([2, 0, 0]))
    for level in levels_of_detail(static_geometry([ball, pole]), 2.0):
        points = np.vstack([geometry.rest for geometry in level.geometries])
        assert level.error > 0.1 or np.ptp(points[points[:, 0] > 1.5, 1]) > 1.9


@pytest.mark.parametrize("seed", range(5))
def test_any_tangle_of_triangles_is_simplified_to_valid_ones(seed):
    random = np.random.default_rng(seed)
    points = random.integers(0, 4, (60, 3)).astype(np.float32)
    points[0] = np.nan if seed % 2 else 0
    tangle = Primitive(points, np.ones((60, 3), np.float32), random.integers(0, 60, (400, 3)).astype(np.uint32), UNLIT)
    for level in levels_of_detail(static_geometry([tangle]), 30.0)[1:]:
        (geometry,) = level.geometries
        assert 0 < len(geometry.indices) < 400 and geometry.indices.max() < len(geometry.vertices)


def test_a_distant_mesh_has_fewer_triangles_and_the_same_outline():
    def ball(lod_error):
        entity = {"transform": {"position": [0, 0, -8]}, "shape": {"sphere": 1}, "material": {"unlit": True}}
        return screenshot(scene({"ball": entity}, {"lod_error": lod_error}), SIZE)[..., 0] > 0, gpu().triangles[
            "opaque"
        ]

    (full, many), (coarse, few) = ball(0), ball(1)
    assert few < many / 4 and (full != coarse).sum() < 0.15 * full.sum()


@needs_corpus
@pytest.mark.parametrize(
    "name", ["Fox.glb", "Knight.glb", "MorphStressTest.glb", "RobotExpressive.glb", "CesiumMan.glb"]
)
def test_real_models_are_drawn_as_they_are_posed(name):
    file = CORPUS / "gltf" / name
    settings = {"render": {"antialias": "none", "lod_error": 0}, "environment": {"background": "#000000"}}
    white = {"unlit": True, "two_sided": True, "alpha": "opaque", "emissive": "#ffffff"}
    body = {"model": str(file), "animator": {"graph": {"root": {"clip": 0}}}, "material": white}
    camera = {"transform": {"position": [0, 0, 0]}, "camera": {"far": 5000}}
    posed = Simulation.from_yaml("entities:", overrides=settings | {"entities": {"body": body, "camera": camera}})
    posed.step(20)
    buffer, parts = posed["body"][Model].rows, load_model(file).parts
    matrices = np.concatenate([buffer.matrices[0], np.tile((0, 0, 0, 1), (len(buffer.matrices[0]), 1, 1))], axis=1)
    pieces = [
        replace(p, positions=part.deform(p, matrices, buffer.morphs[0])) for part in parts for p in part.primitives
    ]
    points = np.vstack([piece.positions for piece in pieces])
    posed["camera"][Transform].position = np.add(points.mean(axis=0), (0, 0, 1.3 * np.ptp(points, axis=0).max()))
    drawn = screenshot(posed, SIZE).any(axis=-1)
    posed["body"][Model].visible = False
    posed["body"].add(Mesh(pieces))
    assert drawn.sum() > 50 and (drawn != screenshot(posed, SIZE).any(axis=-1)).sum() <= 3


def test_the_calls_for_an_older_gpu_draw_the_same(monkeypatch):
    def picture():
        shapes = [{"sphere": 0.4}, {"box": [0.5, 0.5, 0.5]}] * 3
        row = {f"e{n}": {"transform": {"position": [n - 3, 0, -5]}, "shape": shape} for n, shape in enumerate(shapes)}
        screenshot(scene({}), (4, 4))
        return screenshot(scene(row, {"quality": "low"}), (96, 48))

    usual, older = picture(), replace(studio().renderer.gpu.driver, has_vertex_bindings=False, software=False)
    monkeypatch.setattr("engine.render.objects.driver", lambda: older)
    monkeypatch.setattr("engine.render.meshes.buffers.driver", lambda: older)
    assert np.array_equal(picture(), usual)
    assert not any(each.mesh._has_binding for each in studio().renderer.scene.tables[0].submeshes)


def test_the_kept_shadows_of_a_scatter_are_those_that_a_first_frame_has():
    ground = {"terrain": {"heights": [[0, 0], [0, 0]], "size": [120, 120]}}
    pines = {"scatter": {"model": str(DATA / "models" / "pine.glb"), "count": 150}}
    camera = {"camera": {}, "transform": {"position": [0, 6, 30], "rotation": [-25, 0, 0]}}
    render = {"quality": "low", "cached_shadows": False, "shadow_cascades": 2, "shadow_distance": 20}
    sim = scene({"ground": ground, "pines": pines, "camera": camera}, render)
    for z in (29.8, 25, -20):
        screenshot(sim, (64, 36))
        sim["camera"][Transform].teleport((0, 6, z))
        kept, fresh = screenshot(sim, (64, 36)), Renderer()
        film = Surface(fresh.gpu, (64, 36), "rgba8")
        fresh.draw(sim.world, resolve_quality(sim.world.setting(RenderSettings)), film.framebuffer)
        assert fresh.gpu.triangles["shadow1"] > 1000 and np.array_equal(film.framebuffer.read(), kept)
        fresh.release()

"""Terrain: levels of detail, and layers."""

from collections import Counter

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from engine import Terrain
from engine.app.offscreen import studio
from engine.core.noise import tiling_noise
from engine.render.terrain.kernels import leaves_under
from engine.render.terrain.quadtree import PATCH, Quadtree
from engine.terrain.grid import grid_indices
from engine.testing import screenshot
from tests.graphics import light, middle, needs_gl, png, scene

NO_FOCUS = np.zeros((0, 2), np.int64)


def leaves_at(tree, *points):
    matrices, leaves = np.zeros((len(points), 3, 4), np.float32), np.zeros(len(points), np.int64)
    matrices[:, :, 3] = points
    near = matrices, np.arange(len(points)), (0.0, 0.0, 0.0), 1e9
    count = leaves_under(*near, np.eye(3, 4), *tree.cells.tolist(), PATCH, leaves)
    return np.column_stack(np.divmod(leaves[:count], tree.levels[0].low.shape[1]))


def hills(rows, columns):
    """Rough on one side and flat on the other, which sets very fine patches beside very coarse ones."""
    return (tiling_noise(512, 90, 2.0)[:rows, :columns] * 4 * (np.arange(columns) < columns / 3)).astype(np.float32)


def triangles(tree, patches):
    """[count, 3, 2] of (column, row), as the vertex shader places them."""
    corners = np.stack(np.meshgrid(*[np.arange(PATCH + 1)] * 2), axis=-1).reshape(-1, 2)
    found = []
    for x, z, step, edges in patches.instances.astype(int):
        left, right, back, front = (bool(edges & 1 << i) & (corners[:, i // 2] == i % 2 * PATCH) for i in range(4))
        moved = corners + corners % 2 * np.column_stack([front * 1 - back, right * 1 - left])
        found.append(np.minimum((x, z) + moved * step, tree.cells[::-1])[grid_indices(PATCH + 1, PATCH + 1)])
    return np.vstack(found)


@pytest.mark.parametrize("shape", [(257, 257), (200, 333), (2, 2), (18, 500)])
def test_patches_cover_the_map_once_with_no_cracks(shape):
    tree = Quadtree(hills(*shape))
    drawn = triangles(tree, tree.select(np.array([20.0, 5, 10]), np.ones(3), 60, leaves_at(tree, [150.0, 0, 1])))
    (ax, az), (bx, bz) = (drawn[:, 1] - drawn[:, 0]).T, (drawn[:, 2] - drawn[:, 0]).T
    areas = (az * bx - ax * bz) / 2
    assert areas.min() >= 0 and areas.sum() == np.prod(tree.cells)
    edges = Counter((tuple(t[i - 1]), tuple(t[i])) for t in drawn[areas > 0].tolist() for i in range(3))
    for start, end in edges:
        on_rim = any(start[axis] == end[axis] and start[axis] in (0, tree.cells[1 - axis]) for axis in (0, 1))
        assert on_rim or edges[end, start] == 1


def test_each_level_is_within_its_stated_error():
    heights = hills(129, 129)
    for level, nodes in enumerate(Quadtree(heights).levels[1:], 1):
        step = 1 << level
        (row, v), (column, u) = (np.divmod(axis, step) for axis in np.mgrid[:128, :128])
        coarse, u, v = heights[::step, ::step], u / step, v / step
        a, b, c, d = (coarse[row + i, column + j] for i in (0, 1) for j in (0, 1))
        drawn = np.where(u + v <= 1, a + (b - a) * u + (c - a) * v, d + (c - d) * (1 - u) + (b - d) * (1 - v))
        side = PATCH * step
        assert (np.abs(drawn - heights[:128, :128]) <= nodes.error.repeat(side, 0).repeat(side, 1) + 1e-5).all()


def test_detail_is_full_where_a_character_stands_and_falls_with_distance():
    tree, far_eye = Quadtree(hills(257, 257)), np.array([0.0, 9000, 0])
    assert len(tree.select(far_eye, np.ones(3), 300, NO_FOCUS).instances) == 1
    patches = tree.select(far_eye, np.ones(3), 300, leaves_at(tree, [100.0, 0, 40], [-5, 0, 9]))
    assert [96, 32, 1] in patches.instances[:, :3].tolist() and len(patches.instances) < 50


def from_above(height, x=0, z=0):
    return {"transform": {"position": [x, height, z], "rotation": [-90, 0, 0]}, "camera": {"fov": 90}}


def tiff(folder, heights):
    Image.fromarray(heights).save(folder / "map.tif")
    return str(folder / "map.tif")


@needs_gl
def test_no_background_shows_between_patches(tmp_path):
    land = {"terrain": {"heightmap": tiff(tmp_path, hills(400, 333))}, "material": {"unlit": True}}
    camera = {"transform": {"position": [-60, 25, 0], "rotation": [-50, -70, 0]}, "camera": {"fov": 50}}
    assert (
        screenshot(scene({"land": land, "camera": camera}, {"lod_error": 9, "antialias": "msaa4"}), (300, 300)).min()
        == 255
    )
    assert studio().renderer.gpu.triangles["opaque"] < 400 * 333 * 2 / 20


@needs_gl
def test_the_drawn_ground_is_the_ground_that_is_walked_on(tmp_path):
    """Everything above y = 1 is white, on a saddled, oblong map that is moved, turned and stretched."""
    heights = np.random.default_rng(0).uniform(0, 1.5, (5, 7)).astype(np.float32)
    layers = [{"color": "#000000"}, {"height": [1, 99], "height_blend": 0.0001}]
    land = {
        "transform": {"position": [1, -0.5, 2], "rotation": [0, 30, 0], "scale": [1, 2, 1.5]},
        "terrain": {"heightmap": tiff(tmp_path, heights), "size": [40, 30]},
        "material": {"unlit": True, "layers": layers},
    }
    sim = scene({"land": land, "camera": from_above(10)})
    x, z = np.meshgrid(*[(np.arange(64) + 0.5) / 32 - 1] * 2)
    hits = sim["land"][Terrain].raycast((0, 10, 0), np.stack([x, -np.ones_like(x), z], axis=-1))
    assert ((screenshot(sim, (64, 64))[..., 0] > 128) != (hits.point[..., 1] > 1)).sum() <= 2


@needs_gl
def test_normals_turn_and_stretch_with_the_terrain():
    land = {
        "transform": {"rotation": [0, 60, 0], "scale": [2, 3, 1]},
        "terrain": {"heights": [[0, 2], [3, 5]], "size": [9, 9]},
    }
    sim = scene({"land": land, "camera": from_above(20)}, {"debug": "normals"})
    assert middle(sim) * 2 - 1 == approx(sim["land"][Terrain].normal_at(0, 0), abs=0.025)


@needs_gl
@pytest.mark.parametrize("textured", [False, True])
@pytest.mark.parametrize(("degrees", "rock"), [(0, 0), (20, 0), (30, 0.5), (50, 1)])
def test_layers_follow_the_slope(tmp_path, degrees, rock, textured):
    texture = {"texture": png(tmp_path, np.full((4, 4), 255))} if textured else {}
    layers = [{"color": "#00ff00"} | texture, {"color": "#ff0000", "slope": [30, 90], "slope_blend": 16}]
    rise = 10 * np.tan(np.radians(degrees))
    land = {"terrain": {"heights": [[0, rise]] * 2, "size": [10, 10]}, "material": {"unlit": True, "layers": layers}}
    assert middle(scene({"land": land, "camera": from_above(20)})) == approx([rock, 1 - rock, 0], abs=0.04)


@needs_gl
def test_splat_channels_are_shares(tmp_path):
    splat = png(tmp_path, np.kron([[(0, 0, 0), (255, 0, 0)], [(0, 64, 0), (128, 127, 0)]], np.ones((8, 8, 1))))
    layers = [{"color": "#0000ff"}, {"color": "#ff0000", "splat": "red"}, {"color": "#00ff00", "splat": "green"}]
    land = {"terrain": {"size": [10, 10]}, "material": {"unlit": True, "layers": layers, "splat": splat}}
    shown = light(screenshot(scene({"land": land, "camera": from_above(5)}), (16, 16)))[4::8, 4::8]
    assert shown == approx(np.array([[(0, 0, 1), (1, 0, 0)], [(0, 0.25, 0.75), (0.5, 0.5, 0)]]), abs=0.01)


@needs_gl
@pytest.mark.parametrize("filter", ["trilinear", "anisotropic8"])
@pytest.mark.parametrize("yaw", [0, 90])
def test_a_layer_is_not_stretched_on_a_cliff(filter, yaw):
    material = {"unlit": True, "filter": filter, "layers": [{"texture": "checker", "tile": 2}]}
    land = {
        "transform": {"rotation": [0, yaw, 0]},
        "terrain": {"heights": [[50, 50], [-50, -50]], "size": [99, 1]},
        "material": material,
    }
    camera = {
        "transform": {"position": [4, 0, 0] if yaw else [0, 0, 4], "rotation": [0, yaw, 0]},
        "camera": {"fov": 90},
    }
    squares = screenshot(scene({"land": land, "camera": camera}), (64, 64))[4::8, 4::8, 0] > 128
    assert (squares[1:] != squares[:-1]).all() and (squares[:, 1:] != squares[:, :-1]).all()


@needs_gl
def test_the_layers_underfoot_are_the_ones_that_are_drawn(tmp_path):
    """Each layer is drawn in a primary colour, so a pixel's light is the weights there."""
    splat = png(tmp_path, np.random.default_rng(0).integers(256, size=(5, 7, 3)))
    layers = [
        {"name": "mud", "color": "#ff0000"},
        {"name": "rock", "color": "#00ff00", "slope": [20, 90], "slope_blend": 20, "height": [-1.5, 9], "ragged": 0.8},
        {"color": "#0000ff", "splat": "green"},
    ]
    ground = {
        "transform": {"position": [1, -1, 2], "rotation": [0, 30, 0], "scale": [1, 1.5, 1.2]},
        "terrain": {"heights": (tiling_noise(64, 30, 2.0)[:33, :41] * 0.7).tolist(), "size": [40, 30]},
        "material": {"unlit": True, "splat": splat, "layers": layers},
    }
    camera = {"camera": {"fov": 30}, "transform": {"position": [0, 40, 0], "rotation": [-90, 0, 0]}}
    sim = scene({"ground": ground, "camera": camera}, render={"lod_error": 0})
    picture, terrain = light(screenshot(sim, (160, 160))), sim["ground"][Terrain]
    across = ((np.arange(160) + 0.5) / 80 - 1) * np.tan(np.radians(15))
    rays = np.stack(np.broadcast_arrays(across, -1, across[:, None]), axis=-1)
    x, _, z = np.moveaxis(terrain.raycast((0, 40, 0), rays).point, -1, 0)
    assert np.abs(terrain.layer_weights(x, z) - picture).max() < 0.06  # a step of an 8-bit normal is 0.035 here
    names = terrain.layer_at(x, z)
    assert set(names.ravel()) == {"mud", "rock", "2"} and terrain.layer_at(x[3, 4], z[3, 4]) == names[3, 4]
    assert (np.take(terrain.layer_names, picture.argmax(axis=-1)) == names).mean() > 0.99


def test_a_terrain_with_no_material_has_grass_and_rock_and_a_plain_one_no_layers():
    cliff = {"terrain": {"heights": [[0, 0, 0, 9, 18]] * 2, "size": [4, 1]}}
    sim = scene({"wild": cliff, "plain": cliff | {"material": {}}})
    assert list(sim["wild"][Terrain].layer_at([-99, -1.5, 1.5, np.nan], 0)) == ["grass", "grass", "rock", None]
    assert sim["plain"][Terrain].layer_at(0, 0) is None

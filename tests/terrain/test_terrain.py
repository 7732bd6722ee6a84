import numpy as np
import pytest
from PIL import Image

from engine.core.errors import DataError
from engine.ecs.transform import Transform
from engine.terrain.grid import grid_indices
from engine.terrain.terrain import Terrain
from tests.support import CORPUS, needs_corpus, refusal
from tests.terrain.grounds import brute_force, drawn_triangles, grid, scene, simulate

POSES = ["{}", "{position: [5, -2, 9]}", "{position: [1, 2, 3], rotation: [0, 33, 0], scale: [2, 0.5, 1.5]}"]
DOWN = (0, -1, 0)


def build(heights, size, pose="{}"):
    land = simulate(None, land=f"transform: {pose}, terrain: {grid(heights, size)}")["land"]
    return land[Terrain], drawn_triangles(np.float32(heights), size, land[Transform].matrix)


def test_cells_split_from_next_column_to_next_row_and_face_up():
    assert grid_indices(2, 2).tolist() == [[0, 2, 1], [1, 2, 3]]
    a, b, c = drawn_triangles(np.zeros((3, 5)), (4, 2), np.eye(4)).transpose(1, 0, 2)
    assert np.allclose(np.cross(b - a, c - a), [[0, 1, 0]] * 16)


def test_hits_say_what_they_hold():
    land = simulate(None, land="terrain: {size: [10, 10]}")["land"]
    cast = land[Terrain].raycast
    assert repr(cast((1, 2.5, -3), DOWN)) == f"<Hits: entity {land.id} at 2.5 m, point (1, 0, -3), normal (0, 1, 0)>"
    assert repr(cast((6, 2, 0), DOWN)) == "<Hits: a miss>"
    assert repr(cast([(0, 1, 0), (4, 1, 0), (6, 1, 0)], DOWN)) == "<Hits of shape (3,): 2 hit>"


def test_a_saddle_is_two_triangles_and_not_a_curved_quad():
    terrain, _ = build([[0, 1], [1, 0]], (2, 2))
    assert terrain.height_at(0, 0) == 1
    assert terrain.height_at(-0.5, -0.5) == 0.5
    assert isinstance(terrain.height_at(0, 0), float)


@pytest.mark.parametrize("pose", POSES)
def test_height_and_normal_are_those_of_the_drawn_triangle(pose):
    random = np.random.default_rng(1)
    terrain, triangles = build(random.uniform(-3, 3, (5, 9)), (20, 7), pose)
    inside = np.einsum("tc,tck->tk", random.dirichlet([1, 1, 1], len(triangles)), triangles)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    assert np.allclose(
        terrain.normal_at(inside[:, 0], inside[:, 2]), normals / np.linalg.norm(normals, axis=1)[:, None]
    )
    on_seams = np.concatenate([triangles, (triangles + np.roll(triangles, 1, axis=1)) / 2]).reshape(-1, 3)
    for points in (inside, on_seams):
        assert np.allclose(terrain.height_at(points[:, 0], points[:, 2]), points[:, 1], atol=1e-9)
        assert np.allclose(terrain.raycast(np.add(points, (0, 20, 0)), DOWN).distance, 20, atol=1e-6)


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize("shape", [(2, 2), (9, 17), (70, 43)])
def test_rays_agree_with_brute_force(shape, pose):
    random = np.random.default_rng(2)
    heights = random.uniform(0, 1, shape) + 8 * (random.random(shape) < 0.01)
    terrain, triangles = build(heights, (30, 50), pose)
    origins = random.uniform((-40, -3, -40), (40, 9, 40), (150, 3))
    directions = (
        triangles[random.integers(len(triangles), size=150)].mean(axis=1) - origins + random.normal(size=(150, 3))
    )
    directions[:20, 0] = directions[20:40, 2] = directions[40:60, 1] = 0
    directions[60:90, ::2] = 0  # straight up or down, which takes a path of its own
    origins[60:80, ::2] = triangles[random.integers(len(triangles), size=20)].mean(axis=1)[:, ::2]
    hits = terrain.raycast(origins, directions)
    distances, normals = map(np.array, zip(*map(brute_force, [triangles] * 150, origins, directions), strict=True))
    assert 30 < hits.hit.sum() < 150
    assert np.allclose(hits.distance, distances, atol=1e-6)
    assert np.allclose(hits.normal[hits.hit], normals[hits.hit])
    assert (terrain.raycast(origins, directions, 25).hit == (distances <= 25)).all()


def test_rays_along_seams_do_not_slip_through():
    terrain, _ = build(np.zeros((65, 65)), (64, 64))
    for x, z in [(1, 0), (0, 1), (1, 1), (1, -1), (-1, -1), (-1, 0)]:
        for cells in range(1, 32):
            assert np.allclose(terrain.raycast((0, 1, 0), (x * cells, -1, z * cells)).point, (x * cells, 0, z * cells))


def test_off_the_edge_heights_are_the_edges_and_rays_miss():
    terrain, _ = build([[0, 2], [4, 6]], (2, 2))
    assert terrain.height_at([9, -9, 1e300, 0], [0, -9, 1e300, 50]).tolist() == [4, 0, 6, 5]
    assert not terrain.raycast((1.001, 50, 0), DOWN)


def test_senseless_rays_miss_and_senseless_points_have_no_height():
    terrain, _ = build(np.random.default_rng(0).random((40, 40)), (40, 40))
    for origin, direction, reach in [
        ((np.nan, 5, 0), DOWN, 9),
        ((0, 5, 0), (0, 0, 0), 9),
        ((0, 5, 0), (np.inf, -1, 0), 9),
        ((0, 5, 0), DOWN, np.nan),
        ((0, 5, 0), DOWN, -1),
        ((1e300, 5, 0), (-1, 0, 0), np.inf),
    ]:
        hit = terrain.raycast(origin, direction, reach)
        assert (hit.hit, hit.distance, hit.entity) == (False, np.inf, -1)
    assert np.isnan(terrain.height_at(np.nan, 0))
    assert terrain.raycast(np.zeros((0, 3)), DOWN).hit.shape == (0,)
    with pytest.raises(ValueError, match="3"):
        terrain.raycast((0, 1), DOWN)


def test_batches_broadcast():
    terrain, _ = build(np.zeros((2, 2)), (10, 10))
    assert terrain.height_at(np.zeros((4, 1)), np.zeros(3)).shape == (4, 3)
    hits = terrain.raycast([[[0, 1, 0]], [[0, 3, 0]]], [DOWN, (0, 1, 0), (0, -7, 0)], [2, 9, 9])
    assert hits.distance.tolist() == [[1, np.inf, 1], [np.inf, np.inf, 3]]


def test_queries_follow_a_terrain_that_moves_and_refuse_one_that_tilts():
    land = simulate()["land"]
    land[Transform].position = (0, 4, 0)
    assert land[Terrain].height_at(0, 0) == 4
    land[Transform].rotation = (10, 0, 0)
    with pytest.raises(DataError, match="`land` is tilted"):
        land[Terrain].height_at(0, 0)


@pytest.mark.parametrize(
    ("name", "dtype", "keys", "top"),
    [
        ("a.png", "u1", "height: 5", 5),
        ("a.png", "u2", "height: 5", 5),
        ("a.tif", "f4", "", 7),
        ("a.tif", "f4", "height: 2", 14),
    ],
)
def test_samples_become_metres(tmp_path, name, dtype, keys, top):
    samples = np.zeros((2, 3), dtype)
    samples[0, 2] = 7 if dtype == "f4" else np.iinfo(dtype).max
    Image.fromarray(samples).save(tmp_path / name)
    terrain = simulate(f"{{heightmap: '{tmp_path / name}', size: [8, 6], {keys}}}")["land"][Terrain]
    assert terrain.height_at([4, -4, 4], [-3, -3, 3]).tolist() == [top, 0, 0]
    assert terrain.heights.dtype == np.float32
    assert terrain.size == (8, 6)


def test_a_raw_file_takes_its_resolution_as_columns_and_rows(tmp_path):
    np.zeros(6, "<u2").tofile(tmp_path / "a.r16")
    terrain = simulate(f"{{heightmap: '{tmp_path / 'a.r16'}', resolution: [3, 2]}}")["land"][Terrain]
    assert (terrain.heights.shape, terrain.size) == ((2, 3), (2, 1))


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ("terrain: {size: [0, 5]}", "`size` must be"),
        ("terrain: {heights: [[1, 2], [3]]}", "same length"),
        ("terrain: {heights: [[1, 2], [3, 1e11]]}", "limit"),
        ("terrain: {resolution: [4, 4]}", "there is none"),
        ("terrain: nowhere.png", "no such file"),
        ("terrain: {}, transform: {rotation: [5, 0, 0]}", "tilted"),
        ("terrain: {}, transform: {look_at: [0, 1, 1]}", "tilted"),
        ("terrain: {}, transform: {scale: [-1, 1, 1]}", "mirrored"),
        ("terrain: {}, transform: {position: [0, ground, 0]}", "it is the ground"),
    ],
)
def test_bad_terrains_are_refused_with_their_line(components, words):
    problem = refusal(scene(None, land=components))
    assert words in problem.message
    assert problem.location.line == 2


@needs_corpus
def test_slanted_rays_land_on_the_surface_of_real_heightmaps():
    random = np.random.default_rng(3)
    for path in sorted((CORPUS / "heightmaps").iterdir()):
        terrain = simulate(f"{{heightmap: '{path}', size: [300, 200]}}")["land"][Terrain]
        targets = random.uniform(-99, 99, (500, 3))
        targets[:, 1] = terrain.height_at(targets[:, 0], targets[:, 2]) - 0.01
        eye = np.array([0, terrain.heights.max() + 5, 0])
        x, y, z = terrain.raycast(eye, targets - eye).point.T
        assert np.allclose(terrain.height_at(x, z), y, atol=1e-5), path.name

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from engine.visuals.mesh import Mesh
from tests.voxels.volumes import enclosed_volume, triangles_of, volume

RUBBLE = (
    "{sphere: 11, at: [1, 2, 3]}, {sphere: 14, share: 0.2, material: red}, {sphere: 6, at: [9, 0, 0], material: lamp}"
)


def unmatched_edges(triangles):
    """None are left if every edge is also walked the other way. Edges along an axis count cell by cell."""
    balance = Counter()
    for a, b in zip(triangles.reshape(-1, 3), np.roll(triangles, -1, axis=1).reshape(-1, 3), strict=True):
        parts = max(round(np.abs(b - a).sum()), 1) if np.count_nonzero(b - a) == 1 and not (a % 1).any() else 1
        points = [tuple(a + (b - a) / parts * part) for part in range(parts)] + [tuple(b)]
        for start, end in pairwise(points):
            balance[start, end] += 1
            balance[end, start] -= 1
    return +balance


def test_blocks_show_exactly_the_exposed_faces_and_are_closed_across_chunks():
    sim, voxels = volume(RUBBLE)
    voxels.carve((0, 0, 0), sphere=5)
    triangles, solid = triangles_of(sim), voxels.region((-20,) * 3, (20,) * 3).solid
    a, b, c = triangles.transpose(1, 0, 2)
    assert np.abs(np.cross(b - a, c - a)).sum() / 2 == sum(np.diff(solid, axis=axis).sum() for axis in range(3))
    assert enclosed_volume(triangles) == pytest.approx(solid.sum())
    assert not unmatched_edges(triangles)
    for piece in sim["v"][Mesh].pieces.values():
        a, b, c = piece.positions[piece.indices.T]
        assert (np.sign(np.cross(b - a, c - a)) == piece.normals[piece.indices[:, 0]]).all()


def test_a_smooth_surface_is_closed_across_chunks():
    sim, voxels = volume(RUBBLE, "cell: 1, smooth: true")
    voxels.carve((0, 0, 0), sphere=5)
    edges = (
        np.concatenate([triangles_of(sim), np.roll(triangles_of(sim), -1, axis=1)], axis=2).reshape(-1, 6).round(4)
        + 0.0
    )
    assert Counter(map(bytes, edges)) == Counter(map(bytes, np.roll(edges, 3, axis=1)))


def test_a_smooth_sphere_is_round_with_normals_to_match():
    sim, _ = volume("{sphere: 2}", "cell: 0.1, smooth: true")
    assert enclosed_volume(triangles_of(sim)) == pytest.approx(4 / 3 * np.pi * 8, rel=0.005)
    for piece in sim["v"][Mesh].pieces.values():
        assert np.abs(np.linalg.norm(piece.positions, axis=1) - 2).max() < 0.003
        assert np.vecdot(piece.normals, piece.positions / 2).min() > np.cos(np.radians(4))


def test_flat_faces_merge_into_one_quad():
    sim, _ = volume("{box: 16, at: [8, 8, 8]}")
    assert len(triangles_of(sim)) == 12


def test_the_worst_chunk_fits():
    sim, voxels = volume()
    with voxels.batch():
        for cell in np.argwhere(np.indices((16,) * 3).sum(axis=0) % 2):
            voxels.set(cell, "rock")
        assert not sim["v"][Mesh].pieces
    assert len(triangles_of(sim)) == 2048 * 12


def test_occlusion_darkens_the_floor_at_the_foot_of_a_wall_in_the_next_chunk():
    sim, _ = volume("{box: [8, 1, 8], at: [4, 0.5, 4], color: '#ffffff'}, {box: [1, 4, 20], at: [-0.5, 2, 4]}")
    (piece,) = (piece for (corner, _), piece in sim["v"][Mesh].pieces.items() if corner == (0, 0, 0))
    floor = piece.normals[:, 1] == 1
    at_wall = piece.positions[:, 0] == 0
    assert (piece.colors[floor & at_wall, 0] < 0.7).all()
    assert (piece.colors[floor & ~at_wall, 0] == 1).all()
    assert (floor & at_wall).any()


def test_a_glowing_material_gets_its_own_piece():
    sim, _ = volume("{box: 1, at: [1.5, 1.5, 1.5]}, {box: 1, at: [4.5, 1.5, 1.5], material: lamp}")
    assert {(piece.material.emissive, piece.positions[:, 0].min()) for piece in sim["v"][Mesh].pieces.values()} == {
        ((0, 0, 0), 1),
        ((2, 2, 2), 4),
    }


@pytest.mark.parametrize("smooth", [False, True])
def test_an_edit_remeshes_only_what_it_touches_and_equals_a_fresh_build(smooth):
    settings = f"cell: 1, smooth: {smooth}"
    sim, voxels = volume("{box: 60}", settings)
    before = dict(sim["v"][Mesh].pieces)
    voxels.carve((8, 8, 8), sphere=3)
    assert [key[0] for key, piece in sim["v"][Mesh].pieces.items() if before.get(key) is not piece] == [(0, 0, 0)]
    holes = np.random.default_rng(0).integers(-2, 3, (8, 3)) * 16 + 2.5
    for hole in holes:
        voxels.carve(hole, box=5)
    carves = ", ".join(f"{{box: 5, at: {hole.tolist()}, mode: carve}}" for hole in holes)
    fresh, _ = volume(f"{{box: 60}}, {{sphere: 3, at: [8, 8, 8], mode: carve}}, {carves}", settings)
    edited, built = sim["v"][Mesh].pieces, fresh["v"][Mesh].pieces
    assert edited.keys() == built.keys()
    assert all(np.array_equal(edited[key].positions, built[key].positions) for key in built)
    assert all(np.array_equal(edited[key].colors, built[key].colors) for key in built)

"""The triangles that an entity shows: gathered, cut fine enough to bend, and joined at their seams."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from engine.assets.mesh import Primitive
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError
from engine.core.groups import connected
from engine.visuals.shape import ShapeConfig, unit_mesh

MAX_TRIANGLES = 200_000
SEAM = 1e-5
"""Of a surface's size. Vertices that are closer than this are one."""


def primitives_of(source: ShapeConfig | Rig) -> list[Primitive]:
    """In the entity's space. A model is taken in its rest pose."""
    if isinstance(source, ShapeConfig):
        mesh, stretch = unit_mesh(source)
        return [mesh.placed(np.diag([*stretch, 1.0])[None])]
    pieces = [(part, each) for part in source.model.parts for each in part.primitives if len(each.indices)]
    _check_count(sum(len(each.indices) for _, each in pieces))
    found, nodes = [], source.rest_matrices
    for part, each in pieces:
        matrix = nodes[part.skin.joints[0]] @ part.skin.inverse_binds[0] if part.skin else nodes[part.node]
        positions = part.deform(each, nodes, source.model.morph_defaults).astype(np.float32)
        found.append(replace(each.placed(matrix[None]), positions=positions))
    if not found or not all(np.isfinite(each.positions).all() for each in found):
        raise DataError(f"{source.model.path.name} has {'vertices that are not finite' if found else 'no triangles'}")
    return found


def corners_of(primitives: Iterable[Primitive]) -> Floats:
    """[triangles, 3, 3]."""
    return np.concatenate([each.positions[each.indices] for each in primitives]).astype(float)


def refined(primitive: Primitive, scale: Floats, longest: float) -> Primitive:
    """With no edge over `longest` metres. Whether an edge is halved depends on its ends alone, so no crack opens."""
    columns = [primitive.positions, primitive.normals, *primitive.uvs]
    columns += [] if primitive.colors is None else [primitive.colors]
    vertices, waiting, done = np.hstack(columns), primitive.indices.astype(np.int64), []
    while len(waiting):
        points = vertices[waiting, :3] * scale
        lengths = np.linalg.norm(points - np.roll(points, -1, axis=1), axis=2)
        is_long = lengths.max(axis=1) > longest
        done.append(waiting[~is_long])
        _check_count(sum(map(len, done)) + 2 * int(is_long.sum()))
        turned = (lengths[is_long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(waiting[is_long], turned, axis=1).T
        edges, middles = np.unique(np.minimum(a, b) * len(vertices) + np.maximum(a, b), return_inverse=True)
        middles, (first, second) = middles + len(vertices), np.divmod(edges, len(vertices))
        vertices = np.vstack([vertices, (vertices[first] + vertices[second]) / 2])
        waiting = np.vstack([np.column_stack([a, middles, c]), np.column_stack([middles, b, c])])
    used, indices = np.unique(np.vstack(done), return_inverse=True)
    positions, normals, *rest = np.split(vertices[used], np.cumsum([each.shape[1] for each in columns[:-1]]), axis=1)
    looks: dict[str, Any] = {"material": primitive.material, "flat": primitive.flat}
    looks |= {"colors": None if primitive.colors is None else rest.pop(), "uvs": tuple(rest)}
    return Primitive(positions.copy(), normals.copy(), indices.reshape(-1, 3).astype(np.uint32), **looks)


def welded(points: Floats) -> tuple[Floats, Ints]:
    """The distinct ones of [n, 3], and which of those each is."""
    from scipy.spatial import KDTree

    distinct, numbers = np.unique(points + 0.0, axis=0, return_inverse=True)
    close = KDTree(distinct).query_pairs(SEAM * np.ptp(points, axis=0).max(), output_type="ndarray")
    _, firsts, groups = np.unique(
        connected(close[:, 0], close[:, 1], len(distinct)), return_index=True, return_inverse=True
    )
    return distinct[firsts], groups[numbers.ravel()]


def check_closed(corners: Floats) -> None:
    """In a closed surface, every edge is run along as often one way as the other."""
    points, numbers = welded(corners.reshape(-1, 3))
    starts = numbers.reshape(-1, 3)
    ends = np.roll(starts, -1, axis=1)
    edges, edge_of = np.unique(np.minimum(starts, ends) * len(points) + np.maximum(starts, ends), return_inverse=True)
    balance = np.bincount(edge_of.ravel(), np.sign(ends - starts).ravel())
    if len(faulty := edges[balance != 0]):
        place = ", ".join(f"{x:.3g}" for x in points[list(divmod(faulty[0], len(points)))].mean(axis=0))
        fault = "is open along" if (balance % 2).any() else "has triangles that face opposite ways across"
        hint = "fill its holes and recalculate its normals, `hide` the open parts, or make it `cloth`"
        raise DataError(f"a soft body is closed, but this {fault} {len(faulty):,} edges, one at [{place}]", hint=hint)


def _check_count(triangles: int) -> None:
    if triangles > MAX_TRIANGLES:
        hint = "use a simpler model, or a larger `cell`"
        raise DataError(f"its surface is past the limit of {MAX_TRIANGLES:,} triangles that bend", hint=hint)

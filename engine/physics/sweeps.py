"""An upright capsule swept through the bodies. Every query, and every move of a character, comes down to this."""

import math
from typing import NamedTuple, cast

import numpy as np

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import MESH, POSTS, BodyView, axes_of, is_chosen
from engine.physics.convex import CLOSE, TRIANGLE, Capsule, Piece, Touch, sweep_piece
from engine.physics.layers import Filter
from engine.physics.tree import DONE, START, next_leaf


class Contact(NamedTuple):
    """A `Touch`, and whose it is."""

    distance: float
    normal: Vec
    point: Vec
    body: int
    """Its row."""


NO_BODY = cast(int, np.int64(-1))


@inline
def next_body(tree: Records, leaf: int, capsule: Capsule, direction: Vec, reach: float) -> int:
    center, half, radius = capsule
    return next_leaf(tree, START, len(tree) // 2, leaf, center, direction, (radius, half + radius, radius), reach)


@inline
def piece_of(view: BodyView, body: Record, axes: tuple[Vec, Vec, Vec], leaf: int) -> Piece:
    if body.leaves == 0:
        return Piece(vec.load(body.center), axes[0], axes[1], vec.load(body.extent), body.rounding)
    corners = view.corners[body.first // 2 + leaf - body.leaves]
    if body.kind == POSTS:
        return Piece(vec.load(corners[0]), vec.X, vec.Y, (0.0, corners[1, 0], 0.0), corners[1, 1])
    a = b = c = vec.ZERO
    for corner in range(3):
        a, b, c = b, c, vec.load(body.position)
        for axis in range(3):
            c = vec.along(c, axes[axis], corners[corner, axis] * body.scale[axis])
    return Piece(a, b, c, vec.ZERO, TRIANGLE)


@inline
def in_own_space(body: Record, axes: tuple[Vec, Vec, Vec], v: Vec) -> Vec:
    return vec.dot(v, axes[0]) / body.scale[0], vec.dot(v, axes[1]) / body.scale[1], vec.dot(v, axes[2]) / body.scale[2]


@inline
def _stays_off_plane(triangle: Piece, capsule: Capsule, direction: Vec, reach: float) -> bool:
    """That settles most of the triangles near a character, for far less than finding their nearest points."""
    a, b, c, _, _ = triangle
    normal = vec.cross(vec.sub(b, a), vec.sub(c, a))
    side, rate = vec.dot(normal, vec.sub(capsule.center, a)), vec.dot(normal, direction)
    least = abs(side) - (abs(rate) * reach if side * rate < 0.0 else 0.0)
    return bool(least > (capsule.radius + 10.0 * CLOSE) * vec.length(normal) + capsule.half * abs(normal[1]))


@inline
def sweep_body(
    view: BodyView, row: int, capsule: Capsule, direction: Vec, reach: float, may_leave: np.bool_
) -> Contact:
    """The first of a body's pieces that is touched. Its tree is searched in its own space."""
    body, (center, half, radius) = view.bodies[row], capsule
    axes = axes_of(body)
    start, rate = (
        in_own_space(body, axes, vec.sub(center, vec.load(body.position))),
        in_own_space(body, axes, direction),
    )
    pad = (
        (radius + half * abs(axes[0][1])) / abs(body.scale[0]),
        (radius + half * abs(axes[1][1])) / abs(body.scale[1]),
        (radius + half * abs(axes[2][1])) / abs(body.scale[2]),
    )
    best, leaf = Touch(math.inf, vec.Y, vec.ZERO), DONE
    while True:
        within = min(reach, max(best.distance, 0.0))
        if body.kind == MESH or body.kind == POSTS:
            leaf = next_leaf(view.nodes, body.first, body.leaves, leaf, start, rate, pad, within)
            if leaf == DONE:
                break
        piece = piece_of(view, body, axes, leaf)
        if piece.rounding == TRIANGLE and _stays_off_plane(piece, capsule, direction, within):
            continue
        touch = sweep_piece(piece, capsule, direction, reach, may_leave)
        if touch.distance < best.distance:
            best = touch
        if leaf == DONE:
            break
    return Contact(best.distance, best.normal, best.point, row)


@inline
def _rank(view: BodyView, contact: Contact) -> float:
    """Breaks ties by something other than the order of the tree, which a save does not keep."""
    _, normal, point, row = contact
    return float(view.bodies[row].transform + 0.2 * normal[0] + 0.13 * normal[2] + 1e-9 * point[0])


@kernel
def sweep(
    view: BodyView, chosen: Filter, capsule: Capsule, direction: Vec, reach: float, may_leave: np.bool_
) -> Contact:
    """The first body that the capsule touches along a unit world `direction`, or the one that it is deepest in."""
    best, leaf = Contact(math.inf, vec.Y, vec.ZERO, NO_BODY), DONE
    while True:
        leaf = next_body(view.tree, leaf, capsule, direction, min(reach, max(best.distance, 0.0)))
        if leaf == DONE:
            return best
        row = view.tree[leaf]["item"]
        if is_chosen(view.bodies[row], chosen):
            found = sweep_body(view, row, capsule, direction, reach, may_leave)
            is_tie = found.distance == best.distance < math.inf
            if found.distance < best.distance or (is_tie and _rank(view, found) < _rank(view, best)):
                best = found

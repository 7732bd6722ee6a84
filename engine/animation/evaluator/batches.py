"""From local poses to joint matrices, with a lane for each instance of a batch.

A joint needs its parent's matrix, so the joints of one instance cannot share a vector. Those of eight instances can.
Lanes never mix, so an instance's result does not depend on the batch that it falls in.
"""

from typing import NamedTuple

from engine.animation.evaluator.pose_ops import TINY, dot, load_quad, store_quad
from engine.animation.evaluator.tables import ROTATION, SCALE, TRANSLATION, Hierarchy
from engine.core import simd
from engine.core.arrays import Floats, Ints
from engine.core.kernel import inline, kernel
from engine.core.simd import WIDTH, Quad, Starts, load, splat, store


class Batch(NamedTuple):
    """Scratch."""

    rows: Ints
    """[WIDTH]: each lane's row in its crowd."""
    poses: Ints
    """The same among the matrices."""
    local: Floats
    """[channels, joints, WIDTH]: a whole pose in each lane."""
    chain: Floats
    """[depths, 12, WIDTH]: the matrices from the root down to the latest joint."""


@inline
def starts_of(rows: Ints | Starts, count: int, size: int) -> Starts:
    """Where those rows of an array begin. Lanes past `count` repeat the last one's work."""
    last = count - 1
    a, b, c, d = rows[0], rows[min(1, last)], rows[min(2, last)], rows[min(3, last)]
    e, f, g, h = rows[min(4, last)], rows[min(5, last)], rows[min(6, last)], rows[last]
    return a * size, b * size, c * size, d * size, e * size, f * size, g * size, h * size


@kernel
def write_matrices(batch: Batch, count: int, hierarchy: Hierarchy, matrices: Floats) -> None:
    """Those of the first `count` lanes, in their entities' spaces. Rotations need not be of unit length."""
    chain, step = batch.chain, batch.local.shape[1] * WIDTH
    starts = starts_of(batch.poses, count, 12 * len(hierarchy.depths))
    for index in range(12):
        store(chain, index * WIDTH, splat(hierarchy.root.flat[index]))
    for joint in range(len(hierarchy.depths)):
        own, above = _local_matrix(batch.local, joint * WIDTH, step), 12 * WIDTH * hierarchy.depths[joint]
        for row in range(3):
            at = above + 4 * WIDTH * row
            line = _times(load_quad(chain, at, WIDTH), own)
            store_quad(chain, at + 12 * WIDTH, WIDTH, line)
            simd.scatter(matrices, starts, 12 * joint + 4 * row, line)


@inline
def _local_matrix(local: Floats, at: int, step: int) -> tuple[Quad, Quad, Quad]:
    x, y, z, w = turn = load_quad(local, at + ROTATION * step, step)
    one, s = splat(1.0), splat(2.0) / (dot(turn, turn) + splat(TINY))
    xs, ys, zs = x * s, y * s, z * s
    scale, place = at + SCALE * step, at + TRANSLATION * step
    sx, sy, sz = load(local, scale), load(local, scale + step), load(local, scale + 2 * step)
    xy, xz, yz, not_xx = x * ys, x * zs, y * zs, one - x * xs
    return (
        (sx * (one - y * ys - z * zs), sy * (xy - w * zs), sz * (xz + w * ys), load(local, place)),
        (sx * (xy + w * zs), sy * (not_xx - z * zs), sz * (yz - w * xs), load(local, place + step)),
        (sx * (xz - w * ys), sy * (yz + w * xs), sz * (not_xx - y * ys), load(local, place + 2 * step)),
    )


@inline
def _times(line: Quad, matrix: tuple[Quad, Quad, Quad]) -> Quad:
    """A row of one affine matrix, times another."""
    (a, b, c, shift), (x, y, z) = line, matrix
    return (
        a * x[0] + b * y[0] + c * z[0],
        a * x[1] + b * y[1] + c * z[1],
        a * x[2] + b * y[2] + c * z[2],
        shift + a * x[3] + b * y[3] + c * z[3],
    )

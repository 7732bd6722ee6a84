"""Bodies as kernels see them: everything in the broad phase, and how it follows its entity."""

from typing import NamedTuple

from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.physics.layers import Filter
from engine.physics.tree import refit

CONVEX, MESH, UPRIGHT, POSTS = range(4)
"""A rounded box; triangles; a character, which neither turns nor scales; capsules that stand in the world's space."""
NO_LEAF = 0

BODY = record(
    alive=bool,
    placed=bool,  # false until its place in the world is worked out
    kind="i8",
    transform="i8",
    root="i8",  # the transform at the top of its chain of parents
    position="3f8",  # these three are the entity's, in the world
    rotation="4f8",
    scale="3f8",
    travel="3f8",  # since the tick began
    entity="i8",
    layers="i8",
    link="i8",  # a character's row
    leaf="i8",  # in the broad phase
    first="i8",  # the tree of its pieces, if it has one
    leaves="i8",
    # A rounded box that is it, or is around its pieces: in the entity's space, and then in the world.
    offset="3f8",
    half="3f8",
    radius="f8",
    center="3f8",
    extent="3f8",
    rounding="f8",
    low="3f8",  # around the whole of its travel
    high="3f8",
)


class BodyView(NamedTuple):
    """Every body of a world, as a kernel argument."""

    bodies: Records
    tree: Records
    nodes: Records
    """The trees of all pieces."""
    corners: Floats
    """[pieces, 3, 3]. A post is its centre, and then (half its axis, its radius, 0)."""


@inline
def is_chosen(body: Record, chosen: Filter) -> bool:
    wanted, skipped, own = chosen
    return bool(body.layers & wanted != 0 and body.layers & skipped == 0 and body.transform != own and body.root != own)


@inline
def axes_of(body: Record) -> tuple[Vec, Vec, Vec]:
    rotation = quat.load(body.rotation)
    x, y = quat.rotate(rotation, vec.X), quat.rotate(rotation, vec.Y)
    return x, y, vec.cross(x, y)


@inline
def _place(body: Record) -> None:
    """Scaling keeps a sphere or a capsule round, at its widest."""
    x, y, z = axes_of(body)
    wide, tall, deep = abs(body.scale[0]), abs(body.scale[1]), abs(body.scale[2])
    body.rounding = body.radius * max(wide, deep, tall if body.half[1] == 0.0 else 0.0)
    extent = body.half[0] * wide, max((body.half[1] + body.radius) * tall - body.rounding, 0.0), body.half[2] * deep
    a, b, c = vec.mul(vec.load(body.offset), vec.load(body.scale))
    for i in range(3):
        body.center[i], body.extent[i] = body.position[i] + x[i] * a + y[i] * b + z[i] * c, extent[i]
        reach = abs(x[i]) * extent[0] + abs(y[i]) * extent[1] + abs(z[i]) * extent[2] + body.rounding
        body.low[i] = body.center[i] - reach - max(body.travel[i], 0.0)
        body.high[i] = body.center[i] + reach - min(body.travel[i], 0.0)
    body.placed = True


@kernel
def follow_entities(bodies: Records, tree: Records, transforms: Records) -> float:
    """Bring the bodies and the tree up to date. Returns the metres that they moved, counting at most 32 for each."""
    moved = 0.0
    for row in range(len(bodies)):
        body = bodies[row]
        if not body.alive:
            continue
        body.root = body.transform
        while transforms[body.root].parent >= 0:
            body.root = transforms[body.root].parent
        position, rotation, scale = world_pose(transforms, body.transform)
        own = transforms[body.transform]
        travel = vec.sub(position, vec.load(own.previous_position)) if own.has_previous else vec.ZERO
        if body.kind >= UPRIGHT:
            rotation, scale = quat.IDENTITY, (1.0, 1.0, 1.0)
        if body.kind == POSTS:
            position = travel = vec.ZERO
        shift = vec.distance(position, vec.load(body.position))
        change = shift + vec.distance(scale, vec.load(body.scale)) + vec.distance(travel, vec.load(body.travel))
        if body.placed and change == 0.0 and rotation == quat.load(body.rotation):
            continue
        moved += min(shift, 32.0) if body.placed else 0.0
        vec.store(body.position, position)
        quat.store(body.rotation, rotation)
        vec.store(body.scale, scale)
        vec.store(body.travel, travel)
        _place(body)
        if body.leaf != NO_LEAF:
            refit(tree, body.leaf, vec.load(body.low), vec.load(body.high))
    return moved

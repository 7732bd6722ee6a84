"""What runs over every body in every tick: finding what game code has changed, and writing back what Rapier did."""

import math

from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose, world_pose
from engine.terrain.surface import Ground, ground_at

NO_OWNER = -1
SLOWEST_BULLET = 2.0
MOVED, RESHAPED = 1, 2
PLACED = 8
"""In a body's `news`: something other than Rapier has moved it."""

SEEN = record(
    alive=bool,
    change="i8",
    transform="i8",
    owner="i8",  # the row of the rigid body that it is a part of
    position="3f8",  # these two are along its owner's axes or, with none, in the world
    rotation="4f8",
    scale="3f8",
)
"""A row of `Bodies`, as it was last seen."""


@inline
def _under_owner(transforms: Records, owners: Ints, row: int) -> tuple[int, Vec, Quat, Vec]:
    """Never by way of the world, so that it is the same to the last bit wherever the owner goes."""
    position, rotation, scale = vec.ZERO, quat.IDENTITY, (1.0, 1.0, 1.0)
    owner = owners[row]
    while row >= 0:
        own = transforms[row]
        owner = owners[row] if owner == NO_OWNER else owner
        position, scale = vec.mul(vec.load(own.scale), position), vec.mul(vec.load(own.scale), scale)
        if owner == NO_OWNER:
            turn = quat.load(own.rotation)
            position, rotation = vec.add(vec.load(own.position), quat.rotate(turn, position)), quat.mul(turn, rotation)
        row = own.parent
    return owner, position, rotation, scale


@kernel
def find_changed_solids(seen: Records, transforms: Records, owners: Ints, changed: Ints) -> int:
    """Writes the rows whose `change` is not 0, and returns how many. `owners` has each transform's rigid body."""
    count = 0
    for row in range(len(seen)):
        solid = seen[row]
        if solid.alive:
            owner, position, rotation, scale = _under_owner(transforms, owners, solid.transform)
            if position != vec.load(solid.position) or rotation != quat.load(solid.rotation):
                solid.change |= MOVED
            if owner != solid.owner or scale != vec.load(solid.scale):
                solid.change |= RESHAPED
            solid.owner = owner
            vec.store(solid.position, position)
            quat.store(solid.rotation, rotation)
            vec.store(solid.scale, scale)
        if solid.change:
            changed[count] = row
            count += 1
    return count


@inline
def _note_pose(body: Record, transforms: Records) -> bool:
    """Whether it was elsewhere."""
    position, rotation, _ = world_pose(transforms, body.transform)
    differs = position != vec.load(body.position) or rotation != quat.load(body.rotation)
    vec.store(body.position, position)
    quat.store(body.rotation, rotation)
    return differs


@kernel
def find_changed_bodies(bodies: Records, transforms: Records, changed: Ints) -> int:
    """Writes the rows that have news, a force or a torque, and returns how many."""
    count = 0
    for row in range(len(bodies)):
        body = bodies[row]
        if body.alive:
            body.news |= PLACED if _note_pose(body, transforms) else 0
            if body.news or vec.load(body.force) != vec.ZERO or vec.load(body.torque) != vec.ZERO:
                changed[count] = row
                count += 1
    return count


@kernel
def find_bullets(bodies: Records, seconds: float, changed: Ints) -> int:
    """Writes the rows that have become, or ceased to be, fast for their size, and returns how many.

    Rapier sweeps a bullet against everything but other bullets, so no more bodies than need be are bullets.
    """
    count = 0
    for row in range(len(bodies)):
        body = bodies[row]
        speed = vec.length(vec.load(body.velocity))
        if body.is_bullet != (speed > SLOWEST_BULLET and speed * seconds > body.reach * 0.5):
            body.is_bullet, changed[count] = not body.is_bullet, row
            count += 1
    return count


@kernel
def bound_bodies(bodies: Records, pull: float, seconds: float, boxes: Floats) -> int:
    """Writes a box around all that each living body may reach in the tick, and returns how many."""
    count = 0
    for row in range(len(bodies)):
        body = bodies[row]
        if body.alive:
            reach = body.reach + 0.25 + pull * abs(body.gravity_scale) * seconds**2
            for axis in range(3):
                travel = 1.5 * body.velocity[axis] * seconds
                boxes[count, 0, axis] = body.position[axis] + min(travel, 0.0) - reach
                boxes[count, 1, axis] = body.position[axis] + max(travel, 0.0) + reach
            count += 1
    return count


@kernel
def lift_buried(bodies: Records, transforms: Records, ground: Ground, layer: int) -> None:
    """Terrain is solid all the way down, but Rapier has only its surface: a body that is wholly under goes on top."""
    for row in range(len(bodies)):
        body = bodies[row]
        if body.alive and not (body.sleeping or body.kinematic or body.ignored & layer):
            position, rotation, _ = world_pose(transforms, body.transform)
            x, y, z = vec.add(position, quat.rotate(rotation, vec.load(body.center)))
            height, _, outside = ground_at(ground, x, z)
            if outside == 0.0 and y + body.reach < height:
                set_world_pose(transforms, body.transform, (position[0], height + body.reach, position[2]), rotation)


@kernel
def deepest_under(ground: Ground, points: Floats) -> float:
    """Metres; 0 if none of them is under the terrain."""
    deepest = 0.0
    for i in range(len(points)):
        height, _, outside = ground_at(ground, points[i, 0], points[i, 2])
        if outside == 0.0:
            deepest = max(deepest, height - points[i, 1])
    return deepest


@kernel
def take_motion(
    bodies: Records, transforms: Records, rows: Ints, poses: Floats, speeds: Floats, spins: Floats, limits: Vec
) -> None:
    """From what `poses.read_motion` gives for those rows, into the bodies and their transforms."""
    for i in range(len(rows)):
        body = bodies[rows[i]]
        for axis in range(3):
            body.velocity[axis] = vec.clamp(float(speeds[i, axis]), -limits[0], limits[0])
            body.angular_velocity[axis] = vec.clamp(math.degrees(spins[i, axis]), -limits[1], limits[1])
        if not body.kinematic:
            for axis in range(4):
                body.rotation[axis] = poses[i, axis]
            for axis in range(3):
                body.position[axis] = poses[i, 4 + axis]
            body.news |= PLACED
    depth, deepest = 0, 0
    while depth <= deepest:  # parents first; a body that hangs from another stays where Rapier has it, even asleep
        for row in range(len(bodies)):
            body = bodies[row]
            if body.alive and not body.kinematic:
                level, above = 0, transforms[body.transform].parent
                while above >= 0:
                    level, above = level + 1, transforms[above].parent
                deepest = max(deepest, level)
                if level == depth and (level or body.news & PLACED):
                    _put(body, transforms)
        depth += 1


@inline
def _put(body: Record, transforms: Records) -> None:
    position, rotation = vec.load(body.position), quat.load(body.rotation)
    if _note_pose(body, transforms):
        set_world_pose(transforms, body.transform, position, rotation)
        _note_pose(body, transforms)
    body.news &= ~PLACED


@kernel
def find_near(points: Floats, reaches: Floats, boxes: Floats, near: Ints) -> int:
    """Writes which of the cubes around the points meet any of the boxes, [n, 2, 3], and returns how many."""
    count = 0
    for i in range(len(points)):
        (x, y, z), reach = vec.load(points[i]), reaches[i]
        for j in range(len(boxes)):
            if (
                boxes[j, 0, 0] - reach <= x <= boxes[j, 1, 0] + reach
                and boxes[j, 0, 2] - reach <= z <= boxes[j, 1, 2] + reach
                and boxes[j, 0, 1] - reach <= y <= boxes[j, 1, 1] + reach
            ):
                near[count] = i
                count += 1
                break
    return count


@kernel
def cover(boxes: Floats, to_grid: Floats, last: Vec, spans: Ints) -> bool:
    """Keeps in `spans`, [n, 6], the cells of a grid that each box meets: first and last along x, y and z.

    `to_grid` is [3, 4], and cells run from -1 to `last`, both of which stand for all beyond. True if any has changed.
    """
    changed = False
    for i in range(len(boxes)):
        for axis in range(3):
            middle, half = to_grid[axis, 3], 0.0
            for other in range(3):
                middle += to_grid[axis, other] * (boxes[i, 1, other] + boxes[i, 0, other]) * 0.5
                half += abs(to_grid[axis, other]) * (boxes[i, 1, other] - boxes[i, 0, other]) * 0.5
            for end in range(2):
                cell = math.floor(vec.clamp(middle + half * (2 * end - 1), -1.0, last[axis]))
                changed |= spans[i, 2 * axis + end] != cell
                spans[i, 2 * axis + end] = cell
    return changed

"""What runs over every body in every tick: finding what game code has changed, and writing back what Rapier did."""

import math

from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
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
def survey_bodies(
    bodies: Records, transforms: Records, pull: float, seconds: float, changed: Ints, bullets: Ints, boxes: Floats
) -> tuple[int, int, float]:
    """Before a step. Returns how many rows it wrote to `changed` and to `bullets`, and the top speed along any axis.

    `changed` are those with news, a force or a torque. `bullets` have become, or ceased to be, fast for their size.
    `boxes` gets one around all that each living body may reach in the tick.
    """
    changes, switches, living, top_speed = 0, 0, 0, 0.0
    for row in range(len(bodies)):
        body = bodies[row]
        if not body.alive:
            continue
        body.news |= PLACED if _note_pose(body, transforms) else 0
        if body.news or vec.load(body.force) != vec.ZERO or vec.load(body.torque) != vec.ZERO:
            changed[changes], changes = row, changes + 1
        # Rapier sweeps a bullet against everything but other bullets, so no more bodies than need be are bullets.
        speed = vec.length(vec.load(body.velocity))
        if body.is_bullet != (speed > SLOWEST_BULLET and speed * min(seconds, TICK_SECONDS) > body.reach * 0.5):
            body.is_bullet, bullets[switches], switches = not body.is_bullet, row, switches + 1
        reach = body.reach + 0.25 + pull * abs(body.gravity_scale) * seconds**2
        for axis in range(3):
            travel, top_speed = 1.5 * body.velocity[axis] * seconds, max(top_speed, abs(body.velocity[axis]))
            boxes[living, 0, axis] = body.position[axis] + min(travel, 0.0) - reach
            boxes[living, 1, axis] = body.position[axis] + max(travel, 0.0) + reach
        living += 1
    return changes, switches, top_speed


@kernel
def note_sleep(bodies: Records, numbers: Ints, awake: Ints, stirred: Ints) -> int:
    """After a step. Writes the rows that are awake or were, and returns how many.

    `awake` has the indices of Rapier's handles, and `numbers` one more than the row for each index, or 0.
    """
    for row in range(len(bodies)):
        stirred[row] = 0
    for index in awake:
        if index < len(numbers) and numbers[index]:
            stirred[numbers[index] - 1] = 1
    count = 0
    for row in range(len(bodies)):
        body, is_awake = bodies[row], stirred[row] != 0
        if body.alive and (is_awake or not body.sleeping):
            body.sleeping, stirred[count], count = not is_awake, row, count + 1
    return count


@kernel
def find_bathers(bodies: Records, pools: Floats, eye: Vec, wave_range: float, has_news: bool, found: Ints) -> int:
    """Writes [any, 2] for the bodies that water may act on: the row, and whether it is past the range of waves.

    A pool is the centre of its surface, the radius around that, and the height of its waves. A body that sleeps where
    it is calm is left out, unless the pools have news. Returns how many there are.
    """
    count = 0
    for row in range(len(bodies)):
        body = bodies[row]
        is_calm = vec.distance(vec.load(body.position), eye) > wave_range
        if body.alive and not body.kinematic and (has_news or not (body.sleeping and is_calm)):
            is_wet = body.displaced > 0.0
            for pool in range(len(pools) if body.reach > 0.0 else 0):
                x, y, z = vec.sub(vec.load(body.position), vec.load(pools[pool]))
                is_wet |= math.hypot(x, z) < pools[pool, 3] + body.reach and y - body.reach < pools[pool, 4]
            if is_wet:
                found[count, 0], found[count, 1], count = row, is_calm, count + 1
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
def _is_near(point: Vec, reach: float, boxes: Floats) -> bool:
    """Whether the cube around it meets any of the boxes, [n, 2, 3]."""
    x, y, z = point
    for i in range(len(boxes)):
        if (
            boxes[i, 0, 0] - reach <= x <= boxes[i, 1, 0] + reach
            and boxes[i, 0, 2] - reach <= z <= boxes[i, 1, 2] + reach
            and boxes[i, 0, 1] - reach <= y <= boxes[i, 1, 1] + reach
        ):
            return True
    return False


@kernel
def find_near(points: Floats, reaches: Floats, boxes: Floats, near: Ints) -> int:
    """Writes which of the points are within their reach of any box, and returns how many."""
    count = 0
    for i in range(len(points)):
        if _is_near(vec.load(points[i]), reaches[i], boxes):
            near[count], count = i, count + 1
    return count


@kernel
def find_characters(characters: Records, seconds: float, boxes: Floats, near: Ints) -> int:
    """Writes the rows of those that may touch any box within `seconds`, and returns how many."""
    count = 0
    for row in range(len(characters)):
        own = characters[row]
        speed = max(abs(own.motion[0]), abs(own.motion[1]), abs(own.motion[2]))
        if own.alive and _is_near(vec.load(own.left_at), own.height + speed * seconds, boxes):
            near[count], count = row, count + 1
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

"""One tick of every spring chain of a crowd.

A bone's tail is a particle, moved by Verlet integration, then put back at the bone's length from its head and pushed
out of the capsules. Bones go parents first, each following the one before, so a chain never stretches. With no `load`
or `friction`, this is the VRM specification's own method.
"""

import math
from typing import NamedTuple

from engine.animation.body.contact import from_axis, place_capsules
from engine.animation.ik.goals import Placement, to_entity
from engine.animation.ik.tables import Task
from engine.animation.joints import move_joints, origin_of, point_on, rotation_of
from engine.animation.modifiers.motion import track_motion
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.transform_kernels import world_pose

BONE = record(
    joint="i8",
    end="i8",  # its subtree is `joint:end`
    parent="i8",  # the nearest bone above it, or -1
    tail_joint="i8",
    tail="3f8",  # in that joint's space
    center="i8",  # the joint whose motion it does not feel, or -1
    drag="f8",  # the rate at which its tail takes on the air's velocity
    friction="f8",  # the rate at which it stops turning on its own joint
    spring="f8",  # its tail's acceleration towards the animated line, for each unit of distance from that
    pull="f8",  # its tail's acceleration along the animated direction, in metres
    gravity="3f8",  # in the world, in metres
    load="f8",  # the share of the pull of its length that its parent feels
    max_angle="f8",
    radius="f8",
    contacts="2i8",
    passes="i8",  # over its contacts, at most
    floor="f8",  # the least height of its tail
)
CONTACT = record(capsule="i8", along="f8", sunk="f8")
"""A point `along` a bone keeps out of a capsule, but for the depth by which it is `sunk` there at rest."""
TAIL = record(started=bool, position="3f8", velocity="3f8", goal="3f8")
"""In the space of the bone's centre or, with none, the entity's. `goal` is where the animation would have it."""
SWING = record(head="3f8", turn="4f8")
"""Where a bone's joint has gone in this tick, and its whole turn from the animated pose."""

_GUST_RATES = (1.3, 3.1, 7.3)  # radians a second, with no common period
_GUST_SPEED = 4.0  # metres a second


class Chains(NamedTuple):
    bones: Records
    contacts: Records
    capsules: Records
    placed: Records
    """Scratch, for each capsule."""
    swings: Records
    """Scratch, for each bone."""


class Wind(NamedTuple):
    velocity: Vec
    """In the world."""
    gusts: float
    time: float


@kernel
def swing_chains(
    task: Task, chains: Chains, tails: Records, motions: Records, transforms: Records, wind: Wind, seconds: float
) -> None:
    """A long tick is taken in steps of at most a usual one, over which the entity's motion is shared out."""
    steps = max(math.ceil(seconds / TICK_SECONDS - 1e-6), 1)
    for row in range(len(task.instances)):
        instance, weight = task.instances[row], task.status[row].weight
        if not instance.alive:
            continue
        track_motion(motions[row], transforms, instance.transform, seconds)
        if weight > 0.0:
            joints = task.matrices[instance.pose]
            position, rotation, scale = world_pose(transforms, instance.transform)
            axes = (vec.ZERO, rotation, scale)
            air = to_entity(axes, vec.scale(wind.velocity, _gustiness(wind, position)))
            shift = vec.scale(vec.load(motions[row].shift), 1.0 / steps)
            turn = quat.nlerp(quat.IDENTITY, quat.load(motions[row].turn), 1.0 / steps)
            place_capsules(chains.capsules, joints, chains.placed)
            for _ in range(steps):
                for index in range(len(chains.bones)):
                    _swing(chains, index, tails[row], joints, shift, turn, axes, air, seconds / steps)
            _turn_joints(chains, joints, weight)
        elif not instance.unposed:
            for index in range(len(chains.bones)):
                tails[row, index].started = False


@inline
def _gustiness(wind: Wind, position: Vec) -> float:
    """Gusts travel downwind, so that neighbours do not flap as one."""
    time = wind.time - vec.dot(position, vec.unit(wind.velocity, vec.X)) / _GUST_SPEED
    slow, middling, quick = _GUST_RATES
    wave = 0.5 * math.sin(slow * time) + 0.3 * math.sin(middling * time) + 0.2 * math.sin(quick * time)
    return 1.0 + wind.gusts * wave


@inline
def _swing(
    chains: Chains,
    index: int,
    tails: Records,
    joints: Floats,
    origin: Vec,
    turn: Quat,
    axes: Placement,
    air: Vec,
    seconds: float,
) -> None:
    """`origin` and `turn` bring the last step's entity space into this one's; `axes` has that space in the world."""
    bone, state, carried = chains.bones[index], tails[index], quat.IDENTITY
    head = origin_of(joints[bone.joint])
    animated = vec.sub(point_on(joints[bone.tail_joint], bone.tail), head)
    if bone.parent >= 0:
        above = chains.swings[bone.parent]
        carried, offset = quat.load(above.turn), vec.sub(head, origin_of(joints[chains.bones[bone.parent].joint]))
        head, animated = vec.add(vec.load(above.head), quat.rotate(carried, offset)), quat.rotate(carried, animated)
    if bone.center >= 0:
        origin, turn = origin_of(joints[bone.center]), rotation_of(joints[bone.center])
    length, goal = vec.length(animated), vec.add(head, animated)
    direction, last, rate = vec.unit(animated, vec.Y), goal, 0.0
    if state.started and seconds > 0.0:
        last, rate = vec.add(origin, quat.rotate(turn, vec.load(state.position))), 1.0 / seconds
        goal_velocity = vec.scale(vec.sub(goal, vec.add(origin, quat.rotate(turn, vec.load(state.goal)))), rate)
        velocity = vec.lerp(
            goal_velocity, quat.rotate(turn, vec.load(state.velocity)), math.exp(-bone.friction * seconds)
        )
        velocity = vec.lerp(air, velocity, math.exp(-bone.drag * seconds))
        force = vec.along(to_entity(axes, vec.load(bone.gravity)), direction, bone.pull / abs(axes[2][1]))
        free = vec.along(vec.sub(last, head), vec.along(velocity, force, seconds), seconds)
        free = vec.along(free, vec.reject(animated, vec.unit(free, direction)), bone.spring * seconds * seconds)
        swung = vec.unit(free, direction)
        if bone.parent >= 0:
            tension, parent = vec.along(free, swung, -length), tails[bone.parent]
            vec.store(parent.velocity, vec.along(vec.load(parent.velocity), tension, bone.load * rate))
        direction = _within_cone(swung, direction, bone.max_angle)
    direction = _collide(chains, bone, head, direction, length)

    tail, back = vec.along(head, direction, length), quat.inverse(turn)
    if bone.center < 0:
        origin, back = vec.ZERO, quat.IDENTITY
    state.started = vec.is_finite(tail)
    vec.store(state.position, quat.rotate(back, vec.sub(tail, origin)))
    vec.store(state.velocity, quat.rotate(back, vec.scale(vec.sub(tail, last), rate)))
    vec.store(state.goal, quat.rotate(back, vec.sub(goal, origin)))
    vec.store(chains.swings[index].head, head)
    quat.store(chains.swings[index].turn, quat.mul(quat.between(animated, direction), carried))


@inline
def _within_cone(direction: Vec, middle: Vec, angle: float) -> Vec:
    if vec.dot(direction, middle) >= math.cos(angle):
        return direction
    return quat.rotate(quat.about(vec.unit(vec.cross(middle, direction), vec.perpendicular(middle)), angle), middle)


@inline
def _collide(chains: Chains, bone: Record, head: Vec, direction: Vec, length: float) -> Vec:
    for _ in range(bone.passes):
        is_clear = True
        for index in range(bone.contacts[0], bone.contacts[1]):
            contact = chains.contacts[index]
            capsule, arm = chains.placed[contact.capsule], vec.scale(direction, length * contact.along)
            offset, room = from_axis(capsule, vec.add(head, arm)), capsule.radius + bone.radius - contact.sunk
            if room > 0.0 and vec.dot(offset, offset) < room * room:
                pushed = vec.along(arm, vec.unit(offset, direction), room - vec.length(offset))
                direction, is_clear = vec.unit(pushed, direction), False
        if head[1] + direction[1] * length < bone.floor:
            rise = min((bone.floor - head[1]) / max(length, vec.TINY), 1.0)
            level = vec.unit((direction[0], 0.0, direction[2]), (0.0, 0.0, -1.0))
            direction = vec.along(vec.scale(level, math.sqrt(1.0 - rise * rise)), vec.Y, rise)
        if is_clear:
            break
    return direction


@inline
def _turn_joints(chains: Chains, joints: Floats, weight: float) -> None:
    """From the tips inwards, so that each turn is about a joint that has not moved yet."""
    for index in range(len(chains.bones) - 1, -1, -1):
        bone = chains.bones[index]
        turn = quat.load(chains.swings[index].turn)
        if bone.parent >= 0:
            turn = quat.mul(quat.inverse(quat.load(chains.swings[bone.parent].turn)), turn)
        pivot = origin_of(joints[bone.joint])
        move_joints(joints, bone.joint, bone.end, quat.nlerp(quat.IDENTITY, turn, weight), pivot, vec.ZERO)

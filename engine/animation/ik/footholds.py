"""Foot IK, first half: where on the level each foot belongs, and the rays that find the ground there.

The clips say when a foot is down. A planted foot is pinned in the world by its ankle or, once its heel has lifted, by
its ball. What that costs in distance from the animated foot eases away during the swing.
"""

import math
from typing import NamedTuple

from engine.animation.evaluator.clocks import split_time
from engine.animation.ik.goals import Placement, to_entity, to_world
from engine.animation.ik.tables import Task
from engine.animation.joints import origin_of, point_on
from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.transform_kernels import world_pose

UNDER_ANKLE, UNDER_BALL, AT_LANDING, RAYS_PER_FOOT = range(4)

# Lengths are shares of the leg's.
RAY_HEIGHT = 0.8
_MOST_OFFSET = 0.45
_HEEL_LIFTED = 0.015
_UNTIDY = 0.06
_LEFT_BEHIND = 0.25
_MOST_YAW = math.radians(50)
_STANDING, _STROLLING, _BRISK, _RUNNING = 0.25, 1.0, 2.5, 3.5  # legs a second
_RELEASE_SECONDS = 0.07
_RESTEP_SECONDS = 0.25
_AIR_SECONDS = 0.05


class Walk(NamedTuple):
    """A rig's legs, and how each clip of the graph moves them."""

    limbs: Records
    legs: Records
    clips: Ints
    """[clips, (node, first step, count of steps)]."""
    steps: Records
    """[moments, legs]."""


class Footing(NamedTuple):
    stances: Records
    feet: Records
    """[rows, legs]."""
    stretches: Records
    """[rows, legs]."""
    origins: Floats
    """[rows x legs x RAYS_PER_FOOT, 3], in the world, as are the next two."""
    directions: Floats
    limits: Floats


@kernel
def choose_footholds(
    task: Task,
    walk: Walk,
    footing: Footing,
    nodes: Records,
    node_states: Records,
    characters: Records,
    transforms: Records,
    locks: bool,
) -> None:
    rays = len(walk.legs) * RAYS_PER_FOOT
    for row in range(len(task.instances)):
        instance, stance, feet = task.instances[row], footing.stances[row], footing.feet[row]
        for ray in range(row * rays, (row + 1) * rays):
            footing.limits[ray] = -1.0
        if not instance.alive:
            continue
        placement = world_pose(transforms, instance.transform)
        velocity, carried, turned = _follow_body(stance, feet[0].known, placement, instance, characters)
        task.status[row].weight *= stance.footing
        travel = to_entity(placement, vec.add(placement[0], velocity))
        is_standing = vec.length(velocity) < _STANDING * walk.legs[0].length * abs(placement[2][1])
        for index in range(len(feet)):
            foot, leg = feet[index], walk.legs[index]
            if task.status[row].weight == 0.0:
                foot.known = False
                continue
            joint = task.matrices[instance.pose, walk.limbs[index].tip]
            planted, foot.swing, to_landing, landing = _blended_step(walk, nodes, node_states[row], index)
            foot.lifted_early = foot.lifted_early and planted and not is_standing
            planted = planted and not foot.lifted_early
            if foot.known and locks:
                _hold(foot, leg, joint, placement, carried, turned, planted)
                if is_standing and planted and _needs_step(feet, index, leg):
                    foot.restep = TICK_SECONDS / _RESTEP_SECONDS
            else:
                _start(foot)
            foot.planted = planted and foot.restep == 0.0
            ankle = vec.add(origin_of(joint), (foot.offset[0], 0.0, foot.offset[1]))
            vec.store(foot.goal, ankle)
            hip = origin_of(task.matrices[instance.pose, walk.limbs[index].upper])
            _read_pace(footing.stretches[row, index], vec.sub(hip, ankle), travel, leg.length)
            spots = (ankle, vec.add(ankle, to_ball(foot, leg, joint)), vec.along(landing, travel, to_landing))
            for spot in range(AT_LANDING if planted else RAYS_PER_FOOT):
                _aim(footing, row * rays + index * RAYS_PER_FOOT + spot, placement, spots[spot], leg.length)


@inline
def to_ball(foot: Record, leg: Record, joint: Floats) -> Vec:
    return quat.rotate(quat.load(foot.turn), vec.sub(point_on(joint, leg.ball), origin_of(joint)))


@inline
def count_planted(feet: Records) -> int:
    count = 0
    for index in range(len(feet)):
        count += 1 if feet[index].planted else 0
    return count


@inline
def _follow_body(
    stance: Record, known: bool, placement: Placement, instance: Record, characters: Records
) -> tuple[Vec, Vec, float]:
    """Its velocity; how far something else carried it, such as a platform; and how far it turned."""
    position, heading = placement[0], quat.yaw_of(placement[1])
    moved = vec.sub(position, vec.load(stance.origin)) if known else vec.ZERO
    velocity, is_grounded = vec.scale(moved, 1.0 / TICK_SECONDS), True
    if instance.character >= 0:
        character = characters[instance.character]
        if character.alive and character.transform == instance.transform:  # once removed, its row may be another's
            velocity, is_grounded = vec.load(character.velocity), character.grounded
    if not stance.started:
        stance.footing, stance.started = 1.0 if is_grounded else 0.0, True
    stance.footing = vec.clamp(
        stance.footing + TICK_SECONDS / (_AIR_SECONDS if is_grounded else -_AIR_SECONDS), 0.0, 1.0
    )
    turned, stance.heading = quat.wrap_angle(heading - stance.heading), heading
    vec.store(stance.origin, position)
    return velocity, vec.along(moved, velocity, -TICK_SECONDS), turned


@inline
def _blended_step(walk: Walk, nodes: Records, states: Records, leg: int) -> tuple[bool, float, float, Vec]:
    """Whether the foot is down; or else its progress through the swing, the seconds left, and where it will land."""
    total = depth = swing = to_landing = x = z = 0.0
    for index in range(len(walk.clips)):
        node, state = nodes[walk.clips[index, 0]], states[walk.clips[index, 0]]
        if state.motion > 0.0:
            progress = vec.clamp(split_time(node, state.time)[1] / node.duration, 0.0, 1.0)
            moment = int(progress * (walk.clips[index, 2] - 1) + 0.5)
            step = walk.steps[walk.clips[index, 1] + moment, leg]
            share = state.motion * step.say
            total, depth = total + share, depth + share * step.depth
            swing, to_landing = swing + share * step.swing, to_landing + share * step.to_landing
            x, z = x + share * step.landing[0], z + share * step.landing[1]
    mean = 1.0 / max(total, 1e-9)
    return depth >= 0.0, swing * mean, to_landing * mean, (x * mean, 0.0, z * mean)


@inline
def _read_pace(stretch: Record, to_hip: Vec, travel: Vec, length: float) -> None:
    speed = math.hypot(travel[0], travel[2])
    behind = (to_hip[0] * travel[0] + to_hip[2] * travel[2]) / max(speed, vec.TINY)
    stretch.trailing = vec.smoothstep(behind / (_LEFT_BEHIND * length)) * vec.smoothstep(speed / (_STROLLING * length))
    stretch.running = vec.smoothstep((speed / length - _BRISK) / (_RUNNING - _BRISK))


@inline
def _start(foot: Record) -> None:
    foot.offset[0] = foot.offset[1] = foot.yaw = foot.restep = 0.0
    if not foot.known:
        quat.store(foot.turn, quat.IDENTITY)


@inline
def _hold(
    foot: Record, leg: Record, joint: Floats, placement: Placement, carried: Vec, turned: float, planted: bool
) -> None:
    """Sets the foot's offset and yaw from the animated foot."""
    foot.on_ball = False
    if foot.planted and planted:
        foot.yaw = vec.clamp(foot.yaw - turned, -_MOST_YAW, _MOST_YAW)
    else:
        kept = 1.0 - vec.approach(TICK_SECONDS, _RELEASE_SECONDS)
        foot.offset[0], foot.offset[1], foot.yaw = foot.offset[0] * kept, foot.offset[1] * kept, foot.yaw * kept
        foot.restep += TICK_SECONDS / _RESTEP_SECONDS if foot.restep > 0.0 else 0.0
        foot.restep = foot.restep if foot.restep < 1.0 else 0.0
    quat.store(foot.turn, quat.mul(quat.between(vec.Y, vec.load(foot.normal)), quat.about(vec.Y, foot.yaw)))
    if foot.planted and planted:
        foot.on_ball = point_on(joint, leg.heel)[1] - point_on(joint, leg.toe)[1] > _HEEL_LIFTED * leg.length
        pin = to_entity(placement, vec.add(vec.load(foot.ball_at if foot.on_ball else foot.ankle_at), carried))
        x, _, z = vec.sub(vec.sub(pin, to_ball(foot, leg, joint)) if foot.on_ball else pin, origin_of(joint))
        strain = math.hypot(x, z) / (_MOST_OFFSET * leg.length)
        kept = 0.0 if strain > 3.0 else 1.0 / max(strain, 1.0)  # dragged when too far behind; dropped after a teleport
        foot.offset[0], foot.offset[1] = x * kept, z * kept


@inline
def _needs_step(feet: Records, index: int, leg: Record) -> bool:
    """Whether a standing body should step this foot back under itself. The others must all be down."""
    all_down = count_planted(feet) == len(feet)
    foot = feet[index]
    return all_down and (
        math.hypot(foot.offset[0], foot.offset[1]) > _UNTIDY * leg.length or abs(foot.yaw) > _MOST_YAW / 2.0
    )


@inline
def _aim(footing: Footing, ray: int, placement: Placement, spot: Vec, length: float) -> None:
    top = to_world(placement, (spot[0], RAY_HEIGHT * length, spot[2]))
    down = vec.sub(to_world(placement, (spot[0], -RAY_HEIGHT * length, spot[2])), top)
    vec.store(footing.origins[ray], top)
    vec.store(footing.directions[ray], down)
    footing.limits[ray] = vec.length(down)

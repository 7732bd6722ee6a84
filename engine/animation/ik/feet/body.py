"""How the body has moved since its feet were last solved."""

import math

from engine.animation.ik.feet.supports import NO_SUPPORT, support_move
from engine.animation.ik.feet.tables import Scene, Walkers
from engine.animation.ik.goals import Placement, to_entity
from engine.core import quat, vec
from engine.core.arrays import Record
from engine.core.kernel import inline

# Lengths are shares of the leg's.
_TELEPORT = 1.5
_LEAST_STEP_HEIGHT, _MOST_STEP_HEIGHT = 0.6, 1.2
_CLEARANCE = 0.025
_LEAST_CLEARANCE = 0.016  # metres: short legs walk the same floors as long ones
_CLIMB_STAIRS, _SLOPE_STAIRS = 0.5, 1.1  # step heights of travel over which each is smoothed
_BRISK, _RUNNING, _GALLOPING = 2.5, 3.5, 9.0  # legs a second
_CLIMB_SECONDS = 0.15
_SNAP_TURN = math.radians(40)
_FASTEST_TURN = math.radians(1500)
_AIR_SECONDS = 0.2


@inline
def follow_body(
    walkers: Walkers, row: int, instance: Record, placement: Placement, scene: Scene, leg: float, seconds: float
) -> bool:
    """Fills in the row's `MOTION`. Returns whether its feet are to be solved: not once it is well into the air."""
    stance, motion, feet = walkers.stances[row], walkers.motions[row], walkers.feet[row]
    position, facing, size = placement[0], quat.rotate(placement[1], vec.Z), abs(placement[2][1])
    moved = vec.sub(position, vec.load(stance.origin)) if stance.known else vec.ZERO
    supported = -1
    for index in range(len(feet) if stance.known else 0):
        supported = index if feet[index].support != NO_SUPPORT and (supported < 0 or feet[index].planted) else supported

    is_character, step_height = False, 0.0
    if instance.character >= 0:  # once removed, its row may be another's
        character = scene.characters[instance.character]
        is_character = character.alive and character.transform == instance.transform
    if is_character:
        character = scene.characters[instance.character]
        velocity, grounded, step_height = vec.load(character.velocity), character.grounded, character.step_height / size
        velocity = vec.add(velocity, vec.load(instance.shift_rate))
        jumped = vec.length(vec.along(moved, velocity, -seconds)) > _TELEPORT * leg * size
    else:
        own = moved[0], 0.0, moved[2]
        if supported >= 0:
            own = vec.sub(moved, support_move(feet[supported], walkers.strides[row, supported], scene, position)[0])
        jumped, grounded = vec.length(own) > _TELEPORT * leg * size * max(60.0 * seconds, 1.0), True
        velocity = vec.ZERO if jumped else vec.scale(own, 1.0 / seconds)

    if stance.known and jumped:
        stance.known = stance.eases_in = False
    was_left = _left_in_the_air(stance.airborne) if stance.known else 0.0
    stance.airborne = 0.0 if grounded else stance.airborne + seconds
    if not grounded and (was_left == 0.0 or stance.airborne >= _AIR_SECONDS) and not (stance.known and stance.lags):
        return False
    motion.kept = 1.0 if grounded else _left_in_the_air(stance.airborne) / max(was_left, vec.TINY)
    motion.snaps = not (stance.known or stance.eases_in)
    least_facing = math.cos(min(max(_SNAP_TURN, _FASTEST_TURN * seconds), math.pi))
    motion.anchored = (
        stance.known and grounded and stance.grounded and vec.dot(facing, vec.load(stance.facing)) > least_facing
    )
    if not stance.known:
        stance.drop = stance.pitch = 0.0
    stance.grounded = grounded
    vec.store(motion.position, position)
    quat.store(motion.rotation, placement[1])
    vec.store(motion.scale, placement[2])
    vec.store(stance.origin, position)
    vec.store(stance.facing, facing)

    x, y, z = to_entity(placement, vec.add(position, velocity))
    vec.store(motion.velocity, (x, y if motion.anchored else 0.0, z))
    vec.store(motion.carried, vec.along(moved, velocity, -seconds))
    motion.speed = math.sqrt(x * x + z * z)
    motion.running = vec.smoothstep((motion.speed / leg - _BRISK) / (_RUNNING - _BRISK))
    motion.gallops = len(feet) > 2 and motion.speed > _GALLOPING * leg
    motion.step_height = vec.clamp(step_height, _LEAST_STEP_HEIGHT * leg, _MOST_STEP_HEIGHT * leg)
    motion.clearance = max(_CLEARANCE * leg, min(_LEAST_CLEARANCE / size, 0.1 * leg))
    way = vec.unit((velocity[0], 0.0, velocity[2]), vec.ZERO)
    if motion.anchored:
        stairs = motion.speed / motion.step_height
        stance.climb += (y - stance.climb) * vec.approach(
            seconds, min(_CLIMB_STAIRS / max(stairs, vec.TINY), _CLIMB_SECONDS)
        )
        slope = vec.scale(way, vec.clamp(y / max(motion.speed, vec.TINY), -3.0, 3.0))
        vec.store(stance.slope, vec.lerp(vec.load(stance.slope), slope, vec.approach(stairs * seconds, _SLOPE_STAIRS)))
    else:
        stance.climb = stance.pelvis_rate = 0.0
        vec.store(stance.slope, vec.ZERO)
    motion.grade = vec.clamp(vec.dot(vec.load(stance.slope), way), -1.0, 1.0) * vec.smoothstep(
        motion.speed / (0.5 * leg)
    )
    vec.store(motion.slope, vec.scale((x, 0.0, z), motion.grade / max(motion.speed, vec.TINY)))
    return True


@inline
def _left_in_the_air(airborne: float) -> float:
    return 1.0 - vec.smoothstep(airborne / _AIR_SECONDS)

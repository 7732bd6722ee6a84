"""Where a character's steering will take it, as `physics/steering.py` would with nothing new in its way."""

import math

from engine.animation.matching.tables import AHEAD, BLOCKED, FACING, PATH, WANTED
from engine.animation.shift import Placement, handedness, to_body
from engine.core import quat, vec
from engine.core.arrays import Floats, Record
from engine.core.kernel import inline
from engine.core.vec import Vec
from engine.physics.contact import level

_BLOCKED_SECONDS = 0.08
_CREEPING = 0.05  # metres a second
_STEPS = len(AHEAD)


@inline
def predict(character: Record, instance: Record, body: Placement, own: Floats, seconds: float) -> float:
    """Fills in `WANTED`, from where the body is, so that a match also makes up its lag. Returns the speed wanted."""
    motion, wish = level(vec.load(character.motion)), vec.load(character.wish) if character.enabled else vec.ZERO
    lost = vec.sub(motion, level(vec.load(character.velocity)))
    blocked = vec.lerp(vec.load(own[BLOCKED:]), lost, vec.approach(seconds, _BLOCKED_SECONDS))
    vec.store(own[BLOCKED:], blocked)

    pace, speed = character.run_speed if character.running else character.walk_speed, vec.length(motion)
    now, wanted = _past(blocked, motion, motion), _past(blocked, motion, vec.scale(wish, pace))
    pace = max(pace, character.run_speed, speed) if speed > character.walk_speed + 1e-9 else pace
    acceleration = (
        pace / max(character.acceleration_time, 1e-9) * (1.0 if character.grounded else character.air_control)
    )
    change = vec.sub(wanted, now)
    settles = vec.length(change) / max(acceleration, vec.TINY)

    x, _, z = vec.load(character.facing) if vec.load(character.facing) != vec.ZERO else wish
    gap = quat.wrap_angle(math.atan2(x, z) - instance.heading) if x != 0.0 or z != 0.0 else 0.0
    for step in range(_STEPS):
        time = AHEAD[step]
        gained = time - settles / 2.0 if time >= settles else time * time / (2.0 * settles)
        x, _, z = to_body(body, vec.sub(vec.along(vec.scale(now, time), change, gained), vec.load(instance.shift)))
        most = math.radians(character.turn_speed) * time
        turn = (vec.clamp(gap, -most, most) - instance.turn) * handedness(body)
        _store(own, step, x, z, turn)
    return vec.length(wanted)


@inline
def predict_standing(own: Floats) -> float:
    for step in range(_STEPS):
        _store(own, step, 0.0, 0.0, 0.0)
    return 0.0


@inline
def _store(own: Floats, step: int, x: float, z: float, turn: float) -> None:
    place, facing = WANTED + 2 * step, WANTED + FACING - PATH + 2 * step
    own[place], own[place + 1], own[facing], own[facing + 1] = x, z, math.sin(turn), math.cos(turn)


@inline
def _past(blocked: Vec, motion: Vec, velocity: Vec) -> Vec:
    """What a wall or a slope that takes `blocked` out of `motion` leaves of `velocity`."""
    into = vec.unit(blocked, vec.ZERO)
    share = min(vec.length(blocked) / max(vec.dot(motion, into), _CREEPING), 1.0)
    return vec.along(velocity, into, -share * max(vec.dot(velocity, into), 0.0))

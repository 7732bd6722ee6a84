"""Kernels that place emitters and give birth to particles."""

import math

import numpy as np

from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.particles import records
from engine.particles.motion import move
from engine.particles.records import chance, pick, scramble

_ROUNDING = 1e-9
"""So that sixty sixtieths make one particle."""
_CATCH_UP_STEP, _CATCH_UP_STEPS = 1 / 60, 64


@kernel
def follow_joints(emitters: Records, links: Ints, matrices: Floats, transforms: Records) -> None:
    """Each link holds an emitter's row, its model's row in `matrices`, the joint, and the model's transform row."""
    for link in range(len(links)):
        joint = matrices[links[link, 1], links[link, 2]]
        position, rotation, scale = world_pose(transforms, links[link, 3])
        from_entity = quat.rotate(rotation, vec.mul(scale, vec.load(joint[:, 3])))
        vec.store(emitters[links[link, 0]].joint_position, vec.add(position, from_entity))


@kernel
def plan(emitters: Records, transforms: Records, seconds: float) -> int:
    """Move each emitter on by `seconds` and work out what it owes. Returns the most particles that can be born."""
    total = 0
    for row in range(len(emitters)):
        emitter = emitters[row]
        if emitter.alive:
            _follow(emitter, transforms)
            total += _schedule(emitter, seconds)
    return total


@kernel
def emit(particles: Records, used: int, emitters: Records, first: int, last: int, seconds: float) -> int:
    """Give birth to what `plan` found due for these rows, while there is room. Returns the new `used`.

    Each particle is born at its own moment of the step, and where the emitter was then, so trails have no beads.
    """
    for row in range(first, last):
        emitter = emitters[row]
        if not emitter.alive:
            continue
        origin, before = vec.load(emitter.origin), vec.load(emitter.previous_origin)
        rotation = quat.load(emitter.rotation)
        from_bursts = (emitter.next_burst - emitter.first_burst) * emitter.burst_size
        for birth in range(min(emitter.due + from_bursts, len(particles) - used)):
            if birth < emitter.due:
                age = (emitter.owed + birth) / emitter.rate
            else:
                burst = emitter.first_burst + (birth - emitter.due) // emitter.burst_size
                age = emitter.clock - burst * emitter.burst_every
            trails = seconds > 0.0 and not emitter.is_local
            place = vec.lerp(origin, before, min(age / seconds, 1.0)) if trails else origin
            used += _spawn(particles[used], emitter, row, place, rotation, max(age, 0.0))
    return used


@kernel
def emit_burst(particles: Records, emitters: Records, transforms: Records, row: int, has_at: bool, at: Vec) -> None:
    """Fill `particles` with newborns, where the emitter is at this moment or else around `at`."""
    emitter = emitters[row]
    origin, rotation, _ = _pose(emitter, transforms)
    place = at if has_at else origin
    if emitter.is_local:
        # `_spawn` measures from the origin of the latest tick, which the emitter may have left since.
        place = vec.add(vec.load(emitter.origin), vec.sub(place, origin))
    for index in range(len(particles)):
        _spawn(particles[index], emitter, row, place, rotation, 0.0)


@kernel
def _pose(emitter: Record, transforms: Records) -> tuple[Vec, Quat, Vec]:
    position, rotation, scale = world_pose(transforms, emitter.transform)
    if emitter.has_joint:
        position = vec.load(emitter.joint_position)
    return vec.add(position, quat.rotate(rotation, vec.mul(scale, vec.load(emitter.offset)))), rotation, scale


@inline
def _follow(emitter: Record, transforms: Records) -> None:
    before, turned_before = vec.load(emitter.origin), quat.load(emitter.rotation)
    if not emitter.retired:
        origin, rotation, scale = _pose(emitter, transforms)
        vec.store(emitter.origin, origin)
        quat.store(emitter.rotation, rotation)
        vec.store(emitter.scale, scale)
        if emitter.clock == 0.0 or not transforms[emitter.transform].has_previous:
            before, turned_before = origin, rotation
    vec.store(emitter.previous_origin, before)
    quat.store(emitter.previous_rotation, turned_before)
    into_frame = quat.inverse(quat.load(emitter.rotation)) if emitter.is_local else quat.IDENTITY
    vec.store(emitter.pull, quat.rotate(into_frame, (0.0, -emitter.gravity, 0.0)))
    vec.store(emitter.air, quat.rotate(into_frame, vec.load(emitter.wind)))


@inline
def _schedule(emitter: Record, seconds: float) -> int:
    """Leaves out births so long ago that the particle would be dead by now."""
    longest = max(emitter.life[0], emitter.life[1])
    emitter.clock += seconds
    emitter.first_burst, emitter.next_burst, emitter.due = emitter.next_burst, 1, 0
    if emitter.burst_every > 0.0:
        emitter.next_burst += math.floor(emitter.clock / emitter.burst_every + _ROUNDING)
        oldest = math.ceil((emitter.clock - longest) / emitter.burst_every)
        emitter.first_burst = min(max(emitter.first_burst, oldest), emitter.next_burst)
    if emitter.emitting:
        owed = emitter.owed + emitter.rate * seconds
        whole = math.floor(owed + _ROUNDING)
        emitter.owed, emitter.due = max(owed - whole, 0.0), min(whole, math.ceil(emitter.rate * longest))
    else:
        emitter.first_burst = emitter.next_burst
    return int(emitter.due + (emitter.next_burst - emitter.first_burst) * emitter.burst_size)


@kernel
def _spawn(particle: Record, emitter: Record, row: int, place: Vec, rotation: Quat, age: float) -> int:
    """Write a particle that was born `age` seconds ago. Returns 1, or 0 if it has died since."""
    seed = scramble(emitter.seed + scramble(emitter.born))
    emitter.born += 1
    life = pick(emitter.life, chance(seed, records.LIFE))
    if age >= life:
        return 0
    position, heading = _start(emitter, seed)
    position = vec.mul(position, vec.load(emitter.scale))
    low, high = vec.load(emitter.velocity[0]), vec.load(emitter.velocity[1])
    velocity = vec.add(low, vec.mul(vec.sub(high, low), _chances(seed, records.VELOCITY)))
    velocity = vec.along(velocity, heading, pick(emitter.speed, chance(seed, records.SPEED)))
    if emitter.is_local:
        position = vec.add(position, quat.rotate(quat.inverse(rotation), vec.sub(place, vec.load(emitter.origin))))
    else:
        position, velocity = vec.add(place, quat.rotate(rotation, position)), quat.rotate(rotation, velocity)
    vec.store(particle.position, position)
    vec.store(particle.velocity, velocity)
    particle.age, particle.life, particle.seed, particle.emitter = age, life, seed, row
    particle.damping = emitter.drag / pick(emitter.mass, chance(seed, records.MASS))
    steps = min(math.ceil(age / _CATCH_UP_STEP), _CATCH_UP_STEPS)
    for _ in range(steps):
        move(particle, emitter, age / steps)
    emitter.count += 1
    return 1


@inline
def _start(emitter: Record, seed: int) -> tuple[Vec, Vec]:
    """A point spread evenly through the shape, and a heading spread evenly over the directions that it allows."""
    up = 1.0 - chance(seed, records.HEIGHT) * (1.0 - emitter.cone_cosine)
    heading = _around(chance(seed, records.AROUND), math.sqrt(max(1.0 - up * up, 0.0)), up)
    extent, reach = vec.load(emitter.extent), chance(seed, records.REACH)
    if emitter.form == records.SPHERE:
        return vec.scale(heading, extent[0] * np.cbrt(reach)), heading
    if emitter.form == records.CONE:
        return _around(chance(seed, records.DISC), extent[0] * math.sqrt(reach), 0.0), heading
    return vec.mul(extent, vec.sub(_chances(seed, records.PLACE), (0.5, 0.5, 0.5))), heading


@inline
def _around(turns: float, radius: float, y: float) -> Vec:
    return radius * math.cos(math.tau * turns), y, radius * math.sin(math.tau * turns)


@inline
def _chances(seed: int, purpose: int) -> Vec:
    return chance(seed, purpose), chance(seed, purpose + 1), chance(seed, purpose + 2)

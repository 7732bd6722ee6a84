"""Kernels that turn particles into the sprites that a camera sees."""

from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.particles import records
from engine.particles.records import chance, pick, scramble

_NEAR = 2

SPRITE = record(
    position="3f4",
    width="f4",
    color="4f4",  # linear, not premultiplied
    streak="3f4",  # metres of stretch, in the world
    angle="f4",
    soft="f4",
    near_fade="f4",
    additive="f4",
    lit="f4",
    frames="2f4",
    frame="f4",  # its fraction blends toward the next
    image="f4",
    noise="f4",
    pattern="f4",  # where in the noise it is; it moves on with age
)


@kernel
def cull(
    particles: Records,
    emitters: Records,
    looks: Records,
    planes: Floats,
    blend: float,
    step: float,
    seen: Ints,
    depths: Floats,
) -> int:
    """List those that may show within `planes`, with their depths. Returns how many."""
    count = 0
    for index in range(len(particles)):
        particle = particles[index]
        look = looks[particle.emitter]
        position, velocity = _drawn(particle, emitters[particle.emitter], blend, step)
        radius = 0.7072 * look.largest + 0.5 * look.stretch * vec.length(velocity)
        inside = particle.age < particle.life
        for side in range(6):
            inside &= vec.dot(vec.load(planes[side]), position) + planes[side, 3] > -radius
        if inside:
            seen[count], depths[count] = index, vec.dot(vec.load(planes[_NEAR]), position) + planes[_NEAR, 3]
            count += 1
    return count


@kernel
def describe(
    particles: Records, emitters: Records, looks: Records, order: Ints, blend: float, step: float, result: Records
) -> None:
    for index in range(len(order)):
        particle, sprite = particles[order[index]], result[index]
        emitter, look, seed = emitters[particle.emitter], looks[particle.emitter], scramble(particle.seed)
        position, velocity = _drawn(particle, emitter, blend, step)
        age = max(particle.age - (1.0 - blend) * step, 0.0)
        share = age / particle.life
        vec.store(sprite.position, position)
        vec.store(sprite.streak, vec.scale(velocity, look.stretch))
        sprite.width = pick(look.width, chance(seed, records.SIZE)) * _at(look.width_curve, look.width_keys, share)
        tint = chance(seed, records.COLOR)
        for channel in range(4):
            level = pick(look.color[channel], tint) * _at(look.color_curve[channel], look.color_keys, share)
            sprite.color[channel] = level * emitter.brightness if channel < 3 else level
        spun = (
            pick(look.spin, chance(seed, records.SPIN)) * particle.life * _area(look.spin_curve, look.spin_keys, share)
        )
        sprite.angle = quat.wrap_angle(pick(look.angle, chance(seed, records.ANGLE)) + spun)
        frames = look.frames[0] * look.frames[1]
        sprite.frame = age * look.frame_rate % frames if look.frame_rate > 0.0 else share * (frames - 1.0)
        sprite.frames[0], sprite.frames[1], sprite.image = look.frames[0], look.frames[1], look.image
        sprite.soft, sprite.near_fade, sprite.additive, sprite.lit = look.soft, look.near_fade, look.additive, look.lit
        sprite.noise, sprite.pattern = look.noise, 10.0 * chance(seed, records.PATTERN) + 0.4 * share


@inline
def _drawn(particle: Record, emitter: Record, blend: float, step: float) -> tuple[Vec, Vec]:
    """Position and velocity in the world. Stepping back along the velocity saves keeping a previous position."""
    velocity = vec.load(particle.velocity)
    position = vec.along(vec.load(particle.position), velocity, -min((1.0 - blend) * step, particle.age))
    if not emitter.is_local:
        return position, velocity
    origin = vec.lerp(vec.load(emitter.previous_origin), vec.load(emitter.origin), blend)
    rotation = quat.nlerp(quat.load(emitter.previous_rotation), quat.load(emitter.rotation), blend)
    return vec.add(origin, quat.rotate(rotation, position)), quat.rotate(rotation, velocity)


@inline
def _at(curve: Floats, keys: int, share: float) -> float:
    """The curve through evenly spaced keys, at `share` from 0 to 1."""
    place = share * (keys - 1)
    key = min(int(place), keys - 1)
    return float(curve[key] + (curve[min(key + 1, keys - 1)] - curve[key]) * (place - key))


@inline
def _area(curve: Floats, keys: int, share: float) -> float:
    """The integral of the curve from 0 to `share`."""
    if keys == 1:
        return float(curve[0] * share)
    place, area = share * (keys - 1), 0.0
    for key in range(keys - 1):
        part = vec.clamp(place - key, 0.0, 1.0)
        area += part * (curve[key] + 0.5 * part * (curve[key + 1] - curve[key]))
    return area / (keys - 1)

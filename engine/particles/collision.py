"""Particles against the terrain."""

from engine.core import vec
from engine.core.arrays import Records
from engine.core.kernel import kernel
from engine.particles import records
from engine.terrain.surface import Ground, ground_at

_SKIN = 1e-4
"""Metres of float32 rounding, so that a particle born on the ground is not under it."""


@kernel
def collide(particles: Records, emitters: Records, ground: Ground) -> None:
    """Lift what has sunk into a terrain, and bounce it or end its life. Off the map, particles fall on."""
    for index in range(len(particles)):
        particle = particles[index]
        emitter = emitters[particle.emitter]
        position, velocity = vec.load(particle.position), vec.load(particle.velocity)
        if emitter.on_terrain == records.PASS or not vec.is_finite(position):
            continue
        height, normal, outside = ground_at(ground, position[0], position[2])
        if outside > 0.0 or position[1] > height - _SKIN:
            continue
        particle.position[1] = height
        into = vec.dot(velocity, normal)
        if into >= 0.0:
            continue
        if emitter.on_terrain == records.DIE:
            particle.age = particle.life
        else:
            sliding = vec.scale(vec.reject(velocity, normal), 1.0 - emitter.friction)
            vec.store(particle.velocity, vec.along(sliding, normal, -into * emitter.bounce))

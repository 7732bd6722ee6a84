"""Kernels that move living particles."""

import math

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec


@kernel
def advance(particles: Records, emitters: Records, seconds: float) -> int:
    """Age and move every particle, and fill the gaps that the dead leave from the end. Returns how many live."""
    index, living = 0, len(particles)
    row, damping, forces = -1, 0.0, (vec.ZERO, 0.0, 0.0)
    while index < living:
        particle = particles[index]
        emitter = emitters[particle.emitter]
        if particle.emitter != row or particle.damping != damping:  # seldom, as neighbours were born together
            row, damping, forces = particle.emitter, particle.damping, _forces(emitter, particle.damping, seconds)
        particle.age += seconds
        if particle.age < particle.life:
            _step(particle, emitter, forces, seconds)
            index += 1
        else:
            emitter.count -= 1
            living -= 1
            particles[index] = particles[living]
    return living


@inline
def move(particle: Record, emitter: Record, seconds: float) -> None:
    _step(particle, emitter, _forces(emitter, particle.damping, seconds), seconds)


@inline
def _forces(emitter: Record, damping: float, seconds: float) -> tuple[Vec, float, float]:
    """For a step of dv/dt = pull + damping (air - v): exact without drag, and stable under any amount of it.

    The velocity to add, the share of it that is kept, and the seconds for which a further push counts.
    """
    # (1 - exp(-x)) / x as a ratio of polynomials, which costs a fraction of exp().
    x = damping * seconds
    series = 1.0 + x * (0.5 + x * (1.0 / 6.0))
    span = seconds * series / (1.0 + x * series)
    return vec.scale(vec.along(vec.load(emitter.pull), vec.load(emitter.air), damping), span), 1 - damping * span, span


@inline
def _step(particle: Record, emitter: Record, forces: tuple[Vec, float, float], seconds: float) -> None:
    position, velocity, (gained, kept, span) = vec.load(particle.position), vec.load(particle.velocity), forces
    after = vec.along(gained, velocity, kept)
    if emitter.turbulence > 0.0:
        push = swirl(vec.scale(position, 1.0 / emitter.turbulence_size), 0.23 * emitter.clock)
        after = vec.along(after, push, emitter.turbulence * span)
    vec.store(particle.position, vec.along(position, vec.add(velocity, after), 0.5 * seconds))
    vec.store(particle.velocity, after)


@inline
def swirl(point: Vec, time: float) -> Vec:
    """A flow of about unit strength. No part depends on its own axis, so it never bunches particles up."""
    x, y, z = point
    return (
        0.6 * (_wave(0.5 * y - time) + _wave(0.83 * z + 0.31 * y + 0.7 * time)),
        0.6 * (_wave(0.5 * z + 1.1 * time) + _wave(0.83 * x + 0.31 * z - 0.6 * time + 0.4)),
        0.6 * (_wave(0.5 * x - 0.9 * time + 0.2) + _wave(0.83 * y + 0.31 * x - 1.3 * time + 0.7)),
    )


@inline
def _wave(turns: float) -> float:
    """Two parabolas in the shape of a sine."""
    x = 2.0 * (turns - math.floor(turns)) - 1.0
    return 4.0 * x * (abs(x) - 1.0)

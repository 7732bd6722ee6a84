"""What this folder adds to a scene."""

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import World
from engine.particles.emitter import Emitter
from engine.particles.joints import JointLinks
from engine.particles.pool import Particles


def update_particles(world: World) -> None:
    particles = world.resource(Particles)
    if particles.live:
        world.resource(JointLinks).update()
        particles.step(world.delta_time)


def plugin(registry: Registry) -> None:
    registry.component("particles", Emitter)
    registry.system(Phase.EFFECTS, update_particles, needs=Particles)

"""What this folder adds to a scene."""

from engine.ecs.phases import TICK_SECONDS, Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import World
from engine.particles.config import EmitterConfig
from engine.particles.emitter import build_emitter
from engine.particles.joints import JointLinks
from engine.particles.pool import Particles


def update_particles(world: World) -> None:
    particles = world.resource(Particles)
    if particles.live:
        world.resource(JointLinks).update()
        particles.step(TICK_SECONDS)


def plugin(registry: Registry) -> None:
    registry.component("particles", EmitterConfig, build_emitter)
    registry.system(Phase.EFFECTS, update_particles)

"""What the built-in passes need of a world, read from it in one place, once a frame."""

from dataclasses import dataclass

import numpy as np

from engine.atmosphere.air import Air
from engine.atmosphere.fog_volume import FogVolumes
from engine.atmosphere.water import Waters
from engine.core.arrays import Ints, Records
from engine.ecs.rows import Rows
from engine.ecs.world import World
from engine.particles.pool import Particles
from engine.visuals.fog import FogConfig
from engine.visuals.light import Lights
from engine.visuals.poses import Poses
from engine.visuals.terrain_focus import TerrainFocus


@dataclass(frozen=True)
class Extraction:
    """Records are copies of the rows that are alive. Meshes and terrain last between frames, in `GpuScene`."""

    time: float
    """Of the latest tick."""
    delta_time: float
    """The seconds of play between that tick and the one before."""
    fog: FogConfig
    fog_volumes: Records
    waters: Records
    lights: Records
    particles: Particles | None
    """The pool itself, which is too large to copy; None while it is empty."""
    terrain_focus: Ints
    """The transforms under which terrain has full detail: what stands on it, and lights, which fall on vertices."""


def extract(world: World) -> Extraction:
    lights, particles = world.resource(Lights), world.resource(Particles)
    animated = [buffer for buffer in world.resource(Poses).buffers.values() if buffer.animated]
    focus = [lights, *animated, *world.resource(TerrainFocus).tables]
    return Extraction(
        time=world.time,
        delta_time=0.0 if world.paused else world.delta_time,
        fog=world.resource(Air).fog,
        fog_volumes=_alive(world.resource(FogVolumes)),
        waters=_alive(world.resource(Waters)),
        lights=_alive(lights),
        particles=particles if len(particles.living) else None,
        terrain_focus=np.concatenate([rows.data["transform"][rows.data["alive"]] for rows in focus]),
    )


def _alive(rows: Rows) -> Records:
    return np.asarray(rows.data).compress(rows.data["alive"])

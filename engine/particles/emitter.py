"""The `particles` component."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.images import load_image
from engine.config.values import read_vector
from engine.core import rotations
from engine.core.arrays import Floats, Records
from engine.core.errors import DataError, located, warn
from engine.ecs.columns import Bounded
from engine.ecs.rows import Column, RowHandle
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.particles.config import MAX_BRIGHTNESS, MAX_PARTICLES, MAX_RATE, EmitterConfig
from engine.particles.joints import JointLinks
from engine.particles.pool import Particles
from engine.particles.tables import emitter_fields, write_look
from engine.particles.triggers import Triggers
from engine.visuals.model import ModelInstance


class Emitter(RowHandle):
    """Its attributes mean what the YAML keys do, and may be assigned at any time.

    When it is removed, its particles live out their lives.
    """

    rows: Particles
    counters = ("born", "due", "first_burst", "next_burst")
    emitting = Column[bool]()
    rate = Bounded[float](0, MAX_RATE)
    offset = Bounded[Floats]()
    gravity = Bounded[float]()
    wind = Bounded[Floats]()
    turbulence = Bounded[float](0)
    brightness = Bounded[float](0, MAX_BRIGHTNESS)

    def __init__(self, entity: Entity, config: EmitterConfig) -> None:
        particles = entity.world.resource(Particles)
        with located(config.where("texture")):
            image = particles.image_index(load_image(config.texture)) if config.texture else -1
        seed = entity.world.random(f"particles of {entity.name}").integers(2**32)
        super().__init__(particles, particles.add(transform=entity[Transform].row, seed=seed, **emitter_fields(config)))
        write_look(particles.looks[self.row], config, image)
        particles.reserved += config.peak
        self.config = config
        self._world = entity.world

    @property
    def count(self) -> int:
        """How many of its particles are alive."""
        return int(self.record["count"])

    @property
    def positions(self) -> Floats:
        """[count, 3], in the world."""
        positions = self._in_world(self._own()["position"])
        return positions + self.record.origin if self.record.is_local else positions

    @property
    def velocities(self) -> Floats:
        """[count, 3], along the world's axes, in the order of `positions`."""
        return self._in_world(self._own()["velocity"])

    @property
    def ages(self) -> Floats:
        """[count] seconds, in the order of `positions`."""
        return self._own()["age"].astype(float)

    def burst(self, count: int, at: ArrayLike | None = None) -> None:
        """Emit `count` particles now, even while not `emitting`; around the world point `at`, if there is one."""
        if not 0 <= (count := operator.index(count)) <= MAX_PARTICLES:
            raise ValueError(f"a burst goes from 0 to the limit of {MAX_PARTICLES:,} particles, not {count:,}")
        _ = self.record
        point: Any = None if at is None else read_vector(3)(at)
        self.rows.burst(self.row, count, point)

    def detach(self) -> None:
        self._world.resource(JointLinks).forget(self.row)
        self._world.resource(Triggers).forget(self.row)
        self.rows.reserved -= self.config.peak
        super().detach()

    def _own(self) -> Records:
        _, living = self.record, self.rows.living
        return np.asarray(living[living["emitter"] == self.row])

    def _in_world(self, vectors: Floats) -> Floats:
        return rotations.rotate(self.record.rotation, vectors) if self.record.is_local else vectors.astype(float)


def build_emitter(entity: Entity, config: EmitterConfig) -> Emitter:
    world = entity.world
    _check(config, world.resource(Particles).reserved)
    joint = _find_joint(entity, config) if config.joint else None
    emitter = Emitter(entity, config)
    if joint:
        world.resource(JointLinks).link(emitter.row, *joint)
    world.resource(Triggers).listen(emitter.row, config.burst_on, [above.id for above in _lineage(entity)])
    emitter.rows.start(emitter.row, config.prewarm)
    return emitter


def _check(config: EmitterConfig, reserved: int) -> None:
    if reserved + config.peak > MAX_PARTICLES:
        others = f", and the emitters before it {reserved:,}" if reserved else ""
        raise DataError(
            f"this keeps up to {config.peak:,} particles alive{others}; the limit is {MAX_PARTICLES:,} in a scene",
            config.where("rate" if config.rate else "burst"),
            "lower `rate`, `burst` or `life`",
        )
    if any(config.wind) and not config.drag:
        warn("`wind` acts through `drag`, which is 0", config.where("wind"), "add `drag: 1`")
    if config.cone and not config.cone.radius and "speed" not in config.model_fields_set:
        warn("`cone` does nothing without `speed`", config.where("cone"), "it aims `speed`, not `velocity`")
    if config.burst_every and not config.burst:
        warn("there is no `burst` to repeat", config.where("burst_every"), "add a count such as `burst: 20`")


def _find_joint(entity: Entity, config: EmitterConfig) -> tuple[ModelInstance, int]:
    for above in _lineage(entity):
        if model := above.get(ModelInstance):
            return model, model.rig.joint(str(config.joint), config.where("joint"))
    raise DataError(f"neither `{entity.name}` nor a parent of it has a `model` with joints", config.where("joint"))


def _lineage(entity: Entity) -> Iterator[Entity]:
    transform: Transform | None = entity[Transform]
    while transform is not None:
        yield transform.entity
        transform = transform.parent

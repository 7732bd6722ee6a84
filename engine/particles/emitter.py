"""The `particles` component."""

import operator
from collections.abc import Iterator
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from engine.assets.images import load_image
from engine.config.values import NonNegative, Vector3, read_vector
from engine.core import rotations
from engine.core.arrays import Floats, Records
from engine.core.errors import DataError, located, warn
from engine.ecs.copied import copied
from engine.ecs.fields import setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.particles.bursts import EventBursts
from engine.particles.config import MAX_PARTICLES, EmitterConfig
from engine.particles.joints import JointLinks
from engine.particles.pool import Particles
from engine.particles.records import EMITTER
from engine.particles.tables import emitter_fields, write_look
from engine.visuals.model import Model

Count: TypeAlias = Annotated[int, Field(ge=0)]


class Emitter(RowComponent):
    """Its attributes mean what the YAML keys do, and may be assigned at any time.

    When it is removed, its particles live out their lives.
    """

    schema, dtype = EmitterConfig, EMITTER
    rows: Particles

    emitting: bool = setting()
    rate: float = setting(unit="1/s")
    offset: Any = setting(unit="m")
    gravity: float = setting(unit="m/s²")
    wind: Any = setting(unit="m/s")
    turbulence: float = setting()
    brightness: float = setting()

    _born: Count = state()
    _clock: NonNegative = state()
    _owed: NonNegative = state()
    _origin: Vector3 = state()
    _rotation: Floats = state()
    _scale: Vector3 = state()
    _previous_origin: Vector3 = state()
    _previous_rotation: Floats = state()
    _first_burst: Count = state()
    _next_burst: Count = state()

    def __init__(self, entity: Entity, config: EmitterConfig) -> None:
        world, particles = entity.world, entity.world.resource(Particles)
        _check(config, particles.reserved)
        joint = _find_joint(entity, config) if config.joint else None
        with located(config.where("texture")):
            image = particles.image_index(load_image(config.texture)) if config.texture else -1
        seed = world.random(f"particles of {entity.name}").integers(2**32)
        super().__init__(entity, config, particles, seed=seed, **emitter_fields(config))
        write_look(particles.looks[self.row], config, image)
        particles.reserved += config.peak
        self.config = config
        if joint:
            world.resource(JointLinks).link(self.row, *joint)
        world.resource(EventBursts).listen(self.row, config.burst_on, [above.id for above in _lineage(entity)])
        particles.start(self.row, config.prewarm)

    @property
    def count(self) -> int:
        """How many of its particles are alive."""
        return int(self.record["count"])

    @property
    def positions(self) -> Floats:
        """[count, 3], in the world."""
        positions = self._in_world(self._own()["position"])
        return copied(positions + self.record.origin if self.record.is_local else positions, "positions")

    @property
    def velocities(self) -> Floats:
        """[count, 3], along the world's axes, in the order of `positions`."""
        return copied(self._in_world(self._own()["velocity"]), "velocities")

    @property
    def ages(self) -> Floats:
        """[count] seconds, in the order of `positions`."""
        return copied(self._own()["age"].astype(float), "ages")

    def burst(self, count: int, at: ArrayLike | None = None) -> None:
        """Emit `count` particles now, even while not `emitting`; around the world point `at`, if there is one."""
        if not 0 <= (count := operator.index(count)) <= MAX_PARTICLES:
            raise ValueError(f"a burst goes from 0 to the limit of {MAX_PARTICLES:,} particles, not {count:,}")
        point: Any = None if at is None else read_vector(3)(at)
        self.rows.burst(self.row, count, point)

    def detach(self) -> None:
        self._world.resource(JointLinks).forget(self.row)
        self._world.resource(EventBursts).forget(self.row)
        self.rows.reserved -= self.config.peak
        super().detach()

    def _own(self) -> Records:
        living = self.rows.living
        return np.asarray(living[living["emitter"] == self.row])

    def _in_world(self, vectors: Floats) -> Floats:
        return rotations.rotate(self.record.rotation, vectors) if self.record.is_local else vectors.astype(float)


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


def _find_joint(entity: Entity, config: EmitterConfig) -> tuple[Model, int]:
    for above in _lineage(entity):
        if model := above.get(Model):
            return model, model.rig.joint(str(config.joint), config.where("joint"))
    raise DataError(f"neither `{entity.name}` nor a parent of it has a `model` with joints", config.where("joint"))


def _lineage(entity: Entity) -> Iterator[Entity]:
    transform: Transform | None = entity[Transform]
    while transform is not None:
        yield transform.entity
        transform = transform.parent

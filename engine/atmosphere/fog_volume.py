"""The `fog_volume` component: a box, sphere or ellipsoid of fog."""

from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import Color, Fraction, Vector3, read_number, read_vector
from engine.core.arrays import Floats, record
from engine.core.errors import DataError
from engine.ecs.columns import Bounded, ColorColumn
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import RowHandle, Rows
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.fog import MAX_DENSITY, MAX_SUN_SCATTER, Density, SunScatter

MAX_VOLUMES = 4096
MIN_SIZE, MAX_SIZE = 0.001, 100_000.0
NOISE_PERIOD = 10.0
"""The shader's noise repeats after this many `noise_size`s, so drift can wrap and keep its precision."""

Length: TypeAlias = Annotated[float, Field(ge=MIN_SIZE, le=MAX_SIZE), BeforeValidator(read_number)]
Size: TypeAlias = Annotated[tuple[Length, Length, Length], BeforeValidator(read_vector(3))]

VOLUME = record(
    alive=bool,
    is_round=bool,
    transform="i8",
    size="3f8",
    color="4f8",
    density="f8",
    soft_edge="f8",
    noise="f8",
    noise_size="f8",
    drift="3f8",
    drifted="3f8",  # how far the noise has moved, in units of `noise_size`
    sun_scatter="f8",
)


class FogVolumeConfig(Config):
    """Fog inside a shape, which its transform moves, turns and scales. Give one of `box`, `sphere` and `ellipsoid`."""

    box: Size | None = None
    """Full size in metres."""
    sphere: Length | None = None
    """Radius in metres."""
    ellipsoid: Size | None = None
    """Full size in metres along each axis."""
    color: Color = (1.0, 1.0, 1.0, 1.0)
    """What things fade to. Alpha multiplies the density."""
    density: Density = 0.1
    """Per metre: 0.1 hides 63% of what is behind 10 m of it."""
    soft_edge: Fraction = 0.0
    """The share of the way from the surface to the centre over which density rises from nothing."""
    noise: Fraction = 0.0
    """How patchy it is: at 1, density swings between nothing and double."""
    noise_size: Annotated[Length, Needs("noise")] = 12.0
    """Metres from one thick patch to the next."""
    drift: Annotated[Vector3, Needs("noise")] = (0.4, 0.0, 0.15)
    """Metres a second at which the patches move through the world."""
    sun_scatter: SunScatter = 0.0
    """The share of the sun's colour that the fog adds when looking straight at the sun."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if sum(shape is not None for shape in (self.box, self.sphere, self.ellipsoid)) != 1:
            raise DataError("give one of `box`, `sphere` and `ellipsoid`", hint="such as `box: [10, 4, 10]`")
        return self

    @property
    def size(self) -> tuple[float, ...]:
        return self.box or self.ellipsoid or (2 * (self.sphere or 0.0),) * 3


class FogVolumes(Rows):
    """Every fog volume of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(VOLUME)

    def state(self) -> dict[str, Any]:
        return {"volumes": self.data}


class FogVolume(RowHandle):
    """Its attributes mean what the YAML keys do, and may be assigned at any time."""

    size = Bounded[Floats](MIN_SIZE, 2 * MAX_SIZE)
    """Full size along each axis, whatever the shape."""
    color = ColorColumn()
    density = Bounded[float](0, MAX_DENSITY)
    soft_edge = Bounded[float](0, 1)
    noise = Bounded[float](0, 1)
    noise_size = Bounded[float](MIN_SIZE, MAX_SIZE)
    drift = Bounded[Floats]()
    sun_scatter = Bounded[float](0, MAX_SUN_SCATTER)


def build_fog_volume(entity: Entity, config: FogVolumeConfig) -> FogVolume:
    volumes = entity.world.resource(FogVolumes)
    if volumes.live >= MAX_VOLUMES:
        raise DataError(f"this fog volume is past the limit of {MAX_VOLUMES:,} in a scene")
    settings = config.model_dump(exclude={"box", "sphere", "ellipsoid"})
    row = volumes.add(is_round=config.box is None, transform=entity[Transform].row, size=config.size, **settings)
    return FogVolume(volumes, row)


def drift_fog(world: World) -> None:
    volumes = world.resource(FogVolumes)
    if volumes.live:
        data = volumes.data
        step = data["drift"] * (TICK_SECONDS / np.maximum(data["noise_size"], MIN_SIZE))[:, None]
        data["drifted"] = (data["drifted"] + step) % NOISE_PERIOD

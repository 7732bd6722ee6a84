"""The `fog_volume` component: a box, sphere or ellipsoid of fog."""

from typing import Annotated, Self, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from engine.atmosphere.motion import drift
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import Color, Fraction, Vector3, read_number, read_scale, read_vector
from engine.core.errors import DataError
from engine.ecs.fields import scratch, setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.world import Entity, World
from engine.visuals.fog import Density, SunScatter

MAX_VOLUMES = 4096
MIN_SIZE, MAX_SIZE = 0.001, 100_000.0
NOISE_PERIOD = 10.0
"""The shader's noise repeats after this many `noise_size`s, so drift can wrap and keep its precision."""

Length: TypeAlias = Annotated[float, Field(ge=MIN_SIZE, le=MAX_SIZE), BeforeValidator(read_number)]
Side: TypeAlias = Annotated[float, Field(ge=MIN_SIZE, le=2 * MAX_SIZE)]
Size: TypeAlias = Annotated[tuple[Length, Length, Length], BeforeValidator(read_vector(3))]


class FogShape(Config):
    """Fog inside a shape, which its transform moves, turns and scales. Give one of `box`, `sphere` and `ellipsoid`."""

    box: Size | None = None
    """Full size in metres."""
    sphere: Length | None = None
    """Radius in metres."""
    ellipsoid: Size | None = None
    """Full size in metres along each axis."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if sum(shape is not None for shape in (self.box, self.sphere, self.ellipsoid)) != 1:
            raise DataError("give one of `box`, `sphere` and `ellipsoid`", hint="such as `box: [10, 4, 10]`")
        return self

    @property
    def size(self) -> tuple[float, ...]:
        return self.box or self.ellipsoid or (2 * (self.sphere or 0.0),) * 3


class FogVolume(RowComponent):
    """Its attributes mean what the YAML keys do, and may be assigned at any time."""

    schema, edits_in_place = FogShape, True

    color: Color = setting((1.0, 1.0, 1.0, 1.0))
    """What things fade to. Alpha multiplies the density."""
    density: Density = setting(0.1, unit="1/m")
    """Per metre: 0.1 hides 63% of what is behind 10 m of it."""
    soft_edge: Fraction = setting(0.0)
    """The share of the way from the surface to the centre over which density rises from nothing."""
    noise: Fraction = setting(0.0)
    """How patchy it is: at 1, density swings between nothing and double."""
    noise_size: Annotated[Length, Needs("noise")] = setting(12.0, unit="m")
    """Metres from one thick patch to the next."""
    drift: Annotated[Vector3, Needs("noise")] = setting((0.4, 0.0, 0.15), unit="m/s")
    """Metres a second at which the patches move through the world."""
    sun_scatter: SunScatter = setting(0.0)
    """The share of the sun's colour that the fog adds when looking straight at the sun."""
    size: Annotated[tuple[Side, Side, Side], BeforeValidator(read_scale)] = state(unit="m")
    """Full size along each axis, whatever the shape."""
    _drifted: Vector3 = state()
    """How far the noise has moved, in units of `noise_size`."""
    _is_round: bool = scratch()

    def __init__(self, entity: Entity, config: FogShape) -> None:
        if entity.world.resource(self.table).live >= MAX_VOLUMES:
            raise DataError(f"this fog volume is past the limit of {MAX_VOLUMES:,} in a scene")
        super().__init__(entity, config, is_round=config.box is None, size=config.size)


FogVolumes = FogVolume.table


def drift_fog(world: World) -> None:
    volumes = world.resource(FogVolumes)
    if volumes.live:
        drift(volumes.data, world.delta_time, MIN_SIZE, float(NOISE_PERIOD))

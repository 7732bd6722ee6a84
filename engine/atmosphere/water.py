"""The `water` component: a level, rectangular body of water with waves."""

import math
from typing import Annotated, Any, overload

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, Field

from engine.atmosphere.fog_volume import MAX_SIZE, MIN_SIZE, NOISE_PERIOD, Length
from engine.config.schema import Config
from engine.config.values import Fraction, NonNegative, Number, OpaqueColor, read_number, read_vector
from engine.core.arrays import Bools, Floats, Record, record
from engine.core.errors import DataError
from engine.ecs.columns import Bounded, ColorColumn
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import RowHandle, Rows
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.fog import MAX_DENSITY, Density

MAX_WATERS = 256
MAX_WAVE_HEIGHT = 10.0
GRAVITY = 9.81
STIR_RATE = 0.5

# Eight trains of sine waves, at lengths and headings that share no pattern. The first four shape the surface;
# the others are ripples, which only tilt the light.
WAVE_LENGTHS = np.array([1.0, 0.63, 0.41, 0.27, 0.171, 0.113, 0.071, 0.047])
WAVE_HEADINGS = np.radians([0.0, 38.0, -47.0, 79.0, -21.0, 118.0, 24.0, -83.0])
SWELL_SHARES = np.array([0.42, 0.28, 0.19, 0.11])

WATER = record(
    alive=bool,
    transform="i8",
    size="2f8",
    depth="f8",
    color="4f8",
    absorption="3f8",
    wave_height="f8",
    wave_length="f8",
    wave_direction="f8",
    wave_speed="f8",
    ripples="f8",
    shore="f8",
    foam="f8",
    phases="8f8",  # of each train, in turns
    stirred="f8",  # how far the pattern of foam and focused light has moved through its noise
)


class WaterConfig(Config):
    """Water whose surface is level with the entity and centred on it. Yaw turns it and scale stretches it."""

    size: Annotated[tuple[Length, Length], BeforeValidator(read_vector(2))] = (100.0, 100.0)
    """Metres along x and z."""
    depth: Length = 30.0
    """Metres that the water reaches below its surface, where no ground comes first."""
    color: OpaqueColor = (0.09, 0.3, 0.36, 1.0)
    """What deep water looks like in full light."""
    absorption: Annotated[tuple[Density, Density, Density], BeforeValidator(read_vector(3))] = (0.6, 0.22, 0.16)
    """Per metre under water, for red, green and blue."""
    wave_height: Annotated[float, Field(ge=0, le=MAX_WAVE_HEIGHT), BeforeValidator(read_number)] = 0.12
    """Metres from the lowest trough to the highest crest."""
    wave_length: Length = 5.0
    """Metres between the crests of the longest waves."""
    wave_direction: Number = 0.0
    """The yaw in degrees toward which the longest waves run, in the world: 0 is +Z and 90 is +X."""
    wave_speed: NonNegative = 0.6
    """1 is the speed of real waves in deep water; 0 holds them still."""
    ripples: Fraction = 0.3
    """How much fine ripples break up reflections, and focus sunlight on the bed."""
    shore: NonNegative = 0.3
    """Metres of depth over which the surface fades in from the waterline; 0 for a hard line."""
    foam: Fraction = 0.0
    """How white the water is along the shore and around what stands in it."""


class Waters(Rows):
    """Every body of water of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(WATER)

    def state(self) -> dict[str, Any]:
        return {"waters": self.data}


class Water(RowHandle):
    """Its attributes mean what the YAML keys do, and may be assigned at any time. Move the entity for a tide."""

    size = Bounded[Floats](MIN_SIZE, MAX_SIZE)
    depth = Bounded[float](MIN_SIZE, MAX_SIZE)
    color = ColorColumn()
    absorption = Bounded[Floats](0, MAX_DENSITY)
    wave_height = Bounded[float](0, MAX_WAVE_HEIGHT)
    wave_length = Bounded[float](MIN_SIZE, MAX_SIZE)
    wave_direction = Bounded[float]()
    wave_speed = Bounded[float](0)
    ripples = Bounded[float](0, 1)
    shore = Bounded[float](0)
    foam = Bounded[float](0, 1)

    def __init__(self, rows: Waters, row: int, transform: Transform) -> None:
        super().__init__(rows, row)
        self._transform = transform

    @overload
    def height_at(self, x: float, z: float) -> float: ...
    @overload
    def height_at(self, x: Floats, z: ArrayLike) -> Floats: ...
    def height_at(self, x: ArrayLike, z: ArrayLike) -> float | Floats:
        """The y of the surface, waves included. It carries on past the edges: see `depth_at`."""
        water, (center_x, level, center_z) = self.record, self._transform.position
        across, along = wave_vectors(water)[:, :4]
        turns = np.subtract(x, center_x)[..., None] * across + np.subtract(z, center_z)[..., None] * along
        height = level + np.sin(math.tau * (turns - water.phases[:4])) @ SWELL_SHARES * water.wave_height / 2
        return height if np.ndim(height) else float(height)

    def depth_at(self, point: ArrayLike) -> float | Floats:
        """Metres of water over a point, or over each of [..., 3]: 0 for what is not in the water."""
        x, y, z = np.moveaxis(np.asarray(point, float), -1, 0)
        depth = np.where(self._holds(x, y, z), np.maximum(self.height_at(x, z) - y, 0), 0)
        return depth if depth.ndim else float(depth)

    def _holds(self, x: Floats, y: Floats, z: Floats) -> Bools:
        center, (sine, cosine), half = footprint(self.record, self._transform.matrix)
        x, z = x - center[0], z - center[2]
        within = (abs(x * cosine - z * sine) <= half[0]) & (abs(x * sine + z * cosine) <= half[1])
        return np.asarray(within & (y >= center[1] - self.depth))


def footprint(water: Record, matrix: Floats) -> tuple[Floats, tuple[float, float], Floats]:
    """The centre of the surface, the sine and cosine of its yaw, and half its size, under a world matrix."""
    yaw = math.atan2(matrix[0, 2], matrix[2, 2])
    stretch = np.linalg.norm(matrix[:3, [0, 2]], axis=0)
    return matrix[:3, 3], (math.sin(yaw), math.cos(yaw)), water["size"] * stretch / 2


def wave_vectors(water: Record) -> Floats:
    """[2, 8]: the turns of each train in a metre of the world's x, and of its z."""
    headings = WAVE_HEADINGS + math.radians(water.wave_direction)
    return np.array([np.sin(headings), np.cos(headings)] / (WAVE_LENGTHS * water.wave_length))


def wave_frequencies(wave_length: ArrayLike, wave_speed: ArrayLike) -> Floats:
    """[..., 8] turns a second. In deep water, long waves outrun short ones."""
    lengths = np.maximum(wave_length, MIN_SIZE)[..., None] * WAVE_LENGTHS
    return np.asarray(np.asarray(wave_speed)[..., None] * np.sqrt(GRAVITY / (math.tau * lengths)))


def build_water(entity: Entity, config: WaterConfig) -> Water:
    waters, transform = entity.world.resource(Waters), entity[Transform]
    if waters.live >= MAX_WATERS:
        raise DataError(f"this water is past the limit of {MAX_WATERS} in a scene")
    phases = entity.world.random("waves").random(len(WAVE_LENGTHS))
    return Water(waters, waters.add(transform=transform.row, phases=phases, **dict(config)), transform)


def move_waves(world: World) -> None:
    waters = world.resource(Waters)
    if waters.live:
        data = waters.data
        data["phases"] = (data["phases"] + wave_frequencies(data["wave_length"], data["wave_speed"]) * TICK_SECONDS) % 1
        data["stirred"] = (data["stirred"] + STIR_RATE * data["wave_speed"] * TICK_SECONDS) % NOISE_PERIOD
